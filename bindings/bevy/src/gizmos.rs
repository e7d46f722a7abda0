//! Debug drawing.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_camera::{Camera, Projection};
use bevy_color::Color;
use bevy_color::palettes::css;
use bevy_ecs::prelude::*;
use bevy_gizmos::GizmoMeshSystems;
use bevy_gizmos::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_transform::TransformSystems;
use bevy_transform::components::GlobalTransform;
use kasuri_game::{Aabb, Circle, Line, Role, overlaps};

use crate::{BulletPool, CollisionSpace, Crowd};

/// The sides of the circle of a bullet or an agent.
const CIRCLE_SIDES: u32 = 12;

/// Draws the outlines of the walls, bodies, bullets and agents that an orthographic camera sees.
#[derive(Clone, Copy, Debug, Default)]
pub struct KasuriGizmosPlugin;

/// The colours of [`KasuriGizmosPlugin`]. It is a group in the `GizmoConfigStore`, which also switches the drawing on and off.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug)]
#[reflect(Default)]
pub struct KasuriGizmos {
    /// For tiles and free-standing walls.
    pub wall: Color,
    /// For solids and crates.
    pub solid: Color,
    /// For one-way walls and solids.
    pub one_way: Color,
    /// For actors.
    pub actor: Color,
    /// For sensors.
    pub sensor: Color,
    /// For the bounding circles of bullets.
    pub bullet: Color,
    /// For the agents of crowds.
    pub agent: Color,
}

impl Default for KasuriGizmos {
    fn default() -> Self {
        let [wall, solid, one_way, actor, sensor, bullet, agent] = [
            css::SILVER,
            css::ORANGE,
            css::AQUA,
            css::LIME,
            css::YELLOW,
            css::HOT_PINK,
            css::MEDIUM_PURPLE,
        ]
        .map(Color::from);
        Self { wall, solid, one_way, actor, sensor, bullet, agent }
    }
}

impl Plugin for KasuriGizmosPlugin {
    fn build(&self, app: &mut App) {
        let draw = draw.after(TransformSystems::Propagate).before(GizmoMeshSystems);
        app.init_gizmo_group::<KasuriGizmos>().add_systems(PostUpdate, draw);
    }
}

fn view_of(projection: &Projection, transform: &GlobalTransform) -> Option<Aabb> {
    let Projection::Orthographic(projection) = projection else { return None };
    let corners = Aabb::new(projection.area.min, projection.area.max).corners();
    let corners =
        corners.map(|it| transform.transform_point(it.to::<Vec2>().extend(0.0)).truncate());
    corners.map(|it| Aabb::new(it, it)).into_iter().reduce(Aabb::union)
}

fn draw(
    mut gizmos: Gizmos<KasuriGizmos>,
    space: If<Res<CollisionSpace>>,
    cameras: Query<(&Camera, &Projection, &GlobalTransform)>,
    pools: Query<&BulletPool>,
    crowds: Query<&Crowd>,
    mut lines: Local<Vec<Line>>,
) {
    let colors = gizmos.config_ext;
    let cameras = cameras.iter().filter(|it| it.0.is_active && gizmos.config.enabled);
    let Some(view) = cameras.filter_map(|it| view_of(it.1, it.2)).reduce(Aabb::union) else {
        return;
    };
    if let Err(error) = space.space().outlines(view, &mut lines) {
        log::debug!("the outlines are not drawn: {error}");
    }
    for line in &*lines {
        let color = match line.role {
            _ if line.is_one_way => colors.one_way,
            Role::Actor => colors.actor,
            Role::Sensor => colors.sensor,
            Role::Wall => colors.wall,
            _ => colors.solid,
        };
        gizmos.line_2d(line.a.to(), line.b.to(), color);
    }
    let bullets = pools
        .iter()
        .flat_map(|pool| pool.iter())
        .map(|(_, it)| (it.position, it.radius, colors.bullet));
    let agents = crowds
        .iter()
        .flat_map(|crowd| crowd.iter())
        .map(|(_, it)| (it.position, it.radius, colors.agent));
    for (center, radius, color) in bullets.chain(agents) {
        if overlaps(view, Circle::new(center, radius)) {
            gizmos.circle_2d(center.to::<Vec2>(), radius, color).resolution(CIRCLE_SIDES);
        }
    }
}
