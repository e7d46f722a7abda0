//! The narrow phase: queries on two shapes. Each query has one file or folder, which serves all pairs
//! of kinds.
//!
//! | Module | Job |
//! |---|---|
//! | [`overlap`] | hit or miss |
//! | [`distance`](mod@distance) | distance and closest points |
//! | [`contact`](mod@contact) | penetration depth and normal |
//! | [`time_of_impact`] | shape casts and raycasts |
//! | [`swept`] | the same for shapes that move between two frames |
//! | [`one_way`] | the front faces of one-way walls |
//! | [`fast`] | floating-point filters and closed forms, which answer only when they are certain |
//! | [`exact`] | the exact tests that decide whatever `fast` leaves open |
//! | [`convex`] | support-map methods, for curved shapes and concave penetration |
//! | [`edge_tree`] | culling among the edges of two large shapes |

mod contact;
mod convex;
mod distance;
mod edge_tree;
mod exact;
mod fast;
mod one_way;
mod overlap;
mod swept;
mod time_of_impact;

pub(crate) use contact::any_contact;
pub use contact::{Contact, contact, penetrates};
pub use convex::BeamPlace;
pub(crate) use convex::{
    BodyWallPair, ConvexParts, Difference, Frontier, HalfPlane, Separation, convex_thickness,
};
pub(crate) use distance::any_distance;
pub use distance::{Gap, distance};
pub(crate) use edge_tree::AabbDifference;
pub(crate) use fast::circle_batch::CircleBatch;
pub(crate) use fast::gap_bounds::{GapBounds, MIN_SQUARE, ellipse_bounds};
pub(crate) use fast::obb_proxy::{ObbProxies, ObbProxy, ProxyRows};
pub(crate) use fast::swept_circles::classify_swept_circles;
pub(crate) use fast::{GAP_ERROR, MAX_FILTER_LENGTH, MIN_GAP_ERROR, SQUARE_ERROR_ULPS};
pub(crate) use one_way::{OneWay, check_direction};
pub(crate) use overlap::any_overlap;
pub use overlap::overlaps;
pub(crate) use swept::SweptShape;
pub(crate) use time_of_impact::cast_by;
pub use time_of_impact::{Impact, cast};

use crate::math::DVec2;
use crate::shape::RoundedPolygon;

/// Rounds a distance, depth or time that is known to be positive, so that it stays positive.
#[inline(always)]
pub(crate) fn positive(measure: f64) -> f32 {
    (measure as f32).clamp(f32::from_bits(1), f32::MAX)
}

/// Whether the vertices of `a`, and those of `b`, need testing against the other's edges. A single
/// point has no edge.
#[inline(always)]
fn vertex_sides(a: &RoundedPolygon<'_>, b: &RoundedPolygon<'_>) -> (bool, bool) {
    (b.len() > 1 || a.len() == 1, a.len() > 1)
}

/// Whether a vertex is a local support point: neither neighbour is clearly further along `direction`.
#[inline]
fn leads(ring: &RoundedPolygon<'_>, index: usize, direction: DVec2) -> bool {
    const LEVEL: f64 = 1e-9;
    ring.neighbours(index).into_iter().all(|neighbour| {
        let step = DVec2::between(ring.vertex(index), neighbour);
        step.dot(direction) <= LEVEL * step.l1_norm() * direction.l1_norm()
    })
}

/// A key that breaks ties between normals. The larger key wins. A normal and its opposite have the same
/// key.
#[inline]
fn axis_preference(normal: DVec2) -> (f64, f64) {
    (normal.x.abs(), normal.x * normal.y)
}
