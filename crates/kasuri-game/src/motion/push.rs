//! Pushes a chain of bodies ahead of a solid or an actor.
//!
//! A pushed body first pushes those in its way, and then moves with its own mover. At a slope of up to 45° it turns,
//! and speeds up to keep pace with its pusher. At anything steeper it jams, so that it is never squeezed out sideways.
//!
//! Rounding must not leave a body inside its pusher. So each goes a little too far, and is pulled back flush once the
//! pusher stands in its new position.

use kasuri::{Handle, Moved, Obstacle, Response, Touch, Vec2};

use super::{GRAZE_COSINE, earliest};
use crate::{Role, Space};

/// Maximum number of bodies in one chain, and of the turns that each makes.
const MAX_CHAIN: usize = 256;
const MAX_TURNS: u32 = 8;
/// Maximum number of pushes that one call makes beyond the first of each chain. Further bodies do not yield.
const MAX_PUSHES: u32 = 10_000;
/// The cosine of the sharpest turn, which is a little over 45°.
const MIN_TURN_COSINE: f32 = 0.7;

#[derive(Debug, Default)]
pub(super) struct Pushes {
    /// The bodies that are pushing right now, from the first to the last.
    chain: Vec<Handle>,
    /// A stack of the bodies that each of those has already pushed.
    tried: Vec<Handle>,
    /// The pushes so far, each before those that it has caused.
    pub(super) done: Vec<Push>,
    /// The bodies that could not go all the way, and what stopped them.
    pub(super) jams: Vec<Jam>,
    /// The bodies that have been pushed or carried, each with the number of its entry and its position before.
    displaced: Vec<(Handle, usize, Vec2)>,
    count: u32,
    /// Whether all bodies yield, as they do to a solid.
    pub(super) is_forced: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Push {
    pub(super) pusher: Handle,
    pub(super) body: Handle,
    pub(super) from: Vec2,
    /// The motion that would take back more than the body has gone too far.
    pub(super) back: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Jam {
    pub(super) body: Handle,
    pub(super) against: Obstacle,
    /// The fraction of a solid's motion that it allows.
    pub(super) fraction: f32,
}

impl Pushes {
    pub(super) fn displace(&mut self, body: Handle, from: Vec2) {
        self.displaced.push((body, self.displaced.len(), from));
    }
}

/// The push that a body needs from a pusher which still has this motion to make. `normal` points into the body. An
/// axis-aligned face pushes only along its normal, so that it does not drag the body along.
pub(super) fn push_for(motion: Vec2, normal: Vec2) -> Vec2 {
    if normal.x * normal.y == 0.0 { normal * normal.dot(motion) } else { motion }
}

/// The motion along a wall that keeps pace with a push, if the turn is gentle enough.
fn deflected(push: Vec2, normal: Vec2, wall: Vec2) -> Option<Vec2> {
    let motion = wall.perp() * (push.dot(normal) / wall.perp().dot(normal));
    let lengths = [motion.length(), push.length()];
    (motion.dot(push) > MIN_TURN_COSINE * lengths[0] * lengths[1]
        && MIN_TURN_COSINE * lengths[0] <= lengths[1])
        .then_some(motion)
}

impl Space {
    /// Pushes a body and those in its way. `normal` points from the pusher into it. Returns the fraction of the push that
    /// it has made.
    pub(super) fn push_from(
        &mut self,
        pusher: Handle,
        body: Handle,
        push: Vec2,
        normal: Vec2,
    ) -> f32 {
        let from = self.bodies.pose(body).position;
        let (slack, length) = (self.bodies.slack(body, from.abs() + push.abs()), push.length());
        if length == 0.0 {
            return 1.0;
        }
        self.gather_riders(body);
        let Pushes { chain, done, .. } = &mut self.scratch.pushes;
        chain.push(pusher);
        let (entry, excess) = (done.len(), 2.0 * slack * chain.len() as f32);
        done.push(Push { pusher, body, from, back: Vec2::ZERO });

        let (scale, rides) = (1.0 + slack / length, self.floor_body(body) == Some(pusher));
        let (fraction, heading) = self.shove(body, push * scale, normal, rides);
        self.scratch.pushes.chain.pop();
        self.scratch.pushes.done[entry].back = heading.normalize_or_zero() * -excess;
        (fraction * scale).min(1.0)
    }

    /// Returns the fraction of the push that the body has made, and its last heading.
    fn shove(&mut self, body: Handle, push: Vec2, normal: Vec2, rides: bool) -> (f32, Vec2) {
        let (mut fraction, mut heading) = (0.0, push);
        for turns in 0.. {
            let (motion, jams) = (heading * (1.0 - fraction), self.scratch.pushes.jams.len());
            // A straight stop could catch on the slope that the body has turned along.
            let response = if turns == 0 { Response::Stop } else { Response::Slide };
            let Some((moved, stop)) = self.clear_way(body, motion, response) else { break };
            let position = match stop {
                Some(stop) if turns > 0 => {
                    self.test_push(body, motion * stop.time, response).map(|it| it.position)
                }
                _ => None,
            };
            _ = self.place(body, position.unwrap_or(moved.position));
            let Some(stop) = stop else {
                self.scratch.pushes.jams.truncate(jams);
                return (1.0, heading);
            };
            fraction += (1.0 - fraction) * stop.time;
            // A wall scrapes a rider off a sloped floor, so that turn is measured from the floor's normal.
            let pushes = [push, normal * normal.dot(push)].into_iter().take(1 + usize::from(rides));
            let walls = moved.touches().iter().filter(|it| {
                it.time >= stop.time && it.normal.dot(motion) > GRAZE_COSINE * motion.length()
            });
            let turn = walls
                .flat_map(|it| pushes.clone().filter_map(|push| deflected(push, normal, it.normal)))
                .next();
            match turn.filter(|_| turns < MAX_TURNS && !moved.crushed) {
                Some(motion) => heading = motion,
                None if self.nudge_past(body, push * (1.0 - fraction)) => {
                    self.scratch.pushes.jams.truncate(jams);
                    return (1.0, push);
                }
                None => {
                    self.scratch.pushes.jams.push(Jam {
                        body,
                        against: stop.obstacle,
                        fraction: 0.0,
                    });
                    break;
                }
            }
            self.scratch.pushes.jams.truncate(jams);
        }
        (fraction, heading)
    }

    /// Makes a whole motion with the body's own corner correction, if that gets it past what has stopped it.
    fn nudge_past(&mut self, body: Handle, motion: Vec2) -> bool {
        let Some(motor) = self.motors[body.index()].as_mut() else { return false };
        let (settings, from) = (motor.settings, motor.mover.position());
        let mover = motor.plain_mover(Response::Slide);
        if settings.nudge == 0.0
            || settings.platformer.is_some()
            || mover.set_nudge(settings.nudge).is_err()
        {
            return false;
        }
        let moved =
            mover.test_slide(&self.bodies.obstacles_of(body, settings.blockers, |_| true), motion);
        moved.left.length() <= self.bodies.slack(body, from)
            && self.place(body, moved.position).is_ok()
    }

    /// Pushes the bodies in the way of a motion. Returns a dry run of it, and what still stops it.
    fn clear_way(
        &mut self,
        body: Handle,
        motion: Vec2,
        response: Response,
    ) -> Option<(Moved, Option<Touch>)> {
        let first_tried = self.scratch.pushes.tried.len();
        // Even through a chain, an actor pushes only pushable bodies and their riders.
        let is_driven = self.scratch.pushes.is_forced
            || self.bodies[self.scratch.pushes.chain[0]].role == Role::Solid;
        loop {
            let moved = self.test_push(body, motion, response)?;
            let min_dot =
                if response == Response::Stop { f32::MIN } else { GRAZE_COSINE * motion.length() };
            let stops = || {
                moved.touches().iter().filter(|it| moved.crushed || it.normal.dot(motion) > min_dot)
            };
            let Pushes { chain, tried, count, .. } = &mut self.scratch.pushes;
            let yields = |touch: &Touch| {
                let is_new =
                    |it: &Handle| !tried[first_tried..].contains(it) && !chain.contains(it);
                let other = touch.obstacle.handle().filter(is_new)?;
                let motor = self.motors[other.index()].as_ref()?;
                let rides = motor.footing.floor_body == Some(body);
                (is_driven || rides || self.bodies[other].role == Role::Pushable)
                    .then_some((other, *touch))
            };
            let next = stops().find_map(yields);
            match next.filter(|_| !moved.crushed && chain.len() < MAX_CHAIN && *count < MAX_PUSHES)
            {
                Some((other, Touch { normal, time, .. })) => {
                    tried.push(other);
                    *count += 1;
                    self.push_from(body, other, push_for(motion * (1.0 - time), normal), normal);
                }
                None => {
                    tried.truncate(first_tried);
                    return Some((moved, earliest(stops())));
                }
            }
        }
    }

    /// A dry run for a pushed body. The solid that drives it has yet to move, so that does not block it.
    fn test_push(&mut self, body: Handle, motion: Vec2, response: Response) -> Option<Moved> {
        let (motor, chain) = (self.motors[body.index()].as_mut()?, &self.scratch.pushes.chain);
        let solid = chain.first().copied().filter(|&it| self.bodies[it].role == Role::Solid);
        let dropped = motor.footing.dropped_through;
        let counts = |other: Handle| Some(other) != dropped && Some(other) != solid;
        let obstacles = self.bodies.obstacles_of(body, motor.settings.blockers, counts);
        Some(motor.plain_mover(response).test_slide(&obstacles, motion))
    }

    /// Moves a body out of an overlap that rounding has caused. Returns false if there is no room.
    pub(super) fn free_from_rounding(&mut self, body: Handle) -> bool {
        self.test_push(body, Vec2::ZERO, Response::Stop).is_some_and(|moved| {
            !moved.crushed
                && moved.push.length() <= 4.0 * self.bodies.slack(body, moved.position)
                && self.place(body, moved.position).is_ok()
        })
    }

    pub(super) fn undo_pushes(&mut self) {
        while let Some(Push { body, from, .. }) = self.scratch.pushes.done.pop() {
            _ = self.place(body, from);
        }
        self.scratch.pushes.count = 0;
    }

    /// Ends a call whose first pusher stands in its new position. It pulls the pushed bodies back flush, carries the
    /// riders, and records the contacts.
    pub(super) fn finish_pushes(&mut self) {
        for index in 0..self.scratch.pushes.done.len() {
            let Push { pusher, body, from, back } = self.scratch.pushes.done[index];
            if back != Vec2::ZERO
                && let Some(moved) = self.test_push(body, back, Response::Stop)
                && moved.touches().iter().any(|touch| touch.obstacle == Obstacle::Collider(pusher))
                // A round pusher could round a box off its axis, so that it would miss a door.
                && (back.x * back.y != 0.0 || back.perp_dot(moved.position - self.bodies.pose(body).position) == 0.0)
            {
                _ = self.place(body, moved.position);
            }
            self.log.press(body, Obstacle::Collider(pusher));
            self.scratch.pushes.displace(body, from);
        }
        self.carry_riders();

        let mut displaced = std::mem::take(&mut self.scratch.pushes.displaced);
        displaced.sort_unstable_by_key(|&(body, entry, _)| (body, entry));
        displaced.dedup_by_key(|&mut (body, ..)| body);
        for (body, _, from) in displaced.drain(..) {
            if self.bodies[body].role == Role::Pushable {
                self.record_move(body, self.bodies.pose(body).position - from);
            }
            self.sense_line(body, from);
        }
        let pushes = &mut self.scratch.pushes;
        (pushes.displaced, pushes.count) = (displaced, 0);
        pushes.done.clear();
        pushes.jams.clear();
    }
}
