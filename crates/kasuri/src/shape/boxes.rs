//! Axis-aligned and rotated boxes.

use std::fmt;

use super::Shape;
use crate::math::rounding::{sum_down, sum_up};
use crate::math::{Pose, Rotation, Vec2};

/// An axis-aligned box, edges included.
///
/// ```
/// use kasuri::{Aabb, overlaps};
///
/// let tile = Aabb::new([0.0, 0.0], [16.0, 16.0]);
/// assert!(overlaps(tile, Aabb::from_center([24.0, 8.0], [8.0, 8.0]))); // they share a side
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: Vec2,
    /// The corner with the greatest coordinates.
    pub max: Vec2,
}

impl Aabb {
    /// The box from `min` to `max`. A `max` below `min` is a negative size, not a flipped box.
    #[inline]
    pub fn new(min: impl Into<[f32; 2]>, max: impl Into<[f32; 2]>) -> Self {
        Self { min: Vec2::of(min), max: Vec2::of(max) }
    }

    /// The box that reaches `half_size` each way from `center`.
    #[inline]
    pub fn from_center(center: impl Into<[f32; 2]>, half_size: impl Into<[f32; 2]>) -> Self {
        let (center, half_size) = (Vec2::of(center), Vec2::of(half_size));
        Self { min: center - half_size, max: center + half_size }
    }

    /// The corners, from `min` in the direction of positive angles.
    #[inline]
    pub fn corners(&self) -> [Vec2; 4] {
        let Self { min, max } = *self;
        [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
    }

    /// The centre.
    #[inline]
    pub fn center(&self) -> Vec2 {
        self.min * 0.5 + self.max * 0.5
    }

    /// The width and the height.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// The smallest box that holds both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box itself.
    #[inline]
    pub fn bounds(&self) -> Self {
        *self
    }

    /// The box turned about the origin and then moved: an [`Aabb`] if the pose does not turn, and
    /// otherwise an [`Obb`].
    #[inline]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Shape {
        match self.moved_without_turning(pose) {
            Some(aabb) => aabb.into(),
            None => Obb::framed(*self, pose).into(),
        }
    }

    /// `None` if the pose turns, or if the size is negative, which rounding could hide.
    #[inline]
    pub(super) fn moved_without_turning(&self, pose: Pose) -> Option<Self> {
        (pose.rotation == Rotation::IDENTITY && self.min.all_le(self.max))
            .then(|| Self { min: self.min + pose.position, max: self.max + pose.position })
    }

    #[inline]
    pub(crate) fn around(first: Vec2, others: impl IntoIterator<Item = Vec2>) -> Self {
        others.into_iter().fold(Self { min: first, max: first }, Self::including)
    }

    #[inline]
    pub(crate) fn including(self, point: Vec2) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    /// The box with a margin on every side, rounded outward.
    #[inline]
    pub(crate) fn grown(self, margin: f32) -> Self {
        Self {
            min: Vec2::new(sum_down(self.min.x, -margin), sum_down(self.min.y, -margin)),
            max: Vec2::new(sum_up(self.max.x, margin), sum_up(self.max.y, margin)),
        }
    }

    /// The box with a margin on every side, rounded to nearest.
    #[inline]
    pub(crate) fn grown_roughly(self, margin: f32) -> Self {
        Self { min: self.min - Vec2::splat(margin), max: self.max + Vec2::splat(margin) }
    }

    /// For valid boxes.
    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.min.all_le(other.max) & other.min.all_le(self.max)
    }

    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        Vec2::splat(f32::MIN).all_le(self.min)
            & self.min.all_le(self.max)
            & self.max.all_le(Vec2::splat(f32::MAX))
    }
}

/// A rotated box. It is its four corners, each rounded to `f32`.
///
/// ```
/// use kasuri::{Obb, Point, Rotation, overlaps};
///
/// let plank = Obb::new([0.0, 0.0], [20.0, 2.0], Rotation::from_degrees(45.0));
/// assert!(overlaps(plank, Point::new([10.0, 10.0])) && !overlaps(plank, Point::new([10.0, 0.0])));
/// ```
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(from = "super::stored::StoredObb", into = "super::stored::StoredObb")
)]
pub struct Obb {
    pub(crate) form: ObbForm,
}

#[derive(Clone, Copy)]
pub(crate) enum ObbForm {
    /// Placed once. Fast tests work in the box's own frame and never need the corners.
    Framed(FramedBox),
    /// Placed again, so that only the corners are known. They cannot show a negative size.
    Corners { corners: [Vec2; 4], half_size: Vec2 },
}

/// An axis-aligned box and the pose that places it.
#[derive(Clone, Copy)]
pub(crate) struct FramedBox {
    pub(crate) upright: Aabb,
    pub(crate) pose: Pose,
}

impl FramedBox {
    #[inline]
    pub(crate) fn corners(&self) -> [Vec2; 4] {
        place_four(self.upright.corners(), self.pose)
    }
}

#[inline]
fn place_four([a, b, c, d]: [Vec2; 4], pose: Pose) -> [Vec2; 4] {
    [pose.apply(a), pose.apply(b), pose.apply(c), pose.apply(d)]
}

impl Obb {
    /// The box that reaches `half_size` each way from `center`, turned about that centre by a
    /// [`Rotation`] or an angle in radians.
    #[inline]
    pub fn new(
        center: impl Into<[f32; 2]>,
        half_size: impl Into<[f32; 2]>,
        rotation: impl Into<Rotation>,
    ) -> Self {
        let half_size = Vec2::of(half_size);
        Self::framed(Aabb { min: -half_size, max: half_size }, Pose::new(center, rotation))
    }

    /// A triangle that needs no memory of its own. Queries take such corners as any ring.
    #[inline]
    pub(crate) fn triangle([a, b, c]: [Vec2; 3]) -> Self {
        Self { form: ObbForm::Corners { corners: [a, b, c, c], half_size: Vec2::ZERO } }
    }

    #[inline]
    pub(super) fn framed(upright: Aabb, pose: Pose) -> Self {
        Self { form: ObbForm::Framed(FramedBox { upright, pose }) }
    }

    /// The corners, in the direction of positive angles, from the one that was least before
    /// the box was turned.
    #[inline]
    pub fn corners(&self) -> [Vec2; 4] {
        match self.form {
            ObbForm::Framed(framed) => framed.corners(),
            ObbForm::Corners { corners, .. } => corners,
        }
    }

    /// The centre.
    #[inline]
    pub fn center(&self) -> Vec2 {
        match self.form {
            ObbForm::Framed(FramedBox { upright, pose }) => pose.apply(upright.center()),
            ObbForm::Corners { corners, .. } => corners[0] * 0.5 + corners[2] * 0.5,
        }
    }

    /// Half the width and height that the box was made with.
    #[inline]
    pub fn half_size(&self) -> Vec2 {
        match self.form {
            ObbForm::Framed(FramedBox { upright: Aabb { min, max }, .. }) => {
                // Half of the least negative size would round to zero, so it is kept whole.
                let half = |min: f32, max: f32| match f32::midpoint(max, -min) {
                    0.0 => (max - min).min(0.0),
                    half => half,
                };
                Vec2::new(half(min.x, max.x), half(min.y, max.y))
            }
            ObbForm::Corners { half_size, .. } => half_size,
        }
    }

    /// How it is turned. For a box that was placed twice, this is only as near as its corners show.
    pub fn rotation(&self) -> Rotation {
        match self.form {
            ObbForm::Framed(framed) => framed.pose.rotation,
            ObbForm::Corners { corners: [_, b, c, _], half_size } if half_size.x < half_size.y => {
                Rotation::towards([c.y - b.y, b.x - c.x])
            }
            ObbForm::Corners { corners: [a, b, ..], .. } => Rotation::towards(b - a),
        }
    }

    /// The smallest axis-aligned box that holds this one.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let [first, others @ ..] = self.corners();
        Aabb::around(first, others)
    }

    /// The box turned about the origin and then moved.
    #[inline(always)]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Self {
        match self.form {
            ObbForm::Framed(framed) if framed.pose.is_identity() => {
                Self::framed(framed.upright, pose)
            }
            _ => self.placed_again(pose),
        }
    }

    #[inline(always)]
    fn placed_again(&self, pose: Pose) -> Self {
        let corners = place_four(self.corners(), pose);
        Self { form: ObbForm::Corners { corners, half_size: self.half_size() } }
    }

    #[inline]
    pub(crate) fn has_valid_size(&self) -> bool {
        match self.form {
            ObbForm::Framed(framed) => framed.upright.min.all_le(framed.upright.max),
            ObbForm::Corners { half_size, .. } => Vec2::ZERO.all_le(half_size),
        }
    }
}

impl From<Aabb> for Obb {
    #[inline]
    fn from(aabb: Aabb) -> Self {
        Self::framed(aabb, Pose::IDENTITY)
    }
}

impl PartialEq for Obb {
    fn eq(&self, other: &Self) -> bool {
        self.corners() == other.corners() && self.half_size() == other.half_size()
    }
}

impl fmt::Debug for Obb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Obb")
            .field("corners", &self.corners())
            .field("half_size", &self.half_size())
            .finish()
    }
}
