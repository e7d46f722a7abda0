//! Clones and restores.

use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::prelude::*;
use bevy_kasuri::prelude::*;
use rand::Rng;

use crate::kit::*;
use crate::seed::seeded;

#[test]
fn a_game_that_rolls_back_in_every_frame_equals_one_that_does_not() {
    let mut rng = seeded(2);
    let inputs: Vec<f32> = (0..200).map(|_| rng.random_range(-6.0..7.0)).collect();
    let play = |rolls_back: bool| {
        let mut game = Game::new();
        game.set_walls((-20..20).map(|x| [x, -3]));
        let lift = game.spawn((
            Solid::default(),
            children![block(90.0, 4.0), (block(4.0, 30.0), at(43.0, 15.0))],
        ));
        let hero =
            game.spawn((actor(0.0, 9.0), Platformer::default(), children![sensor(9.0, 0.0)]));
        let cargo =
            game.spawn((Actor::pushable(), Platformer::default(), block(8.0, 8.0), at(20.0, 9.0)));
        (0..9).for_each(|x| _ = game.spawn(sensor(x as f32 * 20.0 - 60.0, 10.0)));
        let (mut pool, mut crowd) = (BulletPool::default(), Crowd::default());
        pool.spawn_ring(Bullet::new([0.0, 30.0], 2.0).velocity([40.0, 0.0]).bounces(9).user(0), 60)
            .unwrap();
        (0..20).for_each(|_| {
            _ = crowd.spawn(Agent::new([60.0, 50.0], 3.0).speed(40.0).user(0)).unwrap()
        });
        let (gun, horde) =
            (game.spawn((pool, Piercing::default())), game.spawn((crowd, Chase::new(hero, 300.0))));
        game.step();

        let frame = |game: &mut Game, input: f32| {
            game.get::<Transform>(lift).translation += vec3(0.3 * input, 0.1 * input, 0.0);
            let moves = [game.slide(hero, input, -1.0), game.slide(cargo, 0.0, -1.0)];
            (moves, game.step(), game.take::<BulletHit>(), game.get::<Crowd>(horde).x().to_vec())
        };
        let mut record = Vec::new();
        for &input in &inputs {
            if rolls_back {
                let transforms = [lift, hero, cargo].map(|it| (it, *game.get::<Transform>(it)));
                let bullets =
                    (game.get::<BulletPool>(gun).clone(), game.get::<Piercing>(gun).clone());
                let (space, crowd) = (game.space().clone(), game.get::<Crowd>(horde).clone());
                frame(&mut game, -9.0 * input);
                game.world_mut().resource_mut::<CollisionSpace>().clone_from(&space);
                transforms
                    .into_iter()
                    .for_each(|(it, transform)| _ = game.entity(it).insert(transform));
                game.entity(gun).insert(bullets);
                game.entity(horde).insert(crowd);
            }
            record.push(frame(&mut game, input));
        }
        record
    };
    let record = play(false);
    assert!(record.iter().any(|it| !it.1.0.is_empty()) && record.iter().any(|it| !it.2.is_empty()));
    record
        .into_iter()
        .zip(play(true))
        .enumerate()
        .for_each(|(frame, (own, other))| assert_eq!(own, other, "{frame}"));
}

#[test]
fn a_restore_drops_lost_entities_and_takes_in_new_ones() {
    let mut game = Game::new();
    let (hero, lost) = (game.spawn(actor(0.0, 0.0)), game.spawn(sensor(0.0, 0.0)));
    game.step();
    let saved = game.space().clone();
    game.entity(lost).despawn();
    let new = game.spawn(sensor(0.0, 0.0));
    game.step();
    game.insert_resource(saved);
    assert_eq!(
        (game.step(), game.space().space().len()),
        ((vec![[hero, new]], vec![[hero, lost]]), 2)
    );
}

#[test]
fn an_entity_that_is_spawned_again_keeps_its_floor_and_its_pairs() {
    for restores_first in [false, true] {
        let mut game = Game::new();
        game.set_walls([[0, -1]]);
        let spawn = |game: &mut Game| {
            let hero = game.spawn((Platformer::default(), at(8.0, 5.0)));
            [
                hero,
                game.spawn((block(10.0, 10.0), ChildOf(hero))),
                game.spawn((sensor(0.0, 0.0), ChildOf(hero))),
            ]
        };
        let (old, coin) = (spawn(&mut game), game.spawn(sensor(8.0, 8.0)));
        game.slide(old[0], 0.0, -1.0);
        game.step();
        let saved = game.space().clone();
        game.entity(old[0]).despawn();
        game.step();

        let early = (!restores_first).then(|| spawn(&mut game));
        game.insert_resource(saved);
        let new = early.unwrap_or_else(|| spawn(&mut game));
        let mut ids: EntityHashMap<_> = old.into_iter().zip(new).collect();
        game.world_mut().resource_mut::<CollisionSpace>().map_entities(&mut ids);
        assert_eq!(game.step(), (vec![], vec![]));
        assert!(
            game.space().is_on_floor(new[0]) && game.space().touching(coin).eq([new[0], new[2]])
        );
        game.put(coin, 99.0, 0.0);
        assert!(game.step().1.contains(&[new[0], coin]));
    }
}
