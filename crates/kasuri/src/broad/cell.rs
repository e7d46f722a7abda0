//! Choosing a grid's cell size from a sample of the objects.
//!
//! The best cell is the largest that is not crowded with objects far smaller than itself: it takes
//! the most objects at the least waste. The choice needs no history, so a scene that changes
//! completely from one frame to the next costs no more.

use super::Extent;
use crate::math::Vec2;
use crate::memory::{fetch_all, lengthen, make_room};
use crate::shape::Aabb;

/// The sample has this many times the square root of the objects. If each object shares its cell
/// with one other, half the square of this many sampled objects meet a sampled one.
const SAMPLE_FACTOR: usize = 4;
/// More meetings than this mean that the cells are crowded.
const CROWDED: usize = 8;
/// Room for objects a little larger than any in the sample.
const HEADROOM: f32 = 1.03;
/// Adding this rounds a number below 2^22 to a whole one, which is then in the low bits.
const ROUNDER: f32 = (3 << 22) as f32;

fn sample_len(objects: usize) -> usize {
    (SAMPLE_FACTOR * objects.isqrt()).min(objects)
}

#[derive(Clone, Copy, Debug)]
struct Sampled {
    center: Vec2,
    size: Vec2,
}

#[derive(Debug, Default)]
pub(super) struct CellChooser {
    sample: Vec<Sampled>,
    /// The sample's ids, and later fingerprints of the cells that it has been seen in.
    seen: Vec<u32>,
}

impl CellChooser {
    pub(super) fn reserve(&mut self, objects: usize) {
        make_room(&mut self.sample, sample_len(objects));
        lengthen(&mut self.seen, 4 * sample_len(objects));
    }

    /// A cell of at least `least` that takes some of the members, which must not be empty.
    pub(super) fn choose(&mut self, extents: &[Extent], members: &[u32], least: Vec2) -> Vec2 {
        self.take_sample(extents, members);
        self.shrink((self.largest() * HEADROOM).max(least), least)
    }

    /// The same, but as coarse as the members' spacing allows, for visitors of unknown size.
    pub(super) fn choose_coarse(&mut self, extents: &[Extent], members: &[u32]) -> Vec2 {
        self.take_sample(extents, members);
        let spread =
            Aabb::around(self.sample[0].center, self.sample.iter().map(|object| object.center));
        self.shrink(
            (self.largest() * HEADROOM).max(Vec2::splat((spread.max - spread.min).greater())),
            Vec2::ZERO,
        )
    }

    /// Halves a cell until it is not crowded.
    fn shrink(&mut self, mut cell: Vec2, least: Vec2) -> Vec2 {
        let whole = cell;
        loop {
            let before = cell;
            for halving in [Vec2::new(0.5, 1.0), Vec2::new(1.0, 0.5)] {
                let finer = Vec2::new(cell.x * halving.x, cell.y * halving.y);
                if least.all_le(finer) && self.crowded(cell, finer) {
                    cell = finer;
                }
            }
            if cell == before {
                break;
            }
        }
        if cell == whole {
            return cell;
        }
        // Objects that nearly fill the cell may be dense, and then a snug cell spares tests.
        self.sample.retain(|object| object.size.all_le(cell));
        let snug = (self.largest() * HEADROOM).max(least);
        let tighten = |cell: f32, snug: f32| if snug > 0.5 * cell { snug } else { cell };
        Vec2::new(tighten(cell.x, snug.x), tighten(cell.y, snug.y))
    }

    fn take_sample(&mut self, extents: &[Extent], members: &[u32]) {
        let ids = &mut self.seen[..sample_len(members.len())];
        pick_distinct(members.len(), ids);
        // Building the grid is about to read all the members anyway.
        fetch_all(members);
        ids.iter_mut().for_each(|id| *id = members[*id as usize]);
        let sampled = ids.iter().map(|&id| extents[id as usize]);
        self.sample.clear();
        self.sample
            .extend(sampled.map(|extent| Sampled { center: extent.center(), size: extent.size() }));
    }

    fn largest(&self) -> Vec2 {
        self.sample.iter().fold(Vec2::ZERO, |largest, object| largest.max(object.size))
    }

    /// Whether the objects that would also fit `finer` crowd cells of the size `cell`.
    fn crowded(&mut self, cell: Vec2, finer: Vec2) -> bool {
        let seen = &mut self.seen[..4 * self.sample.len()];
        seen.fill(0);
        let (per_x, per_y) = (cell.x.recip(), cell.y.recip());
        let mut meetings = 0;
        self.sample.iter().filter(|object| object.size.all_le(finer)).any(|object| {
            let column = (object.center.x * per_x + ROUNDER).to_bits();
            let row = (object.center.y * per_y + ROUNDER).to_bits();
            let hash =
                (u64::from(column) << 32 | u64::from(row)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let print = (hash >> 32) as u32;
            let place = ((u64::from(print) * seen.len() as u64) >> 32) as usize;
            meetings += usize::from(std::mem::replace(&mut seen[place], print) == print);
            meetings > CROWDED
        })
    }
}

/// Fills `picks` with distinct numbers below `len`, in a fixed order that looks random. A regular
/// stride would miss clumps of objects that were made one after another.
fn pick_distinct(len: usize, picks: &mut [u32]) {
    let mask = len.next_power_of_two() as u32 - 1;
    let half_bits = mask.count_ones().div_ceil(2).max(1);
    let shuffle = |number: u32| {
        let spread = number.wrapping_mul(0x9e37_79b1) & mask;
        spread ^ spread >> half_bits
    };
    let (mut taken, mut number) = (0, 0);
    while let Some(pick) = picks.get_mut(taken) {
        *pick = shuffle(shuffle(number));
        taken += usize::from((*pick as usize) < len);
        number += 1;
    }
}
