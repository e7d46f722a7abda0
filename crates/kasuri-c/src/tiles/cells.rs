//! Cells, chunks, and the tiles in them.

use std::mem::MaybeUninit;

use kasuri::tiles::{Cell, Chunk, Tile};

use crate::boundary::{Outcome, list};

/// A cell of the endless grid.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriCell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

/// A square of 16 by 16 cells. `kasuri_cell_chunk` gives the one that a cell is in.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriChunk {
    /// The column of chunks.
    pub x: i32,
    /// The row of chunks.
    pub y: i32,
}

/// The cells along a chunk's side.
pub const KASURI_CHUNK_SIDE: u32 = 16;
/// The cells in a chunk. Wherever a call takes or gives a chunk's `tiles`, there are so many, row by row.
pub const KASURI_CHUNK_AREA: u32 = 256;

/// Names a kind of tile in a map. Numbers count up in the order of defining.
pub type KasuriTile = u16;
/// It blocks nothing. In a dungeon it is the floor of a room.
pub const KASURI_TILE_EMPTY: KasuriTile = 0;
/// It fills its cell, and blocks every layer.
pub const KASURI_TILE_WALL: KasuriTile = 1;

pub(crate) type Tiles = [Tile; Chunk::AREA];
type Numbers = [KasuriTile; Chunk::AREA];

/// # Safety
/// Unless it is null, `tiles` points to a chunk's tiles.
pub(crate) unsafe fn read_tiles(tiles: *const KasuriTile) -> Outcome<Tiles> {
    // SAFETY: the contract is the same.
    let numbers = unsafe { list(tiles, Chunk::AREA, "tiles") }?;
    Ok(std::array::from_fn(|index| Tile::from_number(numbers[index])))
}

/// # Safety
/// Unless it is null, `tiles` points to room for a chunk's tiles.
pub(crate) unsafe fn write_tiles(tiles: *mut KasuriTile, own: &Tiles) -> Outcome {
    // SAFETY: the contract is the same.
    let tiles = unsafe { tiles.cast::<MaybeUninit<Numbers>>().as_mut() };
    need!(tiles).write(own.map(Tile::number));
    Ok(())
}

impl From<KasuriCell> for [i32; 2] {
    fn from(KasuriCell { x, y }: KasuriCell) -> Self {
        [x, y]
    }
}

impl From<Cell> for KasuriCell {
    fn from(Cell { x, y }: Cell) -> Self {
        Self { x, y }
    }
}

impl From<KasuriChunk> for Chunk {
    fn from(KasuriChunk { x, y }: KasuriChunk) -> Self {
        Self { x, y }
    }
}

impl From<Chunk> for KasuriChunk {
    fn from(Chunk { x, y }: Chunk) -> Self {
        Self { x, y }
    }
}
