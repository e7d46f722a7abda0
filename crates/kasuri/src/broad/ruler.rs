//! What a search asks of a box: whether it meets a region, how soon a flight reaches it, or how
//! far away it is.

use fearless_simd::prelude::*;

use crate::math::Vec2;
use crate::shape::Aabb;

/// Covers the roundings in a ruler and the error of the measure that it stands in for.
const SLACK: f32 = 1e-4;
/// Covers underflow.
const LEAST: f32 = 1e-30;

/// Measures boxes, never above what a shape inside them would measure.
#[derive(Clone, Copy)]
pub(crate) struct Ruler {
    from: Aabb,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Region,
    /// With the reciprocal of the motion.
    Flight(Vec2),
    Distance,
}

impl Ruler {
    /// Gives 0 for a box that meets `region`, and infinity for others.
    #[inline]
    pub(crate) fn region(region: Aabb) -> Self {
        Self::new(region, Kind::Region)
    }

    /// Gives the time at which `from`, moving by `motion`, reaches a box, or infinity.
    #[inline]
    pub(crate) fn flight(from: Aabb, motion: Vec2) -> Self {
        let reciprocal = |length: f32| length.recip().clamp(f32::MIN, f32::MAX);
        Self::new(from, Kind::Flight(Vec2::new(reciprocal(motion.x), reciprocal(motion.y))))
    }

    /// Gives the distance between `from` and a box.
    #[inline]
    pub(crate) fn distance(from: Aabb) -> Self {
        Self::new(from, Kind::Distance)
    }

    #[inline]
    fn new(from: Aabb, kind: Kind) -> Self {
        let Aabb { min, max } = from.grown_roughly(SLACK * (from.max - from.min).greater());
        Self {
            from: Aabb { min: min.max(Vec2::splat(f32::MIN)), max: max.min(Vec2::splat(f32::MAX)) },
            kind,
        }
    }

    /// Whether some boxes that are found measure more than others.
    #[inline]
    pub(super) fn has_order(&self) -> bool {
        !matches!(self.kind, Kind::Region)
    }

    /// A box strictly around `bounds`, as rulers need it: a measure may be off by a share of the
    /// shapes' size, and a flight that lies exactly on a side has no time of entry.
    #[inline]
    pub(crate) fn padded(bounds: Aabb) -> Aabb {
        let margin = bounds.min.abs().max(bounds.max.abs()) * (2.0 * f32::EPSILON)
            + Vec2::splat(SLACK * (bounds.max - bounds.min).greater() + LEAST);
        Aabb { min: bounds.min - margin, max: bounds.max + margin }
    }

    /// Measures a vector of [padded](Self::padded) boxes.
    #[inline(always)]
    pub(crate) fn measure<S: Simd>(
        &self,
        simd: S,
        [min_x, min_y, max_x, max_y]: [S::f32s; 4],
    ) -> S::f32s {
        let (zero, never) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, f32::INFINITY));
        // The offsets at which the boxes meet run from `low` to `high`.
        let (low_x, low_y) = (min_x - self.from.max.x, min_y - self.from.max.y);
        let (high_x, high_y) = (max_x - self.from.min.x, max_y - self.from.min.y);
        match self.kind {
            Kind::Region => (low_x.max(low_y).simd_le(0.0) & high_x.min(high_y).simd_ge(0.0))
                .select(zero, never),
            Kind::Flight(rate) => {
                let (near_x, far_x) = if rate.x < 0.0 { (high_x, low_x) } else { (low_x, high_x) };
                let (near_y, far_y) = if rate.y < 0.0 { (high_y, low_y) } else { (low_y, high_y) };
                let enters =
                    ((near_x * rate.x).max(near_y * rate.y) * (1.0 - SLACK) - LEAST).max(zero);
                enters.simd_le((far_x * rate.x).min(far_y * rate.y)).select(enters, never)
            }
            Kind::Distance => {
                let (x, y) = (low_x.max(-high_x).max(zero), low_y.max(-high_y).max(zero));
                let length = (x * x + y * y).sqrt();
                // Where the squares overflow or underflow, the longer side will do.
                let in_range = length.simd_lt(never) & length.simd_gt(LEAST.sqrt());
                in_range.select(length, x.max(y)) * (1.0 - SLACK)
            }
        }
    }
}
