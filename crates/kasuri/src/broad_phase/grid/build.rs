//! Builds a spatial hash grid with one counting sort.
//!
//! **Invariant:** each object is in exactly one cell, that of its minimum corner, and is no larger than
//! a cell. The usual grid inserts an object into every cell that it touches, and must then remove
//! duplicate pairs.
//!
//! Cell `(column, row)` maps to bucket `row * stride + column`, modulo the table's size. So the grid
//! needs no bounds, and neighbouring cells of a row are contiguous in memory.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::entry;
use super::entry::{GridEntry, STEP_BITS, STEPS};
use crate::broad_phase::kernels::{drop_by_key, prefix_sum, scatter, unrolled};
use crate::broad_phase::packed_aabb::{AabbBatch, PackedAabb};
use crate::math::Vec2;
use crate::util::buffers::{grow_scratch, prefetch_slice};

/// The stride for 2^7, 2^8, ... buckets. Each has only small terms in its continued fraction, so rows
/// that are `d` apart start more than `buckets / (5 d)` apart. Among such strides, each spreads lines
/// with simple slopes over the most buckets.
const STRIDES: [u32; 18] = [
    29, 69, 109, 275, 741, 1083, 1765, 4845, 11_757, 18_405, 38_171, 113_691, 189_157, 283_877,
    457_243, 1_169_389, 2_476_013, 5_122_579,
];
const MIN_BUCKETS: usize = 128;
/// The number of entries that SIMD loads may read past a grid's end.
const OVERREAD: usize = AabbBatch::LEN + 8;
/// The number of empty buckets after the table, so that a run of three buckets never leaves it.
const PAST_END: usize = 3;
/// Almost every entry has at most this number of later neighbours in its own row.
pub(super) const FOLLOWERS: usize = 4;
/// The number of keys that a search reads for one batch of entries, and so at most past a grid's end.
pub(super) const KEYS_PAST_END: usize = AabbBatch::LEN + FOLLOWERS + 1;
/// Prefetching this number of entries takes as long as the cache misses of one query.
const ENTRIES_PER_MISS: usize = 64;

/// The power of two that gives about one bucket for each object.
pub(crate) fn buckets_for(objects: usize) -> usize {
    (objects * 3 / 4).next_power_of_two().max(MIN_BUCKETS)
}

/// The mapping from the plane to buckets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GridLayout {
    pub(crate) cell: Vec2,
    pub(crate) steps_per_unit: Vec2,
    pub(crate) buckets: usize,
    pub(crate) stride: u32,
}

impl GridLayout {
    pub(crate) fn new(cell: Vec2, buckets: usize) -> Self {
        let steps_per_unit = Vec2::new(STEPS as f32 / cell.x, STEPS as f32 / cell.y);
        let stride = STRIDES[(buckets / MIN_BUCKETS).ilog2() as usize];
        Self { cell, steps_per_unit, buckets, stride }
    }

    /// In a rectangle of up to this number of cells, no two rows share a bucket.
    pub(crate) fn distinct_cells(&self) -> usize {
        self.buckets / 5
    }
}

/// A built grid: its layout, and the position of its data in a [`GridStore`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct HashGrid {
    pub(crate) layout: GridLayout,
    /// The maximum width and height of the objects, in steps.
    pub(crate) reach: [i32; 2],
    pub(crate) len: usize,
    first_entry: usize,
    first_start: usize,
}

/// The memory of one or more grids.
#[derive(Debug, Default)]
pub(crate) struct GridStore {
    pub(crate) entries: Vec<GridEntry>,
    starts: Vec<u32>,
}

impl GridStore {
    /// Reserves memory for several grids, given their total objects, and their total buckets above the
    /// minimum.
    pub(crate) fn reserve(&mut self, objects: usize, buckets: usize, grids: usize) {
        grow_scratch(&mut self.entries, objects + OVERREAD);
        grow_scratch(&mut self.starts, buckets + grids * (MIN_BUCKETS + PAST_END));
    }

    /// Prefetches a whole grid, if the queries would otherwise miss most of it one by one.
    pub(crate) fn prefetch_for(&self, grid: &HashGrid, queries: usize) {
        let (entries, starts) = self.contents(grid);
        if queries * ENTRIES_PER_MISS >= grid.len {
            prefetch_slice(entries);
            prefetch_slice(starts);
        }
    }

    /// The entries with their padding, and the index at which each bucket starts.
    #[inline(always)]
    pub(crate) fn contents(&self, grid: &HashGrid) -> (&[GridEntry], &[u32]) {
        (
            &self.entries[grid.first_entry..][..grid.len + OVERREAD],
            &self.starts[grid.first_start..][..grid.layout.buckets + PAST_END],
        )
    }
}

/// Each object's bucket and entry while a grid is built. Between builds, both are free for other use.
#[derive(Debug, Default)]
pub(crate) struct GridBuilder {
    pub(crate) keys: Vec<u32>,
    pub(crate) staged: Vec<GridEntry>,
}

impl GridBuilder {
    pub(crate) fn reserve(&mut self, objects: usize) {
        grow_scratch(&mut self.keys, objects + KEYS_PAST_END);
        grow_scratch(&mut self.staged, objects + AabbBatch::LEN);
    }

    /// Builds a grid of the objects that fit into a cell, after `previous` in `store`. Afterwards they
    /// are the first `grid.len` of `members`, and the larger objects are the rest.
    pub(crate) fn build(
        &mut self,
        level: Level,
        aabbs: &[PackedAabb],
        members: &mut [u32],
        layout: GridLayout,
        (store, previous): (&mut GridStore, Option<&HashGrid>),
    ) -> HashGrid {
        let (first_entry, first_start) = previous.map_or((0, 0), |grid| {
            (grid.first_entry + grid.len, grid.first_start + grid.layout.buckets + PAST_END)
        });
        let reach = dispatch!(level, simd => self.stage(simd, aabbs, members, &layout));
        let keys = &self.keys[..members.len()];
        let entries = &mut store.entries[first_entry..][..members.len()];

        // An extra bucket takes the objects that are too large. Filling a bucket moves its counter from
        // its own start to that of the next bucket, so the counters are stored one index higher.
        let starts = &mut store.starts[first_start..][..layout.buckets + PAST_END];
        starts.fill(0);
        let counters = &mut starts[1..];
        unrolled(keys, |_, key| counters[key as usize] += 1);
        dispatch!(level, simd => prefix_sum(simd, counters));
        let len = counters[layout.buckets] as usize;
        // A sequential write brings the memory into the cache much faster than the scattered writes
        // would.
        entries.fill(0);
        scatter((&self.staged[..keys.len()], keys), |key| key as usize, counters, entries);
        counters[layout.buckets..].fill(len as u32);

        if len < members.len() {
            dispatch!(level, simd => drop_by_key(simd, members, keys, layout.buckets as u32));
            for (member, &entry) in members[len..].iter_mut().zip(&entries[len..]) {
                *member = entry::id_of(entry);
            }
        }
        HashGrid { layout, reach, len, first_entry, first_start }
    }

    /// Computes each object's bucket and entry. Returns the maximum size of those that fit.
    #[inline(always)]
    fn stage<S: Simd>(
        &mut self,
        simd: S,
        aabbs: &[PackedAabb],
        members: &[u32],
        layout: &GridLayout,
    ) -> [i32; 2] {
        let lanes = S::f32s::LEN;
        let steps = |at: S::f32s, per_unit: f32| (at * per_unit).floor().to_int::<S::i32s>();
        let (scale, too_large) =
            (layout.steps_per_unit, S::u32s::splat(simd, layout.buckets as u32));
        let mut reach = [S::i32s::splat(simd, 0); 2];
        let mut block = AabbBatch::new();
        let keys = self.keys.as_chunks_mut::<{ AabbBatch::LEN }>().0;
        let staged = self.staged.as_chunks_mut::<{ AabbBatch::LEN }>().0;
        for ((ids, keys), staged) in members.chunks(AabbBatch::LEN).zip(keys).zip(staged) {
            block.gather(aabbs, ids);
            let ids = ids.first_chunk().copied().unwrap_or_else(|| {
                std::array::from_fn::<u32, { AabbBatch::LEN }, _>(|slot| {
                    ids.get(slot).copied().unwrap_or(0)
                })
            });
            for at in (0..AabbBatch::LEN).step_by(lanes) {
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
        assert_eq!(MIN_BUCKETS << (STRIDES.len() - 1), buckets_for(entry::MAX_IDS));
        for buckets in (0..STRIDES.len()).map(|index| MIN_BUCKETS << index) {
            let layout = GridLayout::new(Vec2::splat(1.0), buckets);
            for rows_apart in 1..layout.distinct_cells() {
                let offset = rows_apart * layout.stride as usize % buckets;
                assert!(offset.min(buckets - offset) * rows_apart > layout.distinct_cells());
            }
        }
    }
}
