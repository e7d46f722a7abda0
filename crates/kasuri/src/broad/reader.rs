//! Comparing probes with runs of a grid's entries, a vector at a time.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::entry::{ALL_SIGNS, Entry, ID};
use super::grid::{Grid, Store};
use super::search::{BATCH, BATCH_ROOM};
use super::{Block, IdPair, Search};
use crate::math::bits::ones;

/// Nearly every run of three cells has no more entries than this.
const WINDOW: usize = 8;
/// Nearly every entry has no more neighbours than this after it in its own row.
const FOLLOWERS: usize = 4;

/// A block of boxes, each to be compared with a run of entries.
#[repr(align(64))]
pub(super) struct Runs {
    /// The boxes as [probes](super::entry).
    pub(super) probes: [u64; Block::LEN],
    /// Pairs with each box's id as their first.
    pub(super) owners: [IdPair; Block::LEN],
    pub(super) starts: [u32; Block::LEN],
    pub(super) counts: [u64; Block::LEN],
}

impl Runs {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let zeros = [0; Block::LEN];
        Self { probes: zeros, owners: zeros, starts: [0; Block::LEN], counts: zeros }
    }
}

/// Reads a grid's entries into a search's batch.
pub(super) struct Reader<'a, 'b, S: Simd> {
    pub(super) simd: S,
    pub(super) search: &'a mut Search<'b>,
    pub(super) entries: &'a [Entry],
    pub(super) starts: &'a [u32],
}

impl<'a, 'b, S: Simd> Reader<'a, 'b, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, search: &'a mut Search<'b>, store: &'a Store, grid: &Grid) -> Self {
        let (entries, starts) = store.contents(grid);
        Self { simd, search, entries, starts }
    }

    /// Reads the first `len` runs. One window of each takes no branch; the rest comes afterwards.
    #[inline(always)]
    pub(super) fn read_runs(&mut self, runs: &Runs, len: usize) {
        let (simd, entries) = (self.simd, self.entries);
        let mut out = self.output();
        for place in 0..len.min(Block::LEN) {
            let window = &entries[runs.starts[place] as usize..][..WINDOW];
            out.window(
                simd,
                window,
                runs.counts[place],
                [runs.probes[place], runs.owners[place], ALL_SIGNS],
            );
        }
        self.search.len = out.len;
        self.read_beyond(runs, len, &runs.counts, WINDOW, |place| runs.starts[place] as usize);
    }

    /// Compares each of the `len` entries from `first` on, whose probes and owners are in `runs`,
    /// with as many of the entries after it as `counts` says. Other counts must be zero.
    #[inline(always)]
    pub(super) fn read_followers(
        &mut self,
        runs: &Runs,
        first: usize,
        len: usize,
        counts: &[u64; Block::LEN],
    ) {
        let (simd, lanes) = (self.simd, S::u64s::LEN);
        let entries = &self.entries[first..][..Block::LEN + FOLLOWERS];
        let mut out = self.output();
        for at in (0..Block::LEN).step_by(lanes) {
            let load = |column: &[u64], from: usize| {
                S::u64s::from_slice(simd, &column[from..from + lanes])
            };
            let (probes, owners, counts) =
                (load(&runs.probes, at), load(&runs.owners, at), load(counts, at));
            for step in 1..FOLLOWERS + 1 {
                let sums = (load(entries, at + step) + probes) | (counts - step as u64);
                out.keep::<S>(
                    load(entries, at + step) & ID | owners,
                    (sums & ALL_SIGNS).simd_eq(0),
                );
            }
        }
        self.search.len = out.len;
        self.read_beyond(runs, len, counts, FOLLOWERS, |place| first + place + 1);
    }

    /// Finishes the runs that are longer than the `done` entries read of each.
    #[inline(always)]
    fn read_beyond(
        &mut self,
        runs: &Runs,
        len: usize,
        counts: &[u64; Block::LEN],
        done: usize,
        start: impl Fn(usize) -> usize,
    ) {
        let lanes = S::u64s::LEN;
        let mut long = 0;
        for at in (0..Block::LEN).step_by(lanes) {
            let counts =
                S::u64s::from_slice(self.simd, &counts[at..at + lanes]).bitcast::<S::i64s>();
            long |= counts.simd_gt(done as i64).to_bitmask() << at;
        }
        if cfg!(feature = "inspect") {
            self.search.tests +=
                counts[..len].iter().map(|&count| count.min(done as u64)).sum::<u64>();
        }
        for place in ones(long).take_while(|&place| place < len) {
            let rest = start(place) + done..start(place) + counts[place] as usize;
            self.read(rest, [runs.probes[place], runs.owners[place], ALL_SIGNS]);
        }
    }

    /// Reads one run for a probe, its owner, and the signs that rule an entry out.
    #[inline(always)]
    pub(super) fn read(&mut self, run: Range<usize>, asker: [u64; 3]) {
        let (simd, entries) = (self.simd, self.entries);
        self.search.tests += run.len() as u64;
        let mut from = run.start;
        while from < run.end {
            let mut out = self.output();
            out.window(simd, &entries[from..][..WINDOW], (run.end - from) as u64, asker);
            self.search.len = out.len;
            from += WINDOW;
        }
    }

    /// The batch, with room for a window for each of a block of boxes.
    #[inline(always)]
    fn output(&mut self) -> Output<'_> {
        if self.search.len >= BATCH {
            self.search.hand_on();
        }
        Output { len: self.search.len, batch: &mut self.search.batch }
    }
}

/// The batch, with its length in a register.
struct Output<'a> {
    batch: &'a mut [IdPair; BATCH_ROOM],
    len: usize,
}

impl Output<'_> {
    /// Compares a probe with the first `count` entries of a window.
    #[inline(always)]
    fn window<S: Simd>(
        &mut self,
        simd: S,
        window: &[Entry],
        count: u64,
        [probe, owner, signs]: [u64; 3],
    ) {
        let lanes = S::u64s::LEN;
        for at in (0..WINDOW).step_by(lanes) {
            let entries = S::u64s::from_slice(simd, &window[at..at + lanes]);
            // Lanes past the run's end go negative, which sets every sign.
            let beyond =
                S::u64s::splat(simd, count) - S::u64s::from_fn(simd, |lane| (at + lane + 1) as u64);
            self.keep::<S>(entries & ID | owner, (((entries + probe) | beyond) & signs).simd_eq(0));
        }
    }

    #[inline(always)]
    fn keep<S: Simd>(&mut self, pairs: S::u64s, wanted: S::mask64s) {
        pairs.compress(wanted).store_slice(&mut self.batch[self.len..][..S::u64s::LEN]);
        self.len += wanted.to_bitmask().count_ones() as usize;
    }
}
