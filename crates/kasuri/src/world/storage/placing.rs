//! The colliders' shapes and poses, and the extents that follow from them.

use super::{Form, Storage};
use crate::broad::Extent;
use crate::error::Error;
use crate::math::{Pose, Vec2};
use crate::memory::{fetch, push};
use crate::shape::{Circle, Shape, View, check};

#[derive(Clone, Debug)]
pub(super) struct Linked {
    pub(super) shape: Shape,
    /// The position that a swept collider comes from.
    pub(super) start: Option<Vec2>,
    owner: u32,
}

/// A shape, a pose and a sweep that have been checked.
pub(super) struct Placement {
    shape: Shape,
    pose: Pose,
    start: Option<Vec2>,
    extent: Extent,
}

impl Placement {
    #[inline]
    pub(super) fn new(shape: Shape, pose: Pose, start: Option<Vec2>) -> Result<Self, Error> {
        shape.validate()?;
        let shape = shape.baked();
        let extent = extent_of(&shape, pose, start)?;
        Ok(Self { shape, pose, start, extent })
    }
}

impl Storage {
    pub(super) fn store(&mut self, id: u32, Placement { shape, pose, start, extent }: Placement) {
        self.unlink(id);
        let (form, detail) = match (shape, start) {
            (Shape::Circle(Circle { center, .. }), None) => (
                if center == Vec2::ZERO { Form::Centered } else { Form::OffCenter },
                center.to_bits(),
            ),
            (shape, start) => {
                push(&mut self.linked, Linked { shape, start, owner: id });
                (Form::Linked, self.linked.len() as u64 - 1)
            }
        };
        if start.is_some() {
            self.swept.insert(id);
        }
        let body = &mut self.bodies[id as usize];
        (body.pose, body.detail) = (pose, detail);
        (self.slots[id as usize].form, self.extents[id as usize]) = (form, extent);
        self.note_change(id);
    }

    pub(super) fn unlink(&mut self, id: u32) {
        if self.slots[id as usize].form == Form::Linked {
            let link = self.bodies[id as usize].detail;
            self.swept.remove(id);
            self.linked.swap_remove(link as usize);
            if let Some(moved) = self.linked.get(link as usize) {
                self.bodies[moved.owner as usize].detail = link;
            }
        }
    }

    #[inline]
    pub(super) fn linked(&self, id: u32) -> Option<&Linked> {
        let is_linked = self.slots[id as usize].form == Form::Linked;
        is_linked.then(|| &self.linked[self.bodies[id as usize].detail as usize])
    }

    /// For a collider that is not linked.
    #[inline]
    fn unplaced_circle(&self, id: u32) -> Shape {
        let center = Vec2::from_bits(self.bodies[id as usize].detail);
        Circle { center, ..self.extents[id as usize].circle() }.into()
    }

    pub(in crate::world) fn unplaced_shape(&self, id: u32) -> Shape {
        self.linked(id).map_or_else(|| self.unplaced_circle(id), |linked| linked.shape.clone())
    }

    pub(in crate::world) fn set_shape(&mut self, id: u32, shape: Shape) -> Result<(), Error> {
        Placement::new(shape, self.pose(id), self.sweep_start(id))
            .map(|placement| self.store(id, placement))
    }

    /// The shape where it now is.
    pub(in crate::world) fn shape(&self, id: u32) -> Shape {
        match self.linked(id) {
            Some(linked) => linked.shape.placed(self.bodies[id as usize].pose),
            None => self.extents[id as usize].circle().into(),
        }
    }

    /// The shape where it now is, if it is a circle that is not swept.
    #[inline(always)]
    pub(in crate::world) fn circle(&self, id: u32) -> Option<Circle> {
        let extent = self.extents[id as usize];
        extent.is_circle().then(|| extent.circle())
    }

    /// The same as [`shape`](Self::shape), borrowed.
    #[inline(always)]
    pub(in crate::world) fn view(&self, id: u32) -> View<'_> {
        if let Some(circle) = self.circle(id) {
            return View::Circle(circle);
        }
        let body = &self.bodies[id as usize];
        View::placed(&self.linked[body.detail as usize].shape, body.pose)
    }

    /// Brings the colliders' shapes into the cache, all at once.
    pub(in crate::world) fn fetch_shapes(&self, ids: impl Iterator<Item = u32> + Clone) {
        let bodies = ids.map(|id| &self.bodies[id as usize]);
        fetch(bodies.clone().map(|body| body.pose.position.to_bits() ^ body.detail));
        let linked = bodies.filter_map(|body| self.linked.get(body.detail as usize));
        fetch(linked.map(|linked| {
            u64::from(linked.owner) ^ u64::from(matches!(linked.shape, Shape::Obb(_)))
        }));
    }

    #[inline]
    pub(in crate::world) fn pose(&self, id: u32) -> Pose {
        let pose = self.bodies[id as usize].pose;
        match self.slots[id as usize].form {
            Form::Centered => Pose { position: self.extents[id as usize].center(), ..pose },
            _ => pose,
        }
    }

    /// The extent that the collider would have in this pose.
    pub(in crate::world) fn extent_at(&self, id: u32, pose: Pose) -> Result<Extent, Error> {
        match self.linked(id) {
            Some(linked) => extent_of(&linked.shape, pose, linked.start),
            None => extent_of(&self.unplaced_circle(id), pose, None),
        }
    }

    /// Takes `origin` from every position and every sweep's start, or else changes nothing.
    pub(in crate::world) fn shift(&mut self, origin: Vec2) -> Result<(), Error> {
        check::finite("origin", origin.sum())?;
        let shifted = |storage: &Self, id: u32| {
            let pose = Pose { position: storage.pose(id).position - origin, ..storage.pose(id) };
            let start = storage.sweep_start(id).map(|start| start - origin);
            start
                .map(|start| check::point(["sweep start x", "sweep start y"], start))
                .transpose()?;
            Placement::new(storage.unplaced_shape(id), pose, start)
        };
        for id in (0..self.slots.len() as u32).filter(|&id| self.item(id).is_some()) {
            shifted(self, id).map_err(|error| error.in_list("collider", id as usize))?;
        }
        for id in 0..self.slots.len() as u32 {
            if self.slots[id as usize].form != Form::Vacant {
                self.store(id, shifted(self, id)?);
            }
        }
        Ok(())
    }

    /// `extent` comes from [`extent_at`](Self::extent_at).
    #[inline]
    pub(in crate::world) fn place(&mut self, id: u32, pose: Pose, extent: Extent) {
        if self.pose(id) != pose {
            self.bodies[id as usize].pose = pose;
            self.extents[id as usize] = extent;
            self.note_change(id);
        }
    }
}

/// Checks a pose for a valid shape, and returns the extent that it gives, with any sweep.
#[inline(always)]
fn extent_of(shape: &Shape, pose: Pose, start: Option<Vec2>) -> Result<Extent, Error> {
    check::pose(pose)?;
    let placed = View::placed(shape, pose);
    if let (Shape::Circle(own), View::Circle(circle), None) = (shape, placed, start) {
        check::point(["center x", "center y"], circle.center)?;
        // A centred circle's position is read back from here, down to the sign of a zero.
        let center = if own.center == Vec2::ZERO { pose.position } else { circle.center };
        return Ok(Extent::of_circle(Circle { center, ..circle }));
    }
    let bounds = placed.bounds();
    // A beam's bounds leave out its harmless ends.
    if !(check::in_range(bounds.min) & check::in_range(bounds.max))
        || matches!(placed, View::Beam(_))
    {
        check::shape(placed)?;
    }
    Ok(Extent::around(
        start.map_or(bounds, |start| super::sweeps::sweep(shape, pose, start).bounds()),
    ))
}
