//! Draws the platformer scene.

use kasuri_game::Role;

use super::color::{BLUE, GOLD, GREEN, NIGHT, RED, Rgba, WHITE};
use super::painter::Painter;
use super::panel::PanelContent;
use super::{draw_ending, draw_sparks};
use crate::sim::FIELD;
use crate::sim::platformer::{LEVEL, PlatformerView};

const KEYS: &[(&str, &str)] = &[
    ("left, right, A, D", "run"),
    ("Space, Z, up", "jump"),
    ("down, S", "drop through"),
    ("C", "show outlines"),
];

fn color_of(role: Role, is_one_way: bool) -> Rgba {
    match role {
        _ if is_one_way => GREEN,
        Role::Actor => BLUE,
        Role::Pushable => Rgba::hex(0xd29a62),
        Role::Solid => RED,
        Role::Sensor => GOLD,
        _ => Rgba::hex(0x616b96),
    }
}

pub fn draw(painter: &mut Painter, view: &PlatformerView) -> PanelContent {
    painter.set_view(LEVEL.center(), FIELD / 2.0, FIELD.x / LEVEL.size().x);
    for &(ref shape, role, is_one_way) in &view.shapes {
        let color = color_of(role, is_one_way);
        painter.shape(shape, NIGHT.mixed(color, 0.6), color);
    }
    for line in &view.outlines {
        painter.line(line.a, line.b, 2.0, color_of(line.role, line.is_one_way));
    }
    if let Some(normal) = view.floor_normal {
        painter.arrow(view.hero, view.hero + normal * 20.0, WHITE);
    }
    draw_sparks(painter, &view.sparks);
    if view.coins_left == 0 {
        draw_ending(painter, "ALL COINS", GOLD);
    }
    let slope = |normal: kasuri::Vec2| {
        kasuri::Rotation::towards(normal.perp()).radians().to_degrees().abs()
    };
    let floor = view.floor_normal.map_or("none".into(), |it| format!("{:.0} degrees", slope(it)));
    let stats = vec![
        ("coins left", view.coins_left.to_string()),
        ("floor", floor),
        ("floor's speed", format!("{:.2}", view.floor_velocity.length())),
    ];
    PanelContent { stats, keys: KEYS }
}
