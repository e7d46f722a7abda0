//! Saves a map in the format that the file's extension names.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use kasuri_maps::{Dungeon, Format, Key};

use super::loss;
use crate::output::{self, Output};
use crate::overwrite::{Force, Overwrite};
use crate::{progress, terminal};

pub const HELP: &str = "The map to write: .xml is dungeon XML, .tmx is for Tiled, .txt is plain rows, \
    .kseal is sealed with --key-file, and - prints XML";

/// An output map file. It is validated on creation, before any long work starts.
pub struct Target<'a> {
    pub output: Output<'a>,
    format: Format,
    key: Option<Key>,
}

impl<'a> Target<'a> {
    pub fn new(path: &'a Path, key_file: Option<&Path>, force: Force) -> Result<Self> {
        let (name, format) = (path.display(), Format::of_path(path).unwrap_or(Format::Xml));
        ensure!(
            !["svg", "png"].into_iter().any(|picture| output::has_extension(path, picture)),
            "{name}: a map is not saved as a picture; `kasuri map render` draws one"
        );
        let no_key = || format!("{name}: sealing a map needs a key; give --key-file KEY");
        let key = match format {
            Format::Xml | Format::Rows | Format::Tmx => None,
            Format::Sealed => Some(Key::load(key_file.with_context(no_key)?)?),
            _ => bail!("{name}: {format} is only read; save it as .xml, or as .tmx for Tiled"),
        };
        Ok(Self { output: Output::new(path, Overwrite::IfForced(force))?, format, key })
    }

    pub fn is_sealed(&self) -> bool {
        self.key.is_some()
    }

    /// Saves the map. This does not call [`Dungeon::save`], which a signal cannot interrupt.
    pub fn save(&self, dungeon: &Dungeon) -> Result<()> {
        let name = self.output.path.display();
        progress::while_saving(self.output.path, || {
            let bytes = self.bytes_of(dungeon).with_context(|| name.to_string())?;
            self.output.save(|out| out.write_all(&bytes))
        })?;
        if let Some(loss) = loss::warning(dungeon, self.format) {
            terminal::warn(format_args!("{name} {loss}"));
        }
        Ok(())
    }

    fn bytes_of(&self, dungeon: &Dungeon) -> Result<Vec<u8>> {
        let text = match self.format {
            Format::Rows if dungeon.area().width == 0 => bail!("it has no cells, and so no rows"),
            Format::Rows => dungeon.to_rows(),
            Format::Tmx => dungeon.to_tmx(),
            _ => dungeon.to_xml(),
        }?;
        Ok(match &self.key {
            Some(key) => key.seal(text)?,
            None => text.into_bytes(),
        })
    }
}
