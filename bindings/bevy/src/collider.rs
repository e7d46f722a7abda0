//! The shape of a body, from Bevy's primitives.

use bevy_ecs::prelude::*;
use bevy_math::primitives::{
    Capsule2d, Circle, CircularSector, ConvexPolygon, Ellipse, Polygon, Polyline2d, Rectangle,
    RegularPolygon, Rhombus, Segment2d, Triangle2d,
};
use bevy_math::{Isometry2d, Rect, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use kasuri_game::{self as kasuri, Error, Pose, Rotation, Shape};
use serde::{Deserialize, Serialize};

/// The greatest number of sides of a regular polygon.
const MAX_SIDES: u32 = 65_536;

/// A shape that collides. The entity's `Transform` moves, turns, scales and mirrors it.
///
/// It belongs to the [`Actor`](crate::Actor), [`Solid`](crate::Solid) or [`Sensor`](crate::Sensor) on its own entity, or else to
/// that of its nearest ancestor. With none, it is a solid.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub enum Collider {
    /// A circle.
    Circle(Circle),
    /// A rectangle.
    Rectangle(Rectangle),
    /// A rectangle that need not be centred, as for a hero whose origin is at its feet.
    Rect(Rect),
    /// An upright capsule.
    Capsule(Capsule2d),
    /// An ellipse.
    Ellipse(Ellipse),
    /// A slice of a circle, which faces +y.
    Sector(CircularSector),
    /// A line segment.
    Segment(Segment2d),
    /// A chain of line segments.
    Polyline(Polyline2d),
    /// A triangle.
    Triangle(Triangle2d),
    /// A rhombus.
    Rhombus(Rhombus),
    /// A regular polygon, with a vertex at the top.
    RegularPolygon(RegularPolygon),
    /// A convex or concave polygon.
    Polygon(Polygon),
    /// One of Kasuri's own shapes, such as a laser.
    Custom(CustomShape),
}

/// A [`Shape`] in a [`Collider`]. An inspector cannot look into it.
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CustomShape(pub Shape);

impl Default for Collider {
    fn default() -> Self {
        Circle::default().into()
    }
}

macro_rules! convert_to_collider {
    ($($variant:ident($primitive:ty)),*) => {$(
        impl From<$primitive> for Collider {
            fn from(primitive: $primitive) -> Self {
                Self::$variant(primitive)
            }
        }
    )*};
}

convert_to_collider! {
    Circle(Circle), Rectangle(Rectangle), Rect(Rect), Capsule(Capsule2d), Ellipse(Ellipse), Sector(CircularSector), Segment(Segment2d),
    Polyline(Polyline2d), Triangle(Triangle2d), Rhombus(Rhombus), RegularPolygon(RegularPolygon), Polygon(Polygon)
}

impl From<ConvexPolygon> for Collider {
    fn from(polygon: ConvexPolygon) -> Self {
        Self::Polygon(polygon.into())
    }
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self::Custom(CustomShape(shape))
    }
}

impl From<&Self> for Collider {
    fn from(collider: &Self) -> Self {
        collider.clone()
    }
}

fn polygon(points: impl IntoIterator<Item = Vec2>) -> Result<Shape, Error> {
    kasuri::Polygon::new(points).map(Shape::from)
}

impl Collider {
    /// A collider from one of Bevy's primitives, such as `Circle::new(6.0)`, or from a [`Shape`].
    pub fn new(shape: impl Into<Self>) -> Self {
        shape.into()
    }

    /// The collider as Kasuri's shape, in local space.
    ///
    /// # Errors
    /// Fails if a number is not finite, a size is negative, or the edges of a polygon cross.
    pub fn to_shape(&self) -> Result<Shape, Error> {
        let origin = Vec2::ZERO;
        let shape = match self {
            Self::Circle(it) => kasuri::Circle::new(origin, it.radius).into(),
            Self::Rectangle(it) => kasuri::Aabb::from_center(origin, it.half_size).into(),
            Self::Rect(it) => kasuri::Aabb::new(it.min, it.max).into(),
            Self::Capsule(it) => {
                kasuri::Capsule::new([0.0, -it.half_length], [0.0, it.half_length], it.radius)
                    .into()
            }
            Self::Ellipse(it) => kasuri::Ellipse::new(origin, it.half_size, 0.0).into(),
            Self::Sector(it) => {
                kasuri::Sector::new(origin, it.radius(), Rotation::towards(Vec2::Y), it.angle())
                    .into()
            }
            Self::Segment(it) => kasuri::Segment::new(it.point1(), it.point2()).into(),
            Self::Polyline(it) => {
                kasuri::Beam::new(it.vertices.iter().map(|&at| kasuri::Circle::new(at, 0.0)))?
                    .into()
            }
            Self::Triangle(it) => polygon(it.vertices)?,
            Self::Rhombus(it) => polygon(
                [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|axis| axis * it.half_diagonals),
            )?,
            Self::RegularPolygon(it) if it.sides > MAX_SIDES => {
                return Err(Error::too_many("sides", MAX_SIDES as usize));
            }
            // Bevy's own vertices come from the platform's trigonometry, which differs between machines.
            Self::RegularPolygon(it) => polygon((0..it.sides).map(|index| {
                let turn = Rotation::from_degrees(90.0 + 360.0 * index as f32 / it.sides as f32);
                turn.direction().to::<Vec2>() * it.circumradius()
            }))?,
            Self::Polygon(it) => polygon(it.vertices.iter().copied())?,
            Self::Custom(CustomShape(shape)) => shape.clone(),
        };
        shape.validate().map(|()| shape)
    }

    pub(crate) fn placed(
        &self,
        Isometry2d { rotation, translation }: Isometry2d,
    ) -> Result<Shape, Error> {
        Ok(self
            .to_shape()?
            .placed(Pose::new(translation, Rotation::towards([rotation.cos, rotation.sin]))))
    }
}
