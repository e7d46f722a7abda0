//! A spatial hash of the inactive colliders, so that activating some costs nothing for the others.
//!
//! Each collider is in one cell, on the level whose cells are at least as large as itself. A bucket is
//! a circular doubly linked list through its head, so a collider can be removed without knowing its
//! bucket.

use crate::broad_phase::PackedAabb;
use crate::shape::Aabb;
use crate::util::bits::set_bits;
use crate::util::buffers::{copy_into, reserve_total};
use crate::util::hash::mix_bits;

const COLLIDERS_PER_BUCKET: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct InactiveGrid {
    /// The previous and next node of each list node. The heads come first, and then the colliders.
    links: Vec<[u32; 2]>,
    heads: usize,
    /// The size of the smallest cells. Each level doubles it.
    side: f64,
    /// A bit for each level that has been used.
    levels: u64,
}

impl InactiveGrid {
    pub(crate) fn has_room(&self, slots: usize) -> bool {
        self.heads > 0 && self.heads + slots <= self.links.len()
    }

    /// Empties the grid, and reserves memory for more than `slots` colliders.
    pub(crate) fn reset(&mut self, slots: usize, side: f32) {
        let slots = slots + slots / 4;
        (self.heads, self.side, self.levels) =
            ((slots / COLLIDERS_PER_BUCKET).next_power_of_two(), f64::from(side).max(1e-6), 0);
        self.links.clear();
        reserve_total(&mut self.links, self.heads + slots);
        self.links.extend((0..(self.heads + slots) as u32).map(|node| [node; 2]));
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        copy_into(&mut self.links, &source.links);
        (self.heads, self.side, self.levels) = (source.heads, source.side, source.levels);
    }

    fn cell(&self, level: usize, at: f32) -> i64 {
        (f64::from(at) / (self.side * (1_u64 << level) as f64)).floor() as i64
    }

    fn head(&self, level: usize, x: i64, y: i64) -> usize {
        mix_bits(mix_bits((x << 6 | level as i64) as u64) ^ y as u64) as usize & (self.heads - 1)
    }

    pub(crate) fn add(&mut self, id: u32, packed: PackedAabb) {
        let (min, max) = packed.corners();
        let sides = (f64::from((max - min).max_element().next_up()) / self.side).ceil() as u64;
        let level = sides.next_power_of_two().ilog2() as usize;
        self.levels |= 1 << level;
        let (head, own) = (
            self.head(level, self.cell(level, min.x), self.cell(level, min.y)),
            self.heads + id as usize,
        );
        let after = std::mem::replace(&mut self.links[head][1], own as u32);
        (self.links[own], self.links[after as usize][0]) = ([head as u32, after], own as u32);
    }

    pub(crate) fn remove(&mut self, id: u32) {
        let [before, after] = self.links[self.heads + id as usize];
        (self.links[before as usize][1], self.links[after as usize][0]) = (after, before);
    }

    /// Removes each collider near a region for which `wakes` returns true.
    pub(crate) fn take(&mut self, region: Aabb, mut wakes: impl FnMut(u32) -> bool) {
        for level in set_bits(self.levels) {
            let [first_x, first_y] = region.min.to_array().map(|at| self.cell(level, at) - 1);
            let [last_x, last_y] = region.max.to_array().map(|at| self.cell(level, at));
            if (last_x - first_x + 1).saturating_mul(last_y - first_y + 1) > self.heads as i64 {
                return (0..self.heads).for_each(|head| self.take_from(head, &mut wakes));
            }
            for (x, y) in (first_y..=last_y).flat_map(|y| (first_x..=last_x).map(move |x| (x, y))) {
                self.take_from(self.head(level, x, y), &mut wakes);
            }
        }
    }

    /// The colliders in all buckets.
    #[cfg(feature = "inspect")]
    pub(super) fn ids(&self) -> Vec<u32> {
        let bucket = |head: usize| {
            let next = |&node: &usize| Some(self.links[node][1] as usize);
            std::iter::successors(Some(head), next).skip(1).take_while(move |&node| node != head)
        };
        (0..self.heads).flat_map(bucket).map(|node| (node - self.heads) as u32).collect()
    }

    fn take_from(&mut self, head: usize, wakes: &mut impl FnMut(u32) -> bool) {
        let mut node = self.links[head][1] as usize;
        while node != head {
            let id = (node - self.heads) as u32;
            node = self.links[node][1] as usize;
            if wakes(id) {
                self.remove(id);
            }
        }
    }
}
