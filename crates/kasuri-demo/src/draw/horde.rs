//! Draws the horde scene.

use kasuri::{Aabb, Circle, Vec2};

use super::color::{BLUE, GOLD, GREEN, GREY, NIGHT, RED, Rgba, TORCH, WALL, WHITE};
use super::painter::Painter;
use super::panel::PanelContent;
use super::text::with_commas;
use super::{draw_ending, draw_grid, draw_sparks};
use crate::sim::FIELD;
use crate::sim::horde::{ENEMY_RADIUS, Ground, HordeView, TILE};

const KEYS: &[(&str, &str)] = &[
    ("arrows, WASD", "walk"),
    ("Space, X", "blast"),
    ("Z", "part the crowd, or not"),
    ("C", "zoom out, in"),
    ("+ -, wheel", "more, fewer"),
];
/// A smaller dot would flicker as it moves between pixels. In screen units.
const MIN_DOT_RADIUS: f32 = 0.8;
/// The fraction of its recharge time for which a blast is drawn.
const BLAST_DURATION: f32 = 0.2;

pub fn draw(painter: &mut Painter, view: &HordeView) -> PanelContent {
    painter.set_view(view.viewport.center(), FIELD / 2.0, view.zoom);
    draw_ground(painter, view);
    painter.light(view.light.0, &view.light.1, TORCH.glowing(0.5));
    draw_enemies(painter, view);
    draw_hero(painter, view);
    if !view.is_zoomed_out {
        draw_sparks(painter, &view.sparks);
    }

    painter.reset_view();
    draw_bar(painter, Aabb::new([24.0, 14.0], [224.0, 22.0]), view.health, RED);
    let charge = view.blast.map_or(1.0, |(_, charge)| charge);
    draw_bar(painter, Aabb::new([24.0, 28.0], [224.0, 32.0]), charge, BLUE);
    if view.health == 0.0 {
        draw_ending(painter, "YOU FELL", RED);
    }
    let stats = vec![
        ("enemies", with_commas(view.enemy_count as u64)),
        ("slain", with_commas(view.kills)),
        ("shots", view.shots.len().to_string()),
        ("the hero", if view.can_be_held { "can be held" } else { "parts the crowd" }.into()),
        ("explored", format!("{:.1}%", 100.0 * view.explored)),
    ];
    PanelContent { stats, keys: KEYS }
}

fn draw_ground(painter: &mut Painter, view: &HordeView) {
    for &(bounds, ground) in &view.ground {
        let color = match ground {
            Ground::UnseenWall => NIGHT,
            Ground::UnseenFloor => Rgba::hex(0x1b1d2d),
            Ground::SeenWall => WALL,
            Ground::SeenFloor => Rgba::hex(0x2f2d40),
        };
        painter.rectangle(bounds, color);
    }
    if !view.is_zoomed_out {
        draw_grid(painter, view.viewport, Vec2::splat(TILE), NIGHT.faded(0.4));
    }
}

fn draw_enemies(painter: &mut Painter, view: &HordeView) {
    let radius = (0.9 * ENEMY_RADIUS).max(MIN_DOT_RADIUS / view.zoom);
    let out_of_view = GREEN.faded(if view.is_zoomed_out { 0.55 } else { 0.25 });
    for &(at, is_in_view) in &view.enemies {
        painter.dot(at, radius, if is_in_view { GREEN } else { out_of_view });
    }
    for &(boss, health) in &view.bosses {
        painter.glow(boss.center, boss.radius + 14.0 / view.zoom, RED.glowing(0.8));
        painter.shape(&boss.into(), NIGHT.mixed(RED, 0.3), RED);
        painter.dot(boss.center, 0.7 * boss.radius * health.sqrt(), RED);
    }
}

fn draw_hero(painter: &mut Painter, view: &HordeView) {
    for &[tail, tip] in &view.shots {
        painter.glow(tip, 8.0, GOLD.glowing(0.7));
        painter.line(tail, tip, 1.5 * view.zoom, WHITE);
    }
    if let Some((blast, charge)) = view.blast.filter(|&(_, charge)| charge < BLAST_DURATION) {
        let age = charge / BLAST_DURATION;
        let wave = Circle::new(blast.center, blast.radius * age.sqrt());
        painter.shape(&wave.into(), BLUE.glowing(0.3 * (1.0 - age)), WHITE.faded(1.0 - age));
    }
    let hero = Circle::new(view.hero.center, view.hero.radius.max(3.0 / view.zoom));
    painter.shape(&hero.into(), BLUE, WHITE);
}

fn draw_bar(painter: &mut Painter, bounds: Aabb, fraction: f32, color: Rgba) {
    painter.rectangle(bounds.grown(2.0), NIGHT);
    painter.rectangle(bounds, GREY.faded(0.3));
    let end = bounds.min.x + bounds.size().x * fraction;
    painter.rectangle(Aabb::new(bounds.min, [end, bounds.max.y]), color);
}
