//! Convex outlines of up to eight corners, a side to a lane, for the fast paths.
//!
//! Two such outlines are apart exactly when one lies wholly beyond a side of the other. So the
//! gaps at all sides tell whether they touch, how deep, and when they will.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16};

use crate::math::predicates::Edge;
use crate::math::{DVec2, Pose, Vec2};
use crate::shape::{Aabb, AsShape, Circle, FramedBox, ObbForm, View};

/// A gap, at any time at which the shapes can touch, gathers at most 34 roundings of half an
/// epsilon of their span.
const GAP_ERROR: f32 = 20.0 * f32::EPSILON;
/// The sine of the least turn at a corner. A blunter or sharper one makes the nearest side unsure.
const LEAST_TURN: f32 = 1.0 / 64.0;
/// A side that is met less squarely than this gives too rough a time.
const LEAST_STEEPNESS: f32 = 1.0 / 8.0;
/// A side whose gap is this many slacks below another's is still closed when the other closes.
const CLEAR: f32 = 2.0 + 1.0 / LEAST_STEEPNESS;
/// Normals that differ by less than this are those of parallel sides.
const SAME_NORMAL: f32 = 4.0 * f32::EPSILON;
/// Lengths in this range can be squared and multiplied.
const LEAST_LENGTH: f32 = 1e-15;
const GREATEST_LENGTH: f32 = 1e15;

/// Eight vectors.
#[derive(Clone, Copy)]
struct Eight<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
}

impl<S: Simd> Eight<S> {
    #[inline(always)]
    fn of_corners(simd: S, [a, b, c, d]: [Vec2; 4]) -> Self {
        Self {
            x: [a.x, b.x, c.x, d.x, a.x, a.x, a.x, a.x].simd_into(simd),
            y: [a.y, b.y, c.y, d.y, a.y, a.y, a.y, a.y].simd_into(simd),
        }
    }

    /// The same as [`Pose::apply`].
    #[inline(always)]
    fn placed(self, pose: Pose) -> Self {
        let (turn, at) = (DVec2::from(pose.rotation.direction()), DVec2::from(pose.position));
        let ((low_x, high_x), (low_y, high_y)) = (self.x.widen(), self.y.widen());
        Self {
            x: (low_x * turn.x - low_y * turn.y + at.x)
                .narrow(high_x * turn.x - high_y * turn.y + at.x),
            y: (low_y * turn.x + low_x * turn.y + at.y)
                .narrow(high_y * turn.x + high_x * turn.y + at.y),
        }
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x[lane % 8], self.y[lane % 8])
    }

    #[inline(always)]
    fn next(self) -> Self {
        Self { x: self.x.rotate_elements_left::<1>(), y: self.y.rotate_elements_left::<1>() }
    }

    #[inline(always)]
    fn seen_from(self, origin: Vec2) -> Self {
        Self { x: self.x - origin.x, y: self.y - origin.y }
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    fn along(self, direction: Vec2) -> f32x8<S> {
        self.x * direction.x + self.y * direction.y
    }

    #[inline(always)]
    fn taxicab(self) -> f32x8<S> {
        self.x.abs() + self.y.abs()
    }
}

/// A shape's true corners, and its sides' outward normals, each as long as its side. Spare lanes repeat the first.
#[derive(Clone, Copy)]
pub(super) struct Hull<S: Simd> {
    corners: Eight<S>,
    normals: Eight<S>,
    lengths: f32x8<S>,
    len: usize,
}

/// Whether [`Hull::of`] is worth trying.
#[inline(always)]
pub(super) fn may_be_hull(shape: &impl AsShape) -> bool {
    match View::of(shape) {
        View::Aabb(_) | View::Obb(_) => true,
        View::Polygon(polygon) => polygon.few_convex_corners().is_some(),
        _ => false,
    }
}

impl<S: Simd> Hull<S> {
    /// `None` unless the shape is valid, and clearly convex as it is placed.
    #[inline(always)]
    pub(super) fn of(simd: S, shape: &View<'_>) -> Option<Self> {
        let of_box = |aabb: &Aabb| aabb.min.all_le(aabb.max).then(|| aabb.corners());
        let (corners, len) = match shape {
            View::Aabb(aabb) => (Eight::of_corners(simd, of_box(aabb)?), 4),
            View::Obb(obb) => match &obb.form {
                ObbForm::Framed(FramedBox { upright, pose }) => {
                    (Eight::of_corners(simd, of_box(upright)?).placed(*pose), 4)
                }
                ObbForm::Corners { corners, .. } => {
                    (Eight::of_corners(simd, obb.has_valid_size().then_some(*corners)?), 4)
                }
            },
            View::Polygon(polygon) => {
                let (xs, ys, len) = polygon.few_convex_corners()?;
                (
                    Eight { x: f32x8::from_slice(simd, xs), y: f32x8::from_slice(simd, ys) }
                        .placed(polygon.pose),
                    len,
                )
            }
            _ => return None,
        };

        let spare =
            f32x8::simd_from(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]).simd_ge(len as f32);
        let (x, y) = (corners.next().x - corners.x, corners.next().y - corners.y);
        let sides = Eight {
            x: spare.select(f32x8::splat(simd, x[0]), x),
            y: spare.select(f32x8::splat(simd, y[0]), y),
        };
        let spans = sides.taxicab();
        let turns = sides.x * sides.next().y - sides.y * sides.next().x;
        let hand = 1.0_f32.copysign(turns[0]);
        let turns_clearly =
            (turns * hand).simd_gt(spans * spans.rotate_elements_left::<1>() * LEAST_TURN);
        let is_sound =
            spans.simd_gt(LEAST_LENGTH) & spans.simd_lt(GREATEST_LENGTH) & (turns_clearly | spare);
        // An outline that goes round twice also turns one way only, but reverses more often.
        let backwards = sides.x.simd_lt(0.0).to_bitmask() as u8;
        let goes_round_once = (backwards ^ backwards.rotate_left(1)).count_ones() == 2;
        let normals = Eight { x: sides.y * hand, y: sides.x * -hand };
        let lengths = sides.dot(sides).sqrt();
        (is_sound.all_true() & goes_round_once).then_some(Self { corners, normals, lengths, len })
    }

    /// The side in a lane.
    #[inline(always)]
    pub(super) fn side(&self, lane: usize) -> Edge {
        let lane = if lane < self.len { lane } else { 0 };
        Edge::new(self.corners.lane(lane), self.corners.lane(lane + 1))
    }

    /// How far `other` lies beyond each side. The corners of both are seen from one place.
    #[inline(always)]
    fn gaps(&self, own: Eight<S>, other: Eight<S>, other_len: usize) -> f32x8<S> {
        let mut least = self.normals.along(other.lane(0));
        for lane in 1..4 {
            least = least.min(self.normals.along(other.lane(lane)));
        }
        if other_len > 4 {
            for lane in 4..8 {
                least = least.min(self.normals.along(other.lane(lane)));
            }
        }
        (least - self.normals.dot(own)) / self.lengths
    }

    #[inline(always)]
    pub(super) fn facing(&self, other: &Self) -> Sides<f32x16<S>> {
        let origin = self.corners.lane(0);
        let (own, others) = (self.corners.seen_from(origin), other.corners.seen_from(origin));
        Sides {
            normal_x: (self.normals.x / self.lengths).combine(-other.normals.x / other.lengths),
            normal_y: (self.normals.y / self.lengths).combine(-other.normals.y / other.lengths),
            gaps: self.gaps(own, others, other.len).combine(other.gaps(others, own, self.len)),
            slack: own.taxicab().max(others.taxicab()).reduce_max() * GAP_ERROR,
        }
    }

    /// The sides, moved out by the radius. Beyond a corner they take in more than the circle hits.
    #[inline(always)]
    pub(super) fn facing_circle(&self, circle: Circle) -> Sides<f32x8<S>> {
        let corners = self.corners.seen_from(circle.center);
        Sides {
            normal_x: self.normals.x / self.lengths,
            normal_y: self.normals.y / self.lengths,
            gaps: -self.normals.dot(corners) / self.lengths - circle.radius,
            slack: (corners.taxicab().reduce_max() + circle.radius) * GAP_ERROR,
        }
    }

    /// The point of this hull that reaches furthest along `normal` into `other`, once that has
    /// moved by `shift`. Where two sides lie flat on each other, it is the middle of what they share.
    #[inline(always)]
    pub(super) fn point_towards(
        &self,
        other: &Self,
        shift: Vec2,
        normal: Vec2,
        slack: f32,
    ) -> DVec2 {
        let (origin, across) = (self.corners.lane(0), Vec2::new(-normal.y, normal.x));
        let (height, low, high) = front(self.corners.seen_from(origin), normal, across, slack);
        let (_, other_low, other_high) =
            front(other.corners.seen_from(origin), -normal, across, slack);
        let aside = shift.dot(across);
        let shared = Vec2::new(low, -high).max(Vec2::new(other_low + aside, -other_high - aside));
        let middle = (0.5 * (shared.x - shared.y)).max(low).min(high);
        DVec2::from(origin) + DVec2::from(normal * height + across * middle)
    }
}

/// How far corners reach along `normal`, and from where to where `across` it they do.
#[inline(always)]
fn front<S: Simd>(corners: Eight<S>, normal: Vec2, across: Vec2, slack: f32) -> (f32, f32, f32) {
    let (heights, places) = (corners.along(normal), corners.along(across));
    let height = heights.reduce_max();
    let (behind, far) =
        (heights.simd_lt(height - slack), f32x8::splat(heights.simd, f32::INFINITY));
    (height, behind.select(far, places).reduce_min(), behind.select(-far, places).reduce_max())
}

/// The sides between two shapes: their normals from the first towards the second, and the gaps.
#[derive(Clone, Copy)]
pub(super) struct Sides<V> {
    normal_x: V,
    normal_y: V,
    gaps: V,
    /// The most that a gap is off.
    pub(super) slack: f32,
}

/// The side with the widest gap.
#[derive(Clone, Copy)]
pub(super) struct Leader {
    pub(super) lane: usize,
    pub(super) gap: f32,
    pub(super) normal: Vec2,
    /// Whether no side that faces another way has nearly as wide a gap.
    pub(super) is_clear: bool,
}

impl<V> Sides<V> {
    /// Whether no gap is open; or `None` if that is unsure, as it is with a NaN.
    #[inline(always)]
    pub(super) fn are_closed<S: Simd>(&self) -> Option<bool>
    where
        V: SimdFloat<S, Element = f32>,
    {
        let closed = self.gaps.simd_lt(-self.slack).all_true();
        ((closed | self.gaps.simd_gt(self.slack).any_true())
            & (self.slack < GREATEST_LENGTH * GAP_ERROR))
            .then_some(closed)
    }

    /// For sides of which [`are_closed`](Self::are_closed) is sure.
    #[inline(always)]
    pub(super) fn leader<S: Simd>(&self) -> Leader
    where
        V: SimdFloat<S, Element = f32>,
    {
        let gap = self.gaps.reduce_max();
        let lane = self.gaps.simd_eq(gap).to_bitmask().trailing_zeros() as usize % V::LEN;
        let normal = Vec2::new(self.normal_x.as_slice()[lane], self.normal_y.as_slice()[lane]);
        let differs = ((self.normal_x - normal.x).abs() + (self.normal_y - normal.y).abs())
            .simd_gt(SAME_NORMAL);
        Leader {
            lane,
            gap,
            normal,
            is_clear: (differs & self.gaps.simd_gt(gap - CLEAR * self.slack)).all_false(),
        }
    }

    /// When the last open gap closes as the first shape moves, and at which side; `Some(None)` if
    /// the gaps are never all closed; or `None` if that is unsure. It is sure that they are all
    /// closed then only if the leader is clear.
    #[inline(always)]
    pub(super) fn entry<S: Simd>(&self, simd: S, motion: Vec2) -> Option<Option<(f32, Leader)>>
    where
        V: SimdFloat<S, Element = f32>,
    {
        let travel = motion.length();
        if !(travel > LEAST_LENGTH && travel < GREATEST_LENGTH) {
            return None;
        }
        let speeds = self.normal_x * motion.x + self.normal_y * motion.y;
        let (closing, rates) = (speeds.simd_ge(0.0), speeds.abs().max(LEAST_LENGTH * LEAST_LENGTH));
        let (start, end) = (V::splat(simd, 0.0), V::splat(simd, 1.0));
        let soonest = (self.gaps - self.slack) / rates;
        if closing.select(soonest, start).reduce_max() > closing.select(end, -soonest).reduce_min()
        {
            return Some(None);
        }
        let time = closing.select(self.gaps / rates, start).reduce_max();
        if time * travel + CLEAR * self.slack >= travel {
            return None;
        }
        let leader = Self { gaps: self.gaps - speeds * time, ..*self }.leader();
        (leader.normal.dot(motion) > LEAST_STEEPNESS * travel && leader.gap <= self.slack)
            .then_some(Some((time, leader)))
    }

    /// The least length that is surely more than the errors at the time of an entry.
    #[inline(always)]
    pub(super) fn margin(&self) -> f32 {
        CLEAR * self.slack
    }
}
