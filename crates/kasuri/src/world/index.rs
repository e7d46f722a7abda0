//! The tree that answers a world's questions, brought up to date by the first to need it.
//!
//! A change only notes the collider's id. Questions take `&self`, so the tree is *parked* behind a
//! lock while it is stale, and published once it is fresh; after that, threads share it freely.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::storage::Storage;
use crate::broad::{Joiner, Question, Tools, Tree, scan_items};

/// Once more than one collider in this many has changed, rebuilding beats following each.
const CHANGED_SHARE: usize = 8;
/// A rebuild takes about as long as this many scans. A game that moves everything and then asks
/// only a few questions never pays for one.
const SCANS_PER_REBUILD: u32 = 4;

#[derive(Debug, Default)]
pub(super) struct Index {
    fresh: OnceLock<Box<Upkeep>>,
    parked: Mutex<Option<Box<Upkeep>>>,
    /// Whether the tree is fresh but for the changes noted with it.
    follows: AtomicBool,
}

#[derive(Debug, Default)]
struct Upkeep {
    tree: Tree,
    /// For how many slots there is room.
    reserved: usize,
    changed: Vec<u32>,
    /// The scans made since the storage's count of changes was about this.
    scans: (u32, u64),
}

/// No lock here guards anything that a panic could leave half done for the next user.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn unlocked<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}

impl Index {
    /// Whether changes need noting.
    #[inline]
    pub(super) fn follows(&mut self) -> bool {
        *self.follows.get_mut()
    }

    #[inline(never)]
    pub(super) fn note(&mut self, id: u32) {
        match self.park() {
            Some(upkeep) if upkeep.changed.len() < upkeep.changed.capacity() => {
                upkeep.changed.push(id)
            }
            _ => self.give_up(),
        }
    }

    /// Makes the next user rebuild the tree.
    pub(super) fn give_up(&mut self) {
        self.park();
        *self.follows.get_mut() = false;
    }

    fn park(&mut self) -> Option<&mut Upkeep> {
        let parked = unlocked(&mut self.parked);
        if let Some(upkeep) = self.fresh.take() {
            *parked = Some(upkeep);
        }
        parked.as_deref_mut()
    }

    #[inline]
    pub(super) fn search(
        &self,
        storage: &Storage,
        joiner: &Mutex<Joiner>,
        question: &mut Question<'_>,
    ) {
        if self.fresh.get().is_none() && self.prefers_a_scan(storage, joiner) {
            return scan_items(&storage.extents, storage.items(), question);
        }
        self.fresh.get_or_init(|| self.refreshed(storage, joiner, question)).tree.search(question);
    }

    fn prefers_a_scan(&self, storage: &Storage, joiner: &Mutex<Joiner>) -> bool {
        if self.follows.load(Ordering::Relaxed) {
            return false;
        }
        let mut parked = lock(&self.parked);
        // Another thread may have taken the tree to publish it meanwhile.
        if self.follows.load(Ordering::Relaxed) {
            return false;
        }
        let upkeep = parked.get_or_insert_default();
        // Taking the memory now means that a later frame with more questions needs none.
        upkeep.reserve(storage, &mut lock(joiner));
        let (scans, since) = &mut upkeep.scans;
        if storage.changes.abs_diff(*since) > (storage.len() / CHANGED_SHARE) as u64 {
            (*scans, *since) = (0, storage.changes);
        }
        *scans = scans.saturating_add(1);
        *scans <= SCANS_PER_REBUILD
    }

    fn refreshed(
        &self,
        storage: &Storage,
        joiner: &Mutex<Joiner>,
        question: &Question<'_>,
    ) -> Box<Upkeep> {
        let mut parked = lock(&self.parked);
        let (mut upkeep, joiner) = (parked.take().unwrap_or_default(), &mut *lock(joiner));
        let followed =
            !upkeep.reserve(storage, joiner) & self.follows.swap(true, Ordering::Relaxed);
        let Upkeep { tree, changed, .. } = &mut *upkeep;
        let tools = &mut Tools { level: question.level, extents: &storage.extents, joiner };
        if !(followed && changed.iter().all(|&id| tree.update(tools, id, storage.item(id)))) {
            tree.rebuild(tools, storage.items());
        }
        changed.clear();
        upkeep
    }
}

impl Upkeep {
    /// Returns whether that emptied the tree.
    fn reserve(&mut self, storage: &Storage, joiner: &mut Joiner) -> bool {
        let slots = storage.slots.len();
        if slots == self.reserved && slots > 0 {
            return false;
        }
        self.reserved = slots;
        joiner.reserve(slots);
        let emptied = self.tree.reserve(slots);
        if emptied {
            self.changed = Vec::with_capacity(slots / CHANGED_SHARE + 8);
        }
        emptied
    }
}
