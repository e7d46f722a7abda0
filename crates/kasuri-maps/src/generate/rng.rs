//! The generators' random number generator: PCG32 with multiply-shift range reduction.
//!
//! Libraries change their range sampling between versions, which would change the map for a seed.
//! So the sampling is implemented here, and must never change.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::RngCore;

pub(super) struct Rng(Pcg32);

impl Rng {
    /// Seeds a generator from a list of numbers, such as a seed and block coordinates.
    pub(super) fn new<const COUNT: usize>(numbers: [u64; COUNT]) -> Self {
        // The SplitMix64 finaliser decorrelates neighbouring coordinates.
        let mix = |state: u64, number: u64| {
            let bits = (state ^ number).wrapping_add(0x9e37_79b9_7f4a_7c15);
            let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            bits ^ bits >> 31
        };
        Self(Pcg32::new(numbers.into_iter().fold(0, mix), 0))
    }

    /// A random integer from `min` to `max`, inclusive.
    #[inline]
    pub(super) fn range(&mut self, min: i64, max: i64) -> i64 {
        min + ((i64::from(self.0.next_u32()) * (max - min + 1)) >> u32::BITS)
    }

    /// Returns `true` with probability `1 / count`.
    #[inline]
    pub(super) fn one_in(&mut self, count: i64) -> bool {
        self.range(1, count) == 1
    }
}
