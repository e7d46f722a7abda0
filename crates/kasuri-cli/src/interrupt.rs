//! Defers Ctrl-C and `SIGTERM` until a partly written file has been removed.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

static EXIT_IMMEDIATELY: AtomicBool = AtomicBool::new(true);
/// The number of the signal that was received, or 0.
static PENDING: AtomicUsize = AtomicUsize::new(0);

/// Runs `work` with signals deferred. If one arrives, its default handler runs after `work`
/// returns.
pub fn defer_signals<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, &EXIT_IMMEDIATELY)
            .and_then(|_| flag::register_usize(signal, &PENDING, signal as usize))
            .context("cannot watch for Ctrl-C")?;
    }
    EXIT_IMMEDIATELY.store(false, Ordering::SeqCst);
    let outcome = work();
    EXIT_IMMEDIATELY.store(true, Ordering::SeqCst);
    if let signal @ 1.. = PENDING.load(Ordering::SeqCst) {
        low_level::emulate_default_handler(signal as i32)?;
    }
    outcome
}

/// A writer that fails once a signal is pending, so that [`defer_signals`] returns soon.
pub struct Interruptible<'a>(pub &'a mut dyn Write);

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Large writes are split, so that the signal is checked between the pieces.
        const MAX_WRITE_BYTES: usize = 1 << 20;
        if PENDING.load(Ordering::SeqCst) != 0 {
            // `ErrorKind::Interrupted` would make the caller retry the write.
            return Err(io::Error::other("it was interrupted"));
        }
        self.0.write(&bytes[..bytes.len().min(MAX_WRITE_BYTES)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
