//! The file that a command writes, which never costs the user another file.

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
    /// Refuses a file that must not be replaced. Call it before any long work.
    pub fn new(path: &'a Path, overwrite: Overwrite) -> Result<Self> {
        if !is_standard_output(path) && path.is_file() {
            overwrite.check(path)?;
        }
        Ok(Self { path, overwrite })
    }

    /// The output for an SVG picture, which also refuses the name of another kind of file.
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
            // A pipe or a device has no draft to remove, and could keep a signal waiting for ever.
            return Ok(kasuri_maps::files::write(path, write)?);
        }
        let write = |out: &mut dyn Write| write(&mut Interruptible(out));
        interrupt::postponed(|| {
            if !path.exists() {
                return Ok(kasuri_maps::files::write_new(path, write)?);
            }
            // The file may have appeared or changed since the first check.
            self.overwrite.check(path)?;
            Ok(kasuri_maps::files::write(path, write)?)
        })
    }
}

/// Opening a pipe would wait for its other end, and only regular files are replaced.
fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// `/dev/stdout` is a link to the file that the shell has redirected the output to.
fn is_standard_output(path: &Path) -> bool {
    files::is_standard_stream(path)
        || regular_file(path).is_some_and(|file| Handle::stdout().is_ok_and(|out| out == file))
}

/// Whether saving to `output` would replace the file that `input` reads, by whatever name.
fn would_overwrite(input: &Path, output: &Path) -> bool {
    let input =
        if files::is_standard_stream(input) { Handle::stdin().ok() } else { regular_file(input) };
    input.is_some() && input == regular_file(output)
}

/// Reads the name of a file to write, for a command that also prints.
pub fn output_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        if files::is_standard_stream(&path) {
            Err("give a file's name, since the results go to standard output")
        } else {
            Ok(path)
        }
    })
}

/// An input is never replaced, even with `--force`, since no output holds all of it.
pub fn spare_source(what: &str, input: &Path, output: &Path) -> Result<()> {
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
