//! Shapes: plain data, their bounds, and their transforms.

mod bounding_circle;
mod boxes;
mod curved;
mod edge_bvh;
mod outline;
mod polygon;
mod primitives;
mod rounded_polygon;
mod shape_ref;
mod slab;
#[cfg(feature = "serde")]
mod stored;
mod stretch;
pub(crate) mod validate;

pub(crate) use bounding_circle::BOUNDING_MARGINS;
pub use boxes::{Aabb, Obb};
pub(crate) use boxes::{FramedBox, ObbForm};
pub use curved::{Beam, Ellipse, Sector};
pub(crate) use curved::{BeamNodes, BeamRef, Links, TOLERANCE, beam_node};
pub(crate) use edge_bvh::{LEAF_EDGES, PlacedEdgeBvh};
pub use polygon::Polygon;
pub(crate) use polygon::PolygonRef;
pub use primitives::{Capsule, Circle, Point, Segment};
pub(crate) use rounded_polygon::{RoundedPolygon, convex_orientation};
pub use shape_ref::AsShape;
pub(crate) use shape_ref::ShapeRef;
pub(crate) use slab::Slab;

use crate::error::Error;
use crate::math::Pose;

/// A shape of any kind. Every kind converts to it with `into()`.
///
/// Shapes are closed and solid. Touching is a hit, and so is lying completely inside another shape.
///
/// ```
/// use kasuri::{Circle, Point, Pose, Segment, Shape, overlaps};
///
/// let parts: [Shape; 2] = [Circle::new([0.0, 0.0], 4.0).into(), Segment::new([0.0, 0.0], [9.0, 0.0]).into()];
/// let pose = Pose::at([100.0, 0.0]);
/// assert!(parts.iter().any(|part| overlaps(part.placed(pose), Point::new([109.0, 0.0]))));
/// ```
// Binary formats store a kind by its index in this list, so new kinds go at the end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Shape {
    /// A point.
    Point(Point),
    /// A circle.
    Circle(Circle),
    /// An axis-aligned box.
    Aabb(Aabb),
    /// A rotated box.
    Obb(Obb),
    /// A line segment.
    Segment(Segment),
    /// A capsule.
    Capsule(Capsule),
    /// A polygon.
    Polygon(Polygon),
    /// An ellipse.
    Ellipse(Ellipse),
    /// A slice of a circle.
    Sector(Sector),
    /// A straight or curved laser.
    Beam(Beam),
}

impl Shape {
    /// The smallest axis-aligned box that contains the shape, including any tolerance.
    #[doc(alias("aabb", "compute_aabb"))]
    pub fn bounds(&self) -> Aabb {
        ShapeRef::of(self).tight_bounds()
    }

    /// The shape rotated about the origin and then translated.
    #[must_use]
    #[doc(alias = "transformed")]
    pub fn placed(&self, pose: Pose) -> Self {
        match self {
            Self::Point(point) => point.placed(pose).into(),
            Self::Circle(circle) => circle.placed(pose).into(),
            Self::Aabb(aabb) => aabb.placed(pose),
            Self::Obb(obb) => obb.placed(pose).into(),
            Self::Segment(segment) => segment.placed(pose).into(),
            Self::Capsule(capsule) => capsule.placed(pose).into(),
            Self::Polygon(polygon) => polygon.placed(pose).into(),
            Self::Ellipse(ellipse) => ellipse.placed(pose).into(),
            Self::Sector(sector) => sector.placed(pose).into(),
            Self::Beam(beam) => beam.placed(pose).into(),
        }
    }

    /// The same shape with any pose applied to its points, as [`ShapeRef::placed`] requires.
    #[inline]
    pub(crate) fn baked(self) -> Self {
        match self {
            Self::Polygon(polygon) => polygon.baked().into(),
            Self::Beam(beam) => beam.baked().into(),
            plain => plain,
        }
    }

    /// A [baked](Self::baked) shape, and the pose that makes it this one. It never allocates.
    pub(crate) fn into_parts(self) -> (Self, Pose) {
        fn parts((shape, pose): (impl Into<Shape>, Pose)) -> (Shape, Pose) {
            (shape.into(), pose)
        }
        match self {
            Self::Polygon(polygon) => parts(polygon.into_parts()),
            Self::Beam(beam) => parts(beam.into_parts()),
            plain => (plain, Pose::IDENTITY),
        }
    }

    /// Checks the shape, as a [`World`](crate::World) does before storing it.
    ///
    /// # Errors
    /// The error names the first number that is NaN, infinite, a negative size or beyond
    /// [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn validate(&self) -> Result<(), Error> {
        validate::shape(ShapeRef::of(self))
    }
}

macro_rules! convert_to_shape {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Shape {
            #[inline]
            fn from(shape: $kind) -> Self {
                Self::$kind(shape)
            }
        }

        impl From<&$kind> for Shape {
            #[inline]
            fn from(shape: &$kind) -> Self {
                Self::$kind(shape.clone())
            }
        }
    )*};
}

convert_to_shape!(Point, Circle, Aabb, Obb, Segment, Capsule, Polygon, Ellipse, Sector, Beam);

impl From<&Shape> for Shape {
    fn from(shape: &Shape) -> Self {
        shape.clone()
    }
}
