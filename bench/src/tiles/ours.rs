use std::hint::black_box;

use kasuri::tiles::{Tile, TileMap};
use kasuri::{Aabb, Circle, Mask, Mover, Shape, Vec2};

use super::dungeon::{Dungeon, TILE};
use super::{BODIES, Body, WIDTH, Walks, walk};
use crate::race::Entrant;

fn map_of(dungeon: &Dungeon) -> TileMap {
    let mut map = TileMap::new([TILE; 2]).expect("the size is valid");
    dungeon.walls().for_each(|cell| map.set(cell, Tile::WALL).expect("the tile is built in"));
    map
}

/// `which` picks the walks: those of the usual dungeon, or of the huge one.
pub fn slide(body: Body, dungeon: &Dungeon, which: usize) -> Entrant<[Walks; 2]> {
    let shape: Shape = match body {
        Body::Box => Aabb::from_center(Vec2::ZERO, [0.5 * WIDTH; 2]).into(),
        Body::Circle => Circle::new(Vec2::ZERO, 0.5 * WIDTH).into(),
    };
    let (map, mut movers) = (
        map_of(dungeon),
        vec![Mover::new(shape, Vec2::ZERO).expect("the shape is convex"); BODIES],
    );
    Entrant::new(["kasuri", "kasuri-huge"][which], "Mover::slide", move |walks: &[Walks; 2]| {
        for (mover, &(start, _)) in movers.iter_mut().zip(&walks[which]) {
            mover.set_position(start).expect("the start is in the dungeon");
        }
        walk(&walks[which], &mut movers, |mover, motion| _ = black_box(&mover.slide(&map, motion)))
    })
}

pub fn ray(dungeon: &Dungeon) -> Entrant<Walks> {
    let map = map_of(dungeon);
    Entrant::new("kasuri", "TileMap::ray", move |rays: &Walks| {
        rays.iter()
            .filter(|(from, motions)| black_box(&map.ray(*from, motions[0], Mask::ALL)).is_some())
            .count()
    })
}
