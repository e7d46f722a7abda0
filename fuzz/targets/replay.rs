//! Fuzzes the demo's replay parser, and plays the start of each valid replay.
#![no_main]
#![allow(dead_code, unused_imports, reason = "it needs only a part of the demo")]

#[path = "../../crates/kasuri-demo/src/desktop/replay.rs"]
mod replay;
#[path = "../../crates/kasuri-demo/src/sim/mod.rs"]
mod sim;

use replay::Replay;
use sim::{Button, Game, SceneName};

const MAX_PLAYED_FRAMES: usize = 40;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let replay = match Replay::parse(bytes) {
        Ok(replay) => replay,
        Err(error) => return kasuri_fuzz::check_message(error),
    };
    let parts = |replay: &Replay| (replay.scene, replay.map, replay.hash, replay.runs.clone());
    assert_eq!(parts(&Replay::parse(replay.to_string().as_bytes()).unwrap()), parts(&replay));

    // Skip the swarm scene, which takes too long to start.
    if replay.scene != SceneName::Swarm {
        let mut game = Game::new(replay.scene, None, || 0.0, |_| {}).unwrap();
        let inputs =
            replay.runs.iter().flat_map(|&(frames, input)| (0..frames).map(move |_| input));
        for input in inputs.take(MAX_PLAYED_FRAMES).take_while(|input| !input.has(Button::Four)) {
            game.step(input).unwrap();
        }
    }
});
