//! Vectors, rotations and shapes.

mod plane;

mod shape;

mod convert;

mod polygon;

mod beam;

pub use beam::*;
pub(crate) use convert::placed;
pub use plane::*;
pub use polygon::*;
pub use shape::*;
