//! Questions about two shapes. Each has one file or folder, which serves every pair of kinds.

mod cast;
mod contact;
mod curved;
mod distance;
mod exact;
mod filter;
mod hull;
mod lanes;
mod margin;
mod nearest;
mod overlaps;
mod runs;
mod stand_in;
mod sweep;

pub(crate) use cast::cast_by;
pub use cast::{Impact, cast};
pub use contact::{Contact, contact};
pub(crate) use contact::{any_contact, penetrates};
pub use curved::BeamPlace;
pub(crate) use curved::{
    ConvexParts, Couple, Difference, Frontier, HalfPlane, Separation, convex_thickness,
};
pub(crate) use distance::any_distance;
pub use distance::{Gap, distance};
pub(crate) use filter::SQUARE_STEPS;
pub(crate) use overlaps::any_overlap;
pub use overlaps::overlaps;
pub(crate) use runs::Offsets;
pub(crate) use stand_in::{StandIn, StandIns};
pub(crate) use sweep::Sweep;

use crate::math::DVec2;
use crate::shape::Core;

/// Rounds a measure that is known to be above zero, so that it stays there.
#[inline(always)]
pub(crate) fn positive(measure: f64) -> f32 {
    (measure as f32).clamp(f32::from_bits(1), f32::MAX)
}

/// Whether the vertices of `a`, and those of `b`, need trying against the other's edges. A single
/// point has no edge to try.
#[inline(always)]
fn vertex_sides(a: &Core<'_>, b: &Core<'_>) -> (bool, bool) {
    (b.len() > 1 || a.len() == 1, a.len() > 1)
}

/// Whether neither neighbour of a vertex lies clearly further along `direction`.
#[inline]
fn leads(ring: &Core<'_>, index: usize, direction: DVec2) -> bool {
    const LEVEL: f64 = 1e-9;
    ring.neighbours(index).into_iter().all(|neighbour| {
        let step = DVec2::between(ring.vertex(index), neighbour);
        step.dot(direction) <= LEVEL * step.taxicab() * direction.taxicab()
    })
}

/// Breaks ties between normals: the greater wins. It is the same for a normal and its opposite.
#[inline]
fn axis_preference(normal: DVec2) -> (f64, f64) {
    (normal.x.abs(), normal.x * normal.y)
}
