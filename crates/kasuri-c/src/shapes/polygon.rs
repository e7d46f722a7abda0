use std::mem::MaybeUninit;

use kasuri::Polygon;

use super::KasuriVec2;
use crate::boundary::{Buffer, create_object, guard, slice_arg};
use crate::{KasuriError, KasuriStatus};

/// A validated convex or concave polygon. Use `kasuri_polygon` to make a shape from it.
#[derive(Debug)]
pub struct KasuriPolygon(pub(super) Polygon);

/// Creates a polygon from 1 to 100,000 vertices, in either winding order. Vertices may be repeated
/// or collinear, but edges must not cross.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_polygon_new(
    points: *const KasuriVec2,
    count: usize,
    polygon: Option<&mut MaybeUninit<*mut KasuriPolygon>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        create_object(require!(polygon), || {
            // SAFETY: the caller follows the header's pointer rules.
            let points = unsafe { slice_arg(points, count, "points") }?;
            Ok(KasuriPolygon(Polygon::new(points.iter().copied())?))
        })
    })
}

/// Frees a polygon.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_polygon_free(polygon: Option<Box<KasuriPolygon>>) {
    drop(polygon);
}

/// Lists a triangulation of a polygon, for drawing. Each triangle is three vertex indices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_polygon_triangles(
    polygon: Option<&KasuriPolygon>,
    indices: *mut u32,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let indices = unsafe { Buffer::new(indices, capacity, count, "indices") }?;
        indices.fill(require!(polygon).0.triangles().as_flattened().iter().copied())
    })
}
