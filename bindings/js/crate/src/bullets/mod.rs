//! Bullets: lists, scans, the pool and the ledger.

mod ledger;
mod list;
mod pool;
mod scan;

pub use list::List;
pub(crate) use list::{Source, with_list};
pub use pool::{Pool, in_groups};
