use super::exact::any_edges;
use super::nearest::{Link, nearest};
use super::{any_overlap, curved, exact, positive};
use crate::math::predicates::Edge;
use crate::math::{DVec2, Vec2};
use crate::shape::{AsShape, Core, View};

/// How far apart two shapes are, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// The length of the gap. It is 0 if the shapes touch or overlap, and only then.
    pub distance: f32,
    /// The point of the first shape that is nearest to the second.
    pub point_a: Vec2,
    /// The point of the second shape that is nearest to the first.
    pub point_b: Vec2,
}

/// The distance between two shapes, and their nearest points.
///
/// If they touch or overlap, the distance is 0 and both points are one that they share. A shape
/// with a NaN, an infinity or a negative size is infinitely far from everything.
///
/// ```
/// use kasuri::{Aabb, Circle, Vec2, distance};
///
/// let gap = distance(Circle::new([0.0, 1.0], 2.0), Aabb::new([5.0, 0.0], [9.0, 4.0]));
/// assert_eq!((gap.distance, gap.point_a, gap.point_b), (3.0, Vec2::new(2.0, 1.0), Vec2::new(5.0, 1.0)));
/// ```
#[inline]
pub fn distance(a: impl AsShape, b: impl AsShape) -> Gap {
    any_distance(View::of(&a), View::of(&b))
}

pub(crate) fn any_distance(a: View<'_>, b: View<'_>) -> Gap {
    let hit = any_overlap(a, b);
    if let Some((a, b)) =
        a.as_circle().zip(b.as_circle()).filter(|(a, b)| a.is_valid() & b.is_valid())
    {
        let link = Link { on_a: a.center.into(), offset: DVec2::between(a.center, b.center) };
        return gap_along(link, a.radius, b.radius, hit);
    }
    let gap = match (&Core::of(a), &Core::of(b)) {
        (Some(a), Some(b)) => Some(measure(a, b, hit)),
        _ => curved::distance(a, b, hit),
    };
    gap.unwrap_or(Gap { distance: f32::INFINITY, point_a: Vec2::ZERO, point_b: Vec2::ZERO })
}

fn measure(a: &Core<'_>, b: &Core<'_>, hit: bool) -> Gap {
    match hit.then(|| point_in_both_rings(a, b)).flatten() {
        Some(point) => Gap { distance: 0.0, point_a: point, point_b: point },
        None => gap_along(nearest(a, b), a.radius, b.radius, hit),
    }
}

#[inline(always)]
fn gap_along(link: Link, radius_a: f32, radius_b: f32, hit: bool) -> Gap {
    let (length, radius_a, radius_b) =
        (link.offset.length(), f64::from(radius_a), f64::from(radius_b));
    let direction = link.offset * (length + f64::MIN_POSITIVE).recip();
    let point_at = |reach: f64| (link.on_a + direction * reach).rounded();
    if hit {
        let shared = point_at(f64::midpoint(radius_a.min(length), (length - radius_b).max(0.0)));
        return Gap { distance: 0.0, point_a: shared, point_b: shared };
    }
    let distance = positive(length - (radius_a + radius_b));
    Gap { distance, point_a: point_at(radius_a), point_b: point_at(length - radius_b) }
}

/// A point where one ring is inside the other, or crosses it.
pub(super) fn point_in_both_rings(a: &Core<'_>, b: &Core<'_>) -> Option<Vec2> {
    let mut point = [(a, b.vertex(0)), (b, a.vertex(0))]
        .into_iter()
        .find(|(ring, vertex)| ring.winds_around(*vertex))
        .map(|(_, vertex)| vertex);
    if point.is_none() {
        any_edges(a, b, exact::within(0.0), |own: Edge, other: Edge| {
            point = own.crosses(other).then(|| {
                let [before, after] = [own.start, own.end]
                    .map(|end| other.along().cross(DVec2::between(other.start, end)).abs());
                (DVec2::from(own.start)
                    + own.along() * (before / (before + after + f64::MIN_POSITIVE)))
                    .rounded()
            });
            point.is_some()
        });
    }
    point
}
