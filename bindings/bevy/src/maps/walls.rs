//! Puts the walls of levels into the space, and takes them out again.

use bevy_asset::AssetId;
use bevy_ecs::entity::{Entity, EntityHashMap};
use bevy_math::Vec2;
use kasuri_game::tiles::{Tile, TileMap};
use kasuri_maps::{Dungeon, Error, PlacementId, Placements, TileDef};

use super::LevelMap;
use crate::CollisionSpace;

/// The levels whose walls are in the space.
#[derive(Clone, Debug, Default)]
pub(crate) struct Placed {
    placements: Placements,
    /// Each level's map, its offset unless it is turned or scaled, and its id unless placing it has failed.
    pub(super) levels: EntityHashMap<((AssetId<LevelMap>, Option<Vec2>), Option<PlacementId>)>,
    /// Whether the walls were blank before the first level, which has then set their tile size and their outside.
    is_adopted: bool,
}

impl Placed {
    pub(crate) fn map_entities(&mut self, mut map: impl FnMut(Entity) -> Entity) {
        self.levels = self.levels.drain().map(|(entity, level)| (map(entity), level)).collect();
    }
}

/// A map with no walls, in which the kinds of tile keep their numbers.
fn blank(like: &TileMap, tile_size: kasuri_game::Vec2) -> Result<TileMap, Error> {
    let mut map = TileMap::new(tile_size)?;
    for kind in (2..=u16::MAX).map_while(|number| like.kind_of(Tile::from_number(number))) {
        map.define(kind.clone())?;
    }
    Ok(map)
}

impl CollisionSpace {
    /// The number in [the walls](Self::walls) of a level's kind of tile with this name.
    pub fn find_tile(&self, name: &str) -> Option<Tile> {
        self.levels.placements.find_tile(name)
    }

    /// The name and properties of a tile in [the walls](Self::walls), if a level has brought it.
    pub fn tile_definition(&self, tile: Tile) -> Option<&TileDef> {
        self.levels.placements.definition(tile)
    }

    pub(super) fn add_walls(
        &mut self,
        dungeon: &Dungeon,
        offset: Vec2,
    ) -> Result<PlacementId, Error> {
        let (walls, levels) = (self.space.walls_mut(), &mut self.levels);
        let is_blank = walls.absent() == Tile::EMPTY
            && walls.chunks().is_empty()
            && walls.walls().next().is_none();
        if !is_blank {
            return levels.placements.add(walls, dungeon, offset);
        }
        let mut adopted = blank(walls, dungeon.tile_size())?;
        let outside = match dungeon.outside() {
            tile @ (Tile::EMPTY | Tile::WALL) => tile,
            tile => adopted.define(dungeon.tiles()[usize::from(tile.number())].kind())?,
        };
        adopted.set_absent(outside)?;
        let id = levels.placements.add(&mut adopted, dungeon, offset)?;
        (*walls, levels.is_adopted) = (adopted, true);
        Ok(id)
    }

    pub(super) fn remove_walls(&mut self, level: Entity) {
        let Some((_, Some(id))) = self.levels.levels.remove(&level) else { return };
        let (walls, levels) = (self.space.walls_mut(), &mut self.levels);
        levels.placements.remove(walls, id);
        if levels.levels.values().all(|it| it.1.is_none())
            && std::mem::take(&mut levels.is_adopted)
            && let Ok(map) = blank(walls, walls.tile_size())
        {
            *walls = map;
        }
    }
}
