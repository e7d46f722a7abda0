use std::fmt;
use std::path::Path;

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
