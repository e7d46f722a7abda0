//! Tiles, and the kinds that define their shapes.

use crate::layer::Mask;
use crate::math::{DVec2, Vec2};
use crate::shape::Shape;

/// The id of a [`TileKind`] in a map. Numbers count up in the order of definition.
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

    /// The tile's number, for the game's own tables and files.
    #[inline]
    pub const fn number(self) -> u16 {
        self.0
    }
}

/// A side of a cell. If y points down, `MinY` is the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Side {
    /// The side with the minimum x.
    MinX,
    /// The side with the maximum x.
    MaxX,
    /// The side with the minimum y.
    MinY,
    /// The side with the maximum y.
    MaxY,
}

/// A corner of a cell, named by the two sides that meet there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Corner {
    /// The corner with the minimum x and the minimum y.
    MinXMinY,
    /// The corner with the maximum x and the minimum y.
    MaxXMinY,
    /// The corner with the maximum x and the maximum y.
    MaxXMaxY,
    /// The corner with the minimum x and the maximum y.
    MinXMaxY,
}

/// A kind of tile: its collision shape, and the layers that it blocks. It blocks all layers unless you
/// call [`blocks`](Self::blocks).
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
    pub(super) form: TileForm,
    pub(super) blocks: Mask,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TileForm {
    Full,
    Half(Corner),
    OneWay(Side),
    Shapes(Box<[Shape]>),
    /// One of the other forms, which blocks only motion in a direction.
    Directed(Box<TileForm>, Vec2),
}

impl TileForm {
    /// The form without its one-way direction.
    pub(super) fn solid(&self) -> &Self {
        if let Self::Directed(form, _) = self { form } else { self }
    }

    /// The direction that a one-way form blocks.
    #[inline]
    pub(super) fn one_way(&self) -> Option<DVec2> {
        match *self {
            Self::OneWay(side) => {
                let (axis, is_max) = (side as usize / 2, side as usize % 2 == 1);
                Some(DVec2::along(axis, if is_max { -1.0 } else { 1.0 }))
            }
            Self::Directed(_, direction) => Some(direction.into()),
            _ => None,
        }
    }
}

impl TileKind {
    /// A kind that blocks nothing. It acts like [`Tile::EMPTY`], but the game can tell the two apart.
    pub fn floor() -> Self {
        Self::full().blocks(Mask::NONE)
    }

    /// A kind that fills its cell.
    pub fn full() -> Self {
        Self { form: TileForm::Full, blocks: Mask::ALL }
    }

    /// A slope: the half of a cell around one corner, cut off by a diagonal.
    #[doc(alias("slope", "ramp"))]
    pub fn half(solid: Corner) -> Self {
        Self { form: TileForm::Half(solid), ..Self::full() }
    }

    /// A one-way platform: one side of a cell, which blocks only what comes from outside the cell. If y
    /// points down, `MinY` is a platform to stand on.
    #[doc(alias("platform", "jump_through"))]
    pub fn one_way(face: Side) -> Self {
        Self { form: TileForm::OneWay(face), ..Self::full() }
    }

    /// A kind with its own shapes, in world units from the cell's minimum corner. They may reach up to
    /// 16 cells beyond the cell, but such a tile slows the queries in the chunks that it reaches.
    pub fn shapes(shapes: impl IntoIterator<Item = impl Into<Shape>>) -> Self {
        Self {
            form: TileForm::Shapes(shapes.into_iter().map(|shape| shape.into().baked()).collect()),
            ..Self::full()
        }
    }

    /// Makes this kind one-way: it blocks only what moves in this direction, and comes from outside. If y
    /// points down, `[0.0, 1.0]` makes a platform or a ramp that bodies can jump through from below.
    #[doc(alias("one_way_collision", "platform_effector"))]
    pub fn one_way_towards(self, direction: impl Into<[f32; 2]>) -> Self {
        let form = TileForm::Directed(self.form.solid().clone().into(), Vec2::of(direction));
        Self { form, ..self }
    }

    /// Whether all of its axis-aligned faces are sides of its cell.
    pub(super) fn lies_on_sides(&self) -> bool {
        matches!(self.form, TileForm::Full | TileForm::Half(_))
    }

    /// Sets the layers that this kind blocks.
    pub fn blocks(self, layers: impl Into<Mask>) -> Self {
        Self { blocks: layers.into(), ..self }
    }
}
