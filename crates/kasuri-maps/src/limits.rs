//! The size limits of a map. Each limit is checked before memory is allocated. A later release may
//! raise them.

use crate::error::{Error, ErrorKind, Result};

/// Maximum number of cells in a map: 16,384 × 16,384. In a chunked map, only stored chunks count.
pub const MAX_CELLS: u64 = 1 << 28;
/// Maximum number of cells along one side of a map that is not chunked.
pub const MAX_SIDE: u32 = 1 << 20;
/// Maximum size of a file, and of any decompressed data, in bytes: 512 MiB.
pub const MAX_FILE_BYTES: u64 = 512 << 20;
/// Maximum nesting depth of elements.
pub const MAX_NESTING: usize = 100;
/// Maximum number of elements in a file, not counting those that only hold cells. Each point of a
/// Tiled polygon or polyline counts as one element.
pub const MAX_ELEMENTS: usize = 1 << 23;
/// Maximum memory for a file's text and all that it holds apart from cells, in bytes: 1,280 MiB. It is estimated from above.
pub const MAX_MEMORY: u64 = 1280 << 20;
/// Maximum number of objects in an editor's map or world.
pub const MAX_OBJECTS: usize = 1 << 20;
/// Maximum number of levels in an LDtk project or a Tiled world.
pub const MAX_LEVELS: usize = 1 << 16;
/// Maximum number of attributes of one XML element.
pub(crate) const MAX_ATTRIBUTES: usize = 1000;
/// Maximum number of members of one JSON object. Old tilesets have one member per tile.
pub(crate) const MAX_MEMBERS: usize = 1 << 20;
/// Maximum length of a Tiled property's name. The name is copied for each member of a class.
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
        let max = MAX_FILE_BYTES >> 20;
        return Err(too_large(format!("{what} is larger than the limit of {max} MiB")));
    }
    Ok(())
}

pub(crate) fn check_elements(count: usize) -> Result<()> {
    if count > MAX_ELEMENTS {
        return Err(too_large(format!("there are more elements than the limit of {MAX_ELEMENTS}")));
    }
    Ok(())
}

pub(crate) fn check_objects(count: usize) -> Result<()> {
    if count > MAX_OBJECTS {
        return Err(too_large(format!("there are more objects than the limit of {MAX_OBJECTS}")));
    }
    Ok(())
}

pub(crate) fn check_levels(count: usize) -> Result<()> {
    if count > MAX_LEVELS {
        return Err(too_large(format!("there are more levels than the limit of {MAX_LEVELS}")));
    }
    Ok(())
}

/// Checks the memory for the names and properties that templates and classes copy.
pub(crate) fn check_text(what: &str, bytes: u64) -> Result<()> {
    const MAX_MEBIBYTES: u64 = 256;
    if bytes > MAX_MEBIBYTES << 20 {
        return Err(too_large(format!("{what} is larger than the limit of {MAX_MEBIBYTES} MiB")));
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

/// Checks the size of XML embedded in a property of an exported map. Reading copies it several
/// times.
pub(crate) fn check_inner_xml(text: &str) -> Result<()> {
    const MAX_MEBIBYTES: usize = 128;
    if text.len() > MAX_MEBIBYTES << 20 {
        return Err(too_large(format!("it is larger than the limit of {MAX_MEBIBYTES} MiB")));
    }
    Ok(())
}
