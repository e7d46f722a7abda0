//! Frees a crate that is wedged between other bodies, and a body that an origin shift has left in its floor.
//!
//! The shortest push out of a stack is sideways, or down through a one-way floor. So the bodies on top of the crate, and those
//! that only rounding has left in it, are pushed aside first.

use kasuri::{Handle, Mask, Pose, Response, Vec2, contact};

use super::Movement;
use crate::Space;

/// Maximum number of bodies that turn out not to yield, and of those that are pushed.
const MAX_BODIES: usize = 4;
/// An overlap of this fraction of the crate's size may come from rounding, far from the origin and before a shift.
const SHALLOW: f32 = 1.0 / 64.0;

impl Space {
    /// Whether a planned move starts with a push that is more than rounding, or that goes into the floor.
    pub(super) fn is_wedged(&self, body: Handle, movement: &Movement) -> bool {
        let sinks = || self.floor_normal(body).is_some_and(|it| it.dot(movement.push) < 0.0);
        movement.is_stuck
            || movement.push != Vec2::ZERO
                && (movement.push.length() > 4.0 * self.bodies.slack(body, movement.position)
                    || sinks())
    }

    /// Sets a platformer down on its floor again, from a height. Otherwise it could fall through a one-way floor that it has been
    /// rounded into.
    pub(crate) fn set_down(&mut self, body: Handle, height: f32) {
        let (Some(normal), Ok(motor)) = (self.floor_normal(body), self.motor(body)) else { return };
        let (mut mover, from) = (motor.mover.clone(), motor.mover.position());
        let obstacles = self
            .bodies
            .obstacles_of(body, motor.settings.blockers, |it| !self.bodies[it].role.is_movable());
        mover.set_response(Response::Stop);
        if mover.set_position(from + normal * height).is_ok() {
            let moved = mover.slide_in(&obstacles, normal * -height);
            if !moved.touches().is_empty() && (moved.position - from).length() <= height {
                _ = self.place(body, moved.position);
            }
        }
    }

    /// Puts a crate where it is in nothing, if pushing other bodies allows that.
    #[cold]
    pub(super) fn make_room(&mut self, body: Handle) {
        let (from, mut fixed) = (self.bodies.pose(body).position, [None; MAX_BODIES]);
        for attempt in 0..MAX_BODIES {
            let Some(to) = self.way_out(body, &fixed) else { break };
            match self.push_aside(body, to) {
                Ok(()) => {
                    _ = self.place(body, to);
                    return self.finish_pushes();
                }
                Err(other) => fixed[attempt] = Some(other),
            }
            self.undo_pushes();
            self.scratch.pushes.jams.clear();
            self.scratch.rides.clear();
        }
        _ = self.place(body, from);
    }

    /// Where the crate would be pushed if the bodies that may yield were not there.
    fn way_out(&self, body: Handle, fixed: &[Option<Handle>]) -> Option<Vec2> {
        let (own, motor) = (self.shape(body)?, self.motor(body).ok()?);
        let (mut mover, up) = (motor.mover.clone(), self.platformer(body).map(|it| it.up));
        let may_yield = |other: Handle| {
            let Some(shape) = self.shape(other).filter(|_| self.bodies[other].role.is_movable())
            else {
                return false;
            };
            let is_on_top = |normal: Vec2| up.is_some_and(|up| normal.dot(up) > 0.0);
            !fixed.contains(&Some(other))
                && contact(&own, shape)
                    .is_none_or(|it| it.depth <= SHALLOW * motor.size || is_on_top(it.normal))
        };
        let counts =
            |other: Handle| Some(other) != motor.footing.dropped_through && !may_yield(other);
        mover.set_response(Response::Stop);
        let moved = mover.test_slide(
            &self.bodies.obstacles_of(body, motor.settings.blockers, counts),
            Vec2::ZERO,
        );
        (!moved.crushed).then_some(moved.position)
    }

    /// Pushes the bodies out of a crate that stands at `to`. It fails with one that does not yield.
    fn push_aside(&mut self, body: Handle, to: Vec2) -> Result<(), Handle> {
        let (Some(local), Ok(motor)) = (self.local_shape(body), self.motor(body)) else {
            return Ok(());
        };
        let (shape, blockers) = (
            local.placed(Pose { position: to, ..self.bodies.pose(body) }),
            motor.settings.blockers,
        );
        // A pushed body may start in the crate, which must not push it back meanwhile.
        let mask = self.bodies[body].mask;
        for _ in 0..MAX_BODIES {
            let inside = self
                .bodies
                .obstacles_of(body, blockers, |it| self.bodies[it].role.is_movable())
                .layers(Mask::NONE);
            let Some(other) = inside.first_penetrated(&shape).and_then(|it| it.handle()) else {
                break;
            };
            let Some(overlap) = self.shape(other).and_then(|it| contact(&shape, it)) else { break };
            let depth = overlap.depth.max(self.bodies.slack(other, to));
            (self.bodies[body].mask, self.scratch.pushes.is_forced) = (Mask::NONE, true);
            let made = self.push_from(body, other, overlap.normal * depth, overlap.normal);
            (self.bodies[body].mask, self.scratch.pushes.is_forced) = (mask, false);
            if made < 1.0 {
                return Err(other);
            }
        }
        Ok(())
    }
}
