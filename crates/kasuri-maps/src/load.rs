//! Loading a map of any format.

use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::format::Format;
use crate::model::Dungeon;
use crate::seal::{self, Key};
use crate::{files, limits, rows, text, xml};

/// Loads maps that need more than [`Dungeon::load`] knows, such as a key.
#[derive(Debug, Default)]
#[must_use]
pub struct Loader {
    key: Option<Key>,
}

impl Loader {
    /// A loader with no key.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the key for sealed maps. Others still load.
    pub fn key(self, key: &Key) -> Self {
        Self { key: Some(key.clone()) }
    }

    /// Loads a file of any [`Format`], whatever its name.
    ///
    /// # Errors
    /// If it cannot be read, is not a valid map or is past the [limits].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Dungeon> {
        self.load_bytes(files::read(&path)?, path)
    }

    /// Loads the bytes of a file. Errors call it by `path`, which may be empty.
    ///
    /// # Errors
    /// If it is not a valid map or is past the [limits].
    pub fn load_bytes(&self, bytes: impl AsRef<[u8]>, path: impl AsRef<Path>) -> Result<Dungeon> {
        let (bytes, path) = (bytes.as_ref(), path.as_ref());
        self.any(bytes, path).map_err(|error| error.in_file(path))
    }

    fn any(&self, bytes: &[u8], path: &Path) -> Result<Dungeon> {
        limits::check_bytes("the file", bytes.len() as u64)?;
        let (format, mut dungeon) = if seal::is_sealed(bytes) {
            let no_key = || Error::new(ErrorKind::NeedsKey, "the map is sealed, and needs its key");
            (Format::Sealed, self.plain(&self.key.as_ref().ok_or_else(no_key)?.unseal(bytes)?)?.1)
        } else if Format::of_path(path) == Some(Format::Sealed) {
            return Err(Error::invalid("it is not a sealed file, or its start is damaged"));
        } else {
            self.plain(bytes)?
        };
        dungeon.format = Some(format);
        Ok(dungeon)
    }

    fn plain(&self, bytes: &[u8]) -> Result<(Format, Dungeon)> {
        let text = text::decode(bytes)?;
        Ok(match text.trim_start().chars().next() {
            Some('<') => (Format::Xml, xml::read(&text)?),
            _ => (Format::Rows, rows::read(&text)?),
        })
    }
}

impl Dungeon {
    /// Loads a file of any [`Format`], whatever its name. A sealed one needs a [`Loader`].
    ///
    /// # Errors
    /// If it cannot be read, is not a valid map or is past the [limits].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().load(path)
    }

    /// Loads the bytes of such a file, as from `include_bytes!`.
    ///
    /// # Errors
    /// If it is not a valid map or is past the [limits].
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Self> {
        Loader::new().load_bytes(bytes, "")
    }
}
