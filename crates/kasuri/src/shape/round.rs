//! Points and segments, and the circles and capsules that a radius makes of them.

use super::Aabb;
use crate::math::{Pose, Vec2};

/// A single point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Point {
    /// Where it is.
    pub at: Vec2,
}

impl Point {
    /// The point at `at`.
    #[inline]
    pub fn new(at: impl Into<[f32; 2]>) -> Self {
        Self { at: Vec2::of(at) }
    }

    /// The box that holds only this point.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb { min: self.at, max: self.at }
    }

    /// The point turned about the origin and then moved.
    #[inline]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Self {
        Self { at: pose.apply(self.at) }
    }
}

/// Everything within `radius` of a centre.
///
/// ```
/// use kasuri::{Circle, Point, overlaps};
///
/// assert!(overlaps(Circle::new([0.0, 0.0], 5.0), Point::new([3.0, 4.0]))); // on the rim
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Circle {
    /// The centre.
    pub center: Vec2,
    /// The radius, which may be zero.
    pub radius: f32,
}

impl Circle {
    /// The circle around `center`.
    #[inline]
    pub fn new(center: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self { center: Vec2::of(center), radius }
    }

    /// The smallest axis-aligned box that holds the circle.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Point { at: self.center }.bounds().grown(self.radius)
    }

    /// The circle turned about the origin and then moved.
    #[inline]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Self {
        Self { center: pose.apply(self.center), radius: self.radius }
    }

    /// The circle at this share of the way to another, as a beam's link tapers.
    #[inline]
    pub(crate) fn towards(self, other: Self, share: f64) -> Self {
        let mix = |own: f32, other: f32| {
            (f64::from(own) * (1.0 - share) + f64::from(other) * share) as f32
        };
        let center =
            Vec2::new(mix(self.center.x, other.center.x), mix(self.center.y, other.center.y));
        Self { center, radius: mix(self.radius, other.radius) }
    }

    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        self.center.is_finite() & (0.0..=f32::MAX).contains(&self.radius)
    }
}

/// The straight line between two points, ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Segment {
    /// One end.
    pub a: Vec2,
    /// The other end, which may be the same point.
    pub b: Vec2,
}

impl Segment {
    /// The segment from `a` to `b`.
    #[inline]
    pub fn new(a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>) -> Self {
        Self { a: Vec2::of(a), b: Vec2::of(b) }
    }

    /// The smallest axis-aligned box that holds the segment.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.a, [self.b])
    }

    /// The segment turned about the origin and then moved.
    #[inline]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Self {
        Self { a: pose.apply(self.a), b: pose.apply(self.b) }
    }
}

/// Everything within `radius` of a segment.
///
/// ```
/// use kasuri::{Capsule, Segment, overlaps};
///
/// let needle = Capsule::new([0.0, 0.0], [20.0, 0.0], 2.0);
/// assert!(overlaps(needle, Segment::new([22.0, -5.0], [22.0, 5.0])));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Capsule {
    /// The centre of one round end.
    pub a: Vec2,
    /// The centre of the other.
    pub b: Vec2,
    /// The radius, which may be zero.
    pub radius: f32,
}

impl Capsule {
    /// The capsule around the segment from `a` to `b`.
    #[inline]
    pub fn new(a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self { a: Vec2::of(a), b: Vec2::of(b), radius }
    }

    /// The smallest axis-aligned box that holds the capsule.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.a, [self.b]).grown(self.radius)
    }

    /// The capsule turned about the origin and then moved.
    #[inline]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Self {
        Self { a: pose.apply(self.a), b: pose.apply(self.b), radius: self.radius }
    }
}
