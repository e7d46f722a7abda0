//! Run-time selection of the SIMD level, and shared SIMD loads.

use fearless_simd::Level;
use fearless_simd::prelude::*;

#[cfg(feature = "inspect")]
thread_local! {
    /// The level to which a test has limited this thread.
    pub(crate) static FORCED: std::cell::Cell<Option<Level>> = const { std::cell::Cell::new(None) };
}

/// The widest SIMD level that the processor supports.
#[inline]
pub(crate) fn level() -> Level {
    #[cfg(feature = "inspect")]
    if let Some(level) = FORCED.get() {
        return level;
    }
    Level::new()
}

/// Transposes rows of four floats into four SIMD vectors (AoS to SoA). It reads one row for each lane.
#[inline(always)]
pub(crate) fn columns<S: Simd>(simd: S, rows: &[[f32; 4]]) -> [S::f32s; 4] {
    let lanes = S::f32s::LEN;
    let floats = rows[..lanes].as_flattened();
    let load = |part: usize| S::f32s::from_slice(simd, &floats[part * lanes..][..lanes]);
    let (early_even, early_odd) = load(0).deinterleave(load(1));
    let (late_even, late_odd) = load(2).deinterleave(load(3));
    let ((first, third), (second, fourth)) =
        (early_even.deinterleave(late_even), early_odd.deinterleave(late_odd));
    [first, second, third, fourth]
}
