//! Tiled's maps, tilesets and templates. A file in XML may refer to one in JSON, and the other way.

mod heads;
pub(super) mod json;
pub(super) mod tmx;

use std::path::Path;

use super::json::Members;
use super::level::{Item, Tileset};
use super::reference::Reference;
use crate::error::Result;
use crate::xml::is_xml;

pub(super) fn tileset(text: &str, path: &Path) -> Result<Tileset> {
    if is_xml(text) {
        tmx::tileset_file(text, path)
    } else {
        let root = Members::parse(text)?;
        // Every key is optional, so any object would pass, and messages could then show its names.
        let is_tileset = ["type", "tilewidth", "tiles", "tileproperties"]
            .iter()
            .any(|key| root.get(key).is_some());
        if !is_tileset || root.has("layers") {
            return Err(Reference::Tileset.mismatch());
        }
        json::tileset(&root, path)
    }
}

pub(super) fn template(text: &str, path: &Path) -> Result<Item> {
    if is_xml(text) {
        tmx::template(text, path)
    } else {
        let root = Members::parse(text)?;
        if !["template", ""].contains(&root.text("type").as_str()) {
            return Err(Reference::Template.mismatch());
        }
        json::template(&root, path)
    }
}
