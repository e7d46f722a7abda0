//! One move, leg by leg.

use super::faces::{Face, Faces, GLANCING, Leg};
use super::placed::Placed;
use super::surroundings::{Neighbourhood, Surroundings};
use super::{Moved, Mover, Obstacle, Response, Settings, Touch, escape, quick, settle, sidestep};
use crate::math::{DVec2, Vec2};
use crate::shape::Aabb;

/// A move ends after so many legs, or so many in a row that make next to no way.
const MOST_LEGS: u32 = 100_000;
const MOST_IDLE_LEGS: u32 = 96;
/// A leg of less than so many slacks is idle.
const IDLE: f64 = 64.0;
/// Walls within so many slacks block even a gentler push.
const REACH: f64 = 4.0;
/// An overlap of up to so many slacks may come from rounding alone.
pub(super) const SLIVER: f64 = 3.0;
/// A face is met nearly head-on if the motion into it is this many times that along it.
const HEAD_ON: f64 = 2.0;

pub(super) fn run(mover: &mut Mover, all: &Surroundings<'_>, motion: Vec2) -> Moved {
    let motion = if (mover.position + motion * 2.0).is_finite() { motion } else { Vec2::ZERO };
    let mut moved = Moved::freely(mover.position + motion, motion);
    if !(all.world.is_none() && quick::slide(mover, all.map, motion, &mut moved)) {
        in_general(mover, all, motion, &mut moved);
    }
    mover.position = moved.position;
    moved
}

/// `moved` starts as the free move.
#[inline(never)]
fn in_general(mover: &mut Mover, all: &Surroundings<'_>, motion: Vec2, moved: &mut Moved) {
    let body = mover.outline.at(mover.position);
    let mut around = Neighbourhood::new(*all, body.core);
    around.gather(body.reach(motion.taxicab() + 8.0 * body.slack));
    let Aabb { min, max } = body.reach(REACH as f32 * body.slack + f32::EPSILON * motion.taxicab());
    if around.is_clear(Aabb { min: min.min(min + motion), max: max.max(max + motion) }) {
        return;
    }
    let mut slide = Slide {
        around: &around,
        settings: mover.settings,
        body,
        ideal: body.position.into(),
        motion: motion.into(),
        share: 1.0,
        lost: DVec2::ZERO,
        last_blocked: mover.last_blocked.into(),
        lean: DVec2::ZERO,
        has_stepped: false,
        moved,
    };
    slide.run();
    mover.last_blocked = slide.last_blocked.rounded();
}

struct Slide<'a> {
    around: &'a Neighbourhood<'a>,
    settings: Settings,
    body: Placed<'a>,
    /// The position before rounding, so that the legs add up as one motion would.
    ideal: DVec2,
    motion: DVec2,
    /// How much of the motion is still to be made, and what has been given up.
    share: f64,
    lost: DVec2,
    last_blocked: DVec2,
    /// Where the walls are that a thin body may be a step short of.
    lean: DVec2,
    /// Whether the last thing that it did at a wall was a sidestep.
    has_stepped: bool,
    moved: &'a mut Moved,
}

impl Slide<'_> {
    #[inline(always)]
    fn run(&mut self) {
        if settle::fault(&self.body, None, self.around).is_some() && !self.escape() {
            (self.moved.position, self.moved.crushed) = (self.body.position, true);
            return (self.moved.left, self.moved.onward) = (self.motion.rounded(), Vec2::ZERO);
        }
        let (start, mut faces, mut idle_legs) = (self.body, Faces::NONE, 0);
        for _ in 0..MOST_LEGS {
            let before = self.body.position;
            if self.share <= 0.0
                || self.motion == DVec2::ZERO
                || idle_legs == MOST_IDLE_LEGS
                || !self.go_on(&mut faces)
            {
                break;
            }
            idle_legs =
                if DVec2::between(before, self.body.position).taxicab() < IDLE * self.slack() {
                    idle_legs + 1
                } else {
                    0
                };
        }
        if self.share > 0.0 && self.motion != DVec2::ZERO {
            (self.lost, self.moved.onward) = (self.lost + self.motion * self.share, Vec2::ZERO);
            // Between slanted walls, every try is rounded anew.
            let made = DVec2::between(start.position, self.body.position);
            let is_slanted =
                self.moved.touches().iter().any(|touch| touch.normal.x * touch.normal.y != 0.0);
            if is_slanted
                && self.settings.response == Response::Slide
                && (made.taxicab() <= REACH * self.slack() || made.dot(self.motion) <= 0.0)
            {
                self.body = start;
            }
        }
        if self.body.is_thin() && self.body.is_upright() {
            self.body = settle::flush(&self.body, self.lean, self.around);
        }
        (self.moved.position, self.moved.left) = (self.body.position, self.lost.rounded());
    }

    #[inline(always)]
    fn slack(&self) -> f64 {
        self.body.slack.into()
    }

    /// Returns whether there is a way out.
    #[cold]
    fn escape(&mut self) -> bool {
        let (start, Aabb { min, max }) =
            (self.body.position, self.body.core.grown_roughly(self.body.radius));
        let most = self
            .settings
            .most_push
            .unwrap_or((max - min).max(self.around.all.map.tile_size()).greater());
        // A thin body that only touches steps off, and is as good as where it was.
        let stepped_off =
            settle::near(&self.body, self.ideal, false, self.around).filter(|place| {
                place.is_thin()
                    && DVec2::between(start, place.position).taxicab() <= 2.0 * self.slack()
            });
        let Some(free) =
            stepped_off.or_else(|| escape::nearest_free(&self.body, most.into(), self.around))
        else {
            return false;
        };
        (self.body, self.lean) = (free, DVec2::between(free.position, start));
        if stepped_off.is_none() {
            (self.ideal, self.moved.push) = (free.position.into(), free.position - start);
        }
        true
    }

    /// Makes one leg in the body's own direction, and one along what blocks that. Returns false if it
    /// can go no further.
    #[inline(always)]
    fn go_on(&mut self, faces: &mut Faces) -> bool {
        let is_blocked = self.look(faces, Leg::new(self.motion, self.share));
        let before = self.body.position;
        if is_blocked && self.body.is_thin() {
            // It may have stepped off this very wall.
            self.ideal = before.into();
        }
        self.go(self.motion, if is_blocked { faces.time } else { self.share });
        self.has_stepped &=
            DVec2::between(before, self.body.position).taxicab() < IDLE * self.slack();
        if !is_blocked {
            return true;
        }
        let goes_on = match self.settings.response {
            Response::Slide => {
                // Two slivers could send it to and fro for ever.
                self.has_stepped = !self.has_stepped && self.sidestep(faces);
                self.has_stepped || self.follow(faces) || self.squeeze(faces)
            }
            Response::Bounce => self.bounce(faces),
            Response::Stop => false,
        };
        if !goes_on {
            self.report_all(faces);
        }
        goes_on
    }

    /// Finds what blocks a leg. Even the shortest leg looks across a gap that rounding has left.
    #[inline(always)]
    fn look(&self, faces: &mut Faces, leg: Leg) -> bool {
        let is_short = leg.share * leg.motion.taxicab() < REACH * self.slack();
        let share = if is_short { REACH * self.slack() / leg.motion.taxicab() } else { leg.share };
        let is_blocked = faces.find(&self.body, Leg { share, ..leg }, self.around);
        if faces.time > leg.share {
            faces.time = leg.share * f64::from(faces.time * leg.motion.taxicab() > self.slack());
        }
        is_blocked
    }

    /// Makes a share of the move with this motion, which nothing blocks.
    #[inline(always)]
    fn go(&mut self, motion: DVec2, share: f64) {
        (self.lost, self.share) = (self.lost + (self.motion - motion) * share, self.share - share);
        self.moved.onward = motion.rounded();
        if share > 0.0 {
            // Along an axis, the other coordinate must stay just as it is.
            let next = |axis: usize| match motion.on(axis) {
                0.0 => f64::from(self.body.position.on(axis)),
                rate => self.ideal.on(axis) + rate * share,
            };
            self.ideal = DVec2 { x: next(0), y: next(1) };
            if self.ideal.rounded() != self.body.position {
                self.body = settle::towards(&self.body, self.ideal, self.around);
                if self.ideal.rounded() != self.body.position {
                    self.ideal = self.body.position.into();
                }
            }
        }
    }

    /// The motion without its part into a face.
    #[inline(always)]
    fn along(&self, face: &Face) -> DVec2 {
        face.normal.left() * face.normal.cross(self.motion)
    }

    /// Steps past a corner: as far as the nudge allows, or else only out of an overlap from rounding.
    #[inline(always)]
    fn sidestep(&mut self, faces: &Faces) -> bool {
        faces.list().iter().filter(|(face, _)| !face.is_tied).any(|(face, _)| {
            let (into, aside) =
                (face.normal.dot(self.motion), face.normal.cross(self.motion).abs());
            let nudge = if into >= HEAD_ON * aside { f64::from(self.settings.nudge) } else { 0.0 };
            let has_slid_here = aside > 0.0 && face.normal.dot(self.last_blocked) > 1.0 - GLANCING;
            let most = if has_slid_here { nudge.max(SLIVER * self.slack()) } else { nudge };
            most > 0.0 && self.step_past(face, most)
        })
    }

    #[inline(always)]
    fn step_past(&mut self, face: &Face, most: f64) -> bool {
        let is_near = |passes: f64| passes <= most;
        let place = face
            .passes
            .into_iter()
            .any(is_near)
            .then(|| sidestep::past(&self.body, face, self.motion, most, self.around));
        let Some(place) = place.flatten() else {
            return false;
        };
        (self.body, self.ideal, self.last_blocked) = (place, place.position.into(), face.normal);
        // The way on is known to be free. Going a little of it puts the corner behind.
        let into = face.normal.dot(self.motion);
        if into > 0.0 {
            let before = (self.lost, self.moved.onward);
            self.go(
                face.normal * into,
                self.share.min(0.5 * sidestep::LOOKAHEAD * self.slack() / into),
            );
            (self.lost, self.moved.onward) = before;
        }
        true
    }

    /// Slides along one of the faces, or along one that turns out to block such a slide. Returns false
    /// if none leads anywhere.
    #[inline(always)]
    fn follow(&mut self, faces: &mut Faces) -> bool {
        let (mut tried, mut has_stepped, mut ahead) = (0_u32, false, None);
        while let Some(index) = self.best_face(faces, tried) {
            let (face, ahead) = (faces.list()[index].0, ahead.get_or_insert(Faces::NONE));
            let (motion, before) = (self.along(&face), self.body.position);
            let range = face.ranges[usize::from(face.normal.cross(motion) < 0.0)];
            let speed = face.normal.cross(self.motion).abs();
            let share = if range >= speed * self.share {
                self.share
            } else {
                self.share.min(range.max(self.slack()) / speed)
            };
            let lenience = if motion.x * motion.y == 0.0 { 0.0 } else { REACH * self.slack() };
            let is_blocked = self.look(ahead, Leg { motion, share, lenience });
            self.go(motion, if is_blocked { ahead.time } else { share });
            let made = DVec2::between(before, self.body.position);
            if is_blocked && made.dot(self.motion) < 0.0 {
                (self.body, self.ideal) = (self.body.outline.at(before), before.into());
            } else if !is_blocked || made.taxicab() > self.slack() {
                self.report(faces, face.normal);
                // A body that has only just turned a corner must not take that for rounding.
                if !face.is_tied
                    && face.passes[usize::from(face.normal.cross(motion) >= 0.0)]
                        > SLIVER * self.slack()
                    || made.taxicab() > SLIVER * self.slack()
                {
                    self.last_blocked = face.normal;
                }
                return true;
            }
            // Walls that are meant to be level can be a step apart.
            let last_blocked = self.last_blocked;
            if !has_stepped
                && ahead
                    .list()
                    .iter()
                    .any(|(step, _)| !step.is_tied && self.step_past(step, SLIVER * self.slack()))
            {
                (has_stepped, self.last_blocked) = (true, last_blocked);
                continue;
            }
            for (other, (same, _)) in faces.list().iter().enumerate() {
                tried |= u32::from(same.normal == face.normal) << other;
            }
            for &(other, obstacle) in ahead.list() {
                if !faces.list().iter().any(|known| {
                    (known.0.normal, known.1, known.0.is_tied)
                        == (other.normal, obstacle, other.is_tied)
                }) {
                    faces.add(other, obstacle);
                }
            }
        }
        false
    }

    /// Goes a little along an axis. Where a slanted face ends at a gap of just the body's width, there
    /// is no room to slide along that face, yet the gap is open.
    #[inline]
    fn squeeze(&mut self, faces: &Faces) -> bool {
        let is_slanted = faces.list().iter().any(|(face, _)| face.normal.x * face.normal.y != 0.0);
        (0..2).rev().take_while(|_| is_slanted).any(|axis| {
            let motion = DVec2::along(axis, self.motion.on(axis));
            let leg = Leg::new(motion, IDLE * self.slack() / motion.taxicab());
            let is_open =
                motion != DVec2::ZERO && !{ Faces::NONE }.find(&self.body, leg, self.around);
            if is_open {
                self.report_all(faces);
                self.go(motion, leg.share.min(self.share));
            }
            is_open
        })
    }

    /// The best face to slide along, of those that have not been tried.
    #[inline(always)]
    fn best_face(&self, faces: &Faces, tried: u32) -> Option<usize> {
        let mut best = None;
        for (index, (face, _)) in faces.list().iter().enumerate() {
            let (motion, aside) = (self.along(face), face.normal.cross(self.motion));
            let (speed, range) = (aside.abs(), face.ranges[usize::from(aside < 0.0)]);
            let is_barred = |(other, _): &(Face, Obstacle)| {
                !other.is_tied
                    && other.normal.dot(motion) > GLANCING * speed
                    && other.ranges[0].min(other.ranges[1]) > self.slack()
            };
            if tried >> index & 1 == 1
                || face.normal.dot(self.motion) <= 0.0
                || speed <= 1e-12 * self.motion.taxicab()
                || faces.list().iter().any(is_barred)
            {
                continue;
            }
            // At a corner the direction last blocked wins, and otherwise y.
            let favour = |way: DVec2| way.dot(self.last_blocked).abs() + 1e-3 * way.y.abs();
            let worth = if face.is_tied {
                f64::from(range > self.slack()) * (1.0 + favour(face.normal.left()))
            } else {
                speed
            };
            let rank = (!face.is_tied, worth, range);
            if best.is_none_or(|(best, _)| rank > best) {
                best = Some((rank, index));
            }
        }
        best.map(|(_, index)| index)
    }

    /// Mirrors the motion in each face that it still goes into. Returns false if that leads nowhere.
    #[inline(never)]
    fn bounce(&mut self, faces: &Faces) -> bool {
        self.report_all(faces);
        let is_firm = faces.list().iter().any(|(face, _)| !face.is_tied);
        let before = self.motion;
        for (Face { normal, .. }, _) in
            faces.list().iter().filter(|(face, _)| face.is_tied != is_firm)
        {
            self.motion = self.motion - *normal * (2.0 * normal.dot(self.motion).max(0.0));
        }
        self.moved.onward = self.motion.rounded();
        self.motion != before
    }

    /// Reports the obstacles that have a face with this normal.
    #[inline(always)]
    fn report(&mut self, faces: &Faces, normal: DVec2) {
        let is_firm = faces.list().iter().any(|(face, _)| !face.is_tied && face.normal == normal);
        for &(_, obstacle) in
            faces.list().iter().filter(|(face, _)| face.normal == normal && face.is_tied != is_firm)
        {
            self.moved.add(Touch { obstacle, normal: normal.rounded() });
        }
        self.lean = DVec2 {
            x: if normal.x == 0.0 { self.lean.x } else { normal.x },
            y: if normal.y == 0.0 { self.lean.y } else { normal.y },
        };
    }

    /// Reports all faces, but where corner meets corner only if there is no other.
    #[inline]
    fn report_all(&mut self, faces: &Faces) {
        let is_firm = faces.list().iter().any(|(face, _)| !face.is_tied);
        for (face, _) in faces.list().iter().filter(|(face, _)| face.is_tied != is_firm) {
            self.report(faces, face.normal);
        }
        if let Some(((first, _), others)) = faces.list().split_first()
            && others.iter().all(|(other, _)| other.normal == first.normal)
        {
            self.last_blocked = first.normal;
        }
    }
}
