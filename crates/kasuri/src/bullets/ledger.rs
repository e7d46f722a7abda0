//! Repeat counts, stored by id.

use std::collections::HashMap;
use std::hash::Hash;

use super::{Repeat, Tally};
use crate::util::buffers::{PresizedMap, push};

/// A [`Repeat`] rule with a [`Tally`] for each bullet and target that have touched, stored by the
/// game's own ids. It suits piercing shots, which may hit any number of enemies.
///
/// Call [`forget`](Self::forget) when a bullet is gone. That frees its memory, and lets its id be
/// reused. A clone is a snapshot for rollback.
///
/// ```
/// use kasuri::bullets::{Ledger, Repeat};
///
/// let mut pierced = Ledger::new(Repeat::ONCE);
/// assert!(pierced.counts(7, "slime", 100) && pierced.counts(7, "bat", 100));
/// assert!(!pierced.counts(7, "slime", 101));
/// pierced.forget(7);
/// assert!(pierced.counts(7, "slime", 102));
/// ```
#[derive(Debug)]
pub struct Ledger<B, T> {
    pub(super) rule: Repeat,
    /// Each entry is in two doubly linked lists: that of its bullet, and that of its target.
    entries: Vec<LedgerEntry<B, T>>,
    indices: PresizedMap<HashMap<(B, T), usize>>,
    first_of_bullet: PresizedMap<HashMap<B, usize>>,
    first_of_target: PresizedMap<HashMap<T, usize>>,
}

#[derive(Clone, Copy, Debug)]
struct LedgerEntry<B, T> {
    bullet: B,
    target: T,
    tally: Tally,
    /// For each of the two lists, the index of the entry before this one and of that after it.
    links: [[Option<usize>; 2]; 2],
}

impl<B: Copy + Eq + Hash, T: Copy + Eq + Hash> Ledger<B, T> {
    /// A ledger in which nothing has counted yet.
    pub fn new(rule: Repeat) -> Self {
        let (entries, indices, first_of_bullet, first_of_target) = Default::default();
        Self { rule, entries, indices, first_of_bullet, first_of_target }
    }

    /// Whether a graze or a hit of this bullet on this target counts, by the rules of
    /// [`Repeat::counts`]. If so, it is recorded.
    pub fn counts(&mut self, bullet: B, target: T, frame: u32) -> bool {
        if let Some(&index) = self.indices.get(&(bullet, target)) {
            return self.rule.counts(&mut self.entries[index].tally, frame);
        }
        let mut tally = Tally::default();
        let counts = self.rule.counts(&mut tally, frame);
        self.insert(bullet, target, tally);
        counts
    }

    /// The tally of a bullet against a target.
    pub fn tally(&self, bullet: B, target: T) -> Tally {
        self.indices
            .get(&(bullet, target))
            .map(|&index| self.entries[index].tally)
            .unwrap_or_default()
    }

    /// Forgets a bullet. The cost is proportional to the number of targets that it has touched.
    pub fn forget(&mut self, bullet: B) {
        while let Some(&index) = self.first_of_bullet.get(&bullet) {
            self.remove(index);
        }
    }

    /// Forgets a target, such as a dead enemy. The cost is proportional to the number of bullets that have touched it.
    pub fn forget_target(&mut self, target: T) {
        while let Some(&index) = self.first_of_target.get(&target) {
            self.remove(index);
        }
    }

    /// Forgets each bullet and target for which `keep` returns false. `keep` is called in no particular
    /// order.
    pub fn retain(&mut self, mut keep: impl FnMut(B, T) -> bool) {
        for index in (0..self.len()).rev() {
            if !keep(self.entries[index].bullet, self.entries[index].target) {
                self.remove(index);
            }
        }
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.indices.clear();
        self.first_of_bullet.clear();
        self.first_of_target.clear();
    }

    /// The number of tallies.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no tallies.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds an entry for a bullet and a target that have none.
    fn insert(&mut self, bullet: B, target: T, tally: Tally) {
        debug_assert!(!self.indices.contains_key(&(bullet, target)));
        let index = self.len();
        self.indices.reserve_total(index + 1);
        self.first_of_bullet.reserve_total(index + 1);
        self.first_of_target.reserve_total(index + 1);
        let links = [self.first_of_bullet.get(&bullet), self.first_of_target.get(&target)]
            .map(|first| [None, first.copied()]);
        push(&mut self.entries, LedgerEntry { bullet, target, tally, links });
        self.relink(index, Some(index));
    }

    /// Removes an entry, and moves the last one into its place.
    fn remove(&mut self, index: usize) {
        self.relink(index, None);
        self.entries.swap_remove(index);
        if index < self.len() {
            self.relink(index, Some(index));
        }
    }

    /// Makes everything that leads to an entry lead to `new`, or else past the entry.
    fn relink(&mut self, index: usize, new: Option<usize>) {
        fn set<K: Eq + Hash>(map: &mut HashMap<K, usize>, key: K, index: Option<usize>) {
            match index {
                Some(index) => map.insert(key, index),
                None => map.remove(&key),
            };
        }
        let LedgerEntry { bullet, target, links, .. } = self.entries[index];
        set(&mut self.indices, (bullet, target), new);
        for (list, [before, after]) in links.into_iter().enumerate() {
            match (before, list) {
                (Some(before), _) => self.entries[before].links[list][1] = new.or(after),
                (None, 0) => set(&mut self.first_of_bullet, bullet, new.or(after)),
                (None, _) => set(&mut self.first_of_target, target, new.or(after)),
            }
            if let Some(after) = after {
                self.entries[after].links[list][0] = new.or(before);
            }
        }
    }

    pub(super) fn tallies(&self) -> impl Iterator<Item = (B, T, Tally)> {
        self.entries.iter().map(|entry| (entry.bullet, entry.target, entry.tally))
    }
}

impl<B: Copy + Eq + Hash, T: Copy + Eq + Hash> Clone for Ledger<B, T> {
    fn clone(&self) -> Self {
        let mut clone = Self::new(self.rule);
        clone.clone_from(self);
        clone
    }

    /// Reuses this ledger's memory, so that a rollback does not allocate.
    fn clone_from(&mut self, source: &Self) {
        self.clear();
        self.rule = source.rule;
        source.tallies().for_each(|(bullet, target, tally)| self.insert(bullet, target, tally));
    }
}

impl<B: Copy + Eq + Hash, T: Copy + Eq + Hash> PartialEq for Ledger<B, T> {
    fn eq(&self, other: &Self) -> bool {
        (self.rule, self.len()) == (other.rule, other.len())
            && self.tallies().all(|(bullet, target, tally)| {
                other.indices.contains_key(&(bullet, target))
                    && other.tally(bullet, target) == tally
            })
    }
}

#[cfg(feature = "serde")]
mod stored {
    use std::hash::Hash;

    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Ledger, Repeat, Tally};
    use crate::util::version::Version;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Ledger")]
    struct StoredLedger<B, T> {
        version: Version<1>,
        rule: Repeat,
        /// Sorted, so that equal ledgers are stored identically.
        tallies: Vec<(B, T, Tally)>,
    }

    impl<B, T> Serialize for Ledger<B, T>
    where
        B: Copy + Ord + Hash + Serialize,
        T: Copy + Ord + Hash + Serialize,
    {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut tallies: Vec<_> = self.tallies().collect();
            tallies.sort_unstable_by_key(|&(bullet, target, _)| (bullet, target));
            StoredLedger { version: Version(1), rule: self.rule, tallies }.serialize(serializer)
        }
    }

    impl<'de, B, T> Deserialize<'de> for Ledger<B, T>
    where
        B: Copy + Eq + Hash + Deserialize<'de>,
        T: Copy + Eq + Hash + Deserialize<'de>,
    {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let StoredLedger { rule, tallies, .. } = StoredLedger::deserialize(deserializer)?;
            let mut ledger = Self::new(rule);
            for (index, (bullet, target, tally)) in tallies.into_iter().enumerate() {
                if ledger.indices.contains_key(&(bullet, target)) {
                    return Err(de::Error::custom(format!("tally {index} repeats an earlier one")));
                }
                ledger.insert(bullet, target, tally);
            }
            Ok(ledger)
        }
    }
}
