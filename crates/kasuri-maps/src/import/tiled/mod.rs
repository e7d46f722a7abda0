//! Tiled's maps, tilesets and templates. A file in XML may refer to one in JSON, and the other way.

mod heads;
mod json;
mod tmx;

use std::path::Path;

use super::Json;
use super::level::{Item, Level, Tileset};
use crate::error::Result;

fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

pub(super) fn map(text: &str, path: &Path) -> Result<Level> {
    let mut level = if is_xml(text) {
        tmx::map(text, path)
    } else {
        json::map(&Json::parse(text)?.members()?, path)
    }?;
    level.tilesets.sort_by_key(|tileset| tileset.first_gid);
    Ok(level)
}

pub(super) fn tileset(text: &str, path: &Path) -> Result<Tileset> {
    if is_xml(text) {
        tmx::tileset_file(text, path)
    } else {
        json::tileset(&Json::parse(text)?.members()?, path)
    }
}

pub(super) fn template(text: &str, path: &Path) -> Result<Item> {
    if is_xml(text) {
        tmx::template(text, path)
    } else {
        json::template(&Json::parse(text)?.members()?, path)
    }
}
