//! The four queries on every pair of kinds, near the origin and far from it.

use kasuri::{Pose, Vec2, cast, contact, distance, overlaps};

use crate::dice::KINDS;
use crate::{Dice, Hash, Outcome};

const ROUNDS: usize = 60;

pub fn play(dice: &mut Dice, hash: &mut Hash) -> Outcome {
    for round in 0..ROUNDS * KINDS * KINDS {
        let place = dice.point([0.0, 100.0, 1e6][round % 3]);
        let mut placed = |kind: usize| -> Outcome<_> {
            let turn = if dice.below(2) == 0 { dice.rotation() } else { 0.0.into() };
            Ok(dice.shape(kind % KINDS, 12.0)?.placed(Pose::new(place + dice.point(8.0), turn)))
        };
        let (a, b) = (placed(round)?, placed(round / KINDS)?);
        let gap = distance(&a, &b);
        hash.add((overlaps(&a, &b), (gap.distance, [gap.point_a, gap.point_b])));
        hash.add([a.bounds().min, a.bounds().max]);
        hash.add_all(contact(&a, &b).map(|touch| (touch.depth, [touch.normal, touch.point])));
        for motion_b in [Vec2::ZERO, dice.point(10.0)] {
            hash.add_all(
                cast(&a, dice.point(30.0), &b, motion_b)
                    .map(|hit| (hit.time, [hit.normal, hit.point])),
            );
        }
    }
    Ok(())
}
