//! Estimates the memory that loading a file will take, so that it is refused before anything is allocated.
//!
//! Each cost is an upper bound in bytes on a 64-bit machine. It includes the spare capacity of lists, and both copies of
//! what an importer first parses and then builds.

use crate::error::Result;
use crate::limits::{self, MAX_MEMORY};

/// An object, layer, tileset, tile or definition in an editor's file.
pub(crate) const EDITOR_PART: u64 = 1000;
/// The first node of an ordered map, twice.
pub(crate) const PROPERTY_MAP: u64 = 1200;
pub(crate) const PROPERTY: u64 = 400;
/// A point of a polygon, or a tile in LDtk.
pub(crate) const SMALL_PART: u64 = 100;
/// A comment, or a custom element or attribute.
pub(crate) const KEPT_TEXT: u64 = 150;
/// No text is this many times smaller than its estimate.
pub(crate) const MAX_GROWTH: u64 = 128;

pub(crate) struct Footprint(u64);

impl Footprint {
    pub(crate) fn new(text: &str) -> Self {
        Self(text.len() as u64)
    }

    /// Adds a cost, and the copies of `text_bytes` of names and values.
    pub(crate) fn add(&mut self, cost: u64, text_bytes: usize) -> Result<()> {
        self.0 += cost + 2 * text_bytes as u64;
        if self.0 > MAX_MEMORY {
            let max = MAX_MEMORY >> 20;
            return Err(limits::too_large(format!(
                "its contents would take more memory than the limit of {max} MiB"
            )));
        }
        Ok(())
    }
}

/// The cost of the last element of a path in a dungeon or in one of Tiled's files.
pub(crate) fn of_element(path: &[&str], follows_property: bool) -> u64 {
    match path {
        ["dungeon", .., "property"] if follows_property => PROPERTY / 2,
        ["dungeon", .., "property"] => (PROPERTY_MAP + PROPERTY) / 2,
        ["dungeon", "spawn" | "trigger" | "wall" | "object" | "tile"] => 500,
        ["dungeon", "chunks", "chunk"] => KEPT_TEXT,
        ["dungeon", ..] => 250,
        [.., "properties"] => PROPERTY_MAP,
        [.., "property" | "item"] => PROPERTY,
        [
            ..,
            "object" | "objectgroup" | "layer" | "imagelayer" | "group" | "tileset" | "tile"
            | "objecttype",
        ] => EDITOR_PART,
        _ => SMALL_PART,
    }
}
