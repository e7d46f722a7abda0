//! The walls of a space.

use kasuri_game::tiles::{Chunk, Corner, Side, Tile, TileKind, WallId};
use kasuri_game::{Error, Shape, Vec2};
use wasm_bindgen::prelude::*;

use super::Space;
use crate::error::Result;
use crate::ids::{self, Id};
use crate::input::{Decode, Record, decode};
use crate::output::{Reply, reply};
use crate::shapes::shape;

const CORNERS: [Corner; 4] =
    [Corner::MinXMinY, Corner::MaxXMinY, Corner::MaxXMaxY, Corner::MinXMaxY];
const SIDES: [Side; 4] = [Side::MinX, Side::MaxX, Side::MinY, Side::MaxY];

impl Decode for TileKind {
    fn decode(it: &mut Record<'_>) -> Result<Self> {
        let mut kind = match it.whole() {
            0 => Self::floor(),
            1 => Self::full(),
            2 => Self::half(CORNERS[it.whole() as usize]),
            3 => Self::one_way(SIDES[it.whole() as usize]),
            _ => Self::shapes(it.next::<Vec<Shape>>()?),
        };
        if let Some(direction) = it.next::<Option<Vec2>>()? {
            kind = kind.one_way_towards(direction);
        }
        Ok(kind.blocks(it.mask()))
    }
}

#[wasm_bindgen]
impl Space {
    pub fn tile_size(&self) -> Reply {
        reply(self.0.walls().tile_size())
    }

    pub fn define(&mut self, kind: &[f64]) -> Result<u16> {
        Ok(self.edit().walls_mut().define(decode(kind)?)?.number())
    }

    pub fn tile(&self, x: i32, y: i32) -> u16 {
        self.0.walls().get([x, y]).number()
    }

    pub fn set_tile(&mut self, x: i32, y: i32, tile: u16) -> Result {
        Ok(self.edit().walls_mut().set([x, y], Tile::from_number(tile))?)
    }

    /// Sets rows of tiles, or none of them. TypeScript has checked that the last cell is in range.
    pub fn set_tiles(&mut self, x: i32, y: i32, width: usize, tiles: &[u16]) -> Result {
        let number = tiles.iter().copied().max().unwrap_or(0);
        if self.0.walls().kind_of(Tile::from_number(number)).is_none() {
            return Err(Error::unsuitable("each tile", "one that the walls have defined").into());
        }
        let walls = self.edit().walls_mut();
        for (index, &tile) in tiles.iter().enumerate() {
            let cell = [x + (index % width) as i32, y + (index / width) as i32];
            walls.set(cell, Tile::from_number(tile))?;
        }
        Ok(())
    }

    pub fn absent(&self) -> u16 {
        self.0.walls().absent().number()
    }

    pub fn set_absent(&mut self, tile: u16) -> Result {
        Ok(self.edit().walls_mut().set_absent(Tile::from_number(tile))?)
    }

    pub fn chunks(&self) -> Reply {
        reply(self.0.walls().chunks())
    }

    pub fn chunk(&self, x: i32, y: i32) -> Option<Vec<u16>> {
        Some(self.0.walls().chunk([x, y])?.map(Tile::number).into())
    }

    pub fn set_chunk(&mut self, x: i32, y: i32, numbers: &[u16]) -> Result {
        Error::check_lengths(Chunk::AREA, [numbers.len()])?;
        let tiles = std::array::from_fn(|index| Tile::from_number(numbers[index]));
        Ok(self.edit().walls_mut().set_chunk([x, y], &tiles)?)
    }

    pub fn remove_chunk(&mut self, x: i32, y: i32) -> bool {
        self.edit().walls_mut().remove_chunk([x, y]).is_some()
    }

    pub fn cell_at(&self, x: f32, y: f32) -> Reply {
        reply(self.0.walls().cell_at([x, y]))
    }

    pub fn center_of(&self, x: i32, y: i32) -> Reply {
        reply(self.0.walls().center_of([x, y]))
    }

    pub fn cell_bounds(&self, x: i32, y: i32) -> Reply {
        reply(Shape::from(self.0.walls().cell_bounds([x, y])))
    }

    pub fn add_wall(&mut self, wall: &[f64], tile: u16) -> Result<f64> {
        let (wall, walls) = (shape(wall)?, self.edit().walls_mut());
        ids::checked(walls.add_wall(wall, Tile::from_number(tile))?, |id| _ = walls.remove_wall(id))
    }

    pub fn remove_wall(&mut self, id: f64) -> bool {
        WallId::from_number(id).is_some_and(|id| self.edit().walls_mut().remove_wall(id))
    }
}
