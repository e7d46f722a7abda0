//! Saving a map, without losing another file to it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use kasuri_maps::{Dungeon, Format, Key};

use super::input::with_advice;
use crate::{files, progress};

pub const HELP: &str = "The file to write: .tmx is for Tiled, .txt is plain rows, .kseal is sealed with \
    --key-file, any other is dungeon XML, and - prints that";

/// A key file is never longer, however it is saved.
const MOST_KEY_BYTES: u64 = 1024;

/// A file to save to, which is checked before the work for it is done.
pub struct Target<'a> {
    path: &'a Path,
    key: Option<Key>,
}

impl<'a> Target<'a> {
    pub fn new(path: &'a Path, key_file: Option<&Path>) -> Result<Self> {
        spare_keys(path)?;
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

    pub fn is_sealed(&self) -> bool {
        self.key.is_some()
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
        let (text, loss): (fn(&Dungeon) -> _, _) = match Format::of_path(path) {
            Some(Format::Rows) => {
                (Dungeon::to_rows, "has only the rows; XML would keep the rest of the map")
            }
            Some(Format::Tmx) => (
                Dungeon::to_tmx,
                "does not hold all of the map, such as unknown elements; XML would",
            ),
            _ => {
                return progress::during(format!("saving {}", path.display()), save)
                    .map_err(with_advice);
            }
        };
        let is_whole = progress::during(format!("saving {}", path.display()), || {
            save().map(|()| {
                text(dungeon).and_then(Dungeon::from_bytes).is_ok_and(|again| again == *dungeon)
            })
        })?;
        if !is_whole {
            files::warn(format_args!("{} {loss}", path.display()));
        }
        Ok(())
    }
}

/// An input is never replaced by something else, since even its comments would be lost.
pub fn spare_source(input: &Path, output: &Path) -> Result<()> {
    ensure!(
        !files::would_overwrite(input, output),
        "this would overwrite the map in {}",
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
