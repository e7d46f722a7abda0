//! Rounding a position to the free side.

use super::faces;
use super::faults::{ROUNDING_DEPTH, crossing, fault, is_pushed_through, lies_on};
use super::placed::Placed;
use super::surroundings::Neighbourhood;
use crate::math::{DVec2, Vec2};
use crate::query::{any_overlap, penetrates};
use crate::shape::{Aabb, View};
use crate::tiles::{OneWay, Solid};

/// A position is pushed out of what rounding put it in at most so often.
const MOST_PUSHES: u32 = 6;
/// Near zero, a step is as long as at this many slacks from there: about 1/128 of a slack.
const LEAST_PLACE: f32 = 65_536.0;
/// A body that is up to this share of a tile inside a one-way face has come from outside.
const HAIR: f32 = 5e-5;

/// How far a body may be inside a one-way face and still count as outside.
#[inline]
pub(super) fn one_way_tolerance(body: &Placed<'_>, around: &Neighbourhood<'_>) -> f32 {
    HAIR * around.all.map.tile_size().greater() + body.slack
}

/// A body that is a hair's breadth inside a one-way face, put back outside. Shifting the origin can
/// round it that far.
#[inline]
pub(super) fn out_of_one_ways<'a>(
    body: &Placed<'a>,
    around: &Neighbourhood<'_>,
) -> Option<Placed<'a>> {
    let (hair, mut lift) = (one_way_tolerance(body, around), None);
    let wider = body.widened(hair);
    around.visit(&wider, DVec2::ZERO, |_, solid, _| {
        let Solid::OneWay(one_way @ OneWay { face, inward, .. }) = solid else { return };
        let (face, inward, depth) = (*face, *inward, one_way.depth_of(body.view().bounds()));
        let deeper = || {
            View::Aabb(
                face.union(Aabb { min: face.min + inward * hair, max: face.max + inward * hair }),
            )
        };
        if depth > 0.0 && depth <= hair && penetrates(body.view(), deeper()) {
            lift = Some(DVec2::from(inward) * -(f64::from(depth) + 0.5 * f64::from(body.slack)));
        }
    });
    near(body, DVec2::from(body.position) + lift?, true, around)
}

/// The free place nearest to `ideal`, if there is one within rounding.
#[inline]
pub(super) fn near<'a>(
    body: &Placed<'a>,
    ideal: DVec2,
    is_coming: bool,
    around: &Neighbourhood<'_>,
) -> Option<Placed<'a>> {
    let mut place = body.at(ideal.rounded());
    for pushes in 0..MOST_PUSHES {
        if !place.slack.is_finite() {
            return None;
        }
        let Some((depth, normal)) = fault(&place, is_coming.then_some(body), around) else {
            let is_through =
                pushes > 0 && is_coming && is_pushed_through(body, ideal, &place, around);
            return (!is_through).then_some(place);
        };
        let is_deep = depth > ROUNDING_DEPTH * f64::from(place.slack.max(body.slack));
        // A step at the end of a long way can decide on which side it passes a corner.
        if pushes == 0
            && place.is_thin()
            && (is_coming || !is_deep)
            && let Some(beside) = beside(&place, is_coming.then_some(body), normal, around)
        {
            return Some(beside);
        } else if is_deep {
            return None;
        }
        place = pushed(&place, -normal, depth * f64::from(1 + pushes / 2), pushes / 2);
    }
    None
}

/// A free place one step away. On a seam, the walls' own normals could lead anywhere.
#[cold]
fn beside<'a>(
    body: &Placed<'a>,
    from: Option<&Placed<'_>>,
    normal: DVec2,
    around: &Neighbourhood<'_>,
) -> Option<Placed<'a>> {
    // Backwards first, so that a mirrored move takes the mirrored step.
    let ways = [[-1, 0], [0, -1], [-1, -1], [1, 0], [0, 1], [1, -1], [-1, 1], [1, 1]];
    let come = from.map_or(DVec2::ZERO, |from| DVec2::between(from.position, body.position));
    let sign = |axis: usize| {
        let mut ways = [come, around.heading, normal].into_iter().map(|way| way.on(axis));
        ways.find(|&way| way != 0.0).map_or(1.0, f64::signum)
    };
    let step = |[x, y]: [i8; 2]| {
        pushed(body, DVec2 { x: f64::from(x) * sign(0), y: f64::from(y) * sign(1) }, 0.0, 0)
    };
    let free = ways.into_iter().map(step).filter(|place| {
        fault(place, from, around).is_none()
            && (from.is_some() || !crosses_a_one_way(body, place, around))
    });
    // Right beside a join, a step off a wall could cut its corner.
    let keeps_its_side =
        |place: &Placed<'_>| from.is_some() || crossing(body, place, around).is_none();
    free.clone().find(keeps_its_side).or_else(|| { free }.next())
}

fn crosses_a_one_way(from: &Placed<'_>, to: &Placed<'_>, around: &Neighbourhood<'_>) -> bool {
    let mut crosses = false;
    around.visit(from, DVec2::ZERO, |_, solid, _| {
        if let Solid::OneWay(one_way) = solid {
            crosses |= lies_on(from, None, one_way) && !one_way.is_before(to.view().bounds());
        }
    });
    crosses
}

/// Moves a body along a unit vector by a length, and by at least 2^`doublings` steps of `f32`.
pub(super) fn pushed<'a>(
    body: &Placed<'a>,
    direction: DVec2,
    length: f64,
    doublings: u32,
) -> Placed<'a> {
    let moved = |axis: usize| {
        let (share, at) = (direction.on(axis), body.position.on(axis));
        // The shape's own steps are longer where it lies further out than the position.
        let own = body.core.min.on(axis).abs().min(body.core.max.on(axis).abs());
        let largest = at
            .abs()
            .max(if doublings == 0 && length > 0.0 { 0.0 } else { own })
            .max(LEAST_PLACE * body.slack);
        let step = f64::from(largest - largest.next_down()) * f64::from(1 << doublings);
        let least = if share.abs() > 0.25 { step } else { 0.0 };
        let ideal = f64::from(at) + (share.abs() * length).max(least).copysign(share);
        match ideal as f32 {
            same if same == at && least > 0.0 => {
                if share > 0.0 {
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

/// The last free place on the straight way to `ideal`.
#[inline]
pub(super) fn towards<'a>(
    body: &Placed<'a>,
    ideal: DVec2,
    around: &Neighbourhood<'_>,
) -> Placed<'a> {
    near(body, ideal, true, around).unwrap_or_else(|| short_of(body, ideal, around))
}

/// In a narrow wedge, there may be no room for some way back.
#[cold]
fn short_of<'a>(body: &Placed<'a>, ideal: DVec2, around: &Neighbourhood<'_>) -> Placed<'a> {
    // In a diagonal gap of just its width, x and y must be rounded alike.
    let grain = f64::from(f32::from_bits(body.at(ideal.rounded()).slack.to_bits() >> 23 << 23));
    let coarse =
        DVec2 { x: (ideal.x / grain).round() * grain, y: (ideal.y / grain).round() * grain };
    if let Some(place) = near(body, coarse, true, around) {
        return place;
    }
    let back = DVec2::from(body.position) - ideal;
    let least = (f64::from(body.slack) / back.taxicab()).max(1e-9);
    let shares = std::iter::successors(Some(least), |share| Some(4.0 * share))
        .take_while(|&share| share < 1.0);
    let at = |share: f64| near(body, ideal + back * share, true, around);
    let (mut blocked, mut free) = (0.0, (1.0, *body));
    for share in shares {
        match at(share) {
            Some(place) => {
                free = (share, place);
                break;
            }
            None => blocked = share,
        }
    }
    while free.0 - blocked > ROUNDING_DEPTH * least {
        let share = f64::midpoint(blocked, free.0);
        match at(share) {
            Some(place) => free = (share, place),
            None => blocked = share,
        }
    }
    free.1
}

/// A thin body that is a step short of a wall along an axis, put flush if the wall is a box. That
/// leaves no doubt about the side that it is on.
#[inline(never)]
pub(super) fn flush<'a>(body: &Placed<'a>, lean: DVec2, around: &Neighbourhood<'_>) -> Placed<'a> {
    let shift = |axis: usize| {
        let (way, mut found) = (DVec2::along(axis, lean.on(axis)).unit()?, faces::Faces::NONE);
        found
            .find(body, faces::Leg::new(way, 2.0 * f64::from(body.slack)), around)
            .then_some(way * found.time)
    };
    // Whether it would touch some box, and whether anything else.
    let touched = |shift: DVec2| {
        let (place, mut touched) =
            (body.at((DVec2::from(body.position) + shift).rounded()), [false; 2]);
        around.visit(&place, DVec2::ZERO, |_, solid, _| {
            let is_thick =
                matches!(solid, Solid::Box(Aabb { min, max }) if min.x < max.x && min.y < max.y);
            touched[usize::from(!is_thick)] |= any_overlap(place.view(), solid.view());
        });
        touched
    };
    let (on_x, on_y) = (shift(0), shift(1));
    for shift in [on_x.zip(on_y).map(|(x, y)| x + y), on_x, on_y].into_iter().flatten() {
        let place = body.at((DVec2::from(body.position) + shift).rounded());
        let is_exact = [
            DVec2::between(body.core.min, place.core.min),
            DVec2::between(body.core.max, place.core.max),
        ] == [shift; 2];
        let leads_back = || {
            beside(&place, None, DVec2::ZERO, around)
                .is_some_and(|back| fault(&back, Some(body), around).is_none())
        };
        if is_exact && !touched(shift)[1] && touched(shift * 3.0)[0] && leads_back() {
            return place;
        }
    }
    *body
}
