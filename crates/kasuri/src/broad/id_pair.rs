//! Two ids in one number, and sorting many of them.

/// The first id in the high half and the second in the low, so that numbers sort like pairs.
pub(crate) type IdPair = u64;

#[inline(always)]
pub(crate) fn pair_of(first: u32, second: u32) -> IdPair {
    u64::from(first) << 32 | u64::from(second)
}

#[inline(always)]
pub(crate) fn split_pair(pair: IdPair) -> (u32, u32) {
    ((pair >> 32) as u32, pair as u32)
}

/// Below this many pairs, comparing beats counting.
const FEW_PAIRS: usize = 96;
/// A digit's counters must stay in the first-level cache.
const MOST_DIGIT_BITS: u32 = 12;

/// Sorts pairs of ids below `id_count`, with a radix sort. `spare` has room for as many.
pub(crate) fn sort_pairs(pairs: &mut Vec<IdPair>, spare: &mut Vec<IdPair>, id_count: usize) {
    if pairs.len() < FEW_PAIRS {
        return pairs.sort_unstable();
    }
    let id_bits = id_count.next_power_of_two().ilog2();
    let passes = (2 * id_bits).div_ceil(MOST_DIGIT_BITS.min(pairs.len().ilog2() + 1));
    let digit_bits = (2 * id_bits).div_ceil(passes);
    let mut places = [0_u32; 1 << MOST_DIGIT_BITS];
    spare.resize(pairs.len(), 0);
    for pass in 0..passes {
        let digit = |pair: IdPair| {
            let (first, second) = split_pair(pair);
            let key = u64::from(first) << id_bits | u64::from(second);
            (key >> (pass * digit_bits)) as usize % (1 << digit_bits) % (1 << MOST_DIGIT_BITS)
        };
        places[..1 << digit_bits].fill(0);
        for &pair in pairs.iter() {
            places[digit(pair)] += 1;
        }
        counts_to_starts(&mut places[..1 << digit_bits]);
        for &pair in pairs.iter() {
            let place = &mut places[digit(pair)];
            spare[*place as usize] = pair;
            *place += 1;
        }
        std::mem::swap(pairs, spare);
    }
}

/// Replaces each count by the sum of those before it.
#[inline]
pub(super) fn counts_to_starts(counts: &mut [u32]) {
    let mut sum = 0;
    for count in counts {
        sum += std::mem::replace(count, sum);
    }
}
