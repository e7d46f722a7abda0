//! Stepping the simulation at its own pace, whatever that of the screen.

use anyhow::Result;

use crate::sim::{Frame, Game, Input, STEP_SECONDS};

/// After a longer pause, the simulation does not catch up.
pub const MOST_LAG: f64 = 4.0 * STEP_SECONDS;

/// A game, or something that feeds one.
pub trait Steps {
    fn step(&mut self, input: Input) -> Result<()>;
    fn game(&self) -> &Game;
    fn has_ended(&self) -> bool;
}

impl Steps for Game {
    fn step(&mut self, input: Input) -> Result<()> {
        Game::step(self, input)
    }

    fn game(&self) -> &Game {
        self
    }

    fn has_ended(&self) -> bool {
        false
    }
}

pub trait Driver {
    /// Takes what is held and what was tapped, and gives the latest frame if it is new.
    fn exchange(&mut self, input: [Input; 2]) -> Result<Option<Frame>>;
    fn has_ended(&self) -> bool;
}

/// Keeps a tap until a step has seen it.
#[derive(Default)]
pub struct Latch {
    held: Input,
    tapped: Input,
}

impl Latch {
    pub fn put(&mut self, [held, tapped]: [Input; 2]) {
        (self.held, self.tapped) = (held, tapped.with(self.tapped));
    }

    pub fn take(&mut self) -> Input {
        self.held.with(std::mem::take(&mut self.tapped))
    }
}

/// Makes the steps that are due before each picture, on the same thread.
pub struct InLine<S> {
    pub steps: S,
    latch: Latch,
    due: f64,
}

impl<S: Steps> InLine<S> {
    pub fn new(steps: S) -> Self {
        // Half a step early, so that a screen of the same pace gets just one for each picture.
        Self { due: steps.game().now() - 0.5 * STEP_SECONDS, steps, latch: Latch::default() }
    }
}

impl<S: Steps> Driver for InLine<S> {
    fn exchange(&mut self, input: [Input; 2]) -> Result<Option<Frame>> {
        self.latch.put(input);
        let (now, mut has_stepped) = (self.steps.game().now(), false);
        self.due = self.due.max(now - MOST_LAG);
        while self.due <= now && !self.steps.has_ended() && self.steps.game().now() < now + MOST_LAG
        {
            self.steps.step(self.latch.take())?;
            (self.due, has_stepped) = (self.due + STEP_SECONDS, true);
        }
        Ok(has_stepped.then(|| self.steps.game().frame()))
    }

    fn has_ended(&self) -> bool {
        self.steps.has_ended()
    }
}
