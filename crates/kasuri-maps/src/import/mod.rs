//! Other programs' maps. Tiled and LDtk are read into one model, from which `build` takes the walls.

mod build;
mod data;
mod json;
mod ldtk;
mod level;
mod library;
pub(crate) mod moving_ai;
mod rule;
mod tiled;

use std::path::Path;

pub(crate) use json::Members;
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
    pub(crate) level: Option<&'a str>,
    pub(crate) mapper: Option<&'a TileMapper<'a>>,
    /// Gives the text of a file that the map refers to.
    pub(crate) read: &'a dyn Fn(&Path) -> Result<String>,
}

pub(crate) fn read(map: EditorMap<'_>, path: &Path, choices: &Choices<'_>) -> Result<Dungeon> {
    let mut library = Library::new(choices.read);
    let mut level = match map {
        EditorMap::Tmx(text) => tiled::tmx::map(text, path),
        EditorMap::TiledJson(root) => tiled::json::map(&root, path),
        EditorMap::Ldtk(root) => ldtk::read(root, path, choices.level, &mut library),
    }?;
    level.tilesets.sort_by_key(|tileset| tileset.first_gid);
    build::dungeon(&level, library, choices)
}
