use fearless_simd::{Level, Simd, dispatch};

use super::filter::BoxOffset;
use super::hull::{Hull, may_be_hull};
use super::lanes::Points;
use super::{curved, exact, filter};
use crate::math::exact::Polynomial;
use crate::math::predicates::{Edge, PointGap, Reach};
use crate::math::{Pose, Vec2, simd};
use crate::shape::{Aabb, AsShape, Capsule, Circle, FramedBox, ObbForm, PolygonView, View};

/// Whether two shapes touch or overlap.
///
/// The answer is exact: it is that of real arithmetic on the `f32` numbers given, with no epsilon.
/// Only ellipses, sectors and beams may err towards a hit, by 1e-5 of their size.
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
pub fn overlaps<A: AsShape, B: AsShape>(a: A, b: B) -> bool {
    if const { View::is_circle::<A>() && View::is_circle::<B>() } {
        // Even dead code for other kinds changes how the compiler keeps these few numbers.
        View::of(&a).as_circle().zip(View::of(&b).as_circle()).is_some_and(|(a, b)| circles(a, b))
    } else if const { View::are_known::<A, B>() } {
        by_kinds(&a, &b)
    } else {
        any_overlap(View::of(&a), View::of(&b))
    }
}

#[inline(never)]
pub(crate) fn any_overlap(a: View<'_>, b: View<'_>) -> bool {
    by_kinds(&a, &b)
}

/// Inlined, so that the choice among kinds vanishes wherever the kinds are known.
#[inline(always)]
fn by_kinds(a: &impl AsShape, b: &impl AsShape) -> bool {
    use Family as F;
    let sure = match (F::of(View::of(a)), F::of(View::of(b))) {
        (F::Circle(a), F::Circle(b)) => return circles(a, b),
        (F::Curved, _) | (_, F::Curved) => return curved::touch(View::of(a), View::of(b), 0.0),
        (F::Aabb(a), F::Aabb(b)) => return boxes(a, b),
        (F::Circle(circle), F::Aabb(aabb)) | (F::Aabb(aabb), F::Circle(circle)) => {
            let nearest = circle.center.max(aabb.min).min(aabb.max);
            return circles(circle, Circle { center: nearest, radius: 0.0 }) & aabb.is_valid();
        }
        (F::Circle(a), F::Capsule(b)) | (F::Capsule(b), F::Circle(a)) => circle_capsule(a, b),
        (F::Capsule(a), F::Capsule(b)) => capsules(a, b),
        (F::Polygon(own), F::Polygon(other)) if filter::enclosures_miss(own, other) => {
            return false;
        }
        (F::Polygon(_), _) | (_, F::Polygon(_)) if may_be_hull(a) && may_be_hull(b) => {
            hulls(View::of(a), View::of(b))
        }
        (F::Polygon(a), F::Polygon(b)) => polygons(&a, &b),
        (F::Circle(a), F::Polygon(b)) | (F::Polygon(b), F::Circle(a)) => circle_polygon(a, &b),
        (F::Capsule(a), F::Polygon(b)) | (F::Polygon(b), F::Capsule(a)) => capsule_polygon(a, &b),
        (F::Circle(a), F::Framed(b)) | (F::Framed(b), F::Circle(a)) => {
            BoxOffset::of(a, b).touches()
        }
        (F::Framed(a), F::Framed(b)) => filter::boxes(a, b),
        (F::Aabb(upright), F::Framed(b)) | (F::Framed(b), F::Aabb(upright)) => {
            filter::boxes(FramedBox { upright, pose: Pose::IDENTITY }, b)
        }
        (a, b) => any_with_a_box(a, b),
    };
    sure.unwrap_or_else(|| exact::touches(View::of(a), View::of(b)))
}

/// Shapes that share their fast paths.
#[derive(Clone, Copy)]
enum Family<'a> {
    Circle(Circle),
    Capsule(Capsule),
    Aabb(Aabb),
    Framed(FramedBox),
    /// The corners of a rotated box, and whether its size is valid.
    Quad([Vec2; 4], bool),
    Polygon(PolygonView<'a>),
    Curved,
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
            View::Obb(obb) => match obb.form {
                ObbForm::Framed(framed) => Self::Framed(framed),
                ObbForm::Corners { corners, .. } => Self::Quad(corners, obb.has_valid_size()),
            },
            View::Polygon(polygon) => Self::Polygon(polygon),
            View::Ellipse(_) | View::Sector(_) | View::Beam(_) => Self::Curved,
        }
    }

    /// Any box as its corners.
    #[inline(always)]
    fn by_corners(self) -> Self {
        match self {
            Self::Aabb(aabb) => Self::Quad(aabb.corners(), aabb.is_valid()),
            Self::Framed(framed) => Self::Quad(framed.corners(), framed.upright.is_valid()),
            other => other,
        }
    }
}

#[inline(always)]
fn circles(a: Circle, b: Circle) -> bool {
    filter::circles(a, b)
        .unwrap_or_else(|| circles_nearly_touching(a.center, a.radius, b.center, b.radius))
}

/// The circles come in parts, which stay in the caller's registers.
#[cold]
#[inline(never)]
fn circles_nearly_touching(a: Vec2, radius_a: f32, b: Vec2, radius_b: f32) -> bool {
    Circle::new(a, radius_a).is_valid()
        && Circle::new(b, radius_b).is_valid()
        && PointGap(Edge::new(a, b), Reach(radius_a, radius_b)).sign().is_le()
}

#[inline(always)]
fn boxes(a: Aabb, b: Aabb) -> bool {
    a.meets(b) & a.is_valid() & b.is_valid()
}

#[inline(never)]
fn hulls(a: View<'_>, b: View<'_>) -> Option<bool> {
    #[inline(always)]
    fn run<S: Simd>(simd: S, a: &View<'_>, b: &View<'_>) -> Option<bool> {
        Hull::of(simd, a)?.facing(&Hull::of(simd, b)?).are_closed()
    }
    dispatch!(simd::level(), simd => run(simd, &a, &b))
}

#[inline(always)]
fn any_with_a_box(a: Family<'_>, b: Family<'_>) -> Option<bool> {
    use Family as F;
    let (sure, valid) = match (a.by_corners(), b.by_corners()) {
        (F::Quad(a, first), F::Quad(b, second)) => (quads(a, b), first & second),
        (F::Quad(a, valid), F::Circle(b)) | (F::Circle(b), F::Quad(a, valid)) => {
            (circle_quad(b, a), valid)
        }
        (F::Quad(a, valid), F::Capsule(b)) | (F::Capsule(b), F::Quad(a, valid)) => {
            (capsule_quad(b, a), valid)
        }
        (F::Quad(a, valid), F::Polygon(b)) | (F::Polygon(b), F::Quad(a, valid)) => {
            (quad_polygon(a, &b), valid)
        }
        _ => return None,
    };
    sure.map(|hit| hit & valid)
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
