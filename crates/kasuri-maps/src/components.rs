//! Connected-component labelling (4-connectivity) on runs, with union-find.
//!
//! This is the two-pass algorithm. The first pass unites each run with its neighbours to the left
//! and in the row above, and the second pass assigns the labels. A flood fill needs time and memory
//! per cell; this needs them per run, which matters in maps of up to 2^28 cells.
//!
//! Invariant: components are numbered in the order of their first cells, by y and then x.

use crate::model::Run;
use crate::union_find::UnionFind;

pub(crate) struct Components {
    /// The number of cells in each component, indexed by label.
    pub(crate) sizes: Vec<u64>,
    runs: Vec<Run>,
    labels: Vec<u32>,
}

impl Components {
    /// Labels `runs`, which must be sorted by y and then x.
    pub(crate) fn new(runs: Vec<Run>) -> Self {
        debug_assert!(runs.is_sorted_by_key(|run| (run.start.y, run.start.x)));
        let (mut sets, mut above) = (UnionFind::new(0), 0);
        for (index, run) in runs.iter().enumerate() {
            let (current, start, row) =
                (sets.make_set(), i64::from(run.start.x), i64::from(run.start.y));
            let is_beside = |before: &Run| (before.start.y, before.end()) == (run.start.y, start);
            if runs[..index].last().is_some_and(is_beside) {
                sets.union(current - 1, current);
            }
            while (runs[above].start.y.into(), runs[above].end()) <= (row - 1, start) {
                above += 1;
            }
            let touches = |other: &&Run| {
                i64::from(other.start.y) < row && i64::from(other.start.x) < run.end()
            };
            for (_, other) in runs[above..].iter().take_while(touches).zip(above as u32..) {
                sets.union(other, current);
            }
        }
        let (mut sizes, mut labels) = (Vec::new(), Vec::<u32>::with_capacity(runs.len()));
        // A set's root is its first run, so the root is labelled before the other members.
        for (run, current) in runs.iter().zip(0..) {
            let label = labels.get(sets.find(current) as usize).copied().unwrap_or_else(|| {
                sizes.push(0);
                sizes.len() as u32 - 1
            });
            sizes[label as usize] += u64::from(run.length);
            labels.push(label);
        }
        Self { sizes, runs, labels }
    }

    /// The runs of the components that have at least `min_cells` cells, and the label of each run.
    pub(crate) fn into_runs(self, min_cells: u64) -> (Vec<Run>, Vec<u32>) {
        let Self { sizes, mut runs, mut labels } = self;
        let is_kept = |label: &u32| sizes[*label as usize] >= min_cells;
        let mut kept = labels.iter().map(is_kept);
        runs.retain(|_| kept.next() == Some(true));
        runs.shrink_to_fit();
        labels.retain(is_kept);
        (runs, labels)
    }
}
