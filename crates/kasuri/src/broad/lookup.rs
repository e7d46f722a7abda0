//! Finding candidates in a grid: among its own entries, and for visitors from outside.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::entry::{self, ALL_SIGNS, STEP_BITS, STEPS, WIDEST_PROBE, Y_SIGNS};
use super::grid::{Grid, Store};
use super::kernels::{spread_greatest, unrolled};
use super::reader::{KEYS_PAST_END, Reader, Runs};
use super::{Block, Search, pair_of};
use crate::math::Vec2;
use crate::memory::fetch;

/// No entry lies further from the origin, in steps, so a visitor can be cut off here.
const FURTHEST_STEP: f32 = (1 << 25) as f32;
/// Starting on a row takes about as long as passing this many cells.
const ROW_COST: u64 = 16;
/// Most visitors cover no more rows and columns than this. That is within every budget, and within the
/// distinct cells of every grid.
const FEW_ROWS: usize = 3;
const FEW_COLUMNS: u64 = 8;
/// Far above every bucket's number.
const NO_KEY: u32 = 1 << 30;

/// Finds the candidates among a grid's entries. `keys` is scratch space, longer than those by
/// [`KEYS_PAST_END`].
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
    let (entries, starts) = (reader.entries, reader.starts);
    let (buckets, stride) = (grid.layout.buckets, grid.layout.stride as usize);

    // Of the buckets that start at one place, the last is the one with entries.
    keys[..=grid.len].fill(0);
    unrolled(&starts[..buckets], |key, start| keys[start as usize] = key as u32);
    spread_greatest(reader.simd, &mut keys[..grid.len]);
    keys[grid.len..][..KEYS_PAST_END].fill(NO_KEY);

    let (mut runs, last) = (Runs::new(), buckets - 1);
    for first in (0..grid.len).step_by(Block::LEN) {
        let (keys, len) = (&keys[first..][..KEYS_PAST_END], Block::LEN.min(grid.len - first));
        for (place, &entry) in entries[first..][..Block::LEN].iter().enumerate() {
            runs.probes[place] = entry::probe_like(entry);
            runs.owners[place] = pair_of(entry::id_of(entry), 0);
            runs.starts[place] = (keys[place] + stride as u32 - 1) & last as u32;
        }
        reader.read_followers(&runs, first, len, keys);
        let (own, later) = (&starts[..buckets], &starts[3..][..buckets]);
        reader.read_runs(&mut runs, len, |key, _| [own[key & last], later[key & last]]);
    }

    // Three buckets have neighbours around the table's end.
    for (key, overhang) in [(last, 1), (last - stride, 1), (buckets - stride, 2)] {
        for &entry in &entries[starts[key] as usize..starts[key + 1] as usize] {
            let asker = [entry::probe_like(entry), pair_of(entry::id_of(entry), 0), ALL_SIGNS];
            reader.read(0..starts[overhang] as usize, asker);
        }
    }
}

#[inline(always)]
fn probe<S: Simd>(
    mut reader: Reader<'_, '_, S>,
    grid: &Grid,
    visitors: &mut [u32],
    budget: u64,
) -> usize {
    let (layout, starts) = (grid.layout, reader.starts);
    let (mut block, mut corners) = (Block::new(), [[0; Block::LEN]; 4]);
    let (mut rows, mut row_count) = (Runs::new(), 0);
    let mut put_off = 0;
    for first in (0..visitors.len()).step_by(Block::LEN) {
        let indices = first..visitors.len().min(first + Block::LEN);
        block.fetch(reader.search.extents, &visitors[indices.clone()]);
        corners_in_steps(reader.simd, &block, layout.steps_per_unit, &mut corners);
        for (index, place) in indices.zip(0..Block::LEN) {
            let [left, low, right, high] =
                [corners[0][place], corners[1][place], corners[2][place], corners[3][place]];
            let first_column = (left - grid.reach[0]) >> STEP_BITS;
            let first_row = (low - grid.reach[1]) >> STEP_BITS;
            let width = ((right >> STEP_BITS) - first_column + 1) as u64;
            let height = ((high >> STEP_BITS) - first_row + 1) as u64;
            let bucket = |row: i32| {
                let key =
                    (row as u32).wrapping_mul(layout.stride).wrapping_add(first_column as u32);
                key as usize & (layout.buckets - 1)
            };
            let owner = pair_of(visitors[index], 0);
            let few: [usize; FEW_ROWS] =
                std::array::from_fn(|step| bucket(first_row + step as i32));
            let wraps = few.into_iter().fold(0, usize::max) + width as usize > layout.buckets;
            if (height <= FEW_ROWS as u64) & (width <= FEW_COLUMNS) & !wraps {
                if row_count > Block::LEN - FEW_ROWS {
                    read_rows(&mut reader, &mut rows, std::mem::take(&mut row_count));
                }
                // Writing rows that may not count saves a wrong guess.
                let probe = entry::probe([left, low], [right, high]);
                for (start, place) in few.into_iter().zip(row_count..) {
                    rows.set(place, [probe, owner], start..start + width as usize);
                }
                row_count += height as usize;
                continue;
            }
            if height * (width + ROW_COST) > budget
                || height * width > layout.distinct_cells() as u64
            {
                visitors.swap(put_off, index);
                put_off += 1;
                continue;
            }
            let too_wide = right - left > WIDEST_PROBE;
            for row in first_row..first_row + height as i32 {
                // Cutting the visitor down to the row keeps the sums small however tall it is.
                let probe = entry::probe(
                    [left, low.max(row * STEPS)],
                    [right, high.min(row * STEPS + STEPS - 1)],
                );
                let (start, end) = (bucket(row), bucket(row) + width as usize);
                if too_wide || end > layout.buckets {
                    let asker = [probe, owner, if too_wide { Y_SIGNS } else { ALL_SIGNS }];
                    for (start, end) in
                        [(start, end.min(layout.buckets)), (0, end.saturating_sub(layout.buckets))]
                    {
                        reader.read(starts[start] as usize..starts[end] as usize, asker);
                    }
                    continue;
                }
                if row_count >= Block::LEN {
                    read_rows(&mut reader, &mut rows, Block::LEN);
                    row_count = 0;
                }
                rows.set(row_count, [probe, owner], start..end);
                row_count += 1;
            }
        }
    }
    read_rows(&mut reader, &mut rows, row_count);
    put_off
}

#[inline(always)]
fn corners_in_steps<S: Simd>(
    simd: S,
    block: &Block,
    scale: Vec2,
    corners: &mut [[i32; Block::LEN]; 4],
) {
    let lanes = S::f32s::LEN;
    for at in (0..Block::LEN).step_by(lanes) {
        let [x, y] = block.spans(simd, at);
        let scaled = [x.min() * scale.x, y.min() * scale.y, x.max() * scale.x, y.max() * scale.y];
        for (column, steps) in corners.iter_mut().zip(scaled) {
            let steps = steps.max(-FURTHEST_STEP).min(FURTHEST_STEP).floor();
            steps.to_int::<S::i32s>().store_slice(&mut column[at..at + lanes]);
        }
    }
}

/// Reads rows that are given in buckets. They lie anywhere in memory, so each step has a loop of
/// its own, in which the cache misses overlap.
#[inline(always)]
fn read_rows<S: Simd>(reader: &mut Reader<'_, '_, S>, rows: &mut Runs, len: usize) {
    rows.starts[len..].fill(0);
    for (start, end) in rows.starts.iter_mut().zip(&mut rows.ends).take(len) {
        (*start, *end) = (reader.starts[*start as usize], reader.starts[*end as usize]);
    }
    fetch(rows.starts[..len].iter().map(|&start| reader.entries[start as usize]));
    reader.read_runs(rows, len, |start, end| [start as u32, end as u32]);
}
