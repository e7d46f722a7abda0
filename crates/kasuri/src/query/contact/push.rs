//! How far one shape must be pushed in a given direction to be clear of another.
//!
//! It can only come clear at a moment when a vertex of one leaves an edge of the other. Those
//! moments are tried in order. A bounded number of tries keeps the cost to the product of the
//! vertex counts; the last moment of all always clears.

use std::ops::{ControlFlow, Range};

use crate::math::predicates::{Edge, Reach};
use crate::math::{DVec2, Motion, Vec2};
use crate::query::runs::{Offsets, Search};
use crate::query::{exact, leads};
use crate::shape::{Aabb, Core};

/// So many moments are tried one by one. After those, each try goes twice as far.
const PATIENT_TRIES: usize = 8;
const MOST_TRIES: usize = 24;
/// No try starts once those before it have looked at so many pairs of a vertex and an edge.
const MOST_WORK: usize = 1 << 22;
/// A push is also tried this many tolerances further, since it is rounded.
const OVERSHOOT: f64 = 100.0;

/// A push of `b` along `normal`, of at least about `least`, after which it only touches `a`.
pub(super) fn to_clear(
    a: &Core<'_>,
    b: &Core<'_>,
    normal: DVec2,
    least: f64,
    tolerance: f64,
) -> f64 {
    let find = |after: Option<f64>| {
        let reach = Reach(a.radius, b.radius).sum();
        let mut search = Exits { a, b, normal, reach, tolerance, after, best: None, work: 0 };
        search.run(a, b);
        (search.best, search.work)
    };
    let clears = |push: f64| {
        Motion::near(normal * push).is_some_and(|shift| !exact::penetrate(a, b, &shift))
    };
    let (mut after, mut spent) = ((least - tolerance).max(-tolerance), 0);
    for tries in 1..=MOST_TRIES {
        let (Some(push), work) = find(Some(after)) else { break };
        if clears(push) || clears(push + OVERSHOOT * tolerance) {
            return push;
        }
        spent = work.saturating_add(spent);
        if spent > MOST_WORK {
            break;
        }
        after = tolerance + if tries < PATIENT_TRIES { push } else { 2.0 * push.max(0.0) };
    }
    find(None).0.unwrap_or(0.0)
}

/// Finds the first exit `after` some push, or else the last of all.
struct Exits<'a> {
    a: &'a Core<'a>,
    b: &'a Core<'a>,
    normal: DVec2,
    reach: f64,
    tolerance: f64,
    after: Option<f64>,
    best: Option<f64>,
    work: usize,
}

impl Exits<'_> {
    fn try_all(
        &mut self,
        own: &Core<'_>,
        vertices: Range<usize>,
        other: &Core<'_>,
        edges: Range<usize>,
        way: DVec2,
    ) {
        for (_, edge) in other.distinct_edges(edges) {
            for index in vertices.clone() {
                let Some((push, outward)) = self.exit(own.vertex(index), edge, way) else {
                    continue;
                };
                let wanted = match self.after {
                    // The vertex must be the last of its neighbours to leave.
                    Some(after) => {
                        push > after
                            && self.best.is_none_or(|best| push < best)
                            && leads(own, index, -outward)
                    }
                    None => self.best.is_none_or(|best| push > best),
                };
                if wanted {
                    self.best = Some(push);
                }
            }
        }
    }

    /// How far `point` goes along `way` until it is last within reach of `edge`, and the
    /// direction from the edge to it then.
    fn exit(&self, point: Vec2, edge: Edge, way: DVec2) -> Option<(f64, DVec2)> {
        let to_start = DVec2::between(point, edge.start);
        if let Some(along) = edge.along().unit().filter(|along| along.cross(way) != 0.0) {
            let outward = along.left() * along.cross(way).signum();
            let push = (to_start.dot(outward) + self.reach) / way.dot(outward);
            if (-self.tolerance..=edge.along().length() + self.tolerance)
                .contains(&(way * push - to_start).dot(along))
            {
                return Some((push, outward));
            }
        }
        let past_end = |end: Vec2| {
            let (to_end, aside) =
                (DVec2::between(point, end), way.cross(DVec2::between(point, end)));
            let push = to_end.dot(way) + (self.reach * self.reach - aside * aside).max(0.0).sqrt();
            let outward =
                if self.reach > self.tolerance { way * push - to_end } else { DVec2::ZERO };
            (aside.abs() <= self.reach + self.tolerance).then_some((push, outward))
        };
        past_end(edge.start)
            .into_iter()
            .chain(past_end(edge.end))
            .max_by(|p, q| p.0.total_cmp(&q.0))
    }
}

impl Search for Exits<'_> {
    fn rank(&self, a: Aabb, b: Aabb) -> Option<f64> {
        let (first, last) =
            Offsets::between(b, a).passage(self.normal, self.reach + 2.0 * self.tolerance)?;
        match self.after {
            Some(after) => {
                (last > after && self.best.is_none_or(|best| first < best)).then_some(first)
            }
            None => self.best.is_none_or(|best| last > best).then_some(-last),
        }
    }

    fn visit(&mut self, a: Range<usize>, b: Range<usize>) -> ControlFlow<()> {
        self.work = self.work.saturating_add(a.len() * b.len());
        self.try_all(self.b, b.clone(), self.a, a.clone(), self.normal);
        self.try_all(self.a, a, self.b, b, -self.normal);
        ControlFlow::Continue(())
    }
}
