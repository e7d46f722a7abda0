//! Polygons: checked once, then shared.

mod sweep;
mod triangles;

use std::fmt;
use std::sync::Arc;

use super::{Aabb, Circle, check};
use crate::error::Error;
use crate::math::order::greater;
use crate::math::{DVec2, Pose, Vec2};

/// A solid polygon: convex or concave, in either winding.
///
/// Its points are shared, so cloning it and placing it cost the same at any size.
///
/// ```
/// use kasuri::{Point, Polygon, Pose, overlaps};
///
/// let arrow = Polygon::new([[0.0, 0.0], [8.0, 4.0], [0.0, 8.0], [3.0, 4.0]])?;
/// assert!(!overlaps(&arrow, Point::new([1.0, 4.0]))); // in the notch
/// assert!(overlaps(arrow.placed(Pose::at([-2.0, 0.0])), Point::new([1.0, 4.0])));
/// assert_eq!(arrow.triangles().len(), 2);
/// # Ok::<(), kasuri::Error>(())
/// ```
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(try_from = "super::stored::StoredPolygon", into = "super::stored::StoredPolygon")
)]
pub struct Polygon {
    outline: Arc<Outline>,
    pose: Pose,
}

/// A polygon before it is placed.
#[derive(Debug)]
struct Outline {
    points: Box<[Vec2]>,
    triangles: Arc<[[u32; 3]]>,
    /// For vector code: the coordinates without repeats, then the first again until the edges
    /// fill whole groups of four, and at least two.
    columns: [Box<[f32]>; 2],
    /// How many edges in `columns` are not padding.
    edge_count: usize,
    /// Whether there are at most eight edges, which all turn one way.
    is_small_and_convex: bool,
    enclosure: Circle,
}

impl Polygon {
    /// The most points that a polygon can have.
    pub const MAX_POINTS: usize = 100_000;

    /// The polygon through `points`, closed from the last back to the first.
    ///
    /// Points may repeat or line up, the outline may touch itself, and the area may be zero. A
    /// point is inside when the outline winds around it.
    ///
    /// # Errors
    /// If two edges cross, a coordinate is NaN or infinite, or there are no points or more than
    /// [`MAX_POINTS`](Self::MAX_POINTS).
    pub fn new(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Result<Self, Error> {
        Self::checked(points.into_iter().take(Self::MAX_POINTS + 1).map(Vec2::of).collect())
    }

    fn checked(points: Box<[Vec2]>) -> Result<Self, Error> {
        Self::check_points(&points)?;
        let triangles = sweep::triangulate(&points)?;
        Ok(Self::unplaced(points, triangles.into()))
    }

    pub(super) fn check_points(points: &[Vec2]) -> Result<(), Error> {
        if points.is_empty() {
            return Err(Error::EmptyPolygon);
        }
        if points.len() > Self::MAX_POINTS {
            return Err(Error::TooMany { what: "points in a polygon", limit: Self::MAX_POINTS });
        }
        for (index, point) in points.iter().enumerate() {
            let finite = check::finite("x", point.x).and_then(|()| check::finite("y", point.y));
            finite.map_err(|error| error.in_list("point", index))?;
        }
        Ok(())
    }

    pub(super) fn unplaced(points: Box<[Vec2]>, triangles: Arc<[[u32; 3]]>) -> Self {
        let mut ring = points.to_vec();
        ring.push(points[0]);
        ring.dedup();
        let edge_count = (ring.len() - 1).max(1);
        let side =
            |index: usize| DVec2::between(ring[index % edge_count], ring[(index + 1) % edge_count]);
        let turns = |hand: f64| {
            (0..edge_count).all(|index| hand * side(index).cross(side(index + 1)) > 0.0)
        };
        let is_small_and_convex = edge_count <= 8 && (turns(1.0) || turns(-1.0));
        ring.resize(edge_count.next_multiple_of(4).max(8) + 1, points[0]);
        let columns = [0, 1].map(|axis| ring.iter().map(|point| point.to_array()[axis]).collect());

        let center = Aabb::around(points[0], points.iter().copied()).center();
        let radius = points.iter().map(|&point| (point - center).length()).fold(0.0, f32::max);
        let outline = Outline {
            points,
            triangles,
            columns,
            edge_count,
            is_small_and_convex,
            enclosure: Circle { center, radius },
        };
        Self { outline: Arc::new(outline), pose: Pose::IDENTITY }
    }

    /// The points, placed, in the order they were given.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Vec2> + Clone {
        self.as_view().points()
    }

    /// Triangles that cover the polygon's area once, as indices into [`points`](Self::points).
    /// Each has an area, and winds in the direction of positive angles.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.outline.triangles
    }

    /// The smallest axis-aligned box that holds the polygon.
    pub fn bounds(&self) -> Aabb {
        self.as_view().bounds()
    }

    /// The polygon turned about the origin and then moved.
    ///
    /// This allocates only if the polygon is itself the result of placing, so keep the original
    /// and place that each frame.
    #[inline]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Self {
        Self { pose, ..self.baked() }
    }

    /// The same polygon, with its pose worked into its points.
    #[inline]
    pub(crate) fn baked(&self) -> Self {
        if self.pose.is_identity() { self.clone() } else { self.rebuilt() }
    }

    #[cold]
    fn rebuilt(&self) -> Self {
        Self::unplaced(self.points().collect(), self.outline.triangles.clone())
    }

    #[inline]
    pub(super) fn as_view(&self) -> PolygonView<'_> {
        PolygonView { outline: &self.outline, pose: self.pose }
    }

    #[inline]
    pub(crate) fn view_at(&self, pose: Pose) -> PolygonView<'_> {
        debug_assert_eq!(self.pose, Pose::IDENTITY);
        PolygonView { outline: &self.outline, pose }
    }
}

impl PartialEq for Polygon {
    fn eq(&self, other: &Self) -> bool {
        self.points().eq(other.points())
    }
}

impl fmt::Debug for Polygon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Polygon ")?;
        f.debug_list().entries(self.points().map(Vec2::to_array)).finish()
    }
}

/// A borrowed polygon, whose points are placed as they are read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PolygonView<'a> {
    outline: &'a Outline,
    pub(crate) pose: Pose,
}

impl<'a> PolygonView<'a> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.outline.points.len()
    }

    #[inline]
    pub(crate) fn point(&self, index: usize) -> Vec2 {
        self.pose.apply(self.outline.points[index])
    }

    #[inline]
    pub(crate) fn points(self) -> impl ExactSizeIterator<Item = Vec2> + Clone + use<'a> {
        self.outline.points.iter().map(move |&point| self.pose.apply(point))
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::around(self.point(0), self.points().skip(1))
    }

    /// The bounds of its points as plain `f32` places them, four at a time.
    #[inline]
    pub(crate) fn rough_bounds(&self) -> Aabb {
        let ((xs, ys, _), turn) = (self.columns(), self.pose.rotation.direction());
        let mut highest = [[f32::MIN; 4]; 4];
        for (xs, ys) in xs.as_chunks::<4>().0.iter().zip(ys.as_chunks::<4>().0) {
            let x: [f32; 4] = std::array::from_fn(|lane| xs[lane] * turn.x - ys[lane] * turn.y);
            let y: [f32; 4] = std::array::from_fn(|lane| ys[lane] * turn.x + xs[lane] * turn.y);
            for (highest, next) in highest.iter_mut().zip([x.map(|x| -x), y.map(|y| -y), x, y]) {
                *highest = std::array::from_fn(|lane| greater(highest[lane], next[lane]));
            }
        }
        let [left, low, right, high] =
            highest.map(|[a, b, c, d]| greater(greater(a, c), greater(b, d)));
        let at = self.pose.position;
        Aabb { min: at - Vec2::new(left, low), max: at + Vec2::new(right, high) }
    }

    /// The unplaced x and y columns, and how many of their edges are not padding.
    #[inline]
    pub(crate) fn columns(&self) -> (&'a [f32], &'a [f32], usize) {
        let [xs, ys] = &self.outline.columns;
        (xs, ys, self.outline.edge_count)
    }

    /// Eight of each of the [`columns`](Self::columns), if they hold a convex polygon whole.
    #[inline]
    pub(crate) fn few_convex_corners(&self) -> Option<(&'a [f32], &'a [f32], usize)> {
        let (xs, ys, len) = self.columns();
        self.outline.is_small_and_convex.then_some((xs.get(..8)?, ys.get(..8)?, len))
    }

    /// A circle around the unplaced points, give or take a few roundings.
    #[inline]
    pub(crate) fn unplaced_enclosure(&self) -> Circle {
        self.outline.enclosure
    }
}
