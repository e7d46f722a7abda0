//! Getting past what only rounding has put in the way.

use super::faces::{Faces, Leg};
use super::placed::Placed;
use super::slide::{IDLE, REACH, SLIVER, Slide};
use super::{faults, settle};
use crate::math::DVec2;

/// A hop is so many slacks long.
const HOP: f64 = 16.0;
/// As a share of a tile.
const LONGEST_HOP: f64 = 0.125;

impl<'a> Slide<'a> {
    /// The last resort of a body that is caught at the very end of some face: a short step along any of
    /// them, to a free place from which the way is open.
    #[inline]
    pub(super) fn hop(&mut self, faces: &Faces) -> bool {
        let list = || faces.list().iter().map(|(face, _)| face);
        let is_inexact = self.body.is_thin() || list().any(|face| face.is_slanted());
        // Far from the origin, a hop would lead round a whole tile.
        let tile = self.around.all.map.tile_size();
        is_inexact
            && HOP * self.slack() < LONGEST_HOP * f64::from(tile.x.min(tile.y))
            && list().any(|face| face.ranges[0].min(face.ranges[1]) <= REACH * self.slack())
            && self.hop_along(faces)
    }

    #[cold]
    fn hop_along(&mut self, faces: &Faces) -> bool {
        let along = faces.list().iter().map(|(face, _)| self.along(face));
        let axes = [1, 0].map(|axis| DVec2::along(axis, self.motion.on(axis)));
        let mut best: Option<(DVec2, Placed<'a>)> = None;
        for motion in [self.motion].into_iter().chain(along).chain(axes) {
            let is_quicker = |(best, _): (DVec2, _)| motion.length() > best.length() * (1.0 + 1e-6);
            if motion.length() * self.share > HOP * self.slack() && best.is_none_or(is_quicker) {
                best = self.landing(motion / motion.length()).map(|place| (motion, place)).or(best);
            }
        }
        let Some((motion, place)) = best else { return false };
        let share = HOP * self.slack() / motion.length();
        (self.lost, self.share) = (self.lost + (self.motion - motion) * share, self.share - share);
        (self.body, self.ideal) = (place, place.position.into());
        self.report_all(faces);
        true
    }

    fn landing(&self, way: DVec2) -> Option<Placed<'a>> {
        let (body, slack, around) = (&self.body, self.slack(), self.around);
        let land = |from: &Placed<'a>| {
            let place =
                settle::near(from, DVec2::from(from.position) + way * (HOP * slack), true, around)?;
            let is_open = |from: &Placed<'_>, slacks: f64| {
                let leg = Leg { lenience: REACH * slack, ..Leg::new(way, slacks * slack) };
                !{ Faces::NONE }.find(from, leg, around)
            };
            let is_sound = if body.is_thicker_than(4.0 * HOP) {
                !faults::slips(from, &place, around)
            } else {
                is_open(from, HOP)
            };
            let gain = DVec2::between(body.position, place.position).dot(way);
            (is_sound && gain > 0.5 * HOP * slack && is_open(&place, IDLE)).then_some(place)
        };
        // A thin body may cut no corner, so it has to go round.
        let side = way.left()
            * if (way.cross(self.motion), way.left().x) < (0.0, 0.0) { -1.0 } else { 1.0 };
        let detours =
            [side, -side, side - way, -side - way].into_iter().take_while(|_| body.is_thin());
        let aside = |offset: DVec2| {
            settle::near(body, DVec2::from(body.position) + offset * (SLIVER * slack), true, around)
        };
        [*body].into_iter().chain(detours.filter_map(aside)).find_map(|from| land(&from))
    }
}
