//! A closed room with walls of every kind, which nothing may leave.

use arbitrary::Result;
use kasuri::tiles::{Corner, Side, Tile, TileKind, TileMap};
use kasuri::{Aabb, Circle, Vec2};

use crate::input::FuzzInput;

const TILE: f32 = 8.0;
const HALF_CELLS: i32 = 4;

pub fn bounds() -> Aabb {
    Aabb::from_center(Vec2::ZERO, [TILE * HALF_CELLS as f32; 2])
}

/// Its outer wall is one tile thick.
pub fn room(input: &mut FuzzInput<'_>) -> Result<TileMap> {
    let mut map = TileMap::new([TILE; 2]).unwrap();
    let kinds = [
        TileKind::half(Corner::MaxXMaxY),
        TileKind::half(Corner::MinXMaxY),
        TileKind::half(Corner::MinXMinY),
        TileKind::one_way(Side::MinY),
        TileKind::half(Corner::MaxXMaxY).one_way_towards([0.0, 1.0]),
        TileKind::shapes([Circle::new([4.0, 4.0], 3.0)]),
    ];
    kinds.into_iter().for_each(|kind| _ = map.define(kind).unwrap());
    for along in -HALF_CELLS - 1..=HALF_CELLS {
        for side in [-HALF_CELLS - 1, HALF_CELLS] {
            map.set([along, side], Tile::WALL).and(map.set([side, along], Tile::WALL)).unwrap();
        }
    }
    for _ in 0..input.below(12)? {
        let (cell, tile) = cell_and_tile(input)?;
        map.set(cell, tile).unwrap();
    }
    for shape in input.list(2, FuzzInput::shape)? {
        _ = map.add_wall(shape, Tile::from_number(input.one_of(&[1, 1, 5])?));
    }
    Ok(map)
}

/// A cell inside the room, and a tile for it.
pub fn cell_and_tile(input: &mut FuzzInput<'_>) -> Result<([i32; 2], Tile)> {
    let (index, side) = (i32::from(input.byte()?), 2 * HALF_CELLS);
    let tile = Tile::from_number(input.one_of(&[1, 0, 1, 2, 3, 4, 5, 6, 7])?);
    Ok(([index % side, index / side % side].map(|it| it - HALF_CELLS), tile))
}
