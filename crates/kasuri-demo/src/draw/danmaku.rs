//! Draws the danmaku scene.

use kasuri::{Aabb, Beam, Circle, Polygon, Rotation, Shape, Vec2};

use super::color::{BLUE, GOLD, GREEN, GREY, NIGHT, RED, Rgba, VIOLET, WHITE};
use super::outline::Outline;
use super::painter::{Painter, Sprite};
use super::panel::PanelContent;
use super::text::with_commas;
use super::{draw_ending, draw_sparks};
use crate::sim::FIELD;
use crate::sim::danmaku::{BulletKind, BulletView, DanmakuView, GRAZE_RADIUS, HIT_RADIUS, Player};

const KEYS: &[(&str, &str)] = &[
    ("arrows, WASD", "move"),
    ("Shift", "focus: slow, hit circle"),
    ("Z, Space", "shoot"),
    ("X", "bomb"),
    ("C", "100,000 bullets"),
];

pub fn draw(painter: &mut Painter, view: &DanmakuView) -> PanelContent {
    let player = view.player;
    draw_sky(painter, view.frame);
    for BulletView { circle, hue, .. } in
        view.bullets.iter().filter(|bullet| bullet.kind == BulletKind::Dust)
    {
        painter.dot(circle.center, circle.radius, Rgba::hue(*hue).glowing(0.42));
    }
    if view.health > 0.0 {
        draw_boss(painter, view);
    }
    for &shot in &view.shots {
        painter.quad(
            Sprite::Glow,
            shot,
            [Vec2::new(0.0, 26.0), Vec2::new(7.0, 0.0)],
            GREEN.glowing(0.9),
        );
    }
    view.lasers.iter().for_each(|(beam, is_curved, is_harmful)| {
        draw_laser(painter, beam, *is_curved, *is_harmful)
    });
    if player.lives > 0 {
        draw_ship(painter, player);
    }
    draw_bullets(painter, &view.bullets);
    view.bomb.inspect(|&blast| {
        painter.shape(&blast.into(), BLUE.glowing(0.3 - blast.radius / 2400.0), WHITE)
    });
    draw_sparks(painter, &view.sparks);
    if player.is_focused && player.lives > 0 {
        painter.stroke_loop(
            &Outline::of(&Circle::new(player.position, GRAZE_RADIUS).into(), 1.0).boundary,
            1.2,
            WHITE.faded(0.8),
        );
        painter.dot(player.position, HIT_RADIUS + 2.2, RED);
        painter.dot(player.position, HIT_RADIUS, WHITE);
    }
    let bar = |fraction: f32| Aabb::new([24.0, 14.0], [24.0 + (FIELD.x - 48.0) * fraction, 19.0]);
    painter.rectangle(bar(1.0), GREY.faded(0.3));
    painter.rectangle(bar(view.health), RED);
    match (player.lives, view.health) {
        (0, _) => draw_ending(painter, "GAME OVER", RED),
        (_, 0.0) if !view.is_storm => draw_ending(painter, "STAGE CLEAR", GOLD),
        _ => {}
    }
    let stats = vec![
        ("lives", if view.is_storm { "shielded".into() } else { player.lives.to_string() }),
        ("bombs", player.bombs.to_string()),
        ("graze", with_commas(player.grazes)),
        ("bullets", with_commas(view.bullets.len() as u64)),
        ("lasers", view.lasers.len().to_string()),
    ];
    PanelContent { stats, keys: KEYS }
}

fn draw_sky(painter: &mut Painter, frame: u32) {
    let [top, bottom] = [Rgba::hex(0x170f2e), Rgba::hex(0x070a14)];
    painter.fill_gradient(
        Aabb::new(Vec2::ZERO, FIELD).corners().into_iter().zip([top, top, bottom, bottom]),
    );
    for star in 0..140_u32 {
        let [x, y, depth] = [0x9e37_79b9, 0x85eb_ca6b, 0xc2b2_ae35].map(|step: u32| {
            (star.wrapping_mul(star + 7).wrapping_mul(step) >> 8) as f32 / (1 << 24) as f32
        });
        let at = Vec2::new(x * FIELD.x, (y * FIELD.y + frame as f32 * (0.2 + depth)) % FIELD.y);
        painter.dot(at, 0.7 + 0.6 * depth, WHITE.glowing(0.12 + 0.25 * depth));
    }
}

fn draw_boss(painter: &mut Painter, view: &DanmakuView) {
    let center = view.boss[0].bounds().center();
    painter.glow(center, 190.0, VIOLET.glowing(0.4));
    for (radius, speed) in [(96.0, 0.6), (96.0, -0.6), (66.0, 1.1)] {
        let corner = |index: u8| {
            center
                + Rotation::from_degrees(view.frame as f32 * speed + 120.0 * f32::from(index))
                    .direction()
                    * radius
        };
        painter.stroke_loop(&[0, 1, 2].map(corner), 1.2, VIOLET.glowing(0.5));
    }
    view.boss.iter().rev().for_each(|part| painter.shape(part, NIGHT.mixed(VIOLET, 0.3), WHITE));
    painter.glow(center, 34.0, RED.glowing(1.0));
    painter.dot(center, 9.0, WHITE);
}

fn draw_laser(painter: &mut Painter, beam: &Beam, is_curved: bool, is_harmful: bool) {
    let color = if is_curved { GREEN } else { BLUE };
    let nodes = |width: f32| {
        beam.nodes().map(|node| (node.center, node.radius * width)).collect::<Vec<_>>()
    };
    if !is_harmful {
        return painter.ribbon(Sprite::Glow, &nodes(4.0), color.glowing(0.8));
    }
    painter.ribbon(Sprite::Glow, &nodes(3.6), color.glowing(0.9));
    painter.ribbon(Sprite::Disc, &nodes(1.15), color.faded(0.9));
    painter.ribbon(Sprite::Disc, &nodes(0.55), WHITE);
}

/// Draws the player's ship, which is much larger than its hitbox.
fn draw_ship(painter: &mut Painter, player: Player) {
    let opacity = if player.shield_frames / 4 % 2 == 1 { 0.35 } else { 1.0 };
    let hull = [
        [0.0, -20.0],
        [6.0, -4.0],
        [17.0, 12.0],
        [6.0, 9.0],
        [0.0, 14.0],
        [-6.0, 9.0],
        [-17.0, 12.0],
        [-6.0, -4.0],
    ];
    painter.dot(player.position, 34.0, NIGHT.faded(0.6));
    painter.glow(player.position, 50.0, BLUE.glowing(0.4 * opacity));
    painter.quad(
        Sprite::Glow,
        player.position + Vec2::new(0.0, 19.0),
        [Vec2::new(0.0, 20.0), Vec2::new(8.0, 0.0)],
        GOLD.glowing(opacity),
    );
    if let Ok(hull) = Polygon::new(hull.map(|point| player.position + point.into())) {
        painter.shape(
            &Shape::from(hull),
            NIGHT.mixed(BLUE, 0.55).faded(opacity),
            WHITE.faded(opacity),
        );
    }
}

/// Draws the large bullets. All glows are drawn first, so that no glow covers a bullet.
fn draw_bullets(painter: &mut Painter, bullets: &[BulletView]) {
    let large = || bullets.iter().filter(|bullet| bullet.kind != BulletKind::Dust);
    large().for_each(|BulletView { circle, hue, .. }| {
        painter.glow(circle.center, 3.4 * circle.radius, Rgba::hue(*hue).glowing(0.6))
    });
    for bullet in large() {
        let (Circle { center, radius }, direction) =
            (bullet.circle, bullet.velocity.normalize_or_zero());
        let length = match bullet.kind {
            BulletKind::Needle => 6.0,
            BulletKind::Pellet => 1.5,
            _ => 1.0,
        };
        for (fraction, color) in [(1.35, Rgba::hue(bullet.hue)), (0.8, WHITE)] {
            let axes =
                [direction * (fraction * radius * length), direction.perp() * (fraction * radius)];
            painter.quad(
                Sprite::Disc,
                center - direction * (0.5 * radius * (length - 1.0)),
                axes,
                color,
            );
        }
    }
}
