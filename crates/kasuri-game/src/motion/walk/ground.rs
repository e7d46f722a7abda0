//! The controller on the ground: slopes, steps, and the snap to the floor.
//!
//! A move is cut into strides. Each follows the floor at a constant horizontal speed, and turns where the floor does.
//! Beyond a crest that leads into the air, so each stride ends by looking down as far as the steepest floor could drop.

use kasuri::{Handle, Moved, Pose, Rotation, Touch, Vec2};

use super::Walk;
use crate::motion::{Frame, GRAZE_COSINE};

/// A stride is at most this fraction of the body's size, unless that takes too many.
const STRIDE_FRACTION: f32 = 0.5;
const MAX_STRIDES: u16 = 256;
/// Maximum number of turns and steps in one stride.
const MAX_TURNS: u32 = 16;
/// The top of a ledge is sampled this far from its corner, as a fraction of the body's size.
const LEDGE_FRACTION: f32 = 1.0 / 64.0;

impl<P: Fn(Handle) -> bool + Copy> Walk<'_, P> {
    /// Makes the rest of the move along the floor with this normal. Returns false if the body has left the floor.
    pub(super) fn follow_floor(&mut self, mut normal: Vec2) -> bool {
        let from = self.distance();
        let rest = if self.is_blocked { 0.0 } else { self.run - from };
        let rest = if rest * self.run > 0.0 { rest } else { 0.0 };
        let count =
            ((rest.abs() / (STRIDE_FRACTION * self.size)).ceil() as u16).clamp(1, MAX_STRIDES);
        for index in 1..=count {
            let (distance, height) = (self.distance(), self.height());
            if rest != 0.0 {
                self.is_blocked =
                    !self.stride(from + rest * (f32::from(index) / f32::from(count)), normal);
            }
            let slope = (self.distance() - distance).abs() * self.frame.max_gradient;
            let drop = (self.height() - height).max(0.0) + slope + self.frame.snap_distance;
            self.movement.floor = self.find_floor(drop + self.max_hover());
            self.mark();
            let Some(floor) = self.movement.floor else { return false };
            normal = floor.normal;
            if self.is_blocked {
                break;
            }
        }
        true
    }

    /// Walks on until the body is at a distance to the right. Returns false if something has stopped it.
    fn stride(&mut self, goal: f32, mut normal: Vec2) -> bool {
        let (frame, mut last) = (self.frame, None);
        for _ in 0..MAX_TURNS {
            let rest = goal - self.distance();
            if rest * self.run <= 0.0 {
                return true;
            }
            let motion = frame.tangent(normal) * rest;
            let grazes =
                |_: &Self, it: &Touch, _| it.normal.dot(motion) <= GRAZE_COSINE * motion.length();
            let Some(touch) = self.advance(motion, rest / self.run, &grazes) else { return true };
            if frame.is_floor(touch.normal) {
                self.record(touch);
                self.mark();
                normal = touch.normal;
                continue;
            }
            (normal, last) = (-frame.up, Some(touch));
            // Beyond a crest, the body may meet a ceiling that the floor itself does not.
            if touch.normal.dot(frame.right) * rest <= GRAZE_COSINE * rest.abs() {
                continue;
            }
            match self.step_up(goal, &touch) {
                Some(true) => return true,
                Some(false) => {}
                None => break,
            }
        }
        last.into_iter().for_each(|touch| self.record(touch));
        false
    }

    /// Climbs a step. Returns whether the body has reached its goal, or `None` if there is no step.
    fn step_up(&mut self, goal: f32, wall: &Touch) -> Option<bool> {
        let (frame, from, slack) = (self.frame, self.mover.position(), self.slack);
        // Rounding can make a lip between two walls that are meant to be level.
        if frame.step_height == 0.0 && (wall.point - from).dot(frame.up) - self.feet() > slack {
            return None;
        }
        let (distance, height) = (self.distance(), self.height());
        // A round body on a stair stands on a corner that is above its feet.
        let base = self.probe(self.max_hover()).map(|(it, _)| (it.point - from).dot(frame.up));
        let base = base.unwrap_or_else(|| self.feet());
        self.go_back_to(from);
        self.stop(frame.up * (frame.step_height + slack));
        let is_free = self.stop(frame.right * (goal - distance)).touches().is_empty();
        let gain = (self.distance() - distance).abs();
        if is_free || gain > 0.0 {
            let landing = self.stop(frame.up * (height - self.height() - slack));
            // A round body can get over a corner that is higher than it has risen.
            let is_low = |it: &Touch| {
                (it.point - from).dot(frame.up) - base <= frame.step_height + 2.0 * slack
            };
            if self.floor_among(landing.touches()).is_some_and(|floor| is_low(&floor)) {
                self.time = (self.time + gain / self.run.abs()).min(1.0);
                return Some(is_free);
            }
        }
        self.go_back_to(from);
        None
    }

    /// Moves the body down onto a floor, if there is one within a distance, and records what holds it.
    pub(super) fn find_floor(&mut self, distance: f32) -> Option<Touch> {
        let (time, (floor, moved)) = (self.time, self.probe(distance)?);
        let now = |mut touch: Touch| {
            touch.time = time;
            touch
        };
        moved.touches().iter().for_each(|&touch| self.movement.add(now(touch)));
        Some(now(floor))
    }

    /// Moves the body down onto a floor, and returns that and the move. Without one, the body stays where it is.
    fn probe(&mut self, distance: f32) -> Option<(Touch, Moved)> {
        let (from, Frame { up, right, .. }) = (self.mover.position(), self.frame);
        let stopped = self.stop(up * -(distance + 2.0 * self.slack));
        let first = self.floor_among(stopped.touches());
        if let Some(floor) = first.filter(|it| self.frame.is_floor(it.normal)) {
            return Some((floor, stopped));
        } else if !stopped.touches().is_empty() {
            // Rounding can leave the body on a steep slope or a corner, just above the floor.
            let slid = self.slide(up * (-8.0 * self.slack));
            // Two steep slopes can also hold it.
            let leans =
                |sign: f32| slid.touches().iter().any(|it| it.normal.dot(right) * sign > 0.0);
            let is_wedged = slid.onward == Vec2::ZERO && leans(1.0) && leans(-1.0);
            let wedge = slid.touches().last().copied().filter(|_| is_wedged).map(|mut level| {
                level.normal = -up;
                level
            });
            if let Some(floor) = self.floor_among(slid.touches()).or(first).or(wedge) {
                if slid.onward != Vec2::ZERO {
                    self.go_back_to(stopped.position);
                }
                return Some((floor, slid));
            }
        }
        self.go_back_to(from);
        None
    }

    /// The floor among the touches of a downward move. Without one, it is the lowest ledge.
    fn floor_among(&self, touches: &[Touch]) -> Option<Touch> {
        let floors = touches.iter().filter(|it| self.frame.is_floor(it.normal));
        let floor = floors.min_by(|p, q| self.frame.compare_floors(p, q));
        // On stairs, a round body moves on from one corner to the next, which is another step higher.
        let ledges = touches.iter().filter(|it| self.is_ledge(it, self.mover.position(), 2.0));
        floor.or_else(|| ledges.min_by(|p, q| self.frame.compare_slopes(p, q))).copied()
    }

    /// Whether a steep contact is that of a round body with the corner of a floor, up to some `steps` above its feet.
    pub(super) fn is_ledge(&self, touch: &Touch, position: Vec2, steps: f32) -> bool {
        let frame = self.frame;
        let above_feet = || (touch.point - position).dot(frame.up) - self.feet();
        if frame.step_height == 0.0
            || touch.normal.dot(frame.up) >= 0.0
            || above_feet() > steps * frame.step_height + 2.0 * self.slack
        {
            return false;
        }
        let inset = (LEDGE_FRACTION * self.size).max(4.0 * self.slack);
        let (ahead, range) =
            (inset.copysign(touch.normal.dot(frame.right)), inset * (frame.max_gradient + 1.0));
        let from = touch.point + frame.right * ahead + frame.up * range;
        let top = self.obstacles.raycast(from, frame.up * (-2.0 * range));
        top.is_some_and(|top| top.time > 0.0 && frame.is_floor(top.normal))
    }

    /// The height of the body's lowest point above its position.
    fn feet(&self) -> f32 {
        let up_to_x = self.mover.rotation().then(Rotation::towards(self.frame.up).inverse());
        self.mover.local_shape().placed(Pose::new(Vec2::ZERO, up_to_x)).bounds().min.x
    }
}
