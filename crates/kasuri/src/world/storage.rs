//! The colliders themselves, in columns by how often a frame reads them.

use std::num::NonZeroU32;

use super::groups::{Filter, GroupId, Groups};
use super::id_set::IdSet;
use super::{Collider, Handle, World};
use crate::broad::Extent;
use crate::error::Error;
use crate::layer::{Layer, Mask};
use crate::math::{Pose, Vec2};
use crate::memory::{fetch, push};
use crate::shape::{Circle, Shape, View, check};

/// Where a collider's shape is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Vacant,
    /// A circle around its own origin. Its extent holds its position and radius.
    Centered,
    /// Any other circle. Its body holds its unplaced centre.
    OffCenter,
    /// Any other shape. Its body links to it.
    Linked,
}

/// What every move and every pair reads.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub(super) generation: NonZeroU32,
    pub(super) form: Form,
    pub(super) group: GroupId,
    /// The same as being in [`Storage::resting`], at hand for moves.
    pub(super) resting: bool,
    /// The clock when the collider last changed.
    pub(super) changed: u8,
}

/// What a moving circle never reads.
#[derive(Clone, Copy, Debug)]
struct Body {
    /// For [`Form::Centered`], only the rotation is up to date.
    pose: Pose,
    center: Vec2,
    user: u64,
    mask: Mask,
    /// The shape's place in [`Storage::linked`], or for a vacant slot the next vacant one.
    link: u32,
}

#[derive(Clone, Debug)]
struct Linked {
    shape: Shape,
    owner: u32,
}

const NO_LINK: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Storage {
    pub(super) slots: Vec<Slot>,
    pub(super) extents: Vec<Extent>,
    bodies: Vec<Body>,
    linked: Vec<Linked>,
    first_vacant: Option<u32>,
    pub(super) groups: Groups,
    /// Every collider is in one of these two. Pairs among the resting are known already.
    pub(super) active: IdSet,
    pub(super) resting: IdSet,
    pub(super) news: News,
    /// Counts searches for pairs, and wraps.
    pub(super) clock: u8,
}

/// What has happened since the last search for pairs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct News {
    pub(super) changes: usize,
    /// The active colliders or their groups are no longer the same.
    pub(super) regrouped: bool,
    /// A resting collider has changed or gone.
    pub(super) disturbed: bool,
}

impl Storage {
    pub(super) fn len(&self) -> usize {
        self.active.len() + self.resting.len()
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

    pub(super) fn insert(&mut self, collider: Collider) -> Result<Handle, Error> {
        let Collider { shape, pose, layer, mask, user } = collider;
        let (shape, extent) = accept(shape, pose)?;
        let id = self.take_vacant_slot()?;
        self.bodies[id as usize] = Body { pose, center: Vec2::ZERO, user, mask, link: NO_LINK };
        self.slots[id as usize].group = self.groups.enter(layer, mask);
        self.store_shape(id, shape, extent);
        self.active.insert(id);
        self.news.regrouped = true;
        Ok(self.handle(id))
    }

    fn take_vacant_slot(&mut self) -> Result<u32, Error> {
        if let Some(id) = self.first_vacant {
            self.first_vacant = Some(self.bodies[id as usize].link).filter(|&next| next != NO_LINK);
            return Ok(id);
        }
        let id = self.slots.len();
        if id == World::MAX_COLLIDERS {
            return Err(Error::TooMany { what: "colliders", limit: World::MAX_COLLIDERS });
        }
        let generation = NonZeroU32::MIN;
        push(
            &mut self.slots,
            Slot { generation, form: Form::Vacant, group: 0, resting: false, changed: 0 },
        );
        push(&mut self.extents, Extent::default());
        let (pose, center) = (Pose::IDENTITY, Vec2::ZERO);
        push(&mut self.bodies, Body { pose, center, user: 0, mask: Mask::NONE, link: NO_LINK });
        self.active.reserve(id + 1);
        self.resting.reserve(id + 1);
        Ok(id as u32)
    }

    pub(super) fn remove(&mut self, id: u32) {
        self.note_change(id);
        self.unlink(id);
        self.active.remove(id);
        self.news.regrouped = true;
        let slot = &mut self.slots[id as usize];
        slot.form = Form::Vacant;
        self.groups.leave(slot.group);
        // A slot that has run out of generations is never used again.
        if let Some(next) = slot.generation.checked_add(1) {
            slot.generation = next;
            self.bodies[id as usize].link = self.first_vacant.replace(id).unwrap_or(NO_LINK);
        }
    }

    #[inline]
    fn note_change(&mut self, id: u32) {
        let slot = &mut self.slots[id as usize];
        slot.changed = self.clock;
        self.news.changes += 1;
        if slot.resting {
            self.wake(id);
        }
    }

    #[cold]
    fn wake(&mut self, id: u32) {
        self.slots[id as usize].resting = false;
        self.resting.remove(id);
        self.active.insert(id);
        (self.news.regrouped, self.news.disturbed) = (true, true);
    }

    pub(super) fn wake_all(&mut self) {
        // The clock may have come full circle since they last changed.
        let changed = self.clock.wrapping_sub(u8::MAX / 2);
        self.resting.for_each(|id| {
            let slot = &mut self.slots[id as usize];
            *slot = Slot { resting: false, changed, ..*slot };
        });
        self.active.absorb(&mut self.resting);
        self.news.regrouped = true;
    }

    pub(super) fn put_to_rest(&mut self, id: u32) {
        self.slots[id as usize].resting = true;
        self.active.remove(id);
        self.resting.insert(id);
        self.news.regrouped = true;
    }

    fn unlink(&mut self, id: u32) {
        if self.slots[id as usize].form == Form::Linked {
            let link = self.bodies[id as usize].link;
            self.linked.swap_remove(link as usize);
            if let Some(moved) = self.linked.get(link as usize) {
                self.bodies[moved.owner as usize].link = link;
            }
        }
    }

    fn store_shape(&mut self, id: u32, shape: Shape, extent: Extent) {
        self.unlink(id);
        let body = &mut self.bodies[id as usize];
        self.slots[id as usize].form = match shape {
            Shape::Circle(Circle { center, .. }) => {
                body.center = center;
                if center == Vec2::ZERO { Form::Centered } else { Form::OffCenter }
            }
            shape => {
                body.link = self.linked.len() as u32;
                push(&mut self.linked, Linked { shape, owner: id });
                Form::Linked
            }
        };
        self.extents[id as usize] = extent;
        self.note_change(id);
    }

    pub(super) fn set_shape(&mut self, id: u32, shape: Shape) -> Result<(), Error> {
        let pose = self.pose(id);
        let (shape, extent) = accept(shape, pose)?;
        self.bodies[id as usize].pose = pose;
        self.store_shape(id, shape, extent);
        Ok(())
    }

    /// The shape where it now is.
    pub(super) fn shape(&self, id: u32) -> Shape {
        match self.linked_shape(id) {
            Some(shape) => shape.placed(self.bodies[id as usize].pose),
            None => self.extents[id as usize].circle().into(),
        }
    }

    /// The same as [`shape`](Self::shape), borrowed.
    #[inline(always)]
    pub(super) fn view(&self, id: u32) -> View<'_> {
        let extent = self.extents[id as usize];
        if extent.is_circle() {
            return View::Circle(extent.circle());
        }
        let body = &self.bodies[id as usize];
        View::placed(&self.linked[body.link as usize].shape, body.pose)
    }

    /// Brings the colliders' shapes into the cache, all at once.
    pub(super) fn fetch_shapes(&self, ids: impl Iterator<Item = u32> + Clone) {
        let bodies = ids.map(|id| &self.bodies[id as usize]);
        fetch(
            bodies
                .clone()
                .map(|body| u64::from(body.link) ^ body.pose.position.to_bits() ^ body.user),
        );
        let linked = bodies.filter_map(|body| self.linked.get(body.link as usize));
        fetch(linked.map(|linked| {
            u64::from(linked.owner) ^ u64::from(matches!(linked.shape, Shape::Obb(_)))
        }));
    }

    #[inline]
    fn linked_shape(&self, id: u32) -> Option<&Shape> {
        let is_linked = self.slots[id as usize].form == Form::Linked;
        is_linked.then(|| &self.linked[self.bodies[id as usize].link as usize].shape)
    }

    #[inline]
    pub(super) fn pose(&self, id: u32) -> Pose {
        let pose = self.bodies[id as usize].pose;
        match self.slots[id as usize].form {
            Form::Centered => Pose { position: self.extents[id as usize].center(), ..pose },
            _ => pose,
        }
    }

    /// Whether [`move_centered`](Self::move_centered) can do this move.
    #[inline]
    pub(super) fn is_plain_move(&self, handle: Handle, position: Vec2) -> bool {
        self.slots.get(handle.index()).is_some_and(|slot| {
            (slot.generation == handle.generation)
                & (slot.form == Form::Centered)
                & check::in_range(position)
        })
    }

    #[inline]
    pub(super) fn move_centered(&mut self, id: u32, position: Vec2) {
        if self.extents[id as usize].set_center(position) {
            self.note_change(id);
        }
    }

    /// The same as [`move_centered`](Self::move_centered) for each move.
    #[inline]
    pub(super) fn move_all_centered(&mut self, moves: impl Iterator<Item = (u32, Vec2)>) {
        if self.resting.len() > 0 {
            return moves.for_each(|(id, position)| self.move_centered(id, position));
        }
        // With none to wake, the loop calls nothing and keeps its state in registers.
        let (slots, clock) = (&mut self.slots[..], self.clock);
        let extents = &mut self.extents[..slots.len()];
        let moved = moves.filter(|&(id, position)| extents[id as usize].set_center(position));
        let mut changes = 0;
        for (id, _) in moved {
            slots[id as usize].changed = clock;
            changes += 1;
        }
        self.news.changes += changes;
    }

    /// The extent that the collider would have in this pose.
    pub(super) fn extent_at(&self, id: u32, pose: Pose) -> Result<Extent, Error> {
        match self.linked_shape(id) {
            Some(shape) => extent_of(shape, pose),
            None => {
                let circle = Circle {
                    center: self.bodies[id as usize].center,
                    ..self.extents[id as usize].circle()
                };
                extent_of(&Shape::Circle(circle), pose)
            }
        }
    }

    /// `extent` comes from [`extent_at`](Self::extent_at).
    #[inline]
    pub(super) fn place(&mut self, id: u32, pose: Pose, extent: Extent) {
        if self.pose(id) != pose {
            self.bodies[id as usize].pose = pose;
            self.extents[id as usize] = extent;
            self.note_change(id);
        }
    }

    pub(super) fn layer(&self, id: u32) -> Layer {
        self.groups.layer(self.slots[id as usize].group)
    }

    pub(super) fn mask(&self, id: u32) -> Mask {
        self.bodies[id as usize].mask
    }

    /// The collider's own layer and mask.
    #[inline]
    pub(super) fn filter(&self, id: u32) -> Filter {
        let filter = self.groups.filter(self.slots[id as usize].group);
        if self.groups.any_mixed() { filter.asking_for(self.mask(id)) } else { filter }
    }

    pub(super) fn set_filter(&mut self, id: u32, layer: Layer, mask: Mask) {
        if self.filter(id) != Filter::new(layer, mask) {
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

/// Checks a new shape, and returns the form in which it is stored, with its extent.
#[inline]
fn accept(shape: Shape, pose: Pose) -> Result<(Shape, Extent), Error> {
    shape.validate()?;
    let shape = if let Shape::Polygon(polygon) = &shape { polygon.baked().into() } else { shape };
    let extent = extent_of(&shape, pose)?;
    Ok((shape, extent))
}

/// Checks a pose for a valid shape, and returns the extent that it gives.
#[inline(always)]
fn extent_of(shape: &Shape, pose: Pose) -> Result<Extent, Error> {
    check::pose(pose)?;
    let placed = View::placed(shape, pose);
    if let View::Circle(circle) = placed {
        check::point(["center x", "center y"], circle.center)?;
        return Ok(Extent::of_circle(circle));
    }
    let bounds = placed.bounds();
    if !(check::in_range(bounds.min) & check::in_range(bounds.max)) {
        check::shape(placed)?;
    }
    Ok(Extent::around(bounds))
}
