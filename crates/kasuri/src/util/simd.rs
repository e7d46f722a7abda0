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

/// Runs code that the compiler vectorizes, with AVX2 if the processor has it. With AVX-512, the compiler would read
/// structs with gather instructions, which take three times as long as single loads.
#[inline(always)]
pub(crate) fn without_gathers(mut work: impl SimdWork) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(simd) = level().as_avx2() {
        return simd.vectorize(
            #[inline(always)]
            || work.run(simd),
        );
    }
    fearless_simd::dispatch!(Level::baseline(), simd => work.run(simd));
}

/// Code that is compiled for several SIMD levels.
pub(crate) trait SimdWork {
    fn run<S: Simd>(&mut self, simd: S);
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

/// The inverse of [`columns`] (SoA to AoS). It writes one row for each lane.
#[inline(always)]
pub(crate) fn store_rows<S: Simd>(
    [first, second, third, fourth]: [S::f32s; 4],
    rows: &mut [[f32; 4]],
) {
    let ((early_even, late_even), (early_odd, late_odd)) =
        (first.interleave(third), second.interleave(fourth));
    let ((a, b), (c, d)) = (early_even.interleave(early_odd), late_even.interleave(late_odd));
    for (part, floats) in
        [a, b, c, d].into_iter().zip(rows.as_flattened_mut().chunks_exact_mut(S::f32s::LEN))
    {
        part.store_slice(floats);
    }
}
