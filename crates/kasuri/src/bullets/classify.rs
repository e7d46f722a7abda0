//! The second stage of a scan: classifies the bullets near a target as hits, grazes or misses, wherever
//! `f32` is certain.

use fearless_simd::prelude::*;

use super::sdf::BLOCK;
use super::sdf::{Column, DistanceBounds, MIN_SQUARE, ShapeSdf};
use crate::math::Vec2;
use crate::query::SweptShape;
use crate::shape::{Aabb, BOUNDING_MARGINS};
use crate::util::bits::low_mask;
use crate::util::use_filters;

/// The error of a distance, as a fraction of the lengths that go into it. The longest formula has about
/// 25 roundings of 6e-8 each, and a curved shape's tolerance is 2e-6, so the sum is below 4e-6.
const SDF_ERROR: f32 = 1e-5;
/// Lengths from this value to [`MAX_LENGTH`] can be squared in `f32`.
const MIN_LENGTH: f32 = 1e-17;
const MAX_LENGTH: f32 = 1e18;

/// Bit masks over the bullets of a batch. A bullet in none of them misses.
#[derive(Clone, Copy)]
pub(super) struct Classified {
    /// The bullets that touch at the start.
    pub(super) hits: u64,
    pub(super) grazes: u64,
    pub(super) unsure: u64,
}

/// Up to 64 bullets that are near the target, as a struct of arrays.
#[repr(align(64))]
pub(super) struct NearBatch {
    start: [Column; 2],
    motion: [Column; 2],
    radius: Column,
    indices: [usize; BLOCK],
    len: usize,
}

impl NearBatch {
    #[inline]
    pub(super) fn new() -> Self {
        let zeros = [0.0; BLOCK];
        Self { start: [zeros; 2], motion: [zeros; 2], radius: zeros, indices: [0; BLOCK], len: 0 }
    }

    /// Adds a bullet. Returns whether the batch is now full.
    #[inline(always)]
    pub(super) fn push(&mut self, index: usize, from: Vec2, to: Vec2, radius: f32) -> bool {
        let lane = self.len % BLOCK;
        (self.start[0][lane], self.start[1][lane]) = (from.x, from.y);
        (self.motion[0][lane], self.motion[1][lane]) = (to.x - from.x, to.y - from.y);
        (self.radius[lane], self.indices[lane]) = (radius, index);
        self.len = lane + 1;
        self.len == BLOCK
    }

    #[inline]
    pub(super) fn indices(&self) -> &[usize] {
        &self.indices[..self.len]
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }
}

pub(super) struct ScanTarget<'a> {
    sdf: ShapeSdf<'a>,
    motion: Vec2,
    margin: f32,
    /// A corner of the target's bounds, and the sum of its own lengths that go into a distance.
    corner: Vec2,
    span: f32,
    /// The maximum distance by which rounding may have moved the end of its sweep.
    drift: f32,
    bullets_are_round: bool,
    /// Whether the distance bounds are for the target itself, and not for a shape around it.
    is_tight: bool,
}

impl<'a> ScanTarget<'a> {
    /// `bounds` are those of the sweep. Returns `None` for a target that can touch nothing.
    pub(super) fn new(
        sweep: &SweptShape<'a>,
        bounds: Aabb,
        margin: f32,
        bullets_are_round: bool,
    ) -> Option<Self> {
        let ((envelope, is_tight), motion) = (sweep.envelope(), sweep.path.end - sweep.path.start);
        let is_exact = !sweep.moves() || envelope.as_circle().is_some();
        let drift = if is_exact { 0.0 } else { 2.0 * SweptShape::drift(bounds) };
        let span = (bounds.max - bounds.min).sum() + motion.l1_norm() + margin;
        Some(Self {
            sdf: ShapeSdf::of(envelope)?,
            motion,
            margin,
            corner: bounds.min,
            span,
            drift,
            bullets_are_round,
            is_tight,
        })
    }

    #[inline(always)]
    pub(super) fn classify<S: Simd>(&self, simd: S, batch: &NearBatch) -> Classified {
        let DistanceBounds { lower, upper } = &self.sdf.read(&batch.start);
        let (mut hits, mut grazes, mut misses) = (0, 0, 0);
        for at in (0..BLOCK).step_by(S::f32s::LEN) {
            let load = |column: &Column| S::f32s::from_slice(simd, &column[at..][..S::f32s::LEN]);
            let (x, y) = (load(&batch.start[0]), load(&batch.start[1]));
            let (by_x, by_y) = (load(&batch.motion[0]), load(&batch.motion[1]));
            let (radius, travel) = (load(&batch.radius), by_x.abs() + by_y.abs());
            let span = (x - self.corner.x).abs()
                + (y - self.corner.y).abs()
                + travel
                + radius.abs()
                + self.span;
            let mut error = span * SDF_ERROR + (MIN_LENGTH + self.drift);
            if !self.bullets_are_round {
                error += radius.abs() * BOUNDING_MARGINS[0]
                    + (x.abs() + y.abs() + travel) * BOUNDING_MARGINS[1];
            }
            let (by_x, by_y) = (by_x - self.motion.x, by_y - self.motion.y);
            let speed = by_x * by_x + by_y * by_y;
            // The distance at the closest approach is between these two.
            let (nearest, furthest) = if let ShapeSdf::Circle(circle) = self.sdf {
                let (x, y) = (x - circle.center.x, y - circle.center.y);
                let time = (-(x * by_x + y * by_y) / speed.max(MIN_SQUARE)).max(0.0).min(1.0);
                let (x, y) = (x + by_x * time, y + by_y * time);
                let apart = (x * x + y * y).sqrt() - circle.radius;
                (apart, apart)
            } else {
                (load(lower) - speed.sqrt(), load(upper))
            };
            let is_valid = span.simd_lt(MAX_LENGTH) & radius.simd_ge(0.0);
            let (is_clear, is_close) = (
                (nearest - radius).simd_gt(error),
                (furthest - radius + error).simd_lt(self.margin),
            );
            hits |= (is_valid & (load(upper) - radius).simd_lt(-error)).to_bitmask() << at;
            grazes |= (is_valid & is_clear & is_close).to_bitmask() << at;
            misses |=
                (is_valid & (nearest - radius - error).simd_gt(self.margin)).to_bitmask() << at;
        }
        let real = low_mask(batch.len);
        if !use_filters() {
            return Classified { hits: 0, grazes: 0, unsure: real };
        }
        let certain = if self.bullets_are_round && self.is_tight { real } else { 0 };
        let (hits, grazes) = (hits & certain, grazes & certain);
        Classified { hits, grazes, unsure: real & !(hits | grazes | misses) }
    }
}
