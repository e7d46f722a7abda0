//! The first stage of a scan: culls the bullets against a box around the target, with SIMD.
//!
//! One pass compares each bullet's box with the target's. It has no branch, and reads nothing but positions and
//! radii. A broad phase would have to read every bullet to build its index. With one target, that pass is the
//! whole job.
//!
//! Columns are read in place. Other layouts are transposed as they are loaded.

mod region;

use std::marker::PhantomData;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8, u64x4};
use region::overlap_mask;
pub(super) use region::{Region, padded};

use super::body::{CircleBits, Geometry};
use super::source::Source;
use crate::math::Vec2;
use crate::util::bits::low_mask;
use crate::util::buffers::CACHE_LINE;
use crate::util::simd::dispatch_wide;
use crate::util::simd::{self, SimdWork};

/// The number of bullets in a block, which is the number of bits in a word.
pub(super) const BLOCK: usize = 64;
/// A step ends once it has this number of blocks with survivors.
const MAX_SURVIVING_BLOCKS: usize = 32;
/// The number of rows that are transposed in registers at a time.
const GROUP: usize = 8;
/// Radii that are too large by this fraction of the region's size let at most 1.6 times as many bullets survive.
const MAX_EXCESS_FRACTION: f32 = 0.125;

pub(super) type Column = [f32; BLOCK];

/// A cull in progress. Each step takes blocks from the front of `span`, until the list of survivors is full.
pub(crate) struct Cull<'a> {
    region: &'a Region<'a>,
    span: Range<usize>,
    survivors: Survivors,
}

/// The start of each block with survivors, and their bits.
struct Survivors {
    blocks: [(usize, u64); MAX_SURVIVING_BLOCKS],
    count: usize,
}

/// Adds to a list of survivors. The count is kept apart, so that it stays in a register.
struct Recorder<'a> {
    list: &'a mut Survivors,
    count: usize,
}

impl<'a> Recorder<'a> {
    #[inline(always)]
    fn new(list: &'a mut Survivors) -> Self {
        Self { list, count: 0 }
    }

    #[inline(always)]
    fn has_room(&self) -> bool {
        self.count < MAX_SURVIVING_BLOCKS
    }

    /// A branch on whether the block has survivors would be mispredicted, and would stall the loads.
    #[inline(always)]
    fn record(&mut self, first: usize, near: u64) {
        self.list.blocks[self.count % MAX_SURVIVING_BLOCKS] = (first, near);
        self.count += usize::from(near != 0);
        self.list.count = self.count;
    }
}

/// Visits the indices of the bullets that may be in a region, in order, and up to a block of them at a time. They
/// include bullets that the list does not [keep](Source::keeps).
#[cfg_attr(not(optimize_for_size), inline(always))]
pub(super) fn for_each_batch<B: Source>(
    bullets: &B,
    span: Range<usize>,
    region: &Region<'_>,
    mut visit: impl FnMut(&[usize]),
) {
    let cull = &mut Cull { region, span, survivors: Survivors { blocks: [(0, 0); _], count: 0 } };
    let (indices, mut count) = (&mut [0; BLOCK], 0);
    while !cull.span.is_empty() {
        bullets.cull(cull);
        for &(first, mut near) in &cull.survivors.blocks[..cull.survivors.count] {
            // Four at a time, the loop usually runs once, so that its branch is predicted.
            while near != 0 {
                for _ in 0..4 {
                    indices[count] = first + near.trailing_zeros() as usize;
                    (count, near) = (count + usize::from(near != 0), near & near.wrapping_sub(1));
                }
                if count > BLOCK - 4 {
                    visit(&indices[..std::mem::take(&mut count)]);
                }
            }
        }
    }
    if count > 0 {
        visit(&indices[..count]);
    }
}

impl Cull<'_> {
    /// Whether radii that are too large by this much let few more bullets survive.
    #[inline(always)]
    pub(super) fn can_afford(&self, excess: f32) -> bool {
        excess <= MAX_EXCESS_FRACTION * self.region.bounds.size().max_element()
    }

    /// Makes a step for any layout. `rows` gives the circles of some bodies, from their first index and their number.
    #[inline(never)]
    pub(super) fn rows<B: Geometry, I: Iterator<Item = CircleBits>>(
        &mut self,
        rows: impl Fn(usize, usize) -> I,
    ) {
        // Only in a plain loop does the compiler read an `Option` of a circle without a branch, or vectorize a bounding circle.
        let suits_registers = B::MAY_BE_ELLIPSE || B::IS_ROUND && !B::IS_OPTION;
        if !suits_registers || !self.region.parts.is_empty() || self.span.len() < GROUP {
            self.copied_rows::<B, I>(rows);
        } else {
            simd::without_gathers(RowCull::<_, B, true>(self, rows, PhantomData));
        }
    }

    /// The same, for which it copies one block at a time, in the loop that tests the block.
    #[inline(never)]
    pub(super) fn copied_rows<B: Geometry, I: Iterator<Item = CircleBits>>(
        &mut self,
        rows: impl Fn(usize, usize) -> I,
    ) {
        simd::without_gathers(RowCull::<_, B, false>(self, rows, PhantomData));
    }

    /// Makes a step for columns of at least one block: x, y, the radius, and the previous x and y. With a shared
    /// radius, the third is ignored.
    pub(super) fn columns(
        &mut self,
        columns: [&[f32]; 5],
        shared_radius: Option<f32>,
        is_swept: bool,
    ) {
        let shared = shared_radius.map(|radius| [radius; BLOCK]);
        match is_swept {
            true => {
                dispatch_wide!(simd::level(), simd => self.blocks(simd, columns, shared.as_ref(), true))
            }
            false => {
                dispatch_wide!(simd::level(), simd => self.blocks(simd, columns, shared.as_ref(), false))
            }
        }
    }

    #[inline(always)]
    fn blocks<S: Simd>(
        &mut self,
        simd: S,
        columns: [&[f32]; 5],
        shared: Option<&Column>,
        is_swept: bool,
    ) {
        let (Range { mut start, end }, region) = (self.span.clone(), Region { ..*self.region });
        let (mut recorder, last) = (Recorder::new(&mut self.survivors), columns[0].len() - BLOCK);
        while start < end && recorder.has_room() {
            // A load across two cache lines is slower, and all columns usually have the same alignment. So the
            // blocks at both ends are partial, and overlap their neighbours.
            let head =
                columns[0][start..].as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<f32>();
            let (first, whole) =
                (start.min(last), if head == 0 { (end - start) / BLOCK } else { 0 });
            let count = if whole > 0 {
                BLOCK
            } else {
                (end - start).min(if head == 0 { BLOCK } else { head })
            };
            let (skipped, wanted) = (start - first, low_mask(count));
            let blocks =
                |column: usize| &columns[column][first..].as_chunks::<BLOCK>().0[..whole.max(1)];
            let [x, y, radius, from_x, from_y] =
                [blocks(0), blocks(1), blocks(2), blocks(3), blocks(4)];
            let mut next = 0;
            while next < x.len() && recorder.has_room() {
                let block = [
                    &x[next],
                    &y[next],
                    shared.unwrap_or(&radius[next]),
                    &from_x[next],
                    &from_y[next],
                ];
                recorder.record(start, region.test(simd, block, is_swept) >> skipped & wanted);
                (start, next) = (start + count, next + 1);
            }
        }
        self.span.start = start;
    }
}

struct RowCull<'a, 'b, F, B, const IN_REGISTERS: bool>(&'a mut Cull<'b>, F, PhantomData<B>);

impl<
    I: Iterator<Item = CircleBits>,
    F: Fn(usize, usize) -> I,
    B: Geometry,
    const IN_REGISTERS: bool,
> SimdWork for RowCull<'_, '_, F, B, IN_REGISTERS>
{
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S) {
        if IN_REGISTERS { self.in_registers(simd) } else { self.through_columns(simd) }
    }
}

impl<
    I: Iterator<Item = CircleBits>,
    F: Fn(usize, usize) -> I,
    B: Geometry,
    const IN_REGISTERS: bool,
> RowCull<'_, '_, F, B, IN_REGISTERS>
{
    #[inline(always)]
    fn in_registers<S: Simd>(&mut self, simd: S) {
        let Self(cull, rows, _) = self;
        let (Range { mut start, end }, bounds) = (cull.span.clone(), cull.region.bounds);
        let last_group = end - GROUP;
        let mut recorder = Recorder::new(&mut cull.survivors);
        while start < end && recorder.has_room() {
            // The last group overlaps the one before it.
            let count = if start <= last_group {
                BLOCK.min((end - start) / GROUP * GROUP)
            } else {
                end - start
            };
            let (first, mut near) = (start.min(last_group), 0);
            for at in (0..count).step_by(GROUP) {
                let mut rows = rows(first + at, GROUP);
                let mut next = || rows.next().unwrap_or_default();
                let [a, b, c, d, e, f, g, h] =
                    [next(), next(), next(), next(), next(), next(), next(), next()];
                let from = points(simd, [a.0, b.0, c.0, d.0], [e.0, f.0, g.0, h.0]);
                let to = points(simd, [a.1, b.1, c.1, d.1], [e.1, f.1, g.1, h.1]);
                let radius =
                    u32x8::simd_from(simd, [a.2, b.2, c.2, d.2, e.2, f.2, g.2, h.2]).bitcast();
                near |= overlap_mask::<S, f32x8<S>>(
                    simd,
                    (B::IS_SWEPT.then_some(from), to, radius),
                    bounds,
                ) << at;
            }
            recorder.record(start, near >> (start - first));
            start += count;
        }
        cull.span.start = start;
    }

    #[inline(always)]
    fn through_columns<S: Simd>(&mut self, simd: S) {
        #[repr(align(64))]
        struct Aligned<T>(T);
        let Self(cull, rows, _) = self;
        let (Aligned(columns), Aligned(from)) =
            (&mut Aligned([[0.0; BLOCK]; 3]), &mut Aligned([[0.0; BLOCK]; 2]));
        let (Range { mut start, end }, region) = (cull.span.clone(), Region { ..*cull.region });
        let mut recorder = Recorder::new(&mut cull.survivors);
        while start < end && recorder.has_room() {
            // The last block overlaps the one before it, because a loop of a fixed length is vectorized far better.
            let (first, count) = (start.min(end.saturating_sub(BLOCK)), BLOCK.min(end - start));
            if end >= BLOCK {
                copy_rows::<B>(rows(first, BLOCK), columns, from);
            } else {
                copy_rows::<B>(rows(first, end), columns, from);
            }
            let ([x, y, radius], [from_x, from_y]) = (&*columns, &*from);
            let near = region.test(
                simd,
                if B::IS_SWEPT { [x, y, radius, from_x, from_y] } else { [x, y, radius, x, y] },
                B::IS_SWEPT,
            );
            recorder.record(start, near >> (start - first) & low_mask(count));
            start += count;
        }
        cull.span.start = start;
    }
}

#[cfg_attr(not(optimize_for_size), inline(always))]
fn copy_rows<B: Geometry>(
    rows: impl Iterator<Item = CircleBits>,
    [x, y, radius]: &mut [Column; 3],
    [from_x, from_y]: &mut [Column; 2],
) {
    for (lane, (from, to, size)) in (0..BLOCK).zip(rows) {
        let [from, to] = [Vec2::from_bits(from), Vec2::from_bits(to)];
        (x[lane], y[lane], radius[lane]) = (to.x, to.y, f32::from_bits(size));
        if B::IS_SWEPT {
            (from_x[lane], from_y[lane]) = (from.x, from.y);
        }
    }
}

/// Transposes points. An x and its y are usually adjacent, and are then read with one load.
#[inline(always)]
fn points<S: Simd>(simd: S, early: [u64; 4], late: [u64; 4]) -> [f32x8<S>; 2] {
    let early: f32x8<S> = u64x4::simd_from(simd, early).bitcast();
    early.deinterleave(u64x4::simd_from(simd, late).bitcast::<f32x8<S>>()).into()
}
