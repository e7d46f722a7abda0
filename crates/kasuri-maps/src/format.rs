use std::fmt;
use std::path::Path;

/// A map file format. Loading detects it from the contents, and saving takes it from the extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Kasuri's own XML, `.xml`.
    Xml,
    /// Plain rows of `#`, `.` and `+`, `.txt`.
    Rows,
    /// Kasuri's XML, compressed and encrypted, `.kseal`.
    Sealed,
    /// Tiled's XML, `.tmx`.
    Tmx,
    /// Tiled's JSON, `.tmj` or `.json`. This format is read-only.
    TiledJson,
    /// An LDtk project or level, `.ldtk` or `.ldtkl`. This format is read-only.
    Ldtk,
    /// A grid of the Moving AI benchmarks. This format is read-only. Its extension `.map` is too
    /// common to identify it.
    MovingAi,
    /// A Tiled world, `.world`, which places maps beside each other. This format is read-only.
    TiledWorld,
}

impl Format {
    /// The format that a file's extension names. The comparison ignores case.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "xml" => Some(Self::Xml),
            "txt" => Some(Self::Rows),
            "kseal" => Some(Self::Sealed),
            "tmx" => Some(Self::Tmx),
            "tmj" | "json" => Some(Self::TiledJson),
            "world" => Some(Self::TiledWorld),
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
            Self::TiledWorld => "Tiled world",
            Self::Ldtk => "LDtk",
            Self::MovingAi => "Moving AI",
        })
    }
}
