//! Sorts objects along a Hilbert curve, so that objects that are adjacent in the list are close in
//! space.

use fearless_simd::{Level, dispatch};

use super::node::{BvhItem, CHILDREN, NOWHERE};
use crate::broad_phase::sort::sort_by_digit;
use crate::broad_phase::{IdPair, PackedAabb, pair_of, split_pair};
use crate::shape::Aabb;

/// Below this number of objects, a comparison sort is faster than a radix sort.
const MIN_RADIX_OBJECTS: usize = 512;
const DIGIT_BITS: u32 = 11;

/// A state table for the curve. The index is its orientation and four bits each of x and y. The value
/// is the next orientation and eight bits of the Hilbert index.
const HILBERT_STATES: [u16; 1024] = {
    let (mut steps, mut input) = ([0; 1024], 0);
    while input < steps.len() {
        let (mut swapped, mut flipped, mut code, mut bit) = (input >> 8 & 1, input >> 9, 0, 4);
        while bit > 0 {
            bit -= 1;
            let (x, y) = ((input >> (4 + bit) & 1) ^ flipped, (input >> bit & 1) ^ flipped);
            let (x, y) = if swapped == 1 { (y, x) } else { (x, y) };
            code = code << 2 | (3 * x) ^ y;
            if y == 0 {
                (swapped, flipped) = (swapped ^ 1, flipped ^ x);
            }
        }
        steps[input] = (flipped << 9 | swapped << 8 | code) as u16;
        input += 1;
    }
    steps
};

#[inline]
fn hilbert(x: u16, y: u16) -> u32 {
    let (mut code, mut step) = (0, 0);
    for shift in [12, 8, 4, 0] {
        step = HILBERT_STATES[usize::from(step & 0x300 | (x >> shift & 15) << 4 | y >> shift & 15)];
        code = code << 8 | u32::from(step & 0xff);
    }
    code
}

/// The item in the low half of a sort key.
#[inline]
pub(super) fn item_of(keyed: IdPair) -> BvhItem {
    BvhItem(split_pair(keyed).1)
}

/// Sorts keys by the positions of their items. `spare` must be at least as long.
pub(super) fn sort(level: Level, aabbs: &[PackedAabb], keyed: &mut [IdPair], spare: &mut [IdPair]) {
    let center = |keyed: IdPair| aabbs[item_of(keyed).id() as usize].center();
    let Aabb { min, max } = keyed.iter().copied().map(center).fold(NOWHERE, Aabb::including);
    let scale = f32::from(u16::MAX) / (max - min).max_element();
    if keyed.len() <= CHILDREN || !scale.is_finite() {
        return;
    }
    let spare = &mut spare[..keyed.len()];
    for (coded, &keyed) in spare.iter_mut().zip(&*keyed) {
        let cell = (center(keyed) - min) * scale;
        *coded = pair_of(hilbert(cell.x as u16, cell.y as u16), item_of(keyed).0);
    }
    if keyed.len() < MIN_RADIX_OBJECTS {
        keyed.copy_from_slice(spare);
        keyed.sort_unstable();
    } else {
        let (mut counters, mut from, mut to) = ([0; 1 << DIGIT_BITS], &mut *spare, &mut *keyed);
        for shift in [32, 32 + DIGIT_BITS, 32 + 2 * DIGIT_BITS] {
            let digit = |coded: IdPair| (coded >> shift) as usize % (1 << DIGIT_BITS);
            dispatch!(level, simd => sort_by_digit(simd, from, to, &mut counters, digit));
            (from, to) = (to, from);
        }
    }
    // A distant outlier squeezes the other objects into a few cells, so those are sorted again within
    // their own bounds.
    for cell in keyed.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|cell| cell.len() > CHILDREN) {
        sort(level, aabbs, cell, spare);
    }
}

#[cfg(test)]
mod tests {
    use super::hilbert;

    #[test]
    fn the_curve_steps_from_each_cell_to_a_neighbour() {
        let mut cells: Vec<(u16, u16)> =
            (0..256).flat_map(|x| (0..256).map(move |y| (x + 0x1200, y + 0xab00))).collect();
        cells.sort_by_key(|&(x, y)| hilbert(x, y));
        assert!(
            cells
                .windows(2)
                .all(|step| step[0].0.abs_diff(step[1].0) + step[0].1.abs_diff(step[1].1) == 1)
        );
    }
}
