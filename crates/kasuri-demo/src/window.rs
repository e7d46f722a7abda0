//! The window and its main loop, which reads input and draws frames.

use anyhow::Result;
use macroquad::miniquad::conf::Conf as MiniquadConf;
use macroquad::prelude::next_frame;

use crate::draw::{BATCH_INDICES, BATCH_VERTICES, Screen};
use crate::driver::Driver;
use crate::keyboard;
use crate::sim::SCREEN;

pub fn open(run: impl Future<Output = ()> + 'static) {
    let miniquad_conf = MiniquadConf {
        window_title: "Kasuri".into(),
        window_width: SCREEN.x as i32,
        window_height: SCREEN.y as i32,
        high_dpi: true,
        ..MiniquadConf::default()
    };
    let conf = macroquad::conf::Conf {
        miniquad_conf,
        draw_call_vertex_capacity: BATCH_VERTICES + 1,
        draw_call_index_capacity: BATCH_INDICES + 1,
        ..Default::default()
    };
    macroquad::Window::from_config(conf, run);
}

/// Runs the main loop until the driver ends or `is_closed` returns true.
pub async fn play(driver: &mut dyn Driver, is_closed: impl Fn() -> bool) -> Result<()> {
    let (mut screen, mut latest) = (Screen::new()?, None);
    while !is_closed() && !driver.has_ended() {
        latest = driver.exchange(keyboard::read())?.or(latest);
        latest.iter().for_each(|frame| screen.show(frame));
        next_frame().await;
    }
    Ok(())
}
