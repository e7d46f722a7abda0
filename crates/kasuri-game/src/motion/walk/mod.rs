//! The platformer controller: one move, made of several slides of a [`Mover`].
//!
//! A plain slide with gravity loses speed uphill, leaves the floor downhill, and creeps while it stands. So a body on the
//! [`ground`] ignores the downward motion and follows its floor instead. In the [`air`] it slides, until it lands.
//!
//! Most moves stay on one straight floor, or touch nothing. The [`height_field`] settles those and more for the
//! usual shapes. For the others, one slide is tried first.

mod air;
mod ground;
mod height_field;

use kasuri::{Handle, Moved, Mover, Obstacles, Response, Touch, Vec2};

use height_field::HeightField;
pub(super) use height_field::RoundedBox;

use super::movement::MAX_TOUCHES;
use super::platformer::Frame;
use super::sensing::Trail;
use super::{GRAZE_COSINE, Movement, earliest};

/// Maximum number of times that one move changes between the ground and the air.
const MAX_PHASES: u32 = 6;
/// A slide is halved no further than to this fraction of the move.
const MIN_SPLIT_FRACTION: f32 = 1.0 / 1024.0;
/// The first slide presses on the floor by this fraction of the body's size, plus this number of slacks. The mover's fast
/// paths take no shorter motion.
const PRESS: [f32; 2] = [1.0 / 16.0, 16.0];
/// The mover rounds a corner in straight steps, which leave a round body up to 1/256 of its size above it. A body that
/// stands does not settle by less than this fraction.
const HOVER_FRACTION: f32 = 1.0 / 200.0;

pub(super) struct Walk<'a, P> {
    mover: &'a mut Mover,
    obstacles: &'a Obstacles<'a, P>,
    frame: Frame,
    /// The shorter side of the body, and the distance that counts as rounding.
    size: f32,
    slack: f32,
    /// The position before the move, and after any push.
    start: Vec2,
    /// The motion to the right, and upwards.
    run: f32,
    rise: f32,
    /// The fraction of the move that has been made.
    time: f32,
    /// Whether the motion to the right has been given up.
    is_blocked: bool,
    trail: Option<&'a mut Trail>,
    movement: &'a mut Movement,
}

impl<'a, P: Fn(Handle) -> bool + Copy> Walk<'a, P> {
    #[inline]
    pub(super) fn new(
        mover: &'a mut Mover,
        obstacles: &'a Obstacles<'a, P>,
        frame: Frame,
        [size, slack]: [f32; 2],
        motion: Vec2,
        trail: Option<&'a mut Trail>,
        movement: &'a mut Movement,
    ) -> Self {
        let (start, run, rise) = (mover.position(), motion.dot(frame.right), motion.dot(frame.up));
        // With a slanted up direction, rounding must not turn a walk into a jump, or standing into a walk.
        let noise =
            4.0 * f32::EPSILON * (frame.up.x * frame.up.y).abs().ceil() * (run.abs() + rise.abs());
        let [run, rise] = [run, rise].map(|part| if part.abs() <= noise { 0.0 } else { part });
        let (time, is_blocked) = (0.0, false);
        Self {
            mover,
            obstacles,
            frame,
            size,
            slack,
            start,
            run,
            rise,
            time,
            is_blocked,
            trail,
            movement,
        }
    }

    /// Makes the move. `floor` is the normal into the floor that the body stood on.
    #[inline]
    pub(super) fn run(mut self, floor: Option<Vec2>, rounded_box: Option<RoundedBox>) {
        let floor = floor.filter(|_| self.rise <= 0.0);
        if let Some(trail) = &mut self.trail {
            trail.points.clear();
            trail.points.push(self.start);
        }
        // A body that is smaller than rounding needs the mover's exact tests.
        let rounded_box = rounded_box.filter(|_| self.size > self.slack);
        if rounded_box.is_some_and(|body| self.run_on_height_field(body, floor.is_some())) {
            return self.finish(false);
        }
        let Frame { up, right, .. } = self.frame;
        let along =
            floor.map_or(right * self.run + up * self.rise, |it| self.frame.tangent(it) * self.run);
        let press =
            floor.map_or(Vec2::ZERO, |it| it * (PRESS[0] * self.size + PRESS[1] * self.slack));
        let moved = self.mover.slide_in(self.obstacles, along + press);
        if moved.crushed {
            self.movement.set(&moved);
            return self.movement.left = right * self.run + up * self.rise;
        }
        let is_settled = moved.push == Vec2::ZERO
            && match floor {
                Some(normal) => self.keeps_floor(&moved, normal, along),
                None => moved.touches().is_empty() && self.rise != 0.0,
            };
        if !is_settled {
            self.run_in_phases(floor, moved.push != Vec2::ZERO);
        }
        self.finish(floor.is_some());
    }

    /// Returns false, and changes nothing, unless the fast path has made the move.
    #[inline]
    fn run_on_height_field(&mut self, body: RoundedBox, is_on_floor: bool) -> bool {
        let Self { frame, size, slack, start, .. } = *self;
        let hover = self.max_hover();
        let (motion, movement) =
            (frame.right * self.run + frame.up * self.rise, &mut *self.movement);
        // The body is then wider than a stride, so it cannot pass over an edge that it is above at neither end.
        if frame.up.x != 0.0 || motion.x.abs().max(4.0 * slack) >= 0.5 * size {
            return false;
        }
        let (field, goal) = (|| HeightField::new(body, frame.up, motion.x, slack), start + motion);
        let position = if !is_on_floor
            && self.rise != 0.0
            && field().lets_fly(self.obstacles, [start, goal], [size, slack])
        {
            Some(goal)
        } else if is_on_floor || self.rise < 0.0 {
            let stride = (start, goal.x, (!is_on_floor).then_some(-self.rise));
            field().stride(self.obstacles, stride, (&frame, [size, slack, hover]), |touch| {
                movement.add(touch);
                if movement.floor.is_none_or(|floor| frame.compare_floors(&touch, &floor).is_lt()) {
                    movement.floor = Some(touch);
                }
            })
        } else {
            None
        };
        position.is_some_and(|it| self.mover.set_position(it).is_ok())
    }

    /// Accepts the first slide if one straight floor has held the body all the way.
    #[inline]
    fn keeps_floor(&mut self, moved: &Moved, normal: Vec2, along: Vec2) -> bool {
        let Some(&last) = moved.touches().last() else { return false };
        // With two bodies, only a second look can tell which is under the body at the end.
        let is_same = |it: &Touch| {
            it.normal.perp_dot(normal).abs() <= GRAZE_COSINE
                && it.obstacle.handle() == last.obstacle.handle()
        };
        let miss = (moved.position - (self.start + along)).abs();
        let is_kept = self.frame.is_floor(last.normal)
            && moved.touches().iter().all(is_same)
            && miss.x + miss.y <= self.slack
            && moved.onward.dot(normal) <= PRESS[1] * 0.5 * self.slack;
        if is_kept {
            moved.touches().iter().for_each(|&touch| self.movement.add(touch));
            self.movement.floor = Some(last);
        }
        is_kept
    }

    #[inline(never)]
    fn run_in_phases(&mut self, mut floor: Option<Vec2>, is_inside: bool) {
        self.go_back_to(self.start);
        if is_inside {
            self.movement.push = self.stop(Vec2::ZERO).push;
            self.start = self.mover.position();
            self.mark();
        }
        for _ in 0..MAX_PHASES {
            let Some(normal) = floor.or_else(|| self.fly()) else { return };
            if self.follow_floor(normal) {
                return;
            }
            floor = None;
        }
    }

    #[inline]
    fn finish(mut self, was_on_floor: bool) {
        let (Frame { up, right, .. }, made) = (self.frame, self.mover.position() - self.start);
        // On a slope each try rounds differently, which would make a resting body creep.
        let rests =
            was_on_floor && self.movement.is_on_floor() && (self.run == 0.0 || self.is_blocked);
        let hover = if self.run == 0.0 { self.max_hover() } else { 0.0 };
        if rests && made.x.abs() + made.y.abs() <= self.slack + hover {
            self.go_back_to(self.start);
        }
        self.mark();
        let (short, movement) = (self.run - self.distance(), &mut *self.movement);
        let is_blocked =
            self.is_blocked || movement.is_on_wall() && short * self.run.signum() > self.slack;
        let is_held = movement.is_on_floor() || movement.is_on_ceiling() && self.rise > 0.0;
        let risen = made.dot(up).clamp(self.rise.min(0.0), self.rise.max(0.0));
        let only_if = |holds: bool, vector: Vec2| if holds { vector } else { Vec2::ZERO };
        movement.position = self.mover.position();
        movement.left =
            only_if(is_blocked, right * short) + only_if(is_held, up * (self.rise - risen));
        movement.onward =
            only_if(!is_blocked, right * self.run) + only_if(!is_held, up * self.rise) + Vec2::ZERO;
    }

    #[inline]
    fn max_hover(&self) -> f32 {
        HOVER_FRACTION * self.size / self.frame.min_cosine
    }

    /// How far the body has come to the right.
    #[inline]
    fn distance(&self) -> f32 {
        (self.mover.position() - self.start).dot(self.frame.right)
    }

    #[inline]
    fn height(&self) -> f32 {
        (self.mover.position() - self.start).dot(self.frame.up)
    }

    /// Takes back a trial.
    #[inline]
    fn go_back_to(&mut self, position: Vec2) {
        _ = self.mover.set_position(position);
    }

    /// Adds the body's position to its trail.
    #[inline]
    fn mark(&mut self) {
        if let Some(trail) = &mut self.trail
            && trail.points.last() != Some(&self.mover.position())
        {
            trail.points.push(self.mover.position());
        }
    }

    /// Moves the body straight, up to the first obstacle. It records nothing.
    #[inline(never)]
    fn stop(&mut self, motion: Vec2) -> Moved {
        self.mover.set_response(Response::Stop);
        let moved = self.mover.slide_in(self.obstacles, motion);
        self.mover.set_response(Response::Slide);
        moved
    }

    #[inline(never)]
    fn slide(&mut self, motion: Vec2) -> Moved {
        match &mut self.trail {
            Some(trail) => self.mover.slide_with_path(self.obstacles, motion, &mut trail.leg),
            None => self.mover.slide_in(self.obstacles, motion),
        }
    }

    /// Slides along the obstacles that it `passes` and records them. It stops at the first other one, which it returns.
    /// `passes` also gets about where the body is at that touch. The motion stands for this `fraction` of the move.
    fn advance(
        &mut self,
        motion: Vec2,
        fraction: f32,
        passes: &impl Fn(&Self, &Touch, Vec2) -> bool,
    ) -> Option<Touch> {
        let (from, time) = (self.mover.position(), self.time);
        let moved = self.slide(motion);
        // A full list may have lost its first touches, as it does around a corner.
        if moved.touches().len() == MAX_TOUCHES && fraction > MIN_SPLIT_FRACTION {
            self.go_back_to(from);
            return (0..2).find_map(|_| self.advance(motion * 0.5, 0.5 * fraction, passes));
        }
        let passes = |walk: &Self, it: &Touch| passes(walk, it, from + motion * it.time);
        let stop = earliest(moved.touches().iter().filter(|touch| !passes(self, touch)));
        let end = stop.map_or(1.0, |touch| touch.time);
        let has_gone_on =
            stop.is_some() && (moved.position - (from + motion * end)).length() > self.slack;
        if has_gone_on {
            self.go_back_to(from);
            self.slide(motion * end);
        }
        if let Some(Trail { points, leg }) = &mut self.trail {
            points.extend(&leg[1..leg.len().max(2) - 1]);
        }
        if has_gone_on {
            self.stop(motion.normalize_or_zero() * self.slack);
        }
        let in_move = |touch: Touch| {
            let mut touch = touch;
            touch.time = (time + fraction * touch.time).min(1.0);
            touch
        };
        for touch in moved.touches().iter().filter(|touch| touch.time <= end) {
            if passes(self, touch) {
                self.record(in_move(*touch));
            }
        }
        self.time = (time + fraction * end).min(1.0);
        stop.map(in_move)
    }

    /// Records an obstacle that has blocked the body, other than the floor that it ends on.
    fn record(&mut self, touch: Touch) {
        self.movement.add(touch);
        if self.frame.is_ceiling(touch.normal) {
            self.movement.ceiling = Some(touch);
        } else if !self.frame.is_floor(touch.normal) {
            self.movement.wall = Some(touch);
        }
    }
}
