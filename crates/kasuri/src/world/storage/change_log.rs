//! What has changed in a world, for the caches that depend on its colliders.

use std::sync::Mutex;

use super::activity::Activity;
use super::data::ColliderData;
use super::lazy_bvh::LazyBvh;
use crate::broad_phase::{BvhQuery, GridPairFinder};

#[derive(Debug, Default)]
pub(in crate::world) struct ChangeLog {
    /// The number of all changes to colliders so far.
    changes: u64,
    /// The number of searches for pairs, which wraps. Colliders' timestamps are values of it.
    clock: u8,
    bvh: LazyBvh,
}

impl ChangeLog {
    #[inline]
    pub(in crate::world) fn changes(&self) -> u64 {
        self.changes
    }

    #[inline]
    pub(super) fn clock(&self) -> u8 {
        self.clock
    }

    /// Counts a finished search for pairs.
    pub(in crate::world) fn tick(&mut self) {
        self.clock = self.clock.wrapping_add(1);
    }

    /// Records a change to a collider, which makes it active.
    #[inline]
    pub(super) fn record(&mut self, id: u32, activity: &mut Activity) {
        self.changes += 1;
        if !activity.active().contains(id) | self.bvh.is_tracking() {
            self.notify_caches(id, activity);
        }
    }

    #[cold]
    fn notify_caches(&mut self, id: u32, activity: &mut Activity) {
        if self.bvh.is_tracking() {
            self.bvh.record(id);
        }
        activity.activate(id);
    }

    /// Whether the BVH needs the id of each changed collider.
    #[inline]
    pub(super) fn needs_ids(&mut self) -> bool {
        self.bvh.is_tracking()
    }

    /// Records changes to active colliders, at a time when no ids are [needed](Self::needs_ids).
    #[inline]
    pub(super) fn record_many(&mut self, count: u64) {
        debug_assert!(!self.needs_ids());
        self.changes += count;
    }

    /// Records that all colliders have been replaced by the `len` colliders of another world.
    pub(super) fn record_copy(&mut self, source: &Self, len: usize) {
        (self.clock, self.changes) = (source.clock, self.changes + len as u64);
        self.bvh.invalidate();
    }

    /// Runs a query on the BVH, after applying the recorded changes.
    #[inline]
    pub(in crate::world) fn query(
        &self,
        data: &ColliderData,
        scratch: &Mutex<GridPairFinder>,
        query: &mut BvhQuery<'_>,
    ) {
        self.bvh.search(data, scratch, query);
    }
}
