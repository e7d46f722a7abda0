//! One search for all touching pairs, from the roster to the sorted list.

use fearless_simd::Level;

use super::Pair;
use super::narrow::{keep, keep_touching};
use super::resting::Resting;
use super::roster::Roster;
use super::storage::{News, Storage};
use crate::broad::{IdPair, Joiner, Search, sort_pairs, split_pair};
use crate::growth::make_room;

/// Everything that a search keeps for the next. None of it changes a result.
#[derive(Clone, Debug)]
pub(super) struct PairFinder {
    pub(super) level: Level,
    /// How many pairs of boxes the last search compared.
    pub(super) tests: u64,
    roster: Roster,
    joiner: Joiner,
    resting: Resting,
    visitors: Vec<u32>,
    /// The touching pairs with an active collider.
    found: Vec<IdPair>,
    spare: Vec<IdPair>,
}

impl Default for PairFinder {
    fn default() -> Self {
        Self {
            level: Level::new(),
            tests: 0,
            roster: Roster::default(),
            joiner: Joiner::default(),
            resting: Resting::default(),
            visitors: Vec::new(),
            found: Vec::new(),
            spare: Vec::new(),
        }
    }
}

impl PairFinder {
    pub(super) fn find(&mut self, storage: &mut Storage, pairs: &mut Vec<Pair>) {
        // Buffers are sized by the counts alone, so no new arrangement makes a frame allocate.
        let slots = storage.slots.len();
        self.roster.reserve(slots);
        self.joiner.reserve(slots);
        make_room(&mut self.visitors, slots);

        self.resting.catch_up(storage);
        if storage.news.regrouped {
            self.roster.fill(storage, |_| true);
        }
        self.found.clear();
        self.tests = self.search_active(storage) + self.search_resting(storage);

        let count = self.found.len() + self.resting.pairs.len();
        make_room(&mut self.found, count);
        make_room(&mut self.spare, count);
        self.resting.reserve(slots, count);
        sort_pairs(&mut self.found, &mut self.spare, slots);
        if !self.resting.pairs.is_empty() {
            merge(&self.resting.pairs, &self.found, &mut self.spare);
            std::mem::swap(&mut self.found, &mut self.spare);
        }
        write_pairs(storage, &self.found, pairs);

        let is_due = self.resting.is_due(storage);
        storage.news = News::default();
        if is_due {
            std::mem::swap(&mut self.resting.pairs, &mut self.found);
            self.resting.settle(self.level, storage, &mut self.joiner, &mut self.roster);
        }
        storage.clock = storage.clock.wrapping_add(1);
    }

    fn search_active(&mut self, storage: &Storage) -> u64 {
        let mut receive = |mut candidates: &mut [IdPair]| {
            if storage.groups.any_mixed() {
                candidates = keep(candidates, |a, b| storage.filter(a).meets(storage.filter(b)));
            }
            keep_touching(storage, candidates, &mut self.found);
        };
        let mut search = Search::new(self.level, &storage.extents, &mut receive);
        let Roster { ids, classes } = &mut self.roster;
        for (index, class) in classes.iter().enumerate() {
            self.visitors.clear();
            for other in
                classes[index + 1..].iter().filter(|other| other.filter.meets(class.filter))
            {
                self.visitors.extend_from_slice(&ids[other.places.clone()]);
            }
            let members = &mut ids[class.places.clone()];
            if class.filter.meets(class.filter) {
                self.joiner.within(&mut search, members, &mut self.visitors);
            } else {
                self.joiner.between(&mut search, members, &mut self.visitors);
            }
        }
        search.finish()
    }

    fn search_resting(&mut self, storage: &Storage) -> u64 {
        if storage.resting.len() == 0 {
            return 0;
        }
        let mut receive = |candidates: &mut [IdPair]| {
            // The index still has colliders that woke, and its classes may be out of date.
            let candidates =
                keep(candidates, |a, b| storage.resting.contains(a) | storage.resting.contains(b));
            let candidates = keep(candidates, |a, b| storage.filter(a).meets(storage.filter(b)));
            keep_touching(storage, candidates, &mut self.found);
        };
        let mut search = Search::new(self.level, &storage.extents, &mut receive);
        for class in &self.roster.classes {
            let members = &mut self.roster.ids[class.places.clone()];
            let wanted = |filter| class.filter.meets(filter);
            self.resting.index.visit(
                &mut search,
                &mut self.joiner,
                members,
                &mut self.visitors,
                wanted,
            );
        }
        search.finish()
    }
}

/// Merges two sorted lists. It is quickest when `few` is the shorter.
fn merge(many: &[IdPair], few: &[IdPair], merged: &mut Vec<IdPair>) {
    merged.clear();
    let mut rest = many;
    for &pair in few {
        let before = rest.iter().take_while(|&&other| other < pair).count();
        merged.extend_from_slice(&rest[..before]);
        merged.push(pair);
        rest = &rest[before..];
    }
    merged.extend_from_slice(rest);
}

fn write_pairs(storage: &Storage, sorted: &[IdPair], pairs: &mut Vec<Pair>) {
    pairs.clear();
    pairs.extend(sorted.iter().map(|&pair| {
        let (lower, higher) = split_pair(pair);
        let lower_asks = storage.filter(lower).asks_for(storage.filter(higher));
        let (a, b) = std::hint::select_unpredictable(lower_asks, (lower, higher), (higher, lower));
        Pair { a: storage.handle(a), b: storage.handle(b) }
    }));
}
