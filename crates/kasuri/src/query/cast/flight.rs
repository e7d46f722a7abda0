//! When a moving point first comes within reach of a point or an edge.
//!
//! Every quantity that can cancel is a [`Polynomial::value`], which has the exact sign and a small
//! relative error. So the closed forms hold for grazes and for nearly parallel motion too.

use super::TIME_ERROR;
use crate::math::exact::Polynomial;
use crate::math::predicates::{Cross, Dot, Edge, LineGap, PointGap, Reach};
use crate::math::{DVec2, Motion, Vec2};

/// More than the error in a position along the way, as a share of the lengths that make it.
const PLACE_ERROR: f64 = 1e-7;

/// One motion and reach, for points that start out of reach of their targets.
#[derive(Clone, Copy)]
pub(super) struct Flight<'a> {
    motion: &'a Motion,
    reach: Reach,
    pub(super) vector: DVec2,
    pub(super) direction: DVec2,
    pub(super) travel: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub(super) time: f64,
    /// From the point towards its target.
    pub(super) normal: DVec2,
    pub(super) on_target: DVec2,
}

impl<'a> Flight<'a> {
    /// `None` if nothing moves.
    #[inline(always)]
    pub(super) fn new(motion: &'a Motion, reach: Reach) -> Option<Self> {
        let vector = motion.vector();
        let travel = vector.length();
        (travel > 0.0).then(|| Self {
            motion,
            reach,
            vector,
            direction: vector * travel.recip(),
            travel,
        })
    }

    /// `back` is the reversed motion.
    #[inline(always)]
    pub(super) fn reversed(self, back: &'a Motion) -> Self {
        Self { motion: back, vector: -self.vector, direction: -self.direction, ..self }
    }

    /// The reach, with room for the errors in lengths up to `extent`.
    #[inline(always)]
    pub(super) fn padded_reach(&self, extent: f64) -> f64 {
        self.reach.sum() + PLACE_ERROR * (extent + self.reach.sum())
    }

    /// False only if `point` does not come within reach of `edge` by the time `latest`.
    #[inline(always)]
    pub(super) fn may_reach(&self, point: Vec2, edge: Edge, latest: f64) -> bool {
        let (to_start, to_end) =
            (DVec2::between(point, edge.start), DVec2::between(point, edge.end));
        let reach = self.padded_reach(to_start.taxicab() + to_end.taxicab());
        let (start_aside, end_aside) =
            (self.direction.cross(to_start), self.direction.cross(to_end));
        let furthest = latest * self.travel + reach;
        ((start_aside <= reach) | (end_aside <= reach))
            & ((start_aside >= -reach) | (end_aside >= -reach))
            & ((self.direction.dot(to_start) <= furthest)
                | (self.direction.dot(to_end) <= furthest))
    }

    #[inline(always)]
    pub(super) fn at_point(&self, point: Vec2, target: Vec2) -> Option<Arrival> {
        let (arrival, line_hits) = self.passing(point, target);
        if line_hits && (arrival.time - 1.0).abs() <= TIME_ERROR {
            return self.decide(point, Edge::new(target, target), arrival);
        }
        (line_hits && arrival.time < 1.0).then_some(arrival)
    }

    /// An arrival after `latest` may be left out.
    #[inline]
    pub(super) fn at_edge(&self, point: Vec2, edge: Edge, latest: f64) -> Option<Arrival> {
        let (along, from_start) = (edge.along(), Edge::new(edge.start, point));
        let (length, height) = (along.length(), Cross(edge, from_start).value());
        let above = if self.reach.sum() == 0.0 || height == 0.0 {
            height.abs()
        } else {
            let squares = LineGap { line: edge, from_start, reach: self.reach }.value();
            squares / (height.abs() + self.reach.sum() * length)
        };
        if above <= 0.0 {
            // It starts level with the edge, so it can only meet the nearer end.
            let before_start = Dot(edge, from_start).sign().is_le();
            return self.at_point(point, if before_start { edge.start } else { edge.end });
        }

        let descent = -height.signum()
            * Cross(self.motion.edge(edge, false), self.motion.path(point)).value();
        if above > descent * latest * (1.0 + TIME_ERROR) {
            return None;
        }
        let (time, unit) = (above / descent, along * length.recip());
        let place = (from_start.along() + self.vector * time).dot(unit);
        let doubt = PLACE_ERROR * (from_start.along().taxicab() + self.travel * time + length);
        let nearer_end = if place < 0.5 * length { edge.start } else { edge.end };
        let beyond = (-place).max(place - length);
        if beyond > doubt {
            return self.at_point(point, nearer_end);
        }
        let on_target = DVec2::from(edge.start) + unit * place.max(0.0).min(length);
        let on_face = Arrival { time, normal: unit.left() * -height.signum(), on_target };
        if beyond < -doubt && time < 1.0 - TIME_ERROR {
            return Some(on_face);
        }
        let rounds_the_end = beyond > 0.0 && self.reach.sum() > 0.0;
        self.decide(
            point,
            edge,
            if rounds_the_end { self.passing(point, nearer_end).0 } else { on_face },
        )
    }

    /// The arrival if the flight went on for ever, and whether there truly is one.
    #[inline(always)]
    fn passing(&self, point: Vec2, target: Vec2) -> (Arrival, bool) {
        let (path, to_target) = (self.motion.path(point), Edge::new(point, target));
        let from_start = self.motion.edge(to_target, false);
        let closing = Dot(path, from_start).value();
        let room = -LineGap { line: path, from_start, reach: self.reach }.value();
        let (gap, root) = (PointGap(to_target, self.reach).value(), room.max(0.0).sqrt());
        let time = gap / (closing + root).max(f64::MIN_POSITIVE);
        // Built from its parts along and across the motion, it is as good after a long flight.
        let aside = Cross(path, from_start).value();
        let normal = (self.direction * root + self.direction.left() * aside)
            .unit()
            .unwrap_or(self.direction);
        (Arrival { time, normal, on_target: target.into() }, (closing > 0.0) & (room >= 0.0))
    }

    /// For an arrival so near the end of the flight or of the edge that it may not be one.
    #[cold]
    fn decide(&self, point: Vec2, edge: Edge, arrival: Arrival) -> Option<Arrival> {
        let hits = self.motion.path(point).comes_near(self.motion.edge(edge, false), self.reach);
        hits.then_some(Arrival { time: arrival.time.min(1.0), ..arrival })
    }
}
