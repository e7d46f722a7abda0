//! Loads the input map of a command.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use kasuri_maps::{Dungeon, Error, Format, Key, Loader, Rule};

use crate::{files, progress, terminal};

#[derive(Args, Default)]
pub struct LoadOptions {
    /// The walls of a Tiled or LDtk map: layer:NAME, shaped-layer:NAME, class:NAME, name:NAME,
    /// property:NAME[=VALUE], tile:TILESET:IDS, tile-shapes or none; add @one-way=top or @blocks=0,2
    /// for a kind of wall; it may be repeated [default: the layers called "collision" or "collisions"]
    #[arg(long, value_name = "RULE")]
    walls: Vec<Rule>,
    /// The floor of a Tiled or LDtk map, so that all else is wall; it may be repeated
    #[arg(long, value_name = "RULE")]
    floor: Vec<Rule>,
    /// The Tiled project with the defaults of classes [default: the nearest one above the map]
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    /// The level of an LDtk project or a Tiled world, by its name, its iid or its number from 0, or
    /// "all"; convert and seal need it if there are several [default: 0 in LDtk, all in Tiled]
    #[arg(long)]
    level: Option<String>,
    /// The key of a sealed map
    #[arg(long, value_name = "KEY")]
    pub key_file: Option<PathBuf>,
    #[arg(skip)]
    is_sealing: bool,
    #[arg(skip)]
    is_level_required: bool,
}

impl LoadOptions {
    /// Records whether the key also seals the output. If so, an unsealed input gets no warning.
    pub fn sealing(self, is_sealing: bool) -> Self {
        Self { is_sealing, ..self }
    }

    /// Makes an ambiguous LDtk level an error. Use this when the output could be mistaken for the
    /// whole project.
    pub fn requiring_level(self) -> Self {
        Self { is_level_required: true, ..self }
    }

    pub fn load(&self, path: &Path) -> Result<Dungeon> {
        self.load_bytes(&files::read_bytes(path)?, path)
    }

    pub fn load_bytes(&self, bytes: &[u8], path: &Path) -> Result<Dungeon> {
        let mut loader = self.walls.iter().cloned().fold(Loader::new(), Loader::walls);
        loader = self.floor.iter().cloned().fold(loader, Loader::floor);
        loader = self.project.iter().fold(loader, Loader::project);
        loader = self.level.iter().fold(loader, Loader::level);
        if self.is_level_required {
            loader = loader.require_level();
        }
        if let Some(key_file) = &self.key_file {
            loader = loader.key(&Key::load(key_file)?);
        }
        let name = files::name_of(path);
        let path = if files::is_standard_stream(path) { Path::new(&name) } else { path };
        let dungeon =
            progress::during(format!("loading {name}"), || loader.load_bytes(bytes, path))
                .map_err(with_advice)?;
        self.warn_of_unused(&name, dungeon.format());
        if let Some(level) = dungeon.source_level().filter(|level| level.is_ambiguous) {
            terminal::warn(format_args!(
                "{name}: reading level {level}, one of {} levels; choose another or \"all\" with --level",
                level.count
            ));
        }
        dungeon
            .warnings()
            .iter()
            .for_each(|warning| terminal::warn(format_args!("{name}: {warning}")));
        Ok(dungeon)
    }

    /// Warns about each option that does not apply to the input. `format` is `None` for a scene.
    pub fn warn_of_unused(&self, name: &str, format: Option<Format>) {
        use Format::{Ldtk, Sealed, TiledJson, TiledWorld, Tmx};
        let (has_walls, has_level) = (!self.walls.is_empty(), self.level.is_some());
        let has_key = self.key_file.is_some() && !self.is_sealing;
        let editors = &[Tmx, TiledJson, TiledWorld, Ldtk][..];
        for (is_given, purpose, formats) in [
            (has_walls, "--walls is for Tiled and LDtk maps", editors),
            (!self.floor.is_empty(), "--floor is for Tiled and LDtk maps", editors),
            (self.project.is_some(), "--project is for Tiled maps", &editors[..3]),
            (has_level, "--level is for LDtk projects and Tiled worlds", &[Ldtk, TiledWorld]),
            (has_key, "--key-file is for sealed maps", &[Sealed]),
        ] {
            if is_given && !format.is_some_and(|format| formats.contains(&format)) {
                terminal::warn(format_args!("{name}: {purpose}, and this is not one"));
            }
        }
    }
}

/// Appends the command-line option that would fix the error.
fn with_advice(error: Error) -> anyhow::Error {
    match error.kind().advice() {
        "" => error.into(),
        advice => anyhow!("{error}{advice}"),
    }
}
