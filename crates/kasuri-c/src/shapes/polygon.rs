use std::mem::MaybeUninit;

use kasuri::Polygon;

use super::KasuriVec2;
use crate::boundary::{Buffer, guard, hand_over, list};
use crate::{KasuriError, KasuriStatus};

/// A convex or concave outline that has been checked. `kasuri_polygon` makes a shape of it.
#[derive(Debug)]
pub struct KasuriPolygon(pub(super) Polygon);

/// Makes the polygon through 1 to 100,000 points, in either winding. Points may repeat or line up, but
/// two edges may not cross.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_polygon_new(
    points: *const KasuriVec2,
    count: usize,
    polygon: Option<&mut MaybeUninit<*mut KasuriPolygon>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        hand_over(need!(polygon), || {
            // SAFETY: the header's contract.
            let points = unsafe { list(points, count, "points") }?;
            Ok(KasuriPolygon(Polygon::new(points.iter().copied())?))
        })
    })
}

/// Frees a polygon.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_polygon_free(polygon: Option<Box<KasuriPolygon>>) {
    drop(polygon);
}

/// Triangles that cover a polygon once, for drawing it: three indices of its points for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_polygon_triangles(
    polygon: Option<&KasuriPolygon>,
    indices: *mut u32,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let indices = unsafe { Buffer::new(indices, capacity, count, "indices") }?;
        indices.fill(need!(polygon).0.triangles().as_flattened().iter().copied())
    })
}
