//! Reading the game's own arrays.

mod descriptor;

mod lazy;

mod strided;

mod values;

pub use descriptor::*;
pub(crate) use lazy::LazyField;
pub(crate) use strided::Strided;
