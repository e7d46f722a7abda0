//! A fast hash for grid coordinates: one folded 128-bit multiplication.

use std::hash::{BuildHasherDefault, Hasher};

/// A hasher for maps whose key is one `u64`.
pub(crate) type FastHash = BuildHasherDefault<FastHasher>;

/// Mixes a number, so that every bit of the result depends on every bit of the input.
#[inline(always)]
pub(crate) fn mix_bits(number: u64) -> u64 {
    const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
    let product = u128::from(number ^ GOLDEN.rotate_left(17)) * u128::from(GOLDEN);
    product as u64 ^ (product >> 64) as u64
}

/// The index of a sample in a list, pseudo-random but the same on every run.
#[inline]
pub(crate) fn sample_index(number: usize, len: usize) -> usize {
    (((mix_bits(number as u64) >> 32) * len as u64) >> 32) as usize
}

#[derive(Default)]
pub(crate) struct FastHasher(u64);

impl Hasher for FastHasher {
    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline(always)]
    fn write_u64(&mut self, number: u64) {
        self.0 = mix_bits(self.0 ^ number);
    }
}
