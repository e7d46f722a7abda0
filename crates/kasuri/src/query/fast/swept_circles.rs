//! A SIMD filter for circles that move in straight lines.

use fearless_simd::prelude::*;

use super::{DISTANCE_ERROR, MIN_FILTER_LENGTH};

/// The lanes in which two circles certainly touch at some time, and those in which they certainly never do. Their centres
/// are `start` apart at first, and `end` apart at last. `reach` is the sum of the radii.
///
/// The test is that of the distance from the origin to an edge. All lengths must be within the limits of a world.
#[inline(always)]
pub(crate) fn classify_swept_circles<S: Simd>(
    [x, y]: [S::f32s; 2],
    [end_x, end_y]: [S::f32s; 2],
    reach: S::f32s,
) -> [S::mask32s; 2] {
    let (back_x, back_y) = (x - end_x, y - end_y);
    let travel = back_x * back_x + back_y * back_y + f32::MIN_POSITIVE;
    let time = ((x * back_x + y * back_y) / travel).max(0.0).min(1.0);
    let (near_x, near_y) = (x - back_x * time, y - back_y * time);
    let distance = (near_x * near_x + near_y * near_y).sqrt();
    let span = x.abs() + y.abs() + end_x.abs() + end_y.abs() + reach;
    let error_bound = span * DISTANCE_ERROR + MIN_FILTER_LENGTH;
    [distance.simd_lt(reach - error_bound), distance.simd_gt(reach + error_bound)]
}
