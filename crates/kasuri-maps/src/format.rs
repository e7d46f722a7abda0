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
}

impl Format {
    /// The format that a file's extension stands for, in any case.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "xml" => Some(Self::Xml),
            "txt" => Some(Self::Rows),
            "kseal" => Some(Self::Sealed),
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
        })
    }
}
