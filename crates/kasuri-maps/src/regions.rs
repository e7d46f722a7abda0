//! Which open cells are connected, in time and memory that go by the runs and not by the cells.

use kasuri::tiles::Cell;

use crate::model::Run;
use crate::sets::Sets;

pub(crate) struct Regions {
    /// How many cells each has, in the order of their first cells.
    pub(crate) sizes: Vec<u64>,
    runs: Vec<Run>,
    labels: Vec<u32>,
}

impl Regions {
    /// The runs come by y and then x. `passes` says whether there is a way between two open neighbours
    /// in different runs.
    pub(crate) fn new(runs: Vec<Run>, passes: impl Fn(Cell, Cell) -> bool) -> Self {
        let (mut sets, mut above) = (Sets::new(0), 0);
        for (index, run) in runs.iter().enumerate() {
            let (own, start, row) = (sets.add(), i64::from(run.start.x), i64::from(run.start.y));
            let is_beside = |before: &Run| (before.start.y, before.end()) == (run.start.y, start);
            if runs[..index].last().is_some_and(is_beside)
                && passes(Cell { x: run.start.x - 1, ..run.start }, run.start)
            {
                sets.join(own - 1, own);
            }
            while (runs[above].start.y.into(), runs[above].end()) <= (row - 1, start) {
                above += 1;
            }
            let touches = |other: &&Run| {
                i64::from(other.start.y) < row && i64::from(other.start.x) < run.end()
            };
            for (other, number) in runs[above..].iter().take_while(touches).zip(above as u32..) {
                let mut shared = start.max(other.start.x.into())..run.end().min(other.end());
                if sets.least(own) != sets.least(number)
                    && shared.any(|x| {
                        passes(
                            Cell { x: x as i32, ..other.start },
                            Cell { x: x as i32, ..run.start },
                        )
                    })
                {
                    sets.join(number, own);
                }
            }
        }
        let (mut sizes, mut labels) = (Vec::new(), Vec::<u32>::with_capacity(runs.len()));
        for (run, own) in runs.iter().zip(0..) {
            let label = labels.get(sets.least(own) as usize).copied().unwrap_or_else(|| {
                sizes.push(0);
                sizes.len() as u32 - 1
            });
            sizes[label as usize] += u64::from(run.length);
            labels.push(label);
        }
        Self { sizes, runs, labels }
    }

    /// Each run, and the place of its region in the list.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (Run, usize)> {
        self.runs.iter().zip(&self.labels).map(|(&run, &label)| (run, label as usize))
    }

    /// The runs of the regions that have at least so many cells, and the region of each.
    pub(crate) fn into_runs(self, least_cells: u64) -> (Vec<Run>, Vec<u32>) {
        let Self { sizes, mut runs, mut labels } = self;
        let is_kept = |label: &u32| sizes[*label as usize] >= least_cells;
        let mut kept = labels.iter().map(is_kept);
        runs.retain(|_| kept.next() == Some(true));
        runs.shrink_to_fit();
        labels.retain(is_kept);
        (runs, labels)
    }

    pub(crate) fn of(&self, cell: Cell) -> Option<usize> {
        let index = self.runs.partition_point(|run| run.start <= cell).checked_sub(1)?;
        let run = self.runs[index];
        (run.start.y == cell.y && i64::from(cell.x) < run.end())
            .then_some(self.labels[index] as usize)
    }
}
