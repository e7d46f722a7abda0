//! The three states of a collider, and the only transitions between them.
//!
//! | State | Meaning | In a search for pairs |
//! |---|---|---|
//! | active | it has changed recently | it is searched |
//! | static | it has not changed for a while | its pairs with other static colliders are cached |
//! | inactive | it is outside all awake regions ("asleep" in the API) | it is skipped |
//!
//! **Invariant:** each enabled collider is in exactly one state, and any change makes it active. A disabled one is in
//! none.
//!
//! An active collider may also be *anchored* to a fat box. It stays so when it moves, since each search checks that box.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::data::ColliderData;
use super::inactive_grid::InactiveGrid;
use crate::broad_phase::{AabbBatch, AabbLanes, PackedAabb};
use crate::error::Error;
use crate::shape::{Aabb, ShapeRef, validate};
use crate::util::bits::{IdSet, low_mask, set_bits};
use crate::util::buffers::{copy_into, reserve_total};
use crate::util::simd;

#[derive(Debug, Default)]
pub(in crate::world) struct Activity {
    active: IdSet,
    anchored: IdSet,
    statics: IdSet,
    inactive: IdSet,
    inactive_grid: InactiveGrid,
    pub(super) disabled_count: usize,
    dirty: Dirty,
    /// Whether there are awake regions. If not, no collider is inactive.
    has_regions: bool,
    regions: Vec<Aabb>,
    /// The regions as they were when they were last applied.
    applied: Vec<Aabb>,
    /// Scratch space for the colliders that have left the regions.
    leaving: Vec<u32>,
}

/// What has happened since the last search for pairs.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::world) struct Dirty {
    /// The set of active colliders has changed, or one of their layer groups.
    pub(in crate::world) active_list: bool,
    /// A static collider has changed or has been removed.
    pub(in crate::world) static_pairs: bool,
}

impl Activity {
    /// The number of colliders, the disabled ones included.
    pub(in crate::world) fn len(&self) -> usize {
        self.enabled_len() + self.disabled_count
    }

    #[inline]
    pub(in crate::world) fn enabled_len(&self) -> usize {
        self.awake_len() + self.inactive.len()
    }

    #[inline]
    pub(in crate::world) fn awake_len(&self) -> usize {
        self.active.len() + self.statics.len()
    }

    #[inline(always)]
    pub(in crate::world) fn active(&self) -> &IdSet {
        &self.active
    }

    #[inline(always)]
    pub(in crate::world) fn statics(&self) -> &IdSet {
        &self.statics
    }

    pub(in crate::world) fn dirty(&self) -> Dirty {
        self.dirty
    }

    pub(in crate::world) fn clear_dirty(&mut self) {
        self.dirty = Dirty::default();
    }

    #[inline(always)]
    pub(in crate::world) fn anchored(&self) -> &IdSet {
        &self.anchored
    }

    pub(in crate::world) fn anchor_all_but(&mut self, others: &IdSet) {
        self.anchored.assign(&self.active, |first, bits| bits & !others.word(first));
    }

    pub(in crate::world) fn release_anchored(&mut self) {
        self.anchored.clear();
    }

    pub(super) fn mark_regrouped(&mut self, id: u32) {
        self.anchored.remove(id);
        self.dirty.active_list = true;
    }

    pub(super) fn reserve(&mut self, slots: usize) {
        for set in [&mut self.active, &mut self.anchored, &mut self.statics, &mut self.inactive] {
            set.reserve(slots);
        }
    }

    pub(super) fn copy_from(&mut self, source: &Self, slots: usize) {
        self.active.copy_from(&source.active);
        self.anchored.clear();
        self.anchored.reserve(slots);
        self.statics.copy_from(&source.statics);
        self.inactive.copy_from(&source.inactive);
        self.inactive_grid.copy_from(&source.inactive_grid);
        (self.has_regions, self.disabled_count) = (source.has_regions, source.disabled_count);
        copy_into(&mut self.regions, &source.regions);
        copy_into(&mut self.applied, &source.applied);
    }

    /// Adds a collider that is in no state, as an active one.
    pub(super) fn insert(&mut self, id: u32) {
        self.active.insert(id);
        self.dirty.active_list = true;
    }

    /// Removes an active collider.
    pub(super) fn remove(&mut self, id: u32) {
        debug_assert!(self.active.contains(id));
        self.active.remove(id);
        self.anchored.remove(id);
        self.dirty.active_list = true;
    }

    /// Makes a collider in any state active.
    pub(super) fn activate(&mut self, id: u32) {
        if self.statics.contains(id) {
            self.statics.remove(id);
            self.dirty.static_pairs = true;
        } else if self.inactive.contains(id) {
            self.inactive.remove(id);
            self.inactive_grid.remove(id);
        } else {
            return;
        }
        self.insert(id);
    }

    /// Makes all static colliders active, and visits each.
    pub(super) fn activate_statics(&mut self, visit: impl FnMut(u32)) {
        self.statics.for_each(visit);
        self.active.absorb(&mut self.statics);
        self.dirty.active_list = true;
    }

    /// Makes an active collider static.
    pub(in crate::world) fn make_static(&mut self, id: u32) {
        self.remove(id);
        self.statics.insert(id);
    }

    #[cfg(feature = "serde")]
    pub(in crate::world) fn regions(&self) -> Option<&[Aabb]> {
        self.has_regions.then_some(&self.regions)
    }

    pub(in crate::world) fn set_regions(&mut self, regions: Option<&[Aabb]>) -> Result<(), Error> {
        for (index, &region) in regions.unwrap_or_default().iter().enumerate() {
            validate::shape(ShapeRef::Aabb(region))
                .map_err(|error| error.in_list("region", index))?;
        }
        self.has_regions = regions.is_some();
        copy_into(&mut self.regions, regions.unwrap_or_default());
        Ok(())
    }

    pub(super) fn map_regions(&mut self, map: impl Fn(Aabb) -> Aabb) {
        self.regions.iter_mut().for_each(|region| *region = map(*region));
    }

    pub(in crate::world) fn is_outside_regions(&self, packed: PackedAabb) -> bool {
        self.has_regions && !overlaps_any(&self.regions, packed)
    }

    /// Activates the inactive colliders that now overlap a region, and deactivates all that overlap none.
    /// Unless the active list is dirty, `listed` must start with the active colliders.
    #[inline]
    pub(in crate::world) fn apply_regions(&mut self, data: &ColliderData, listed: &[u32]) {
        if self.has_regions {
            self.update_inactive(data, listed);
        } else if self.inactive.len() > 0 {
            self.activate_inactive();
        }
    }

    fn activate_inactive(&mut self) {
        self.inactive.for_each(|id| self.inactive_grid.remove(id));
        self.active.absorb(&mut self.inactive);
        self.applied.clear();
        self.dirty.active_list = true;
    }

    fn update_inactive(&mut self, data: &ColliderData, listed: &[u32]) {
        if !self.inactive_grid.has_room(data.slot_count()) {
            self.activate_inactive();
            // If the cells are somewhat smaller than the regions, a moving region tests few colliders in vain.
            let sides = self.regions.iter().map(|region| (region.max - region.min).max_element());
            self.inactive_grid
                .reset(data.slot_count(), sides.reduce(f32::min).map_or(1.0, |side| side / 8.0));
        }
        let Self {
            active, statics, inactive, inactive_grid, dirty, regions, applied, leaving, ..
        } = self;
        leaving.clear();
        reserve_total(leaving, data.slot_count());
        if !dirty.active_list {
            let ids = &listed[..active.len()];
            dispatch!(simd::level(), simd => list_outside(simd, regions, data.aabbs(), ids, leaving));
            if data.has_swept_circles() {
                leaving.retain(|&id| !overlaps_any(regions, data.swept_aabb(id)));
            }
        }
        let mut list_if_outside = |id: u32| {
            if !overlaps_any(regions, data.swept_aabb(id)) {
                leaving.push(id);
            }
        };
        if dirty.active_list {
            active.for_each(&mut list_if_outside);
        }
        if regions != applied || regions.is_empty() {
            statics.for_each(list_if_outside);
            for region in regions.iter().filter(|region| !applied.contains(region)) {
                inactive_grid.take(*region, |id| {
                    let enters = overlaps_any(&[*region], data.swept_aabb(id));
                    if enters {
                        inactive.remove(id);
                        active.insert(id);
                        dirty.active_list = true;
                    }
                    enters
                });
            }
            copy_into(applied, regions);
        }
        for &id in &*leaving {
            debug_assert!(active.contains(id) || statics.contains(id));
            dirty.static_pairs |= statics.contains(id);
            dirty.active_list = true;
            active.remove(id);
            self.anchored.remove(id);
            statics.remove(id);
            inactive.insert(id);
            inactive_grid.add(id, data.swept_aabb(id));
        }
    }

    /// Panics unless each enabled collider is in exactly one state, and each other slot in none.
    #[cfg(feature = "inspect")]
    pub(super) fn validate(&self, slots: usize, is_enabled: impl Fn(u32) -> bool) {
        let (sets, ids) = ([&self.active, &self.statics, &self.inactive], 0..slots as u32);
        for id in ids.clone() {
            let states = sets.iter().filter(|set| set.contains(id)).count();
            assert_eq!(states, usize::from(is_enabled(id)), "the states of slot {id}");
            assert!(self.active.contains(id) || !self.anchored.contains(id), "slot {id}");
        }
        for set in sets {
            assert_eq!(set.len(), ids.clone().filter(|&id| set.contains(id)).count());
        }
        let mut in_grid = self.inactive_grid.ids();
        in_grid.sort_unstable();
        assert!(ids.filter(|&id| self.inactive.contains(id)).eq(in_grid), "the inactive grid");
    }
}

#[inline(always)]
fn overlaps_any(regions: &[Aabb], packed: PackedAabb) -> bool {
    let (min, max) = packed.corners();
    regions.iter().any(|region| region.intersects(Aabb { min, max }))
}

/// Appends the ids whose boxes overlap no region.
#[inline(always)]
fn list_outside<S: Simd>(
    simd: S,
    regions: &[Aabb],
    aabbs: &[PackedAabb],
    ids: &[u32],
    outside: &mut Vec<u32>,
) {
    let mut batch = AabbBatch::new();
    for ids in ids.chunks(AabbBatch::LEN) {
        let block = batch.gather(aabbs, ids);
        let mut left = low_mask(ids.len());
        for &Aabb { min, max } in regions {
            for at in (0..AabbBatch::LEN).step_by(S::f32s::LEN) {
                let [x, y] = AabbLanes::load(simd, &block[at..]).spans;
                let meet = x.min().simd_le(max.x) & x.max().simd_ge(min.x);
                left &=
                    !((meet & y.min().simd_le(max.y) & y.max().simd_ge(min.y)).to_bitmask() << at);
            }
            if left == 0 {
                break;
            }
        }
        outside.extend(set_bits(left).map(|lane| ids[lane]));
    }
}
