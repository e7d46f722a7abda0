//! When two moving shapes first touch.
//!
//! Shapes that start apart first touch where a vertex of one comes within their radii of an edge
//! of the other. Whether that happens is decided exactly for each vertex and edge.

mod flight;
mod quick;

use std::ops::{ControlFlow, Range};

use flight::{Arrival, Flight};

use super::runs::{Offsets, Search};
use super::{Contact, any_contact, axis_preference, curved, leads, positive, vertex_sides};
use crate::math::predicates::Reach;
use crate::math::{DVec2, Motion, Vec2};
use crate::shape::{Aabb, AsShape, Core, View};

/// Times are good to far less than this share of themselves.
const TIME_ERROR: f64 = 1e-6;

/// When and how two moving shapes first touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The share of the motion that has been made by then, from 0 to 1. It is 0 if the shapes touch
    /// at the start, and only then.
    pub time: f32,
    /// A unit vector from the first shape towards the second.
    pub normal: Vec2,
    /// Where they touch: a point of the first shape, as it has moved by then.
    pub point: Vec2,
}

/// When two shapes first touch while each moves in a straight line by its motion; or `None` if
/// they never do. A ray is a moving [`Point`](crate::Point).
///
/// Whether they touch is exact at any speed: a shape that only grazes hits, and nothing tunnels.
/// Shapes that touch at the start hit at time 0, with the normal and point of their
/// [`contact`](crate::contact). A motion that is not finite hits nothing.
///
/// Where corner meets corner, the normal is that of the face that is met most squarely. A point
/// that runs into the end of a line along it has the direction of the motion.
///
/// ```
/// use kasuri::{Circle, Segment, Vec2, cast};
///
/// let (bullet, wall) = (Circle::new([0.0, 0.0], 1.0), Segment::new([501.0, -5.0], [501.0, 5.0]));
/// let impact = cast(bullet, [1000.0, 0.0], wall, [0.0, 0.0]).unwrap();
/// assert_eq!((impact.time, impact.normal, impact.point), (0.5, Vec2::new(1.0, 0.0), Vec2::new(501.0, 0.0)));
/// ```
#[inline]
pub fn cast<A: AsShape, B: AsShape>(
    a: A,
    motion_a: impl Into<[f32; 2]>,
    b: B,
    motion_b: impl Into<[f32; 2]>,
) -> Option<Impact> {
    cast_by(&a, &b, &Motion::by(Vec2::of(motion_a), Vec2::of(motion_b)))
}

/// `motion` is that of `a`, as seen from `b`.
#[inline(always)]
pub(crate) fn cast_by<A: AsShape, B: AsShape>(a: &A, b: &B, motion: &Motion) -> Option<Impact> {
    if const { View::are_known::<A, B>() } {
        by_kinds(a, b, motion)
    } else {
        any_cast(View::of(a), View::of(b), motion)
    }
}

#[inline(never)]
fn any_cast(a: View<'_>, b: View<'_>, motion: &Motion) -> Option<Impact> {
    by_kinds(&a, &b, motion)
}

#[inline(always)]
fn by_kinds(a: &impl AsShape, b: &impl AsShape, motion: &Motion) -> Option<Impact> {
    quick::cast(a, b, motion).unwrap_or_else(|| in_general(View::of(a), View::of(b), *motion))
}

#[inline(never)]
fn in_general(a: View<'_>, b: View<'_>, motion: Motion) -> Option<Impact> {
    if !motion.is_finite() {
        return None;
    }
    if let Some(Contact { normal, point, .. }) = any_contact(a, b) {
        return Some(Impact { time: 0.0, normal, point });
    }
    if a.is_curved() || b.is_curved() {
        return curved::cast(a, b, &motion, 0.0);
    }
    cores(Core::of(a).as_ref()?, Core::of(b).as_ref()?, &motion)
}

/// `on_a` is where the ring of `a` is hit, before it moves.
#[inline(always)]
fn finish(arrival: Arrival, on_a: DVec2, radius_a: f32, motion: &Motion) -> Impact {
    let point = on_a + arrival.normal * f64::from(radius_a) + motion.own() * arrival.time;
    Impact {
        time: positive(arrival.time),
        normal: arrival.normal.rounded(),
        point: point.rounded(),
    }
}

fn cores(a: &Core<'_>, b: &Core<'_>, motion: &Motion) -> Option<Impact> {
    let (reach, back) = (Reach(a.radius, b.radius), motion.reversed());
    let flight = Flight::new(motion, reach)?;
    let mut search =
        FirstTouch { a, b, flights: [flight, flight.reversed(&back)], best: None, latest: 1.0 };
    search.rank(a.bounds(), b.bounds())?;
    search.run(a, b);
    search.best.map(|touch| finish(touch.arrival, touch.on_a, a.radius, motion))
}

#[derive(Clone, Copy)]
struct Touch {
    arrival: Arrival,
    on_a: DVec2,
    /// The least wins. It is the same with the shapes swapped.
    order: (f64, f64, (f64, f64)),
}

struct FirstTouch<'a> {
    a: &'a Core<'a>,
    b: &'a Core<'a>,
    /// Of the vertices of `a`, and of those of `b`.
    flights: [Flight<'a>; 2],
    best: Option<Touch>,
    /// No later touch can win.
    latest: f64,
}

impl FirstTouch<'_> {
    #[inline(always)]
    fn try_all(&mut self, from_b: bool, vertices: Range<usize>, edges: Range<usize>) {
        let (own, other) = if from_b { (self.b, self.a) } else { (self.a, self.b) };
        let flight = self.flights[usize::from(from_b)];
        for (_, edge) in other.distinct_edges(edges) {
            for index in vertices.clone() {
                let vertex = own.vertex(index);
                if flight.may_reach(vertex, edge, self.latest)
                    && let Some(arrival) = flight.at_edge(vertex, edge, self.latest)
                {
                    self.consider(from_b, index, arrival);
                }
            }
        }
    }

    fn consider(&mut self, from_b: bool, index: usize, arrival: Arrival) {
        let (own, flight) =
            (if from_b { self.b } else { self.a }, self.flights[usize::from(from_b)]);
        // A corner can reach a face just as its neighbour reaches a better one, so it yields ties.
        let yielding = if leads(own, index, arrival.normal) { 1.0 } else { 1.0 + TIME_ERROR };
        let (steep, slanted) = axis_preference(arrival.normal);
        let order =
            (arrival.time * yielding, -arrival.normal.dot(flight.vector), (-steep, -slanted));
        if self.best.is_none_or(|best| order < best.order) {
            self.latest = (order.0 * (1.0 + TIME_ERROR)).min(1.0);
            self.best = Some(if from_b {
                Touch {
                    arrival: Arrival { normal: -arrival.normal, ..arrival },
                    on_a: arrival.on_target,
                    order,
                }
            } else {
                Touch { arrival, on_a: own.vertex(index).into(), order }
            });
        }
    }
}

impl Search for FirstTouch<'_> {
    #[inline]
    fn rank(&self, a: Aabb, b: Aabb) -> Option<f64> {
        let (flight, offsets) = (&self.flights[0], Offsets::between(a, b));
        let (first, last) =
            offsets.passage(flight.direction, flight.padded_reach(offsets.extent()))?;
        (last >= 0.0 && first <= self.latest * flight.travel).then_some(first)
    }

    #[inline]
    fn visit(&mut self, a: Range<usize>, b: Range<usize>) -> ControlFlow<()> {
        let (from_a, from_b) = vertex_sides(self.a, self.b);
        if from_a {
            self.try_all(false, a.clone(), b.clone());
        }
        if from_b {
            self.try_all(true, b, a);
        }
        ControlFlow::Continue(())
    }
}
