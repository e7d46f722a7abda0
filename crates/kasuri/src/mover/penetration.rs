//! Penetration checks: whether a position is inside a wall, or across one because of rounding.

use super::body::PlacedBody;
use super::obstacles::NearbyObstacles;
use super::sweep::{ContactFace, aabb};
use super::tolerances::{GLANCING_COSINE, ROUNDING_DEPTH};
use super::{Obstacle, Touch, snap, sweep};
use crate::math::{DVec2, Vec2};
use crate::query::{BodyWallPair, any_overlap, penetrates};
use crate::shape::ShapeRef;
use crate::tiles::{OneWay, SearchLimit, Solid};

/// A penetration depth, and the normal from the body.
type Violation = (f64, DVec2);

/// The first penetration at a position. If the body comes straight `from` another position, this
/// includes walls that it has crossed by rounding alone.
#[inline]
pub(super) fn violation(
    body: &PlacedBody<'_>,
    from: Option<&PlacedBody<'_>>,
    around: &NearbyObstacles<'_>,
) -> Option<Violation> {
    if let Some(from) = from.filter(|from| from.is_zero_area() || body.is_zero_area())
        && let Some((_, violation)) = crossing(from, body, around)
    {
        return Some(violation);
    }
    overlapped(body, from, around).map(|(_, violation)| violation)
}

/// Whether a body at rest overlaps an obstacle. Unlike [`violation`], this does not measure the penetration.
#[inline]
pub(super) fn is_in_any(body: &PlacedBody<'_>, around: &NearbyObstacles<'_>) -> bool {
    let mut found = false;
    around.visit(
        body,
        DVec2::ZERO,
        #[inline(always)]
        |_, solid, limit| {
            found |= match *solid {
                Solid::Box(wall) if body.is_axis_aligned() => aabb::overlap(body, wall).is_some(),
                Solid::OneWay(ref one_way) => body.is_zero_area() && lies_on(body, one_way),
                _ => is_in(body, solid.view()),
            };
            if found {
                *limit = SearchLimit::NOTHING;
            }
        },
    );
    found
}

/// The obstacle that keeps a body from a position although the path there is open, and the normal
/// towards it.
#[cold]
pub(super) fn blocker(
    from: &PlacedBody<'_>,
    to: &PlacedBody<'_>,
    around: &NearbyObstacles<'_>,
) -> Option<Touch> {
    let crossed = || crossing(from, to, around);
    let (obstacle, (_, normal)) = overlapped(to, Some(from), around).or_else(crossed)?;
    Some(Touch { obstacle, normal: normal.rounded() })
}

#[inline]
fn overlapped(
    body: &PlacedBody<'_>,
    from: Option<&PlacedBody<'_>>,
    around: &NearbyObstacles<'_>,
) -> Option<(Obstacle, Violation)> {
    let mut found = None;
    around.visit(
        body,
        DVec2::ZERO,
        #[inline(always)]
        |obstacle, solid, limit| {
            let violation = match *solid {
                Solid::Box(wall) if body.is_axis_aligned() => aabb::overlap(body, wall),
                Solid::OneWay(ref one_way)
                    if body.is_zero_area()
                        && lies_on(body, one_way)
                        && from.is_none_or(|from| !may_land_on(from, body, one_way, around)) =>
                {
                    Some((0.0, one_way.inward.into()))
                }
                // If it is deeper than rounding can explain, the body has come in from behind.
                Solid::OneWay(ref one_way) => from
                    .and_then(|from| slip_through(from, body, one_way, around.heading))
                    .filter(|&(depth, _)| depth <= ROUNDING_DEPTH * f64::from(body.epsilon)),
                _ => overlap_any(body, solid.view()),
            };
            if let (Some(violation), None) = (violation, found) {
                (found, *limit) = (Some((obstacle, violation)), SearchLimit::NOTHING);
            }
        },
    );
    found
}

/// The wall that a zero-area body has crossed by rounding, if any.
#[inline(never)]
pub(super) fn crossing(
    from: &PlacedBody<'_>,
    to: &PlacedBody<'_>,
    around: &NearbyObstacles<'_>,
) -> Option<(Obstacle, Violation)> {
    // A body's ends are rounded separately, so each may move slightly more than its position.
    let ([a, b], [next_a, next_b]) = (from.ends(), to.ends());
    let (first, second) = (reaching(a, next_a), reaching(b, next_b));
    if from.is_axis_aligned() {
        let forwards = |axis: usize| to.position.on(axis) > from.position.on(axis);
        let leading = |axis: usize| if forwards(axis) { second } else { first }.on(axis);
        return first_crossed(from, DVec2 { x: leading(0), y: leading(1) }, around);
    }
    first_crossed(from, first, around).or_else(|| first_crossed(from, second, around))
}

/// The motion between two points. If `to` is just across zero and the subtraction loses that, the
/// motion is lengthened so that it still crosses zero.
fn reaching(from: Vec2, to: Vec2) -> DVec2 {
    let [x, y] = [0, 1].map(|axis| {
        let (from, to) = (f64::from(from.on(axis)), f64::from(to.on(axis)));
        let is_short = to - from == -from && to * from < 0.0;
        (to - from) * if is_short { 1.0 + 4.0 * f64::EPSILON } else { 1.0 }
    });
    DVec2 { x, y }
}

#[inline]
fn first_crossed(
    from: &PlacedBody<'_>,
    motion: DVec2,
    around: &NearbyObstacles<'_>,
) -> Option<(Obstacle, Violation)> {
    let mut found = sweep::ContactFaces::NONE;
    let is_blocked =
        motion != DVec2::ZERO && found.find(from, sweep::Substep::new(motion, 1.0), around);
    let &(ContactFace { normal, .. }, obstacle) = found.list().first().filter(|_| is_blocked)?;
    Some((obstacle, (motion.dot(normal) * (1.0 - found.time), normal)))
}

#[inline(never)]
fn overlap_any(body: &PlacedBody<'_>, wall: ShapeRef<'_>) -> Option<Violation> {
    is_in(body, wall).then(|| deepest(body, wall)).map(|(depth, normal)| (depth.max(0.0), normal))
}

/// Whether a body overlaps a wall. For a zero-area body, a touch counts.
#[inline]
pub(super) fn is_in(body: &PlacedBody<'_>, wall: ShapeRef<'_>) -> bool {
    match wall {
        ShapeRef::Aabb(wall) if body.is_axis_aligned() => aabb::overlap(body, wall).is_some(),
        _ if body.is_zero_area() => any_overlap(body.view(), wall),
        _ => penetrates(body.view(), wall),
    }
}

/// The depth and normal of the deepest part of a wall. The depth is negative for a gap, and unspecified
/// inside a concave polygon.
fn deepest(body: &PlacedBody<'_>, wall: ShapeRef<'_>) -> Violation {
    let mut deepest = (f64::NEG_INFINITY, DVec2::X);
    BodyWallPair::for_each(body.view(), wall, (f64::from(body.epsilon), 0.0), |pair| {
        let (gap, normal) = pair.gap(DVec2::ZERO);
        deepest = if -gap > deepest.0 { (-gap, normal) } else { deepest };
    });
    deepest
}

/// Whether a body touches a one-way face from outside.
#[inline(never)]
pub(super) fn lies_on(body: &PlacedBody<'_>, one_way: &OneWay) -> bool {
    one_way.is_before(body.view().bounds())
        && any_overlap(body.view(), ShapeRef::Aabb(one_way.face))
}

/// A zero-area body may end on a one-way face only from behind, and only if its next move can step off.
#[cold]
fn may_land_on(
    from: &PlacedBody<'_>,
    to: &PlacedBody<'_>,
    one_way: &OneWay,
    around: &NearbyObstacles<'_>,
) -> bool {
    !one_way.is_before(from.view().bounds())
        && !is_in_any(&snap::pushed(to, (-one_way.inward).into(), 0.0, 0), around)
}

/// How deep a body has entered a one-way face from outside. Once inside, it would be let through.
#[inline(never)]
fn slip_through(
    from: &PlacedBody<'_>,
    to: &PlacedBody<'_>,
    one_way: &OneWay,
    heading: DVec2,
) -> Option<Violation> {
    let overlap = |body: &PlacedBody<'_>| match body.is_axis_aligned() {
        true => aabb::overlap(body, one_way.face),
        false => overlap_any(body, ShapeRef::Aabb(one_way.face)),
    };
    // At the very end of the face, a slanted zero-area body would lose its side.
    let (face, pad) = (ShapeRef::Aabb(one_way.face), to.pad());
    let is_at_end = to.is_zero_area() && !to.is_axis_aligned() && deepest(to, face).0.abs() <= pad;
    let arrival = is_at_end.then(|| deepest(from, face)).filter(|&(depth, _)| depth < -pad);
    let (depth, normal) = arrival.map(|(_, normal)| (pad, normal)).or_else(|| overlap(to))?;
    let inward = DVec2::from(one_way.inward);
    // Near the face's end, the minimum translation may lead along it.
    let past_the_line = f64::from(one_way.depth_of(to.view().bounds()));
    let is_from_outside = one_way.is_before(from.view().bounds());
    if is_from_outside && past_the_line <= ROUNDING_DEPTH * f64::from(to.epsilon) {
        return Some((past_the_line, inward));
    }
    let was_out = || overlap(from).is_none_or(|(depth, _)| depth == 0.0);
    // A zero-area body that grazes the end as it leaves may have no space beside it.
    let is_leaving = to.is_zero_area()
        && heading.dot(inward) < 0.0
        && heading.dot(normal) <= GLANCING_COSINE * heading.l1_norm();
    (depth > 0.0 && normal.dot(inward) > GLANCING_COSINE && !is_leaving && was_out())
        .then_some((depth, normal))
}

/// Whether a short step takes a body into a one-way face from outside.
pub(super) fn slips(
    from: &PlacedBody<'_>,
    to: &PlacedBody<'_>,
    around: &NearbyObstacles<'_>,
) -> bool {
    slip_depth(from, to, around).is_some()
}

/// The maximum depth to which a short step takes a body into a one-way face from outside.
fn slip_depth(
    from: &PlacedBody<'_>,
    to: &PlacedBody<'_>,
    around: &NearbyObstacles<'_>,
) -> Option<f64> {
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
    from: &PlacedBody<'_>,
    ideal: DVec2,
    to: &PlacedBody<'_>,
    around: &NearbyObstacles<'_>,
) -> bool {
    let is_shallow = |depth: f64| depth <= ROUNDING_DEPTH * f64::from(to.epsilon);
    slips(from, to, around)
        && slip_depth(from, &from.at(ideal.rounded()), around).is_none_or(is_shallow)
}
