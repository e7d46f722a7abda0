//! The files that the demo writes, and which existing files they may replace.
//!
//! An output replaces only an empty file or a file of its own kind, so that a mistyped path cannot
//! destroy other work. The kind of a file is judged by its contents, not by its name.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use kasuri_maps::files;

use super::replay::Replay;

/// The maximum number of bytes read to identify a file. Comments may precede a replay's header.
const MAX_HEAD_BYTES: u64 = 1 << 20;
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

#[derive(Clone, Copy)]
pub enum OutputKind {
    Replay,
    Png,
}

impl OutputKind {
    /// Fails if `path` is a regular file that is neither empty nor of this kind.
    pub fn check_overwrite(self, path: &Path) -> Result<()> {
        // A pipe or a device is written to, not replaced, and reading one could block.
        if !path.is_file() {
            return Ok(());
        }
        let (name, mut head) = (path.display(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(MAX_HEAD_BYTES).read_to_end(&mut head))
            .with_context(|| format!("{name}: it already exists and cannot be read"))?;
        let (kind, is_same_kind) = match self {
            Self::Replay => ("a replay", Replay::has_header(&head)),
            Self::Png => ("a PNG image", head.starts_with(PNG_SIGNATURE)),
        };
        ensure!(
            head.is_empty() || is_same_kind,
            "{name}: it already exists and is not {kind}; remove it or choose another name"
        );
        Ok(())
    }

    /// Writes the file atomically. It checks again, because a file may appear during the game.
    pub fn save(
        self,
        path: &Path,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.check_overwrite(path)?;
        Ok(files::write(path, contents)?)
    }
}
