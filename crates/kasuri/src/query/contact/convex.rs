//! The shortest push that separates two convex shapes.

use super::{Measure, Way};
use crate::math::predicates::Edge;
use crate::math::{DVec2, Vec2};
use crate::query::nearest::nearest;
use crate::shape::Core;

/// Between rings that both have more vertices, it pays to avoid a pass over one for each vertex of the other.
const MANY_VERTICES: usize = 32;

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

    let way = match a.len().min(b.len()) > MANY_VERTICES {
        true => shortest_among_many(a, b, turns),
        false => shortest(a, b, turns),
    };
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

#[inline(always)]
fn shortest(a: &Core<'_>, b: &Core<'_>, turns: (f64, f64)) -> Way {
    let mut way = Way::NONE;
    for edge in a.edges(0..a.len()) {
        way = way.shorter(Way::past(edge, turns.0, b));
    }
    for edge in b.edges(0..b.len()) {
        way = way.shorter(Way::past(edge, turns.1, a).reversed());
    }
    way
}

/// The same as [`shortest`], with a pass over the other ring only for the edges that may win.
#[inline(never)]
fn shortest_among_many(a: &Core<'_>, b: &Core<'_>, turns: (f64, f64)) -> Way {
    let hopes = || {
        let of_a = least_depths(a, turns.0, b).map(|(depth, edge)| (depth, edge, false));
        of_a.chain(least_depths(b, turns.1, a).map(|(depth, edge)| (depth, edge, true)))
    };
    let measure = |(_, edge, is_b): (f64, Edge, bool)| match is_b {
        true => Way::past(edge, turns.1, a).reversed(),
        false => Way::past(edge, turns.0, b),
    };
    let likeliest = hopes().min_by(|p, q| p.0.total_cmp(&q.0)).map_or(Way::NONE, measure);
    hopes().fold(
        likeliest,
        |best, hope| if hope.0 > best.depth { best } else { best.shorter(measure(hope)) },
    )
}

/// For each edge, a depth that the way past it has at least. It is that of one vertex of `guest`, which
/// follows the deepest round the ring.
fn least_depths(host: &Core<'_>, turn: f64, guest: &Core<'_>) -> impl Iterator<Item = (f64, Edge)> {
    let mut deepest = 0;
    host.edges(0..host.len()).filter_map(move |edge| {
        let normal = Way::normal_past(edge, turn)?;
        let depth = |index: usize| Way::behind(edge, normal, guest.vertex(index));
        for step in [1, guest.len() - 1] {
            // It crosses level vertices, but goes at most once round.
            for _ in 0..guest.len() {
                let next = (deepest + step) % guest.len();
                if depth(next) < depth(deepest) {
                    break;
                }
                deepest = next;
            }
        }
        Some((depth(deepest), edge))
    })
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

#[cfg(test)]
mod tests {
    use crate::seed::seeded;
    use rand::Rng;

    use super::*;
    use crate::math::{Pose, Rotation};
    use crate::shape::{Polygon, View};

    #[test]
    fn skipping_edges_changes_no_way() {
        let mut rng = seeded(2);
        for round in 0..200 {
            let [a, b] = [(); 2].map(|()| {
                let (count, repeats) = (rng.random_range(3..90), rng.random_range(1..3));
                let step = if rng.random() { 360.0 } else { -360.0 } / count as f32;
                let corner = |index: usize| {
                    let way = Rotation::from_degrees(step * (index / repeats) as f32).direction();
                    [way.x * 9.0, way.y * 5.0]
                };
                // Every other round is symmetric, and so full of ties.
                let [x, angle] = [(); 2].map(|()| (round % 2) as f32 * rng.random_range(0.0..9.0));
                let oval = Polygon::new((0..count * repeats).map(corner)).unwrap();
                oval.placed(Pose::new([x, 0.0], angle))
            });
            let [a, b] = [&a, &b].map(|oval| Core::of(View::of(oval)).unwrap());
            let turns = (a.turn(), b.turn());
            let ways = [shortest, shortest_among_many].map(|find| find(&a, &b, turns));
            assert!((ways[0].depth, ways[0].normal) == (ways[1].depth, ways[1].normal), "{ways:?}");
        }
    }
}
