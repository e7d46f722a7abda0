//! A game whose inputs are replayed or recorded, or that has a last frame.

use anyhow::Result;

use super::replay::{MAX_FRAMES, Replay};
use crate::driver::Steps;
use crate::sim::{Game, Input};

pub struct Session {
    pub game: Game,
    pub recording: Option<Replay>,
    pub script: Box<dyn Iterator<Item = Input> + Send>,
    pub last_frame: Option<u64>,
}

impl Steps for Session {
    fn step(&mut self, live: Input) -> Result<()> {
        let input = self.script.next().unwrap_or(live);
        self.recording.iter_mut().for_each(|recording| recording.push(input));
        self.game.step(input)
    }

    fn game(&self) -> &Game {
        &self.game
    }

    fn has_ended(&self) -> bool {
        let last = self.last_frame.or(self.recording.is_some().then_some(MAX_FRAMES));
        last.is_some_and(|last| self.game.frames() >= last)
    }
}
