//! Recognises the kinds of file that a map may refer to.
//!
//! A map can name any path, and its errors get pasted into logs and bug reports. So an error may
//! quote a referenced file only if that file really is of the expected kind.

use super::json::{JsonObject, JsonValue};
use crate::error::Error;
use crate::xml::{has_top_level_element, is_xml, root_name};

/// The kind of file that a reference is expected to name.
#[derive(Clone, Copy)]
pub(super) enum ReferenceKind {
    Tileset,
    Template,
    Level,
    Map,
    Project,
    ObjectTypes,
}

impl ReferenceKind {
    /// The error for a file of another kind.
    pub(super) fn mismatch(self) -> Error {
        Error::invalid(format!(
            "it is not {}, or it is damaged",
            match self {
                Self::Tileset => "a Tiled tileset",
                Self::Template => "a Tiled template",
                Self::Level => "an LDtk level",
                Self::Map => "a Tiled map",
                Self::Project => "a Tiled project",
                Self::ObjectTypes => "a list of Tiled's object types",
            }
        ))
    }

    /// Whether an error from reading `text` may be shown unchanged.
    pub(super) fn may_quote(self, text: &str) -> bool {
        if is_xml(text) {
            return match (self, root_name(text).as_deref()) {
                (Self::Tileset, Some("tileset")) | (Self::ObjectTypes, Some("objecttypes")) => true,
                (Self::Map, Some("map")) => {
                    has_top_level_element(text, "layer")
                        || has_top_level_element(text, "objectgroup")
                        || has_top_level_element(text, "tileset")
                }
                // Web frameworks use this root element too.
                (Self::Template, Some("template")) => has_top_level_element(text, "object"),
                _ => false,
            };
        }
        match JsonObject::parse(text) {
            Ok(root) => self.is_kind_of(&root),
            // For an object, this error names a syntax rule or a limit, and quotes nothing.
            Err(_) => text.trim_start().starts_with('{'),
        }
    }

    pub(super) fn is_kind_of(self, root: &JsonObject<'_>) -> bool {
        let is_number = |key| root.get(key).is_some_and(|value| value.read::<f64>("").is_ok());
        match (self, root.text("type").as_str()) {
            (Self::Tileset, "tileset") => true,
            // Old versions of Tiled wrote no type.
            (Self::Tileset, "") => {
                is_number("tilewidth") && is_number("tileheight") && !root.has("layers")
            }
            (Self::Template, "template") => root.get("object").is_some_and(JsonValue::is_object),
            (Self::Map, _) => root.has("layers") && is_number("tilewidth"),
            (Self::Project, _) => root.has("propertyTypes") || root.has("folders"),
            (Self::Level, _) => {
                root.get("layerInstances").and_then(JsonValue::inside_array).is_some()
            }
            _ => false,
        }
    }
}
