use std::fmt;

use crate::error::Error;
use crate::math::Vec2;
use crate::shape::validate;

/// The id of a bullet in a [`Pool`](super::Pool). Ids increase in the order of spawning and are never
/// reused, so a stale id finds nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct BulletId(pub(super) u64);

impl BulletId {
    /// The id as a number. It counts the bullets that the pool has spawned up to this one, so it is
    /// never 0.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The id from which [`to_bits`](Self::to_bits) made this number, or `None` for 0.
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

/// A round bullet, as it is put into a [`Pool`](super::Pool) or read from one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bullet<T = ()> {
    /// The bullet's centre.
    pub position: Vec2,
    /// The bullet's centre before the last advance. The bullet is swept from there, so set this too for
    /// a teleport. Spawning sets it to `position`.
    pub previous: Vec2,
    /// The bullet's motion in one unit of time.
    pub velocity: Vec2,
    /// The bullet's radius.
    pub radius: f32,
    /// While this is above 0, the bullet neither hits nor grazes. Each advance subtracts 1, unless it
    /// is `u32::MAX`.
    pub harmless_frames: u32,
    /// Whether the bullet survives [`cancel`](super::Pool::cancel).
    pub resistant: bool,
    /// A value for the game's own use.
    pub user: T,
}

impl Bullet {
    /// A harmful bullet with no velocity.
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
    /// Sets the bullet's motion in one unit of time.
    #[inline]
    #[must_use]
    pub fn velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self { velocity: Vec2::of(velocity), ..self }
    }

    /// Disables hit and graze until [`advance`](super::Pool::advance) has been called `frames` times.
    /// `u32::MAX` disables them permanently. A bullet that is spawned after a frame's advance misses
    /// this number of scans.
    #[inline]
    #[must_use]
    pub fn harmless_frames(self, frames: u32) -> Self {
        Self { harmless_frames: frames, ..self }
    }

    /// Sets whether the bullet survives [`cancel`](super::Pool::cancel).
    #[inline]
    #[must_use]
    pub fn resistant(self, resistant: bool) -> Self {
        Self { resistant, ..self }
    }

    /// Attaches a value for the game's own use, such as a sprite or a [`Tally`](crate::bullets::Tally).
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
        validate::point(["position x", "position y"], self.position)?;
        validate::point(["previous x", "previous y"], self.previous)?;
        validate::point(["velocity x", "velocity y"], self.velocity)?;
        validate::size("radius", self.radius)
    }
}
