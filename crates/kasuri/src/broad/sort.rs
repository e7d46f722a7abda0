//! Sorting pairs of ids by counting, which takes the same time however they are spread.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::kernels::{counts_to_starts, unrolled};
use super::{IdPair, split_pair};

/// Below this many pairs, comparing beats counting.
const FEW_PAIRS: usize = 48;
/// More counters than 2^this make a pass slower than two with fewer.
const MOST_DIGIT_BITS: u32 = 14;
/// A pass takes as long for a pair as for this many counters.
const COUNTERS_PER_PAIR: usize = 8;

/// Sorts pairs of ids. `spare` is as long as `pairs`, and there is a counter for every id.
pub(super) fn sort_pairs(
    level: Level,
    pairs: &mut [IdPair],
    spare: &mut [IdPair],
    counters: &mut [u32],
) {
    if pairs.len() < FEW_PAIRS || u32::try_from(pairs.len()).is_err() {
        return pairs.sort_unstable();
    }
    dispatch!(level, simd => sort(simd, pairs, spare, counters));
}

#[inline(always)]
fn sort<S: Simd>(simd: S, pairs: &mut [IdPair], spare: &mut [IdPair], counters: &mut [u32]) {
    let id_bits = counters.len().next_power_of_two().ilog2();
    let widest = MOST_DIGIT_BITS.min(id_bits).min((COUNTERS_PER_PAIR * pairs.len()).ilog2()).max(1);
    let passes = (2 * id_bits).div_ceil(widest);
    // Writing in order fetches memory far quicker than the scattered writes would.
    spare.fill(0);
    if passes == 2 {
        sort_by_digit(simd, pairs, spare, counters, |pair| split_pair(pair).1 as usize);
        sort_by_digit(simd, spare, pairs, counters, |pair| split_pair(pair).0 as usize);
        return;
    }

    let digit_bits = (2 * id_bits).div_ceil(passes.max(1));
    let counters = &mut counters[..1 << digit_bits];
    let (mask, mut from, mut to) = (counters.len() - 1, &mut *pairs, &mut *spare);
    for pass in 0..passes {
        sort_by_digit(simd, from, to, counters, |pair| {
            let (first, second) = split_pair(pair);
            ((u64::from(first) << id_bits | u64::from(second)) >> (pass * digit_bits)) as usize
                & mask
        });
        (from, to) = (to, from);
    }
    if passes % 2 == 1 {
        pairs.copy_from_slice(spare);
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
    counts_to_starts(simd, counters);
    unrolled(from, |_, pair| {
        let place = &mut counters[digit(pair)];
        to[*place as usize] = pair;
        *place += 1;
    });
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;
    use crate::broad::pair_of;

    #[test]
    fn it_sorts_like_the_standard_sort() {
        let mut rng = Pcg64::seed_from_u64(1);
        for _ in 0..300 {
            let id_count = rng.random_range(1..200_000_u32).div_ceil(1 << rng.random_range(0..18));
            let len = rng.random_range(0..4000) >> rng.random_range(0..6);
            let mut pairs: Vec<IdPair> = (0..len)
                .map(|_| pair_of(rng.random_range(0..id_count), rng.random_range(0..id_count)))
                .collect();
            let mut expected = pairs.clone();
            expected.sort_unstable();
            let mut counters = vec![0; id_count as usize];
            sort_pairs(Level::new(), &mut pairs, &mut vec![0; len], &mut counters);
            assert_eq!(pairs, expected);
        }
    }
}
