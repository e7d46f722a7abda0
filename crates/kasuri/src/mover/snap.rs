//! The snap: rounds an ideal `f64` position to a nearby `f32` position at which the body penetrates
//! nothing.
//!
//! Rounding to nearest would put a body half a ULP into a wall as often as not. So each candidate is
//! checked exactly, and is pushed out by a ULP or two if it fails.
//!
//! **Postcondition:** the body penetrates nothing, and rounding has not taken it across a wall or into a
//! one-way front.

use super::body::PlacedBody;
use super::nearby::NearbyObstacles;
use super::penetration::{crossing, violation};
use super::tolerances::{MIN_STEP_DISTANCE, ROUNDING_DEPTH};
use super::{one_way, sweep};
use crate::math::{DVec2, Vec2};
use crate::query::any_overlap;
use crate::shape::Aabb;
use crate::tiles::Solid;

/// Maximum number of times that a position is pushed out of walls into which rounding has put it.
const MAX_PUSHES: u32 = 6;

/// The free position nearest to `ideal`, if there is one within rounding. With `check_path`, the
/// straight path from `body` must also cross no wall by rounding.
#[inline]
pub(super) fn near<'a>(
    body: &PlacedBody<'a>,
    ideal: DVec2,
    check_path: bool,
    around: &NearbyObstacles<'_>,
) -> Option<PlacedBody<'a>> {
    let mut candidate = body.at(ideal.rounded());
    for pushes in 0..MAX_PUSHES {
        if !candidate.epsilon.is_finite() {
            return None;
        }
        let Some((depth, normal)) = violation(&candidate, check_path.then_some(body), around)
        else {
            let is_through = pushes > 0
                && check_path
                && one_way::is_pushed_through(body, ideal, &candidate, around);
            return (!is_through).then_some(candidate);
        };
        let is_deep = depth > ROUNDING_DEPTH * f64::from(candidate.epsilon.max(body.epsilon));
        // One ULP at the end of a long path can decide on which side the path passes a corner.
        if pushes == 0
            && candidate.is_zero_area()
            && (check_path || !is_deep)
            && let Some(beside) = beside(&candidate, check_path.then_some(body), normal, around)
        {
            return Some(beside);
        } else if is_deep {
            return None;
        }
        candidate = pushed_out(&candidate, (depth, normal), pushes);
    }
    None
}

/// Pushes a body out of an overlap from rounding. It pushes harder after some `pushes` that have not helped.
#[inline(always)]
pub(super) fn pushed_out<'a>(
    body: &PlacedBody<'a>,
    (depth, normal): (f64, DVec2),
    pushes: u32,
) -> PlacedBody<'a> {
    pushed(body, -normal, depth * f64::from(1 + pushes / 2), pushes / 2)
}

/// A free position one ULP away. On a seam, the walls' own normals could lead anywhere.
#[cold]
fn beside<'a>(
    body: &PlacedBody<'a>,
    from: Option<&PlacedBody<'_>>,
    normal: DVec2,
    around: &NearbyObstacles<'_>,
) -> Option<PlacedBody<'a>> {
    // Backwards comes first, so that a mirrored move takes the mirrored step.
    let directions = [[-1, 0], [0, -1], [-1, -1], [1, 0], [0, 1], [1, -1], [-1, 1], [1, 1]];
    let come = from.map_or(DVec2::ZERO, |from| DVec2::between(from.position, body.position));
    let sign = |axis: usize| {
        let mut directions =
            [come, around.heading, normal].into_iter().map(|direction| direction.on(axis));
        directions.find(|&direction| direction != 0.0).map_or(1.0, f64::signum)
    };
    let step = |[x, y]: [i8; 2]| {
        pushed(body, DVec2 { x: f64::from(x) * sign(0), y: f64::from(y) * sign(1) }, 0.0, 0)
    };
    let free = directions.into_iter().map(step).filter(|candidate| {
        violation(candidate, from, around).is_none()
            && (from.is_some() || !one_way::is_crossed(body, candidate, around))
    });
    // Right beside a joint, a step off a wall could cut its corner.
    let keeps_its_side =
        |candidate: &PlacedBody<'_>| from.is_some() || crossing(body, candidate, around).is_none();
    free.clone().find(keeps_its_side).or_else(|| { free }.next())
}

/// Moves a body along a unit vector by a length, and by at least 2^`doublings` ULPs.
pub(super) fn pushed<'a>(
    body: &PlacedBody<'a>,
    direction: DVec2,
    length: f64,
    doublings: u32,
) -> PlacedBody<'a> {
    let moved = |axis: usize| {
        let (fraction, at) = (direction.on(axis), body.position.on(axis));
        // The shape's own ULPs are larger where it is further from the origin than the position.
        let own = body.core.min.on(axis).abs().min(body.core.max.on(axis).abs());
        let largest = at
            .abs()
            .max(if doublings == 0 && length > 0.0 { 0.0 } else { own })
            .max(MIN_STEP_DISTANCE * body.epsilon);
        let step = f64::from(largest - largest.next_down()) * f64::from(1 << doublings);
        let minimum = if fraction.abs() > 0.25 { step } else { 0.0 };
        let ideal = f64::from(at) + (fraction.abs() * length).max(minimum).copysign(fraction);
        match ideal as f32 {
            same if same == at && minimum > 0.0 => {
                if fraction > 0.0 {
                    at.next_up()
                } else {
                    at.next_down()
                }
            }
            other => other + 0.0,
        }
    };
    body.at(Vec2::new(moved(0), moved(1)))
}

/// The last free position on the straight path to `ideal`.
#[inline]
pub(super) fn towards<'a>(
    body: &PlacedBody<'a>,
    ideal: DVec2,
    around: &NearbyObstacles<'_>,
) -> PlacedBody<'a> {
    near(body, ideal, true, around).unwrap_or_else(|| short_of(body, ideal, around))
}

/// Searches back along the path, by bisection. In a narrow wedge, there may be no free position for
/// some distance.
#[cold]
fn short_of<'a>(
    body: &PlacedBody<'a>,
    ideal: DVec2,
    around: &NearbyObstacles<'_>,
) -> PlacedBody<'a> {
    // In a diagonal gap of exactly the body's width, x and y must be rounded in the same way.
    let grain = body.at(ideal.rounded()).grain();
    let coarse =
        DVec2 { x: (ideal.x / grain).round() * grain, y: (ideal.y / grain).round() * grain };
    if let Some(candidate) = near(body, coarse, true, around) {
        return candidate;
    }
    let back = DVec2::from(body.position) - ideal;
    let minimum = (f64::from(body.epsilon) / back.l1_norm()).max(1e-9);
    let shares = std::iter::successors(Some(minimum), |fraction| Some(4.0 * fraction))
        .take_while(|&fraction| fraction < 1.0);
    let at = |fraction: f64| near(body, ideal + back * fraction, true, around);
    let (mut blocked, mut free) = (0.0, (1.0, *body));
    for fraction in shares {
        match at(fraction) {
            Some(candidate) => {
                free = (fraction, candidate);
                break;
            }
            None => blocked = fraction,
        }
    }
    while free.0 - blocked > ROUNDING_DEPTH * minimum {
        let fraction = f64::midpoint(blocked, free.0);
        match at(fraction) {
            Some(candidate) => free = (fraction, candidate),
            None => blocked = fraction,
        }
    }
    free.1
}

/// Moves a zero-area body that is one ULP short of a wall flush against it, if the wall is a box. A box
/// leaves no doubt about which side the body is on.
#[inline(never)]
pub(super) fn flush<'a>(
    body: &PlacedBody<'a>,
    lean: DVec2,
    around: &NearbyObstacles<'_>,
) -> PlacedBody<'a> {
    let shift = |axis: usize| {
        let (direction, mut found) =
            (DVec2::along(axis, lean.on(axis)).unit()?, sweep::ContactFaces::NONE);
        found
            .find(body, sweep::Substep::new(direction, 2.0 * f64::from(body.epsilon)), around)
            .then_some(direction * found.time)
    };
    // Whether the body would touch a box, and whether it would touch anything else.
    let touched = |shift: DVec2| {
        let (candidate, mut touched) =
            (body.at((DVec2::from(body.position) + shift).rounded()), [false; 2]);
        around.visit(&candidate, DVec2::ZERO, |_, solid, _| {
            let is_thick =
                matches!(solid, Solid::Box(Aabb { min, max }) if min.x < max.x && min.y < max.y);
            touched[usize::from(!is_thick)] |= any_overlap(candidate.view(), solid.view());
        });
        touched
    };
    let (on_x, on_y) = (shift(0), shift(1));
    for shift in [on_x.zip(on_y).map(|(x, y)| x + y), on_x, on_y].into_iter().flatten() {
        let candidate = body.at((DVec2::from(body.position) + shift).rounded());
        let is_exact = [
            DVec2::between(body.core.min, candidate.core.min),
            DVec2::between(body.core.max, candidate.core.max),
        ] == [shift; 2];
        let leads_back = || {
            beside(&candidate, None, DVec2::ZERO, around)
                .is_some_and(|back| violation(&back, Some(body), around).is_none())
        };
        if is_exact && !touched(shift)[1] && touched(shift * 3.0)[0] && leads_back() {
            return candidate;
        }
    }
    *body
}
