//! Sorts pairs of ids: a radix sort on their leading bits, and then comparisons among the few that have
//! the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::kernels::{prefix_sum, scatter, unrolled};
use super::{IdPair, split_pair};

/// Below this number of pairs, a comparison sort is faster.
const MIN_RADIX_PAIRS: usize = 48;
/// With more counters or pairs than this, one pass is slower than two passes that stay in the cache.
const MAX_IN_ONE_PASS: usize = 1 << 17;
/// The number of bits in each of two radix passes.
const DIGIT_BITS: u32 = 11;
/// Maximum number of counters for each pair. More would cost more than the comparisons that they save.
const COUNTERS_PER_PAIR: usize = 4;

/// Sorts pairs of ids. `spare` must be as long as `pairs`, and there must be a counter for every id.
pub(super) fn sort_pairs(
    level: Level,
    pairs: &mut [IdPair],
    spare: &mut [IdPair],
    counters: &mut [u32],
) {
    debug_assert!(spare.len() == pairs.len());
    if pairs.len() < MIN_RADIX_PAIRS || u32::try_from(pairs.len()).is_err() {
        return pairs.sort_unstable();
    }
    dispatch!(level, simd => sort(simd, pairs, spare, counters));
}

#[inline(always)]
fn sort<S: Simd>(simd: S, pairs: &mut [IdPair], spare: &mut [IdPair], counters: &mut [u32]) {
    let id_bits = counters.len().next_power_of_two().ilog2();
    let firsts = pairs.iter().map(|&pair| split_pair(pair).0);
    let (min_id, max_id) =
        firsts.fold((u32::MAX, 0), |(low, high), id| (low.min(id), high.max(id)));
    let key = |pair: IdPair| {
        let (first, second) = split_pair(pair);
        u64::from(first - min_id) << id_bits | u64::from(second)
    };
    let last_key = (u64::from(max_id - min_id + 1) << id_bits) - 1;
    // The number of low bits that are left to comparisons, if the others may have up to `leads` values.
    let shift_for = |leads: usize| u64::BITS - (last_key / leads as u64).leading_zeros();

    // A sequential write brings the memory into the cache much faster than the scattered writes would.
    spare.fill(0);
    let shift;
    if pairs.len() <= MAX_IN_ONE_PASS {
        shift = shift_for(counters.len().min(COUNTERS_PER_PAIR * pairs.len()).min(MAX_IN_ONE_PASS));
        let counters = &mut counters[..=(last_key >> shift) as usize];
        sort_by_digit(simd, pairs, spare, counters, |pair| (key(pair) >> shift) as usize);
        pairs.copy_from_slice(spare);
    } else {
        let bits = DIGIT_BITS.min(counters.len().ilog2());
        shift = shift_for(1 << (2 * bits));
        let (counters, mask) = (&mut counters[..1 << bits], (1 << bits) - 1);
        sort_by_digit(simd, pairs, spare, counters, |pair| (key(pair) >> shift) as usize & mask);
        sort_by_digit(simd, spare, pairs, counters, |pair| (key(pair) >> (shift + bits)) as usize);
    }
    sort_threes(pairs);
    sort_runs(pairs, |pair| key(pair) >> shift);
}

/// Moves each element forward by up to two positions towards its sorted position, without a branch.
#[inline(always)]
fn sort_threes(pairs: &mut [IdPair]) {
    let (mut middle, mut high) = (pairs[0].min(pairs[1]), pairs[0].max(pairs[1]));
    for index in 2..pairs.len() {
        let (lower, higher) = (pairs[index].min(high), pairs[index].max(high));
        (pairs[index - 2], middle, high) = (lower.min(middle), lower.max(middle), higher);
    }
    let len = pairs.len();
    pairs[len - 2..].copy_from_slice(&[middle, high]);
}

/// Finishes sorting pairs that are already sorted by their `lead`.
#[inline(always)]
fn sort_runs(mut pairs: &mut [IdPair], lead: impl Fn(IdPair) -> u64) {
    while let Some(unsorted) = pairs.windows(2).position(|two| two[0] > two[1]) {
        let own = lead(pairs[unsorted]);
        let in_run = |&&pair: &&IdPair| lead(pair) == own;
        let start = unsorted - pairs[..unsorted].iter().rev().take_while(in_run).count();
        let len = pairs[start..].iter().take_while(in_run).count();
        let (run, rest) = pairs[start..].split_at_mut(len);
        run.sort_unstable();
        pairs = rest;
    }
}

#[inline(always)]
pub(super) fn sort_by_digit<S: Simd>(
    simd: S,
    from: &[IdPair],
    to: &mut [IdPair],
    counters: &mut [u32],
    digit: impl Fn(IdPair) -> usize,
) {
    counters.fill(0);
    unrolled(from, |_, pair| counters[digit(pair)] += 1);
    prefix_sum(simd, counters);
    scatter((from, from), digit, counters, to);
}

#[cfg(test)]
mod tests {
    use crate::seed::seeded;
    use rand::Rng;

    use super::*;
    use crate::broad_phase::pair_of;

    #[test]
    fn it_sorts_like_the_standard_sort() {
        let mut rng = seeded(1);
        for round in 0..300 {
            let id_count = rng.random_range(1..200_000_u32).div_ceil(1 << rng.random_range(0..18));
            let few = rng.random_range(0..4000) >> rng.random_range(0..6);
            let len = if round % 30 == 0 { MAX_IN_ONE_PASS + few } else { few };
            // In some rounds the ids are close together, as those of a few large colliders are.
            let mut id = || id_count - 1 - (rng.random_range(0..id_count) >> (round % 4 * 4));
            let mut pairs: Vec<IdPair> = (0..len).map(|_| pair_of(id(), id())).collect();
            let mut expected = pairs.clone();
            expected.sort_unstable();
            let mut counters = vec![0; id_count as usize];
            sort_pairs(Level::new(), &mut pairs, &mut vec![0; len], &mut counters);
            assert_eq!(pairs, expected);
        }
    }
}
