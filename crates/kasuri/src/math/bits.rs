//! The bits of a word as a set.

/// The lowest `count` bits, for a count from 1 to 64.
#[inline(always)]
pub(crate) fn lowest(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

/// The places of the set bits, from the lowest.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}
