//! The normal and the point of a pure touch between shapes that are not both convex.

use super::{Measure, Way};
use crate::math::DVec2;
use crate::math::predicates::{Edge, Reach};
use crate::query::distance::point_in_both_rings;
use crate::query::exact::{any_edges, bounds_of, cores_touch, within};
use crate::query::nearest::nearest;
use crate::shape::Core;

pub(super) fn touch(a: &Core<'_>, b: &Core<'_>, tolerance: f64) -> Measure {
    let apart = (!cores_touch(a, b, Reach::ZERO)).then(|| nearest(a, b));
    let by_radii = apart.and_then(|link| Some((link.offset.unit()?, link.on_a)));
    let (normal, point) = by_radii.unwrap_or_else(|| {
        let point = point_in_both_rings(a, b).map_or_else(|| nearest(a, b).on_a, DVec2::from);
        (shallowest_edge(a, b, tolerance).normal, point)
    });
    Measure { depth: 0.0, normal, point: point + normal * f64::from(a.radius) }
}

/// Of the edges that meet the other outline, or of all if none does, the one that the other shape
/// reaches least far behind.
fn shallowest_edge(a: &Core<'_>, b: &Core<'_>, tolerance: f64) -> Way {
    let (turn_a, turn_b) = (a.turn(), b.turn());
    let mut best = Way::NONE;
    for (host, turn, guest, is_b) in [(a, turn_a, b, false), (b, turn_b, a, true)] {
        let bounds = guest.bounds();
        let is_near = |&edge: &Edge| within(tolerance)(bounds_of(edge), bounds);
        for edge in host.edges(0..host.len()).filter(is_near) {
            let way = Way::past(edge, turn, guest);
            if way.depth <= best.depth && meets(edge, guest, tolerance) {
                best = best.shorter(if is_b { way.reversed() } else { way });
            }
        }
    }
    if best.depth.is_finite() {
        return best;
    }
    // One lies wholly inside the other, and leaves where the outlines are nearest.
    Way { depth: 0.0, normal: (-nearest(a, b).offset).unit().unwrap_or(DVec2::X) }
}

fn meets(edge: Edge, ring: &Core<'_>, tolerance: f64) -> bool {
    any_edges(&Core::segment(edge), ring, within(tolerance), |own, other| {
        own.comes_near(other, Reach::ZERO)
    })
}
