//! An occupancy grid: one bit for each cell of a region, which is set if a box may reach into it.
//!
//! It spares small queries most of their look-ups in other indexes.
//!
//! **Invariant:** the map from a coordinate to its cell is monotonic, rounding and clamping included. So two boxes that
//! touch share a cell, and no error bound is needed.

use crate::math::Vec2;
use crate::shape::Aabb;

const SIDE: usize = 64;

#[derive(Debug)]
pub(crate) struct OccupancyGrid {
    origin: Vec2,
    cells_per_unit: Vec2,
    rows: [u64; SIDE],
}

impl OccupancyGrid {
    /// An empty grid over a region. Its border cells reach outwards without end.
    pub(crate) fn new(region: Aabb) -> Self {
        let scale = |side: f32| (SIDE as f32 / side).clamp(f32::MIN_POSITIVE, f32::MAX);
        let cells_per_unit = region.size().to_array().map(scale).into();
        Self { origin: region.min, cells_per_unit, rows: [0; SIDE] }
    }

    /// The first and last row of a box, and the mask of its columns.
    #[inline(always)]
    fn cells(&self, Aabb { min, max }: Aabb) -> ([usize; 2], u64) {
        let cell = |at: Vec2, axis: usize| {
            let offset = (at.on(axis) - self.origin.on(axis)) * self.cells_per_unit.on(axis);
            usize::from(offset as u8).min(SIDE - 1)
        };
        let columns = (u64::MAX << cell(min, 0)) & (u64::MAX >> (SIDE - 1 - cell(max, 0)));
        ([cell(min, 1), cell(max, 1)], columns)
    }

    pub(crate) fn mark(&mut self, bounds: Aabb) {
        let ([first, last], columns) = self.cells(bounds);
        (first..=last).for_each(|row| self.rows[row] |= columns);
    }

    pub(crate) fn mark_all(&mut self) {
        self.rows = [u64::MAX; SIDE];
    }

    /// Whether a box may touch a marked one.
    #[inline(always)]
    pub(crate) fn may_touch(&self, bounds: Aabb) -> bool {
        let ([first, last], columns) = self.cells(bounds);
        // Most boxes span up to three rows, and reading those needs no branch.
        let mut marked = self.rows[first] | self.rows[(first + last) / 2] | self.rows[last];
        if last > first + 2 {
            marked = self.rows[first..last].iter().fold(marked, |all, row| all | row);
        }
        marked & columns != 0
    }
}
