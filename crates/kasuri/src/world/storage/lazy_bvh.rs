//! The BVH for a world's queries, which is updated by the first query that needs it.
//!
//! A change only records the collider's id, so a game that never queries pays nothing. Queries take
//! `&self`, so a stale tree is kept behind a lock. Once it is updated it is published, and threads
//! share it without locking.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::data::ColliderData;
use crate::broad_phase::{BuildContext, Bvh, BvhQuery, GridPairFinder, scan_items};

/// If more than one collider in this number has changed, a rebuild is faster than updating each.
const REBUILD_DIVISOR: usize = 8;
/// A rebuild takes about as long as this number of brute-force queries. So a game that moves everything
/// and then makes only a few queries never pays for a rebuild.
const SCANS_PER_REBUILD: u32 = 4;

#[derive(Debug, Default)]
pub(super) struct LazyBvh {
    fresh: OnceLock<Box<BvhState>>,
    stale: Mutex<Option<Box<BvhState>>>,
    /// Whether the tree is up to date except for the recorded changes.
    is_tracking: AtomicBool,
}

#[derive(Debug, Default)]
struct BvhState {
    bvh: Bvh,
    /// The number of slots for which memory is reserved.
    reserved: usize,
    changed: Vec<u32>,
    /// The number of brute-force queries since the world's count of changes was about the second value.
    scans: (u32, u64),
}

/// Locks a mutex and ignores poisoning. No lock here guards anything that a panic could leave half
/// done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(in crate::world) fn unlocked<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}

impl LazyBvh {
    /// Whether changes have to be recorded.
    #[inline]
    pub(super) fn is_tracking(&mut self) -> bool {
        *self.is_tracking.get_mut()
    }

    #[inline(never)]
    pub(super) fn record(&mut self, id: u32) {
        match self.mark_stale() {
            Some(state) if state.changed.len() < state.changed.capacity() => state.changed.push(id),
            _ => self.invalidate(),
        }
    }

    /// Makes the next query rebuild the tree.
    pub(super) fn invalidate(&mut self) {
        self.mark_stale();
        *self.is_tracking.get_mut() = false;
    }

    fn mark_stale(&mut self) -> Option<&mut BvhState> {
        let stale = unlocked(&mut self.stale);
        if let Some(state) = self.fresh.take() {
            *stale = Some(state);
        }
        stale.as_deref_mut()
    }

    #[inline]
    pub(super) fn search(
        &self,
        data: &ColliderData,
        counts: (u64, usize),
        scratch: &Mutex<GridPairFinder>,
        query: &mut BvhQuery<'_>,
    ) {
        if self.fresh.get().is_none() && self.prefers_brute_force(data, counts, scratch) {
            return scan_items(data.aabbs(), data.items(), query);
        }
        self.fresh.get_or_init(|| self.refreshed(data, scratch, query)).bvh.search(query);
    }

    fn prefers_brute_force(
        &self,
        data: &ColliderData,
        (changes, len): (u64, usize),
        scratch: &Mutex<GridPairFinder>,
    ) -> bool {
        if self.is_tracking.load(Ordering::Relaxed) {
            return false;
        }
        let mut stale = lock(&self.stale);
        // Another thread may have taken the tree in the meantime, to publish it.
        if self.is_tracking.load(Ordering::Relaxed) {
            return false;
        }
        let state = stale.get_or_insert_default();
        // Reserving the memory now means that a later frame with more queries allocates nothing.
        state.reserve(data, &mut lock(scratch));
        let (scans, since) = &mut state.scans;
        if changes.abs_diff(*since) > (len / REBUILD_DIVISOR) as u64 {
            (*scans, *since) = (0, changes);
        }
        *scans = scans.saturating_add(1);
        *scans <= SCANS_PER_REBUILD
    }

    fn refreshed(
        &self,
        data: &ColliderData,
        scratch: &Mutex<GridPairFinder>,
        query: &BvhQuery<'_>,
    ) -> Box<BvhState> {
        let mut stale = lock(&self.stale);
        let (mut state, scratch) = (stale.take().unwrap_or_default(), &mut *lock(scratch));
        let was_tracking =
            !state.reserve(data, scratch) & self.is_tracking.swap(true, Ordering::Relaxed);
        let BvhState { bvh, changed, .. } = &mut *state;
        let context = &mut BuildContext {
            simd_level: query.simd_level,
            aabbs: data.aabbs(),
            grid_search: scratch,
        };
        if !(was_tracking && changed.iter().all(|&id| bvh.update(context, id, data.item(id)))) {
            bvh.rebuild(context, data.items());
        }
        changed.clear();
        state
    }
}

impl BvhState {
    /// Reserves memory for all slots. Returns whether that emptied the tree.
    fn reserve(&mut self, data: &ColliderData, scratch: &mut GridPairFinder) -> bool {
        let slots = data.slot_count();
        if slots == self.reserved && slots > 0 {
            return false;
        }
        self.reserved = slots;
        scratch.reserve(slots);
        let emptied = self.bvh.reserve(slots);
        if emptied {
            self.changed = Vec::with_capacity(slots / REBUILD_DIVISOR + 8);
        }
        emptied
    }
}
