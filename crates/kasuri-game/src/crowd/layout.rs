//! The cells of the crowd's grid, and the key of each.
//!
//! Agents of similar size share a *level*, whose cells are as wide as its largest agent. Keys count the cells row by
//! row, and level after level, with an empty column and row between. So the 3×3 cells around a key are three ranges.
//!
//! A crowd may be spread over any distance, so the grid is *folded* like a map of paper: column `FOLD` lies on column
//! `FOLD - 1`, and so on. Neighbours stay neighbours, and far agents that share a cell only cost a test.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use kasuri::{Aabb, Vec2};

pub(super) const MAX_LEVELS: usize = 6;
/// With six levels, the keys fit in 31 bits.
const FOLD: i32 = 1 << 14;
/// Cells further from the origin count as this one, so that differences fit in 31 bits.
const MAX_CELL: f32 = (1 << 29) as f32;
/// Radii are counted in bins of a quarter octave, by the leading bits of their `f32`.
const BIN_SHIFT: u32 = 21;
/// The bins in a level, whose radii then differ by a factor of at most [`MAX_RATIO`].
const LEVEL_BINS: usize = 5;
const MAX_RATIO: f32 = 2.5;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GridLevel {
    /// The level has the agents up to this radius that are in no earlier level.
    pub(super) max_radius: f32,
    density: f32,
    first_cell: [i32; 2],
    last_cell: [i32; 2],
    pub(super) first_key: i32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Layout {
    levels: [GridLevel; MAX_LEVELS],
    count: usize,
    /// The difference between the keys of two rows.
    pub(super) stride: i32,
    /// All keys are below this.
    pub(super) end_key: i32,
}

impl Layout {
    pub(super) fn new(centers: Aabb, [smallest, largest]: [f32; 2], radii: &[f32]) -> Self {
        let mut max_radii = [0.0; MAX_LEVELS];
        match largest <= MAX_RATIO * smallest {
            true => max_radii[0] = largest,
            false => max_radii = split_sizes(radii),
        }
        let mut layout = Self::default();
        for max_radius in max_radii.into_iter().filter(|&radius| radius > 0.0) {
            let mut level =
                GridLevel { max_radius, density: 0.5 / max_radius, ..Default::default() };
            [level.first_cell, level.last_cell] =
                [centers.min, centers.max].map(|at| level.cell(at));
            let [columns, rows] =
                [0, 1].map(|axis| (level.last_cell[axis] - level.first_cell[axis] + 1).min(FOLD));
            // The first level has the most columns, but for one that rounding may add to a later one.
            layout.stride = if layout.count == 0 { columns + 2 } else { layout.stride };
            level.first_key = layout.end_key;
            layout.end_key += (rows + 1) * layout.stride;
            layout.levels[layout.count] = level;
            layout.count += 1;
        }
        layout
    }

    #[inline]
    pub(super) fn levels(&self) -> &[GridLevel] {
        &self.levels[..self.count]
    }

    #[inline(always)]
    pub(super) fn keys<S: Simd>(&self, simd: S, [x, y, radius]: [S::f32s; 3]) -> S::i32s {
        let mut keys = S::i32s::splat(simd, 0);
        for level in self.levels().iter().rev() {
            let column = level.folded_cells(simd, x, 0);
            let key = level.folded_cells(simd, y, 1) * self.stride + column + level.first_key;
            keys = radius.simd_le(level.max_radius).select(key, keys);
        }
        keys
    }

    /// The keys of a level's cells that hold all centres in a region, row by row.
    #[inline]
    pub(super) fn rows(
        &self,
        level: &GridLevel,
        region: Aabb,
    ) -> impl Iterator<Item = RangeInclusive<i32>> + use<> {
        let [low, high] = [region.min, region.max].map(|at| level.cell(at));
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            let (first, last) = (level.first_cell[axis], level.last_cell[axis]);
            folded_range(low[axis].max(first) - first, high[axis].min(last) - first)
        });
        let (stride, first_key) = (self.stride, level.first_key);
        let rows = top..if left <= right { bottom + 1 } else { top };
        rows.map(move |row| first_key + row * stride + left..=first_key + row * stride + right)
    }
}

impl GridLevel {
    /// This never decreases as a coordinate grows, which is all that an exact query needs.
    #[inline]
    fn cell(&self, at: Vec2) -> [i32; 2] {
        at.to_array().map(|at| {
            let cells = (at * self.density).clamp(-MAX_CELL, MAX_CELL);
            cells as i32 - i32::from(cells < cells as i32 as f32)
        })
    }

    #[inline(always)]
    fn folded_cells<S: Simd>(&self, simd: S, at: S::f32s, axis: usize) -> S::i32s {
        let cells: S::i32s = (at * self.density).max(-MAX_CELL).min(MAX_CELL).floor().to_int();
        let wrapped = (cells - self.first_cell[axis]) & (2 * FOLD - 1);
        wrapped.min(S::i32s::splat(simd, 2 * FOLD - 1) - wrapped)
    }
}

/// The first and last of the cells that a range is folded onto.
#[inline]
fn folded_range(first: i32, last: i32) -> [i32; 2] {
    let [start, end] =
        [first, last].map(|cell| (cell % (2 * FOLD)).min(2 * FOLD - 1 - cell % (2 * FOLD)));
    match last / FOLD - first / FOLD {
        _ if last < first => [1, 0],
        0 => [start.min(end), start.max(end)],
        1 if first / FOLD % 2 == 0 => [start.min(end), FOLD - 1],
        1 => [0, start.max(end)],
        _ => [0, FOLD - 1],
    }
}

/// The largest radius in each level, or zero. The commonest sizes share one level, since pairs within a level are the
/// fastest.
fn split_sizes(radii: &[f32]) -> [f32; MAX_LEVELS] {
    const BINS: usize = 1 << (31 - BIN_SHIFT);
    let mut bins = [(0_u32, 0_u32); BINS];
    for bits in radii.iter().map(|radius| radius.to_bits()) {
        let (count, largest) = &mut bins[(bits >> BIN_SHIFT) as usize % BINS];
        (*count, *largest) = (*count + 1, bits.max(*largest));
    }
    let used = || (0..BINS - LEVEL_BINS).filter(|&bin| bins[bin].0 > 0);
    let population =
        |&first: &usize| bins[first..][..LEVEL_BINS].iter().map(|it| it.0).sum::<u32>();
    let commonest = used().max_by_key(population).unwrap_or(0);
    let (mut max_radii, mut level, mut last_band) = ([0.0; MAX_LEVELS], 0, None);
    for bin in used() {
        let band = (bin as i32 - commonest as i32).div_euclid(LEVEL_BINS as i32);
        level += usize::from(last_band.replace(band).is_some_and(|last| last != band));
        max_radii[level.min(MAX_LEVELS - 1)] = f32::from_bits(bins[bin].1);
    }
    max_radii
}
