//! Vectors, poses and exact arithmetic.

mod dvec2;
pub(crate) mod exact;
pub(crate) mod float;
pub mod morton;
mod motion;
mod pose;
pub(crate) mod predicates;
mod trig;
mod vec2;

pub(crate) use dvec2::DVec2;
pub(crate) use motion::Motion;
pub use pose::{Pose, Rotation};
pub(crate) use trig::cos_sin;
pub use vec2::Vec2;
