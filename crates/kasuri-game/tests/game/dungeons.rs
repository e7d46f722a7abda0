//! Seeded random maps, in solid rock.

use kasuri_game::tiles::{Cell, Corner, Side, Tile, TileKind, TileMap};
use kasuri_game::{Aabb, Capsule, Circle, Layer, Obb, Obstacles, Polygon, Segment, Shape, Vec2};
use rand::Rng;
use rand_pcg::Pcg64;

pub const TILE_SIZES: [[f32; 2]; 4] = [[16.0; 2], [0.1; 2], [1.0; 2], [24.0, 16.0]];
/// Pits block only the other layers.
pub const FLYING: Layer = Layer::new::<1>();
/// Two kinds of floor, which every maze has.
pub const MUD: Tile = Tile::from_number(2);
pub const LAVA: Tile = Tile::from_number(3);

pub fn rock(size: [f32; 2]) -> TileMap {
    let mut map = TileMap::new(size).unwrap();
    map.set_absent(Tile::WALL).unwrap();
    map
}

pub fn block(
    [left, top]: [i32; 2],
    [right, bottom]: [i32; 2],
) -> impl Iterator<Item = Cell> + Clone {
    (top.min(bottom)..=top.max(bottom))
        .flat_map(move |y| (left.min(right)..=left.max(right)).map(move |x| Cell::new(x, y)))
}

pub fn dig(map: &mut TileMap, first: [i32; 2], last: [i32; 2]) {
    block(first, last).for_each(|cell| map.set(cell, Tile::EMPTY).unwrap());
}

/// Four rooms with corridors that are one or two tiles wide, and the floor cells.
pub fn rooms(rng: &mut Pcg64, size: f32) -> (TileMap, Vec<Cell>) {
    let mut map = rock([size; 2]);
    let middles = [[-16, -16], [0, -16], [0, 0], [-16, 0]].map(|plot: [i32; 2]| {
        let [[left, right], [top, bottom]] = plot.map(|at| {
            let side = rng.random_range(7..14);
            let first = at + rng.random_range(1..16 - side);
            [first, first + side - 1]
        });
        dig(&mut map, [left, top], [right, bottom]);
        [(left + right) / 2, (top + bottom) / 2]
    });
    for room in 0..4 {
        let ([x, y], [to_x, to_y], wider) =
            (middles[room], middles[(room + 1) % 4], rng.random_range(0..2));
        dig(&mut map, [x, y], [to_x, y + wider]);
        dig(&mut map, [to_x, y], [to_x + wider, to_y]);
    }
    let floor = block([-16; 2], [16; 2]).filter(|&cell| map.get(cell) == Tile::EMPTY).collect();
    (map, floor)
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Walls {
    Full,
    /// Also slopes, a tile's own shapes, and free-standing walls.
    Straight,
    Round,
    OneWay,
}

/// The cells from `-half` to `half`, of which about this fraction are walls of up to this kind.
pub fn maze(rng: &mut Pcg64, size: [f32; 2], half: i32, fraction: f64, walls: Walls) -> TileMap {
    let (mut map, [width, height]) = (rock(size), size);
    let mut kinds = vec![TileKind::floor(), TileKind::floor(), TileKind::full().blocks(!FLYING)];
    if walls >= Walls::Straight {
        kinds.extend(
            [Corner::MinXMinY, Corner::MaxXMinY, Corner::MaxXMaxY, Corner::MinXMaxY]
                .map(TileKind::half),
        );
        kinds.push(TileKind::shapes([Aabb::new(
            [0.2 * width, -0.6 * height],
            [0.7 * width, 0.4 * height],
        )]));
    }
    kinds.extend(
        (walls >= Walls::Round)
            .then(|| TileKind::shapes([Circle::new([0.4 * width, 0.5 * height], 0.3 * height)])),
    );
    kinds.extend(
        [Side::MinX, Side::MaxY]
            .map(TileKind::one_way)
            .into_iter()
            .filter(|_| walls == Walls::OneWay),
    );
    let tiles: Vec<Tile> = kinds.into_iter().map(|kind| map.define(kind).unwrap()).collect();
    for cell in block([-half; 2], [half; 2]) {
        let tile = match (rng.random_bool(fraction), rng.random_bool(0.6)) {
            (false, _) => Tile::EMPTY,
            (true, true) => Tile::WALL,
            (true, false) => tiles[rng.random_range(0..tiles.len())],
        };
        map.set(cell, tile).unwrap();
    }
    for kind in 0..[0, 3, 4, 4][walls as usize] {
        let (at, [a, b]) =
            (point(rng, half as f32 * height), [(); 2].map(|()| point(rng, 3.0 * height)));
        let shape: Shape = match kind {
            0 => Segment::new(at + a, at + b).into(),
            1 => Obb::new(at, a.abs() * 0.5, rng.random::<f32>()).into(),
            2 => Polygon::new([a, (a + b) * 0.2, b, -(a + b) * 0.5].map(|it| at + it))
                .unwrap()
                .into(),
            _ => Capsule::new(at + a, at + b, 0.2 * height).into(),
        };
        map.add_wall(shape, Tile::WALL).unwrap();
    }
    map
}

pub fn point(rng: &mut Pcg64, reach: f32) -> Vec2 {
    Vec2::new(rng.random_range(-reach..reach), rng.random_range(-reach..reach))
}

/// A position within `reach` of the origin at which a circle is in no wall.
pub fn free_point(rng: &mut Pcg64, map: &TileMap, reach: f32, radius: f32) -> Vec2 {
    let is_free =
        |&at: &Vec2| Obstacles::of_map(map).first_penetrated(Circle::new(at, radius)).is_none();
    std::iter::repeat_with(|| point(rng, reach))
        .take(100_000)
        .find(is_free)
        .expect("the map has room")
}
