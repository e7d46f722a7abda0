//! Seeded random tile maps, and their walls as plain shapes.

use kasuri::tiles::{Cell, Corner, Side, Tile, TileKind, TileMap, Wall};
use kasuri::{Aabb, Capsule, Circle, Ellipse, Layer, Mask, Obb, Polygon, Segment, Shape, Vec2};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::random;

pub const TILE_SIZES: [[f32; 2]; 6] =
    [[16.0; 2], [0.1; 2], [1.0; 2], [24.0; 2], [16.0, 8.0], [0.3, 0.7]];
/// A maze has the cells from minus this up to this, in solid rock.
pub const HALF: i32 = 6;
/// Pits block only the others.
pub const FLYING: Layer = Layer::new::<1>();

const HALVES: u16 = 2;
const ONE_WAYS: u16 = 6;
const PILLAR: u16 = 10;
const PIT: u16 = 12;

/// Rows of `#` and `.` in solid rock.
pub fn rows(tile_size: f32, rows: &[&str]) -> TileMap {
    let mut map = with_kinds([tile_size; 2], 0.0);
    for (row, y) in rows.iter().zip(0..) {
        for (symbol, x) in row.chars().zip(0..) {
            // The digits are the halves, and the arrows point the way that a face lets through.
            let number = ".#0123<>^v".find(symbol).unwrap() as u16;
            map.set([x, y], Tile::from_number(number)).unwrap();
        }
    }
    map
}

/// A kind that reaches beyond its cell turns the fast paths off for the whole map.
fn with_kinds(size: [f32; 2], overhang: f32) -> TileMap {
    let (mut map, [width, height]) = (TileMap::new(size).unwrap(), size);
    let halves = [Corner::MinXMinY, Corner::MaxXMinY, Corner::MaxXMaxY, Corner::MinXMaxY]
        .map(TileKind::half);
    let one_ways = [Side::MinX, Side::MaxX, Side::MinY, Side::MaxY].map(TileKind::one_way);
    let others = [
        TileKind::shapes([Circle::new([0.5 * width, 0.5 * height], 0.3 * width.min(height))]),
        TileKind::shapes([
            Aabb::new([0.0, 0.5 * height], size),
            Aabb::new([0.25 * width, -overhang * height], [0.75 * width, 0.5 * height]),
        ]),
        TileKind::full().blocks(!Mask::from(FLYING)),
    ];
    halves.into_iter().chain(one_ways).chain(others).for_each(|kind| _ = map.define(kind).unwrap());
    map.set_absent(Tile::WALL).unwrap();
    map
}

pub fn is_one_way(tile: Tile) -> bool {
    (ONE_WAYS..PILLAR).contains(&tile.number())
}

/// The direction that a wall blocks, if it is a one-way face.
pub fn inward(wall: Wall) -> Option<Vec2> {
    let directions = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
    is_one_way(wall.tile()).then(|| directions[usize::from(wall.tile().number() - ONE_WAYS)].into())
}

pub fn cells(half: i32) -> impl Iterator<Item = Cell> {
    (-half..half).flat_map(move |y| (-half..half).map(move |x| Cell::new(x, y)))
}

fn set_in_both(maps: &mut [TileMap; 2], [x, y]: [i32; 2], number: u16) {
    let mirrored = if (HALVES..ONE_WAYS + 2).contains(&number) { number ^ 1 } else { number };
    maps[0].set([x, y], Tile::from_number(number)).unwrap();
    maps[1].set([-1 - x, y], Tile::from_number(mirrored)).unwrap();
    // A tile's own shapes are rounded from its minimum corner, which a mirror does not keep.
    let flip = |at: Vec2| Vec2::new(-at.x, at.y);
    let flipped = maps[0].cell_shapes([x, y]).into_iter().filter_map(|shape| match shape {
        Shape::Circle(circle) => Some(Circle::new(flip(circle.center), circle.radius).into()),
        Shape::Aabb(Aabb { min, max }) => Some(Aabb::new([-max.x, min.y], [-min.x, max.y]).into()),
        _ => None,
    });
    let flipped: Vec<Shape> = flipped.collect();
    if (PILLAR..PIT).contains(&number) && maps[1].cell_shapes([-1 - x, y]) != flipped {
        maps[1].set([-1 - x, y], Tile::EMPTY).unwrap();
        flipped.into_iter().for_each(|shape| _ = maps[1].add_wall(shape, Tile::WALL).unwrap());
    }
}

/// An empty maze with these tiles around a cell, and its mirror image.
pub fn patch(size: [f32; 2], [x, y]: [i32; 2], numbers: [[u16; 3]; 3]) -> [TileMap; 2] {
    let mut maps = [(); 2].map(|()| with_kinds(size, 0.0));
    cells(HALF).for_each(|cell| set_in_both(&mut maps, [cell.x, cell.y], 0));
    for (&number, index) in numbers.as_flattened().iter().zip(0..) {
        set_in_both(&mut maps, [x + index % 3 - 1, y + index / 3 - 1], number);
    }
    maps
}

/// A maze, and its mirror image in x. A plain one has only full tiles.
pub fn maze(rng: &mut Pcg64, size: [f32; 2], is_plain: bool) -> [TileMap; 2] {
    let overhang = if is_plain || rng.random() { 0.0 } else { 0.25 };
    let mut maps = [(); 2].map(|()| with_kinds(size, overhang));
    for Cell { x, y } in cells(HALF) {
        let number = match rng.random_range(0..100) {
            0..18 => 1,
            18..42 if !is_plain => rng.random_range(HALVES..=PIT),
            _ => 0,
        };
        set_in_both(&mut maps, [x, y], number);
    }
    for kind in (0..6).filter(|_| !is_plain) {
        let (at, [a, b]) = (
            random::point_within(rng, HALF as f32 * size[1]),
            [(); 2].map(|()| random::point_within(rng, size[0])),
        );
        let (half, angle) = ([a.x.abs(), a.y.abs()], rng.random::<f32>());
        for (map, sign) in maps.iter_mut().zip([1.0, -1.0]) {
            let to = |offset: Vec2| Vec2::new(sign * (at.x + offset.x), at.y + offset.y);
            let shape: Shape = match kind {
                0 => Obb::new(to(Vec2::ZERO), half, sign * angle).into(),
                1 => Segment::new(to(a), to(b)).into(),
                2 => Capsule::new(to(a), to(b), 0.2 * size[0]).into(),
                3 => Ellipse::new(to(Vec2::ZERO), half, sign * angle).into(),
                4 => Segment::new(to(a), to(Vec2::new(a.x, b.y))).into(),
                _ => Polygon::new([a, (a + b) * 0.2, b, -(a + b) * 0.5].map(to)).unwrap().into(),
            };
            map.add_wall(shape, Tile::WALL).unwrap();
        }
    }
    maps
}

/// Every wall in and just around a maze that blocks a layer, in order.
pub fn walls(map: &TileMap, layer: Layer) -> Vec<(Wall, Shape)> {
    let of_cell = |cell: Cell| {
        map.cell_shapes(cell).into_iter().map(move |shape| (Wall::Cell(cell, map.get(cell)), shape))
    };
    let free = map
        .walls()
        .map(|id| map.wall(id).map(|(shape, tile)| (Wall::Shape(id, tile), shape)).unwrap());
    cells(HALF + 2)
        .flat_map(of_cell)
        .chain(free)
        .filter(|(wall, _)| map.blocks(wall.tile()).contains(layer))
        .collect()
}
