//! A platformer in a `Space`: walking, jumping, riding, pushing, crushing, and the events of each frame.

use kasuri_game::tiles::{Corner, Side, Tile, TileKind, TileMap};
use kasuri_game::{
    Aabb, Body, Capsule, Circle, Mask, Platformer, Role, Rotation, Shape, Space, SpaceEvents, Vec2,
};

use crate::{Fallible, Hash, Rng};

pub const SIDE: i32 = 40;

pub fn walls(rng: &mut Rng) -> Fallible<TileMap> {
    let mut map = TileMap::new([16.0, 16.0])?;
    map.set_absent(Tile::WALL)?;
    let rising = map.define(TileKind::half(Corner::MaxXMaxY))?;
    let falling = map.define(TileKind::half(Corner::MinXMaxY))?;
    let tiles =
        [Tile::WALL, Tile::WALL, rising, falling, map.define(TileKind::one_way(Side::MinY))?];
    for index in 0..SIDE * SIDE {
        let tile = tiles.get(rng.below(40)).copied();
        map.set([index % SIDE, index / SIDE], tile.unwrap_or(Tile::EMPTY))?;
    }
    Ok(map)
}

pub fn run(rng: &mut Rng, hash: &mut Hash) -> Fallible {
    let (mut space, mut events) = (Space::new(walls(rng)?), SpaceEvents::default());
    let settings = Platformer::new([0.0, -1.0]).step_height(4.0).corner_correction(3.0);
    let shapes: [Shape; 3] = [
        Aabb::from_center(Vec2::ZERO, [4.0, 6.0]).into(),
        Circle::new(Vec2::ZERO, 5.0).into(),
        Capsule::new([0.0, -3.0], [0.0, 3.0], 4.0).into(),
    ];
    let plank = Shape::from(Aabb::from_center(Vec2::ZERO, [20.0, 2.0]));
    for index in 0..200 {
        let shape = if index % 10 < 2 { &plank } else { &shapes[index % 3] };
        let body = match index % 10 {
            0 => Body::solid(shape),
            1 => Body::solid(shape).one_way_towards([0.0, 1.0]),
            2 => Body::sensor(shape),
            3 | 4 => Body::pushable(shape).platformer(settings),
            _ => Body::actor(shape).platformer(settings),
        };
        let near = rng.point(8.0 * SIDE as f32) + Vec2::splat(8.0 * SIDE as f32);
        if let Some(position) = space.nearest_free_position(shape, near, 32.0, Mask::ALL)? {
            space.insert(body.position(position))?;
        }
    }
    let bodies: Vec<_> = space.handles().collect();
    for frame in 0..200_u16 {
        for (&body, phase) in bodies.iter().zip(0_u16..) {
            let heading = Rotation::from_degrees(f32::from(3 * frame + 77 * phase)).direction();
            let position = match space.role(body) {
                Some(Role::Solid) => space.move_solid(body, heading * 1.5)?.position,
                Some(Role::Actor) => {
                    space.move_and_slide(body, heading * 3.0 + Vec2::new(0.0, 2.0))?.position
                }
                Some(Role::Pushable) => space.move_and_slide(body, [0.0, 3.0])?.position,
                _ => continue,
            };
            hash.add(position);
        }
        space.step(&mut events);
        let counts = [&events.began, &events.ended].map(Vec::len);
        hash.add_all(counts.into_iter().chain([events.crushed.len(), events.wall_began.len()]));
    }
    Ok(())
}
