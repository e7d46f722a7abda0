//! Repeat counts, stored by id.

use std::collections::HashMap;
use std::hash::Hash;

use super::{Repeat, Tally};
use crate::util::buffers::PresizedMap;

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
    rule: Repeat,
    entries: PresizedMap<HashMap<(B, T), LedgerEntry<T>>>,
    /// For each bullet, the last target that it touched. The others are linked through its entries.
    latest: PresizedMap<HashMap<B, T>>,
}

#[derive(Clone, Copy, Debug)]
struct LedgerEntry<T> {
    tally: Tally,
    earlier: Option<T>,
}

impl<B: Copy + Eq + Hash, T: Copy + Eq + Hash> Ledger<B, T> {
    /// A ledger in which nothing has counted yet.
    pub fn new(rule: Repeat) -> Self {
        Self { rule, entries: PresizedMap::default(), latest: PresizedMap::default() }
    }

    /// Whether a graze or a hit of this bullet on this target counts, by the rules of
    /// [`Repeat::counts`]. If so, it is recorded.
    pub fn counts(&mut self, bullet: B, target: T, frame: u32) -> bool {
        if let Some(entry) = self.entries.get_mut(&(bullet, target)) {
            return self.rule.counts(&mut entry.tally, frame);
        }
        let mut tally = Tally::default();
        let counts = self.rule.counts(&mut tally, frame);
        self.insert(bullet, target, tally);
        counts
    }

    /// The tally of a bullet against a target.
    pub fn tally(&self, bullet: B, target: T) -> Tally {
        self.entries.get(&(bullet, target)).map(|entry| entry.tally).unwrap_or_default()
    }

    /// Forgets a bullet. The cost is proportional to the number of targets that it has touched.
    pub fn forget(&mut self, bullet: B) {
        let mut next = self.latest.remove(&bullet);
        while let Some(target) = next {
            next = self.entries.remove(&(bullet, target)).and_then(|entry| entry.earlier);
        }
    }

    /// Forgets a target, such as a dead enemy. The cost is proportional to the number of all tallies.
    pub fn forget_target(&mut self, target: T) {
        self.retain(|_, own| own != target);
    }

    /// Forgets each bullet and target for which `keep` returns false. `keep` is called in no particular
    /// order.
    pub fn retain(&mut self, mut keep: impl FnMut(B, T) -> bool) {
        self.latest.clear();
        self.entries.retain(|&(bullet, target), entry| {
            let is_kept = keep(bullet, target);
            if is_kept {
                entry.earlier = self.latest.insert(bullet, target);
            }
            is_kept
        });
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.latest.clear();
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
        debug_assert!(!self.entries.contains_key(&(bullet, target)));
        let len = self.len() + 1;
        self.entries.reserve_total(len);
        self.latest.reserve_total(len);
        let earlier = self.latest.insert(bullet, target);
        self.entries.insert((bullet, target), LedgerEntry { tally, earlier });
    }

    fn tallies(&self) -> impl Iterator<Item = (B, T, Tally)> {
        self.entries.iter().map(|(&(bullet, target), entry)| (bullet, target, entry.tally))
    }
}

impl<B: Copy + Eq + Hash, T: Copy + Eq + Hash> Clone for Ledger<B, T> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), latest: self.latest.clone(), ..*self }
    }

    /// Reuses this ledger's memory, so that a rollback does not allocate.
    fn clone_from(&mut self, source: &Self) {
        self.clear();
        self.rule = source.rule;
        source.tallies().for_each(|(bullet, target, tally)| self.insert(bullet, target, tally));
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
                if ledger.entries.contains_key(&(bullet, target)) {
                    return Err(de::Error::custom(format!("tally {index} repeats an earlier one")));
                }
                ledger.insert(bullet, target, tally);
            }
            Ok(ledger)
        }
    }
}
