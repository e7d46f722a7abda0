//! Scans for hit and graze, shots against enemies, and the pool.

mod crossfire;
mod graze;
mod pool;
mod repeat;
mod source;

pub use crossfire::Crossfire;
pub use graze::scan;
pub use pool::Pool;
pub use repeat::{Ledger, Repeat};
pub(crate) use source::with_list;
pub use source::{List, Source};
