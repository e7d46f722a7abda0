//! The colliders' shapes and poses.

use super::outline::{Outline, is_well_in_range, reach_of};
use super::{Form, Storage};
use crate::error::Error;
use crate::math::{Pose, Rotation, Vec2};
use crate::memory::{fetch, lengthen, push};
use crate::query::StandIn;
use crate::shape::{Circle, Shape, View, check};

#[derive(Clone, Debug)]
pub(super) struct Linked {
    pub(super) shape: Shape,
    /// Of the unplaced shape.
    stand_in: Option<StandIn>,
    /// The position that a swept collider comes from.
    pub(super) start: Option<Vec2>,
    owner: u32,
}

/// A shape, a pose and a sweep that have been checked.
pub(super) struct Placement {
    shape: Shape,
    stand_in: Option<StandIn>,
    pose: Pose,
    start: Option<Vec2>,
    outline: Outline,
}

impl Placement {
    #[inline]
    pub(super) fn new(shape: Shape, pose: Pose, start: Option<Vec2>) -> Result<Self, Error> {
        shape.validate()?;
        let shape = shape.baked();
        let (stand_in, outline) = match (&shape, start) {
            (&Shape::Circle(circle), None) => (None, Outline::of_circle(circle, pose)?),
            _ => {
                let stand_in = StandIn::of(View::of(&shape));
                (stand_in, Outline::of(&shape, stand_in.as_ref(), pose, start)?)
            }
        };
        Ok(Self { shape, stand_in, pose, start, outline })
    }
}

impl Storage {
    pub(super) fn store(&mut self, id: u32, placement: Placement) {
        let Placement { shape, stand_in, pose, start, outline } = placement;
        self.unlink(id);
        self.greatest_reach = self.greatest_reach.max(reach_of(&shape));
        let (form, detail) = match (shape, start) {
            (Shape::Circle(Circle { center, .. }), None) => (
                if center == Vec2::ZERO { Form::Centered } else { Form::OffCenter },
                center.to_bits(),
            ),
            (shape, start) => {
                push(&mut self.linked, Linked { shape, stand_in, start, owner: id });
                lengthen(&mut self.stand_ins, self.slots.len());
                (Form::Linked, self.linked.len() as u64 - 1)
            }
        };
        if start.is_some() {
            self.swept.insert(id);
        }
        let body = &mut self.bodies[id as usize];
        (body.pose, body.detail) = (pose, detail);
        self.slots[id as usize].form = form;
        self.set_outline(id, outline);
    }

    #[inline(always)]
    pub(super) fn set_outline(&mut self, id: u32, Outline { extent, stand_in }: Outline) {
        self.extents[id as usize] = extent;
        if !extent.is_circle() {
            self.stand_ins[id as usize] = stand_in;
        }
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
    fn unplaced_circle(&self, id: u32) -> Circle {
        let center = Vec2::from_bits(self.bodies[id as usize].detail);
        Circle { center, ..self.extents[id as usize].circle() }
    }

    pub(in crate::world) fn unplaced_shape(&self, id: u32) -> Shape {
        self.linked(id)
            .map_or_else(|| self.unplaced_circle(id).into(), |linked| linked.shape.clone())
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

    /// The outline that the collider would have in this pose.
    #[inline(never)]
    pub(super) fn outline_at(&self, id: u32, pose: Pose) -> Result<Outline, Error> {
        match self.linked(id) {
            Some(Linked { shape, stand_in, start, .. }) => {
                Outline::of(shape, stand_in.as_ref(), pose, *start)
            }
            None => Outline::of_circle(self.unplaced_circle(id), pose),
        }
    }

    /// Whether [`place`](Self::place) would accept a pose.
    pub(in crate::world) fn check_pose(&self, id: u32, pose: Pose) -> Result<(), Error> {
        self.outline_at(id, pose).map(drop)
    }

    /// True only if it would for every collider. That takes no look at any.
    #[inline]
    pub(in crate::world) fn suits_all(&self, pose: Pose) -> bool {
        is_well_in_range(self.greatest_reach, pose)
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

    /// The pose comes in parts, which stay in the caller's registers.
    pub(in crate::world) fn place(
        &mut self,
        id: u32,
        position: Vec2,
        rotation: Rotation,
    ) -> Result<(), Error> {
        self.place_inline(id, Pose { position, rotation })
    }

    /// [`place`](Self::place), for a loop over many.
    #[inline(always)]
    pub(in crate::world) fn place_inline(&mut self, id: u32, pose: Pose) -> Result<(), Error> {
        // An outline that came by way of a `Result` would go through memory, at twice the cost.
        match self.linked(id) {
            Some(Linked { shape, stand_in: Some(own), start: None, .. })
                if is_well_in_range(own.reach(), pose) =>
            {
                self.take_pose(id, pose, Outline::by_stand_in(shape, own, pose));
            }
            None if self.slots[id as usize].form == Form::Centered && check::pose(pose).is_ok() => {
                let circle = Circle { center: pose.position, ..self.unplaced_circle(id) };
                self.take_pose(id, pose, circle.into());
            }
            _ => self.take_pose(id, pose, self.outline_at(id, pose)?),
        }
        Ok(())
    }

    #[inline(always)]
    fn take_pose(&mut self, id: u32, pose: Pose, outline: Outline) {
        if self.pose(id).to_bits() != pose.to_bits() {
            self.bodies[id as usize].pose = pose;
            self.set_outline(id, outline);
        }
    }
}
