//! A fixed time step for the simulation, independent of the display's refresh rate.

use anyhow::Result;

use crate::sim::{Frame, Game, Input, STEP_SECONDS};

/// The maximum delay, in seconds, that the simulation makes up for. Time beyond this is dropped.
pub const MAX_LAG: f64 = 4.0 * STEP_SECONDS;

/// What a driver steps: a game, or a wrapper that records or replays a game's input.
pub trait Simulation {
    fn step(&mut self, input: Input) -> Result<()>;
    fn game(&self) -> &Game;
    fn has_ended(&self) -> bool;
}

impl Simulation for Game {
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

/// Steps a simulation in real time, on behalf of the window's main loop.
pub trait Driver {
    /// Passes on the held and the newly pressed buttons. Returns the latest frame, if there is a
    /// new one.
    fn exchange(&mut self, input: [Input; 2]) -> Result<Option<Frame>>;
    fn has_ended(&self) -> bool;
}

/// Stores a button press until a step has read it, so that a short press is never lost.
#[derive(Default)]
pub struct InputLatch {
    held: Input,
    pressed: Input,
}

impl InputLatch {
    pub fn put(&mut self, [held, pressed]: [Input; 2]) {
        (self.held, self.pressed) = (held, pressed.with(self.pressed));
    }

    pub fn take(&mut self) -> Input {
        self.held.with(std::mem::take(&mut self.pressed))
    }
}

/// A driver that runs on the main thread. Before each frame is drawn, it runs the steps that are
/// due.
pub struct InlineDriver<S> {
    pub simulation: S,
    latch: InputLatch,
    next_step_time: f64,
}

impl<S: Simulation> InlineDriver<S> {
    pub fn new(simulation: S) -> Self {
        // Start half a step early, so that timing jitter on a 60 Hz display still gives exactly one
        // step per frame.
        Self {
            next_step_time: simulation.game().now() - 0.5 * STEP_SECONDS,
            simulation,
            latch: InputLatch::default(),
        }
    }
}

impl<S: Simulation> Driver for InlineDriver<S> {
    fn exchange(&mut self, input: [Input; 2]) -> Result<Option<Frame>> {
        self.latch.put(input);
        let (now, mut has_stepped) = (self.simulation.game().now(), false);
        self.next_step_time = self.next_step_time.max(now - MAX_LAG);
        while self.next_step_time <= now
            && !self.simulation.has_ended()
            && self.simulation.game().now() < now + MAX_LAG
        {
            self.simulation.step(self.latch.take())?;
            (self.next_step_time, has_stepped) = (self.next_step_time + STEP_SECONDS, true);
        }
        Ok(has_stepped.then(|| self.simulation.game().frame()))
    }

    fn has_ended(&self) -> bool {
        self.simulation.has_ended()
    }
}
