//! Child colliders, hit boxes, and bodies under a parent.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_kasuri::kasuri::{Pose, Shape, overlaps};
use bevy_kasuri::prelude::*;
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::kit::*;
use crate::seed::seeded;

#[test]
fn an_actor_takes_its_shape_from_a_child() {
    let mut game = Game::new();
    game.set_walls([[0, -1]]);
    let hero = game.spawn((
        Platformer::default(),
        at(8.0, 30.0),
        children![(block(4.0, 20.0), at(0.0, 10.0))],
    ));
    assert!(game.slide(hero, 0.0, -99.0).floor.is_some());
    assert_eq!(game.translation(hero), [8.0, 0.0]);
}

#[test]
fn a_hit_box_follows_its_host_and_flips_with_it() {
    let mut game = Game::new();
    let [hero, ogre] = [0.0, -20.0].map(|x| game.spawn(actor(x, 0.0)));
    let [sword, _shield] = [(); 2].map(|()| game.spawn((sensor(8.0, 0.0), ChildOf(hero))));
    assert_eq!(game.step(), (vec![], vec![]));
    game.slide(hero, -5.0, 0.0);
    assert_eq!(
        (game.space().position(sword), game.space().host(sword)),
        (Some(vec2(3.0, 0.0)), hero)
    );

    game.get::<Transform>(hero).scale.x = -1.0;
    assert!(game.step().0.contains(&[ogre, sword]));
    game.entity(sword).insert(ColliderDisabled);
    assert_eq!(game.step().1, [[ogre, sword]]);
    game.entity(hero).despawn();
    assert_eq!(game.space().space().len(), 1);
}

#[test]
fn a_hit_box_that_loses_its_parent_stands_alone() {
    let mut game = Game::new();
    let hero = game.spawn(actor(100.0, 0.0));
    let sword = game.spawn((sensor(8.0, 0.0), ChildOf(hero)));
    game.update();
    game.entity(sword).remove::<ChildOf>();
    game.update();
    assert_eq!(
        (game.space().position(sword), game.space().host(sword)),
        (Some(vec2(8.0, 0.0)), sword)
    );
}

#[test]
fn a_compound_sensor_starts_and_ends_once() {
    let mut game = Game::new();
    let trap = game.spawn((
        Sensor::default(),
        children![(ball(9.0), at(20.0, 0.0)), (ball(9.0), at(35.0, 0.0))],
    ));
    let hero = game.spawn(actor(0.0, 0.0));
    let mut events = (vec![], vec![]);
    for _ in 0..30 {
        game.slide(hero, 2.0, 0.0);
        let (started, ended) = game.step();
        events = ([events.0, started].concat(), [events.1, ended].concat());
    }
    assert_eq!(events, (vec![[hero, trap]], vec![[hero, trap]]));
}

#[test]
fn a_cart_of_three_colliders_moves_its_rider_once() {
    let mut game = Game::new();
    let side = |x| (block(2.0, 20.0), at(x, 10.0));
    let cart = game.spawn((
        Solid::default(),
        children![side(-11.0), (block(24.0, 2.0), at(0.0, -1.0)), side(11.0)],
    ));
    let hero = game.spawn((actor(-5.0, 6.0), Platformer::default()));
    game.slide(hero, 0.0, -9.0);
    game.update();
    for x in [3.0, 90.0, 40.0] {
        game.put(cart, x, x);
        game.update();
        assert!(Vec2::from(game.translation(hero)).abs_diff_eq(vec2(x - 5.0, x + 5.0), 1e-3));
        assert_eq!(game.space().floor_body(hero), Some(cart));
    }
}

#[test]
fn many_child_colliders_arrive_by_the_next_step() {
    let mut game = Game::new();
    let level = game.spawn(Solid::default());
    let tiles: Vec<_> = (0..500)
        .map(|x| game.spawn((block(1.0, 1.0), at(x as f32, 0.0), ChildOf(level))))
        .collect();
    assert_eq!(game.step(), (vec![], vec![]));
    assert_eq!(game.space().space().len(), 500);
    game.entity(tiles[250]).despawn();
    game.update();
    let hit = |x| {
        game.space()
            .raycast(vec2(x, 9.0), vec2(0.0, -20.0), Mask::ALL)
            .and_then(|it| it.obstacle.entity())
    };
    assert_eq!([249.0, 250.0, 499.0].map(hit), [Some(level), None, Some(level)]);
}

#[test]
fn an_actor_under_a_scaled_and_turned_parent_keeps_its_floor() {
    let mut game = Game::new();
    game.set_walls((-50..50).map(|x| [x, -1]));
    let root = game.spawn(
        at(3.3, 40.0).with_scale(Vec3::splat(0.7)).with_rotation(Quat::from_rotation_z(0.3)),
    );
    let hero = game.spawn((
        Platformer::default(),
        ball(6.0),
        Transform::from_xyz(0.0, 0.0, 5.0),
        ChildOf(root),
    ));
    game.slide(hero, 0.0, -99.0);
    for _ in 0..100 {
        let moved = game.slide(hero, 1.3, -0.1);
        game.update();
        assert!(game.space().is_on_floor(hero));
        let global = game.world().get::<GlobalTransform>(hero).unwrap().translation();
        assert!(global.abs_diff_eq(moved.position.extend(3.5), 1e-3));
    }
}

/// Each collider's body, and its shape as Bevy's own transforms place it.
fn parts_by_a_loop(world: &mut World) -> Vec<(Entity, Shape)> {
    let mut colliders = world.query::<(Entity, &Collider, &GlobalTransform)>();
    let lineage = |entity| {
        std::iter::successors(Some(entity), |&it| world.get::<ChildOf>(it).map(ChildOf::parent))
    };
    let has_role = |&it: &Entity| world.get::<Sensor>(it).is_some();
    let mut parts = Vec::new();
    for (entity, collider, transform) in colliders.iter(world) {
        let topmost = || lineage(entity).filter(|&it| world.get::<Collider>(it).is_some()).last();
        let body = lineage(entity).find(has_role).or_else(topmost).unwrap();
        let (axes, position) = (transform.affine().matrix3, transform.translation().truncate());
        let shape =
            collider.to_shape().unwrap().stretched(axes.x_axis.truncate(), axes.y_axis.truncate());
        parts.push((body, shape.unwrap().placed(Pose::at(position))));
    }
    parts
}

#[test]
fn any_edits_of_a_hierarchy_equal_a_loop_over_global_transforms() {
    let (mut rng, mut game) = (seeded(1), Game::new());
    let (mut entities, mut touching) = (Vec::new(), BTreeSet::new());
    for round in 0..600 {
        for _ in 0..rng.random_range(1..4) {
            entities.retain(|&it| game.world().get_entity(it).is_ok());
            if entities.len() < 14 {
                entities.push(game.spawn(Transform::default()));
            }
            let [entity, other] = [(); 2].map(|()| *entities.choose(&mut rng).unwrap());
            let world = game.world();
            let is_above = std::iter::successors(Some(other), |&it| {
                world.get::<ChildOf>(it).map(ChildOf::parent)
            })
            .any(|it| it == entity);
            let scale = *[Vec3::ONE, Vec3::ONE, vec3(-1.0, 1.0, 1.0), vec3(1.5, 0.5, 1.0)]
                .choose(&mut rng)
                .unwrap();
            let (position, mut entity) =
                (vec3(rng.random(), rng.random(), 0.0) * 30.0 - 15.0, game.entity(entity));
            match rng.random_range(0..16) {
                0 => entity.despawn(),
                1 | 2 if !is_above => _ = entity.insert(ChildOf(other)),
                3 => _ = entity.remove::<ChildOf>(),
                4 | 5 => _ = entity.insert(Sensor::default()),
                6 => _ = entity.remove::<Sensor>(),
                7 | 8 => _ = entity.insert(block(rng.random_range(1.0..9.0), 4.0)),
                9 => _ = entity.remove::<Collider>(),
                10 => entity.get_mut::<Transform>().unwrap().rotate_z(rng.random()),
                11 => entity.get_mut::<Transform>().unwrap().scale = scale,
                _ => entity.get_mut::<Transform>().unwrap().translation = position,
            }
        }
        let (started, ended) = game.step();
        let ordered = |[a, b]: [Entity; 2]| [a.min(b), a.max(b)];
        assert!(ended.into_iter().all(|pair| touching.remove(&ordered(pair))), "round {round}");
        assert!(started.into_iter().all(|pair| touching.insert(ordered(pair))), "round {round}");

        let (parts, space) = (parts_by_a_loop(game.world_mut()), game.space());
        assert_eq!(space.space().len(), parts.len(), "round {round}");
        for (body, shape) in &parts {
            let near = |it: Shape| {
                let (own, other) = (it.bounds(), shape.bounds());
                (own.min - other.min).length() + (own.max - other.max).length() < 0.02
            };
            let mut own = space.space().handles().filter(|&it| space.entity(it) == Some(*body));
            assert!(own.any(|it| near(space.space().shape(it).unwrap())), "round {round}");
        }
        // A solid that moves meets the sensors on its way as well.
        let is_sensor = |it| game.world().get::<Sensor>(it).is_some();
        let handles: Vec<_> = space.space().handles().collect();
        let mut expected = BTreeSet::new();
        for (&a, &b) in handles.iter().flat_map(|a| handles.iter().map(move |b| (a, b))) {
            let pair = [a, b].map(|it| space.entity(it).unwrap());
            if space.host(pair[0]) != space.host(pair[1])
                && overlaps(space.space().shape(a).unwrap(), space.space().shape(b).unwrap())
            {
                expected.insert(ordered(pair));
            }
        }
        assert!(expected.is_subset(&touching), "round {round}");
        let is_plain = |pair: &&[Entity; 2]| pair.iter().all(|&it| is_sensor(space.host(it)));
        assert!(
            touching.iter().filter(is_plain).all(|pair| expected.contains(pair)),
            "round {round}"
        );
    }
}

#[test]
fn a_hit_box_has_the_layers_of_its_host_and_a_shield_must_not_meet_it() {
    let (mut game, heroes) = (Game::new(), Layer::new::<1>());
    let layers = CollisionLayers::new(heroes, !heroes);
    let hero = game.spawn((actor(0.0, 0.0), layers, children![sensor(20.0, 0.0)]));
    game.spawn((actor(20.0, 0.0), layers));
    let shield = game.spawn((Solid::default(), ball(4.0), ChildOf(hero)));
    assert_eq!(game.step(), (vec![], vec![]));
    assert!(game.space().handle(shield).unwrap_err().to_string().contains("layers"));
    game.entity(shield).insert(layers);
    assert!(
        game.space().handle(shield).is_ok() && game.slide(hero, 0.0, 0.0).position == Vec2::ZERO
    );
}
