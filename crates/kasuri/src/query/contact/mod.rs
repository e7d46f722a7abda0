//! How deep two shapes are in each other, and which way is out.

mod concave;
mod convex;
mod quick;

use super::{any_overlap, curved, exact, overlaps, positive};
use crate::math::exact::Polynomial;
use crate::math::order::greater;
use crate::math::predicates::{Edge, PointGap, Reach};
use crate::math::{DVec2, Vec2};
use crate::shape::{Aabb, AsShape, Circle, Core, View};

/// Lengths that differ by less than this share of the shapes' extent count as equal in a measure.
/// It is far above the rounding of `f64`, and far below the accuracy that is promised.
const TOLERANCE: f64 = 1e-9;

/// How two shapes touch or overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// How far the second shape must move along `normal` to only touch the first. It is 0 for a
    /// pure touch, and only then.
    pub depth: f32,
    /// A unit vector from the first shape towards the second.
    pub normal: Vec2,
    /// A point of the first shape, where it reaches furthest into the second.
    pub point: Vec2,
}

/// How deep two shapes overlap, which way and where; or `None` if they do not touch.
///
/// `normal * depth` is the minimum translation: the shortest push of `b` that separates the shapes,
/// whether they are convex or concave.
///
/// Of equally short pushes, the one nearest to the x axis is taken, and of two opposite ones the
/// one towards +x, or else +y. So circles with one centre have the normal `(1, 0)`.
///
/// ```
/// use kasuri::{Aabb, Circle, Vec2, contact};
///
/// let wall = Aabb::new([0.0, 0.0], [16.0, 16.0]);
/// let touch = contact(wall, Circle::new([20.0, 8.0], 6.0)).unwrap();
/// assert_eq!((touch.depth, touch.normal, touch.point), (2.0, Vec2::new(1.0, 0.0), Vec2::new(16.0, 8.0)));
/// ```
#[inline]
pub fn contact<A: AsShape, B: AsShape>(a: A, b: B) -> Option<Contact> {
    if const { View::are_known::<A, B>() } {
        by_kinds(&a, &b)
    } else {
        any_contact(View::of(&a), View::of(&b))
    }
}

#[inline(never)]
pub(crate) fn any_contact(a: View<'_>, b: View<'_>) -> Option<Contact> {
    by_kinds(&a, &b)
}

#[inline(always)]
fn by_kinds(a: &impl AsShape, b: &impl AsShape) -> Option<Contact> {
    if let (View::Aabb(a), View::Aabb(b)) = (View::of(a), View::of(b)) {
        return overlaps(a, b).then(|| boxes(a, b));
    }
    quick::contact(a, b).unwrap_or_else(|| in_general(View::of(a), View::of(b)))
}

#[inline(never)]
fn in_general(a: View<'_>, b: View<'_>) -> Option<Contact> {
    if !any_overlap(a, b) {
        return None;
    }
    if let Some((a, b)) = a.as_circle().zip(b.as_circle()) {
        return Some(circles(a, b));
    }
    if a.is_curved() || b.is_curved() {
        return curved::contact(a, b);
    }
    cores(Core::of(a).as_ref()?, Core::of(b).as_ref()?).or_else(|| curved::concave_contact(a, b))
}

/// Whether the depth of the shapes' contact is above zero.
pub(crate) fn penetrates(a: View<'_>, b: View<'_>) -> bool {
    any_overlap(a, b)
        && match (&Core::of(a), &Core::of(b)) {
            (Some(a), Some(b)) => exact::penetrate(a, b),
            _ => curved::penetrate(a, b),
        }
}

/// A contact before it is rounded, and before the sign of its depth is sure.
#[derive(Clone, Copy, Debug)]
struct Measure {
    depth: f64,
    normal: DVec2,
    point: DVec2,
}

impl Measure {
    #[inline(always)]
    fn finish(self, penetrates: bool) -> Contact {
        let depth = if penetrates { positive(self.depth) } else { 0.0 };
        Contact { depth, normal: self.normal.rounded(), point: self.point.rounded() }
    }
}

#[inline(always)]
fn circles(a: Circle, b: Circle) -> Contact {
    let (between, reach) = (Edge::new(a.center, b.center), Reach(a.radius, b.radius));
    let normal = between.along().unit().unwrap_or(DVec2::X);
    let point = DVec2::from(a.center) + normal * f64::from(a.radius);
    let depth = reach.sum() - between.along().length();
    Measure { depth, normal, point }.finish(PointGap(between, reach).sign().is_lt())
}

#[inline]
fn boxes(a: Aabb, b: Aabb) -> Contact {
    let (forward, back) = (DVec2::between(b.min, a.max), DVec2::between(a.min, b.max));
    let middle = (DVec2::from(a.min.max(b.min)) + a.max.min(b.max).into()) * 0.5;
    let on_x = |depth: f64, sign: f64, x: f32| Measure {
        depth,
        normal: DVec2::X * sign,
        point: DVec2 { x: x.into(), ..middle },
    };
    let on_y = |depth: f64, sign: f64, y: f32| Measure {
        depth,
        normal: DVec2::X.left() * sign,
        point: DVec2 { y: y.into(), ..middle },
    };
    let others =
        [on_x(back.x, -1.0, a.min.x), on_y(forward.y, 1.0, a.max.y), on_y(back.y, -1.0, a.min.y)];
    let shorter = |best: Measure, next: Measure| if next.depth < best.depth { next } else { best };
    let best = others.into_iter().fold(on_x(forward.x, 1.0, a.max.x), shorter);
    best.finish(best.depth > 0.0)
}

/// `None` if a shape is concave and they do more than touch.
fn cores(a: &Core<'_>, b: &Core<'_>) -> Option<Contact> {
    let both = a.bounds().union(b.bounds());
    let extent = DVec2::between(both.min, both.max).taxicab();
    let tolerance = TOLERANCE * (extent + Reach(a.radius, b.radius).sum());
    let penetrates = || exact::penetrate(a, b);
    if let Some(turns) = a.convex_turn().zip(b.convex_turn()) {
        let measure = convex::measure(a, b, turns, tolerance);
        Some(measure.finish(measure.depth > tolerance || penetrates()))
    } else {
        (!penetrates()).then(|| concave::touch(a, b, tolerance).finish(false))
    }
}

/// A direction in which the second shape could leave, and how far it would have to go.
#[derive(Clone, Copy, Debug)]
struct Way {
    depth: f64,
    normal: DVec2,
}

impl Way {
    const NONE: Self = Self { depth: f64::INFINITY, normal: DVec2::X };

    /// The way out past an edge of `a`, whose ring has this `turn`, for all of `b`.
    #[inline(always)]
    fn past(edge: Edge, turn: f64, b: &Core<'_>) -> Self {
        let Some(normal) = Self::normal_past(edge, turn) else { return Self::NONE };
        let deeper =
            |deepest: f64, vertex: Vec2| greater(Self::behind(edge, normal, vertex), deepest);
        Self { depth: b.fold(f64::NEG_INFINITY, deeper), normal }
    }

    #[inline(always)]
    fn normal_past(edge: Edge, turn: f64) -> Option<DVec2> {
        (edge.along().left() * -turn).unit()
    }

    #[inline(always)]
    fn behind(edge: Edge, normal: DVec2, vertex: Vec2) -> f64 {
        DVec2::between(vertex, edge.start).dot(normal)
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    #[inline(always)]
    fn shorter(self, other: Self) -> Self {
        if other.depth == self.depth && other.depth < f64::INFINITY {
            let preference =
                |way: Self| (super::axis_preference(way.normal), way.normal.x, way.normal.y);
            return if preference(other) > preference(self) { other } else { self };
        }
        std::hint::select_unpredictable(other.depth < self.depth, other, self)
    }
}
