//! The Kasuri demo.
//!
//! `sim` is the games: they use Kasuri, step 60 times a second, and know nothing of drawing. `draw`
//! shows a [frame](sim::Frame) of them. The rest joins the two, on the desktop or in a browser.

#[cfg(not(target_family = "wasm"))]
mod desktop;
mod draw;
mod driver;
mod keyboard;
mod sim;
#[cfg(target_family = "wasm")]
mod web;
mod window;

#[cfg(not(target_family = "wasm"))]
use desktop::main as run;
#[cfg(target_family = "wasm")]
use web::main as run;

fn main() -> std::process::ExitCode {
    run()
}
