//! Reading a file within the limit, and writing one whole or not at all.
//!
//! It is public only for Kasuri's own programs, and may change in any release.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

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

/// Like [`write()`], but it never replaces a file, even one that appears during the writing.
///
/// # Errors
/// If `contents` or the writing fails, or the file exists.
pub fn write_new(
    path: impl AsRef<Path>,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    target_of(path)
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
    let draft = draft_beside(path, is_private)?;
    write_to(draft.as_file(), contents)?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path)?;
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
    let path = target_of(path)?;
    // A new file gets the usual permissions. Whoever opened the draft of an old one before it had
    // that file's permissions could read all that follows.
    let draft = draft_beside(&path, existing.is_some())?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    write_to(draft.as_file(), contents)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    sync_folder_of(&path);
    Ok(())
}

/// Errors must not name the draft, so it is opened here and written through `as_file`.
#[cfg_attr(not(unix), expect(unused_variables))]
fn draft_beside(path: &Path, is_private: bool) -> io::Result<NamedTempFile> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    if is_private {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    tempfile::Builder::new().make_in(folder_of(path), |draft| options.open(draft))
}

/// Where links lead, even if no file is there yet.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..=MOST_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path = folder_of(&path).join(target);
    }
    Err(io::Error::other("its links go in a circle"))
}

/// A new name is on the disk only once its folder is. Not every system can sync one, and the file
/// is in place by now, so a failure is no error.
fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

/// Writes a file, unless there is one. On Unix, only its owner can read it.
pub(crate) fn write_secret(path: &Path, contents: &[u8]) -> io::Result<()> {
    create(path, true, |out| out.write_all(contents))
}

/// The path of a file that another names. As in Tiled, `..` is taken out without looking at the disk.
pub(crate) fn beside(file: &Path, reference: &str) -> PathBuf {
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

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
