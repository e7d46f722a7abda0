use std::time::Instant;

use super::{Bounds, Index};
use crate::race::TIME_LIMIT;

#[derive(Clone, Copy)]
struct Entry {
    /// The Morton codes of the first and last finest cell in the entry's cell.
    first: u32,
    last: u32,
    bounds: Bounds,
    id: u32,
}

/// The classic linear quadtree: each box is filed under the smallest cell that holds it, and is
/// tested against the boxes of that cell and of all cells above it.
#[derive(Default)]
pub struct ClassicQuadtree {
    area: Bounds,
    /// In depth-first order.
    entries: Vec<Entry>,
    above: Vec<Entry>,
}

const LEVELS: u32 = 15;

fn spread(coordinate: u32) -> u32 {
    let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
    steps.into_iter().fold(coordinate, |bits, (shift, mask)| (bits | bits << shift) & mask)
}

impl ClassicQuadtree {
    fn entry(&self, bounds: Bounds, id: u32) -> Entry {
        let code = |point: [f32; 2]| {
            let cell = |axis: usize| {
                let share = (point[axis] - self.area.min[axis])
                    / (self.area.max[axis] - self.area.min[axis]);
                ((share * (1 << LEVELS) as f32) as u32).min((1 << LEVELS) - 1)
            };
            spread(cell(0)) | spread(cell(1)) << 1
        };
        let (min, max) = (code(bounds.min), code(bounds.max));
        let below = (1 << (u32::BITS - (min ^ max).leading_zeros()).next_multiple_of(2)) - 1;
        Entry { first: min & !below, last: min | below, bounds, id }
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
        for (asker, region) in regions {
            let own = self.entry(region, asker);
            let from = |first: u32, last: u32| {
                &self.entries[self
                    .entries
                    .partition_point(|entry| (entry.first, !entry.last) < (first, !last))..]
            };
            let within =
                from(own.first, own.last).iter().take_while(|entry| entry.first <= own.last);
            let sizes = (0..=LEVELS)
                .map(|level| (1 << (2 * level)) - 1)
                .filter(|&below| below > own.last - own.first);
            let above = sizes.flat_map(|below| {
                let cell = (own.first & !below, own.first | below);
                from(cell.0, cell.1)
                    .iter()
                    .take_while(move |entry| (entry.first, entry.last) == cell)
            });
            within
                .chain(above)
                .filter(|entry| entry.bounds.meets(region))
                .for_each(|entry| found(asker, entry.id));
        }
    }

    fn pairs(&mut self, _: &[Bounds], mut found: impl FnMut(u32, u32)) {
        let start = Instant::now();
        self.above.clear();
        for (index, &entry) in self.entries.iter().enumerate() {
            if index % 1024 == 0 && start.elapsed() > TIME_LIMIT {
                return;
            }
            while self.above.pop_if(|above| above.last < entry.first).is_some() {}
            for above in self.above.iter().filter(|above| above.bounds.meets(entry.bounds)) {
                found(above.id, entry.id);
            }
            self.above.push(entry);
        }
    }
}
