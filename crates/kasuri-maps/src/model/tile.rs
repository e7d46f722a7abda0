//! Tile definitions and their symbols.

use std::collections::HashMap;

use kasuri::tiles::{Corner, Side, Tile, TileKind};
use kasuri::{Mask, Shape};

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
        let is_bare = matches!(&self.form, Form::Shapes(shapes) if shapes.is_empty());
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
        }
        .blocks(self.blocks)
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
