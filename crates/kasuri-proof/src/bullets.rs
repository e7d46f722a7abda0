//! Scans a pool of bullets against targets of every shape kind, both stationary and swept.

use kasuri::bullets::{Bullet, BulletId, Crossfire, Pool, Scanned, Swept, scan};
use kasuri::{Aabb, Pose, Vec2};

use crate::rng::KINDS;
use crate::{Fallible, Hash, Rng};

const FRAMES: usize = 10 * KINDS;
const HALF_EXTENT: f32 = 300.0;

fn add_scan<K: Copy>(hash: &mut Hash, scanned: &Scanned<K>, key_bits: fn(K) -> u64) {
    hash.add_all(scanned.hits.iter().map(|hit| (key_bits(hit.bullet), hit.time)));
    hash.add_all(scanned.grazes.iter().copied().map(key_bits));
}

pub fn run(rng: &mut Rng, hash: &mut Hash) -> Fallible {
    let (mut pool, mut crossfire) = (Pool::new(), Crossfire::new());
    let (mut scanned, mut scanned_shapes, mut hits, mut removed) = Default::default();
    for frame in 0..FRAMES {
        pool.advance(if frame.is_multiple_of(2) { 1.0 } else { 0.3 })?;
        for _ in 0..211 {
            pool.spawn(
                Bullet::new(rng.point(HALF_EXTENT), rng.signed(6.0).abs()).velocity(rng.point(9.0)),
            )?;
        }
        let (shape, from, margin) =
            (rng.shape(frame % KINDS, 40.0)?, rng.point(HALF_EXTENT), rng.signed(24.0).abs());
        let (still, swept) = (
            shape.placed(Pose::at(from)),
            Swept::new(shape, from, from + rng.point(8.0)).rotation(rng.rotation()),
        );
        scan(&still, margin, pool.still(), &mut scanned);
        add_scan(hash, &scanned, BulletId::to_bits);
        scan(&swept, margin, pool.swept(), &mut scanned);
        add_scan(hash, &scanned, BulletId::to_bits);

        let enemy =
            |_| Ok(rng.any_shape(16.0)?.placed(Pose::new(from + rng.point(80.0), rng.rotation())));
        let enemies = (0..[3, 70][frame % 2]).map(enemy).collect::<Fallible<Vec<_>>>()?;
        scan(&swept, margin, &enemies, &mut scanned_shapes);
        add_scan(hash, &scanned_shapes, |index| index as u64);
        crossfire.all_hits(pool.swept(), &enemies, &mut hits);
        hash.add_all(hits.iter().map(|hit| (hit.shot.to_bits(), (hit.target, hit.time))));

        pool.cancel(&still, &mut removed);
        hash.add_all(removed.iter().map(|(id, bullet)| (id.to_bits(), bullet.position)));
        pool.cull(Aabb::from_center(Vec2::ZERO, [HALF_EXTENT; 2]), &mut removed)?;
        hash.add(pool.len());
    }
    Ok(())
}
