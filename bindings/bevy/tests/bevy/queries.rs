//! Spatial queries and their filters.

use bevy::prelude::*;
use bevy_kasuri::Obstacle;
use bevy_kasuri::prelude::*;

use crate::kit::*;

#[test]
fn a_filter_selects_by_role_layer_entity_and_predicate() {
    let (mut game, enemies) = (Game::new(), Layer::new::<1>());
    game.set_walls([[6, 0]]);
    let hero = game.spawn((actor(0.0, 8.0), children![sensor(9.0, 0.0)]));
    let (coin, door) =
        (game.spawn(sensor(30.0, 8.0)), game.spawn((block(2.0, 9.0), at(50.0, 8.0))));
    let bat = game.spawn((actor(70.0, 8.0), CollisionLayers::new(enemies, Mask::ALL)));
    let first = |filter: SpatialQueryFilter| {
        game.space().raycast(vec2(0.0, 8.0), Vec2::X * 200.0, filter).map(|it| it.obstacle.entity())
    };
    assert_eq!(first(Mask::ALL.into()), Some(Some(hero)));
    assert_eq!(first(hero.into()), Some(Some(door)));
    assert_eq!(first(SpatialQueryFilter::from(hero).sensors(true)), Some(Some(coin)));
    assert_eq!(first(enemies.into()), Some(Some(bat)));
    assert_eq!(first(SpatialQueryFilter::from(hero).matching(&|it| it != door)), Some(Some(bat)));
    assert_eq!(first(SpatialQueryFilter::new(Mask::ALL).actors(false).solids(false)), Some(None));
    assert_eq!(first(SpatialQueryFilter::bodies(Mask::NONE)), None);
}

#[test]
fn each_query_gives_entities() -> Result {
    let mut game = Game::new();
    let wall = game.spawn((
        Solid::default(),
        at(20.0, 0.0),
        children![(block(4.0, 8.0), at(0.0, 4.0)), (block(4.0, 8.0), at(0.0, -4.0))],
    ));
    let coin = game.spawn(sensor(15.0, 1.0));
    let (space, circle, all) = (game.space(), Circle::new(2.0), Mask::ALL);
    let hit = space.shape_cast(circle, Vec2::ZERO, Vec2::X * 32.0, all)?.unwrap();
    assert_eq!(
        (hit.obstacle, hit.time, hit.surface_normal),
        (Obstacle::Body(wall), 0.5, Vec2::NEG_X)
    );
    assert_eq!(space.overlapping(circle, vec2(16.0, 0.0), all)?, [Obstacle::Body(wall)]);
    assert!(space.is_free(circle, vec2(16.0, 0.0), all)?);
    assert!(!space.is_free(
        Rectangle::new(1.0, 9.0),
        Isometry2d::new(vec2(16.0, 0.0), Rot2::FRAC_PI_2),
        all
    )?);
    assert!(!space.line_of_sight(Vec2::ZERO, vec2(40.0, 0.0), all));
    assert_eq!(
        space.nearest(vec2(0.0, 1.0), 99.0, all).map(|it| (it.obstacle.entity(), it.distance)),
        Some((Some(wall), 18.0))
    );
    assert_eq!(
        space.nearest_free_position(circle, vec2(17.0, 0.0), 9.0, all)?,
        Some(vec2(16.0, 0.0))
    );
    assert_eq!(space.contact(coin, wall).map(|it| (it.depth, it.normal)), Some((1.0, Vec2::X)));
    assert!(space.overlapping(Circle::new(f32::NAN), Vec2::ZERO, all).is_err());
    Ok(())
}
