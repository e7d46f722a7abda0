//! Vectors, poses and exact arithmetic.

pub(crate) mod bits;
mod double;
pub(crate) mod exact;
pub(crate) mod hash;
pub mod morton;
mod motion;
pub(crate) mod order;
mod pose;
pub(crate) mod predicates;
pub(crate) mod rounding;
pub(crate) mod simd;
mod vec2;

pub(crate) use double::DVec2;
pub(crate) use motion::Motion;
pub use pose::{Pose, Rotation};
pub use vec2::Vec2;
