//! Colliders outside all awake regions, which are in no pair.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::{Form, Storage};
use crate::broad::{Block, Extent};
use crate::error::Error;
use crate::math::bits::{lowest, ones};
use crate::math::simd;
use crate::memory::{copy_into, make_room};
use crate::shape::{Aabb, View, check};
use crate::world::dormitory::Dormitory;
use crate::world::id_set::IdSet;

#[derive(Debug, Default)]
pub(in crate::world) struct Sleep {
    /// If not, everything is awake.
    is_limited: bool,
    regions: Vec<Aabb>,
    /// The regions as they were when colliders were last put to sleep.
    applied: Vec<Aabb>,
    pub(super) asleep: IdSet,
    pub(super) dormitory: Dormitory,
    /// Scratch space for those that fall asleep.
    drowsy: Vec<u32>,
}

impl Sleep {
    #[cfg(feature = "serde")]
    pub(in crate::world) fn regions(&self) -> Option<&[Aabb]> {
        self.is_limited.then_some(&self.regions)
    }

    pub(in crate::world) fn regions_mut(&mut self) -> &mut [Aabb] {
        &mut self.regions
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.is_limited = source.is_limited;
        copy_into(&mut self.regions, &source.regions);
        copy_into(&mut self.applied, &source.applied);
        self.asleep.copy_from(&source.asleep);
        self.dormitory.copy_from(&source.dormitory);
    }
}

#[inline(always)]
fn meets_any(regions: &[Aabb], extent: Extent) -> bool {
    let (min, max) = extent.corners();
    regions.iter().any(|region| region.meets(Aabb { min, max }))
}

/// Appends the ids whose extents meet no region.
#[inline(always)]
fn list_outside<S: Simd>(
    simd: S,
    regions: &[Aabb],
    extents: &[Extent],
    ids: &[u32],
    outside: &mut Vec<u32>,
) {
    let mut block = Block::new();
    for ids in ids.chunks(Block::LEN) {
        block.fetch(extents, ids);
        let mut left = lowest(ids.len());
        for &Aabb { min, max } in regions {
            for at in (0..Block::LEN).step_by(S::f32s::LEN) {
                let [x, y] = block.spans(simd, at);
                let meet = x.min().simd_le(max.x) & x.max().simd_ge(min.x);
                left &=
                    !((meet & y.min().simd_le(max.y) & y.max().simd_ge(min.y)).to_bitmask() << at);
            }
            if left == 0 {
                break;
            }
        }
        outside.extend(ones(left).map(|place| ids[place]));
    }
}

impl Storage {
    pub(in crate::world) fn set_awake_regions(
        &mut self,
        regions: Option<&[Aabb]>,
    ) -> Result<(), Error> {
        for (index, &region) in regions.unwrap_or_default().iter().enumerate() {
            check::shape(View::Aabb(region)).map_err(|error| error.in_list("region", index))?;
        }
        self.sleep.is_limited = regions.is_some();
        copy_into(&mut self.sleep.regions, regions.unwrap_or_default());
        Ok(())
    }

    pub(in crate::world) fn lies_asleep(&self, id: u32) -> bool {
        self.sleep.is_limited && !meets_any(&self.sleep.regions, self.extents[id as usize])
    }

    /// Wakes the sleepers that regions now meet, and puts to sleep the others that none meets.
    /// Unless the colliders have been regrouped, `listed` starts with the active ones.
    #[inline]
    pub(in crate::world) fn sort_out_sleepers(&mut self, listed: &[u32]) {
        if self.sleep.is_limited {
            self.apply_regions(listed);
        } else if self.sleep.asleep.len() > 0 {
            self.wake_sleepers();
        }
    }

    fn wake_sleepers(&mut self) {
        self.sleep.asleep.for_each(|id| self.sleep.dormitory.remove(id));
        self.active.absorb(&mut self.sleep.asleep);
        self.sleep.applied.clear();
        self.news.regrouped = true;
    }

    fn apply_regions(&mut self, listed: &[u32]) {
        if !self.sleep.dormitory.has_room(self.slots.len()) {
            self.wake_sleepers();
            // Squares somewhat smaller than the regions hold few that stay asleep when those move.
            let sides = self.sleep.regions.iter().map(|region| (region.max - region.min).greater());
            self.sleep
                .dormitory
                .reset(self.slots.len(), sides.reduce(f32::min).map_or(1.0, |side| side / 8.0));
        }
        let Self {
            sleep: Sleep { regions, applied, asleep, dormitory, drowsy, .. },
            extents,
            slots,
            active,
            resting,
            news,
            ..
        } = self;
        drowsy.clear();
        make_room(drowsy, slots.len());
        if !news.regrouped {
            let ids = &listed[..active.len()];
            dispatch!(simd::level(), simd => list_outside(simd, regions, extents, ids, drowsy));
        }
        let mut note_if_drowsy = |id: u32| {
            if !meets_any(regions, extents[id as usize]) {
                drowsy.push(id);
            }
        };
        if news.regrouped {
            active.for_each(&mut note_if_drowsy);
        }
        if regions != applied || regions.is_empty() {
            resting.for_each(note_if_drowsy);
            for region in regions.iter().filter(|region| !applied.contains(region)) {
                dormitory.take(*region, |id| {
                    let wakes = meets_any(&[*region], extents[id as usize]);
                    if wakes {
                        asleep.remove(id);
                        active.insert(id);
                        news.regrouped = true;
                    }
                    wakes
                });
            }
            copy_into(applied, regions);
        }
        for &id in &*drowsy {
            debug_assert_ne!(slots[id as usize].form, Form::Vacant);
            news.disturbed |= resting.contains(id);
            news.regrouped = true;
            active.remove(id);
            resting.remove(id);
            asleep.insert(id);
            dormitory.add(id, extents[id as usize]);
        }
    }
}
