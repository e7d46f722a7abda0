//! Colliders outside all awake regions, which are in no pair.

use super::{Form, Status, Storage};
use crate::broad::{Extent, unrolled};
use crate::error::Error;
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
        self.sleep.asleep.for_each(|id| {
            self.slots[id as usize].status = Status::Active;
            self.sleep.dormitory.remove(id);
        });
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
        let mut note_if_drowsy = |id: u32| {
            if !meets_any(regions, extents[id as usize]) {
                drowsy.push(id);
            }
        };
        if news.regrouped {
            active.for_each(&mut note_if_drowsy);
        } else {
            unrolled(&listed[..active.len()], |_, id| note_if_drowsy(id));
        }
        if regions != applied || regions.is_empty() {
            resting.for_each(note_if_drowsy);
            for region in regions.iter().filter(|region| !applied.contains(region)) {
                dormitory.take(*region, |id| {
                    let wakes = meets_any(&[*region], extents[id as usize]);
                    if wakes {
                        asleep.remove(id);
                        active.insert(id);
                        (slots[id as usize].status, news.regrouped) = (Status::Active, true);
                    }
                    wakes
                });
            }
            copy_into(applied, regions);
        }
        for &id in &*drowsy {
            debug_assert_ne!(slots[id as usize].form, Form::Vacant);
            news.disturbed |= std::mem::replace(&mut slots[id as usize].status, Status::Asleep)
                == Status::Resting;
            news.regrouped = true;
            active.remove(id);
            resting.remove(id);
            asleep.insert(id);
            dormitory.add(id, extents[id as usize]);
        }
    }
}
