//! The simulation on a thread of its own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;

use crate::driver::{Driver, Latch, MOST_LAG, Steps};
use crate::sim::{Frame, Input, STEP_SECONDS};

/// All that the two threads share. Each holds the lock only to swap a value.
#[derive(Default)]
struct Desk {
    latch: Latch,
    frame: Option<Frame>,
    is_closed: bool,
}

pub struct Worker<S> {
    desk: Arc<Mutex<Desk>>,
    thread: JoinHandle<Result<S>>,
}

fn locked(desk: &Mutex<Desk>) -> MutexGuard<'_, Desk> {
    desk.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<S: Steps + Send + 'static> Worker<S> {
    /// One that is not watched makes no frames, and runs as fast as it can.
    pub fn start(steps: S, is_watched: bool) -> Result<Self> {
        let desk = Arc::<Mutex<Desk>>::default();
        let own = desk.clone();
        let thread = thread::Builder::new()
            .name("simulation".into())
            .spawn(move || run(steps, &own, is_watched))?;
        Ok(Self { desk, thread })
    }

    pub fn close(&self) {
        locked(&self.desk).is_closed = true;
    }

    pub fn join(self) -> Result<S> {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn run<S: Steps>(mut steps: S, desk: &Mutex<Desk>, is_watched: bool) -> Result<S> {
    let mut due = steps.game().now();
    while !steps.has_ended() && !locked(desk).is_closed {
        let input = locked(desk).latch.take();
        steps.step(input)?;
        if is_watched {
            let frame = steps.game().frame();
            let _unseen = locked(desk).frame.replace(frame);
            let now = steps.game().now();
            due = (due + STEP_SECONDS).max(now - MOST_LAG);
            thread::sleep(Duration::from_secs_f64((due - now).max(0.0)));
        }
    }
    Ok(steps)
}

impl<S> Driver for Worker<S> {
    fn exchange(&mut self, input: [Input; 2]) -> Result<Option<Frame>> {
        let mut desk = locked(&self.desk);
        desk.latch.put(input);
        Ok(desk.frame.take())
    }

    fn has_ended(&self) -> bool {
        self.thread.is_finished()
    }
}
