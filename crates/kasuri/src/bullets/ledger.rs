//! Tallies kept by id.

use std::collections::HashMap;
use std::hash::Hash;

use super::{Repeat, Tally};
use crate::memory::Roomy;

/// A [`Repeat`] with a [`Tally`] for each bullet and target that have met, by the game's own ids.
/// It suits piercing shots, which may meet any number of enemies.
///
/// [`forget`](Self::forget) a bullet when it is gone. That frees its memory, and lets its id be used
/// again. A clone is a snapshot for rollback.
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
    entries: Roomy<HashMap<(B, T), Entry<T>>>,
    /// For each bullet, the last target that it met. The others follow through its entries.
    latest: Roomy<HashMap<B, T>>,
}

#[derive(Clone, Copy, Debug)]
struct Entry<T> {
    tally: Tally,
    earlier: Option<T>,
}

impl<B: Copy + Eq + Hash, T: Copy + Eq + Hash> Ledger<B, T> {
    /// A ledger in which nothing has counted yet.
    pub fn new(rule: Repeat) -> Self {
        Self { rule, entries: Roomy::default(), latest: Roomy::default() }
    }

    /// Whether a graze or a hit of this bullet on this target counts, as [`Repeat::counts`] says.
    pub fn counts(&mut self, bullet: B, target: T, frame: u32) -> bool {
        if let Some(entry) = self.entries.get_mut(&(bullet, target)) {
            return self.rule.counts(&mut entry.tally, frame);
        }
        let mut tally = Tally::default();
        let counts = self.rule.counts(&mut tally, frame);
        self.insert(bullet, target, tally);
        counts
    }

    /// What has counted so far of a bullet against a target.
    pub fn tally(&self, bullet: B, target: T) -> Tally {
        self.entries.get(&(bullet, target)).map(|entry| entry.tally).unwrap_or_default()
    }

    /// Forgets a bullet, in a time that goes with the number of targets that it met.
    pub fn forget(&mut self, bullet: B) {
        let mut next = self.latest.remove(&bullet);
        while let Some(target) = next {
            next = self.entries.remove(&(bullet, target)).and_then(|entry| entry.earlier);
        }
    }

    /// Forgets a target, such as a dead enemy, in a time that goes with the number of all tallies.
    pub fn forget_target(&mut self, target: T) {
        self.retain(|_, own| own != target);
    }

    /// Forgets each bullet and target for which `keep` is false. It asks in no fixed order.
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

    /// How many tallies it holds.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it holds no tally.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// For a bullet and a target that have no entry.
    fn insert(&mut self, bullet: B, target: T, tally: Tally) {
        let len = self.len() + 1;
        self.entries.make_room(len);
        self.latest.make_room(len);
        let earlier = self.latest.insert(bullet, target);
        self.entries.insert((bullet, target), Entry { tally, earlier });
    }

    fn tallies(&self) -> impl Iterator<Item = (B, T, Tally)> {
        self.entries.iter().map(|(&(bullet, target), entry)| (bullet, target, entry.tally))
    }
}

impl<B: Copy + Eq + Hash, T: Copy + Eq + Hash> Clone for Ledger<B, T> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), latest: self.latest.clone(), ..*self }
    }

    /// It keeps its own memory.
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
    use crate::version::Version;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Ledger")]
    struct StoredLedger<B, T> {
        version: Version<1>,
        rule: Repeat,
        /// In order, so that equal ledgers are stored alike.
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
            StoredLedger { version: Version, rule: self.rule, tallies }.serialize(serializer)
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
