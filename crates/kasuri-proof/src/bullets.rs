//! A pool of bullets against targets of every kind, still and swept.

use kasuri::bullets::{Bullet, BulletId, Crossfire, Pool, Scanned, Swept, scan};
use kasuri::{Aabb, Pose, Vec2};

use crate::dice::KINDS;
use crate::{Dice, Hash, Outcome};

const FRAMES: usize = 10 * KINDS;
const REACH: f32 = 300.0;

fn add_touches<K: Copy>(hash: &mut Hash, scanned: &Scanned<K>, number: fn(K) -> u64) {
    hash.add_all(scanned.hits.iter().map(|hit| (number(hit.bullet), hit.time)));
    hash.add_all(scanned.grazes.iter().copied().map(number));
}

pub fn play(dice: &mut Dice, hash: &mut Hash) -> Outcome {
    let (mut pool, mut crossfire) = (Pool::new(), Crossfire::new());
    let (mut scanned, mut of_shapes, mut hits, mut removed) = Default::default();
    for frame in 0..FRAMES {
        pool.advance(if frame.is_multiple_of(2) { 1.0 } else { 0.3 })?;
        for _ in 0..211 {
            pool.spawn(
                Bullet::new(dice.point(REACH), dice.within(6.0).abs()).velocity(dice.point(9.0)),
            )?;
        }
        let (shape, from, margin) =
            (dice.shape(frame % KINDS, 40.0)?, dice.point(REACH), dice.within(24.0).abs());
        let (still, swept) = (
            shape.placed(Pose::at(from)),
            Swept::new(shape, from, from + dice.point(8.0)).rotation(dice.rotation()),
        );
        scan(&still, margin, pool.still(), &mut scanned);
        add_touches(hash, &scanned, BulletId::to_bits);
        scan(&swept, margin, pool.swept(), &mut scanned);
        add_touches(hash, &scanned, BulletId::to_bits);

        let enemy = |_| {
            Ok(dice.any_shape(16.0)?.placed(Pose::new(from + dice.point(80.0), dice.rotation())))
        };
        let enemies = (0..[3, 70][frame % 2]).map(enemy).collect::<Outcome<Vec<_>>>()?;
        scan(&swept, margin, &enemies, &mut of_shapes);
        add_touches(hash, &of_shapes, |index| index as u64);
        crossfire.all_hits(pool.swept(), &enemies, &mut hits);
        hash.add_all(hits.iter().map(|hit| (hit.shot.to_bits(), (hit.target, hit.time))));

        pool.cancel(&still, &mut removed);
        hash.add_all(removed.iter().map(|(id, bullet)| (id.to_bits(), bullet.position)));
        pool.cull(Aabb::from_center(Vec2::ZERO, [REACH; 2]), &mut removed)?;
        hash.add(pool.len());
    }
    Ok(())
}
