//! Moves a solid: it pushes the bodies ahead of it, carries its riders, and stops at a body that it would crush.
//!
//! Each nearby body is swept against the solid in the solid's own frame, so no speed can tunnel.
//!
//! **Postcondition:** the solid has entered no actor or pushable body, unless it is one-way.

use kasuri::{
    Aabb, Contact, Error, Filter, Handle, Mask, Obstacles, Pose, Shape, Vec2, penetrates,
};

use super::Motor;
use super::carry::rider_margin;
use super::push::{Jam, Push, push_for};
use crate::bodies::Bodies;
use crate::{Crush, Role, Space};

/// Maximum number of a concave solid's faces that push one body in turn.
const MAX_FACES: u32 = 4;
/// Maximum number of passes over the nearby bodies. A chain can push one of them back into the solid's way.
const MAX_PASSES: u32 = 4;

/// A body that a moving solid may meet.
#[derive(Clone, Copy, Debug)]
pub(super) struct NearBody {
    body: Handle,
    /// Its position before the solid's move, and whether it was inside the solid then.
    from: Vec2,
    was_inside: bool,
}

/// The result of [`Space::move_solid`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SolidMovement {
    /// The solid's new position.
    pub position: Vec2,
    /// The part of the motion that the solid has not made, because it would have crushed a body.
    pub left: Vec2,
    /// A body that the solid has stopped at, and an actor if there is one. The next
    /// [step](crate::SpaceEvents::crushed) lists them all.
    pub crushed: Option<Crush>,
}

/// Whether a solid pushes a body that is in its way.
fn yields(bodies: &Bodies, motors: &[Option<Motor>], solid: Handle, body: Handle) -> bool {
    motors[body.index()].as_ref().is_some_and(|it| it.footing.dropped_through != Some(solid))
        && bodies.meet(solid, body)
}

impl NearBody {
    fn new(bodies: &Bodies, body: Handle, from: Vec2, solid: &Shape) -> Self {
        let pose = Pose { position: from, ..bodies.pose(body) };
        let was_inside =
            bodies.all.local_shape(body).is_some_and(|it| penetrates(it.placed(pose), solid));
        Self { body, from, was_inside }
    }
}

impl Space {
    /// Moves a solid by `motion`, through walls and other solids too. At any speed, it pushes the actors and pushable
    /// bodies in its way. It carries the [platformers](crate::Platformer) that stand on it.
    ///
    /// If a body cannot be pushed any further, it is *crushed*. The solid then stops against it, and the game decides what
    /// happens. A one-way solid crushes nothing, and passes through the body instead.
    ///
    /// # Errors
    /// Fails if the handle is stale or not that of a solid, or if the motion is not finite or leads beyond
    /// [`MAX_COORDINATE`](kasuri::MAX_COORDINATE).
    #[doc(alias("move_platform", "moving_platform"))]
    pub fn move_solid(
        &mut self,
        solid: Handle,
        motion: impl Into<[f32; 2]>,
    ) -> Result<SolidMovement, Error> {
        self.move_solid_to(solid, self.bodies.pose(solid).position + Vec2::of(motion))
    }

    /// Moves a solid straight to a position, as [`move_solid`](Self::move_solid) does. It suits a platform that follows
    /// a path.
    ///
    /// # Errors
    /// Fails as `move_solid` does.
    pub fn move_solid_to(
        &mut self,
        solid: Handle,
        position: impl Into<[f32; 2]>,
    ) -> Result<SolidMovement, Error> {
        if self.bodies.get(solid)?.role != Role::Solid {
            return Err(Error::unsuitable("this body", "a solid"));
        }
        let (from, goal) = (self.bodies.pose(solid).position, Vec2::of(position));
        let (motion, mut crushed) = (goal - from, None);
        self.check_motion(solid, from, motion)?;
        if motion == Vec2::ZERO || !self.bodies.is_active(solid) || !self.list_near(solid, motion) {
            self.place(solid, goal)?;
        } else {
            self.gather_riders(solid);
            self.ride_ahead(solid, motion);
            crushed = self.drive(solid, from, goal);
            self.finish_pushes();
        }
        let position = self.bodies.pose(solid).position;
        self.record_move(solid, position - from);
        self.sense_line(solid, from);
        self.log.limit_growth(&self.bodies);
        Ok(SolidMovement { position, left: goal - position, crushed })
    }

    /// Lists the bodies that a solid may push or carry. Returns whether there are any.
    pub(super) fn list_near(&mut self, solid: Handle, motion: Vec2) -> bool {
        let Self { bodies, motors, scratch, .. } = self;
        let Some(shape) = bodies.all.shape(solid) else { return false };
        let Aabb { min, max } = shape.bounds();
        let margin = rider_margin(bodies, solid, bodies.pose(solid).position.abs() + motion.abs());
        let swept = Aabb::new(min.min(min + motion), max.max(max + motion)).grown(margin);
        scratch.movables.find(bodies, swept, |body| yields(bodies, motors, solid, body));
        let near = |&body: &Handle| NearBody::new(bodies, body, bodies.pose(body).position, &shape);
        scratch.near.clear();
        scratch.near.extend(scratch.movables.found.iter().map(near));
        !scratch.near.is_empty()
    }

    /// Pushes the nearby bodies, and puts the solid as near to its goal as they allow.
    fn drive(&mut self, solid: Handle, from: Vec2, goal: Vec2) -> Option<Crush> {
        let (motion, slack) = (goal - from, self.bodies.slack(solid, from.abs().max(goal.abs())));
        let (fraction, tolerance) = (self.push_near(solid, motion), slack / motion.length());
        if self.one_way(solid).is_some() {
            _ = self.place(solid, goal);
            return None;
        }
        // A body that only just fits must not stop the solid, so rounding is left to the exact test.
        let is_stopped = fraction < 1.0 - tolerance;
        if is_stopped && self.scratch.pushes.done.len() > 1 {
            let jams = self.scratch.pushes.jams.len();
            self.undo_pushes();
            self.push_near(solid, motion * fraction);
            self.scratch.pushes.jams.truncate(jams);
        }
        self.scratch.pushes.jams.retain(|jam| jam.fraction <= fraction + tolerance);
        self.settle(solid, from, if is_stopped { from + motion * fraction } else { goal }, slack);
        if self.bodies.pose(solid).position == goal {
            return None;
        }
        let first = self.log.crushed.len();
        for &Jam { body, against, .. } in &self.scratch.pushes.jams {
            self.log.crushed.push(Crush { body, user: self.bodies[body].user, solid, against });
            self.log.press(body, against);
        }
        self.log.crushed[first..]
            .iter()
            .copied()
            .min_by_key(|it| (self.bodies[it.body].role, it.body))
    }

    /// Returns the fraction of the solid's motion that all nearby bodies allow.
    fn push_near(&mut self, solid: Handle, motion: Vec2) -> f32 {
        let mut least = 1.0_f32;
        for _ in 0..MAX_PASSES {
            let first_push = self.scratch.pushes.done.len();
            for index in 0..self.scratch.near.len() {
                let first_jam = self.scratch.pushes.jams.len();
                let fraction = self.push_away(solid, self.scratch.near[index], motion);
                self.scratch.pushes.jams[first_jam..]
                    .iter_mut()
                    .for_each(|jam| jam.fraction = fraction);
                least = least.min(fraction);
            }
            if !self.list_chains(solid, first_push) || least < 1.0 {
                break;
            }
        }
        least
    }

    /// Adds the bodies that chains have pushed to the nearby ones. Returns whether there was a chain.
    fn list_chains(&mut self, solid: Handle, first_push: usize) -> bool {
        let Self { bodies, motors, scratch, .. } = self;
        let mut chained =
            scratch.pushes.done[first_push..].iter().filter(|it| it.pusher != solid).peekable();
        let Some(shape) = chained.peek().and_then(|_| bodies.all.shape(solid)) else {
            return false;
        };
        for &Push { body, from, .. } in chained.filter(|it| yields(bodies, motors, solid, it.body))
        {
            if let Err(index) = scratch.near.binary_search_by_key(&body, |it| it.body) {
                scratch.near.insert(index, NearBody::new(bodies, body, from, &shape));
            }
        }
        true
    }

    /// Pushes one body out of the solid's way. Returns the fraction of the solid's motion that it allows.
    fn push_away(
        &mut self,
        solid: Handle,
        NearBody { body, from, .. }: NearBody,
        motion: Vec2,
    ) -> f32 {
        let (Some(shape), now) = (self.local_shape(body), self.bodies.pose(body)) else {
            return 1.0;
        };
        // The body's pose and motion in the solid's frame, for the rest of the move.
        let mut pose = Pose { position: from, ..now };
        let mut relative = now.position - from - motion;
        if now.position != from
            && relative.length() <= 2.0 * self.bodies.slack(body, from.abs() + motion.abs())
        {
            // It has ridden ahead, and only rounding is left.
            return 1.0;
        }
        for _ in 0..MAX_FACES {
            let only_solid = Filter::new(Mask::ALL).matching(|other| other == solid);
            let sweep = Obstacles::of_world(&self.bodies.blockers, only_solid)
                .shape_cast(shape.placed(pose), relative);
            let Ok(Some(hit)) = sweep else { break };
            pose = Pose::new(pose.position + relative * hit.time, pose.rotation);
            relative *= 1.0 - hit.time;
            let (before, normal) = (self.bodies.pose(body).position, hit.surface_normal());
            let made = self.push_from(solid, body, push_for(-relative, normal), normal);
            if made < 1.0 {
                let (lacking, approach) =
                    (-relative.dot(normal) * (1.0 - made), motion.dot(normal));
                return if approach > lacking { 1.0 - lacking / approach } else { 0.0 };
            }
            relative += self.bodies.pose(body).position - before;
        }
        1.0
    }

    /// Puts the solid at `to`, or as little short of it as keeps it out of the nearby bodies.
    fn settle(&mut self, solid: Handle, from: Vec2, to: Vec2, slack: f32) {
        let (length, mut back) = ((to - from).length(), 0.0_f32);
        while back < length {
            if self.place(solid, to + (from - to) * (back / length)).is_ok()
                && self.is_clear_of_near(solid, slack)
            {
                return;
            }
            back = (2.0 * back).max(slack / 32.0).max(f32::MIN_POSITIVE);
        }
        self.undo_pushes();
        _ = self.place(solid, from);
    }

    /// Frees the nearby bodies that rounding has left in the solid. Returns false if one stays there.
    fn is_clear_of_near(&mut self, solid: Handle, slack: f32) -> bool {
        let Some(shape) = self.shape(solid) else { return true };
        let is_in =
            |space: &Self, body: Handle| space.shape(body).is_some_and(|it| penetrates(it, &shape));
        for index in 0..self.scratch.near.len() {
            let NearBody { body, was_inside, .. } = self.scratch.near[index];
            if was_inside || !is_in(self, body) || self.free_from_rounding(body) {
                continue;
            }
            // A sweep overlooks a graze, which may have to lift a whole stack.
            let contact = self.contact(solid, body).filter(|it| it.depth <= 4.0 * slack);
            if let Some(Contact { normal, depth, .. }) =
                contact.filter(|_| self.scratch.pushes.jams.is_empty())
            {
                self.push_from(solid, body, normal * depth.max(slack), normal);
            }
            if is_in(self, body) {
                return false;
            }
        }
        true
    }
}
