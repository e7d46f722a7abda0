//! The rules that select walls in an editor's map.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Quoted};
use crate::model::Properties;

/// A rule that selects the walls of a Tiled or LDtk map.
///
/// The text forms for `FromStr` and `Display` are `layer:NAME`, `class:NAME`, `property:NAME`,
/// `property:NAME=VALUE`, `tile-shapes` and `none`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Every tile and object in the layers or groups of this name.
    Layer(String),
    /// The objects, tiles and collision shapes of this class, and everything in a layer or tileset
    /// of this class.
    Class(String),
    /// The objects, tiles and collision shapes that have or inherit this property, unless it is
    /// `false` or `0`.
    Property(String),
    /// The objects, tiles and collision shapes whose property (the first string) has exactly this
    /// value (the second string).
    PropertyIs(String, String),
    /// The collision shapes of tiles, wherever a layer or an object uses such a tile.
    TileShapes,
    /// Nothing, for a map that has no walls.
    None,
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(match (text, text.split_once(':')) {
            ("tile-shapes", _) => Self::TileShapes,
            ("none", _) => Self::None,
            (_, Some(("layer", name))) => Self::Layer(name.into()),
            (_, Some(("class", name))) if !name.is_empty() => Self::Class(name.into()),
            (_, Some(("property", rest))) if !rest.is_empty() => match rest.split_once('=') {
                Some((name, value)) => Self::PropertyIs(name.into(), value.into()),
                None => Self::Property(rest.into()),
            },
            _ => {
                let rules = "layer:NAME, class:NAME, property:NAME, property:NAME=VALUE, tile-shapes or none";
                return Err(Error::invalid(format!("{} is not a rule: use {rules}", Quoted(text))));
            }
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Layer(name) => write!(f, "layer:{name}"),
            Self::Class(name) => write!(f, "class:{name}"),
            Self::Property(name) => write!(f, "property:{name}"),
            Self::PropertyIs(name, value) => write!(f, "property:{name}={value}"),
            Self::TileShapes => f.write_str("tile-shapes"),
            Self::None => f.write_str("none"),
        }
    }
}

/// A tile that a [`Rule`] has selected. [`Loader::tiles`](crate::Loader::tiles) passes it to the
/// game's function.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EditorTile<'a> {
    /// The name of the layer that contains the tile.
    pub layer: &'a str,
    /// The name of the tile's tileset, or of its IntGrid layer.
    pub tileset: &'a str,
    /// The tile's id in its tileset, from 0, or its IntGrid value, from 1.
    pub id: u32,
    /// The tile's class, the name of its IntGrid value, or its first enum tag. It may be empty.
    pub class: &'a str,
    /// The tile's own properties.
    pub properties: &'a Properties,
}
