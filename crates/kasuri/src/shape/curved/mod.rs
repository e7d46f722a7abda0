//! The shapes for which hit or miss has a tolerance: ellipses, sectors and beams.

mod beam;
mod ellipse;
mod links;
mod sector;

pub use beam::Beam;
pub(crate) use beam::BeamView;
pub use ellipse::Ellipse;
pub(crate) use links::Links;
pub use sector::Sector;

use super::Aabb;
use crate::math::rounding::{sum_down, sum_up, up};
use crate::math::{DVec2, Vec2};

/// A gap of up to this share of a curved shape's size is a hit. It covers the rounding of a few
/// angles, and two of them stay well within the 1e-5 that is promised.
pub(crate) const TOLERANCE: f64 = 2e-6;

/// The box that reaches from `anchor + min` to `anchor + max`, with room for the tolerance.
#[inline]
fn tolerant_bounds(anchor: Vec2, min: DVec2, max: DVec2) -> Aabb {
    // No size is above the box's diagonal.
    let room = 2.0 * TOLERANCE * (max.x - min.x).max(max.y - min.y);
    let below = |at: f32, offset: f64| sum_down(at, -up(room - offset));
    let above = |at: f32, offset: f64| sum_up(at, up(room + offset));
    Aabb {
        min: Vec2::new(below(anchor.x, min.x), below(anchor.y, min.y)),
        max: Vec2::new(above(anchor.x, max.x), above(anchor.y, max.y)),
    }
}
