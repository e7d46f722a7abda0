//! Depenetration of points and segments.
//!
//! A thin body may rest one ULP from a wall, or flush against it. Near the origin that is far below the
//! rounding of a distance, so only exact tests can tell which side it is on.

use super::deepest_separation;
use crate::math::{DVec2, Motion};
use crate::mover::faults;
use crate::mover::placed::Placed;
use crate::mover::surroundings::Neighbourhood;
use crate::query::{ConvexParts, any_overlap, cast_by, penetrates};
use crate::shape::{Segment, View};
use crate::tiles::Solid;

/// The body one slack away from the walls that it rests against, on its own side of each. It stays where
/// it is if no such step gives it more room.
pub(in crate::mover) fn backed_off<'a>(
    body: &Placed<'a>,
    around: &Neighbourhood<'_>,
) -> Placed<'a> {
    let (start, slack) = (body.view(), f64::from(body.slack));
    // The distance to the nearest of those walls, up to one slack.
    let room = |place: &Placed<'_>| {
        let (parts, mut room) = (ConvexParts::of_convex(place.view())?, Some(slack));
        around.visit(&place.widened(body.slack), DVec2::ZERO, |_, solid, _| {
            let wall = solid.view();
            let blocks = match solid {
                Solid::OneWay(face) => face.is_before(start.bounds()),
                _ => !penetrates(start, wall),
            };
            if blocks {
                let distance = deepest_separation(&parts, wall, slack, slack).distance;
                room = room.filter(|_| !faults::is_in(place, wall)).map(|room| room.min(distance));
            }
        });
        room
    };
    let mut best = (room(body).unwrap_or(-slack), *body);
    for [x, y] in [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]] {
        let step = DVec2 { x: x.into(), y: y.into() } * slack;
        let place = body.at((DVec2::from(body.position) + step).rounded());
        if best.0 < slack
            && let Some(room) = room(&place).filter(|&room| room > best.0 + 1e-3 * slack)
            && is_safe_step(body, &place, around)
        {
            best = (room, place);
        }
    }
    best.1
}

/// Whether a step [keeps a thin body's side](keeps_its_side), and cuts no corner of a wall that it touches.
pub(in crate::mover) fn is_safe_step(
    from: &Placed<'_>,
    to: &Placed<'_>,
    around: &Neighbourhood<'_>,
) -> bool {
    let (start, [a, b], [next_a, next_b], mut cuts) = (from.view(), from.ends(), to.ends(), false);
    let paths = [Segment::new(a, next_a), Segment::new(b, next_b)].map(View::Segment);
    around.visit(from, DVec2::ZERO, |_, solid, _| {
        let wall = solid.view();
        cuts |= !matches!(solid, Solid::OneWay(_))
            && paths.iter().any(|&path| penetrates(path, wall))
            && !penetrates(start, wall);
    });
    !cuts && keeps_its_side(from, to, around)
}

/// False if a straight step takes a thin body across an obstacle that it almost touched.
pub(super) fn keeps_its_side(
    from: &Placed<'_>,
    to: &Placed<'_>,
    around: &Neighbourhood<'_>,
) -> bool {
    if !from.is_thin() {
        return true;
    }
    let (start, by) = (from.view(), DVec2::between(from.position, to.position));
    let (motion, mut crosses) = (&Motion::by(to.position, from.position), false);
    let (parts, near) = (ConvexParts::of_convex(start), 4.0 * f64::from(from.slack));
    let is_near = |wall: View<'_>| {
        // A curved wall counts as touched within its tolerance, so no test of it is exact.
        ConvexParts::of(wall).is_some_and(|wall| wall.curve_tolerance() == 0.0)
            && parts
                .as_ref()
                .is_none_or(|it| deepest_separation(it, wall, near, near).distance < near)
    };
    around.visit(&from.widened(4.0 * from.slack), DVec2::ZERO, |_, solid, _| {
        let blocks = match solid {
            Solid::OneWay(face) => {
                face.is_before(start.bounds()) && by.dot(face.inward.into()) > 0.0
            }
            _ => !any_overlap(start, solid.view()) && is_near(solid.view()),
        };
        crosses |= blocks && cast_by(&start, &solid.view(), motion).is_some();
    });
    !crosses
}
