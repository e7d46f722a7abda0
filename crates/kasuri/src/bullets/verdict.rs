//! Sorting the bullets near a target into hits, grazes and misses, where `f32` can be sure.

use fearless_simd::prelude::*;

use super::gauge::{Column, Gauge, LEAST_SQUARE, Readings};
use crate::math::Vec2;
use crate::math::bits::lowest;
use crate::query::Sweep;
use crate::shape::{Aabb, SPARE};

/// As many bullets as a word has bits.
pub(super) const BLOCK: usize = 64;
/// More than the rounding of a distance and a curved shape's tolerance, as a share of the lengths
/// that go into it.
const DISTANCE_ERROR: f32 = 1e-5;
/// Lengths in this range can be squared.
const LEAST_LENGTH: f32 = 1e-17;
const GREATEST_LENGTH: f32 = 1e18;

/// A bit for each bullet of a batch. Those with none miss.
#[derive(Clone, Copy)]
pub(super) struct Verdicts {
    /// They touch at the start.
    pub(super) hits: u64,
    pub(super) grazes: u64,
    pub(super) unsure: u64,
}

/// Bullets that are near the target, side by side.
#[repr(align(64))]
pub(super) struct Batch {
    start: [Column; 2],
    motion: [Column; 2],
    radius: Column,
    indices: [usize; BLOCK],
    len: usize,
}

impl Batch {
    #[inline]
    pub(super) fn new() -> Self {
        let zeros = [0.0; BLOCK];
        Self { start: [zeros; 2], motion: [zeros; 2], radius: zeros, indices: [0; BLOCK], len: 0 }
    }

    /// Returns whether it is now full.
    #[inline(always)]
    pub(super) fn push(&mut self, index: usize, from: Vec2, to: Vec2, radius: f32) -> bool {
        let place = self.len % BLOCK;
        (self.start[0][place], self.start[1][place]) = (from.x, from.y);
        (self.motion[0][place], self.motion[1][place]) = (to.x - from.x, to.y - from.y);
        (self.radius[place], self.indices[place]) = (radius, index);
        self.len = place + 1;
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

pub(super) struct Target<'a> {
    gauge: Gauge<'a>,
    motion: Vec2,
    margin: f32,
    /// A corner of its bounds, and the lengths of its own that go into a distance.
    corner: Vec2,
    span: f32,
    /// How far rounding may have put the end of its way aside.
    drift: f32,
    bullets_are_round: bool,
    /// Whether the gauge is the target itself, and not just around it.
    is_tight: bool,
}

impl<'a> Target<'a> {
    /// `bounds` are those of the sweep. It is `None` for a target that can touch nothing.
    pub(super) fn new(
        sweep: &Sweep<'a>,
        bounds: Aabb,
        margin: f32,
        bullets_are_round: bool,
    ) -> Option<Self> {
        let ((envelope, is_tight), motion) = (sweep.envelope(), sweep.path.end - sweep.path.start);
        let is_exact = !sweep.moves() || envelope.as_circle().is_some();
        let drift = if is_exact { 0.0 } else { 2.0 * Sweep::drift(bounds) };
        let span = (bounds.max - bounds.min).sum() + motion.taxicab() + margin;
        Some(Self {
            gauge: Gauge::of(envelope)?,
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
    pub(super) fn judge<S: Simd>(&self, simd: S, batch: &Batch) -> Verdicts {
        let Readings { least, most } = &self.gauge.read(&batch.start);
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
            let mut error = span * DISTANCE_ERROR + (LEAST_LENGTH + self.drift);
            if !self.bullets_are_round {
                error += radius.abs() * SPARE[0] + (x.abs() + y.abs() + travel) * SPARE[1];
            }
            let (by_x, by_y) = (by_x - self.motion.x, by_y - self.motion.y);
            let speed = by_x * by_x + by_y * by_y;
            // The distance at the nearest moment lies between these.
            let (nearest, furthest) = if let Gauge::Circle(circle) = self.gauge {
                let (x, y) = (x - circle.center.x, y - circle.center.y);
                let time = (-(x * by_x + y * by_y) / speed.max(LEAST_SQUARE)).max(0.0).min(1.0);
                let (x, y) = (x + by_x * time, y + by_y * time);
                let apart = (x * x + y * y).sqrt() - circle.radius;
                (apart, apart)
            } else {
                (load(least) - speed.sqrt(), load(most))
            };
            let holds = span.simd_lt(GREATEST_LENGTH) & radius.simd_ge(0.0);
            let (is_clear, is_close) = (
                (nearest - radius).simd_gt(error),
                (furthest - radius + error).simd_lt(self.margin),
            );
            hits |= (holds & (load(most) - radius).simd_lt(-error)).to_bitmask() << at;
            grazes |= (holds & is_clear & is_close).to_bitmask() << at;
            misses |= (holds & (nearest - radius - error).simd_gt(self.margin)).to_bitmask() << at;
        }
        let real = lowest(batch.len);
        let sure = if self.bullets_are_round && self.is_tight { real } else { 0 };
        let (hits, grazes) = (hits & sure, grazes & sure);
        Verdicts { hits, grazes, unsure: real & !(hits | grazes | misses) }
    }
}
