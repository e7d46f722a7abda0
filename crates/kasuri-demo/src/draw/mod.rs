//! Drawing a frame of the simulation. Nothing here can change the game.

mod danmaku;
mod dungeon;
mod ink;
mod lab;
mod outline;
mod painter;
mod panel;
mod swarm;
mod text;

use anyhow::Result;
use ink::{GOLD, Ink, NIGHT, RED, WHITE};
use kasuri::{Aabb, Vec2};
use macroquad::prelude::{
    BLACK, Camera2D, clear_background, get_time, screen_dpi_scale, screen_height, screen_width,
};
use macroquad::prelude::{set_camera, set_default_camera, vec2};
use painter::Painter;
pub use painter::{BATCH_INDICES, BATCH_VERTICES};

use crate::sim::sparks::{Cause, Spark};
use crate::sim::{FIELD, Frame, SCREEN, View};

pub struct Screen {
    painter: Painter,
    drawing_seconds: f64,
    pictures: u32,
}

/// Where the screen lies in the window, and how large it is there.
fn fit() -> (Vec2, f32) {
    let window = Vec2::new(screen_width(), screen_height());
    let scale = (window.x / SCREEN.x).min(window.y / SCREEN.y).max(1e-3);
    ((window - SCREEN * scale) / 2.0, scale)
}

pub fn to_screen_units(in_window: Vec2) -> Vec2 {
    let (corner, scale) = fit();
    (in_window - corner) / scale
}

impl Screen {
    pub fn new() -> Result<Self> {
        Ok(Self { painter: Painter::new()?, drawing_seconds: 0.0, pictures: 0 })
    }

    pub fn show(&mut self, frame: &Frame) {
        let (start, painter, (corner, scale)) = (get_time(), &mut self.painter, fit());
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
        let notes = match &frame.view {
            View::Lab(view) => lab::draw(painter, view),
            View::Danmaku(view) => danmaku::draw(painter, view),
            View::Dungeon(view) => dungeon::draw(painter, view),
            View::Swarm(view) => swarm::draw(painter, view),
        };
        painter.look_plainly();
        panel::draw(painter, frame, &notes, self.drawing_seconds);
        painter.flush();
        // This hands the batches to the graphics card, which counts as drawing.
        set_default_camera();
        // The first pictures also set up the shaders and the letters, so their times do not last.
        self.pictures = self.pictures.saturating_add(1);
        self.drawing_seconds +=
            if self.pictures < 4 { 1.0 } else { 0.1 } * (get_time() - start - self.drawing_seconds);
    }
}

fn draw_sparks(painter: &mut Painter, sparks: &[Spark]) {
    for spark in sparks {
        let ink = match spark.cause {
            Cause::Graze => WHITE,
            Cause::Hit => GOLD,
            Cause::Hurt => RED,
            Cause::Rubble => Ink::hex(0xb9a57e),
        };
        painter.line(
            spark.position,
            spark.position - spark.velocity * 2.0,
            2.0,
            ink.glowing(spark.life),
        );
        painter.glow(spark.position, 7.0 / painter.zoom, ink.glowing(0.7 * spark.life));
    }
}

/// What ends a game.
fn draw_ending(painter: &mut Painter, words: &str, ink: Ink) {
    painter.look_plainly();
    painter.rectangle(Aabb::from_center(FIELD / 2.0, [FIELD.x / 2.0, 70.0]), NIGHT.faded(0.75));
    painter.banner(words, FIELD / 2.0, 64, ink);
    painter.banner("press R", FIELD / 2.0 + Vec2::new(0.0, 44.0), 32, WHITE);
}

/// Lines through the multiples of a cell's size, within a box.
fn draw_grid(painter: &mut Painter, Aabb { min, max }: Aabb, cell: Vec2, ink: Ink) {
    let lines = |min: f32, max: f32, step: f32| {
        ((min / step).ceil() as i32..=(max / step) as i32).map(move |line| line as f32 * step)
    };
    let hair = 1.0 / painter.zoom;
    lines(min.x, max.x, cell.x)
        .for_each(|x| painter.rectangle(Aabb::new([x, min.y], [x + hair, max.y]), ink));
    lines(min.y, max.y, cell.y)
        .for_each(|y| painter.rectangle(Aabb::new([min.x, y], [max.x, y + hair]), ink));
}
