//! The mapping from the plane to a grid's table of buckets.
//!
//! The plane is cut into horizontal *bands* of four cells, and each band into buckets of half a cell. Column `c` of band
//! `b` has the position `b * stride + c`, and its bucket is that position modulo the table's size. So the grid needs no
//! bounds, and a band is contiguous in memory. The quotient is the position's *lap*.
//!
//! An [entry](super::entry) has its x coordinates relative to the table, so that they say where a run of neighbours
//! ends. Its y coordinates are shifted by its band and its lap, so that entries which share a bucket by chance rarely
//! seem to overlap.

use super::entry::{BUCKET_BITS, STEPS};
use crate::math::Vec2;

/// The stride for 2^7, 2^8, ... buckets. Each has only small terms in its continued fraction, so bands
/// that are `d` apart start more than `buckets / (5 d)` apart. Among such strides, each spreads lines
/// with simple slopes over the most buckets.
const STRIDES: [u32; 18] = [
    29, 69, 109, 275, 741, 1083, 1765, 4845, 11_757, 18_405, 38_171, 113_691, 189_157, 283_877,
    457_243, 1_169_389, 2_476_013, 5_122_579,
];
pub(super) const MIN_BUCKETS: usize = 128;
const MAX_BUCKETS: usize = MIN_BUCKETS << (STRIDES.len() - 1);

/// The shifts along y for each band and each lap, in steps. The entries of two objects that overlap are at most two bands
/// and two laps apart. Each such shift is over 64 steps modulo 1024, so only their entries in the same band and lap pass
/// a test. Positions wrap after a multiple of 16 laps, whose shift is 0 modulo 1024.
pub(super) const BAND_SHIFT: u32 = 100;
pub(super) const LAP_SHIFT: u32 = 320;

/// The power of two that gives at least one bucket for each entry, if every fourth object has a ghost.
pub(super) fn buckets_for(objects: usize) -> usize {
    (objects * 5 / 4).next_power_of_two().clamp(MIN_BUCKETS, MAX_BUCKETS)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct GridLayout {
    pub(super) cell: Vec2,
    pub(super) steps_per_unit: Vec2,
    /// The number of steps that is added to every y, which moves the borders between bands.
    pub(super) phase: i32,
    pub(super) buckets: usize,
    pub(super) stride: u32,
}

impl GridLayout {
    /// `typical_y` comes to lie in the middle of a band. So a flat level, or a row of objects, has no ghosts.
    pub(super) fn new(cell: Vec2, typical_y: f32, buckets: usize) -> Self {
        let steps_per_unit = Vec2::new(STEPS as f32 / cell.x, STEPS as f32 / cell.y);
        let stride = STRIDES[(buckets / MIN_BUCKETS).ilog2() as usize];
        let phase = (2 * STEPS).wrapping_sub((typical_y * steps_per_unit.y) as i32) % (4 * STEPS);
        Self { cell, steps_per_unit, phase, buckets, stride }
    }

    /// In a rectangle of up to this number of buckets, no two bands share one.
    pub(super) fn distinct_buckets(&self) -> usize {
        self.buckets / 5
    }

    /// The distance in the table from one band to the next, in steps.
    #[inline(always)]
    pub(super) fn band_steps(&self) -> u32 {
        self.stride << BUCKET_BITS
    }

    /// The base-2 logarithm of the table's length in steps.
    #[inline(always)]
    pub(super) fn lap_bits(&self) -> u32 {
        self.buckets.trailing_zeros() + BUCKET_BITS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_of_a_block_of_distinct_buckets_share_none() {
        for buckets in (0..STRIDES.len()).map(|index| MIN_BUCKETS << index) {
            let layout = GridLayout::new(Vec2::splat(1.0), 0.0, buckets);
            for bands_apart in 1..layout.distinct_buckets() {
                let offset = bands_apart * layout.stride as usize % buckets;
                assert!(offset.min(buckets - offset) * bands_apart > layout.distinct_buckets());
            }
            assert_eq!((1 << (32 - layout.lap_bits())) * LAP_SHIFT % 1024, 0);
        }
    }

    #[test]
    fn neighbouring_bands_and_laps_are_shifted_apart() {
        for (bands, laps) in (0..9).map(|index| (index % 3, index / 3)).skip(1) {
            assert!((65..1024 - 64).contains(&((bands * BAND_SHIFT + laps * LAP_SHIFT) % 1024)));
        }
    }
}
