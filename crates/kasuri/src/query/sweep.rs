//! Shapes on their way from one frame's position to the next.

use super::margin::come_within;
use super::{Impact, any_contact, any_overlap, cast_by, overlaps};
use crate::math::predicates::Edge;
use crate::math::{Motion, Vec2};
use crate::shape::{Aabb, View};

/// A shape as it is placed at both ends of a path. Each placing is rounded, so the end may lie a
/// step from where the path takes the start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep<'a> {
    start: View<'a>,
    end: View<'a>,
    pub(crate) path: Edge,
}

impl<'a> Sweep<'a> {
    #[inline(always)]
    pub(crate) fn still(shape: View<'a>) -> Self {
        Self { start: shape, end: shape, path: Edge::new(Vec2::ZERO, Vec2::ZERO) }
    }

    #[inline(always)]
    pub(crate) fn new(start: View<'a>, end: View<'a>, path: Edge) -> Self {
        // A point follows its placed positions, so that no rounding can carry it over a wall.
        let centers = start
            .as_circle()
            .zip(end.as_circle())
            .map(|(from, to)| Edge::new(from.center, to.center));
        Self { start, end, path: centers.unwrap_or(path) }
    }

    #[inline(always)]
    pub(crate) fn moves(&self) -> bool {
        self.path.start != self.path.end
    }

    /// A shape at the start that holds this one all the way, but for [`drift`](Self::drift), and
    /// whether it is this one.
    #[inline(always)]
    pub(crate) fn envelope(&self) -> (View<'a>, bool) {
        let uncut = uncut(self.start).filter(|_| self.moves());
        (uncut.unwrap_or(self.start), uncut.is_none())
    }

    /// A box around the whole way.
    #[inline(always)]
    pub(crate) fn bounds(&self) -> Aabb {
        if !self.moves() {
            return self.end.bounds();
        }
        let both = self.envelope().0.bounds().union(uncut(self.end).unwrap_or(self.end).bounds());
        both.grown(Self::drift(both))
    }

    /// More than the rounding can put the end aside, for a way within these bounds.
    #[inline(always)]
    pub(crate) fn drift(bounds: Aabb) -> f32 {
        2.0 * f32::EPSILON * bounds.min.abs().max(bounds.max.abs()).greater() + f32::MIN_POSITIVE
    }

    #[inline(always)]
    fn motion(&self, other: &Self) -> Option<Motion> {
        Some(Motion::along(self.path, other.path)).filter(Motion::is_finite)
    }

    fn can_start(&self) -> bool {
        self.envelope().0.can_touch()
    }

    /// The same way, seen from a shape that stands still.
    #[inline(always)]
    pub(crate) fn impact_on(&self, still: View<'_>) -> Option<Impact> {
        self.impact(&Sweep::still(still))
    }

    /// The first touch. Shapes that only touch as they are placed at the end do so at time 1.
    #[inline(always)]
    pub(crate) fn impact(&self, other: &Self) -> Option<Impact> {
        let motion = &self.motion(other)?;
        if let Some((own, other)) = self.start.as_circle().zip(other.start.as_circle()) {
            return cast_by(&own, &other, motion);
        }
        cast_by(&self.start, &other.start, motion).or_else(|| {
            let contact = any_contact(self.end, other.end)
                .filter(|_| self.can_start() && other.can_start())?;
            Some(Impact { time: 1.0, normal: contact.normal, point: contact.point })
        })
    }

    /// The time of the [`impact`](Self::impact).
    #[inline(never)]
    pub(crate) fn hit_time(&self, other: &Self) -> Option<f32> {
        let moves = self.moves() || other.moves();
        let touch_at_start = match self.start.as_circle().zip(other.start.as_circle()) {
            Some((own, other)) => !moves && overlaps(own, other),
            // A cast would go on to measure their contact.
            None => any_overlap(self.start, other.start) && self.motion(other).is_some(),
        };
        if touch_at_start || !moves {
            return touch_at_start.then_some(0.0);
        }
        self.impact(other).map(|impact| impact.time)
    }

    /// Whether they are ever within `margin`, which is finite and not negative.
    #[inline(never)]
    pub(crate) fn comes_within(&self, other: &Self, margin: f32) -> bool {
        self.motion(other).is_some_and(|motion| {
            (come_within(self.end, other.end, None, margin)
                && self.can_start()
                && other.can_start())
                || ((self.moves() || other.moves())
                    && come_within(self.start, other.start, Some(&motion), margin))
        })
    }
}

/// A beam with harmless ends, without them. They are cut from the nodes as they are placed, so
/// rounding can move a cut by far more than it moves a node.
#[inline(always)]
fn uncut(shape: View<'_>) -> Option<View<'_>> {
    match shape {
        View::Beam(mut beam) if beam.harmless != [0.0; 2] => {
            beam.harmless = beam
                .harmless
                .map(|length| if length.is_finite() { length.min(0.0) } else { length });
            Some(View::Beam(beam))
        }
        _ => None,
    }
}
