//! Reads Tiled's maps, tilesets, templates, worlds and projects. XML and JSON files may refer to each other.

mod attributes;
pub(super) mod json;
pub(super) mod project;
pub(super) mod tmx;
pub(super) mod world;

use std::path::Path;

use super::json::JsonObject;
use super::level::{EditorObject, Level, Tileset};
use super::reference::ReferenceKind;
use crate::error::Result;
use crate::xml::is_xml;

pub(super) fn map(text: &str, path: &Path) -> Result<Level> {
    if is_xml(text) {
        return tmx::map(text, path);
    }
    let root = JsonObject::parse(text)?;
    if root.has("layers") { json::map(&root, path) } else { Err(ReferenceKind::Map.mismatch()) }
}

pub(super) fn tileset(text: &str, path: &Path) -> Result<Tileset> {
    if is_xml(text) {
        tmx::tileset_file(text, path)
    } else {
        let root = JsonObject::parse(text)?;
        // Every key is optional, so any JSON object would parse, and messages could then leak its
        // contents.
        let is_tileset = ["type", "tilewidth", "tiles", "tileproperties"]
            .iter()
            .any(|key| root.get(key).is_some());
        if !is_tileset || root.has("layers") {
            return Err(ReferenceKind::Tileset.mismatch());
        }
        json::tileset(&root, path)
    }
}

pub(super) fn template(text: &str, path: &Path) -> Result<EditorObject> {
    if is_xml(text) {
        tmx::template(text, path)
    } else {
        let root = JsonObject::parse(text)?;
        if !["template", ""].contains(&root.text("type").as_str()) {
            return Err(ReferenceKind::Template.mismatch());
        }
        json::template(&root, path)
    }
}
