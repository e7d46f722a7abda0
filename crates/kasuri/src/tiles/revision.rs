//! Revisions, which tell a cache whether the walls have changed.

use std::sync::atomic::{AtomicU64, Ordering};

/// Names one state of a map's walls, for caches. Two maps with equal revisions have the same walls, in the same places.
///
/// Every change gives a revision that no map in this process has had. A clone keeps the revision, so a cache stays
/// right across a rollback. The value differs from run to run, so it cannot be read or stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Revision(u64);

impl Revision {
    /// No map has this revision, which is also the default.
    pub const NONE: Self = Self(0);

    pub(super) fn next() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Self(LAST.fetch_add(1, Ordering::Relaxed) + 1)
    }
}
