//! The measure of a box in a BVH query: whether it overlaps a region, when a cast reaches it (a slab
//! test), or how far away it is.

use fearless_simd::prelude::*;

use crate::broad_phase::AabbLanes;
use crate::math::{DVec2, Vec2};
use crate::shape::{Aabb, Slab};

/// The relative margin of a metric. It is ten times the promised error of a distance, and covers that
/// of a time of impact. The few `f32` roundings here add less than 1e-6.
const RELATIVE_MARGIN: f32 = 1e-4;
/// The absolute margin of a metric, which covers underflow.
const ABSOLUTE_MARGIN: f32 = 1e-30;

/// Measures boxes. A measure is a lower bound of that of any shape inside the box.
#[derive(Clone, Copy)]
pub(crate) struct BvhMetric {
    from: Aabb,
    kind: MetricKind,
    /// A third axis for a diagonal shape, and the reciprocal of a cast's motion along it.
    slab: Option<(Slab, f32)>,
}

#[derive(Clone, Copy)]
enum MetricKind {
    Region,
    /// A cast, with its motion and the reciprocal of that.
    Cast(Vec2, Vec2),
    Distance,
}

#[inline]
fn reciprocal(length: f32) -> f32 {
    length.recip().clamp(f32::MIN, f32::MAX)
}

impl BvhMetric {
    /// Gives 0 for a box that overlaps `region`, and infinity for any other.
    #[inline]
    pub(crate) fn region(region: Aabb) -> Self {
        Self::new(region, MetricKind::Region)
    }

    /// Gives the time at which `from` reaches a box as it moves by `motion`, or infinity.
    #[inline]
    pub(crate) fn cast(from: Aabb, motion: Vec2) -> Self {
        Self::new(
            from,
            MetricKind::Cast(motion, Vec2::new(reciprocal(motion.x), reciprocal(motion.y))),
        )
    }

    /// Gives the distance between `from` and a box.
    #[inline]
    pub(crate) fn distance(from: Aabb) -> Self {
        Self::new(from, MetricKind::Distance)
    }

    #[inline]
    fn new(from: Aabb, kind: MetricKind) -> Self {
        let Aabb { min, max } =
            from.grown_inexact(RELATIVE_MARGIN * (from.max - from.min).max_element());
        Self {
            from: Aabb { min: min.max(Vec2::splat(f32::MIN)), max: max.min(Vec2::splat(f32::MAX)) },
            kind,
            slab: None,
        }
    }

    /// The same metric for a shape that also lies within a slab.
    #[inline]
    pub(crate) fn within(self, slab: Option<Slab>) -> Self {
        let slab = slab.map(|Slab { normal, min, max }| {
            // The second term covers the rounding of the dot products, beyond what the padding of a box does.
            let margin = RELATIVE_MARGIN * (self.from.max - self.from.min).max_element()
                + 4.0 * f32::EPSILON * self.from.min.abs().max(self.from.max.abs()).sum();
            let motion =
                if let MetricKind::Cast(motion, _) = self.kind { motion } else { Vec2::ZERO };
            let rate = reciprocal(DVec2::from(motion).dot(normal.into()) as f32);
            (Slab { normal, min: min - margin, max: max + margin }, rate)
        });
        Self { slab, ..self }
    }

    /// Whether the boxes that are found can have different measures, so that their order matters.
    #[inline]
    pub(crate) fn has_order(&self) -> bool {
        !matches!(self.kind, MetricKind::Region)
    }

    /// A box that touches every [padded](Self::padded) box whose measure is within a limit, if that is cheap to tell.
    #[inline]
    pub(super) fn reach(&self, limit: f32) -> Option<Aabb> {
        match self.kind {
            MetricKind::Region if limit.is_finite() => Some(self.from),
            MetricKind::Cast(motion, _) if limit <= 1.0 => {
                Some(self.from.swept(motion * (1.0 + 2.0 * RELATIVE_MARGIN))).filter(Aabb::is_valid)
            }
            _ => None,
        }
    }

    /// A box that strictly contains `bounds`, as metrics require. A shape's own measure may be off by a
    /// fraction of its size, and a cast exactly along a side has no entry time.
    #[inline]
    pub(crate) fn padded(bounds: Aabb) -> Aabb {
        let margin = bounds.min.abs().max(bounds.max.abs()) * (2.0 * f32::EPSILON)
            + Vec2::splat(
                RELATIVE_MARGIN * (bounds.max - bounds.min).max_element() + ABSOLUTE_MARGIN,
            );
        Aabb { min: bounds.min - margin, max: bounds.max + margin }
    }

    /// [`padded`](Self::padded) for each SIMD lane: the minimum and the maximum on each axis.
    #[inline(always)]
    pub(super) fn padded_lanes<S: Simd>(
        AabbLanes { spans: [x, y], .. }: AabbLanes<S>,
    ) -> [[S::f32s; 2]; 2] {
        let mut sides = [[x.min(), x.max()], [y.min(), y.max()]];
        let shared = (x.max() - x.min()).max(y.max() - y.min()) * RELATIVE_MARGIN + ABSOLUTE_MARGIN;
        for [min, max] in &mut sides {
            let margin = min.abs().max(max.abs()) * (2.0 * f32::EPSILON) + shared;
            (*min, *max) = (*min - margin, *max + margin);
        }
        sides
    }

    /// Measures one [padded](Self::padded) box in each SIMD lane.
    #[inline(always)]
    pub(crate) fn measure<S: Simd>(
        &self,
        simd: S,
        [min_x, min_y, max_x, max_y]: [S::f32s; 4],
    ) -> S::f32s {
        let (zero, never) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, f32::INFINITY));
        // The boxes overlap at the offsets from `low` to `high`.
        let (low_x, low_y) = (min_x - self.from.max.x, min_y - self.from.max.y);
        let (high_x, high_y) = (max_x - self.from.min.x, max_y - self.from.min.y);
        let across = match self.slab {
            None => None,
            Some((Slab { normal, min, max }, rate)) => {
                let (near_x, far_x) = if normal.x < 0.0 { (max_x, min_x) } else { (min_x, max_x) };
                let (near_y, far_y) = if normal.y < 0.0 { (max_y, min_y) } else { (min_y, max_y) };
                Some((
                    near_x * normal.x + near_y * normal.y - max,
                    far_x * normal.x + far_y * normal.y - min,
                    rate,
                ))
            }
        };
        match self.kind {
            MetricKind::Region => {
                let (mut low, mut high) = (low_x.max(low_y), high_x.min(high_y));
                if let Some((other_low, other_high, _)) = across {
                    (low, high) = (low.max(other_low), high.min(other_high));
                }
                (low.simd_le(0.0) & high.simd_ge(0.0)).select(zero, never)
            }
            MetricKind::Cast(_, rate) => {
                let (x, y) =
                    (crossing::<S>(low_x, high_x, rate.x), crossing::<S>(low_y, high_y, rate.y));
                let (mut enters, mut leaves) = (x.0.max(y.0), x.1.min(y.1));
                if let Some((low, high, rate)) = across {
                    let (first, last) = crossing::<S>(low, high, rate);
                    (enters, leaves) = (enters.max(first), leaves.min(last));
                }
                let enters = (enters * (1.0 - RELATIVE_MARGIN) - ABSOLUTE_MARGIN).max(zero);
                enters.simd_le(leaves).select(enters, never)
            }
            MetricKind::Distance => {
                let (x, y) = (low_x.max(-high_x).max(zero), low_y.max(-high_y).max(zero));
                let length = (x * x + y * y).sqrt();
                // Where the squares overflow or underflow, the longer side is the lower bound.
                let in_range = length.simd_lt(never) & length.simd_gt(ABSOLUTE_MARGIN.sqrt());
                let mut distance = in_range.select(length, x.max(y));
                if let Some((low, high, _)) = across {
                    distance = distance.max(low.max(-high));
                }
                distance * (1.0 - RELATIVE_MARGIN)
            }
        }
    }
}

/// The times at which a motion enters and leaves the offsets from `low` to `high`. `rate` is its reciprocal.
#[inline(always)]
fn crossing<S: Simd>(low: S::f32s, high: S::f32s, rate: f32) -> (S::f32s, S::f32s) {
    if rate < 0.0 { (high * rate, low * rate) } else { (low * rate, high * rate) }
}
