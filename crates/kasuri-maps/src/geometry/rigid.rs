//! Translates, rotates and mirrors a shape without changing its kind.

use kasuri::{
    Aabb, Beam, Capsule, Circle, Ellipse, Obb, Point, Polygon, Rotation, Sector, Segment, Shape,
    Vec2,
};

use super::object::to_f64;
use super::primitive::{Affine, to_f32};

/// Transforms a shape's points and direction, and keeps its radii and sizes.
///
/// Returns `None` if the result is not valid, or if an axis-aligned box would be rotated.
pub(crate) fn transformed(shape: &Shape, transform: Affine) -> Option<Shape> {
    let point = |at: Vec2| transform.point_f32(to_f64(at));
    let rotation = |original: Rotation| match transform.is_translation() {
        true => original,
        false => Rotation::towards(to_f32(transform.vector(to_f64(original.direction())))),
    };
    let moved: Shape = match shape {
        Shape::Point(original) => Point::new(point(original.at)).into(),
        Shape::Circle(original) => Circle::new(point(original.center), original.radius).into(),
        Shape::Aabb(original) if transform.is_translation() => {
            Aabb::new(point(original.min), point(original.max)).into()
        }
        Shape::Obb(original) => {
            Obb::new(point(original.center()), original.half_size(), rotation(original.rotation()))
                .into()
        }
        Shape::Segment(original) => Segment::new(point(original.a), point(original.b)).into(),
        Shape::Capsule(original) => {
            Capsule::new(point(original.a), point(original.b), original.radius).into()
        }
        Shape::Polygon(original) => Polygon::new(original.points().map(point)).ok()?.into(),
        Shape::Ellipse(original) => {
            Ellipse::new(point(original.center), original.radii, rotation(original.rotation)).into()
        }
        Shape::Sector(original) => Sector::new(
            point(original.center),
            original.radius,
            rotation(original.rotation),
            original.spread,
        )
        .into(),
        Shape::Beam(original) => {
            return beam_through(original, original.nodes().map(|node| point(node.center)));
        }
        _ => return None,
    };
    moved.validate().is_ok().then_some(moved)
}

/// A copy of `beam` with its nodes moved to `centers`. Radii and harmless ends are kept.
pub(super) fn beam_through(beam: &Beam, centers: impl Iterator<Item = [f32; 2]>) -> Option<Shape> {
    let nodes = beam.nodes().zip(centers).map(|(node, center)| Circle::new(center, node.radius));
    let [start, end] = beam.harmless_ends();
    let moved = Shape::from(Beam::new(nodes).ok()?.with_harmless_ends(start, end));
    moved.validate().is_ok().then_some(moved)
}
