//! Colliders that have stopped changing keep their grids and their pairs.
//!
//! None of this shows in the results, so the rules here only weigh one cost against another.

use fearless_simd::Level;

use super::Pair;
use super::groups::Interest;
use super::listing::Kept;
use super::roster::Roster;
use super::storage::Storage;
use crate::broad::{IdPair, Joiner, Settled};
use crate::memory::make_room;

/// A smaller world is searched afresh in a few microseconds.
const LEAST_COLLIDERS: usize = 256;
/// A collider is idle when this many searches have seen it unchanged.
const IDLE_SEARCHES: u8 = 2;

#[derive(Debug, Default)]
pub(super) struct Resting {
    pub(super) index: Settled<Interest>,
    /// The touching pairs of resting colliders, in order.
    pairs: Vec<Pair>,
    /// Their keys. The room after those takes the pairs that a search finds, as there is room for all.
    pub(super) keys: Vec<IdPair>,
    /// How many times an idle collider has been searched since the last settling.
    waste: usize,
    /// The idle colliders that the last settling had no room for. Another would do no better.
    left_over: usize,
    /// The storage's count of changes at the last search.
    changes: u64,
}

impl Resting {
    pub(super) fn reserve(&mut self, colliders: usize, pairs: usize) {
        make_room(&mut self.keys, pairs);
        if colliders >= LEAST_COLLIDERS {
            make_room(&mut self.pairs, pairs);
            self.index.reserve(colliders);
        }
    }

    pub(super) fn kept(&self) -> Kept<'_> {
        Kept { pairs: &self.pairs, keys: &self.keys[..self.pairs.len()] }
    }

    /// Forgets what the changes since the last search have made untrue.
    pub(super) fn catch_up(&mut self, storage: &mut Storage) {
        // An active collider costs nearly twice as much while others rest.
        if storage.resting.len() > 0 && storage.resting.len() < storage.active.len() {
            storage.wake_all();
        }
        if storage.resting.len() == 0 {
            self.index.clear();
            self.pairs.clear();
            self.left_over = 0;
        } else if storage.news.disturbed {
            self.keep_resting_pairs(storage);
        }
        self.keys.truncate(self.pairs.len());
    }

    fn keep_resting_pairs(&mut self, storage: &Storage) {
        self.pairs.retain(|pair| {
            storage.resting.contains(pair.a.index) & storage.resting.contains(pair.b.index)
        });
        self.keys.clear();
        self.keys.extend(self.pairs.iter().map(|pair| pair.key()));
    }

    /// Whether searching idle colliders has by now cost as much as settling them would.
    pub(super) fn is_due(&mut self, storage: &Storage) -> bool {
        let (active, all) = (storage.active.len(), storage.awake());
        let changes = storage.changes - std::mem::replace(&mut self.changes, storage.changes);
        // Counting the idle costs a little too, so it waits until enough of them could be.
        if all < LEAST_COLLIDERS || changes >= active.min(all / 3) as u64 {
            return false;
        }
        let mut idle = 0;
        storage.active.for_each(|id| idle += usize::from(storage.age(id) >= IDLE_SEARCHES));
        if active - idle > all / 3 {
            return false;
        }
        self.waste += idle.saturating_sub(self.left_over);
        self.waste >= all
    }

    /// Puts the idle colliders to rest. `pairs` are all that touch now.
    pub(super) fn settle(
        &mut self,
        level: Level,
        storage: &mut Storage,
        joiner: &mut Joiner,
        roster: &mut Roster,
        pairs: &[Pair],
    ) {
        (self.waste, self.left_over) = (0, 0);
        self.index.clear();
        storage.wake_all();
        roster.fill(storage, |id| storage.age(id) >= IDLE_SEARCHES);
        for class in &roster.classes {
            let members = &mut roster.ids[class.places.clone()];
            let added = self.index.add(level, &storage.extents, joiner, members, class.interest);
            added.iter().for_each(|&id| storage.put_to_rest(id));
            self.left_over += class.places.len() - added.len();
        }
        self.pairs.clear();
        self.pairs.extend_from_slice(pairs);
        self.keep_resting_pairs(storage);
    }
}
