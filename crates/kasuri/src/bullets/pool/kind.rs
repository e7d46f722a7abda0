//! The kinds of bullet in a pool.

use crate::bullets::table::TableEntry;
use crate::math::Rotation;

/// A shape and a facing that a [`Pool`](super::Pool) has [defined](super::Pool::define).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct BulletKind(pub(super) u16);

impl BulletKind {
    /// The built-in kind: a circle of the bullet's own radius, which faces its velocity.
    pub const ROUND: Self = Self(0);

    /// The kind's number. It is 0 for [`ROUND`](Self::ROUND), and defined kinds count from 1.
    #[inline]
    pub const fn number(self) -> u16 {
        self.0
    }

    /// The kind with this [`number`](Self::number).
    #[inline]
    pub const fn from_number(number: u16) -> Self {
        Self(number)
    }

    /// The definition among those of a pool, which is `None` for the built-in kind.
    #[inline(always)]
    pub(super) fn find(self, kinds: &[KindDefinition]) -> Option<&KindDefinition> {
        kinds.get(usize::from(self.0).wrapping_sub(1))
    }
}

/// How the shape and the picture of a kind of bullet are rotated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Facing {
    /// The shape's +x axis points along the velocity.
    #[default]
    Velocity,
    /// The shape always has this rotation.
    Fixed(Rotation),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct KindDefinition {
    pub(super) entry: TableEntry,
    pub(super) facing: Facing,
    pub(super) radius: f32,
}
