//! The fast path for an agent among full tiles: it is pushed out of the 3×3 cells around its target, in closed form.
//!
//! The result counts only if the agent is then clear of all eight cells by more than rounding, and has moved less than
//! its radius, so that its centre has crossed no wall. All other agents are left to a [`Mover`](kasuri::Mover).

use fearless_simd::prelude::*;
use kasuri::tiles::{BitRow, TileMap};
use kasuri::{Mask, Vec2};

use super::lanes::{load, load_ints};
use crate::bits::set_bits;

/// The largest radius, in tiles. A larger agent could step through a diagonal gap that is too narrow for it.
const MAX_RADIUS: f32 = 0.7;
/// The longest motion, in radii.
const MAX_MOTION: f32 = 0.9;
/// Up to this number of cells from the origin, rounding moves an edge by under an eighth of a cell.
const MAX_CELLS: f32 = (1 << 20) as f32;
/// A computed squared distance is off by at most 3 epsilons of its size, so this factor on the radius makes a test safe.
const SAFE: f32 = 1.0 + 4.0 * f32::EPSILON;
/// An agent is placed this far out, plus the rounding of its coordinates, so that it passes that test.
const CLEAR: f32 = 1.0 + 16.0 * f32::EPSILON;

/// The bits of a neighbourhood are its cells, row by row. The middle one is also set if any wall is not a full tile.
const MIDDLE: i32 = 1 << 4;

/// The cell that each agent last aimed at, and its neighbourhood. An agent seldom changes its cell.
pub(super) struct Neighbourhoods<'a> {
    pub(super) cells: [&'a mut [f32]; 2],
    pub(super) bits: &'a mut [i32],
}

#[derive(Clone, Copy)]
pub(super) struct Tiles<'a> {
    map: &'a TileMap,
    layers: Mask,
    size: Vec2,
    density: Vec2,
}

impl<'a> Tiles<'a> {
    pub(super) fn new(map: &'a TileMap, layers: Mask) -> Self {
        let size = map.tile_size();
        Self { map, layers, size, density: Vec2::new(size.x.recip(), size.y.recip()) }
    }

    #[inline(never)]
    fn neighbourhood(&self, [x, y]: [f32; 2]) -> i32 {
        let (origin, mut rows) = (self.map.origin().cell(0), [BitRow::default(); 3]);
        let first = |origin: i32, cell: f32| origin.checked_add(cell as i32 + 1)?.checked_sub(2);
        let Some(first) = first(origin.x, x).zip(first(origin.y, y)) else { return MIDDLE };
        self.map.bit_rows(first, 3, self.layers, &mut rows);
        match rows[0].partial | rows[1].partial | rows[2].partial {
            0 => (rows[0].full | rows[1].full << 3 | rows[2].full << 6) as i32,
            _ => MIDDLE,
        }
    }

    /// Slides the agents from the row `first` by their motions. Returns their positions, and the lanes in which those count.
    #[inline(always)]
    pub(super) fn slide<S: Simd>(
        &self,
        simd: S,
        [start_x, start_y, radius]: [S::f32s; 3],
        [motion_x, motion_y]: [S::f32s; 2],
        (cache, first): (&mut Neighbourhoods<'_>, usize),
    ) -> ([S::f32s; 2], S::mask32s) {
        let (x, y) = (start_x + motion_x, start_y + motion_y);
        let (column, row) = ((x * self.density.x).floor(), (y * self.density.y).floor());
        let (squared, longest) = (motion_x * motion_x + motion_y * motion_y, radius * MAX_MOTION);
        let is_eligible = radius.simd_le(MAX_RADIUS * self.size.x.min(self.size.y))
            & squared.simd_le(longest * longest)
            & column.abs().max(row.abs()).simd_lt(MAX_CELLS);
        let is_known = load(simd, cache.cells[0], first).simd_eq(column)
            & load(simd, cache.cells[1], first).simd_eq(row);
        for lane in set_bits((is_eligible & !is_known).to_bitmask()) {
            let cell = [column[lane], row[lane]];
            [cache.cells[0][first + lane], cache.cells[1][first + lane]] = cell;
            cache.bits[first + lane] = self.neighbourhood(cell);
        }
        let bits = load_ints(simd, cache.bits, first);

        // These round as the map's edges do.
        let (left, right) = (column * self.size.x, (column + 1.0) * self.size.x);
        let (top, bottom) = (row * self.size.y, (row + 1.0) * self.size.y);
        let reach = radius * CLEAR + (x.abs() + y.abs()) * (1.5 * f32::EPSILON);
        let x = is_open::<S>(bits, 3).select(x, x.max(left + reach));
        let x = is_open::<S>(bits, 5).select(x, x.min(right - reach));
        let y = is_open::<S>(bits, 1).select(y, y.max(top + reach));
        let y = is_open::<S>(bits, 7).select(y, y.min(bottom - reach));

        let (is_left, is_up) = ((x - left).simd_lt(right - x), (y - top).simd_lt(bottom - y));
        let (corner_x, corner_y) = (is_left.select(left, right), is_up.select(top, bottom));
        let in_row = is_up.select(bits, bits >> 6);
        let is_walled = !(is_left.select(in_row, in_row >> 2) & 1).simd_eq(0);
        let (dx, dy) = (x - corner_x, y - corner_y);
        let distance = (dx * dx + dy * dy).sqrt();
        let (touches, scale) = (is_walled & distance.simd_lt(reach), reach / distance);
        let x = touches.select(corner_x + dx * scale, x);
        let y = touches.select(corner_y + dy * scale, y);

        let (zero, safe) = (S::f32s::splat(simd, 0.0), (radius * SAFE) * (radius * SAFE));
        let across = [squared_gap::<S>(x - left), zero, squared_gap::<S>(right - x)];
        let down = [squared_gap::<S>(y - top), zero, squared_gap::<S>(bottom - y)];
        let (made_x, made_y) = (x - start_x, y - start_y);
        let mut counts = is_eligible & (made_x * made_x + made_y * made_y).simd_lt(radius * radius);
        for cell in 0..9 {
            counts &=
                is_open::<S>(bits, cell as i32) | (across[cell % 3] + down[cell / 3]).simd_ge(safe);
        }
        ([x, y], counts)
    }
}

#[inline(always)]
fn is_open<S: Simd>(bits: S::i32s, cell: i32) -> S::mask32s {
    (bits & (1 << cell)).simd_eq(0)
}

#[inline(always)]
fn squared_gap<S: Simd>(gap: S::f32s) -> S::f32s {
    gap.max(0.0) * gap.max(0.0)
}
