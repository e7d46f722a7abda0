//! The browser's entry point. The simulation runs on the main thread, and events go to the console.

use std::process::ExitCode;

use macroquad::logging::{error, info};

use crate::driver::InlineDriver;
use crate::sim::{Game, SceneName};
use crate::window;

// SAFETY: `web/start.js` supplies this function, with this signature.
#[expect(unsafe_code, reason = "the clock that miniquad imports counts only whole milliseconds")]
#[link(wasm_import_module = "env")]
unsafe extern "C" {
    safe fn kasuri_seconds() -> f64;
}

pub fn main() -> ExitCode {
    window::open(async {
        let play = async {
            let game = Game::new(
                SceneName::Danmaku,
                None,
                || kasuri_seconds(),
                |event| info!("{}", event),
            )?;
            window::play(&mut InlineDriver::new(game), || false).await
        };
        if let Err(cause) = play.await {
            error!("{:#}", cause);
        }
    });
    ExitCode::SUCCESS
}
