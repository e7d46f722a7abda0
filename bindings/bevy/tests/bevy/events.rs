//! Messages and observers.

use bevy::prelude::*;
use bevy_kasuri::prelude::*;

use crate::kit::*;

#[derive(Resource, Default)]
struct Seen(Vec<[Entity; 2]>);

#[test]
fn a_dash_through_a_coin_starts_and_ends() {
    let mut game = Game::new();
    let (coin, hero) = (game.spawn(sensor(50.0, 0.0)), game.spawn(actor(0.0, 0.0)));
    game.slide(hero, 500.0, 0.0);
    assert_eq!(game.step(), (vec![[hero, coin]], vec![]));
    assert!(game.space().are_touching(coin, hero) && game.space().touching(coin).eq([hero]));
    assert_eq!(game.step(), (vec![], vec![[hero, coin]]));
    assert_eq!(game.space().touching(coin).count(), 0);
}

#[test]
fn observers_run_for_each_side_and_may_despawn() {
    let mut game = Game::new();
    let (coin, hero) = (game.spawn(sensor(0.0, 0.0)), game.spawn(actor(0.0, 0.0)));
    game.init_resource::<Seen>().add_observer(|end: On<CollisionEnd>, mut seen: ResMut<Seen>| {
        seen.0.push([end.entity, end.other]);
    });
    game.entity(coin).observe(move |start: On<CollisionStart>, mut commands: Commands| {
        assert_eq!([start.entity, start.other], [coin, hero]);
        commands.entity(start.entity).despawn();
    });
    game.step();
    assert_eq!(game.space().space().len(), 1);
    assert_eq!(game.step().1, [[hero, coin]]);
    assert_eq!(game.world().resource::<Seen>().0, [[hero, coin], [coin, hero]]);
}

#[test]
fn only_a_swept_sensor_meets_what_it_passes() {
    let mut game = Game::new();
    let enemy = game.spawn(actor(50.0, 0.0));
    let [plain, swept] = [(Sensor::default(), 4.0), (Sensor::SWEPT, -4.0)]
        .map(|(it, y)| game.spawn((it, ball(1.0), at(0.0, y))));
    game.put(plain, 100.0, 4.0);
    game.put(swept, 100.0, -4.0);
    assert_eq!(game.step().0, [[enemy, swept]]);
    game.step();
    game.with_mover(move |mover| mover.teleport(swept, vec2(0.0, -4.0))).unwrap();
    assert_eq!((game.step().0, game.translation(swept)), (vec![], [0.0, -4.0]));
}

#[test]
fn a_slide_along_a_wall_starts_once() {
    let mut game = Game::new();
    game.set_walls((0..9).map(|x| [x, -1]));
    let (hero, mut counts) = (game.spawn(actor(8.0, 6.0)), [0; 2]);
    for y in [-2.0, -2.0, -2.0, 2.0] {
        game.slide(hero, 20.0, y);
        game.update();
        let started = game.take::<WallCollisionStart>();
        assert!(started.iter().all(|it| (it.entity, it.wall.tile()) == (hero, Tile::WALL)));
        counts = [counts[0] + started.len(), counts[1] + game.take::<WallCollisionEnd>().len()];
    }
    assert_eq!(counts, [1, 1]);
}

#[test]
fn the_plugin_runs_in_any_schedule() {
    let mut game = Game::with(KasuriPlugin::new(PostUpdate));
    game.insert_resource(Time::<Fixed>::from_seconds(100.0));
    game.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(default()));
    let (coin, hero) = (game.spawn(sensor(0.0, 0.0)), game.spawn(actor(0.0, 0.0)));
    assert_eq!(game.step().0, [[hero, coin]]);
}

#[test]
fn a_coin_that_two_heroes_touch_is_collected_once() {
    let mut game = Game::new();
    let coin = game.spawn(sensor(0.0, 0.0));
    [-7.0, 7.0].into_iter().for_each(|x| _ = game.spawn(actor(x, 0.0)));
    game.init_resource::<Seen>();
    game.entity(coin).observe(
        |start: On<CollisionStart>, mut seen: ResMut<Seen>, mut commands: Commands| {
            seen.0.push([start.entity, start.other]);
            commands.entity(start.entity).despawn();
        },
    );
    game.update();
    assert_eq!(game.world().resource::<Seen>().0.len(), 1);
}
