//! Comparing probes with runs of a grid's entries, a vector at a time.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::entry::{ALL_SIGNS, Entry, ID};
use super::grid::{Grid, Store};
use super::search::BATCH;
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
    pub(super) counts: [u32; Block::LEN],
}

impl Runs {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let zeros = [0; Block::LEN];
        Self { probes: zeros, owners: zeros, starts: [0; Block::LEN], counts: [0; Block::LEN] }
    }
}

/// Reads a grid's entries into a search's batch.
pub(super) struct Reader<'a, 'b, S: Simd> {
    pub(super) simd: S,
    pub(super) search: &'a mut Search<'b>,
    pub(super) entries: &'a [Entry],
    pub(super) starts: &'a [u32],
    marks: Marks,
}

impl<'a, 'b, S: Simd> Reader<'a, 'b, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, search: &'a mut Search<'b>, store: &'a Store, grid: &Grid) -> Self {
        let (entries, starts) = store.contents(grid);
        Self { simd, search, entries, starts, marks: Marks::new() }
    }

    /// Reads the first `len` runs. One window of each takes no branch; the rest comes afterwards.
    #[inline(always)]
    pub(super) fn read_runs(&mut self, runs: &Runs, len: usize) {
        let (simd, entries) = (self.simd, self.entries);
        let mut windows = [0_u8; Block::LEN];
        for (place, met) in windows.iter_mut().enumerate().take(len) {
            let window = &entries[runs.starts[place] as usize..][..WINDOW];
            *met =
                meeting(simd, window, runs.probes[place]) & first_bits(runs.counts[place] as usize);
        }
        self.marks.len = 0;
        for (word, &bytes) in windows.as_chunks::<8>().0.iter().enumerate() {
            self.marks.add(word, u64::from_le_bytes(bytes));
        }
        self.write(|mark| {
            let place = mark / WINDOW % Block::LEN;
            runs.owners[place] | entries[runs.starts[place] as usize + mark % WINDOW] & ID
        });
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
        counts: &[u32; Block::LEN],
    ) {
        let (simd, lanes) = (self.simd, S::u64s::LEN);
        let followers = &self.entries[first + 1..][..Block::LEN + FOLLOWERS];
        self.marks.len = 0;
        for step in 0..FOLLOWERS {
            let mut met = 0;
            for at in (0..Block::LEN).step_by(lanes) {
                let sums = S::u64s::from_slice(simd, &followers[at + step..][..lanes])
                    + S::u64s::from_slice(simd, &runs.probes[at..at + lanes]);
                met |= (sums & ALL_SIGNS).simd_eq(0).to_bitmask() << at;
            }
            self.marks.add(step, met & longer_than(simd, counts, step));
        }
        self.write(|mark| {
            runs.owners[mark % Block::LEN]
                | followers[mark % Block::LEN + mark / Block::LEN % FOLLOWERS] & ID
        });
        self.read_beyond(runs, len, counts, FOLLOWERS, |place| first + place + 1);
    }

    /// Finishes the runs that are longer than the `done` entries read of each.
    #[inline(always)]
    fn read_beyond(
        &mut self,
        runs: &Runs,
        len: usize,
        counts: &[u32; Block::LEN],
        done: usize,
        start: impl Fn(usize) -> usize,
    ) {
        if cfg!(feature = "inspect") {
            self.search.tests +=
                counts[..len].iter().map(|&count| u64::from(count).min(done as u64)).sum::<u64>();
        }
        for place in ones(longer_than(self.simd, counts, done)).take_while(|&place| place < len) {
            let rest = start(place) + done..start(place) + counts[place] as usize;
            self.read(rest, [runs.probes[place], runs.owners[place], ALL_SIGNS]);
        }
    }

    /// Reads one run for a probe, its owner, and the signs that rule an entry out.
    #[inline(always)]
    pub(super) fn read(&mut self, run: Range<usize>, [probe, owner, signs]: [u64; 3]) {
        let (simd, lanes) = (self.simd, S::u64s::LEN);
        self.search.tests += run.len() as u64;
        let mut from = run.start;
        while from < run.end {
            self.make_room();
            let (window, mut len) = (&self.entries[from..][..WINDOW], self.search.len);
            for at in (0..WINDOW).step_by(lanes) {
                let entries = S::u64s::from_slice(simd, &window[at..at + lanes]);
                // Lanes past the run's end go negative, which sets every sign.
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
        self.make_room();
        for (place, &mark) in self.search.batch[self.search.len..]
            .iter_mut()
            .zip(&self.marks.places[..self.marks.len])
        {
            *place = pair(mark.into());
        }
        self.search.len += self.marks.len;
    }

    /// Leaves room in the batch for a window for each of a block of boxes.
    #[inline(always)]
    fn make_room(&mut self) {
        if self.search.len >= BATCH {
            self.search.hand_on();
        }
    }
}

/// A bit for each entry of a window that the probe meets.
#[inline(always)]
fn meeting<S: Simd>(simd: S, window: &[Entry], probe: u64) -> u8 {
    let (mut met, lanes) = (0, S::u64s::LEN);
    for at in (0..WINDOW).step_by(lanes) {
        met |= ((S::u64s::from_slice(simd, &window[at..at + lanes]) + probe) & ALL_SIGNS)
            .simd_eq(0)
            .to_bitmask()
            << at;
    }
    met as u8
}

#[inline(always)]
fn first_bits(count: usize) -> u8 {
    ((1_u32 << count.min(WINDOW)) - 1) as u8
}

/// A bit for each count that is above `len`.
#[inline(always)]
fn longer_than<S: Simd>(simd: S, counts: &[u32; Block::LEN], len: usize) -> u64 {
    let (mut long, lanes) = (0, S::u32s::LEN);
    for at in (0..Block::LEN).step_by(lanes) {
        long |= S::u32s::from_slice(simd, &counts[at..at + lanes])
            .cast_signed()
            .simd_gt(len as i32)
            .to_bitmask()
            << at;
    }
    long
}

/// The places of the set bits in up to eight words.
struct Marks {
    places: [u16; Block::LEN * WINDOW + Self::AT_ONCE],
    len: usize,
}

impl Marks {
    /// Few words have more bits than this, so writing that many blindly saves a wrong guess.
    const AT_ONCE: usize = 6;

    #[inline(always)]
    fn new() -> Self {
        Self { places: [0; _], len: 0 }
    }

    #[inline(always)]
    fn add(&mut self, word: usize, mut bits: u64) {
        let mut next = self.len;
        self.len += bits.count_ones() as usize;
        loop {
            for place in &mut self.places[next..][..Self::AT_ONCE] {
                *place = (word * 64) as u16 + bits.trailing_zeros() as u16;
                bits &= bits.wrapping_sub(1);
            }
            next += Self::AT_ONCE;
            if bits == 0 {
                return;
            }
        }
    }
}
