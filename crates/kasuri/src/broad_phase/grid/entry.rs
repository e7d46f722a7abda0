//! A grid entry: an id and a quantized box in 64 bits, so that one addition compares two boxes (SWAR).
//!
//! From the low end, an entry holds the id in 24 bits, the ghost flag and a zero bit, and then `-min.x`, `-min.y`,
//! `max.x` and `max.y` in 9, 10, 9 and 10 bits. The coordinates are in *steps* of 1/16 cell, and wrap around.
//!
//! A *probe* holds the ghost flag, `max.x`, `max.y`, `-min.x` and `-min.y` in the same fields. If the boxes overlap,
//! all four sums are small and not negative. Two ghost flags carry into the zero bit, which rejects the pair. A carry
//! between fields or a wrap can add a false candidate, but never loses a true one.

use fearless_simd::prelude::*;

pub(crate) type GridEntry = u64;

const ID_BITS: u32 = 24;
const X_BITS: u32 = 9;
const Y_BITS: u32 = 10;
const X_FIELD: u32 = (1 << X_BITS) - 1;
const Y_FIELD: u32 = (1 << Y_BITS) - 1;
const CORNER_BITS: u32 = X_BITS + Y_BITS;
/// The lowest bits of the first and of the second corner.
const FIRST: u32 = ID_BITS + 2;
const SECOND: u32 = FIRST + CORNER_BITS;

/// All ids are below this number.
pub(crate) const MAX_IDS: usize = 1 << ID_BITS;
pub(crate) const ID: u64 = (1 << ID_BITS) - 1;
pub(super) const GHOST: u64 = 1 << ID_BITS;

/// The number of steps in a cell.
pub(super) const STEPS: i32 = 16;
/// The base-2 logarithms of a bucket's width and of a band's height, in steps.
pub(super) const BUCKET_BITS: u32 = 3;
pub(super) const BAND_BITS: u32 = 6;
/// The maximum width of a probe, in steps. Its sums with an entry of the buckets that it reaches, plus the carries, stay
/// below the sign bit.
pub(super) const MAX_PROBE_WIDTH: i32 = (1 << (X_BITS - 1)) - 3 * STEPS;

const X_SIGNS: u64 = (1 << FIRST | 1 << SECOND) << (X_BITS - 1);
/// The bits of a sum that reject a pair, without and with those for x.
pub(super) const Y_SIGNS: u64 = X_SIGNS << Y_BITS | GHOST << 1;
pub(super) const ALL_SIGNS: u64 = X_SIGNS | Y_SIGNS;

/// With this, a probe's `max.x` is rounded up to the end of its bucket.
pub(super) const TO_BUCKET_END: u64 = ((1 << BUCKET_BITS) - 1) << FIRST;
/// A rounded probe ends less than 32 steps after the start of each entry in the buckets that it reaches. So these bits
/// of their sum are zero.
pub(super) const OUT_OF_REACH: u64 = (X_FIELD as u64 & !31) << FIRST;

#[inline(always)]
pub(super) fn id_of(entry: GridEntry) -> u32 {
    (entry & ID) as u32
}

/// Packs a SIMD vector of ids and their corners into entries, which take two vectors.
#[inline(always)]
pub(super) fn entries<S: Simd>(
    simd: S,
    ids: S::u32s,
    min: [S::u32s; 2],
    max: [S::u32s; 2],
) -> [S::u64s; 2] {
    let zero = S::u32s::splat(simd, 0);
    let first = (zero - min[0]) & X_FIELD | ((zero - min[1]) & Y_FIELD) << X_BITS;
    let second = max[0] & X_FIELD | max[1] << X_BITS;
    let (early, late) =
        (ids | first << FIRST).interleave(first >> (32 - FIRST) | second << (SECOND - 32));
    [early.bitcast(), late.bitcast()]
}

#[inline(always)]
const fn corners([x, y]: [u32; 2], [second_x, second_y]: [u32; 2]) -> u64 {
    ((x & X_FIELD | (y & Y_FIELD) << X_BITS) as u64) << FIRST
        | ((second_x & X_FIELD | second_y << X_BITS) as u64) << SECOND
}

/// The probe for a box with these corners, in steps.
#[inline(always)]
pub(super) fn probe(min: [u32; 2], max: [u32; 2]) -> u64 {
    corners(max, min.map(u32::wrapping_neg))
}

/// Adding this to an entry moves its box. The carries may enlarge it by a step.
#[inline(always)]
pub(super) fn entry_offset(by: [u32; 2]) -> u64 {
    corners(by.map(u32::wrapping_neg), by)
}

/// The probe for an entry's own box.
#[inline(always)]
pub(super) fn probe_like(entry: GridEntry) -> u64 {
    entry >> SECOND << FIRST | entry >> FIRST << SECOND | entry & GHOST
}

/// [`probe_like`] for each SIMD lane.
#[inline(always)]
pub(super) fn probes_like<S: Simd>(entries: S::u64s) -> S::u64s {
    entries >> SECOND << FIRST | entries >> FIRST << SECOND | entries & GHOST
}
