//! Detects a file's format from its contents.

use crate::error::{Error, Result};
use crate::format::Format;
use crate::import::{EditorMap, JsonObject};
use crate::{seal, text, xml};

/// The detected format of a text. Detection has to parse JSON, so the parsed object is kept.
pub(crate) enum Contents<'a> {
    Xml,
    Rows,
    MovingAi,
    Editor(EditorMap<'a>),
}

impl<'a> Contents<'a> {
    pub(crate) fn of(text: &'a str) -> Result<Self> {
        Ok(if xml::is_xml(text) {
            let is_tmx = xml::root_name(text).is_some_and(|name| name == "map");
            if is_tmx { Self::Editor(EditorMap::Tmx) } else { Self::Xml }
        } else if text.trim_start().starts_with('{') {
            Self::Editor(json_map(JsonObject::parse(text)?)?)
        } else if text.trim_start().starts_with("type ") {
            Self::MovingAi
        } else if let Some(message) = other_export(text) {
            return Err(Error::invalid(message));
        } else {
            Self::Rows
        })
    }

    pub(crate) fn format(&self) -> Format {
        match self {
            Self::Xml => Format::Xml,
            Self::Rows => Format::Rows,
            Self::MovingAi => Format::MovingAi,
            Self::Editor(EditorMap::Tmx) => Format::Tmx,
            Self::Editor(EditorMap::TiledJson(_)) => Format::TiledJson,
            Self::Editor(EditorMap::TiledWorld(_)) => Format::TiledWorld,
            Self::Editor(EditorMap::Ldtk(_)) => Format::Ldtk,
        }
    }
}

fn json_map(root: JsonObject<'_>) -> Result<EditorMap<'_>> {
    if root.has("layers") && root.has("tilewidth") {
        Ok(EditorMap::TiledJson(root))
    } else if root.has("defs") || root.has("layerInstances") {
        Ok(EditorMap::Ldtk(root))
    } else if root.has("maps") || root.has("patterns") {
        Ok(EditorMap::TiledWorld(root))
    } else {
        // The key is misspelt in LDtk.
        Err(Error::invalid(if root.has("uniqueIdentifer") || root.has("neighbourLevels") {
            "this is LDtk's simplified export, which has no walls; open the .ldtk project instead"
        } else if root.has("propertyTypes") || root.has("folders") {
            "this is a Tiled project, which has no walls; open one of its maps, or a .world file"
        } else if root.has("tilewidth") {
            "this is a Tiled tileset; open a map that uses it"
        } else {
            "this JSON is neither a Tiled map or world, nor an LDtk project"
        }))
    }
}

/// The message for an editor's export that Kasuri does not read. No row of a plain map starts as these do.
fn other_export(text: &str) -> Option<&'static str> {
    let line =
        text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("--"))?;
    let is_csv =
        line.contains(',') && line.starts_with(|ch: char| ch.is_ascii_digit() || ch == '-');
    if line.starts_with("return") {
        Some("this is Tiled's Lua export; open the .tmx or .tmj map that it was exported from")
    } else if line.starts_with("(function") {
        Some(
            "this is Tiled's JavaScript export; open the .tmx or .tmj map that it was exported from",
        )
    } else if is_csv {
        Some(
            "this is a CSV export of one layer; open Tiled's .tmx or .tmj map, or the .ldtk project, that it was exported from",
        )
    } else {
        None
    }
}

impl Format {
    /// Detects the format of a file from its contents. Returns `None` if they do not look like a
    /// map.
    #[doc(alias = "detect", alias = "sniff")]
    pub fn of_bytes(bytes: impl AsRef<[u8]>) -> Option<Self> {
        if seal::is_sealed(bytes.as_ref()) {
            return Some(Self::Sealed);
        }
        let text = text::decode(bytes.as_ref()).ok()?;
        let format = Contents::of(&text).ok()?.format();
        (format != Self::Rows || text.trim_start().starts_with(['#', '.', '+'])).then_some(format)
    }
}
