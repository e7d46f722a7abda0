//! Converts shapes to polygons for drawing.

use std::f32::consts::{PI, TAU};

use kasuri::{Circle, Pose, Rotation, Shape, Vec2};

pub struct Outline {
    pub boundary: Vec<Vec2>,
    /// Triangle fans that fill the shape.
    pub fans: Vec<Vec<Vec2>>,
}

/// Returns points on an arc that is centred on `bisector`, including both ends. An arc that is
/// larger on the screen gets more points.
fn arc(
    circle: Circle,
    bisector: Rotation,
    spread: f32,
    zoom: f32,
) -> impl DoubleEndedIterator<Item = Vec2> {
    let steps = (spread * (circle.radius * zoom).sqrt()).ceil().clamp(2.0, 120.0) as u8;
    (0..=steps).map(move |step| {
        let rotation = Rotation::from_radians(spread * (f32::from(step) / f32::from(steps) - 0.5));
        Pose::new(circle.center, bisector).apply(rotation.direction() * circle.radius)
    })
}

/// Returns the outline of a chain of circles. The chain must not bend sharply.
fn chain(nodes: &[Circle], zoom: f32) -> Outline {
    let direction = |index: usize| {
        nodes[(index + 1).min(nodes.len() - 1)].center - nodes[index.saturating_sub(1)].center
    };
    let side = |index: usize, side: f32| {
        nodes[index].center
            + Rotation::towards(direction(index)).direction().perp() * (side * nodes[index].radius)
    };
    let cap = |index: usize, direction: Vec2| {
        arc(nodes[index], Rotation::towards(direction), PI, zoom).collect::<Vec<_>>()
    };
    let Some(last) = nodes.len().checked_sub(1) else {
        return Outline { boundary: Vec::new(), fans: Vec::new() };
    };
    let back = if direction(0) == Vec2::ZERO { Vec2::new(-1.0, 0.0) } else { -direction(0) };
    let (tail, head) = (cap(0, back), cap(last, direction(last)));
    let [left, right] =
        [-1.0, 1.0].map(|sign| (1..last).map(|index| side(index, sign)).collect::<Vec<_>>());
    let boundary =
        tail.iter().chain(&left).chain(&head).chain(right.iter().rev()).copied().collect();
    let segments = (0..last).map(|index| {
        vec![side(index, -1.0), side(index + 1, -1.0), side(index + 1, 1.0), side(index, 1.0)]
    });
    Outline { boundary, fans: segments.chain([tail, head]).collect() }
}

impl Outline {
    pub fn of(shape: &Shape, zoom: f32) -> Self {
        let boundary: Vec<Vec2> = match shape {
            Shape::Point(point) => vec![point.at],
            Shape::Circle(circle) => arc(*circle, Rotation::IDENTITY, TAU, zoom).skip(1).collect(),
            Shape::Obb(obb) => obb.corners().into(),
            Shape::Segment(segment) => vec![segment.a, segment.b],
            Shape::Capsule(capsule) => {
                chain(&[capsule.a, capsule.b].map(|end| Circle::new(end, capsule.radius)), zoom)
                    .boundary
            }
            Shape::Beam(beam) => return chain(&beam.harmful_nodes().collect::<Vec<_>>(), zoom),
            Shape::Polygon(polygon) => {
                let boundary: Vec<Vec2> = polygon.points().collect();
                let fans = polygon
                    .triangles()
                    .iter()
                    .map(|corners| corners.map(|corner| boundary[corner as usize]).into())
                    .collect();
                return Self { boundary, fans };
            }
            Shape::Ellipse(ellipse) => {
                let (radii, pose) = (ellipse.radii, Pose::new(ellipse.center, ellipse.rotation));
                let unit = arc(
                    Circle::new(Vec2::ZERO, 1.0),
                    Rotation::IDENTITY,
                    TAU,
                    zoom * radii.x.max(radii.y),
                );
                unit.skip(1)
                    .map(|point| pose.apply([point.x * radii.x, point.y * radii.y]))
                    .collect()
            }
            Shape::Sector(sector) => {
                let boundary = arc(
                    Circle::new(sector.center, sector.radius),
                    sector.rotation,
                    sector.spread.min(TAU),
                    zoom,
                );
                [sector.center].into_iter().chain(boundary).collect()
            }
            _ => shape.bounds().corners().into(),
        };
        Self { fans: vec![boundary.clone()], boundary }
    }
}
