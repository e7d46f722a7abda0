//! Kasuri, through its public API.

use std::hint::black_box;

use kasuri::tiles::{Tile, TileKind, TileMap};
use kasuri::{Mask, Mover, Polygon, Shape, Vec2, World};

use super::scene::Scene;
use super::{BODIES, Walks, walk};
use crate::dungeon::{Dungeon, TILE};
use crate::harness::Variant;

fn map_of(tiles: impl Iterator<Item = [i32; 2]>) -> TileMap {
    let mut map = TileMap::new([TILE; 2]).expect("the size is valid");
    tiles.for_each(|cell| map.set(cell, Tile::WALL).expect("the tile is built in"));
    map
}

pub fn walls_of(scene: &Scene) -> Result<(TileMap, World), kasuri::Error> {
    let (mut map, mut world) = (map_of(scene.tiles.iter().copied()), World::new());
    let mut kinds = std::collections::HashMap::new();
    for &(cell, corner) in &scene.halves {
        let tile =
            kinds.entry(corner).or_insert_with(|| map.define(TileKind::half(corner))).clone();
        map.set(cell, tile?)?;
    }
    let ground = Polygon::new(scene.terrain.iter().copied()).ok().map(Shape::from);
    for wall in
        scene.boxes.iter().map(Shape::from).chain(scene.lines.iter().map(Shape::from)).chain(ground)
    {
        map.add_wall(wall, Tile::WALL)?;
    }
    scene.colliders.iter().try_for_each(|shape| world.insert(shape).map(drop))?;
    Ok((map, world))
}

/// Returns the mover's variant, which follows the walks of the scene with this index.
pub fn slide(contender: &'static str, scene: &Scene, index: usize) -> Variant<Vec<Walks>> {
    let (map, world) = walls_of(scene).expect("the scene is valid");
    let mut movers =
        vec![Mover::new(&scene.body, Vec2::ZERO).expect("the shape is convex"); BODIES];
    let usage = if world.is_empty() { "Mover::slide" } else { "Mover::slide_among" };
    Variant::new(contender, usage, move |walks: &Vec<Walks>| {
        for (mover, &(start, _)) in movers.iter_mut().zip(&walks[index]) {
            mover.set_position(start).expect("the start is in the dungeon");
        }
        if world.is_empty() {
            walk(&walks[index], &mut movers, |mover, motion| {
                _ = black_box(&mover.slide(&map, motion))
            })
        } else {
            walk(&walks[index], &mut movers, |mover, motion| {
                black_box(&mover.slide_among(&map, &world, motion, Mask::ALL));
            })
        }
    })
}

pub fn ray(dungeon: &Dungeon) -> Variant<Walks> {
    let map = dungeon.to_map();
    Variant::new("kasuri", "TileMap::ray", move |rays: &Walks| {
        rays.iter()
            .filter(|(from, motions)| black_box(&map.ray(*from, motions[0], Mask::ALL)).is_some())
            .count()
    })
}
