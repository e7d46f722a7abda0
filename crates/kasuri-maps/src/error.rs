use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::text::escape_controls;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The reason that a call failed, with the file and position if they are known. A failed call
/// changes nothing.
///
/// `Display` prints one line, such as `cave.xml: line 4, column 12: this row is empty`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<PathBuf>,
    position: Option<(usize, usize)>,
}

/// The category of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file cannot be read or written.
    Io(io::ErrorKind),
    /// A file or a value is invalid.
    Invalid,
    /// A file uses a newer version of its format than this release reads.
    NewerVersion,
    /// One of the [limits](crate::limits) is exceeded.
    TooLarge,
    /// A generator's settings are impossible.
    Settings,
    /// An editor's map needs a rule that selects its walls. The message lists possible rules.
    NeedsRule,
    /// A key is needed to read or write a sealed map, but none was given.
    NeedsKey,
    /// The key does not match the sealed file, or the file has been changed.
    WrongKey,
    /// An LDtk project has several levels, and the loader [requires](crate::Loader::require_level) a
    /// choice. The message lists them.
    NeedsLevel,
}

impl ErrorKind {
    /// The end of a message that names the missing option of Kasuri's programs. It is empty for the kinds
    /// that no option mends.
    pub fn advice(self) -> &'static str {
        match self {
            Self::NeedsKey => "; give --key-file KEY",
            Self::NeedsRule => "; give one with --walls",
            Self::NeedsLevel => "; choose one with --level",
            _ => "",
        }
    }
}

impl Error {
    /// The category of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file that contains the error, if it is known.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line and column of the error, if they are known. Both start at 1, and columns count
    /// characters.
    #[doc(alias = "position", alias = "location", alias = "line", alias = "column")]
    pub fn place(&self) -> Option<(usize, usize)> {
        self.0.position
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), file: None, position: None }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), format!("cannot {verb} it: {error}")).in_file(path)
    }

    pub(crate) fn newer(what: &str, version: impl fmt::Display, newest: u32) -> Self {
        let message =
            format!("this is version {version} of {what}, but this Kasuri reads up to {newest}");
        Self::new(ErrorKind::NewerVersion, message)
    }

    /// Sets the position from a byte offset in `text`, unless the error already has a position or a
    /// file.
    pub(crate) fn at(self, text: &str, offset: usize) -> Self {
        if self.0.position.is_some() || self.0.file.is_some() {
            return self;
        }
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        self.with_position(1 + before.matches('\n').count(), 1 + line.chars().count())
    }

    pub(crate) fn with_position(mut self, line: usize, column: usize) -> Self {
        self.0.position = Some((line, column));
        self
    }

    /// Removes the position. Use this for text embedded in a file, whose lines are not the file's
    /// lines.
    pub(crate) fn without_position(mut self) -> Self {
        self.0.position = None;
        self
    }

    /// Replaces the message with that of `other`, and keeps the kind and the position.
    pub(crate) fn with_message_of(mut self, other: Self) -> Self {
        self.0.message = other.0.message;
        self
    }

    /// Sets the file, unless the error already has one.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        if self.0.file.is_none() && path != Path::new("") {
            self.0.file = Some(path.to_owned());
        }
        self
    }

    /// Adds `subject` to the message. For an error in another file, `subject` is what needed that
    /// file.
    pub(crate) fn context(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = match self.0.file {
            Some(_) => format!("{}; {subject} needs it", self.0.message),
            None => format!("{subject}: {}", self.0.message),
        };
        self
    }
}

impl From<kasuri::Error> for Error {
    fn from(error: kasuri::Error) -> Self {
        let is_too_large = matches!(error, kasuri::Error::TooMany { .. });
        let kind = if is_too_large { ErrorKind::TooLarge } else { ErrorKind::Invalid };
        Self::new(kind, error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = self.file() {
            write!(f, "{}: ", escape_controls(&file.to_string_lossy()))?;
        }
        if let Some((line, column)) = self.place() {
            write!(f, "line {line}, column {column}: ")?;
        }
        write!(f, "{}", escape_controls(&self.0.message))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

/// Formats text from a file for a message: quoted, and truncated if it is long.
#[derive(Clone, Copy)]
pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl Quoted<'_> {
    const MAX_BYTES: usize = 80;
}

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, rest) = self.0.split_at(self.0.floor_char_boundary(Self::MAX_BYTES));
        write!(f, "\"{}{}\"", escape_controls(shown), if rest.is_empty() { "" } else { "…" })
    }
}

/// Joins the first few choices with commas.
pub(crate) fn join_choices(choices: impl ExactSizeIterator<Item = String>) -> String {
    const MAX_CHOICES: usize = 24;
    join_up_to(MAX_CHOICES, choices)
}

/// Joins up to `limit` choices with commas, and appends the number of omitted ones.
pub(crate) fn join_up_to(limit: usize, choices: impl ExactSizeIterator<Item = String>) -> String {
    let more = choices
        .len()
        .checked_sub(limit)
        .filter(|&more| more > 0)
        .map(|more| format!("{more} more"));
    choices.take(limit).chain(more).collect::<Vec<_>>().join(", ")
}
