//! A world of colliders.

mod object;

mod colliders;

mod moves;

mod pairs;

mod questions;

pub use colliders::*;
pub use moves::*;
pub use object::*;
pub use pairs::*;
pub use questions::*;
