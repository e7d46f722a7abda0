//! Loading a map of any format.

use std::borrow::Cow;
use std::path::Path;
use std::{fmt, io};

use crate::detect::Contents;
use crate::error::{Error, ErrorKind, Result};
use crate::format::Format;
use crate::import::{self, Choices, EditorTile, LevelChoice, Rule, TileMapper};
use crate::model::{Dungeon, TileDef};
use crate::seal::{self, Key};
use crate::{files, limits, rows, text, xml};

type Reader<'a> = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'a;

/// Loads maps that need more than [`Dungeon::load`] knows: a key, rules for an editor's walls, or the
/// game's own way to read files. A setting that a format has no use for is ignored.
///
/// ```no_run
/// use kasuri_maps::{Loader, Rule};
///
/// let loader = Loader::new().walls(Rule::Layer("Walls".into())).walls(Rule::TileShapes);
/// let walls = loader.load("maps/village.tmx")?.to_tile_map()?;
/// # Ok::<(), kasuri_maps::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Loader<'a> {
    key: Option<Key>,
    rules: Vec<Rule>,
    level: LevelChoice,
    mapper: Option<Box<TileMapper<'a>>>,
    reader: Option<Box<Reader<'a>>>,
}

impl<'a> Loader<'a> {
    /// A loader with no settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the key for sealed maps. Others still load.
    pub fn key(self, key: &Key) -> Self {
        Self { key: Some(key.clone()), ..self }
    }

    /// Adds a rule for the walls of Tiled and LDtk maps: all that any rule chooses is a wall. With
    /// none, the layers called "collision" or "collisions", in any case, are the walls.
    pub fn walls(mut self, rule: Rule) -> Self {
        self.rules.push(rule);
        self
    }

    /// Chooses the level of an LDtk project by its name, its iid or its number from 0. The default is
    /// the first. [`Dungeon::source_level`] says which one was read.
    pub fn level(mut self, level: impl ToString) -> Self {
        self.level.wanted = Some(level.to_string());
        self
    }

    /// Refuses an LDtk project with several levels, as [`ErrorKind::NeedsLevel`], unless
    /// [`level`](Self::level) singles one out. A converter uses it so that it drops no level silently.
    pub fn require_level(mut self) -> Self {
        self.level.is_required = true;
        self
    }

    /// Gives the tiles that the rules choose kinds of their own, such as a pit or plain floor. For
    /// `None`, a tile stays what the rules made it.
    ///
    /// A kind is flipped with its tile, and then gets another symbol. A tile object keeps its own
    /// shapes, and only takes the layers that the kind blocks.
    pub fn tiles(
        self,
        kind_of: impl Fn(&EditorTile<'_>) -> Option<TileDef> + Send + Sync + 'a,
    ) -> Self {
        Self { mapper: Some(Box::new(kind_of)), ..self }
    }

    /// Reads all files through the game's own function, as from an archive. It is given the map's
    /// path, and those of tilesets, templates and levels as they lie from there, with no needless `..`.
    pub fn reader(self, read: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'a) -> Self {
        Self { reader: Some(Box::new(read)), ..self }
    }

    /// Loads a file of any [`Format`], whatever its name.
    ///
    /// # Errors
    /// If it or a file that the rules need cannot be read, is not valid or is past the [limits].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Dungeon> {
        self.load_bytes(self.read(path.as_ref())?, path)
    }

    /// Loads the bytes of the file at `path`. Errors call it so, and the files that it refers to are
    /// looked for from there. With an empty path, the disk is never read.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_bytes(&self, bytes: impl AsRef<[u8]>, path: impl AsRef<Path>) -> Result<Dungeon> {
        let (bytes, path) = (bytes.as_ref(), path.as_ref());
        let is_sealed = seal::is_sealed(bytes);
        let dungeon = if !is_sealed && Format::of_path(path) == Some(Format::Sealed) {
            Err(Error::invalid("it is not a sealed file, or its start is damaged"))
        } else {
            self.unsealed(bytes).and_then(|bytes| self.parse(&text::decode(&bytes)?, path))
        };
        let dungeon = dungeon.map_err(|error| error.in_file(path))?;
        Ok(Dungeon {
            format: if is_sealed { Some(Format::Sealed) } else { dungeon.format },
            ..dungeon
        })
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        match &self.reader {
            Some(read) => read(path).map_err(|error| Error::io("read", path, &error)),
            None => files::read(path),
        }
    }

    /// The bytes of a file, or those that it holds if it is sealed.
    fn unsealed<'b>(&self, bytes: &'b [u8]) -> Result<Cow<'b, [u8]>> {
        limits::check_bytes("the file", bytes.len() as u64)?;
        if !seal::is_sealed(bytes) {
            return Ok(bytes.into());
        }
        let no_key = || Error::new(ErrorKind::NeedsKey, "the map is sealed, and needs its key");
        Ok(self.key.as_ref().ok_or_else(no_key)?.unseal(bytes)?.into())
    }

    fn parse(&self, text: &str, path: &Path) -> Result<Dungeon> {
        let read = |other: &Path| {
            let refused =
                |why: &str| Error::io("read", other, &io::Error::new(io::ErrorKind::NotFound, why));
            if self.reader.is_none() && path == Path::new("") {
                return Err(refused("the map was given as bytes, with no path or reader"));
            } else if self.reader.is_none()
                && other.metadata().is_ok_and(|metadata| !metadata.is_file())
            {
                // A pipe or a device could keep the game waiting for ever.
                return Err(refused("it is not a plain file"));
            }
            // It may be any file, so the error must not quote the encoding that it declares.
            let undecodable =
                || Error::invalid("it is not text in a known encoding; save it as UTF-8");
            text::decode(&self.unsealed(&self.read(other)?)?)
                .map(Cow::into_owned)
                .map_err(|error| error.reworded(undecodable()))
        };
        let contents = Contents::of(text)?;
        let format = contents.format();
        let dungeon = match contents {
            Contents::Xml => xml::read(text),
            Contents::MovingAi => import::moving_ai::read(text),
            Contents::Editor(map) => {
                let (level, mapper) = (&self.level, self.mapper.as_deref());
                import::read(map, path, &Choices { rules: &self.rules, level, mapper, read: &read })
            }
            Contents::Rows => match Format::of_path(path) {
                Some(named @ (Format::Tmx | Format::TiledJson | Format::Ldtk)) => {
                    Err(Error::invalid(format!("it does not start as {named} does"))
                        .at(text, text.len() - text.trim_start().len()))
                }
                _ => rows::read(text),
            },
        }?;
        Ok(Dungeon { format: Some(format), ..dungeon })
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader")
            .field("rules", &self.rules)
            .field("level", &self.level.wanted)
            .finish_non_exhaustive()
    }
}

impl Dungeon {
    /// Loads a file of any [`Format`], whatever its name. A sealed one needs a [`Loader`], and so does
    /// an editor's map with no layer called "collision".
    ///
    /// # Errors
    /// If it cannot be read, is not a valid map or is past the [limits].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().load(path)
    }

    /// Loads the bytes of such a file, as from `include_bytes!`. It reads no other file.
    ///
    /// # Errors
    /// If it is not a valid map or is past the [limits].
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Self> {
        Loader::new().load_bytes(bytes, "")
    }
}
