//! Carries the platformers that stand on a moving body.
//!
//! A rider follows the difference of its floor's stored positions. What rounding takes from that is added to its next
//! ride (error diffusion), so it never drifts along the floor.

use kasuri::{Filter, Handle, Response, Vec2};

use super::Motor;
use crate::Space;

/// Maximum number of riders on top of each other that make way for a rising one.
const MAX_STACK: u32 = 256;
/// A rider that misses its place by more than this number of slacks has been blocked, and does not try to catch up.
const MAX_ERROR: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ride {
    rider: Handle,
    floor: Handle,
    /// The positions of both before either has moved.
    starts: [Vec2; 2],
}

impl Space {
    /// Lists the riders of a body that is about to move, and their riders in turn. A floor comes before its riders.
    pub(super) fn gather_riders(&mut self, floor: Handle) {
        let is_listed = |rides: &[Ride], body: Handle| rides.iter().any(|ride| ride.floor == body);
        let (mut next, mut index) = (Some(floor), self.scratch.rides.len());
        while let Some(floor) = next {
            if self.bodies[floor].role.is_blocker() && !is_listed(&self.scratch.rides, floor) {
                self.list_riders_of(floor);
            }
            next = self.scratch.rides.get(index).map(|ride| ride.rider);
            index += 1;
        }
    }

    fn list_riders_of(&mut self, floor: Handle) {
        let Self { bodies, motors, scratch, .. } = self;
        let (Some(shape), start) = (bodies.all.shape(floor), bodies.pose(floor).position) else {
            return;
        };
        let rides = |rider: Handle| {
            motors[rider.index()].as_ref().is_some_and(|it| it.footing.floor_body == Some(floor))
                && bodies.meet(floor, rider)
        };
        let around = shape.bounds().grown(4.0 * bodies.slack(floor, start));
        bodies.all.overlapping(
            around,
            Filter::new(bodies[floor].mask).matching(rides),
            &mut scratch.found,
        );
        let ride =
            |&rider: &Handle| Ride { rider, floor, starts: [bodies.pose(rider).position, start] };
        scratch.rides.extend(scratch.found.iter().map(ride));
    }

    /// Moves the listed riders after their floors, which have already moved.
    pub(super) fn carry_riders(&mut self) {
        let mut rides = std::mem::take(&mut self.scratch.rides);
        for riders in rides.chunk_by_mut(|ride, next| ride.floor == next.floor) {
            // The rider in front goes first, so that it does not block the others.
            let motion = self.bodies.pose(riders[0].floor).position - riders[0].starts[1];
            let lead = |ride: &Ride| ride.starts[0].dot(motion);
            riders.sort_unstable_by(|p, q| lead(q).total_cmp(&lead(p)).then(p.rider.cmp(&q.rider)));
        }
        for (index, ride) in rides.iter().enumerate() {
            self.carry(&rides[index..], self.bodies.pose(ride.floor).position, MAX_STACK);
        }
        rides.clear();
        self.scratch.rides = rides;
    }

    /// Carries the first of the riders after a floor that is at `floor_end`, or is about to be.
    fn carry(&mut self, rides: &[Ride], floor_end: Vec2, max_stack: u32) {
        let Ride { rider, floor, starts } = rides[0];
        let Ok(&Motor { footing, .. }) = self.motor(rider) else { return };
        let to_goal = |from: Vec2| {
            let parts = [starts[0], -starts[1], floor_end, footing.carry_error, -from];
            let sum =
                |axis: usize| parts.iter().map(|it| f64::from(it.to_array()[axis])).sum::<f64>();
            Vec2::new(sum(0) as f32, sum(1) as f32)
        };
        let from = self.bodies.pose(rider).position;
        let (motion, into_floor) = (to_goal(from), footing.floor_normal.unwrap_or_default());
        let slack = self.bodies.slack(rider, from.abs() + motion.abs());
        if floor_end == starts[1] && motion.length() <= MAX_ERROR * slack {
            return;
        }
        // A body that rises would be blocked by its own riders, so those go ahead. Their own turn corrects them.
        if self.bodies[rider].role.is_blocker() && max_stack > 0 {
            for index in (1..rides.len()).filter(|&index| rides[index].floor == rider) {
                let up = self.floor_normal(rides[index].rider).filter(|up| up.dot(motion) > 0.0);
                if let Some(up) = up {
                    self.carry(&rides[index..], from + motion + up * (2.0 * slack), max_stack - 1);
                }
            }
        }

        let Some(motor) = &mut self.motors[rider.index()] else { return };
        let actors = motor.settings.blocked_by_actors;
        let among = |ignored: Option<Handle>| {
            self.bodies.obstacles_of(rider, actors, move |it| Some(it) != ignored)
        };
        let mover = motor.plain_mover(Response::Slide);
        let mut to = mover.slide_in(&among(None), motion).position;
        if to_goal(to).length() > slack && mover.set_position(from).is_ok() {
            // The floor itself may be in the way, if it is one-way or has been rounded upwards.
            let above = mover.slide_in(&among(Some(floor)), motion - into_floor * slack).position;
            let landing = mover.slide_in(&among(None), to_goal(above));
            let has_arrived = to_goal(above).length() <= 2.0 * slack && !landing.crushed;
            to = if has_arrived && landing.push.length() <= slack { landing.position } else { to };
        }
        if max_stack == MAX_STACK {
            let rounding = |left: f32| if left.abs() <= MAX_ERROR * slack { left } else { 0.0 };
            motor.footing.carry_error = to_goal(to).to_array().map(rounding).into();
        }
        _ = self.place(rider, to);
        self.scratch.pushes.displace(rider, starts[0]);
    }
}
