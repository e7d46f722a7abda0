//! A game with optional replay, recording and frame limit.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Error, Result};

use super::replay::{MAX_FRAMES, Replay};
use crate::driver::Simulation;
use crate::sim::{Game, Input};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C end the session as Escape does, so that its recording is saved.
pub fn end_on_interrupt() -> Result<()> {
    Ok(ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed))?)
}

pub struct Session {
    pub game: Game,
    pub recording: Option<Replay>,
    pub replay_inputs: Box<dyn Iterator<Item = Input> + Send>,
    pub last_frame: Option<u64>,
    /// The error that ended the game. It is stored instead of returned, so that the inputs that
    /// caused it are still saved.
    pub failure: Option<Error>,
}

impl Simulation for Session {
    fn step(&mut self, live_input: Input) -> Result<()> {
        let input = self.replay_inputs.next().unwrap_or(live_input);
        self.recording.iter_mut().for_each(|recording| recording.push(input));
        self.failure = self.game.step(input).err();
        Ok(())
    }

    fn game(&self) -> &Game {
        &self.game
    }

    fn has_ended(&self) -> bool {
        let last = self.last_frame.or(self.recording.is_some().then_some(MAX_FRAMES));
        last.is_some_and(|last| self.game.frames() >= last)
            || self.failure.is_some()
            || IS_INTERRUPTED.load(Ordering::Relaxed)
    }
}
