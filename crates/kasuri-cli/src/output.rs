//! The file that a command writes, which never costs the user another file.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use kasuri_maps::{Format, Key};

use crate::files;
use crate::interrupt::{self, Interruptible};

/// A key file is never longer, however it is saved.
const MOST_KEY_BYTES: u64 = 1024;

/// As [`files::save`], and Ctrl-C leaves nothing behind either.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // A pipe or a device has no draft to remove, and could keep a signal waiting for ever.
    if files::is_standard_stream(path) || path.metadata().is_ok_and(|file| !file.is_file()) {
        return files::save(path, write);
    }
    interrupt::postponed(|| files::save(path, |out| write(&mut Interruptible(out))))
}

/// An input is never replaced by something else, since even its comments would be lost.
pub fn spare_source(what: &str, input: &Path, output: &Path) -> Result<()> {
    ensure!(
        !files::would_overwrite(input, output),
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
