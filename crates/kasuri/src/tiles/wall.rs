//! One wall: its name, and its form where it stands.

use super::{Cell, Side, Tile};
use crate::math::{DVec2, Vec2};
use crate::shape::{Aabb, View};

/// Names a free-standing wall in a [`TileMap`](super::TileMap). Once that is removed, its id finds
/// nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WallId {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl WallId {
    /// A small number that no other wall of the map has, for the game's own arrays.
    #[inline]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// The id as one number, which is never 0.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.index as u64) << 32 | self.generation as u64
    }

    /// The id that [`to_bits`](Self::to_bits) gave, or `None` if no id gives that number.
    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        let id = Self { index: (bits >> 32) as u32, generation: bits as u32 };
        (id.generation != 0).then_some(id)
    }
}

/// What a question to a map has found. Cells come first in its order, and then shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Wall {
    /// A cell, and the tile in it.
    Cell(Cell, Tile),
    /// A free-standing shape, and the tile whose layers it blocks.
    Shape(WallId, Tile),
}

impl Wall {
    /// Its kind.
    #[inline]
    pub const fn tile(self) -> Tile {
        let (Self::Cell(_, tile) | Self::Shape(_, tile)) = self;
        tile
    }

    /// Its cell, unless it stands free.
    #[inline]
    pub const fn cell(self) -> Option<Cell> {
        if let Self::Cell(cell, _) = self { Some(cell) } else { None }
    }
}

/// A wall, or one of a tile's shapes, as it is placed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Solid<'a> {
    Box(Aabb),
    Shape(View<'a>),
    OneWay(OneWay),
}

impl<'a> Solid<'a> {
    #[inline(always)]
    pub(crate) fn of(shape: View<'a>) -> Self {
        if let View::Aabb(aabb) = shape { Self::Box(aabb) } else { Self::Shape(shape) }
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> View<'a> {
        match *self {
            Self::Box(aabb) | Self::OneWay(OneWay { face: aabb, .. }) => View::Aabb(aabb),
            Self::Shape(shape) => shape,
        }
    }
}

/// A face that blocks only what moves inward.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OneWay {
    /// It has no thickness.
    pub(crate) face: Aabb,
    pub(crate) inward: Vec2,
    /// Whether another goes on from its least end, and from its greatest.
    is_joined: [bool; 2],
}

impl OneWay {
    pub(super) fn new(Aabb { min, max }: Aabb, side: Side, is_joined: [bool; 2]) -> Self {
        let (face, inward) = match side {
            Side::MinX => (Aabb::new(min, [min.x, max.y]), [1.0, 0.0]),
            Side::MaxX => (Aabb::new([max.x, min.y], max), [-1.0, 0.0]),
            Side::MinY => (Aabb::new(min, [max.x, min.y]), [0.0, 1.0]),
            Side::MaxY => (Aabb::new([min.x, max.y], max), [0.0, -1.0]),
        };
        Self { face, inward: inward.into(), is_joined }
    }

    /// Whether a normal from a body points at an end that does not exist, since another face goes on there.
    pub(crate) fn hides(&self, normal: DVec2) -> bool {
        let inward = DVec2::from(self.inward);
        let aside = normal - inward * normal.dot(inward);
        aside.taxicab() > 1e-6 && self.is_joined[usize::from(aside.x + aside.y < 0.0)]
    }

    /// How far a box reaches past the face's line.
    pub(crate) fn depth_of(&self, bounds: Aabb) -> f32 {
        bounds.min.dot(self.inward).max(bounds.max.dot(self.inward))
            - self.face.min.dot(self.inward)
    }

    /// Whether a box lies wholly on the outer side of the face's line.
    pub(crate) fn is_before(&self, bounds: Aabb) -> bool {
        self.depth_of(bounds) <= 0.0
    }
}
