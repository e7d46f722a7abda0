//! Draws the dungeon scene.

use kasuri::{Aabb, Circle, Shape, Vec2};

use super::color::{BLUE, GOLD, GREEN, NIGHT, RED, Rgba, TORCH, VIOLET, WALL, WHITE};
use super::outline::Outline;
use super::painter::Painter;
use super::panel::PanelContent;
use super::{draw_ending, draw_sparks};
use crate::sim::FIELD;
use crate::sim::dungeon::{DungeonView, EnemyView, Ground, HEARTS};

const KEYS: &[(&str, &str)] = &[
    ("arrows, WASD", "walk"),
    ("mouse", "aim"),
    ("Space, right click", "sword"),
    ("Z, click", "shoot"),
    ("X", "break the wall ahead"),
    ("C", "show awake chunks"),
];
const WALL_TOP: Rgba = Rgba::hex(0x616b96);

pub fn draw(painter: &mut Painter, view: &DungeonView) -> PanelContent {
    // Snap the camera to whole screen units, so that the edges of tiles do not flicker.
    let center = (view.hero.center * view.zoom).to_array().map(|at| at.round() / view.zoom);
    painter.set_view(center.into(), FIELD / 2.0, view.zoom);
    view.cells
        .iter()
        .filter(|cell| cell.1 != Ground::Wall)
        .for_each(|&(bounds, ground)| draw_cell(painter, bounds, ground));
    painter.light(view.light.0, &view.light.1, TORCH.glowing(0.6));
    for EnemyView { sight, cone, is_chasing, .. } in &view.enemies {
        let color = if *is_chasing { RED.glowing(0.6) } else { VIOLET.glowing(0.5) };
        painter.light(Circle::new(sight.center, sight.radius), cone, color);
    }
    view.cells
        .iter()
        .filter(|cell| cell.1 == Ground::Wall)
        .for_each(|&(bounds, ground)| draw_cell(painter, bounds, ground));
    view.wall_shapes.iter().for_each(|shape| painter.shape(shape, WALL, WALL_TOP));
    draw_actors(painter, view);
    draw_sparks(painter, &view.sparks);
    for chunk in view.awake.iter().filter(|_| view.shows_chunks) {
        painter.shape(&Shape::from(*chunk), GREEN.faded(0.08), GREEN.faded(0.8));
    }

    painter.reset_view();
    for heart in 0..HEARTS {
        let at = Vec2::new(30.0 + 26.0 * heart as f32, 30.0);
        painter.dot(at, 11.0, NIGHT);
        painter.dot(at, 8.5, if heart < view.hearts { RED } else { WALL });
    }
    if view.hearts == 0 {
        draw_ending(painter, "YOU FELL", RED);
    }
    let chasing = view.enemies.iter().filter(|enemy| enemy.is_chasing).count();
    let stats = [
        ("awake chunks", view.awake.len()),
        ("enemies awake", view.enemies.len()),
        ("chasing you", chasing),
    ];
    let stats = stats
        .into_iter()
        .chain([("slain", view.kills as usize), ("corners of the light", view.light.1.len())]);
    PanelContent {
        stats: stats.map(|(name, count)| (name, count.to_string())).collect(),
        keys: KEYS,
    }
}

fn draw_cell(painter: &mut Painter, bounds: Aabb, ground: Ground) {
    let color = match ground {
        Ground::Room => Rgba::hex(0x2b2a3a),
        Ground::Corridor => Rgba::hex(0x23212d),
        Ground::Other(number) => NIGHT.mixed(Rgba::hue(f32::from(number) * 33.0), 0.2),
        Ground::Pit => Rgba::hex(0x14386b),
        Ground::Wall => WALL,
    };
    let (gap, size) = (Vec2::new(1.0, 1.0) / painter.zoom, bounds.size());
    painter.rectangle(bounds, if ground == Ground::Pit { color } else { color.mixed(NIGHT, 0.4) });
    painter.rectangle(Aabb::new(bounds.min + gap, bounds.max), color);
    if ground == Ground::Wall {
        painter.rectangle(
            Aabb::new(bounds.min + gap, bounds.max - Vec2::new(0.0, 0.8 * size.y)),
            WALL_TOP,
        );
    }
}

fn draw_actors(painter: &mut Painter, view: &DungeonView) {
    let eyes = |painter: &mut Painter, center: Vec2, facing: Vec2, color: Rgba| {
        for side in [-2.1, 2.1] {
            painter.dot(
                center + (facing * 2.6 + facing.perp() * side) * view.unit,
                1.3 * view.unit,
                color,
            );
        }
    };
    for EnemyView { body, sight, is_chasing, .. } in &view.enemies {
        let color = if *is_chasing { RED } else { VIOLET };
        painter.shape(&body.into(), NIGHT.mixed(color, 0.55), color);
        eyes(painter, body.center, sight.rotation.direction(), WHITE);
    }
    for &[tail, tip] in &view.arrows {
        painter.glow(tip, 9.0 * view.unit, GOLD.glowing(0.7));
        painter.line(tail, tip, 3.0, WHITE);
    }
    if let Some((sword, remaining)) = &view.sword {
        let color = |index: usize| {
            if index == 0 {
                BLUE.glowing(0.1 * remaining)
            } else {
                WHITE.mixed(BLUE, 0.4).glowing(0.9 * remaining)
            }
        };
        let boundary = Outline::of(&sword.into(), painter.zoom).boundary;
        painter.fill_gradient(
            boundary.into_iter().enumerate().map(|(index, point)| (point, color(index))),
        );
    }
    painter.shape(
        &view.hero.into(),
        if view.is_hurt { RED.mixed(WHITE, 0.4) } else { BLUE },
        WHITE,
    );
    eyes(painter, view.hero.center, view.facing, NIGHT);
}
