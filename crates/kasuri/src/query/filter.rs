//! Fast answers to "do they touch?" in `f32`. Each is `None` unless it is sure.
//!
//! None of them assumes that a ring is convex. A NaN, an infinity or a negative size never gives
//! `Some(true)`.

use std::hint::select_unpredictable;

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::lanes::{Edges, Enclosure, Points, Ring, Winding};
use crate::math::predicates::Edge;
use crate::math::{Rotation, Vec2};
use crate::shape::{Aabb, Capsule, Circle, FramedBox, PolygonView};

/// Rounding moves a squared distance and a squared reach by fewer than this many `f32` steps in
/// all, even where they underflow. Floats that are not negative count their steps in their bits.
pub(crate) const SQUARE_STEPS: u32 = 16;
/// A distance to an edge gathers at most 15 roundings of half an epsilon of the span, and placing
/// a vertex in `f32` at most 6 of its magnitude.
const DISTANCE_ERROR: f32 = 16.0 * f32::EPSILON;
/// Lengths below this underflow when they are squared.
pub(super) const LEAST_LENGTH: f32 = 1e-18;
/// Lengths above this may overflow when they are multiplied.
const GREATEST_LENGTH: f32 = 1e18;
/// Two rings that both have more edges are left to the exact routine, which skips distant edges.
const MOST_PAIRED_EDGES: usize = 32;

/// How far rounding can have moved what the filters compute for one pair of shapes.
#[derive(Clone, Copy)]
struct Slack {
    distance: f32,
    separation: f32,
    /// False with a NaN, or if products could overflow.
    holds: bool,
}

impl Slack {
    /// `span` bounds every length in the pair.
    #[inline(always)]
    fn new(span: f32, rounded_magnitude: f32) -> Self {
        let scale = span + rounded_magnitude;
        let distance = scale * DISTANCE_ERROR + LEAST_LENGTH;
        // A separation is a sum of a few products of a length and a distance.
        Self {
            distance,
            separation: 4.0 * distance * (span + distance),
            holds: scale < GREATEST_LENGTH,
        }
    }

    /// `hit` and `miss` each say that their answer lies beyond the slack.
    #[inline(always)]
    fn verdict(self, hit: bool, miss: bool) -> Option<bool> {
        (self.holds & (hit | miss)).then_some(hit)
    }

    /// A squared distance below the first is surely within `reach`, and one above the second surely beyond.
    #[inline(always)]
    fn squares_around(self, reach: f32) -> [f32; 2] {
        let (least, most) = (reach - self.distance, reach + self.distance);
        [least * least.abs(), most * most]
    }

    /// The verdict from a distance that is negative for a hit.
    #[inline(always)]
    fn sign_of(self, gap: f32) -> Option<bool> {
        (self.holds & (gap.abs() > self.distance)).then_some(gap < 0.0)
    }
}

#[inline(always)]
pub(super) fn circles(a: Circle, b: Circle) -> Option<bool> {
    let offset = b.center - a.center;
    let reach = a.radius + b.radius;
    let (apart, within) = (offset.dot(offset).to_bits(), (reach * reach).to_bits());
    // As bits, a NaN or a negative radius is greater than any length.
    let greatest = GREATEST_LENGTH.to_bits();
    if a.radius.to_bits() > greatest || b.radius.to_bits() > greatest {
        return None;
    }
    (apart.wrapping_sub(within).wrapping_add(SQUARE_STEPS) > 2 * SQUARE_STEPS)
        .then_some(apart < within)
}

/// A box by its unplaced centre and its half size.
#[derive(Clone, Copy)]
struct Centered {
    middle: Vec2,
    half: Vec2,
    /// The size of the numbers that its corners and its centre are rounded from.
    magnitude: f32,
    valid: bool,
}

impl Centered {
    #[inline(always)]
    fn of(FramedBox { upright: Aabb { min, max }, pose }: FramedBox) -> Self {
        let (middle, size) = ((min + max) * 0.5, max - min);
        Self {
            middle,
            half: size * 0.5,
            magnitude: (pose.position.abs() + middle.abs() + size.abs()).sum(),
            valid: Vec2::ZERO.all_le(size),
        }
    }
}

/// A circle in the frame of a box.
#[derive(Clone, Copy)]
pub(super) struct BoxOffset {
    /// From the box's centre to the circle's.
    offset: Vec2,
    /// How far the circle's centre lies outside the nearer side on each axis.
    beyond: Vec2,
    radius: f32,
    slack: Slack,
    valid: bool,
}

impl BoxOffset {
    #[inline(always)]
    pub(super) fn of(Circle { center, radius }: Circle, framed: FramedBox) -> Self {
        let Centered { middle, half, magnitude, valid } = Centered::of(framed);
        let offset =
            framed.pose.rotation.inverse().turn_roughly(center - framed.pose.position) - middle;
        let slack = Slack::new(offset.taxicab() + radius, magnitude);
        Self { offset, beyond: offset.abs() - half, radius, slack, valid: valid & (radius >= 0.0) }
    }

    #[inline(always)]
    pub(super) fn touches(&self) -> Option<bool> {
        let outside = self.beyond.max(Vec2::ZERO);
        let (squared, [least, most]) =
            (outside.dot(outside), self.slack.squares_around(self.radius));
        let hit = (squared < least) | (self.beyond.greater() < -self.slack.distance);
        self.slack.verdict(hit, squared > most).map(|hit| hit & self.valid)
    }

    /// The true side that is nearest to the circle's centre, and whether that is inside the box.
    #[inline(always)]
    pub(super) fn nearest_side(
        &self,
        FramedBox { upright: Aabb { min, max }, pose }: FramedBox,
    ) -> Option<(Edge, bool)> {
        let Self { offset, beyond, .. } = *self;
        let on_x = beyond.x > beyond.y;
        let x = select_unpredictable(offset.x < 0.0, min.x, max.x);
        let y = select_unpredictable(offset.y < 0.0, min.y, max.y);
        let [start, end] =
            select_unpredictable(on_x, [[x, min.y], [x, max.y]], [[min.x, y], [max.x, y]]);
        let lengths =
            [beyond.greater(), beyond.x - beyond.y, select_unpredictable(on_x, offset.x, offset.y)];
        // Rounding bends the box. Within a small part of its size, that changes no side's place.
        let is_clear = lengths
            .iter()
            .fold(true, |all, length| all & (length.abs() > 2.0 * self.slack.distance))
            & Vec2::splat(64.0 * self.slack.distance).all_le(max - min);
        is_clear.then(|| (Edge::new(pose.apply(start), pose.apply(end)), beyond.greater() < 0.0))
    }
}

/// Separating axes. Boxes that overlap by more than the slack still do with their corners rounded.
#[inline(always)]
pub(super) fn boxes(a: FramedBox, b: FramedBox) -> Option<bool> {
    let (back_a, back_b) = (a.pose.rotation.inverse(), b.pose.rotation.inverse());
    let tilt = back_a.turn_roughly(b.pose.rotation.direction()).abs();
    let place = |framed: FramedBox| {
        framed.pose.rotation.turn_roughly(Centered::of(framed).middle) + framed.pose.position
    };
    let (offset, a, b) = (place(b) - place(a), Centered::of(a), Centered::of(b));
    let gaps = |back: Rotation, own: Vec2, other: Vec2| {
        back.turn_roughly(offset).abs() - own - tilt * other.x - Vec2::new(tilt.y, tilt.x) * other.y
    };
    let gap = gaps(back_a, a.half, b.half).max(gaps(back_b, b.half, a.half)).greater();
    let slack = Slack::new(offset.taxicab(), a.magnitude + b.magnitude);
    slack.sign_of(gap).map(|hit| hit & a.valid & b.valid)
}

#[inline(always)]
pub(super) fn circle_capsule<S: Simd>(simd: S, a: Circle, b: Capsule) -> Option<bool> {
    let reach = a.radius + b.radius;
    let slack = Slack::new((a.center - b.a).taxicab() + (b.b - b.a).taxicab() + reach, 0.0);
    let squared = Edges::splat(simd, b.a, b.b).distance_squared(Points::splat(simd, a.center));
    let [least, most] = slack.squares_around(reach);
    let sure = slack.verdict(squared[0] < least, squared[0] > most);
    sure.map(|hit| hit & (a.radius >= 0.0) & (b.radius >= 0.0))
}

#[inline(always)]
pub(super) fn capsules<S: Simd>(simd: S, a: Capsule, b: Capsule) -> Option<bool> {
    let reach = a.radius + b.radius;
    let span = (a.b - a.a).taxicab() + (b.a - a.a).taxicab() + (b.b - b.a).taxicab() + reach;
    let slack = Slack::new(span, 0.0);
    let axes = Edges {
        start: Points::new(simd, [a.a, a.a, b.a, b.a]),
        end: Points::new(simd, [a.b, a.b, b.b, b.b]),
    };
    let squared = axes.distance_squared(Points::new(simd, [b.a, b.b, a.a, a.b]));
    let [least, most] = slack.squares_around(reach);
    let separation = Edges::splat(simd, a.a, a.b).separation(Edges::splat(simd, b.a, b.b))[0];
    let hit = squared.simd_lt(least).any_true() | (separation < -slack.separation);
    let miss = squared.simd_gt(most).all_true() & (separation > slack.separation);
    slack.verdict(hit & (a.radius >= 0.0) & (b.radius >= 0.0), miss)
}

/// The slack for two shapes, or `None` if they are surely too far apart to touch.
#[inline(always)]
fn slack_if_near(a: Enclosure, b: Enclosure) -> Option<Slack> {
    let (offset, sizes) = (a.center - b.center, a.size + b.size);
    let slack = Slack::new(offset.taxicab() + 2.0 * sizes, a.rounded + b.rounded);
    let reach = sizes + slack.distance;
    if offset.dot(offset) > reach * reach { None } else { Some(slack) }
}

#[inline(always)]
pub(super) fn enclosures_miss(a: PolygonView<'_>, b: PolygonView<'_>) -> bool {
    slack_if_near(Enclosure::of_polygon(&a), Enclosure::of_polygon(&b)).is_none()
}

#[inline(always)]
pub(super) fn circle_ring<S: Simd>(simd: S, circle: Circle, ring: impl Ring<S>) -> Option<bool> {
    let Some(slack) =
        slack_if_near(ring.enclosure(), Enclosure::around(circle.center, circle.radius))
    else {
        return Some(false);
    };
    let mut winding = Winding::around(simd, circle.center);
    let mut nearest = f32x4::splat(simd, f32::INFINITY);
    for index in 0..ring.edge_count().div_ceil(4) {
        let edges = ring.group(simd, index);
        nearest = nearest.min(edges.distance_squared(Points::splat(simd, circle.center)));
        winding.add(edges);
    }
    let gap = nearest.sqrt() - circle.radius;
    let (inside, wound) = winding.finish();
    let clear = gap.simd_gt(slack.distance).all_true() & wound;
    let hit = gap.simd_lt(-slack.distance).any_true() | (clear & inside);
    slack.verdict(hit & (circle.radius >= 0.0), clear)
}

#[inline(always)]
pub(super) fn capsule_ring<S: Simd>(simd: S, capsule: Capsule, ring: impl Ring<S>) -> Option<bool> {
    let size = (capsule.b - capsule.a).taxicab() + capsule.radius;
    let Some(slack) = slack_if_near(ring.enclosure(), Enclosure::around(capsule.a, size)) else {
        return Some(false);
    };
    let axis = Edges::splat(simd, capsule.a, capsule.b);
    let mut winding = Winding::around(simd, capsule.a);
    let [mut nearest, mut separation] = [f32x4::splat(simd, f32::INFINITY); 2];
    for index in 0..ring.edge_count().div_ceil(4) {
        let edges = ring.group(simd, index);
        let to_ends = edges.distance_squared(axis.start).min(edges.distance_squared(axis.end));
        nearest = nearest.min(to_ends.min(axis.distance_squared(edges.start)));
        separation = separation.min(edges.separation(axis));
        winding.add(edges);
    }
    let gap = nearest.sqrt() - capsule.radius;
    let (inside, wound) = winding.finish();
    let clear =
        (gap.simd_gt(slack.distance) & separation.simd_gt(slack.separation)).all_true() & wound;
    let meet = (gap.simd_lt(-slack.distance) | separation.simd_lt(-slack.separation)).any_true();
    slack.verdict((meet | (clear & inside)) & (capsule.radius >= 0.0), clear)
}

#[inline(always)]
pub(super) fn rings<S: Simd>(simd: S, a: impl Ring<S>, b: impl Ring<S>) -> Option<bool> {
    let Some(slack) = slack_if_near(a.enclosure(), b.enclosure()) else {
        return Some(false);
    };
    if a.edge_count().min(b.edge_count()) > MOST_PAIRED_EDGES {
        return None;
    }
    let mut separation = f32x4::splat(simd, f32::INFINITY);
    for index in 0..a.edge_count().div_ceil(4) {
        let own = a.group(simd, index);
        let real = (a.edge_count() - 4 * index).min(4);
        for other in 0..b.edge_count().div_ceil(4) {
            let others = b.group(simd, other);
            for lane in 0..4 {
                if lane < real {
                    let edge = Edges::splat(simd, own.start.lane(lane), own.end.lane(lane));
                    separation = separation.min(edge.separation(others));
                }
            }
        }
    }
    let (a_inside, a_wound) = holds(simd, b, a.group(simd, 0).start.lane(0));
    let (b_inside, b_wound) = holds(simd, a, b.group(simd, 0).start.lane(0));
    let clear = separation.simd_gt(slack.separation).all_true() & a_wound & b_wound;
    let hit = separation.simd_lt(-slack.separation).any_true() | (clear & (a_inside | b_inside));
    slack.verdict(hit, clear)
}

#[inline(always)]
fn holds<S: Simd>(simd: S, ring: impl Ring<S>, point: Vec2) -> (bool, bool) {
    let mut winding = Winding::around(simd, point);
    for index in 0..ring.edge_count().div_ceil(4) {
        winding.add(ring.group(simd, index));
    }
    winding.finish()
}
