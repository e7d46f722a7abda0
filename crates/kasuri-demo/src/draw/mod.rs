//! The renderer. It draws a frame of the simulation, and cannot change the game.

mod color;
mod danmaku;
mod dungeon;
mod horde;
mod lab;
mod outline;
mod painter;
mod panel;
mod platformer;
mod swarm;
mod text;

use anyhow::Result;
use color::{GOLD, NIGHT, RED, Rgba, WHITE};
use kasuri::{Aabb, Vec2};
use macroquad::prelude::{
    BLACK, Camera2D, clear_background, get_time, screen_dpi_scale, screen_height, screen_width,
};
use macroquad::prelude::{set_camera, set_default_camera, vec2};
use painter::Painter;
pub use painter::{BATCH_INDICES, BATCH_VERTICES};

use crate::sim::sparks::{Spark, SparkKind};
use crate::sim::{FIELD, Frame, SCREEN, SceneView};

pub struct Screen {
    painter: Painter,
    drawing_seconds: f64,
    frames_drawn: u32,
}

/// Returns the offset and the scale that fit the virtual screen into the window.
fn viewport_in_window() -> (Vec2, f32) {
    let window = Vec2::new(screen_width(), screen_height());
    let scale = (window.x / SCREEN.x).min(window.y / SCREEN.y).max(1e-3);
    ((window - SCREEN * scale) / 2.0, scale)
}

pub fn to_screen_units(in_window: Vec2) -> Vec2 {
    let (corner, scale) = viewport_in_window();
    (in_window - corner) / scale
}

impl Screen {
    pub fn new() -> Result<Self> {
        Ok(Self { painter: Painter::new()?, drawing_seconds: 0.0, frames_drawn: 0 })
    }

    pub fn show(&mut self, frame: &Frame) {
        let (start, painter, (corner, scale)) =
            (get_time(), &mut self.painter, viewport_in_window());
        let [[left, top], [width, height]] = [corner, SCREEN * scale]
            .map(|size| size.to_array().map(|side| (side * screen_dpi_scale()) as i32));
        painter.window_scale = scale;
        clear_background(BLACK);
        set_camera(&Camera2D {
            target: vec2(SCREEN.x / 2.0, SCREEN.y / 2.0),
            zoom: vec2(2.0 / SCREEN.x, 2.0 / SCREEN.y),
            viewport: Some((left, top, width, height)),
            ..Camera2D::default()
        });
        painter.rectangle(Aabb::new(Vec2::ZERO, FIELD), NIGHT);
        let content = match &frame.view {
            SceneView::Lab(view) => lab::draw(painter, view),
            SceneView::Danmaku(view) => danmaku::draw(painter, view),
            SceneView::Dungeon(view) => dungeon::draw(painter, view),
            SceneView::Swarm(view) => swarm::draw(painter, view),
            SceneView::Platformer(view) => platformer::draw(painter, view),
            SceneView::Horde(view) => horde::draw(painter, view),
        };
        painter.reset_view();
        panel::draw(painter, frame, &content, self.drawing_seconds);
        painter.flush();
        // This call submits the batches to the GPU, so it belongs in the drawing time.
        set_default_camera();
        // The first frames also set up shaders and the font, so keep them out of the average.
        self.frames_drawn = self.frames_drawn.saturating_add(1);
        self.drawing_seconds += if self.frames_drawn < 4 { 1.0 } else { 0.1 }
            * (get_time() - start - self.drawing_seconds);
    }
}

fn draw_sparks(painter: &mut Painter, sparks: &[Spark]) {
    for spark in sparks {
        let color = match spark.kind {
            SparkKind::Graze => WHITE,
            SparkKind::Hit => GOLD,
            SparkKind::Hurt => RED,
            SparkKind::Rubble => Rgba::hex(0xb9a57e),
        };
        painter.line(
            spark.position,
            spark.position - spark.velocity * 2.0,
            2.0,
            color.glowing(spark.life),
        );
        painter.glow(spark.position, 7.0 / painter.zoom, color.glowing(0.7 * spark.life));
    }
}

/// Draws the message that is shown when a game has ended.
fn draw_ending(painter: &mut Painter, text: &str, color: Rgba) {
    painter.reset_view();
    painter.rectangle(Aabb::from_center(FIELD / 2.0, [FIELD.x / 2.0, 70.0]), NIGHT.faded(0.75));
    painter.banner(text, FIELD / 2.0, 64, color);
    painter.banner("press R", FIELD / 2.0 + Vec2::new(0.0, 44.0), 32, WHITE);
}

/// Draws grid lines at the multiples of the cell size, inside a box.
fn draw_grid(painter: &mut Painter, Aabb { min, max }: Aabb, cell: Vec2, color: Rgba) {
    let lines = |min: f32, max: f32, step: f32| {
        ((min / step).ceil() as i32..=(max / step) as i32).map(move |line| line as f32 * step)
    };
    let line_width = 1.0 / painter.zoom;
    lines(min.x, max.x, cell.x)
        .for_each(|x| painter.rectangle(Aabb::new([x, min.y], [x + line_width, max.y]), color));
    lines(min.y, max.y, cell.y)
        .for_each(|y| painter.rectangle(Aabb::new([min.x, y], [max.x, y + line_width]), color));
}
