//! Level streaming: adding dungeons to a tile map or a space, and removing them.

use std::ffi::c_char;

use kasuri::Vec2;
use kasuri::tiles::Tile;
use kasuri_maps::{PlacementId, Placements, TileDef};

use super::{KasuriDungeon, KasuriTileDef, unknown_name, write_property, write_property_names};
use crate::boundary::{Buffer, CallResult, Failure, export, from_snapshot, to_snapshot};
use crate::tiles::Walls;
use crate::{KasuriHandle, KasuriTile, KasuriTileMap};

/// The dungeons that have been added to one tile map or space, such as the levels around the hero.
/// Every dungeon numbers its tiles in its own way, so this matches them up with the map's. It also
/// remembers what each dungeon has covered.
#[derive(Debug)]
pub struct KasuriPlacements {
    inner: Placements,
}

/// Identifies a dungeon that `kasuri_placements_add` has added. It is never 0.
pub type KasuriPlacementId = u64;

impl KasuriPlacements {
    fn live(&self, id: KasuriPlacementId) -> CallResult<PlacementId> {
        let id = Some(PlacementId::from_bits(id)).filter(|&id| self.inner.contains(id));
        id.ok_or(Failure::Stale("the id is stale: no such dungeon has been added"))
    }

    fn definition(&self, tile: Tile) -> CallResult<&TileDef> {
        let missing = || format!("no dungeon has brought tile {}", tile.number());
        self.inner.definition(tile).ok_or_else(|| Failure::not_found(missing()))
    }
}

/// Creates empty placements. If the map or the space was made from a dungeon, pass that as `upon`, so
/// that its tiles are used again. Otherwise pass null.
#[export(placements)]
fn kasuri_placements_new(upon: Option<&KasuriDungeon>) -> CallResult<Box<KasuriPlacements>> {
    let inner = upon.map_or_else(Placements::new, |dungeon| Placements::upon(&dungeon.inner));
    Ok(Box::new(KasuriPlacements { inner }))
}

/// Frees placements. Their dungeons stay in the map.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_placements_free(placements: Option<Box<KasuriPlacements>>) {
    drop(placements);
}

/// Copies placements into others. For rollback, copy them along with their map or space.
#[export]
fn kasuri_placements_copy(target: &mut KasuriPlacements, source: &KasuriPlacements) -> CallResult {
    target.inner.clone_from(&source.inner);
    Ok(())
}

/// Serializes placements to a snapshot, which all later versions can load. Save them along with their map or space.
/// If the buffer is too small, no bytes are written.
#[export]
fn kasuri_placements_to_bytes(placements: &KasuriPlacements, bytes: Buffer<u8>) -> CallResult {
    to_snapshot(&placements.inner, bytes)
}

/// Creates placements from a snapshot. The restored object gives the same results as the original.
#[export(placements)]
fn kasuri_placements_from_bytes(bytes: &[u8]) -> CallResult<Box<KasuriPlacements>> {
    Ok(Box::new(KasuriPlacements { inner: from_snapshot(bytes)? }))
}

/// Adds a dungeon's cells and wall objects to a map, with its position (0, 0) at `offset`. Its cells
/// replace the map's, floor included. If they do not line up with the map's, its walls become
/// free-standing. You may free the dungeon afterwards. `id` may be null.
///
/// If `map` is the walls of a space, each shape of a trigger also becomes a sensor at `offset`, whose
/// user value is the index of its object in the dungeon.
#[export(id?)]
fn kasuri_placements_add(
    placements: &mut KasuriPlacements,
    map: &mut KasuriTileMap,
    dungeon: &KasuriDungeon,
    offset: Vec2,
) -> CallResult<KasuriPlacementId> {
    let id = match &mut map.inner {
        Walls::Own(map) => placements.inner.add(map, &dungeon.inner, offset),
        Walls::OfSpace(space) => placements.inner.add_to_space(space, &dungeon.inner, offset),
    };
    Ok(id?.to_bits())
}

/// Removes a dungeon from the map that it was added to, along with its sensors. Its cells get back
/// what was there before, unless a later dungeon covers them.
#[export]
fn kasuri_placements_remove(
    placements: &mut KasuriPlacements,
    map: &mut KasuriTileMap,
    id: KasuriPlacementId,
) -> CallResult {
    let id = placements.live(id)?;
    match &mut map.inner {
        Walls::Own(map) => placements.inner.remove(map, id),
        Walls::OfSpace(space) => placements.inner.remove_from_space(space, id),
    };
    Ok(())
}

/// Lists the sensors that were added to a space with a dungeon.
#[export]
fn kasuri_placements_sensors(
    placements: &KasuriPlacements,
    id: KasuriPlacementId,
    sensors: Buffer<KasuriHandle>,
) -> CallResult {
    sensors.fill(placements.inner.sensors(placements.live(id)?).iter().map(|it| it.to_bits()))
}

/// Finds the map's number for the first tile that has this name. Returns `KASURI_STATUS_NOT_FOUND`
/// if no dungeon has brought one.
#[export(tile)]
fn kasuri_placements_find_tile(
    placements: &KasuriPlacements,
    name: &str,
) -> CallResult<KasuriTile> {
    placements.inner.find_tile(name).map(Tile::number).ok_or_else(|| unknown_name("tile", name))
}

/// Gets the definition of one of the map's tiles. This and the next three functions return
/// `KASURI_STATUS_NOT_FOUND` if no dungeon has brought the tile.
#[export(def)]
fn kasuri_placements_definition(
    placements: &KasuriPlacements,
    tile: Tile,
) -> CallResult<KasuriTileDef> {
    placements.definition(tile).map(Into::into)
}

/// Gets the name of one of the map's tiles, which may be empty.
#[export]
fn kasuri_placements_tile_name(
    placements: &KasuriPlacements,
    tile: Tile,
    name: Buffer<c_char>,
) -> CallResult {
    name.fill_str(&placements.definition(tile)?.name)
}

/// Gets a property of one of the map's tiles, as `kasuri_dungeon_property` does.
#[export]
fn kasuri_placements_tile_property(
    placements: &KasuriPlacements,
    tile: Tile,
    name: &str,
    value: Buffer<c_char>,
) -> CallResult {
    write_property(&placements.definition(tile)?.properties, name, value)
}

/// Lists the properties of one of the map's tiles, as `kasuri_dungeon_property_names` does.
#[export]
fn kasuri_placements_tile_property_names(
    placements: &KasuriPlacements,
    tile: Tile,
    names: Buffer<c_char>,
) -> CallResult {
    write_property_names(&placements.definition(tile)?.properties, names)
}
