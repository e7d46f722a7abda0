//! Round bullets that bounce in a room of tiles with a few pillars. The result is the number of bullets left.

use kasuri::bullets::{Bullet, Pool};
use kasuri::tiles::{Tile, TileMap};
use kasuri::{Mask, Rotation, Vec2};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::harness::Variant;

const TILE: f32 = 16.0;
const SIDE: usize = 41;
const RADIUS: f32 = 3.0;

fn is_wall([x, y]: [usize; 2]) -> bool {
    x % (SIDE - 1) == 0 || y % (SIDE - 1) == 0 || x % 10 == 0 && y % 10 == 0
}

/// Each bullet's position and velocity.
fn bullets(count: usize) -> Vec<[Vec2; 2]> {
    let mut rng = Pcg64::seed_from_u64(3);
    let bullet = || {
        let cell = [(); 2].map(|()| rng.random_range(0..SIDE));
        let direction = Rotation::from_radians(rng.random_range(-3.1..3.1)).direction();
        (!is_wall(cell))
            .then(|| [Vec2::from(cell.map(|it| (it as f32 + 0.5) * TILE)), direction * 2.0])
    };
    std::iter::repeat_with(bullet).flatten().take(count).collect()
}

pub fn variants(count: usize, is_alone: bool) -> Vec<Variant<u32>> {
    let cells = (0..SIDE * SIDE).map(|index| [index % SIDE, index / SIDE]);
    let (mut map, mut pool) = (TileMap::new([TILE; 2]).expect("it is valid"), Pool::<()>::new());
    for cell in cells.clone().filter(|&cell| is_wall(cell)) {
        map.set(cell.map(|it| it as i32), Tile::WALL).expect("it is defined");
    }
    for [position, velocity] in bullets(count) {
        pool.spawn(Bullet::new(position, RADIUS).velocity(velocity).bounces(u32::MAX))
            .expect("it is valid");
    }
    let ours = Variant::new("kasuri", "Pool::stop_at_walls", move |_: &u32| {
        pool.advance(1.0).expect("the time is valid");
        pool.stop_at_walls(&map, Mask::ALL);
        pool.len()
    });
    let (walls, mut own): (Vec<bool>, _) = (cells.map(is_wall).collect(), bullets(count));
    let hand = Variant::new("baseline-hand", "the cell ahead on each axis", move |_: &u32| {
        let is_blocked = |x: f32, y: f32| walls[(y / TILE) as usize * SIDE + (x / TILE) as usize];
        for [at, velocity] in &mut own {
            if is_blocked(at.x + velocity.x + RADIUS.copysign(velocity.x), at.y) {
                velocity.x = -velocity.x;
            }
            if is_blocked(at.x, at.y + velocity.y + RADIUS.copysign(velocity.y)) {
                velocity.y = -velocity.y;
            }
            *at += *velocity;
        }
        std::hint::black_box(&own).len()
    });
    [ours].into_iter().chain((!is_alone).then_some(hand)).collect()
}
