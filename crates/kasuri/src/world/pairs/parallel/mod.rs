//! The search for pairs on several threads, by domain decomposition.
//!
//! The plane is cut into [`strips`] with about the same number of colliders. Each thread searches one
//! strip as a single thread would search the world, and sorts its pairs. A collider that reaches in
//! from an earlier strip is a *ghost*. Then each thread [`merge`]s an equal part of the result.

mod merge;
mod strips;

use fearless_simd::Level;
use rayon::prelude::*;

use merge::Merger;
use strips::Strips;

use super::active_list::ActiveList;
use super::cache::{PairCache, Scratch};
use super::pass::{PairPass, Wanted};
use super::retain::keep;
use crate::broad_phase::{GridPairFinder, IdPair, PackedAabb};
use crate::error::Error;
use crate::util::bits::IdSet;
use crate::util::buffers::reserve_total;
use crate::util::{MAX_PARTS, parts_for, simd};
use crate::world::storage::Storage;
use crate::world::{Events, Handle, Pair, World};

impl World {
    /// With fewer moving colliders than this, a search for pairs stays on the calling thread.
    #[doc(hidden)]
    pub const MIN_PARALLEL_COLLIDERS: usize = 50_000;
    /// A shorter batch of moves stays on the calling thread.
    #[doc(hidden)]
    pub const MIN_PARALLEL_MOVES: usize = 200_000;

    /// Finds the same pairs as [`pairs`](Self::pairs), on the current rayon pool. With fewer than
    /// 50,000 moving colliders, it runs on the calling thread.
    pub fn par_pairs(&mut self, pairs: &mut Vec<Pair>) {
        self.finder.par_find(&mut self.storage, pairs);
        self.time_sweeps(pairs, None);
    }

    /// Runs a [`step`](Self::step) whose pairs are found by [`par_pairs`](Self::par_pairs).
    pub fn par_step(&mut self, events: &mut Events) {
        self.finder.par_find(&mut self.storage, &mut events.pairs);
        self.close_frame(events);
    }

    /// Moves colliders as [`set_positions`](Self::set_positions) does. It uses several threads for 200,000
    /// or more circles whose handles are in the order of their [indices](Handle::index).
    ///
    /// # Errors
    /// Fails as [`set_positions`](Self::set_positions) does.
    pub fn par_set_positions<P: Copy + Into<[f32; 2]> + Sync>(
        &mut self,
        handles: &[Handle],
        positions: &[P],
    ) -> Result<(), Error> {
        if self.storage.par_try_fast_moves(handles, positions) {
            return Ok(());
        }
        self.set_positions(handles, positions)
    }
}

#[derive(Debug, Default)]
pub(crate) struct ParallelPairs {
    strips: Strips,
    workers: Vec<Worker>,
    mergers: Vec<Merger>,
}

/// One thread's state for its strip. The alignment prevents false sharing.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Worker {
    list: ActiveList,
    /// The listed colliders that start in an earlier strip.
    ghosts: IdSet,
    grid_search: GridPairFinder,
    queries: Vec<u32>,
    found: Vec<IdPair>,
}

impl ParallelPairs {
    /// Any strip may get all colliders and all pairs, but it touches only the memory that it uses.
    pub(crate) fn reserve(&mut self, slots: usize, pairs: usize) {
        let parts = parts_for(slots, World::MIN_PARALLEL_COLLIDERS);
        if parts > self.workers.len().max(1) {
            self.workers.resize_with(parts, Worker::default);
            self.mergers.resize_with(parts, Merger::default);
        }
        if parts > 1 {
            self.strips.reserve(slots);
        }
        for (worker, merger) in self.workers.iter_mut().zip(&mut self.mergers) {
            worker.list.reserve(slots);
            worker.ghosts.reserve(slots);
            worker.grid_search.reserve(slots);
            worker.grid_search.reserve_pairs(pairs);
            reserve_total(&mut worker.queries, slots);
            reserve_total(&mut worker.found, pairs);
            merger.reserve(pairs);
        }
    }

    /// Finds the pairs, and returns the number of box tests. Returns `None` if one thread would be
    /// faster.
    pub(crate) fn search(
        &mut self,
        (storage, aabbs): (&Storage, &[PackedAabb]),
        list: &ActiveList,
        cache: &PairCache,
        pairs: &mut Vec<Pair>,
    ) -> Option<u64> {
        let (ids, level) = (&list.ids[..storage.activity.active().len()], simd::level());
        if storage.activity.anchored().len() > 0 {
            return None;
        }
        let parts =
            Some(parts_for(ids.len(), World::MIN_PARALLEL_COLLIDERS)).filter(|&parts| parts > 1)?;
        self.reserve(storage.data.slot_count(), 0);
        let Self { strips, workers, mergers } = self;
        strips.cut(aabbs, ids, parts)?;
        // Inside the pool, its threads stay awake from one stage to the next.
        rayon::scope(|_| {
            strips.assign(level, aabbs, ids);
            let workers = &mut workers[..parts];
            let search = |(strip, worker): (usize, &mut Worker)| {
                strips.list(level, strip, list, (&mut worker.list, &mut worker.ghosts));
                worker.search(level, (storage, aabbs), cache)
            };
            let tests = workers.par_iter_mut().enumerate().map(search).sum();

            let mut runs: [&[IdPair]; MAX_PARTS] = [&[]; _];
            runs.iter_mut().zip(&*workers).for_each(|(run, worker)| *run = &worker.found);
            merge::write_all(
                level,
                storage,
                (&runs[..parts], cache.kept()),
                &mut mergers[..parts],
                pairs,
            );
            Some(tests)
        })
    }
}

impl Worker {
    fn search(
        &mut self,
        level: Level,
        (storage, aabbs): (&Storage, &[PackedAabb]),
        cache: &PairCache,
    ) -> u64 {
        let Self { list, ghosts, grid_search, queries, found } = self;
        found.clear();
        let scratch = &mut Scratch { level, grid_search, queries };
        // A pair belongs to the strip in which the later of its moving colliders starts.
        let mut pass = PairPass::new(storage, aabbs, scratch, Wanted::Touching, found);
        pass.among(list);
        let mut tests = pass.tests;
        let own = keep(found, |a, b| !(ghosts.contains(a) & ghosts.contains(b))).len();
        found.truncate(own);
        let mut pass = PairPass::new(storage, aabbs, scratch, Wanted::Touching, found);
        pass.against(list, &cache.index, storage.activity.statics());
        tests += pass.tests;
        let more = keep(&mut found[own..], |a, b| !(ghosts.contains(a) | ghosts.contains(b))).len();
        found.truncate(own + more);
        grid_search.reserve_pairs(found.len());
        grid_search.sort(level, found, storage.data.slot_count());
        tests
    }
}
