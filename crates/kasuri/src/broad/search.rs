use fearless_simd::Level;

use super::{Extent, IdPair};

/// Candidates are handed on when there are this many, so they never take more memory.
pub(super) const BATCH: usize = 512;
/// Room for the vector stores that pass the end of a batch.
pub(super) const BATCH_ROOM: usize = BATCH + 64;

/// One search for pairs: what it reads, and where the candidates go.
///
/// Every pair whose boxes meet is a candidate exactly once, with its ids in either order. Some
/// other pairs are candidates too.
pub(crate) struct Search<'a> {
    pub(super) level: Level,
    pub(super) extents: &'a [Extent],
    pub(super) batch: [IdPair; BATCH_ROOM],
    pub(super) len: usize,
    /// Pairs of boxes compared so far.
    pub(super) tests: u64,
    receiver: &'a mut dyn FnMut(&mut [IdPair]),
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        level: Level,
        extents: &'a [Extent],
        receiver: &'a mut dyn FnMut(&mut [IdPair]),
    ) -> Self {
        Self { level, extents, batch: [0; BATCH_ROOM], len: 0, tests: 0, receiver }
    }

    /// Hands on the first `len` of the batch. Kernels keep that length in a register.
    #[cold]
    #[inline(never)]
    pub(super) fn hand_on(&mut self, len: usize) {
        (self.receiver)(&mut self.batch[..len]);
    }

    /// Hands on the last candidates, and returns the number of tests made.
    pub(crate) fn finish(&mut self) -> u64 {
        let len = std::mem::take(&mut self.len);
        self.hand_on(len);
        self.tests
    }
}
