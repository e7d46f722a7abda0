//! Finds the agents near a region between two steps.
//!
//! The grid is from the start of the last substep, since when an agent has moved by less than its radius. Any other one is
//! *loose*, and is looked at by every query. So the grid is never rebuilt, and changing an agent costs nothing.

use kasuri::{Aabb, Circle};

use super::Solver;

/// Beyond this number of loose agents, and an eighth of the crowd, a query looks at all agents.
const MIN_LOOSE: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Index {
    /// A box around all agents, if the grid can be used.
    pub(super) bounds: Option<Aabb>,
    loose: Vec<u32>,
    max_loose: usize,
}

impl Index {
    pub(super) fn reset(&mut self, len: usize, bounds: Aabb) {
        (self.bounds, self.max_loose) = (Some(bounds), MIN_LOOSE + len / 8);
        self.loose.clear();
        self.loose.reserve(self.max_loose);
    }

    /// Records that an index has a new agent, or one that has been moved.
    #[inline]
    pub(super) fn loosen(&mut self, index: usize, agent: Circle) {
        let bounds = self.bounds.filter(|_| self.loose.len() < self.max_loose);
        self.bounds = bounds.map(|bounds| bounds.union(agent.bounds()));
        self.loose.extend(bounds.map(|_| index as u32));
    }
}

impl Solver {
    /// Visits the agents whose bounds touch a region, in no particular order. It may visit one twice.
    #[inline]
    pub(super) fn visit_near(&self, region: Aabb, mut visit: impl FnMut(usize, Circle)) {
        let (grid, len) = (&self.scratch.grid, self.agents.len());
        let look = |index: usize| {
            // Rounding is monotonic, so it cannot make a gap exceed the radius.
            if let Some(circle) = (index < len).then(|| self.agents.circle(index))
                && let gaps = (region.min - circle.center).max(circle.center - region.max)
                && gaps.x.max(gaps.y) <= circle.radius
            {
                visit(index, circle);
            }
        };
        match self.index.bounds {
            None => (0..len).for_each(look),
            Some(_) => {
                let indexed =
                    grid.rows_near(region, 2.01).map(|row| grid.all.indices[row] as usize);
                indexed.chain(self.index.loose.iter().map(|&index| index as usize)).for_each(look);
            }
        }
    }
}
