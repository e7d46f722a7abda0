//! Shapes, maps and settings that the tests share. The y axis points down.

use kasuri_game::tiles::{Corner, Side, Tile, TileKind, TileMap};
use kasuri_game::{
    Aabb, Body, Capsule, Circle, Handle, Platformer, Polygon, Shape, Space, SpaceEvents, Vec2,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub const UP: [f32; 2] = [0.0, -1.0];
pub const DOWN: [f32; 2] = [0.0, 1.0];

pub fn rect(half_x: f32, half_y: f32) -> Aabb {
    Aabb::from_center(Vec2::ZERO, [half_x, half_y])
}

pub fn ball(radius: f32) -> Circle {
    Circle::new(Vec2::ZERO, radius)
}

/// A box, a circle and a capsule, whose feet are this far below their origin.
pub fn walkers(feet: f32) -> [Shape; 3] {
    let capsule = Capsule::new([0.0, -feet / 2.0], [0.0, feet / 2.0], feet / 2.0);
    [rect(0.75 * feet, feet).into(), ball(feet).into(), capsule.into()]
}

pub fn diamond(radius: f32) -> Shape {
    Polygon::new([[radius, 0.0], [0.0, radius], [-radius, 0.0], [0.0, -radius]]).unwrap().into()
}

/// A space with these rows of tiles. `#` is a wall, `/` and `\` are slopes, and `-` is a one-way floor.
pub fn space_of(size: f32, rows: &[&str]) -> Space {
    let mut map = TileMap::new([size; 2]).unwrap();
    let kinds = [
        TileKind::half(Corner::MaxXMaxY),
        TileKind::half(Corner::MinXMaxY),
        TileKind::one_way(Side::MinY),
    ];
    let [rising, falling, ledge] = kinds.map(|kind| map.define(kind).unwrap());
    for (row, y) in rows.iter().zip(0..) {
        for (letter, x) in row.chars().zip(0..) {
            let tile = match letter {
                '#' => Tile::WALL,
                '/' => rising,
                '\\' => falling,
                '-' => ledge,
                _ => Tile::EMPTY,
            };
            map.set([x, y], tile).unwrap();
        }
    }
    Space::new(map)
}

/// A space with a long floor whose top is at y = 0.
pub fn flat() -> Space {
    let mut space = space_of(16.0, &[]);
    (-40..40).for_each(|x| space.walls_mut().set([x, 0], Tile::WALL).unwrap());
    space
}

pub fn add_wall(space: &mut Space, shape: impl Into<Shape>) {
    space.walls_mut().add_wall(shape, Tile::WALL).unwrap();
}

/// Adds a platformer, and lets it fall onto the floor below.
pub fn land(
    space: &mut Space,
    shape: impl Into<Shape>,
    at: [f32; 2],
    settings: Platformer,
) -> Handle {
    let actor = space.insert(Body::actor(shape).position(at).platformer(settings)).unwrap();
    assert!(space.move_and_slide(actor, settings.up * -3000.0).unwrap().is_on_floor());
    actor
}

pub fn at(space: &Space, body: Handle) -> [f32; 2] {
    space.position(body).unwrap().into()
}

pub fn step(space: &mut Space) -> SpaceEvents {
    let mut events = SpaceEvents::default();
    space.step(&mut events);
    events
}

/// A copy that has been through a clone, JSON or a binary format.
pub fn restored<T: Clone + Serialize + DeserializeOwned>(state: &T, method: usize) -> T {
    match method % 3 {
        0 => state.clone(),
        1 => serde_json::from_str(&serde_json::to_string(state).unwrap()).unwrap(),
        _ => postcard::from_bytes(&postcard::to_allocvec(state).unwrap()).unwrap(),
    }
}
