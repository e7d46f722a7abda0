//! Reading the game's own arrays.

mod descriptor;

mod strided;

mod values;

pub use descriptor::*;
pub(crate) use strided::Strided;
pub(crate) use values::Integers;
