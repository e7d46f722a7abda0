//! Points, circles, segments and capsules.

use super::Aabb;
use crate::math::{Pose, Vec2};

/// A single point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Point {
    /// The point's position.
    pub at: Vec2,
}

impl Point {
    /// The point at `at`.
    #[inline]
    pub fn new(at: impl Into<[f32; 2]>) -> Self {
        Self { at: Vec2::of(at) }
    }

    /// The box that contains only this point.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb { min: self.at, max: self.at }
    }

    /// The point rotated about the origin and then translated.
    #[inline]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Self {
        Self { at: pose.apply(self.at) }
    }
}

/// A solid circle: all points within `radius` of a centre.
///
/// ```
/// use kasuri::{Circle, Point, overlaps};
///
/// assert!(overlaps(Circle::new([0.0, 0.0], 5.0), Point::new([3.0, 4.0]))); // on the rim
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias("ball", "disc"))]
pub struct Circle {
    /// The circle's centre.
    pub center: Vec2,
    /// The radius, which may be zero.
    pub radius: f32,
}

impl Circle {
    /// The circle with this centre and radius.
    #[inline]
    pub fn new(center: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self { center: Vec2::of(center), radius }
    }

    /// The smallest axis-aligned box that contains the circle.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Point { at: self.center }.bounds().grown(self.radius)
    }

    /// The circle rotated about the origin and then translated.
    #[inline]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Self {
        Self { center: pose.apply(self.center), radius: self.radius }
    }

    /// Linear interpolation of the centre and the radius, as along a beam's link.
    #[inline]
    pub(crate) fn towards(self, other: Self, fraction: f64) -> Self {
        let mix = |own: f32, other: f32| {
            (f64::from(own) * (1.0 - fraction) + f64::from(other) * fraction) as f32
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

/// A line segment between two points, including both.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias("line", "edge"))]
pub struct Segment {
    /// One endpoint.
    pub a: Vec2,
    /// The other endpoint, which may be the same point.
    pub b: Vec2,
}

impl Segment {
    /// The segment from `a` to `b`.
    #[inline]
    pub fn new(a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>) -> Self {
        Self { a: Vec2::of(a), b: Vec2::of(b) }
    }

    /// The smallest axis-aligned box that contains the segment.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.a, [self.b])
    }

    /// The segment rotated about the origin and then translated.
    #[inline]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Self {
        Self { a: pose.apply(self.a), b: pose.apply(self.b) }
    }
}

/// A solid capsule: all points within `radius` of a segment.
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
    /// The centre of the other round end.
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

    /// The smallest axis-aligned box that contains the capsule.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.a, [self.b]).grown(self.radius)
    }

    /// The capsule rotated about the origin and then translated.
    #[inline]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Self {
        Self { a: pose.apply(self.a), b: pose.apply(self.b), radius: self.radius }
    }
}
