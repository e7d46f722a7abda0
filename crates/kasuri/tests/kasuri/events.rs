//! Events and sweeps.

use std::collections::HashSet;

use kasuri::{
    Aabb, Circle, Collider, Events, Handle, Pair, Point, Pose, Segment, Vec2, World, cast, contact,
    inspect,
};
use rand::Rng;

use crate::model::{FILTERS, LAYOUTS, Model, Record};
use crate::random::{self, seeded};

fn step(world: &mut World) -> Events {
    let mut events = Events::default();
    world.step(&mut events);
    events
}

fn timed(pairs: &[Pair]) -> Vec<(Handle, Handle, f32)> {
    pairs.iter().map(|pair| (pair.a, pair.b, pair.time)).collect()
}

fn bullet(position: [f32; 2]) -> Collider {
    Collider::new(Circle::new([0.0, 0.0], 1.0)).position(position).swept(true)
}

#[test]
fn events_are_the_difference_between_two_steps() {
    let (mut rng, mut model) = (seeded(80), Model::new());
    let (mut events, mut before, mut count) = (Events::default(), Vec::new(), 0);
    for frame in 0..40 {
        let changes =
            if frame == 0 { (900, 0) } else { (rng.random_range(0..9), rng.random_range(0..60)) };
        // The second round uses the slots that the first has freed.
        for _ in 0..2 {
            model.mutate(&mut rng, changes, |rng| Record::draw(rng, LAYOUTS[1].1, FILTERS[2]));
        }
        let (world, mut now) = (&mut model.worlds[0], Vec::new());
        world.pairs(&mut now);
        world.step(&mut events);
        inspect::validate(world);
        let without = |all: &[Pair], others: &[Pair]| {
            let others: HashSet<Pair> = others.iter().copied().collect();
            timed(&all.iter().copied().filter(|pair| !others.contains(pair)).collect::<Vec<_>>())
        };
        assert_eq!(
            [&events.pairs, &events.began, &events.ended].map(|list| timed(list)),
            [timed(&now), without(&now, &before), without(&before, &now)]
        );
        for pair in &events.began {
            assert_eq!(
                world.contact(pair.a, pair.b),
                contact(world.shape(pair.a).unwrap(), world.shape(pair.b).unwrap())
            );
        }
        (before, count) = (now, count + events.ended.len());
    }
    assert!(count > 200, "only {count} pairs ended");
}

#[test]
fn a_collider_in_the_place_of_a_removed_one_ends_one_pair_and_begins_another() {
    let mut world = World::new();
    let [hero, old] = [(); 2].map(|()| world.insert(Point::new([1.0, 1.0])).unwrap());
    step(&mut world);
    world.remove(old);
    let new = world.insert(Point::new([1.0, 1.0])).unwrap();
    let events = step(&mut world);
    assert_eq!(
        (timed(&events.ended), timed(&events.began)),
        (vec![(hero, old, 0.0)], vec![(hero, new, 0.0)])
    );
    assert_eq!(world.contact(hero, old), None);
    world.clear();
    assert_eq!(timed(&step(&mut world).ended), [(hero, new, 0.0)]);
}

#[test]
fn a_bullet_that_moves_100_000_in_a_frame_hits_a_segment_across_its_path() {
    let mut world = World::new();
    let shot = world.insert(bullet([0.0, 0.0])).unwrap();
    let wall = world.insert(Segment::new([25_001.0, -3.0], [25_001.0, 3.0])).unwrap();
    world.set_position(shot, [100_000.0, 0.0]).unwrap();
    let events = step(&mut world);
    assert_eq!(timed(&events.began), [(shot, wall, 0.25)]);
    let (_, impact) = events.impacts[0];
    assert_eq!((impact.normal, impact.point), (Vec2::new(1.0, 0.0), Vec2::new(25_001.0, 0.0)));
    assert_eq!(timed(&step(&mut world).ended), [(shot, wall, 0.25)]);
}

#[test]
fn two_bullets_hit_if_they_cross_at_the_same_time() {
    for (start, hits) in [(-50_000.0, true), (-50_010.0, false)] {
        let mut world = World::new();
        let across = world.insert(bullet([-50_000.0, 0.0])).unwrap();
        let down = world.insert(bullet([0.0, start])).unwrap();
        world.set_positions(&[across, down], &[[50_000.0, 0.0], [0.0, start + 100_000.0]]).unwrap();
        let times: Vec<f32> = step(&mut world).pairs.iter().map(|pair| pair.time).collect();
        assert_eq!(times.len(), usize::from(hits));
        assert!(
            times.iter().all(|time| (time - (0.5 - std::f32::consts::SQRT_2 / 1e5)).abs() < 1e-7)
        );
    }
}

#[test]
fn a_teleport_meets_nothing_on_the_way_and_starts_a_new_sweep() {
    let mut world = World::new();
    let shot = world.insert(bullet([0.0, 0.0])).unwrap();
    let [_, second] =
        [50.0, 151.0].map(|x| world.insert(Segment::new([x, -9.0], [x, 9.0])).unwrap());
    world.set_position(shot, [60.0, 0.0]).unwrap();
    world.teleport(shot, [100.0, 0.0]).unwrap();
    assert!(world.teleport(shot, [f32::NAN, 0.0]).is_err());
    world.set_position(shot, [200.0, 0.0]).unwrap();
    assert_eq!(timed(&step(&mut world).pairs), [(shot, second, 0.5)]);

    world.set_swept(shot, false).unwrap();
    world.set_position(shot, [0.0, 0.0]).unwrap();
    assert_eq!((world.is_swept(shot), step(&mut world).pairs.len()), (Some(false), 0));
    world.set_swept(shot, true).unwrap();
    world.set_position(shot, [200.0, 0.0]).unwrap();
    assert_eq!(step(&mut world).pairs.len(), 2);
}

#[test]
fn rounding_never_carries_a_swept_shape_over_a_thin_wall() {
    let mut rng = seeded(81);
    for _ in 0..2000 {
        let mut world = World::new();
        let (start, wall) = (rng.random_range(1e6..2e6_f32), rng.random_range(3.0..9.0));
        world.insert(Segment::new([start + wall, -9.0], [start + wall, 9.0])).unwrap();
        let tiny = match random::any_shape(&mut rng, 0.01) {
            // Rounded to one spot, it would be all harmless ends.
            kasuri::Shape::Beam(beam) => beam.with_harmless_ends(0.0, 0.0).into(),
            other => other,
        };
        let tiny = tiny.placed(Pose::at(random::point_within(&mut rng, 1.0)));
        let shot = world.insert(Collider::new(tiny).position([start, 0.0]).swept(true)).unwrap();
        let mut hits = 0;
        while world.position(shot).unwrap().x < start + 12.0 {
            world
                .set_position(
                    shot,
                    world.position(shot).unwrap() + Vec2::new(rng.random_range(0.1..2.0), 0.0),
                )
                .unwrap();
            hits += step(&mut world).began.len();
        }
        assert_eq!(hits, 1);
    }
}

#[test]
fn swept_pairs_equal_a_cast_of_all_pairs() {
    let (mut rng, mut world, mut later) = (seeded(82), World::new(), 0);
    let mut bodies: Vec<_> = (0..400)
        .map(|_| {
            // Whole numbers, so that a motion is the exact difference of two positions.
            let kind = *[0, 1, 2, 4, 5, 6].get(rng.random_range(0..8)).unwrap_or(&1);
            let (shape, at) =
                (random::lattice_shape(&mut rng, kind), random::lattice_point(&mut rng, 200));
            (
                world.insert(Collider::new(&shape).position(at).swept(rng.random())).unwrap(),
                shape,
                at,
            )
        })
        .collect();
    for frame in 0..12 {
        let mut flights = Vec::new();
        for (handle, shape, at) in &mut bodies {
            let moves = frame < 3 || rng.random_ratio(1, 20);
            let (from, motion) = (*at, random::lattice_point(&mut rng, if moves { 60 } else { 0 }));
            *at += motion;
            world.set_position(*handle, *at).unwrap();
            let (from, motion) =
                if world.is_swept(*handle).unwrap() { (from, motion) } else { (*at, Vec2::ZERO) };
            flights.push((*handle, shape.placed(Pose::at(from)), motion));
        }
        let mut expected = Vec::new();
        for (index, (a, shape_a, motion_a)) in flights.iter().enumerate() {
            for (b, shape_b, motion_b) in &flights[index + 1..] {
                expected.extend(
                    cast(shape_a, *motion_a, shape_b, *motion_b)
                        .map(|impact| (*a, *b, impact.time)),
                );
            }
        }
        assert_eq!(timed(&step(&mut world).pairs), expected);
        later += expected.iter().filter(|pair| pair.2 > 0.0).count();
    }
    assert!(later > 200, "only {later} pairs met on the way");
}

#[test]
fn queries_see_a_swept_collider_only_where_it_now_is() {
    let mut world = World::new();
    let shot = world.insert(bullet([0.0, 0.0])).unwrap();
    world.set_position(shot, [100.0, 0.0]).unwrap();
    let mut found = Vec::new();
    for (x, expected) in [(50.0, &[][..]), (100.0, &[shot])] {
        world.overlapping(Aabb::from_center([x, 0.0], [1.0, 1.0]), kasuri::Mask::ALL, &mut found);
        assert_eq!(found, expected);
    }
}
