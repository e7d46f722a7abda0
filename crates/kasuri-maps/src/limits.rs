//! The most that a map may hold. Each is checked before memory is taken for it. A later release may
//! raise them.

use crate::error::{Error, ErrorKind, Result};

/// The most cells in a map: 16,384 × 16,384. In a chunked map, only the stored chunks count.
pub const MAX_CELLS: u64 = 1 << 28;
/// The most cells along a side of a map that is not chunked.
pub const MAX_SIDE: u32 = 1 << 20;
/// The most bytes in a file, and in anything that is decompressed: 512 MiB.
pub const MAX_FILE_BYTES: u64 = 512 << 20;
/// How deep elements may lie within each other.
pub const MAX_NESTING: usize = 100;
/// The most elements in a file, apart from those that only hold cells. Each point of a polygon or
/// a polyline in Tiled counts as one.
pub const MAX_ELEMENTS: usize = 1 << 23;
/// The most attributes of one element in XML.
pub(crate) const MAX_ATTRIBUTES: usize = 1000;
/// The most members of one object in JSON, where old tilesets have one for each tile.
pub(crate) const MAX_MEMBERS: usize = 1 << 20;
/// The most bytes in the name of a property in Tiled. It is copied for each member of a class.
const MAX_PROPERTY_NAME_BYTES: usize = 1024;

pub(crate) fn too_large(message: String) -> Error {
    Error::new(ErrorKind::TooLarge, message)
}

pub(crate) fn too_deep() -> Error {
    too_large(format!("elements nest deeper than the limit of {MAX_NESTING}"))
}

pub(crate) fn check_cells(cells: u64) -> Result<()> {
    if cells > MAX_CELLS {
        return Err(too_large(format!("{cells} cells are more than the limit of {MAX_CELLS}")));
    }
    Ok(())
}

pub(crate) fn check_size([width, height]: [u64; 2]) -> Result<()> {
    if width.max(height) > MAX_SIDE.into() || width * height > MAX_CELLS {
        return Err(too_large(format!(
            "a size of {width}×{height} is past the limit of {MAX_CELLS} cells, and {MAX_SIDE} on a side"
        )));
    }
    Ok(())
}

pub(crate) fn check_bytes(what: &str, bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        let most = MAX_FILE_BYTES >> 20;
        return Err(too_large(format!("{what} is larger than the limit of {most} MiB")));
    }
    Ok(())
}

pub(crate) fn check_elements(count: usize) -> Result<()> {
    if count > MAX_ELEMENTS {
        return Err(too_large(format!("there are more elements than the limit of {MAX_ELEMENTS}")));
    }
    Ok(())
}

pub(crate) fn check_property_name(name: &str) -> Result<()> {
    if name.len() > MAX_PROPERTY_NAME_BYTES {
        return Err(too_large(format!(
            "a property's name is longer than the limit of {MAX_PROPERTY_NAME_BYTES} bytes"
        )));
    }
    Ok(())
}

/// For the XML in a property of an exported map, which is copied several times as it is read.
pub(crate) fn check_inner_xml(text: &str) -> Result<()> {
    const MOST_MEBIBYTES: usize = 128;
    if text.len() > MOST_MEBIBYTES << 20 {
        return Err(too_large(format!("it is larger than the limit of {MOST_MEBIBYTES} MiB")));
    }
    Ok(())
}
