//! An upright body against a box, in closed form. Along an axis, every comparison is exact.

use super::faces::{CURVE_STEP, Face, LEVEL};
use super::placed::Placed;
use crate::math::DVec2;
use crate::math::exact::Polynomial;
use crate::math::order::lesser;
use crate::math::predicates::{Edge, PointGap, Reach};
use crate::shape::Aabb;

/// A curve that is entered by less than this share of its squared radius is only grazed.
const GRAZE: f64 = 1e-12;

/// The shifts at which the body's core meets the wall run from the first to the second.
#[inline(always)]
fn shifts(body: &Placed<'_>, wall: Aabb) -> (DVec2, DVec2) {
    (DVec2::between(body.core.max, wall.min), DVec2::between(body.core.min, wall.max))
}

#[inline(always)]
fn clamped(number: f64, low: f64, high: f64) -> f64 {
    if number < low {
        low
    } else if number > high {
        high
    } else {
        number
    }
}

/// Reports when the body would come to overlap the wall before `latest`, and the one or two faces.
/// It reports nothing for one that overlaps it already.
#[inline(always)]
pub(super) fn entry(
    body: &Placed<'_>,
    wall: Aabb,
    motion: DVec2,
    latest: f64,
    mut report: impl FnMut(f64, Face),
) {
    let ((low, high), radius) = (shifts(body, wall), f64::from(body.radius));
    let times = |axis: usize| {
        let (rate, near, far) = (motion.on(axis), low.on(axis) - radius, high.on(axis) + radius);
        if rate == 0.0 {
            let is_level =
                (near < 0.0 && far > 0.0) || (near <= 0.0 && far >= 0.0 && body.is_thin_on(axis));
            return (if is_level { f64::NEG_INFINITY } else { f64::INFINITY }, f64::INFINITY);
        }
        if rate > 0.0 { (near / rate, far / rate) } else { (far / rate, near / rate) }
    };
    let ((enters_x, leaves_x), (enters_y, leaves_y)) = (times(0), times(1));
    let (axis, enters) = if enters_x > enters_y { (0, enters_x) } else { (1, enters_y) };
    let leaves = lesser(leaves_x, leaves_y);
    if enters >= latest || leaves < 0.0 || enters > leaves || (enters == leaves && !body.is_thin())
    {
        return;
    }

    let at = motion * if enters > 0.0 { enters } else { 0.0 };
    let flat = |axis: usize, is_tied: bool| {
        let sign = 1.0_f64.copysign(motion.on(axis));
        let (down, up) = (at.on(1 - axis) - low.on(1 - axis), high.on(1 - axis) - at.on(1 - axis));
        let [left, right] = if (sign > 0.0) == (axis == 0) { [up, down] } else { [down, up] };
        let ranges = [left, right]
            .map(|range| if range > CURVE_STEP * radius { range } else { CURVE_STEP * radius });
        Face {
            normal: DVec2::along(axis, sign),
            ranges,
            passes: [left + radius, right + radius],
            is_tied,
        }
    };
    // Rounding takes a round body a little past a seam, which must not tilt the normal there.
    let (aside, past) = (at.on(1 - axis), f64::from(body.slack).min(LEVEL * radius));
    if radius == 0.0 || (aside >= low.on(1 - axis) - past && aside <= high.on(1 - axis) + past) {
        let is_tied = radius == 0.0 && enters_x == enters_y;
        if enters >= 0.0 {
            report(enters, flat(axis, is_tied));
            if is_tied {
                report(enters, flat(1 - axis, true));
            }
        }
        if enters >= 0.0 || radius == 0.0 {
            return;
        }
    }

    let corner = DVec2 { x: clamped(at.x, low.x, high.x), y: clamped(at.y, low.y, high.y) };
    let (closing, across, speed) = (corner.dot(motion), motion.cross(corner), motion.dot(motion));
    let (gap, room) =
        (corner.dot(corner) - radius * radius, radius * radius * speed - across * across);
    let graze = GRAZE * radius * radius;
    if closing > 0.0 && room > graze * speed && gap > -graze {
        let time = (gap / (closing + room.sqrt())).max(0.0);
        let normal = (corner - motion * time).unit().filter(|_| time < latest);
        let (ranges, passes) = ([CURVE_STEP * radius; 2], [f64::INFINITY; 2]);
        normal
            .into_iter()
            .for_each(|normal| report(time, Face { normal, ranges, passes, is_tied: false }));
    }
}

/// How deep the body is in the wall, and the normal from the body. A thin one is in at depth 0.
#[inline(always)]
pub(super) fn overlap(body: &Placed<'_>, wall: Aabb) -> Option<(f64, DVec2)> {
    let ((low, high), radius) = (shifts(body, wall), f64::from(body.radius));
    let depth = |axis: usize| {
        let (forward, back) = (radius - low.on(axis), radius + high.on(axis));
        if forward < back { (forward, 1.0) } else { (back, -1.0) }
    };
    let (on_x, on_y) = (depth(0), depth(1));
    let is_in = |depth: f64, axis: usize| depth > 0.0 || (depth == 0.0 && body.is_thin_on(axis));
    if !(is_in(on_x.0, 0) && is_in(on_y.0, 1)) {
        return None;
    }
    let corner = DVec2 { x: clamped(0.0, low.x, high.x), y: clamped(0.0, low.y, high.y) };
    if corner.x == 0.0 || corner.y == 0.0 {
        return Some(if on_x.0 < on_y.0 {
            (on_x.0, DVec2::along(0, on_x.1))
        } else {
            (on_y.0, DVec2::along(1, on_y.1))
        });
    }
    let own = wall.min.max(body.core.min).min(body.core.max);
    let gap =
        PointGap(Edge::new(own, own.max(wall.min).min(wall.max)), Reach(body.radius, 0.0)).sign();
    (gap.is_lt() || (gap.is_eq() && body.is_thin()))
        .then(|| (radius - corner.length(), corner / corner.length()))
}
