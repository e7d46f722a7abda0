//! Components become bodies, and bodies follow their components.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_kasuri::KasuriError;
use bevy_kasuri::kasuri::{Role, Shape};
use bevy_kasuri::prelude::*;

use crate::kit::*;

#[test]
fn each_primitive_lies_where_bevy_has_it() {
    use bevy::math::bounding::Bounded2d;
    fn check<P: Bounded2d + Into<Collider>>(primitive: P) {
        let (mut game, place) = (Game::new(), Isometry2d::new(vec2(7.0, -3.0), Rot2::radians(0.6)));
        let expected = primitive.aabb_2d(place);
        let body =
            game.spawn((primitive.into(), at(7.0, -3.0).with_rotation(Quat::from_rotation_z(0.6))));
        let expected = Vec4::from((expected.min, expected.max));
        assert!(
            Vec4::from(game.bounds(body)).abs_diff_eq(expected, 1e-3),
            "{}",
            std::any::type_name::<P>()
        );
    }
    let points = [vec2(0.0, 0.0), vec2(9.0, 1.0), vec2(3.0, 8.0)];
    check(Circle::new(5.0));
    check(Rectangle::new(8.0, 3.0));
    check(Capsule2d::new(2.0, 9.0));
    check(Ellipse::new(6.0, 2.0));
    check(CircularSector::new(9.0, 0.4));
    check(Segment2d::new(points[1], points[2]));
    check(Polyline2d::new(points));
    check(Triangle2d { vertices: points });
    check(Rhombus::new(8.0, 3.0));
    check(RegularPolygon::new(6.0, 5));
    check(Polygon::new(points));
    check(ConvexPolygon::new(points).unwrap());
}

#[test]
fn a_body_exists_from_its_spawn_to_its_despawn() {
    let mut game = Game::new();
    let hero = game.spawn(actor(0.0, 0.0));
    assert_eq!(game.slide(hero, 3.0, 0.0).position.x, 3.0);
    game.entity(hero).despawn();
    assert!(game.space().space().is_empty());
    assert_eq!(game.try_slide(hero, 3.0, 0.0), Err(KasuriError::NoBody(hero)));
}

#[test]
fn a_shape_follows_its_transform_and_its_collider() {
    let mut game = Game::new();
    let body = game.spawn((
        Sensor::default(),
        Collider::new(Triangle2d::new(Vec2::ZERO, vec2(8.0, 0.0), vec2(0.0, 2.0))),
    ));
    let turned = |rotation| at(10.0, 0.0).with_rotation(rotation);
    for (transform, bounds) in [
        (at(10.0, 0.0), [10.0, 0.0, 18.0, 2.0]),
        (turned(Quat::from_rotation_z(FRAC_PI_2)), [8.0, 0.0, 10.0, 8.0]),
        (turned(Quat::from_rotation_y(PI)), [2.0, 0.0, 10.0, 2.0]),
        (at(10.0, 0.0).with_scale(vec3(-2.0, 3.0, 1.0)), [-6.0, 0.0, 10.0, 6.0]),
        (at(10.0, 0.0).with_scale(Vec3::ZERO), [10.0, 0.0, 10.0, 0.0]),
        (at(1.0, 1.0), [1.0, 1.0, 9.0, 3.0]),
    ] {
        *game.get(body) = transform;
        game.update();
        assert_eq!(game.bounds(body), bounds);
    }
    *game.get(body) = ball(2.0);
    game.update();
    assert_eq!(game.bounds(body), [-1.0, -1.0, 3.0, 3.0]);
}

#[test]
fn a_quarter_turn_keeps_a_rectangle_exact() {
    let mut game = Game::new();
    let wall = game
        .spawn((block(100.0, 2.0), at(20.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2))));
    let hero = game.spawn(actor(0.0, 30.0));
    assert_eq!(game.bounds(wall), [19.0, -50.0, 21.0, 50.0]);
    assert_eq!(game.slide(hero, 99.0, 0.0).position, vec2(14.0, 30.0));
}

#[test]
fn a_role_can_change() {
    let mut game = Game::new();
    let body = game.spawn(ball(4.0));
    let role =
        |game: &Game| game.space().handle(body).ok().and_then(|it| game.space().space().role(it));
    assert_eq!(role(&game), Some(Role::Solid));
    game.entity(body).insert(Sensor::default());
    assert_eq!(role(&game), Some(Role::Sensor));
    game.entity(body).remove::<Sensor>().insert(Actor::default());
    game.get::<Actor>(body).is_pushable = true;
    game.update();
    assert_eq!((role(&game), game.space().space().len()), (Some(Role::Pushable), 1));
    game.entity(body).remove::<Collider>();
    assert_eq!(role(&game), None);
}

#[test]
fn both_ways_to_disable_a_body_work() {
    fn check<C: Component + Default>() {
        let mut game = Game::new();
        let (door, hero) = (
            game.spawn((block(10.0, 10.0), at(20.0, 0.0), C::default())),
            game.spawn(actor(0.0, 0.0)),
        );
        assert_eq!(game.slide(hero, 40.0, 0.0).position.x, 40.0);
        game.put(door, 10.0, 0.0);
        game.update();
        game.entity(door).remove::<C>();
        assert_eq!(game.slide(hero, -40.0, 0.0).position.x, 20.0);
    }
    check::<ColliderDisabled>();
    check::<Disabled>();
}

#[test]
fn layers_must_agree_on_both_sides() {
    let (mut game, ghosts) = (Game::new(), Layer::new::<3>());
    let wall = game.spawn((
        block(10.0, 10.0),
        at(20.0, 0.0),
        CollisionLayers::new(Layer::default(), !ghosts),
    ));
    let ghost = game.spawn((actor(0.0, 0.0), CollisionLayers::new(ghosts, Mask::ALL)));
    assert_eq!(game.slide(ghost, 40.0, 0.0).position.x, 40.0);
    game.entity(wall).remove::<CollisionLayers>();
    assert_eq!(game.slide(ghost, -40.0, 0.0).position.x, 30.0);
}

#[test]
fn bad_components_give_their_cause_until_they_are_mended() {
    let notch = Polygon::new([vec2(0.0, 0.0), vec2(8.0, 4.0), vec2(0.0, 8.0), vec2(3.0, 4.0)]);
    type Spoiler<'a> = &'a dyn Fn(&mut EntityWorldMut);
    let spoilers: [(Spoiler, &str); 8] = [
        (&|it| _ = it.insert(Collider::new(notch.clone())), "convex"),
        (&|it| _ = it.insert(ball(-1.0)), "radius"),
        (
            &|it| _ = it.insert(Collider::new(RegularPolygon { sides: u32::MAX, ..default() })),
            "sides",
        ),
        (&|it| _ = it.insert(at(f32::NAN, 0.0)), "position"),
        (&|it| _ = it.insert(CollisionLayers { layer: 32, mask: 0 }), "32"),
        (&|it| _ = it.insert(Platformer { up: Vec2::ZERO, ..default() }), "up"),
        (&|it| _ = it.insert(Sensor::default()), "only one of"),
        (&|it| _ = it.with_child(ball(1.0)), "Sensor"),
    ];
    for (spoil, cause) in spoilers {
        let mut game = Game::new();
        let hero = game.spawn(actor(0.0, 0.0));
        spoil(&mut game.entity(hero));
        game.update();
        let message = game.try_slide(hero, 1.0, 0.0).unwrap_err().to_string();
        assert!(message.contains(cause) && game.space().space().is_empty(), "{message}");
        game.entity(hero)
            .despawn_children()
            .remove::<(CollisionLayers, Platformer, Sensor)>()
            .insert(actor(5.0, 0.0));
        game.update();
        assert_eq!(game.slide(hero, 1.0, 0.0).position.x, 6.0);
    }
}

#[test]
fn one_bad_sensor_does_not_hold_up_the_others() {
    let mut game = Game::new();
    let [bad, good] = [(); 2].map(|()| game.spawn(sensor(0.0, 0.0)));
    game.update();
    game.put(bad, f32::INFINITY, 0.0);
    game.put(good, 50.0, 0.0);
    game.update();
    assert_eq!(
        (game.space().position(bad), game.space().position(good)),
        (None, Some(vec2(50.0, 0.0)))
    );
}

#[test]
fn a_new_space_takes_in_the_bodies_that_exist() {
    let mut game = Game::new();
    let coin = game.spawn(sensor(0.0, 0.0));
    game.insert_resource(CollisionSpace::new(TileMap::new([1.0, 1.0]).unwrap())).update();
    assert!(matches!(game.space().shape(coin), Some(Shape::Circle(_))));
}
