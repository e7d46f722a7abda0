//! Prints results and warnings.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};

pub const CANNOT_PRINT: &str = "cannot write to standard output";

/// Writes to standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut buffered = BufWriter::new(io::stdout().lock());
    write(&mut buffered).and_then(|()| buffered.flush()).context(CANNOT_PRINT)
}

pub fn warn(message: impl Display) {
    // If standard error is closed, the failure cannot be reported anywhere.
    let _ = writeln!(io::stderr(), "warning: {message}");
}

/// Text that cannot break its line or steer the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let escape = |ch: char| {
        if ch.is_control() { ch.escape_default().to_string() } else { ch.into() }
    };
    if text.contains(char::is_control) { text.chars().map(escape).collect() } else { text.into() }
}
