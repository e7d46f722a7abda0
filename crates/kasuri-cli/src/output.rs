//! Writes a command's output file atomically, and never over a file that must be kept.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use kasuri_maps::Format;
use same_file::Handle;

use crate::interrupt::{self, Interruptible};
use crate::overwrite::Overwrite;
use crate::{files, terminal};

/// Where a command writes its result: a file, or standard output for `-`.
pub struct Output<'a> {
    pub path: &'a Path,
    overwrite: Overwrite,
}

impl<'a> Output<'a> {
    /// Fails if `path` is a file that must not be replaced. Call this before any long work.
    pub fn new(path: &'a Path, overwrite: Overwrite) -> Result<Self> {
        if !is_standard_output(path) && path.is_file() {
            overwrite.check(path)?;
        }
        Ok(Self { path, overwrite })
    }

    /// The output for an SVG picture. The extension of a map or of a PNG file is an error.
    pub fn picture(path: &'a Path) -> Result<Self> {
        ensure!(
            !has_extension(path, "png") && Format::of_path(path).is_none(),
            "{}: the picture is SVG, so call it .svg",
            path.display()
        );
        Self::new(path, Overwrite::Svg)
    }

    /// Replaces a file only once its new contents are complete, even after Ctrl-C.
    pub fn save(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let path = self.path;
        if is_standard_output(path) {
            return terminal::print(write);
        } else if path.metadata().is_ok_and(|file| !file.is_file()) {
            // A pipe or a device needs no temporary file. Signals are not deferred, because the
            // write could block forever.
            return Ok(kasuri_maps::files::write(path, write)?);
        }
        let write = |out: &mut dyn Write| write(&mut Interruptible(out));
        interrupt::defer_signals(|| {
            if !path.exists() {
                return Ok(kasuri_maps::files::write_new(path, write)?);
            }
            // The file may have appeared or changed since the first check.
            self.overwrite.check(path)?;
            Ok(kasuri_maps::files::write(path, write)?)
        })
    }
}

/// Opens `path` if it is a regular file. Opening a pipe would block until its other end is open.
fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// Whether `path` is `-` or the file that standard output is redirected to, as `/dev/stdout` is.
fn is_standard_output(path: &Path) -> bool {
    files::is_standard_stream(path)
        || regular_file(path).is_some_and(|file| Handle::stdout().is_ok_and(|out| out == file))
}

/// Whether `input` and `output` are the same file, even under different names.
fn would_overwrite(input: &Path, output: &Path) -> bool {
    let input =
        if files::is_standard_stream(input) { Handle::stdin().ok() } else { regular_file(input) };
    input.is_some() && input == regular_file(output)
}

/// Parses an output path that cannot be `-`, because the command prints its results there.
pub fn output_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        if files::is_standard_stream(&path) {
            Err("give a file's name, since the results go to standard output")
        } else {
            Ok(path)
        }
    })
}

/// Fails if `output` is the input file. `--force` does not override this, because a conversion may
/// lose data.
pub fn check_not_input(what: &str, input: &Path, output: &Path) -> Result<()> {
    ensure!(
        !would_overwrite(input, output),
        "this would overwrite the {what} in {}",
        files::name_of(input)
    );
    Ok(())
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
