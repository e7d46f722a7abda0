//! The file that a command writes, which never costs the user another file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use kasuri_maps::{Format, Key};
use same_file::Handle;

use crate::interrupt::{self, Interruptible};
use crate::{files, terminal};

/// A key file is never longer, however it is saved.
const MOST_KEY_BYTES: u64 = 1024;

/// Replaces a file only once its new contents are complete, even after Ctrl-C. `-` is standard output.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if files::is_standard_stream(path) {
        return terminal::print(write);
    } else if path.metadata().is_ok_and(|file| !file.is_file()) {
        // A pipe or a device has no draft to remove, and could keep a signal waiting for ever.
        return Ok(kasuri_maps::files::write(path, write)?);
    }
    interrupt::postponed(|| {
        Ok(kasuri_maps::files::write(path, |out| write(&mut Interruptible(out)))?)
    })
}

/// Whether saving to `output` would replace the file that `input` reads, by whatever name.
fn would_overwrite(input: &Path, output: &Path) -> bool {
    // Opening a pipe would wait for its other end, and only plain files are replaced.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input = if files::is_standard_stream(input) { Handle::stdin().ok() } else { handle(input) };
    input.is_some() && input == handle(output)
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

/// An input is never replaced by something else, since even its comments would be lost.
pub fn spare_source(what: &str, input: &Path, output: &Path) -> Result<()> {
    ensure!(
        !would_overwrite(input, output),
        "this would overwrite the {what} in {}",
        files::name_of(input)
    );
    Ok(())
}

/// The maps under a key would be lost with it.
pub fn spare_keys(output: &Path) -> Result<()> {
    let is_small =
        output.metadata().is_ok_and(|file| file.is_file() && file.len() <= MOST_KEY_BYTES);
    ensure!(
        !(is_small && Key::load(output).is_ok()),
        "this would overwrite the key in {}",
        output.display()
    );
    Ok(())
}

/// Refuses to draw over a key, or under the name of another kind of file.
pub fn check_picture(path: &Path) -> Result<()> {
    ensure!(
        !has_extension(path, "png") && Format::of_path(path).is_none(),
        "{}: the picture is SVG, so call it .svg",
        path.display()
    );
    spare_keys(path)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
