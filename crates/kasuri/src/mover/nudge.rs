//! Corner correction: stepping aside to get past a corner.

use super::body::PlacedBody;
use super::nearby::NearbyObstacles;
use super::snap;
use super::sweep::{ContactFace, ContactFaces, Substep};
use super::tolerances::{LOOKAHEAD, ROUNDING_OVERLAP};
use crate::math::DVec2;

/// Iteration limit, which is enough for a few walls and a bisection between two `f32` positions.
const MAX_TRIES: usize = 48;

/// The nearest free position beside the body, within `max_offset`, from which it can continue past a
/// face. Of two equally near ones, the side that `motion` leans to wins, and otherwise +x or +y.
#[inline(never)]
pub(super) fn past<'a>(
    body: &PlacedBody<'a>,
    face: &ContactFace,
    motion: DVec2,
    max_offset: f64,
    around: &NearbyObstacles<'_>,
) -> Option<PlacedBody<'a>> {
    let left = face.normal.perp();
    let mut side_indices = [0, 1];
    if (motion.dot(left), left.x, left.y) < (0.0, 0.0, 0.0) {
        side_indices.reverse();
    }
    let [first, second] =
        side_indices.map(|side_index| to_one_side(body, face, side_index, max_offset, around));
    let distance =
        |candidate: &PlacedBody<'_>| DVec2::between(body.position, candidate.position).length();
    first.into_iter().chain(second).min_by(|p, q| distance(p).total_cmp(&distance(q)))
}

fn to_one_side<'a>(
    body: &PlacedBody<'a>,
    face: &ContactFace,
    side_index: usize,
    max_offset: f64,
    around: &NearbyObstacles<'_>,
) -> Option<PlacedBody<'a>> {
    let (aside, epsilon) = (face.normal.perp() * [1.0, -1.0][side_index], f64::from(body.epsilon));
    let (mut found, mut offset, mut too_short, mut too_far) =
        (ContactFaces::NONE, face.clear_distances[side_index].max(0.0), 0.0, None);
    for _ in 0..MAX_TRIES {
        if offset > max_offset {
            return None;
        }
        let candidate = body.at((DVec2::from(body.position) + aside * offset).rounded());
        if !found.find(&candidate, Substep::new(face.normal, LOOKAHEAD * epsilon), around) {
            let substep =
                Substep { graze_depth: 4.0 * epsilon, ..Substep::new(aside, offset - epsilon) };
            let is_open = offset <= epsilon || !found.find(body, substep, around);
            let candidate =
                snap::near(body, candidate.position.into(), true, around).filter(|_| is_open)?;
            return (!found.find(
                &candidate,
                Substep::new(face.normal, LOOKAHEAD * epsilon),
                around,
            ))
            .then_some(candidate);
        }
        let furthest = |side_index: usize| {
            let clear_distances = |other: &ContactFace| {
                if other.normal.dot(face.normal) > 0.99 {
                    other.clear_distances[side_index]
                } else {
                    f64::INFINITY
                }
            };
            found.list().iter().map(|(other, _)| clear_distances(other)).fold(0.0, f64::max)
        };
        // In a gap of exactly the body's width, rounding can take it one ULP too far.
        if furthest(1 - side_index) <= epsilon && furthest(side_index) > ROUNDING_OVERLAP * epsilon
        {
            too_far = Some(offset);
        } else {
            too_short = offset;
        }
        offset = too_far.map_or(offset + furthest(side_index).max(epsilon / 16.0), |far| {
            f64::midpoint(too_short, far)
        });
    }
    None
}
