//! Rounding a position to the free side.

use super::placed::Placed;
use super::surroundings::Neighbourhood;
use super::{boxes, faces};
use crate::math::{DVec2, Vec2};
use crate::query::{Couple, any_overlap, penetrates};
use crate::shape::{Aabb, View};
use crate::tiles::{Limit, OneWay, Solid};

/// A position is pushed out of what rounding put it in at most so often.
const MOST_PUSHES: u32 = 6;
/// Near zero, a step is as long as at this many slacks from there: about 1/128 of a slack.
const LEAST_PLACE: f32 = 65_536.0;
/// A body that is up to this share of a tile inside a one-way face has come from outside.
const HAIR: f32 = 5e-5;
/// Rounding can put a body so many slacks deep into a wall.
pub(super) const ROUNDING_DEPTH: f64 = 8.0;

/// How deep a body is in something, and the normal from the body.
type Fault = (f64, DVec2);

/// The first thing that is wrong with a place. If the body comes straight `from` another, that
/// includes what it has crossed by rounding alone.
#[inline]
pub(super) fn fault(
    body: &Placed<'_>,
    from: Option<&Placed<'_>>,
    around: &Neighbourhood<'_>,
) -> Option<Fault> {
    if let Some(from) = from.filter(|from| from.is_thin() || body.is_thin())
        && let Some(fault) = crossing(from, body, around)
    {
        return Some(fault);
    }
    let mut found = None;
    around.visit(
        body,
        DVec2::ZERO,
        #[inline(always)]
        |_, solid, limit| {
            let fault = match *solid {
                Solid::Box(wall) if body.is_upright() => boxes::overlap(body, wall),
                Solid::OneWay(ref one_way) if body.is_thin() && lies_on(body, from, one_way) => {
                    Some((0.0, one_way.inward.into()))
                }
                Solid::OneWay(ref one_way) => {
                    from.and_then(|from| slip_through(from, body, one_way))
                }
                _ => overlap_any(body, solid.view()),
            };
            if fault.is_some() && found.is_none() {
                (found, *limit) = (fault, Limit::NOTHING);
            }
        },
    );
    found
}

/// A thin body can be rounded to the far side of a wall.
#[inline(never)]
fn crossing(from: &Placed<'_>, to: &Placed<'_>, around: &Neighbourhood<'_>) -> Option<Fault> {
    let motion = if from.is_upright() {
        DVec2::between(from.core.min, to.core.min)
    } else {
        DVec2::between(from.position, to.position)
    };
    let mut found = faces::Faces::NONE;
    let is_blocked =
        motion != DVec2::ZERO && found.find(from, faces::Leg::new(motion, 1.0), around);
    let normal = found.list().first().filter(|_| is_blocked)?.0.normal;
    Some((motion.dot(normal) * (1.0 - found.time), normal))
}

#[inline(never)]
fn overlap_any(body: &Placed<'_>, wall: View<'_>) -> Option<Fault> {
    let is_in =
        if body.is_thin() { any_overlap(body.view(), wall) } else { penetrates(body.view(), wall) };
    is_in.then(|| {
        // Inside a concave polygon, the depth does not matter.
        let mut deepest = (f64::NEG_INFINITY, DVec2::X);
        Couple::for_each(body.view(), wall, (f64::from(body.slack), 0.0), |couple| {
            let (gap, normal) = couple.gap(DVec2::ZERO);
            deepest = if -gap > deepest.0 { (-gap, normal) } else { deepest };
        });
        (deepest.0.max(0.0), deepest.1)
    })
}

/// Whether a body touches a one-way face from outside.
#[inline(never)]
fn lies_on(body: &Placed<'_>, from: Option<&Placed<'_>>, one_way: &OneWay) -> bool {
    let is_outside = |body: &Placed<'_>| one_way.is_before(body.view().bounds());
    is_outside(body)
        && from.is_none_or(is_outside)
        && any_overlap(body.view(), View::Aabb(one_way.face))
}

/// A body that rounding puts into a one-way face would be let through by it.
#[inline(never)]
fn slip_through(from: &Placed<'_>, to: &Placed<'_>, one_way: &OneWay) -> Option<Fault> {
    let overlap = |body: &Placed<'_>| match body.is_upright() {
        true => boxes::overlap(body, one_way.face),
        false => overlap_any(body, View::Aabb(one_way.face)),
    };
    let is_rounding = |&(depth, normal): &Fault| {
        depth > 0.0
            && depth <= ROUNDING_DEPTH * f64::from(to.slack)
            && normal.dot(one_way.inward.into()) > 0.0
    };
    overlap(to).filter(is_rounding).filter(|_| overlap(from).is_none_or(|(depth, _)| depth == 0.0))
}

/// A body that is a hair's breadth inside a one-way face, put back outside. Shifting the origin can
/// round it that far.
#[inline]
pub(super) fn out_of_one_ways<'a>(
    body: &Placed<'a>,
    around: &Neighbourhood<'_>,
) -> Option<Placed<'a>> {
    let (hair, mut lift) = (HAIR * around.all.map.tile_size().greater() + body.slack, None);
    let wider = Placed { slack: body.slack + hair, ..*body };
    around.visit(&wider, DVec2::ZERO, |_, solid, _| {
        let Solid::OneWay(OneWay { face, inward, .. }) = *solid else { return };
        let Aabb { min, max } = body.view().bounds();
        let depth = min.dot(inward).max(max.dot(inward)) - face.min.dot(inward);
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
    let mut place = body.outline.at(ideal.rounded());
    for pushes in 0..MOST_PUSHES {
        if !place.slack.is_finite() {
            return None;
        }
        let Some((depth, normal)) = fault(&place, is_coming.then_some(body), around) else {
            return Some(place);
        };
        if depth > ROUNDING_DEPTH * f64::from(place.slack.max(body.slack)) {
            return None;
        }
        if pushes == 0
            && place.is_thin()
            && let Some(beside) = beside(&place, is_coming.then_some(body), around)
        {
            return Some(beside);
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
    around: &Neighbourhood<'_>,
) -> Option<Placed<'a>> {
    let ways = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];
    let step = |[x, y]: [i8; 2]| pushed(body, DVec2 { x: x.into(), y: y.into() }, 0.0, 0);
    let is_onward = |&[x, y]: &[i8; 2]| {
        from.is_some_and(|from| {
            (body.position - from.position).dot(Vec2::new(x.into(), y.into())) >= 0.0
        })
    };
    let backward_first =
        ways.into_iter().filter(|way| !is_onward(way)).chain(ways.into_iter().filter(is_onward));
    backward_first.map(step).find(|place| {
        fault(place, from, around).is_none()
            && (from.is_some() || !crosses_a_one_way(body, place, around))
    })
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
    body.outline.at(Vec2::new(moved(0), moved(1)))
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
    let grain =
        f64::from(f32::from_bits(body.outline.at(ideal.rounded()).slack.to_bits() >> 23 << 23));
    let coarse =
        DVec2 { x: (ideal.x / grain).round() * grain, y: (ideal.y / grain).round() * grain };
    if let Some(place) = near(body, coarse, true, around) {
        return place;
    }
    let back = DVec2::from(body.position) - ideal;
    let least = (f64::from(body.slack) / back.taxicab()).max(1e-9);
    let shares = std::iter::successors(Some(least), |share| Some(4.0 * share))
        .take_while(|&share| share < 1.0);
    shares
        .filter_map(|share| near(body, ideal + back * share, true, around))
        .next()
        .unwrap_or(*body)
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
            (body.outline.at((DVec2::from(body.position) + shift).rounded()), [false; 2]);
        around.visit(&place, DVec2::ZERO, |_, solid, _| {
            let is_thick =
                matches!(solid, Solid::Box(Aabb { min, max }) if min.x < max.x && min.y < max.y);
            touched[usize::from(!is_thick)] |= any_overlap(place.view(), solid.view());
        });
        touched
    };
    let (on_x, on_y) = (shift(0), shift(1));
    for shift in [on_x.zip(on_y).map(|(x, y)| x + y), on_x, on_y].into_iter().flatten() {
        let place = body.outline.at((DVec2::from(body.position) + shift).rounded());
        let is_exact = [
            DVec2::between(body.core.min, place.core.min),
            DVec2::between(body.core.max, place.core.max),
        ] == [shift; 2];
        let leads_back = || {
            beside(&place, None, around)
                .is_some_and(|back| fault(&back, Some(body), around).is_none())
        };
        if is_exact && !touched(shift)[1] && touched(shift * 3.0)[0] && leads_back() {
            return place;
        }
    }
    *body
}
