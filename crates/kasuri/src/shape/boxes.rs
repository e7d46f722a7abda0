//! Axis-aligned and rotated boxes.

use super::Shape;
use crate::math::rounding::{sum_down, sum_up};
use crate::math::{Pose, Rotation, Vec2};

/// An axis-aligned box, edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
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

    /// The box itself.
    #[inline]
    pub fn bounds(&self) -> Self {
        *self
    }

    /// The box turned about the origin and then moved: an [`Aabb`] if the pose does not turn, and
    /// otherwise an [`Obb`].
    #[inline]
    pub fn placed(&self, pose: Pose) -> Shape {
        match self.moved_without_turning(pose) {
            Some(aabb) => aabb.into(),
            None => Obb::from(*self).placed(pose).into(),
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
        others.into_iter().fold(Self { min: first, max: first }, |bounds, point| Self {
            min: bounds.min.min(point),
            max: bounds.max.max(point),
        })
    }

    /// The box with a margin on every side, rounded outward.
    #[inline]
    pub(crate) fn grown(self, margin: f32) -> Self {
        Self {
            min: Vec2::new(sum_down(self.min.x, -margin), sum_down(self.min.y, -margin)),
            max: Vec2::new(sum_up(self.max.x, margin), sum_up(self.max.y, margin)),
        }
    }

    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        Vec2::splat(f32::MIN).all_le(self.min)
            & self.min.all_le(self.max)
            & self.max.all_le(Vec2::splat(f32::MAX))
    }
}

/// A rotated box. It is its four corners, each rounded to `f32`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obb {
    corners: [Vec2; 4],
    /// The corners cannot show that a size was negative.
    half_size: Vec2,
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
        let corners = Aabb { min: -half_size, max: half_size }.corners();
        Self { corners, half_size }.placed(Pose::new(center, rotation))
    }

    /// The corners, in the direction of positive angles, from the one that was least before
    /// the box was turned.
    #[inline]
    pub fn corners(&self) -> [Vec2; 4] {
        self.corners
    }

    /// The middle of the corners.
    #[inline]
    pub fn center(&self) -> Vec2 {
        self.corners[0] * 0.5 + self.corners[2] * 0.5
    }

    /// Half the width and height that the box was made with.
    #[inline]
    pub fn half_size(&self) -> Vec2 {
        self.half_size
    }

    /// The smallest axis-aligned box that holds this one.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let [first, others @ ..] = self.corners;
        Aabb::around(first, others)
    }

    /// The box turned about the origin and then moved.
    #[inline]
    pub fn placed(&self, pose: Pose) -> Self {
        let [a, b, c, d] = self.corners;
        let corners = [pose.apply(a), pose.apply(b), pose.apply(c), pose.apply(d)];
        Self { corners, half_size: self.half_size }
    }

    #[inline]
    pub(crate) fn has_valid_size(&self) -> bool {
        Vec2::ZERO.all_le(self.half_size)
    }
}

impl From<Aabb> for Obb {
    #[inline]
    fn from(aabb: Aabb) -> Self {
        // Half of the least negative size would round to zero, so a negative one is kept whole.
        let half = |min: f32, max: f32| f32::midpoint(max, -min).min(max - min);
        let half_size = Vec2::new(half(aabb.min.x, aabb.max.x), half(aabb.min.y, aabb.max.y));
        Self { corners: aabb.corners(), half_size }
    }
}
