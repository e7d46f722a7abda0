use kasuri::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{RngCore, SeedableRng};

use super::unit_vector;

/// A seeded random number generator, so that a replay gets the same numbers.
pub(super) struct Rng(Pcg32);

impl Rng {
    pub(super) fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub(super) fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.0.next_u32()) * count as u64) >> u32::BITS) as usize
    }

    pub(super) fn between(&mut self, min: f32, max: f32) -> f32 {
        const STEPS: usize = 1 << f32::MANTISSA_DIGITS;
        min + (max - min) * (self.below(STEPS) as f32 / STEPS as f32)
    }

    pub(super) fn direction(&mut self) -> Vec2 {
        unit_vector(self.between(0.0, 360.0))
    }
}
