//! `kasuri map levels`.

use std::path::Path;

use anyhow::Result;
use kasuri_maps::{LevelInfo, Loader};
use serde::Serialize;

use crate::terminal;

#[derive(Serialize)]
struct Entry<'a> {
    index: usize,
    name: &'a str,
    iid: &'a str,
    world: &'a str,
    depth: i32,
    position: [f32; 2],
    size: [f32; 2],
    neighbours: &'a [usize],
}

pub fn list(file: &Path, json: bool) -> Result<()> {
    let levels = Loader::new().levels(file)?;
    terminal::print(|out| {
        for (index, level) in levels.list().iter().enumerate() {
            let LevelInfo { name, iid, world, depth, neighbours, .. } = level;
            let (position @ [x, y], size @ [width, height]) =
                (level.position.to_array(), level.size.to_array());
            if json {
                let entry =
                    Entry { index, name, iid, world, depth: *depth, position, size, neighbours };
                writeln!(out, "{}", serde_json::to_string(&entry)?)?;
                continue;
            }
            write!(out, "{index} {name:?}: {width}×{height} at ({x}, {y})")?;
            if !world.is_empty() {
                write!(out, ", in world {world:?}")?;
            }
            if *depth != 0 {
                write!(out, ", at depth {depth}")?;
            }
            for (count, neighbour) in neighbours.iter().enumerate() {
                write!(out, "{} {neighbour}", if count == 0 { ", next to" } else { "," })?;
            }
            writeln!(out)?;
        }
        Ok(())
    })
}
