//! What is wrong with a place: the walls that a body is in, or has crossed by rounding.

use super::faces::{Face, GLANCING};
use super::placed::Placed;
use super::surroundings::Neighbourhood;
use super::{Obstacle, Touch, boxes, faces};
use crate::math::{DVec2, Vec2};
use crate::query::{Couple, any_overlap, penetrates};
use crate::shape::View;
use crate::tiles::{Limit, OneWay, Solid};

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
        && let Some((_, fault)) = crossing(from, body, around)
    {
        return Some(fault);
    }
    overlapped(body, from, around).map(|(_, fault)| fault)
}

/// Whether a body at rest overlaps an obstacle. Unlike [`fault`], this does not measure the penetration.
#[inline]
pub(super) fn is_in_any(body: &Placed<'_>, around: &Neighbourhood<'_>) -> bool {
    let mut found = false;
    around.visit(
        body,
        DVec2::ZERO,
        #[inline(always)]
        |_, solid, limit| {
            found |= match *solid {
                Solid::Box(wall) if body.is_upright() => boxes::overlap(body, wall).is_some(),
                Solid::OneWay(ref one_way) => body.is_thin() && lies_on(body, None, one_way),
                _ => is_in(body, solid.view()),
            };
            if found {
                *limit = Limit::NOTHING;
            }
        },
    );
    found
}

/// The obstacle that keeps a body from a place to which the way is open, and the normal towards it.
#[cold]
pub(super) fn culprit(
    from: &Placed<'_>,
    to: &Placed<'_>,
    around: &Neighbourhood<'_>,
) -> Option<Touch> {
    let crossed = || crossing(from, to, around);
    let (obstacle, (_, normal)) = overlapped(to, Some(from), around).or_else(crossed)?;
    Some(Touch { obstacle, normal: normal.rounded() })
}

#[inline]
fn overlapped(
    body: &Placed<'_>,
    from: Option<&Placed<'_>>,
    around: &Neighbourhood<'_>,
) -> Option<(Obstacle, Fault)> {
    let mut found = None;
    around.visit(
        body,
        DVec2::ZERO,
        #[inline(always)]
        |obstacle, solid, limit| {
            let fault = match *solid {
                Solid::Box(wall) if body.is_upright() => boxes::overlap(body, wall),
                Solid::OneWay(ref one_way) if body.is_thin() && lies_on(body, from, one_way) => {
                    Some((0.0, one_way.inward.into()))
                }
                // Deeper than rounding, it has come in from behind.
                Solid::OneWay(ref one_way) => from
                    .and_then(|from| slip_through(from, body, one_way, around.heading))
                    .filter(|&(depth, _)| depth <= ROUNDING_DEPTH * f64::from(body.slack)),
                _ => overlap_any(body, solid.view()),
            };
            if let (Some(fault), None) = (fault, found) {
                (found, *limit) = (Some((obstacle, fault)), Limit::NOTHING);
            }
        },
    );
    found
}

/// A thin body can be rounded to the far side of a wall.
#[inline(never)]
pub(super) fn crossing(
    from: &Placed<'_>,
    to: &Placed<'_>,
    around: &Neighbourhood<'_>,
) -> Option<(Obstacle, Fault)> {
    // A body's ends are rounded apart, so each may move by a little more than its position.
    let ([a, b], [next_a, next_b]) = (from.ends(), to.ends());
    let (first, second) = (reaching(a, next_a), reaching(b, next_b));
    if from.is_upright() {
        let forwards = |axis: usize| to.position.on(axis) > from.position.on(axis);
        let leading = |axis: usize| if forwards(axis) { second } else { first }.on(axis);
        return blocker(from, DVec2 { x: leading(0), y: leading(1) }, around);
    }
    blocker(from, first, around).or_else(|| blocker(from, second, around))
}

/// The motion between two points. It is never rounded so that it stops at zero short of the end.
fn reaching(from: Vec2, to: Vec2) -> DVec2 {
    let [x, y] = [0, 1].map(|axis| {
        let (from, to) = (f64::from(from.on(axis)), f64::from(to.on(axis)));
        let is_short = to - from == -from && to * from < 0.0;
        (to - from) * if is_short { 1.0 + 4.0 * f64::EPSILON } else { 1.0 }
    });
    DVec2 { x, y }
}

#[inline]
fn blocker(
    from: &Placed<'_>,
    motion: DVec2,
    around: &Neighbourhood<'_>,
) -> Option<(Obstacle, Fault)> {
    let mut found = faces::Faces::NONE;
    let is_blocked =
        motion != DVec2::ZERO && found.find(from, faces::Leg::new(motion, 1.0), around);
    let &(Face { normal, .. }, obstacle) = found.list().first().filter(|_| is_blocked)?;
    Some((obstacle, (motion.dot(normal) * (1.0 - found.time), normal)))
}

#[inline(never)]
fn overlap_any(body: &Placed<'_>, wall: View<'_>) -> Option<Fault> {
    is_in(body, wall).then(|| nearest(body, wall)).map(|(depth, normal)| (depth.max(0.0), normal))
}

/// Whether a body overlaps a wall. For a thin body, a touch counts.
#[inline]
pub(super) fn is_in(body: &Placed<'_>, wall: View<'_>) -> bool {
    match wall {
        View::Aabb(wall) if body.is_upright() => boxes::overlap(body, wall).is_some(),
        _ if body.is_thin() => any_overlap(body.view(), wall),
        _ => penetrates(body.view(), wall),
    }
}

/// The depth is negative for a gap. Inside a concave polygon, it does not matter.
fn nearest(body: &Placed<'_>, wall: View<'_>) -> Fault {
    let mut deepest = (f64::NEG_INFINITY, DVec2::X);
    Couple::for_each(body.view(), wall, (f64::from(body.slack), 0.0), |couple| {
        let (gap, normal) = couple.gap(DVec2::ZERO);
        deepest = if -gap > deepest.0 { (-gap, normal) } else { deepest };
    });
    deepest
}

/// Whether a body touches a one-way face from outside.
#[inline(never)]
pub(super) fn lies_on(body: &Placed<'_>, from: Option<&Placed<'_>>, one_way: &OneWay) -> bool {
    let is_outside = |body: &Placed<'_>| one_way.is_before(body.view().bounds());
    is_outside(body)
        && from.is_none_or(is_outside)
        && any_overlap(body.view(), View::Aabb(one_way.face))
}

/// How deep a body has gone into a one-way face from outside. Once in, it would be let through.
#[inline(never)]
fn slip_through(
    from: &Placed<'_>,
    to: &Placed<'_>,
    one_way: &OneWay,
    heading: DVec2,
) -> Option<Fault> {
    let overlap = |body: &Placed<'_>| match body.is_upright() {
        true => boxes::overlap(body, one_way.face),
        false => overlap_any(body, View::Aabb(one_way.face)),
    };
    // Right at the face's end, a slanted thin body would lose its side.
    let (face, pad) = (View::Aabb(one_way.face), to.pad());
    let is_at_end = to.is_thin() && !to.is_upright() && nearest(to, face).0.abs() <= pad;
    let arrival = is_at_end.then(|| nearest(from, face)).filter(|&(depth, _)| depth < -pad);
    let (depth, normal) = arrival.map(|(_, normal)| (pad, normal)).or_else(|| overlap(to))?;
    let inward = DVec2::from(one_way.inward);
    // Near the face's end, the shortest way out may lead along it.
    let past_the_line = f64::from(one_way.depth_of(to.view().bounds()));
    let is_from_outside = one_way.is_before(from.view().bounds());
    if is_from_outside && past_the_line <= ROUNDING_DEPTH * f64::from(to.slack) {
        return Some((past_the_line, inward));
    }
    let was_out = || overlap(from).is_none_or(|(depth, _)| depth == 0.0);
    // A thin body that grazes the end on its way out may have no room beside it.
    let is_leaving = to.is_thin()
        && heading.dot(inward) < 0.0
        && heading.dot(normal) <= GLANCING * heading.taxicab();
    (depth > 0.0 && normal.dot(inward) > GLANCING && !is_leaving && was_out())
        .then_some((depth, normal))
}

/// Whether a short step takes a body into a one-way face from outside.
pub(super) fn slips(from: &Placed<'_>, to: &Placed<'_>, around: &Neighbourhood<'_>) -> bool {
    slip_depth(from, to, around).is_some()
}

/// The deepest that it is then in one.
fn slip_depth(from: &Placed<'_>, to: &Placed<'_>, around: &Neighbourhood<'_>) -> Option<f64> {
    let mut deepest = None;
    around.visit(to, DVec2::ZERO, |_, solid, _| {
        if let Solid::OneWay(one_way) = solid {
            let depth = slip_through(from, to, one_way, around.heading).map(|(depth, _)| depth);
            deepest = if depth > deepest { depth } else { deepest };
        }
    });
    deepest
}

/// Whether pushes out of other walls have taken a body from `ideal` so deep into a one-way face that it
/// seems to have come from behind.
#[inline(never)]
pub(super) fn is_pushed_through(
    from: &Placed<'_>,
    ideal: DVec2,
    to: &Placed<'_>,
    around: &Neighbourhood<'_>,
) -> bool {
    let is_shallow = |depth: f64| depth <= ROUNDING_DEPTH * f64::from(to.slack);
    slips(from, to, around)
        && slip_depth(from, &from.at(ideal.rounded()), around).is_none_or(is_shallow)
}
