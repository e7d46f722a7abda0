//! Shapes as Tiled 1.8 can draw them.

use kasuri::{Aabb, Circle, Pose, Rotation, Segment, Shape, Vec2};

use super::outline::{Affine, Figure, Xy};

/// A half circle becomes so many edges.
const ARC_STEPS: u8 = 12;
/// Tiled saves six digits.
pub(super) const KEPT: f64 = 1e-5;

/// The geometry of a Tiled object.
pub(crate) struct Drawn {
    pub(crate) figure: Figure,
    pub(crate) position: Xy,
    pub(crate) size: Xy,
    pub(crate) degrees: f64,
}

pub(super) fn wide(point: Vec2) -> Xy {
    point.to_array().map(f64::from)
}

/// A box that is turned about its centre. Tiled turns it about its first corner.
fn boxed(figure: Figure, center: Vec2, half_size: Vec2, rotation: Rotation) -> Drawn {
    let degrees = f64::from(rotation.radians().to_degrees());
    let position = Affine::pose(wide(center), degrees).point(wide(-half_size));
    Drawn { figure, position, size: wide(half_size * 2.0), degrees }
}

fn through(figure: fn(Vec<Xy>) -> Figure, points: impl IntoIterator<Item = Vec2>) -> Drawn {
    let points: Vec<Xy> = points.into_iter().map(wide).collect();
    let position = points.first().copied().unwrap_or_default();
    let relative =
        points.iter().map(|point| [point[0] - position[0], point[1] - position[1]]).collect();
    Drawn { figure: figure(relative), position, size: [0.0; 2], degrees: 0.0 }
}

fn arc(
    Circle { center, radius }: Circle,
    middle: Rotation,
    spread: f32,
) -> impl Iterator<Item = Vec2> {
    (0..=ARC_STEPS).map(move |step| {
        let turn = Rotation::from_radians(spread * (f32::from(step) / f32::from(ARC_STEPS) - 0.5));
        Pose::new(center, middle).apply(turn.direction() * radius)
    })
}

/// Whether the [figure](figure_of) of a shape only approximates it.
pub(crate) fn is_approximated(shape: &Shape) -> bool {
    matches!(shape, Shape::Capsule(_) | Shape::Sector(_) | Shape::Beam(_))
}

/// Capsules and sectors become polygons, and a beam the line through its nodes.
pub(crate) fn figure_of(shape: &Shape) -> Drawn {
    use std::f32::consts::{PI, TAU};
    match shape {
        Shape::Point(point) => {
            Drawn { figure: Figure::Point, ..through(Figure::Polygon, [point.at]) }
        }
        Shape::Circle(circle) => {
            boxed(Figure::Ellipse, circle.center, [circle.radius; 2].into(), Rotation::IDENTITY)
        }
        Shape::Ellipse(ellipse) => {
            boxed(Figure::Ellipse, ellipse.center, ellipse.radii, ellipse.rotation)
        }
        Shape::Obb(obb) => boxed(Figure::Rectangle, obb.center(), obb.half_size(), obb.rotation()),
        Shape::Segment(Segment { a, b }) => through(Figure::Polyline, [*a, *b]),
        Shape::Polygon(polygon) => through(Figure::Polygon, polygon.points()),
        Shape::Capsule(capsule) => {
            let cap = |end: Vec2, other: Vec2, way: f32| {
                let outward = if end == other { Vec2::new(way, 0.0) } else { end - other };
                arc(Circle::new(end, capsule.radius), Rotation::towards(outward), PI)
            };
            through(
                Figure::Polygon,
                cap(capsule.a, capsule.b, -1.0).chain(cap(capsule.b, capsule.a, 1.0)),
            )
        }
        Shape::Sector(sector) => {
            let rim = arc(
                Circle::new(sector.center, sector.radius),
                sector.rotation,
                sector.spread.min(TAU - 1e-3),
            );
            through(Figure::Polygon, [sector.center].into_iter().chain(rim))
        }
        Shape::Beam(beam) => through(Figure::Polyline, beam.nodes().map(|node| node.center)),
        _ => {
            let Aabb { min, max } = shape.bounds();
            let size = [0, 1].map(|axis| wide(max)[axis] - wide(min)[axis]);
            Drawn { figure: Figure::Rectangle, position: wide(min), size, degrees: 0.0 }
        }
    }
}

impl Drawn {
    pub(crate) fn shapes(&self, place: Affine) -> Result<Vec<Shape>, kasuri::Error> {
        self.figure.shapes(self.size, Affine::pose(self.position, self.degrees).then(place))
    }

    /// With each pair of numbers changed.
    fn mapped(&self, change: impl Fn(Xy) -> Xy) -> Self {
        let points = || self.figure.points().iter().map(|&point| change(point)).collect();
        let figure = match &self.figure {
            Figure::Polygon(_) => Figure::Polygon(points()),
            Figure::Polyline(_) => Figure::Polyline(points()),
            other => other.clone(),
        };
        Self {
            figure,
            position: change(self.position),
            size: change(self.size),
            degrees: self.degrees,
        }
    }

    /// From world units, of which a pixel has so many.
    pub(crate) fn in_pixels(&self, scale: Xy) -> Self {
        self.mapped(|[x, y]| [x / scale[0], y / scale[1]])
    }

    /// As Tiled would save it.
    pub(crate) fn shortened(&self) -> Self {
        let short = |number: f64| format!("{number:.5e}").parse().unwrap_or(number);
        Self { degrees: short(self.degrees), ..self.mapped(|pair| pair.map(short)) }
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.figure.points().iter().chain([&self.size]).flatten().copied()
    }

    /// Whether the two differ only in position, rotation and digits that Tiled does not save.
    pub(super) fn has_outline_of(&self, other: &Self) -> bool {
        let form =
            |drawn: &Self| (std::mem::discriminant(&drawn.figure), drawn.figure.points().len());
        form(self) == form(other)
            && self
                .numbers()
                .zip(other.numbers())
                .all(|(a, b)| (a - b).abs() <= KEPT * a.abs().max(0.1))
    }
}
