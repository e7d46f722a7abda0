//! The shortest push that separates two convex shapes.

use super::{Measure, Way};
use crate::math::{DVec2, Vec2};
use crate::query::nearest::nearest;
use crate::shape::Core;

/// `turns` are the shapes' [`Core::convex_turn`].
#[inline]
pub(super) fn measure(a: &Core<'_>, b: &Core<'_>, turns: (f64, f64), tolerance: f64) -> Measure {
    let (radius_a, reach) = (f64::from(a.radius), f64::from(a.radius) + f64::from(b.radius));
    // Round shapes mostly overlap by their radii alone, and then the nearest points tell the way.
    if reach > 0.0 {
        let link = nearest(a, b);
        let apart = link.offset.length();
        let normal = link.offset * apart.recip();
        if apart > tolerance
            && a.fold(true, |all, vertex| {
                all & ((DVec2::from(vertex) - link.on_a).dot(normal) < 0.5 * apart)
            })
            && b.fold(true, |all, vertex| {
                all & ((DVec2::from(vertex) - link.on_a).dot(normal) > 0.5 * apart)
            })
        {
            return Measure { depth: reach - apart, normal, point: link.on_a + normal * radius_a };
        }
    }

    let mut way = Way::NONE;
    for edge in a.edges(0..a.len()) {
        way = way.shorter(Way::past(edge, turns.0, b));
    }
    for edge in b.edges(0..b.len()) {
        way = way.shorter(Way::past(edge, turns.1, a).reversed());
    }
    let Way { depth, normal } =
        if way.depth.is_finite() { way } else { Way { depth: 0.0, normal: DVec2::X } };

    // Where two faces lie flat on each other, the point is the middle of what they share.
    let origin = a.vertex(0);
    let (height, (low, high)) = face(a, origin, normal, tolerance);
    let (_, (other_high, other_low)) = face(b, origin, -normal, tolerance);
    let across = f64::midpoint(low.max(-other_low), high.min(-other_high)).max(low).min(high);
    let point = DVec2::from(origin) + normal * (height + radius_a) + normal.left() * across;
    Measure { depth: depth + reach, normal, point }
}

/// How far a ring reaches from `origin` along `normal`, and from where to where across it.
#[inline(always)]
fn face(ring: &Core<'_>, origin: Vec2, normal: DVec2, tolerance: f64) -> (f64, (f64, f64)) {
    let height = ring.fold(f64::NEG_INFINITY, |height, vertex| {
        height.max(DVec2::between(origin, vertex).dot(normal))
    });
    let span = ring.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), vertex| {
        let offset = DVec2::between(origin, vertex);
        let wider = (low.min(normal.cross(offset)), high.max(normal.cross(offset)));
        std::hint::select_unpredictable(
            offset.dot(normal) >= height - tolerance,
            wider,
            (low, high),
        )
    });
    (height, span)
}
