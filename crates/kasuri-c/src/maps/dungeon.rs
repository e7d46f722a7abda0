//! A dungeon and its cells.

use std::mem::MaybeUninit;

use kasuri::tiles::Tile;
use kasuri_maps::{Area, Dungeon};

use crate::boundary::{Buffer, copy_object, create_object, guard, write_if_requested};
use crate::tiles::{read_tiles, write_tiles};
use crate::{
    KasuriCell, KasuriChunk, KasuriError, KasuriStatus, KasuriTile, KasuriTileMap, KasuriVec2,
};

/// A level in the form that is generated, edited and saved: tiles, rooms, objects and custom
/// properties. Later rows have larger y, and cell (0, 0) starts at position (0, 0). For collision
/// queries, convert it with `kasuri_dungeon_to_tile_map`.
#[derive(Debug)]
pub struct KasuriDungeon {
    pub(super) inner: Dungeon,
}

/// The floor tile of corridors, in a dungeon and in a tile map that is created from one.
pub const KASURI_DUNGEON_CORRIDOR: KasuriTile = 2;

/// A rectangle of cells.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriArea {
    /// The minimum column.
    pub x: i32,
    /// The minimum row.
    pub y: i32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl From<Dungeon> for KasuriDungeon {
    fn from(inner: Dungeon) -> Self {
        Self { inner }
    }
}

impl From<Area> for KasuriArea {
    fn from(Area { x, y, width, height }: Area) -> Self {
        Self { x, y, width, height }
    }
}

impl From<KasuriArea> for Area {
    fn from(KasuriArea { x, y, width, height }: KasuriArea) -> Self {
        Self { x, y, width, height }
    }
}

/// Creates a dungeon with a fixed grid that is filled with walls. Set floor tiles to carve out
/// rooms.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_new(
    area: KasuriArea,
    tile_size: KasuriVec2,
    dungeon: Option<&mut MaybeUninit<*mut KasuriDungeon>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        create_object(require!(dungeon), || Ok(Dungeon::new(area.into(), tile_size)?.into()))
    })
}

/// Creates an unbounded dungeon, which stores and saves only the chunks that have been set.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_new_chunked(
    tile_size: KasuriVec2,
    dungeon: Option<&mut MaybeUninit<*mut KasuriDungeon>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || create_object(require!(dungeon), || Ok(Dungeon::chunked(tile_size)?.into())))
}

/// Frees a dungeon.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_free(dungeon: Option<Box<KasuriDungeon>>) {
    drop(dungeon);
}

/// Copies one dungeon into another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_copy(
    target: *mut KasuriDungeon,
    source: *const KasuriDungeon,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        unsafe {
            copy_object(target, source, |target, source| target.inner.clone_from(&source.inner))
        }
    })
}

/// Creates a tile map from a dungeon's tiles and wall objects. Tile numbers stay the same, and the
/// dungeon's outside tile becomes the map's absent tile.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_to_tile_map(
    dungeon: Option<&KasuriDungeon>,
    map: Option<&mut MaybeUninit<*mut KasuriTileMap>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        create_object(require!(map), || Ok(require!(dungeon).inner.to_tile_map()?.into()))
    })
}

/// Reports whether a dungeon stores chunks instead of one fixed grid.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_is_chunked(
    dungeon: Option<&KasuriDungeon>,
    is_chunked: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(is_chunked).write(require!(dungeon).inner.is_chunked());
        Ok(())
    })
}

/// Gets the area of a dungeon's grid, or the smallest area that contains all its chunks.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_area(
    dungeon: Option<&KasuriDungeon>,
    area: Option<&mut MaybeUninit<KasuriArea>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(area).write(require!(dungeon).inner.area().into());
        Ok(())
    })
}

/// Gets the width and height of a dungeon's tiles, in world units.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_tile_size(
    dungeon: Option<&KasuriDungeon>,
    tile_size: Option<&mut MaybeUninit<KasuriVec2>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(tile_size).write(require!(dungeon).inner.tile_size().into());
        Ok(())
    })
}

/// Gets the cell that contains a position. The position is in the dungeon's original coordinates,
/// before any `kasuri_shift_origin`.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_cell_at(
    dungeon: Option<&KasuriDungeon>,
    position: KasuriVec2,
    cell: Option<&mut MaybeUninit<KasuriCell>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(cell).write(require!(dungeon).inner.cell_at(position).into());
        Ok(())
    })
}

/// Gets the position of a cell's centre.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_center_of(
    dungeon: Option<&KasuriDungeon>,
    cell: KasuriCell,
    position: Option<&mut MaybeUninit<KasuriVec2>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(position).write(require!(dungeon).inner.center_of(cell).into());
        Ok(())
    })
}

/// Gets the outside tile, which fills all cells beyond the grid and all chunks that are not stored.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_outside(
    dungeon: Option<&KasuriDungeon>,
    tile: Option<&mut MaybeUninit<KasuriTile>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(tile).write(require!(dungeon).inner.outside().number());
        Ok(())
    })
}

/// Sets the outside tile, which must be a full tile or a floor. The default is a wall.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_set_outside(
    dungeon: Option<&mut KasuriDungeon>,
    tile: KasuriTile,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(require!(dungeon).inner.set_outside(Tile::from_number(tile))?))
}

/// Gets the tile in a cell of a dungeon.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_get(
    dungeon: Option<&KasuriDungeon>,
    cell: KasuriCell,
    tile: Option<&mut MaybeUninit<KasuriTile>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(tile).write(require!(dungeon).inner.get(cell).number());
        Ok(())
    })
}

/// Sets the tile in a cell of a dungeon.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_set(
    dungeon: Option<&mut KasuriDungeon>,
    cell: KasuriCell,
    tile: KasuriTile,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(require!(dungeon).inner.set(cell, Tile::from_number(tile))?))
}

/// Lists the chunks that a dungeon stores or that its grid overlaps, in row-major order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_chunks(
    dungeon: Option<&KasuriDungeon>,
    chunks: *mut KasuriChunk,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let chunks = unsafe { Buffer::new(chunks, capacity, count, "chunks") }?;
        chunks.fill(require!(dungeon).inner.chunks())
    })
}

/// Gets the tiles of a chunk. `found` is false if `kasuri_dungeon_chunks` does not list the chunk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_chunk(
    dungeon: Option<&KasuriDungeon>,
    chunk: KasuriChunk,
    found: Option<&mut MaybeUninit<bool>>,
    tiles: *mut KasuriTile,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let stored = require!(dungeon).inner.chunk(chunk);
        require!(found).write(stored.is_some());
        // SAFETY: the caller follows the header's pointer rules.
        stored.map_or(Ok(()), |stored| unsafe { write_tiles(tiles, &stored) })
    })
}

/// Sets all tiles of a chunk. A dungeon with a fixed grid ignores the tiles that are outside the
/// grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_set_chunk(
    dungeon: Option<&mut KasuriDungeon>,
    chunk: KasuriChunk,
    tiles: *const KasuriTile,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        Ok(require!(dungeon).inner.set_chunk(chunk, &unsafe { read_tiles(tiles) }?)?)
    })
}

/// Removes a chunk from a chunked dungeon. `removed` may be null, and reports whether the chunk was
/// stored.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_remove_chunk(
    dungeon: Option<&mut KasuriDungeon>,
    chunk: KasuriChunk,
    removed: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        write_if_requested(removed, require!(dungeon).inner.remove_chunk(chunk));
        Ok(())
    })
}
