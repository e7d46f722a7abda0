//! Turns the collision polygons of a tile into kinds of tile and shapes.

use godot::classes::{TileData, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use kasuri_game::tiles::{Corner, Tile, TileKind, TileMap};
use kasuri_game::{Aabb, Mask, Shape, Vec2};

use crate::convert::{vec, vector};
use crate::problem::Outcome;
use crate::shapes::polygon;

/// The polygons of a tile that block in the same way. Their origin is the tile's centre.
pub struct Group {
    layers: u32,
    is_one_way: bool,
    polygons: Vec<Vec<Vector2>>,
}

/// The groups of a tile with the flips of an alternative, and an error if a polygon is left out.
pub fn groups_of(tile_set: &TileSet, data: &TileData, alternative: i32) -> (Vec<Group>, Outcome) {
    let flip = |point: Vector2| {
        let sign = |bit: i32| if alternative & bit == 0 { 1.0 } else { -1.0 };
        let is_transposed = alternative & TileSetAtlasSource::TRANSFORM_TRANSPOSE != 0;
        let [x, y] = if is_transposed { [point.y, point.x] } else { [point.x, point.y] };
        Vector2::new(
            x * sign(TileSetAtlasSource::TRANSFORM_FLIP_H),
            y * sign(TileSetAtlasSource::TRANSFORM_FLIP_V),
        )
    };
    let (mut groups, mut outcome) = (Vec::<Group>::new(), Ok(()));
    for layer in 0..tile_set.get_physics_layers_count() {
        let layers = tile_set.get_physics_layer_collision_layer(layer);
        for index in 0..data.get_collision_polygons_count(layer) {
            let points = data.get_collision_polygon_points(layer, index);
            let points: Vec<Vector2> = points.as_slice().iter().copied().map(flip).collect();
            let is_one_way = data.is_collision_polygon_one_way(layer, index);
            if points.is_empty() {
                continue;
            } else if let Err(problem) = polygon(&points, Transform2D::IDENTITY) {
                outcome = Err(problem);
            } else if let Some(group) =
                groups.iter_mut().find(|it| (it.layers, it.is_one_way) == (layers, is_one_way))
            {
                group.polygons.push(points);
            } else {
                groups.push(Group { layers, is_one_way, polygons: vec![points] });
            }
        }
    }
    (groups, outcome)
}

impl Group {
    pub fn shapes(&self, transform: Transform2D) -> Outcome<Vec<Shape>> {
        self.polygons.iter().map(|points| polygon(points, transform)).collect()
    }

    /// As in Godot, one-way polygons block along the layer's +y, however the tile is flipped.
    fn blocking(&self, kind: TileKind, transform: Transform2D) -> TileKind {
        let kind = kind.blocks(Mask::from_bits(self.layers));
        // Rounded, the directions of a layer that turns cannot use up the kinds of tile.
        let direction = (transform.b.normalized_or_zero() * 256.0).round() / 256.0;
        if self.is_one_way { kind.one_way_towards(vec(direction)) } else { kind }
    }

    pub fn free_kind(&self, transform: Transform2D) -> TileKind {
        self.blocking(TileKind::full(), transform)
    }

    /// Full tiles and 45° slopes become the built-in kinds, which have the fast paths.
    pub fn grid_kind(&self, transform: Transform2D, size: Vec2) -> Outcome<TileKind> {
        let shapes = self.shapes(Transform2D { origin: vector(size * 0.5), ..transform })?;
        let corners = [
            (Corner::MaxXMaxY, Vec2::ZERO),
            (Corner::MinXMaxY, Vec2::new(size.x, 0.0)),
            (Corner::MinXMinY, size),
            (Corner::MaxXMinY, Vec2::new(0.0, size.y)),
        ];
        let kind = match &shapes[..] {
            [Shape::Aabb(bounds)] if *bounds == Aabb::new(Vec2::ZERO, size) => TileKind::full(),
            [Shape::Polygon(triangle)] if triangle.points().len() == 3 => {
                let is_missing =
                    |(_, opposite): &&(Corner, Vec2)| triangle.points().all(|it| it != *opposite);
                match corners.iter().filter(is_missing).collect::<Vec<_>>()[..] {
                    [&(solid, _)] => TileKind::half(solid),
                    _ => TileKind::shapes(&shapes),
                }
            }
            _ => TileKind::shapes(&shapes),
        };
        Ok(self.blocking(kind, transform))
    }
}

/// The map's tile of a kind, which is defined if it is new.
pub fn tile_for(map: &mut TileMap, kind: TileKind) -> Outcome<Tile> {
    let mut tiles =
        (1..=u16::MAX).map(Tile::from_number).map_while(|tile| Some((tile, map.kind_of(tile)?)));
    match tiles.find(|(_, known)| **known == kind).map(|it| it.0) {
        Some(tile) => Ok(tile),
        None => Ok(map.define(kind)?),
    }
}
