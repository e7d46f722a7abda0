//! Importers. Tiled and LDtk files are parsed into one model (`level`), which `build` converts to a
//! dungeon.

mod build;
mod data;
mod file_cache;
pub(crate) mod json;
mod ldtk;
mod level;
mod level_choice;
pub(crate) mod moving_ai;
mod reference;
mod rule;
mod tiled;

use std::path::Path;

use file_cache::FileCache;
pub(crate) use json::JsonObject;
pub(crate) use level_choice::LevelChoice;
pub use level_choice::SourceLevel;
pub use rule::{EditorTile, Rule};

use crate::error::Result;
use crate::model::{Dungeon, TileDef};

pub(crate) type TileMapper<'a> = dyn Fn(&EditorTile<'_>) -> Option<TileDef> + Send + Sync + 'a;

pub(crate) enum EditorMap<'a> {
    Tmx(&'a str),
    TiledJson(JsonObject<'a>),
    Ldtk(JsonObject<'a>),
}

/// The caller's import settings.
pub(crate) struct ImportOptions<'a> {
    pub(crate) rules: &'a [Rule],
    pub(crate) level: &'a LevelChoice,
    pub(crate) mapper: Option<&'a TileMapper<'a>>,
    /// Reads the text of a file that the map refers to.
    pub(crate) read: &'a dyn Fn(&Path) -> Result<String>,
}

pub(crate) fn read(
    map: EditorMap<'_>,
    path: &Path,
    options: &ImportOptions<'_>,
) -> Result<Dungeon> {
    let mut cache = FileCache::new(options.read);
    let (mut level, source_level) = match map {
        EditorMap::Tmx(text) => (tiled::tmx::map(text, path)?, None),
        EditorMap::TiledJson(root) => (tiled::json::map(&root, path)?, None),
        EditorMap::Ldtk(root) => {
            let (level, source) = ldtk::read(root, path, options.level, &mut cache)?;
            (level, Some(source))
        }
    };
    level.tilesets.sort_by_key(|tileset| tileset.first_gid);
    Ok(Dungeon { source_level, ..build::dungeon(&level, cache, options)? })
}
