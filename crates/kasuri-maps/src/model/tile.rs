//! Tile definitions and their symbols.

use std::collections::HashMap;

use kasuri::tiles::{Corner, Side, Tile, TileKind};
use kasuri::{Aabb, Mask, Polygon, Segment, Shape, Vec2};

use super::{Extras, Properties};

/// The part of its cell that a tile fills. [`TileKind`] describes each form.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Form {
    /// The tile fills nothing.
    Floor,
    /// The tile fills its whole cell.
    Full,
    /// The tile fills the triangle at a corner.
    #[doc(alias = "slope")]
    Half(Corner),
    /// One side of the cell blocks bodies that come from outside the cell.
    OneWay(Side),
    /// The tile has custom shapes, in world units from the cell's minimum corner.
    Shapes(Vec<Shape>),
    /// Custom shapes that block only the bodies that come from this side, such as a ramp to jump through.
    OneWayShapes(Side, Vec<Shape>),
}

pub(crate) const CORNERS: [Corner; 4] =
    [Corner::MinXMinY, Corner::MaxXMinY, Corner::MaxXMaxY, Corner::MinXMaxY];
/// Each side, from its first corner, with its outward normal.
pub(crate) const SIDES: [(Side, [f64; 2]); 4] = [
    (Side::MinY, [0.0, -1.0]),
    (Side::MaxX, [1.0, 0.0]),
    (Side::MaxY, [0.0, 1.0]),
    (Side::MinX, [-1.0, 0.0]),
];

impl Form {
    /// The only side from which the form blocks, if it is one-way.
    pub fn one_way(&self) -> Option<Side> {
        if let Self::OneWay(side) | Self::OneWayShapes(side, _) = *self { Some(side) } else { None }
    }

    pub(crate) fn own_shapes(&self) -> Option<&[Shape]> {
        if let Self::Shapes(shapes) | Self::OneWayShapes(_, shapes) = self {
            Some(shapes)
        } else {
            None
        }
    }

    /// The form with other shapes, from the same side.
    pub(crate) fn with_shapes(&self, shapes: Vec<Shape>) -> Self {
        match self.one_way() {
            Some(side) => Self::OneWayShapes(side, shapes),
            None => Self::Shapes(shapes),
        }
    }

    /// This form in a cell of `size`, as one that blocks only from a side.
    pub(crate) fn only_from(self, side: Side, size: Vec2) -> Self {
        match self {
            Self::Floor => self,
            Self::Full | Self::OneWay(_) => Self::OneWay(side),
            form => Self::OneWayShapes(side, form.shapes(size)),
        }
    }

    /// The shapes that the form fills in a cell of `size`. A one-way face becomes a segment.
    pub(crate) fn shapes(&self, size: Vec2) -> Vec<Shape> {
        let cell = Aabb::new(Vec2::ZERO, size);
        let from = |first: Option<usize>| {
            cell.corners().into_iter().cycle().skip(first.unwrap_or_default())
        };
        match self {
            Self::Floor => Vec::new(),
            Self::Full => vec![cell.into()],
            Self::Half(solid) => {
                let corners =
                    from(CORNERS.iter().position(|corner| corner == solid)).skip(3).take(3);
                Polygon::new(corners).into_iter().map(Shape::from).collect()
            }
            Self::OneWay(face) => {
                let ends: Vec<Vec2> =
                    from(SIDES.iter().position(|(side, _)| side == face)).take(2).collect();
                vec![Segment::new(ends[0], ends[1]).into()]
            }
            Self::Shapes(shapes) | Self::OneWayShapes(_, shapes) => shapes.clone(),
        }
    }
}

/// A kind of tile in a [`Dungeon`](super::Dungeon).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileDef {
    /// The tile's character in a row. It cannot be white space or a control character.
    pub symbol: char,
    /// The tile's name, which may be empty.
    pub name: String,
    /// The part of its cell that the tile fills.
    pub form: Form,
    /// The layers that the tile blocks.
    pub blocks: Mask,
    /// The game's custom properties.
    pub properties: Properties,
    /// The unknown XML and the comments of the tile's element.
    pub extras: Extras,
}

impl TileDef {
    /// Creates a tile that has no name and blocks every layer.
    pub fn new(symbol: char, form: Form) -> Self {
        let (name, properties, extras) = Default::default();
        Self { symbol, name, form, blocks: Mask::ALL, properties, extras }
    }

    /// Sets the tile's name.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the layers that the tile blocks.
    #[must_use]
    pub fn blocks(self, layers: impl Into<Mask>) -> Self {
        Self { blocks: layers.into(), ..self }
    }

    /// Whether any part of the tile blocks any layer.
    pub fn is_wall(&self) -> bool {
        let is_bare = self.form.own_shapes().is_some_and(<[_]>::is_empty);
        self.blocks != Mask::NONE && self.form != Form::Floor && !is_bare
    }

    /// The tile's form and layers, for [`TileMap::define`](kasuri::tiles::TileMap::define).
    pub fn kind(&self) -> TileKind {
        match &self.form {
            Form::Floor => return TileKind::floor(),
            Form::Full => TileKind::full(),
            Form::Half(corner) => TileKind::half(*corner),
            Form::OneWay(side) => TileKind::one_way(*side),
            Form::Shapes(shapes) => TileKind::shapes(shapes),
            Form::OneWayShapes(side, shapes) => {
                let outward = SIDES.iter().find(|it| it.0 == *side).map_or([0.0; 2], |it| it.1);
                TileKind::shapes(shapes).one_way_towards(outward.map(|it| 0.0 - it as f32))
            }
        }
        .blocks(self.blocks)
    }

    /// The tile without its shape, which a free-standing wall does not use.
    pub(crate) fn for_free_wall(&self) -> Self {
        let solid = if self.form == Form::Floor { Form::Floor } else { Form::Full };
        Self { form: self.form.one_way().map_or(solid, Form::OneWay), ..self.clone() }
    }

    /// A hash key for all but the symbol. Floats do not implement `Hash`, but their `Debug` text is unique.
    pub(crate) fn key(&self) -> String {
        format!("{:?}", (&self.name, &self.form, self.blocks, &self.properties))
    }
}

/// A lookup table from symbols to tiles, with a fast path for ASCII.
#[derive(Clone)]
pub(crate) struct Legend {
    ascii: [Option<Tile>; 128],
    others: HashMap<char, Tile>,
}

impl Legend {
    pub(crate) fn new() -> Self {
        Self { ascii: [None; 128], others: HashMap::new() }
    }

    #[inline]
    pub(crate) fn get(&self, symbol: char) -> Option<Tile> {
        self.ascii
            .get(symbol as usize)
            .map_or_else(|| self.others.get(&symbol).copied(), |&tile| tile)
    }

    pub(crate) fn insert(&mut self, symbol: char, tile: Tile) {
        match self.ascii.get_mut(symbol as usize) {
            Some(slot) => *slot = Some(tile),
            None => _ = self.others.insert(symbol, tile),
        }
    }
}
