//! Small convex polygons and half-planes in `f64`, on the stack.

use crate::math::DVec2;
use crate::math::float::{fast_max, fast_min};

/// The points `x` with `x · normal <= offset`. The normal is a unit vector.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HalfPlane {
    pub(crate) normal: DVec2,
    pub(crate) offset: f64,
}

impl HalfPlane {
    /// The half-plane to the left of a directed line, or `None` if the points are within `min_length`.
    #[inline]
    pub(super) fn left_of(start: DVec2, end: DVec2, min_length: f64) -> Option<Self> {
        let length = (end - start).length();
        (length > min_length).then(|| {
            let normal = (start - end).perp() / length;
            Self { normal, offset: start.dot(normal) }
        })
    }

    /// How far a point is inside. It is negative outside.
    #[inline(always)]
    pub(super) fn depth(&self, point: DVec2) -> f64 {
        self.offset - point.dot(self.normal)
    }
}

/// How far a point is inside all of the half-planes.
#[inline]
pub(super) fn depth_in(planes: &[HalfPlane], point: DVec2) -> f64 {
    planes.iter().fold(f64::INFINITY, |depth, plane| fast_min(plane.depth(point), depth))
}

/// The fractions of a segment between which it is more than `margin` inside all of the half-planes.
#[inline]
pub(super) fn clip_segment(
    planes: &[HalfPlane],
    [start, end]: [DVec2; 2],
    margin: f64,
) -> Option<[f64; 2]> {
    let (mut enter, mut leave) = (0.0, 1.0);
    for plane in planes {
        let (first, last) = (plane.depth(start) - margin, plane.depth(end) - margin);
        match (first > 0.0, last > 0.0) {
            (true, true) => {}
            (false, false) => return None,
            (false, true) => enter = fast_max(first / (first - last), enter),
            (true, false) => leave = fast_min(first / (first - last), leave),
        }
    }
    (enter <= leave).then_some([enter, leave])
}

/// A convex polygon, wound in the direction of positive angles.
pub(crate) struct ConvexPolygon {
    vertices: [DVec2; Self::CAPACITY],
    /// Each belongs to the edge that starts at the vertex with its index.
    planes: [HalfPlane; Self::CAPACITY],
    len: usize,
}

impl ConvexPolygon {
    pub(super) const CAPACITY: usize = 24;

    /// Vertices within `min_edge` of the one before are dropped, since the edge's normal would be noise.
    pub(super) fn new(points: impl IntoIterator<Item = DVec2>, min_edge: f64) -> Self {
        let mut polygon =
            Self { vertices: [DVec2::ZERO; _], planes: [HalfPlane::default(); _], len: 0 };
        let mut points = points.into_iter().take(Self::CAPACITY);
        let Some(first) = points.next() else { return polygon };
        let mut start = first;
        for end in points.chain([first]) {
            if let Some(plane) = HalfPlane::left_of(start, end, min_edge) {
                (polygon.vertices[polygon.len], polygon.planes[polygon.len]) = (start, plane);
                (start, polygon.len) = (end, polygon.len + 1);
            }
        }
        polygon
    }

    pub(crate) fn square(center: DVec2, half_side: f64) -> Self {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        Self::new(corners.map(|[x, y]| center + DVec2 { x, y } * half_side), 0.0)
    }

    #[inline]
    pub(super) fn vertices(&self) -> &[DVec2] {
        &self.vertices[..self.len]
    }

    #[inline]
    pub(super) fn planes(&self) -> &[HalfPlane] {
        &self.planes[..self.len]
    }

    /// Whether a point is more than `margin` inside.
    #[inline]
    pub(super) fn contains(&self, point: DVec2, margin: f64) -> bool {
        self.len > 2 && depth_in(self.planes(), point) > margin
    }

    /// The edge by which the ray from the origin through `point` leaves, and where. The point is inside.
    #[inline]
    pub(super) fn exit(&self, point: DVec2) -> (usize, DVec2) {
        // The factor by which the point is scaled, as a numerator and a denominator.
        let (mut edge, mut factor) = (0, (1.0, 0.0));
        for (index, plane) in self.planes().iter().enumerate() {
            let rate = point.dot(plane.normal);
            if rate > 0.0 && plane.offset * factor.1 < factor.0 * rate {
                (edge, factor) = (index, (plane.offset, rate));
            }
        }
        (
            edge,
            if factor.0 > factor.1 && factor.1 > 0.0 {
                point * (factor.0 / factor.1)
            } else {
                point
            },
        )
    }

    /// The part inside a half-plane (Sutherland and Hodgman). If that has one vertex too many, the
    /// flattest corner is cut off, so the result is never too large.
    pub(super) fn clipped(&self, plane: HalfPlane, min_edge: f64) -> Self {
        let (mut points, mut len) = ([DVec2::ZERO; 2 * Self::CAPACITY], 0);
        for (index, &start) in self.vertices().iter().enumerate() {
            let end = self.vertices[(index + 1) % self.len];
            let (first, last) = (plane.depth(start), plane.depth(end));
            if first >= 0.0 {
                (points[len], len) = (start, len + 1);
            }
            if (first >= 0.0) != (last >= 0.0) {
                (points[len], len) = (start + (end - start) * (first / (first - last)), len + 1);
            }
        }
        let area = |index: usize| {
            let [before, after] = [len - 1, 1].map(|step| points[(index + step) % len]);
            (points[index] - before).cross(after - before)
        };
        let is_over = len > Self::CAPACITY;
        let dropped = (0..len).filter(|_| is_over).min_by(|&p, &q| area(p).total_cmp(&area(q)));
        Self::new(
            (0..len).filter(|&index| Some(index) != dropped).map(|index| points[index]),
            min_edge,
        )
    }
}
