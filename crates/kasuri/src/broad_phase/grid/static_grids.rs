//! Grids of unmoved objects, which are kept from frame to frame.

use fearless_simd::Level;

use super::build::{GridStore, HashGrid};
use super::layout::{GridLayout, buckets_for};
use super::{budget, prefers_brute_force, query};
use crate::broad_phase::{GridPairFinder, PackedAabb, PairSearch};

/// Maximum number of grids, which allows a few for every layer.
const MAX_GRIDS: usize = 128;
/// A grid has a minimum size, so memory is reserved for one grid per this number of objects.
const OBJECTS_PER_GRID: usize = 256;

/// The number of objects for which a grid is sized. These grids are only queried, and fuller buckets
/// slow that little.
fn sized_for(objects: usize) -> usize {
    objects / 2
}

/// Grids of objects at the positions where they were added. Each grid has a tag of the caller's choice.
#[derive(Debug)]
pub(crate) struct StaticGrids<Tag> {
    store: GridStore,
    grids: Vec<(HashGrid, Tag)>,
    max_grids: usize,
}

impl<Tag> Default for StaticGrids<Tag> {
    fn default() -> Self {
        Self { store: GridStore::default(), grids: Vec::new(), max_grids: 0 }
    }
}

impl<Tag: Copy> StaticGrids<Tag> {
    pub(crate) fn reserve(&mut self, objects: usize) {
        self.max_grids = (4 + objects / OBJECTS_PER_GRID).clamp(self.max_grids, MAX_GRIDS);
        self.store.reserve(objects, sized_for(objects) * 5 / 2, self.max_grids);
        self.grids.reserve_exact(self.max_grids - self.grids.len());
    }

    pub(crate) fn max_grids(&self) -> usize {
        self.max_grids
    }

    pub(crate) fn clear(&mut self) {
        self.grids.clear();
    }

    /// Adds as many of `members` as fit, moves them to the front, and returns their number.
    pub(crate) fn add(
        &mut self,
        level: Level,
        aabbs: &[PackedAabb],
        grid_search: &mut GridPairFinder,
        members: &mut [u32],
        tag: Tag,
    ) -> usize {
        let mut added = 0;
        while added < members.len() && self.grids.len() < self.max_grids {
            let rest = &mut members[added..];
            let cell = grid_search.chooser.choose_coarse(aabbs, rest);
            let fitting = rest.iter().filter(|&&id| aabbs[id as usize].size().all_le(cell)).count();
            let layout = GridLayout::new(
                cell,
                grid_search.chooser.typical_y(),
                buckets_for(sized_for(fitting)),
            );
            let target = (&mut self.store, self.grids.last().map(|(grid, _)| grid));
            let grid = grid_search.builder.build(level, aabbs, rest, layout, target);
            added += grid.len;
            self.grids.push((grid, tag));
        }
        added
    }

    /// Finds the candidates of a query and an object in a grid whose tag is `wanted`. Objects that have
    /// changed since they were added give false candidates, even with themselves. `spare` must have
    /// capacity for every object.
    pub(crate) fn query(
        &self,
        search: &mut PairSearch<'_>,
        grid_search: &mut GridPairFinder,
        queries: &mut [u32],
        spare: &mut Vec<u32>,
        wanted: impl Fn(Tag) -> bool,
    ) {
        for (grid, _) in self.grids.iter().filter(|(_, tag)| wanted(*tag)) {
            let mut waiting = queries.len();
            self.store.prefetch_for(grid, waiting);
            let outnumbered = grid.len < waiting && prefers_brute_force(grid.len, waiting);
            let mut before = if outnumbered { 0 } else { usize::MAX };
            while waiting > 0 && waiting <= before / 2 {
                before = waiting;
                waiting = query::query(
                    search,
                    &self.store,
                    grid,
                    &mut queries[..waiting],
                    budget(grid, waiting),
                );
            }
            if waiting > 0 {
                spare.clear();
                spare.extend(self.store.ids(grid));
                grid_search.between(search, spare, &mut queries[..waiting]);
            }
        }
    }
}
