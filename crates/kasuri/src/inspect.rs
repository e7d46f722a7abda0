//! Access to internals, for tests and demos.
//!
//! **Unstable:** anything here may change or be removed in any release.

use fearless_simd::Level;
use fearless_simd::prelude::*;

use crate::math::Vec2;
use crate::util::counters::{PART_DIVISOR, TESTS, USE_FAST_MOVES, USE_FILTERS, WORK};
use crate::util::simd;
use crate::{Aabb, Quadtree, World};

/// A SIMD instruction set that this machine can run.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    /// The instruction set's name, such as "avx2".
    pub name: &'static str,
    level: Level,
}

/// Every SIMD level that this machine can run, from the narrowest to the default one.
pub fn simd_levels() -> Vec<SimdLevel> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = [
        ("sse2", best.as_sse2().map(Simd::level)),
        ("sse4.2", best.as_sse4_2().map(Simd::level)),
        ("avx2", best.as_avx2().map(Simd::level)),
        ("avx512", best.as_avx512().map(Simd::level)),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let levels = [("native", Some(fearless_simd::dispatch!(best, simd => simd.level())))];
    levels.into_iter().filter_map(|(name, level)| Some(SimdLevel { name, level: level? })).collect()
}

/// The SIMD level that Kasuri uses on this thread, for the kernels of its other crates.
pub fn current_simd_level() -> Level {
    simd::level()
}

/// Runs `work` with Kasuri limited to one SIMD level on this thread.
pub fn at_simd_level<T>(level: SimdLevel, work: impl FnOnce() -> T) -> T {
    let before = simd::FORCED.replace(Some(level.level));
    let result = work();
    simd::FORCED.set(before);
    result
}

/// Runs `work` with all floating-point filters and closed forms turned off on this thread, so that the
/// exact routines decide everything. That must change no hit or miss.
pub fn without_filters<T>(work: impl FnOnce() -> T) -> T {
    let before = USE_FILTERS.replace(false);
    let result = work();
    USE_FILTERS.set(before);
    result
}

/// Runs `work` with every move of a mover on this thread taking the general routine.
pub fn without_fast_moves<T>(work: impl FnOnce() -> T) -> T {
    let before = USE_FAST_MOVES.replace(false);
    let result = work();
    USE_FAST_MOVES.set(before);
    result
}

/// Runs `work` with the `par_` calls on this thread splitting jobs of a fifth of the usual size.
pub fn with_small_parts<T>(work: impl FnOnce() -> T) -> T {
    let before = PART_DIVISOR.replace(5);
    let result = work();
    PART_DIVISOR.set(before);
    result
}

/// The number of bounding-box tests in the last call of [`World::pairs`].
pub fn tests_made(world: &World) -> u64 {
    world.stats().tests
}

/// The cell size of the first broad-phase grid in the last call of [`World::pairs`], if it built one.
pub fn grid_cell(world: &World) -> Option<Vec2> {
    world.stats().cell
}

/// The cells of a quadtree's nodes. A node's boxes may reach beyond its cell by half the cell's side.
pub fn quadtree_cells(tree: &Quadtree) -> impl Iterator<Item = Aabb> {
    tree.cells()
}

/// The number of unmoved colliders whose pairs are cached between calls.
pub fn resting_count(world: &World) -> usize {
    world.stats().resting
}

/// The number of slow colliders whose candidate pairs are kept between calls.
pub fn anchored_count(world: &World) -> usize {
    world.stats().anchored
}

/// Panics unless the internal invariants of a world hold. This reads every collider.
pub fn validate(world: &World) {
    world.validate();
}

/// The number of bounding-box tests that `work` makes on this thread, in world and quadtree queries.
pub fn tests_during(work: impl FnOnce()) -> u64 {
    let before = TESTS.get();
    work();
    TESTS.get() - before
}

/// The number of obstacles that movers test while `work` runs on this thread, plus the steps of their
/// iterative searches.
pub fn steps_during(work: impl FnOnce()) -> u64 {
    let before = WORK.get();
    work();
    WORK.get() - before
}
