//! Choosing the vector instructions.

use fearless_simd::Level;

#[cfg(feature = "inspect")]
thread_local! {
    /// What tests hold this thread to.
    pub(crate) static HELD: std::cell::Cell<Option<Level>> = const { std::cell::Cell::new(None) };
}

/// The widest level that the processor has.
#[inline]
pub(crate) fn level() -> Level {
    #[cfg(feature = "inspect")]
    if let Some(level) = HELD.get() {
        return level;
    }
    Level::new()
}
