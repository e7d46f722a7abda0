//! The element that draws each kind of shape.

use std::f32::consts::TAU;

use kasuri::{Circle, Ellipse, Pose, Rotation, Sector, Shape, Vec2};

use super::canvas::Canvas;

/// Smaller shapes are drawn this large, so that they show.
const LEAST_RADIUS: f64 = 1.5;
/// The same for thinner beams and ellipses.
const LEAST_THICKNESS: f64 = 0.6;

/// An element's name and attributes.
pub type Element = (&'static str, String);

/// The elements that draw a shape, from back to front.
pub fn of(canvas: &Canvas, shape: &Shape) -> impl Iterator<Item = Element> {
    let bounds = shape.bounds();
    let (mut harmless, mut is_there) = (None, true);
    if let Shape::Beam(beam) = shape {
        harmless =
            (!beam.nodes().eq(beam.harmful_nodes())).then(|| chain(canvas, beam.nodes(), 0.14));
        is_there = beam.harmful_nodes().next().is_some();
    }
    let solid = match shape {
        _ if canvas.reach(bounds) < LEAST_RADIUS => {
            circle(canvas.place(bounds.center()), LEAST_RADIUS)
        }
        Shape::Circle(round) => circle(canvas.place(round.center), canvas.length(round.radius)),
        Shape::Segment(segment) => polygon(canvas, [segment.a, segment.b]),
        Shape::Capsule(capsule) => {
            let [a, b] = [capsule.a, capsule.b].map(|end| Circle::new(end, capsule.radius));
            ("path", format!("d=\"{}\"", link(canvas, a, b, 0.0)))
        }
        Shape::Obb(obb) => polygon(canvas, obb.corners()),
        Shape::Polygon(shape) => polygon(canvas, shape.points()),
        Shape::Ellipse(shape) => ellipse(canvas, shape),
        Shape::Sector(shape) => sector(canvas, shape),
        Shape::Beam(beam) => chain(canvas, beam.harmful_nodes(), 0.6),
        _ => polygon(canvas, bounds.corners()),
    };
    harmless.into_iter().chain(is_there.then_some(solid))
}

pub fn circle([x, y]: [f64; 2], radius: f64) -> Element {
    ("circle", format!("cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"{radius:.2}\""))
}

fn pair([x, y]: [f64; 2]) -> String {
    format!("{x:.2},{y:.2}")
}

/// The point at a distance from a centre in pixels, turned from a direction.
fn spoke([x, y]: [f64; 2], length: f64, direction: Rotation, turn: Rotation) -> String {
    let way = Pose::new(Vec2::ZERO, turn).apply(direction.direction());
    pair([x + f64::from(way.x) * length, y + f64::from(way.y) * length])
}

/// An arc of at most a half turn, in the direction of positive angles.
fn arc_to(end: &str, radius: f64) -> String {
    format!("A{radius:.2},{radius:.2} 0 0 1 {end}")
}

fn polygon(canvas: &Canvas, points: impl IntoIterator<Item = Vec2>) -> Element {
    let points: Vec<String> = points.into_iter().map(|point| pair(canvas.place(point))).collect();
    ("polygon", format!("points=\"{}\"", points.join(" ")))
}

fn ellipse(canvas: &Canvas, ellipse: &Ellipse) -> Element {
    let [x, y] = ellipse.radii.to_array().map(|radius| canvas.length(radius).max(LEAST_THICKNESS));
    let (center, degrees) =
        (pair(canvas.place(ellipse.center)), ellipse.rotation.radians().to_degrees());
    (
        "ellipse",
        format!(
            "rx=\"{x:.2}\" ry=\"{y:.2}\" transform=\"translate({center}) rotate({degrees:.3})\""
        ),
    )
}

fn sector(canvas: &Canvas, sector: &Sector) -> Element {
    let (center, radius) = (canvas.place(sector.center), canvas.length(sector.radius));
    if sector.spread >= TAU {
        return circle(center, radius);
    }
    // Viewers misplace an arc of nearly a half turn, so the rim is drawn in quarters.
    let rim = |share: f32| spoke(center, radius, sector.rotation, (share * sector.spread).into());
    let arcs = [-0.25, 0.0, 0.25, 0.5].map(|share| arc_to(&rim(share), radius)).concat();
    ("path", format!("d=\"M{} L{}{arcs}Z\"", pair(center), rim(-0.5)))
}

/// One path fills its links evenly where they overlap. An outline would show the joints.
fn chain(canvas: &Canvas, nodes: impl Iterator<Item = Circle>, opacity: f32) -> Element {
    let nodes: Vec<Circle> = nodes.collect();
    let ends = nodes.iter().zip(nodes.iter().skip(usize::from(nodes.len() > 1)));
    let path: String = ends.map(|(&a, &b)| link(canvas, a, b, LEAST_THICKNESS)).collect();
    ("path", format!("d=\"{path}\" stroke-width=\"0\" fill-opacity=\"{opacity}\""))
}

/// The outline around two circles, in the direction of positive angles.
fn link(canvas: &Canvas, a: Circle, b: Circle, least_radius: f64) -> String {
    let (thin, thick) = if a.radius <= b.radius { (a, b) } else { (b, a) };
    let (along, growth) = (thick.center - thin.center, thick.radius - thin.radius);
    let thin = if growth < along.length() { thin } else { thick };
    let sin = if thin == thick { 0.0 } else { growth / along.length() };
    let cos = (1.0 - sin * sin).sqrt();
    let cap = |node: Circle, ways: [[f32; 2]; 3]| {
        let (center, radius) =
            (canvas.place(node.center), canvas.length(node.radius).max(least_radius));
        let [start, middle, end] =
            ways.map(|way| spoke(center, radius, Rotation::towards(along), Rotation::towards(way)));
        format!("{start}{}{}", arc_to(&middle, radius), arc_to(&end, radius))
    };
    let (right, left) = ([-sin, -cos], [-sin, cos]);
    format!("M{}L{}Z", cap(thick, [right, [1.0, 0.0], left]), cap(thin, [left, [-1.0, 0.0], right]))
}
