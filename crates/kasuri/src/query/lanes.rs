//! Four edges at a time, in `f32`, for the filters.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i32x4};

use crate::math::Vec2;
use crate::shape::{Circle, PolygonView};

/// Four points.
#[derive(Clone, Copy)]
pub(super) struct Points<S: Simd> {
    pub(super) x: f32x4<S>,
    pub(super) y: f32x4<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, [a, b, c, d]: [Vec2; 4]) -> Self {
        Self { x: [a.x, b.x, c.x, d.x].simd_into(simd), y: [a.y, b.y, c.y, d.y].simd_into(simd) }
    }

    #[inline(always)]
    pub(super) fn splat(simd: S, point: Vec2) -> Self {
        Self { x: f32x4::splat(simd, point.x), y: f32x4::splat(simd, point.y) }
    }

    #[inline(always)]
    pub(super) fn lane(self, lane: usize) -> Vec2 {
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

/// Four edges.
#[derive(Clone, Copy)]
pub(super) struct Edges<S: Simd> {
    pub(super) start: Points<S>,
    pub(super) end: Points<S>,
}

impl<S: Simd> Edges<S> {
    #[inline(always)]
    pub(super) fn splat(simd: S, start: Vec2, end: Vec2) -> Self {
        Self { start: Points::splat(simd, start), end: Points::splat(simd, end) }
    }

    /// The squared distance from each edge to its point.
    #[inline(always)]
    pub(super) fn distance_squared(self, points: Points<S>) -> f32x4<S> {
        let (along, to_point) = (self.end.minus(self.start), points.minus(self.start));
        let share =
            (to_point.dot(along) / (along.dot(along) + f32::MIN_POSITIVE)).max(0.0).min(1.0);
        let offset = Points { x: to_point.x - along.x * share, y: to_point.y - along.y * share };
        offset.dot(offset)
    }

    /// An area that is negative where two edges cross, and positive where one lies wholly to one
    /// side of the other.
    #[inline(always)]
    pub(super) fn separation(self, other: Self) -> f32x4<S> {
        let (own, others) = (self.end.minus(self.start), other.end.minus(other.start));
        let (starts, ends) = (other.start.minus(self.start), other.end.minus(self.end));
        let middles = Points { x: starts.x + ends.x, y: starts.y + ends.y };
        middles.cross(own).abs().max(middles.cross(others).abs()) - own.cross(others).abs()
    }
}

/// A winding number being summed over the edges of a ring.
#[derive(Clone, Copy)]
pub(super) struct Winding<S: Simd> {
    point: Points<S>,
    count: i32x4<S>,
    /// The least product that decided a side.
    weakest: f32x4<S>,
}

impl<S: Simd> Winding<S> {
    #[inline(always)]
    pub(super) fn around(simd: S, point: Vec2) -> Self {
        let (count, weakest) = (i32x4::splat(simd, 0), f32x4::splat(simd, 1.0));
        Self { point: Points::splat(simd, point), count, weakest }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, edges: Edges<S>) {
        let side = edges.end.minus(edges.start).cross(self.point.minus(edges.start));
        let start_below = edges.start.y.simd_le(self.point.y);
        let passes = start_below ^ edges.end.y.simd_le(self.point.y);
        // An edge that passes the point's level adds half a turn, in the sense of its side.
        self.count += passes.to_vector() & (side.simd_lt(0.0).to_vector() | 1);
        self.weakest = passes.select(self.weakest.min(side.abs()), self.weakest);
    }

    /// Whether the point is inside, and whether no product underflowed. It is right if so, and if
    /// the point is clear of the ring by the filters' slack.
    #[inline(always)]
    pub(super) fn finish(self) -> (bool, bool) {
        (self.count.reduce_sum() != 0, self.weakest.simd_ge(f32::MIN_POSITIVE).all_true())
    }
}

/// A closed outline, read four edges at a time.
pub(super) trait Ring<S: Simd>: Copy {
    /// The number of edges. The last group is filled up with edges of no length.
    fn edge_count(&self) -> usize;
    fn group(&self, simd: S, index: usize) -> Edges<S>;
    fn enclosure(&self) -> Enclosure;
}

/// A point and a distance from it that take in a whole shape. One of them has any NaN in it.
#[derive(Clone, Copy)]
pub(super) struct Enclosure {
    pub(super) center: Vec2,
    pub(super) size: f32,
    /// The size of the numbers that were rounded while reading the shape's vertices.
    pub(super) rounded: f32,
}

impl Enclosure {
    #[inline(always)]
    pub(super) fn around(center: Vec2, size: f32) -> Self {
        Self { center, size, rounded: 0.0 }
    }

    #[inline(always)]
    pub(super) fn of_polygon(polygon: &PolygonView<'_>) -> Self {
        let (Circle { center, radius }, pose) = (polygon.unplaced_enclosure(), polygon.pose);
        Self {
            center: pose.rotation.turn_roughly(center) + pose.position,
            size: radius,
            rounded: pose.position.taxicab() + center.taxicab() + 2.0 * radius,
        }
    }
}

/// The four edges of a box.
impl<S: Simd> Ring<S> for Points<S> {
    #[inline(always)]
    fn edge_count(&self) -> usize {
        4
    }

    #[inline(always)]
    fn group(&self, _: S, _: usize) -> Edges<S> {
        let end =
            Self { x: self.x.rotate_elements_left::<1>(), y: self.y.rotate_elements_left::<1>() };
        Edges { start: *self, end }
    }

    #[inline(always)]
    fn enclosure(&self) -> Enclosure {
        let edges = self.group(self.x.simd, 0);
        let sides = edges.end.minus(edges.start);
        Enclosure::around(self.lane(0), (sides.x.abs() + sides.y.abs()).reduce_sum() * 0.5)
    }
}

/// A polygon is placed in plain `f32` here, which is quicker but not quite its true place.
impl<S: Simd> Ring<S> for PolygonView<'_> {
    #[inline(always)]
    fn edge_count(&self) -> usize {
        self.columns().2
    }

    #[inline(always)]
    fn group(&self, simd: S, index: usize) -> Edges<S> {
        let (xs, ys, _) = self.columns();
        let (xs, ys) = (&xs[4 * index..][..5], &ys[4 * index..][..5]);
        let (turn, position) = (self.pose.rotation.direction(), self.pose.position);
        let place = |from: usize| {
            let x = f32x4::from_slice(simd, &xs[from..from + 4]);
            let y = f32x4::from_slice(simd, &ys[from..from + 4]);
            Points {
                x: x * turn.x - y * turn.y + position.x,
                y: y * turn.x + x * turn.y + position.y,
            }
        };
        Edges { start: place(0), end: place(1) }
    }

    #[inline(always)]
    fn enclosure(&self) -> Enclosure {
        Enclosure::of_polygon(self)
    }
}
