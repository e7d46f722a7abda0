//! The panel beside the scene, with the scene's name, timings, statistics and keys.

use kasuri::{Aabb, Vec2};

use super::color::{BLUE, GOLD, GREEN, GREY, PANEL, RED, Rgba, WHITE};
use super::painter::Painter;
use super::text::duration;
use crate::sim::{FIELD, Frame, SCREEN, STEP_SECONDS, SceneName};

const LEFT: f32 = FIELD.x + 22.0;
const RIGHT: f32 = SCREEN.x - 22.0;
const LINE_HEIGHT: f32 = 22.0;

/// The part of the panel that each scene supplies.
pub struct PanelContent {
    pub stats: Vec<(&'static str, String)>,
    pub keys: &'static [(&'static str, &'static str)],
}

struct Column<'a> {
    painter: &'a mut Painter,
    y: f32,
}

impl Column<'_> {
    fn rule(&mut self) {
        self.painter
            .rectangle(Aabb::new([LEFT, self.y - 2.0], [RIGHT, self.y - 1.0]), GREY.faded(0.3));
        self.y += LINE_HEIGHT + 4.0;
    }

    fn row(&mut self, (name, name_color): (&str, Rgba), (value, color): (&str, Rgba)) {
        self.painter.text(name, Vec2::new(LEFT, self.y), 0.0, 16, name_color);
        self.painter.text(value, Vec2::new(RIGHT, self.y), 1.0, 16, color);
        self.y += LINE_HEIGHT;
    }

    /// Draws a timing. Its bar shows the time as a fraction of one step.
    fn time(&mut self, name: &str, seconds: f64, color: Rgba) {
        let (top, fraction) = (self.y + 6.0, (seconds / STEP_SECONDS).min(1.0) as f32);
        self.painter.rectangle(Aabb::new([LEFT, top], [RIGHT, top + 4.0]), GREY.faded(0.2));
        self.painter.rectangle(
            Aabb::new([LEFT, top], [LEFT + ((RIGHT - LEFT) * fraction).max(2.0), top + 4.0]),
            color,
        );
        self.row((name, GREY), (&duration(seconds), color));
        self.y += 10.0;
    }
}

pub fn draw(painter: &mut Painter, frame: &Frame, content: &PanelContent, drawing_seconds: f64) {
    painter.rectangle(Aabb::new([FIELD.x, 0.0], SCREEN), PANEL);
    painter.text("KASURI", Vec2::new(LEFT, 56.0), 0.0, 64, WHITE);
    painter.text("exact 2D collision detection", Vec2::new(LEFT, 82.0), 0.0, 16, RED);
    let (mut x, mut y) = (LEFT, 102.0);
    for (scene, key) in SceneName::ALL.into_iter().zip(1..) {
        let (label, is_current) = (format!("{key} {}", scene.name()), scene == frame.scene);
        let width = 7.0 * label.len() as f32 + 12.0;
        if x + width > RIGHT {
            (x, y) = (LEFT, y + 28.0);
        }
        painter.rectangle(
            Aabb::new([x, y], [x + width, y + 24.0]),
            if is_current { BLUE } else { GREY.faded(0.16) },
        );
        painter.text(
            &label,
            Vec2::new(x + 6.0, y + 16.0),
            0.0,
            16,
            if is_current { PANEL } else { GREY },
        );
        x += width + 4.0;
    }

    let mut column = Column { painter, y: y + 58.0 };
    column.time("collision", frame.collision_seconds, GREEN);
    column.time("rest of the step", frame.step_seconds - frame.collision_seconds, BLUE);
    column.time("drawing", drawing_seconds, GOLD);
    column.rule();
    content.stats.iter().for_each(|(name, value)| column.row((name, GREY), (value, WHITE)));
    column.y = SCREEN.y - LINE_HEIGHT * (content.keys.len() + 2) as f32 - 6.0;
    column.rule();
    for (keys, action) in content.keys.iter().chain(&[("R", "start again")]) {
        column.row((keys, GOLD), (action, GREY));
    }
}
