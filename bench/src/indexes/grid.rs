//! The baseline spatial hash grid.

use super::{Bounds, Index};

#[derive(Clone, Copy, Default)]
struct GridEntry {
    bounds: Bounds,
    cell: [i32; 2],
    id: u32,
}

/// A spatial hash grid, as a careful programmer writes it: flat arrays filled by a counting sort,
/// with each AABB in every cell that it covers.
pub struct HashedGrid {
    /// The side of a cell, as a multiple of the mean width of an AABB.
    widths_per_cell: f32,
    cells_per_unit: f32,
    shift: u32,
    starts: Vec<u32>,
    entries: Vec<GridEntry>,
}

impl HashedGrid {
    pub fn new(widths_per_cell: f32) -> Self {
        Self {
            widths_per_cell,
            cells_per_unit: 0.0,
            shift: 0,
            starts: Vec::new(),
            entries: Vec::new(),
        }
    }

    fn cell(&self, point: [f32; 2]) -> [i32; 2] {
        point.map(|at| {
            // Avoid `floor`, which is a library call on baseline x86-64.
            let scaled = at * self.cells_per_unit;
            scaled as i32 - i32::from(scaled < 0.0)
        })
    }

    fn bucket(&self, [x, y]: [i32; 2]) -> usize {
        ((x as u32).wrapping_mul(0x9e37_79b1).wrapping_add((y as u32).wrapping_mul(0x85eb_ca77))
            >> self.shift) as usize
    }

    #[inline(always)]
    fn for_cells(&mut self, bounds: Bounds, mut visit: impl FnMut(&mut Self, [i32; 2], usize)) {
        let (first, last) = (self.cell(bounds.min), self.cell(bounds.max));
        for y in first[1]..last[1] + 1 {
            for x in first[0]..last[0] + 1 {
                visit(self, [x, y], self.bucket([x, y]));
            }
        }
    }

    /// Tests two AABBs in one cell. To avoid duplicates, a pair counts only in the cell that
    /// contains the minimum corner of its intersection.
    fn overlap_in_cell(&self, a: Bounds, b: &GridEntry, cell: [i32; 2]) -> bool {
        let corner = [0, 1].map(|axis| a.min[axis].max(b.bounds.min[axis]));
        a.overlaps(b.bounds) && b.cell == cell && self.cell(corner) == cell
    }
}

impl Index for HashedGrid {
    fn fill(&mut self, boxes: &[Bounds]) {
        if self.starts.is_empty() {
            let widths: f32 = boxes.iter().map(|bounds| bounds.max[0] - bounds.min[0]).sum();
            self.cells_per_unit = boxes.len() as f32 / (widths * self.widths_per_cell);
        }
        let buckets = (2 * boxes.len()).next_power_of_two();
        self.shift = u32::BITS - buckets.ilog2();
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        for &bounds in boxes {
            self.for_cells(bounds, |grid, _, bucket| grid.starts[bucket] += 1);
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.entries.resize(end as usize, GridEntry::default());
        for (&bounds, id) in boxes.iter().zip(0..) {
            self.for_cells(bounds, |grid, cell, bucket| {
                grid.starts[bucket] -= 1;
                grid.entries[grid.starts[bucket] as usize] = GridEntry { bounds, cell, id };
            });
        }
    }

    fn query_each(
        &mut self,
        regions: impl Iterator<Item = (u32, Bounds)>,
        mut found: impl FnMut(u32, u32),
    ) {
        for (query_id, region) in regions {
            self.for_cells(region, |grid, cell, bucket| {
                let run =
                    &grid.entries[grid.starts[bucket] as usize..grid.starts[bucket + 1] as usize];
                run.iter()
                    .filter(|entry| grid.overlap_in_cell(region, entry, cell))
                    .for_each(|entry| found(query_id, entry.id));
            });
        }
    }

    fn pairs(&mut self, _: &[Bounds], mut found: impl FnMut(u32, u32)) {
        for (index, a) in self.entries.iter().enumerate() {
            let end = self.starts[self.bucket(a.cell) + 1] as usize;
            for b in &self.entries[index + 1..end] {
                if self.overlap_in_cell(a.bounds, b, a.cell) {
                    found(a.id, b.id);
                }
            }
        }
    }
}
