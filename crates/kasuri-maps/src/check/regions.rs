//! Connected-component labelling (4-connectivity) in one pass over the rows, after Hoshen and
//! Kopelman (1976).
//!
//! Only the last row is kept. A region that the next row does not continue is complete and is
//! handed to the caller, so memory depends on the width of the map and not on its area.

use kasuri::tiles::Cell;

use crate::model::Run;
use crate::union_find::UnionFind;

/// A connected set of cells.
#[derive(Clone, Copy)]
pub(super) struct Region {
    /// The first cell, ordered by y and then x. It identifies the region.
    pub(super) first: Cell,
    pub(super) size: u64,
    /// The minimum rank of the starting points in the region, or [`Self::NO_START`].
    pub(super) start_rank: u64,
    /// Whether the region borders on a chunk that the map does not store.
    pub(super) is_open_ended: bool,
}

impl Region {
    pub(super) const NO_START: u64 = u64::MAX;

    fn absorb(&mut self, other: Self) {
        self.first = self.first.min(other.first);
        self.size += other.size;
        self.start_rank = self.start_rank.min(other.start_rank);
        self.is_open_ended |= other.is_open_ended;
    }
}

/// The regions that reach the last row.
#[derive(Default)]
pub(super) struct Frontier {
    runs: Vec<Run>,
    /// The index in `regions` of each run.
    labels: Vec<u32>,
    regions: Vec<Region>,
}

impl Frontier {
    /// Adds the runs of a later row, sorted by x, and passes each region that has ended to
    /// `complete`. An empty row ends all regions.
    ///
    /// `is_connected` decides whether two adjacent cells of different runs are connected.
    /// `region_of` describes one run.
    pub(super) fn advance(
        &mut self,
        row: &[Run],
        is_connected: impl Fn(Cell, Cell) -> bool,
        region_of: impl Fn(&Run) -> Region,
        mut complete: impl FnMut(Region),
    ) {
        // The sets are the old regions, followed by the new runs.
        let old = self.regions.len() as u32;
        let mut sets = self.unite(row, is_connected);
        let mut new_labels = vec![None; old as usize + row.len()];
        let mut regions: Vec<Region> = Vec::new();
        self.labels.clear();
        for (run, set) in row.iter().zip(old..) {
            let (part, next) = (region_of(run), regions.len() as u32);
            let label = *new_labels[sets.find(set) as usize].get_or_insert(next);
            match regions.get_mut(label as usize) {
                Some(region) => region.absorb(part),
                None => regions.push(part),
            }
            self.labels.push(label);
        }
        for (&region, set) in self.regions.iter().zip(0..) {
            match new_labels[sets.find(set) as usize] {
                Some(label) => regions[label as usize].absorb(region),
                None => complete(region),
            }
        }
        self.regions = regions;
        row.clone_into(&mut self.runs);
    }

    /// Unites each run of `row` with its left neighbour and with the regions above it.
    fn unite(&self, row: &[Run], is_connected: impl Fn(Cell, Cell) -> bool) -> UnionFind {
        let (mut sets, mut above) = (UnionFind::new(self.regions.len() + row.len()), 0);
        for ((index, run), set) in row.iter().enumerate().zip(self.regions.len() as u32..) {
            let (start, y) = (i64::from(run.start.x), i64::from(run.start.y));
            if row[..index].last().is_some_and(|before| before.end() == start)
                && is_connected(Cell { x: run.start.x - 1, ..run.start }, run.start)
            {
                sets.union(set - 1, set);
            }
            let is_passed = |other: &&Run| (other.start.y.into(), other.end()) <= (y - 1, start);
            above += self.runs[above..].iter().take_while(is_passed).count();
            let touching =
                self.runs[above..].iter().take_while(|other| i64::from(other.start.x) < run.end());
            for (other, &label) in touching.zip(&self.labels[above..]) {
                let mut shared = start.max(other.start.x.into())..run.end().min(other.end());
                let is_open = |x: i64| {
                    let [a, b] = [other, run].map(|run| Cell { x: x as i32, ..run.start });
                    is_connected(a, b)
                };
                if sets.find(set) != sets.find(label) && shared.any(is_open) {
                    sets.union(label, set);
                }
            }
        }
        sets
    }
}
