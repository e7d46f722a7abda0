//! Reads input files and standard input.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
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
    Ok(BufReader::new(as_utf8(source)))
}

fn as_utf8(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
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

/// The text of a file, as [`open`] would give it.
pub fn decode(bytes: Vec<u8>, path: &Path) -> Result<String> {
    // Most text has no byte order mark, and needs no copy.
    let plain = if bytes.first().is_none_or(u8::is_ascii) {
        bytes
    } else {
        let mut plain = Vec::new();
        as_utf8(&bytes[..]).read_to_end(&mut plain).with_context(|| cannot_read(path))?;
        plain
    };
    String::from_utf8(plain).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        anyhow!("{}: line {line}: {NOT_UTF8}", name_of(path))
    })
}

pub const NOT_UTF8: &str = "the text is not UTF-8; save it as UTF-8";
