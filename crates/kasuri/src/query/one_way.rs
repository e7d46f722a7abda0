//! The geometry of one-way walls, which block only what moves in one direction.
//!
//! A shape with straight sides becomes its *front faces*: the edges that look against the direction. Each
//! blocks what comes from outside its line. So a body may be inside the shape, and still land on a face
//! above another part of it. A round shape stays whole, and blocks on its front half.

use super::convex::{Decomposition, support_distance};
use super::{Impact, penetrates};
use crate::error::Error;
use crate::math::predicates::Edge;
use crate::math::{DVec2, Vec2};
use crate::shape::{Aabb, RoundedPolygon, Segment, ShapeRef, validate};

/// A surface is at the front if the cosine between its inward normal and the direction is above this.
const MIN_FRONT_COSINE: f64 = 1e-6;

/// One front face of a one-way wall, or a whole round one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OneWay<'a> {
    /// A face is a segment, or a box with no thickness if it is axis-aligned.
    pub(crate) shape: ShapeRef<'a>,
    /// The unit vector of the motion that it blocks.
    pub(crate) direction: Vec2,
}

/// Checks a direction that a user has given.
pub(crate) fn check_direction(direction: Vec2) -> Result<(), Error> {
    validate::point(["one-way direction x", "one-way direction y"], direction)?;
    let zero = Error::Unsuitable { what: "a one-way direction", must_be: "other than zero" };
    (direction != Vec2::ZERO).then_some(()).ok_or(zero)
}

impl<'a> OneWay<'a> {
    #[inline]
    pub(crate) fn face(Edge { start, end }: Edge, direction: Vec2) -> Self {
        let shape = match start.x == end.x || start.y == end.y {
            true => ShapeRef::Aabb(Aabb::around(start, [end])),
            false => ShapeRef::Segment(Segment::new(start, end)),
        };
        Self { shape, direction }
    }

    /// Visits the parts of a one-way shape that may touch a region. The direction may have any length.
    #[inline(never)]
    pub(crate) fn for_each(
        shape: ShapeRef<'a>,
        direction: DVec2,
        region: Aabb,
        visit: &mut dyn FnMut(OneWay<'a>),
    ) {
        let Some(unit) = direction.unit() else { return };
        let Some(ring) = RoundedPolygon::of(shape).filter(|ring| ring.radius == 0.0) else {
            return visit(Self { shape, direction: unit.rounded() });
        };
        let orientation = ring.orientation();
        ring.any_edge_in(region, |edge| {
            if orientation * edge.along().cross(unit) > MIN_FRONT_COSINE * edge.along().length() {
                visit(Self::face(edge, unit.rounded()));
            }
            false
        });
    }

    /// The ends of a face and its inward unit normal, or `None` for a round wall.
    #[inline]
    pub(crate) fn flat(&self) -> Option<([Vec2; 2], DVec2)> {
        let (ShapeRef::Aabb(Aabb { min: a, max: b }) | ShapeRef::Segment(Segment { a, b })) =
            self.shape
        else {
            return None;
        };
        let normal = DVec2::between(a, b).perp().unit()?;
        Some(([a, b], normal * normal.dot(self.direction.into()).signum() + DVec2::ZERO))
    }

    /// Whether a normal from a body points at the wall's front.
    #[inline]
    pub(crate) fn is_front(&self, normal: DVec2) -> bool {
        normal.dot(self.direction.into()) > MIN_FRONT_COSINE
    }

    /// How far a shape reaches past a face's line, and the face's inward normal. A round wall has no line.
    pub(crate) fn depth_past_line(&self, shape: ShapeRef<'_>) -> Option<(f64, DVec2)> {
        let ([on_line, _], inward) = self.flat()?;
        let boxed =
            if inward.x * inward.y == 0.0 { ShapeRef::Aabb(shape.tight_bounds()) } else { shape };
        Some((support_distance(&Decomposition::of(boxed)?, on_line, inward), inward))
    }

    /// The impact of a cast from `start`, if this wall blocks it.
    pub(crate) fn blocks_cast(
        &self,
        start: ShapeRef<'_>,
        motion: DVec2,
        impact: Impact,
    ) -> Option<Impact> {
        let normal = DVec2::from(impact.normal);
        let Some((depth, inward)) = self.depth_past_line(start) else {
            let enters = self.is_front(normal) && motion.dot(normal) > 0.0;
            return (enters && !penetrates(start, self.shape)).then_some(impact);
        };
        let is_sideways = impact.time == 0.0 || normal.dot(inward) <= 0.0;
        let normal = if is_sideways { inward.rounded() } else { impact.normal };
        // A shape can land on the upper end of a slanted face from past its line.
        let is_on_end = !is_sideways && self.is_front(normal.into()) && inward.x * inward.y != 0.0;
        ((depth <= 0.0 && motion.dot(inward) > 0.0) || is_on_end)
            .then_some(Impact { normal, ..impact })
    }
}
