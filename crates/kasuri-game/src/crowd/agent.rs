//! One agent of a crowd, and its id.

use std::fmt;

use kasuri::{Circle, Error, MAX_COORDINATE, Point, Shape, Vec2};

/// The limits of a radius and of a weight. Within them, no product in the solver overflows or underflows.
const SIZES: std::ops::RangeInclusive<f32> = 1e-6..=1e6;
/// A velocity of this length is in range, however it is rounded.
const MAX_SPEED: f32 = 1e8;

/// The id of an agent in a [`Crowd`](super::Crowd). Once the agent is removed, its id finds nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct AgentId(u64);

impl AgentId {
    #[inline]
    pub(super) const fn new(slot: usize, generation: u32) -> Self {
        Self((slot as u64) << 32 | generation as u64)
    }

    /// A small number that is unique among the crowd's agents, and never changes. Use it to index the game's own arrays.
    #[inline]
    pub const fn slot(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline]
    pub(super) const fn generation(self) -> u32 {
        self.0 as u32
    }

    /// The id that the slot gives out next.
    pub(super) fn successor(self) -> Self {
        Self::new(self.slot(), self.generation().checked_add(1).unwrap_or(1))
    }

    /// The id as one number, which is never 0.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The id from which [`to_bits`](Self::to_bits) made this number, or `None` if there is none.
    #[inline]
    pub const fn from_bits(bits: u64) -> Option<Self> {
        if bits as u32 == 0 { None } else { Some(Self(bits)) }
    }
}

impl fmt::Debug for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AgentId({}v{})", self.slot(), self.generation())
    }
}

/// A round member of a [`Crowd`](super::Crowd), with the game's own data.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent<T = ()> {
    /// The centre.
    pub position: Vec2,
    /// The radius, from 1e-6 to 1e6.
    pub radius: f32,
    /// How hard the agent is to push for its size, from 1e-6 to 1e6. Its mass is its weight times its area, so a boss
    /// needs no special weight. The default is 1.
    pub weight: f32,
    /// Whether the agent stays where it is, whatever pushes it. The others must go around it.
    pub is_pinned: bool,
    /// The speed at which [`seek`](super::Crowd::seek) and a [flow field](crate::Flow::steer) send the agent, in units
    /// per second.
    pub speed: f32,
    /// The velocity that the agent tries to have, in units per second. It stays until it is set again.
    pub desired_velocity: Vec2,
    /// The offset by which the agent has still to be [knocked back](super::Crowd::knock_back).
    pub knockback: Vec2,
    /// The game's own data.
    pub user: T,
}

impl Agent {
    /// An agent that stands still, with a weight of 1 and a speed of 0.
    pub fn new(position: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self {
            position: Vec2::of(position),
            radius,
            weight: 1.0,
            is_pinned: false,
            speed: 0.0,
            desired_velocity: Vec2::ZERO,
            knockback: Vec2::ZERO,
            user: (),
        }
    }
}

impl<T> Agent<T> {
    /// Sets the [`speed`](field@Self::speed).
    #[must_use]
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets the [`weight`](field@Self::weight).
    #[doc(alias = "mass")]
    #[must_use]
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Sets whether the agent [is pinned](Self::is_pinned).
    #[doc(alias("static", "immovable"))]
    #[must_use]
    pub fn pinned(self, is_pinned: bool) -> Self {
        Self { is_pinned, ..self }
    }

    /// Sets the [`desired_velocity`](field@Self::desired_velocity).
    #[must_use]
    pub fn desired_velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self { desired_velocity: Vec2::of(velocity), ..self }
    }

    /// Replaces the game's own data.
    #[inline]
    pub fn user<U>(self, user: U) -> Agent<U> {
        self.replace_user(user).0
    }

    #[inline]
    pub(super) fn replace_user<U>(self, user: U) -> (Agent<U>, T) {
        let Self {
            position, radius, weight, is_pinned, speed, desired_velocity, knockback, ..
        } = self;
        let agent =
            Agent { position, radius, weight, is_pinned, speed, desired_velocity, knockback, user };
        (agent, self.user)
    }

    /// The agent's shape.
    #[inline]
    pub fn circle(&self) -> Circle {
        Circle::new(self.position, self.radius)
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        if !is_in_range(self.position) {
            Shape::from(Point::new(self.position)).validate()?;
        }
        let (size, vector) = ("from 1e-6 to 1e6", "finite, and within ±1e9");
        let checks = [
            (SIZES.contains(&self.radius), "an agent's radius", size),
            (SIZES.contains(&self.weight), "an agent's weight", size),
            ((0.0..=MAX_SPEED).contains(&self.speed), "an agent's speed", "from 0 to 1e8"),
            (is_in_range(self.desired_velocity), "an agent's desired velocity", vector),
            (is_in_range(self.knockback), "an agent's knockback", vector),
        ];
        let fault = checks.into_iter().find(|check| !check.0);
        fault.map_or(Ok(()), |(_, what, must_be)| Err(Error::unsuitable(what, must_be)))
    }
}

#[inline(always)]
pub(super) fn is_in_range(vector: Vec2) -> bool {
    (vector.x.abs() <= MAX_COORDINATE) & (vector.y.abs() <= MAX_COORDINATE)
}
