//! Getting on where a wall blocks the way: along it, or past its corner.

use super::faces::{Face, Faces, GLANCING, Leg};
use super::slide::{IDLE, REACH, SLIVER, Slide};
use super::{Obstacle, settle, sidestep};
use crate::math::DVec2;
use crate::math::bits::ones;

/// A face is met nearly head-on if the motion into it is this many times that along it.
const HEAD_ON: f64 = 2.0;
/// A motion with less than this share along a slanted face has that from the rounding of its corners.
const SQUARELY: f64 = 1e-5;

impl Slide<'_> {
    /// The motion without its part into a face.
    #[inline(always)]
    pub(super) fn along(&self, face: &Face) -> DVec2 {
        face.normal.left() * face.normal.cross(self.motion)
    }

    /// Steps past a corner: as far as the nudge allows, or else only out of an overlap from rounding.
    #[inline(always)]
    pub(super) fn sidestep(&mut self, faces: &Faces) -> bool {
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
    pub(super) fn follow(&mut self, faces: &mut Faces) -> bool {
        let (mut tried, mut snagged, mut has_stepped, mut ahead) = (0_u32, 0_u32, false, None);
        while let Some(index) = self.best_face(faces, tried) {
            let (face, ahead) = (faces.list()[index].0, ahead.get_or_insert(Faces::NONE));
            if self.slide_along(&face, faces, ahead) {
                return true;
            }
            let (sliver, last_blocked) = (SLIVER * self.slack(), self.last_blocked);
            let mut firm = ahead.list().iter().filter(|(step, _)| !step.is_tied);
            if !has_stepped && firm.any(|(step, _)| self.step_past(step, sliver)) {
                (has_stepped, self.last_blocked) = (true, last_blocked);
                continue;
            }
            // A step is a face that ends as soon as the body backs off from this one.
            let is_step = |(step, _): &(Face, Obstacle)| match face.normal.cross(step.normal) {
                turn if turn.abs() <= GLANCING => step.ranges[0].min(step.ranges[1]) <= sliver,
                turn => step.ranges[usize::from(turn < 0.0)] <= sliver,
            };
            snagged |= u32::from(ahead.list().iter().all(is_step)) << index;
            for (other, (same, _)) in faces.list().iter().enumerate() {
                tried |= u32::from(same.normal == face.normal) << other;
            }
            for &(other, obstacle) in ahead.list() {
                let is_same = |known: &(Face, Obstacle)| {
                    (known.0.normal, known.1, known.0.is_tied)
                        == (other.normal, obstacle, other.is_tied)
                };
                if !faces.list().iter().any(is_same) {
                    faces.add(other, obstacle);
                }
            }
        }
        ones(snagged.into()).any(|index| self.step_over(&faces.list()[index].0, faces))
    }

    /// Makes a leg along one of the faces. Returns false if what is `ahead` blocks it at once.
    #[inline(always)]
    fn slide_along(&mut self, face: &Face, faces: &Faces, ahead: &mut Faces) -> bool {
        let (motion, before, aside) =
            (self.along(face), self.body.position, face.normal.cross(self.motion));
        let (hand, speed) = (usize::from(aside < 0.0), aside.abs());
        // Right at a slanted face's tip, rounding would choose a thin body's side of the next face.
        let beyond = if self.body.is_thin() && face.is_slanted() { 2.0 * SLIVER } else { 0.0 };
        let share = match face.ranges[hand] + beyond * self.slack() {
            range if range >= speed * self.share => self.share,
            range => self.share.min(range.max(self.slack()) / speed),
        };
        let lenience = if motion.x * motion.y == 0.0 { 0.0 } else { REACH * self.slack() };
        let is_blocked = self.look(ahead, Leg { motion, share, lenience });
        self.go(motion, if is_blocked { ahead.time } else { share });
        let made = DVec2::between(before, self.body.position);
        // Once rounding has sent it back, making up that way is no headway.
        let least_headway = if self.vain_legs > 0 { IDLE } else { 1.0 } * self.slack();
        if is_blocked && made.dot(self.motion) < 0.0 {
            (self.body, self.ideal) = (self.body.at(before), before.into());
            return false;
        } else if is_blocked && made.taxicab() <= least_headway {
            return false;
        }
        self.report(faces, face.normal);
        if is_blocked && made.taxicab() < IDLE * self.slack() {
            self.report_all(ahead);
        }
        // A body that has only just turned a corner must not take that for rounding.
        let sliver = SLIVER * self.slack();
        if (!face.is_tied && face.passes[1 - hand] > sliver) || made.taxicab() > sliver {
            self.last_blocked = face.normal;
        }
        true
    }

    /// Slides along a face from a little further off, since walls that are meant to be level can be a
    /// step apart. Returns false, with the body where it was, if that does not help.
    #[inline(never)]
    fn step_over(&mut self, face: &Face, faces: &Faces) -> bool {
        let (before, sliver) = (self.body, SLIVER * self.slack());
        let ideal = DVec2::from(before.position)
            - face.normal * if before.is_thin() { 0.5 * self.slack() } else { 2.0 * sliver };
        let is_worth_it = self.along(face).taxicab() * self.share > REACH * self.slack();
        let Some(place) =
            is_worth_it.then(|| settle::near(&before, ideal, true, self.around)).flatten()
        else {
            return false;
        };
        (self.body, self.ideal) = (place, place.position.into());
        // The face may end at the step, so the leg must be long enough to get over it.
        let face =
            Face { ranges: face.ranges.map(|range| range.max(IDLE * self.slack())), ..*face };
        let ahead = &mut { Faces::NONE };
        let leg = Leg {
            lenience: REACH * self.slack(),
            ..Leg::new(self.along(&face), sliver / self.along(&face).taxicab())
        };
        let has_helped =
            !ahead.find(&self.body, leg, self.around) && self.slide_along(&face, faces, ahead);
        if !has_helped {
            (self.body, self.ideal) = (before, before.position.into());
        }
        has_helped
    }

    /// Goes a little along an axis. Where a slanted face ends at a gap of just the body's width, there
    /// is no room to slide along that face, yet the gap is open.
    #[inline]
    pub(super) fn squeeze(&mut self, faces: &Faces) -> bool {
        let is_slanted = faces.list().iter().any(|(face, _)| face.is_slanted());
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
                    && other.ranges[0].min(other.ranges[1]) > SLIVER * self.slack()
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
                let leads_on = !face.is_slanted() || speed > SQUARELY * self.motion.taxicab();
                f64::from(range > self.slack() && leads_on) * (1.0 + favour(face.normal.left()))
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
}
