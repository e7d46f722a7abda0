//! Every shape but the curved ones as a closed ring of points with a radius around it.

use std::cmp::Ordering;
use std::ops::Range;

use super::{Aabb, PolygonView, View};
use crate::math::order::greater;
use crate::math::predicates::Edge;
use crate::math::{DVec2, Vec2};

/// A ring of up to this many vertices is placed once, and a larger one as it is read.
const FEW: usize = 8;

/// A valid shape, reduced to what the queries' general routines need.
///
/// A point is a ring of one vertex, and a segment a ring of two that runs there and back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Core<'a> {
    few: [Vec2; FEW],
    many: Option<PolygonView<'a>>,
    len: usize,
    pub(crate) radius: f32,
}

impl<'a> Core<'a> {
    /// `None` for a curved shape, and for one with a NaN, an infinity or a negative size.
    #[inline(always)]
    pub(crate) fn of(shape: View<'a>) -> Option<Self> {
        let (core, size_is_valid) = match shape {
            View::Point(point) => (Self::point(point.at), true),
            View::Circle(circle) => (Self::through([circle.center], circle.radius), true),
            View::Segment(line) => (Self::through([line.a, line.b], 0.0), true),
            View::Capsule(line) => (Self::through([line.a, line.b], line.radius), true),
            View::Aabb(aabb) => (Self::through(aabb.corners(), 0.0), aabb.is_valid()),
            View::Obb(obb) => (Self::through(obb.corners(), 0.0), obb.has_valid_size()),
            View::Polygon(polygon) => (Self::polygon(polygon), true),
            View::Ellipse(_) | View::Sector(_) | View::Beam(_) => return None,
        };
        let valid = size_is_valid & (0.0..=f32::MAX).contains(&core.radius);
        core.fold(valid, |all, vertex| all & vertex.is_finite()).then_some(core)
    }

    #[inline(always)]
    fn through<const LEN: usize>(points: [Vec2; LEN], radius: f32) -> Self {
        let mut few = [Vec2::ZERO; FEW];
        few[..LEN].copy_from_slice(&points);
        Self { few, many: None, len: LEN, radius }
    }

    #[inline(always)]
    fn polygon(polygon: PolygonView<'a>) -> Self {
        let (mut few, len) = ([Vec2::ZERO; FEW], polygon.len());
        few.iter_mut().zip(polygon.points()).for_each(|(place, point)| *place = point);
        Self { few, many: (len > FEW).then_some(polygon), len, radius: 0.0 }
    }

    #[inline]
    pub(crate) fn point(at: Vec2) -> Self {
        Self::through([at], 0.0)
    }

    #[inline]
    pub(crate) fn segment(edge: Edge) -> Self {
        Self::through([edge.start, edge.end], 0.0)
    }

    /// The number of vertices, which is also the number of edges.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn vertex(&self, index: usize) -> Vec2 {
        match &self.many {
            None => self.few[index % FEW],
            Some(polygon) => polygon.point(index),
        }
    }

    #[inline(always)]
    fn after(&self, index: usize) -> Vec2 {
        self.vertex(if index + 1 == self.len { 0 } else { index + 1 })
    }

    /// The vertices before and after one.
    #[inline]
    pub(crate) fn neighbours(&self, index: usize) -> [Vec2; 2] {
        [self.vertex(index.checked_sub(1).unwrap_or(self.len - 1)), self.after(index)]
    }

    /// Folds over all vertices.
    #[inline(always)]
    pub(crate) fn fold<T>(&self, start: T, step: impl FnMut(T, Vec2) -> T) -> T {
        match &self.many {
            None => self.few.iter().take(self.len).copied().fold(start, step),
            Some(polygon) => polygon.points().fold(start, step),
        }
    }

    /// The offset from the first vertex to the one that lies furthest along a direction.
    #[inline]
    pub(crate) fn support(&self, direction: DVec2) -> DVec2 {
        let anchor = self.vertex(0);
        let (mut index, mut best, mut max) = (0, 0, 0.0);
        self.fold((), |(), vertex| {
            let height = DVec2::between(anchor, vertex).dot(direction);
            best = std::hint::select_unpredictable(height > max, index, best);
            (index, max) = (index + 1, greater(height, max));
        });
        DVec2::between(anchor, self.vertex(best))
    }

    /// The edge that starts at a vertex.
    #[inline(always)]
    pub(crate) fn edge(&self, index: usize) -> Edge {
        Edge::new(self.vertex(index), self.after(index))
    }

    #[inline(always)]
    pub(crate) fn edges(&self, range: Range<usize>) -> impl Iterator<Item = Edge> {
        range.map(|index| self.edge(index))
    }

    /// Numbered edges, without a segment's way back.
    #[inline(always)]
    pub(crate) fn distinct_edges(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = (usize, Edge)> {
        (range.start..if self.len == 2 { 1 } else { range.end })
            .map(|index| (index, self.edge(index)))
    }

    /// The bounds of the ring, without the radius.
    #[inline(always)]
    pub(crate) fn bounds(&self) -> Aabb {
        self.fold(Aabb::around(self.vertex(0), []), Aabb::including)
    }

    /// The bounds of a run of edges, without the radius.
    #[inline]
    pub(crate) fn bounds_of(&self, range: Range<usize>) -> Aabb {
        Aabb::around(self.vertex(range.start), range.map(|index| self.after(index)))
    }

    /// Whether the ring winds around `point`. On the ring itself the answer may be either.
    pub(crate) fn winds_around(&self, point: Vec2) -> bool {
        self.winds(|vertex| vertex.y <= point.y, |edge| edge.side_of(point))
    }

    /// Whether the ring winds around a point, from which vertices lie at or below it and which
    /// side of an edge it is on.
    #[inline]
    pub(crate) fn winds(
        &self,
        is_below: impl Fn(Vec2) -> bool,
        side: impl Fn(Edge) -> Ordering,
    ) -> bool {
        let (mut winding, mut start) = (0, self.vertex(self.len - 1));
        self.fold(is_below(start), |start_below, end| {
            let (edge, end_below) =
                (Edge::new(std::mem::replace(&mut start, end), end), is_below(end));
            if self.len > 2 {
                winding += Self::crossing([start_below, end_below], || side(edge));
            }
            end_below
        });
        winding != 0
    }

    /// What an edge adds to the winding, from whether its ends lie at or below the point, and which
    /// side of it the point is on.
    #[inline(always)]
    pub(crate) fn crossing(ends_below: [bool; 2], side: impl FnOnce() -> Ordering) -> i32 {
        match ends_below {
            [true, false] => i32::from(side().is_gt()),
            [false, true] => -i32::from(side().is_lt()),
            _ => 0,
        }
    }

    /// 1 if the ring mostly runs in the direction of positive angles, and otherwise -1.
    pub(crate) fn turn(&self) -> f64 {
        let from_first = |vertex: Vec2| DVec2::between(self.vertex(0), vertex);
        let area: f64 = self
            .edges(0..self.len)
            .map(|edge| from_first(edge.start).cross(from_first(edge.end)))
            .sum();
        if area < 0.0 { -1.0 } else { 1.0 }
    }

    /// The same as [`turn`](Self::turn) if the ring is convex, and otherwise `None`. Placing can
    /// dent a polygon, so this is asked of the placed points.
    #[inline]
    pub(crate) fn convex_turn(&self) -> Option<f64> {
        if self.len <= 2 {
            return Some(1.0);
        }
        let backwards = |step: DVec2| (step.x < 0.0) | ((step.x == 0.0) & (step.y < 0.0));
        let steps = || {
            (0..self.len).map(|index| self.edge(index).along()).filter(|&step| step != DVec2::ZERO)
        };
        let mut previous = steps().next_back().unwrap_or_default();
        let (mut left, mut right, mut reversals) = (false, false, 0);
        for step in steps() {
            (left, right) =
                (left | (previous.cross(step) > 0.0), right | (previous.cross(step) < 0.0));
            reversals += u32::from(backwards(previous) != backwards(step));
            previous = step;
        }
        // A ring on one line is convex however often it doubles back.
        (!(left | right) || (left != right && reversals <= 2)).then_some(if right {
            -1.0
        } else {
            1.0
        })
    }
}
