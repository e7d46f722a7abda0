//! Objects inside walls. One that only touches a wall is not.

use kasuri::tiles::{TileMap, Wall};
use kasuri::{Aabb, Layer, Point, Shape, Vec2, contact, distance};

use crate::model::{Object, Role};

/// A place is free if one within this share of a tile is.
const HAIR: f32 = 1.0 / 256.0;
/// A shape is tried every half tile, but at most so often along a side.
const MOST_STEPS: f32 = 64.0;

pub(super) fn is_in_wall(object: &Object, walls: &TileMap, layer: Layer) -> bool {
    let is_buried =
        |shape: &Shape| places_in(shape, walls.tile_size()).all(|at| !is_free(at, walls, layer));
    match object.role {
        Role::Wall(_) => false,
        Role::Spawn => {
            object.shapes.iter().any(|shape| is_buried(shape) || reaches_in(shape, walls, layer))
        }
        _ => !object.shapes.is_empty() && object.shapes.iter().all(is_buried),
    }
}

fn is_free(at: Vec2, walls: &TileMap, layer: Layer) -> bool {
    let around = Aabb::from_center(at, walls.tile_size() * HAIR).corners();
    around.into_iter().chain([at]).any(|near| walls.overlap(Point::new(near), layer).is_none())
}

fn places_in(shape: &Shape, tile: Vec2) -> impl Iterator<Item = Vec2> {
    let (Aabb { min, max }, tile) = (shape.bounds(), tile.to_array());
    // A hair inside, since the outline may lie on the wall's.
    let along = move |min: f32, max: f32, axis: usize| {
        let inset = (2.0 * HAIR * tile[axis]).min(0.5 * (max - min));
        let steps = (2.0 * (max - min) / tile[axis]).ceil().min(MOST_STEPS);
        (0..=steps as u8).map(move |step| {
            min + inset + (max - min - 2.0 * inset) * f32::from(step) / steps.max(1.0)
        })
    };
    let grid = along(min.y, max.y, 1)
        .flat_map(move |y| along(min.x, max.x, 0).map(move |x| Vec2::new(x, y)));
    grid.map(move |at| distance(shape, Point::new(at)).point_a)
}

fn reaches_in(shape: &Shape, walls: &TileMap, layer: Layer) -> bool {
    let mut touched = Vec::new();
    let shapes_of = |wall: &Wall| match *wall {
        Wall::Shape(id, _) => walls.wall(id).into_iter().map(|(shape, _)| shape).collect(),
        _ => wall.cell().map(|cell| walls.cell_shapes(cell)).unwrap_or_default(),
    };
    walls.overlapping(shape, layer, &mut touched).is_err()
        || touched
            .iter()
            .flat_map(shapes_of)
            .any(|wall| contact(shape, &wall).is_some_and(|touch| touch.depth > 0.0))
}
