//! Finding candidates in a grid: among its own entries, and for visitors from outside.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x4, i32x4};

use super::entry::{self, Entry, ID, STEP_BITS, STEPS, WIDEST_PROBE, X_SIGNS, Y_SIGNS};
use super::grid::{Grid, Store};
use super::search::BATCH;
use super::{Search, pair_of};

/// No entry lies further from the origin, in steps, so a visitor can be cut off here.
const FURTHEST_STEP: f32 = (1 << 25) as f32;
/// Starting on a row takes about as long as passing this many cells.
const ROW_COST: u64 = 16;

/// Finds the candidates among a grid's entries. `keys` is scratch space for one more than those.
pub(super) fn within(search: &mut Search<'_>, store: &Store, grid: &Grid, keys: &mut [u32]) {
    dispatch!(search.level, simd => sweep(Reader::new(simd, search, store, grid), grid, keys));
}

/// Finds the candidates of each visitor that covers no more than `budget` cells. The others are
/// moved to the front of `visitors`, and their number is returned.
pub(super) fn visit(
    search: &mut Search<'_>,
    store: &Store,
    grid: &Grid,
    visitors: &mut [u32],
    budget: u64,
) -> usize {
    dispatch!(search.level, simd => probe(Reader::new(simd, search, store, grid), grid, visitors, budget))
}

/// Each entry meets the later ones of its cell, the next cell, and three cells of the next row.
#[inline(always)]
fn sweep<S: Simd>(mut reader: Reader<'_, '_, S>, grid: &Grid, keys: &mut [u32]) {
    let (entries, starts, buckets) = (reader.entries, reader.starts, grid.layout.buckets);
    // Of the buckets that start at one place, the last is the one with entries.
    let keys = &mut keys[..=grid.len];
    keys.fill(0);
    for (key, &start) in starts.iter().enumerate() {
        keys[start as usize] = key as u32;
    }
    let mut key = 0;
    for (index, (&entry, &opened)) in entries[..grid.len].iter().zip(&*keys).enumerate() {
        key = key.max(opened as usize);
        let probe = Probe::new(
            reader.simd,
            entry::id_of(entry),
            entry::probe_like(entry),
            X_SIGNS | Y_SIGNS,
        );
        reader.read_buckets::<4>(&probe, index + 1, key + 2);
        let next_row = (key + grid.layout.stride as usize - 1) & (buckets - 1);
        reader.read_buckets::<8>(&probe, starts[next_row] as usize, next_row + 3);
    }
    reader.finish();
}

#[inline(always)]
fn probe<S: Simd>(
    mut reader: Reader<'_, '_, S>,
    grid: &Grid,
    visitors: &mut [u32],
    budget: u64,
) -> usize {
    let (layout, scale) = (grid.layout, grid.layout.steps_per_unit);
    let mut put_off = 0;
    for index in 0..visitors.len() {
        let id = visitors[index];
        let (min, max) = reader.search.extents[id as usize].corners();
        let corners = f32x4::simd_from(reader.simd, [min.x, min.y, max.x, max.y]);
        let steps = corners * f32x4::simd_from(reader.simd, [scale.x, scale.y, scale.x, scale.y]);
        let steps = steps.max(-FURTHEST_STEP).min(FURTHEST_STEP).floor();
        let [left, low, right, high] = steps.to_int::<i32x4<S>>().to_array();

        let (first_column, first_row) =
            ((left - grid.reach[0]) >> STEP_BITS, (low - grid.reach[1]) >> STEP_BITS);
        let columns = ((right >> STEP_BITS) - first_column + 1) as u64;
        let rows = ((high >> STEP_BITS) - first_row + 1) as u64;
        if rows * (columns + ROW_COST) > budget || rows * columns > layout.distinct_cells() as u64 {
            visitors.swap(put_off, index);
            put_off += 1;
            continue;
        }
        let signs = if right - left <= WIDEST_PROBE { X_SIGNS | Y_SIGNS } else { Y_SIGNS };
        for row in first_row..first_row + rows as i32 {
            // Cutting the visitor down to the row keeps the sums small however tall it is.
            let (low, high) = (low.max(row * STEPS), high.min(row * STEPS + STEPS - 1));
            let probe =
                Probe::new(reader.simd, id, entry::probe([left, low], [right, high]), signs);
            let key = (row as u32).wrapping_mul(layout.stride).wrapping_add(first_column as u32);
            let key = key as usize & (layout.buckets - 1);
            reader.read_buckets::<8>(&probe, reader.starts[key] as usize, key + columns as usize);
        }
    }
    reader.finish();
    put_off
}

/// One box, ready to be compared with vectors of entries.
struct Probe<S: Simd> {
    addend: S::u64s,
    /// The bits of a sum that rule an entry out.
    signs: S::u64s,
    /// A pair with this box's id as its first.
    owner: S::u64s,
}

impl<S: Simd> Probe<S> {
    #[inline(always)]
    fn new(simd: S, id: u32, addend: u64, signs: u64) -> Self {
        let splat = |bits: u64| S::u64s::splat(simd, bits);
        Self { addend: splat(addend), signs: splat(signs), owner: splat(pair_of(id, 0)) }
    }
}

/// Reads runs of a grid's entries into a search's batch.
struct Reader<'a, 'b, S: Simd> {
    simd: S,
    search: &'a mut Search<'b>,
    entries: &'a [Entry],
    starts: &'a [u32],
    len: usize,
    tests: u64,
}

impl<'a, 'b, S: Simd> Reader<'a, 'b, S> {
    #[inline(always)]
    fn new(simd: S, search: &'a mut Search<'b>, store: &'a Store, grid: &Grid) -> Self {
        let (entries, starts) = store.contents(grid);
        Self { simd, len: search.len, tests: 0, search, entries, starts }
    }

    #[inline(always)]
    fn finish(self) {
        self.search.len = self.len;
        self.search.tests += self.tests;
    }

    /// Reads from entry `from` to the start of bucket `end`, which may lie around the table's end.
    #[inline(always)]
    fn read_buckets<const WINDOW: usize>(&mut self, probe: &Probe<S>, from: usize, end: usize) {
        if let Some(&to) = self.starts.get(end) {
            self.read::<WINDOW>(probe, from, to as usize);
        } else {
            let buckets = self.starts.len() - 1;
            self.read::<WINDOW>(probe, from, self.starts[buckets] as usize);
            self.read::<WINDOW>(probe, 0, self.starts[end - buckets] as usize);
        }
    }

    /// Nearly every run fits one window, so the branches here are well predicted.
    #[inline(always)]
    fn read<const WINDOW: usize>(&mut self, probe: &Probe<S>, mut from: usize, to: usize) {
        let lanes = S::u64s::LEN;
        let width = WINDOW.max(lanes);
        self.tests += (to - from) as u64;
        loop {
            if self.len >= BATCH {
                self.search.hand_on(self.len);
                self.len = 0;
            }
            let window = &self.entries[from..from + width];
            let left = S::u64s::splat(self.simd, (to - from) as u64);
            for at in (0..width).step_by(lanes) {
                let entries = S::u64s::from_slice(self.simd, &window[at..at + lanes]);
                // Lanes past the run's end go negative, which sets every sign.
                let beyond = left - S::u64s::from_fn(self.simd, |lane| (at + lane + 1) as u64);
                let meet = (((entries + probe.addend) | beyond) & probe.signs).simd_eq(0);
                let pairs = (entries & ID | probe.owner).compress(meet);
                pairs.store_slice(&mut self.search.batch[self.len..self.len + lanes]);
                self.len += meet.to_bitmask().count_ones() as usize;
            }
            from += width;
            if from >= to {
                return;
            }
        }
    }
}
