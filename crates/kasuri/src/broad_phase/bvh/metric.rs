//! The measure of a box in a BVH query: whether it overlaps a region, when a cast reaches it (a slab
//! test), or how far away it is.

use fearless_simd::prelude::*;

use crate::math::Vec2;
use crate::shape::Aabb;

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
}

#[derive(Clone, Copy)]
enum MetricKind {
    Region,
    /// A cast, with its motion and the reciprocal of that.
    Cast(Vec2, Vec2),
    Distance,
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
        let reciprocal = |length: f32| length.recip().clamp(f32::MIN, f32::MAX);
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
        }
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
        match self.kind {
            MetricKind::Region => (low_x.max(low_y).simd_le(0.0) & high_x.min(high_y).simd_ge(0.0))
                .select(zero, never),
            MetricKind::Cast(_, rate) => {
                let (near_x, far_x) = if rate.x < 0.0 { (high_x, low_x) } else { (low_x, high_x) };
                let (near_y, far_y) = if rate.y < 0.0 { (high_y, low_y) } else { (low_y, high_y) };
                let enters = ((near_x * rate.x).max(near_y * rate.y) * (1.0 - RELATIVE_MARGIN)
                    - ABSOLUTE_MARGIN)
                    .max(zero);
                enters.simd_le((far_x * rate.x).min(far_y * rate.y)).select(enters, never)
            }
            MetricKind::Distance => {
                let (x, y) = (low_x.max(-high_x).max(zero), low_y.max(-high_y).max(zero));
                let length = (x * x + y * y).sqrt();
                // Where the squares overflow or underflow, the longer side is the lower bound.
                let in_range = length.simd_lt(never) & length.simd_gt(ABSOLUTE_MARGIN.sqrt());
                in_range.select(length, x.max(y)) * (1.0 - RELATIVE_MARGIN)
            }
        }
    }
}
