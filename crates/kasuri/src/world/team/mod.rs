//! The search for pairs on several threads.
//!
//! The plane is cut into [`strips`] with about as many colliders in each. A thread searches one strip just
//! as a single thread would the world, and sorts what it finds. Then each thread [`merge`]s an equal part
//! of the result.

mod merge;
mod strips;

use fearless_simd::Level;
use rayon::prelude::*;

use super::hunt::Hunt;
use super::id_set::IdSet;
use super::narrow::keep;
use super::resting::Resting;
use super::roster::Roster;
use super::storage::Storage;
use super::{Events, Handle, Pair, World};
use crate::broad::{IdPair, Joiner, split_pair};
use crate::error::Error;
use crate::math::simd;
use crate::memory::make_room;
use crate::threads::{MOST_PARTS, parts_for};
use merge::Merger;
use strips::Strips;

/// The fewest moving colliders that are worth a thread.
const LEAST_EACH: usize = 8000;

impl World {
    /// The same as [`pairs`](Self::pairs), on the threads of the current rayon pool. With fewer than
    /// 16,000 moving colliders, it stays on this thread.
    pub fn par_pairs(&mut self, pairs: &mut Vec<Pair>) {
        self.finder.par_find(&mut self.storage, pairs);
        self.time_sweeps(pairs, |_, _| {});
    }

    /// The same as [`step`](Self::step), with the pairs found as by [`par_pairs`](Self::par_pairs).
    pub fn par_step(&mut self, events: &mut Events) {
        self.finder.par_find(&mut self.storage, &mut events.pairs);
        self.close_frame(events);
    }

    /// The same as [`set_positions`](Self::set_positions). It uses several threads for tens of thousands
    /// of circles whose handles come in the order of their [indices](Handle::index).
    ///
    /// # Errors
    /// As [`set_positions`](Self::set_positions).
    pub fn par_set_positions<P: Copy + Into<[f32; 2]> + Sync>(
        &mut self,
        handles: &[Handle],
        positions: &[P],
    ) -> Result<(), Error> {
        if self.storage.par_move_all_plainly(handles, positions) {
            return Ok(());
        }
        self.set_positions(handles, positions)
    }
}

#[derive(Debug, Default)]
pub(super) struct Team {
    strips: Strips,
    hunters: Vec<Hunter>,
    mergers: Vec<Merger>,
}

/// What one thread needs for its strip. It is aligned so that no two share a cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Hunter {
    roster: Roster,
    /// Those of its roster that start in an earlier strip.
    guests: IdSet,
    joiner: Joiner,
    visitors: Vec<u32>,
    found: Vec<IdPair>,
}

impl Team {
    /// Any strip may have all colliders and all pairs, though it touches only the memory that it uses.
    pub(super) fn reserve(&mut self, slots: usize, pairs: usize) {
        let parts = parts_for(slots, LEAST_EACH);
        if parts > self.hunters.len().max(1) {
            self.hunters.resize_with(parts, Hunter::default);
            self.mergers.resize_with(parts, Merger::default);
        }
        if parts > 1 {
            self.strips.reserve(slots);
        }
        for (hunter, merger) in self.hunters.iter_mut().zip(&mut self.mergers) {
            hunter.roster.reserve(slots);
            hunter.guests.reserve(slots);
            hunter.joiner.reserve(slots);
            hunter.joiner.reserve_pairs(pairs);
            make_room(&mut hunter.visitors, slots);
            make_room(&mut hunter.found, pairs);
            merger.reserve(pairs);
        }
    }

    /// Returns how many pairs of boxes it has compared, or `None` if one thread had better do the work.
    pub(super) fn search(
        &mut self,
        storage: &Storage,
        roster: &Roster,
        resting: &Resting,
        pairs: &mut Vec<Pair>,
    ) -> Option<u64> {
        let (ids, level) = (&roster.ids[..storage.active.len()], simd::level());
        let parts = Some(parts_for(ids.len(), LEAST_EACH)).filter(|&parts| parts > 1)?;
        self.reserve(storage.slots.len(), 0);
        let Self { strips, hunters, mergers } = self;
        strips.cut(&storage.extents, ids, parts)?;
        // Within the pool, its threads stay awake from one stage to the next.
        rayon::scope(|_| {
            strips.assign(level, &storage.extents, ids);
            let hunters = &mut hunters[..parts];
            let search = |(strip, hunter): (usize, &mut Hunter)| {
                strips.list(level, strip, roster, (&mut hunter.roster, &mut hunter.guests));
                hunter.search(level, storage, resting)
            };
            let tests = hunters.par_iter_mut().enumerate().map(search).sum();

            let mut runs: [&[IdPair]; MOST_PARTS] = [&[]; _];
            runs.iter_mut().zip(&*hunters).for_each(|(run, hunter)| *run = &hunter.found);
            merge::write_all(
                level,
                storage,
                (&runs[..parts], resting.kept()),
                &mut mergers[..parts],
                pairs,
            );
            Some(tests)
        })
    }
}

impl Hunter {
    fn search(&mut self, level: Level, storage: &Storage, resting: &Resting) -> u64 {
        let Self { roster, guests, joiner, visitors, found } = self;
        found.clear();
        let mut hunt = Hunt { level, storage, joiner, visitors, found, tests: 0 };
        // A pair belongs to the strip in which the later of its moving colliders starts.
        hunt.among(roster);
        hunt.found.retain(|&pair| {
            let (a, b) = split_pair(pair);
            !(guests.contains(a) && guests.contains(b))
        });
        let own = hunt.found.len();
        hunt.against(roster, &resting.index);
        let more =
            keep(&mut hunt.found[own..], |a, b| !(guests.contains(a) | guests.contains(b))).len();
        let tests = hunt.tests;
        found.truncate(own + more);
        joiner.reserve_pairs(found.len());
        joiner.sort(level, found, storage.slots.len());
        tests
    }
}
