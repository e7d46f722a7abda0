//! Moving, rotating and mirroring a shape without changing its kind.

use kasuri::{
    Aabb, Beam, Capsule, Circle, Ellipse, Obb, Point, Polygon, Rotation, Sector, Segment, Shape,
    Vec2,
};

use super::drawn::wide;
use super::outline::{Affine, rounded};

/// The shape with its points and its direction transformed, and its radii and sizes unchanged.
///
/// There is none if the result is not valid, or for an axis-aligned box that is rotated.
pub(crate) fn transformed(shape: &Shape, transform: Affine) -> Option<Shape> {
    let point = |at: Vec2| transform.place(wide(at));
    let rotation = |own: Rotation| match transform.is_translation() {
        true => own,
        false => Rotation::towards(rounded(transform.vector(wide(own.direction())))),
    };
    let moved: Shape = match shape {
        Shape::Point(own) => Point::new(point(own.at)).into(),
        Shape::Circle(own) => Circle::new(point(own.center), own.radius).into(),
        Shape::Aabb(own) if transform.is_translation() => {
            Aabb::new(point(own.min), point(own.max)).into()
        }
        Shape::Obb(own) => {
            Obb::new(point(own.center()), own.half_size(), rotation(own.rotation())).into()
        }
        Shape::Segment(own) => Segment::new(point(own.a), point(own.b)).into(),
        Shape::Capsule(own) => Capsule::new(point(own.a), point(own.b), own.radius).into(),
        Shape::Polygon(own) => Polygon::new(own.points().map(point)).ok()?.into(),
        Shape::Ellipse(own) => {
            Ellipse::new(point(own.center), own.radii, rotation(own.rotation)).into()
        }
        Shape::Sector(own) => {
            Sector::new(point(own.center), own.radius, rotation(own.rotation), own.spread).into()
        }
        Shape::Beam(own) => return beam_through(own, own.nodes().map(|node| point(node.center))),
        _ => return None,
    };
    moved.validate().is_ok().then_some(moved)
}

/// The beam with its radii and harmless ends, and with its nodes at these centres.
pub(super) fn beam_through(beam: &Beam, centers: impl Iterator<Item = [f32; 2]>) -> Option<Shape> {
    let nodes = beam.nodes().zip(centers).map(|(node, center)| Circle::new(center, node.radius));
    let [start, end] = beam.harmless_ends();
    let moved = Shape::from(Beam::new(nodes).ok()?.with_harmless_ends(start, end));
    moved.validate().is_ok().then_some(moved)
}
