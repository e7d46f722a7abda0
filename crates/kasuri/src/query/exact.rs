//! The exact overlap and penetration tests, for every pair of shapes that are not curved.
//!
//! Two [`RoundedPolygon`]s overlap if and only if two edges come within the sum of the radii, or one ring winds
//! around a vertex of the other. Both conditions are signs of low-degree polynomials, which
//! [`predicates`](crate::math::predicates) evaluates exactly.
//!
//! SAT and GJK are the usual methods. Both need convex shapes, and rounding can dent a transformed
//! polygon. GJK also needs a tolerance to terminate. The edge test needs neither. It is quadratic, so
//! [`edge_tree`](super::edge_tree) culls distant edges, and the filters in [`fast`](super::fast) answer
//! most calls first.

use std::cmp::Ordering;

use super::edge_tree::{AabbDifference, any_pair};
use crate::math::exact::Polynomial;
use crate::math::predicates::{Dot, Edge, ExactLength, RadiusSum};
use crate::math::{DVec2, Motion, Vec2};
use crate::shape::{Aabb, LEAF_EDGES, RoundedPolygon, ShapeRef};
use crate::util::use_filters;

/// The margin of box culling in `f64`, as a fraction of the lengths involved. The few operations in it
/// are off by less than 1e-15.
const CULL_MARGIN: f64 = 1e-12;
/// The margin for a motion's direction, in radians. [`Motion::vector`] is off by at most 1e-8 in each
/// coordinate.
const DIRECTION_ERROR: f64 = 1e-7;

#[inline(never)]
pub(super) fn touches(a: ShapeRef<'_>, b: ShapeRef<'_>) -> bool {
    RoundedPolygon::of(a)
        .zip(RoundedPolygon::of(b))
        .is_some_and(|(a, b)| rings_touch(&a, &b, RadiusSum(a.radius, b.radius)))
}

/// Whether two rings come within `reach` of each other, or one contains the other.
pub(super) fn rings_touch(
    a: &RoundedPolygon<'_>,
    b: &RoundedPolygon<'_>,
    reach: impl ExactLength,
) -> bool {
    // Rounding is monotonic, so this is false only for boxes that really are too far apart.
    let near =
        |a: Aabb, b: Aabb| (a.min - b.max).max(b.min - a.max).all_le(Vec2::splat(reach.rounded()));
    let passes = |edge: Edge, point: Vec2| {
        near(bounds_of(edge), Aabb::around(point, [])) && edge.distance_to(point, reach).is_le()
    };
    // Each edge's end is the start of the next edge, so only the starts need a test.
    let meet = |own: Edge, other: Edge| {
        passes(own, other.start) || passes(other, own.start) || own.crosses(other)
    };
    near(a.bounds(), b.bounds())
        && (any_edges(a, b, near, meet)
            || a.winds_around(b.vertex(0))
            || b.winds_around(a.vertex(0)))
}

/// Whether two rings that start more than `reach` apart come within it while `a` moves.
pub(super) fn rings_touch_moving(
    a: &RoundedPolygon<'_>,
    b: &RoundedPolygon<'_>,
    motion: &Motion,
    reach: impl ExactLength,
) -> bool {
    let (vector, back) = (motion.vector(), motion.reversed());
    let Some(direction) = vector.unit() else { return false };
    let near = |a: Aabb, b: Aabb| {
        let (offsets, reach) =
            (AabbDifference::between(a, b), f64::from(reach.rounded().next_up()));
        let line_interval =
            offsets.line_interval(direction, reach + DIRECTION_ERROR * (offsets.extent() + reach));
        line_interval.is_some_and(|(first, last)| last >= 0.0 && first <= vector.l1_norm())
    };
    let passes = |motion: &Motion, point: Vec2, edge: Edge| {
        motion.path(point).comes_near(motion.edge(edge, false), reach)
    };
    any_edges(a, b, near, |own, other| {
        passes(motion, own.start, other) || passes(&back, other.start, own)
    })
}

/// A quick proof that two small polygons touch at most: the line of one edge has them on different sides.
#[inline]
pub(super) fn has_separating_edge(a: &RoundedPolygon<'_>, b: &RoundedPolygon<'_>) -> bool {
    let separates = |own: &RoundedPolygon<'_>, other: &RoundedPolygon<'_>| {
        own.edges(0..own.len()).filter(|edge| edge.start != edge.end).any(|edge| {
            // A bit for each side of the line on which `other` would have to be.
            let mut sides = 0;
            [(other, [1, 2]), (own, [2, 1])].into_iter().all(|(ring, [left, right])| {
                (0..ring.len()).map(|index| ring.vertex(index)).all(|vertex| {
                    if vertex != edge.start && vertex != edge.end {
                        sides |= [right, 0, left][(edge.side_of(vertex) as i8 + 1) as usize];
                    }
                    sides != 3
                })
            })
        })
    };
    a.radius + b.radius == 0.0
        && a.len().max(b.len()) <= LEAF_EDGES
        && use_filters()
        && (separates(b, a) || separates(a, b))
}

/// Whether the shapes overlap by more than a touch.
pub(super) fn penetrate(a: &RoundedPolygon<'_>, b: &RoundedPolygon<'_>) -> bool {
    let reach = RadiusSum(a.radius, b.radius);
    let near = |a: Aabb, b: Aabb| {
        let offsets = AabbDifference::between(b, a);
        offsets.distance_to(DVec2::ZERO)
            <= reach.sum() + CULL_MARGIN * (offsets.extent() + reach.sum())
    };
    let mut outlines_touch = false;
    let overlap_at = |own: Edge, other: Edge| {
        let starts = [(own.start, other), (other.start, own)];
        own.crosses(other)
            || starts.into_iter().any(|(start, edge)| match edge.distance_to(start, reach) {
                Ordering::Equal if reach.sum() == 0.0 => {
                    outlines_touch = true;
                    goes_into(a, b, start, own) || goes_into(b, a, start, other)
                }
                distance => distance.is_lt(),
            })
    };
    // If the outlines do not touch, one vertex shows whether a shape is inside the other.
    let contains_vertex = |host: &RoundedPolygon<'_>, vertex: Vec2| {
        contains_perturbed(host, vertex, Edge::new(vertex, vertex), Ordering::Equal)
    };
    any_edges(a, b, near, overlap_at)
        || (!outlines_touch && (contains_vertex(a, b.vertex(0)) || contains_vertex(b, a.vertex(0))))
}

/// Whether an edge of `own`, continuing from a point on both outlines, is inside `other` or has the
/// inside of both shapes on the same side.
fn goes_into(own: &RoundedPolygon<'_>, other: &RoundedPolygon<'_>, from: Vec2, edge: Edge) -> bool {
    if !Edge::new(from, edge.end).has_length() {
        return false;
    }
    let sides = [Ordering::Greater, Ordering::Less];
    let inside = sides.map(|side| contains_perturbed(other, from, edge, side));
    inside == [true; 2]
        || sides
            .into_iter()
            .zip(inside)
            .any(|(side, inside)| inside && contains_perturbed(own, from, edge, side))
}

/// The winding test for a symbolically perturbed point: an infinitesimal step from `from` along
/// `direction`, and a far smaller step from there to one `side`.
fn contains_perturbed(
    ring: &RoundedPolygon<'_>,
    from: Vec2,
    direction: Edge,
    side: Ordering,
) -> bool {
    let times_side = |sign: Ordering| if side.is_lt() { sign.reverse() } else { sign };
    let rise = direction.sign_on(1).then_with(|| times_side(direction.sign_on(0)));
    ring.winds(
        from.into(),
        |vertex| Edge::new(vertex, from).sign_on(1).then(rise).is_ge(),
        |edge| {
            edge.side_of(from)
                .then_with(|| edge.cross_sign(direction))
                .then_with(|| times_side(Dot(edge, direction).sign()))
        },
    )
}

#[inline]
fn bounds_of(edge: Edge) -> Aabb {
    Aabb::around(edge.start, [edge.end])
}

/// Whether `test` holds for any pair of edges whose bounds are `near`.
pub(super) fn any_edges(
    a: &RoundedPolygon<'_>,
    b: &RoundedPolygon<'_>,
    near: impl Fn(Aabb, Aabb) -> bool,
    mut test: impl FnMut(Edge, Edge) -> bool,
) -> bool {
    let rank = |(): &(), a: Aabb, b: Aabb| near(a, b).then_some(0.0);
    any_pair((a, b), &mut (), rank, |(), own, other| test(a.edge(own), b.edge(other)))
}

/// A test of whether two boxes are at most `error_bound` apart.
pub(super) fn within(error_bound: f64) -> impl Fn(Aabb, Aabb) -> bool {
    move |a, b| AabbDifference::between(a, b).distance_to(DVec2::ZERO) <= error_bound
}
