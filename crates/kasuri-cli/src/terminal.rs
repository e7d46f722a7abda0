//! Prints results and warnings.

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
