//! An axis-aligned body against a box, in closed form: a slab test, and a ray against a circle at the
//! corners. Every comparison along an axis is exact.

use std::hint::select_unpredictable;

use super::face::{ContactFace, contact_point};
use crate::math::exact::Polynomial;
use crate::math::float::{fast_max, fast_min, slab};
use crate::math::predicates::{Edge, PointGap, RadiusSum};
use crate::math::{DVec2, Vec2};
use crate::mover::body::PlacedBody;
use crate::mover::tolerances::{CURVE_STEP, FLAT_FRACTION, GRAZE_FRACTION, LINE_ERROR};
use crate::shape::{Aabb, Obb, ObbForm, Segment, ShapeRef};

/// The Minkowski difference: the minimum and maximum shift at which the body's core touches the wall.
#[inline(always)]
fn shifts(body: &PlacedBody<'_>, wall: Aabb) -> (DVec2, DVec2) {
    (DVec2::between(body.core.max, wall.min), DVec2::between(body.core.min, wall.max))
}

#[cfg_attr(not(optimize_for_size), inline(always))]
fn clamped(number: f64, low: f64, high: f64) -> f64 {
    if number < low {
        low
    } else if number > high {
        high
    } else {
        number
    }
}

/// Reports the time before `latest` at which the body would start to penetrate the wall, and the one or
/// two faces. It reports nothing for a body that already penetrates.
#[cfg_attr(not(optimize_for_size), inline(always))]
pub(crate) fn entry(
    body: &PlacedBody<'_>,
    wall: Aabb,
    motion: DVec2,
    latest: f64,
    mut report: impl FnMut(f64, ContactFace),
) {
    debug_assert!(body.is_axis_aligned());
    let ((low, high), radius) = (shifts(body, wall), f64::from(body.radius));
    let times = |axis: usize| {
        let (rate, near, far) = (motion.on(axis), low.on(axis) - radius, high.on(axis) + radius);
        if rate == 0.0 {
            let is_level = (near < 0.0 && far > 0.0)
                || (near <= 0.0 && far >= 0.0 && body.is_zero_area_on(axis));
            return (if is_level { f64::NEG_INFINITY } else { f64::INFINITY }, f64::INFINITY);
        }
        slab(near, far, rate)
    };
    let ((enters_x, leaves_x), (enters_y, leaves_y)) = (times(0), times(1));
    let (axis, enters) = if enters_x > enters_y { (0, enters_x) } else { (1, enters_y) };
    let leaves = fast_min(leaves_x, leaves_y);
    if enters >= latest
        || leaves < 0.0
        || enters > leaves
        || (enters == leaves && !body.is_zero_area())
    {
        return;
    }

    let at = motion * if enters > 0.0 { enters } else { 0.0 };
    let point = |time: f64| {
        let by = (motion * time).rounded();
        contact_point(Aabb { min: body.core.min + by, max: body.core.max + by }, wall)
    };
    let flat = |axis: usize, is_corner: bool| {
        let sign = 1.0_f64.copysign(motion.on(axis));
        let (down, up) = (at.on(1 - axis) - low.on(1 - axis), high.on(1 - axis) - at.on(1 - axis));
        let [left, right] = if (sign > 0.0) == (axis == 0) { [up, down] } else { [down, up] };
        let slide_distances = [left, right]
            .map(|range| if range > CURVE_STEP * radius { range } else { CURVE_STEP * radius });
        ContactFace {
            normal: DVec2::along(axis, sign),
            slide_distances,
            clear_distances: [left + radius, right + radius],
            point: point(enters),
            is_corner,
        }
    };
    // Rounding takes a round body slightly past a seam, and that must not tilt the normal.
    let (aside, past) = (at.on(1 - axis), f64::from(body.epsilon).min(FLAT_FRACTION * radius));
    if radius == 0.0 || (aside >= low.on(1 - axis) - past && aside <= high.on(1 - axis) + past) {
        let is_corner = radius == 0.0 && enters_x == enters_y;
        if enters >= 0.0 {
            report(enters, flat(axis, is_corner));
            if is_corner {
                report(enters, flat(1 - axis, true));
            }
        }
        if enters >= 0.0 || radius == 0.0 {
            return;
        }
    }

    let corner = DVec2 { x: clamped(at.x, low.x, high.x), y: clamped(at.y, low.y, high.y) };
    let (closing, across, speed) = (corner.dot(motion), motion.cross(corner), motion.dot(motion));
    let (gap, discriminant) =
        (corner.dot(corner) - radius * radius, radius * radius * speed - across * across);
    let graze = GRAZE_FRACTION * radius * radius;
    if closing > 0.0 && discriminant > graze * speed && gap > -graze {
        let time = (gap / (closing + discriminant.sqrt())).max(0.0);
        let normal = (corner - motion * time).unit().filter(|_| time < latest);
        let (slide_distances, clear_distances) = ([CURVE_STEP * radius; 2], [f64::INFINITY; 2]);
        normal.into_iter().for_each(|normal| {
            report(
                time,
                ContactFace {
                    normal,
                    slide_distances,
                    clear_distances,
                    point: point(time),
                    is_corner: false,
                },
            )
        });
    }
}

/// How far the body's bounds are in a box along an axis, and the sign of the normal from the body. The depth is
/// positive exactly if they overlap on that axis.
#[cfg_attr(not(optimize_for_size), inline(always))]
fn depth(body: &PlacedBody<'_>, wall: Aabb, axis: usize) -> (f64, f64) {
    let radius = f64::from(body.radius);
    // A coordinate that is almost zero gets lost in a sum, so the other one must cancel the radius first.
    let beyond = |front: Vec2, face: Vec2| {
        let (front, face) = (f64::from(front.on(axis)), f64::from(face.on(axis)));
        match radius - (face - front) {
            0.0 => fast_max((radius - face) + front, (radius + front) - face),
            depth => depth,
        }
    };
    let (forward, back) = (beyond(body.core.max, wall.min), beyond(wall.max, body.core.min));
    if forward < back { (forward, 1.0) } else { (back, -1.0) }
}

/// Whether the bounds of a body with an area at most touch a box.
#[cfg_attr(not(optimize_for_size), inline(always))]
pub(crate) fn is_outside(body: &PlacedBody<'_>, wall: Aabb) -> bool {
    ((depth(body, wall, 0).0 <= 0.0) | (depth(body, wall, 1).0 <= 0.0)) & !body.is_zero_area()
}

/// The body's penetration depth, and the normal from the body. A zero-area body penetrates at depth 0.
#[cfg_attr(not(optimize_for_size), inline(always))]
pub(crate) fn overlap(body: &PlacedBody<'_>, wall: Aabb) -> Option<(f64, DVec2)> {
    let ((low, high), radius) = (shifts(body, wall), f64::from(body.radius));
    let (on_x, on_y) = (depth(body, wall, 0), depth(body, wall, 1));
    let is_in =
        |depth: f64, axis: usize| depth > 0.0 || (depth == 0.0 && body.is_zero_area_on(axis));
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
        PointGap(Edge::new(own, own.max(wall.min).min(wall.max)), RadiusSum(body.radius, 0.0))
            .sign();
    (gap.is_lt() || (gap.is_eq() && body.is_zero_area()))
        .then(|| (radius - corner.length(), corner / corner.length()))
}

/// A quick test that the bounds of a body with an area never enter a box, even if they touch it.
#[cfg_attr(not(optimize_for_size), inline(always))]
pub(crate) fn stays_out(body: &PlacedBody<'_>, wall: Aabb, motion: DVec2) -> bool {
    let ((low, high), radius) = (shifts(body, wall), f64::from(body.radius));
    let on = |axis: usize| {
        (low.on(axis) >= radius) & (motion.on(axis) <= 0.0)
            | (high.on(axis) <= -radius) & (motion.on(axis) >= 0.0)
    };
    (on(0) | on(1)) & !body.is_zero_area()
}

/// A quick test that the bounds of a body with an area never cross the line of a segment, or of the slope of
/// a half tile. With no motion and no radius it is exact, so the bounds may touch the line.
#[cfg_attr(not(optimize_for_size), inline(always))]
pub(crate) fn stays_beside(body: &PlacedBody<'_>, wall: &ShapeRef<'_>, motion: DVec2) -> bool {
    let (line, inside) = match *wall {
        ShapeRef::Segment(Segment { a, b }) => (Edge::new(a, b), None),
        ShapeRef::Obb(Obb { form: ObbForm::Corners { corners: [a, b, c, last], .. } })
            if c == last =>
        {
            (Edge::new(c, a), Some(b))
        }
        _ => return false,
    };
    let (along, Aabb { min, max }) = (line.along(), body.core);
    let height = |point: Vec2| along.cross(DVec2::between(line.start, point));
    let side = inside.map_or_else(|| height(body.core.center()), |inside| -height(inside)).signum();
    let pick =
        |slope: f64, low: f32, high: f32| select_unpredictable(slope * side > 0.0, low, high);
    let nearest = Vec2::new(pick(-along.y, min.x, max.x), pick(along.x, min.y, max.y));
    // These are all multiplied by the line's length.
    let clearance = side * height(nearest) + fast_min(side * along.cross(motion), 0.0)
        - f64::from(body.radius) * along.length();
    let lengths = DVec2::between(line.start, nearest).l1_norm() + f64::from(body.radius);
    let error = LINE_ERROR * along.l1_norm() * lengths;
    let only_touches = || match motion {
        DVec2::ZERO => body.radius == 0.0 && line.side_of(nearest).is_eq(),
        _ => true,
    };
    !body.is_zero_area()
        && along != DVec2::ZERO
        && (clearance > error || clearance >= -error && only_touches())
}
