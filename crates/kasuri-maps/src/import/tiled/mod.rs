//! Tiled's maps, tilesets and templates. A file in XML may refer to one in JSON, and the other way.

mod heads;
pub(super) mod json;
pub(super) mod tmx;

use std::path::Path;

use super::json::Members;
use super::level::{Item, Tileset};
use crate::error::Result;
use crate::xml::is_xml;

pub(super) fn tileset(text: &str, path: &Path) -> Result<Tileset> {
    if is_xml(text) {
        tmx::tileset_file(text, path)
    } else {
        json::tileset(&Members::parse(text)?, path)
    }
}

pub(super) fn template(text: &str, path: &Path) -> Result<Item> {
    if is_xml(text) {
        tmx::template(text, path)
    } else {
        json::template(&Members::parse(text)?, path)
    }
}
