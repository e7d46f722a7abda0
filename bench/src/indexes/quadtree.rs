//! The baseline linear quadtree.

use std::time::Instant;

use super::{Bounds, Index};
use crate::harness::TIME_LIMIT;

#[derive(Clone, Copy)]
struct QuadtreeEntry {
    /// The Morton codes of the first and the last leaf cell inside the entry's cell.
    first: u32,
    last: u32,
    bounds: Bounds,
    id: u32,
}

/// The classic linear quadtree. Each AABB is stored in the smallest cell that contains it, and is
/// tested against the AABBs of that cell and of its ancestors.
#[derive(Default)]
pub struct ClassicQuadtree {
    area: Bounds,
    /// The entries, in depth-first order.
    entries: Vec<QuadtreeEntry>,
    ancestors: Vec<QuadtreeEntry>,
}

const LEVELS: u32 = 15;

fn spread_bits(coordinate: u32) -> u32 {
    let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
    steps.into_iter().fold(coordinate, |bits, (shift, mask)| (bits | bits << shift) & mask)
}

impl ClassicQuadtree {
    fn entry(&self, bounds: Bounds, id: u32) -> QuadtreeEntry {
        let code = |point: [f32; 2]| {
            let cell = |axis: usize| {
                let fraction = (point[axis] - self.area.min[axis])
                    / (self.area.max[axis] - self.area.min[axis]);
                ((fraction * (1 << LEVELS) as f32) as u32).min((1 << LEVELS) - 1)
            };
            spread_bits(cell(0)) | spread_bits(cell(1)) << 1
        };
        let (min, max) = (code(bounds.min), code(bounds.max));
        let low_mask = (1 << (u32::BITS - (min ^ max).leading_zeros()).next_multiple_of(2)) - 1;
        QuadtreeEntry { first: min & !low_mask, last: min | low_mask, bounds, id }
    }
}

impl Index for ClassicQuadtree {
    fn fill(&mut self, boxes: &[Bounds]) {
        self.area = boxes.iter().fold(boxes[0], |area, bounds| Bounds {
            min: [0, 1].map(|axis| area.min[axis].min(bounds.min[axis])),
            max: [0, 1].map(|axis| area.max[axis].max(bounds.max[axis])),
        });
        let mut entries = std::mem::take(&mut self.entries);
        entries.clear();
        entries.extend(boxes.iter().zip(0..).map(|(&bounds, id)| self.entry(bounds, id)));
        entries.sort_unstable_by_key(|entry| u64::from(entry.first) << 32 | u64::from(!entry.last));
        self.entries = entries;
    }

    fn query_each(
        &mut self,
        regions: impl Iterator<Item = (u32, Bounds)>,
        mut found: impl FnMut(u32, u32),
    ) {
        for (query_id, region) in regions {
            let query = self.entry(region, query_id);
            let from = |first: u32, last: u32| {
                &self.entries[self
                    .entries
                    .partition_point(|entry| (entry.first, !entry.last) < (first, !last))..]
            };
            let within =
                from(query.first, query.last).iter().take_while(|entry| entry.first <= query.last);
            let sizes = (0..=LEVELS)
                .map(|level| (1 << (2 * level)) - 1)
                .filter(|&low_mask| low_mask > query.last - query.first);
            let in_ancestors = sizes.flat_map(|low_mask| {
                let cell = (query.first & !low_mask, query.first | low_mask);
                from(cell.0, cell.1)
                    .iter()
                    .take_while(move |entry| (entry.first, entry.last) == cell)
            });
            within
                .chain(in_ancestors)
                .filter(|entry| entry.bounds.overlaps(region))
                .for_each(|entry| found(query_id, entry.id));
        }
    }

    fn pairs(&mut self, _: &[Bounds], mut found: impl FnMut(u32, u32)) {
        let start = Instant::now();
        self.ancestors.clear();
        for (index, &entry) in self.entries.iter().enumerate() {
            if index % 1024 == 0 && start.elapsed() > TIME_LIMIT {
                return;
            }
            while self.ancestors.pop_if(|ancestor| ancestor.last < entry.first).is_some() {}
            for ancestor in
                self.ancestors.iter().filter(|ancestor| ancestor.bounds.overlaps(entry.bounds))
            {
                found(ancestor.id, entry.id);
            }
            self.ancestors.push(entry);
        }
    }
}
