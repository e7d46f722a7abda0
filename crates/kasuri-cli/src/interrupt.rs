//! Holding back Ctrl-C and `SIGTERM` until a half-written file has been removed.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

static MAY_END_AT_ONCE: AtomicBool = AtomicBool::new(true);
/// The number of the signal that has come, or 0.
static PENDING: AtomicUsize = AtomicUsize::new(0);

/// A signal that comes during the work ends the program after it, in the signal's usual way.
pub fn postponed<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, &MAY_END_AT_ONCE)
            .and_then(|_| flag::register_usize(signal, &PENDING, signal as usize))
            .context("cannot watch for Ctrl-C")?;
    }
    MAY_END_AT_ONCE.store(false, Ordering::SeqCst);
    let outcome = work();
    MAY_END_AT_ONCE.store(true, Ordering::SeqCst);
    if let signal @ 1.. = PENDING.load(Ordering::SeqCst) {
        low_level::emulate_default_handler(signal as i32)?;
    }
    outcome
}

/// Fails once a signal has come, so that [`postponed`] work ends soon.
pub struct Interruptible<'a>(pub &'a mut dyn Write);

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const MOST_BYTES_UNWATCHED: usize = 1 << 20;
        if PENDING.load(Ordering::SeqCst) != 0 {
            // Not `ErrorKind::Interrupted`, after which a write is tried again.
            return Err(io::Error::other("it was interrupted"));
        }
        self.0.write(&bytes[..bytes.len().min(MOST_BYTES_UNWATCHED)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
