//! Ellipses, sectors and beams. These shapes have no exact test, so hit or miss has a tolerance.

mod beam;
mod ellipse;
mod links;
mod sector;

pub use beam::Beam;
pub(crate) use beam::{BeamNodes, BeamRef, beam_node};
pub use ellipse::Ellipse;
pub(crate) use links::Links;
pub use sector::Sector;

use super::Aabb;
use crate::math::float::{sum_down, sum_up, up};
use crate::math::{DVec2, Vec2};

/// A gap of up to this fraction of a curved shape's size counts as a hit. Rounding an angle to `f32`
/// moves the outline by up to 2.4e-7 of the size, so this covers several such roundings. The sum for
/// two shapes is well within the promised 1e-5.
pub(crate) const TOLERANCE: f64 = 2e-6;

/// The box from `anchor + min` to `anchor + max`, grown by the tolerance.
#[inline]
fn tolerant_bounds(anchor: Vec2, min: DVec2, max: DVec2) -> Aabb {
    // A shape's size is at most the box's diagonal, which is below twice its longer side.
    let margin = 2.0 * TOLERANCE * (max.x - min.x).max(max.y - min.y);
    let below = |at: f32, offset: f64| sum_down(at, -up(margin - offset));
    let above = |at: f32, offset: f64| sum_up(at, up(margin + offset));
    Aabb {
        min: Vec2::new(below(anchor.x, min.x), below(anchor.y, min.y)),
        max: Vec2::new(above(anchor.x, max.x), above(anchor.y, max.y)),
    }
}
