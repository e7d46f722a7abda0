//! The nearest points of two outlines that do not cross.

use std::hint::select_unpredictable;
use std::ops::{ControlFlow, Range};

use super::runs::{Offsets, Search};
use crate::math::predicates::Edge;
use crate::math::{DVec2, Vec2};
use crate::shape::{Aabb, Core};

/// A point on each outline.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) on_a: DVec2,
    /// From `on_a` to the point on the other.
    pub(super) offset: DVec2,
}

impl Link {
    #[inline]
    pub(super) fn reversed(self) -> Self {
        Self { on_a: self.on_a + self.offset, offset: -self.offset }
    }
}

/// The shortest way from `point` to `edge`. Beside the edge it is square to it, however short.
#[inline(always)]
pub(super) fn offset_to(point: Vec2, edge: Edge) -> DVec2 {
    let (to_start, along) = (DVec2::between(point, edge.start), edge.along());
    let (past_start, length_squared) = (-to_start.dot(along), along.dot(along));
    let square = along.left() * (along.cross(to_start) / length_squared);
    let to_end = select_unpredictable(past_start <= 0.0, to_start, DVec2::between(point, edge.end));
    select_unpredictable((past_start > 0.0) & (past_start < length_squared), square, to_end)
}

/// The squared length of [`offset_to`].
#[inline(always)]
fn distance_squared(point: Vec2, edge: Edge) -> f64 {
    let (to_start, along) = (DVec2::between(point, edge.start), edge.along());
    let share = -to_start.dot(along) / (along.dot(along) + f64::MIN_POSITIVE);
    let offset = to_start + along * share.clamp(0.0, 1.0);
    offset.dot(offset)
}

/// The nearest points, ignoring the radii.
#[inline]
pub(super) fn nearest(a: &Core<'_>, b: &Core<'_>) -> Link {
    let mut search = Nearest { a, b, squared: f64::INFINITY, vertex: 0, edge: 0, from_b: false };
    search.run(a, b);
    let (vertices, edges) = if search.from_b { (b, a) } else { (a, b) };
    let point = vertices.vertex(search.vertex);
    let link = Link { on_a: point.into(), offset: offset_to(point, edges.edge(search.edge)) };
    if search.from_b { link.reversed() } else { link }
}

/// The best vertex of one shape and edge of the other so far.
struct Nearest<'a> {
    a: &'a Core<'a>,
    b: &'a Core<'a>,
    squared: f64,
    vertex: usize,
    edge: usize,
    from_b: bool,
}

impl Nearest<'_> {
    #[inline(always)]
    fn try_all(&mut self, from_b: bool, vertices: Range<usize>, edges: Range<usize>) {
        let (own, other) = if from_b { (self.b, self.a) } else { (self.a, self.b) };
        let mut best = (self.squared, 0, 0);
        for (index, edge) in other.distinct_edges(edges) {
            for vertex in vertices.clone() {
                let squared = distance_squared(own.vertex(vertex), edge);
                best = select_unpredictable(squared < best.0, (squared, vertex, index), best);
            }
        }
        if best.0 < self.squared {
            (self.squared, self.vertex, self.edge, self.from_b) = (best.0, best.1, best.2, from_b);
        }
    }
}

impl Search for Nearest<'_> {
    fn rank(&self, a: Aabb, b: Aabb) -> Option<f64> {
        Some(Offsets::between(a, b).distance_to(DVec2::ZERO))
            .filter(|apart| apart * apart < self.squared)
    }

    #[inline]
    fn visit(&mut self, a: Range<usize>, b: Range<usize>) -> ControlFlow<()> {
        let (from_a, from_b) = super::vertex_sides(self.a, self.b);
        if from_a {
            self.try_all(false, a.clone(), b.clone());
        }
        if from_b {
            self.try_all(true, b, a);
        }
        ControlFlow::Continue(())
    }
}
