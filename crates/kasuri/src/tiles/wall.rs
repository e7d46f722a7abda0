//! One wall: its id, and its shape in world space.

use super::{Cell, Side, Tile};
use crate::math::{DVec2, Vec2};
use crate::shape::{Aabb, ShapeRef};

/// The id of a free-standing wall in a [`TileMap`](super::TileMap). Once the wall is removed, its id
/// finds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WallId {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl WallId {
    /// A small number that is unique among the map's walls, for indexing the game's own arrays.
    #[inline]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// The id as one number, which is never 0.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.index as u64) << 32 | self.generation as u64
    }

    /// The id from which [`to_bits`](Self::to_bits) made this number, or `None` if there is none.
    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        let id = Self { index: (bits >> 32) as u32, generation: bits as u32 };
        (id.generation != 0).then_some(id)
    }
}

/// A wall that a query on a map has found. Walls are ordered: cells come first, and then free-standing
/// shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Wall {
    /// A cell, and the tile in it.
    Cell(Cell, Tile),
    /// A free-standing shape, and the tile whose layers it blocks.
    Shape(WallId, Tile),
}

impl Wall {
    /// The wall's tile.
    #[inline]
    pub const fn tile(self) -> Tile {
        let (Self::Cell(_, tile) | Self::Shape(_, tile)) = self;
        tile
    }

    /// The wall's cell, or `None` for a free-standing wall.
    #[inline]
    pub const fn cell(self) -> Option<Cell> {
        if let Self::Cell(cell, _) = self { Some(cell) } else { None }
    }
}

/// A wall, or one of a tile's shapes, in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Solid<'a> {
    Box(Aabb),
    Shape(ShapeRef<'a>),
    OneWay(OneWay),
}

impl<'a> Solid<'a> {
    #[inline(always)]
    pub(crate) fn of(shape: ShapeRef<'a>) -> Self {
        if let ShapeRef::Aabb(aabb) = shape { Self::Box(aabb) } else { Self::Shape(shape) }
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> ShapeRef<'a> {
        match *self {
            Self::Box(aabb) | Self::OneWay(OneWay { face: aabb, .. }) => ShapeRef::Aabb(aabb),
            Self::Shape(shape) => shape,
        }
    }
}

/// A face that blocks only what moves inward.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OneWay {
    /// The face, as a box with no thickness.
    pub(crate) face: Aabb,
    pub(crate) inward: Vec2,
    /// Whether another face continues from its minimum end, and from its maximum end.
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

    /// Whether a normal from a body points at an end that does not exist, because another face
    /// continues there.
    pub(crate) fn hides(&self, normal: DVec2) -> bool {
        let inward = DVec2::from(self.inward);
        let aside = normal - inward * normal.dot(inward);
        aside.l1_norm() > 1e-6 && self.is_joined[usize::from(aside.x + aside.y < 0.0)]
    }

    /// How far a box reaches past the face's line.
    pub(crate) fn depth_of(&self, bounds: Aabb) -> f32 {
        bounds.min.dot(self.inward).max(bounds.max.dot(self.inward))
            - self.face.min.dot(self.inward)
    }

    /// Whether a box is completely on the outer side of the face's line.
    pub(crate) fn is_before(&self, bounds: Aabb) -> bool {
        self.depth_of(bounds) <= 0.0
    }
}
