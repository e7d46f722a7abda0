//! Revisions, which tell a cache whether the walls have changed.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{Chunk, TileMap};

/// Names one state of the walls of a map or a chunk, for caches. Equal revisions mean the same walls, in the same places.
///
/// Every change gives a revision that no map in this process has had. A clone keeps its revisions, so a cache stays
/// right across a rollback. The values differ from run to run, so they cannot be read or stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Revision {
    /// The stamp of the last change to a tile.
    pub(super) tiles: u64,
    /// The stamp of the last change that may concern any chunk.
    pub(super) everywhere: u64,
}

impl Revision {
    /// No map has this revision, which is also the default.
    pub const NONE: Self = Self { tiles: 0, everywhere: 0 };
}

/// A number that is not zero, and that no other call returns.
pub(super) fn stamp() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl TileMap {
    /// The revision of all walls. It changes whenever they may have changed, or the origin has.
    #[inline]
    #[doc(alias("version", "dirty", "changed"))]
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// The revision of the walls that reach into a chunk. It stays the same while only the tiles of other chunks change,
    /// unless those reach beyond their cells.
    #[inline]
    pub fn chunk_revision(&self, chunk: impl Into<Chunk>) -> Revision {
        let tiles = self.chunks.stored(chunk.into()).map_or(0, |block| block.stamp);
        Revision { tiles, ..self.revision }
    }
}
