//! Chooses a grid's cell size from a random sample of the objects.
//!
//! The best cell is the largest that is not crowded with objects far smaller than itself. Most spatial
//! hashes ask the user for a cell size, or adapt it over several frames. Sampling needs neither, so a
//! scene that changes completely between frames costs no more.

use crate::broad_phase::PackedAabb;
use crate::math::Vec2;
use crate::shape::Aabb;
use crate::util::buffers::{grow_scratch, prefetch_slice, reserve_total};

/// The sample has k·√n of the n objects, and this is k. With one neighbour in each cell, about k²/2
/// samples share a cell with another sample (the birthday problem).
const SAMPLE_FACTOR: usize = 4;
/// With more sample collisions than k²/2, the cells are too large.
const MAX_COLLISIONS: usize = 8;
/// Extra size for objects that are slightly larger than any in the sample.
const HEADROOM: f32 = 1.03;
/// Adding this rounds a number below 2^22 to an integer, which is then in the float's low bits.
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
pub(crate) struct CellChooser {
    sample: Vec<Sampled>,
    /// First the ids of the sample, and later a hash table of the cells that it occupies.
    seen: Vec<u32>,
}

impl CellChooser {
    pub(crate) fn reserve(&mut self, objects: usize) {
        reserve_total(&mut self.sample, sample_len(objects));
        grow_scratch(&mut self.seen, 4 * sample_len(objects));
    }

    /// A cell of at least `min_cell` into which some of the objects fit. There must be at least one
    /// object.
    pub(crate) fn choose(&mut self, aabbs: &[PackedAabb], members: &[u32], min_cell: Vec2) -> Vec2 {
        self.take_sample(aabbs, members);
        self.shrink((self.largest() * HEADROOM).max(min_cell), min_cell)
    }

    /// The coarsest cell that the objects' spacing allows, for queries of unknown size.
    pub(crate) fn choose_coarse(&mut self, aabbs: &[PackedAabb], members: &[u32]) -> Vec2 {
        self.take_sample(aabbs, members);
        let spread =
            Aabb::around(self.sample[0].center, self.sample.iter().map(|object| object.center));
        self.shrink(
            (self.largest() * HEADROOM).max(Vec2::splat((spread.max - spread.min).max_element())),
            Vec2::ZERO,
        )
    }

    /// The median y of a few objects of the last sample.
    pub(crate) fn typical_y(&self) -> f32 {
        let mut few: [f32; 5] =
            std::array::from_fn(|index| self.sample.get(index).map_or(0.0, |it| it.center.y));
        few.sort_unstable_by(f32::total_cmp);
        few[2]
    }

    /// Halves a cell until it is not crowded.
    fn shrink(&mut self, mut cell: Vec2, min_cell: Vec2) -> Vec2 {
        let whole = cell;
        loop {
            let before = cell;
            for halving in [Vec2::new(0.5, 1.0), Vec2::new(1.0, 0.5)] {
                let finer = Vec2::new(cell.x * halving.x, cell.y * halving.y);
                if min_cell.all_le(finer) && self.crowded(cell, finer) {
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
        // Objects that nearly fill the cell may be dense, and then a tight cell saves tests.
        self.sample.retain(|object| object.size.all_le(cell));
        let tight = (self.largest() * HEADROOM).max(min_cell);
        let tighten = |cell: f32, tight: f32| if tight > 0.5 * cell { tight } else { cell };
        Vec2::new(tighten(cell.x, tight.x), tighten(cell.y, tight.y))
    }

    fn take_sample(&mut self, aabbs: &[PackedAabb], members: &[u32]) {
        debug_assert!(!members.is_empty());
        let ids = &mut self.seen[..sample_len(members.len())];
        pick_distinct(members.len(), ids);
        // Building the grid is about to read all of these ids anyway.
        prefetch_slice(members);
        ids.iter_mut().for_each(|id| *id = members[*id as usize]);
        let sampled = ids.iter().map(|&id| aabbs[id as usize]);
        self.sample.clear();
        self.sample
            .extend(sampled.map(|packed| Sampled { center: packed.center(), size: packed.size() }));
    }

    fn largest(&self) -> Vec2 {
        self.sample.iter().fold(Vec2::ZERO, |largest, object| largest.max(object.size))
    }

    /// Whether cells of the size `cell` are crowded with objects that would also fit into `finer`.
    fn crowded(&mut self, cell: Vec2, finer: Vec2) -> bool {
        let seen = &mut self.seen[..4 * self.sample.len()];
        seen.fill(0);
        let (per_x, per_y) = (cell.x.recip(), cell.y.recip());
        let mut collisions = 0;
        self.sample.iter().filter(|object| object.size.all_le(finer)).any(|object| {
            let column = (object.center.x * per_x + ROUNDER).to_bits();
            let row = (object.center.y * per_y + ROUNDER).to_bits();
            let hash =
                (u64::from(column) << 32 | u64::from(row)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let fingerprint = (hash >> 32) as u32;
            let slot = ((u64::from(fingerprint) * seen.len() as u64) >> 32) as usize;
            collisions +=
                usize::from(std::mem::replace(&mut seen[slot], fingerprint) == fingerprint);
            collisions > MAX_COLLISIONS
        })
    }
}

/// Fills `picks` with distinct numbers below `len`, in a fixed pseudo-random order. A regular stride
/// would miss clusters of objects that were created one after another.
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
