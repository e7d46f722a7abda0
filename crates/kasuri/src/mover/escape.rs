//! The shortest way out of all that a body is in.
//!
//! It ends where the body touches some obstacle. So each face of each is tried as a line, along which
//! the body walks out of the others. Curves are tried by their tangents at the best place so far.

use super::placed::Placed;
use super::settle;
use super::surroundings::Neighbourhood;
use crate::math::DVec2;
use crate::query::Couple;
use crate::shape::Aabb;
use crate::tiles::{Limit, Solid};

/// The search gives up after so many obstacles have been looked at, which takes some milliseconds.
const PATIENCE: u32 = 100_000;
/// A place with no room for rounding is tried again up to so many slacks further on.
const MOST_RETREAT: f64 = 256.0;
/// A way out along a tangent can be this much longer than the one that it is refined to.
const TANGENT_EXCESS: f64 = 1.25;
const MOST_REFINEMENTS: usize = 8;
const REMEMBERED_LINES: usize = 64;

struct Escape<'a, 'b> {
    body: &'b Placed<'a>,
    around: &'b Neighbourhood<'b>,
    /// The best shift so far, and the place that it leads to.
    best: Option<(DVec2, Placed<'a>)>,
    /// No longer shift can win.
    reach: f64,
    /// The latest lines that were tried. Neighbouring tiles share theirs.
    tried: [(DVec2, f64); REMEMBERED_LINES],
    lines: usize,
    patience: u32,
}

/// The nearest free place within `most`. Of equally near ones, it is the one nearest to the x axis,
/// and then the one towards +x or +y.
#[cold]
pub(super) fn nearest_free<'a>(
    body: &Placed<'a>,
    most: f64,
    around: &Neighbourhood<'_>,
) -> Option<Placed<'a>> {
    let (slack, tried) = (f64::from(body.slack), [(DVec2::ZERO, 0.0); REMEMBERED_LINES]);
    let mut escape = Escape {
        body,
        around,
        best: None,
        reach: TANGENT_EXCESS * most + slack,
        tried,
        lines: 0,
        patience: PATIENCE,
    };
    let (mut radius, size) =
        (0.0, f64::from(around.all.map.tile_size().greater()).min(most / 4.0).max(slack));
    loop {
        escape.try_faces(DVec2::ZERO, radius, true);
        if escape.reach <= radius || escape.patience == 0 {
            break;
        }
        radius = escape.reach.min(size + 2.0 * radius);
    }
    for _ in 0..MOST_REFINEMENTS {
        let (shift, _) = escape.best?;
        escape.try_faces(shift, slack, false);
        if escape.best.is_some_and(|(better, _)| (better - shift).taxicab() <= slack) {
            break;
        }
    }
    escape.best.filter(|(shift, _)| shift.length() <= most + slack).map(|(_, place)| place)
}

impl<'a> Escape<'a, '_> {
    /// Visits the obstacles within `radius` of the body, once it is shifted, until told to stop.
    fn visit(
        &mut self,
        shift: DVec2,
        radius: f64,
        visit: &mut dyn FnMut(&mut Self, &Solid<'_>) -> bool,
    ) {
        let (Aabb { min, max }, mut goes_on) = (self.body.reach(radius as f32), true);
        let bounds = Aabb { min: min + shift.rounded(), max: max + shift.rounded() };
        { self.around }.all.search_in(bounds, |_, solid: &Solid<'_>, limit: &mut Limit| {
            self.patience = self.patience.saturating_sub(1);
            goes_on = goes_on
                && self.patience > 0
                && (matches!(solid, Solid::OneWay(_)) || visit(self, solid));
            if !goes_on {
                *limit = Limit::NOTHING;
            }
        });
    }

    fn try_faces(&mut self, shift: DVec2, radius: f64, tries_all: bool) {
        self.visit(shift, radius, &mut |escape, solid| {
            let (body, pad) = (escape.body.view(), escape.body.pad());
            Couple::for_each(body, solid.view(), (shift.taxicab() + radius, pad), |couple| {
                let nearest = couple.gap(shift).1;
                let others = couple.face_normals().take_while(|_| tries_all);
                // Between two curves, the best place may be far round both.
                let slanted = [0.6, -0.6]
                    .into_iter()
                    .flat_map(|x| [DVec2 { x, y: 0.8 }, DVec2 { x: 0.8 * x.signum(), y: 0.6 }]);
                let slanted = slanted
                    .flat_map(|way| [way, -way])
                    .take_while(|_| tries_all && couple.roundness() > 0.0);
                for normal in [nearest].into_iter().chain(others).chain(slanted) {
                    escape.try_line(normal, couple.gap_along(normal));
                }
            });
            true
        });
    }

    /// Tries the shifts whose product with `normal` is `offset`.
    fn try_line(&mut self, normal: DVec2, offset: f64) {
        if offset.abs() > self.reach || self.tried.contains(&(normal, offset)) {
            return;
        }
        self.tried[self.lines % REMEMBERED_LINES] = (normal, offset);
        self.lines += 1;
        for way in [normal.left(), -normal.left()] {
            let (mut shift, mut retreat) = (normal * offset, f64::from(self.body.slack));
            while shift.length() <= self.reach && self.patience > 0 {
                let length = match self.way_out(shift, way) {
                    Some(length) => length,
                    None if self.consider(shift)
                        || retreat > MOST_RETREAT * f64::from(self.body.slack) =>
                    {
                        break;
                    }
                    // In the tip of a wedge there may be no `f32` position.
                    None => {
                        retreat *= 2.0;
                        retreat
                    }
                };
                shift = shift + way * length;
            }
        }
    }

    /// How far the shifted body has to go to leave something that it is in.
    fn way_out(&mut self, shift: DVec2, way: DVec2) -> Option<f64> {
        let (body, slack, mut length) = (self.body.view(), f64::from(self.body.slack), None);
        // Whether there is room to within rounding is left to the placed shape.
        let (pad, allowed) = if self.body.is_thin() {
            (self.body.pad(), 0.5 * self.body.pad())
        } else {
            (0.0, slack)
        };
        self.visit(shift, 0.0, &mut |escape, solid| {
            Couple::for_each(body, solid.view(), (shift.taxicab(), pad), |couple| {
                if length.is_none() && couple.gap(shift).0 < -allowed - couple.doubt() {
                    length = Some(couple.exit(shift, way).unwrap_or(0.0));
                }
            });
            if length.is_none() && Couple::is_enclosed(body, solid.view(), shift) {
                let mut least = f64::INFINITY;
                Couple::for_each(body, solid.view(), (escape.reach, pad), |couple| {
                    least = least
                        .min(couple.exit(shift, way).filter(|&exit| exit > slack).unwrap_or(least));
                });
                length = Some(least);
            }
            length.is_none()
        });
        length.map(|length| length.max(allowed))
    }

    /// Returns false if the body does not fit there once it is rounded.
    fn consider(&mut self, shift: DVec2) -> bool {
        let (length, doubt) = (shift.length(), 1e-3 * f64::from(self.body.slack));
        let preference = |shift: DVec2| (shift.x.abs(), shift.x, shift.y);
        let is_better = self.best.is_none_or(|(best, _)| {
            length < best.length() - doubt || preference(shift) > preference(best)
        });
        if is_better {
            let ideal = DVec2::from(self.body.position) + shift;
            let Some(place) = settle::near(self.body, ideal, false, self.around) else {
                return false;
            };
            (self.best, self.reach) = (Some((shift, place)), self.reach.min(length + doubt));
        }
        true
    }
}
