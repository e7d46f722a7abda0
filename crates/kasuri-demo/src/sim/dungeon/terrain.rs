//! The space and its walls: an endless dungeon that is streamed in around the hero, or a map from a file.

use std::sync::Arc;

use anyhow::{Context, Result};
use kasuri::tiles::{Cell, Chunk, Tile, TileMap, Wall};
use kasuri::{Aabb, ActiveChunks, Circle, Layer, Mask, Shape, Vec2};
use kasuri_game::Space;
use kasuri_maps::{Area, Dungeon, Endless, Form, Object, Role, Rooms};

use crate::sim::rng::Rng;

/// A tile that blocks `WALKING` but not `FLYING` is a pit. Arrows and sight cross it.
const WALKING: Layer = Layer::new::<0>();
pub(super) const FLYING: Layer = Layer::new::<1>();
/// The game measures lengths in sixteenths of a tile, whatever the tile size of the map.
const UNITS_PER_TILE: f32 = 16.0;
const AWAKE_RANGE: f32 = 260.0;
const HERO_NAMES: [&str; 3] = ["start", "player", "hero"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    Room,
    Corridor,
    /// Any other kind of floor, identified by its tile number.
    Other(u16),
    Pit,
    Wall,
}

enum MapSource {
    /// The generator, and the chunks that the hero has changed.
    Endless(Endless, Box<Dungeon>),
    File(Arc<Dungeon>),
}

pub(super) struct Terrain {
    pub(super) space: Space,
    pub(super) active: ActiveChunks,
    /// The length of one game unit, in map units.
    pub(super) unit: f32,
    source: MapSource,
}

fn is_hero(object: &Object) -> bool {
    HERO_NAMES.iter().any(|name| object.name.eq_ignore_ascii_case(name))
}

/// Returns the enemies' spawn points. If no object has a hero's name, the first spawn point belongs
/// to the hero.
fn enemy_spawns(map: &Dungeon) -> impl Iterator<Item = &Object> {
    let spawns = map.objects.iter().filter(|object| object.role == Role::Spawn && !is_hero(object));
    spawns.skip(usize::from(!map.objects.iter().any(is_hero)))
}

impl Terrain {
    pub(super) fn new(map: Option<Arc<Dungeon>>) -> Result<Self> {
        let (walls, source) = match map {
            Some(map) => {
                // A map from an editor may have no outer wall, so treat the outside as solid.
                let mut fenced = Dungeon::clone(&map);
                fenced.set_outside(if map.is_chunked() { map.outside() } else { Dungeon::WALL })?;
                (fenced.to_tile_map()?, MapSource::File(map))
            }
            None => {
                let edits = Dungeon::chunked([UNITS_PER_TILE; 2])?;
                let endless = Rooms::new().room_size(5..=12).corridor_width(2).endless(11)?;
                (edits.to_tile_map()?, MapSource::Endless(endless, edits.into()))
            }
        };
        let unit = walls.tile_size().x.min(walls.tile_size().y) / UNITS_PER_TILE;
        Ok(Self {
            space: Space::new(walls),
            active: ActiveChunks::new(AWAKE_RANGE * unit, 48.0 * unit)?,
            unit,
            source,
        })
    }

    pub(super) fn walls(&self) -> &TileMap {
        self.space.walls()
    }

    pub(super) fn center_of(&self, cell: Cell) -> Vec2 {
        self.walls().center_of(cell)
    }

    fn is_free(&self, at: Vec2) -> bool {
        self.walls().first_overlapping(Circle::new(at, 7.0 * self.unit), WALKING).is_none()
    }

    /// Returns the hero's start position: the one that the map defines, or else the free cell
    /// nearest to the map's centre.
    pub(super) fn start(&self) -> Result<Vec2> {
        let map = match &self.source {
            MapSource::Endless(endless, _) => return Ok(self.center_of(endless.start())),
            MapSource::File(map) => map,
        };
        let spawns = map.objects.iter().filter(|object| object.role == Role::Spawn);
        let marked = map
            .objects
            .iter()
            .filter(|object| is_hero(object))
            .chain(spawns)
            .map(Object::position)
            .find(|&at| self.is_free(at));
        let center = self.center_of(map.area().center());
        let cells = map
            .runs()
            .filter(|run| run.tile != Dungeon::WALL)
            .flat_map(|run| Area::new(run.start, [run.length, 1]).cells());
        let nearer = |best: Option<Vec2>, at: Vec2| {
            let is_nearer =
                best.is_none_or(|best| (at - center).length() < (best - center).length());
            if is_nearer && self.is_free(at) { Some(at) } else { best }
        };
        marked
            .or_else(|| cells.map(|cell| self.center_of(cell)).fold(None, nearer))
            .or(Some(center).filter(|&at| self.is_free(at)))
            .context("the map has no free cell to start in, or lies too far from cell (0, 0)")
    }

    /// Wakes the chunks around the hero, and puts the others and their bodies to sleep.
    pub(super) fn stream_chunks(&mut self, hero: Vec2) -> Result<()> {
        self.space.update_active_chunks(&mut self.active, [hero])?;
        if let MapSource::Endless(endless, edits) = &self.source {
            for &chunk in self.active.woke() {
                self.space.walls_mut().set_chunk(
                    chunk,
                    &edits.chunk(chunk).unwrap_or_else(|| endless.chunk(chunk)),
                )?;
            }
            self.active
                .slept()
                .iter()
                .for_each(|&chunk| _ = self.space.walls_mut().remove_chunk(chunk));
        }
        Ok(())
    }

    /// Returns the enemies' spawn points in an awake chunk. Only points that the map defines can be
    /// close to the hero.
    pub(super) fn spawn_points(&self, chunk: Chunk, hero: Vec2) -> Vec<Vec2> {
        let (cells, min_distance, max_count): (Vec<Cell>, f32, usize) = match &self.source {
            MapSource::Endless(endless, _) => {
                let corners = |room: &Area| [room.center(), Cell::new(room.x + 1, room.y + 1)];
                (endless.rooms(chunk).iter().flat_map(corners).collect(), 110.0, usize::MAX)
            }
            MapSource::File(map) if enemy_spawns(map).next().is_some() => {
                let cells = enemy_spawns(map).map(|spawn| map.cell_at(spawn.position()));
                (cells.filter(|cell| cell.chunk() == chunk).collect(), 14.0, usize::MAX)
            }
            MapSource::File(map) => {
                let mut rng = Rng::new(
                    (u64::from(chunk.x.cast_unsigned()) << 32) | u64::from(chunk.y.cast_unsigned()),
                );
                let (candidates, area) =
                    ((0..32).map(|_| chunk.cell(rng.below(Chunk::AREA))), map.area());
                (candidates.filter(|&cell| area.contains(cell)).collect(), 64.0, 2)
            }
        };
        let is_usable =
            |&at: &Vec2| (at - hero).length() > min_distance * self.unit && self.is_free(at);
        cells
            .into_iter()
            .map(|cell| self.center_of(cell))
            .filter(is_usable)
            .take(max_count)
            .collect()
    }

    /// Removes a wall, and returns whether that was possible. The border of a map cannot be
    /// removed.
    pub(super) fn break_wall(&mut self, wall: Wall) -> Result<bool> {
        match (wall, &mut self.source) {
            (Wall::Cell(cell, _), MapSource::Endless(_, edits)) => {
                self.space.walls_mut().set(cell, Dungeon::CORRIDOR)?;
                edits.set_chunk(
                    cell.chunk(),
                    self.space.walls().chunk(cell.chunk()).unwrap_or(&[Dungeon::WALL; Chunk::AREA]),
                )?;
            }
            (Wall::Cell(cell, _), MapSource::File(map)) if map.area().contains(cell) => {
                self.space.walls_mut().set(cell, Dungeon::CORRIDOR)?
            }
            (Wall::Shape(id, _), _) => return Ok(self.space.walls_mut().remove_wall(id)),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn ground(&self, tile: Tile) -> Ground {
        let is_full = match &self.source {
            MapSource::Endless(..) => true,
            MapSource::File(map) => map.tiles()[usize::from(tile.number())].form == Form::Full,
        };
        match (tile, self.walls().blocks(tile)) {
            (Dungeon::FLOOR, _) => Ground::Room,
            (Dungeon::CORRIDOR, _) => Ground::Corridor,
            (_, Mask::NONE) => Ground::Other(tile.number()),
            _ if !is_full => Ground::Room,
            (_, blocks) if blocks.contains(FLYING) => Ground::Wall,
            _ => Ground::Pit,
        }
    }

    /// Returns the cells in `viewport`, except for walls that are surrounded by walls. Also returns
    /// the shapes of the walls that are not whole cells.
    pub(super) fn visible(&self, viewport: Aabb) -> (Vec<(Aabb, Ground)>, Vec<Shape>) {
        let [first, last] = [viewport.min, viewport.max].map(|at| self.walls().cell_at(at));
        let area = Area::new(first, [last.x.abs_diff(first.x) + 1, last.y.abs_diff(first.y) + 1]);
        let ground = |cell: Cell| self.ground(self.walls().get(cell));
        let is_visible = |&Cell { x, y }: &Cell| {
            Area::new([x.saturating_sub(1), y.saturating_sub(1)], [3, 3])
                .cells()
                .any(|near| ground(near) != Ground::Wall)
        };
        let cells = area
            .cells()
            .filter(is_visible)
            .map(|cell| (self.walls().cell_bounds(cell), ground(cell)))
            .collect();
        let tile_shapes = area
            .cells()
            .filter(|&cell| ground(cell) == Ground::Room)
            .flat_map(|cell| self.walls().cell_shapes(cell));
        let free_walls = self
            .walls()
            .walls()
            .filter_map(|id| Some(self.walls().wall(id)?.0))
            .filter(|wall| kasuri::overlaps(wall.bounds(), viewport));
        (cells, tile_shapes.chain(free_walls).collect())
    }
}
