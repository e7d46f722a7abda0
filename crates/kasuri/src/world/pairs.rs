//! One search for all touching pairs, from the roster to the sorted list.

use std::sync::Mutex;

use super::hunt::Hunt;
use super::index::unlocked;
use super::listing::{put_askers_first, write_pairs};
use super::resting::Resting;
use super::roster::Roster;
use super::storage::{News, Storage};
#[cfg(feature = "parallel")]
use super::team::Team;
use super::{Pair, pile};
use crate::broad::Joiner;
use crate::math::{Vec2, simd};
use crate::memory::make_room;

/// Everything that a search keeps for the next. None of it changes a result.
#[derive(Debug, Default)]
pub(super) struct PairFinder {
    /// How many pairs of boxes the last search compared.
    pub(super) tests: u64,
    pub(super) cell: Option<Vec2>,
    roster: Roster,
    /// Questions borrow its memory to build their tree.
    pub(super) joiner: Mutex<Joiner>,
    resting: Resting,
    visitors: Vec<u32>,
    /// How many pairs the last search found.
    count: usize,
    #[cfg(feature = "parallel")]
    team: Team,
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
        match self.team.search(storage, &self.roster, &self.resting, pairs) {
            Some(tests) => (self.tests, self.cell) = (tests, None),
            None => self.search(storage, pairs),
        }
        // Either way may be the next frame's.
        self.reserve_pairs(storage, pairs.len());
        self.team.reserve(storage.slots.len(), pairs.len());
        self.conclude(storage, pairs);
    }

    fn prepare(&mut self, storage: &mut Storage) {
        // Buffers are sized by the counts alone, so no new arrangement makes a frame allocate.
        let slots = storage.slots.len();
        self.roster.reserve(slots);
        unlocked(&mut self.joiner).reserve(slots);
        make_room(&mut self.visitors, slots);

        storage.sort_out_sleepers(&self.roster.ids);
        self.resting.catch_up(storage);
        if storage.news.regrouped {
            self.roster.fill(storage, |_| true);
        }
    }

    fn search(&mut self, storage: &Storage, pairs: &mut Vec<Pair>) {
        let is_pile = storage.resting.len() == 0 && pile::is_one(storage.active.len(), self.count);
        if is_pile && storage.groups.all_meet() {
            self.search_pile(storage, pairs);
        } else {
            self.search_grids(storage, pairs);
        }
    }

    fn search_pile(&mut self, storage: &Storage, pairs: &mut Vec<Pair>) {
        // The grids leave the roster in any order.
        self.roster.fill(storage, |_| true);
        pile::search(simd::level(), storage, &self.roster.ids[..storage.active.len()], pairs);
        put_askers_first(storage, pairs);
        (self.tests, self.cell) = (pile::tries(storage.active.len()), None);
        self.reserve_pairs(storage, pairs.len());
    }

    fn search_grids(&mut self, storage: &Storage, pairs: &mut Vec<Pair>) {
        let Self { joiner, visitors, resting: Resting { keys: found, index, .. }, .. } = self;
        let kept = found.len();
        let (level, joiner) = (simd::level(), unlocked(joiner));
        let mut hunt = Hunt { level, storage, joiner, visitors, found, tests: 0 };
        self.cell = hunt.among(&mut self.roster);
        hunt.against(&mut self.roster, index);
        self.tests = hunt.tests;

        let count = found.len();
        self.reserve_pairs(storage, count);
        unlocked(&mut self.joiner).sort(level, &mut self.resting.keys[kept..], storage.slots.len());
        pairs.resize(count, Pair::BLANK);
        write_pairs(level, storage, &self.resting.keys[kept..], self.resting.kept(), pairs);
    }

    fn reserve_pairs(&mut self, storage: &Storage, count: usize) {
        unlocked(&mut self.joiner).reserve_pairs(count);
        self.resting.reserve(storage.slots.len(), count);
    }

    fn conclude(&mut self, storage: &mut Storage, pairs: &[Pair]) {
        let is_due = self.resting.is_due(storage);
        (storage.news, self.count) = (News::default(), pairs.len());
        if is_due {
            self.resting.settle(
                simd::level(),
                storage,
                unlocked(&mut self.joiner),
                &mut self.roster,
                pairs,
            );
        }
        storage.clock = storage.clock.wrapping_add(1);
    }
}
