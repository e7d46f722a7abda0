//! A body's shape, and that shape at a position.

use crate::error::Error;
use crate::math::{Pose, Rotation, Vec2};
use crate::query::convex_thickness;
use crate::shape::{Aabb, Capsule, Segment, Shape, View, check};

/// Rounding moves a placed shape by less than this share of its greatest coordinate.
const ROUNDING: f32 = 2.0 * f32::EPSILON;
/// Nothing is smaller than this, which keeps steps away from underflow.
const LEAST_SLACK: f32 = 1e-30;
/// A body with no area counts as at least this share of a tile from the origin. Nearer, its steps would
/// be finer than the rounding of its gap to a wall.
const LEAST_SHARE: f32 = 1.0 / 16.0;

/// A valid, convex shape.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Outline {
    pub(super) shape: Shape,
    pub(super) rotation: Rotation,
    /// The shape as an upright box with a radius, if placing it only adds the position to that.
    upright: Option<(Aabb, f32)>,
    thickness: f32,
}

impl Outline {
    pub(super) fn new(shape: Shape, rotation: Rotation) -> Result<Self, Error> {
        shape.validate()?;
        let not_convex = Error::Unsuitable { what: "a mover's shape", must_be: "convex" };
        let thickness = convex_thickness(View::of(&shape)).ok_or(not_convex)? as f32;
        let mut outline = Self { shape: shape.baked(), rotation, upright: None, thickness };
        outline.turn(rotation).map(|()| outline)
    }

    pub(super) fn turn(&mut self, rotation: Rotation) -> Result<(), Error> {
        check::pose(Pose::new(Vec2::ZERO, rotation))?;
        let line = |a: Vec2, b: Vec2, radius: f32| {
            (a.x == b.x || a.y == b.y).then(|| (Aabb::around(a, [b]), radius))
        };
        let upright = match self.shape {
            Shape::Point(point) => line(point.at, point.at, 0.0),
            Shape::Circle(circle) => line(circle.center, circle.center, circle.radius),
            Shape::Aabb(aabb) => Some((aabb, 0.0)),
            Shape::Segment(segment) => line(segment.a, segment.b, 0.0),
            Shape::Capsule(capsule) => line(capsule.a, capsule.b, capsule.radius),
            _ => None,
        };
        let is_unturned = |(core, _): &(Aabb, f32)| {
            rotation == Rotation::IDENTITY || [core.min, core.max] == [Vec2::ZERO; 2]
        };
        (self.rotation, self.upright) = (rotation, upright.filter(is_unturned));
        Ok(())
    }

    #[inline(always)]
    pub(super) fn at(&self, position: Vec2, tile_size: Vec2) -> Placed<'_> {
        let is_thin = self.thickness == 0.0;
        let side = if is_thin { tile_size.x.min(tile_size.y) } else { 0.0 };
        self.place(position, LEAST_SLACK + ROUNDING * LEAST_SHARE * side)
    }

    #[inline(always)]
    fn place(&self, position: Vec2, least_slack: f32) -> Placed<'_> {
        let (core, radius) = match self.upright {
            Some((Aabb { min, max }, radius)) => {
                (Aabb { min: min + position, max: max + position }, radius)
            }
            None => (self.bounds_at(position), 0.0),
        };
        let slack = ROUNDING
            * (core.min.abs().max(core.max.abs()).max(position.abs()).greater() + radius)
            + least_slack;
        Placed { outline: self, position, core, radius, slack, least_slack }
    }

    #[inline(never)]
    fn bounds_at(&self, position: Vec2) -> Aabb {
        View::placed(&self.shape, Pose::new(position, self.rotation)).bounds()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    outline: &'a Outline,
    pub(super) position: Vec2,
    /// With the radius around it, this holds the shape. For an upright one, it is the shape.
    pub(super) core: Aabb,
    pub(super) radius: f32,
    /// More than rounding can move it: a few `f32` steps.
    pub(super) slack: f32,
    least_slack: f32,
}

impl<'a> Placed<'a> {
    /// The same body at another position.
    #[inline(always)]
    pub(super) fn at(&self, position: Vec2) -> Self {
        self.outline.place(position, self.least_slack)
    }

    /// The same, but counting as further out by a margin.
    #[inline(always)]
    pub(super) fn widened(&self, margin: f32) -> Self {
        Self { slack: self.slack + margin, ..*self }
    }

    #[inline(always)]
    pub(super) fn is_upright(&self) -> bool {
        self.outline.upright.is_some()
    }

    #[inline]
    pub(super) fn view(&self) -> View<'a> {
        View::placed(&self.outline.shape, Pose::new(self.position, self.outline.rotation))
    }

    /// The ends of a thin body. For one along an axis, the lower comes first.
    #[inline]
    pub(super) fn ends(&self) -> [Vec2; 2] {
        match (!self.is_upright()).then(|| self.view()) {
            Some(View::Segment(Segment { a, b }) | View::Capsule(Capsule { a, b, .. })) => [a, b],
            _ => [self.core.min, self.core.max],
        }
    }

    /// Its bounds with a margin, and with room for rounding.
    #[inline(always)]
    pub(super) fn reach(&self, margin: f32) -> Aabb {
        self.core.grown_roughly(self.radius + self.slack + margin)
    }

    /// A thin body could lie in a seam, or on either side of a thin wall that it touches. So it is
    /// kept from touching anything.
    #[inline(always)]
    pub(super) fn is_thin(&self) -> bool {
        self.outline.thickness <= self.slack
    }

    /// Whether a step of so many slacks is far too short to take it through a wall.
    #[inline]
    pub(super) fn is_thicker_than(&self, slacks: f64) -> bool {
        f64::from(self.outline.thickness) > slacks * f64::from(self.slack)
    }

    /// For an upright body, only its thin sides are kept from touching.
    #[inline(always)]
    pub(super) fn is_thin_on(&self, axis: usize) -> bool {
        self.is_thin()
            && self.core.max.on(axis) - self.core.min.on(axis) + 2.0 * self.radius
                <= 4.0 * self.slack
    }

    /// How much larger it counts beside a wall of any shape.
    #[inline]
    pub(super) fn pad(&self) -> f64 {
        if self.is_thin() { f64::from(self.slack) / 1024.0 } else { 0.0 }
    }
}
