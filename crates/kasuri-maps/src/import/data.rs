//! Decodes the gids of a tile layer from CSV, or from base64 with optional compression.
//!
//! The data stays encoded until a rule needs it. It is then decompressed as a stream that stops at
//! the layer's size, so a decompression bomb cannot exhaust the memory.

use std::io::{self, BufRead, BufReader, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use kasuri::tiles::Cell;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use crate::error::{Error, Quoted, Result};
use crate::model::Area;
use crate::values::{integer, words};

pub(super) const FLIPPED_X: u32 = 1 << 31;
pub(super) const FLIPPED_Y: u32 = 1 << 30;
pub(super) const FLIPPED_DIAGONALLY: u32 = 1 << 29;
/// All four flip flags. The fourth rotates hexagonal tiles, and is otherwise ignored.
pub(super) const FLAGS: u32 = 0b1111 << 28;

pub(super) struct TileBlock {
    pub(super) area: Area,
    pub(super) data: LayerData,
}

pub(super) enum LayerData {
    Csv(String),
    Base64 {
        /// The base64 text, with white space removed.
        text: String,
        compression: String,
    },
    List(Vec<u32>),
    /// Only the cells that have a tile. A cell may be listed more than once.
    Sparse(Vec<(Cell, u32)>),
}

impl TileBlock {
    /// The number of gids to read.
    pub(super) fn count(&self) -> u64 {
        match &self.data {
            LayerData::Sparse(tiles) => tiles.len() as u64,
            _ => self.area.size().iter().product(),
        }
    }

    /// Visits the cells that are not empty.
    pub(super) fn visit(&self, mut visit: impl FnMut(Cell, u32) -> Result<()>) -> Result<()> {
        let (Area { x, y, width, height }, mut cells, mut count) =
            (self.area, self.area.cells(), 0_u64);
        let wrong_count = |count: &str| {
            Error::invalid(format!(
                "its data has {count} tiles for the {width}×{height} cells from ({x}, {y})"
            ))
        };
        let mut take = |gid: u32| {
            let cell = cells.next().ok_or_else(|| wrong_count("too many"))?;
            count += 1;
            if gid & !FLAGS == 0 { Ok(()) } else { visit(cell, gid) }
        };
        match &self.data {
            LayerData::Sparse(tiles) => {
                return tiles.iter().try_for_each(|&(cell, gid)| visit(cell, gid));
            }
            LayerData::List(gids) => gids.iter().try_for_each(|&gid| take(gid))?,
            LayerData::Csv(text) => {
                for (word, index) in words(text).zip(0_i64..) {
                    let in_cell = |error: Error| {
                        let width = i64::from(width.max(1));
                        error.context(format_args!(
                            "cell ({}, {})",
                            i64::from(x) + index % width,
                            i64::from(y) + index / width
                        ))
                    };
                    take(gid(word).map_err(in_cell)?)?;
                }
            }
            LayerData::Base64 { text, compression } => {
                decode_base64(text, compression, self.count(), || wrong_count("too many"), take)?
            }
        }
        if count < self.count() { Err(wrong_count(&count.to_string())) } else { Ok(()) }
    }
}

/// Some programs write a flipped gid as a negative number.
pub(super) fn gid(word: &str) -> Result<u32> {
    let number = word
        .parse()
        .ok()
        .or_else(|| integer(word))
        .or_else(|| integer(word).map(i32::cast_unsigned));
    number.ok_or_else(|| Error::invalid(format!("{} is not the number of a tile", Quoted(word))))
}

/// A reader for all frames of zstd data.
///
/// The decoder buffers a window of up to 128 MiB before it yields output, and even a small valid
/// frame may declare such a window. So the window size cannot be limited. Instead, decoding stops
/// once the output exceeds the layer's size.
struct Zstd<'a> {
    compressed: &'a [u8],
    frame: FrameDecoder,
    /// The maximum number of bytes that the layer can still accept.
    remaining: u64,
}

impl Zstd<'_> {
    fn decode_more(&mut self) -> io::Result<()> {
        const MAX_STEP: u64 = 1 << 20;
        let step = (self.remaining + 1).min(MAX_STEP);
        let until = BlockDecodingStrategy::UptoBytes(step as usize);
        if !self.frame.decode_blocks(&mut self.compressed, until).map_err(io::Error::other)? {
            self.remaining = self.remaining.checked_sub(step).ok_or(io::ErrorKind::FileTooLarge)?;
        }
        Ok(())
    }

    fn start_frame(&mut self) -> io::Result<()> {
        // A reused decoder would allocate the whole window at once.
        self.frame = FrameDecoder::new();
        match self.frame.init(&mut self.compressed) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                self.compressed =
                    self.compressed.get(length as usize..).ok_or(io::ErrorKind::UnexpectedEof)?;
                Ok(())
            }
            outcome => outcome.map_err(io::Error::other),
        }
    }
}

impl Read for Zstd<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            // `ruzstd` reads a frame's checksum, but does not verify it.
            let written = self.frame.get_checksum_from_data();
            if !self.frame.is_finished() {
                self.decode_more()?;
            } else if written.is_some() && written != self.frame.get_calculated_checksum() {
                return Err(io::Error::other("its checksum is wrong"));
            } else if self.compressed.is_empty() {
                return Ok(0);
            } else {
                self.start_frame()?;
            }
        }
        self.frame.read(buffer)
    }
}

fn decode_base64(
    text: &str,
    compression: &str,
    cells: u64,
    too_many: impl Fn() -> Error,
    mut take: impl FnMut(u32) -> Result<()>,
) -> Result<()> {
    let broken = |what: &str, cause: &dyn std::fmt::Display| {
        Error::invalid(format!("its data is not valid {what}: {cause}"))
    };
    let compressed = BASE64.decode(text).map_err(|error| broken("base64", &error))?;
    let compressed = &compressed[..];
    let source: Box<dyn Read> = match compression {
        "" => Box::new(compressed),
        "zlib" => Box::new(ZlibDecoder::new(compressed)),
        "gzip" => Box::new(GzDecoder::new(compressed)),
        "zstd" => Box::new(Zstd { compressed, frame: FrameDecoder::new(), remaining: 4 * cells }),
        other => {
            return Err(Error::invalid(format!(
                "the compression {} is not zlib, gzip or zstd",
                Quoted(other)
            )));
        }
    };
    let mut source = BufReader::new(source);
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::FileTooLarge => too_many(),
        _ => broken(if compression.is_empty() { "base64" } else { compression }, &error),
    };
    loop {
        match source.fill_buf().map_err(failed)?.as_chunks() {
            ([], []) => return Ok(()),
            ([], _) => {
                let mut split_gid = [0; 4];
                source.read_exact(&mut split_gid).map_err(failed)?;
                take(u32::from_le_bytes(split_gid))?;
            }
            (gids, _) => {
                gids.iter().try_for_each(|&gid| take(u32::from_le_bytes(gid)))?;
                let bytes = size_of_val(gids);
                source.consume(bytes);
            }
        }
    }
}
