//! Debug drawing, with no renderer.

use bevy::gizmos::{GizmoHandles, GizmoPlugin};
use bevy::prelude::*;
use bevy_kasuri::prelude::*;

use crate::kit::*;

/// The number of vertices in a colour.
fn drawn(game: &Game, color: Color) -> usize {
    let handles = game.world().resource::<GizmoHandles>().handles();
    let Some(handle) = &handles[&std::any::TypeId::of::<KasuriGizmos>()] else { return 0 };
    let lines = game.world().resource::<Assets<GizmoAsset>>().get(handle).unwrap().buffer();
    lines
        .list_colors
        .iter()
        .chain(&lines.strip_colors)
        .filter(|&&it| it == color.to_linear())
        .count()
}

#[test]
fn what_a_camera_sees_is_drawn_until_the_group_is_switched_off() {
    let plugins = (
        AssetPlugin::default(),
        bevy::mesh::MeshPlugin,
        GizmoPlugin,
        KasuriPlugin::default(),
        KasuriGizmosPlugin,
    );
    let (mut game, colors) = (Game::with(plugins), KasuriGizmos::default());
    let view = OrthographicProjection {
        area: Rect::new(-50.0, -50.0, 50.0, 50.0),
        ..OrthographicProjection::default_2d()
    };
    game.spawn((Camera::default(), Projection::from(view), at(1000.0, 0.0)));
    game.set_walls([[0, 0], [62, 0]]);
    game.spawn(actor(1020.0, 0.0));
    game.spawn(sensor(0.0, 0.0));
    let (mut pool, mut crowd) = (BulletPool::default(), Crowd::default());
    pool.spawn(Bullet::new([1000.0, -30.0], 2.0).user(0)).unwrap();
    crowd.spawn(Agent::new([1000.0, 40.0], 2.0).user(0)).unwrap();
    game.spawn((pool, crowd));
    game.update();
    assert_eq!([colors.wall, colors.actor, colors.sensor].map(|it| drawn(&game, it)), [8, 8, 0]);
    assert!(drawn(&game, colors.bullet) > 8 && drawn(&game, colors.agent) > 8);

    game.world_mut().resource_mut::<GizmoConfigStore>().config_mut::<KasuriGizmos>().0.enabled =
        false;
    game.update();
    assert_eq!(drawn(&game, colors.wall), 0);
}
