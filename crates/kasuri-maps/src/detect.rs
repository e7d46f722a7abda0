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
            if is_tmx { Self::Editor(EditorMap::Tmx(text)) } else { Self::Xml }
        } else if text.trim_start().starts_with('{') {
            Self::Editor(json_map(JsonObject::parse(text)?)?)
        } else if text.trim_start().starts_with("type ") {
            Self::MovingAi
        } else {
            Self::Rows
        })
    }

    pub(crate) fn format(&self) -> Format {
        match self {
            Self::Xml => Format::Xml,
            Self::Rows => Format::Rows,
            Self::MovingAi => Format::MovingAi,
            Self::Editor(EditorMap::Tmx(_)) => Format::Tmx,
            Self::Editor(EditorMap::TiledJson(_)) => Format::TiledJson,
            Self::Editor(EditorMap::Ldtk(_)) => Format::Ldtk,
        }
    }
}

fn json_map(root: JsonObject<'_>) -> Result<EditorMap<'_>> {
    if root.has("layers") && root.has("tilewidth") {
        Ok(EditorMap::TiledJson(root))
    } else if root.has("defs") || root.has("layerInstances") {
        Ok(EditorMap::Ldtk(root))
    } else {
        Err(Error::invalid("this JSON is neither a Tiled map nor an LDtk project"))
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
