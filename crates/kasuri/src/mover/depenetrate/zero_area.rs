//! Depenetration of points and segments.
//!
//! A zero-area body may rest one ULP from a wall, or flush against it. Near the origin that is far
//! below the rounding of a distance, so only exact tests can tell which side it is on.

use super::deepest_separation;
use crate::math::{DVec2, Motion};
use crate::mover::body::PlacedBody;
use crate::mover::nearby::NearbyObstacles;
use crate::mover::{one_way, penetration, snap};
use crate::query::{ConvexParts, any_overlap, cast_by, penetrates};
use crate::shape::{Segment, ShapeRef};
use crate::tiles::Solid;

/// A zero-area body that only touches walls, one step off them. That does not count as a push.
pub(in crate::mover) fn stepped_off<'a>(
    body: &PlacedBody<'a>,
    around: &NearbyObstacles<'_>,
) -> Option<PlacedBody<'a>> {
    let free =
        body.is_zero_area().then(|| snap::near(body, body.position.into(), false, around))?;
    free.filter(|free| is_a_step(body, free) && is_safe_step(body, free, around))
}

pub(in crate::mover) fn is_a_step(from: &PlacedBody<'_>, to: &PlacedBody<'_>) -> bool {
    to.is_zero_area()
        && DVec2::between(from.position, to.position).l1_norm() <= 2.0 * f64::from(from.epsilon)
}

/// The body one epsilon away from the walls that it rests against, on its own side of each. It stays
/// where it is if no such step gives it more clearance.
pub(in crate::mover) fn backed_off<'a>(
    body: &PlacedBody<'a>,
    around: &NearbyObstacles<'_>,
) -> PlacedBody<'a> {
    let (start, epsilon) = (body.view(), f64::from(body.epsilon));
    // The distance to the nearest of those walls, up to one epsilon.
    let clearance = |candidate: &PlacedBody<'_>| {
        let (parts, mut clearance) = (ConvexParts::of_convex(candidate.view())?, Some(epsilon));
        around.visit(&candidate.widened(body.epsilon), DVec2::ZERO, |_, solid, _| {
            let wall = solid.view();
            let blocks = match solid {
                Solid::OneWay(face) => one_way::is_before(body, face),
                _ => !penetrates(start, wall),
            };
            if blocks {
                let distance = deepest_separation(&parts, wall, epsilon, epsilon).distance;
                clearance = clearance
                    .filter(|_| !penetration::is_in(candidate, wall))
                    .map(|clearance| clearance.min(distance));
            }
        });
        clearance
    };
    let mut best = (clearance(body).unwrap_or(-epsilon), *body);
    for [x, y] in [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]] {
        let step = DVec2 { x: x.into(), y: y.into() } * epsilon;
        let candidate = body.at((DVec2::from(body.position) + step).rounded());
        if best.0 < epsilon
            && let Some(clearance) =
                clearance(&candidate).filter(|&clearance| clearance > best.0 + 1e-3 * epsilon)
            && is_safe_step(body, &candidate, around)
        {
            best = (clearance, candidate);
        }
    }
    best.1
}

/// Whether a step [keeps a zero-area body's side](keeps_its_side), and cuts no corner of a wall that it
/// touches.
fn is_safe_step(from: &PlacedBody<'_>, to: &PlacedBody<'_>, around: &NearbyObstacles<'_>) -> bool {
    let (start, [a, b], [next_a, next_b], mut cuts) = (from.view(), from.ends(), to.ends(), false);
    let paths = [Segment::new(a, next_a), Segment::new(b, next_b)].map(ShapeRef::Segment);
    around.visit(from, DVec2::ZERO, |_, solid, _| {
        let wall = solid.view();
        cuts |= !matches!(solid, Solid::OneWay(_))
            && paths.iter().any(|&path| penetrates(path, wall))
            && !penetrates(start, wall);
    });
    !cuts && keeps_its_side(from, to, around)
}

/// False if a straight step takes a zero-area body across an obstacle that it almost touched.
pub(super) fn keeps_its_side(
    from: &PlacedBody<'_>,
    to: &PlacedBody<'_>,
    around: &NearbyObstacles<'_>,
) -> bool {
    if !from.is_zero_area() {
        return true;
    }
    let (start, by) = (from.view(), DVec2::between(from.position, to.position));
    let (motion, mut crosses) = (&Motion::by(to.position, from.position), false);
    let (parts, near) = (ConvexParts::of_convex(start), 4.0 * f64::from(from.epsilon));
    let is_near = |wall: ShapeRef<'_>| {
        // A curved wall counts as touched within its tolerance, so no test of it is exact.
        ConvexParts::of(wall).is_some_and(|wall| wall.curve_tolerance() == 0.0)
            && parts
                .as_ref()
                .is_none_or(|it| deepest_separation(it, wall, near, near).distance < near)
    };
    around.visit(&from.widened(4.0 * from.epsilon), DVec2::ZERO, |_, solid, _| {
        let blocks = match solid {
            Solid::OneWay(face) => one_way::is_approached(from, by, face),
            _ => !any_overlap(start, solid.view()) && is_near(solid.view()),
        };
        crosses |= blocks && cast_by(&start, &solid.view(), motion).is_some();
    });
    !crosses
}
