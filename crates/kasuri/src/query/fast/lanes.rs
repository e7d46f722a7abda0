//! Four edges at a time, in `f32` SIMD lanes, for the overlap filters.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i32x4};

use crate::math::Vec2;
use crate::shape::{Circle, PolygonRef};

/// Four points, one in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Vec2x4<S: Simd> {
    pub(crate) x: f32x4<S>,
    pub(crate) y: f32x4<S>,
}

impl<S: Simd> Vec2x4<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, [a, b, c, d]: [Vec2; 4]) -> Self {
        Self { x: [a.x, b.x, c.x, d.x].simd_into(simd), y: [a.y, b.y, c.y, d.y].simd_into(simd) }
    }

    #[inline(always)]
    pub(crate) fn splat(simd: S, point: Vec2) -> Self {
        Self { x: f32x4::splat(simd, point.x), y: f32x4::splat(simd, point.y) }
    }

    #[inline(always)]
    pub(crate) fn lane(self, lane: usize) -> Vec2 {
        Vec2::new(self.x[lane], self.y[lane])
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32x4<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    fn cross(self, other: Self) -> f32x4<S> {
        self.x * other.y - self.y * other.x
    }
}

/// Four edges, one in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Edgex4<S: Simd> {
    pub(crate) start: Vec2x4<S>,
    pub(crate) end: Vec2x4<S>,
}

impl<S: Simd> Edgex4<S> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, start: Vec2, end: Vec2) -> Self {
        Self { start: Vec2x4::splat(simd, start), end: Vec2x4::splat(simd, end) }
    }

    /// The squared distance from each edge to the point in its lane.
    #[inline(always)]
    pub(crate) fn distance_squared(self, points: Vec2x4<S>) -> f32x4<S> {
        let (along, to_point) = (self.end.minus(self.start), points.minus(self.start));
        let fraction =
            (to_point.dot(along) / (along.dot(along) + f32::MIN_POSITIVE)).max(0.0).min(1.0);
        let offset =
            Vec2x4 { x: to_point.x - along.x * fraction, y: to_point.y - along.y * fraction };
        offset.dot(offset)
    }

    /// A signed area that is negative where two edges cross, and positive where one is completely on
    /// one side of the other.
    #[inline(always)]
    pub(crate) fn separation(self, other: Self) -> f32x4<S> {
        let (own, others) = (self.end.minus(self.start), other.end.minus(other.start));
        let (starts, ends) = (other.start.minus(self.start), other.end.minus(self.end));
        let middles = Vec2x4 { x: starts.x + ends.x, y: starts.y + ends.y };
        middles.cross(own).abs().max(middles.cross(others).abs()) - own.cross(others).abs()
    }
}

/// A winding number that is being summed over the edges of a ring.
#[derive(Clone, Copy)]
pub(crate) struct Winding<S: Simd> {
    point: Vec2x4<S>,
    count: i32x4<S>,
    /// The smallest cross product that has decided a side.
    weakest: f32x4<S>,
}

impl<S: Simd> Winding<S> {
    #[inline(always)]
    pub(crate) fn around(simd: S, point: Vec2) -> Self {
        let (count, weakest) = (i32x4::splat(simd, 0), f32x4::splat(simd, 1.0));
        Self { point: Vec2x4::splat(simd, point), count, weakest }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, edges: Edgex4<S>) {
        let side = edges.end.minus(edges.start).cross(self.point.minus(edges.start));
        let start_below = edges.start.y.simd_le(self.point.y);
        let passes = start_below ^ edges.end.y.simd_le(self.point.y);
        // An edge that crosses the point's horizontal line adds half a revolution, signed by the
        // point's side.
        self.count += passes.to_vector() & (side.simd_lt(0.0).to_vector() | 1);
        self.weakest = passes.select(self.weakest.min(side.abs()), self.weakest);
    }

    /// Whether the point is inside, and whether no product underflowed. The first result is reliable if
    /// the second is true and the point is further from the ring than the error bound.
    #[inline(always)]
    pub(crate) fn finish(self) -> (bool, bool) {
        (self.count.reduce_sum() != 0, self.weakest.simd_ge(f32::MIN_POSITIVE).all_true())
    }
}

/// A closed outline, read four edges at a time.
pub(crate) trait SimdRing<S: Simd>: Copy {
    /// The number of edges. The last group is padded with edges of zero length.
    fn edge_count(&self) -> usize;
    fn group(&self, simd: S, index: usize) -> Edgex4<S>;
    fn bounding_circle(&self) -> RingBounds;
}

/// A circle that contains a whole shape, and the size of the numbers that are rounded while reading its
/// vertices. Any NaN in the shape appears in the circle.
pub(crate) type RingBounds = (Circle, f32);

#[inline(always)]
pub(crate) fn polygon_bounds(polygon: &PolygonRef<'_>) -> RingBounds {
    let (Circle { center, radius }, pose) = (polygon.local_bounding_circle(), polygon.pose);
    let rounded = pose.position.l1_norm() + center.l1_norm() + 2.0 * radius;
    (Circle { center: pose.rotation.rotate_inexact(center) + pose.position, radius }, rounded)
}

/// The four edges of a box.
impl<S: Simd> SimdRing<S> for Vec2x4<S> {
    #[inline(always)]
    fn edge_count(&self) -> usize {
        4
    }

    #[inline(always)]
    fn group(&self, _: S, _: usize) -> Edgex4<S> {
        let end =
            Self { x: self.x.rotate_elements_left::<1>(), y: self.y.rotate_elements_left::<1>() };
        Edgex4 { start: *self, end }
    }

    #[inline(always)]
    fn bounding_circle(&self) -> RingBounds {
        let edges = self.group(self.x.simd, 0);
        let sides = edges.end.minus(edges.start);
        (Circle::new(self.lane(0), (sides.x.abs() + sides.y.abs()).reduce_sum() * 0.5), 0.0)
    }
}

/// A polygon is transformed in plain `f32` here. That is faster than the exact transform, and the error
/// bound covers the difference.
impl<S: Simd> SimdRing<S> for PolygonRef<'_> {
    #[inline(always)]
    fn edge_count(&self) -> usize {
        self.columns().2
    }

    #[inline(always)]
    fn group(&self, simd: S, index: usize) -> Edgex4<S> {
        let (xs, ys, _) = self.columns();
        let (xs, ys) = (&xs[4 * index..][..5], &ys[4 * index..][..5]);
        let (direction, position) = (self.pose.rotation.direction(), self.pose.position);
        let transform = |from: usize| {
            let x = f32x4::from_slice(simd, &xs[from..from + 4]);
            let y = f32x4::from_slice(simd, &ys[from..from + 4]);
            Vec2x4 {
                x: x * direction.x - y * direction.y + position.x,
                y: y * direction.x + x * direction.y + position.y,
            }
        };
        Edgex4 { start: transform(0), end: transform(1) }
    }

    #[inline(always)]
    fn bounding_circle(&self) -> RingBounds {
        polygon_bounds(self)
    }
}
