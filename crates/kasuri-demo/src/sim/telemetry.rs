//! Measures Kasuri's part of each step, hashes the collision results, and reports events.

use std::fmt::Display;

use kasuri::Vec2;

use super::SceneName;

/// The weight of a new sample in the moving average. Without smoothing, the displayed times
/// flicker.
const SMOOTHING: f64 = 0.1;

/// An FNV-1a hash over 64-bit words, with the high bits folded into the low bits after each word.
pub struct Hash(pub(super) u64);

impl Hash {
    const START: Self = Self(0xcbf2_9ce4_8422_2325);

    fn add(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x100_0000_01b3);
        self.0 ^= self.0 >> 32;
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn of(bytes: &[u8]) -> u64 {
        let mut hash = Self::START;
        bytes.iter().for_each(|&byte| hash.add(byte.into()));
        hash.0
    }
}

pub(super) struct Telemetry {
    pub(super) clock: fn() -> f64,
    report: fn(&str),
    pub(super) frames: u64,
    pub(super) hash: Hash,
    /// Moving averages of the collision time and of the total time of a step.
    pub(super) average_seconds: [f64; 2],
    collision_seconds_this_step: f64,
    steps_in_scene: u32,
}

impl Telemetry {
    pub(super) fn new(clock: fn() -> f64, report: fn(&str)) -> Self {
        Self {
            clock,
            report,
            frames: 0,
            hash: Hash::START,
            average_seconds: [0.0; 2],
            collision_seconds_this_step: 0.0,
            steps_in_scene: 0,
        }
    }

    pub(super) fn start_scene(&mut self, name: SceneName) {
        self.steps_in_scene = 0;
        self.event(format_args!("scene {}", name.name()));
    }

    pub(super) fn step<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let start = (self.clock)();
        let result = step(self);
        let times = [std::mem::take(&mut self.collision_seconds_this_step), (self.clock)() - start];
        (self.frames, self.steps_in_scene) =
            (self.frames + 1, self.steps_in_scene.saturating_add(1));
        let weight = SMOOTHING.max(f64::from(self.steps_in_scene).recip());
        self.average_seconds
            .iter_mut()
            .zip(times)
            .for_each(|(average, time)| *average += weight * (time - *average));
        self.hash.add(self.frames);
        result
    }

    /// Runs `work`, and counts its duration as collision time.
    pub(super) fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = (self.clock)();
        let result = work();
        self.collision_seconds_this_step += (self.clock)() - start;
        result
    }

    /// Adds a list of integers to the hash, followed by an end marker.
    pub(super) fn hash_words(&mut self, results: impl IntoIterator<Item = u64>) {
        results.into_iter().chain([u64::MAX]).for_each(|word| self.hash.add(word));
    }

    pub(super) fn hash_floats(&mut self, results: impl IntoIterator<Item = f32>) {
        self.hash_words(results.into_iter().map(|number| number.to_bits().into()));
    }

    pub(super) fn hash_points(&mut self, results: impl IntoIterator<Item = Vec2>) {
        self.hash_floats(results.into_iter().flat_map(Vec2::to_array));
    }

    pub(super) fn event(&self, what: impl Display) {
        (self.report)(&format!("frame {}: {what}", self.frames));
    }
}
