//! The SIMD paths for a world's circles, against the queries on one pair.

use kasuri::{Aabb, Circle, Collider, Events, Handle, Impact, Vec2, World, cast, inspect};
use rand::Rng;

use crate::model::{FILTERS, LAYOUTS, Model, Record};
use crate::random::{self, lattice_point, seeded};

fn bullet(radius: f32, at: Vec2) -> Collider {
    Collider::new(Circle::new(Vec2::ZERO, radius)).position(at).swept(true)
}

fn impacts(world: &mut World) -> Vec<(Handle, Handle, Impact)> {
    let mut events = Events::default();
    world.step(&mut events);
    assert!(events.impacts.iter().all(|(pair, impact)| pair.time == impact.time));
    events.impacts.iter().map(|&(pair, impact)| (pair.a, pair.b, impact)).collect()
}

#[test]
fn swept_circles_have_the_impacts_of_a_cast_of_all_pairs() {
    let (mut rng, levels) = (seeded(254), inspect::simd_levels());
    // Whole numbers times a power of two, so that a motion is exact, and many pairs only just touch.
    for (round, scale) in
        [1.0, 1.0, 1.0, 1.0 / (1_u128 << 70) as f32, 4096.0, 1.0].into_iter().enumerate()
    {
        let (mut world, mut later) = (World::new(), 0);
        let mut bodies: Vec<_> = (0..500)
            .map(|index| {
                let (radius, at) =
                    (rng.random_range(0..6) as f32 * scale, lattice_point(&mut rng, 150) * scale);
                let shape = match round {
                    2 if index % 9 == 0 => random::lattice_shape(&mut rng, 2 + index % 5),
                    _ => Circle::new(Vec2::ZERO, radius).into(),
                };
                let collider = Collider::new(&shape).position(at).swept(index % 7 != 0);
                (world.insert(collider).unwrap(), shape, at)
            })
            .collect();
        for frame in 0..14 {
            // Most fly the same way in some rounds. In the last, most come to rest.
            let common = lattice_point(&mut rng, if round % 2 == 0 { 300 } else { 0 });
            let mut flights = Vec::new();
            for (index, (handle, shape, at)) in bodies.iter_mut().enumerate() {
                let moves = round < 5 || frame < 2 || index % 10 == 0;
                let motion =
                    if moves { (common + lattice_point(&mut rng, 9)) * scale } else { Vec2::ZERO };
                let from = std::mem::replace(at, *at + motion);
                world.set_position(*handle, *at).unwrap();
                let is_swept = world.is_swept(*handle).unwrap();
                let (from, motion) = if is_swept { (from, motion) } else { (*at, Vec2::ZERO) };
                flights.push((*handle, shape.placed(kasuri::Pose::at(from)), motion, is_swept));
            }
            let mut expected = Vec::new();
            for (index, (a, shape_a, motion_a, is_swept)) in flights.iter().enumerate() {
                for (b, shape_b, motion_b, _) in
                    flights[index + 1..].iter().filter(|other| *is_swept || other.3)
                {
                    expected.extend(
                        cast(shape_a, *motion_a, shape_b, *motion_b).map(|impact| (*a, *b, impact)),
                    );
                }
            }
            assert_eq!(
                inspect::without_filters(|| impacts(&mut world.clone())).len(),
                expected.len()
            );
            let found =
                inspect::at_simd_level(levels[frame % levels.len()], || impacts(&mut world));
            assert_eq!(found, expected, "round {round}, frame {frame}");
            inspect::validate(&world);
            later += expected.iter().filter(|(_, _, impact)| impact.time > 0.0).count();
        }
        assert!(
            later > 100 && (round < 5 || inspect::resting_count(&world) > 0),
            "round {round}: {later}"
        );
    }
}

#[test]
fn a_stream_of_bullets_costs_the_same_at_any_speed() {
    let mut rng = seeded(255);
    let starts: Vec<_> = (0..20_000).map(|_| lattice_point(&mut rng, 2000)).collect();
    let [slow, fast] = [0.0, 5000.0].map(|speed| {
        let mut world = World::new();
        for &at in &starts {
            let handle = world.insert(bullet(4.0, at)).unwrap();
            world.set_position(handle, at + Vec2::splat(speed)).unwrap();
        }
        (impacts(&mut world).len(), inspect::tests_made(&world))
    });
    assert!(slow.0 == fast.0 && fast.1 < 2 * slow.1, "{slow:?} and {fast:?}");
}

#[test]
fn a_bullet_is_awake_while_its_sweep_crosses_a_region() {
    let mut world = World::new();
    world.set_awake_regions(Some(&[Aabb::new([-20.0; 2], [20.0; 2])])).unwrap();
    let target = world.insert(Circle::new(Vec2::ZERO, 9.0)).unwrap();
    let shot = world.insert(bullet(1.0, Vec2::new(-510.0, 0.0))).unwrap();
    for _ in 0..2 {
        assert!(impacts(&mut world).is_empty() && world.is_asleep(shot) == Some(true));
    }
    world.set_position(shot, [490.0, 0.0]).unwrap();
    assert_eq!(world.is_asleep(shot), Some(false));
    // The second search finds the list of active colliders unchanged.
    world.pairs(&mut Vec::new());
    let found: Vec<_> =
        impacts(&mut world).iter().map(|&(a, b, impact)| (a, b, impact.time)).collect();
    assert_eq!((found, world.is_asleep(shot)), (vec![(target, shot, 0.5)], Some(true)));
}

#[test]
fn all_contacts_equal_a_loop() {
    let mut rng = seeded(256);
    for (name, layout) in LAYOUTS {
        let (mut model, mut pairs, mut contacts) = (Model::new(), Vec::new(), Vec::new());
        let record = |rng: &mut _| Record::draw(rng, layout, FILTERS[2]);
        model.mutate(&mut rng, (600, 0), record);
        model.worlds[0].pairs(&mut pairs);
        pairs.truncate(2000);
        // Some pairs no longer touch, and some handles are stale.
        model.mutate(&mut rng, (0, 80), record);
        model.mutate(&mut rng, (9, 0), record);
        let world = &model.worlds[0];
        let expected: Vec<_> =
            pairs.iter().filter_map(|&pair| Some((pair, world.contact(pair.a, pair.b)?))).collect();
        for level in inspect::simd_levels() {
            inspect::at_simd_level(level, || world.contacts(&pairs, &mut contacts));
            assert!(contacts == expected && !expected.is_empty(), "{name} at {}", level.name);
        }
    }
}
