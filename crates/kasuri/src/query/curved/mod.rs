//! The four queries where one shape is an ellipse, a sector or a beam.
//!
//! Both shapes are cut into convex pieces ([`figure`]). All answers come from the gap between two
//! pieces, which is found in `f64` ([`pair`]).

mod along;
mod cast;
mod contact;
mod couple;
mod figure;
mod form;
mod pair;
mod piece;
mod translation;
mod widest;

use std::ops::ControlFlow;

pub use along::BeamPlace;
use cast::Course;
pub(crate) use couple::{Couple, convex_thickness};
use figure::Figure;
use pair::Pair;
use piece::Piece;
pub(crate) use translation::{ConvexParts, Difference, Frontier, HalfPlane, Separation};

use super::{Contact, Gap, Impact, positive};
use crate::math::{DVec2, Motion};
use crate::shape::{TOLERANCE, View};

/// Whether the shapes touch, with `a` grown by `margin`.
#[inline(always)]
pub(super) fn touch(a: View<'_>, b: View<'_>, margin: f32) -> bool {
    let (own, other) = (a.enclosure().with_room(), b.enclosure().with_room());
    let (offset, reach) = (own.center - other.center, own.radius + other.radius + margin * 1.001);
    let is_far = offset.dot(offset) > reach * reach;
    !is_far && touch_if_near(a, b, margin)
}

#[inline(never)]
fn touch_if_near(a: View<'_>, b: View<'_>, margin: f32) -> bool {
    let (Some(own), Some(other)) = (&mut Figure::of(a), &Figure::of(b)) else { return false };
    own.grow(margin);
    let mut is_rough = false;
    let pieces_touch = own.search(
        other,
        |offsets, reach| offsets.come_within(reach).then_some(0.0),
        |a, b| {
            let pair = pair_to_decide(a, b);
            is_rough = pair.rounding() > 0.1 * TOLERANCE * pair.size;
            if pair.touches() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        },
    );
    if pieces_touch {
        // Bounds include the tolerance, but not the rounding of a far larger shape.
        !is_rough || a.bounds().grown(margin).meets(b.bounds())
    } else {
        own.holds(other) || other.holds(own)
    }
}

#[inline(always)]
fn pair_to_decide(a: &Piece, b: &Piece) -> Pair {
    if is_second(a, b) { Pair::new(b, a, 0.0) } else { Pair::new(a, b, 0.0) }
}

/// Puts two pieces in an order of their own, so that swapping the shapes changes no rounding.
/// Pieces with one anchor overlap.
#[inline(always)]
fn is_second(a: &Piece, b: &Piece) -> bool {
    (a.anchor.x, a.anchor.y) > (b.anchor.x, b.anchor.y)
}

/// `None` if a shape can touch nothing.
pub(super) fn distance(a: View<'_>, b: View<'_>, hit: bool) -> Option<Gap> {
    Some(contact::distance(Figure::of(a).as_ref()?, Figure::of(b).as_ref()?, hit))
}

/// For shapes that touch.
pub(super) fn contact(a: View<'_>, b: View<'_>) -> Option<Contact> {
    Some(contact::contact(ConvexParts::of(a).as_ref()?, ConvexParts::of(b).as_ref()?))
}

/// Whether shapes that touch have a contact with a depth.
pub(super) fn penetrate(a: View<'_>, b: View<'_>) -> bool {
    Figure::of(a).zip(Figure::of(b)).is_some_and(|(a, b)| contact::penetrate(&a, &b))
}

/// The contact of shapes of any kind that do more than touch, and are not both convex.
pub(super) fn concave_contact(a: View<'_>, b: View<'_>) -> Option<Contact> {
    Some(translation::minimum_translation(&ConvexParts::of(a)?, &ConvexParts::of(b)?))
}

/// For shapes that start apart, with `a` grown by `margin`.
pub(super) fn cast(a: View<'_>, b: View<'_>, motion: &Motion, margin: f32) -> Option<Impact> {
    let (Some(a), Some(b)) = (&mut Figure::of(a), &Figure::of(b)) else { return None };
    a.grow(margin);
    let arrival = Course { start: DVec2::ZERO, motion: -motion.vector() }.of_figures(a, b)?;
    let point = (arrival.point + motion.own() * arrival.time).rounded();
    Some(Impact { time: positive(arrival.time), normal: arrival.normal.rounded(), point })
}
