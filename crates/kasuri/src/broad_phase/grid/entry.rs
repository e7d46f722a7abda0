//! A grid entry: an id and a quantized box in 64 bits, so that one addition compares two boxes (SWAR).
//!
//! From the low end, an entry holds the id in 24 bits, and then `-min.x`, `-min.y`, `max.x` and `max.y`
//! in 10 bits each. The coordinates are in *steps* of 1/16 cell, and wrap around.
//!
//! A *probe* holds `max.x`, `max.y`, `-min.x` and `-min.y` in the same fields. If the boxes overlap,
//! all four sums are small and not negative. A carry between fields or a wrap can add a false
//! candidate, but never loses a true one.

use fearless_simd::prelude::*;

pub(crate) type GridEntry = u64;

const ID_BITS: u32 = 24;
const FIELD_BITS: u32 = 10;
const FIELD: u32 = (1 << FIELD_BITS) - 1;
const FIELD_SIGN: u64 = 1 << (FIELD_BITS - 1);

/// All ids are below this number.
pub(crate) const MAX_IDS: usize = 1 << ID_BITS;
pub(crate) const ID: u64 = (1 << ID_BITS) - 1;

/// The base-2 logarithm of the number of steps in a cell.
pub(crate) const STEP_BITS: u32 = 4;
pub(crate) const STEPS: i32 = 1 << STEP_BITS;
/// The maximum width of a probe, in steps. Its sums with an entry, plus a carry, stay below the sign
/// bit.
pub(crate) const MAX_PROBE_WIDTH: i32 = FIELD_SIGN as i32 - STEPS - 2;

const X_SIGNS: u64 = (FIELD_SIGN | FIELD_SIGN << (2 * FIELD_BITS)) << ID_BITS;
pub(crate) const Y_SIGNS: u64 = X_SIGNS << FIELD_BITS;
pub(crate) const ALL_SIGNS: u64 = X_SIGNS | Y_SIGNS;

#[inline(always)]
pub(crate) fn id_of(entry: GridEntry) -> u32 {
    (entry & ID) as u32
}

/// Packs a SIMD vector of ids and their corners into entries, which take two vectors.
#[inline(always)]
pub(crate) fn entries<S: Simd>(ids: S::u32s, min: [S::i32s; 2], max: [S::i32s; 2]) -> [S::u64s; 2] {
    let field = |steps: S::i32s| steps.bitcast::<S::u32s>() & FIELD;
    let low = ids | field(-min[0]) << ID_BITS;
    let spill = 32 - ID_BITS;
    let high = field(-min[0]) >> spill
        | field(-min[1]) << (FIELD_BITS - spill)
        | field(max[0]) << (2 * FIELD_BITS - spill)
        | field(max[1]) << (3 * FIELD_BITS - spill);
    let (low, high) = (low.widen(), high.widen());
    [low.0 | high.0 << 32, low.1 | high.1 << 32]
}

/// The probe for a box with these corners, in steps.
#[inline(always)]
pub(crate) fn probe(min: [i32; 2], max: [i32; 2]) -> u64 {
    let field =
        |steps: i32, index: u32| u64::from(steps as u32 & FIELD) << (ID_BITS + index * FIELD_BITS);
    field(max[0], 0) | field(max[1], 1) | field(-min[0], 2) | field(-min[1], 3)
}

/// The probe for an entry's own box.
#[inline(always)]
pub(crate) fn probe_like(entry: GridEntry) -> u64 {
    let upper = ID_BITS + 2 * FIELD_BITS;
    entry >> upper << ID_BITS | entry >> ID_BITS << upper
}
