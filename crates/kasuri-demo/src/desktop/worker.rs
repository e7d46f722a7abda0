//! A driver that runs the simulation on its own thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;

use crate::driver::{Driver, InputLatch, MAX_LAG, Simulation};
use crate::sim::{Frame, Input, STEP_SECONDS};

/// The state that both threads use. Each holds the lock only long enough to swap a value.
#[derive(Default)]
struct Shared {
    latch: InputLatch,
    frame: Option<Frame>,
    is_closed: bool,
}

pub struct Worker<S> {
    shared: Arc<Mutex<Shared>>,
    thread: JoinHandle<Result<S>>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<S: Simulation + Send + 'static> Worker<S> {
    /// Starts the thread. Unless `is_displayed`, it produces no frames and runs as fast as it can.
    pub fn start(simulation: S, is_displayed: bool) -> Result<Self> {
        let shared = Arc::<Mutex<Shared>>::default();
        let for_thread = shared.clone();
        let thread = thread::Builder::new()
            .name("simulation".into())
            .spawn(move || run(simulation, &for_thread, is_displayed))?;
        Ok(Self { shared, thread })
    }

    pub fn close(&self) {
        lock(&self.shared).is_closed = true;
    }

    pub fn join(self) -> Result<S> {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn run<S: Simulation>(mut simulation: S, shared: &Mutex<Shared>, is_displayed: bool) -> Result<S> {
    let mut next_step_time = simulation.game().now();
    while !simulation.has_ended() && !lock(shared).is_closed {
        let input = lock(shared).latch.take();
        simulation.step(input)?;
        if is_displayed {
            let frame = simulation.game().frame();
            let _skipped = lock(shared).frame.replace(frame);
            let now = simulation.game().now();
            next_step_time = (next_step_time + STEP_SECONDS).max(now - MAX_LAG);
            thread::sleep(Duration::from_secs_f64((next_step_time - now).max(0.0)));
        }
    }
    Ok(simulation)
}

impl<S> Driver for Worker<S> {
    fn exchange(&mut self, input: [Input; 2]) -> Result<Option<Frame>> {
        let mut shared = lock(&self.shared);
        shared.latch.put(input);
        Ok(shared.frame.take())
    }

    fn has_ended(&self) -> bool {
        self.thread.is_finished()
    }
}
