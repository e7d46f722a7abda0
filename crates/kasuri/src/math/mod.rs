//! Vectors, poses and exact arithmetic.

pub(crate) mod bits;
pub(crate) mod exact;
mod pose;
pub(crate) mod predicates;
pub(crate) mod rounding;
mod vec2;

pub use pose::{Pose, Rotation};
pub use vec2::Vec2;
