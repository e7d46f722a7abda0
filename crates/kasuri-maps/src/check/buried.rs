//! Objects inside walls. One that only touches a wall is not.

use kasuri::tiles::{TileMap, Wall};
use kasuri::{Aabb, Layer, Point, Shape, Vec2, contact, distance};

use crate::model::{Dungeon, Form, Object, Role};

/// Up to this share of a tile still counts as touching.
const HAIR: f32 = 1.0 / 256.0;
/// A shape is tried every half tile, but at most so often along a side.
const MOST_STEPS: f32 = 4096.0;

pub(super) struct Walls<'a> {
    pub(super) dungeon: &'a Dungeon,
    pub(super) map: &'a TileMap,
    pub(super) layer: Layer,
}

impl Walls<'_> {
    pub(super) fn hold(&self, object: &Object) -> bool {
        match object.role {
            Role::Wall(_) => false,
            Role::Spawn => {
                object.shapes.iter().any(|shape| self.bury(shape) || self.cut_into(shape))
            }
            _ => !object.shapes.is_empty() && object.shapes.iter().all(|shape| self.bury(shape)),
        }
    }

    fn bury(&self, shape: &Shape) -> bool {
        let (Aabb { min, max }, tile) = (shape.bounds(), self.map.tile_size());
        let grid = steps(min.y, max.y, tile.y)
            .flat_map(|y| steps(min.x, max.x, tile.x).map(move |x| Vec2::new(x, y)));
        // A thin shape may lie along the edge of full tiles, and so be free.
        let is_thin = (max.x - min.x).min(max.y - min.y) < HAIR * tile.x.min(tile.y);
        let mut open = grid.filter(|&at| is_thin || !self.is_full_at(at));
        !open.any(|at| self.is_free(distance(shape, Point::new(at)).point_a))
    }

    fn is_full_at(&self, at: Vec2) -> bool {
        let tile = self.map.get(self.map.cell_at(at));
        self.map.blocks(tile).contains(self.layer) && self.dungeon.def(tile).form == Form::Full
    }

    fn is_free(&self, at: Vec2) -> bool {
        let around = Aabb::from_center(at, self.map.tile_size() * HAIR).corners();
        around
            .into_iter()
            .chain([at])
            .any(|near| self.map.first_overlapping(Point::new(near), self.layer).is_none())
    }

    fn cut_into(&self, shape: &Shape) -> bool {
        let (mut touched, tile) = (Vec::new(), self.map.tile_size());
        let shapes_of = |wall: &Wall| match *wall {
            Wall::Shape(id, _) => self.map.wall(id).into_iter().map(|(shape, _)| shape).collect(),
            _ => wall.cell().map(|cell| self.map.cell_shapes(cell)).unwrap_or_default(),
        };
        let is_deep = |wall: Shape| {
            contact(shape, &wall).is_some_and(|touch| touch.depth > HAIR * tile.x.min(tile.y))
        };
        !matches!(shape, Shape::Point(_))
            && (self.map.overlapping(shape, self.layer, &mut touched).is_err()
                || touched.iter().flat_map(shapes_of).any(is_deep))
    }
}

/// From a hair inside one end to a hair inside the other, since the outline may lie on a wall's.
fn steps(min: f32, max: f32, tile: f32) -> impl Iterator<Item = f32> {
    let inset = (2.0 * HAIR * tile).min(0.5 * (max - min));
    let count = (2.0 * (max - min) / tile).ceil().min(MOST_STEPS);
    (0..=count as u16)
        .map(move |step| min + inset + (max - min - 2.0 * inset) * f32::from(step) / count.max(1.0))
}
