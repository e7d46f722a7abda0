//! Converts shapes to SVG elements.

use std::f32::consts::TAU;

use kasuri::{Circle, Ellipse, Pose, Rotation, Sector, Shape, Vec2};

use super::canvas::Canvas;

/// Minimum radius in pixels, so that tiny shapes stay visible.
const MIN_RADIUS: f64 = 1.5;
/// Minimum radius of a beam or of an ellipse's axis, in pixels.
const MIN_THICKNESS: f64 = 0.6;

/// An element's name and attributes.
pub type Element = (&'static str, String);

/// The elements that draw a shape, from back to front.
pub fn of(canvas: &Canvas, shape: &Shape) -> impl Iterator<Item = Element> {
    let bounds = shape.bounds();
    let (mut harmless, mut has_harmful_part) = (None, true);
    if let Shape::Beam(beam) = shape {
        harmless =
            (!beam.nodes().eq(beam.harmful_nodes())).then(|| chain(canvas, beam.nodes(), 0.14));
        has_harmful_part = beam.harmful_nodes().next().is_some();
    }
    let solid = match shape {
        _ if canvas.half_extent(bounds) < MIN_RADIUS => {
            circle(canvas.to_pixels(bounds.center()), MIN_RADIUS)
        }
        Shape::Circle(round) => circle(canvas.to_pixels(round.center), canvas.length(round.radius)),
        Shape::Segment(segment) => polygon(canvas, [segment.a, segment.b]),
        Shape::Capsule(capsule) => {
            let [a, b] = [capsule.a, capsule.b].map(|end| Circle::new(end, capsule.radius));
            ("path", format!("d=\"{}\"", circle_hull(canvas, a, b, 0.0)))
        }
        Shape::Obb(obb) => polygon(canvas, obb.corners()),
        Shape::Polygon(shape) => polygon(canvas, shape.points()),
        Shape::Ellipse(shape) => ellipse(canvas, shape),
        Shape::Sector(shape) => sector(canvas, shape),
        Shape::Beam(beam) => chain(canvas, beam.harmful_nodes(), 0.6),
        _ => polygon(canvas, bounds.corners()),
    };
    harmless.into_iter().chain(has_harmful_part.then_some(solid))
}

pub fn circle([x, y]: [f64; 2], radius: f64) -> Element {
    ("circle", format!("cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"{radius:.2}\""))
}

fn pair([x, y]: [f64; 2]) -> String {
    format!("{x:.2},{y:.2}")
}

/// The point `length` pixels from a centre, along `direction` rotated by `rotation`.
fn polar_point([x, y]: [f64; 2], length: f64, direction: Rotation, rotation: Rotation) -> String {
    let unit = Pose::new(Vec2::ZERO, rotation).apply(direction.direction());
    pair([x + f64::from(unit.x) * length, y + f64::from(unit.y) * length])
}

/// An SVG arc of at most 180°, in the direction of positive angles.
fn arc_to(end: &str, radius: f64) -> String {
    format!("A{radius:.2},{radius:.2} 0 0 1 {end}")
}

fn polygon(canvas: &Canvas, points: impl IntoIterator<Item = Vec2>) -> Element {
    let points: Vec<String> =
        points.into_iter().map(|point| pair(canvas.to_pixels(point))).collect();
    ("polygon", format!("points=\"{}\"", points.join(" ")))
}

fn ellipse(canvas: &Canvas, ellipse: &Ellipse) -> Element {
    let [x, y] = ellipse.radii.to_array().map(|radius| canvas.length(radius).max(MIN_THICKNESS));
    let (center, degrees) =
        (pair(canvas.to_pixels(ellipse.center)), ellipse.rotation.radians().to_degrees());
    (
        "ellipse",
        format!(
            "rx=\"{x:.2}\" ry=\"{y:.2}\" transform=\"translate({center}) rotate({degrees:.3})\""
        ),
    )
}

fn sector(canvas: &Canvas, sector: &Sector) -> Element {
    let (center, radius) = (canvas.to_pixels(sector.center), canvas.length(sector.radius));
    if sector.spread >= TAU {
        return circle(center, radius);
    }
    // Viewers draw an arc of nearly 180° inaccurately, so the arc is split into four.
    let arc_point = |fraction: f32| {
        polar_point(center, radius, sector.rotation, (fraction * sector.spread).into())
    };
    let arcs =
        [-0.25, 0.0, 0.25, 0.5].map(|fraction| arc_to(&arc_point(fraction), radius)).concat();
    ("path", format!("d=\"M{} L{}{arcs}Z\"", pair(center), arc_point(-0.5)))
}

/// Draws a beam as one path, so that overlapping segments are filled evenly. It has no stroke,
/// which would show the joints.
fn chain(canvas: &Canvas, nodes: impl Iterator<Item = Circle>, opacity: f32) -> Element {
    let nodes: Vec<Circle> = nodes.collect();
    let ends = nodes.iter().zip(nodes.iter().skip(usize::from(nodes.len() > 1)));
    let path: String = ends.map(|(&a, &b)| circle_hull(canvas, a, b, MIN_THICKNESS)).collect();
    ("path", format!("d=\"{path}\" stroke-width=\"0\" fill-opacity=\"{opacity}\""))
}

/// The outline of the convex hull of two circles, in the direction of positive angles.
fn circle_hull(canvas: &Canvas, a: Circle, b: Circle, min_radius: f64) -> String {
    let (thin, thick) = if a.radius <= b.radius { (a, b) } else { (b, a) };
    let (along, growth) = (thick.center - thin.center, thick.radius - thin.radius);
    let thin = if growth < along.length() { thin } else { thick };
    let sin = if thin == thick { 0.0 } else { growth / along.length() };
    let cos = (1.0 - sin * sin).sqrt();
    let cap = |node: Circle, directions: [[f32; 2]; 3]| {
        let (center, radius) =
            (canvas.to_pixels(node.center), canvas.length(node.radius).max(min_radius));
        let [start, middle, end] = directions.map(|unit| {
            polar_point(center, radius, Rotation::towards(along), Rotation::towards(unit))
        });
        format!("{start}{}{}", arc_to(&middle, radius), arc_to(&end, radius))
    };
    let (right, left) = ([-sin, -cos], [-sin, cos]);
    format!("M{}L{}Z", cap(thick, [right, [1.0, 0.0], left]), cap(thin, [left, [-1.0, 0.0], right]))
}
