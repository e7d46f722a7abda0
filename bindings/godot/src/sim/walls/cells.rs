//! The cells of one layer, and the walls that each has added to the space.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::TileMapLayer;
use godot::prelude::*;
use kasuri_game::tiles::{Cell, Chunk, Tile, TileMap, Wall, WallId};

use super::tiles::{Group, tile_for};
use crate::problem::Outcome;

pub type Coords = [i32; 2];

/// The source, the atlas coordinates and the alternative of a tile. The last has the bits for flips.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileId([i16; 4]);

impl TileId {
    const EMPTY: Self = Self([-1; 4]);

    pub fn at(layer: &TileMapLayer, coords: Coords) -> Self {
        let cell = Vector2i::from_array(coords);
        let (source, atlas) = (layer.get_cell_source_id(cell), layer.get_cell_atlas_coords(cell));
        Self([source, atlas.x, atlas.y, layer.get_cell_alternative_tile(cell)].map(|it| it as i16))
    }

    pub fn write(self, layer: &mut TileMapLayer, coords: Coords) {
        let [source, x, y, alternative] = self.0.map(i32::from);
        let cell = layer.set_cell_ex(Vector2i::from_array(coords));
        cell.source_id(source)
            .atlas_coords(Vector2i::new(x, y))
            .alternative_tile(alternative)
            .done();
    }

    pub fn alternative(self) -> i32 {
        self.0[3].into()
    }
}

#[derive(Clone, Copy)]
struct Slot {
    id: TileId,
    /// Whether it has a tile in the space's grid.
    is_in_grid: bool,
}

const EMPTY: Slot = Slot { id: TileId::EMPTY, is_in_grid: false };

/// Saved states share the chunks that have not changed.
#[derive(Clone, Default)]
pub struct Cells {
    chunks: BTreeMap<Chunk, Rc<[Slot; Chunk::AREA]>>,
    grid_count: usize,
    free_walls: BTreeMap<Coords, Vec<WallId>>,
    coords_of_walls: BTreeMap<WallId, Coords>,
}

fn shifted([x, y]: Coords, [by_x, by_y]: Coords) -> Coords {
    [x.wrapping_add(by_x), y.wrapping_add(by_y)]
}

fn coords_in(chunk: Chunk, index: usize) -> Coords {
    let cell = chunk.cell(index);
    [cell.x, cell.y]
}

impl Cells {
    /// A layer's tiles, without any walls.
    pub fn of(layer: &TileMapLayer) -> Self {
        let mut cells = Self::default();
        for coords in layer.get_used_cells().iter_shared().map(|cell| cell.to_array()) {
            cells.set_id(coords, TileId::at(layer, coords));
        }
        cells
    }

    fn slot(&self, coords: Coords) -> Slot {
        let cell = Cell::from(coords);
        self.chunks.get(&cell.chunk()).map_or(EMPTY, |slots| slots[cell.index_in_chunk()])
    }

    fn slot_mut(&mut self, coords: Coords) -> &mut Slot {
        let cell = Cell::from(coords);
        let slots = self.chunks.entry(cell.chunk()).or_insert_with(|| Rc::new([EMPTY; _]));
        &mut Rc::make_mut(slots)[cell.index_in_chunk()]
    }

    pub fn id(&self, coords: Coords) -> TileId {
        self.slot(coords).id
    }

    pub fn set_id(&mut self, coords: Coords, id: TileId) {
        self.slot_mut(coords).id = id;
    }

    pub fn used(&self) -> Vec<Coords> {
        let all = self
            .chunks
            .keys()
            .flat_map(|&chunk| (0..Chunk::AREA).map(move |index| coords_in(chunk, index)));
        all.filter(|&coords| self.id(coords) != TileId::EMPTY).collect()
    }

    /// The cells in which `other` differs, with its tiles.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Coords, TileId)> {
        let address = |cells: &Self, chunk: &Chunk| cells.chunks.get(chunk).map(Rc::as_ptr);
        let chunks = self
            .chunks
            .keys()
            .chain(other.chunks.keys().filter(|it| !self.chunks.contains_key(it)));
        (chunks.take_while(|_| !std::ptr::eq(self, other)))
            .filter(move |chunk| address(self, chunk) != address(other, chunk))
            .flat_map(|&chunk| (0..Chunk::AREA).map(move |index| coords_in(chunk, index)))
            .map(|coords| (coords, other.id(coords)))
            .filter(|&(coords, id)| self.id(coords) != id)
    }

    pub fn has_walls(&self) -> bool {
        self.grid_count > 0 || !self.free_walls.is_empty()
    }

    pub fn has_walls_at(&self, coords: Coords) -> bool {
        self.slot(coords).is_in_grid || self.free_walls.contains_key(&coords)
    }

    /// The cell that has added a wall, if it is one of these.
    pub fn coords_of(&self, wall: Wall, shift: Option<Coords>) -> Option<Coords> {
        match wall {
            Wall::Shape(id, _) => self.coords_of_walls.get(&id).copied(),
            Wall::Cell(cell, _) => {
                let coords = shifted([cell.x, cell.y], shift?.map(i32::wrapping_neg));
                self.slot(coords).is_in_grid.then_some(coords)
            }
            _ => None,
        }
    }

    /// Removes the walls of a cell from the map.
    pub fn lift(&mut self, coords: Coords, shift: Option<Coords>, map: &mut TileMap) {
        if let Some(shift) = shift.filter(|_| self.slot(coords).is_in_grid) {
            // Every map has the empty tile.
            _ = map.set(shifted(coords, shift), Tile::EMPTY);
            (self.slot_mut(coords).is_in_grid, self.grid_count) = (false, self.grid_count - 1);
        }
        for wall in self.free_walls.remove(&coords).unwrap_or_default() {
            map.remove_wall(wall);
            self.coords_of_walls.remove(&wall);
        }
    }

    /// Adds the walls of a cell to the map. The transform leads from the cell's centre to the space.
    pub fn put(
        &mut self,
        coords: Coords,
        shift: Option<Coords>,
        (outline, transform): (&[Group], Transform2D),
        map: &mut TileMap,
    ) -> Outcome {
        for group in outline {
            if let Some(cell) =
                shift.map(|it| shifted(coords, it)).filter(|&it| map.get(it) == Tile::EMPTY)
            {
                let kind = group.grid_kind(transform, map.tile_size())?;
                let tile = tile_for(map, kind)?;
                map.set(cell, tile)?;
                (self.slot_mut(coords).is_in_grid, self.grid_count) = (true, self.grid_count + 1);
                continue;
            }
            let tile = tile_for(map, group.free_kind(transform))?;
            for shape in group.shapes(transform)? {
                let wall = map.add_wall(shape, tile)?;
                self.free_walls.entry(coords).or_default().push(wall);
                self.coords_of_walls.insert(wall, coords);
            }
        }
        Ok(())
    }
}
