//! Grids that are kept from frame to frame, for objects at rest.

use fearless_simd::Level;

use super::entry::id_of;
use super::grid::{Grid, Layout, Store, buckets_for};
use super::join::{budget, worth_scanning};
use super::{Extent, Joiner, Search, lookup};

/// Enough for a few on every layer.
const MOST_GRIDS: usize = 128;
/// A grid has a least size, so there is room for only one for each this many objects.
const OBJECTS_PER_GRID: usize = 512;

/// These grids are only visited, which fuller buckets slow little. So they are sized for fewer objects.
fn share_of(objects: usize) -> usize {
    objects * 3 / 5
}

/// Objects as they lay when they were added. Each grid has a tag of the caller's.
#[derive(Debug)]
pub(crate) struct Settled<Tag> {
    store: Store,
    grids: Vec<(Grid, Tag)>,
    most_grids: usize,
}

impl<Tag> Default for Settled<Tag> {
    fn default() -> Self {
        Self { store: Store::default(), grids: Vec::new(), most_grids: 0 }
    }
}

impl<Tag: Copy> Settled<Tag> {
    pub(crate) fn reserve(&mut self, objects: usize) {
        self.most_grids = (2 + objects / OBJECTS_PER_GRID).clamp(self.most_grids, MOST_GRIDS);
        self.store.reserve(objects, share_of(objects) * 3 / 2, self.most_grids);
        self.grids.reserve_exact(self.most_grids - self.grids.len());
    }

    pub(crate) fn clear(&mut self) {
        self.grids.clear();
    }

    /// Adds as many of `members` as it can, and returns those.
    pub(crate) fn add<'a>(
        &mut self,
        level: Level,
        extents: &[Extent],
        joiner: &mut Joiner,
        members: &'a mut [u32],
        tag: Tag,
    ) -> &'a [u32] {
        let mut added = 0;
        while added < members.len() && self.grids.len() < self.most_grids {
            let rest = &mut members[added..];
            let cell = joiner.chooser.choose_coarse(extents, rest);
            let fitting =
                rest.iter().filter(|&&id| extents[id as usize].size().all_le(cell)).count();
            let layout = Layout::new(cell, buckets_for(share_of(fitting)));
            let place = (&mut self.store, self.grids.last().map(|(grid, _)| grid));
            let grid = joiner.builder.build(level, extents, rest, layout, place);
            added += grid.len;
            self.grids.push((grid, tag));
        }
        &members[..added]
    }

    /// Finds the candidates with one visitor and one object in a grid whose tag is `wanted`.
    /// Objects that have changed since they were added make false candidates, even with
    /// themselves. `spare` has room for every object.
    pub(crate) fn visit(
        &self,
        search: &mut Search<'_>,
        joiner: &mut Joiner,
        visitors: &mut [u32],
        spare: &mut Vec<u32>,
        wanted: impl Fn(Tag) -> bool,
    ) {
        for (grid, _) in self.grids.iter().filter(|(_, tag)| wanted(*tag)) {
            let mut waiting = visitors.len();
            self.store.fetch_for(grid, waiting);
            let outnumbered = grid.len < waiting && worth_scanning(grid.len, waiting);
            let mut before = if outnumbered { 0 } else { usize::MAX };
            while waiting > 0 && waiting <= before / 2 {
                before = waiting;
                waiting = lookup::visit(
                    search,
                    &self.store,
                    grid,
                    &mut visitors[..waiting],
                    budget(grid, waiting),
                );
            }
            if waiting > 0 {
                spare.clear();
                spare.extend(self.store.contents(grid).0[..grid.len].iter().copied().map(id_of));
                joiner.between(search, spare, &mut visitors[..waiting]);
            }
        }
    }
}
