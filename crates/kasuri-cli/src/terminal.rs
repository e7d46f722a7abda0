//! Printing results and warnings.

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
    // With standard error closed, there is nobody to tell.
    let _ = writeln!(io::stderr(), "warning: {message}");
}

/// Text that cannot break its line or steer the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let escape = |letter: char| {
        if letter.is_control() { letter.escape_default().to_string() } else { letter.into() }
    };
    if text.contains(char::is_control) { text.chars().map(escape).collect() } else { text.into() }
}
