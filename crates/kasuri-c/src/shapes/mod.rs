//! Vectors, rotations and shapes.

mod math;

mod shape;

mod convert;

mod polygon;

mod beam;

pub use beam::*;
pub(crate) use convert::transformed;
pub use math::*;
pub use polygon::*;
pub use shape::*;
