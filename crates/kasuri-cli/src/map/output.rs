//! Saving a map, without losing another file to it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use kasuri_maps::{Dungeon, Format, Key};

use super::input::with_advice;
use crate::{files, progress};

pub const HELP: &str = "The file to write: .txt is plain rows, .kseal is sealed with --key-file, \
    any other is dungeon XML, and - prints that";

/// A file to save to, which is checked before the work for it is done.
pub struct Target<'a> {
    path: &'a Path,
    key: Option<Key>,
}

impl<'a> Target<'a> {
    pub fn new(path: &'a Path, key_file: Option<&Path>) -> Result<Self> {
        spare_key(key_file, path)?;
        let is_picture =
            |end: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(end));
        if ["svg", "png"].into_iter().any(is_picture) {
            bail!(
                "{}: a map is not saved as a picture; `kasuri map render` draws one",
                path.display()
            );
        }
        let no_key =
            || format!("{}: sealing a map needs a key; give --key-file KEY", path.display());
        let is_sealed = Format::of_path(path) == Some(Format::Sealed);
        let key = if is_sealed { Some(Key::load(key_file.with_context(no_key)?)?) } else { None };
        Ok(Self { path, key })
    }

    pub fn save(&self, dungeon: &Dungeon) -> Result<()> {
        let path = self.path;
        if files::is_standard_stream(path) {
            let xml = dungeon.to_xml()?;
            return files::print(|out| out.write_all(xml.as_bytes()));
        }
        let save = || match &self.key {
            Some(key) => dungeon.save_sealed(path, key),
            None => dungeon.save(path),
        };
        progress::during(format!("saving {}", path.display()), save).map_err(with_advice)?;
        let has_more =
            || dungeon.to_rows().and_then(Dungeon::from_bytes).is_ok_and(|rows| rows != *dungeon);
        if Format::of_path(path) == Some(Format::Rows) && has_more() {
            files::warn(format_args!(
                "{} has only the rows; XML would keep the rest of the map",
                path.display()
            ));
        }
        Ok(())
    }
}

pub fn spare(input: &Path, what: &str, output: &Path) -> Result<()> {
    ensure!(
        !files::would_overwrite(input, output),
        "this would overwrite the {what} in {}",
        files::name_of(input)
    );
    Ok(())
}

pub fn spare_key(key_file: Option<&Path>, output: &Path) -> Result<()> {
    key_file.map_or(Ok(()), |key_file| spare(key_file, "key", output))
}

/// A map may replace its own file only if that loses nothing.
pub fn spare_source(input: &Path, dungeon: &Dungeon, output: &Path) -> Result<()> {
    let is_own =
        |format: Option<Format>| matches!(format, None | Some(Format::Xml | Format::Sealed));
    if is_own(dungeon.format()) && is_own(Format::of_path(output)) {
        Ok(())
    } else {
        spare(input, "map", output)
    }
}
