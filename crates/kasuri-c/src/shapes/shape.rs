//! Shapes, as plain values.

use std::fmt;
use std::mem::MaybeUninit;

use kasuri::Shape;

use super::{KasuriBeam, KasuriPolygon, KasuriPose, KasuriRotation, KasuriVec2};
use crate::boundary::{Buffer, Failure, guard};
use crate::{KasuriError, KasuriStatus};

/// One of the `KASURI_SHAPE_` numbers. Each names the member of `KasuriGeometry` that is in use.
pub type KasuriShapeKind = u32;
/// `as.point`
pub const KASURI_SHAPE_POINT: KasuriShapeKind = 1;
/// `as.circle`
pub const KASURI_SHAPE_CIRCLE: KasuriShapeKind = 2;
/// `as.aabb`
pub const KASURI_SHAPE_AABB: KasuriShapeKind = 3;
/// `as.obb`
pub const KASURI_SHAPE_OBB: KasuriShapeKind = 4;
/// `as.segment`
pub const KASURI_SHAPE_SEGMENT: KasuriShapeKind = 5;
/// `as.capsule`
pub const KASURI_SHAPE_CAPSULE: KasuriShapeKind = 6;
/// `as.polygon`
pub const KASURI_SHAPE_POLYGON: KasuriShapeKind = 7;
/// `as.ellipse`
pub const KASURI_SHAPE_ELLIPSE: KasuriShapeKind = 8;
/// `as.sector`
pub const KASURI_SHAPE_SECTOR: KasuriShapeKind = 9;
/// `as.beam`
pub const KASURI_SHAPE_BEAM: KasuriShapeKind = 10;

/// Everything within a radius of a centre.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriCircle {
    /// The centre.
    pub center: KasuriVec2,
    /// The radius, which may be zero.
    pub radius: f32,
}

/// An axis-aligned box, edges included.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriAabb {
    /// The corner with the least coordinates.
    pub min: KasuriVec2,
    /// The corner with the greatest coordinates.
    pub max: KasuriVec2,
}

/// A rotated box.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriObb {
    /// The centre.
    pub center: KasuriVec2,
    /// Half the width and the height.
    pub half_size: KasuriVec2,
    /// The turn about the centre.
    pub rotation: KasuriRotation,
}

/// The straight line between two points, ends included.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriSegment {
    /// One end.
    pub a: KasuriVec2,
    /// The other end.
    pub b: KasuriVec2,
}

/// Everything within a radius of a segment.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriCapsule {
    /// The centre of one round end.
    pub a: KasuriVec2,
    /// The centre of the other.
    pub b: KasuriVec2,
    /// The radius.
    pub radius: f32,
}

/// A solid ellipse. It may err towards a hit by 1e-5 of its longer radius.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriEllipse {
    /// The centre.
    pub center: KasuriVec2,
    /// How far it reaches along its own x and y.
    pub radii: KasuriVec2,
    /// Where its own x points.
    pub rotation: KasuriRotation,
}

/// A slice of a circle, such as a sword's arc. It may err towards a hit by 1e-5 of its radius.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriSector {
    /// The tip.
    pub center: KasuriVec2,
    /// The radius.
    pub radius: f32,
    /// Where the middle of the arc lies.
    pub rotation: KasuriRotation,
    /// The whole angle between the straight sides, in radians.
    pub spread: f32,
}

/// A shape's numbers.
#[repr(C)]
#[derive(Clone, Copy)]
pub union KasuriGeometry {
    /// For `KASURI_SHAPE_POINT`.
    pub point: KasuriVec2,
    /// For `KASURI_SHAPE_CIRCLE`.
    pub circle: KasuriCircle,
    /// For `KASURI_SHAPE_AABB`.
    pub aabb: KasuriAabb,
    /// For `KASURI_SHAPE_OBB`.
    pub obb: KasuriObb,
    /// For `KASURI_SHAPE_SEGMENT`.
    pub segment: KasuriSegment,
    /// For `KASURI_SHAPE_CAPSULE`.
    pub capsule: KasuriCapsule,
    /// For `KASURI_SHAPE_POLYGON`.
    pub polygon: *const KasuriPolygon,
    /// For `KASURI_SHAPE_ELLIPSE`.
    pub ellipse: KasuriEllipse,
    /// For `KASURI_SHAPE_SECTOR`.
    pub sector: KasuriSector,
    /// For `KASURI_SHAPE_BEAM`.
    pub beam: *const KasuriBeam,
    /// Room for later kinds. It is never read.
    pub reserved: [f32; 8],
}

/// Any shape, as a plain value. `kasuri_circle` and its kin, at the end of this header, make them.
///
/// Whatever stores a shape takes a copy, so a polygon or a beam may be freed after the call. It refuses
/// NaN, infinity, negative sizes and numbers beyond 1e9. In a query or a scan, a shape with a NaN, an
/// infinity or a negative size touches nothing.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriShape {
    /// What it is.
    pub kind: KasuriShapeKind,
    /// Where it is put. It is all zeros unless you place the shape.
    pub pose: KasuriPose,
    /// Its numbers, before it is placed.
    pub r#as: KasuriGeometry,
}

impl fmt::Debug for KasuriGeometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KasuriGeometry").finish_non_exhaustive()
    }
}

/// Frees the polygon or the beam of a shape that a call has written through a pointer, and clears the
/// shape. Call it once for each such shape, whatever its kind. Those from `kasuri_polygon`, `kasuri_beam`
/// and `kasuri_with_pose` only borrow, so do not free them. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_shape_free(shape: Option<&mut KasuriShape>) {
    let Some(shape) = shape else { return };
    let KasuriShape { kind, r#as: geometry, .. } = std::mem::replace(shape, KasuriShape::NOTHING);
    // SAFETY: the kind names the member, which came from a `Box`.
    unsafe {
        if kind == KASURI_SHAPE_POLYGON && !geometry.polygon.is_null() {
            drop(Box::from_raw(geometry.polygon.cast_mut()));
        } else if kind == KASURI_SHAPE_BEAM && !geometry.beam.is_null() {
            drop(Box::from_raw(geometry.beam.cast_mut()));
        }
    }
}

/// Checks a shape as a world does before it stores one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_shape_validate(
    shape: Option<&KasuriShape>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let shape = unsafe { need!(shape).get() }?;
        Ok(shape.validate()?)
    })
}

/// The smallest axis-aligned box that holds a shape, and any tolerance that it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_shape_bounds(
    shape: Option<&KasuriShape>,
    bounds: Option<&mut MaybeUninit<KasuriAabb>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let shape = unsafe { need!(shape).get() }?;
        need!(bounds).write(shape.bounds().into());
        Ok(())
    })
}

/// The placed points for which answers are exact: the corners of a box or a polygon, the ends of a
/// segment or a capsule, the centres of a beam's nodes, or else the centre.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_shape_points(
    shape: Option<&KasuriShape>,
    points: *mut KasuriVec2,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let points = unsafe { Buffer::new(points, capacity, count, "points") }?;
        // SAFETY: the header's contract.
        let shape = unsafe { need!(shape).get() }?;
        match shape {
            Shape::Point(point) => points.fill([point.at]),
            Shape::Circle(circle) => points.fill([circle.center]),
            Shape::Aabb(aabb) => points.fill(aabb.corners()),
            Shape::Obb(obb) => points.fill(obb.corners()),
            Shape::Segment(segment) => points.fill([segment.a, segment.b]),
            Shape::Capsule(capsule) => points.fill([capsule.a, capsule.b]),
            Shape::Polygon(polygon) => points.fill(polygon.points()),
            Shape::Ellipse(ellipse) => points.fill([ellipse.center]),
            Shape::Sector(sector) => points.fill([sector.center]),
            Shape::Beam(beam) => points.fill(beam.nodes().map(|node| node.center)),
            _ => Err(Failure::invalid("this kind of shape has no points")),
        }
    })
}
