//! Bullets: lists of them, scans, graze rules and the pool.

mod list;

mod forms;

mod round;

mod scan;

mod repeat;

mod pool;

pub(crate) use forms::{ConversionBuffers, Form, Key, Task};
pub use list::*;
pub use pool::*;
pub use repeat::*;
pub use scan::*;
