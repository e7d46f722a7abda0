//! The Kasuri demo.
//!
//! `sim` holds the games. They use Kasuri, step 60 times a second, and do not depend on the
//! renderer. `draw` renders a [frame](sim::Frame) of a game. The other modules connect the two, on
//! the desktop or in a browser.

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
