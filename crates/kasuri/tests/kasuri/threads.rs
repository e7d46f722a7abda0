//! The `par_` calls against their twins, on 1, 2, 3 and 16 threads.

use kasuri::bullets::{Bullets, Columns, Scanned, Swept, from_fn, par_scan, scan, structs};
use kasuri::{
    Circle, Collider, Events, Handle, Mask, Mover, Pair, Vec2, World, inspect, par_ask, par_slide,
};
use rand::Rng;
use rand_pcg::Pcg64;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::mazes;
use crate::random::{self, point_within, seeded};

fn pools() -> [ThreadPool; 4] {
    [1, 2, 3, 16].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
}

/// Runs `work` in a pool, where even the worlds of these tests are split.
fn install(pool: &ThreadPool, work: impl FnOnce() + Send) {
    pool.install(|| inspect::with_small_parts(work));
}

/// Pairs are equal in either order and at any time.
fn exactly(pairs: &[Pair]) -> impl Iterator<Item = (Handle, Handle, f32)> {
    pairs.iter().map(|pair| (pair.a, pair.b, pair.time))
}

fn ball(at: Vec2, radius: f32) -> Collider {
    Collider::new(Circle::new(Vec2::ZERO, radius)).position(at)
}

type Scene = fn(&mut Pcg64) -> Collider;

const SCENES: [(&str, Scene); 5] = [
    ("even", |rng| ball(point_within(rng, 1500.0), 4.0)),
    ("touching exactly", |rng| ball(random::lattice_point(rng, 200) * 8.0, 4.0)),
    ("a cross", |rng| {
        ball(
            Vec2::from([[1.0, 0.0], [0.0, 1.0]][rng.random_range(0..2)])
                * rng.random_range(-2e5..2e5),
            4.0,
        )
    }),
    ("of any size and layer", |rng| {
        let radius =
            if rng.random_ratio(1, 300) { random::any_scale(rng, 1.0, 900.0) } else { 3.0 };
        let own = ball(point_within(rng, 2000.0), radius)
            .layer(rng.random_range(0..3).try_into().unwrap());
        own.mask(Mask::from_bits(rng.random_range(0..8))).swept(rng.random_ratio(1, 100))
    }),
    ("shapes", |rng| {
        let kind = rng.random_range(0..random::KINDS);
        Collider::new(random::lattice_shape(rng, kind)).position(random::lattice_point(rng, 2000))
    }),
];

#[test]
fn pairs_and_events_are_the_same_on_any_number_of_threads() {
    let (mut rng, pools, levels) = (seeded(150), pools(), inspect::simd_levels());
    for (name, scene) in SCENES {
        let mut world = World::new();
        let mut handles: Vec<_> =
            (0..66_000).map(|_| world.insert(scene(&mut rng)).unwrap()).collect();
        let mut twins = pools.each_ref().map(|_| (world.clone(), Events::default()));
        let (mut events, mut frames_with_rest) = (Events::default(), 0);
        // All move, then a quarter while the others come to rest, and then some are replaced.
        for (frame, step) in [1, 1, 4, 4, 4, 4, 4, 4, 4].into_iter().enumerate() {
            let moved: Vec<_> = handles.iter().copied().step_by(step).collect();
            let positions: Vec<_> = moved
                .iter()
                .map(|&own| world.position(own).unwrap() + random::lattice_point(&mut rng, 9))
                .collect();
            let replaced: Vec<_> =
                (0..(frame / 8 * 500)).map(|place| (place * 97, scene(&mut rng))).collect();
            let replace = |world: &mut World, (place, collider): &(usize, Collider)| {
                assert!(world.remove(handles[*place]));
                world.insert(collider.clone()).unwrap()
            };
            world.set_positions(&moved, &positions).unwrap();
            let new: Vec<_> = replaced.iter().map(|change| replace(&mut world, change)).collect();
            world.step(&mut events);
            assert!(events.pairs.len() > 1000, "{name}");

            for (pool, (twin, own)) in pools.iter().zip(&mut twins) {
                install(pool, || {
                    inspect::at_simd_level(levels[frame % levels.len()], || {
                        twin.par_set_positions(&moved, &positions).unwrap();
                        replaced.iter().for_each(|change| _ = replace(twin, change));
                        twin.par_step(own);
                    })
                });
                let threads = pool.current_num_threads();
                assert!(
                    exactly(&own.pairs).eq(exactly(&events.pairs)) && *own == events,
                    "{name}, frame {frame}, {threads} threads"
                );
                // A search on several threads has no one cell.
                assert_eq!(
                    inspect::grid_cell(twin).is_none(),
                    threads > 1,
                    "{name}, frame {frame}"
                );
            }
            frames_with_rest += usize::from(inspect::resting_count(&twins[3].0) > 0);
            replaced.iter().zip(new).for_each(|((place, _), handle)| handles[*place] = handle);
        }
        assert!(frames_with_rest > 1, "{name}");
    }
}

#[test]
fn a_heap_on_one_spot_and_a_world_with_no_pair_are_searched_too() {
    let (mut heap, mut apart, pools) = (World::new(), World::new(), pools());
    heap.insert(ball(Vec2::ZERO, 1.0).mask(Mask::ALL)).unwrap();
    for step in 0..17_000 {
        heap.insert(ball(Vec2::ZERO, 1.0).layer(1.try_into().unwrap()).mask(Mask::NONE)).unwrap();
        apart.insert(ball(Vec2::new(9.0, 9.0) * step as f32, 1.0)).unwrap();
    }
    let mut pairs = Vec::new();
    for (pool, (world, count)) in
        pools.iter().flat_map(|pool| [(pool, (heap.clone(), 17_000)), (pool, (apart.clone(), 0))])
    {
        install(pool, || { world }.par_pairs(&mut pairs));
        assert_eq!(pairs.len(), count);
    }
}

#[test]
fn a_refused_batch_of_moves_changes_nothing() {
    let mut world = World::new();
    let handles: Vec<_> =
        (0..60_000).map(|_| world.insert(ball(Vec2::ZERO, 1.0)).unwrap()).collect();
    let (mut positions, mut swapped) = (vec![[1.0, 2.0]; handles.len()], handles.clone());
    positions[59_999][1] = 2e9;
    install(&pools()[2], || {
        assert_eq!(
            world.par_set_positions(&handles, &positions),
            world.clone().set_positions(&handles, &positions)
        );
        assert_eq!(world.position(handles[0]), Some(Vec2::ZERO));
        // Each third is a run of its own, but the whole is not.
        positions[59_999][1] = 3.0;
        swapped[20_000..].rotate_left(20_000);
        world.par_set_positions(&swapped, &positions).unwrap();
    });
    assert_eq!(world.position(handles[39_999]), Some(Vec2::new(1.0, 3.0)));
}

#[test]
fn a_scan_is_the_same_on_any_number_of_threads() {
    fn check(pools: &[ThreadPool], bullets: impl Bullets<Key = usize> + Sync) {
        let (target, mut expected, mut scanned) =
            (Swept::circle([0.0, 0.0], [30.0, 9.0], 40.0), Scanned::default(), Scanned::default());
        scan(target, 20.0, &bullets, &mut expected);
        for pool in pools.iter().rev() {
            pool.install(|| par_scan(target, 20.0, &bullets, &mut scanned));
            assert!(scanned == expected && expected.hits.len().min(expected.grazes.len()) > 100);
        }
    }
    let (mut rng, pools) = (seeded(151), pools());
    let [x, y, radius] = [-500.0..500.0, -500.0..500.0, 0.0..9.0]
        .map(|range| (0..500_001).map(|_| rng.random_range(range.clone())).collect::<Vec<f32>>());
    check(&pools, Columns::new(&x, &y, &radius).unwrap());
    check(&pools, Columns::with_radius(&x, &y, 3.0).unwrap().swept_from(&y, &x).unwrap());
    check(&pools, structs(&x, |&x| Circle::new([x, 0.0], 1.0)));
    check(&pools, from_fn(100_003, |index| Circle::new([x[index], y[index]], 1.0)));
}

#[test]
fn batches_of_queries_and_moves_keep_their_order() {
    let mut rng = seeded(152);
    let [map, _] = mazes::maze(&mut rng, [16.0; 2], true);
    for (pool, count) in pools().iter().flat_map(|pool| [(pool, 7), (pool, 5000)]) {
        let motions: Vec<_> = (0..count).map(|_| point_within(&mut rng, 60.0)).collect();
        let start = |&at: &Vec2| Mover::new(Circle::new(Vec2::ZERO, 5.0), at).unwrap();
        let (mut movers, mut moves, mut hits) =
            (motions.iter().rev().map(start).collect::<Vec<_>>(), Vec::new(), vec![None]);
        let (mut twins, ask) =
            (movers.clone(), |&motion: &Vec2| map.ray(motion, motion, Mask::ALL));
        pool.install(|| {
            par_ask(&motions, &mut hits, ask);
            par_slide(&mut movers, &map, &motions[1..], &mut moves).unwrap_err();
            par_slide(&mut movers, &map, &motions, &mut moves).unwrap();
        });
        assert!(hits.into_iter().eq(motions.iter().map(ask)));
        assert!(
            twins
                .iter_mut()
                .zip(&motions)
                .map(|(twin, &motion)| twin.slide(&map, motion))
                .eq(moves)
                && twins == movers
        );
    }
}
