//! Making and changing a tile map.

use std::mem::MaybeUninit;

use kasuri::tiles::{Tile, TileMap, WallId};

use super::{KasuriCell, KasuriChunk, KasuriTile, KasuriTileKind, read_tiles, write_tiles};
use crate::boundary::{Buffer, Failure, SharedScratch, copy, guard, hand_over, load, offer, save};
use crate::{KasuriAabb, KasuriError, KasuriMask, KasuriShape, KasuriStatus, KasuriVec2};

/// Walls: a tile in every cell of an endless grid, and any free-standing shapes. Only the chunks that
/// hold something take memory, and every change takes effect at once.
#[derive(Debug)]
pub struct KasuriTileMap {
    pub(crate) inner: TileMap,
    pub(super) shared: SharedScratch,
}

/// Names a free-standing wall. It is never 0, and `kasuri_handle_index` gives its index.
pub type KasuriWallId = u64;

impl From<TileMap> for KasuriTileMap {
    fn from(inner: TileMap) -> Self {
        Self { inner, shared: SharedScratch::default() }
    }
}

const STALE: Failure = Failure::Stale("the id is stale: the map has no such wall");

/// Makes a map of `KASURI_TILE_EMPTY`, whose tiles have this width and height.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_new(
    tile_size: KasuriVec2,
    map: Option<&mut MaybeUninit<*mut KasuriTileMap>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || hand_over(need!(map), || Ok(TileMap::new(tile_size)?.into())))
}

/// Frees a tile map.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_free(map: Option<Box<KasuriTileMap>>) {
    drop(map);
}

/// Makes one map a copy of another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_copy(
    target: *mut KasuriTileMap,
    source: *const KasuriTileMap,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { copy(target, source, |target, source| target.inner.clone_from(&source.inner)) }
    })
}

/// Writes a snapshot of a tile map, which every later version can load. Nothing is written unless all of
/// it fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_to_bytes(
    map: Option<&KasuriTileMap>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe { save(|| Ok(&need!(map).inner), bytes, capacity, count) })
}

/// Makes a tile map from its snapshot. It goes on with the same results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_from_bytes(
    bytes: *const u8,
    count: usize,
    map: Option<&mut MaybeUninit<*mut KasuriTileMap>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe { load(bytes, count, need!(map), |inner: TileMap| inner.into()) })
}

/// The width and height of a tile.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_tile_size(
    map: Option<&KasuriTileMap>,
    tile_size: Option<&mut MaybeUninit<KasuriVec2>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(tile_size).write(need!(map).inner.tile_size().into());
        Ok(())
    })
}

/// Adds a kind of tile. In a new map, the first is number 2.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_define(
    map: Option<&mut KasuriTileMap>,
    kind: *const KasuriTileKind,
    tile: Option<&mut MaybeUninit<KasuriTile>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let (tile, own) = (need!(tile), unsafe { KasuriTileKind::get(kind, '?') }?);
        tile.write(need!(map).inner.define(own.kind())?.number());
        Ok(())
    })
}

/// The layers that a tile blocks. One that is not defined blocks none.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_blocks(
    map: Option<&KasuriTileMap>,
    tile: KasuriTile,
    layers: Option<&mut MaybeUninit<KasuriMask>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(layers).write(need!(map).inner.blocks(Tile::from_number(tile)).to_bits());
        Ok(())
    })
}

/// The tile that fills every chunk which is not stored.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_absent(
    map: Option<&KasuriTileMap>,
    tile: Option<&mut MaybeUninit<KasuriTile>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(tile).write(need!(map).inner.absent().number());
        Ok(())
    })
}

/// Sets that tile, which must be full or a floor: a wall for a dungeon cut out of rock. Set it first,
/// since stored chunks keep all their tiles.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_set_absent(
    map: Option<&mut KasuriTileMap>,
    tile: KasuriTile,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(map).inner.set_absent(Tile::from_number(tile))?))
}

/// The tile in a cell.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_get(
    map: Option<&KasuriTileMap>,
    cell: KasuriCell,
    tile: Option<&mut MaybeUninit<KasuriTile>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(tile).write(need!(map).inner.get(cell).number());
        Ok(())
    })
}

/// Puts a tile in a cell.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_set(
    map: Option<&mut KasuriTileMap>,
    cell: KasuriCell,
    tile: KasuriTile,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(map).inner.set(cell, Tile::from_number(tile))?))
}

/// The tiles of a chunk, if it is stored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_chunk(
    map: Option<&KasuriTileMap>,
    chunk: KasuriChunk,
    found: Option<&mut MaybeUninit<bool>>,
    tiles: *mut KasuriTile,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let stored = need!(map).inner.chunk(chunk);
        need!(found).write(stored.is_some());
        // SAFETY: the header's contract.
        stored.map_or(Ok(()), |stored| unsafe { write_tiles(tiles, stored) })
    })
}

/// Replaces all tiles of a chunk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_set_chunk(
    map: Option<&mut KasuriTileMap>,
    chunk: KasuriChunk,
    tiles: *const KasuriTile,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        Ok(need!(map).inner.set_chunk(chunk, &unsafe { read_tiles(tiles) }?)?)
    })
}

/// Makes a chunk absent. `removed`, which may be null, says whether it was stored.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_remove_chunk(
    map: Option<&mut KasuriTileMap>,
    chunk: KasuriChunk,
    removed: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        offer(removed, need!(map).inner.remove_chunk(chunk).is_some());
        Ok(())
    })
}

/// The chunks that are stored, by y and then x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_chunks(
    map: Option<&KasuriTileMap>,
    chunks: *mut KasuriChunk,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let chunks = unsafe { Buffer::new(chunks, capacity, count, "chunks") }?;
        chunks.fill(need!(map).inner.chunks())
    })
}

/// The cell that holds a position. One on an edge is in the later cell.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_cell_at(
    map: Option<&KasuriTileMap>,
    position: KasuriVec2,
    cell: Option<&mut MaybeUninit<KasuriCell>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(cell).write(need!(map).inner.cell_at(position).into());
        Ok(())
    })
}

/// Where a cell is.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_cell_bounds(
    map: Option<&KasuriTileMap>,
    cell: KasuriCell,
    bounds: Option<&mut MaybeUninit<KasuriAabb>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(bounds).write(need!(map).inner.cell_bounds(cell).into());
        Ok(())
    })
}

/// Where a chunk is.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_chunk_bounds(
    map: Option<&KasuriTileMap>,
    chunk: KasuriChunk,
    bounds: Option<&mut MaybeUninit<KasuriAabb>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(bounds).write(need!(map).inner.chunk_bounds(chunk).into());
        Ok(())
    })
}

/// The placed shapes of the tile in a cell, for drawing. Free each with `kasuri_shape_free`. None is
/// written unless all fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_cell_shapes(
    map: Option<&KasuriTileMap>,
    cell: KasuriCell,
    shapes: *mut KasuriShape,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let shapes = unsafe { Buffer::new(shapes, capacity, count, "shapes") }?;
        shapes.fill_whole(need!(map).inner.cell_shapes(cell).iter().map(KasuriShape::owning))
    })
}

/// Adds a wall that stands free of the grid. It blocks the layers that `tile` does. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_add_wall(
    map: Option<&mut KasuriTileMap>,
    shape: Option<&KasuriShape>,
    tile: KasuriTile,
    id: Option<&mut MaybeUninit<KasuriWallId>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let shape = unsafe { need!(shape).get() }?;
        offer(id, need!(map).inner.add_wall(shape, Tile::from_number(tile))?.to_bits());
        Ok(())
    })
}

/// Removes a free-standing wall. If it is gone already, the status is `KASURI_STATUS_STALE`.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_remove_wall(
    map: Option<&mut KasuriTileMap>,
    id: KasuriWallId,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let map = &mut need!(map).inner;
        if WallId::from_bits(id).is_some_and(|id| map.remove_wall(id)) {
            Ok(())
        } else {
            Err(STALE)
        }
    })
}

/// A free-standing wall's shape and its tile. Free the shape with `kasuri_shape_free`.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_wall(
    map: Option<&KasuriTileMap>,
    id: KasuriWallId,
    shape: Option<&mut MaybeUninit<KasuriShape>>,
    tile: Option<&mut MaybeUninit<KasuriTile>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (map, shape, tile) = (&need!(map).inner, need!(shape), need!(tile));
        let wall = WallId::from_bits(id).and_then(|id| map.wall(id)).ok_or(STALE)?;
        shape.write(KasuriShape::owning(&wall.0));
        tile.write(wall.1.number());
        Ok(())
    })
}

/// The free-standing walls, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_walls(
    map: Option<&KasuriTileMap>,
    ids: *mut KasuriWallId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let ids = unsafe { Buffer::new(ids, capacity, count, "ids") }?;
        ids.fill(need!(map).inner.walls().map(WallId::to_bits))
    })
}

/// The chunk whose least corner is at position (0, 0). `kasuri_shift_origin` changes it.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_origin(
    map: Option<&KasuriTileMap>,
    chunk: Option<&mut MaybeUninit<KasuriChunk>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(chunk).write(need!(map).inner.origin().into());
        Ok(())
    })
}
