use kasuri::{Rotation, Vec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{RngCore, SeedableRng};

/// Random numbers that a replay meets again.
pub(super) struct Dice(Pcg32);

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub(super) fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.0.next_u32()) * count as u64) >> u32::BITS) as usize
    }

    pub(super) fn between(&mut self, least: f32, most: f32) -> f32 {
        const STEPS: usize = 1 << f32::MANTISSA_DIGITS;
        least + (most - least) * (self.below(STEPS) as f32 / STEPS as f32)
    }

    pub(super) fn direction(&mut self) -> Vec2 {
        heading(self.between(0.0, 360.0))
    }
}

/// Kasuri's trigonometry has the same bits everywhere, and the platform's does not.
pub(super) fn heading(degrees: f32) -> Vec2 {
    Rotation::from_degrees(degrees).direction()
}
