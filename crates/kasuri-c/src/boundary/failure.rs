use std::any::Any;
use std::ffi::c_char;
use std::fmt::{self, Write};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use kasuri_maps::ErrorKind;

use crate::{KasuriError, KasuriStatus};

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// Those that a running game meets, a small buffer and a stale id, allocate nothing.
#[derive(Debug)]
pub(crate) enum Failure {
    Null(&'static str),
    TooSmall { needed: usize, capacity: usize },
    Stale(&'static str),
    Core(kasuri::Error),
    Maps(kasuri_maps::Error),
    Other(KasuriStatus, String),
}

impl Failure {
    #[cold]
    pub(crate) fn invalid(message: impl ToString) -> Self {
        Self::Other(KasuriStatus::Invalid, message.to_string())
    }

    #[cold]
    pub(crate) fn not_found(message: impl ToString) -> Self {
        Self::Other(KasuriStatus::NotFound, message.to_string())
    }

    /// For a number that is none of its type's constants.
    #[cold]
    pub(crate) fn unknown(type_name: &str, number: u32) -> Self {
        Self::invalid(format!("{number} is not a {type_name}"))
    }

    /// The same failure, with the argument or the element that caused it.
    #[cold]
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self::Other(self.status(), format!("{place}: {self}"))
    }

    fn status(&self) -> KasuriStatus {
        match self {
            Self::Null(_) => KasuriStatus::NullPointer,
            Self::TooSmall { .. } => KasuriStatus::BufferTooSmall,
            Self::Stale(_) => KasuriStatus::Stale,
            Self::Core(error) => status_of(error),
            Self::Maps(error) => match error.kind() {
                ErrorKind::Io(_) => KasuriStatus::Io,
                ErrorKind::NewerVersion => KasuriStatus::NewerVersion,
                ErrorKind::TooLarge => KasuriStatus::TooLarge,
                ErrorKind::NeedsRule => KasuriStatus::NeedsRule,
                ErrorKind::NeedsKey => KasuriStatus::NeedsKey,
                ErrorKind::WrongKey => KasuriStatus::WrongKey,
                _ => KasuriStatus::Invalid,
            },
            Self::Other(status, _) => *status,
        }
    }

    #[cold]
    fn report(self, error: Option<&mut MaybeUninit<KasuriError>>) -> KasuriStatus {
        let Some(error) = error else { return self.status() };
        let place = if let Self::Maps(cause) = &self { cause.place() } else { None };
        let (line, column) = place.unwrap_or_default();
        let (status, line, column) = (self.status(), line as u32, column as u32);
        let error = error.write(KasuriError { status, line, column, message: [0; _] });
        // It fails only when it is full, and has then been cut short.
        _ = write!(Line { room: &mut error.message, length: 0 }, "{self}");
        status
    }

    #[cold]
    fn of_panic(payload: Box<dyn Any + Send>) -> Self {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Self::Other(KasuriStatus::Internal, format!("Kasuri has a bug: {message}"))
    }
}

fn status_of(error: &kasuri::Error) -> KasuriStatus {
    match error {
        kasuri::Error::StaleHandle | kasuri::Error::StaleBullet => KasuriStatus::Stale,
        kasuri::Error::TooMany { .. } => KasuriStatus::TooLarge,
        kasuri::Error::InList { cause, .. } => status_of(cause),
        _ => KasuriStatus::Invalid,
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null(argument) => write!(f, "`{argument}` is null"),
            Self::TooSmall { needed, capacity } => {
                write!(f, "the buffer has room for {capacity}, but needs it for {needed}")
            }
            Self::Stale(why) => f.write_str(why),
            Self::Core(error) => error.fmt(f),
            Self::Maps(error) => error.fmt(f),
            Self::Other(_, message) => f.write_str(message),
        }
    }
}

impl From<kasuri::Error> for Failure {
    fn from(error: kasuri::Error) -> Self {
        Self::Core(error)
    }
}

impl From<kasuri_maps::Error> for Failure {
    fn from(error: kasuri_maps::Error) -> Self {
        Self::Maps(error)
    }
}

/// Takes whole characters while they fit, and keeps room for the final zero.
struct Line<'a> {
    room: &'a mut [c_char],
    length: usize,
}

impl Write for Line<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = text.floor_char_boundary(self.room.len() - 1 - self.length);
        for (place, byte) in self.room[self.length..].iter_mut().zip(text[..fitting].bytes()) {
            *place = if byte == 0 { b'?' } else { byte } as c_char;
        }
        self.length += fitting;
        if fitting == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

/// Runs a function's body, so that neither a failure nor a panic gets past it.
#[inline(always)]
pub(crate) fn guard(
    error: Option<&mut MaybeUninit<KasuriError>>,
    body: impl FnOnce() -> Outcome,
) -> KasuriStatus {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => KasuriStatus::Ok,
        Ok(Err(failure)) => failure.report(error),
        Err(payload) => Failure::of_panic(payload).report(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reported(body: impl FnOnce() -> Outcome) -> (KasuriStatus, String) {
        let mut error = MaybeUninit::new(KasuriError {
            status: KasuriStatus::Ok,
            line: 0,
            column: 0,
            message: [1; _],
        });
        let status = guard(Some(&mut error), body);
        // SAFETY: it was initialized above.
        let error = unsafe { error.assume_init() };
        assert_eq!(status, error.status);
        let bytes = error.message.iter().map(|&byte| byte as u8).take_while(|&byte| byte != 0);
        (error.status, String::from_utf8(bytes.collect()).unwrap())
    }

    #[test]
    fn a_panic_becomes_a_status() {
        let (status, message) = reported(|| panic!("index {}", 7));
        assert_eq!((status, &*message), (KasuriStatus::Internal, "Kasuri has a bug: index 7"));
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        let (_, message) = reported(|| Err(Failure::invalid("か".repeat(1000))));
        assert_eq!(message, "か".repeat(678));
    }
}
