//! The colliders themselves, in columns by how often a frame reads them.

mod outline;
mod placing;
mod plain_moves;
#[cfg(feature = "serde")]
mod restoring;
mod sleeping;
mod sweeps;

use std::num::NonZeroU32;

use placing::{Linked, Placement};
use sleeping::Sleep;

use super::groups::{GroupId, Groups, Interest};
use super::id_set::IdSet;
use super::index::Index;
use super::{Collider, Handle, World};
use crate::broad::{Extent, Item};
use crate::error::Error;
use crate::layer::{Layer, Mask};
use crate::math::Pose;
use crate::memory::{copy_into, lengthen, push};
use crate::query::StandIn;

/// Where a collider's shape is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Vacant,
    /// A circle around its own origin. Its extent holds its position and radius, and has its generation
    /// as a ticket, so that a move reads and writes nothing else.
    Centered,
    /// Any other circle. Its body holds its unplaced centre.
    OffCenter,
    /// Any other shape, and any swept one. Its body links to it.
    Linked,
}

/// Who a collider is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub(super) generation: NonZeroU32,
    pub(super) form: Form,
    pub(super) group: GroupId,
    /// The clock when the collider last changed. A circle has that as its extent's stamp instead.
    changed: u8,
}

/// What a moving circle never reads. It is packed, as it is the largest part of one.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(4))]
struct Body {
    /// For [`Form::Centered`], only the rotation is up to date.
    pose: Pose,
    /// By the form: the bits of an unplaced centre, a place in [`Storage::linked`], or the next
    /// vacant slot.
    detail: u64,
    user: u64,
    mask: Mask,
}

const NO_SLOT: u64 = u64::MAX;

#[derive(Debug, Default)]
pub(super) struct Storage {
    pub(super) slots: Vec<Slot>,
    pub(super) extents: Vec<Extent>,
    /// Of the linked colliders, by id. It is empty until there has been one.
    pub(super) stand_ins: Vec<StandIn>,
    bodies: Vec<Body>,
    linked: Vec<Linked>,
    first_vacant: Option<u32>,
    /// How far any shape that it has held reaches from its own origin.
    greatest_reach: f32,
    pub(super) groups: Groups,
    /// Every collider is in one of these two, or asleep. The pairs among the resting are known already.
    pub(super) active: IdSet,
    pub(super) resting: IdSet,
    pub(super) sleep: Sleep,
    swept: IdSet,
    pub(super) index: Index,
    pub(super) news: News,
    /// Counts every change to a collider.
    pub(super) changes: u64,
    /// Counts searches for pairs, and wraps.
    pub(super) clock: u8,
}

/// What has happened since the last search for pairs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct News {
    /// The active colliders or their groups are no longer the same.
    pub(super) regrouped: bool,
    /// A resting collider has changed or gone.
    pub(super) disturbed: bool,
}

impl Storage {
    pub(super) fn len(&self) -> usize {
        self.awake() + self.sleep.asleep.len()
    }

    pub(super) fn awake(&self) -> usize {
        self.active.len() + self.resting.len()
    }

    /// Takes on the colliders of `source`, with none resting, and keeps its own memory.
    pub(super) fn copy_from(&mut self, source: &Self) {
        copy_into(&mut self.slots, &source.slots);
        copy_into(&mut self.extents, &source.extents);
        copy_into(&mut self.stand_ins, &source.stand_ins);
        copy_into(&mut self.bodies, &source.bodies);
        copy_into(&mut self.linked, &source.linked);
        self.active.copy_from(&source.active);
        self.resting.copy_from(&source.resting);
        self.swept.copy_from(&source.swept);
        self.sleep.copy_from(&source.sleep);
        (self.first_vacant, self.groups, self.clock) =
            (source.first_vacant, source.groups.clone(), source.clock);
        self.greatest_reach = source.greatest_reach;
        self.changes += source.len() as u64;
        self.index.give_up();
        self.wake_all();
    }

    /// The index of the handle's collider, unless it is stale.
    #[inline]
    pub(super) fn find(&self, handle: Handle) -> Option<u32> {
        let slot = self.slots.get(handle.index())?;
        (slot.generation == handle.generation && slot.form != Form::Vacant).then_some(handle.index)
    }

    #[inline]
    pub(super) fn handle(&self, id: u32) -> Handle {
        Handle { index: id, generation: self.slots[id as usize].generation }
    }

    /// The same, for a caller that has just read the extent.
    #[inline(always)]
    pub(super) fn handle_at_hand(&self, id: u32) -> Handle {
        match NonZeroU32::new(self.extents[id as usize].ticket()) {
            Some(generation) => Handle { index: id, generation },
            None => self.handle(id),
        }
    }

    /// Whether all colliders are circles that are not swept.
    pub(super) fn has_only_circles(&self) -> bool {
        self.linked.is_empty()
    }

    /// A collider as the tree holds it, unless its slot is vacant.
    #[inline]
    pub(super) fn item(&self, id: u32) -> Option<Item> {
        (self.slots[id as usize].form != Form::Vacant)
            .then(|| Item::new(id, self.layer(id).number()))
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Item> {
        (0..self.slots.len() as u32).filter_map(|id| self.item(id))
    }

    pub(super) fn insert(&mut self, collider: Collider) -> Result<Handle, Error> {
        let Collider { shape, pose, layer, mask, user, swept } = collider;
        let placement = Placement::new(shape, pose, swept.then_some(pose.position))?;
        let id = match self.first_vacant {
            Some(id) => {
                self.first_vacant = self.next_vacant(id);
                id
            }
            None => self.add_slot(NonZeroU32::MIN)?,
        };
        self.occupy(id, placement, (layer, mask), user);
        Ok(self.handle(id))
    }

    fn next_vacant(&self, id: u32) -> Option<u32> {
        u32::try_from(self.bodies[id as usize].detail).ok()
    }

    fn add_slot(&mut self, generation: NonZeroU32) -> Result<u32, Error> {
        let id = self.slots.len();
        if id == World::MAX_COLLIDERS {
            return Err(Error::TooMany { what: "colliders", limit: World::MAX_COLLIDERS });
        }
        push(&mut self.slots, Slot { generation, form: Form::Vacant, group: 0, changed: 0 });
        push(&mut self.extents, Extent::default());
        if !self.stand_ins.is_empty() {
            lengthen(&mut self.stand_ins, id + 1);
        }
        push(
            &mut self.bodies,
            Body { pose: Pose::IDENTITY, detail: NO_SLOT, user: 0, mask: Mask::NONE },
        );
        [&mut self.active, &mut self.resting, &mut self.sleep.asleep, &mut self.swept]
            .into_iter()
            .for_each(|set| set.reserve(id + 1));
        Ok(id as u32)
    }

    fn occupy(&mut self, id: u32, placement: Placement, (layer, mask): (Layer, Mask), user: u64) {
        let body = &mut self.bodies[id as usize];
        (body.user, body.mask) = (user, mask);
        self.slots[id as usize].group = self.groups.enter(layer, mask);
        self.active.insert(id);
        self.store(id, placement);
        self.news.regrouped = true;
    }

    pub(super) fn remove(&mut self, id: u32) {
        self.count_change(id);
        self.unlink(id);
        self.extents[id as usize].set_note(0, 0);
        self.active.remove(id);
        self.news.regrouped = true;
        let slot = &mut self.slots[id as usize];
        slot.form = Form::Vacant;
        self.groups.leave(slot.group);
        // A slot that has run out of generations is never used again.
        if let Some(next) = slot.generation.checked_add(1) {
            slot.generation = next;
            self.offer(id);
        }
    }

    /// Makes a vacant slot the next to be used.
    fn offer(&mut self, id: u32) {
        self.bodies[id as usize].detail = self.first_vacant.replace(id).map_or(NO_SLOT, u64::from);
    }

    #[inline]
    fn note_change(&mut self, id: u32) {
        self.stamp(id, self.clock);
        self.count_change(id);
    }

    /// Sets when a collider last changed, and renews its ticket.
    #[inline]
    fn stamp(&mut self, id: u32, changed: u8) {
        let (slot, extent) = (&mut self.slots[id as usize], &mut self.extents[id as usize]);
        match slot.form {
            Form::Centered => extent.set_note(slot.generation.get(), changed),
            Form::OffCenter => extent.set_note(0, changed),
            Form::Linked | Form::Vacant => slot.changed = changed,
        }
    }

    /// How many searches have seen a collider unchanged. The count wraps.
    #[inline]
    pub(super) fn age(&self, id: u32) -> u8 {
        let stamp = self.extents[id as usize].stamp();
        self.clock.wrapping_sub(stamp.unwrap_or_else(|| self.slots[id as usize].changed))
    }

    #[inline]
    fn count_change(&mut self, id: u32) {
        self.changes += 1;
        if !self.active.contains(id) | self.index.follows() {
            self.tell_indexes(id);
        }
    }

    #[cold]
    fn tell_indexes(&mut self, id: u32) {
        if self.index.follows() {
            self.index.note(id);
        }
        if self.resting.contains(id) {
            self.resting.remove(id);
            self.news.disturbed = true;
        } else if self.sleep.asleep.contains(id) {
            self.sleep.asleep.remove(id);
            self.sleep.dormitory.remove(id);
        } else {
            return;
        }
        self.active.insert(id);
        self.news.regrouped = true;
    }

    /// Makes the resting colliders active.
    pub(super) fn wake_all(&mut self) {
        // The clock may have come full circle since they last changed.
        let resting = std::mem::take(&mut self.resting);
        resting.for_each(|id| self.stamp(id, self.clock.wrapping_sub(u8::MAX / 2)));
        self.resting = resting;
        self.active.absorb(&mut self.resting);
        self.news.regrouped = true;
    }

    pub(super) fn put_to_rest(&mut self, id: u32) {
        self.active.remove(id);
        self.resting.insert(id);
        self.news.regrouped = true;
    }

    #[inline]
    pub(super) fn layer(&self, id: u32) -> Layer {
        self.groups.layer(self.slots[id as usize].group)
    }

    pub(super) fn mask(&self, id: u32) -> Mask {
        self.bodies[id as usize].mask
    }

    /// The collider's own layer and mask.
    #[inline]
    pub(super) fn interest(&self, id: u32) -> Interest {
        let interest = self.groups.interest(self.slots[id as usize].group);
        if self.groups.any_mixed() { interest.asking_for(self.mask(id)) } else { interest }
    }

    pub(super) fn set_interest(&mut self, id: u32, layer: Layer, mask: Mask) {
        if self.interest(id) != Interest::new(layer, mask) {
            let slot = &mut self.slots[id as usize];
            self.groups.leave(slot.group);
            slot.group = self.groups.enter(layer, mask);
            self.bodies[id as usize].mask = mask;
            self.news.regrouped = true;
            self.note_change(id);
        }
    }

    pub(super) fn user(&self, id: u32) -> u64 {
        self.bodies[id as usize].user
    }

    pub(super) fn set_user(&mut self, id: u32, user: u64) {
        self.bodies[id as usize].user = user;
    }
}
