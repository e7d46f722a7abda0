//! Roles, layers, switches, attached sensors and bad input.

use kasuri_game::tiles::TileKind;
use kasuri_game::{
    Body, Error, Layer, Mask, Obstacle, Platformer, Polygon, Response, Rotation, Vec2,
};

use crate::kit::*;

const OTHER: Layer = Layer::new::<1>();

#[test]
fn an_actor_has_one_position_and_neither_it_nor_a_sensor_blocks_it() {
    let mut space = flat();
    let hero = space
        .insert(Body::actor(ball(6.0)).position([0.0, -20.0]).blocked_by_actors(Mask::ALL))
        .unwrap();
    space.attach(hero, Body::sensor(ball(9.0))).unwrap();
    space.insert(Body::sensor(rect(8.0, 80.0)).position([20.0, 0.0])).unwrap();
    let door = space.insert(Body::solid(rect(2.0, 80.0)).position([60.0, 0.0])).unwrap();

    let planned = space.test_move(hero, [100.0, 0.0]).unwrap();
    assert_eq!(at(&space, hero), [0.0, -20.0]);
    let moved = space.move_and_slide(hero, [100.0, 0.0]).unwrap();
    assert_eq!(
        (moved, moved.push, moved.touches()[0].obstacle),
        (planned, Vec2::ZERO, Obstacle::Collider(door))
    );
    assert_eq!(
        (at(&space, hero), space.shape(hero).unwrap().bounds().max.x),
        ([52.0, -20.0], 58.0)
    );

    space.set_enabled(door, false).unwrap();
    assert_eq!(space.move_and_slide(hero, [10.0, 0.0]).unwrap().position.x, 62.0);
}

#[test]
fn bodies_meet_only_if_both_masks_agree_and_walls_block_by_layer() {
    let mut space = space_of(16.0, &[]);
    let pit = space.walls_mut().define(TileKind::full().blocks(Layer::default())).unwrap();
    space.walls_mut().set([4, 0], pit).unwrap();
    let gate = space.insert(Body::solid(rect(2.0, 80.0)).position([30.0, 0.0])).unwrap();
    let hero = space.insert(Body::actor(ball(6.0)).position([0.0, 8.0])).unwrap();
    let reach =
        |space: &kasuri_game::Space| space.test_move(hero, [100.0, 0.0]).unwrap().position.x;
    assert_eq!(reach(&space), 22.0);
    space.set_mask(gate, OTHER).unwrap();
    assert_eq!(reach(&space), 58.0);
    space.set_layer(hero, OTHER).unwrap();
    assert_eq!(reach(&space), 22.0);
    space.set_mask(hero, OTHER).unwrap();
    assert_eq!(reach(&space), 100.0);
}

#[test]
fn actors_block_only_those_that_ask_and_can_leave_a_heap() {
    let mut space = space_of(16.0, &[]);
    let [ghost, guard] = [Mask::NONE, Mask::ALL]
        .map(|it| space.insert(Body::actor(ball(5.0)).blocked_by_actors(it)).unwrap());
    space.teleport(guard, [30.0, 0.0]).unwrap();
    assert_eq!(space.test_move(ghost, [60.0, 0.0]).unwrap().position.x, 60.0);
    assert_eq!(space.test_move(guard, [-60.0, 0.0]).unwrap().position.x, 10.0);

    space.insert(Body::actor(ball(100.0))).unwrap();
    assert_eq!(space.move_and_slide(guard, [3.0, 0.0]).unwrap().position.x, 33.0);
}

#[test]
fn a_batch_equals_its_moves_in_turn_and_a_bad_one_moves_nothing() {
    let mut space = flat();
    let body = |x: f32| Body::actor(ball(5.0)).position([x, -9.0]).blocked_by_actors(Mask::ALL);
    let actors = [
        body(0.0),
        body(50.0).response(Response::Bounce),
        body(80.0).platformer(Platformer::new(UP)),
    ];
    let (actors, motions) =
        (actors.map(|it| space.insert(it).unwrap()), [[30.0, 9.0], [-4.0, 9.0], [-30.0, 9.0]]);
    let (mut twin, mut movements) = (space.clone(), Vec::new());
    let error = space.move_and_slide_all(
        &actors,
        &[[1.0, 0.0], [1.0, 0.0], [f32::NAN, 0.0]],
        &mut movements,
    );
    assert_eq!(error.unwrap_err().to_string(), "move 2: a motion must be finite");
    space.move_and_slide_all(&actors, &motions, &mut movements).unwrap();
    assert_eq!(
        movements,
        [0, 1, 2].map(|index| twin.move_and_slide(actors[index], motions[index]).unwrap())
    );
    assert!(movements[1].onward.y < 0.0 && movements[2].is_on_floor());
}

#[test]
fn attached_sensors_follow_turn_switch_and_go_with_their_parent() {
    let mut space = space_of(16.0, &[]);
    let hero = space.insert(Body::actor(ball(5.0)).position([10.0, 0.0])).unwrap();
    let [sword, shield, aura] = [12.0, -6.0, 0.0]
        .map(|x| space.attach(hero, Body::sensor(ball(7.0)).position([x, 0.0])).unwrap());
    space.move_and_slide(hero, [5.0, 5.0]).unwrap();
    assert_eq!((at(&space, sword), space.parent(sword)), ([27.0, 5.0], Some(hero)));
    space.set_rotation(hero, Rotation::from_degrees(90.0)).unwrap();
    space.set_offset(shield, [-8.0, 0.0], 0.0).unwrap();
    assert_eq!([sword, shield].map(|it| at(&space, it)), [[15.0, 17.0], [15.0, -3.0]]);
    assert_eq!(step(&mut space).pairs, []);

    let cloud = space.insert(Body::sensor(ball(99.0))).unwrap();
    let touching = |space: &mut kasuri_game::Space| {
        step(space).pairs.iter().map(|it| it.other(cloud).unwrap().0).collect::<Vec<_>>()
    };
    space.set_enabled(sword, false).unwrap();
    space.set_enabled(hero, false).unwrap();
    assert_eq!(touching(&mut space), []);
    space.set_enabled(hero, true).unwrap();
    assert_eq!(touching(&mut space), [hero, shield, aura]);
    assert!(space.remove(shield) && space.remove(hero) && !space.remove(aura));
    assert!(space.handles().eq([cloud]));
}

#[test]
fn bad_input_names_its_cause_and_changes_nothing() {
    let mut space = flat();
    let [hero, door, coin] = [Body::actor, Body::solid, Body::sensor]
        .map(|new| space.insert(new(ball(5.0)).position([0.0, -50.0])).unwrap());
    let sword = space.attach(hero, Body::sensor(ball(1.0))).unwrap();
    let gone = space.insert(Body::actor(ball(1.0))).unwrap();
    space.remove(gone);
    let concave = Polygon::new([[0.0, 0.0], [4.0, 2.0], [0.0, 4.0], [1.0, 2.0]]).unwrap();
    let walker = |settings: Platformer| Body::actor(ball(1.0)).platformer(settings);
    let before = serde_json::to_string(&space).unwrap();
    let errors: [(Option<Error>, &str); 18] = [
        (space.insert(Body::actor(concave.clone())).err(), "convex"),
        (space.set_shape(hero, concave).err(), "convex"),
        (space.insert(Body::sensor(ball(f32::NAN))).err(), "radius"),
        (space.insert(Body::actor(ball(1.0)).one_way_towards(DOWN)).err(), "solid"),
        (space.insert(Body::solid(ball(1.0)).platformer(Platformer::new(UP))).err(), "actor"),
        (space.insert(walker(Platformer::new([0.0, 0.0]))).err(), "up direction"),
        (space.insert(walker(Platformer::new(UP).max_slope(45.0))).err(), "radians"),
        (
            space.set_platformer(hero, Some(Platformer::new(UP).step_height(-1.0))).err(),
            "distances",
        ),
        (space.move_and_slide(door, [1.0, 0.0]).err(), "actor"),
        (space.move_and_slide(gone, [1.0, 0.0]).err(), "stale"),
        (space.move_and_slide(hero, [2e9, 0.0]).err(), "limit"),
        (space.move_solid(hero, [1.0, 0.0]).err(), "solid"),
        (space.move_solid(door, [0.0, f32::NAN]).err(), "finite"),
        (space.move_sensor(coin, [f32::INFINITY, 0.0]).err(), "finite"),
        (space.teleport(hero, [f32::NAN, 0.0]).err(), "NaN"),
        (space.teleport(sword, [0.0, 0.0]).err(), "set_offset"),
        (space.attach(sword, Body::sensor(ball(1.0))).err(), "not attached"),
        (space.attach(hero, Body::solid(ball(1.0))).err(), "sensor"),
    ];
    for (error, cause) in errors {
        assert!(
            error.as_ref().is_some_and(|it| it.to_string().contains(cause)),
            "{error:?} lacks {cause}"
        );
    }
    assert_eq!(serde_json::to_string(&space).unwrap(), before);
}
