//! The deepest contact on the outlines of shapes that are not both convex.
//!
//! Only the choice of the normal is made here. Any normal gives a true depth, by [`push`].

use super::boxed::Boxed;
use super::{MANY_VERTICES, Measure, Way, push};
use crate::math::predicates::{Edge, Reach};
use crate::math::{DVec2, Vec2};
use crate::query::distance::point_in_both_rings;
use crate::query::exact::{any_edges, bounds_of, cores_touch, within};
use crate::query::nearest::{Link, nearest, nearest_among};
use crate::shape::Core;

pub(super) fn measure(a: &Core<'_>, b: &Core<'_>, penetrates: bool, tolerance: f64) -> Measure {
    let reach = Reach(a.radius, b.radius).sum();
    let apart = (!cores_touch(a, b, Reach::ZERO)).then(|| nearest(a, b));
    let deepest = match apart {
        Some(link) => along(link, reach - link.offset.length()),
        None => {
            let (in_a, in_b) = (deepest_vertex(a, b, tolerance), deepest_vertex(b, a, tolerance));
            let depth = |link: &Link| link.offset.length();
            let link = in_a
                .map(Link::reversed)
                .into_iter()
                .chain(in_b)
                .max_by(|p, q| depth(p).total_cmp(&depth(q)));
            link.and_then(|link| along(Link { offset: -link.offset, ..link }, reach + depth(&link)))
        }
    };
    let Measure { depth, normal, point } = deepest.unwrap_or_else(|| {
        let point = point_in_both_rings(a, b).map_or_else(|| nearest(a, b).on_a, DVec2::from);
        Measure { depth: 0.0, normal: shallowest_edge(a, b, tolerance).normal, point }
    });
    let depth = if penetrates { push::to_clear(a, b, normal, depth, tolerance) } else { 0.0 };
    Measure { depth, normal, point: point + normal * f64::from(a.radius) }
}

fn along(link: Link, depth: f64) -> Option<Measure> {
    Some(Measure { depth, normal: link.offset.unit()?, point: link.on_a })
}

/// The way out for the vertex of `guest` that lies deepest inside `host`.
///
/// A vertex does not count if its way out leads on along its own point: it would drag the rest of
/// its shape in behind it.
fn deepest_vertex(host: &Core<'_>, guest: &Core<'_>, tolerance: f64) -> Option<Link> {
    let (bounds, mut deepest) = (host.bounds(), None);
    let mut least = tolerance;
    let boxed =
        if host.len().min(guest.len()) > MANY_VERTICES { Some(&Boxed::new(host)) } else { None };
    let way_out = |at: Vec2| match boxed {
        Some(boxed) => boxed.winds_around(at).then(|| nearest_among(&Core::point(at), host, boxed)),
        None => host.winds_around(at).then(|| nearest(&Core::point(at), host)),
    };
    for index in 0..guest.len() {
        let vertex = guest.vertex(index);
        if bounds.min.all_le(vertex)
            && vertex.all_le(bounds.max)
            && let Some(link) = way_out(vertex)
        {
            let away_from =
                |neighbour: Vec2| DVec2::between(neighbour, vertex).unit().unwrap_or_default();
            let tip = guest.neighbours(index).map(away_from);
            if link.offset.length() > least && (tip[0] + tip[1]).dot(link.offset) <= tolerance {
                (least, deepest) = (link.offset.length(), Some(link));
            }
        }
    }
    deepest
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
