//! A mover's convex body against one convex part of a wall. Here a touch is not a hit, so that a body
//! can slide.

use std::ops::ControlFlow;

use super::decompose::Decomposition;
use super::max_separation::AxisGap;
use super::pair::{ConvexPair, HullSupport};
use super::tolerances::MIN_APPROACH_COSINE;
use crate::math::DVec2;
use crate::query::edge_tree::EdgeChain;
use crate::shape::ShapeRef;

/// Iteration limit for conservative advancement. A graze halves the distance each time, so 80
/// iterations exhaust `f64` precision.
const MAX_ITERATIONS: usize = 80;

/// A body and one convex part of a wall. Methods take a `shift` by which the body has moved.
pub(crate) struct BodyWallPair<'a> {
    pair: ConvexPair<HullSupport<'a>>,
    shapes: [&'a Decomposition<'a>; 2],
    /// A margin that is added to the body.
    pub(crate) pad: f64,
}

impl BodyWallPair<'_> {
    /// Visits the parts of a wall that may come within `reach` of the body on each axis. The parts of a
    /// concave polygon are its edges.
    pub(crate) fn for_each(
        body: ShapeRef<'_>,
        wall: ShapeRef<'_>,
        (reach, pad): (f64, f64),
        mut visit: impl FnMut(&BodyWallPair<'_>),
    ) {
        let (Some(body), Some(wall)) = (&Decomposition::of(body), &Decomposition::of(wall)) else {
            return;
        };
        let mut visit = |part: &Decomposition<'_>| {
            let couple =
                BodyWallPair { pair: ConvexPair::of_hulls(body, part), shapes: [body, part], pad };
            // A margin below the rounding error would not prevent a touch.
            let min_pad = if pad > 0.0 { 4.0 * couple.touch_tolerance() } else { pad };
            visit(&BodyWallPair { pad: pad.max(min_pad), ..couple })
        };
        if wall.is_convex() {
            return visit(wall);
        }
        Decomposition::around(body).search(
            wall,
            |offsets, own| offsets.come_within(own + reach + pad.abs()).then_some(0.0),
            |_, &piece| {
                visit(&Decomposition::only(piece));
                ControlFlow::Continue(())
            },
        );
    }

    /// Separations within this distance of zero count as a touch.
    pub(crate) fn touch_tolerance(&self) -> f64 {
        8.0 * self.pair.rounding()
    }

    /// The radius of the curves on which the two can meet, or 0 if both have only corners.
    pub(crate) fn roundness(&self) -> f64 {
        self.shapes
            .iter()
            .map(|pieces| pieces.piece(0))
            .map(|piece| piece.radius + piece.primitive.roundness())
            .sum()
    }

    /// False if a radius rounds every corner at which the two could meet.
    pub(crate) fn has_corners(&self) -> bool {
        self.shapes.iter().all(|pieces| pieces.piece(0).radius == 0.0)
    }

    /// The separation, which is negative for an overlap, and its normal from the body.
    pub(crate) fn gap(&self, shift: DVec2) -> (f64, DVec2) {
        let AxisGap { gap, normal } = self.pair.separation(-shift);
        (gap - self.pad, normal)
    }

    /// The separation along a unit vector.
    pub(crate) fn gap_along(&self, direction: DVec2) -> f64 {
        self.pair.gap_along(direction) - self.pad
    }

    /// How far the body can move to the left of a normal, and to the right, until the two faces no
    /// longer overlap.
    pub(crate) fn face(&self, normal: DVec2, shift: DVec2) -> [f64; 2] {
        self.pair.face(normal, -shift)
    }

    /// Whether the faces continue as a curve to the left of a normal, and to the right.
    pub(crate) fn curves_on(&self, normal: DVec2) -> [bool; 2] {
        match self.has_corners() {
            true if self.roundness() > 0.0 => self.pair.curves_on(normal),
            has_corners => [!has_corners; 2],
        }
    }

    /// The normals of the faces on both sides of a corner-on-corner contact. Returns `None` on a smooth
    /// curve.
    pub(crate) fn sides_of_corner(&self, normal: DVec2, shift: DVec2) -> Option<[DVec2; 2]> {
        self.pair.sides_of_corner(normal, -shift)
    }

    /// The time and normal at which the moving body touches the wall, if it would penetrate it by
    /// `latest`.
    pub(crate) fn entry(&self, motion: DVec2, latest: f64) -> Option<(f64, DVec2)> {
        let (mut time, mut has_moved, touch_tolerance) = (0.0, false, self.touch_tolerance());
        for _ in 0..MAX_ITERATIONS {
            let (gap, normal) = self.gap(motion * time);
            let closing = motion.dot(normal);
            if closing <= MIN_APPROACH_COSINE * motion.l1_norm() {
                return None;
            } else if gap < -touch_tolerance {
                return Some((
                    if has_moved { (time + gap / closing).max(0.0) } else { 0.0 },
                    normal,
                ));
            }
            (time, has_moved) = (time + (gap + 2.0 * touch_tolerance) / closing, true);
            if time > latest {
                return None;
            }
        }
        None
    }
}

/// About the minimum width of a shape, or `None` unless it is convex except for dents from rounding.
pub(crate) fn convex_thickness(shape: ShapeRef<'_>) -> Option<f64> {
    let pieces = Decomposition::of(shape)?;
    let Some(ring) = pieces.ring() else {
        let piece = pieces.piece(0);
        return (pieces.len() == 1).then(|| 2.0 * piece.radius + piece.primitive.thickness());
    };
    let edges = || ring.edges(0..ring.len()).filter(|edge| edge.start != edge.end);
    let area: f64 =
        edges().map(|edge| DVec2::between(ring.vertex(0), edge.start).cross(edge.along())).sum();
    let length: f64 = edges().map(|edge| edge.along().length()).sum();
    let dent = 4.0
        * f64::from(
            f32::EPSILON * ring.bounds().min.abs().max(ring.bounds().max.abs()).max_element(),
        );
    let is_convex = edges().zip(edges().skip(1).chain(edges())).all(|(edge, next)| {
        area.signum() * edge.along().cross(next.along())
            >= -dent * (edge.along().length() + next.along().length())
    });
    is_convex.then_some(area.abs() / length.max(f64::MIN_POSITIVE))
}
