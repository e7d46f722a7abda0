//! The one slow, exact routine that decides hit or miss for every pair of shapes.

use std::ops::Range;

use crate::math::Vec2;
use crate::math::predicates::{Edge, Reach};
use crate::shape::{Aabb, Core, View};

/// Runs of edges this short are tested edge by edge.
const SHORT_RUN: usize = 8;

/// Two shapes touch when one holds a point of the other, or two edges come within their radii.
#[inline(never)]
pub(super) fn touches(a: View<'_>, b: View<'_>) -> bool {
    let Some((a, b)) = Core::of(a).zip(Core::of(b)) else { return false };
    let (run_a, run_b) = (Run::new(&a, 0..a.len()), Run::new(&b, 0..b.len()));
    let reach = Reach(a.radius, b.radius);
    near(run_a.bounds, run_b.bounds, reach)
        && (run_a.meets(&run_b, reach)
            || a.winds_around(b.vertex(0))
            || b.winds_around(a.vertex(0)))
}

/// False only if the boxes are further apart than `reach`: rounding never reverses an order.
#[inline]
fn near(a: Aabb, b: Aabb, reach: Reach) -> bool {
    (a.min - b.max).max(b.min - a.max).all_le(Vec2::splat(reach.0 + reach.1))
}

/// Consecutive edges of one shape.
struct Run<'a> {
    core: &'a Core<'a>,
    edges: Range<usize>,
    bounds: Aabb,
}

impl<'a> Run<'a> {
    fn new(core: &'a Core<'a>, edges: Range<usize>) -> Self {
        Self { core, bounds: core.bounds_of(edges.clone()), edges }
    }

    /// Halving the longer run spares two large polygons most of their pairs of edges.
    fn meets(&self, other: &Self, reach: Reach) -> bool {
        let (long, short) =
            if self.edges.len() >= other.edges.len() { (self, other) } else { (other, self) };
        let Range { start, end } = long.edges;
        if end - start <= SHORT_RUN {
            return long.core.edges(start..end).any(|edge| short.meets_edge(edge, reach));
        }
        let middle = start.midpoint(end);
        [start..middle, middle..end].into_iter().any(|half| {
            let half = Self::new(long.core, half);
            near(half.bounds, short.bounds, reach) && half.meets(short, reach)
        })
    }

    /// Every end of an edge starts the next one, so only starts need testing.
    fn meets_edge(&self, edge: Edge, reach: Reach) -> bool {
        let bounds_of = |edge: Edge| Aabb::around(edge.start, [edge.end]);
        let passes = |edge: Edge, point: Vec2| {
            near(bounds_of(edge), Aabb::around(point, []), reach) && edge.comes_within(point, reach)
        };
        near(self.bounds, bounds_of(edge), reach)
            && self.core.edges(self.edges.clone()).any(|own| {
                near(bounds_of(own), bounds_of(edge), reach)
                    && (passes(own, edge.start) || passes(edge, own.start) || own.crosses(edge))
            })
    }
}
