//! Shapes: plain data, their bounds, and placing them.

mod boxes;
pub(crate) mod check;
mod core;
mod curved;
mod enclosure;
mod polygon;
mod round;
#[cfg(feature = "serde")]
mod stored;
mod view;

pub(crate) use self::core::Core;
pub use boxes::{Aabb, Obb};
pub(crate) use boxes::{FramedBox, ObbForm};
pub use curved::{Beam, Ellipse, Sector};
pub(crate) use curved::{BeamView, Links, TOLERANCE};
pub(crate) use enclosure::SPARE;
pub use polygon::Polygon;
pub(crate) use polygon::PolygonView;
pub use round::{Capsule, Circle, Point, Segment};
pub use view::AsShape;
pub(crate) use view::View;

use crate::error::Error;
use crate::math::Pose;

/// A shape of any kind. Every kind converts to it with `into()`.
///
/// Shapes are closed and solid: touching is a hit, and so is lying wholly inside.
///
/// ```
/// use kasuri::{Circle, Point, Pose, Segment, Shape, overlaps};
///
/// let parts: [Shape; 2] = [Circle::new([0.0, 0.0], 4.0).into(), Segment::new([0.0, 0.0], [9.0, 0.0]).into()];
/// let pose = Pose::at([100.0, 0.0]);
/// assert!(parts.iter().any(|part| overlaps(part.placed(pose), Point::new([109.0, 0.0]))));
/// ```
// Binary formats store a kind by its place in this list, so new kinds go at the end.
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
    /// The smallest axis-aligned box that holds the shape, and any tolerance that it has.
    pub fn bounds(&self) -> Aabb {
        View::of(self).bounds()
    }

    /// The shape turned about the origin and then moved.
    #[must_use]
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

    /// The same shape, fit for [`View::placed`].
    #[inline]
    pub(crate) fn baked(self) -> Self {
        match self {
            Self::Polygon(polygon) => polygon.baked().into(),
            Self::Beam(beam) => beam.baked().into(),
            plain => plain,
        }
    }

    /// Checks the shape as a [`World`](crate::World) does before storing it.
    ///
    /// # Errors
    /// It names the first number that is NaN, infinite, a negative size or beyond
    /// [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn validate(&self) -> Result<(), Error> {
        check::shape(View::of(self))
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
