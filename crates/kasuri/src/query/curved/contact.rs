//! How deep figures overlap, and how far apart they are.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::cast::{Arrival, Course};
use super::figure::Figure;
use super::pair::{Convex, Pair};
use super::translation::{ConvexParts, any_point_buried, minimum_translation};
use super::widest::Way;
use crate::math::DVec2;
use crate::query::runs::Chain;
use crate::query::{Contact, Gap, positive};

/// A point is inside a polygon if it is this fraction of the nearest pieces' lengths from the outline.
const BURIED: f64 = 1e-8;

/// The two pieces that are nearest, or that overlap most.
struct Closest {
    pair: Pair,
    way: Way,
}

impl Closest {
    /// With `any_overlap`, the first two pieces that overlap will do.
    fn of(a: &Figure<'_>, b: &Figure<'_>, any_overlap: bool) -> Self {
        let measure = |pair: Pair| Self { way: pair.way(DVec2::ZERO), pair };
        let (mut closest, least) = (None, Cell::new(f64::INFINITY));
        a.search(
            b,
            |offsets, reach| {
                let apart = offsets.distance_to(DVec2::ZERO);
                (apart == 0.0 || apart - reach < least.get()).then_some(apart)
            },
            |a, b| {
                let next = measure(Pair::new(a, b, f64::INFINITY));
                let is_done = any_overlap && next.overlaps();
                if next.way.gap < least.get() || is_done {
                    least.set(next.way.gap);
                    closest = Some(next);
                }
                if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        closest.unwrap_or_else(|| measure(Pair::new(&a.piece(0), &b.piece(0), f64::INFINITY)))
    }

    fn overlaps(&self) -> bool {
        self.way.gap < -self.pair.rounding()
    }

    /// The longest push of the second piece along `normal` at which they touch, and where.
    fn exit(&self, normal: DVec2) -> Option<(f64, DVec2)> {
        let far = 2.0 * self.pair.scale;
        let back = Course { start: normal * far, motion: normal * -far };
        let Arrival { time, point, .. } = back.of_pair(&self.pair, 1.0)?;
        Some((far * (1.0 - time), point))
    }

    fn point(&self) -> DVec2 {
        self.pair.point(self.way.normal, DVec2::ZERO)
    }
}

pub(super) fn distance(a: &Figure<'_>, b: &Figure<'_>, hit: bool) -> Gap {
    let shared = |point| Gap { distance: 0.0, point_a: point, point_b: point };
    if let Some((_, guest)) =
        [(a, b), (b, a)].into_iter().find(|(host, guest)| hit && host.holds(guest))
    {
        return shared(guest.piece(0).anchor);
    }
    let closest = Closest::of(a, b, false);
    let (Way { gap, normal }, point) = (closest.way, closest.point());
    if !hit {
        let point_b = (point + normal * gap).rounded();
        return Gap { distance: positive(gap), point_a: point.rounded(), point_b };
    }
    // The pieces touch at both ends of a line of pushes, so they share the point in between.
    let between = |(push, other): (f64, DVec2)| point + (other - point) * (gap / (gap - push));
    shared((gap < 0.0).then(|| closest.exit(-normal)).flatten().map_or(point, between).rounded())
}

/// For shapes that touch.
pub(super) fn contact(a: &ConvexParts<'_>, b: &ConvexParts<'_>) -> Contact {
    measure(&a.figure, &b.figure).unwrap_or_else(|| minimum_translation(a, b))
}

/// Whether figures that touch have a contact with a depth.
pub(super) fn penetrate(a: &Figure<'_>, b: &Figure<'_>) -> bool {
    measure(a, b).is_none_or(|contact| contact.depth > 0.0)
}

/// The contact of figures that touch, unless one is concave and they do more than that.
fn measure(a: &Figure<'_>, b: &Figure<'_>) -> Option<Contact> {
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
        let closest = Closest::of(a, b, true);
        if closest.overlaps() || any_point_buried(a, b, BURIED * closest.pair.scale) {
            return None;
        }
        (Way { gap: 0.0, ..closest.way }, closest.point())
    };
    let depth = if gap < 0.0 { positive(-gap) } else { 0.0 };
    Some(Contact { depth, normal: normal.rounded(), point: point.rounded() })
}
