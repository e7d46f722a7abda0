//! Shows a spinner on a terminal during long work.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::files;

/// The redraw interval. Work that finishes within one interval shows no spinner.
const TICK: Duration = Duration::from_millis(200);

/// Runs `work` with a spinner, unless `path` is standard output, which may be the same terminal.
pub fn while_saving<T>(path: &Path, work: impl FnOnce() -> T) -> T {
    if files::is_standard_stream(path) {
        work()
    } else {
        during(format!("saving {}", path.display()), work)
    }
}

/// Runs `work` while showing the name of the step and the elapsed time.
pub fn during<T>(step: String, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        let (_until_done, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
            let style = style.unwrap_or_else(|_| ProgressStyle::default_spinner());
            let bar = ProgressBar::new_spinner().with_style(style).with_message(step);
            while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                bar.tick();
            }
            bar.finish_and_clear();
        });
        work()
    })
}
