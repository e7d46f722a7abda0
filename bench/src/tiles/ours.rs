//! Kasuri, through its public API.

use std::hint::black_box;

use kasuri::tiles::{Tile, TileMap};
use kasuri::{Aabb, Circle, Mask, Mover, Shape, Vec2};

use super::dungeon::{Dungeon, TILE};
use super::{BODIES, MoverShape, WIDTH, Walks, walk};
use crate::harness::Variant;

fn map_of(dungeon: &Dungeon) -> TileMap {
    let mut map = TileMap::new([TILE; 2]).expect("the size is valid");
    dungeon.walls().for_each(|cell| map.set(cell, Tile::WALL).expect("the tile is built in"));
    map
}

/// Returns the mover's variant. `dungeon_index` selects the walks: 0 for the normal dungeon, and 1
/// for the huge one.
pub fn slide(body: MoverShape, dungeon: &Dungeon, dungeon_index: usize) -> Variant<[Walks; 2]> {
    let shape: Shape = match body {
        MoverShape::Box => Aabb::from_center(Vec2::ZERO, [0.5 * WIDTH; 2]).into(),
        MoverShape::Circle => Circle::new(Vec2::ZERO, 0.5 * WIDTH).into(),
    };
    let (map, mut movers) = (
        map_of(dungeon),
        vec![Mover::new(shape, Vec2::ZERO).expect("the shape is convex"); BODIES],
    );
    Variant::new(
        ["kasuri", "kasuri-huge"][dungeon_index],
        "Mover::slide",
        move |walks: &[Walks; 2]| {
            for (mover, &(start, _)) in movers.iter_mut().zip(&walks[dungeon_index]) {
                mover.set_position(start).expect("the start is in the dungeon");
            }
            walk(&walks[dungeon_index], &mut movers, |mover, motion| {
                _ = black_box(&mover.slide(&map, motion))
            })
        },
    )
}

pub fn ray(dungeon: &Dungeon) -> Variant<Walks> {
    let map = map_of(dungeon);
    Variant::new("kasuri", "TileMap::ray", move |rays: &Walks| {
        rays.iter()
            .filter(|(from, motions)| black_box(&map.ray(*from, motions[0], Mask::ALL)).is_some())
            .count()
    })
}
