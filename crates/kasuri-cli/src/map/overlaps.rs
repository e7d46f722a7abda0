//! `kasuri pairs` on a map: finds the objects that overlap each other or a wall.

use std::collections::BTreeSet;
use std::io::{self, Write};

use anyhow::{Context, Result};
use kasuri::tiles::{Cell, TileMap, Wall};
use kasuri::{Collider, Mask, Shape};
use kasuri_maps::internal::escape_controls;
use kasuri_maps::{Dungeon, Object, Role};
use serde::Serialize;

use crate::output::Output;
use crate::plural::{counted, touch};
use crate::{search, svg, terminal};

/// The result, in which an object is identified by its index in `Dungeon::objects`.
#[derive(Serialize)]
struct Overlaps {
    pairs: Vec<search::IndexPair>,
    walls: Vec<WallOverlap>,
    names: Vec<String>,
}

/// The first wall that an object touches: a cell, or a wall object.
#[derive(Serialize)]
struct WallOverlap {
    object: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<[i32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wall: Option<usize>,
}

fn is_wall(object: &Object) -> bool {
    matches!(object.role, Role::Wall(_))
}

/// The shapes of either the wall objects or the other objects, each with its object's index.
fn parts(dungeon: &Dungeon, of_walls: bool) -> Vec<(usize, &Shape)> {
    let objects =
        dungeon.objects.iter().enumerate().filter(|(_, object)| is_wall(object) == of_walls);
    objects
        .flat_map(|(index, object)| object.shapes.iter().map(move |shape| (index, shape)))
        .collect()
}

fn find_pairs(dungeon: &Dungeon) -> Result<Vec<search::IndexPair>> {
    let object_shapes = parts(dungeon, false);
    let mut pairs = search::pairs(object_shapes.iter().map(|&(_, shape)| Collider::new(shape)))?;
    pairs.iter_mut().flatten().for_each(|part| *part = object_shapes[*part as usize].0 as u32);
    pairs.retain(|[a, b]| a != b);
    pairs.sort_unstable();
    pairs.dedup();
    pairs.shrink_to_fit();
    Ok(pairs)
}

fn find(dungeon: &Dungeon, map: &TileMap, pairs: Vec<search::IndexPair>) -> Overlaps {
    let (object_shapes, of_walls) = (parts(dungeon, false), parts(dungeon, true));
    let first_wall = |parts: &[(usize, &Shape)]| {
        let (wall, object) = (
            parts.iter().filter_map(|(_, shape)| map.first_overlapping(*shape, Mask::ALL)).min()?,
            parts[0].0,
        );
        let owner = if let Wall::Shape(id, _) = wall { Some(of_walls[id.index()].0) } else { None };
        Some(WallOverlap { object, cell: wall.cell().map(Cell::into), wall: owner })
    };
    let name = |object: &Object| {
        [&object.name, &object.class].into_iter().find(|name| !name.is_empty()).cloned()
    };
    Overlaps {
        pairs,
        walls: object_shapes.chunk_by(|a, b| a.0 == b.0).filter_map(first_wall).collect(),
        names: dungeon.objects.iter().map(|object| name(object).unwrap_or_default()).collect(),
    }
}

pub fn list(dungeon: &Dungeon, name: &str, json: bool, picture: Option<Output<'_>>) -> Result<()> {
    // The search frees its world before the tile map is built, since both can be large.
    let pairs = find_pairs(dungeon).with_context(|| name.to_owned())?;
    let map = dungeon.to_tile_map()?;
    let touches = find(dungeon, &map, pairs);
    let objects =
        counted(dungeon.objects.iter().filter(|object| !is_wall(object)).count(), "object");
    let summary = match [touches.pairs.len(), touches.walls.len()] {
        [0, 0] => format!("not HIT: among {objects}, none touches another or a wall"),
        [pairs, walls] => {
            format!(
                "HIT!! among {objects}, {} {} and {walls} {} a wall",
                counted(pairs, "pair"),
                touch(pairs),
                touch(walls)
            )
        }
    };
    if let Some(picture) = picture {
        // `collect` would first copy both ends of every pair to a vector.
        let mut hits = BTreeSet::new();
        hits.extend(touches.pairs.iter().flatten().map(|&object| object as usize));
        hits.extend(touches.walls.iter().map(|touch| touch.object));
        picture.save(|out| svg::draw_map(out, dungeon, &map, &hits, &summary))?;
    }
    terminal::print(|out| match json {
        true => serde_json::to_writer(&mut *out, &touches)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out)),
        false => write_plain(out, &touches, &summary),
    })
}

fn write_plain(out: &mut dyn Write, touches: &Overlaps, summary: &str) -> io::Result<()> {
    let label = |index: usize| match touches.names[index].as_str() {
        "" => format!("object #{index}"),
        name => format!("{} #{index}", escape_controls(name)),
    };
    writeln!(out, "{summary}")?;
    touches.pairs.iter().try_for_each(|&[a, b]| {
        writeln!(out, "  {} touches {}", label(a as usize), label(b as usize))
    })?;
    touches.walls.iter().try_for_each(|touch| {
        let wall = touch.cell.map(|[x, y]| format!("in cell ({x}, {y})")).or(touch.wall.map(label));
        writeln!(out, "  {} touches the wall {}", label(touch.object), wall.unwrap_or_default())
    })
}
