//! The overlap, distance, contact and cast queries on every pair of shape kinds, near the origin
//! and far from it.

use kasuri::{Pose, Vec2, cast, contact, distance, overlaps};

use crate::rng::KINDS;
use crate::{Fallible, Hash, Rng};

const ROUNDS: usize = 60;

pub fn run(rng: &mut Rng, hash: &mut Hash) -> Fallible {
    for round in 0..ROUNDS * KINDS * KINDS {
        let center = rng.point([0.0, 100.0, 1e6][round % 3]);
        let mut random_shape = |kind: usize| -> Fallible<_> {
            let rotation = if rng.below(2) == 0 { rng.rotation() } else { 0.0.into() };
            Ok(rng.shape(kind % KINDS, 12.0)?.placed(Pose::new(center + rng.point(8.0), rotation)))
        };
        let (a, b) = (random_shape(round)?, random_shape(round / KINDS)?);
        let gap = distance(&a, &b);
        hash.add((overlaps(&a, &b), (gap.distance, [gap.point_a, gap.point_b])));
        hash.add([a.bounds().min, a.bounds().max]);
        hash.add_all(
            contact(&a, &b).map(|contact| (contact.depth, [contact.normal, contact.point])),
        );
        for motion_b in [Vec2::ZERO, rng.point(10.0)] {
            hash.add_all(
                cast(&a, rng.point(30.0), &b, motion_b)
                    .map(|hit| (hit.time, [hit.normal, hit.point])),
            );
        }
    }
    Ok(())
}
