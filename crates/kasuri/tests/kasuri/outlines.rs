//! Fine polygons just inside and just outside the curved shapes, by plain trigonometry.

use std::f64::consts::{PI, TAU};

use kasuri::{Circle, Point, Polygon, Pose, Shape, Vec2, cast, distance, overlaps};

/// With this many vertices in a full turn, a polygon strays from its circle by 2.2e-6 of the radius.
const CORNERS: f64 = 1500.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Inner,
    Outer,
}

/// A shape as a union of shapes that are decided exactly.
pub struct Outline(Vec<Shape>);

/// Points of the unit circle, or of a polygon around it, from one angle to another.
fn arc(from: f64, to: f64, side: Side) -> impl Iterator<Item = [f64; 2]> {
    let count = ((to - from) / TAU * CORNERS).ceil().max(1.0);
    let step = (to - from) / count;
    let radius = if side == Side::Outer { libm::cos(0.5 * step).recip() } else { 1.0 };
    (0..=count as u32).map(move |index| {
        let (sin, cos) = libm::sincos(from + step * f64::from(index));
        [radius * cos, radius * sin]
    })
}

fn at(center: Vec2, [x, y]: [f64; 2], angle: f64) -> Vec2 {
    let (sin, cos) = libm::sincos(angle);
    Vec2::new(
        (f64::from(center.x) + x * cos - y * sin) as f32,
        (f64::from(center.y) + x * sin + y * cos) as f32,
    )
}

/// Rounding makes the edges of a sliver cross, and then its triangles stand in for it.
fn fan(center: Vec2, rim: Vec<Vec2>, with_center: bool) -> Vec<Shape> {
    match Polygon::new(rim.iter().copied().chain(with_center.then_some(center))) {
        Ok(polygon) => vec![polygon.into()],
        Err(_) => rim
            .windows(2)
            .map(|edge| Polygon::new([center, edge[0], edge[1]]).unwrap().into())
            .collect(),
    }
}

/// The two circles, and what lies between their tangents.
fn link(a: Circle, b: Circle) -> Vec<Shape> {
    let [x, y] = [(a.center.x, b.center.x), (a.center.y, b.center.y)]
        .map(|(a, b)| f64::from(b) - f64::from(a));
    let cos = (f64::from(a.radius) - f64::from(b.radius)) / (x * x + y * y).sqrt();
    let mut parts = vec![a.into(), b.into()];
    if cos.abs() < 1.0 {
        let corner = |node: Circle, hand: f64| {
            at(node.center, [node.radius.into(), 0.0], libm::atan2(y, x) + hand * libm::acos(cos))
        };
        let [p, q, r, s] = [corner(a, 1.0), corner(b, 1.0), corner(b, -1.0), corner(a, -1.0)];
        parts.extend([[p, q, r], [p, r, s]].map(|triangle| Polygon::new(triangle).unwrap().into()));
    }
    parts
}

impl Outline {
    pub fn of(shape: &Shape, side: Side) -> Self {
        let angle = |direction: Vec2| libm::atan2(direction.y.into(), direction.x.into());
        Self(match shape {
            Shape::Ellipse(ellipse) => {
                let ([a, b], turn) =
                    (ellipse.radii.to_array().map(f64::from), angle(ellipse.rotation.direction()));
                let rim =
                    arc(0.0, TAU, side).map(|[x, y]| at(ellipse.center, [a * x, b * y], turn));
                fan(ellipse.center, rim.collect(), false)
            }
            Shape::Sector(sector) => {
                let (half, radius) =
                    (PI.min(0.5 * f64::from(sector.spread)), f64::from(sector.radius));
                let turn = angle(sector.rotation.direction());
                let rim = arc(-half, half, side)
                    .map(|[x, y]| at(sector.center, [radius * x, radius * y], turn));
                fan(sector.center, rim.collect(), half < PI)
            }
            Shape::Beam(beam) => {
                let nodes: Vec<Circle> = beam.harmful_nodes().collect();
                let links = nodes.windows(2).flat_map(|ends| link(ends[0], ends[1]));
                links.chain(nodes.first().map(Shape::from)).collect()
            }
            exact => vec![exact.clone()],
        })
    }

    pub fn point(at: Vec2) -> Self {
        Self(vec![Point::new(at).into()])
    }

    pub fn placed(&self, pose: Pose) -> Self {
        Self(self.0.iter().map(|part| part.placed(pose)).collect())
    }

    /// The minimum and maximum coordinate on an axis.
    pub fn range(&self, axis: usize) -> [f32; 2] {
        let corners = || {
            self.0
                .iter()
                .flat_map(|part| part.bounds().corners())
                .map(|corner| corner.to_array()[axis])
        };
        [corners().fold(f32::MAX, f32::min), corners().fold(f32::MIN, f32::max)]
    }

    pub fn moved(&self, by: Vec2) -> Self {
        self.placed(Pose::at(by))
    }

    fn pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Shape, &'a Shape)> {
        self.0.iter().flat_map(|own| other.0.iter().map(move |other| (own, other)))
    }

    pub fn touches(&self, other: &Self) -> bool {
        self.pairs(other).any(|(a, b)| overlaps(a, b))
    }

    pub fn distance(&self, other: &Self) -> f32 {
        self.pairs(other).map(|(a, b)| distance(a, b).distance).fold(f32::INFINITY, f32::min)
    }

    pub fn cast(&self, motion: Vec2, other: &Self) -> Option<f32> {
        self.pairs(other)
            .filter_map(|(a, b)| Some(cast(a, motion, b, Vec2::ZERO)?.time))
            .reduce(f32::min)
    }
}

/// The size that a shape's tolerance is relative to.
pub fn size(shape: &Shape) -> f32 {
    match shape {
        Shape::Ellipse(ellipse) => ellipse.radii.x.max(ellipse.radii.y),
        Shape::Sector(sector) => sector.radius,
        Shape::Beam(beam) => {
            let links =
                beam.nodes().zip(beam.nodes().skip(1)).map(|(a, b)| (b.center - a.center).length());
            links.chain(beam.nodes().map(|node| node.radius)).fold(0.0, f32::max)
        }
        _ => 0.0,
    }
}

pub fn is_convex(shape: &Shape) -> bool {
    match shape {
        Shape::Sector(sector) => !(PI..TAU).contains(&f64::from(sector.spread - 1e-6)),
        Shape::Beam(beam) => beam.harmful_nodes().count() <= 2,
        Shape::Polygon(polygon) => polygon.points().len() <= 3,
        _ => true,
    }
}
