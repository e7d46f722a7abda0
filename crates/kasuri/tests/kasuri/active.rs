//! Awake chunks, sleeping colliders and a shifted origin.

use std::collections::BTreeSet;

use kasuri::tiles::{Chunk, Tile, TileMap};
use kasuri::{
    Aabb, ActiveChunks, Circle, Collider, Events, Handle, Mask, Mover, Point, Pose, Vec2, World,
    inspect, overlaps, shift_origin,
};
use rand::Rng;

use crate::random::{self, seeded};

#[test]
fn chunks_wake_within_range_and_sleep_beyond_the_slack() {
    let (mut rng, map) = (seeded(160), TileMap::new([4.0, 3.0]).unwrap());
    let (mut active, mut model) = (ActiveChunks::new(70.0, 30.0).unwrap(), BTreeSet::new());
    let mut players = [Vec2::ZERO; 3];
    for frame in 0..400 {
        players = players.map(|at| at * 0.98 + random::point_within(&mut rng, 25.0));
        let players = &players[..[3, 1, 0, 2][frame / 20 % 4]];
        let within = |reach: f32| -> BTreeSet<Chunk> {
            let all = (-12..12).flat_map(|y| (-12..12).map(move |x| Chunk::new(x, y)));
            all.filter(|&chunk| {
                players
                    .iter()
                    .any(|&at| overlaps(Aabb::from_center(at, [reach; 2]), map.chunk_bounds(chunk)))
            })
            .collect()
        };
        let next = &within(70.0) | &(&within(100.0) & &model);
        active.update(&map, None, players.iter().copied()).unwrap();
        assert!(
            active.woke().iter().eq(next.difference(&model))
                && active.slept().iter().eq(model.difference(&next))
        );
        assert!(
            active.awake().iter().eq(&next)
                && active.is_awake([0, 0]) == next.contains(&Chunk::new(0, 0))
        );
        model = next;
    }
}

#[test]
fn pacing_on_a_border_changes_nothing_and_bad_input_is_refused() {
    let (map, mut active) =
        (TileMap::new([16.0; 2]).unwrap(), ActiveChunks::new(0.0, 20.0).unwrap());
    let changes = |frame: usize| {
        active.update(&map, None, [[[250.0, 262.0][frame % 2], 99.0]]).unwrap();
        active.woke().len() + active.slept().len()
    };
    assert!((0..6).map(changes).eq([1, 1, 0, 0, 0, 0]));
    assert_eq!(
        active.update(&map, None, [[0.0, 0.0], [f32::NAN, 0.0]]).unwrap_err().to_string(),
        "player 1: x is NaN, not a finite number"
    );
    assert_eq!(active.awake().len(), 2);
    let error = ActiveChunks::new(1e9, 0.0).unwrap().update(&map, None, [[0.0, 0.0]]).unwrap_err();
    assert_eq!(error.to_string(), "too many chunks in range: the limit is 4194304");
}

#[test]
fn pairs_are_those_among_the_colliders_that_touch_an_awake_chunk() {
    let (mut rng, map, mut active) =
        (seeded(161), TileMap::new([4.0; 2]).unwrap(), ActiveChunks::new(120.0, 20.0).unwrap());
    // The twin is always awake.
    let [mut world, mut twin] = [World::new(), World::new()];
    let (mut handles, mut players, mut saved) =
        (Vec::<Handle>::new(), [Vec2::ZERO; 2], World::new());
    let (mut pairs, mut all, mut found, mut has_rested) =
        (Vec::new(), Vec::new(), [Vec::new(), Vec::new()], false);
    for frame in 0..150 {
        for _ in 0..if frame % 50 == 0 { 1200 } else { 3 } {
            let size = [5.0, 5.0, 150.0][rng.random_range(0..80).max(77) - 77];
            let collider = Collider::new(random::any_shape(&mut rng, size))
                .position(random::point_within(&mut rng, 350.0));
            handles.push(world.insert(collider.clone()).and(twin.insert(collider)).unwrap());
        }
        players = players
            .map(|at| at * 0.9 + random::point_within(&mut rng, [0.0, 90.0][frame / 10 % 2]));
        active.update(&map, &mut world, players).unwrap();
        for _ in 0..10 {
            let (handle, to) = (
                handles[rng.random_range(0..handles.len())],
                random::point_within(&mut rng, 350.0),
            );
            assert_eq!(world.set_positions(&[handle], &[to]), twin.set_position(handle, to));
        }
        let gone = handles.swap_remove(rng.random_range(0..handles.len()));
        assert!(world.remove(gone) && twin.remove(gone));
        match frame % 40 {
            9 => world = postcard::from_bytes(&postcard::to_allocvec(&world).unwrap()).unwrap(),
            19 | 39 => {
                saved.clone_from(&world);
                std::mem::swap(&mut saved, &mut world);
            }
            29 => world.set_awake_regions(None).unwrap(),
            _ => {}
        }

        let is_awake = |handle: Handle| {
            let bounds = twin.shape(handle).unwrap().bounds();
            frame % 40 == 29
                || active.awake().iter().any(|&chunk| overlaps(map.chunk_bounds(chunk), bounds))
        };
        let awake: BTreeSet<Handle> =
            handles.iter().copied().filter(|&handle| is_awake(handle)).collect();
        assert!(
            handles.iter().all(|handle| world.is_asleep(*handle) == Some(!awake.contains(handle)))
        );
        world.pairs(&mut pairs);
        twin.pairs(&mut all);
        all.retain(|pair| awake.contains(&pair.a) && awake.contains(&pair.b));
        assert!(pairs == all && world.len() == twin.len(), "frame {frame}");
        let probe = Circle::new(random::point_within(&mut rng, 350.0), 40.0);
        [&world, &twin]
            .into_iter()
            .zip(&mut found)
            .for_each(|(world, found)| world.overlapping(probe, Mask::ALL, found));
        assert_eq!(found[0], found[1]);
        inspect::validate(&world);
        has_rested |= inspect::resting_count(&world) > 0;
    }
    assert!(has_rested);
}

#[test]
fn sleepers_cost_no_tests_and_their_pairs_end() {
    let (mut world, mut events) = (World::new(), Events::default());
    (0..5000)
        .for_each(|index| _ = world.insert(Circle::new([index as f32 * 3.0, 0.0], 2.0)).unwrap());
    world.step(&mut events);
    world.set_awake_regions(Some(&[Aabb::new([0.0, 0.0], [28.0, 0.0])])).unwrap();
    world.step(&mut events);
    assert_eq!((events.pairs.len(), events.ended.len()), (10, 4989));
    assert!(inspect::tests_made(&world) <= 55);
}

#[test]
fn play_far_out_is_as_precise_as_near_after_a_shift() {
    let play = |chunk: Chunk| {
        let (mut map, mut world) = (TileMap::new([0.1; 2]).unwrap(), World::new());
        shift_origin(&mut map, &mut world, chunk).unwrap();
        map.set(chunk.cell(5), Tile::WALL).unwrap();
        let pillar = map.add_wall(Circle::new([0.3, 0.17], 0.1), Tile::WALL).unwrap();
        // Free walls lose nothing by a trip to the far side of the world.
        [Chunk::new(-99_000_000, 0), chunk]
            .into_iter()
            .for_each(|origin| _ = shift_origin(&mut map, None, origin).unwrap());
        let mut hero = Mover::new(Circle::new(Vec2::ZERO, 0.03), [0.0, 0.05]).unwrap();
        let path: Vec<Vec2> = (0..60).map(|_| hero.slide(&map, [0.013, 0.0]).position).collect();
        (path, map.wall(pillar), map.cell_at([0.55, 0.0]) == chunk.cell(5))
    };
    let near = play(Chunk::new(0, 0));
    assert!(near == play(Chunk::new(130_000_000, -77_000_000)) && near.2 && near.0[59].x < 0.5);
}

#[test]
fn a_shift_moves_map_and_world_together_or_not_at_all() {
    let (mut map, mut world, mut events) =
        (TileMap::new([16.0; 2]).unwrap(), World::new(), Events::default());
    let shot = world
        .insert(Collider::new(Point::new(Vec2::ZERO)).position([1000.0, 8.0]).swept(true))
        .unwrap();
    let coin = world.insert(Circle::new([1050.0, 8.0], 10.0)).unwrap();
    world.set_position(shot, [1080.0, 8.0]).unwrap();
    world.set_awake_regions(Some(&[map.chunk_bounds([4, 0])])).unwrap();
    assert_eq!(shift_origin(&mut map, &mut world, [4, 0]), Ok(Vec2::new(1024.0, 0.0)));
    assert_eq!(
        (map.cell_bounds([64, 0]).min, world.pose(shot)),
        (Vec2::ZERO, Some(Pose::at([56.0, 8.0])))
    );
    world.step(&mut events);
    assert_eq!(
        (events.pairs[0].time, world.shape(coin)),
        (0.5, Some(Circle::new([26.0, 8.0], 10.0).into()))
    );

    let error = shift_origin(&mut map, &mut world, [9_000_000, 0]).unwrap_err();
    assert!(error.to_string().starts_with("collider 0: "), "{error}");
    assert_eq!(
        (map.origin(), world.position(shot)),
        (Chunk::new(4, 0), Some(Vec2::new(56.0, 8.0)))
    );
}
