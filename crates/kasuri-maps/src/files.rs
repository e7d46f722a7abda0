//! Reading a file within the limit, and writing one whole or not at all.
//!
//! It is public only for Kasuri's own programs, and may change in any release.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::limits::{self, MAX_FILE_BYTES};

/// Reads a file of up to [`MAX_FILE_BYTES`].
///
/// # Errors
/// If it cannot be read, or is larger.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    let path = path.as_ref();
    let failed = |error: io::Error| Error::io("read", path, &error);
    let within_limit =
        |bytes: u64| limits::check_bytes("the file", bytes).map_err(|error| error.in_file(path));
    let file = File::open(path).map_err(failed)?;
    let metadata = file.metadata().map_err(failed)?;
    let size = if metadata.is_file() { metadata.len() } else { 0 };
    within_limit(size)?;
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
    within_limit(bytes.len() as u64)?;
    Ok(bytes)
}

/// Replaces a file only once its new contents are complete and on the disk. It keeps its
/// permissions, and a link to it is followed.
///
/// # Errors
/// If `contents` or the writing fails, or the file is read-only. The old file is then as it was.
pub fn write(
    path: impl AsRef<Path>,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    replace(path, contents).map_err(|error| Error::io("write", path, &error))
}

fn replace(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let write_to = |file: &File| {
        let mut buffered = BufWriter::new(file);
        contents(&mut buffered)?;
        buffered.flush()
    };
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe cannot be replaced.
        return write_to(&File::create(path)?);
    } else if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let dangling =
        || path.read_link().map_or_else(|_| path.to_owned(), |target| folder_of(path).join(target));
    let path = path.canonicalize().unwrap_or_else(|_| dangling());
    // Made like any new file, so that it gets the usual permissions.
    let draft =
        tempfile::Builder::new().make_in(folder_of(&path), |path| File::create_new(path))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    write_to(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Writes a file that only its owner can read, unless there is one.
pub(crate) fn write_secret(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut draft = NamedTempFile::new_in(folder_of(path))?;
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
