//! Bullet lists, scans, repeat rules and the bullet pool.

mod list;

mod layout;

mod circles;

mod scan;

mod repeat;

mod pool;

pub(crate) use layout::{BulletKey, BulletLayout, BulletTask, ListBuffers};
pub use list::*;
pub use pool::*;
pub use repeat::*;
pub use scan::*;
