use std::fmt;
use std::path::Path;

use crate::error::{Error, Result};
use crate::import::Json;
use crate::{seal, text, xml};

/// A kind of map file. Loading goes by a file's contents, and saving by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Kasuri's own XML, `.xml`.
    Xml,
    /// Plain rows of `#`, `.` and `+`, `.txt`.
    Rows,
    /// Kasuri's XML under a key, `.kseal`.
    Sealed,
    /// Tiled's XML, `.tmx`.
    Tmx,
    /// Tiled's JSON, `.tmj` or `.json`. It is only read.
    TiledJson,
    /// An LDtk project or level, `.ldtk` or `.ldtkl`. It is only read.
    Ldtk,
    /// A grid of the Moving AI benchmarks. It is only read, and its `.map` is too common to stand for it.
    MovingAi,
}

impl Format {
    /// The format that a file's extension stands for, in any case.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "xml" => Some(Self::Xml),
            "txt" => Some(Self::Rows),
            "kseal" => Some(Self::Sealed),
            "tmx" => Some(Self::Tmx),
            "tmj" | "json" => Some(Self::TiledJson),
            "ldtk" | "ldtkl" => Some(Self::Ldtk),
            _ => None,
        }
    }

    /// The format that a file would be loaded as, if it looks like a map at all.
    pub fn of_bytes(bytes: impl AsRef<[u8]>) -> Option<Self> {
        if seal::is_sealed(bytes.as_ref()) {
            return Some(Self::Sealed);
        }
        let text = text::decode(bytes.as_ref()).ok()?;
        let format = Self::of_text(&text).ok()?;
        (format != Self::Rows || text.trim_start().starts_with(['#', '.', '+'])).then_some(format)
    }

    pub(crate) fn of_text(text: &str) -> Result<Self> {
        let start = text.trim_start();
        Ok(if start.starts_with('<') {
            if xml::root_name(text).is_some_and(|name| name == "map") {
                Self::Tmx
            } else {
                Self::Xml
            }
        } else if start.starts_with('{') {
            let root = Json::parse(text)?.members()?;
            match (
                root.has("layers") && root.has("tilewidth"),
                root.has("defs") || root.has("layerInstances"),
            ) {
                (true, _) => Self::TiledJson,
                (_, true) => Self::Ldtk,
                _ => {
                    return Err(Error::invalid(
                        "this JSON is neither a Tiled map nor an LDtk project",
                    ));
                }
            }
        } else if start.starts_with("type ") {
            Self::MovingAi
        } else {
            Self::Rows
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Xml => "dungeon XML",
            Self::Rows => "plain rows",
            Self::Sealed => "sealed dungeon",
            Self::Tmx => "Tiled TMX",
            Self::TiledJson => "Tiled JSON",
            Self::Ldtk => "LDtk",
            Self::MovingAi => "Moving AI",
        })
    }
}
