//! Comparing probes with runs of a grid's entries, a vector at a time.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::entry::{ALL_SIGNS, Entry, ID};
use super::grid::{Grid, Store};
use super::search::BATCH;
use super::{Block, IdPair, Search};
use crate::math::bits::{lowest, ones};

/// Nearly every run of three cells has no more entries than this.
const WINDOW: usize = 8;
/// Nearly every entry has no more neighbours than this after it in its own row.
const FOLLOWERS: usize = 4;
/// How many keys [`Reader::read_followers`] reads for a block, and so at most past a grid's end.
pub(super) const KEYS_PAST_END: usize = Block::LEN + FOLLOWERS + 1;

/// A block of boxes, each to be compared with a run of entries.
#[repr(align(64))]
pub(super) struct Runs {
    /// The boxes as [probes](super::entry).
    pub(super) probes: [u64; Block::LEN],
    /// Pairs with each box's id as their first.
    pub(super) owners: [IdPair; Block::LEN],
    pub(super) starts: [u32; Block::LEN],
    pub(super) ends: [u32; Block::LEN],
}

impl Runs {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let zeros = [0; Block::LEN];
        Self { probes: zeros, owners: zeros, starts: [0; Block::LEN], ends: [0; Block::LEN] }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, place: usize, [probe, owner]: [u64; 2], run: Range<usize>) {
        (self.probes[place], self.owners[place]) = (probe, owner);
        (self.starts[place], self.ends[place]) = (run.start as u32, run.end as u32);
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

    /// Reads the first `len` runs, whose start and end `locate` makes from those given. One window
    /// of each takes no branch; the rest comes afterwards.
    #[inline(always)]
    pub(super) fn read_runs(
        &mut self,
        runs: &mut Runs,
        len: usize,
        locate: impl Fn(usize, usize) -> [u32; 2],
    ) {
        let (simd, entries) = (self.simd, self.entries);
        let mut windows = [0_u8; Block::LEN];
        let fours = windows.as_chunks_mut::<4>().0.iter_mut().zip((0..Block::LEN).step_by(4));
        for (four, first) in fours.take_while(|&(_, first)| first < len) {
            for (met, place) in four.iter_mut().zip(first..first + 4) {
                let [start, end] = locate(runs.starts[place] as usize, runs.ends[place] as usize);
                (runs.starts[place], runs.ends[place]) = (start, end);
                let window = &entries[start as usize..start as usize + WINDOW];
                *met = meeting(simd, window, runs.probes[place]);
            }
        }
        runs.starts[len..].fill(0);
        runs.ends[len..].fill(0);
        for (place, met) in windows.iter_mut().enumerate() {
            let count = (runs.ends[place] - runs.starts[place]).min(WINDOW as u32);
            *met &= ((1_u32 << count) - 1) as u8;
            if cfg!(feature = "inspect") {
                self.search.tests += u64::from(count);
            }
        }
        self.marks.len = 0;
        for (word, &bytes) in windows.as_chunks::<8>().0.iter().enumerate() {
            self.marks.add(word, u64::from_le_bytes(bytes));
        }
        self.write(|mark| {
            let place = mark / WINDOW % Block::LEN;
            runs.owners[place] | entries[runs.starts[place] as usize + mark % WINDOW] & ID
        });
        for place in ones(!close(simd, &runs.starts, &runs.ends, WINDOW as i32)) {
            let rest = runs.starts[place] as usize + WINDOW..runs.ends[place] as usize;
            self.read(rest, [runs.probes[place], runs.owners[place], ALL_SIGNS]);
        }
    }

    /// Compares each of the `len` entries from `first` on, whose probes and owners are in `runs`,
    /// with the later ones of its own bucket and the next. `keys` are the buckets from there on.
    #[inline(always)]
    pub(super) fn read_followers(&mut self, runs: &Runs, first: usize, len: usize, keys: &[u32]) {
        let (simd, lanes) = (self.simd, S::u64s::LEN);
        let followers = &self.entries[first + 1..][..Block::LEN + FOLLOWERS];
        let real = lowest(len);
        let mut meetings = [[0_u8; Block::LEN / 8]; FOLLOWERS];
        for (step, met) in meetings.iter_mut().enumerate() {
            for at in (0..Block::LEN).step_by(lanes) {
                let sums = S::u64s::from_slice(simd, &followers[at + step..][..lanes])
                    + S::u64s::from_slice(simd, &runs.probes[at..at + lanes]);
                met[at / 8] |= ((sums & ALL_SIGNS).simd_eq(0).to_bitmask() as u8) << (at % 8);
            }
        }
        self.marks.len = 0;
        // Joining the bytes in memory is far quicker than what the compiler would do.
        for (step, &met) in std::hint::black_box(&meetings).iter().enumerate() {
            let near = close(simd, keys, &keys[step + 1..], 1) & real;
            if cfg!(feature = "inspect") {
                self.search.tests += u64::from(near.count_ones());
            }
            self.marks.add(step, u64::from_le_bytes(met) & near);
        }
        self.write(|mark| {
            runs.owners[mark % Block::LEN]
                | followers[mark % Block::LEN + mark / Block::LEN % FOLLOWERS] & ID
        });
        for place in ones(close(simd, keys, &keys[FOLLOWERS + 1..], 1) & real) {
            let rest =
                first + place + FOLLOWERS + 1..self.starts[keys[place] as usize + 2] as usize;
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

/// A bit for each of a block of numbers in `high` that exceeds its match in `low` by at most `most`.
#[inline(always)]
fn close<S: Simd>(simd: S, low: &[u32], high: &[u32], most: i32) -> u64 {
    let (mut bits, lanes) = (0, S::u32s::LEN);
    for at in (0..Block::LEN).step_by(lanes) {
        let excess = S::u32s::from_slice(simd, &high[at..at + lanes])
            - S::u32s::from_slice(simd, &low[at..at + lanes]);
        bits |= excess.cast_signed().simd_le(most).to_bitmask() << at;
    }
    bits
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
