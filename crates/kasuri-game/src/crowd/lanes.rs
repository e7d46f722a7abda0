//! How the crowd's kernels are spread over SIMD lanes and threads.
//!
//! **Invariant:** each lane computes one agent, with no operation across lanes that rounds. So the width of a vector and
//! the number of threads change no bit.

use fearless_simd::Level;
use fearless_simd::prelude::*;

/// The number of `f32` lanes in the widest vector. Columns are padded to a multiple of it.
pub(super) const MAX_LANES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Runner {
    pub(super) level: Level,
    #[cfg_attr(not(feature = "parallel"), expect(dead_code, reason = "there is one thread"))]
    pub(super) threads: usize,
}

impl Runner {
    pub(super) fn new(threads: usize) -> Self {
        #[cfg(feature = "inspect")]
        let level = kasuri::inspect::current_simd_level();
        #[cfg(not(feature = "inspect"))]
        let level = Level::new();
        Self { level, threads }
    }

    /// Splits columns of one padded length into a part for each thread. `work` also gets the index of its part's first row.
    #[cfg_attr(not(feature = "parallel"), expect(unused_mut, reason = "nothing is split"))]
    pub(super) fn in_parts<const FLOATS: usize, const INTS: usize>(
        self,
        first: usize,
        (mut floats, mut ints): ([&mut [f32]; FLOATS], [&mut [i32]; INTS]),
        work: &(impl Fn(usize, [&mut [f32]; FLOATS], [&mut [i32]; INTS]) + Sync),
    ) {
        #[cfg(feature = "parallel")]
        if self.threads > 1 {
            let [few, others] = [self.threads / 2, self.threads.div_ceil(2)];
            let count = floats[0].len() / MAX_LANES * few / self.threads * MAX_LANES;
            let early = (
                floats.each_mut().map(|it| it.split_off_mut(..count).unwrap_or_default()),
                ints.each_mut().map(|it| it.split_off_mut(..count).unwrap_or_default()),
            );
            rayon::join(
                || Self { threads: few, ..self }.in_parts(first, early, work),
                || Self { threads: others, ..self }.in_parts(first + count, (floats, ints), work),
            );
            return;
        }
        work(first, floats, ints);
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, column: &[f32], first: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column[first..first + S::f32s::LEN])
}

#[inline(always)]
pub(super) fn load_ints<S: Simd>(simd: S, column: &[i32], first: usize) -> S::i32s {
    S::i32s::from_slice(simd, &column[first..first + S::f32s::LEN])
}

/// Adding zero turns -0 into 0. Processors differ in which of them `min` and `max` return.
#[inline(always)]
pub(super) fn store<S: Simd>(values: S::f32s, column: &mut [f32], first: usize) {
    (values + 0.0).store_slice(&mut column[first..first + S::f32s::LEN]);
}

#[inline(always)]
pub(super) fn gather<S: Simd>(simd: S, column: &[f32], indices: &[u32]) -> S::f32s {
    S::f32s::from_fn(
        simd,
        #[inline(always)]
        |lane| column[indices[lane] as usize],
    )
}
