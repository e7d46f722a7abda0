//! Bullet pools.

use bevy::prelude::*;
use bevy_kasuri::prelude::*;

use crate::kit::*;

/// A pool with one bullet, which goes 200 along x in a step.
fn shot(y: f32) -> BulletPool {
    let mut pool = BulletPool::default();
    pool.spawn(Bullet::new([0.0, y], 1.0).velocity([200.0 * 64.0, 0.0]).user(7)).unwrap();
    pool
}

fn targets(game: &mut Game) -> Vec<Entity> {
    game.update();
    game.take::<BulletHit>().iter().map(|hit| hit.entity).collect()
}

#[test]
fn a_bullet_ends_at_its_first_hit() {
    let mut game = Game::new();
    game.set_walls([[9, 0]]);
    let [_far, near] = [90.0, 50.0].map(|x| game.spawn(actor(x, 8.0)));
    let (_coin, pool) = (game.spawn(sensor(20.0, 8.0)), game.spawn(shot(8.0)));
    game.entity(near).observe(|hit: On<BulletHit>, mut commands: Commands| {
        commands.entity(hit.entity).despawn()
    });
    game.update();
    let [hit] = game.take::<BulletHit>()[..] else { panic!() };
    assert_eq!((hit.entity, hit.agent, hit.pool, hit.user), (near, None, pool, 7));
    assert!(hit.position.abs_diff_eq(vec2(44.0, 8.0), 1e-3) && hit.velocity.x > 0.0);
    assert!(game.take::<BulletWallHit>().is_empty() && game.take::<BulletExpired>().is_empty());
    assert!(game.get::<BulletPool>(pool).is_empty() && game.space().shape(near).is_none());
}

#[test]
fn a_solid_shields_what_is_behind_it() {
    let mut game = Game::new();
    let (door, _, pool) = (
        game.spawn((block(2.0, 9.0), at(30.0, 0.0))),
        game.spawn(actor(50.0, 0.0)),
        game.spawn(shot(0.0)),
    );
    assert_eq!(targets(&mut game), []);
    let [stop] = game.take::<BulletWallHit>()[..] else { panic!() };
    assert_eq!((stop.hit.obstacle.entity(), stop.hit.point.x, stop.user), (Some(door), 29.0, 7));
    assert!(game.get::<BulletPool>(pool).is_empty() && game.take::<BulletExpired>().is_empty());
}

#[test]
fn a_pool_spares_its_body_and_other_layers() {
    let (mut game, friends) = (Game::new(), Layer::new::<1>());
    let settings = BulletSettings { hits_sensors: true, ..default() };
    let gun = (shot(0.0), settings, CollisionLayers::new(friends, !friends));
    game.spawn((actor(0.0, 0.0), children![gun, sensor(9.0, 0.0)]));
    game.spawn((actor(30.0, 0.0), CollisionLayers::new(friends, Mask::ALL)));
    game.spawn((actor(50.0, 0.0), CollisionLayers::new(Layer::default(), !friends)));
    game.spawn((actor(70.0, 0.0), ColliderDisabled, children![sensor(0.0, 0.0)]));
    let weak_spot = game.spawn(sensor(90.0, 0.0));
    assert_eq!(targets(&mut game), [weak_spot]);
}

#[test]
fn a_piercing_bullet_hits_each_body_and_agent_once() {
    let mut game = Game::new();
    let mut crowd = Crowd::default();
    crowd.spawn(Agent::new([120.0, 0.0], 4.0).user(0)).unwrap();
    let parts = children![(ball(9.0), at(195.0, 0.0)), (ball(9.0), at(205.0, 0.0))];
    let all =
        [game.spawn(actor(50.0, 0.0)), game.spawn(crowd), game.spawn((Sensor::default(), parts))];
    game.spawn((
        shot(0.0),
        Piercing::default(),
        BulletSettings { hits_sensors: true, ..default() },
    ));
    assert_eq!([targets(&mut game), targets(&mut game)], [all.to_vec(), vec![]]);
}

#[test]
fn a_graze_counts_once_and_a_miss_expires() {
    let mut game = Game::new();
    let heroes = [200.0, 300.0].map(|x| game.spawn((actor(x, 0.0), Graze { margin: 9.0 })));
    game.spawn((
        shot(10.0),
        BulletSettings { bounds: Some(Rect::new(0.0, 0.0, 500.0, 99.0)), ..default() },
    ));
    let (mut grazes, mut expired) = (vec![], vec![]);
    for _ in 0..4 {
        game.update();
        grazes.extend(game.take::<BulletGraze>().iter().map(|it| (it.entity, it.user)));
        expired.extend(game.take::<BulletExpired>().iter().map(|it| it.position.x));
    }
    assert_eq!((grazes, expired), (heroes.map(|it| (it, 7)).to_vec(), vec![600.0]));
}

#[test]
fn a_pause_uses_up_no_harmless_frames() {
    let mut game = Game::with(KasuriPlugin::new(Update));
    let (hero, mut pool) = (game.spawn(actor(0.0, 0.0)), BulletPool::default());
    pool.spawn(Bullet::new([0.0, 0.0], 1.0).harmless_frames(3).user(0)).unwrap();
    game.spawn(pool);
    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert!((0..9).all(|_| targets(&mut game).is_empty()));
    game.world_mut().resource_mut::<Time<Virtual>>().unpause();
    assert_eq!((0..9).flat_map(|_| targets(&mut game)).collect::<Vec<_>>(), [hero]);
}
