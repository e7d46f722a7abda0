//! Floating-point filters and closed forms may change the speed, but never a hit.

use std::fmt::Debug;

use kasuri::bullets::{Scanned, Swept, scan};
use kasuri::{Mask, Shape, Vec2, World, cast, contact, distance, inspect, overlaps};
use rand::Rng;

use crate::model::{FILTERS, LAYOUTS, Record};
use crate::random::{self, ALL_KINDS, seeded};

/// The result of `work`, which must be the same with the filters on and off.
#[track_caller]
fn with_and_without<T: PartialEq + Debug>(case: impl Debug, work: impl Fn() -> T) -> T {
    let result = work();
    assert_eq!(result, inspect::without_filters(&work), "{case:?}");
    result
}

#[test]
fn filters_change_no_hit_between_two_shapes() {
    let (mut rng, mut hits) = (seeded(190), 0);
    for round in 0..6000 {
        let kinds = (round % ALL_KINDS, round / ALL_KINDS % ALL_KINDS);
        // Shapes on a lattice often touch exactly, which is where a filter would go wrong.
        let (a, b, motion) = if rng.random() {
            let motion = random::lattice_point(&mut rng, 8);
            let a = random::lattice_shape(&mut rng, kinds.0);
            (a, random::lattice_shape(&mut rng, kinds.1), motion)
        } else {
            let (a, b, size) = random::couple(&mut rng, kinds, 2.0);
            (a, b, random::point_within(&mut rng, 3.0 * size))
        };
        let (hit, ..) = with_and_without((&a, &b, motion), || {
            (
                overlaps(&a, &b),
                distance(&a, &b).distance == 0.0,
                contact(&a, &b).map(|contact| contact.depth == 0.0),
                cast(&a, motion, &b, Vec2::ZERO).map(|impact| impact.time == 0.0),
            )
        });
        hits += usize::from(hit);
    }
    assert!((1000..5000).contains(&hits), "{hits} hits");
}

#[test]
fn filters_change_no_hit_in_a_world() {
    let (mut rng, mut total) = (seeded(191), 0);
    for (name, layout) in LAYOUTS {
        let records: Vec<_> =
            (0..600).map(|_| Record::draw(&mut rng, layout, FILTERS[0])).collect();
        let (probes, colliders) = records.split_at(20);
        let (pairs, _) = with_and_without(name, || {
            let (mut world, mut pairs) = (World::new(), Vec::new());
            for record in colliders {
                world.insert(record.collider()).unwrap();
            }
            world.pairs(&mut pairs);
            let query = |ends: &[Record]| {
                let (from, to) = (ends[0].pose.position, ends[1].pose.position);
                let (mut touched, mut hits) = (Vec::new(), Vec::new());
                world.overlapping(ends[0].shape.placed(ends[0].pose), Mask::ALL, &mut touched);
                world.ray_all(from, to - from, Mask::ALL, &mut hits);
                // Times may differ by rounding, and with them the order of the hits.
                let mut crossed: Vec<_> = hits.iter().map(|hit| hit.handle).collect();
                crossed.sort();
                (touched, crossed)
            };
            let found: Vec<_> = probes.windows(2).map(query).collect();
            (pairs, found)
        });
        total += pairs.len();
    }
    assert!(total > 1000, "only {total} pairs");
}

#[test]
fn filters_change_no_hit_or_graze_in_a_scan() {
    let (mut rng, mut total) = (seeded(192), 0);
    for round in 0..2 * ALL_KINDS {
        let target = random::lattice_shape(&mut rng, round % ALL_KINDS);
        let bullet = |index: usize| {
            let shape =
                random::lattice_shape(&mut rng, if index < 100 { 1 } else { index % ALL_KINDS });
            let from = random::lattice_point(&mut rng, 12);
            let motion = random::lattice_point(&mut rng, if round < ALL_KINDS { 0 } else { 6 });
            Swept::new(shape, from, from + motion)
        };
        let bullets: Vec<Swept<Shape>> = (0..200).map(bullet).collect();
        let (hits, grazes) = with_and_without(&target, || {
            let mut scanned = Scanned::default();
            scan(&target, 3.0, &bullets, &mut scanned);
            (scanned.hits.iter().map(|hit| hit.bullet).collect::<Vec<_>>(), scanned.grazes)
        });
        total += hits.len().min(grazes.len());
    }
    assert!(total > 200, "only {total} hits and grazes");
}
