//! Tests all pairs, for colliders that lie on top of each other. This finds the pairs in order, which
//! saves sorting and copying a very long list.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::narrow_phase::SimdFilter;
use crate::broad_phase::{AabbBatch, pair_of};
use crate::util::bits::set_bits;
use crate::world::Pair;
use crate::world::storage::Storage;

/// Finding one pair with the grids and sorting it takes as long as testing this number of pairs.
const TESTS_PER_PAIR: u64 = 8;

/// The number of pairs that brute force tests.
pub(crate) fn test_count(colliders: usize) -> u64 {
    colliders as u64 * colliders.saturating_sub(1) as u64 / 2
}

/// Whether the colliders are so dense that brute force is faster than the grids.
pub(crate) fn is_dense(colliders: usize, pairs: usize) -> bool {
    pairs > 0 && test_count(colliders) <= TESTS_PER_PAIR * pairs as u64
}

/// Replaces `pairs` with the touching pairs among `ids`, which must be in ascending order.
pub(crate) fn search(level: Level, storage: &Storage, ids: &[u32], pairs: &mut Vec<Pair>) {
    debug_assert!(ids.is_sorted());
    pairs.clear();
    dispatch!(level, simd => try_all(simd, storage, ids, pairs));
}

#[inline(always)]
fn try_all<S: Simd>(simd: S, storage: &Storage, ids: &[u32], pairs: &mut Vec<Pair>) {
    let mut simd_filter = SimdFilter::new();
    for (index, &id) in ids.iter().enumerate() {
        let a = storage.data.handle(id);
        (0..AabbBatch::LEN)
            .for_each(|lane| simd_filter.sides[0].set(lane, storage.data.aabbs()[id as usize]));
        for others in ids[index + 1..].chunks(AabbBatch::LEN) {
            simd_filter.sides[1].gather(storage.data.aabbs(), others);
            let [mut hits, open] =
                simd_filter.classify(simd, storage, others.len(), |lane| pair_of(id, others[lane]));
            for lane in set_bits(open) {
                hits |= u64::from(storage.data.touch(id, others[lane])) << lane;
            }
            let start = pairs.len();
            pairs.resize(start + hits.count_ones() as usize, Pair { a, ..Pair::BLANK });
            for (pair, lane) in pairs[start..].iter_mut().zip(set_bits(hits)) {
                pair.b = storage.data.handle(others[lane]);
            }
        }
    }
}
