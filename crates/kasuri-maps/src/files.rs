//! Size-limited file reads, and atomic writes through a temporary file and a rename.
//!
//! This module is public only for Kasuri's own programs, and may change in any release.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::limits::{self, MAX_FILE_BYTES};

/// Reads a file of up to [`MAX_FILE_BYTES`].
///
/// # Errors
/// If the file cannot be read or is too large.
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

/// Replaces a file atomically, after its new contents are synced to the disk. The file keeps its
/// permissions, and symbolic links are followed.
///
/// # Errors
/// If `contents` or the write fails, or the file is read-only. The old file is then unchanged.
pub fn write(
    path: impl AsRef<Path>,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    replace(path, contents).map_err(|error| Error::io("write", path, &error))
}

/// Creates a file atomically. Unlike [`write()`], this never replaces a file, even one that appears
/// during the write.
///
/// # Errors
/// If `contents` or the writing fails, or the file exists.
pub fn write_new(
    path: impl AsRef<Path>,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    resolve_links(path)
        .and_then(|target| create(&target, false, contents))
        .map_err(|error| Error::io("write", path, &error))
}

fn write_to(
    file: &File,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffered = BufWriter::new(file);
    contents(&mut buffered)?;
    buffered.flush()
}

fn create(
    path: &Path,
    is_private: bool,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let temp = temp_file_beside(path, is_private)?;
    write_to(temp.as_file(), contents)?;
    temp.as_file().sync_all()?;
    temp.persist_noclobber(path)?;
    sync_folder_of(path);
    Ok(())
}

fn replace(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe cannot be replaced.
        return write_to(&File::create(path)?, contents);
    } else if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let path = resolve_links(path)?;
    // A new file gets the default permissions. A replacement starts private: otherwise another user
    // could open it before its permissions are copied, and read what is written later.
    let temp = temp_file_beside(&path, existing.is_some())?;
    if let Some(metadata) = existing {
        temp.as_file().set_permissions(metadata.permissions())?;
    }
    write_to(temp.as_file(), contents)?;
    temp.as_file().sync_all()?;
    temp.persist(&path)?;
    sync_folder_of(&path);
    Ok(())
}

/// Creates a temporary file in the folder of `path`. `tempfile` adds the temporary name to its
/// errors, so the file is opened here, and callers write through `as_file`.
#[cfg_attr(not(unix), expect(unused_variables))]
fn temp_file_beside(path: &Path, is_private: bool) -> io::Result<NamedTempFile> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    if is_private {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    tempfile::Builder::new().make_in(folder_of(path), |temp| options.open(temp))
}

/// Resolves symbolic links, even if the final target does not exist yet.
fn resolve_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..=MAX_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path = folder_of(&path).join(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Syncs the folder, which makes a rename durable. Failures are ignored: not every system can sync
/// a folder, and the file has already been written.
fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

/// Creates a file that must not exist yet. On Unix, only its owner can read it.
pub(crate) fn write_secret(path: &Path, contents: &[u8]) -> io::Result<()> {
    create(path, true, |out| out.write_all(contents))
}

/// Resolves a path that `file` refers to. As in Tiled, `..` is removed lexically, with no disk
/// access.
pub(crate) fn resolve_relative(file: &Path, reference: &str) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in file.with_file_name("").join(reference.replace('\\', "/")).components() {
        match (part, clean.components().next_back()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = clean.pop(),
            _ => clean.push(part),
        }
    }
    clean
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
