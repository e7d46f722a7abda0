//! What the caller says about walls.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Quoted};
use crate::model::Properties;

/// What counts as a wall in a Tiled or LDtk map.
///
/// It parses from and prints as `layer:NAME`, `class:NAME`, `property:NAME`, `property:NAME=VALUE`,
/// `tile-shapes` or `none`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Every tile and object in the layers or groups of this name.
    Layer(String),
    /// The objects, tiles and shapes on tiles of this class, and all in a layer or tileset of it.
    Class(String),
    /// The same for those that have this property, unless it is `false` or `0`.
    Property(String),
    /// The same for those whose property has just this value.
    PropertyIs(String, String),
    /// The shapes that are drawn on tiles, wherever a layer or an object has such a tile.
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
                return Err(Error::invalid(format!("{} is no rule: use {rules}", Quoted(text))));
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

/// A tile that a [`Rule`] has chosen, as [`Loader::tiles`](crate::Loader::tiles) shows it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EditorTile<'a> {
    /// The name of the layer that it is in.
    pub layer: &'a str,
    /// The name of its tileset, or of its IntGrid layer.
    pub tileset: &'a str,
    /// Its number in the tileset, from 0, or its IntGrid value, from 1.
    pub id: u32,
    /// Its class, its IntGrid value's name or its first enum tag. It may be empty.
    pub class: &'a str,
    /// Its own properties.
    pub properties: &'a Properties,
}
