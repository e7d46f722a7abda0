//! Words, in macroquad's own letters. These are sharp at sizes that are multiples of 16.

use kasuri::Vec2;
use macroquad::prelude::{Color, TextParams, draw_text_ex, measure_text};

use super::ink::{Ink, NIGHT};
use super::painter::Painter;

impl Painter {
    /// `across` is the share of its width that lies left of the place, which is on the baseline.
    pub fn text(
        &mut self,
        text: &str,
        place: Vec2,
        across: f32,
        size: u16,
        Ink([r, g, b, a]): Ink,
    ) {
        self.flush();
        // The letters are made at the size that they have in the window.
        let font_size = (f32::from(size) * self.window_scale).round().max(1.0) as u16;
        let font_scale = self.window_scale.recip();
        let at = self.on_screen(place)
            - Vec2::new(across * measure_text(text, None, font_size, font_scale).width, 0.0);
        let [x, y] = at.to_array().map(|at| (at * self.window_scale).round() * font_scale);
        let color = Color::new(r / a, g / a, b / a, a);
        draw_text_ex(
            text,
            x,
            y,
            TextParams { font_size, font_scale, color, ..TextParams::default() },
        );
    }

    /// Centred, with a shadow that sets it off from a busy scene.
    pub fn banner(&mut self, text: &str, place: Vec2, size: u16, ink: Ink) {
        let shadow = (f32::from(size) / 16.0).max(1.0) / self.zoom;
        self.text(text, place + Vec2::new(shadow, shadow), 0.5, size, NIGHT);
        self.text(text, place, 0.5, size, ink);
    }
}

/// With commas between the thousands.
pub fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1e-3 {
        format!("{:.1} µs", seconds * 1e6)
    } else {
        format!("{:.2} ms", seconds * 1e3)
    }
}
