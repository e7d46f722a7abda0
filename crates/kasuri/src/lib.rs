//! Fast, exact 2D collision detection for games.

mod broad;
mod error;
mod layer;
mod math;
mod memory;
mod query;
mod shape;
mod world;

pub use error::{Error, MAX_COORDINATE};
pub use layer::{Layer, Mask};
pub use math::{Pose, Rotation, Vec2};
pub use query::overlaps;
pub use shape::{Aabb, AsShape, Capsule, Circle, Obb, Point, Polygon, Segment, Shape};
#[cfg(feature = "inspect")]
pub use world::inspect;
pub use world::{Collider, Handle, Pair, World};
