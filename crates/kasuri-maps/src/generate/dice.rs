//! Random choices that never change. Libraries do change how they sample a range.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::RngCore;

pub(super) struct Dice(Pcg32);

impl Dice {
    /// Each list of numbers, such as a seed and a place, has dice of its own.
    pub(super) fn new<const COUNT: usize>(numbers: [u64; COUNT]) -> Self {
        // SplitMix64's finisher, so that neighbouring places are unrelated.
        let mix = |state: u64, number: u64| {
            let bits = (state ^ number).wrapping_add(0x9e37_79b9_7f4a_7c15);
            let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            bits ^ bits >> 31
        };
        Self(Pcg32::new(numbers.into_iter().fold(0, mix), 0))
    }

    /// From `least` to `most`, both included.
    #[inline]
    pub(super) fn roll(&mut self, least: i64, most: i64) -> i64 {
        least + ((i64::from(self.0.next_u32()) * (most - least + 1)) >> u32::BITS)
    }

    #[inline]
    pub(super) fn one_in(&mut self, count: i64) -> bool {
        self.roll(1, count) == 1
    }
}
