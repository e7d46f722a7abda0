//! How deep figures overlap, and how far apart they are.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::cast::{Arrival, Course};
use super::figure::Figure;
use super::pair::{Convex, Pair};
use super::piece::Piece;
use super::widest::Way;
use crate::math::DVec2;
use crate::query::runs::Chain;
use crate::query::{Contact, Gap, positive};

/// A push past so many pieces is unlikely to be the shortest.
const MOST_PIECES_PASSED: usize = 32;
/// After a push, an overlap of less than this share of the pair's lengths is a touch.
const CLEAR: f64 = 1e-9;
/// A point beside a touch lies this share of the way into its piece.
const BESIDE: f64 = 1e-4;

/// The two pieces that are nearest, or that overlap most.
struct Closest {
    pair: Pair,
    way: Way,
}

impl Closest {
    fn of(a: &Figure<'_>, b: &Figure<'_>, shift: DVec2) -> Self {
        let measure = |pair: Pair| Self { way: pair.way(shift), pair };
        let (mut closest, least) = (None, Cell::new(f64::INFINITY));
        a.search(
            b,
            |offsets, reach| {
                let apart = offsets.distance_to(-shift);
                (apart == 0.0 || apart - reach < least.get()).then_some(apart)
            },
            |a, b| {
                let next = measure(Pair::new(a, b, f64::INFINITY));
                if next.way.gap < least.get() {
                    least.set(next.way.gap);
                    closest = Some(next);
                }
                ControlFlow::Continue(())
            },
        );
        closest.unwrap_or_else(|| measure(Pair::new(&a.piece(0), &b.piece(0), f64::INFINITY)))
    }

    /// The longest push of the second piece along `normal` at which they touch, and where.
    fn exit(&self, normal: DVec2) -> Option<(f64, DVec2)> {
        let far = 2.0 * self.pair.scale;
        let Arrival { time, point, .. } = return_from(normal * far).of_pair(&self.pair, 1.0)?;
        Some((far * (1.0 - time), point))
    }

    fn point(&self) -> DVec2 {
        self.pair.point(self.way.normal, DVec2::ZERO)
    }
}

fn return_from(start: DVec2) -> Course {
    Course { start, motion: -start }
}

pub(super) fn distance(a: &Figure<'_>, b: &Figure<'_>, hit: bool) -> Gap {
    let shared = |point| Gap { distance: 0.0, point_a: point, point_b: point };
    if let Some((_, guest)) =
        [(a, b), (b, a)].into_iter().find(|(host, guest)| hit && host.holds(guest))
    {
        return shared(guest.piece(0).anchor);
    }
    let closest = Closest::of(a, b, DVec2::ZERO);
    let (Way { gap, normal }, point) = (closest.way, closest.point());
    if !hit {
        let point_b = (point + normal * gap).rounded();
        return Gap { distance: positive(gap), point_a: point.rounded(), point_b };
    }
    // The pieces touch at both ends of a line of pushes, so they share the point in between.
    let between = |(push, other): (f64, DVec2)| point + (other - point) * (gap / (gap - push));
    shared((gap < 0.0).then(|| closest.exit(-normal)).flatten().map_or(point, between).rounded())
}

/// For figures that touch.
pub(super) fn contact(a: &Figure<'_>, b: &Figure<'_>) -> Contact {
    fn of_convex(pair: &Pair<impl Convex>) -> (Way, DVec2) {
        let Way { gap, normal } = pair.way(DVec2::ZERO);
        let gap = if gap < -pair.rounding() { gap } else { 0.0 };
        (Way { gap, normal }, pair.point(normal, DVec2::ZERO))
    }
    let (Way { gap, normal }, point) = if a.len() + b.len() == 2 {
        of_convex(&Pair::new(&a.piece(0), &b.piece(0), f64::INFINITY))
    } else if a.is_convex() && b.is_convex() {
        of_convex(&Pair::of_hulls(a, b))
    } else {
        of_concave(a, b)
    };
    let depth = if gap < 0.0 { positive(-gap) } else { 0.0 };
    Contact { depth, normal: normal.rounded(), point: point.rounded() }
}

/// The shortest of three pushes that clear: either way along the deepest pieces' normal, and the
/// way out of the convex hulls.
fn of_concave(a: &Figure<'_>, b: &Figure<'_>) -> (Way, DVec2) {
    let deepest = Closest::of(a, b, DVec2::ZERO);
    let (Way { gap, normal }, point) = (deepest.way, deepest.point());
    if gap >= -deepest.pair.rounding() && !either_holds(a, b, DVec2::ZERO, &deepest) {
        return (Way { gap: 0.0, normal }, point);
    }
    let mut best = Way { gap: f64::NEG_INFINITY, normal };
    let doubt = CLEAR * deepest.pair.scale;
    for normal in [normal, -normal] {
        if let Some(push) = push_clear(a, b, &deepest, normal, -best.gap - doubt) {
            best = Way { gap: -push, normal };
        }
        if gap < 0.0 && best.gap >= gap - doubt {
            return (best, point);
        }
    }
    let hulls = Pair::of_hulls(a, b).way(DVec2::ZERO);
    let back = return_from(hulls.normal * -hulls.gap).of_figures(a, b);
    let gap = hulls.gap * (1.0 - back.map_or(0.0, |arrival| arrival.time));
    (if gap > best.gap + doubt { Way { gap, ..hulls } } else { best }, point)
}

/// The least push along `normal`, if it is below `most`, that leaves all the pieces in its way.
fn push_clear(
    a: &Figure<'_>,
    b: &Figure<'_>,
    first: &Closest,
    normal: DVec2,
    most: f64,
) -> Option<f64> {
    let mut push = first.exit(normal)?.0;
    for _ in 0..MOST_PIECES_PASSED {
        if push <= 0.0 || push >= most {
            break;
        }
        let next = Closest::of(a, b, normal * push);
        if next.way.gap >= -CLEAR * next.pair.scale {
            return (!either_holds(a, b, normal * push, &next)).then_some(push);
        }
        push = next.exit(normal)?.0;
    }
    None
}

/// For figures whose pieces touch at most.
fn either_holds(a: &Figure<'_>, b: &Figure<'_>, shift: DVec2, closest: &Closest) -> bool {
    let doubt = 10.0 * CLEAR * closest.pair.scale;
    holds(a, b, shift, doubt) || holds(b, a, -shift, doubt)
}

/// A shape can pass into a ring where it has no width, or where two of its pieces meet. So besides
/// one middle, it tries the points just beside each touch.
fn holds(host: &Figure<'_>, guest: &Figure<'_>, shift: DVec2, doubt: f64) -> bool {
    let holds =
        |piece: &Piece, point: DVec2| host.holds_clearly(piece.anchor, point + shift, doubt);
    let (first, [start, end]) = (guest.piece(0), guest.piece(0).form.spine());
    let enters = |piece: &Piece, edge: &Piece| {
        let pair = Pair::new(piece, edge, f64::INFINITY);
        let Way { gap, normal } = pair.way(-shift);
        let touch = pair.point(normal, -shift) - piece.anchor.into();
        gap <= doubt
            && piece.form.spine().iter().any(|&end| holds(piece, touch + (end - touch) * BESIDE))
    };
    host.ring().is_some()
        && (holds(&first, (start + end) * 0.5)
            || guest.search(
                host,
                |offsets, reach| offsets.shifted(-shift).come_within(reach + doubt).then_some(0.0),
                |piece, edge| {
                    if enters(piece, edge) {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                },
            ))
}
