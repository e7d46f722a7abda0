//! Converts shapes to the object geometry that Tiled 1.8 supports.

use kasuri::{Aabb, Circle, Pose, Rotation, Segment, Shape, Vec2};

use super::primitive::{Affine, Primitive, Xy};

/// The number of edges that approximate an arc.
const ARC_STEPS: u8 = 12;
/// The relative precision of a number in a TMX file. Tiled saves six significant digits.
pub(super) const SAVED_PRECISION: f64 = 1e-5;

/// The geometry of a Tiled object.
pub(crate) struct ObjectGeometry {
    pub(crate) primitive: Primitive,
    pub(crate) position: Xy,
    pub(crate) size: Xy,
    pub(crate) degrees: f64,
}

pub(super) fn to_f64(point: Vec2) -> Xy {
    point.to_array().map(f64::from)
}

/// The geometry of a box that is rotated about its centre. Tiled rotates about the first corner.
fn rotated_box(
    primitive: Primitive,
    center: Vec2,
    half_size: Vec2,
    rotation: Rotation,
) -> ObjectGeometry {
    let degrees = f64::from(rotation.radians().to_degrees());
    let position = Affine::pose(to_f64(center), degrees).point(to_f64(-half_size));
    ObjectGeometry { primitive, position, size: to_f64(half_size * 2.0), degrees }
}

fn from_points(
    primitive: fn(Vec<Xy>) -> Primitive,
    points: impl IntoIterator<Item = Vec2>,
) -> ObjectGeometry {
    let points: Vec<Xy> = points.into_iter().map(to_f64).collect();
    let position = points.first().copied().unwrap_or_default();
    let relative =
        points.iter().map(|point| [point[0] - position[0], point[1] - position[1]]).collect();
    ObjectGeometry { primitive: primitive(relative), position, size: [0.0; 2], degrees: 0.0 }
}

fn arc(
    Circle { center, radius }: Circle,
    middle: Rotation,
    spread: f32,
) -> impl Iterator<Item = Vec2> {
    (0..=ARC_STEPS).map(move |step| {
        let rotation =
            Rotation::from_radians(spread * (f32::from(step) / f32::from(ARC_STEPS) - 0.5));
        Pose::new(center, middle).apply(rotation.direction() * radius)
    })
}

/// Whether [`geometry_of`] only approximates this shape.
pub(crate) fn is_approximated(shape: &Shape) -> bool {
    matches!(shape, Shape::Capsule(_) | Shape::Sector(_) | Shape::Beam(_))
}

/// The Tiled geometry of a shape. Capsules and sectors become polygons, and a beam becomes a
/// polyline through its nodes.
pub(crate) fn geometry_of(shape: &Shape) -> ObjectGeometry {
    use std::f32::consts::{PI, TAU};
    match shape {
        Shape::Point(point) => ObjectGeometry {
            primitive: Primitive::Point,
            ..from_points(Primitive::Polygon, [point.at])
        },
        Shape::Circle(circle) => rotated_box(
            Primitive::Ellipse,
            circle.center,
            [circle.radius; 2].into(),
            Rotation::IDENTITY,
        ),
        Shape::Ellipse(ellipse) => {
            rotated_box(Primitive::Ellipse, ellipse.center, ellipse.radii, ellipse.rotation)
        }
        Shape::Obb(obb) => {
            rotated_box(Primitive::Rectangle, obb.center(), obb.half_size(), obb.rotation())
        }
        Shape::Segment(Segment { a, b }) => from_points(Primitive::Polyline, [*a, *b]),
        Shape::Polygon(polygon) => from_points(Primitive::Polygon, polygon.points()),
        Shape::Capsule(capsule) => {
            let cap = |end: Vec2, other: Vec2, sign: f32| {
                let outward = if end == other { Vec2::new(sign, 0.0) } else { end - other };
                arc(Circle::new(end, capsule.radius), Rotation::towards(outward), PI)
            };
            from_points(
                Primitive::Polygon,
                cap(capsule.a, capsule.b, -1.0).chain(cap(capsule.b, capsule.a, 1.0)),
            )
        }
        Shape::Sector(sector) => {
            let rim = arc(
                Circle::new(sector.center, sector.radius),
                sector.rotation,
                sector.spread.min(TAU - 1e-3),
            );
            from_points(Primitive::Polygon, [sector.center].into_iter().chain(rim))
        }
        Shape::Beam(beam) => from_points(Primitive::Polyline, beam.nodes().map(|node| node.center)),
        _ => {
            let Aabb { min, max } = shape.bounds();
            let size = [0, 1].map(|axis| to_f64(max)[axis] - to_f64(min)[axis]);
            ObjectGeometry {
                primitive: Primitive::Rectangle,
                position: to_f64(min),
                size,
                degrees: 0.0,
            }
        }
    }
}

impl ObjectGeometry {
    pub(crate) fn shapes(&self, transform: Affine) -> Result<Vec<Shape>, kasuri::Error> {
        self.primitive.shapes(self.size, Affine::pose(self.position, self.degrees).then(transform))
    }

    /// A copy with `change` applied to the position, the size and each point.
    fn mapped(&self, change: impl Fn(Xy) -> Xy) -> Self {
        let points = || self.primitive.points().iter().map(|&point| change(point)).collect();
        let primitive = match &self.primitive {
            Primitive::Polygon(_) => Primitive::Polygon(points()),
            Primitive::Polyline(_) => Primitive::Polyline(points()),
            other => other.clone(),
        };
        Self {
            primitive,
            position: change(self.position),
            size: change(self.size),
            degrees: self.degrees,
        }
    }

    /// Converts from world units to pixels. `scale` is the size of a pixel in world units.
    pub(crate) fn in_pixels(&self, scale: Xy) -> Self {
        self.mapped(|[x, y]| [x / scale[0], y / scale[1]])
    }

    /// A copy that is rounded to the six digits that Tiled saves.
    pub(crate) fn rounded_as_saved(&self) -> Self {
        let short = |number: f64| format!("{number:.5e}").parse().unwrap_or(number);
        Self { degrees: short(self.degrees), ..self.mapped(|pair| pair.map(short)) }
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.primitive.points().iter().chain([&self.size]).flatten().copied()
    }

    /// Whether the two differ only in position, rotation and digits that Tiled does not save.
    pub(super) fn has_outline_of(&self, other: &Self) -> bool {
        let form = |geometry: &Self| {
            (std::mem::discriminant(&geometry.primitive), geometry.primitive.points().len())
        };
        form(self) == form(other)
            && self
                .numbers()
                .zip(other.numbers())
                .all(|(a, b)| (a - b).abs() <= SAVED_PRECISION * a.abs().max(0.1))
    }
}
