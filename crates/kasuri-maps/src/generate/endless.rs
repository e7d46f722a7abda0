//! The world is a grid of square blocks, each laid out from the seed and its own place. Two corridors
//! cross each border, and they depend only on the two blocks there.

use kasuri::tiles::{Cell, Chunk, Tile};

use super::dice::Dice;
use super::layout::{self, Layout, Measures};
use super::plan::Rect;
use crate::model::{Area, Dungeon};

/// A block is at least so many of the largest rooms across.
const ROOMS_ACROSS: u64 = 4;
const CROSSINGS: usize = 2;

/// Rooms and corridors without end, from [`Rooms::endless`](super::Rooms::endless).
///
/// A chunk is the same whenever it is asked for, and on any thread. All floor is connected.
#[derive(Clone, Debug, PartialEq)]
pub struct Endless {
    seed: u64,
    measures: Measures,
    /// A power of two, so that no chunk lies in two blocks, and no block past the last cell.
    block_side: i64,
}

impl Endless {
    pub(super) fn new(seed: u64, measures: Measures) -> Self {
        let pitch = (measures.most_room + 2 + measures.corridor) as u64;
        Self { seed, measures, block_side: (ROOMS_ACROSS * pitch).next_power_of_two() as i64 }
    }

    /// The middle of a room near cell (0, 0).
    pub fn start(&self) -> Cell {
        self.layout([0, 0]).plots[0].room.area().center()
    }

    /// The tiles of a chunk, row by row: the three that are built into a [`Dungeon`].
    pub fn chunk(&self, chunk: impl Into<Chunk>) -> [Tile; Chunk::AREA] {
        let (window, block) = self.locate(chunk.into());
        let (own, mut tiles) = (self.layout(block), [Dungeon::WALL; Chunk::AREA]);
        own.carve(window, &mut tiles);
        for axis in 0..2 {
            let [mut before, mut after] = [block; 2];
            (before[axis], after[axis]) = (block[axis] - 1, block[axis] + 1);
            self.join([&self.layout(before), &own], block, axis, window, &mut tiles);
            self.join([&own, &self.layout(after)], after, axis, window, &mut tiles);
        }
        tiles
    }

    /// Replaces the contents of `tiles` with those of each [chunk](Self::chunk), in order, on the threads
    /// of the current rayon pool. A few chunks stay on this thread.
    #[cfg(feature = "parallel")]
    pub fn par_chunks(&self, chunks: &[Chunk], tiles: &mut Vec<[Tile; Chunk::AREA]>) {
        use rayon::prelude::*;

        /// A chunk takes some tens of microseconds.
        const LEAST_EACH: usize = 2;
        if chunks.len() < 2 * LEAST_EACH {
            tiles.clear();
            return tiles.extend(chunks.iter().map(|&chunk| self.chunk(chunk)));
        }
        chunks
            .par_iter()
            .with_min_len(LEAST_EACH)
            .map(|&chunk| self.chunk(chunk))
            .collect_into_vec(tiles);
    }

    /// The rooms whose [middle](Area::center) is in a chunk, so that each is met once.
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

    /// A block has a lane along its least column and its least row.
    fn layout(&self, [x, y]: [i64; 2]) -> Layout {
        let lane = self.measures.corridor;
        let land =
            Rect::new([x, y].map(|at| at * self.block_side + lane), [self.block_side - lane; 2]);
        Layout::new(land, self.measures, &mut Dice::new([self.seed, x as u64, y as u64]))
    }

    /// Digs the corridors into `block` from the one before it.
    fn join(
        &self,
        sides: [&Layout; 2],
        block: [i64; 2],
        axis: usize,
        window: Rect,
        tiles: &mut [Tile],
    ) {
        let (sides, width) = (sides.map(|layout| &layout.plots[..]), self.measures.corridor);
        let mut dice = Dice::new([self.seed, block[0] as u64, block[1] as u64, axis as u64]);
        let pairs = layout::neighbours(sides, axis, block[axis] * self.block_side, width);
        let cost = |[near, far]: [usize; 2]| {
            (layout::cost(&sides[0][near], &sides[1][far], axis, width, &mut dice), near, far)
        };
        let mut pairs: Vec<_> = pairs.into_iter().map(cost).collect();
        pairs.sort_unstable();
        for &(_, near, far) in pairs.iter().take(CROSSINGS) {
            sides[0][near].join(&sides[1][far], axis, width, window, tiles);
        }
    }
}
