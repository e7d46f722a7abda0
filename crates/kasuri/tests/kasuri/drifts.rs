//! Worlds that keep their candidates or refit their BVH, against clones that start from scratch.

use kasuri::{Aabb, Circle, Collider, Events, Handle, Layer, Mask, Pair, Vec2, World, inspect};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use crate::model::FILTERS;
use crate::random::{self, point_within, seeded};

/// Draws a collider, and gives the size of its random steps.
type Scene = (&'static str, fn(&mut Pcg64) -> Collider, f32);

fn ball(radius: f32) -> Collider {
    Collider::new(Circle::new(Vec2::ZERO, radius))
}

const SCENES: [Scene; 6] = [
    ("equal circles", |rng| ball(4.0).position(point_within(rng, 400.0)), 0.3),
    (
        "every kind",
        |rng| Collider::new(random::any_shape(rng, 6.0)).position(point_within(rng, 500.0)),
        0.5,
    ),
    (
        "any size",
        |rng| ball(random::any_scale(rng, 0.01, 60.0)).position(point_within(rng, 1600.0)),
        1.0,
    ),
    ("a row", |rng| ball(4.0).position([rng.random_range(-3e4..3e4), 0.0]), 1.0),
    ("swept", |rng| ball(4.0).position(point_within(rng, 500.0)).swept(rng.random()), 0.4),
    ("far out", |rng| ball(200.0).position(point_within(rng, 4e4) + Vec2::new(9e8, -3e7)), 50.0),
];

fn exactly(pairs: &[Pair]) -> Vec<(Handle, Handle, f32)> {
    pairs.iter().map(|pair| (pair.a, pair.b, pair.time)).collect()
}

fn jitter(rng: &mut Pcg64, world: &mut World, handles: &[Handle], step: f32) {
    scroll(rng, world, handles, step, Vec2::ZERO);
}

fn scroll(rng: &mut Pcg64, world: &mut World, handles: &[Handle], step: f32, by: Vec2) {
    let moved = |&handle: &Handle| world.position(handle).unwrap() + by + point_within(rng, step);
    let positions: Vec<Vec2> = handles.iter().map(moved).collect();
    world.set_positions(handles, &positions).unwrap();
}

/// Replaces, adds, moves, regroups or switches one collider.
fn edit(rng: &mut Pcg64, world: &mut World, handles: &mut Vec<Handle>, new: Collider) {
    let index = rng.random_range(0..handles.len());
    let (handle, other) = (handles[index], world.position(*handles.choose(rng).unwrap()).unwrap());
    match rng.random_range(0..8) {
        0 => _ = world.remove(handles.swap_remove(index)),
        1 => handles.push(world.insert(new).unwrap()),
        // The new collider takes the old one's slot and place, and so its fat box.
        2 => {
            let at = world.position(handle).unwrap();
            world.remove(handle);
            handles[index] = world.insert(new.position(at)).unwrap();
        }
        3 => world.teleport(handle, other).unwrap(),
        4 => world.set_layer(handle, Layer::try_from(rng.random_range(0..4)).unwrap()).unwrap(),
        5 => world.set_mask(handle, Mask::from_bits(rng.random())).unwrap(),
        6 => world.set_shape(handle, random::any_shape(rng, 20.0)).unwrap(),
        _ => world.set_enabled(handle, !world.is_enabled(handle).unwrap()).unwrap(),
    }
}

#[test]
fn slow_colliders_have_the_pairs_and_events_of_a_fresh_search() {
    let (mut rng, levels, mut updates) = (seeded(250), inspect::simd_levels(), 0);
    for (round, (name, collider, step)) in SCENES.into_iter().cycle().take(12).enumerate() {
        let filters = FILTERS[(round + round / 6) % 2];
        // Far out, whole steps are at the limit beyond which candidates do not pay, so a world may keep none. Half steps are within it.
        let is_at_limit = name == "far out" && round < SCENES.len();
        let step = if name == "far out" && !is_at_limit { 0.5 * step } else { step };
        let draw = |rng: &mut Pcg64| {
            let (layer, mask) = filters(rng);
            collider(rng).layer(Layer::try_from(layer).unwrap()).mask(Mask::from_bits(mask))
        };
        let mut world = World::new();
        let mut handles: Vec<_> =
            (0..1500).map(|_| world.insert(draw(&mut rng)).unwrap()).collect();
        let (mut saved, mut fresh) = ((world.clone(), handles.clone()), World::new());
        let [mut own, mut expected] = [(); 2].map(|()| Events::default());
        let (mut anchored, mut pairs) = (vec![0], 0);
        for frame in 0..190 {
            // They drift, are restored, scatter once, partly fall asleep, and come to rest.
            match frame {
                60 => saved = (world.clone(), handles.clone()),
                100 => {
                    world.clone_from(&saved.0);
                    handles.clone_from(&saved.1);
                }
                135 => jitter(&mut rng, &mut world, &handles, 50.0 * step),
                40 | 170 => {
                    let edge = world.position(handles[0]).unwrap().x.min(0.0);
                    let region = Aabb::new([edge - 280.0, -1e9], [1e9, 1e9]);
                    world.set_awake_regions(Some(&[region])).unwrap();
                }
                50 => world.set_awake_regions(None).unwrap(),
                _ => {}
            }
            jitter(
                &mut rng,
                &mut world,
                &handles[..if frame < 180 { handles.len() } else { 50 }],
                step,
            );
            for _ in 0..frame % 3 {
                let new = draw(&mut rng);
                edit(&mut rng, &mut world, &mut handles, new);
            }
            fresh.clone_from(&world);
            fresh.step(&mut expected);
            inspect::at_simd_level(levels[frame % levels.len()], || world.step(&mut own));
            assert!(
                own == expected && exactly(&own.pairs) == exactly(&expected.pairs),
                "{name}, frame {frame}"
            );
            assert_eq!(inspect::anchored_count(&fresh), 0);

            let (before, now) = (anchored[frame], inspect::anchored_count(&world));
            updates += usize::from(before > 0 && now > before);
            pairs += own.pairs.len();
            anchored.push(now);
        }
        inspect::validate(&world);
        let frames = anchored.iter().filter(|&&count| count > 0).count();
        assert!(
            (frames > 20 || is_at_limit) && pairs > 500,
            "{name}: {frames} frames, {pairs} pairs"
        );
        assert!(inspect::resting_count(&world) > 0, "{name}");
    }
    assert!(updates > 12, "{updates}");
}

#[test]
fn colliders_that_scroll_together_keep_their_candidates() {
    let (mut rng, levels) = (seeded(254), inspect::simd_levels());
    for (name, collider, step) in SCENES {
        let mut world = World::new();
        let mut handles: Vec<_> =
            (0..1200).map(|_| world.insert(collider(&mut rng)).unwrap()).collect();
        let (mut wind, mut frames) = (Vec2::new(-40.0, 25.0) * step, 0);
        let [mut own, mut expected] = [(); 2].map(|()| Events::default());
        for frame in 0..80 {
            // The scrolling turns, and then stops.
            wind = match frame {
                40 => wind.perp(),
                60 => Vec2::ZERO,
                _ => wind,
            };
            // Far out, whole steps and their rounding are at the limit beyond which candidates do not pay.
            scroll(&mut rng, &mut world, &handles[3..], 0.5 * step, wind);
            let new = collider(&mut rng);
            edit(&mut rng, &mut world, &mut handles, new);
            world.clone().step(&mut expected);
            inspect::at_simd_level(levels[frame % levels.len()], || world.step(&mut own));
            assert!(
                own == expected && exactly(&own.pairs) == exactly(&expected.pairs),
                "{name}, frame {frame}"
            );
            frames += usize::from(inspect::anchored_count(&world) > 0);
        }
        // Where only some are swept, their boxes are as long as the scrolling is fast.
        assert!(frames > 40 || name == "swept", "{name}: {frames} frames");
    }
}

#[test]
fn scrolling_tiles_touch_exactly_as_their_rounded_edges_do() {
    let mut rng = seeded(255);
    for (start, wind) in [(0.0, 1.0), (0.0, 0.37), (-3e4, 700.1), (2e6, -0.3)] {
        let (mut world, mut pairs, mut expected) = (World::new(), Vec::new(), Vec::new());
        let tile = Aabb::from_center(Vec2::ZERO, [4.0; 2]);
        let tiles: Vec<_> = (0..900).map(|_| world.insert(tile).unwrap()).collect();
        let direction = Vec2::new(1.0, rng.random());
        for frame in 0..50 {
            let corner = direction * (start + wind * frame as f32);
            let place =
                |index: usize| corner + Vec2::new((index % 30) as f32, (index / 30) as f32) * 8.0;
            world.set_positions(&tiles, &(0..900).map(place).collect::<Vec<_>>()).unwrap();
            world.pairs(&mut pairs);
            world.clone().pairs(&mut expected);
            assert!(pairs == expected && pairs.len() > 2000, "from {start}, frame {frame}");
        }
        assert!(start > 1e6 || inspect::anchored_count(&world) == 900, "from {start} by {wind}");
    }
}

#[test]
fn flying_or_packed_colliders_keep_no_candidates() {
    let mut rng = seeded(251);
    for (reach, speed, step) in [(900.0, 3.0, 0.0), (200.0, 0.0, 2.0)] {
        let mut world = World::new();
        let flights: Vec<_> = (0..2000)
            .map(|_| {
                (
                    world.insert(ball(4.0).position(point_within(&mut rng, reach))).unwrap(),
                    point_within(&mut rng, 1.0) * speed,
                )
            })
            .collect();
        for _ in 0..40 {
            for &(handle, velocity) in &flights {
                let to =
                    world.position(handle).unwrap() + velocity + point_within(&mut rng, 1.0) * step;
                world.set_position(handle, to).unwrap();
            }
            world.pairs(&mut Vec::new());
            assert_eq!(inspect::anchored_count(&world), 0);
        }
    }
}

#[test]
fn a_refitted_bvh_finds_what_a_new_one_does() {
    let (mut rng, levels) = (seeded(252), inspect::simd_levels());
    for (name, collider, step) in SCENES {
        let mut world = World::new();
        let mut handles: Vec<_> =
            (0..700).map(|_| world.insert(collider(&mut rng)).unwrap()).collect();
        let (mut saved, mut count) = ((world.clone(), handles.clone()), 0);
        for frame in 0..60 {
            match frame % 12 {
                3 => saved = (world.clone(), handles.clone()),
                7 => {
                    world.clone_from(&saved.0);
                    handles.clone_from(&saved.1);
                }
                _ => {}
            }
            jitter(
                &mut rng,
                &mut world,
                &handles[..if frame % 5 == 0 { 9 } else { handles.len() }],
                9.0 * step,
            );
            for _ in 0..frame % 4 * 12 {
                let new = collider(&mut rng);
                edit(&mut rng, &mut world, &mut handles, new);
            }
            let fresh = world.clone();
            // Every tenth frame has enough queries for a small tree to make its occupancy grid.
            for _ in 0..if frame % 10 == 0 { 80 } else { 4 } {
                let from = world.position(*handles.choose(&mut rng).unwrap()).unwrap();
                let (motion, layers) = (
                    point_within(&mut rng, 200.0 * step),
                    Mask::from_bits(rng.random_range(1..16)),
                );
                let ask = |world: &World| {
                    let (mut found, mut hits) = (Vec::new(), Vec::new());
                    world.overlapping(Circle::new(from, 60.0 * step), layers, &mut found);
                    world.ray_all(from, motion, layers, &mut hits);
                    (
                        found,
                        hits,
                        world.nearest(Circle::new(from + motion, 0.0), f32::INFINITY, layers),
                    )
                };
                let own = inspect::at_simd_level(levels[frame % levels.len()], || ask(&world));
                assert_eq!(own, ask(&fresh), "{name}, frame {frame}");
                count += own.0.len();
            }
            if frame == 30 {
                handles.drain(400..).for_each(|handle| _ = world.remove(handle));
            }
        }
        assert!(count > 200, "{name}: {count}");
    }
}

#[test]
fn rays_stay_cheap_while_everything_flies() {
    let (mut rng, mut world) = (seeded(253), World::new());
    let flights: Vec<_> = (0..5000)
        .map(|_| {
            (
                world.insert(ball(4.0).position(point_within(&mut rng, 1400.0))).unwrap(),
                point_within(&mut rng, 3.0),
            )
        })
        .collect();
    for frame in 0..150 {
        for &(handle, velocity) in &flights {
            world.set_position(handle, world.position(handle).unwrap() + velocity).unwrap();
        }
        let tests = inspect::tests_during(|| {
            (0..20).for_each(|_| {
                _ = world.ray(point_within(&mut rng, 1000.0), [150.0, 100.0], Mask::ALL)
            });
        });
        assert!(tests < 20 * 400, "{tests} tests in frame {frame}");
    }
}
