//! An opened LDtk project or Tiled world, from which levels are loaded as the game needs them.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::detect::Contents;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::import::{self, Catalogue, LevelInfo, SourceLevel};
use crate::load::Loader;
use crate::model::Dungeon;

/// The levels of an LDtk project or the maps of a Tiled world. [`Loader::levels`] opens one.
#[doc(alias("world", "project"))]
pub struct Levels<'a> {
    loader: Loader<'a>,
    path: PathBuf,
    text: String,
    format: Format,
    catalogue: Catalogue,
}

impl<'a> Loader<'a> {
    /// Opens an LDtk project or a Tiled world, to list its levels and load any of them with this loader's rules.
    ///
    /// # Errors
    /// If the file cannot be read, is of another format, is invalid or exceeds the [limits](crate::limits).
    pub fn levels(self, path: impl AsRef<Path>) -> Result<Levels<'a>> {
        let path = path.as_ref();
        let open = || {
            let text = self.read_text(path)?;
            let contents = Contents::of(&text)?;
            let catalogue = self.with_options(path, |options| {
                let Contents::Editor(map) = &contents else { return Ok(None) };
                let mut catalogue = import::catalogue(map, path, options)?;
                catalogue.as_mut().map_or(Ok(()), |it| it.survey(options)).map(|()| catalogue)
            })?;
            let format = contents.format();
            let single = || {
                Error::invalid(format!(
                    "it is one map ({format}), and not an LDtk project or a Tiled world"
                ))
            };
            Ok((catalogue.ok_or_else(single)?, format, text))
        };
        let (catalogue, format, text) = open().map_err(|error: Error| error.in_file(path))?;
        Ok(Levels { loader: self, path: path.into(), text, format, catalogue })
    }
}

impl Levels<'_> {
    /// All levels, in the order of the file. A level's index is its place here.
    pub fn list(&self) -> &[LevelInfo] {
        &self.catalogue.levels
    }

    /// The index of the first level with this name or iid.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.list().iter().position(|level| level.name == name || level.iid == name)
    }

    /// Loads one level, at its own origin. To put it at its [position](LevelInfo::position), use
    /// [`Placements`](crate::Placements). It parses only that level and the project's definitions.
    ///
    /// # Errors
    /// If there is no such level, and as [`Loader::load`] does.
    pub fn load(&self, index: usize) -> Result<Dungeon> {
        let Self { loader, path, text, format, catalogue } = self;
        let missing = || {
            Error::invalid(format!("there is no level {index}, of {} in all", self.list().len()))
        };
        let source = (index < self.list().len())
            .then(|| SourceLevel::new(self.list(), index, false))
            .ok_or_else(missing);
        let dungeon = source.and_then(|source| {
            loader.with_options(path, |it| catalogue.load_one(text, path, source, it))
        });
        Ok(Dungeon { format: Some(*format), ..dungeon.map_err(|error| error.in_file(path))? })
    }
}

impl fmt::Debug for Levels<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Levels")
            .field("path", &self.path)
            .field("count", &self.list().len())
            .finish_non_exhaustive()
    }
}
