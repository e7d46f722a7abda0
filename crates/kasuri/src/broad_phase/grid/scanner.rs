//! Compares [probes](super::entry) with runs of a grid's entries, and writes the candidates to a search's batch.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::build::{GridStore, HashGrid};
use super::entry::{ALL_SIGNS, GridEntry, ID};
use crate::broad_phase::{AabbBatch, IdPair, PairSearch};
use crate::util::bits::set_bits;
use crate::util::buffers::prefetch;

/// The number of entries that are compared without a branch. Almost every run of a small query has no more.
pub(super) const WINDOW: usize = 8;

/// A batch of probes, each with the run of buckets to compare it with.
#[repr(align(64))]
pub(super) struct ProbeBatch {
    probes: [u64; Self::LEN],
    /// For each probe, a pair with its id as the first half.
    owners: [IdPair; Self::LEN],
    starts: [u32; Self::LEN],
    ends: [u32; Self::LEN],
    pub(super) len: usize,
}

impl ProbeBatch {
    pub(super) const LEN: usize = AabbBatch::LEN;

    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { probes: [0; _], owners: [0; _], starts: [0; _], ends: [0; _], len: 0 }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: usize, [probe, owner]: [u64; 2], run: Range<usize>) {
        (self.probes[slot], self.owners[slot]) = (probe, owner);
        (self.starts[slot], self.ends[slot]) = (run.start as u32, run.end as u32);
    }
}

pub(super) struct BucketScanner<'a, 'b, S: Simd> {
    pub(super) simd: S,
    pub(super) search: &'a mut PairSearch<'b>,
    pub(super) entries: &'a [GridEntry],
    pub(super) starts: &'a [u32],
}

impl<'a, 'b, S: Simd> BucketScanner<'a, 'b, S> {
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        search: &'a mut PairSearch<'b>,
        store: &'a GridStore,
        grid: &HashGrid,
    ) -> Self {
        let (entries, starts) = store.contents(grid);
        Self { simd, search, entries, starts }
    }

    /// Scans the runs and empties the batch. The runs are scattered in memory, so each stage has its own loop, in which the
    /// cache misses overlap. The first window of each run is scanned without a branch, and any rest afterwards.
    #[inline(always)]
    pub(super) fn read_runs(&mut self, runs: &mut ProbeBatch) {
        let (simd, entries) = (self.simd, self.entries);
        let len = std::mem::take(&mut runs.len).min(ProbeBatch::LEN);
        for (start, end) in runs.starts.iter_mut().zip(&mut runs.ends).take(len) {
            (*start, *end) = (self.starts[*start as usize], self.starts[*end as usize]);
        }
        prefetch(runs.starts[..len].iter().map(|&start| entries[start as usize]));
        let (mut windows, mut longer) = ([0_u8; ProbeBatch::LEN], 0);
        for (slot, hits) in windows.iter_mut().enumerate().take(len) {
            let (start, count) = (runs.starts[slot] as usize, runs.ends[slot] - runs.starts[slot]);
            *hits = overlap_bits(simd, &entries[start..start + WINDOW], runs.probes[slot])
                & ((1_u32 << count.min(WINDOW as u32)) - 1) as u8;
            longer |= u64::from(count > WINDOW as u32) << slot;
            if cfg!(feature = "inspect") {
                self.search.tests += u64::from(count.min(WINDOW as u32));
            }
        }
        self.search.flush_if_full();
        for (word, &bytes) in windows.as_chunks::<8>().0[..len.div_ceil(8)].iter().enumerate() {
            self.search.push_bits(u64::from_le_bytes(bytes), |bit| {
                let slot = (8 * word + bit / WINDOW % 8) % ProbeBatch::LEN;
                runs.owners[slot] | entries[runs.starts[slot] as usize + bit % WINDOW] & ID
            });
        }
        for slot in set_bits(longer) {
            let rest = runs.starts[slot] as usize + WINDOW..runs.ends[slot] as usize;
            self.read(rest, [runs.probes[slot], runs.owners[slot], ALL_SIGNS]);
        }
    }

    /// Scans one run of entries for a probe, its owner, and the sign bits that reject an entry.
    #[inline(always)]
    pub(super) fn read(&mut self, mut run: Range<usize>, query_bits: [u64; 3]) {
        while !run.is_empty() {
            self.read_window(run.clone(), query_bits);
            run.start += WINDOW;
        }
    }

    /// Scans the first window of a run.
    #[inline(always)]
    pub(super) fn read_window(&mut self, run: Range<usize>, [probe, owner, signs]: [u64; 3]) {
        let (simd, lanes) = (self.simd, S::u64s::LEN);
        if cfg!(feature = "inspect") {
            self.search.tests += run.len().min(WINDOW) as u64;
        }
        self.search.flush_if_full();
        let (window, mut len) = (&self.entries[run.start..][..WINDOW], self.search.len);
        for at in (0..WINDOW).step_by(lanes) {
            let entries = S::u64s::from_slice(simd, &window[at..at + lanes]);
            // Lanes past the run's end become negative, which sets every sign bit.
            let beyond = S::u64s::splat(simd, (run.end - run.start) as u64)
                - S::u64s::from_fn(simd, |lane| (at + lane + 1) as u64);
            let wanted = (((entries + probe) | beyond) & signs).simd_eq(0);
            (entries.compress(wanted) & ID | owner)
                .store_slice(&mut self.search.batch[len..][..lanes]);
            len += wanted.to_bitmask().count_ones() as usize;
        }
        self.search.len = len;
    }
}

/// A bit for each entry of a window that overlaps the probe.
#[inline(always)]
fn overlap_bits<S: Simd>(simd: S, window: &[GridEntry], probe: u64) -> u8 {
    let (mut hits, lanes) = (0, S::u64s::LEN);
    for at in (0..WINDOW).step_by(lanes) {
        hits |= ((S::u64s::from_slice(simd, &window[at..at + lanes]) + probe) & ALL_SIGNS)
            .simd_eq(0)
            .to_bitmask()
            << at;
    }
    hits as u8
}
