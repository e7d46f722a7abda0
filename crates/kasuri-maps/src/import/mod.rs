//! Other programs' maps. Tiled and LDtk are read into one model, from which `build` takes the walls.

mod build;
mod data;
mod json;
mod ldtk;
mod level;
mod level_choice;
mod library;
pub(crate) mod moving_ai;
mod reference;
mod rule;
mod tiled;

use std::path::Path;

pub(crate) use json::Members;
pub(crate) use level_choice::LevelChoice;
pub use level_choice::SourceLevel;
use library::Library;
pub use rule::{EditorTile, Rule};

use crate::error::Result;
use crate::model::{Dungeon, TileDef};

pub(crate) type TileMapper<'a> = dyn Fn(&EditorTile<'_>) -> Option<TileDef> + Send + Sync + 'a;

pub(crate) enum EditorMap<'a> {
    Tmx(&'a str),
    TiledJson(Members<'a>),
    Ldtk(Members<'a>),
}

/// What the caller has chosen.
pub(crate) struct Choices<'a> {
    pub(crate) rules: &'a [Rule],
    pub(crate) level: &'a LevelChoice,
    pub(crate) mapper: Option<&'a TileMapper<'a>>,
    /// Gives the text of a file that the map refers to.
    pub(crate) read: &'a dyn Fn(&Path) -> Result<String>,
}

pub(crate) fn read(map: EditorMap<'_>, path: &Path, choices: &Choices<'_>) -> Result<Dungeon> {
    let mut library = Library::new(choices.read);
    let (mut level, source_level) = match map {
        EditorMap::Tmx(text) => (tiled::tmx::map(text, path)?, None),
        EditorMap::TiledJson(root) => (tiled::json::map(&root, path)?, None),
        EditorMap::Ldtk(root) => {
            let (level, source) = ldtk::read(root, path, choices.level, &mut library)?;
            (level, Some(source))
        }
    };
    level.tilesets.sort_by_key(|tileset| tileset.first_gid);
    Ok(Dungeon { source_level, ..build::dungeon(&level, library, choices)? })
}
