//! Every shape as a closed ring of points with a radius around it.

use std::ops::Range;

use super::{Aabb, PolygonView, View};
use crate::math::Vec2;
use crate::math::predicates::Edge;

/// A valid shape, reduced to what exact routines need.
///
/// A point is a ring of one vertex, and a segment a ring of two that runs there and back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Core<'a> {
    vertices: Vertices<'a>,
    len: usize,
    pub(crate) radius: f32,
}

#[derive(Clone, Copy, Debug)]
enum Vertices<'a> {
    Few([Vec2; 4]),
    Polygon(PolygonView<'a>),
}

impl<'a> Core<'a> {
    /// `None` for a shape with a NaN, an infinity or a negative size.
    #[inline]
    pub(crate) fn of(shape: View<'a>) -> Option<Self> {
        let few = |points: [Vec2; 4], len: usize, radius: f32| {
            let valid =
                points.iter().all(|point| point.is_finite()) && (0.0..=f32::MAX).contains(&radius);
            valid.then_some(Self { vertices: Vertices::Few(points), len, radius })
        };
        match shape {
            View::Point(point) => few([point.at; 4], 1, 0.0),
            View::Circle(circle) => few([circle.center; 4], 1, circle.radius),
            View::Segment(line) => few([line.a, line.b, line.a, line.b], 2, 0.0),
            View::Capsule(line) => few([line.a, line.b, line.a, line.b], 2, line.radius),
            View::Aabb(aabb) => few(aabb.corners(), 4, 0.0).filter(|_| aabb.is_valid()),
            View::Obb(obb) => few(obb.corners(), 4, 0.0).filter(|_| obb.has_valid_size()),
            View::Polygon(polygon) => polygon.points().all(Vec2::is_finite).then(|| Self {
                vertices: Vertices::Polygon(polygon),
                len: polygon.len(),
                radius: 0.0,
            }),
        }
    }

    /// The number of vertices, which is also the number of edges.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The vertex at `index`. One past the last is the first again.
    #[inline]
    pub(crate) fn vertex(&self, index: usize) -> Vec2 {
        let index = if index == self.len { 0 } else { index };
        match &self.vertices {
            Vertices::Few(points) => points[index % 4],
            Vertices::Polygon(polygon) => polygon.point(index),
        }
    }

    #[inline]
    pub(crate) fn edges(&self, range: Range<usize>) -> impl Iterator<Item = Edge> {
        let mut start = self.vertex(range.start);
        range.map(move |index| {
            let edge = Edge::new(start, self.vertex(index + 1));
            start = edge.end;
            edge
        })
    }

    /// The bounds of a run of edges, without the radius.
    #[inline]
    pub(crate) fn bounds_of(&self, range: Range<usize>) -> Aabb {
        Aabb::around(self.vertex(range.start), range.map(|index| self.vertex(index + 1)))
    }

    /// Whether the ring winds around `point`. On the ring itself the answer may be either.
    pub(crate) fn winds_around(&self, point: Vec2) -> bool {
        let crossing = |edge: Edge| match (edge.start.y <= point.y, edge.end.y <= point.y) {
            (true, false) => i32::from(edge.side_of(point).is_gt()),
            (false, true) => -i32::from(edge.side_of(point).is_lt()),
            _ => 0,
        };
        self.len > 2 && self.edges(0..self.len).map(crossing).sum::<i32>() != 0
    }
}
