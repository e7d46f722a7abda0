//! The walls: an endless dungeon that is loaded around the hero, or a map from a file.

use std::sync::Arc;

use anyhow::{Context, Result};
use kasuri::tiles::{Cell, Chunk, Tile, TileMap, Wall};
use kasuri::{Aabb, ActiveChunks, Circle, Layer, Mask, Shape, Vec2, World};
use kasuri_maps::{Area, Dungeon, Endless, Form, Object, Role, Rooms};

use crate::sim::dice::Dice;

/// A tile that blocks only the first is a pit, which arrows and sight cross.
const WALKING: Layer = Layer::new::<0>();
pub(super) const FLYING: Layer = Layer::new::<1>();
/// Lengths in the game are in sixteenths of a tile.
const UNITS_PER_TILE: f32 = 16.0;
const AWAKE_RANGE: f32 = 260.0;
const HERO_NAMES: [&str; 3] = ["start", "player", "hero"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    Room,
    Corridor,
    /// Another floor, by its tile's number.
    Other(u16),
    Pit,
    Wall,
}

enum Source {
    /// With the chunks that the hero has changed.
    Endless(Endless, Box<Dungeon>),
    File(Arc<Dungeon>),
}

pub(super) struct Land {
    pub(super) walls: TileMap,
    pub(super) active: ActiveChunks,
    /// The game's unit of length in the map's.
    pub(super) unit: f32,
    source: Source,
}

fn is_hero(object: &Object) -> bool {
    HERO_NAMES.iter().any(|name| object.name.eq_ignore_ascii_case(name))
}

/// With no object named as the hero's, the first spawn point is.
fn enemy_spawns(map: &Dungeon) -> impl Iterator<Item = &Object> {
    let spawns = map.objects.iter().filter(|object| object.role == Role::Spawn && !is_hero(object));
    spawns.skip(usize::from(!map.objects.iter().any(is_hero)))
}

impl Land {
    pub(super) fn new(map: Option<Arc<Dungeon>>) -> Result<Self> {
        let (walls, source) = match map {
            Some(map) => {
                // An editor's map has no wall around it.
                let mut fenced = Dungeon::clone(&map);
                fenced.set_outside(if map.is_chunked() { map.outside() } else { Dungeon::WALL })?;
                (fenced.to_tile_map()?, Source::File(map))
            }
            None => {
                let edits = Dungeon::chunked([UNITS_PER_TILE; 2])?;
                let endless = Rooms::new().room_size(5..=12).corridor_width(2).endless(11)?;
                (edits.to_tile_map()?, Source::Endless(endless, edits.into()))
            }
        };
        let unit = walls.tile_size().x.min(walls.tile_size().y) / UNITS_PER_TILE;
        Ok(Self {
            walls,
            active: ActiveChunks::new(AWAKE_RANGE * unit, 48.0 * unit)?,
            unit,
            source,
        })
    }

    pub(super) fn center_of(&self, cell: Cell) -> Vec2 {
        self.walls.center_of(cell)
    }

    fn has_room(&self, at: Vec2) -> bool {
        self.walls.first_overlapping(Circle::new(at, 7.0 * self.unit), WALKING).is_none()
    }

    /// A map's own start, or else the free cell that is nearest to its middle.
    pub(super) fn start(&self) -> Result<Vec2> {
        let map = match &self.source {
            Source::Endless(endless, _) => return Ok(self.center_of(endless.start())),
            Source::File(map) => map,
        };
        let spawns = map.objects.iter().filter(|object| object.role == Role::Spawn);
        let marked = map
            .objects
            .iter()
            .filter(|object| is_hero(object))
            .chain(spawns)
            .map(Object::position)
            .find(|&at| self.has_room(at));
        let middle = self.center_of(map.area().center());
        let cells = map
            .runs()
            .filter(|run| run.tile != Dungeon::WALL)
            .flat_map(|run| Area::new(run.start, [run.length, 1]).cells());
        let nearer = |best: Option<Vec2>, at: Vec2| {
            let is_nearer =
                best.is_none_or(|best| (at - middle).length() < (best - middle).length());
            if is_nearer && self.has_room(at) { Some(at) } else { best }
        };
        marked
            .or_else(|| cells.map(|cell| self.center_of(cell)).fold(None, nearer))
            .or(Some(middle).filter(|&at| self.has_room(at)))
            .context("the map has no free cell to start in, or lies too far from cell (0, 0)")
    }

    /// Wakes the chunks around the hero, and puts the others and their colliders to sleep.
    pub(super) fn follow(&mut self, hero: Vec2, world: &mut World) -> Result<()> {
        self.active.update(&self.walls, world, [hero])?;
        if let Source::Endless(endless, edits) = &self.source {
            for &chunk in self.active.woke() {
                self.walls.set_chunk(
                    chunk,
                    &edits.chunk(chunk).unwrap_or_else(|| endless.chunk(chunk)),
                )?;
            }
            self.active.slept().iter().for_each(|&chunk| _ = self.walls.remove_chunk(chunk));
        }
        Ok(())
    }

    /// Where enemies live in a chunk that is awake. Only a map's own can be close to the hero.
    pub(super) fn lairs(&self, chunk: Chunk, hero: Vec2) -> Vec<Vec2> {
        let (cells, least_gap, most): (Vec<Cell>, f32, usize) = match &self.source {
            Source::Endless(endless, _) => {
                let corners = |room: &Area| [room.center(), Cell::new(room.x + 1, room.y + 1)];
                (endless.rooms(chunk).iter().flat_map(corners).collect(), 110.0, usize::MAX)
            }
            Source::File(map) if enemy_spawns(map).next().is_some() => {
                let cells = enemy_spawns(map).map(|spawn| map.cell_at(spawn.position()));
                (cells.filter(|cell| cell.chunk() == chunk).collect(), 14.0, usize::MAX)
            }
            Source::File(map) => {
                let mut dice = Dice::new(
                    (u64::from(chunk.x.cast_unsigned()) << 32) | u64::from(chunk.y.cast_unsigned()),
                );
                let (tries, area) =
                    ((0..32).map(|_| chunk.cell(dice.below(Chunk::AREA))), map.area());
                (tries.filter(|&cell| area.contains(cell)).collect(), 64.0, 2)
            }
        };
        let is_fit = |&at: &Vec2| (at - hero).length() > least_gap * self.unit && self.has_room(at);
        cells.into_iter().map(|cell| self.center_of(cell)).filter(is_fit).take(most).collect()
    }

    /// Returns whether the wall could be broken: the rim of a map cannot.
    pub(super) fn break_wall(&mut self, wall: Wall) -> Result<bool> {
        match (wall, &mut self.source) {
            (Wall::Cell(cell, _), Source::Endless(_, edits)) => {
                self.walls.set(cell, Dungeon::CORRIDOR)?;
                edits.set_chunk(
                    cell.chunk(),
                    self.walls.chunk(cell.chunk()).unwrap_or(&[Dungeon::WALL; Chunk::AREA]),
                )?;
            }
            (Wall::Cell(cell, _), Source::File(map)) if map.area().contains(cell) => {
                self.walls.set(cell, Dungeon::CORRIDOR)?
            }
            (Wall::Shape(id, _), _) => return Ok(self.walls.remove_wall(id)),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn ground(&self, tile: Tile) -> Ground {
        let is_full = match &self.source {
            Source::Endless(..) => true,
            Source::File(map) => map.tiles()[usize::from(tile.number())].form == Form::Full,
        };
        match (tile, self.walls.blocks(tile)) {
            (Dungeon::FLOOR, _) => Ground::Room,
            (Dungeon::CORRIDOR, _) => Ground::Corridor,
            (_, Mask::NONE) => Ground::Other(tile.number()),
            _ if !is_full => Ground::Room,
            (_, blocks) if blocks.contains(FLYING) => Ground::Wall,
            _ => Ground::Pit,
        }
    }

    /// The cells in a box, but for walls deep in the rock; and the walls that are not whole cells.
    pub(super) fn visible(&self, sight: Aabb) -> (Vec<(Aabb, Ground)>, Vec<Shape>) {
        let [first, last] = [sight.min, sight.max].map(|at| self.walls.cell_at(at));
        let area = Area::new(first, [last.x.abs_diff(first.x) + 1, last.y.abs_diff(first.y) + 1]);
        let ground = |cell: Cell| self.ground(self.walls.get(cell));
        let is_seen = |&Cell { x, y }: &Cell| {
            Area::new([x.saturating_sub(1), y.saturating_sub(1)], [3, 3])
                .cells()
                .any(|near| ground(near) != Ground::Wall)
        };
        let cells = area
            .cells()
            .filter(is_seen)
            .map(|cell| (self.walls.cell_bounds(cell), ground(cell)))
            .collect();
        let of_tiles = area
            .cells()
            .filter(|&cell| ground(cell) == Ground::Room)
            .flat_map(|cell| self.walls.cell_shapes(cell));
        let free = self
            .walls
            .walls()
            .filter_map(|id| Some(self.walls.wall(id)?.0))
            .filter(|wall| kasuri::overlaps(wall.bounds(), sight));
        (cells, of_tiles.chain(free).collect())
    }
}
