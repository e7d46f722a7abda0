//! One move, leg by leg.

use super::depenetrate::{Depenetration, thin};
use super::faces::{Face, Faces, Leg};
use super::placed::Placed;
use super::surroundings::{Neighbourhood, Surroundings};
use super::{Moved, Mover, Response, Settings, Touch, faults, quick, settle};
use crate::math::{DVec2, Vec2};
use crate::shape::Aabb;

/// A move ends after so many legs, or so many in a row that make next to no way.
const MOST_LEGS: u32 = 100_000;
const MOST_IDLE_LEGS: u32 = 96;
/// A slide also ends after so many legs in a row that get it no further than it has been.
const MOST_VAIN_LEGS: u32 = 4;
/// A leg of less than so many slacks is idle.
pub(super) const IDLE: f64 = 64.0;
/// Walls within so many slacks block even a gentler push.
pub(super) const REACH: f64 = 4.0;
/// An overlap of up to so many slacks may come from rounding alone.
pub(super) const SLIVER: f64 = 3.0;
/// A bounce that is off an axis by less than this share of itself runs along it.
const ALONG_AXIS: f64 = 1e-12;
/// A coordinate below this many slacks becomes zero, since `f64` could not tell which side of a wall it is on.
const ZERO_NOISE: f64 = 1e-6;

/// Inlined, as the outcome is large, and each return of it would be a copy.
#[inline(always)]
pub(super) fn run(mover: &mut Mover, all: &Surroundings<'_>, motion: Vec2) -> Moved {
    let motion = if (mover.position + motion * 2.0).is_finite() { motion } else { Vec2::ZERO };
    let mut moved = Moved::freely(mover.position + motion, motion);
    heed_walls(mover, all, motion, &mut moved);
    moved
}

/// `moved` starts as the free move.
#[inline(never)]
fn heed_walls(mover: &mut Mover, all: &Surroundings<'_>, motion: Vec2, moved: &mut Moved) {
    if !(all.world.is_none() && quick::slide(mover, all.map, motion, moved)) {
        in_general(mover, all, motion, moved);
    }
    mover.position = moved.position;
}

#[inline(never)]
fn in_general(mover: &mut Mover, all: &Surroundings<'_>, motion: Vec2, moved: &mut Moved) {
    let body = mover.outline.at(mover.position, all.map.tile_size());
    let mut around = Neighbourhood::new(*all, motion.into(), body.core);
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
        vain_legs: 0,
        moved,
    };
    slide.run();
    mover.last_blocked = slide.last_blocked.rounded();
}

pub(super) struct Slide<'a> {
    pub(super) around: &'a Neighbourhood<'a>,
    pub(super) settings: Settings,
    pub(super) body: Placed<'a>,
    /// The position before rounding, so that the legs add up as one motion would.
    pub(super) ideal: DVec2,
    pub(super) motion: DVec2,
    /// How much of the motion is still to be made, and what has been given up.
    pub(super) share: f64,
    pub(super) lost: DVec2,
    pub(super) last_blocked: DVec2,
    /// Where the walls are that a thin body may be a step short of.
    lean: DVec2,
    /// Whether the last thing that it did at a wall was a sidestep.
    has_stepped: bool,
    /// How many legs in a row have got it no further than it has been.
    pub(super) vain_legs: u32,
    pub(super) moved: &'a mut Moved,
}

impl Slide<'_> {
    #[inline(always)]
    fn run(&mut self) {
        if faults::is_in_any(&self.body, self.around) && !self.depenetrate() {
            (self.moved.position, self.moved.crushed) = (self.body.position, true);
            return (self.moved.left, self.moved.onward) = (self.motion.rounded(), Vec2::ZERO);
        }
        if let Some(lifted) = settle::out_of_one_ways(&self.body, self.around) {
            (self.body, self.ideal) = (lifted, lifted.position.into());
        }
        let (start, mut faces, mut idle_legs) = (self.body, Faces::NONE, 0);
        let mut furthest = 0.0;
        for _ in 0..MOST_LEGS {
            let before = self.body.position;
            if self.share <= 0.0
                || self.motion == DVec2::ZERO
                || idle_legs == MOST_IDLE_LEGS
                || self.vain_legs == MOST_VAIN_LEGS
                || !self.go_on(&mut faces)
            {
                break;
            }
            let gain = DVec2::between(start.position, self.body.position).dot(self.motion);
            let is_vain = gain <= furthest && self.settings.response == Response::Slide;
            (furthest, self.vain_legs) =
                if is_vain { (furthest, self.vain_legs + 1) } else { (gain, 0) };
            idle_legs =
                if DVec2::between(before, self.body.position).taxicab() < IDLE * self.slack() {
                    idle_legs + 1
                } else {
                    0
                };
        }
        if self.share > 0.0 && self.motion != DVec2::ZERO {
            (self.lost, self.moved.onward) = (self.lost + self.motion * self.share, Vec2::ZERO);
            if self.vain_legs == MOST_VAIN_LEGS {
                self.report_pinch();
            }
            // Between slanted walls, every try is rounded anew.
            let made = DVec2::between(start.position, self.body.position);
            let is_slanted =
                self.moved.touches().iter().any(|touch| touch.normal.x * touch.normal.y != 0.0);
            if (is_slanted || !self.body.is_upright() && self.body.is_thin())
                && self.settings.response == Response::Slide
                && (made.taxicab() <= REACH * self.slack() || made.dot(self.motion) <= 0.0)
            {
                self.body = start;
            }
        }
        if self.lost != DVec2::ZERO && self.moved.touches().is_empty() {
            // Only rounding has closed the way.
            let goal = self.body.at((DVec2::from(self.body.position) + self.lost).rounded());
            if let Some(touch) = faults::culprit(&self.body, &goal, self.around) {
                self.moved.add(touch);
            }
        }
        if self.body.is_thin() && self.body.is_upright() {
            self.body = settle::flush(&self.body, self.lean, self.around);
        }
        (self.moved.position, self.moved.left) = (self.body.position, self.lost.rounded());
    }

    #[inline(always)]
    pub(super) fn slack(&self) -> f64 {
        self.body.slack.into()
    }

    /// Pushes the body out of all that it is in. Returns false if it is crushed.
    #[cold]
    fn depenetrate(&mut self) -> bool {
        let (start, slack) = (self.body, self.slack());
        // A thin body that only touches steps off, and is as good as where it was.
        let is_a_step = |place: &Placed<'_>| {
            place.is_thin()
                && DVec2::between(start.position, place.position).taxicab() <= 2.0 * slack
        };
        if start.is_thin()
            && let Some(free) = settle::near(&start, self.ideal, false, self.around)
            && is_a_step(&free)
            && thin::is_safe_step(&start, &free, self.around)
        {
            (self.body, self.lean) = (free, DVec2::between(free.position, start.position));
            return true;
        }
        let origin = if start.is_thin() { thin::backed_off(&start, self.around) } else { start };
        let Some(search) = Depenetration::new(&origin, self.around) else { return false };
        let size = start.core.grown_roughly(start.radius).size();
        let default_push = size.max(self.around.all.map.tile_size()).greater();
        let Some(free) = search.solve(self.settings.max_push.unwrap_or(default_push).into()) else {
            self.moved.pushed_by = search.pusher();
            search.touches().for_each(|touch| self.moved.add(touch));
            return false;
        };
        (self.body, self.lean) = (free, DVec2::between(free.position, start.position));
        if !is_a_step(&free) {
            (self.ideal, self.moved.pushed_by) = (free.position.into(), search.pusher());
        }
        // Backing out of the tip of a wedge, with nothing overlapped, is only rounding.
        if self.moved.pushed_by.is_some() {
            self.moved.push = free.position - start.position;
        }
        true
    }

    /// Makes one leg in the body's own direction, and one along what blocks that. Returns false if it
    /// can go no further.
    #[inline(always)]
    fn go_on(&mut self, faces: &mut Faces) -> bool {
        let is_blocked = self.look(faces, Leg::new(self.motion, self.share));
        let (before, onward) = (self.body.position, self.moved.onward);
        if is_blocked && self.body.is_thin() {
            // It may have stepped off this very wall.
            self.ideal = before.into();
        }
        self.go(self.motion, if is_blocked { faces.time } else { self.share });
        self.has_stepped &=
            DVec2::between(before, self.body.position).taxicab() < IDLE * self.slack();
        if !is_blocked {
            // A last bit that only crosses a gap from rounding is no change of course.
            if DVec2::between(before, self.body.position).taxicab() <= 2.0 * REACH * self.slack() {
                self.moved.onward = onward;
            }
            return true;
        }
        let goes_on = match self.settings.response {
            Response::Slide => {
                // Two slivers could send it to and fro for ever.
                self.has_stepped = !self.has_stepped && self.sidestep(faces);
                self.has_stepped || self.follow(faces) || self.squeeze(faces) || self.hop(faces)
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
    pub(super) fn look(&self, faces: &mut Faces, leg: Leg) -> bool {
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
    pub(super) fn go(&mut self, motion: DVec2, share: f64) {
        (self.lost, self.share) = (self.lost + (self.motion - motion) * share, self.share - share);
        self.moved.onward = motion.rounded();
        self.record_waypoint();
        if share > 0.0 {
            // Along an axis, the other coordinate must stay just as it is.
            let next = |axis: usize| match motion.on(axis) {
                0.0 => f64::from(self.body.position.on(axis)),
                rate => match self.ideal.on(axis) + rate * share {
                    next if next.abs() < ZERO_NOISE * self.slack() => 0.0,
                    next => next,
                },
            };
            self.ideal = DVec2 { x: next(0), y: next(1) };
            if self.ideal.rounded() != self.body.position {
                self.body = settle::towards(&self.body, self.ideal, self.around);
                if self.ideal.rounded() != self.body.position {
                    let short = self.ideal - self.body.position.into();
                    if short.taxicab() > 2.0 * faults::ROUNDING_DEPTH * self.slack() {
                        // The next leg tries the rest again, from where it has got to.
                        let rest = (short.dot(motion) / motion.dot(motion)).clamp(0.0, share);
                        self.lost = self.lost + short - self.motion * rest;
                        self.share += rest;
                    }
                    self.ideal = self.body.position.into();
                }
            }
        }
        self.record_waypoint();
    }

    #[inline(always)]
    fn record_waypoint(&self) {
        #[cfg(feature = "inspect")]
        crate::counter::record_waypoint(self.body.position);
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
        // Off a face at 45°, a motion along one axis must come out exactly along the other.
        let noise = ALONG_AXIS * self.motion.taxicab();
        let clean = |rate: f64| if rate.abs() < noise { 0.0 } else { rate };
        self.motion = DVec2 { x: clean(self.motion.x), y: clean(self.motion.y) };
        self.moved.onward = self.motion.rounded();
        self.motion != before
    }

    /// Reports the obstacles that have a face with this normal.
    #[inline(always)]
    pub(super) fn report(&mut self, faces: &Faces, normal: DVec2) {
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

    /// Reports the far side of a gap that is too narrow by rounding, which no leg runs into.
    #[cold]
    fn report_pinch(&mut self) {
        let Some(last) = self.moved.touches().last() else { return };
        let normal = DVec2::from(last.normal);
        let along = normal.left() * normal.cross(self.motion).signum();
        let touch = [(-normal, 1.0), (along, IDLE)].into_iter().find_map(|(way, slacks)| {
            let place = settle::pushed(&self.body, way, slacks * self.slack(), 0);
            faults::culprit(&self.body, &place, self.around)
        });
        touch.into_iter().for_each(|touch| self.moved.add(touch));
    }

    /// Reports all faces, but where corner meets corner only if there is no other.
    #[inline]
    pub(super) fn report_all(&mut self, faces: &Faces) {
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
