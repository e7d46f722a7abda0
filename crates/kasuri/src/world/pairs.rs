//! One search for all touching pairs, from the roster to the sorted list.

use std::sync::Mutex;

use super::index::unlocked;
use super::narrow::{Judge, keep};
use super::resting::Resting;
use super::roster::Roster;
use super::storage::{News, Storage};
use super::{Handle, Pair};
use crate::broad::{IdPair, Joiner, Search, split_pair};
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
    /// The touching pairs with an active collider.
    found: Vec<IdPair>,
}

impl PairFinder {
    pub(super) fn find(&mut self, storage: &mut Storage, pairs: &mut Vec<Pair>) {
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
        self.found.clear();
        self.tests = self.search_active(storage) + self.search_resting(storage);

        let count = self.found.len() + self.resting.pairs.len();
        make_room(&mut self.found, count);
        unlocked(&mut self.joiner).reserve_pairs(count);
        self.resting.reserve(slots, count);
        unlocked(&mut self.joiner).sort(simd::level(), &mut self.found, slots);
        pairs.clear();
        pairs.reserve(count);
        write_pairs(storage, &self.found, pairs);
        merge_into(pairs, &self.resting.pairs);

        let is_due = self.resting.is_due(storage);
        storage.news = News::default();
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

    fn search_active(&mut self, storage: &Storage) -> u64 {
        let mut judge = Judge::new(simd::level(), storage, &mut self.found);
        let mut receive = |mut candidates: &mut [IdPair]| {
            if storage.groups.any_mixed() {
                candidates =
                    keep(candidates, |a, b| storage.interest(a).meets(storage.interest(b)));
            }
            judge.keep_touching(candidates);
        };
        let mut search = Search::new(simd::level(), &storage.extents, &mut receive);
        let Roster { ids, classes } = &mut self.roster;
        for (index, class) in classes.iter().enumerate() {
            self.visitors.clear();
            for other in
                classes[index + 1..].iter().filter(|other| other.interest.meets(class.interest))
            {
                self.visitors.extend_from_slice(&ids[other.places.clone()]);
            }
            let members = &mut ids[class.places.clone()];
            if class.interest.meets(class.interest) {
                unlocked(&mut self.joiner).within(&mut search, members, &mut self.visitors);
            } else {
                unlocked(&mut self.joiner).between(&mut search, members, &mut self.visitors);
            }
        }
        self.cell = search.cell;
        search.finish()
    }

    fn search_resting(&mut self, storage: &Storage) -> u64 {
        if storage.resting.len() == 0 {
            return 0;
        }
        let mut judge = Judge::new(simd::level(), storage, &mut self.found);
        let mut receive = |candidates: &mut [IdPair]| {
            // The index still has colliders that woke, and its classes may be out of date.
            let candidates =
                keep(candidates, |a, b| storage.resting.contains(a) | storage.resting.contains(b));
            let candidates =
                keep(candidates, |a, b| storage.interest(a).meets(storage.interest(b)));
            judge.keep_touching(candidates);
        };
        let mut search = Search::new(simd::level(), &storage.extents, &mut receive);
        for class in &self.roster.classes {
            let members = &mut self.roster.ids[class.places.clone()];
            let wanted = |interest| class.interest.meets(interest);
            self.resting.index.visit(
                &mut search,
                unlocked(&mut self.joiner),
                members,
                &mut self.visitors,
                wanted,
            );
        }
        search.finish()
    }
}

/// Merges two sorted lists from the back. It is quickest when `kept` is much the longer.
fn merge_into(pairs: &mut Vec<Pair>, kept: &[Pair]) {
    if kept.is_empty() {
        return;
    }
    let mut fresh = pairs.len();
    pairs.extend_from_slice(kept);
    // The kept pairs now stand where the last of them belong. The fresh ones stand in the way.
    let mut left = kept.len();
    while fresh > 0 {
        let pair = pairs[fresh - 1];
        while left > 0 && kept[left - 1].key() > pair.key() {
            pairs[fresh + left - 1] = kept[left - 1];
            left -= 1;
        }
        fresh -= 1;
        pairs[fresh + left] = pair;
    }
    pairs[..left].copy_from_slice(&kept[..left]);
}

fn write_pairs(storage: &Storage, sorted: &[IdPair], pairs: &mut Vec<Pair>) {
    let slots = &storage.slots[..];
    let handle = move |index: u32| Handle { index, generation: slots[index as usize].generation };
    pairs.extend(sorted.iter().map(move |&pair| {
        let (lower, higher) = split_pair(pair);
        Pair { a: handle(lower), b: handle(higher), time: 0.0 }
    }));
    if !storage.groups.all_mutual() {
        for pair in pairs.iter_mut() {
            let lower_asks =
                storage.interest(pair.a.index).asks_for(storage.interest(pair.b.index));
            (pair.a, pair.b) =
                std::hint::select_unpredictable(lower_asks, (pair.a, pair.b), (pair.b, pair.a));
        }
    }
}
