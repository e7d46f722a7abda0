//! Rounded boxes that stand in for shapes, so that pairs of any kinds are decided in one vector.

use fearless_simd::prelude::*;

use super::filter::LEAST_LENGTH;
use crate::math::{DVec2, Pose, Vec2};
use crate::shape::{Aabb, Capsule, Circle, FramedBox, ObbForm, PolygonView, View};

/// Placing a shape, and placing its stand-in, each move a point by half an epsilon of the position on each
/// axis. A polygon's inner circle needs twice that to spare.
const PLACE_ERROR: f32 = 4.0 * f32::EPSILON;
/// An axis is off by under five epsilons, and a gap gathers two such errors and a dozen roundings.
const LENGTH_ERROR: f32 = 32.0 * f32::EPSILON;
/// The inner radius of a shape that fills no known part of its stand-in.
const HOLLOW: f32 = f32::NEG_INFINITY;

/// A turned box and two radii. Grown by `inner` it lies within the shape, and grown by `outer` it holds it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct StandIn {
    center: Vec2,
    inner: f32,
    outer: f32,
    axis: Vec2,
    half: Vec2,
}

impl StandIn {
    /// `None` for a shape that a box in its place would serve as well.
    pub(crate) fn of(shape: View<'_>) -> Option<Self> {
        match shape {
            View::Point(point) => Some(Self::of_circle(Circle::new(point.at, 0.0))),
            View::Circle(circle) => Some(Self::of_circle(circle)),
            View::Segment(line) => Some(Self::of_capsule(Capsule::new(line.a, line.b, 0.0))),
            View::Capsule(capsule) => Some(Self::of_capsule(capsule)),
            View::Aabb(upright) => Some(Self::of_box(upright)),
            View::Obb(obb) => match obb.form {
                ObbForm::Framed(FramedBox { upright, pose }) => {
                    Some(Self::of_box(upright).placed(pose))
                }
                ObbForm::Corners { .. } => None,
            },
            View::Polygon(polygon) => Some(Self::of_polygon(polygon)),
            View::Ellipse(_) | View::Sector(_) | View::Beam(_) => None,
        }
    }

    /// For anything within these bounds.
    #[inline]
    pub(crate) fn around(bounds: Aabb) -> Self {
        Self { inner: HOLLOW, ..Self::of_box(bounds).placed(Pose::IDENTITY) }
    }

    #[inline(always)]
    fn of_circle(Circle { center, radius }: Circle) -> Self {
        Self { center, inner: radius, outer: radius, axis: Vec2::new(1.0, 0.0), half: Vec2::ZERO }
    }

    #[inline]
    fn of_box(aabb: Aabb) -> Self {
        Self { half: aabb.size() * 0.5, ..Self::of_circle(Circle::new(aabb.center(), 0.0)) }
    }

    fn of_capsule(Capsule { a, b, radius }: Capsule) -> Self {
        let along = DVec2::between(a, b);
        Self {
            axis: along.unit().unwrap_or(DVec2::X).rounded(),
            half: Vec2::new((0.5 * along.length()) as f32, 0.0),
            ..Self::of_circle(Circle::new((a + b) * 0.5, radius))
        }
    }

    fn of_polygon(polygon: PolygonView<'_>) -> Self {
        let enclosure = polygon.unplaced_enclosure();
        let edges = polygon.points().zip(polygon.points().skip(1).chain([polygon.point(0)]));
        let heights = edges.filter_map(|(start, end)| {
            Some(DVec2::between(start, end).unit()?.cross(DVec2::between(start, enclosure.center)))
        });
        // A centre that has all edges on one hand is inside.
        let [left, right] = heights
            .fold([f64::from(enclosure.radius); 2], |[left, right], height| {
                [left.min(height), right.min(-height)]
            });
        let inner = Some(left.max(right) as f32).filter(|&inner| inner > 0.0).unwrap_or(HOLLOW);
        Self { inner, ..Self::of_circle(enclosure) }
    }

    /// No coordinate of the shape is greater, however it is turned.
    #[inline(always)]
    pub(crate) fn reach(&self) -> f32 {
        (self.center.abs() + self.half).sum() + self.outer
    }

    /// How far rounding can move the shape or the stand-in when they are placed.
    #[inline(always)]
    pub(crate) fn play(&self, pose: Pose) -> f32 {
        pose.position.taxicab() * PLACE_ERROR + (self.reach() * LENGTH_ERROR + f32::MIN_POSITIVE)
    }

    /// The stand-in of the placed shape.
    #[inline(always)]
    pub(crate) fn placed(&self, pose: Pose) -> Self {
        let play = self.play(pose);
        Self {
            center: pose.rotation.turn_roughly(self.center) + pose.position,
            inner: self.inner - play,
            outer: self.outer + play,
            axis: pose.rotation.turn_roughly(self.axis),
            half: self.half,
        }
    }

    /// The centre and half size of bounds that hold the shape, once this has been [placed](Self::placed).
    #[inline(always)]
    pub(crate) fn bounds(&self) -> (Vec2, Vec2) {
        let along = self.axis.abs();
        let half = along * self.half.x + Vec2::new(along.y, along.x) * self.half.y;
        (self.center, half + Vec2::splat(self.outer))
    }

    /// The two rows whose columns make [`StandIns`].
    #[inline(always)]
    pub(crate) fn rows(&self) -> [[f32; 4]; 2] {
        let Self { center, inner, outer, axis, half } = *self;
        [[center.x, center.y, inner, outer], [axis.x, axis.y, half.x, half.y]]
    }
}

/// A vector of stand-ins.
#[derive(Clone, Copy)]
pub(crate) struct StandIns<S: Simd>(pub(crate) [[S::f32s; 4]; 2]);

impl<S: Simd> StandIns<S> {
    /// The same, but with circles in some lanes.
    #[inline(always)]
    pub(crate) fn or_circles(
        self,
        simd: S,
        lanes: S::mask32s,
        [x, y, radius]: [S::f32s; 3],
    ) -> Self {
        let [[own_x, own_y, inner, outer], [cos, sin, width, height]] = self.0;
        let or = |own: S::f32s, other: S::f32s| lanes.select(other, own);
        let zero = S::f32s::splat(simd, 0.0);
        Self([
            [or(own_x, x), or(own_y, y), or(inner, radius), or(outer, radius)],
            [or(cos, zero + 1.0), or(sin, zero), or(width, zero), or(height, zero)],
        ])
    }

    /// A bit for each pair that surely touches, and one for each that surely does not. It may leave open
    /// those that are not `wanted`.
    #[inline(always)]
    pub(crate) fn verdicts(self, other: Self, wanted: u64) -> [u64; 2] {
        let [[x, y, inner, outer], [cos, sin, width, height]] = self.0;
        let [[to_x, to_y, to_inner, to_outer], [to_cos, to_sin, to_width, to_height]] = other.0;
        let (dx, dy) = (to_x - x, to_y - y);
        let (along, across) = (cos * to_cos + sin * to_sin, cos * to_sin - sin * to_cos);
        let seen = [
            Seen::<S> {
                own: [width, height],
                center: [dx * cos + dy * sin, dy * cos - dx * sin],
                arms: [
                    [along * to_width, across * to_width],
                    [-across * to_height, along * to_height],
                ],
            },
            Seen::<S> {
                own: [to_width, to_height],
                center: [dx * to_cos + dy * to_sin, dy * to_cos - dx * to_sin],
                arms: [[along * width, -across * width], [across * height, along * height]],
            },
        ];
        let lengths = dx.abs() + dy.abs() + (width + height) + (to_width + to_height);
        let slack = (lengths + outer + to_outer) * LENGTH_ERROR + LEAST_LENGTH;
        let (least, most) = (inner + to_inner - slack, outer + to_outer + slack);

        // The widest gap along a side's normal is the depth of an overlap, and otherwise at most the distance.
        let first_gap = seen[0].gap();
        if wanted & !first_gap.simd_gt(most).to_bitmask() == 0 {
            return [0, wanted];
        }
        let gap = first_gap.max(seen[1].gap());
        if wanted & !gap.simd_gt(most).to_bitmask() == 0 {
            return [0, wanted];
        }
        let distance = seen[0].nearest_squared().min(seen[1].nearest_squared()).sqrt();
        // Beside a gap that rounding could have made or closed, the corners may be far from anything.
        let (apart, crossing) = (gap.simd_gt(slack), gap.simd_lt(-slack));
        let hit = crossing.select(gap, distance).simd_lt(least);
        [hit.to_bitmask(), apart.select(distance, gap).simd_gt(most).to_bitmask()]
    }
}

/// A box as seen from the centre of an upright one, whose half size is `own`.
struct Seen<S: Simd> {
    own: [S::f32s; 2],
    center: [S::f32s; 2],
    /// From its centre to the middles of two sides.
    arms: [[S::f32s; 2]; 2],
}

impl<S: Simd> Seen<S> {
    #[inline(always)]
    fn gap(&self) -> S::f32s {
        let Self { own, center: [x, y], arms: [first, second] } = self;
        (x.abs() - own[0] - first[0].abs() - second[0].abs())
            .max(y.abs() - own[1] - first[1].abs() - second[1].abs())
    }

    /// The squared distance from its nearest corner to the upright box.
    #[inline(always)]
    fn nearest_squared(&self) -> S::f32s {
        let Self { center: [x, y], arms: [first, second], .. } = *self;
        let (sum, difference) = (
            [first[0] + second[0], first[1] + second[1]],
            [first[0] - second[0], first[1] - second[1]],
        );
        (self.squared(x + sum[0], y + sum[1]).min(self.squared(x - sum[0], y - sum[1])))
            .min(self.squared(x + difference[0], y + difference[1]))
            .min(self.squared(x - difference[0], y - difference[1]))
    }

    #[inline(always)]
    fn squared(&self, x: S::f32s, y: S::f32s) -> S::f32s {
        let (x, y) = ((x.abs() - self.own[0]).max(0.0), (y.abs() - self.own[1]).max(0.0));
        x * x + y * y
    }
}
