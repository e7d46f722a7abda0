//! Stepping aside to get past a corner.

use super::faces::{Face, Faces, Leg};
use super::placed::Placed;
use super::settle;
use super::slide::SLIVER;
use super::surroundings::Neighbourhood;
use crate::math::DVec2;

/// Enough for a few walls, and for halving the way between two `f32` positions.
const MOST_TRIES: usize = 48;
/// The way on must be free for so many slacks.
pub(super) const LOOKAHEAD: f64 = 16.0;

/// The nearest free place beside the body, within `most`, from which it can go on past a face. Of two
/// equally near, it is the one that `motion` leans to, and else the one towards +x or +y.
#[inline(never)]
pub(super) fn past<'a>(
    body: &Placed<'a>,
    face: &Face,
    motion: DVec2,
    most: f64,
    around: &Neighbourhood<'_>,
) -> Option<Placed<'a>> {
    let left = face.normal.left();
    let mut hands = [0, 1];
    if (motion.dot(left), left.x, left.y) < (0.0, 0.0, 0.0) {
        hands.reverse();
    }
    let [first, second] = hands.map(|hand| to_one_hand(body, face, hand, most, around));
    let distance = |place: &Placed<'_>| DVec2::between(body.position, place.position).length();
    first.into_iter().chain(second).min_by(|p, q| distance(p).total_cmp(&distance(q)))
}

fn to_one_hand<'a>(
    body: &Placed<'a>,
    face: &Face,
    hand: usize,
    most: f64,
    around: &Neighbourhood<'_>,
) -> Option<Placed<'a>> {
    let (aside, slack) = (face.normal.left() * [1.0, -1.0][hand], f64::from(body.slack));
    let (mut found, mut offset, mut too_short, mut too_far) =
        (Faces::NONE, face.passes[hand].max(0.0), 0.0, None);
    for _ in 0..MOST_TRIES {
        if offset > most {
            return None;
        }
        let place = body.at((DVec2::from(body.position) + aside * offset).rounded());
        if !found.find(&place, Leg::new(face.normal, LOOKAHEAD * slack), around) {
            let leg = Leg { lenience: 4.0 * slack, ..Leg::new(aside, offset - slack) };
            let is_open = offset <= slack || !found.find(body, leg, around);
            let place =
                settle::near(body, place.position.into(), true, around).filter(|_| is_open)?;
            return (!found.find(&place, Leg::new(face.normal, LOOKAHEAD * slack), around))
                .then_some(place);
        }
        let furthest = |hand: usize| {
            let passes = |other: &Face| {
                if other.normal.dot(face.normal) > 0.99 {
                    other.passes[hand]
                } else {
                    f64::INFINITY
                }
            };
            found.list().iter().map(|(other, _)| passes(other)).fold(0.0, f64::max)
        };
        // In a gap of just its own width, rounding can take it a step too far.
        if furthest(1 - hand) <= slack && furthest(hand) > SLIVER * slack {
            too_far = Some(offset);
        } else {
            too_short = offset;
        }
        offset = too_far
            .map_or(offset + furthest(hand).max(slack / 16.0), |far| f64::midpoint(too_short, far));
    }
    None
}
