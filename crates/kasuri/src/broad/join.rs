//! Splitting a search into grids and scans, so that no mix of sizes makes it slow.

use fearless_simd::Level;

use super::cell::CellChooser;
use super::grid::{Builder, Grid, Layout, Store, buckets_for};
use super::sort::sort_pairs;
use super::{IdPair, Search, lookup, scan};
use crate::math::Vec2;
use crate::memory::lengthen;

/// Scanning for this many objects takes as long as building a grid of the others.
const FEW: usize = 24;
/// Scanning this many pairs takes as long as setting up the smallest grid.
const FEW_PAIRS: usize = 96 * 96;
/// Filing an object in a grid takes as long as a visitor needs for this many cells.
const FILING_COST: usize = 16;
/// A visitor may always cover this many cells.
const LEAST_BUDGET: usize = 256;
/// A grid that is only visited needs no more buckets than this for each visitor.
const BUCKETS_PER_VISITOR: usize = 64;

pub(super) fn worth_scanning(a: usize, b: usize) -> bool {
    a.min(b) <= FEW || a.saturating_mul(b) <= FEW_PAIRS
}

/// How many cells each visitor may cover before a coarser grid would be quicker.
pub(super) fn budget(grid: &Grid, visitors: usize) -> u64 {
    (FILING_COST * grid.len / visitors.max(1)).max(LEAST_BUDGET) as u64
}

/// Scratch space for searches. Lists of ids come back in another order.
#[derive(Debug, Default)]
pub(crate) struct Joiner {
    pub(super) chooser: CellChooser,
    pub(super) builder: Builder,
    store: Store,
}

impl Joiner {
    /// Makes room for searches among this many objects, however they lie.
    pub(crate) fn reserve(&mut self, objects: usize) {
        self.chooser.reserve(objects);
        self.builder.reserve(objects);
        self.store.reserve(objects, buckets_for(objects), 1);
    }

    /// Makes room for sorting this many pairs.
    pub(crate) fn reserve_pairs(&mut self, pairs: usize) {
        lengthen(&mut self.builder.staged, pairs);
    }

    /// Finds the candidates among `members`, and those with one member and one visitor.
    pub(crate) fn within(
        &mut self,
        search: &mut Search<'_>,
        mut members: &mut [u32],
        mut visitors: &mut [u32],
    ) {
        while !worth_scanning(members.len(), members.len()) {
            if visitors.len() > members.len() {
                self.between(search, members, std::mem::take(&mut visitors));
            }
            let cell = self.chooser.choose(search.extents, members, Vec2::ZERO);
            search.cell.get_or_insert(cell);
            let grid = self.build(search, members, cell, members.len());
            lookup::within(search, &self.store, &grid, &mut self.builder.keys);
            let (filed, larger) = members.split_at_mut(grid.len);
            self.visit(search, grid, filed, [larger, visitors]);
            members = larger;
        }
        scan::within(search, members);
        self.between(search, members, visitors);
    }

    /// Finds the candidates with one object of each list.
    pub(crate) fn between<'a>(
        &mut self,
        search: &mut Search<'_>,
        mut many: &'a mut [u32],
        mut few: &'a mut [u32],
    ) {
        loop {
            if many.len() < few.len() {
                std::mem::swap(&mut many, &mut few);
            }
            if worth_scanning(many.len(), few.len()) {
                return scan::between(search, many, few);
            }
            // Cells much smaller than every visitor would only give them more rows to read.
            let sizes = few.iter().map(|&id| search.extents[id as usize].size());
            let least = sizes.fold(Vec2::splat(f32::MAX), Vec2::min);
            let cell = self.chooser.choose(search.extents, many, least);
            let grid = self.build(search, many, cell, BUCKETS_PER_VISITOR * few.len());
            let (filed, larger) = many.split_at_mut(grid.len);
            self.visit(search, grid, filed, [few, &mut []]);
            many = larger;
        }
    }

    /// Two buffers with room for every object, which are free between searches.
    pub(super) fn scratch(&mut self) -> (&mut [u64], &mut [u64]) {
        (&mut self.builder.staged, &mut self.store.entries)
    }

    /// Sorts pairs of ids below `id_count`.
    pub(crate) fn sort(&mut self, level: Level, pairs: &mut [IdPair], id_count: usize) {
        let spare = &mut self.builder.staged[..pairs.len()];
        sort_pairs(level, pairs, spare, &mut self.builder.keys[..id_count]);
    }

    fn build(
        &mut self,
        search: &Search<'_>,
        members: &mut [u32],
        cell: Vec2,
        most_buckets: usize,
    ) -> Grid {
        let layout = Layout::new(cell, buckets_for(members.len().min(most_buckets)));
        self.builder.build(search.level, search.extents, members, layout, (&mut self.store, None))
    }

    /// Looks the visitors up in the grid of `filed`, and the large ones in coarser grids of it.
    fn visit(
        &mut self,
        search: &mut Search<'_>,
        mut grid: Grid,
        filed: &mut [u32],
        mut lists: [&mut [u32]; 2],
    ) {
        let finest = grid.layout.cell;
        let mut waiting = lists[0].len() + lists[1].len();
        while waiting > 0 {
            let budget = budget(&grid, waiting);
            lists = lists.map(|list| {
                let put_off = lookup::visit(search, &self.store, &grid, list, budget);
                &mut list[..put_off]
            });
            let before = std::mem::replace(&mut waiting, lists[0].len() + lists[1].len());
            if waiting <= before / 2 {
                // Fewer visitors can each be allowed more cells.
                continue;
            }
            if worth_scanning(filed.len(), waiting) {
                return lists.iter().for_each(|list| scan::between(search, filed, list));
            }
            let cells = lists.iter().flat_map(|list| list.iter());
            let cells = cells.map(|&id| finest.max(search.extents[id as usize].size() * 0.5));
            let area = |cell: &Vec2| f64::from(cell.x) * f64::from(cell.y);
            let cell = cells.min_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or(finest);
            grid = self.build(search, filed, cell, BUCKETS_PER_VISITOR * waiting);
        }
    }
}
