//! All-pairs search with a hierarchy of spatial hash grids, rebuilt in every frame.
//!
//! 1. A sample chooses a [cell size](cell_size).
//! 2. The objects that fit into a cell are [sorted into a grid](build), which is [swept](sweep) for
//!    pairs.
//! 3. The larger objects [query] that grid, or a coarser grid of the same objects. Then they start again
//!    at step 1.
//!
//! So no mix of sizes makes the search slow. Short lists go to [`brute_force`] instead. *Members* are
//! the objects that are inserted, and *queries* are objects that only look up members.
//!
//! A dynamic AABB tree and incremental sweep and prune are the usual methods. Both rely on objects moving little
//! between frames, which is not true of bullets, and neither maps well to SIMD.

mod build;
mod cell_size;
pub(super) mod entry;
mod layout;
mod query;
mod scanner;
pub(super) mod static_grids;
mod sweep;

use fearless_simd::Level;

use build::{GridBuilder, GridStore, HashGrid};
use cell_size::CellChooser;
use layout::{GridLayout, buckets_for};

use super::sort::{merge_few, sort_pairs};
use super::{IdPair, PairSearch, brute_force};
use crate::math::Vec2;
use crate::util::buffers::grow_scratch;

/// Brute force for this number of objects takes as long as building a grid of the others.
const MAX_BRUTE_FORCE_OBJECTS: usize = 24;
/// Brute force on this number of pairs takes as long as setting up the smallest grid.
const MAX_BRUTE_FORCE_PAIRS: usize = 96 * 96;
/// Inserting an object into a grid takes as long as a query needs for this number of buckets.
const INSERT_COST: usize = 16;
/// The number of buckets that a query may always cover.
const MIN_BUDGET: usize = 256;
/// Maximum number of buckets for each query, in a grid that is not searched for its own pairs.
const BUCKETS_PER_QUERY: usize = 64;

pub(super) fn prefers_brute_force(a: usize, b: usize) -> bool {
    a.min(b) <= MAX_BRUTE_FORCE_OBJECTS || a.saturating_mul(b) <= MAX_BRUTE_FORCE_PAIRS
}

/// The number of buckets that each query may cover before a coarser grid would be faster.
fn budget(grid: &HashGrid, queries: usize) -> u64 {
    (INSERT_COST * grid.len / queries.max(1)).max(MIN_BUDGET) as u64
}

/// The grid search and its scratch memory. It reorders the lists of ids that it is given.
#[derive(Debug, Default)]
pub(crate) struct GridPairFinder {
    chooser: CellChooser,
    builder: GridBuilder,
    store: GridStore,
}

impl GridPairFinder {
    /// Reserves memory for searches among this number of objects, in any arrangement.
    pub(crate) fn reserve(&mut self, objects: usize) {
        self.chooser.reserve(objects);
        self.builder.reserve(objects);
        self.store.reserve(objects, buckets_for(objects), 1);
    }

    /// Reserves memory for sorting this number of pairs.
    pub(crate) fn reserve_pairs(&mut self, pairs: usize) {
        grow_scratch(&mut self.builder.staged, pairs);
    }

    /// Finds the candidates among `members`, and those of a member and a query.
    pub(crate) fn within(
        &mut self,
        search: &mut PairSearch<'_>,
        mut members: &mut [u32],
        mut queries: &mut [u32],
    ) {
        while !prefers_brute_force(members.len(), members.len()) {
            if queries.len() > members.len() {
                self.between(search, members, std::mem::take(&mut queries));
            }
            let cell = self.chooser.choose(search.aabbs, members, Vec2::ZERO);
            search.cell.get_or_insert(cell);
            let grid = self.build(search, members, cell, members.len());
            sweep::within(search, &self.store, &grid);
            let (inserted, larger) = members.split_at_mut(grid.len);
            self.query(search, grid, inserted, [larger, queries]);
            members = larger;
        }
        brute_force::within(search, members);
        self.between(search, members, queries);
    }

    /// Finds the candidates that have one object from each list.
    pub(crate) fn between<'a>(
        &mut self,
        search: &mut PairSearch<'_>,
        mut many: &'a mut [u32],
        mut few: &'a mut [u32],
    ) {
        loop {
            if many.len() < few.len() {
                std::mem::swap(&mut many, &mut few);
            }
            if prefers_brute_force(many.len(), few.len()) {
                return brute_force::between(search, many, few);
            }
            // Cells that are much smaller than every query would only give the queries more bands to
            // read.
            let sizes = few.iter().map(|&id| search.aabbs[id as usize].size());
            let min_cell = sizes.fold(Vec2::splat(f32::MAX), Vec2::min);
            let cell = self.chooser.choose(search.aabbs, many, min_cell);
            let grid = self.build(search, many, cell, BUCKETS_PER_QUERY * few.len());
            let (inserted, larger) = many.split_at_mut(grid.len);
            self.query(search, grid, inserted, [few, &mut []]);
            many = larger;
        }
    }

    /// Two buffers with an element for every object, which are free between searches.
    pub(super) fn scratch(&mut self) -> (&mut [u64], &mut [u64]) {
        (&mut self.builder.staged, &mut self.store.entries)
    }

    /// Sorts pairs whose ids are below `id_count`.
    pub(crate) fn sort(&mut self, level: Level, pairs: &mut [IdPair], id_count: usize) {
        let spare = &mut self.builder.staged[..pairs.len()];
        sort_pairs(level, pairs, spare, &mut self.builder.keys[..id_count]);
    }

    /// Merges the sorted pairs from the index `middle` on, which are few, with the sorted ones before it.
    pub(crate) fn merge(&mut self, level: Level, pairs: &[IdPair], middle: usize) -> &[IdPair] {
        let ((many, few), merged) =
            (pairs.split_at(middle), &mut self.builder.staged[..pairs.len()]);
        merged[middle..].copy_from_slice(few);
        merge_few(level, few, (many, many), merged);
        merged
    }

    fn build(
        &mut self,
        search: &PairSearch<'_>,
        members: &mut [u32],
        cell: Vec2,
        max_buckets: usize,
    ) -> HashGrid {
        let layout = GridLayout::new(
            cell,
            self.chooser.typical_y(),
            buckets_for(members.len().min(max_buckets)),
        );
        self.builder.build(search.level, search.aabbs, members, layout, (&mut self.store, None))
    }

    /// Runs the queries on the grid of `inserted`. Large queries run on coarser grids of the same
    /// objects.
    fn query(
        &mut self,
        search: &mut PairSearch<'_>,
        mut grid: HashGrid,
        inserted: &mut [u32],
        mut lists: [&mut [u32]; 2],
    ) {
        let finest = grid.layout.cell;
        let mut waiting = lists[0].len() + lists[1].len();
        while waiting > 0 {
            let budget = budget(&grid, waiting);
            lists = lists.map(|list| {
                let put_off = query::query(search, &self.store, &grid, list, budget);
                &mut list[..put_off]
            });
            let before = std::mem::replace(&mut waiting, lists[0].len() + lists[1].len());
            if waiting <= before / 2 {
                // With fewer queries left, each may cover more buckets.
                continue;
            }
            if prefers_brute_force(inserted.len(), waiting) {
                return lists.iter().for_each(|list| brute_force::between(search, inserted, list));
            }
            let cells = lists.iter().flat_map(|list| list.iter());
            let cells = cells.map(|&id| finest.max(search.aabbs[id as usize].size() * 0.5));
            let area = |cell: &Vec2| f64::from(cell.x) * f64::from(cell.y);
            let cell = cells.min_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or(finest);
            grid = self.build(search, inserted, cell, BUCKETS_PER_QUERY * waiting);
        }
    }
}
