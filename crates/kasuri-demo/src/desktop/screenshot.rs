//! Renders one frame to a PNG file.

use std::path::Path;

use anyhow::Result;
use macroquad::prelude::{get_screen_data, next_frame};

use super::output::OutputKind;
use crate::draw::Screen;
use crate::sim::Frame;

pub async fn save(frame: &Frame, path: &Path) -> Result<()> {
    let mut screen = Screen::new()?;
    // Warm-up frames set up the window and the font. They also measure the drawing time that the
    // last frame shows.
    for _ in 0..3 {
        screen.show(frame);
        next_frame().await;
    }
    screen.show(frame);
    let image = get_screen_data();
    let rows = image.get_image_data().chunks(image.width()).rev();
    let pixels: Vec<u8> =
        rows.flatten().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
    OutputKind::Png.save(path, |out| {
        let mut encoder = png::Encoder::new(out, image.width.into(), image.height.into());
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        Ok(writer.write_image_data(&pixels).and_then(|()| writer.finish())?)
    })
}
