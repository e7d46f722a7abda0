//! The window's loop, which only reads input and draws.

use anyhow::Result;
use macroquad::miniquad::conf::Conf as Platform;
use macroquad::prelude::next_frame;

use crate::draw::{BATCH_INDICES, BATCH_VERTICES, Screen};
use crate::driver::Driver;
use crate::keyboard;
use crate::sim::SCREEN;

pub fn open(run: impl Future<Output = ()> + 'static) {
    let miniquad_conf = Platform {
        window_title: "Kasuri".into(),
        window_width: SCREEN.x as i32,
        window_height: SCREEN.y as i32,
        high_dpi: true,
        ..Platform::default()
    };
    let conf = macroquad::conf::Conf {
        miniquad_conf,
        draw_call_vertex_capacity: BATCH_VERTICES + 1,
        draw_call_index_capacity: BATCH_INDICES + 1,
        ..Default::default()
    };
    macroquad::Window::from_config(conf, run);
}

/// Plays until the driver ends or `is_closed` says so.
pub async fn play(driver: &mut dyn Driver, is_closed: impl Fn() -> bool) -> Result<()> {
    let (mut screen, mut shown) = (Screen::new()?, None);
    while !is_closed() && !driver.has_ended() {
        shown = driver.exchange(keyboard::read())?.or(shown);
        shown.iter().for_each(|frame| screen.show(frame));
        next_frame().await;
    }
    Ok(())
}
