use super::tolerant_bounds;
use crate::math::{DVec2, Pose, Rotation, Vec2};
use crate::shape::Aabb;

/// A solid ellipse. A near miss within 1e-5 of its longer radius may count as a hit.
///
/// ```
/// use kasuri::{Ellipse, Point, Rotation, overlaps};
///
/// let rice = Ellipse::new([0.0, 0.0], [8.0, 3.0], Rotation::towards([0.0, 5.0]));
/// assert!(overlaps(rice, Point::new([0.0, 8.0])));
/// assert!(!overlaps(rice, Point::new([3.1, 0.0])));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ellipse {
    /// The ellipse's centre.
    pub center: Vec2,
    /// The radii along the ellipse's local x and y axes. Either may be zero.
    pub radii: Vec2,
    /// The direction of the ellipse's local x axis.
    pub rotation: Rotation,
}

impl Ellipse {
    /// The ellipse with these `radii` around `center`, rotated about that centre by a [`Rotation`] or
    /// an angle in radians.
    #[inline]
    pub fn new(
        center: impl Into<[f32; 2]>,
        radii: impl Into<[f32; 2]>,
        rotation: impl Into<Rotation>,
    ) -> Self {
        Self { center: Vec2::of(center), radii: Vec2::of(radii), rotation: rotation.into() }
    }

    /// An axis-aligned box that contains the ellipse and its tolerance.
    pub fn bounds(&self) -> Aabb {
        let (axis, radii) = (self.rotation.axis(), DVec2::from(self.radii));
        let reach = |own: f64, other: f64| DVec2 { x: radii.x * own, y: radii.y * other }.length();
        let half = DVec2 { x: reach(axis.x, axis.y), y: reach(axis.y, axis.x) };
        tolerant_bounds(self.center, -half, half)
    }

    /// The ellipse rotated about the origin and then translated.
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
    pub(crate) fn is_valid(&self) -> bool {
        self.center.is_finite()
            & self.radii.is_finite()
            & Vec2::ZERO.all_le(self.radii)
            & self.rotation.direction().is_finite()
    }
}
