//! Timing Kasuri's part of a step, hashing its results, and reporting events.

use std::fmt::Display;

use kasuri::Vec2;

use super::SceneName;

/// A new time has this share in the one that is shown, which would otherwise flicker.
const SMOOTHING: f64 = 0.1;

/// FNV-1a, a word at a time, with the high bits folded back.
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

pub(super) struct Meter {
    pub(super) clock: fn() -> f64,
    report: fn(&str),
    pub(super) frames: u64,
    pub(super) hash: Hash,
    /// For the collisions, and for the whole step.
    pub(super) seconds: [f64; 2],
    spent: f64,
    steps_in_scene: u32,
}

impl Meter {
    pub(super) fn new(clock: fn() -> f64, report: fn(&str)) -> Self {
        Self {
            clock,
            report,
            frames: 0,
            hash: Hash::START,
            seconds: [0.0; 2],
            spent: 0.0,
            steps_in_scene: 0,
        }
    }

    pub(super) fn start_scene(&mut self, name: SceneName) {
        self.steps_in_scene = 0;
        self.event(format_args!("scene {}", name.name()));
    }

    pub(super) fn step<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let start = (self.clock)();
        let outcome = step(self);
        let times = [std::mem::take(&mut self.spent), (self.clock)() - start];
        (self.frames, self.steps_in_scene) =
            (self.frames + 1, self.steps_in_scene.saturating_add(1));
        let share = SMOOTHING.max(f64::from(self.steps_in_scene).recip());
        self.seconds
            .iter_mut()
            .zip(times)
            .for_each(|(shown, time)| *shown += share * (time - *shown));
        self.hash.add(self.frames);
        outcome
    }

    /// Counts some work as collision time.
    pub(super) fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = (self.clock)();
        let outcome = work();
        self.spent += (self.clock)() - start;
        outcome
    }

    /// Adds whole results to the hash.
    pub(super) fn note(&mut self, results: impl IntoIterator<Item = u64>) {
        results.into_iter().chain([u64::MAX]).for_each(|word| self.hash.add(word));
    }

    pub(super) fn note_numbers(&mut self, results: impl IntoIterator<Item = f32>) {
        self.note(results.into_iter().map(|number| number.to_bits().into()));
    }

    pub(super) fn note_points(&mut self, results: impl IntoIterator<Item = Vec2>) {
        self.note_numbers(results.into_iter().flat_map(Vec2::to_array));
    }

    pub(super) fn event(&self, what: impl Display) {
        (self.report)(&format!("frame {}: {what}", self.frames));
    }
}
