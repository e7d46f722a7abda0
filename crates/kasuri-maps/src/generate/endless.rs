//! Infinite dungeon generation, block by block.
//!
//! The world is a grid of square blocks. Each block has its own BSP [`Layout`], seeded from the
//! world seed and the block's coordinates. Two corridors cross each border between blocks.
//!
//! Invariant: those corridors depend only on the two adjacent blocks. So chunks can be generated in
//! any order, with no shared state.

use kasuri::tiles::{Cell, Chunk, Tile};

use super::bsp::{self, Layout, Params};
use super::leaf::Rect;
use super::rng::Rng;
use crate::model::{Area, Dungeon};

/// Minimum side of a block, in rooms of the maximum size.
const ROOMS_ACROSS: u64 = 4;
/// The number of corridors across each border between blocks.
const CROSSINGS: usize = 2;

/// An infinite dungeon of rooms and corridors, created by
/// [`Rooms::endless`](super::Rooms::endless).
///
/// A chunk has the same tiles in any generation order and on any thread. All floor is connected.
#[doc(alias = "infinite", alias = "streaming")]
#[derive(Clone, Debug, PartialEq)]
pub struct Endless {
    seed: u64,
    params: Params,
    /// A power of two, so that no chunk spans two blocks and no block extends beyond the `i32`
    /// range.
    block_side: i64,
}

impl Endless {
    pub(super) fn new(seed: u64, params: Params) -> Self {
        let pitch = (params.max_room + 2 + params.corridor) as u64;
        Self { seed, params, block_side: (ROOMS_ACROSS * pitch).next_power_of_two() as i64 }
    }

    /// The centre of a room near cell (0, 0).
    pub fn start(&self) -> Cell {
        self.layout([0, 0]).leaves[0].room.area().center()
    }

    /// Generates the tiles of a chunk, row by row. Only the three built-in [`Dungeon`] tiles are
    /// used.
    pub fn chunk(&self, chunk: impl Into<Chunk>) -> [Tile; Chunk::AREA] {
        let (window, block) = self.locate(chunk.into());
        let (current, mut tiles) = (self.layout(block), [Dungeon::WALL; Chunk::AREA]);
        current.carve(window, &mut tiles);
        for axis in 0..2 {
            let [mut before, mut after] = [block; 2];
            (before[axis], after[axis]) = (block[axis] - 1, block[axis] + 1);
            self.join([&self.layout(before), &current], block, axis, window, &mut tiles);
            self.join([&current, &self.layout(after)], after, axis, window, &mut tiles);
        }
        tiles
    }

    /// Generates each [chunk](Self::chunk) on the current rayon pool, and replaces the contents of
    /// `tiles` with the results, in order. Very short lists are generated on the calling thread.
    #[cfg(feature = "parallel")]
    pub fn par_chunks(&self, chunks: &[Chunk], tiles: &mut Vec<[Tile; Chunk::AREA]>) {
        use rayon::prelude::*;

        /// Minimum number of chunks per task. One chunk takes some tens of microseconds.
        const MIN_CHUNKS_PER_TASK: usize = 2;
        if chunks.len() < 2 * MIN_CHUNKS_PER_TASK {
            tiles.clear();
            return tiles.extend(chunks.iter().map(|&chunk| self.chunk(chunk)));
        }
        chunks
            .par_iter()
            .with_min_len(MIN_CHUNKS_PER_TASK)
            .map(|&chunk| self.chunk(chunk))
            .collect_into_vec(tiles);
    }

    /// The rooms whose [centre](Area::center) is in `chunk`. Each room belongs to exactly one
    /// chunk.
    pub fn rooms(&self, chunk: impl Into<Chunk>) -> Vec<Area> {
        let chunk = chunk.into();
        let layout = self.layout(self.locate(chunk).1);
        layout
            .rooms()
            .map(|room| room.area())
            .filter(|room| room.center().chunk() == chunk)
            .collect()
    }

    fn locate(&self, chunk: Chunk) -> (Rect, [i64; 2]) {
        let side = i64::from(Chunk::SIDE);
        let window = Rect::new(chunk.to_array().map(|at| i64::from(at) * side), [side; 2]);
        (window, window.min.map(|at| at.div_euclid(self.block_side)))
    }

    /// The layout of a block. A lane is reserved along its first columns and its first rows.
    fn layout(&self, [x, y]: [i64; 2]) -> Layout {
        let lane = self.params.corridor;
        let bounds =
            Rect::new([x, y].map(|at| at * self.block_side + lane), [self.block_side - lane; 2]);
        Layout::new(bounds, self.params, &mut Rng::new([self.seed, x as u64, y as u64]))
    }

    /// Carves the corridors between `block` and the previous block along `axis`.
    fn join(
        &self,
        sides: [&Layout; 2],
        block: [i64; 2],
        axis: usize,
        window: Rect,
        tiles: &mut [Tile],
    ) {
        let (sides, width) = (sides.map(|layout| &layout.leaves[..]), self.params.corridor);
        let mut rng = Rng::new([self.seed, block[0] as u64, block[1] as u64, axis as u64]);
        let pairs = bsp::neighbours(sides, axis, block[axis] * self.block_side, width);
        let cost = |[near, far]: [usize; 2]| {
            (bsp::cost(&sides[0][near], &sides[1][far], axis, width, &mut rng), near, far)
        };
        let mut pairs: Vec<_> = pairs.into_iter().map(cost).collect();
        pairs.sort_unstable();
        for &(_, near, far) in pairs.iter().take(CROSSINGS) {
            sides[0][near].join(&sides[1][far], axis, width, window, tiles);
        }
    }
}
