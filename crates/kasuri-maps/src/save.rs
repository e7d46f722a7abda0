//! Saves a map in the format that the file's extension names.

use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::files;
use crate::format::Format;
use crate::model::Dungeon;
use crate::seal::Key;

impl Dungeon {
    /// Saves the dungeon in the format that the [extension](Format::of_path) names, or as XML for
    /// an unknown extension. The file is replaced atomically. [Plain rows](Self::to_rows) store
    /// only the positions of the walls.
    ///
    /// # Errors
    /// If the file cannot be written, the format is read-only or sealed, or the format cannot
    /// represent the dungeon.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let text = match Format::of_path(path).unwrap_or(Format::Xml) {
            Format::Xml => self.to_xml(),
            Format::Rows if self.area().last().is_none() => {
                Err(Error::invalid("it has no cells, and so no rows"))
            }
            Format::Rows => self.to_rows(),
            Format::Tmx => self.to_tmx(),
            other @ (Format::TiledJson | Format::TiledWorld | Format::Ldtk | Format::MovingAi) => {
                Err(Error::invalid(format!(
                    "{other} is only read; save it as .xml, or as .tmx for Tiled"
                )))
            }
            Format::Sealed => Err(Error::new(ErrorKind::NeedsKey, "sealing a map needs a key")),
        };
        let text = text.map_err(|error| error.in_file(path))?;
        files::write(path, |out| out.write_all(text.as_bytes()))
    }

    /// Saves the dungeon as [sealed](Key::seal) XML. The usual extension is `.kseal`.
    ///
    /// # Errors
    /// The same as for [`save`](Self::save).
    pub fn save_sealed(&self, path: impl AsRef<Path>, key: &Key) -> Result<()> {
        let sealed = self.to_xml().and_then(|xml| key.seal(xml));
        let sealed = sealed.map_err(|error| error.in_file(path.as_ref()))?;
        files::write(path, |out| out.write_all(&sealed))
    }
}
