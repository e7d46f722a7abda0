use std::fmt;

use crate::error::Error;
use crate::math::Vec2;
use crate::shape::check;

/// Names a bullet in a [`Pool`](super::Pool). Ids rise in the order of spawning, and are never used
/// again, so a stale one finds nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct BulletId(pub(super) u64);

impl BulletId {
    /// The id as a number: how many bullets the pool had spawned with this one, so never 0.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`to_bits`](Self::to_bits) gave, or `None` for 0.
    #[inline]
    pub const fn from_bits(bits: u64) -> Option<Self> {
        if bits == 0 { None } else { Some(Self(bits)) }
    }
}

impl fmt::Debug for BulletId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BulletId({})", self.0)
    }
}

/// A round bullet, as it goes into a [`Pool`](super::Pool) and comes out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bullet<T = ()> {
    /// Where its centre is.
    pub position: Vec2,
    /// Where its centre was before the last advance. It is swept from there, so set it too for a
    /// teleport. Spawning sets it to `position`.
    pub previous: Vec2,
    /// How far it goes in a unit of time.
    pub velocity: Vec2,
    /// Its radius.
    pub radius: f32,
    /// It neither hits nor grazes while this is above 0. Each advance takes one off, unless it is
    /// `u32::MAX`.
    pub harmless_frames: u32,
    /// Whether [`cancel`](super::Pool::cancel) spares it.
    pub resistant: bool,
    /// The game's own value.
    pub user: T,
}

impl Bullet {
    /// A harmful bullet at rest.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>, radius: f32) -> Self {
        let position = Vec2::of(position);
        Self {
            position,
            previous: position,
            velocity: Vec2::ZERO,
            radius,
            harmless_frames: 0,
            resistant: false,
            user: (),
        }
    }
}

impl<T> Bullet<T> {
    /// Sets how far it goes in a unit of time.
    #[inline]
    #[must_use]
    pub fn velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self { velocity: Vec2::of(velocity), ..self }
    }

    /// Makes it harmless until so many advances have been made, or with `u32::MAX` for good. Spawned
    /// after an advance, it misses so many frames' scans.
    #[inline]
    #[must_use]
    pub fn harmless_frames(self, frames: u32) -> Self {
        Self { harmless_frames: frames, ..self }
    }

    /// Sets whether cancelling spares it.
    #[inline]
    #[must_use]
    pub fn resistant(self, resistant: bool) -> Self {
        Self { resistant, ..self }
    }

    /// Gives it the game's own value, such as a sprite or a [`Tally`](crate::bullets::Tally).
    #[inline]
    #[must_use]
    pub fn user<U>(self, user: U) -> Bullet<U> {
        self.with(user)
    }

    #[inline(always)]
    pub(super) fn with<U>(&self, user: U) -> Bullet<U> {
        let &Self { position, previous, velocity, radius, harmless_frames, resistant, .. } = self;
        Bullet { position, previous, velocity, radius, harmless_frames, resistant, user }
    }

    #[inline(always)]
    pub(super) fn check(&self) -> Result<(), Error> {
        check::point(["position x", "position y"], self.position)?;
        check::point(["previous x", "previous y"], self.previous)?;
        check::point(["velocity x", "velocity y"], self.velocity)?;
        check::size("radius", self.radius)
    }
}
