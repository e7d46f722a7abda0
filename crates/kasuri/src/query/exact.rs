//! The slow, exact routines that decide for every pair of shapes: whether they touch, and whether
//! they do more than touch.

use std::cmp::Ordering;
use std::ops::{ControlFlow, Range};

use super::runs::{Offsets, Search};
use crate::math::exact::Polynomial;
use crate::math::predicates::{Dot, Edge, Length, Reach};
use crate::math::{DVec2, Motion, Vec2};
use crate::shape::{Aabb, Core, View};

/// Far more than the rounding of a few `f64` operations, as a share of the lengths in them.
const ROUNDING: f64 = 1e-12;
/// Far more than the error in the direction of a motion.
const HEADING_ERROR: f64 = 1e-7;

#[inline(never)]
pub(super) fn touches(a: View<'_>, b: View<'_>) -> bool {
    Core::of(a)
        .zip(Core::of(b))
        .is_some_and(|(a, b)| cores_touch(&a, &b, Reach(a.radius, b.radius)))
}

/// Two shapes touch when one holds a point of the other, or two edges come within their radii.
pub(super) fn cores_touch(a: &Core<'_>, b: &Core<'_>, reach: impl Length) -> bool {
    // Rounding never reverses an order, so this is false only for boxes that are too far apart.
    let near =
        |a: Aabb, b: Aabb| (a.min - b.max).max(b.min - a.max).all_le(Vec2::splat(reach.rounded()));
    let passes = |edge: Edge, point: Vec2| {
        near(bounds_of(edge), Aabb::around(point, [])) && edge.distance_to(point, reach).is_le()
    };
    // Every end of an edge starts the next one, so only starts need testing.
    let meet = |own: Edge, other: Edge| {
        passes(own, other.start) || passes(other, own.start) || own.crosses(other)
    };
    near(a.bounds(), b.bounds())
        && (any_edges(a, b, near, meet)
            || a.winds_around(b.vertex(0))
            || b.winds_around(a.vertex(0)))
}

/// Whether rings that start out of reach of each other come within it, while `a` moves.
pub(super) fn cores_pass(a: &Core<'_>, b: &Core<'_>, motion: &Motion, reach: impl Length) -> bool {
    let (vector, back) = (motion.vector(), motion.reversed());
    let Some(direction) = vector.unit() else { return false };
    let near = |a: Aabb, b: Aabb| {
        let (offsets, reach) = (Offsets::between(a, b), f64::from(reach.rounded().next_up()));
        let passage =
            offsets.passage(direction, reach + HEADING_ERROR * (offsets.extent() + reach));
        passage.is_some_and(|(first, last)| last >= 0.0 && first <= vector.taxicab())
    };
    let passes = |motion: &Motion, point: Vec2, edge: Edge| {
        motion.path(point).comes_near(motion.edge(edge, false), reach)
    };
    any_edges(a, b, near, |own, other| {
        passes(motion, own.start, other) || passes(&back, other.start, own)
    })
}

/// Whether the shapes overlap by more than a touch.
pub(super) fn penetrate(a: &Core<'_>, b: &Core<'_>) -> bool {
    let reach = Reach(a.radius, b.radius);
    let near = |a: Aabb, b: Aabb| {
        let offsets = Offsets::between(b, a);
        offsets.distance_to(DVec2::ZERO)
            <= reach.sum() + ROUNDING * (offsets.extent() + reach.sum())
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
    // If the outlines do not touch, one vertex tells whether a shape is inside the other.
    let holds_vertex = |host: &Core<'_>, vertex: Vec2| {
        holds_beside(host, vertex, Edge::new(vertex, vertex), Ordering::Equal)
    };
    any_edges(a, b, near, overlap_at)
        || (!outlines_touch && (holds_vertex(a, b.vertex(0)) || holds_vertex(b, a.vertex(0))))
}

/// Whether an edge of `own`, going on from a point on both outlines, is inside `other` or has the
/// inside of both on one hand.
fn goes_into(own: &Core<'_>, other: &Core<'_>, from: Vec2, edge: Edge) -> bool {
    if !Edge::new(from, edge.end).has_length() {
        return false;
    }
    let hands = [Ordering::Greater, Ordering::Less];
    let inside = hands.map(|hand| holds_beside(other, from, edge, hand));
    inside == [true; 2]
        || hands
            .into_iter()
            .zip(inside)
            .any(|(hand, inside)| inside && holds_beside(own, from, edge, hand))
}

/// Whether a ring winds around the point that lies an infinitesimal step from `from` along `way`, and a
/// far smaller step from there to one `hand`.
fn holds_beside(ring: &Core<'_>, from: Vec2, way: Edge, hand: Ordering) -> bool {
    let times_hand = |sign: Ordering| if hand.is_lt() { sign.reverse() } else { sign };
    let rise = way.sign_on(1).then_with(|| times_hand(way.sign_on(0)));
    ring.winds(
        |vertex| Edge::new(vertex, from).sign_on(1).then(rise).is_ge(),
        |edge| {
            edge.side_of(from)
                .then_with(|| edge.turn_to(way))
                .then_with(|| times_hand(Dot(edge, way).sign()))
        },
    )
}

#[inline]
pub(super) fn bounds_of(edge: Edge) -> Aabb {
    Aabb::around(edge.start, [edge.end])
}

/// Whether `test` holds for some edge of each shape whose bounds are `near`.
pub(super) fn any_edges(
    a: &Core<'_>,
    b: &Core<'_>,
    near: impl Fn(Aabb, Aabb) -> bool,
    test: impl FnMut(Edge, Edge) -> bool,
) -> bool {
    struct AnyEdges<'a, N, T>(&'a Core<'a>, &'a Core<'a>, N, T);

    impl<N: Fn(Aabb, Aabb) -> bool, T: FnMut(Edge, Edge) -> bool> Search for AnyEdges<'_, N, T> {
        fn rank(&self, a: Aabb, b: Aabb) -> Option<f64> {
            self.2(a, b).then_some(0.0)
        }

        fn visit(&mut self, run_a: Range<usize>, run_b: Range<usize>) -> ControlFlow<()> {
            let Self(a, b, near, test) = self;
            let others = b.bounds_of(run_b.clone());
            let found = a.edges(run_a).filter(|&own| near(bounds_of(own), others)).any(|own| {
                b.edges(run_b.clone())
                    .any(|other| near(bounds_of(own), bounds_of(other)) && test(own, other))
            });
            if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }
    }

    AnyEdges(a, b, near, test).run(a, b)
}

/// Whether two shapes' boxes are no more than `slack` apart.
pub(super) fn within(slack: f64) -> impl Fn(Aabb, Aabb) -> bool {
    move |a, b| Offsets::between(a, b).distance_to(DVec2::ZERO) <= slack
}
