//! Sorts objects along a Hilbert curve, so that objects that are adjacent in the list are close in
//! space.

use fearless_simd::Level;

use super::node::{BvhItem, CHILDREN, NOWHERE};
use crate::broad_phase::sort::sort_by_digit;
use crate::broad_phase::{IdPair, PackedAabb, pair_of, split_pair};
use crate::shape::Aabb;

/// Below this number of objects, a comparison sort is faster than a radix sort.
const MIN_RADIX_OBJECTS: usize = 64;
/// The number of bits of a cell's coordinate.
const AXIS_BITS: u32 = 12;
/// The radix sort tells apart about this number of cells for each object.
const CELLS_EACH: usize = 8;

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
    for shift in [8, 4, 0] {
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
    let scale = ((1 << AXIS_BITS) - 1) as f32 / (max - min).max_element();
    if keyed.len() <= CHILDREN || !scale.is_finite() {
        return;
    }
    let spare = &mut spare[..keyed.len()];
    for (coded, &keyed) in spare.iter_mut().zip(&*keyed) {
        let cell = (center(keyed) - min) * scale;
        *coded = pair_of(hilbert(cell.x as u16, cell.y as u16), item_of(keyed).0);
    }
    let mut unsorted_bits = 32;
    if keyed.len() < MIN_RADIX_OBJECTS {
        keyed.copy_from_slice(spare);
        keyed.sort_unstable();
    } else {
        let digit_bits = (CELLS_EACH * keyed.len()).ilog2().div_ceil(2).min(AXIS_BITS);
        unsorted_bits += 2 * (AXIS_BITS - digit_bits);
        sort_two_digits(level, [spare, keyed], unsorted_bits, digit_bits);
        keyed.copy_from_slice(spare);
    }
    // A distant outlier squeezes the other objects into a few cells, so those are sorted again within
    // their own bounds.
    let mut first = 0;
    while let Some(last) = keyed.get(first + CHILDREN) {
        let is_in_cell = |other: &IdPair| (other ^ keyed[first]) >> unsorted_bits == 0;
        let len = if is_in_cell(last) { keyed[first..].partition_point(is_in_cell) } else { 1 };
        if len > CHILDREN {
            sort(level, aabbs, &mut keyed[first..first + len], spare);
        }
        first += len;
    }
}

/// Sorts `coded` by two digits above `shift`. It is not inlined, so that its counters are not on the stack of a recursion.
#[inline(never)]
fn sort_two_digits(
    level: Level,
    [mut coded, mut spare]: [&mut [IdPair]; 2],
    shift: u32,
    digit_bits: u32,
) {
    let counters = &mut [0; 1 << AXIS_BITS][..1 << digit_bits];
    for shift in [shift, shift + digit_bits] {
        sort_by_digit(level, coded, spare, counters, |coded| {
            (coded >> shift) as usize & ((1 << digit_bits) - 1)
        });
        (coded, spare) = (spare, coded);
    }
}

#[cfg(test)]
mod tests {
    use super::hilbert;

    #[test]
    fn the_curve_steps_from_each_cell_to_a_neighbour() {
        let mut cells: Vec<(u16, u16)> =
            (0..256).flat_map(|x| (0..256).map(move |y| (x + 0x200, y + 0xb00))).collect();
        cells.sort_by_key(|&(x, y)| hilbert(x, y));
        assert!(
            cells
                .windows(2)
                .all(|step| step[0].0.abs_diff(step[1].0) + step[0].1.abs_diff(step[1].1) == 1)
        );
    }
}
