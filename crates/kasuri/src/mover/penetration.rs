//! Penetration checks: whether a position is inside a wall, or across one because of rounding.

use super::body::PlacedBody;
use super::nearby::NearbyObstacles;
use super::sweep::{ContactFace, aabb};
use super::{Obstacle, Touch, one_way, sweep};
use crate::math::{DVec2, Vec2};
use crate::query::{BodyWallPair, ConvexParts, any_overlap, penetrates};
use crate::shape::ShapeRef;
use crate::tiles::{SearchLimit, Solid};

/// A penetration depth, and the normal from the body.
pub(super) type Violation = (f64, DVec2);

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
            found |= match solid {
                Solid::OneWay(wall) => body.is_zero_area() && one_way::lies_on(body, wall),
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
    time: f64,
    around: &NearbyObstacles<'_>,
) -> Option<Touch> {
    let crossed = || crossing(from, to, around);
    let (obstacle, (_, normal)) = overlapped(to, Some(from), around).or_else(crossed)?;
    let point = ConvexParts::of_convex(from.view())?.support(Vec2::ZERO, normal).rounded();
    Some(Touch { obstacle, normal: normal.rounded(), point, time: time as f32 })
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
            let violation = match solid {
                Solid::OneWay(wall) => one_way::violation(body, from, wall, around),
                _ => overlap(body, solid.view()),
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

/// How deep a body is in a wall. For a zero-area body, a touch counts.
#[cfg_attr(not(optimize_for_size), inline(always))]
pub(super) fn overlap(body: &PlacedBody<'_>, wall: ShapeRef<'_>) -> Option<Violation> {
    match wall {
        ShapeRef::Aabb(wall) if body.is_axis_aligned() => aabb::overlap(body, wall),
        ShapeRef::Aabb(wall) if aabb::is_outside(body, wall) => None,
        _ if aabb::stays_beside(body, &wall, DVec2::ZERO) => None,
        _ => overlap_any(body, &wall).map(|known| known.unwrap_or_else(|| deepest(body, wall))),
    }
    .map(|(depth, normal)| (depth.max(0.0), normal))
}

/// Whether a body overlaps a wall. For a zero-area body, a touch counts.
#[cfg_attr(not(optimize_for_size), inline(always))]
pub(super) fn is_in(body: &PlacedBody<'_>, wall: ShapeRef<'_>) -> bool {
    match wall {
        ShapeRef::Aabb(wall) if body.is_axis_aligned() => aabb::overlap(body, wall).is_some(),
        ShapeRef::Aabb(wall) if aabb::is_outside(body, wall) => false,
        _ => !aabb::stays_beside(body, &wall, DVec2::ZERO) && overlap_any(body, &wall).is_some(),
    }
}

/// Decides an overlap, and gives its depth too if a closed form has found that.
#[inline(never)]
fn overlap_any(body: &PlacedBody<'_>, wall: &ShapeRef<'_>) -> Option<Option<Violation>> {
    let view = body.view();
    let exact =
        || if body.is_zero_area() { any_overlap(view, *wall) } else { penetrates(view, *wall) };
    match BodyWallPair::closed_gap(&view, wall) {
        Some((gap, normal, error)) => {
            (gap < -error || gap <= error && exact()).then_some(Some((-gap, normal)))
        }
        None => exact().then_some(None),
    }
}

/// The depth and normal of the deepest part of a wall that a body touches. The depth is negative for a gap,
/// and unspecified inside a concave polygon.
#[inline]
pub(super) fn deepest(body: &PlacedBody<'_>, wall: ShapeRef<'_>) -> Violation {
    deepest_within(body, wall, body.epsilon.into())
}

/// The same as [`deepest`], among the parts within a distance.
#[inline(never)]
pub(super) fn deepest_within(body: &PlacedBody<'_>, wall: ShapeRef<'_>, reach: f64) -> Violation {
    let mut deepest = (f64::NEG_INFINITY, DVec2::X);
    BodyWallPair::for_each(&body.view(), &wall, (reach, 0.0), &mut |pair| {
        let (gap, normal) = pair.gap();
        deepest = if -gap > deepest.0 { (-gap, normal) } else { deepest };
    });
    deepest
}
