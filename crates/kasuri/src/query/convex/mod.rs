//! Support-map methods: all queries on ellipses, sectors and beams, and the penetration of concave
//! shapes.
//!
//! 1. Both shapes are [decomposed](decompose) into convex pieces, each with a [support
//!    function](primitive).
//! 2. A [`pair`] of pieces has a signed separation. Against a circle it has a closed form. Otherwise it
//!    is found by a [search over directions](max_separation), which does the job of GJK and EPA.
//! 3. Hit or miss compares that separation with the tolerance. Casts use it for [conservative
//!    advancement](advancement).
//!
//! All of this is in `f64`, relative to an `f32` anchor on each piece.

mod advancement;
mod beam;
mod body_wall;
mod contact;
mod decompose;
mod max_separation;
mod min_translation;
mod pair;
mod primitive;
mod swept_sat;
mod tolerances;

use advancement::Advancement;
pub use beam::BeamPlace;
pub(crate) use body_wall::{BodyWallPair, convex_thickness};
pub(super) use decompose::{Decomposition, support_distance};
pub(crate) use min_translation::{ConvexParts, Difference, Frontier, HalfPlane, Separation};
use pair::ConvexPair;
use primitive::Piece;

use super::{Contact, Gap, GapBounds, Impact, positive};
use crate::math::{DVec2, Motion};
use crate::shape::{ShapeRef, TOLERANCE};

/// Whether the shapes touch, with `a` grown by `margin`.
#[inline(always)]
pub(super) fn touch(a: ShapeRef<'_>, b: ShapeRef<'_>, margin: f32) -> bool {
    let (own, other) = (a.bounding_circle().with_margins(), b.bounding_circle().with_margins());
    !own.is_far_from(other, margin * 1.001) && touch_if_near(a, b, margin)
}

#[inline(never)]
fn touch_if_near(a: ShapeRef<'_>, b: ShapeRef<'_>, margin: f32) -> bool {
    let round =
        a.as_circle().map(|circle| (circle, &b)).or(b.as_circle().map(|circle| (circle, &a)));
    if let Some(answer) =
        round.and_then(|(circle, other)| GapBounds::of(circle, other).is_within(margin))
    {
        return answer;
    }
    let (Some(own), Some(other)) = (&mut Decomposition::of(a), &Decomposition::of(b)) else {
        return false;
    };
    own.grow(margin);
    let mut is_imprecise = false;
    let pieces_touch = own.search(
        other,
        |offsets, reach| offsets.come_within(reach).then_some(0.0),
        |a, b| {
            let pair = pair_to_decide(a, b);
            is_imprecise = pair.rounding() > 0.1 * TOLERANCE * pair.size;
            pair.touches()
        },
    );
    if pieces_touch {
        // Bounds include the tolerance, but not the rounding error of a far larger shape.
        !is_imprecise || a.bounds().grown(margin).intersects(b.bounds())
    } else {
        own.holds(other) || other.holds(own)
    }
}

#[inline(always)]
fn pair_to_decide(a: &Piece, b: &Piece) -> ConvexPair<'static> {
    if is_second(a, b) { ConvexPair::new(b, a, 0.0) } else { ConvexPair::new(a, b, 0.0) }
}

/// Puts two pieces in a canonical order, so that swapping the shapes changes no rounding. Pieces with
/// the same anchor overlap in either order.
#[inline(always)]
fn is_second(a: &Piece, b: &Piece) -> bool {
    (a.anchor.x, a.anchor.y) > (b.anchor.x, b.anchor.y)
}

/// Returns `None` if a shape can touch nothing.
pub(super) fn distance(a: ShapeRef<'_>, b: ShapeRef<'_>, hit: bool) -> Option<Gap> {
    Some(contact::distance(Decomposition::of(a).as_ref()?, Decomposition::of(b).as_ref()?, hit))
}

/// The contact of two shapes that are known to touch.
pub(super) fn contact(a: ShapeRef<'_>, b: ShapeRef<'_>) -> Option<Contact> {
    Some(contact::contact(ConvexParts::of(a).as_ref()?, ConvexParts::of(b).as_ref()?))
}

/// Whether two touching shapes have a contact with a depth above zero.
pub(super) fn penetrate(a: ShapeRef<'_>, b: ShapeRef<'_>) -> bool {
    ConvexParts::of(a).zip(ConvexParts::of(b)).is_some_and(|(a, b)| contact::penetrate(&a, &b))
}

/// The contact of two shapes of any kind that overlap by more than a touch, and are not both convex.
pub(super) fn concave_contact(a: ShapeRef<'_>, b: ShapeRef<'_>) -> Option<Contact> {
    Some(min_translation::minimum_translation(&ConvexParts::of(a)?, &ConvexParts::of(b)?))
}

/// The time of impact of two shapes that start apart, with `a` grown by `margin`.
pub(super) fn cast(
    a: ShapeRef<'_>,
    b: ShapeRef<'_>,
    motion: &Motion,
    margin: f32,
) -> Option<Impact> {
    let (Some(a), Some(b)) = (&mut Decomposition::of(a), &Decomposition::of(b)) else {
        return None;
    };
    a.grow(margin);
    let toi = Advancement { start: DVec2::ZERO, motion: -motion.vector() }.of_shapes(a, b)?;
    let point = (toi.point + motion.own() * toi.time).rounded();
    Some(Impact { time: positive(toi.time), normal: toi.normal.rounded(), point })
}
