use fearless_simd::{Level, Simd, dispatch};

use super::lanes::Points;
use super::{exact, filter};
use crate::math::Vec2;
use crate::math::predicates::Reach;
use crate::shape::{Aabb, AsShape, Capsule, Circle, PolygonView, View};

/// Whether two shapes touch or overlap.
///
/// The answer is exact: it is that of real arithmetic on the `f32` numbers given, with no epsilon.
/// A shape with a NaN, an infinity or a negative size touches nothing.
///
/// ```
/// use kasuri::{Aabb, Circle, overlaps};
///
/// let hero = Circle::new([100.0, 100.0], 100.0);
/// assert!(overlaps(hero, Circle::new([100.0, 300.0], 100.0)));
/// assert!(!overlaps(hero, Aabb::new([0.0, 200.00002], [500.0, 300.0])));
/// ```
#[inline]
pub fn overlaps(a: impl AsShape, b: impl AsShape) -> bool {
    views_overlap(View::of(&a), View::of(&b))
}

/// Inlined, so that the choice among kinds vanishes wherever the kinds are known.
#[inline(always)]
pub(crate) fn views_overlap(a: View<'_>, b: View<'_>) -> bool {
    use Family as F;
    let sure = match (F::of(a), F::of(b)) {
        (F::Circle(a), F::Circle(b)) => return circles(a, b),
        (F::Aabb(a), F::Aabb(b)) => return boxes(a, b),
        (F::Circle(circle), F::Aabb(aabb)) | (F::Aabb(aabb), F::Circle(circle)) => {
            let nearest = circle.center.max(aabb.min).min(aabb.max);
            return circles(circle, Circle { center: nearest, radius: 0.0 }) & aabb.is_valid();
        }
        (F::Circle(a), F::Capsule(b)) | (F::Capsule(b), F::Circle(a)) => circle_capsule(a, b),
        (F::Capsule(a), F::Capsule(b)) => capsules(a, b),
        (F::Polygon(a), F::Polygon(b)) => polygons(&a, &b),
        (F::Circle(a), F::Polygon(b)) | (F::Polygon(b), F::Circle(a)) => circle_polygon(a, &b),
        (F::Capsule(a), F::Polygon(b)) | (F::Polygon(b), F::Capsule(a)) => capsule_polygon(a, &b),
        (F::Aabb(aabb), other) | (other, F::Aabb(aabb)) => {
            quad_and(aabb.corners(), other).map(|hit| hit & aabb.is_valid())
        }
        (F::Quad(corners, valid), other) | (other, F::Quad(corners, valid)) => {
            quad_and(corners, other).map(|hit| hit & valid)
        }
    };
    sure.unwrap_or_else(|| exact::touches(a, b))
}

/// Shapes that share their fast paths.
#[derive(Clone, Copy)]
enum Family<'a> {
    Circle(Circle),
    Capsule(Capsule),
    Aabb(Aabb),
    /// The corners of a rotated box, and whether its size is valid.
    Quad([Vec2; 4], bool),
    Polygon(PolygonView<'a>),
}

impl<'a> Family<'a> {
    #[inline(always)]
    fn of(shape: View<'a>) -> Self {
        match shape {
            View::Point(point) => Self::Circle(Circle { center: point.at, radius: 0.0 }),
            View::Circle(circle) => Self::Circle(circle),
            View::Segment(line) => Self::Capsule(Capsule { a: line.a, b: line.b, radius: 0.0 }),
            View::Capsule(capsule) => Self::Capsule(capsule),
            View::Aabb(aabb) => Self::Aabb(aabb),
            View::Obb(obb) => Self::Quad(obb.corners(), obb.has_valid_size()),
            View::Polygon(polygon) => Self::Polygon(polygon),
        }
    }
}

#[inline(always)]
fn circles(a: Circle, b: Circle) -> bool {
    filter::circles(a, b).unwrap_or_else(|| circles_nearly_touching(a, b))
}

#[inline(never)]
fn circles_nearly_touching(a: Circle, b: Circle) -> bool {
    let valid =
        |circle: Circle| circle.center.is_finite() && (0.0..=f32::MAX).contains(&circle.radius);
    valid(a) && valid(b) && Reach(a.radius, b.radius).spans(a.center, b.center)
}

#[inline(always)]
fn boxes(a: Aabb, b: Aabb) -> bool {
    a.min.all_le(b.max) & b.min.all_le(a.max) & a.is_valid() & b.is_valid()
}

#[inline(always)]
fn quad_and(corners: [Vec2; 4], other: Family<'_>) -> Option<bool> {
    match other {
        Family::Circle(circle) => circle_quad(circle, corners),
        Family::Capsule(capsule) => capsule_quad(capsule, corners),
        Family::Aabb(aabb) => quads(corners, aabb.corners()).map(|hit| hit & aabb.is_valid()),
        Family::Quad(others, valid) => quads(corners, others).map(|hit| hit & valid),
        Family::Polygon(polygon) => quad_polygon(corners, &polygon),
    }
}

/// Defines a function that runs a filter on the vectors that every CPU of the target has. For one
/// pair of shapes, choosing a wider level at run time would cost more than it saves.
macro_rules! on_baseline {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) = |$simd:ident| $filter:expr;)*) => {$(
        #[inline]
        fn $name($($argument: $kind),*) -> Option<bool> {
            #[inline(always)]
            fn run<S: Simd>($simd: S, $($argument: $kind),*) -> Option<bool> {
                $filter
            }
            dispatch!(Level::baseline(), simd => run(simd, $($argument),*))
        }
    )*};
}

on_baseline! {
    fn circle_capsule(a: Circle, b: Capsule) = |simd| filter::circle_capsule(simd, a, b);
    fn capsules(a: Capsule, b: Capsule) = |simd| filter::capsules(simd, a, b);
    fn circle_quad(a: Circle, b: [Vec2; 4]) = |simd| filter::circle_ring(simd, a, Points::new(simd, b));
    fn circle_polygon(a: Circle, b: &PolygonView<'_>) = |simd| filter::circle_ring(simd, a, *b);
    fn capsule_quad(a: Capsule, b: [Vec2; 4]) = |simd| filter::capsule_ring(simd, a, Points::new(simd, b));
    fn capsule_polygon(a: Capsule, b: &PolygonView<'_>) = |simd| filter::capsule_ring(simd, a, *b);
    fn quads(a: [Vec2; 4], b: [Vec2; 4]) = |simd| filter::rings(simd, Points::new(simd, a), Points::new(simd, b));
    fn quad_polygon(a: [Vec2; 4], b: &PolygonView<'_>) = |simd| filter::rings(simd, Points::new(simd, a), *b);
    fn polygons(a: &PolygonView<'_>, b: &PolygonView<'_>) = |simd| filter::rings(simd, *a, *b);
}
