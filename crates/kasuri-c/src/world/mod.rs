//! A world of colliders.

mod lifecycle;

mod colliders;

mod transforms;

mod pairs;

mod queries;

pub use colliders::*;
pub use lifecycle::*;
pub use pairs::*;
pub use queries::*;
pub use transforms::*;
