//! Cells, chunks, and the tiles in them.

use std::mem::MaybeUninit;

use kasuri::tiles::{Cell, Chunk, Tile};

use crate::boundary::{CallResult, slice_arg};

/// The coordinates of a cell in the unbounded grid.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriCell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

/// The coordinates of a chunk, which is a square of 16 by 16 cells. `kasuri_cell_chunk` returns the
/// chunk that contains a cell.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriChunk {
    /// The column, in chunks.
    pub x: i32,
    /// The row, in chunks.
    pub y: i32,
}

/// The number of cells along one side of a chunk.
pub const KASURI_CHUNK_SIDE: u32 = 16;
/// The number of cells in a chunk. Every `tiles` array of a chunk has this length, and is in
/// row-major order.
pub const KASURI_CHUNK_AREA: u32 = 256;

/// Identifies a kind of tile in a map. Tiles are numbered in the order in which they are defined.
pub type KasuriTile = u16;
/// The tile that blocks nothing. In a dungeon, it is the floor of rooms.
pub const KASURI_TILE_EMPTY: KasuriTile = 0;
/// The tile that fills its cell and blocks every layer.
pub const KASURI_TILE_WALL: KasuriTile = 1;

pub(crate) type Tiles = [Tile; Chunk::AREA];
type Numbers = [KasuriTile; Chunk::AREA];

/// # Safety
/// Unless it is null, `tiles` points to a chunk's tiles.
pub(crate) unsafe fn read_tiles(tiles: *const KasuriTile) -> CallResult<Tiles> {
    // SAFETY: the caller guarantees the same conditions.
    let numbers = unsafe { slice_arg(tiles, Chunk::AREA, "tiles") }?;
    Ok(std::array::from_fn(|index| Tile::from_number(numbers[index])))
}

/// # Safety
/// Unless it is null, `tiles` points to writable memory for a chunk's tiles.
pub(crate) unsafe fn write_tiles(tiles: *mut KasuriTile, source: &Tiles) -> CallResult {
    // SAFETY: the caller guarantees the same conditions.
    let tiles = unsafe { tiles.cast::<MaybeUninit<Numbers>>().as_mut() };
    require!(tiles).write(source.map(Tile::number));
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
