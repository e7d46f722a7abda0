//! The mover's rules for one-way walls.
//!
//! | Stage | Rule |
//! |---|---|
//! | start | a body that rounding has left just inside a front is [lifted] out |
//! | sweep | a front blocks a body that is not yet in it, except at an end where another face goes on |
//! | snap | rounding must not [take a body in](violation), since it would then be let through |
//! | depenetration | a push must not go through a front, and a body that is in one is not pushed out |

use super::body::PlacedBody;
use super::nearby::NearbyObstacles;
use super::penetration::{self, Violation};
use super::snap;
use super::sweep::{self, ContactFace, aabb};
use super::tolerances::{GLANCING_COSINE, MIN_END_TILT, ONE_WAY_TOLERANCE, ROUNDING_DEPTH};
use crate::math::{DVec2, Vec2};
use crate::query::{OneWay, Separation, any_overlap, penetrates};
use crate::shape::{Aabb, ShapeRef};
use crate::tiles::Solid;

/// How far a body may be inside a front and still count as outside.
#[inline]
fn tolerance(body: &PlacedBody<'_>, around: &NearbyObstacles<'_>) -> f32 {
    ONE_WAY_TOLERANCE * around.scale.max_element() + body.epsilon
}

/// How far a body reaches past a front, and the inward normal there. Behind a round wall, it is infinite.
fn depth(body: &PlacedBody<'_>, wall: &OneWay<'_>) -> Violation {
    wall.depth_past_line(body.view()).unwrap_or_else(|| {
        let (depth, normal) = penetration::deepest_within(body, wall.shape, f64::INFINITY);
        (if wall.is_front(normal) { depth } else { f64::INFINITY }, normal)
    })
}

/// Whether a body is completely outside a front.
pub(super) fn is_before(body: &PlacedBody<'_>, wall: &OneWay<'_>) -> bool {
    depth(body, wall).0 <= 0.0
}

/// Whether a motion takes a body from outside a front towards it.
pub(super) fn is_approached(body: &PlacedBody<'_>, motion: DVec2, wall: &OneWay<'_>) -> bool {
    let (depth, inward) = depth(body, wall);
    depth <= 0.0 && motion.dot(inward) > 0.0
}

/// Whether a body touches a front from outside.
#[inline(never)]
pub(super) fn lies_on(body: &PlacedBody<'_>, wall: &OneWay<'_>) -> bool {
    any_overlap(body.view(), wall.shape) && is_before(body, wall)
}

/// Whether `test` holds for any one-way wall near a body.
fn any_near<'a>(
    body: &PlacedBody<'_>,
    around: &NearbyObstacles<'a>,
    mut test: impl FnMut(&OneWay<'a>) -> bool,
) -> bool {
    let mut found = false;
    if !around.has_no_one_way() {
        around.visit(body, DVec2::ZERO, |_, solid, _| {
            found |= matches!(solid, Solid::OneWay(wall) if test(wall));
        });
    }
    found
}

/// Moves a body that is very slightly inside a front back outside. Shifting the origin can round it that far.
#[inline]
pub(super) fn lifted<'a>(
    body: &PlacedBody<'a>,
    around: &NearbyObstacles<'_>,
) -> Option<PlacedBody<'a>> {
    let (tolerance, mut lift) = (tolerance(body, around), None);
    any_near(&body.widened(tolerance), around, |wall| {
        let (depth, inward) = depth(body, wall);
        if depth > 0.0 && depth <= tolerance.into() {
            // The body must be on the face, and not beside its end.
            let outside =
                DVec2::from(body.position) - inward * (depth + 0.5 * f64::from(body.epsilon));
            let (mut is_on, by) = (false, inward * (2.0 * f64::from(tolerance)));
            entry(&body.at(outside.rounded()), wall, (by, 1.0), around, &mut |_, _| is_on = true);
            lift = Some(outside).filter(|_| is_on).or(lift);
        }
        false
    });
    snap::near(body, lift?, true, around)
}

/// The [sweep](sweep::entry) against a one-way wall.
#[inline(never)]
pub(super) fn entry(
    body: &PlacedBody<'_>,
    wall: &OneWay<'_>,
    (motion, latest): (DVec2, f64),
    around: &NearbyObstacles<'_>,
    report: &mut dyn FnMut(f64, ContactFace),
) {
    let mut report = |time: f64, face: ContactFace| {
        if blocks(body, wall, face.normal, around) {
            report(time, face);
        }
    };
    match wall.shape {
        ShapeRef::Aabb(face) if body.is_axis_aligned() => {
            aabb::entry(body, face, motion, latest, report)
        }
        // From inside one link of a beam, the next would block.
        round if wall.flat().is_none() && penetrates(body.view(), round) => {}
        shape => sweep::enter_any(body, &shape, (motion, latest), true, &mut report),
    }
}

/// Whether a contact with this normal blocks a body. At the end of a face it does not if another face goes on
/// from there into the body, since the body is then passing through that one.
fn blocks(
    body: &PlacedBody<'_>,
    wall: &OneWay<'_>,
    normal: DVec2,
    around: &NearbyObstacles<'_>,
) -> bool {
    let is_at_end = |&(_, inward): &(_, DVec2)| (normal - inward).l1_norm() > MIN_END_TILT;
    let (Some(([a, b], _)), true) = (wall.flat().filter(is_at_end), wall.is_front(normal)) else {
        return wall.is_front(normal);
    };
    let (end, near) =
        (if DVec2::between(a, b).dot(normal) > 0.0 { a } else { b }, tolerance(body, around));
    let leads_in = |other: Vec2| {
        let along = DVec2::between(end, other);
        along.length() > near.into() && along.dot(normal) < -MIN_END_TILT * along.length()
    };
    let mut goes_on = false;
    around.all.search_in(Aabb::around(end, []).grown(near), |_, solid, _| {
        if let Solid::OneWay(other) = solid
            && let Some(([a, b], _)) =
                other.flat().filter(|_| other.direction.dot(wall.direction) > 0.5)
        {
            let is_joined =
                DVec2::between(end, a).projection(DVec2::between(a, b)).1.length() <= near.into();
            goes_on |= is_joined && (leads_in(a) || leads_in(b));
        }
    });
    !goes_on
}

/// How far rounding has taken a body into a front, if it comes straight `from` another position.
#[inline(never)]
pub(super) fn violation(
    body: &PlacedBody<'_>,
    from: Option<&PlacedBody<'_>>,
    wall: &OneWay<'_>,
    around: &NearbyObstacles<'_>,
) -> Option<Violation> {
    if body.is_zero_area() && lies_on(body, wall) {
        // It may end there only from behind, and only if its next move can step off.
        let inward = depth(body, wall).1;
        let is_stuck = || penetration::is_in_any(&snap::pushed(body, -inward, 0.0, 0), around);
        if from.is_none_or(|from| is_before(from, wall) || is_stuck()) {
            return Some((0.0, inward));
        }
    }
    // If it is deeper than rounding can explain, the body has come in from behind.
    slip(from?, body, wall, around.heading).filter(|&(depth, _)| is_shallow(depth, body))
}

fn is_shallow(depth: f64, body: &PlacedBody<'_>) -> bool {
    depth <= ROUNDING_DEPTH * f64::from(body.epsilon)
}

/// How deep a body has entered a front from outside.
fn slip(
    from: &PlacedBody<'_>,
    to: &PlacedBody<'_>,
    wall: &OneWay<'_>,
    heading: DVec2,
) -> Option<Violation> {
    let (overlap, pad) = (|body| penetration::overlap(body, wall.shape), to.pad());
    let deepest = |body| penetration::deepest(body, wall.shape);
    // At the very end of the face, a slanted zero-area body would lose its side.
    let is_at_end = to.is_zero_area() && !to.is_axis_aligned() && deepest(to).0.abs() <= pad;
    let arrival = is_at_end.then(|| deepest(from)).filter(|&(depth, _)| depth < -pad);
    let (overlapped, normal) = arrival.map(|(_, normal)| (pad, normal)).or_else(|| overlap(to))?;
    // Near the face's end, the minimum translation may lead along it.
    let (past_the_line, inward) = depth(to, wall);
    if is_before(from, wall) && is_shallow(past_the_line, to) {
        return Some((past_the_line, inward));
    }
    let was_out = || overlap(from).is_none_or(|(depth, _)| depth == 0.0);
    // A zero-area body that grazes the end as it leaves may have no space beside it.
    let is_leaving = to.is_zero_area()
        && heading.dot(inward) < 0.0
        && heading.dot(normal) <= GLANCING_COSINE * heading.l1_norm();
    let is_front = normal.dot(wall.direction.into()) > GLANCING_COSINE;
    (overlapped > 0.0 && is_front && !is_leaving && was_out()).then_some((overlapped, normal))
}

/// Whether a short step takes a body into a front from outside.
pub(super) fn slips(
    from: &PlacedBody<'_>,
    to: &PlacedBody<'_>,
    around: &NearbyObstacles<'_>,
) -> bool {
    any_near(to, around, |wall| slip(from, to, wall, around.heading).is_some())
}

/// Whether pushes out of other walls have taken a body from `ideal` so deep into a front that it seems to
/// have come from behind.
#[inline(never)]
pub(super) fn is_pushed_through(
    from: &PlacedBody<'_>,
    ideal: DVec2,
    to: &PlacedBody<'_>,
    around: &NearbyObstacles<'_>,
) -> bool {
    slips(from, to, around) && {
        let unpushed = &from.at(ideal.rounded());
        let is_deep = |(depth, _): Violation| !is_shallow(depth, to);
        !any_near(unpushed, around, |wall| {
            slip(from, unpushed, wall, around.heading).is_some_and(is_deep)
        })
    }
}

/// Whether a step takes a body that lies on a front into it.
pub(super) fn is_crossed(
    from: &PlacedBody<'_>,
    to: &PlacedBody<'_>,
    around: &NearbyObstacles<'_>,
) -> bool {
    any_near(from, around, |wall| lies_on(from, wall) && !is_before(to, wall))
}

/// The separation from which a push must not go through a one-way wall, or `None` if the wall blocks no push.
/// `measured` is the body's separation from its shape, and `noise` is the error of that.
pub(super) fn blocks_push_from(
    body: &PlacedBody<'_>,
    wall: &OneWay<'_>,
    (measured, noise): (Separation, f64),
    around: &NearbyObstacles<'_>,
) -> Option<Separation> {
    let (depth, inward) = depth(body, wall);
    if depth <= tolerance(body, around).into() {
        let on_front = Separation { distance: -depth, normal: -inward };
        return Some(if measured.distance <= noise { on_front } else { measured });
    }
    // A body can rest on the end of a face, and reach past its line.
    let is_at_end = -measured.normal.dot(wall.direction.into()) > GLANCING_COSINE
        && measured.distance >= -2.0 * noise
        && blocks(body, wall, -measured.normal, around);
    is_at_end.then_some(measured)
}
