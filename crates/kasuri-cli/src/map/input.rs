//! Loading the map that a command is given.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use kasuri_maps::{Dungeon, Error, ErrorKind, Key, Loader, Rule};

use crate::{files, progress};

#[derive(Args, Default)]
pub struct Reading {
    /// The walls of a Tiled or LDtk map: layer:NAME, class:NAME, property:NAME[=VALUE], tile-shapes
    /// or none; it may be repeated [default: the layers called "collision" or "collisions"]
    #[arg(long, value_name = "RULE")]
    walls: Vec<Rule>,
    /// The level of an LDtk project, by its name or its number from 0 [default: 0]
    #[arg(long)]
    level: Option<String>,
    /// The key of a sealed map
    #[arg(long, value_name = "KEY")]
    pub key_file: Option<PathBuf>,
}

impl Reading {
    pub fn load(&self, path: &Path) -> Result<Dungeon> {
        self.load_bytes(&files::read_bytes(path)?, path)
    }

    pub fn load_bytes(&self, bytes: &[u8], path: &Path) -> Result<Dungeon> {
        let mut loader = self.walls.iter().cloned().fold(Loader::new(), Loader::walls);
        if let Some(level) = &self.level {
            loader = loader.level(level);
        }
        if let Some(key_file) = &self.key_file {
            loader = loader.key(&Key::load(key_file)?);
        }
        let name = files::name_of(path);
        let path = if files::is_standard_stream(path) { Path::new(&name) } else { path };
        let dungeon =
            progress::during(format!("loading {name}"), || loader.load_bytes(bytes, path))
                .map_err(with_advice)?;
        dungeon
            .warnings()
            .iter()
            .for_each(|warning| files::warn(format_args!("{name}: {warning}")));
        Ok(dungeon)
    }
}

/// Adds the option that would help.
pub fn with_advice(error: Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::NeedsKey => anyhow!("{error}; give --key-file KEY"),
        ErrorKind::NeedsRule => anyhow!("{error}; give one with --walls"),
        _ => error.into(),
    }
}
