//! Other programs' maps. Tiled and LDtk are read into one model, from which `build` takes the walls.

mod build;
mod data;
mod json;
mod ldtk;
mod level;
mod library;
pub(crate) mod moving_ai;
pub(crate) mod outline;
mod rule;
mod tiled;

use std::path::Path;

pub(crate) use json::Json;
use library::Library;
pub use rule::{EditorTile, Rule};

use crate::error::Result;
use crate::format::Format;
use crate::model::{Dungeon, TileDef};

pub(crate) type TileMapper<'a> = dyn Fn(&EditorTile<'_>) -> Option<TileDef> + Send + Sync + 'a;

/// What the caller has chosen.
pub(crate) struct Choices<'a> {
    pub(crate) rules: &'a [Rule],
    pub(crate) level: Option<&'a str>,
    pub(crate) mapper: Option<&'a TileMapper<'a>>,
    /// Gives the text of a file that the map refers to.
    pub(crate) read: &'a dyn Fn(&Path) -> Result<String>,
}

pub(crate) fn read(
    format: Format,
    text: &str,
    path: &Path,
    choices: &Choices<'_>,
) -> Result<Dungeon> {
    let mut library = Library::new(choices.read);
    let level = match format {
        Format::Ldtk => ldtk::read(text, path, choices.level, &mut library)?,
        _ => tiled::map(text, path)?,
    };
    build::dungeon(&level, library, choices)
}
