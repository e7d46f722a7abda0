//! Actors, platformers and moving solids.

use bevy::prelude::*;
use bevy_kasuri::Response;
use bevy_kasuri::prelude::*;

use crate::kit::*;

#[test]
fn a_system_can_move_actors_and_query_their_transforms() {
    fn walk(
        mut mover: MoveAndSlide,
        mut heroes: Query<(Entity, &mut Transform), With<Actor>>,
    ) -> Result {
        for (hero, mut transform) in &mut heroes {
            mover.move_and_slide(hero, vec2(20.0, 0.0))?;
            transform.scale.x *= -1.0;
        }
        Ok(())
    }
    fn follow(
        hero: Single<&Transform, With<Actor>>,
        space: SpatialQuery,
        heroes: Query<Entity, With<Actor>>,
    ) {
        assert_eq!(space.position(heroes.single().unwrap()), Some(hero.translation.truncate()));
    }
    let mut game = Game::new();
    game.add_systems(FixedUpdate, (walk, follow).chain().in_set(KasuriSystems::Move));
    game.set_walls([[3, 0]]);
    let hero = game.spawn(actor(0.0, 8.0));
    (0..4).for_each(|_| game.update());
    assert_eq!(game.translation(hero), [43.0, 8.0]);
}

#[test]
fn a_transform_that_the_game_sets_wins_over_a_move() {
    let mut game = Game::new();
    game.set_walls([[3, 0]]);
    let hero = game.spawn(actor(0.0, 8.0));
    game.put(hero, 200.0, 8.0);
    game.slide(hero, 1.0, 0.0);
    game.update();
    assert_eq!(
        (game.translation(hero), game.space().position(hero)),
        ([200.0, 8.0], Some(vec2(200.0, 8.0)))
    );
}

#[test]
fn a_pushed_crate_gets_its_transform() {
    let mut game = Game::new();
    let (hero, cargo) = (
        game.spawn(actor(0.0, 0.0)),
        game.spawn((Actor::pushable(), block(10.0, 10.0), at(20.0, 0.0))),
    );
    assert_eq!(game.slide(hero, 30.0, 0.0).touches()[0].obstacle.entity(), Some(cargo));
    assert_eq!(game.translation(cargo), [40.0, 0.0]);
    game.get::<Actor>(hero).pushes = false;
    game.get::<Actor>(hero).response = Response::Bounce;
    game.update();
    assert_eq!(game.slide(hero, 30.0, 0.0).onward.x, -30.0);
}

#[test]
fn a_platformer_rides_a_lift_and_drops_through_it() {
    let mut game = Game::new();
    let lift = game.spawn((Solid::ONE_WAY, block(40.0, 4.0), at(0.0, -2.0)));
    let hero = game.spawn((actor(0.0, -20.0), Platformer::default()));
    assert_eq!(game.slide(hero, 0.0, 40.0).position.y, 20.0);
    assert_eq!(game.slide(hero, 0.0, -40.0).floor.unwrap().surface_normal, Vec2::Y);
    game.update();
    game.put(lift, 30.0, -52.0);
    game.update();
    assert_eq!(
        (game.translation(hero), game.space().floor_velocity(hero)),
        ([30.0, -45.0], vec2(30.0, -50.0))
    );
    assert!(game.with_mover(move |mover| mover.drop_through(hero)).unwrap());
    assert!(game.slide(hero, 0.0, -1.0).floor.is_none());
}

#[test]
fn a_piston_stops_at_an_actor_that_it_crushes() {
    let mut game = Game::new();
    game.set_walls([[3, 0]]);
    let (hero, piston) =
        (game.spawn(actor(20.0, 8.0)), game.spawn((block(2.0, 16.0), at(0.0, 8.0))));
    game.update();
    game.put(piston, 100.0, 8.0);
    game.update();
    let crushed = game.take::<Crushed>();
    assert_eq!((crushed.len(), crushed[0].entity, crushed[0].solid), (1, hero, piston));
    assert!(crushed[0].against.wall().is_some());
    assert!(Vec2::from(game.translation(piston)).abs_diff_eq(vec2(37.0, 8.0), 1e-3));
    assert_eq!(game.translation(hero), [43.0, 8.0]);
}

#[test]
fn a_new_or_teleported_solid_pushes_nothing() {
    let mut game = Game::new();
    let (hero, door) = (game.spawn(actor(20.0, 0.0)), game.spawn(block(2.0, 16.0)));
    game.put(door, 100.0, 0.0);
    game.update();
    game.with_mover(move |mover| mover.teleport(door, Vec2::ZERO)).unwrap();
    game.update();
    assert_eq!([game.translation(hero), game.translation(door)], [[20.0, 0.0], [0.0, 0.0]]);
}

#[test]
fn a_dry_run_and_a_test_for_room_change_nothing() {
    let mut game = Game::new();
    game.set_walls([[0, 1]]);
    let hero = game.spawn(actor(8.0, 8.0));
    assert_eq!(game.space().test_move(hero, Vec2::Y * 9.0).unwrap().position.y, 11.0);
    assert_eq!(
        [16.0, 17.0].map(|it| game.space().has_room_for(hero, Rectangle::new(4.0, it))),
        [true, false]
    );
    assert_eq!(game.space().position(hero), Some(vec2(8.0, 8.0)));
}

#[test]
fn a_transform_that_is_inserted_after_the_spawn_counts_at_once() {
    let mut game = Game::new();
    game.spawn(sensor(3.0, 0.0));
    let hero = game.spawn((Actor::default(), ball(4.0)));
    game.entity(hero).insert(at(100.0, 0.0));
    assert_eq!(game.slide(hero, 9.0, 0.0).position.x, 109.0);
    assert_eq!(game.step().0, Vec::<[Entity; 2]>::new());
}

#[test]
fn a_pooled_body_meets_nothing_on_the_way_to_its_new_place() {
    let mut game = Game::new();
    let bystander = game.spawn(actor(50.0, 0.0));
    let pooled = [
        game.spawn((block(9.0, 9.0), at(100.0, 0.0), ColliderDisabled)),
        game.spawn((Sensor::SWEPT, ball(1.0), at(100.0, 0.0), ColliderDisabled)),
    ];
    game.update();
    for (body, x) in pooled.into_iter().zip([0.0, 20.0]) {
        game.entity(body).remove::<ColliderDisabled>();
        game.put(body, x, 0.0);
    }
    assert_eq!((game.step().0, game.translation(bystander)), (vec![], [50.0, 0.0]));
}

#[test]
fn a_teleport_wins_over_an_earlier_transform() {
    let mut game = Game::new();
    let hero = game.spawn(actor(0.0, 0.0));
    game.update();
    for to in [vec2(500.0, 500.0); 2] {
        game.get::<Transform>(hero).translation.y += 1.0;
        game.with_mover(move |mover| mover.teleport(hero, to)).unwrap();
        game.update();
        assert_eq!((game.translation(hero), game.space().position(hero)), (to.into(), Some(to)));
    }
}

#[test]
fn a_hero_with_its_origin_at_its_feet_stands_up_where_there_is_room() {
    let (mut game, tall) = (Game::new(), Rect::new(-4.0, 0.0, 4.0, 20.0));
    game.set_walls([[0, -1], [1, -1], [0, 1]]);
    let hero = game.spawn((
        Platformer::default(),
        Collider::new(Rect::new(-4.0, 0.0, 4.0, 9.0)),
        at(8.0, 0.0),
    ));
    assert!(!game.space().has_room_for(hero, tall));
    game.slide(hero, 16.0, -1.0);
    assert!(game.space().has_room_for(hero, tall));
}

#[test]
fn two_solids_that_move_together_do_not_crush_their_rider() {
    let mut game = Game::new();
    let cabin = game.spawn((
        at(0.0, 0.0),
        children![(block(40.0, 2.0), at(0.0, -1.0)), (block(40.0, 2.0), at(0.0, 13.0))],
    ));
    let hero = game.spawn((actor(0.0, 6.0), Platformer::default()));
    game.slide(hero, 0.0, -2.0);
    for y in [0.0, 6.0, 12.0, 6.0, 0.0] {
        game.put(cabin, 0.0, y);
        game.update();
        assert_eq!((game.take::<Crushed>(), game.translation(hero)), (vec![], [0.0, y + 5.0]));
    }
}
