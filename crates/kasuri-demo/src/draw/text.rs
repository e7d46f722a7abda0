//! Text in macroquad's built-in font, which is sharp at sizes that are multiples of 16.

use kasuri::Vec2;
use macroquad::prelude::{
    Color, TextParams, draw_text_ex, measure_text, pop_camera_state, push_camera_state,
    screen_dpi_scale,
};

use super::color::{NIGHT, Rgba};
use super::painter::Painter;

impl Painter {
    /// Draws text with `position` on its baseline. `align` is the fraction of the text's width that
    /// lies to the left of `position`.
    pub fn text(
        &mut self,
        text: &str,
        position: Vec2,
        align: f32,
        size: u16,
        Rgba([r, g, b, a]): Rgba,
    ) {
        self.flush();
        // Rasterize the glyphs at the size that they have in the window, so that they stay sharp.
        let font_size = (f32::from(size) * self.window_scale).round().max(1.0) as u16;
        let (pixels, known) =
            ((f32::from(font_size) * screen_dpi_scale()).ceil() as u16, self.glyphs.len());
        self.glyphs.extend(text.chars().map(|character| (character, pixels)));
        if self.glyphs.len() > known {
            // A new glyph may grow the atlas, which deletes the texture of the text that is still queued. This submits it.
            push_camera_state();
            pop_camera_state();
        }
        let font_scale = self.window_scale.recip();
        let at = self.to_screen(position)
            - Vec2::new(align * measure_text(text, None, font_size, font_scale).width, 0.0);
        let [x, y] = at.to_array().map(|at| (at * self.window_scale).round() * font_scale);
        let color = Color::new(r / a, g / a, b / a, a);
        draw_text_ex(
            text,
            x,
            y,
            TextParams { font_size, font_scale, color, ..TextParams::default() },
        );
    }

    /// Draws centred text with a shadow, which keeps it readable over a busy scene.
    pub fn banner(&mut self, text: &str, position: Vec2, size: u16, color: Rgba) {
        let shadow = (f32::from(size) / 16.0).max(1.0) / self.zoom;
        self.text(text, position + Vec2::new(shadow, shadow), 0.5, size, NIGHT);
        self.text(text, position, 0.5, size, color);
    }
}

/// Formats a number with commas between the thousands.
pub fn with_commas(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", with_commas(thousands), number % 1000),
    }
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1e-3 {
        format!("{:.1} µs", seconds * 1e6)
    } else {
        format!("{:.2} ms", seconds * 1e3)
    }
}
