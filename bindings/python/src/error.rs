//! Turns the crates' errors into the exceptions of `kasuri.errors`.

use std::fmt::Display;
use std::io;

use kasuri_game as k;
use kasuri_maps::ErrorKind;
use pyo3::exceptions::PyTypeError;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(kasuri.errors, BusyError);
import_exception!(kasuri.errors, InvalidError);
import_exception!(kasuri.errors, MapError);
import_exception!(kasuri.errors, StaleError);

/// An exception. Unlike `PyErr`, it lets `?` convert the crates' errors.
pub struct Failure(PyErr);

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

pub fn invalid(message: impl Display) -> Failure {
    Failure(InvalidError::new_err(message.to_string()))
}

pub fn wrong_type(expected: &str, found: &Bound<'_, PyAny>) -> Failure {
    let name = found.get_type().name().map_or_else(|_| "this".into(), |name| name.to_string());
    Failure(PyTypeError::new_err(format!("expected {expected}, not {name}")))
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<k::Error> for Failure {
    fn from(error: k::Error) -> Self {
        let mut cause = &error;
        while let k::Error::InList { cause: inner, .. } = cause {
            cause = inner;
        }
        match cause {
            k::Error::StaleHandle | k::Error::StaleBullet | k::Error::StaleAgent => {
                Self(StaleError::new_err(error.to_string()))
            }
            _ => invalid(error),
        }
    }
}

impl From<kasuri_maps::Error> for Failure {
    fn from(error: kasuri_maps::Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Io(kind) => return Self(io::Error::new(kind, error.to_string()).into()),
            ErrorKind::NewerVersion => "newer_version",
            ErrorKind::TooLarge => "too_large",
            ErrorKind::Settings => "settings",
            ErrorKind::NeedsRule => "needs_rule",
            ErrorKind::NeedsKey => "needs_key",
            ErrorKind::WrongKey => "wrong_key",
            ErrorKind::NeedsLevel => "needs_level",
            _ => "invalid",
        };
        let file = error.file().map(|file| file.to_path_buf());
        Self(MapError::new_err((error.to_string(), kind, file, error.place())))
    }
}

/// Keeps the first exception of a callback that cannot return one, until the crate's call has ended.
#[derive(Default)]
pub struct Deferred(std::sync::Mutex<Option<Failure>>);

impl Deferred {
    /// Runs the callback, unless an earlier one has failed.
    pub fn run<T>(&self, callback: impl FnOnce() -> Result<T>) -> Option<T> {
        if self.0.lock().is_ok_and(|failure| failure.is_some()) {
            return None;
        }
        callback().map_err(|error| self.0.lock().map(|mut failure| *failure = Some(error))).ok()
    }

    pub fn raise(&self) -> Result {
        self.0.lock().ok().and_then(|mut failure| failure.take()).map_or(Ok(()), Err)
    }
}
