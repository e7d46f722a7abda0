use fearless_simd::Level;

use super::{Block, Extent, IdPair};
use crate::math::Vec2;

/// Candidates are handed on when there are this many, so they never take more memory.
pub(super) const BATCH: usize = 384;
/// Kernels look at the length once for each block of objects, which adds up to eight pairs each.
pub(crate) const BATCH_ROOM: usize = BATCH + Block::LEN * 8;

/// One search for pairs: what it reads, and where the candidates go.
///
/// Every pair whose boxes meet is a candidate exactly once, with its ids in either order. Some
/// other pairs are candidates too.
pub(crate) struct Search<'a> {
    pub(super) level: Level,
    pub(super) extents: &'a [Extent],
    pub(super) batch: [IdPair; BATCH_ROOM],
    pub(super) len: usize,
    /// Pairs of boxes compared so far. It is complete only with the `inspect` feature.
    pub(super) tests: u64,
    /// The cell of the first grid in which objects met each other.
    pub(crate) cell: Option<Vec2>,
    receiver: &'a mut dyn FnMut(&mut [IdPair]),
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        level: Level,
        extents: &'a [Extent],
        receiver: &'a mut dyn FnMut(&mut [IdPair]),
    ) -> Self {
        Self { level, extents, batch: [0; BATCH_ROOM], len: 0, tests: 0, cell: None, receiver }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn hand_on(&mut self) {
        (self.receiver)(&mut self.batch[..std::mem::take(&mut self.len)]);
    }

    /// Hands on the last candidates, and returns the number of tests made.
    pub(crate) fn finish(&mut self) -> u64 {
        self.hand_on();
        self.tests
    }
}
