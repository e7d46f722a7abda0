//! The tiles of a layer. They stay packed until a rule needs them, and are then read as a stream.

use std::io::{self, BufRead, BufReader, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use kasuri::tiles::Cell;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use crate::error::{Error, Quoted, Result};
use crate::model::Area;
use crate::values::{whole, words};

pub(super) const FLIPPED_X: u32 = 1 << 31;
pub(super) const FLIPPED_Y: u32 = 1 << 30;
pub(super) const SWAPPED: u32 = 1 << 29;
/// The fourth flag only turns hexagons.
pub(super) const FLAGS: u32 = 0b1111 << 28;

pub(super) struct Block {
    pub(super) area: Area,
    pub(super) data: Data,
}

pub(super) enum Data {
    Csv(String),
    Base64 {
        /// With no white space.
        text: String,
        compression: String,
    },
    List(Vec<u32>),
    /// Only the cells that have a tile, perhaps several.
    Sparse(Vec<(Cell, u32)>),
}

impl Block {
    /// How many gids there are to read.
    pub(super) fn count(&self) -> u64 {
        match &self.data {
            Data::Sparse(tiles) => tiles.len() as u64,
            _ => self.area.size().iter().product(),
        }
    }

    /// Visits the cells that are not empty.
    pub(super) fn visit(&self, mut visit: impl FnMut(Cell, u32) -> Result<()>) -> Result<()> {
        let (Area { x, y, width, height }, mut cells, mut count) =
            (self.area, self.area.cells(), 0_u64);
        let misfit = |count: &str| {
            Error::invalid(format!(
                "its data has {count} tiles for the {width}×{height} cells from ({x}, {y})"
            ))
        };
        let mut take = |gid: u32| {
            let cell = cells.next().ok_or_else(|| misfit("too many"))?;
            count += 1;
            if gid & !FLAGS == 0 { Ok(()) } else { visit(cell, gid) }
        };
        match &self.data {
            Data::Sparse(tiles) => {
                return tiles.iter().try_for_each(|&(cell, gid)| visit(cell, gid));
            }
            Data::List(gids) => gids.iter().try_for_each(|&gid| take(gid))?,
            Data::Csv(text) => {
                for (word, index) in words(text).zip(0_i64..) {
                    let place = |error: Error| {
                        let width = i64::from(width.max(1));
                        error.about(format_args!(
                            "cell ({}, {})",
                            i64::from(x) + index % width,
                            i64::from(y) + index / width
                        ))
                    };
                    take(gid(word).map_err(place)?)?;
                }
            }
            Data::Base64 { text, compression } => {
                unpack(text, compression, self.count(), || misfit("too many"), take)?
            }
        }
        if count < self.count() { Err(misfit(&count.to_string())) } else { Ok(()) }
    }
}

/// Some programs write a flipped gid as a negative number.
pub(super) fn gid(word: &str) -> Result<u32> {
    let number =
        word.parse().ok().or_else(|| whole(word)).or_else(|| whole(word).map(i32::cast_unsigned));
    number.ok_or_else(|| Error::invalid(format!("{} is not the number of a tile", Quoted(word))))
}

/// All the frames of zstd data. The decoder holds back a window of up to 128 MiB, which a fair frame
/// may ask for however small it is. So it is stopped once it must hold more than the layer has room for.
struct Zstd<'a> {
    packed: &'a [u8],
    frame: FrameDecoder,
    /// No more than so many bytes can be to come.
    room: u64,
}

impl Zstd<'_> {
    fn decode_more(&mut self) -> io::Result<()> {
        const MOST_STEP: u64 = 1 << 20;
        let step = (self.room + 1).min(MOST_STEP);
        let until = BlockDecodingStrategy::UptoBytes(step as usize);
        if !self.frame.decode_blocks(&mut self.packed, until).map_err(io::Error::other)? {
            self.room = self.room.checked_sub(step).ok_or(io::ErrorKind::FileTooLarge)?;
        }
        Ok(())
    }

    fn start_frame(&mut self) -> io::Result<()> {
        // A used decoder would reserve the whole window at once.
        self.frame = FrameDecoder::new();
        match self.frame.init(&mut self.packed) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                self.packed =
                    self.packed.get(length as usize..).ok_or(io::ErrorKind::UnexpectedEof)?;
                Ok(())
            }
            outcome => outcome.map_err(io::Error::other),
        }
    }
}

impl Read for Zstd<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            // The decoder reads a frame's checksum, but leaves it to us to compare.
            let written = self.frame.get_checksum_from_data();
            if !self.frame.is_finished() {
                self.decode_more()?;
            } else if written.is_some() && written != self.frame.get_calculated_checksum() {
                return Err(io::Error::other("its checksum is wrong"));
            } else if self.packed.is_empty() {
                return Ok(0);
            } else {
                self.start_frame()?;
            }
        }
        self.frame.read(buffer)
    }
}

fn unpack(
    text: &str,
    compression: &str,
    cells: u64,
    too_many: impl Fn() -> Error,
    mut take: impl FnMut(u32) -> Result<()>,
) -> Result<()> {
    let broken = |what: &str, cause: &dyn std::fmt::Display| {
        Error::invalid(format!("its data is not valid {what}: {cause}"))
    };
    let packed = BASE64.decode(text).map_err(|error| broken("base64", &error))?;
    let packed = &packed[..];
    let source: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(Zstd { packed, frame: FrameDecoder::new(), room: 4 * cells }),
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
