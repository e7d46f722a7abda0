//! An object in a grid, packed into 64 bits so that one addition compares two boxes.
//!
//! From the low end: the id in 24 bits, then `-min.x`, `-min.y`, `max.x` and `max.y` in 10 bits
//! each, counted in sixteenths of a cell and wrapping around. A *probe* has `max.x`, `max.y`,
//! `-min.x` and `-min.y` in the same places. Where the boxes meet, all four sums are small and not
//! negative. A carry from one sum to the next, or a wrap, can only make a false candidate.

use fearless_simd::prelude::*;

pub(super) type Entry = u64;

const ID_BITS: u32 = 24;
const FIELD_BITS: u32 = 10;
const FIELD: u32 = (1 << FIELD_BITS) - 1;
const SIGN: u64 = 1 << (FIELD_BITS - 1);

/// Ids lie below this.
pub(crate) const MAX_IDS: usize = 1 << ID_BITS;
pub(super) const ID: u64 = (1 << ID_BITS) - 1;

/// A cell is 2^this steps wide and high.
pub(super) const STEP_BITS: u32 = 4;
pub(super) const STEPS: i32 = 1 << STEP_BITS;
/// The widest probe whose sums with an entry of one cell, and a carry, stay below the sign bit.
pub(super) const WIDEST_PROBE: i32 = SIGN as i32 - STEPS - 2;

const X_SIGNS: u64 = (SIGN | SIGN << (2 * FIELD_BITS)) << ID_BITS;
pub(super) const Y_SIGNS: u64 = X_SIGNS << FIELD_BITS;
pub(super) const ALL_SIGNS: u64 = X_SIGNS | Y_SIGNS;

#[inline(always)]
pub(super) fn id_of(entry: Entry) -> u32 {
    (entry & ID) as u32
}

/// The entries for a vector of ids and their corners in steps, in two halves.
#[inline(always)]
pub(super) fn entries<S: Simd>(ids: S::u32s, min: [S::i32s; 2], max: [S::i32s; 2]) -> [S::u64s; 2] {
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

/// The probe for a box with these corners in steps.
#[inline(always)]
pub(super) fn probe(min: [i32; 2], max: [i32; 2]) -> u64 {
    let field =
        |steps: i32, place: u32| u64::from(steps as u32 & FIELD) << (ID_BITS + place * FIELD_BITS);
    field(max[0], 0) | field(max[1], 1) | field(-min[0], 2) | field(-min[1], 3)
}

/// The probe for an entry's own box.
#[inline(always)]
pub(super) fn probe_like(entry: Entry) -> u64 {
    let upper = ID_BITS + 2 * FIELD_BITS;
    entry >> upper << ID_BITS | entry >> ID_BITS << upper
}
