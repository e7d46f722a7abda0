//! A convex body beside the convex parts of a wall, for the mover. Here a touch is no hit.

use std::ops::ControlFlow;

use super::figure::Figure;
use super::pair::{Pair, Wrapping};
use super::widest::Way;
use crate::math::DVec2;
use crate::query::runs::Chain;
use crate::shape::View;

/// A graze halves the way to it with each step. This many leave nothing of it.
const MOST_STEPS: usize = 80;
/// A motion that closes a gap by less than this share of itself is parallel.
const PARALLEL: f64 = 1e-12;

/// A body and one convex part of a wall. Methods take a shift, by which the body has moved.
pub(crate) struct Couple<'a> {
    pair: Pair<Wrapping<'a>>,
    figures: [&'a Figure<'a>; 2],
    /// The body counts as this much larger.
    pub(crate) pad: f64,
}

impl Couple<'_> {
    /// Visits the parts of a wall that a body may come within `reach` of, on each axis. The parts of a
    /// concave polygon are its edges.
    pub(crate) fn for_each(
        body: View<'_>,
        wall: View<'_>,
        (reach, pad): (f64, f64),
        mut visit: impl FnMut(&Couple<'_>),
    ) {
        let (Some(body), Some(wall)) = (&Figure::of(body), &Figure::of(wall)) else { return };
        let mut visit = |part: &Figure<'_>| {
            let couple = Couple { pair: Pair::of_hulls(body, part), figures: [body, part], pad };
            // A pad within the doubt would keep nothing from touching.
            let least = if pad > 0.0 { 4.0 * couple.doubt() } else { pad };
            visit(&Couple { pad: pad.max(least), ..couple })
        };
        if wall.is_convex() {
            return visit(wall);
        }
        Figure::around(body).search(
            wall,
            |offsets, own| offsets.come_within(own + reach + pad.abs()).then_some(0.0),
            |_, &piece| {
                visit(&Figure::only(piece));
                ControlFlow::Continue(())
            },
        );
    }

    /// Gaps within this of zero are a touch.
    pub(crate) fn doubt(&self) -> f64 {
        8.0 * self.pair.rounding()
    }

    /// The radius of the curves on which the two can meet, or 0 if they have only corners.
    pub(crate) fn roundness(&self) -> f64 {
        self.figures
            .iter()
            .map(|figure| figure.piece(0))
            .map(|piece| piece.radius + piece.form.roundness())
            .sum()
    }

    /// False if a radius rounds every corner at which the two could meet.
    pub(crate) fn has_corners(&self) -> bool {
        self.figures.iter().all(|figure| figure.piece(0).radius == 0.0)
    }

    /// The gap, which is negative for an overlap, and its normal from the body.
    pub(crate) fn gap(&self, shift: DVec2) -> (f64, DVec2) {
        let Way { gap, normal } = self.pair.way(-shift);
        (gap - self.pad, normal)
    }

    /// How far the body could go along a unit vector before it is level with the wall.
    pub(crate) fn gap_along(&self, direction: DVec2) -> f64 {
        self.pair.gap_along(direction) - self.pad
    }

    /// How far the body can go to the left of a normal, and to the right, until the faces part.
    pub(crate) fn face(&self, normal: DVec2, shift: DVec2) -> [f64; 2] {
        self.pair.face(normal, -shift)
    }

    /// Whether a curve comes after the faces to the left of a normal, and to the right.
    pub(crate) fn curves_on(&self, normal: DVec2) -> [bool; 2] {
        match self.has_corners() {
            true if self.roundness() > 0.0 => self.pair.curves_on(normal),
            has_corners => [!has_corners; 2],
        }
    }

    /// Where corner meets corner along a normal, the normals of the faces on either side. There are none
    /// on a smooth curve.
    pub(crate) fn sides_of_corner(&self, normal: DVec2, shift: DVec2) -> Option<[DVec2; 2]> {
        self.pair.sides_of_corner(normal, -shift)
    }

    /// When a moving body comes to touch, if it then overlaps by `latest`.
    pub(crate) fn entry(&self, motion: DVec2, latest: f64) -> Option<(f64, DVec2)> {
        let (mut time, mut has_moved, doubt) = (0.0, false, self.doubt());
        for _ in 0..MOST_STEPS {
            let (gap, normal) = self.gap(motion * time);
            let closing = motion.dot(normal);
            if closing <= PARALLEL * motion.taxicab() {
                return None;
            } else if gap < -doubt {
                return Some((
                    if has_moved { (time + gap / closing).max(0.0) } else { 0.0 },
                    normal,
                ));
            }
            (time, has_moved) = (time + (gap + 2.0 * doubt) / closing, true);
            if time > latest {
                return None;
            }
        }
        None
    }
}

/// Whether a shape is convex, but for dents from rounding; and if so about its least width.
pub(crate) fn convex_thickness(shape: View<'_>) -> Option<f64> {
    let figure = Figure::of(shape)?;
    let Some(ring) = figure.ring() else {
        let piece = figure.piece(0);
        return (figure.len() == 1).then(|| 2.0 * piece.radius + piece.form.thickness());
    };
    let edges = || ring.edges(0..ring.len()).filter(|edge| edge.start != edge.end);
    let area: f64 =
        edges().map(|edge| DVec2::between(ring.vertex(0), edge.start).cross(edge.along())).sum();
    let length: f64 = edges().map(|edge| edge.along().length()).sum();
    let dent = 4.0
        * f64::from(f32::EPSILON * ring.bounds().min.abs().max(ring.bounds().max.abs()).greater());
    let turns_on = edges().zip(edges().skip(1).chain(edges())).all(|(edge, next)| {
        area.signum() * edge.along().cross(next.along())
            >= -dent * (edge.along().length() + next.along().length())
    });
    turns_on.then_some(area.abs() / length.max(f64::MIN_POSITIVE))
}
