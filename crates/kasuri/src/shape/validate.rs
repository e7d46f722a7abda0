//! Validation of shapes and poses before they are stored. Each error names the number that is wrong.

use super::{Circle, ShapeRef};
use crate::error::{Error, MAX_COORDINATE};
use crate::math::{Pose, Rotation, Vec2};

/// Whether [`point`] accepts this point.
#[inline]
pub(crate) fn in_range(point: Vec2) -> bool {
    range_faults(point) == 0
}

#[inline]
pub(crate) fn all_in_range(points: impl Iterator<Item = Vec2>) -> bool {
    points.fold(0, |all, point| all | range_faults(point)) == 0
}

/// The nearest point that is [`in_range`].
pub(crate) fn clamped(point: Vec2) -> Vec2 {
    point.max(Vec2::splat(-MAX_COORDINATE)).min(Vec2::splat(MAX_COORDINATE))
}

/// Zero if the point is [`in_range`]. Both coordinates are tested at once, without a branch.
#[inline]
pub(crate) fn range_faults(point: Vec2) -> u64 {
    // Without their signs, floats are ordered like their bits, and NaN is the largest. Adding the
    // headroom carries into the sign bit exactly for values above the limit.
    const SIGNS: u64 = 1 << 31 | 1 << 63;
    let headroom = !Vec2::splat(MAX_COORDINATE).to_bits() & !SIGNS;
    ((point.to_bits() & !SIGNS) + headroom) & SIGNS
}

#[inline]
pub(crate) fn finite(what: &'static str, value: f32) -> Result<(), Error> {
    if value.is_finite() { Ok(()) } else { Err(Error::NotFinite { what, value }) }
}

#[inline]
pub(crate) fn coordinate(what: &'static str, value: f32) -> Result<(), Error> {
    if value.abs() <= MAX_COORDINATE {
        return Ok(());
    }
    finite(what, value)?;
    Err(Error::OutOfRange { what, value })
}

#[inline]
fn not_negative(what: &'static str, value: f32) -> Result<(), Error> {
    if value < 0.0 { Err(Error::NegativeSize { what, value }) } else { Ok(()) }
}

#[inline]
pub(crate) fn size(what: &'static str, value: f32) -> Result<(), Error> {
    coordinate(what, value)?;
    not_negative(what, value)
}

#[inline]
pub(crate) fn point([x, y]: [&'static str; 2], point: Vec2) -> Result<(), Error> {
    coordinate(x, point.x)?;
    coordinate(y, point.y)
}

pub(crate) fn points(what: &'static str, points: impl Iterator<Item = Vec2>) -> Result<(), Error> {
    points.enumerate().try_for_each(|(index, at)| {
        point(["x", "y"], at).map_err(|error| error.in_list(what, index))
    })
}

#[inline]
pub(crate) fn pose(pose: Pose) -> Result<(), Error> {
    point(["position x", "position y"], pose.position)?;
    angle(pose.rotation)
}

#[inline]
fn angle(rotation: Rotation) -> Result<(), Error> {
    finite("angle", rotation.direction().sum())
}

#[inline]
pub(crate) fn circle(circle: Circle) -> Result<(), Error> {
    point(["center x", "center y"], circle.center)?;
    size("radius", circle.radius)
}

/// Validates a circle like [`circle`], but with no limit on its range.
#[inline]
pub(crate) fn valid_circle(circle: Circle) -> Result<(), Error> {
    finite("center x", circle.center.x)?;
    finite("center y", circle.center.y)?;
    finite("radius", circle.radius)?;
    not_negative("radius", circle.radius)
}

#[inline]
pub(crate) fn shape(shape: ShapeRef<'_>) -> Result<(), Error> {
    let ends = |a: Vec2, b: Vec2| point(["a.x", "a.y"], a).and_then(|()| point(["b.x", "b.y"], b));
    match shape {
        ShapeRef::Point(shape) => point(["x", "y"], shape.at),
        ShapeRef::Circle(shape) => circle(shape),
        ShapeRef::Aabb(aabb) => {
            point(["min x", "min y"], aabb.min)?;
            point(["max x", "max y"], aabb.max)?;
            not_negative("width (max x - min x)", aabb.max.x - aabb.min.x)?;
            not_negative("height (max y - min y)", aabb.max.y - aabb.min.y)
        }
        ShapeRef::Obb(obb) => {
            size("half width", obb.half_size().x)?;
            size("half height", obb.half_size().y)?;
            points("corner", obb.corners().into_iter())
        }
        ShapeRef::Segment(segment) => ends(segment.a, segment.b),
        ShapeRef::Capsule(capsule) => {
            ends(capsule.a, capsule.b)?;
            size("radius", capsule.radius)
        }
        ShapeRef::Polygon(polygon) => points("point", polygon.points()),
        ShapeRef::Ellipse(ellipse) => {
            point(["center x", "center y"], ellipse.center)?;
            size("x radius", ellipse.radii.x)?;
            size("y radius", ellipse.radii.y)?;
            angle(ellipse.rotation)
        }
        ShapeRef::Sector(sector) => {
            circle(sector.circle())?;
            size("spread", sector.spread)?;
            angle(sector.rotation)
        }
        ShapeRef::Beam(beam) => {
            size("harmless start", beam.harmless[0])?;
            size("harmless end", beam.harmless[1])?;
            beam.nodes().enumerate().try_for_each(|(index, node)| {
                circle(node).map_err(|error| error.in_list("node", index))
            })
        }
    }
}
