//! The main loop of a move, substep by substep.

use super::body::PlacedBody;
use super::depenetrate::{Depenetration, zero_area};
use super::obstacles::{NearbyObstacles, Obstacles};
use super::sweep::{ContactFace, ContactFaces, Substep};
use super::tolerances::{AXIS_NOISE, CONTACT_DISTANCE, IDLE_DISTANCE, ROUNDING_DEPTH, ZERO_NOISE};
use super::{Moved, Mover, Response, Settings, Touch, fast, penetration, snap};
use crate::math::{DVec2, Vec2};

/// A move ends after this number of substeps, or after this number of idle substeps in a row.
const MAX_SUBSTEPS: u32 = 100_000;
const MAX_IDLE_SUBSTEPS: u32 = 96;
/// A slide also ends after this number of substeps in a row that take it no further than it has been.
const MAX_STALLED_SUBSTEPS: u32 = 4;
/// After this number of rattles in a row, a bouncing body is wedged, and slides along the wall instead.
const MAX_RATTLES: u32 = 48;

/// Runs a move. This is inlined because the result is large, and each return would copy it.
#[inline(always)]
pub(super) fn run(mover: &mut Mover, all: &Obstacles<'_>, motion: Vec2) -> Moved {
    let motion = if (mover.position + motion * 2.0).is_finite() { motion } else { Vec2::ZERO };
    let mut moved = Moved::freely(mover.position + motion, motion);
    collide(mover, all, motion, &mut moved);
    moved
}

/// Applies the walls to `moved`, which starts as the free move.
#[inline(never)]
fn collide(mover: &mut Mover, all: &Obstacles<'_>, motion: Vec2, moved: &mut Moved) {
    if !(all.world.is_none() && fast::slide(mover, all.map, motion, moved)) {
        general_case(mover, all, motion, moved);
    }
    mover.position = moved.position;
}

#[inline(never)]
fn general_case(mover: &mut Mover, all: &Obstacles<'_>, motion: Vec2, moved: &mut Moved) {
    let body = mover.local.at(mover.position, all.map.tile_size());
    let mut around = NearbyObstacles::new(*all, motion.into(), body.core);
    around.gather(body.reach(motion.l1_norm() + 8.0 * body.epsilon));
    let margin = CONTACT_DISTANCE as f32 * body.epsilon + f32::EPSILON * motion.l1_norm();
    if around.is_clear(body.reach(margin).swept(motion)) {
        return;
    }
    let mut slide = Slide {
        around: &around,
        settings: mover.settings,
        body,
        ideal: body.position.into(),
        motion: motion.into(),
        fraction: 1.0,
        lost: DVec2::ZERO,
        last_blocked: mover.last_blocked.into(),
        lean: DVec2::ZERO,
        has_stepped: false,
        stalled_substeps: 0,
        idle_substeps: 0,
        moved,
    };
    slide.run();
    mover.last_blocked = slide.last_blocked.rounded();
}

pub(super) struct Slide<'a> {
    pub(super) around: &'a NearbyObstacles<'a>,
    pub(super) settings: Settings,
    pub(super) body: PlacedBody<'a>,
    /// The position before rounding, so that the substeps add up as one motion would.
    pub(super) ideal: DVec2,
    pub(super) motion: DVec2,
    /// The fraction of the motion that remains, and the part that has been given up.
    pub(super) fraction: f64,
    pub(super) lost: DVec2,
    pub(super) last_blocked: DVec2,
    /// The direction of the walls that a zero-area body may be one ULP short of.
    lean: DVec2,
    /// Whether the body's last response at a wall was a sidestep.
    has_stepped: bool,
    /// The number of substeps in a row that have taken the body no further than it has been.
    pub(super) stalled_substeps: u32,
    /// The number of very short substeps in a row.
    idle_substeps: u32,
    pub(super) moved: &'a mut Moved,
}

impl Slide<'_> {
    #[inline(always)]
    fn run(&mut self) {
        if penetration::is_in_any(&self.body, self.around) && !self.depenetrate() {
            (self.moved.position, self.moved.crushed) = (self.body.position, true);
            return (self.moved.left, self.moved.onward) = (self.motion.rounded(), Vec2::ZERO);
        }
        if let Some(lifted) = snap::out_of_one_ways(&self.body, self.around) {
            (self.body, self.ideal) = (lifted, lifted.position.into());
        }
        let (start, mut faces) = (self.body, ContactFaces::NONE);
        let mut furthest = 0.0;
        for _ in 0..MAX_SUBSTEPS {
            let before = self.body.position;
            if self.fraction <= 0.0
                || self.motion == DVec2::ZERO
                || self.idle_substeps == MAX_IDLE_SUBSTEPS
                || self.stalled_substeps == MAX_STALLED_SUBSTEPS
                || !self.next_substep(&mut faces)
            {
                break;
            }
            let gain = DVec2::between(start.position, self.body.position).dot(self.motion);
            let is_stalled = gain <= furthest && self.settings.response == Response::Slide;
            (furthest, self.stalled_substeps) =
                if is_stalled { (furthest, self.stalled_substeps + 1) } else { (gain, 0) };
            let idle_distance = match self.settings.response {
                Response::Bounce => self.body.rattle_distance(),
                _ => IDLE_DISTANCE * self.epsilon(),
            };
            let is_idle = DVec2::between(before, self.body.position).l1_norm() < idle_distance;
            self.idle_substeps = if is_idle { self.idle_substeps + 1 } else { 0 };
        }
        if self.fraction > 0.0 && self.motion != DVec2::ZERO {
            self.lost = self.lost + self.motion * self.fraction;
            // A wedged ball keeps its speed for when it comes free.
            let is_wedged =
                self.settings.response == Response::Bounce && self.idle_substeps >= MAX_RATTLES;
            self.moved.onward = if is_wedged { self.motion.rounded() } else { Vec2::ZERO };
            if self.stalled_substeps == MAX_STALLED_SUBSTEPS {
                self.report_pinch();
            }
            // Between slanted walls, each try rounds differently, which would make a resting body
            // jitter.
            let made = DVec2::between(start.position, self.body.position);
            let is_slanted =
                self.moved.touches().iter().any(|touch| touch.normal.x * touch.normal.y != 0.0);
            if (is_slanted || !self.body.is_axis_aligned() && self.body.is_zero_area())
                && self.settings.response == Response::Slide
                && (made.l1_norm() <= CONTACT_DISTANCE * self.epsilon()
                    || made.dot(self.motion) <= 0.0)
            {
                self.body = start;
            }
        }
        if self.lost != DVec2::ZERO && self.moved.touches().is_empty() {
            // Only rounding has blocked the path.
            let goal = self.body.at((DVec2::from(self.body.position) + self.lost).rounded());
            if let Some(touch) = penetration::blocker(&self.body, &goal, self.around) {
                self.moved.add(touch);
            }
        }
        if self.body.is_zero_area() && self.body.is_axis_aligned() {
            self.body = snap::flush(&self.body, self.lean, self.around);
        }
        (self.moved.position, self.moved.left) = (self.body.position, self.lost.rounded());
    }

    #[inline(always)]
    pub(super) fn epsilon(&self) -> f64 {
        self.body.epsilon.into()
    }

    /// Pushes the body out of everything that it overlaps. Returns false if it is crushed.
    #[cold]
    fn depenetrate(&mut self) -> bool {
        let (start, epsilon) = (self.body, self.epsilon());
        // A zero-area body that only touches steps off, which does not count as a push.
        let is_a_step = |candidate: &PlacedBody<'_>| {
            candidate.is_zero_area()
                && DVec2::between(start.position, candidate.position).l1_norm() <= 2.0 * epsilon
        };
        if start.is_zero_area()
            && let Some(free) = snap::near(&start, self.ideal, false, self.around)
            && is_a_step(&free)
            && zero_area::is_safe_step(&start, &free, self.around)
        {
            (self.body, self.lean) = (free, DVec2::between(free.position, start.position));
            return true;
        }
        let origin =
            if start.is_zero_area() { zero_area::backed_off(&start, self.around) } else { start };
        let Some(search) = Depenetration::new(&origin, self.around) else { return false };
        let size = start.core.grown_inexact(start.radius).size();
        let default_push = size.max(self.around.all.map.tile_size()).max_element();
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

    /// Makes one substep in the body's own direction, and one along whatever blocks that. Returns false
    /// if it can go no further.
    #[inline(always)]
    fn next_substep(&mut self, faces: &mut ContactFaces) -> bool {
        let is_blocked = self.look(faces, Substep::new(self.motion, self.fraction));
        let (before, onward) = (self.body.position, self.moved.onward);
        if is_blocked && self.body.is_zero_area() {
            // The body may have just stepped off this very wall.
            self.ideal = before.into();
        }
        self.go(self.motion, if is_blocked { faces.time } else { self.fraction });
        self.has_stepped &=
            DVec2::between(before, self.body.position).l1_norm() < IDLE_DISTANCE * self.epsilon();
        if !is_blocked {
            // A last substep that only crosses a rounding gap is not a change of direction.
            if DVec2::between(before, self.body.position).l1_norm()
                <= 2.0 * CONTACT_DISTANCE * self.epsilon()
            {
                self.moved.onward = onward;
            }
            return true;
        }
        let goes_on = match self.settings.response {
            Response::Slide => {
                // Two rounding overlaps could send the body back and forth for ever.
                self.has_stepped = !self.has_stepped && self.sidestep(faces);
                self.has_stepped || self.follow(faces) || self.squeeze(faces) || self.hop(faces)
            }
            Response::Bounce if self.idle_substeps >= MAX_RATTLES => self.rattle_along(faces),
            Response::Bounce => self.bounce(faces),
            Response::Stop => false,
        };
        if !goes_on {
            self.report_all(faces);
        }
        goes_on
    }

    /// Finds what blocks a substep. Even the shortest one looks across a gap that rounding has left.
    #[inline(always)]
    pub(super) fn look(&self, faces: &mut ContactFaces, substep: Substep) -> bool {
        let is_short =
            substep.fraction * substep.motion.l1_norm() < CONTACT_DISTANCE * self.epsilon();
        let fraction = if is_short {
            CONTACT_DISTANCE * self.epsilon() / substep.motion.l1_norm()
        } else {
            substep.fraction
        };
        let is_blocked = faces.find(&self.body, Substep { fraction, ..substep }, self.around);
        if faces.time > substep.fraction {
            faces.time = substep.fraction
                * f64::from(faces.time * substep.motion.l1_norm() > self.epsilon());
        }
        is_blocked
    }

    /// Makes a fraction of the move with this motion, which must not be blocked.
    #[inline(always)]
    pub(super) fn go(&mut self, motion: DVec2, fraction: f64) {
        (self.lost, self.fraction) =
            (self.lost + (self.motion - motion) * fraction, self.fraction - fraction);
        self.moved.onward = motion.rounded();
        self.record_waypoint();
        if fraction > 0.0 {
            // On a move along one axis, the other coordinate must stay exactly the same.
            let next = |axis: usize| match motion.on(axis) {
                0.0 => f64::from(self.body.position.on(axis)),
                rate => match self.ideal.on(axis) + rate * fraction {
                    next if next.abs() < ZERO_NOISE * self.epsilon() => 0.0,
                    next => next,
                },
            };
            self.ideal = DVec2 { x: next(0), y: next(1) };
            if self.ideal.rounded() != self.body.position {
                self.body = snap::towards(&self.body, self.ideal, self.around);
                if self.ideal.rounded() != self.body.position {
                    let short = self.ideal - self.body.position.into();
                    if short.l1_norm() > 2.0 * ROUNDING_DEPTH * self.epsilon() {
                        // The next substep tries the rest again, from where the body has got to.
                        let rest = (short.dot(motion) / motion.dot(motion)).clamp(0.0, fraction);
                        self.lost = self.lost + short - self.motion * rest;
                        self.fraction += rest;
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
        crate::util::counters::record_waypoint(self.body.position);
    }

    /// Reflects the motion in each face that it still goes into. Returns false if that leads nowhere.
    #[inline(never)]
    fn bounce(&mut self, faces: &ContactFaces) -> bool {
        self.report_all(faces);
        let has_face = faces.list().iter().any(|(face, _)| !face.is_corner);
        let before = self.motion;
        for (ContactFace { normal, .. }, _) in
            faces.list().iter().filter(|(face, _)| face.is_corner != has_face)
        {
            self.motion = self.motion - *normal * (2.0 * normal.dot(self.motion).max(0.0));
        }
        // After a bounce off a 45° face, a motion along one axis must be exactly along the other.
        let noise = AXIS_NOISE * self.motion.l1_norm();
        let clean = |rate: f64| if rate.abs() < noise { 0.0 } else { rate };
        self.motion = DVec2 { x: clean(self.motion.x), y: clean(self.motion.y) };
        self.moved.onward = self.motion.rounded();
        self.motion != before
    }

    /// Replaces thousands of bounces between two close walls by a slide along one, which ends within the
    /// body's play of the same position. Returns false if the body cannot slide.
    #[cold]
    fn rattle_along(&mut self, faces: &mut ContactFaces) -> bool {
        let (before, lost) = (self.body.position, self.lost);
        let goes_on = self.follow(faces);
        (self.lost, self.moved.onward) = (lost, self.motion.rounded());
        goes_on
            && DVec2::between(before, self.body.position).l1_norm() >= self.body.rattle_distance()
    }

    /// Reports the obstacles that have a face with this normal.
    #[inline(always)]
    pub(super) fn report(&mut self, faces: &ContactFaces, normal: DVec2) {
        let has_face =
            faces.list().iter().any(|(face, _)| !face.is_corner && face.normal == normal);
        for &(_, obstacle) in faces
            .list()
            .iter()
            .filter(|(face, _)| face.normal == normal && face.is_corner != has_face)
        {
            self.moved.add(Touch { obstacle, normal: normal.rounded() });
        }
        self.lean = DVec2 {
            x: if normal.x == 0.0 { self.lean.x } else { normal.x },
            y: if normal.y == 0.0 { self.lean.y } else { normal.y },
        };
    }

    /// Reports the far side of a gap that is too narrow by rounding, which no substep runs into.
    #[cold]
    fn report_pinch(&mut self) {
        let Some(last) = self.moved.touches().last() else { return };
        let normal = DVec2::from(last.normal);
        let along = normal.perp() * normal.cross(self.motion).signum();
        let touch = [(-normal, 1.0), (along, IDLE_DISTANCE)].into_iter().find_map(
            |(direction, epsilons)| {
                let candidate = snap::pushed(&self.body, direction, epsilons * self.epsilon(), 0);
                penetration::blocker(&self.body, &candidate, self.around)
            },
        );
        touch.into_iter().for_each(|touch| self.moved.add(touch));
    }

    /// Reports all faces, but corner-on-corner contacts only if there are no others.
    #[inline]
    pub(super) fn report_all(&mut self, faces: &ContactFaces) {
        let has_face = faces.list().iter().any(|(face, _)| !face.is_corner);
        for (face, _) in faces.list().iter().filter(|(face, _)| face.is_corner != has_face) {
            self.report(faces, face.normal);
        }
        if let Some(((first, _), others)) = faces.list().split_first()
            && others.iter().all(|(other, _)| other.normal == first.normal)
        {
            self.last_blocked = first.normal;
        }
    }
}
