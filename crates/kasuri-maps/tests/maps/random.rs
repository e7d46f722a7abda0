//! Seeded random dungeons.

use kasuri::tiles::{Corner, Side, Tile};
use kasuri::{
    Aabb, Beam, Capsule, Circle, Ellipse, Mask, Obb, Point, Polygon, Rotation, Sector, Segment,
    Shape, Vec2,
};
use kasuri_maps::{Area, Dungeon, Form, Object, Properties, Role, Room, TileDef};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

pub use crate::seed::seeded;

pub fn odd_text(rng: &mut Pcg64) -> String {
    const PIECES: [&str; 30] = [
        "a",
        " ",
        "  ",
        "\t",
        "\n",
        "\r",
        "\r\n",
        "<",
        ">",
        "&",
        "&amp;",
        "\"",
        "'",
        "]]>",
        "<!--",
        "\0",
        "\u{1}",
        "\u{1b}[0m",
        "\u{85}",
        "\u{2028}",
        "\u{fffe}",
        "\u{feff}",
        "_x0001_",
        "_x0001",
        "_x005F_",
        "_x",
        "_",
        "迷宮",
        "🐉",
        "\\",
    ];
    (0..rng.random_range(0..5)).map(|_| *PIECES.choose(rng).unwrap()).collect()
}

fn properties(rng: &mut Pcg64) -> Properties {
    (0..rng.random_range(0..3)).map(|_| (odd_text(rng), odd_text(rng))).collect()
}

/// A random shape within `reach` of the origin.
pub fn shape(rng: &mut Pcg64, reach: f32) -> Shape {
    let is_neat = rng.random_ratio(1, 3);
    let mut number = || match rng.random::<f32>() {
        fraction if is_neat => (fraction * 4.0).floor() * 0.125 * reach,
        fraction => fraction * 0.5 * reach,
    };
    let ([a, b, c], radius) = ([(); 3].map(|()| Vec2::new(number(), number())), number());
    let turn = match rng.random_range(0..3) {
        0 => Rotation::from_degrees(f32::from(rng.random_range(-24..48_i8)) * 7.5),
        1 => Rotation::from_radians(rng.random_range(-9.0..9.0)),
        _ => Rotation::towards(a - b),
    };
    match rng.random_range(0..10) {
        0 => Point::new(-a).into(),
        1 => Circle::new(a, radius).into(),
        2 => Aabb::new(-a, b).into(),
        3 => Obb::new(a, b, turn).into(),
        4 => Segment::new(a, -b).into(),
        5 => Capsule::new(a, b, radius).into(),
        6 => Polygon::new([a, b, c]).unwrap().into(),
        7 => Ellipse::new(a, b, turn).into(),
        8 => Sector::new(a, radius, turn, rng.random_range(0.0..7.0)).into(),
        _ => Beam::new([a, b, c].map(|at| Circle::new(at, radius)))
            .unwrap()
            .with_harmless_ends(0.0, c.x * 0.25)
            .into(),
    }
}

fn tile_def(rng: &mut Pcg64, symbol: char, size: f32) -> TileDef {
    let corners = [Corner::MinXMinY, Corner::MaxXMinY, Corner::MaxXMaxY, Corner::MinXMaxY];
    let form = match rng.random_range(0..5) {
        0 => Form::Floor,
        1 => Form::Full,
        2 => Form::Half(*corners.choose(rng).unwrap()),
        3 => Form::OneWay(*[Side::MinX, Side::MaxX, Side::MinY, Side::MaxY].choose(rng).unwrap()),
        _ => Form::Shapes((0..rng.random_range(0..3)).map(|_| shape(rng, size)).collect()),
    };
    let blocks =
        *[Mask::ALL, Mask::ALL, Mask::NONE, Mask::from_bits(rng.random())].choose(rng).unwrap();
    let mut tile = TileDef::new(symbol, form).name(odd_text(rng)).blocks(blocks);
    tile.properties = properties(rng);
    tile
}

/// A random dungeon that uses every feature of the model.
pub fn dungeon(rng: &mut Pcg64) -> Dungeon {
    let size = *[[16.0, 16.0], [0.1, 0.1], [24.0, 8.0]].choose(rng).unwrap();
    let min = [(); 2].map(|()| *[0, 0, -7, 100].choose(rng).unwrap());
    let area = Area::new(min, [(); 2].map(|()| rng.random_range(1..24)));
    let mut dungeon =
        if rng.random() { Dungeon::new(area, size) } else { Dungeon::chunked(size) }.unwrap();
    for symbol in ['<', '&', '"', '■', '🧱', '_', ']', '>'].into_iter().take(rng.random_range(0..9))
    {
        dungeon.define(tile_def(rng, symbol, size[1])).unwrap();
    }
    let count = dungeon.tiles().len() as u16;
    let tile = |rng: &mut Pcg64| Tile::from_number(rng.random_range(0..count));
    // Only some tiles can be outside.
    _ = dungeon.set_outside(tile(rng));
    area.cells().for_each(|cell| dungeon.set(cell, tile(rng)).unwrap());
    dungeon.properties = properties(rng);
    for _ in 0..rng.random_range(0..3) {
        let mut room = Room::new(Area { width: rng.random_range(0..9), ..area });
        (room.name, room.properties) = (odd_text(rng), properties(rng));
        dungeon.rooms.push(room);
    }
    for _ in 0..rng.random_range(0..6) {
        let role =
            *[Role::Spawn, Role::Trigger, Role::Wall(tile(rng)), Role::Other].choose(rng).unwrap();
        let mut object =
            Object::new(role, odd_text(rng), Point::new(dungeon.center_of(area.center())));
        object.shapes.extend((0..rng.random_range(0..3)).map(|_| shape(rng, 20.0 * size[0])));
        object.shapes.drain(..usize::from(object.shapes.len() > 1));
        (object.class, object.properties) = (odd_text(rng), properties(rng));
        (object.id, object.group) = (odd_text(rng), odd_text(rng));
        dungeon.objects.push(object);
    }
    dungeon
}
