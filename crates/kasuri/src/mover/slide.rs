//! The main loop of a move, substep by substep.
//!
//! **Termination.** Each substep ends at an impact, at the end of a face, or at the end of the motion. The
//! remaining fraction never grows from one substep to the next. A substep that is not idle moves the body by at
//! least [`IDLE_DISTANCE`] epsilons, at no more than the requested speed, so it uses up a fixed share of that
//! fraction. Only [`MAX_IDLE_SUBSTEPS`] idle ones may come in a row. So the loop ends. [`MAX_SUBSTEPS`] is for
//! motions so long that this bound is of no use, and whatever they have not made is reported as left.

use super::body::{LocalBody, PlacedBody};
use super::depenetrate::{Depenetration, zero_area};
use super::fast::Outcome;
use super::nearby::NearbyObstacles;
use super::obstacles::AnyObstacles;
use super::sweep::{ContactFaces, Substep};
use super::tolerances::{CONTACT_DISTANCE, IDLE_DISTANCE, MIN_GAIN, ROUNDING_DEPTH, ZERO_NOISE};
use super::{
    Moved, MoverState, Response, Settings, fast, one_way, penetration, resolve, slopes, snap,
};
use crate::math::{DVec2, Vec2};

/// A move ends after this number of substeps, or after this number of idle substeps in a row.
const MAX_SUBSTEPS: u32 = 100_000;
const MAX_IDLE_SUBSTEPS: u32 = 96;
/// A slide also ends after this number of substeps in a row that take it no further than it has been.
const MAX_STALLED_SUBSTEPS: u32 = 4;
/// After this number of rattles in a row, a bouncing body is wedged, and slides along the wall instead.
const MAX_RATTLES: u32 = 48;

/// A mover's parts. A dry run passes a copy of the state.
pub(super) type MoverParts<'a> = (&'a LocalBody, &'a Settings, &'a mut MoverState);

/// Makes a move, and updates the state. The general routine appends its waypoints to `path`. This is
/// inlined because the result is large, and each return would copy it.
#[cfg_attr(not(optimize_for_size), inline(always))]
pub(super) fn run(
    (local, settings, state): MoverParts<'_>,
    all: &AnyObstacles<'_>,
    motion: Vec2,
    path: Option<&mut Vec<Vec2>>,
) -> Moved {
    let motion = if (state.position + motion * 2.0).is_finite() { motion } else { Vec2::ZERO };
    let mut moved = Moved::freely(state.position + motion, motion);
    let outcome = fast::slide((local, settings, state), all, motion, &mut moved);
    if outcome != Outcome::Done {
        moved = beyond_boxes((local, settings, state), all, motion, path, outcome);
    }
    state.position = moved.position;
    moved
}

/// Makes a move that the fast path for boxes has declined.
#[inline(never)]
fn beyond_boxes(
    (local, settings, state): MoverParts<'_>,
    all: &AnyObstacles<'_>,
    motion: Vec2,
    mut path: Option<&mut Vec<Vec2>>,
    outcome: Outcome,
) -> Moved {
    let mut moved = Moved::freely(state.position + motion, motion);
    if outcome != Outcome::MaySlope
        || !slopes::slide((local, settings, state), all, motion, path.as_deref_mut(), &mut moved)
    {
        general_case((local, settings, state), all, motion, path, &mut moved);
    }
    moved
}

/// Applies the obstacles to `moved`, which starts as the free move.
#[inline(never)]
fn general_case(
    (local, settings, state): MoverParts<'_>,
    all: &AnyObstacles<'_>,
    motion: Vec2,
    path: Option<&mut Vec<Vec2>>,
    moved: &mut Moved,
) {
    let mut around = NearbyObstacles::new(*all, motion.into(), local.scale(all.map));
    let body = local.at(state.position, around.scale);
    let margin = 2.0 * CONTACT_DISTANCE as f32 * body.epsilon;
    let region = match settings {
        Settings { response: Response::Slide | Response::Stop, nudge: 0.0, .. } => {
            body.slide_region(motion, margin)
        }
        // A bounce or a nudge can go in any direction.
        _ => body.reach(motion.length_inexact() + margin),
    };
    around.gather(&body, region);
    let margin = CONTACT_DISTANCE as f32 * body.epsilon + f32::EPSILON * motion.l1_norm();
    if around.is_clear(body.reach(margin).swept(motion)) {
        return;
    }
    let starts_in = penetration::is_in_any(&body, &around);
    if starts_in {
        around.forget();
    }
    let mut slide = Slide {
        around: &around,
        settings: *settings,
        body,
        ideal: body.position.into(),
        motion: motion.into(),
        fraction: 1.0,
        lost: DVec2::ZERO,
        last_blocked: state.last_blocked.into(),
        lean: DVec2::ZERO,
        has_stepped: false,
        stalled_substeps: 0,
        idle_substeps: 0,
        moved,
        path,
    };
    slide.run(starts_in);
    state.last_blocked = slide.last_blocked.rounded();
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
    path: Option<&'a mut Vec<Vec2>>,
}

impl Slide<'_> {
    #[cfg_attr(not(optimize_for_size), inline(always))]
    fn run(&mut self, starts_in: bool) {
        if starts_in && !self.depenetrate() {
            (self.moved.position, self.moved.crushed) = (self.body.position, true);
            return (self.moved.left, self.moved.onward) = (self.motion.rounded(), Vec2::ZERO);
        }
        if let Some(lifted) = one_way::lifted(&self.body, self.around) {
            (self.body, self.ideal) = (lifted, lifted.position.into());
        }
        let (start, mut faces) = (self.body, ContactFaces::NONE);
        let mut furthest = 0.0;
        for _ in 0..MAX_SUBSTEPS {
            let before = self.body.position;
            if self.fraction <= 0.0
                || self.motion == DVec2::ZERO
                || self.idle_substeps >= MAX_IDLE_SUBSTEPS
                || self.stalled_substeps == MAX_STALLED_SUBSTEPS
                || !self.next_substep(&mut faces)
            {
                break;
            }
            let gain = DVec2::between(start.position, self.body.position).dot(self.motion);
            let min_gain = MIN_GAIN * self.epsilon() * self.motion.l1_norm();
            let is_stalled =
                gain <= furthest + min_gain && self.settings.response == Response::Slide;
            (furthest, self.stalled_substeps) =
                if is_stalled { (furthest, self.stalled_substeps + 1) } else { (gain, 0) };
            let idle_distance = match self.settings.response {
                Response::Bounce => self.body.rattle_distance(self.motion),
                _ => IDLE_DISTANCE * self.epsilon(),
            };
            let made = DVec2::between(before, self.body.position).l1_norm();
            // A rattle with no play at all counts twice, since it shows a wedge sooner.
            let weight = 1 + u32::from(
                made < IDLE_DISTANCE * self.epsilon() && self.settings.response == Response::Bounce,
            );
            self.idle_substeps = if made < idle_distance { self.idle_substeps + weight } else { 0 };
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
            if let Some(touch) =
                penetration::blocker(&self.body, &goal, 1.0 - self.fraction, self.around)
            {
                self.moved.add(touch);
            }
        }
        if self.body.is_zero_area() && self.body.is_axis_aligned() && self.body.radius == 0.0 {
            self.body = snap::flush(&self.body, self.lean, self.around);
        }
        self.record_waypoint();
        (self.moved.position, self.moved.left) = (self.body.position, self.lost.rounded());
    }

    #[inline(always)]
    pub(super) fn epsilon(&self) -> f64 {
        self.body.epsilon.into()
    }

    /// Pushes the body out of everything that it overlaps. Returns false if it is crushed.
    #[cold]
    fn depenetrate(&mut self) -> bool {
        let start = self.body;
        if let Some(free) = zero_area::stepped_off(&start, self.around) {
            (self.body, self.lean) = (free, DVec2::between(free.position, start.position));
            return true;
        }
        let origin =
            if start.is_zero_area() { zero_area::backed_off(&start, self.around) } else { start };
        let Some(search) = Depenetration::new(&origin, self.around) else { return false };
        let size = start.core.grown_inexact(start.radius).size();
        let default_push = size.max(self.around.scale).max_element();
        let Some(free) = search.solve(self.settings.max_push.unwrap_or(default_push).into()) else {
            self.moved.pushed_by = search.pusher();
            search.touches().for_each(|touch| self.moved.add(touch));
            return false;
        };
        (self.body, self.lean) = (free, DVec2::between(free.position, start.position));
        if !zero_area::is_a_step(&start, &free) {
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
    #[cfg_attr(not(optimize_for_size), inline(always))]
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
            Response::Bounce => {
                self.report_all(faces);
                let before = self.motion;
                self.motion = resolve::reflected(faces, before);
                self.moved.onward = self.motion.rounded();
                self.motion != before
            }
            Response::Stop => false,
        };
        if !goes_on {
            self.report_all(faces);
        }
        goes_on
    }

    /// Finds what blocks a substep. Even the shortest one looks across a gap that rounding has left.
    #[cfg_attr(not(optimize_for_size), inline(always))]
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
        faces.elapsed = (1.0 - self.fraction + faces.time).min(1.0);
        is_blocked
    }

    /// Makes a fraction of the move with this motion, which must not be blocked.
    #[cfg_attr(not(optimize_for_size), inline(always))]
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

    #[cfg_attr(not(optimize_for_size), inline(always))]
    fn record_waypoint(&mut self) {
        if let Some(path) = &mut self.path {
            // A slide takes back the last steps if they were only rounding. A bounce may really return.
            let kept = if self.settings.response == Response::Bounce { path.len() - 1 } else { 0 };
            let earlier = path[kept..].iter().position(|&point| point == self.body.position);
            path.truncate(earlier.map_or(path.len(), |index| kept + index));
            path.push(self.body.position);
        }
    }

    /// Replaces thousands of bounces between two close walls by a slide along one, which ends within the
    /// body's play of the same position. Returns false if the body cannot slide.
    #[cold]
    fn rattle_along(&mut self, faces: &mut ContactFaces) -> bool {
        let (before, lost) = (self.body.position, self.lost);
        let goes_on = self.follow(faces);
        (self.lost, self.moved.onward) = (lost, self.motion.rounded());
        goes_on
            && DVec2::between(before, self.body.position).l1_norm()
                >= self.body.rattle_distance(self.motion)
    }

    /// Reports the obstacles that have a face with this normal.
    #[cfg_attr(not(optimize_for_size), inline(always))]
    pub(super) fn report(&mut self, faces: &ContactFaces, normal: DVec2) {
        let has_face =
            faces.list().iter().any(|(face, _)| !face.is_corner && face.normal == normal);
        for (face, obstacle) in faces
            .list()
            .iter()
            .filter(|(face, _)| face.normal == normal && face.is_corner != has_face)
        {
            self.moved.add(face.touch(*obstacle, faces.elapsed));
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
                penetration::blocker(&self.body, &candidate, 1.0 - self.fraction, self.around)
            },
        );
        touch.into_iter().for_each(|touch| self.moved.add(touch));
    }

    /// Reports all faces, but corner-on-corner contacts only if there are no others.
    #[inline]
    pub(super) fn report_all(&mut self, faces: &ContactFaces) {
        for (face, _) in faces.decisive() {
            self.report(faces, face.normal);
        }
        if let Some(((first, _), others)) = faces.list().split_first()
            && others.iter().all(|(other, _)| other.normal == first.normal)
        {
            self.last_blocked = first.normal;
        }
    }
}
