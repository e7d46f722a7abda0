//! Distance and contact for decomposed shapes.

use std::cell::Cell;

use super::advancement::{Advancement, PairToi};
use super::decompose::Decomposition;
use super::max_separation::AxisGap;
use super::min_translation::{ConvexParts, any_point_buried, minimum_translation};
use super::pair::ConvexPair;
use super::tolerances::MIN_BURIED_DEPTH;
use crate::math::DVec2;
use crate::query::{Contact, Gap, positive};

/// The two pieces that are closest, or that overlap most deeply.
struct ClosestPieces {
    pair: ConvexPair<'static>,
    axis: AxisGap,
}

impl ClosestPieces {
    /// With `any_overlap`, the search stops at the first two pieces that overlap.
    fn of(a: &Decomposition<'_>, b: &Decomposition<'_>, any_overlap: bool) -> Self {
        let measure = |pair: ConvexPair<'static>| Self { axis: pair.separation(DVec2::ZERO), pair };
        let (mut closest, minimum) = (None, Cell::new(f64::INFINITY));
        a.search(
            b,
            |offsets, reach| {
                let apart = offsets.distance_to(DVec2::ZERO);
                (apart == 0.0 || apart - reach < minimum.get()).then_some(apart)
            },
            |a, b| {
                let next = measure(ConvexPair::new(a, b, f64::INFINITY));
                let is_done = any_overlap && next.overlaps();
                if next.axis.gap < minimum.get() || is_done {
                    minimum.set(next.axis.gap);
                    closest = Some(next);
                }
                is_done
            },
        );
        closest.unwrap_or_else(|| measure(ConvexPair::new(&a.piece(0), &b.piece(0), f64::INFINITY)))
    }

    fn overlaps(&self) -> bool {
        self.axis.gap < -self.pair.rounding()
    }

    /// The longest push of the second piece along `normal` at which the pieces touch, and the contact
    /// point.
    fn exit(&self, normal: DVec2) -> Option<(f64, DVec2)> {
        let far = 2.0 * self.pair.scale;
        let back = Advancement { start: normal * far, motion: normal * -far };
        let PairToi { time, point, .. } = back.of_pair(&self.pair, 1.0)?;
        Some((far * (1.0 - time), point))
    }

    fn point(&self) -> DVec2 {
        self.pair.point(self.axis.normal, DVec2::ZERO)
    }
}

pub(super) fn distance(a: &Decomposition<'_>, b: &Decomposition<'_>, hit: bool) -> Gap {
    let common = |point| Gap { distance: 0.0, point_a: point, point_b: point };
    if let Some((_, guest)) =
        [(a, b), (b, a)].into_iter().find(|(host, guest)| hit && host.holds(guest))
    {
        return common(guest.piece(0).anchor);
    }
    let closest = ClosestPieces::of(a, b, false);
    let (AxisGap { gap, normal }, point) = (closest.axis, closest.point());
    if !hit {
        let point_b = (point + normal * gap).rounded();
        return Gap { distance: positive(gap), point_a: point.rounded(), point_b };
    }
    // The pieces touch at both ends of a line of pushes. By convexity, the interpolated point is in
    // both.
    let between = |(push, other): (f64, DVec2)| point + (other - point) * (gap / (gap - push));
    common((gap < 0.0).then(|| closest.exit(-normal)).flatten().map_or(point, between).rounded())
}

/// The contact of two shapes that are known to touch.
pub(super) fn contact(a: &ConvexParts<'_>, b: &ConvexParts<'_>) -> Contact {
    measure(a, b).unwrap_or_else(|| minimum_translation(a, b))
}

/// Whether two touching shapes have a contact with a depth above zero.
pub(super) fn penetrate(a: &ConvexParts<'_>, b: &ConvexParts<'_>) -> bool {
    measure(a, b).is_none_or(|contact| contact.depth > 0.0)
}

/// The contact of two touching shapes. Returns `None` if one is concave and they overlap by more than a
/// touch.
fn measure(a: &ConvexParts<'_>, b: &ConvexParts<'_>) -> Option<Contact> {
    let (AxisGap { gap, normal }, point) = if a.is_convex() && b.is_convex() {
        let pair = match a.pieces.ring().or(b.pieces.ring()) {
            Some(_) => a.difference(b).pair,
            None => ConvexPair::new(&a.pieces.piece(0), &b.pieces.piece(0), f64::INFINITY),
        };
        let AxisGap { gap, normal } = pair.separation(DVec2::ZERO);
        let gap = if gap < -pair.rounding() { gap } else { 0.0 };
        (AxisGap { gap, normal }, pair.point(normal, DVec2::ZERO))
    } else {
        let (a, b) = (&a.pieces, &b.pieces);
        let closest = ClosestPieces::of(a, b, true);
        if closest.overlaps() || any_point_buried(a, b, MIN_BURIED_DEPTH * closest.pair.scale) {
            return None;
        }
        (AxisGap { gap: 0.0, ..closest.axis }, closest.point())
    };
    let depth = if gap < 0.0 { positive(-gap) } else { 0.0 };
    Some(Contact { depth, normal: normal.rounded(), point: point.rounded() })
}
