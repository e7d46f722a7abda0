//! Finds candidate pairs in a grid: among its own entries, and for queries from outside.
//!
//! An object is no larger than a cell, so an entry can overlap only entries in its own and the eight
//! neighbouring cells. Each entry looks forward only, so each pair is found once. A row of cells is one
//! run of entries, which [`BucketScanner`] compares with SIMD.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::build::{FOLLOWERS, KEYS_PAST_END};
use super::build::{GridStore, HashGrid};
use super::entry;
use super::entry::{ALL_SIGNS, GridEntry, ID, MAX_PROBE_WIDTH, STEP_BITS, STEPS, Y_SIGNS};
use crate::broad_phase::candidates::BATCH;
use crate::broad_phase::kernels::{prefix_max, unrolled};
use crate::broad_phase::{AabbBatch, IdPair, PairSearch, pair_of};
use crate::math::Vec2;
use crate::util::bits::{low_mask, set_bits};
use crate::util::buffers::prefetch;

/// No entry is further from the origin than this, in steps, so a query can be clamped to it.
const MAX_STEP: f32 = (1 << 25) as f32;
/// Starting a row takes about as long as passing this number of cells.
const ROW_COST: u64 = 16;
/// Most queries cover at most this number of rows and columns. That is within every budget, and within
/// the distinct cells of every grid.
const FEW_ROWS: usize = 3;
const FEW_COLUMNS: u64 = 8;
/// A key that is far above every bucket's number.
const NO_KEY: u32 = 1 << 30;

/// Finds the candidates among a grid's entries. `keys` is scratch space, and must be longer than the
/// entries by [`KEYS_PAST_END`].
pub(crate) fn within(
    search: &mut PairSearch<'_>,
    store: &GridStore,
    grid: &HashGrid,
    keys: &mut [u32],
) {
    debug_assert!(keys.len() >= grid.len + KEYS_PAST_END);
    dispatch!(search.level, simd => self_pairs(BucketScanner::new(simd, search, store, grid), grid, keys));
}

/// Finds the candidates of each query that covers at most `budget` cells. Moves the other queries to
/// the front of `queries`, and returns their number.
pub(crate) fn query(
    search: &mut PairSearch<'_>,
    store: &GridStore,
    grid: &HashGrid,
    queries: &mut [u32],
    budget: u64,
) -> usize {
    dispatch!(search.level, simd => run_queries(BucketScanner::new(simd, search, store, grid), grid, queries, budget))
}

/// Compares each entry with the later entries of its cell, the next cell, and three cells of the next
/// row.
#[inline(always)]
fn self_pairs<S: Simd>(mut scanner: BucketScanner<'_, '_, S>, grid: &HashGrid, keys: &mut [u32]) {
    let (entries, starts) = (scanner.entries, scanner.starts);
    let (buckets, stride) = (grid.layout.buckets, grid.layout.stride as usize);

    // Of the buckets that start at the same index, only the last has entries.
    keys[..=grid.len].fill(0);
    unrolled(&starts[..buckets], |key, start| keys[start as usize] = key as u32);
    prefix_max(scanner.simd, &mut keys[..grid.len]);
    keys[grid.len..][..KEYS_PAST_END].fill(NO_KEY);

    let (mut runs, last) = (ProbeBatch::new(), buckets - 1);
    for first in (0..grid.len).step_by(AabbBatch::LEN) {
        let (keys, len) = (&keys[first..][..KEYS_PAST_END], AabbBatch::LEN.min(grid.len - first));
        for (slot, &entry) in entries[first..][..AabbBatch::LEN].iter().enumerate() {
            runs.probes[slot] = entry::probe_like(entry);
            runs.owners[slot] = pair_of(entry::id_of(entry), 0);
            runs.starts[slot] = (keys[slot] + stride as u32 - 1) & last as u32;
        }
        scanner.read_followers(&runs, first, len, keys);
        let (own, later) = (&starts[..buckets], &starts[3..][..buckets]);
        scanner.read_runs(&mut runs, len, |key, _| [own[key & last], later[key & last]]);
    }

    // Three buckets have neighbours that wrap around the table's end.
    for (key, overhang) in [(last, 1), (last - stride, 1), (buckets - stride, 2)] {
        for &entry in &entries[starts[key] as usize..starts[key + 1] as usize] {
            let query_bits = [entry::probe_like(entry), pair_of(entry::id_of(entry), 0), ALL_SIGNS];
            scanner.read(0..starts[overhang] as usize, query_bits);
        }
    }
}

#[inline(always)]
fn run_queries<S: Simd>(
    mut scanner: BucketScanner<'_, '_, S>,
    grid: &HashGrid,
    queries: &mut [u32],
    budget: u64,
) -> usize {
    let (layout, starts) = (grid.layout, scanner.starts);
    let (mut block, mut corners) = (AabbBatch::new(), [[0; AabbBatch::LEN]; 4]);
    let (mut rows, mut row_count) = (ProbeBatch::new(), 0);
    let mut deferred = 0;
    for first in (0..queries.len()).step_by(AabbBatch::LEN) {
        let indices = first..queries.len().min(first + AabbBatch::LEN);
        block.gather(scanner.search.aabbs, &queries[indices.clone()]);
        corners_in_steps(scanner.simd, &block, layout.steps_per_unit, &mut corners);
        for (index, slot) in indices.zip(0..AabbBatch::LEN) {
            let [left, low, right, high] =
                [corners[0][slot], corners[1][slot], corners[2][slot], corners[3][slot]];
            let first_column = (left - grid.reach[0]) >> STEP_BITS;
            let first_row = (low - grid.reach[1]) >> STEP_BITS;
            let width = ((right >> STEP_BITS) - first_column + 1) as u64;
            let height = ((high >> STEP_BITS) - first_row + 1) as u64;
            let bucket = |row: i32| {
                let key =
                    (row as u32).wrapping_mul(layout.stride).wrapping_add(first_column as u32);
                key as usize & (layout.buckets - 1)
            };
            let owner = pair_of(queries[index], 0);
            let few: [usize; FEW_ROWS] =
                std::array::from_fn(|step| bucket(first_row + step as i32));
            let wraps = few.into_iter().fold(0, usize::max) + width as usize > layout.buckets;
            if (height <= FEW_ROWS as u64) & (width <= FEW_COLUMNS) & !wraps {
                if row_count > AabbBatch::LEN - FEW_ROWS {
                    read_rows(&mut scanner, &mut rows, std::mem::take(&mut row_count));
                }
                // Always write three rows, and then advance by the real count. This avoids a branch
                // misprediction.
                let probe = entry::probe([left, low], [right, high]);
                for (start, slot) in few.into_iter().zip(row_count..) {
                    rows.set(slot, [probe, owner], start..start + width as usize);
                }
                row_count += height as usize;
                continue;
            }
            if height * (width + ROW_COST) > budget
                || height * width > layout.distinct_cells() as u64
            {
                queries.swap(deferred, index);
                deferred += 1;
                continue;
            }
            let too_wide = right - left > MAX_PROBE_WIDTH;
            for row in first_row..first_row + height as i32 {
                // Clipping the query to the row keeps the sums small, however tall the query is.
                let probe = entry::probe(
                    [left, low.max(row * STEPS)],
                    [right, high.min(row * STEPS + STEPS - 1)],
                );
                let (start, end) = (bucket(row), bucket(row) + width as usize);
                if too_wide || end > layout.buckets {
                    let query_bits = [probe, owner, if too_wide { Y_SIGNS } else { ALL_SIGNS }];
                    for (start, end) in
                        [(start, end.min(layout.buckets)), (0, end.saturating_sub(layout.buckets))]
                    {
                        scanner.read(starts[start] as usize..starts[end] as usize, query_bits);
                    }
                    continue;
                }
                if row_count >= AabbBatch::LEN {
                    read_rows(&mut scanner, &mut rows, AabbBatch::LEN);
                    row_count = 0;
                }
                rows.set(row_count, [probe, owner], start..end);
                row_count += 1;
            }
        }
    }
    read_rows(&mut scanner, &mut rows, row_count);
    deferred
}

#[inline(always)]
fn corners_in_steps<S: Simd>(
    simd: S,
    block: &AabbBatch,
    scale: Vec2,
    corners: &mut [[i32; AabbBatch::LEN]; 4],
) {
    let lanes = S::f32s::LEN;
    for at in (0..AabbBatch::LEN).step_by(lanes) {
        let [x, y] = block.spans(simd, at);
        let scaled = [x.min() * scale.x, y.min() * scale.y, x.max() * scale.x, y.max() * scale.y];
        for (column, steps) in corners.iter_mut().zip(scaled) {
            let steps = steps.max(-MAX_STEP).min(MAX_STEP).floor();
            steps.to_int::<S::i32s>().store_slice(&mut column[at..at + lanes]);
        }
    }
}

/// Scans rows that are given as ranges of buckets. They are scattered in memory, so each stage has its
/// own loop, in which the cache misses overlap.
#[inline(always)]
fn read_rows<S: Simd>(scanner: &mut BucketScanner<'_, '_, S>, rows: &mut ProbeBatch, len: usize) {
    rows.starts[len..].fill(0);
    for (start, end) in rows.starts.iter_mut().zip(&mut rows.ends).take(len) {
        (*start, *end) = (scanner.starts[*start as usize], scanner.starts[*end as usize]);
    }
    prefetch(rows.starts[..len].iter().map(|&start| scanner.entries[start as usize]));
    scanner.read_runs(rows, len, |start, end| [start as u32, end as u32]);
}

/// The number of entries that are compared without a branch. Almost every run of three cells has no
/// more.
const WINDOW: usize = 8;

/// A batch of probes, each with the run of entries to compare it with.
#[repr(align(64))]
pub(crate) struct ProbeBatch {
    /// The boxes, as [probes](super::entry).
    pub(crate) probes: [u64; AabbBatch::LEN],
    /// For each probe, a pair with its id as the first half.
    pub(crate) owners: [IdPair; AabbBatch::LEN],
    pub(crate) starts: [u32; AabbBatch::LEN],
    pub(crate) ends: [u32; AabbBatch::LEN],
}

impl ProbeBatch {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        let zeros = [0; AabbBatch::LEN];
        Self {
            probes: zeros,
            owners: zeros,
            starts: [0; AabbBatch::LEN],
            ends: [0; AabbBatch::LEN],
        }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, slot: usize, [probe, owner]: [u64; 2], run: Range<usize>) {
        (self.probes[slot], self.owners[slot]) = (probe, owner);
        (self.starts[slot], self.ends[slot]) = (run.start as u32, run.end as u32);
    }
}

/// Compares probes with a grid's entries, and writes the candidates to a search's batch.
pub(crate) struct BucketScanner<'a, 'b, S: Simd> {
    pub(crate) simd: S,
    pub(crate) search: &'a mut PairSearch<'b>,
    pub(crate) entries: &'a [GridEntry],
    pub(crate) starts: &'a [u32],
    bit_indices: BitIndices,
}

impl<'a, 'b, S: Simd> BucketScanner<'a, 'b, S> {
    #[inline(always)]
    pub(crate) fn new(
        simd: S,
        search: &'a mut PairSearch<'b>,
        store: &'a GridStore,
        grid: &HashGrid,
    ) -> Self {
        let (entries, starts) = store.contents(grid);
        Self { simd, search, entries, starts, bit_indices: BitIndices::new() }
    }

    /// Scans the first `len` runs. `locate` turns each given start and end into entry indices. The
    /// first window of each run is scanned without a branch, and any rest afterwards.
    #[inline(always)]
    pub(crate) fn read_runs(
        &mut self,
        runs: &mut ProbeBatch,
        len: usize,
        locate: impl Fn(usize, usize) -> [u32; 2],
    ) {
        let (simd, entries) = (self.simd, self.entries);
        let mut windows = [0_u8; AabbBatch::LEN];
        let fours = windows.as_chunks_mut::<4>().0.iter_mut().zip((0..AabbBatch::LEN).step_by(4));
        for (four, first) in fours.take_while(|&(_, first)| first < len) {
            for (hits, slot) in four.iter_mut().zip(first..first + 4) {
                let [start, end] = locate(runs.starts[slot] as usize, runs.ends[slot] as usize);
                (runs.starts[slot], runs.ends[slot]) = (start, end);
                let window = &entries[start as usize..start as usize + WINDOW];
                *hits = overlap_bits(simd, window, runs.probes[slot]);
            }
        }
        runs.starts[len..].fill(0);
        runs.ends[len..].fill(0);
        for (slot, hits) in windows.iter_mut().enumerate() {
            let count = (runs.ends[slot] - runs.starts[slot]).min(WINDOW as u32);
            *hits &= ((1_u32 << count) - 1) as u8;
            if cfg!(feature = "inspect") {
                self.search.tests += u64::from(count);
            }
        }
        self.bit_indices.len = 0;
        for (word, &bytes) in windows.as_chunks::<8>().0.iter().enumerate() {
            self.bit_indices.add(word, u64::from_le_bytes(bytes));
        }
        self.write(|bit| {
            let slot = bit / WINDOW % AabbBatch::LEN;
            runs.owners[slot] | entries[runs.starts[slot] as usize + bit % WINDOW] & ID
        });
        for slot in set_bits(!close(simd, &runs.starts, &runs.ends, WINDOW as i32)) {
            let rest = runs.starts[slot] as usize + WINDOW..runs.ends[slot] as usize;
            self.read(rest, [runs.probes[slot], runs.owners[slot], ALL_SIGNS]);
        }
    }

    /// Compares each of the `len` entries from `first` on with the later entries of its own bucket and
    /// the next. `runs` holds their probes and owners, and `keys` their buckets.
    #[inline(always)]
    pub(crate) fn read_followers(
        &mut self,
        runs: &ProbeBatch,
        first: usize,
        len: usize,
        keys: &[u32],
    ) {
        let (simd, lanes) = (self.simd, S::u64s::LEN);
        let followers = &self.entries[first + 1..][..AabbBatch::LEN + FOLLOWERS];
        let real = low_mask(len);
        let mut overlaps = [[0_u8; AabbBatch::LEN / 8]; FOLLOWERS];
        for (step, hits) in overlaps.iter_mut().enumerate() {
            for at in (0..AabbBatch::LEN).step_by(lanes) {
                let sums = S::u64s::from_slice(simd, &followers[at + step..][..lanes])
                    + S::u64s::from_slice(simd, &runs.probes[at..at + lanes]);
                hits[at / 8] |= ((sums & ALL_SIGNS).simd_eq(0).to_bitmask() as u8) << (at % 8);
            }
        }
        self.bit_indices.len = 0;
        // Joining the bytes through memory is much faster than the code that the compiler would choose.
        for (step, &hits) in std::hint::black_box(&overlaps).iter().enumerate() {
            let near = close(simd, keys, &keys[step + 1..], 1) & real;
            if cfg!(feature = "inspect") {
                self.search.tests += u64::from(near.count_ones());
            }
            self.bit_indices.add(step, u64::from_le_bytes(hits) & near);
        }
        self.write(|bit| {
            runs.owners[bit % AabbBatch::LEN]
                | followers[bit % AabbBatch::LEN + bit / AabbBatch::LEN % FOLLOWERS] & ID
        });
        for slot in set_bits(close(simd, keys, &keys[FOLLOWERS + 1..], 1) & real) {
            let rest = first + slot + FOLLOWERS + 1..self.starts[keys[slot] as usize + 2] as usize;
            self.read(rest, [runs.probes[slot], runs.owners[slot], ALL_SIGNS]);
        }
    }

    /// Scans one run for a probe, its owner, and the sign bits that reject an entry.
    #[inline(always)]
    pub(crate) fn read(&mut self, run: Range<usize>, [probe, owner, signs]: [u64; 3]) {
        let (simd, lanes) = (self.simd, S::u64s::LEN);
        self.search.tests += run.len() as u64;
        let mut from = run.start;
        while from < run.end {
            self.flush_if_full();
            let (window, mut len) = (&self.entries[from..][..WINDOW], self.search.len);
            for at in (0..WINDOW).step_by(lanes) {
                let entries = S::u64s::from_slice(simd, &window[at..at + lanes]);
                // Lanes past the run's end become negative, which sets every sign bit.
                let beyond = S::u64s::splat(simd, (run.end - from) as u64)
                    - S::u64s::from_fn(simd, |lane| (at + lane + 1) as u64);
                let wanted = (((entries + probe) | beyond) & signs).simd_eq(0);
                (entries.compress(wanted) & ID | owner)
                    .store_slice(&mut self.search.batch[len..][..lanes]);
                len += wanted.to_bitmask().count_ones() as usize;
            }
            (self.search.len, from) = (len, from + WINDOW);
        }
    }

    #[inline(always)]
    fn write(&mut self, pair: impl Fn(usize) -> IdPair) {
        self.flush_if_full();
        for (slot, &bit) in self.search.batch[self.search.len..]
            .iter_mut()
            .zip(&self.bit_indices.indices[..self.bit_indices.len])
        {
            *slot = pair(bit.into());
        }
        self.search.len += self.bit_indices.len;
    }

    /// Makes sure that the batch can take one window for each of 64 probes.
    #[inline(always)]
    fn flush_if_full(&mut self) {
        if self.search.len >= BATCH {
            self.search.flush();
        }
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

/// A bit for each of 64 numbers in `high` that exceeds its partner in `low` by at most `max_excess`.
#[inline(always)]
fn close<S: Simd>(simd: S, low: &[u32], high: &[u32], max_excess: i32) -> u64 {
    let (mut bits, lanes) = (0, S::u32s::LEN);
    for at in (0..AabbBatch::LEN).step_by(lanes) {
        let excess = S::u32s::from_slice(simd, &high[at..at + lanes])
            - S::u32s::from_slice(simd, &low[at..at + lanes]);
        bits |= excess.cast_signed().simd_le(max_excess).to_bitmask() << at;
    }
    bits
}

/// The indices of the set bits in up to eight words.
struct BitIndices {
    indices: [u16; AabbBatch::LEN * WINDOW + Self::AT_ONCE],
    len: usize,
}

impl BitIndices {
    /// This number of indices is always written. Few words have more bits, so this avoids a branch
    /// misprediction.
    const AT_ONCE: usize = 6;

    #[inline(always)]
    fn new() -> Self {
        Self { indices: [0; _], len: 0 }
    }

    #[inline(always)]
    fn add(&mut self, word: usize, mut bits: u64) {
        let mut next = self.len;
        self.len += bits.count_ones() as usize;
        loop {
            for slot in &mut self.indices[next..][..Self::AT_ONCE] {
                *slot = (word * 64) as u16 + bits.trailing_zeros() as u16;
                bits &= bits.wrapping_sub(1);
            }
            next += Self::AT_ONCE;
            if bits == 0 {
                return;
            }
        }
    }
}
