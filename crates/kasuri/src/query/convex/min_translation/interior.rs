//! The inside of a concave polygon, which its edges leave out.

use super::frontier::Frontier;
use super::parts::ConvexParts;
use super::polygon::{ConvexPolygon, HalfPlane, clip_segment};
use crate::math::predicates::Edge;
use crate::math::{DVec2, Vec2};
use crate::query::convex::decompose::Decomposition;
use crate::query::convex::max_separation::AxisGap;
use crate::query::convex::pair::ConvexPair;
use crate::query::convex::primitive::Piece;
use crate::query::convex::tolerances::BESIDE;
use crate::query::edge_tree::{AabbDifference, best_edges};
use crate::shape::{Aabb, RoundedPolygon};

/// A point inside a polygon is looked for beside the longest of its first edges, up to this number.
const MAX_PROBED_EDGES: usize = 64;

/// A point of a shape, as an offset from an `f32` point, so that it is as precise far from the origin.
#[derive(Clone, Copy)]
pub(super) struct AnchoredPoint {
    pub(super) anchor: Vec2,
    pub(super) offset: DVec2,
}

impl AnchoredPoint {
    fn moved(self, by: DVec2) -> Self {
        Self { offset: self.offset + by, ..self }
    }

    fn to(self, vertex: Vec2) -> DVec2 {
        DVec2::between(self.anchor, vertex) - self.offset
    }

    fn to_edge(self, edge: Edge) -> DVec2 {
        self.to(edge.start).foot(edge.along(), self.to(edge.end))
    }

    /// The offset to the nearest point of a ring, if it is more than `clearance` inside that.
    fn exit_from(self, ring: &RoundedPolygon<'_>, clearance: f64) -> Option<DVec2> {
        let is_inside = ring.winds(
            DVec2::from(self.anchor) + self.offset,
            |vertex| self.to(vertex).y <= 0.0,
            |edge| self.to(edge.start).cross(edge.along()).total_cmp(&0.0),
        );
        let mut nearest = is_inside.then_some((f64::INFINITY, DVec2::ZERO))?;
        let rank = |nearest: &(f64, DVec2), bounds: Aabb| {
            Some(self.to_box(bounds).distance_to(DVec2::ZERO)).filter(|&apart| apart < nearest.0)
        };
        best_edges(ring, &mut nearest, rank, |nearest, edge| {
            let offset = self.to_edge(edge);
            *nearest =
                if offset.length() < nearest.0 { (offset.length(), offset) } else { *nearest };
        });
        (nearest.0 > clearance).then_some(nearest.1)
    }

    fn to_box(self, bounds: Aabb) -> AabbDifference {
        AabbDifference::between(Aabb::around(self.anchor, []), bounds).shifted(-self.offset)
    }
}

impl ConvexParts<'_> {
    /// If the frontier's nearest translation takes a point inside this concave polygon, moves the
    /// frontier on.
    pub(crate) fn expel(&self, point: Vec2, frontier: &mut Frontier) {
        self.expel_point(AnchoredPoint { anchor: point, offset: DVec2::ZERO }, 1.0, frontier);
    }

    /// The same as [`expel`](Self::expel). `sign` is 1 if the point moves, and -1 if the polygon does.
    pub(super) fn expel_point(&self, point: AnchoredPoint, sign: f64, frontier: &mut Frontier) {
        let (Some(ring), Some(translation)) = (self.concave_ring(), frontier.nearest()) else {
            return;
        };
        let (point, tolerance) = (point.moved(translation * sign), frontier.tolerance());
        let Some(nearest) = point.exit_from(ring, 2.0 * tolerance) else { return };
        // Each edge that still cuts the region is fenced off by a line through its nearest point.
        let fenced = |region: &ConvexPolygon, offset_out: DVec2| {
            let offset = offset_out.length();
            region.clipped(HalfPlane { normal: offset_out / offset, offset }, tolerance)
        };
        let mut region = fenced(&ConvexPolygon::square(DVec2::ZERO, self.extent()), nearest);
        let rank = |region: &ConvexPolygon, bounds: Aabb| {
            let offsets = point.to_box(bounds);
            let enters = |plane: &HalfPlane| offsets.range_along(plane.normal).0 < plane.offset;
            region.planes().iter().all(enters).then(|| offsets.distance_to(DVec2::ZERO))
        };
        best_edges(ring, &mut region, rank, |region, edge| {
            let ends = [edge.start, edge.end].map(|end| point.to(end));
            if clip_segment(region.planes(), ends, 0.5 * tolerance).is_some() {
                *region = fenced(region, point.to_edge(edge));
            }
        });
        let translations = region.vertices().iter().map(|&vertex| translation + vertex * sign);
        frontier.expand_past(&ConvexPolygon::new(translations, 0.0), nearest.length());
    }
}

/// Whether some point of one shape is more than `clearance` inside the other, if their outlines touch
/// at most.
pub(in crate::query::convex) fn any_point_buried(
    a: &Decomposition<'_>,
    b: &Decomposition<'_>,
    clearance: f64,
) -> bool {
    let is_buried = |host, guest| buried_point(host, guest, DVec2::ZERO, clearance).is_some();
    is_buried(a, b) || is_buried(b, a)
}

/// A point of `guest` that is more than `clearance` inside `host`, once the guest has moved by `shift`.
/// Their outlines must touch at most.
///
/// Outlines can cross at a vertex, or part after running along each other, with no two edges
/// overlapping. So besides one point of the guest, this tries the points just beside each touch.
pub(super) fn buried_point(
    host: &Decomposition<'_>,
    guest: &Decomposition<'_>,
    shift: DVec2,
    clearance: f64,
) -> Option<AnchoredPoint> {
    let ring = host.ring()?;
    let is_buried = |point: &AnchoredPoint| point.moved(shift).exit_from(ring, clearance).is_some();
    let beside_touch = |piece: &Piece, edge: &Piece| {
        let pair = ConvexPair::new(piece, edge, f64::INFINITY);
        let AxisGap { gap, normal } = pair.separation(-shift);
        let touch = (gap <= clearance).then(|| pair.point(normal, -shift) - piece.anchor.into())?;
        let towards = |end: DVec2, fraction: f64| AnchoredPoint {
            anchor: piece.anchor,
            offset: touch + (end - touch) * fraction,
        };
        // On an edge that is short for its shape, only the far end is deeper than the clearance.
        let leads_in = |&end: &DVec2| [BESIDE, 1.0].iter().any(|&at| is_buried(&towards(end, at)));
        let end = piece.primitive.spine().into_iter().find(leads_in)?;
        // The further in the point lies, the further it moves a frontier.
        let fractions = [1.0, 0.5, 0.125, 0.01, BESIDE];
        fractions.into_iter().map(|fraction| towards(end, fraction)).find(is_buried)
    };
    let mut found = Some(inner_point(guest)).filter(is_buried);
    if found.is_none() {
        guest.search(
            host,
            |offsets, reach| offsets.shifted(-shift).come_within(reach + clearance).then_some(0.0),
            |piece, edge| {
                found = beside_touch(piece, edge);
                found.is_some()
            },
        );
    }
    found
}

/// A point of a shape, off its outline if it has an area there. That tells equal polygons that coincide
/// from ones that only touch.
fn inner_point(pieces: &Decomposition<'_>) -> AnchoredPoint {
    let longest = |ring: &RoundedPolygon<'_>| {
        let length = |edge: &Edge| edge.along().l1_norm();
        ring.edges(0..ring.len().min(MAX_PROBED_EDGES))
            .max_by(|p, q| length(p).total_cmp(&length(q)))
    };
    let Some((ring, edge)) = pieces.ring().and_then(|ring| Some((ring, longest(ring)?))) else {
        let piece = pieces.piece(0);
        let [start, end] = piece.primitive.spine();
        return AnchoredPoint { anchor: piece.anchor, offset: (start + end) * 0.5 };
    };
    let middle = AnchoredPoint { anchor: edge.start, offset: edge.along() * 0.5 };
    let beside = [BESIDE, -BESIDE].map(|side| middle.moved(edge.along().perp() * side));
    beside.into_iter().find(|point| point.exit_from(ring, 0.0).is_some()).unwrap_or(middle)
}
