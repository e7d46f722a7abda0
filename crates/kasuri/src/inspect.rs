//! A view of the insides, for tests and demos.
//!
//! **Unstable:** anything here may change or go in any release.

use fearless_simd::Level;
use fearless_simd::prelude::*;

use crate::counter::{PATH, TESTS};
use crate::math::{Vec2, simd};
use crate::{Aabb, Quadtree, World};

/// A set of vector instructions that this machine can run.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    /// Such as "avx2".
    pub name: &'static str,
    level: Level,
}

/// Every level that this machine can run, from the narrowest to the one that is used by default.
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

/// Does `work` with all that it asks of Kasuri on this thread held to one level.
pub fn at_simd_level<T>(level: SimdLevel, work: impl FnOnce() -> T) -> T {
    let before = simd::HELD.replace(Some(level.level));
    let result = work();
    simd::HELD.set(before);
    result
}

/// How many pairs of bounding boxes the last call of [`World::pairs`] compared.
pub fn tests_made(world: &World) -> u64 {
    world.figures().tests
}

/// The cell size of the first grid that the last call of [`World::pairs`] made, if it made any.
pub fn grid_cell(world: &World) -> Option<Vec2> {
    world.figures().cell
}

/// The squares of a quadtree's nodes. What is in each may reach half its side beyond it.
pub fn quadtree_cells(tree: &Quadtree) -> impl Iterator<Item = Aabb> {
    tree.cells()
}

/// How many colliders are at rest, and so keep their pairs from one call to the next.
pub fn resting_count(world: &World) -> usize {
    world.figures().resting
}

/// How many boxes `work` tests on this thread, in questions to worlds and quadtrees.
pub fn tests_during(work: impl FnOnce()) -> u64 {
    let before = TESTS.get();
    work();
    TESTS.get() - before
}

/// The positions that movers pass through while `work` runs on this thread. A move that is a single
/// straight line may add none.
pub fn path_during(work: impl FnOnce()) -> Vec<Vec2> {
    PATH.set(Some(Vec::new()));
    work();
    PATH.take().unwrap_or_default()
}
