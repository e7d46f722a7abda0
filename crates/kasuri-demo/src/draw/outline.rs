//! Any shape as points.

use std::f32::consts::{PI, TAU};

use kasuri::{Circle, Pose, Rotation, Shape, Vec2};

pub struct Outline {
    pub rim: Vec<Vec2>,
    /// Fans that fill it.
    pub pieces: Vec<Vec<Vec2>>,
}

/// Points of an arc around a direction, both ends included: more for one that is large on the screen.
fn arc(
    circle: Circle,
    middle: Rotation,
    spread: f32,
    zoom: f32,
) -> impl DoubleEndedIterator<Item = Vec2> {
    let steps = (spread * (circle.radius * zoom).sqrt()).ceil().clamp(2.0, 120.0) as u8;
    (0..=steps).map(move |step| {
        let turn = Rotation::from_radians(spread * (f32::from(step) / f32::from(steps) - 0.5));
        Pose::new(circle.center, middle).apply(turn.direction() * circle.radius)
    })
}

/// The rim of a chain of circles that bends gently, and its links.
fn chain(nodes: &[Circle], zoom: f32) -> Outline {
    let way = |index: usize| {
        nodes[(index + 1).min(nodes.len() - 1)].center - nodes[index.saturating_sub(1)].center
    };
    let side = |index: usize, side: f32| {
        nodes[index].center
            + Rotation::towards(way(index)).direction().perp() * (side * nodes[index].radius)
    };
    let cap = |index: usize, way: Vec2| {
        arc(nodes[index], Rotation::towards(way), PI, zoom).collect::<Vec<_>>()
    };
    let Some(last) = nodes.len().checked_sub(1) else {
        return Outline { rim: Vec::new(), pieces: Vec::new() };
    };
    let back = if way(0) == Vec2::ZERO { Vec2::new(-1.0, 0.0) } else { -way(0) };
    let (tail, head) = (cap(0, back), cap(last, way(last)));
    let [left, right] =
        [-1.0, 1.0].map(|hand| (1..last).map(|index| side(index, hand)).collect::<Vec<_>>());
    let rim = tail.iter().chain(&left).chain(&head).chain(right.iter().rev()).copied().collect();
    let links = (0..last).map(|index| {
        vec![side(index, -1.0), side(index + 1, -1.0), side(index + 1, 1.0), side(index, 1.0)]
    });
    Outline { rim, pieces: links.chain([tail, head]).collect() }
}

impl Outline {
    pub fn of(shape: &Shape, zoom: f32) -> Self {
        let rim: Vec<Vec2> = match shape {
            Shape::Point(point) => vec![point.at],
            Shape::Circle(circle) => arc(*circle, Rotation::IDENTITY, TAU, zoom).skip(1).collect(),
            Shape::Obb(obb) => obb.corners().into(),
            Shape::Segment(segment) => vec![segment.a, segment.b],
            Shape::Capsule(capsule) => {
                chain(&[capsule.a, capsule.b].map(|end| Circle::new(end, capsule.radius)), zoom).rim
            }
            Shape::Beam(beam) => return chain(&beam.harmful_nodes().collect::<Vec<_>>(), zoom),
            Shape::Polygon(polygon) => {
                let rim: Vec<Vec2> = polygon.points().collect();
                let pieces = polygon
                    .triangles()
                    .iter()
                    .map(|corners| corners.map(|corner| rim[corner as usize]).into())
                    .collect();
                return Self { rim, pieces };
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
                let rim = arc(
                    Circle::new(sector.center, sector.radius),
                    sector.rotation,
                    sector.spread.min(TAU),
                    zoom,
                );
                [sector.center].into_iter().chain(rim).collect()
            }
            _ => shape.bounds().corners().into(),
        };
        Self { pieces: vec![rim.clone()], rim }
    }
}
