//! Compares every box with every other, with SIMD. This is the fastest method for short lists.

use fearless_simd::prelude::*;

use super::packed_aabb::{AabbBatch, AabbLanes};
use super::{PairSearch, pair_of};
use crate::util::bits::{low_mask, set_bits};
use crate::util::simd::dispatch_wide;

/// Finds the candidates that have one object from each list.
pub(super) fn between(search: &mut PairSearch<'_>, many: &[u32], few: &[u32]) {
    if !few.is_empty() {
        run(search, many, Some(few));
    }
}

/// Finds the candidates among `members`.
pub(super) fn within(search: &mut PairSearch<'_>, members: &[u32]) {
    if members.len() > 1 {
        run(search, members, None);
    }
}

fn run(search: &mut PairSearch<'_>, members: &[u32], others: Option<&[u32]>) {
    dispatch_wide!(search.level, simd => compare_all(simd, search, members, others));
}

/// Without `others`, each member is compared with the members before it.
#[inline(always)]
fn compare_all<S: Simd>(
    simd: S,
    search: &mut PairSearch<'_>,
    members: &[u32],
    others: Option<&[u32]>,
) {
    let lanes = S::f32s::LEN;
    let mut batch = AabbBatch::new();
    let mut columns = [[0.0_f32; AabbBatch::LEN]; 4];

    for (number, ids) in members.chunks(AabbBatch::LEN).enumerate() {
        let block = batch.gather(search.aabbs, ids);
        for at in (0..AabbBatch::LEN).step_by(lanes) {
            let [x, y] = AabbLanes::load(simd, &block[at..]).spans;
            for (column, values) in columns.iter_mut().zip([x.min(), y.min(), x.max(), y.max()]) {
                values.store_slice(&mut column[at..at + lanes]);
            }
        }
        let later = &members[number * AabbBatch::LEN + 1..];
        for (slot, &other) in others.unwrap_or(later).iter().enumerate() {
            let count = if others.is_some() { ids.len() } else { ids.len().min(slot + 1) };
            let (min, max) = search.aabbs[other as usize].corners();
            let mut hits = 0;
            for at in (0..AabbBatch::LEN).step_by(lanes) {
                let column =
                    |index: usize| S::f32s::from_slice(simd, &columns[index][at..at + lanes]);
                let starts_before = column(0).simd_le(max.x) & column(1).simd_le(max.y);
                let ends_after = column(2).simd_ge(min.x) & column(3).simd_ge(min.y);
                hits |= (starts_before & ends_after).to_bitmask() << at;
            }
            search.tests += count as u64;
            search.flush_if_full();
            for slot in set_bits(hits & low_mask(count)) {
                search.batch[search.len] = pair_of(other, ids[slot]);
                search.len += 1;
            }
        }
    }
}
