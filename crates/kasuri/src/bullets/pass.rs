//! The loop over all bullets. It does as little as it can, so that it runs as fast as memory is read.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::source::Run;
use super::verdict::BLOCK;
use crate::shape::{Aabb, SPARE};

pub(super) struct Pass<'a> {
    pub(super) level: Level,
    pub(super) run: &'a Run<'a>,
    /// Whether a bullet may touch a little beyond its circle.
    pub(super) is_loose: bool,
}

impl Pass<'_> {
    /// Takes whole blocks from the front of `span`, until `noted` is full. It notes the start of each
    /// in which bullets meet one of the regions, and their bits. Returns the number of notes.
    #[inline(never)]
    pub(super) fn note(
        &self,
        span: &mut Range<usize>,
        regions: impl AsRef<[Aabb]> + Copy,
        noted: &mut [(usize, u64)],
    ) -> usize {
        match (self.run.from.is_some(), self.is_loose) {
            (false, false) => {
                dispatch!(self.level, simd => note::<_, false, false>(simd, self.run, span, regions, noted))
            }
            (false, true) => {
                dispatch!(self.level, simd => note::<_, false, true>(simd, self.run, span, regions, noted))
            }
            (true, false) => {
                dispatch!(self.level, simd => note::<_, true, false>(simd, self.run, span, regions, noted))
            }
            (true, true) => {
                dispatch!(self.level, simd => note::<_, true, true>(simd, self.run, span, regions, noted))
            }
        }
    }
}

#[inline(always)]
fn note<S: Simd, const SWEPT: bool, const LOOSE: bool>(
    simd: S,
    run: &Run<'_>,
    span: &mut Range<usize>,
    regions: impl AsRef<[Aabb]>,
    noted: &mut [(usize, u64)],
) -> usize {
    let ([x, y], [from_x, from_y]) = (run.at, run.from.unwrap_or(run.at));
    let (first, count) = (span.start, span.len() / BLOCK);
    let blocks = |column| blocks_of(column, first, count);
    let (x, y, radius, from_x, from_y) =
        (blocks(x), blocks(y), blocks(run.radius), blocks(from_x), blocks(from_y));
    let (mut notes, mut next) = (0, 0);
    // A branch on each block would be mispredicted, and stop the stream of loads.
    while next < count && notes < noted.len() {
        let block = [&x[next], &y[next], &radius[next], &from_x[next], &from_y[next]];
        let near = meet::<S, SWEPT, LOOSE>(simd, block, regions.as_ref());
        noted[notes] = (first + next * BLOCK, near);
        (notes, next) = (notes + usize::from(near != 0), next + 1);
    }
    span.start += next * BLOCK;
    notes
}

#[inline(always)]
fn blocks_of(column: &[f32], first: usize, count: usize) -> &[[f32; BLOCK]] {
    &column[first..].as_chunks().0[..count]
}

/// Which bullets' boxes meet one of the regions. Rounding never reverses an order, so none is lost.
#[inline(always)]
fn meet<S: Simd, const SWEPT: bool, const LOOSE: bool>(
    simd: S,
    block: [&[f32; BLOCK]; 5],
    regions: &[Aabb],
) -> u64 {
    let mut near = 0;
    for at in (0..BLOCK).step_by(S::f32s::LEN) {
        let load = |column: usize| S::f32s::from_slice(simd, &block[column][at..][..S::f32s::LEN]);
        let (x, y, mut radius) = (load(0), load(1), load(2));
        let (mut low, mut high) = ([x, y], [x, y]);
        if SWEPT {
            let (from_x, from_y) = (load(3), load(4));
            (low, high) = ([x.min(from_x), y.min(from_y)], [x.max(from_x), y.max(from_y)]);
        }
        if LOOSE {
            let [of_radius, of_place, least] = SPARE;
            let place = high[0].max(-low[0]) + high[1].max(-low[1]);
            radius = radius * (1.0 + of_radius) + (place * of_place + least);
        }
        let mut is_near = S::mask32s::splat(simd, false);
        for Aabb { min, max } in regions {
            let (before_x, before_y) =
                (S::f32s::splat(simd, min.x) - high[0], S::f32s::splat(simd, min.y) - high[1]);
            is_near |=
                before_x.max(low[0] - max.x).max(before_y.max(low[1] - max.y)).simd_le(radius);
        }
        near |= is_near.to_bitmask() << at;
    }
    near
}
