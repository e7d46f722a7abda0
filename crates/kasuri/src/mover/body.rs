//! A body's shape in local space, and at a position.

use super::tolerances::{
    IDLE_DISTANCE, MIN_EPSILON, MIN_TILE_FRACTION, RATTLE_FRACTION, RELATIVE_EPSILON,
};
use crate::error::Error;
use crate::math::{Pose, Rotation, Vec2};
use crate::query::convex_thickness;
use crate::shape::{Aabb, Capsule, Segment, Shape, ShapeRef, validate};

/// A valid, convex shape.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LocalBody {
    pub(super) shape: Shape,
    pub(super) rotation: Rotation,
    /// The shape as an axis-aligned box with a radius, if its transform only adds the position to that.
    axis_aligned: Option<(Aabb, f32)>,
    thickness: f32,
}

impl LocalBody {
    pub(super) fn new(shape: Shape, rotation: Rotation) -> Result<Self, Error> {
        shape.validate()?;
        let not_convex = Error::Unsuitable { what: "a mover's shape", must_be: "convex" };
        let thickness = convex_thickness(ShapeRef::of(&shape)).ok_or(not_convex)? as f32;
        let mut local = Self { shape: shape.baked(), rotation, axis_aligned: None, thickness };
        local.set_rotation(rotation).map(|()| local)
    }

    pub(super) fn set_rotation(&mut self, rotation: Rotation) -> Result<(), Error> {
        validate::pose(Pose::new(Vec2::ZERO, rotation))?;
        let line = |a: Vec2, b: Vec2, radius: f32| {
            (a.x == b.x || a.y == b.y).then(|| (Aabb::around(a, [b]), radius))
        };
        let axis_aligned = match self.shape {
            Shape::Point(point) => line(point.at, point.at, 0.0),
            Shape::Circle(circle) => line(circle.center, circle.center, circle.radius),
            Shape::Aabb(aabb) => Some((aabb, 0.0)),
            Shape::Segment(segment) => line(segment.a, segment.b, 0.0),
            Shape::Capsule(capsule) => line(capsule.a, capsule.b, capsule.radius),
            _ => None,
        };
        let is_unrotated = |(core, _): &(Aabb, f32)| {
            rotation == Rotation::IDENTITY || [core.min, core.max] == [Vec2::ZERO; 2]
        };
        (self.rotation, self.axis_aligned) = (rotation, axis_aligned.filter(is_unrotated));
        Ok(())
    }

    #[inline(always)]
    pub(super) fn at(&self, position: Vec2, tile_size: Vec2) -> PlacedBody<'_> {
        let is_zero_area = self.thickness == 0.0;
        let side = if is_zero_area { tile_size.x.min(tile_size.y) } else { 0.0 };
        self.with_min_epsilon(position, MIN_EPSILON + RELATIVE_EPSILON * MIN_TILE_FRACTION * side)
    }

    #[inline(always)]
    fn with_min_epsilon(&self, position: Vec2, min_epsilon: f32) -> PlacedBody<'_> {
        let (core, radius) = match self.axis_aligned {
            Some((Aabb { min, max }, radius)) => {
                (Aabb { min: min + position, max: max + position }, radius)
            }
            None => (self.bounds_at(position), 0.0),
        };
        let epsilon = RELATIVE_EPSILON
            * (core.min.abs().max(core.max.abs()).max(position.abs()).max_element() + radius)
            + min_epsilon;
        PlacedBody { local: self, position, core, radius, epsilon, min_epsilon }
    }

    #[inline(never)]
    fn bounds_at(&self, position: Vec2) -> Aabb {
        ShapeRef::placed(&self.shape, Pose::new(position, self.rotation)).bounds()
    }
}

#[derive(Clone, Copy)]
pub(super) struct PlacedBody<'a> {
    local: &'a LocalBody,
    pub(super) position: Vec2,
    /// This box, inflated by the radius, contains the shape. For an axis-aligned body, it is the shape.
    pub(super) core: Aabb,
    pub(super) radius: f32,
    /// An upper bound of the distance by which rounding moves the body: two to four ULPs.
    pub(super) epsilon: f32,
    min_epsilon: f32,
}

impl<'a> PlacedBody<'a> {
    /// The same body at another position.
    #[inline(always)]
    pub(super) fn at(&self, position: Vec2) -> Self {
        self.local.with_min_epsilon(position, self.min_epsilon)
    }

    /// The same body with a larger epsilon, so that queries reach further by a margin.
    #[inline(always)]
    pub(super) fn widened(&self, margin: f32) -> Self {
        Self { epsilon: self.epsilon + margin, ..*self }
    }

    #[inline(always)]
    pub(super) fn is_axis_aligned(&self) -> bool {
        self.local.axis_aligned.is_some()
    }

    #[inline]
    pub(super) fn view(&self) -> ShapeRef<'a> {
        ShapeRef::placed(&self.local.shape, Pose::new(self.position, self.local.rotation))
    }

    /// The ends of a zero-area body. For an axis-aligned one, the lower comes first.
    #[inline]
    pub(super) fn ends(&self) -> [Vec2; 2] {
        match (!self.is_axis_aligned()).then(|| self.view()) {
            Some(ShapeRef::Segment(Segment { a, b }) | ShapeRef::Capsule(Capsule { a, b, .. })) => {
                [a, b]
            }
            _ => [self.core.min, self.core.max],
        }
    }

    /// The body's epsilon, rounded down to a power of two.
    #[inline]
    pub(super) fn grain(&self) -> f64 {
        f32::from_bits(self.epsilon.to_bits() >> 23 << 23).into()
    }

    /// The body's bounds, grown by a margin and by its epsilon.
    #[inline(always)]
    pub(super) fn reach(&self, margin: f32) -> Aabb {
        self.core.grown_inexact(self.radius + self.epsilon + margin)
    }

    /// Whether the body has no thickness to speak of. Such a body could lie inside a seam, or on either
    /// side of a thin wall that it touches. So it is kept from touching anything during a move.
    #[inline(always)]
    pub(super) fn is_zero_area(&self) -> bool {
        self.local.thickness <= self.epsilon
    }

    /// Whether the body is thicker than this number of epsilons, so that such a step cannot take it
    /// through a wall.
    #[inline]
    pub(super) fn is_thicker_than(&self, epsilons: f64) -> bool {
        f64::from(self.local.thickness) > epsilons * f64::from(self.epsilon)
    }

    /// A substep of a bounce is a rattle if it is shorter than this.
    pub(super) fn rattle_distance(&self) -> f64 {
        (RATTLE_FRACTION * f64::from(self.reach(0.0).size().max_element()))
            .max(IDLE_DISTANCE * f64::from(self.epsilon))
    }

    /// Whether the body has no thickness along an axis. An axis-aligned body is kept from touching only
    /// on such an axis.
    #[inline(always)]
    pub(super) fn is_zero_area_on(&self, axis: usize) -> bool {
        self.is_zero_area()
            && self.core.max.on(axis) - self.core.min.on(axis) + 2.0 * self.radius
                <= 4.0 * self.epsilon
    }

    /// The margin that keeps a zero-area body from touching a wall of any shape.
    #[inline]
    pub(super) fn pad(&self) -> f64 {
        if self.is_zero_area() { f64::from(self.epsilon) / 1024.0 } else { 0.0 }
    }
}
