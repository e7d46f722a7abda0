//! The BVH for a world's queries, which is updated by the first query that needs it.
//!
//! A change only records the collider's id, so a game that never queries pays nothing. Queries take
//! `&self`, so a stale tree is kept behind a lock. Once it is updated it is published, and threads
//! share it without locking.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::data::ColliderData;
use crate::broad_phase::{BuildContext, Bvh, BvhQuery, GridPairFinder};

/// If more than one collider in this number has changed, refitting the whole tree is faster than updating each.
const REFIT_DIVISOR: usize = 16;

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
    /// The [membership](ColliderData::membership) of the colliders that the tree holds.
    membership: u64,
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

    /// Makes the next query refit the whole tree.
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
        scratch: &Mutex<GridPairFinder>,
        query: &mut BvhQuery<'_>,
    ) {
        self.fresh.get_or_init(|| self.refreshed(data, scratch, query)).bvh.search(query);
    }

    fn refreshed(
        &self,
        data: &ColliderData,
        scratch: &Mutex<GridPairFinder>,
        query: &BvhQuery<'_>,
    ) -> Box<BvhState> {
        let mut stale = lock(&self.stale);
        let (mut state, scratch) = (stale.take().unwrap_or_default(), &mut *lock(scratch));
        let (is_empty, was_tracking) =
            (state.reserve(data, scratch), self.is_tracking.swap(true, Ordering::Relaxed));
        let BvhState { bvh, changed, membership, .. } = &mut *state;
        let has_same_items = std::mem::replace(membership, data.membership()) == data.membership();
        let context = &mut BuildContext {
            simd_level: query.simd_level,
            aabbs: data.aabbs(),
            grid_search: scratch,
        };
        let is_updated = if is_empty {
            false
        } else if was_tracking {
            changed.iter().all(|&id| bvh.update(context, id, data.item(id)))
        } else {
            (has_same_items || bvh.match_items(context, data.slot_count(), |id| data.item(id)))
                && bvh.refit_all(context)
        };
        if !is_updated {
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
            self.changed = Vec::with_capacity(slots / REFIT_DIVISOR + 8);
        }
        emptied
    }
}
