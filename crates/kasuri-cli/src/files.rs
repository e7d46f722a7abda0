//! Reads input files and standard input.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use kasuri_maps::internal;
use kasuri_maps::limits::MAX_FILE_BYTES;

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// The name of an input in messages.
pub fn name_of(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
}

/// Opens a file, or standard input for `-`, as a stream. UTF-16 with a byte order mark is converted
/// to UTF-8.
pub fn open(path: &Path) -> Result<BufReader<impl Read + use<>>> {
    let source: Box<dyn Read> = if is_standard_stream(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(|| cannot_read(path))?)
    };
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    Ok(BufReader::new(decoded))
}

pub fn cannot_read(path: &Path) -> String {
    format!("{}: cannot read it", name_of(path))
}

/// Reads a file, or standard input for `-`.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    if !is_standard_stream(path) {
        return Ok(kasuri_maps::files::read(path)?);
    }
    let mut bytes = Vec::new();
    io::stdin()
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .with_context(|| cannot_read(path))?;
    let max_mib = MAX_FILE_BYTES >> 20;
    ensure!(
        bytes.len() as u64 <= MAX_FILE_BYTES,
        "standard input is larger than the limit of {max_mib} MiB"
    );
    // The vector grew by doubling, so up to half of its capacity is unused.
    bytes.shrink_to_fit();
    Ok(bytes)
}

/// Decodes a whole file in the same way as a map file.
pub fn decode(bytes: Vec<u8>, path: &Path) -> Result<String> {
    match internal::decode(&bytes).with_context(|| name_of(path))? {
        // Plain UTF-8 is returned unchanged, and needs no copy.
        Cow::Borrowed(text) if text.len() == bytes.len() => Ok(String::from_utf8(bytes)?),
        text => Ok(text.into_owned()),
    }
}
