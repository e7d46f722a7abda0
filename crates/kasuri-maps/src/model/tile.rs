//! Kinds of tile, and the symbols that stand for them.

use std::collections::HashMap;

use kasuri::tiles::{Corner, Side, Tile, TileKind};
use kasuri::{Mask, Shape};

use super::{Extras, Properties};

/// What part of its cell a tile fills. See [`TileKind`] for each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Form {
    /// None of it.
    Floor,
    /// All of it.
    Full,
    /// The triangle around a corner.
    Half(Corner),
    /// One side, for what comes from outside.
    OneWay(Side),
    /// Shapes of its own, in world units from the cell's least corner.
    Shapes(Vec<Shape>),
}

/// A kind of tile in a [`Dungeon`](super::Dungeon).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileDef {
    /// What stands for it in a row: any one character but a space or a control character.
    pub symbol: char,
    /// Its name, which may be empty.
    pub name: String,
    /// What part of its cell it fills.
    pub form: Form,
    /// The layers that this part blocks.
    pub blocks: Mask,
    /// The game's own values.
    pub properties: Properties,
    /// What else its element had.
    pub extras: Extras,
}

impl TileDef {
    /// A tile with no name, whose form blocks every layer.
    pub fn new(symbol: char, form: Form) -> Self {
        let (name, properties, extras) = Default::default();
        Self { symbol, name, form, blocks: Mask::ALL, properties, extras }
    }

    /// Sets its name.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the layers that it blocks.
    #[must_use]
    pub fn blocks(self, layers: impl Into<Mask>) -> Self {
        Self { blocks: layers.into(), ..self }
    }

    /// Whether any of it blocks any layer.
    pub fn is_wall(&self) -> bool {
        let is_bare = matches!(&self.form, Form::Shapes(shapes) if shapes.is_empty());
        self.blocks != Mask::NONE && self.form != Form::Floor && !is_bare
    }

    /// Its form and layers, for [`TileMap::define`](kasuri::tiles::TileMap::define).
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

/// Finds a symbol's tile.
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
