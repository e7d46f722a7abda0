//! Carries the platformers that stand on a moving body.
//!
//! A rider follows the difference of its floor's stored positions. What rounding takes from that is added to its next
//! ride (error diffusion), so it never drifts along the floor.

use kasuri::{Handle, Response, Vec2, overlaps};

use super::push::Push;
use crate::bodies::Bodies;
use crate::{Role, Space};

/// Maximum number of riders on top of each other that ride ahead.
const MAX_STACK: usize = 256;
/// A rider that misses its place by more than this number of slacks has been blocked, and does not try to catch up.
const MAX_ERROR: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ride {
    pub(super) rider: Handle,
    floor: Handle,
    /// The positions of both before either has moved.
    starts: [Vec2; 2],
}

/// How far above a floor at a position its riders may be. A round one hovers a little at a corner.
pub(super) fn rider_margin(bodies: &Bodies, floor: Handle, position: Vec2) -> f32 {
    let tile = bodies.walls.tile_size();
    4.0 * bodies.slack(floor, position) + bodies[floor].reach.max(tile.x).max(tile.y) / 32.0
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
        let around = shape.bounds().grown(rider_margin(bodies, floor, start));
        match bodies[floor].role {
            // A solid has just found all that is near its path.
            Role::Solid => scratch.movables.found.retain(|&it| {
                rides(it) && bodies.all.shape(it).is_some_and(|it| overlaps(around, it))
            }),
            _ => scratch.movables.find(bodies, around, rides),
        }
        let ride =
            |&rider: &Handle| Ride { rider, floor, starts: [bodies.pose(rider).position, start] };
        scratch.rides.extend(scratch.movables.found.iter().map(ride));
    }

    /// Moves all riders of a solid along with it before it moves itself, if nothing is in their way. It then has to push
    /// none of them. Each goes a little above its floor, and [`carry_riders`](Self::carry_riders) sets it down.
    pub(super) fn ride_ahead(&mut self, solid: Handle, motion: Vec2) {
        self.scratch.movables.found.clear();
        self.scratch.movables.found.extend(self.scratch.rides.iter().map(|ride| ride.rider));
        self.scratch.movables.found.sort_unstable();
        for index in 0..self.scratch.rides.len() {
            let Ride { rider, floor, starts: [from, _] } = self.scratch.rides[index];
            self.motors[rider.index()]
                .iter_mut()
                .for_each(|it| _ = it.plain_mover(Response::Slide));
            let floors = std::iter::successors(Some(rider), |&it| self.floor_body(it));
            let level = floors.take(MAX_STACK).position(|it| it == solid);
            let (Ok(motor), Some(up), Some(height)) =
                (self.motor(rider), self.floor_normal(rider), level)
            else {
                return self.undo_pushes();
            };
            let stays = |other: Handle| {
                other != solid && self.scratch.movables.found.binary_search(&other).is_err()
            };
            let obstacles = self.bodies.obstacles_of(rider, motor.settings.blockers, stays);
            let lift = up * (self.bodies.slack(rider, from.abs() + motion.abs()) * height as f32);
            let moved = motor.mover.test_slide(&obstacles, motion + lift);
            if moved.crushed
                || !moved.touches().is_empty()
                || self.place(rider, moved.position).is_err()
            {
                return self.undo_pushes();
            }
            self.scratch.pushes.done.push(Push {
                pusher: floor,
                body: rider,
                from,
                back: Vec2::ZERO,
            });
        }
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
        rides.drain(..).for_each(|ride| self.carry(ride));
        self.scratch.rides = rides;
    }

    fn carry(&mut self, Ride { rider, floor, starts }: Ride) {
        let Some(motor) = &mut self.motors[rider.index()] else { return };
        let (footing, floor_end) = (motor.footing, self.bodies.pose(floor).position);
        let to_goal = |from: Vec2| {
            let parts = [starts[0], -starts[1], floor_end, footing.carry_error, -from];
            let sum =
                |axis: usize| parts.iter().map(|it| f64::from(it.to_array()[axis])).sum::<f64>();
            Vec2::new(sum(0) as f32, sum(1) as f32)
        };
        let from = self.bodies.pose(rider).position;
        let (motion, into_floor) = (to_goal(from), footing.floor_normal.unwrap_or_default());
        let slack = self.bodies.slack(rider, from.abs() + motion.abs());
        if floor_end == starts[1] && from == starts[0] {
            return;
        }
        let blockers = motor.settings.blockers;
        let among = |ignored: Option<Handle>| {
            self.bodies.obstacles_of(rider, blockers, move |it| Some(it) != ignored)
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
        let rounding = |left: f32| if left.abs() <= MAX_ERROR * slack { left } else { 0.0 };
        motor.footing.carry_error = to_goal(to).to_array().map(rounding).into();
        _ = self.place(rider, to);
        self.scratch.pushes.displace(rider, starts[0]);
    }
}
