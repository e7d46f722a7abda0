//! The agents in the order of their cells. Each substep sorts them, and queries use the order until the next one.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use kasuri::{Aabb, Circle, Vec2};

use super::columns::{AgentColumns, DESIRED_X, DESIRED_Y, RADIUS, X, Y};
use super::lanes::{MAX_LANES, Runner, load};
use super::layout::{GridLevel, Layout};

/// The rows before the first agent of [`Sorted`]. Twice as many follow the last, since a kernel reads past both ends.
pub(super) const PADDING: usize = MAX_LANES;
/// Only this number of a cell's agents push others, so that a heap costs linear time. A packed cell holds at most 10.
const MAX_PUSHERS: usize = 16;
/// A desired velocity below this gives no heading.
const MIN_SPEED: f32 = 1e-15;
/// A pass of the radix sort has up to 2^11 buckets, which fit in the L1 cache.
const MAX_DIGIT_BITS: u32 = 11;

/// Agents in the order of their keys, between rows of padding.
#[derive(Debug, Default)]
pub(super) struct Sorted {
    pub(super) keys: Vec<i32>,
    /// The index of each in the crowd.
    pub(super) indices: Vec<i32>,
    /// The crowd's columns, up to the desired velocity, which is normalized here.
    pub(super) columns: [Vec<f32>; 6],
    pub(super) len: usize,
}

impl Sorted {
    fn resize(&mut self, len: usize) {
        let rows = len.next_multiple_of(MAX_LANES) + 3 * PADDING;
        self.columns.iter_mut().for_each(|column| column.resize(rows, 1.0));
        self.indices.resize(rows, 0);
        self.indices[PADDING + len..].fill(0);
        self.keys.resize(rows, 0);
        self.keys[..PADDING].fill(i32::MIN);
        self.keys[PADDING + len..].fill(i32::MAX);
        self.len = len;
    }

    #[inline(always)]
    pub(super) fn circle(&self, row: usize) -> Circle {
        Circle::new([self.columns[X][row], self.columns[Y][row]], self.columns[RADIUS][row])
    }

    #[inline(always)]
    pub(super) fn heading(&self, row: usize) -> Vec2 {
        Vec2::new(self.columns[DESIRED_X][row], self.columns[DESIRED_Y][row])
    }

    /// Whether an agent is among the first of its cell.
    #[inline]
    pub(super) fn is_pusher(&self, row: usize) -> bool {
        self.keys[row - MAX_PUSHERS] != self.keys[row]
    }

    /// The first row whose key is at least this.
    #[inline]
    pub(super) fn row_of(&self, key: i32) -> usize {
        self.keys.partition_point(|&own| own < key)
    }
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    pub(super) layout: Layout,
    pub(super) all: Sorted,
    /// All but the surplus of each overfull cell. It is filled only if there is one.
    thinned: Sorted,
    is_thinned: bool,
    /// For each agent of the crowd, its row in `all` after the padding.
    pub(super) ranks: Vec<u32>,
    unsorted_keys: Vec<i32>,
    /// Keys and indices between two passes of the sort.
    passes: [Vec<[i32; 2]>; 2],
}

impl Grid {
    /// Sorts the first `len` agents of padded columns. Those in one cell stay in order.
    pub(super) fn build(
        &mut self,
        runner: Runner,
        layout: Layout,
        agents: &AgentColumns,
        len: usize,
    ) {
        self.layout = layout;
        self.unsorted_keys.resize(agents.len(), 0);
        dispatch!(runner.level, simd => fill_keys(simd, &layout, agents, &mut self.unsorted_keys));
        self.ranks.resize(agents.len(), 0);
        self.ranks[len..].fill(0);
        // Sizing this as well keeps the first heap from allocating.
        self.thinned.resize(len);
        self.all.resize(len);
        self.sort(len);

        let Sorted { indices, columns, keys, .. } = &mut self.all;
        let sorted = columns.each_mut().map(|column| &mut column[PADDING..][..agents.len()]);
        runner.in_parts(0, (sorted, []), &|first, mut sorted, []| {
            for (own, source) in sorted.iter_mut().zip(&agents.0) {
                let source = &source[..];
                for (value, &index) in own.iter_mut().zip(&indices[PADDING + first..]) {
                    *value = source[index as usize];
                }
            }
            let [.., heading_x, heading_y] = sorted;
            for (x, y) in heading_x.iter_mut().zip(heading_y) {
                let scale = 1.0 / ((*x * *x + *y * *y).sqrt() + MIN_SPEED);
                (*x, *y) = (*x * scale, *y * scale);
            }
        });
        let keys = &keys[PADDING..][..len];
        let later = keys.get(MAX_PUSHERS..).unwrap_or_default();
        self.is_thinned =
            keys.iter().zip(later).fold(false, |any, (own, later)| any | (own == later));
        if self.is_thinned {
            self.thin();
        }
    }

    /// A stable LSD radix sort, with as few passes as the keys need.
    fn sort(&mut self, len: usize) {
        let bits = self.layout.end_key.ilog2() + 1;
        let count = bits.div_ceil(MAX_DIGIT_BITS).max(2);
        let width = bits.div_ceil(count);
        let digit = |key: i32, pass: u32| {
            (key >> (pass * width) & ((1 << width) - 1)) as usize % (1 << MAX_DIGIT_BITS)
        };
        let (keys, mut starts) = (&self.unsorted_keys[..len], [[0_u32; 1 << MAX_DIGIT_BITS]; 3]);
        for &key in keys {
            starts[0][digit(key, 0)] += 1;
            starts[1][digit(key, 1)] += 1;
        }
        if count == 3 {
            keys.iter().for_each(|&key| starts[2][digit(key, 2)] += 1);
        }
        for counts in &mut starts[..count as usize] {
            counts[..1 << width].iter_mut().fold(0, |sum, own| sum + std::mem::replace(own, sum));
        }
        let mut next = |key: i32, pass: u32| {
            let start = &mut starts[pass as usize][digit(key, pass)];
            std::mem::replace(start, *start + 1) as usize
        };
        self.passes.iter_mut().for_each(|items| items.resize(len, [0; 2]));
        let [mut items, mut spare] = self.passes.each_mut().map(|items| &mut items[..]);
        (0..).zip(keys).for_each(|(index, &key)| items[next(key, 0)] = [key, index]);
        if count == 3 {
            items.iter().for_each(|&item| spare[next(item[0], 1)] = item);
            std::mem::swap(&mut items, &mut spare);
        }
        let (keys, indices) = (&mut self.all.keys[PADDING..], &mut self.all.indices[PADDING..]);
        for &[key, index] in &*items {
            let rank = next(key, count - 1);
            (keys[rank], indices[rank], self.ranks[index as usize]) = (key, index, rank as u32);
        }
    }

    #[cold]
    fn thin(&mut self) {
        let (Self { all, thinned, .. }, mut kept) = (self, PADDING);
        for row in PADDING..PADDING + all.len {
            if all.is_pusher(row) {
                (thinned.keys[kept], thinned.indices[kept]) = (all.keys[row], all.indices[row]);
                (0..6).for_each(|column| thinned.columns[column][kept] = all.columns[column][row]);
                kept += 1;
            }
        }
        thinned.resize(kept - PADDING);
    }

    /// The agents that push the others.
    #[inline]
    pub(super) fn pushers(&self) -> &Sorted {
        if self.is_thinned { &self.thinned } else { &self.all }
    }

    /// The ranges of the rows in `all` that include the agents of a level whose centres are in a region.
    #[inline]
    pub(super) fn rows_in(
        &self,
        level: &GridLevel,
        region: Aabb,
    ) -> impl Iterator<Item = Range<usize>> {
        self.layout.rows(level, region).map(|keys| {
            let first = self.all.row_of(*keys.start());
            first
                ..first + self.all.keys[first..].iter().take_while(|&key| key <= keys.end()).count()
        })
    }

    /// The rows in `all` that include the agents that come within `radii` times their radius of a region.
    #[inline]
    pub(super) fn rows_near(&self, region: Aabb, radii: f32) -> impl Iterator<Item = usize> {
        let levels = self.layout.levels().iter();
        levels
            .flat_map(move |level| self.rows_in(level, region.grown(radii * level.max_radius)))
            .flatten()
    }
}

#[inline(always)]
fn fill_keys<S: Simd>(simd: S, layout: &Layout, agents: &AgentColumns, keys: &mut [i32]) {
    let [x, y, radius, ..] = &agents.0;
    for (first, keys) in (0..).step_by(S::f32s::LEN).zip(keys.chunks_exact_mut(S::f32s::LEN)) {
        let circles = [load(simd, x, first), load(simd, y, first), load(simd, radius, first)];
        layout.keys(simd, circles).store_slice(keys);
    }
}
