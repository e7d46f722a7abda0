//! What a tile is.

use crate::layer::Mask;
use crate::shape::Shape;

/// Names a [`TileKind`] in a map. Numbers count up in the order of defining.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tile(u16);

impl Tile {
    /// Tile 0, which blocks nothing.
    pub const EMPTY: Self = Self(0);
    /// Tile 1, which fills its cell and blocks every layer.
    pub const WALL: Self = Self(1);

    /// The tile with this number, whether or not a map defines it.
    #[inline]
    pub const fn from_number(number: u16) -> Self {
        Self(number)
    }

    /// Its number, for the game's own tables and files.
    #[inline]
    pub const fn number(self) -> u16 {
        self.0
    }
}

/// A side of a cell. Where y points down, `MinY` is the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Side {
    /// The side with the least x.
    MinX,
    /// The side with the greatest x.
    MaxX,
    /// The side with the least y.
    MinY,
    /// The side with the greatest y.
    MaxY,
}

/// A corner of a cell, by the two sides that meet there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Corner {
    /// The least x and the least y.
    MinXMinY,
    /// The greatest x and the least y.
    MaxXMinY,
    /// The greatest x and the greatest y.
    MaxXMaxY,
    /// The least x and the greatest y.
    MinXMaxY,
}

/// The form of a tile, and the layers that it blocks: all, unless [`blocks`](Self::blocks) says less.
///
/// ```
/// use kasuri::Layer;
/// use kasuri::tiles::{TileKind, TileMap};
///
/// const WALKERS: Layer = Layer::new::<0>();
///
/// let mut map = TileMap::new([16.0, 16.0])?;
/// let pit = map.define(TileKind::full().blocks(WALKERS))?; // arrows fly over it
/// map.set([3, 2], pit)?;
/// # Ok::<(), kasuri::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct TileKind {
    pub(super) form: Form,
    pub(super) blocks: Mask,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Form {
    Full,
    Half(Corner),
    OneWay(Side),
    Shapes(Box<[Shape]>),
}

impl TileKind {
    /// It blocks nothing, like [`Tile::EMPTY`], but the game can tell it apart.
    pub fn floor() -> Self {
        Self::full().blocks(Mask::NONE)
    }

    /// It fills its cell.
    pub fn full() -> Self {
        Self { form: Form::Full, blocks: Mask::ALL }
    }

    /// The half of its cell around a corner, cut off by a diagonal.
    pub fn half(solid: Corner) -> Self {
        Self { form: Form::Half(solid), ..Self::full() }
    }

    /// One side of its cell, which blocks only what comes from outside the cell. Where y points
    /// down, `MinY` is a platform to stand on.
    pub fn one_way(face: Side) -> Self {
        Self { form: Form::OneWay(face), ..Self::full() }
    }

    /// Shapes of its own, in world units from the cell's least corner. They may reach up to 16 cells
    /// beyond it, though that slows every question to the map.
    pub fn shapes(shapes: impl IntoIterator<Item = impl Into<Shape>>) -> Self {
        Self {
            form: Form::Shapes(shapes.into_iter().map(|shape| shape.into().baked()).collect()),
            ..Self::full()
        }
    }

    /// Whether its upright faces are all sides of its cell.
    pub(super) fn lies_on_sides(&self) -> bool {
        matches!(self.form, Form::Full | Form::Half(_))
    }

    /// Sets the layers that it blocks.
    pub fn blocks(self, layers: impl Into<Mask>) -> Self {
        Self { blocks: layers.into(), ..self }
    }
}
