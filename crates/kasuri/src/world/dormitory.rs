//! The sleeping colliders, filed by place, so that waking some costs nothing for the others.
//!
//! Each is in one square of a hashed grid whose squares are at least as large as itself. The members
//! of a bucket form a ring through its head, so that one can leave without knowing where it is.

use crate::broad::Extent;
use crate::math::bits::ones;
use crate::math::hash::scrambled;
use crate::memory::{copy_into, make_room};
use crate::shape::Aabb;

const COLLIDERS_PER_BUCKET: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Dormitory {
    /// The places before and after each place. The heads come first, and then the colliders.
    links: Vec<[u32; 2]>,
    heads: usize,
    /// The side of the smallest squares. Each level doubles it.
    side: f64,
    /// A bit for each level that has been used.
    levels: u64,
}

impl Dormitory {
    pub(super) fn has_room(&self, slots: usize) -> bool {
        self.heads > 0 && self.heads + slots <= self.links.len()
    }

    /// Empties it, and makes room for more than `slots`.
    pub(super) fn reset(&mut self, slots: usize, side: f32) {
        let slots = slots + slots / 4;
        (self.heads, self.side, self.levels) =
            ((slots / COLLIDERS_PER_BUCKET).next_power_of_two(), f64::from(side).max(1e-6), 0);
        self.links.clear();
        make_room(&mut self.links, self.heads + slots);
        self.links.extend((0..(self.heads + slots) as u32).map(|place| [place; 2]));
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        copy_into(&mut self.links, &source.links);
        (self.heads, self.side, self.levels) = (source.heads, source.side, source.levels);
    }

    fn square(&self, level: usize, at: f32) -> i64 {
        (f64::from(at) / (self.side * (1_u64 << level) as f64)).floor() as i64
    }

    fn head(&self, level: usize, x: i64, y: i64) -> usize {
        scrambled(scrambled((x << 6 | level as i64) as u64) ^ y as u64) as usize & (self.heads - 1)
    }

    pub(super) fn add(&mut self, id: u32, extent: Extent) {
        let (min, max) = extent.corners();
        let sides = (f64::from((max - min).greater().next_up()) / self.side).ceil() as u64;
        let level = sides.next_power_of_two().ilog2() as usize;
        self.levels |= 1 << level;
        let (head, own) = (
            self.head(level, self.square(level, min.x), self.square(level, min.y)),
            self.heads + id as usize,
        );
        let after = std::mem::replace(&mut self.links[head][1], own as u32);
        (self.links[own], self.links[after as usize][0]) = ([head as u32, after], own as u32);
    }

    pub(super) fn remove(&mut self, id: u32) {
        let [before, after] = self.links[self.heads + id as usize];
        (self.links[before as usize][1], self.links[after as usize][0]) = (after, before);
    }

    /// Takes out each collider near a region for which `wakes` is true.
    pub(super) fn take(&mut self, region: Aabb, mut wakes: impl FnMut(u32) -> bool) {
        for level in ones(self.levels) {
            let [first_x, first_y] = region.min.to_array().map(|at| self.square(level, at) - 1);
            let [last_x, last_y] = region.max.to_array().map(|at| self.square(level, at));
            if (last_x - first_x + 1).saturating_mul(last_y - first_y + 1) > self.heads as i64 {
                return (0..self.heads).for_each(|head| self.take_from(head, &mut wakes));
            }
            for (x, y) in (first_y..=last_y).flat_map(|y| (first_x..=last_x).map(move |x| (x, y))) {
                self.take_from(self.head(level, x, y), &mut wakes);
            }
        }
    }

    fn take_from(&mut self, head: usize, wakes: &mut impl FnMut(u32) -> bool) {
        let mut place = self.links[head][1] as usize;
        while place != head {
            let id = (place - self.heads) as u32;
            place = self.links[place][1] as usize;
            if wakes(id) {
                self.remove(id);
            }
        }
    }
}
