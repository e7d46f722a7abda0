use fearless_simd::Level;

use super::{AabbBatch, IdPair, PackedAabb};
use crate::math::Vec2;

/// Candidates are flushed at this count, so they never take more memory.
pub(super) const BATCH: usize = 384;
/// The batch's capacity. Kernels check its length once for 64 objects, each of which adds up to eight
/// pairs.
pub(crate) const BATCH_CAPACITY: usize = BATCH + AabbBatch::LEN * 8;

/// One search for pairs: its input, and the receiver of its candidates.
///
/// Every pair whose boxes overlap is a candidate exactly once, with its ids in either order. Some other
/// pairs are candidates too.
pub(crate) struct PairSearch<'a> {
    pub(super) level: Level,
    pub(super) aabbs: &'a [PackedAabb],
    pub(super) batch: [IdPair; BATCH_CAPACITY],
    pub(super) len: usize,
    /// The number of box tests so far. It is complete only with the `inspect` feature.
    pub(super) tests: u64,
    /// The cell size of the first grid that was searched for its own pairs.
    pub(crate) cell: Option<Vec2>,
    receiver: &'a mut dyn FnMut(&mut [IdPair]),
}

impl<'a> PairSearch<'a> {
    pub(crate) fn new(
        level: Level,
        aabbs: &'a [PackedAabb],
        receiver: &'a mut dyn FnMut(&mut [IdPair]),
    ) -> Self {
        Self { level, aabbs, batch: [0; BATCH_CAPACITY], len: 0, tests: 0, cell: None, receiver }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn flush(&mut self) {
        (self.receiver)(&mut self.batch[..std::mem::take(&mut self.len)]);
    }

    /// Flushes the last candidates, and returns the number of box tests.
    pub(crate) fn finish(&mut self) -> u64 {
        self.flush();
        self.tests
    }
}
