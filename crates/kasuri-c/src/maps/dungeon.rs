//! A dungeon and its cells.

use std::mem::MaybeUninit;

use kasuri::tiles::Tile;
use kasuri_maps::{Area, Dungeon};

use crate::boundary::{Buffer, copy, guard, hand_over, offer};
use crate::tiles::{read_tiles, write_tiles};
use crate::{
    KasuriCell, KasuriChunk, KasuriError, KasuriStatus, KasuriTile, KasuriTileMap, KasuriVec2,
};

/// A map as it is generated, edited and saved: tiles, rooms, objects and free properties. Later rows have
/// greater y, and cell (0, 0) starts at position (0, 0). To play in it, make its tile map.
#[derive(Debug)]
pub struct KasuriDungeon {
    pub(super) inner: Dungeon,
}

/// The floor of a corridor, in a dungeon and in the tile map that is made from one.
pub const KASURI_DUNGEON_CORRIDOR: KasuriTile = 2;

/// A rectangle of cells.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriArea {
    /// The least column.
    pub x: i32,
    /// The least row.
    pub y: i32,
    /// How many columns it has.
    pub width: u32,
    /// How many rows it has.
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

/// Makes a grid of walls, to cut rooms out of.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_new(
    area: KasuriArea,
    tile_size: KasuriVec2,
    dungeon: Option<&mut MaybeUninit<*mut KasuriDungeon>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || hand_over(need!(dungeon), || Ok(Dungeon::new(area.into(), tile_size)?.into())))
}

/// Makes a map with no bounds, which keeps and saves only the chunks that are set.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_new_chunked(
    tile_size: KasuriVec2,
    dungeon: Option<&mut MaybeUninit<*mut KasuriDungeon>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || hand_over(need!(dungeon), || Ok(Dungeon::chunked(tile_size)?.into())))
}

/// Frees a dungeon.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_free(dungeon: Option<Box<KasuriDungeon>>) {
    drop(dungeon);
}

/// Makes one dungeon a copy of another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_copy(
    target: *mut KasuriDungeon,
    source: *const KasuriDungeon,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { copy(target, source, |target, source| target.inner.clone_from(&source.inner)) }
    })
}

/// Makes a new tile map of its tiles and wall objects. Tiles keep their numbers, and the outside is the
/// absent tile.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_to_tile_map(
    dungeon: Option<&KasuriDungeon>,
    map: Option<&mut MaybeUninit<*mut KasuriTileMap>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || hand_over(need!(map), || Ok(need!(dungeon).inner.to_tile_map()?.into())))
}

/// Whether it keeps chunks rather than one grid.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_is_chunked(
    dungeon: Option<&KasuriDungeon>,
    is_chunked: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(is_chunked).write(need!(dungeon).inner.is_chunked());
        Ok(())
    })
}

/// Its grid, or the least area that holds its chunks.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_area(
    dungeon: Option<&KasuriDungeon>,
    area: Option<&mut MaybeUninit<KasuriArea>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(area).write(need!(dungeon).inner.area().into());
        Ok(())
    })
}

/// The width and height of a tile, in world units.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_tile_size(
    dungeon: Option<&KasuriDungeon>,
    tile_size: Option<&mut MaybeUninit<KasuriVec2>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(tile_size).write(need!(dungeon).inner.tile_size().into());
        Ok(())
    })
}

/// The cell that holds a position, as it is before any `kasuri_shift_origin`.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_cell_at(
    dungeon: Option<&KasuriDungeon>,
    position: KasuriVec2,
    cell: Option<&mut MaybeUninit<KasuriCell>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(cell).write(need!(dungeon).inner.cell_at(position).into());
        Ok(())
    })
}

/// The position of a cell's middle.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_center_of(
    dungeon: Option<&KasuriDungeon>,
    cell: KasuriCell,
    position: Option<&mut MaybeUninit<KasuriVec2>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(position).write(need!(dungeon).inner.center_of(cell).into());
        Ok(())
    })
}

/// The tile beyond the grid, or in the chunks that are not kept.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_outside(
    dungeon: Option<&KasuriDungeon>,
    tile: Option<&mut MaybeUninit<KasuriTile>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(tile).write(need!(dungeon).inner.outside().number());
        Ok(())
    })
}

/// Sets that tile, which must be full or a floor. It starts as a wall.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_set_outside(
    dungeon: Option<&mut KasuriDungeon>,
    tile: KasuriTile,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(dungeon).inner.set_outside(Tile::from_number(tile))?))
}

/// The tile in a cell.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_get(
    dungeon: Option<&KasuriDungeon>,
    cell: KasuriCell,
    tile: Option<&mut MaybeUninit<KasuriTile>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(tile).write(need!(dungeon).inner.get(cell).number());
        Ok(())
    })
}

/// Puts a tile in a cell.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_set(
    dungeon: Option<&mut KasuriDungeon>,
    cell: KasuriCell,
    tile: KasuriTile,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(dungeon).inner.set(cell, Tile::from_number(tile))?))
}

/// The chunks that it keeps, or that its grid reaches into, by y and then x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_chunks(
    dungeon: Option<&KasuriDungeon>,
    chunks: *mut KasuriChunk,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let chunks = unsafe { Buffer::new(chunks, capacity, count, "chunks") }?;
        chunks.fill(need!(dungeon).inner.chunks())
    })
}

/// The tiles of a chunk, if it is one of those.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_chunk(
    dungeon: Option<&KasuriDungeon>,
    chunk: KasuriChunk,
    found: Option<&mut MaybeUninit<bool>>,
    tiles: *mut KasuriTile,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let kept = need!(dungeon).inner.chunk(chunk);
        need!(found).write(kept.is_some());
        // SAFETY: the header's contract.
        kept.map_or(Ok(()), |kept| unsafe { write_tiles(tiles, &kept) })
    })
}

/// Keeps a chunk with these tiles. A grid takes those that lie in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_set_chunk(
    dungeon: Option<&mut KasuriDungeon>,
    chunk: KasuriChunk,
    tiles: *const KasuriTile,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        Ok(need!(dungeon).inner.set_chunk(chunk, &unsafe { read_tiles(tiles) }?)?)
    })
}

/// Stops keeping a chunk of a chunked map. `removed`, which may be null, says whether it did keep it.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_remove_chunk(
    dungeon: Option<&mut KasuriDungeon>,
    chunk: KasuriChunk,
    removed: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        offer(removed, need!(dungeon).inner.remove_chunk(chunk));
        Ok(())
    })
}
