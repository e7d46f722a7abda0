//! Runs a pool whose bullets accelerate, turn, home and have shapes.

use kasuri::bullets::{Bullet, Facing, Pool, Scanned, scan};
use kasuri::{Aabb, Circle, Ellipse, Vec2};

use crate::{Fallible, Hash, Rng};

pub fn run(rng: &mut Rng, hash: &mut Hash) -> Fallible {
    let (mut pool, mut scanned, mut removed, mut instances) =
        (Pool::new(), Scanned::with_approaches(), Vec::new(), Vec::new());
    let rice = pool.define(Ellipse::new(Vec2::ZERO, [9.0, 2.0], 0.0), Facing::Velocity)?;
    for frame in 0..200 {
        let bullet = Bullet::new(rng.point(100.0), 3.0)
            .velocity(rng.point(4.0))
            .acceleration(rng.signed(0.2))
            .lifetime(80.0);
        pool.spawn_ring(bullet.turn_rate(rng.signed(0.3)).kind(rice), 7)?;
        pool.spawn_fan(
            bullet.gravity(rng.point(0.1)).homing_rate(0.1).speed_limits(1.0, 5.0),
            3,
            rng.signed(2.0),
        )?;
        let player = rng.point(100.0);
        pool.set_homing_targets([player, rng.point(100.0)])?;
        pool.advance([1.0, 0.3][frame % 2])?;
        scan(Circle::new(player, 2.0), 22.0, pool.swept(), &mut scanned);
        hash.add_all(scanned.hits.iter().map(|hit| (hit.bullet.to_bits(), hit.time)));
        hash.add_all(scanned.approaches.iter().map(|graze| (graze.distance, graze.point)));
        pool.cull(Aabb::from_center(Vec2::ZERO, [150.0; 2]), &mut removed)?;
        pool.instances(&mut instances);
        hash.add_all(
            instances.iter().map(|it| (Vec2::from(it.position), Vec2::from(it.direction))),
        );
    }
    Ok(())
}
