use std::path::{Path, PathBuf};
use std::{fmt, io};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused, and where. Whatever refused it is unchanged.
///
/// It prints as one line, such as `cave.xml: line 4, column 12: there is no tile '?'`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<PathBuf>,
    place: Option<(usize, usize)>,
}

/// What sort of [`Error`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file cannot be read or written.
    Io(io::ErrorKind),
    /// A file or a value is wrong.
    Invalid,
    /// A file is of a later version of its format.
    NewerVersion,
    /// Something is past one of the [limits](crate::limits).
    TooLarge,
    /// A generator's settings are impossible.
    Settings,
    /// An editor's map does not say what its walls are. The message lists rules that could.
    NeedsRule,
    /// A sealed map is to be read or written, but there is no key.
    NeedsKey,
    /// The key is not that of the sealed file, or the file has been changed.
    WrongKey,
    /// An LDtk project has several levels, and the loader [requires](crate::Loader::require_level) a
    /// choice. The message lists them.
    NeedsLevel,
}

impl Error {
    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file that is at fault, if it is known.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line and the column, both from 1, if they are known. Columns count characters.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.0.place
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), file: None, place: None }))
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

    /// Places it at a byte of a text, unless it has a place or lies in another file.
    pub(crate) fn at(self, text: &str, offset: usize) -> Self {
        if self.0.place.is_some() || self.0.file.is_some() {
            return self;
        }
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        self.on_line(1 + before.matches('\n').count(), 1 + line.chars().count())
    }

    pub(crate) fn on_line(mut self, line: usize, column: usize) -> Self {
        self.0.place = Some((line, column));
        self
    }

    /// For an error in a text within the file, whose lines are not the file's.
    pub(crate) fn unplaced(mut self) -> Self {
        self.0.place = None;
        self
    }

    /// The same kind of error at the same line and column, with the message of `other`.
    pub(crate) fn reworded(mut self, other: Self) -> Self {
        self.0.message = other.0.message;
        self
    }

    /// Names its file, unless it has one.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        if self.0.file.is_none() && path != Path::new("") {
            self.0.file = Some(path.to_owned());
        }
        self
    }

    /// Says what it is about, or what needed the other file that it is in.
    pub(crate) fn about(mut self, subject: impl fmt::Display) -> Self {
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
            write!(f, "{}: ", one_line(&file.to_string_lossy()))?;
        }
        if let Some((line, column)) = self.place() {
            write!(f, "line {line}, column {column}: ")?;
        }
        write!(f, "{}", one_line(&self.0.message))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

/// Text from a file in a message: in quotes, and cut short if it is long.
#[derive(Clone, Copy)]
pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl Quoted<'_> {
    const MOST_BYTES: usize = 80;
}

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, rest) = self.0.split_at(self.0.floor_char_boundary(Self::MOST_BYTES));
        write!(f, "\"{}{}\"", one_line(shown), if rest.is_empty() { "" } else { "…" })
    }
}

/// Text that cannot break its line or steer a terminal.
pub(crate) fn one_line(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|letter| match letter.is_control() {
            true => write!(f, "{}", letter.escape_default()),
            false => write!(f, "{letter}"),
        })
    })
}

/// The first of some choices, between commas.
pub(crate) fn listed(choices: impl ExactSizeIterator<Item = String>) -> String {
    const MOST: usize = 24;
    listed_up_to(MOST, choices)
}

/// Up to `limit` choices between commas, and then the number of the rest.
pub(crate) fn listed_up_to(limit: usize, choices: impl ExactSizeIterator<Item = String>) -> String {
    let more = choices
        .len()
        .checked_sub(limit)
        .filter(|&more| more > 0)
        .map(|more| format!("{more} more"));
    choices.take(limit).chain(more).collect::<Vec<_>>().join(", ")
}
