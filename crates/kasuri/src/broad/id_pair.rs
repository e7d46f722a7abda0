//! Two ids in one number.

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
