//! The rules that select walls and floor in an editor's map.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use kasuri::tiles::Side;
use kasuri::{Mask, Shape};

use crate::error::{Error, Quoted};
use crate::model::Properties;
use crate::values::parsed;
use crate::xml::{joined, mask_text, read_mask};

const SIDES: [(&str, Side); 4] =
    [("top", Side::MinY), ("bottom", Side::MaxY), ("left", Side::MinX), ("right", Side::MaxX)];

/// A rule that selects the walls or the floor of a Tiled or LDtk map.
///
/// The text forms for `FromStr` and `Display` are `layer:NAME`, `shaped-layer:NAME`, `class:NAME`, `name:NAME`,
/// `property:NAME`, `property:NAME=VALUE`, `tile:TILESET:IDS`, `tile:IDS`, `tile-shapes` and `none`. Any of them may be
/// followed by `@one-way=SIDE` and `@blocks=LAYERS`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Every tile and object in the layers or groups of this name.
    Layer(String),
    /// The objects, tiles and collision shapes of this class, and everything in a layer or tileset
    /// of this class.
    Class(String),
    /// The objects, tiles and collision shapes that have or inherit this property, unless it is
    /// `false` or `0`. Flags, a list or a class value count if any of their members does.
    Property(String),
    /// The objects, tiles and collision shapes whose property (the first string) has exactly this
    /// value (the second string), or has it as a member.
    PropertyIs(String, String),
    /// The collision shapes of tiles, wherever a layer or an object uses such a tile.
    TileShapes,
    /// Nothing, for a map that has no walls.
    None,
    /// The same as [`Layer`](Self::Layer), but a tile that has collision shapes gives only those.
    ShapedLayer(String),
    /// The objects and collision shapes of this name.
    Name(String),
    /// The tiles with these ids, in the tileset or IntGrid layer of this name, or else in any.
    Tiles(Option<String>, Vec<RangeInclusive<u32>>),
    /// What a rule selects, as another kind of wall. [`one_way`](Self::one_way) and [`blocks`](Self::blocks) make this.
    WithKind(Box<Rule>, WallKind),
}

/// What a [`Rule`] changes in the walls that it selects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct WallKind {
    /// The only side from which they block.
    pub one_way: Option<Side>,
    /// The only layers that they block.
    pub blocks: Option<Mask>,
}

impl WallKind {
    /// This kind, with what a later one sets.
    pub(crate) fn then(self, later: Self) -> Self {
        Self { one_way: later.one_way.or(self.one_way), blocks: later.blocks.or(self.blocks) }
    }
}

impl Rule {
    /// Makes the selected walls block only from this side. [`Side::MinY`] is the top, as for a ledge.
    #[must_use]
    pub fn one_way(self, side: Side) -> Self {
        self.with_kind(WallKind { one_way: Some(side), blocks: None })
    }

    /// Makes the selected walls block only these layers, as water stops feet and not arrows.
    #[must_use]
    pub fn blocks(self, layers: impl Into<Mask>) -> Self {
        self.with_kind(WallKind { one_way: None, blocks: Some(layers.into()) })
    }

    fn with_kind(self, kind: WallKind) -> Self {
        match self {
            Self::WithKind(rule, own) => Self::WithKind(rule, own.then(kind)),
            rule => Self::WithKind(rule.into(), kind),
        }
    }

    /// The rule without its kind, and that kind.
    pub(crate) fn split(&self) -> (&Self, WallKind) {
        let Self::WithKind(rule, later) = self else { return (self, WallKind::default()) };
        let (rule, kind) = rule.split();
        (rule, kind.then(*later))
    }

    fn without_kind(text: &str) -> Option<Self> {
        Some(match (text, text.split_once(':')) {
            ("tile-shapes", _) => Self::TileShapes,
            ("none", _) => Self::None,
            (_, Some(("layer", name))) => Self::Layer(name.into()),
            (_, Some(("shaped-layer", name))) => Self::ShapedLayer(name.into()),
            (_, Some((_, ""))) => return None,
            (_, Some(("class", name))) => Self::Class(name.into()),
            (_, Some(("name", name))) => Self::Name(name.into()),
            (_, Some(("property", rest))) => match rest.split_once('=') {
                Some((name, value)) => Self::PropertyIs(name.into(), value.into()),
                None => Self::Property(rest.into()),
            },
            (_, Some(("tile", rest))) => {
                let (tileset, ids) = rest
                    .rsplit_once(':')
                    .map_or((None, rest), |(name, ids)| (Some(name.into()), ids));
                let range = |text: &str| {
                    let (first, last) = text.split_once('-').unwrap_or((text, text));
                    Some(parsed(first.trim())?..=parsed(last.trim())?).filter(|ids| !ids.is_empty())
                };
                Self::Tiles(tileset, ids.split(',').map(range).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unknown = |what: &str, choices: &str| {
            Error::invalid(format!("{} {what}: use {choices}", Quoted(text)))
        };
        // A name may have an `@` of its own.
        let start = ["@one-way", "@blocks"].iter().filter_map(|key| text.find(key)).min();
        let (selector, kinds) = text.split_at(start.unwrap_or(text.len()));
        let rule = Self::without_kind(selector).ok_or_else(|| {
            let rules = "layer:NAME, shaped-layer:NAME, class:NAME, name:NAME, property:NAME, property:NAME=VALUE, \
                tile:TILESET:IDS with ids such as 3,10-15, tile-shapes or none";
            unknown("is not a rule", rules)
        })?;
        let with_kind = |rule: Self, kind: &str| match kind.split_once('=')? {
            ("one-way", name) => {
                SIDES.iter().find(|side| side.0 == name).map(|side| rule.one_way(side.1))
            }
            ("blocks", layers) if !layers.is_empty() => {
                read_mask(layers).map(|layers| rule.blocks(layers))
            }
            _ => None,
        };
        kinds.split('@').skip(1).try_fold(rule, with_kind).ok_or_else(|| {
            let kinds =
                "@one-way=top, bottom, left or right, and @blocks=none or layers such as 0,2";
            unknown("gives no kind of wall", kinds)
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Layer(name) => write!(f, "layer:{name}"),
            Self::ShapedLayer(name) => write!(f, "shaped-layer:{name}"),
            Self::Class(name) => write!(f, "class:{name}"),
            Self::Name(name) => write!(f, "name:{name}"),
            Self::Property(name) => write!(f, "property:{name}"),
            Self::PropertyIs(name, value) => write!(f, "property:{name}={value}"),
            Self::Tiles(tileset, ids) => {
                let range = |ids: &RangeInclusive<u32>| match ids.start() == ids.end() {
                    true => ids.start().to_string(),
                    false => format!("{}-{}", ids.start(), ids.end()),
                };
                f.write_str("tile:")?;
                tileset.iter().try_for_each(|name| write!(f, "{name}:"))?;
                joined(ids.iter().map(range), ",").fmt(f)
            }
            Self::TileShapes => f.write_str("tile-shapes"),
            Self::None => f.write_str("none"),
            Self::WithKind(rule, WallKind { one_way, blocks }) => {
                rule.fmt(f)?;
                let mut sides = SIDES.iter().filter(|side| Some(side.1) == *one_way);
                sides.try_for_each(|side| write!(f, "@one-way={}", side.0))?;
                blocks
                    .iter()
                    .try_for_each(|&it| write!(f, "@blocks={}", mask_text(it).replace(' ', ",")))
            }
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
    /// The tile's own properties, and the defaults of its class.
    pub properties: &'a Properties,
    /// All of the tile's collision shapes, before any flip, as [`Form::Shapes`](crate::Form::Shapes) takes them.
    pub shapes: &'a [Shape],
}
