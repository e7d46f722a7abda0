//! The direction in which two convex sets lie furthest apart, or overlap least.
//!
//! The gap along a direction is its product with the *span*: the way from the first set's furthest
//! point to the second's nearest. The spans of two directions bound the gaps of all between them,
//! so arcs of directions are split until none can hold a wider gap.

use crate::math::DVec2;

/// A smooth gap is found in some thirty probes. Many more mean that it is nearly the same in all
/// directions, and then a rougher answer has to do.
const PATIENT_PROBES: u32 = 200;
const MOST_DEPTH: u32 = 64;
/// The precision of the gap before and after that, as shares of the lengths in it.
const FINE: f64 = 2e-15;
const ROUGH: f64 = 5e-7;
/// A rough direction is within this angle of the precise one.
const NEIGHBOURHOOD: f64 = 0.05;

/// A unit vector from the first set towards the second, and their gap along it. An overlap is a
/// negative gap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    pub(super) gap: f64,
    pub(super) normal: DVec2,
}

/// The widest gap. Of equal ones it prefers +x, -x and +y; and of two opposite ones, +x or else +y.
#[inline]
pub(super) fn widest(span: impl Fn(DVec2) -> DVec2, scale: f64) -> Way {
    let mut hunt = Hunt::run(span, scale, f64::NEG_INFINITY, f64::INFINITY, (0.0, 0.0));
    if hunt.probes >= PATIENT_PROBES {
        // The best direction may lie outside the level ones, and then it can be made precise.
        let (middle, aside) = (hunt.best.normal, hunt.best.normal.left() * NEIGHBOURHOOD);
        hunt.probes = 0;
        let [from, to] = [middle - aside, middle + aside].map(|end| hunt.probe(end / end.length()));
        hunt.explore([Arc::new(from, to)], 0);
    }
    let Way { gap, normal } = hunt.best;
    if (normal.x, normal.y) < (0.0, 0.0) {
        hunt.best.gap -= FINE * scale;
        hunt.probe(-normal);
        hunt.best.gap = gap;
    }
    hunt.best
}

/// A gap that is narrower than the widest by at most the fraction `error` of its distance from `zero`.
#[inline]
pub(super) fn nearly_widest(
    span: impl Fn(DVec2) -> DVec2,
    scale: f64,
    zero: f64,
    error: f64,
) -> Way {
    Hunt::run(span, scale, f64::NEG_INFINITY, f64::INFINITY, (zero, error)).best
}

/// Whether some gap is above `limit`.
#[inline]
pub(super) fn exceeds(span: impl Fn(DVec2) -> DVec2, scale: f64, limit: f64) -> bool {
    Hunt::run(span, scale, limit, limit, (0.0, 0.0)).best.gap > limit
}

#[derive(Clone, Copy)]
struct Probe {
    direction: DVec2,
    span: DVec2,
}

/// The directions between two probes, at most a quarter turn, and the most that they may hold.
#[derive(Clone, Copy)]
struct Arc {
    ends: [Probe; 2],
    hope: Way,
}

impl Arc {
    #[inline(always)]
    fn new(from: Probe, to: Probe) -> Self {
        // Up to this direction the first span is the tighter bound, and after it the second.
        let turn = match (to.span - from.span).left() {
            turn if turn.cross(to.direction) <= 0.0 => to.direction,
            turn if from.direction.cross(turn) <= 0.0 => from.direction,
            turn => turn,
        };
        let lies_between = |before: DVec2, span: DVec2, after: DVec2| {
            (before.cross(span) > 0.0) & (span.cross(after) > 0.0)
        };
        let (peak, span) = if lies_between(from.direction, from.span, turn) {
            (from.span, from.span)
        } else if lies_between(turn, to.span, to.direction) {
            (to.span, to.span)
        } else {
            (turn, if turn == to.direction { to.span } else { from.span })
        };
        let normal = peak.unit().unwrap_or(from.direction);
        Self { ends: [from, to], hope: Way { gap: span.dot(normal), normal } }
    }
}

struct Hunt<F> {
    span: F,
    scale: f64,
    best: Way,
    /// The hunt ends at a gap above this.
    enough: f64,
    /// The gap from which a relative error is measured, and the error that will do.
    approximation: (f64, f64),
    probes: u32,
}

impl<F: Fn(DVec2) -> DVec2> Hunt<F> {
    #[inline]
    fn run(span: F, scale: f64, least: f64, enough: f64, approximation: (f64, f64)) -> Self {
        let best = Way { gap: least, normal: DVec2::X };
        let mut hunt = Self { span, scale, best, enough, approximation, probes: 0 };
        let (east, west) = (hunt.probe(DVec2::X), hunt.probe(-DVec2::X));
        let (north, south) = (hunt.probe(DVec2::X.left()), hunt.probe(-DVec2::X.left()));
        if hunt.best.gap <= enough {
            let quarters = [(east, north), (south, east), (north, west), (west, south)];
            hunt.explore(quarters.map(|(from, to)| Arc::new(from, to)), 0);
        }
        hunt
    }

    #[inline(always)]
    fn probe(&mut self, direction: DVec2) -> Probe {
        let span = (self.span)(direction);
        let gap = span.dot(direction);
        if gap > self.best.gap + 0.5 * FINE * self.scale {
            self.best = Way { gap, normal: direction };
        }
        self.probes += 1;
        Probe { direction, span }
    }

    fn explore<const COUNT: usize>(&mut self, mut arcs: [Arc; COUNT], depth: u32) {
        for _ in 0..COUNT {
            let better = |best: usize, next: usize| {
                if arcs[next].hope.gap > arcs[best].hope.gap { next } else { best }
            };
            let arc = &mut arcs[(1..COUNT).fold(0, better)];
            let (zero, error) = self.approximation;
            let precision = if self.probes < PATIENT_PROBES { FINE } else { ROUGH };
            if arc.hope.gap <= self.best.gap + precision * self.scale
                || self.best.gap > self.enough
                || arc.hope.gap <= self.best.gap + error * (self.best.gap - zero).abs()
                || depth == MOST_DEPTH
            {
                return;
            }
            arc.hope.gap = f64::NEG_INFINITY;
            let (middle, [from, to]) = (self.probe(arc.hope.normal), arc.ends);
            self.explore([Arc::new(from, middle), Arc::new(middle, to)], depth + 1);
        }
    }
}
