//! A hashed grid, built by one counting sort.
//!
//! Each object is filed once, under the cell of its least corner, and is no larger than a cell.
//! Cell `(column, row)` goes to bucket `row * stride + column`, wrapped to the table. So the grid
//! needs no bounds, and the cells of one row are one run of entries.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::entry::{self, Entry, STEP_BITS, STEPS};
use super::extent::{Block, Extent};
use super::kernels::{counts_to_starts, drop_by_key, scatter, unrolled};
use super::reader::KEYS_PAST_END;
use crate::math::Vec2;
use crate::memory::{fetch_all, lengthen};

/// The stride for 2^7, 2^8, ... buckets. Each has only small terms in its continued fraction, so
/// rows that are `d` apart start more than `buckets / (5 d)` apart. Among such strides,
/// each spreads lines of simple slopes, such as a diagonal, over the most buckets.
const STRIDES: [u32; 18] = [
    29, 69, 109, 275, 741, 1083, 1765, 4845, 11_757, 18_405, 38_171, 113_691, 189_157, 283_877,
    457_243, 1_169_389, 2_476_013, 5_122_579,
];
const LEAST_BUCKETS: usize = 128;
/// Vector loads may read this many entries past a grid's end.
const OVERREAD: usize = Block::LEN + 8;
/// The table goes on for this many empty buckets, so that a run of three never leaves it.
const PAST_END: usize = 3;
/// Fetching this many entries in order takes as long as one visitor's cache misses.
const ENTRIES_PER_MISS: usize = 64;

/// The power of two that gives `objects` about one bucket each.
pub(super) fn buckets_for(objects: usize) -> usize {
    (objects * 3 / 4).next_power_of_two().max(LEAST_BUCKETS)
}

/// How the plane maps to buckets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) cell: Vec2,
    pub(super) steps_per_unit: Vec2,
    pub(super) buckets: usize,
    pub(super) stride: u32,
}

impl Layout {
    pub(super) fn new(cell: Vec2, buckets: usize) -> Self {
        let steps_per_unit = Vec2::new(STEPS as f32 / cell.x, STEPS as f32 / cell.y);
        let stride = STRIDES[(buckets / LEAST_BUCKETS).ilog2() as usize];
        Self { cell, steps_per_unit, buckets, stride }
    }

    /// No two rows of a block of this many cells share a bucket.
    pub(super) fn distinct_cells(&self) -> usize {
        self.buckets / 5
    }
}

/// A built grid: its layout, and where its data lies in a [`Store`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub(super) layout: Layout,
    /// The greatest width and height among the objects, in steps.
    pub(super) reach: [i32; 2],
    pub(super) len: usize,
    first_entry: usize,
    first_start: usize,
}

/// The memory of one or more grids.
#[derive(Debug, Default)]
pub(super) struct Store {
    pub(super) entries: Vec<Entry>,
    starts: Vec<u32>,
}

impl Store {
    /// Makes room for some grids with this many objects in all, and this many buckets beyond the least.
    pub(super) fn reserve(&mut self, objects: usize, buckets: usize, grids: usize) {
        lengthen(&mut self.entries, objects + OVERREAD);
        lengthen(&mut self.starts, buckets + grids * (LEAST_BUCKETS + PAST_END));
    }

    /// Brings a whole grid into the cache, if the visitors would miss most of it in turn.
    pub(super) fn fetch_for(&self, grid: &Grid, visitors: usize) {
        let (entries, starts) = self.contents(grid);
        if visitors * ENTRIES_PER_MISS >= grid.len {
            fetch_all(entries);
            fetch_all(starts);
        }
    }

    /// The entries, with some more to read past the end, and where each bucket starts in them.
    #[inline(always)]
    pub(super) fn contents(&self, grid: &Grid) -> (&[Entry], &[u32]) {
        (
            &self.entries[grid.first_entry..][..grid.len + OVERREAD],
            &self.starts[grid.first_start..][..grid.layout.buckets + PAST_END],
        )
    }
}

/// Each object's bucket and entry while a grid is built. Both are free for other use in between.
#[derive(Debug, Default)]
pub(super) struct Builder {
    pub(super) keys: Vec<u32>,
    pub(super) staged: Vec<Entry>,
}

impl Builder {
    pub(super) fn reserve(&mut self, objects: usize) {
        lengthen(&mut self.keys, objects + KEYS_PAST_END);
        lengthen(&mut self.staged, objects + Block::LEN);
    }

    /// Files the members that fit a cell in a grid that follows `previous` in `store`. They are
    /// the first `grid.len` of `members` afterwards, and the larger ones are the rest.
    pub(super) fn build(
        &mut self,
        level: Level,
        extents: &[Extent],
        members: &mut [u32],
        layout: Layout,
        (store, previous): (&mut Store, Option<&Grid>),
    ) -> Grid {
        let (first_entry, first_start) = previous.map_or((0, 0), |grid| {
            (grid.first_entry + grid.len, grid.first_start + grid.layout.buckets + PAST_END)
        });
        let reach = dispatch!(level, simd => self.stage(simd, extents, members, &layout));
        let keys = &self.keys[..members.len()];
        let entries = &mut store.entries[first_entry..][..members.len()];

        // One bucket more takes the objects that are too large. Filling a bucket moves its
        // counter from its own start to that of the next, so the counters sit one place up.
        let starts = &mut store.starts[first_start..][..layout.buckets + PAST_END];
        starts.fill(0);
        let counters = &mut starts[1..];
        unrolled(keys, |_, key| counters[key as usize] += 1);
        dispatch!(level, simd => counts_to_starts(simd, counters));
        let len = counters[layout.buckets] as usize;
        // Writing in order fetches memory far quicker than the scattered writes would.
        entries.fill(0);
        scatter((&self.staged[..keys.len()], keys), |key| key as usize, counters, entries);
        counters[layout.buckets..].fill(len as u32);

        if len < members.len() {
            dispatch!(level, simd => drop_by_key(simd, members, keys, layout.buckets as u32));
            for (member, &entry) in members[len..].iter_mut().zip(&entries[len..]) {
                *member = entry::id_of(entry);
            }
        }
        Grid { layout, reach, len, first_entry, first_start }
    }

    /// Computes every member's bucket and entry, and returns the reach of those that fit.
    #[inline(always)]
    fn stage<S: Simd>(
        &mut self,
        simd: S,
        extents: &[Extent],
        members: &[u32],
        layout: &Layout,
    ) -> [i32; 2] {
        let lanes = S::f32s::LEN;
        let steps = |at: S::f32s, per_unit: f32| (at * per_unit).floor().to_int::<S::i32s>();
        let (scale, too_large) =
            (layout.steps_per_unit, S::u32s::splat(simd, layout.buckets as u32));
        let mut reach = [S::i32s::splat(simd, 0); 2];
        let mut block = Block::new();
        let keys = self.keys.as_chunks_mut::<{ Block::LEN }>().0;
        let staged = self.staged.as_chunks_mut::<{ Block::LEN }>().0;
        for ((ids, keys), staged) in members.chunks(Block::LEN).zip(keys).zip(staged) {
            block.fetch(extents, ids);
            let ids = ids.first_chunk().copied().unwrap_or_else(|| {
                std::array::from_fn::<u32, { Block::LEN }, _>(|place| {
                    ids.get(place).copied().unwrap_or(0)
                })
            });
            for at in (0..Block::LEN).step_by(lanes) {
                let [x, y] = block.spans(simd, at);
                let fits = x.size().simd_le(layout.cell.x) & y.size().simd_le(layout.cell.y);
                let min = [steps(x.min(), scale.x), steps(y.min(), scale.y)];
                let max = [steps(x.max(), scale.x), steps(y.max(), scale.y)];
                for axis in 0..2 {
                    reach[axis] = fits.select(reach[axis].max(max[axis] - min[axis]), reach[axis]);
                }

                let cell = |axis: usize| (min[axis] >> STEP_BITS).bitcast::<S::u32s>();
                let key = (cell(1) * layout.stride + cell(0)) & (layout.buckets as u32 - 1);
                fits.select(key, too_large).store_slice(&mut keys[at..at + lanes]);
                let ids = S::u32s::from_slice(simd, &ids[at..at + lanes]);
                let [early, late] = entry::entries::<S>(ids, min, max);
                early.store_slice(&mut staged[at..at + lanes / 2]);
                late.store_slice(&mut staged[at + lanes / 2..at + lanes]);
            }
        }
        [reach[0].reduce_max(), reach[1].reduce_max()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_a_block_of_distinct_cells_share_no_bucket() {
        assert_eq!(LEAST_BUCKETS << (STRIDES.len() - 1), buckets_for(entry::MAX_IDS));
        for buckets in (0..STRIDES.len()).map(|index| LEAST_BUCKETS << index) {
            let layout = Layout::new(Vec2::splat(1.0), buckets);
            for rows_apart in 1..layout.distinct_cells() {
                let offset = rows_apart * layout.stride as usize % buckets;
                assert!(offset.min(buckets - offset) * rows_apart > layout.distinct_cells());
            }
        }
    }
}
