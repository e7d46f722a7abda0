//! Finds all touching pairs of a world.
//!
//! 1. The active colliders are listed by [layer class](super::layer_groups).
//! 2. The [broad phase](crate::broad_phase) finds candidates within and between classes that can pair,
//!    and between those and the [static colliders](static_cache).
//! 3. The [narrow phase](narrow_phase) keeps the candidates that touch.
//! 4. The pairs are sorted, and [merged](output) with the cached pairs of static colliders.
//!
//! **Invariant:** the result depends only on the colliders. Cell sizes, the cache, [`brute_force`] and
//! threads change the speed, but never a pair or its order. Buffers are sized by counts alone, so a new
//! arrangement of the same colliders allocates nothing.

mod active_list;
mod brute_force;
mod narrow_phase;
mod output;
#[cfg(feature = "parallel")]
mod parallel;
mod pass;
mod static_cache;

use std::sync::Mutex;

use active_list::ActiveList;
use output::{order_by_mask, write_pairs};
#[cfg(feature = "parallel")]
use parallel::ParallelPairs;
use pass::PairPass;
use static_cache::StaticCache;

use super::Pair;
use super::storage::{Storage, unlocked};
use crate::broad_phase::GridPairFinder;
use crate::math::Vec2;
use crate::util::buffers::reserve_total;
use crate::util::simd;

/// The state that one search keeps for the next. None of it changes a result.
#[derive(Debug, Default)]
pub(super) struct PairFinder {
    /// The number of box tests in the last search.
    pub(super) tests: u64,
    pub(super) cell: Option<Vec2>,
    list: ActiveList,
    /// Queries borrow this scratch memory to build their BVH.
    pub(super) grid_search: Mutex<GridPairFinder>,
    cache: StaticCache,
    queries: Vec<u32>,
    /// The number of pairs that the last search found.
    count: usize,
    #[cfg(feature = "parallel")]
    parallel: ParallelPairs,
}

impl PairFinder {
    pub(super) fn find(&mut self, storage: &mut Storage, pairs: &mut Vec<Pair>) {
        self.prepare(storage);
        self.search(storage, pairs);
        self.conclude(storage, pairs);
    }

    #[cfg(feature = "parallel")]
    pub(super) fn par_find(&mut self, storage: &mut Storage, pairs: &mut Vec<Pair>) {
        self.prepare(storage);
        match self.parallel.search(storage, &self.list, &self.cache, pairs) {
            Some(tests) => (self.tests, self.cell) = (tests, None),
            None => self.search(storage, pairs),
        }
        // The next frame may use either method.
        self.reserve_pairs(storage, pairs.len());
        self.parallel.reserve(storage.data.slot_count(), pairs.len());
        self.conclude(storage, pairs);
    }

    fn prepare(&mut self, storage: &mut Storage) {
        // Buffers are sized by counts alone, so that no new arrangement makes a frame allocate.
        let slots = storage.data.slot_count();
        self.list.reserve(slots);
        unlocked(&mut self.grid_search).reserve(slots);
        reserve_total(&mut self.queries, slots);

        storage.activity.apply_regions(storage.data.aabbs(), &self.list.ids);
        self.cache.catch_up(storage);
        if storage.activity.dirty().active_list {
            self.list.fill(storage, |_| true);
        }
    }

    fn search(&mut self, storage: &Storage, pairs: &mut Vec<Pair>) {
        let is_dense = storage.activity.statics().len() == 0
            && brute_force::is_dense(storage.activity.active().len(), self.count);
        if is_dense && storage.data.groups().all_collide() {
            self.search_brute_force(storage, pairs);
        } else {
            self.search_grids(storage, pairs);
        }
    }

    fn search_brute_force(&mut self, storage: &Storage, pairs: &mut Vec<Pair>) {
        // The grids have left the list in an arbitrary order.
        self.list.fill(storage, |_| true);
        brute_force::search(
            simd::level(),
            storage,
            &self.list.ids[..storage.activity.active().len()],
            pairs,
        );
        order_by_mask(storage, pairs);
        (self.tests, self.cell) = (brute_force::test_count(storage.activity.active().len()), None);
        self.reserve_pairs(storage, pairs.len());
    }

    fn search_grids(&mut self, storage: &Storage, pairs: &mut Vec<Pair>) {
        let Self { grid_search, queries, cache: StaticCache { keys: found, index, .. }, .. } = self;
        let kept = found.len();
        let (level, grid_search) = (simd::level(), unlocked(grid_search));
        let mut pass = PairPass { level, storage, grid_search, queries, found, tests: 0 };
        self.cell = pass.among(&mut self.list);
        pass.against(&mut self.list, index);
        self.tests = pass.tests;

        let count = found.len();
        self.reserve_pairs(storage, count);
        unlocked(&mut self.grid_search).sort(
            level,
            &mut self.cache.keys[kept..],
            storage.data.slot_count(),
        );
        pairs.resize(count, Pair::BLANK);
        write_pairs(level, storage, &self.cache.keys[kept..], self.cache.kept(), pairs);
    }

    fn reserve_pairs(&mut self, storage: &Storage, count: usize) {
        unlocked(&mut self.grid_search).reserve_pairs(count);
        self.cache.reserve(storage.data.slot_count(), count);
    }

    fn conclude(&mut self, storage: &mut Storage, pairs: &[Pair]) {
        let is_due = self.cache.is_due(storage);
        storage.activity.clear_dirty();
        self.count = pairs.len();
        if is_due {
            self.cache.rebuild(
                simd::level(),
                storage,
                unlocked(&mut self.grid_search),
                &mut self.list,
                pairs,
            );
        }
        storage.log.tick();
    }
}
