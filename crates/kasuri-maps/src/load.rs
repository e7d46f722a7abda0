//! Loads a map of any format.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::detect::Contents;
use crate::error::{Error, ErrorKind, Result};
use crate::format::Format;
use crate::import::{self, EditorTile, ImportOptions, LevelChoice, Rule, TileMapper};
use crate::model::{Dungeon, TileDef};
use crate::seal::{self, Key};
use crate::{files, limits, rows, text, xml};

type ReadFn<'a> = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'a;

/// Loads maps with settings that [`Dungeon::load`] does not have: a key, rules for an editor's
/// walls, or a custom file reader. Settings that do not apply to a format are ignored.
///
/// ```no_run
/// use kasuri_maps::{Loader, Rule};
///
/// let loader = Loader::new().walls(Rule::Layer("Walls".into())).walls(Rule::TileShapes);
/// let walls = loader.load("maps/village.tmx")?.to_tile_map()?;
/// # Ok::<(), kasuri_maps::Error>(())
/// ```
#[doc(alias = "import", alias = "tiled", alias = "tmx", alias = "ldtk")]
#[derive(Default)]
#[must_use]
pub struct Loader<'a> {
    key: Option<Key>,
    rules: Vec<Rule>,
    floor: Vec<Rule>,
    level: LevelChoice,
    project: Option<PathBuf>,
    mapper: Option<Box<TileMapper<'a>>>,
    reader: Option<Box<ReadFn<'a>>>,
}

impl<'a> Loader<'a> {
    /// Creates a loader with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the key for sealed maps. Maps that are not sealed still load.
    pub fn key(self, key: &Key) -> Self {
        Self { key: Some(key.clone()), ..self }
    }

    /// Adds a rule for the walls of Tiled and LDtk maps. Everything that any rule selects is a
    /// wall. With no rules, the walls are the layers named "collision" or "collisions", ignoring
    /// case.
    pub fn walls(mut self, rule: Rule) -> Self {
        self.rules.push(rule);
        self
    }

    /// Adds a rule for the floor, for games that mark what is walkable. Every other cell is then a wall, and so is the outside.
    /// A cell is floor if any rule selects one of its tiles, or an object that covers its centre.
    #[doc(alias = "walkable")]
    pub fn floor(mut self, rule: Rule) -> Self {
        self.floor.push(rule);
        self
    }

    /// Names the Tiled project that has the defaults of the map's classes. Without this or a [`reader`](Self::reader), it is the
    /// `.tiled-project` file in the nearest folder above the map.
    pub fn project(self, path: impl Into<PathBuf>) -> Self {
        Self { project: Some(path.into()), ..self }
    }

    /// Selects the level of an LDtk project or a Tiled world by its name, its iid or its index from 0. `all` joins the levels
    /// into one dungeon. If they lie in several worlds or at several depths, add those, as in `all:Underworld:-1`.
    ///
    /// The default is the first level in LDtk, and all in Tiled. [`Dungeon::source_level`] reports which level was read.
    pub fn level(mut self, level: impl ToString) -> Self {
        self.level.wanted = Some(level.to_string());
        self
    }

    /// Makes an LDtk project with several levels an error ([`ErrorKind::NeedsLevel`]), unless
    /// [`level`](Self::level) identifies exactly one. Use this in a converter, so that no level is
    /// dropped silently.
    pub fn require_level(mut self) -> Self {
        self.level.is_required = true;
        self
    }

    /// Sets a function that gives selected tiles their own definitions, such as a pit or plain
    /// floor. If it returns `None`, the tile stays the wall that the rules made.
    ///
    /// A definition is flipped with its tile, and then gets another symbol. A tile object keeps its
    /// own shapes, and uses only the definition's blocked layers.
    pub fn tiles(
        self,
        kind_of: impl Fn(&EditorTile<'_>) -> Option<TileDef> + Send + Sync + 'a,
    ) -> Self {
        Self { mapper: Some(Box::new(kind_of)), ..self }
    }

    /// Sets a function that reads all files, for example from an archive. It receives the map's
    /// path, and the paths of tilesets, templates and levels resolved against that path, with `..`
    /// removed where possible.
    #[doc(alias = "vfs")]
    pub fn reader(self, read: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'a) -> Self {
        Self { reader: Some(Box::new(read)), ..self }
    }

    /// Loads a file of any [`Format`], which is detected from its contents.
    ///
    /// # Errors
    /// If the map, or a file that the rules need, cannot be read, is invalid or exceeds the
    /// [limits].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Dungeon> {
        self.load_bytes(self.read(path.as_ref())?, path)
    }

    /// Loads a map from `bytes`. `path` names the map in errors, and referenced files are resolved
    /// against it. If `path` is empty, the disk is never read.
    ///
    /// # Errors
    /// The same as for [`load`](Self::load).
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

    /// Unseals `bytes` if they are sealed, and otherwise returns them unchanged.
    fn unsealed<'b>(&self, bytes: &'b [u8]) -> Result<Cow<'b, [u8]>> {
        limits::check_bytes("the file", bytes.len() as u64)?;
        if !seal::is_sealed(bytes) {
            return Ok(bytes.into());
        }
        let no_key = || Error::new(ErrorKind::NeedsKey, "the map is sealed, and needs its key");
        Ok(self.key.as_ref().ok_or_else(no_key)?.unseal(bytes)?.into())
    }

    pub(crate) fn read_text(&self, path: &Path) -> Result<String> {
        text::decode(&self.unsealed(&self.read(path)?)?).map(Cow::into_owned)
    }

    /// Runs an import of the map at `path`.
    pub(crate) fn with_options<T>(
        &self,
        path: &Path,
        import: impl FnOnce(&ImportOptions<'_>) -> T,
    ) -> T {
        let read = |other: &Path| {
            let refused =
                |why: &str| Error::io("read", other, &io::Error::new(io::ErrorKind::NotFound, why));
            if self.reader.is_none() && path == Path::new("") {
                return Err(refused("the map was given as bytes, with no path or reader"));
            } else if self.reader.is_none()
                && other.metadata().is_ok_and(|metadata| !metadata.is_file())
            {
                // Reading a pipe or a device could block the game forever.
                return Err(refused("it is not a plain file"));
            }
            // A map can name any file, so the error must not quote the encoding that the file
            // declares.
            let undecodable =
                || Error::invalid("it is not text in a known encoding; save it as UTF-8");
            text::decode(&self.unsealed(&self.read(other)?)?)
                .map(Cow::into_owned)
                .map_err(|error| error.with_message_of(undecodable()))
        };
        import(&ImportOptions {
            rules: &self.rules,
            floor: &self.floor,
            level: &self.level,
            project: self.project.as_deref(),
            mapper: self.mapper.as_deref(),
            read: &read,
            is_on_disk: self.reader.is_none() && path != Path::new(""),
        })
    }

    fn parse(&self, text: &str, path: &Path) -> Result<Dungeon> {
        let contents = Contents::of(text)?;
        let format = contents.format();
        let dungeon = match contents {
            Contents::Xml => xml::read(text),
            Contents::MovingAi => import::moving_ai::read(text),
            Contents::Editor(map) => {
                self.with_options(path, |it| import::read(&map, text, path, it))
            }
            Contents::Rows => match Format::of_path(path) {
                Some(
                    named @ (Format::Tmx | Format::TiledJson | Format::TiledWorld | Format::Ldtk),
                ) => Err(Error::invalid(format!("it does not start as {named} does"))
                    .at(text, text.len() - text.trim_start().len())),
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
            .field("floor", &self.floor)
            .field("project", &self.project)
            .field("level", &self.level.wanted)
            .finish_non_exhaustive()
    }
}

impl Dungeon {
    /// Loads a file of any [`Format`], which is detected from its contents. Use a [`Loader`] for a
    /// sealed map, or for an editor's map with no layer named "collision".
    ///
    /// # Errors
    /// If the file cannot be read, is not a valid map or exceeds the [limits].
    #[doc(alias = "open")]
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().load(path)
    }

    /// Loads a map from memory, for example from `include_bytes!`. No other file is read.
    ///
    /// # Errors
    /// If the bytes are not a valid map or exceed the [limits].
    #[doc(alias = "parse", alias = "from_xml")]
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Self> {
        Loader::new().load_bytes(bytes, "")
    }
}
