//! Reading text as people save it, and writing files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use encoding_rs_io::DecodeReaderBytesBuilder;
use same_file::Handle;

const MOST_FILE_BYTES: u64 = 512 << 20;

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call an input.
pub fn name_of(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { path.display().to_string() }
}

/// Opens a file, or standard input for `-`. UTF-16 with a byte order mark comes out as UTF-8.
pub fn open(path: &Path) -> Result<BufReader<impl Read + use<>>> {
    let source: Box<dyn Read> = if is_standard_input(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(|| cannot_read(path))?)
    };
    Ok(BufReader::new(
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source),
    ))
}

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", name_of(path))
}

pub fn read_text(path: &Path) -> Result<String> {
    let within_limit = |bytes: u64| {
        ensure!(
            bytes <= MOST_FILE_BYTES,
            "{} is larger than the limit of {} MiB",
            name_of(path),
            MOST_FILE_BYTES >> 20
        );
        Ok(())
    };
    within_limit(fs::metadata(path).map_or(0, |metadata| metadata.len()))?;
    let mut bytes = Vec::new();
    open(path)?
        .take(MOST_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .with_context(|| cannot_read(path))?;
    within_limit(bytes.len() as u64)?;
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        anyhow!("{}: line {line}: {NOT_UTF8}", name_of(path))
    })
}

pub const NOT_UTF8: &str = "the text is not UTF-8; save it as UTF-8";
pub const CANNOT_PRINT: &str = "cannot write to standard output";

/// Writes to standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_through(io::stdout().lock(), write).context(CANNOT_PRINT)
}

fn write_through(
    target: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffered = BufWriter::new(target);
    write(&mut buffered)?;
    buffered.flush()
}

/// Whether saving to `output` would replace the file that `input` reads, by whatever name.
pub fn would_overwrite(input: &Path, output: &Path) -> bool {
    // Opening a pipe would wait for its other end, and only plain files are replaced.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input = if is_standard_input(input) { Handle::stdin().ok() } else { handle(input) };
    input.is_some() && input == handle(output)
}

/// Reads the name of a file to write, for a command that also prints.
pub fn output_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        if is_standard_input(&path) {
            Err("give a file's name, since the results go to standard output")
        } else {
            Ok(path)
        }
    })
}

/// Replaces a file only once its new contents are complete.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, write).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe cannot be replaced.
        return write_through(File::create(path)?, write);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // Made like any new file, so that it gets the usual permissions.
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    write_through(draft.as_file(), write)?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}
