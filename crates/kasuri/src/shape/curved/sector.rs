use std::f32::consts::{PI, TAU};

use super::tolerant_bounds;
use crate::math::{DVec2, Pose, Rotation, Vec2};
use crate::shape::{Aabb, Circle};

/// A slice of a circle, such as a sword's arc or a cone of vision. A near miss within 1e-5 of its
/// radius may count as a hit.
///
/// ```
/// use kasuri::{Circle, Sector, overlaps};
///
/// let swing = Sector::new([0.0, 0.0], 40.0, 0.0, 120.0_f32.to_radians()); // it faces +x
/// assert!(overlaps(swing, Circle::new([20.0, 30.0], 2.0)));
/// assert!(!overlaps(swing, Circle::new([0.0, 30.0], 2.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias("arc", "cone", "pie"))]
pub struct Sector {
    /// The centre of the circle, which is the sector's tip.
    pub center: Vec2,
    /// The radius, which may be zero.
    pub radius: f32,
    /// The direction from the tip to the middle of the arc.
    pub rotation: Rotation,
    /// The whole angle between the two straight sides, in radians. At 2π or more, the sector is a full
    /// circle.
    pub spread: f32,
}

impl Sector {
    /// The sector that faces along a [`Rotation`] or an angle in radians, and opens by half of `spread`
    /// to each side.
    #[inline]
    pub fn new(
        center: impl Into<[f32; 2]>,
        radius: f32,
        rotation: impl Into<Rotation>,
        spread: f32,
    ) -> Self {
        Self { center: Vec2::of(center), radius, rotation: rotation.into(), spread }
    }

    /// An axis-aligned box that contains the sector and its tolerance.
    pub fn bounds(&self) -> Aabb {
        let (middle, half) = (self.rotation.axis(), self.half_spread());
        let reach = |direction: DVec2| {
            let (ahead, aside) = (middle.dot(direction), middle.cross(direction).abs());
            let fraction = if ahead >= half.x { 1.0 } else { ahead * half.x + aside * half.y };
            fraction.max(0.0) * f64::from(self.radius)
        };
        let corner = |x: DVec2| DVec2 { x: reach(x), y: reach(x.perp()) };
        tolerant_bounds(self.center, -corner(-DVec2::X), corner(DVec2::X))
    }

    /// The sector rotated about the origin and then translated.
    #[inline]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Self {
        Self {
            center: pose.apply(self.center),
            rotation: self.rotation.then(pose.rotation),
            ..*self
        }
    }

    #[inline]
    pub(crate) fn circle(&self) -> Circle {
        Circle { center: self.center, radius: self.radius }
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.spread >= TAU
    }

    /// The cosine and sine of half the spread. The `f32` nearest to π counts as exactly 180°.
    #[inline]
    pub(crate) fn half_spread(&self) -> DVec2 {
        match self.spread {
            PI => DVec2::X.perp(),
            _ if self.is_full() => -DVec2::X,
            spread => Rotation::from_radians(0.5 * spread).axis(),
        }
    }

    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        self.circle().is_valid()
            & (0.0..=f32::MAX).contains(&self.spread)
            & self.rotation.direction().is_finite()
    }
}
