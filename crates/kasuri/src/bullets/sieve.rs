//! The pass over all bullets, which keeps those that meet a box around the target.
//!
//! It does as little as it can, so that it runs as fast as memory is read.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::source::Run;
use super::verdict::{BLOCK, Batch, Target, Verdicts};
use crate::math::bits::ones;
use crate::math::{Vec2, simd};
use crate::memory::CACHE_LINE;
use crate::query::Sweep;
use crate::shape::{Aabb, Links, SPARE, View};

/// A long beam can cross the whole screen, so it also gets up to this many smaller boxes.
const MOST_PARTS: usize = 24;

/// The blocks that have a bullet to keep are gone back to when there are this many.
const MOST_NOTED: usize = 128;

/// One scan.
pub(super) struct Sieve<'a> {
    level: Level,
    /// Around the target's whole way, and its margin.
    region: Aabb,
    /// If there are any, a bullet must meet one of these too.
    parts: ([Aabb; MOST_PARTS], usize),
    /// Whether a bullet may touch a little beyond its circle.
    is_loose: bool,
    target: Target<'a>,
    /// The numbers of blocks, and which of their bullets meet the region.
    noted: [(usize, u64); MOST_NOTED],
    batch: Batch,
    judge: &'a mut dyn FnMut(&[usize], Verdicts),
}

impl<'a> Sieve<'a> {
    /// `judge` gets the indices of the bullets that are kept, in order. It is `None` for a target
    /// that can touch nothing.
    #[inline]
    pub(super) fn new(
        target: &Sweep<'a>,
        margin: f32,
        are_round: bool,
        judge: &'a mut dyn FnMut(&[usize], Verdicts),
    ) -> Option<Self> {
        let (bounds, is_loose) = (target.bounds(), !are_round || target.envelope().0.is_curved());
        let (region, parts) = (bounds.grown(margin), parts_of(target, bounds, margin));
        let target = Target::new(target, bounds, margin, are_round)?;
        Some(Self {
            level: simd::level(),
            region,
            parts,
            is_loose,
            target,
            noted: [(0, 0); MOST_NOTED],
            batch: Batch::new(),
            judge,
        })
    }

    pub(super) fn sift(&mut self, run: Run<'_>) {
        dispatch!(self.level, simd => match (run.from.is_some(), self.is_loose) {
            (false, false) => self.sift_as::<_, false, false>(simd, run),
            (false, true) => self.sift_as::<_, false, true>(simd, run),
            (true, false) => self.sift_as::<_, true, false>(simd, run),
            (true, true) => self.sift_as::<_, true, true>(simd, run),
        });
    }

    #[inline(always)]
    fn sift_as<S: Simd, const SWEPT: bool, const LOOSE: bool>(&mut self, simd: S, run: Run<'_>) {
        let ([x, y], [from_x, from_y]) = (run.at, run.from.unwrap_or(run.at));
        let (len, region) = (run.radius.len(), self.region);
        // Columns usually lie alike in their cache lines, and a load that spans two is slower.
        let head = x.as_ptr().align_offset(CACHE_LINE).min(BLOCK).min(len);
        self.sift_few::<S, SWEPT, LOOSE>(simd, &run, 0..head);

        let count = (len - head) / BLOCK;
        let blocks = |column| blocks_of(column, head, count);
        let (x, y, radius, from_x, from_y) =
            (blocks(x), blocks(y), blocks(run.radius), blocks(from_x), blocks(from_y));
        let block = |number: usize| {
            [&x[number], &y[number], &radius[number], &from_x[number], &from_y[number]]
        };
        // A branch on each block would be mispredicted, and stop the stream of loads.
        let mut next = 0;
        while next < count {
            let mut notes = 0;
            while next < count && notes < MOST_NOTED {
                let near = meet::<S, SWEPT, LOOSE>(simd, block(next), &[region]);
                self.noted[notes] = (next, near);
                (notes, next) = (notes + usize::from(near != 0), next + 1);
            }
            for note in 0..notes {
                let (number, near) = self.noted[note];
                let near = near & self.meet_parts::<S, SWEPT, LOOSE>(simd, block(number));
                self.keep(&run, head + number * BLOCK, near);
            }
        }
        let whole = head + count * BLOCK;
        self.sift_few::<S, SWEPT, LOOSE>(simd, &run, whole..len);
    }

    /// For at most a block of bullets.
    #[inline(always)]
    fn sift_few<S: Simd, const SWEPT: bool, const LOOSE: bool>(
        &mut self,
        simd: S,
        run: &Run<'_>,
        few: Range<usize>,
    ) {
        if few.is_empty() {
            return;
        }
        let ([x, y], [from_x, from_y]) = (run.at, run.from.unwrap_or(run.at));
        let mut block = [[0.0; BLOCK]; 5];
        for (own, column) in
            block.iter_mut().zip([x, y, run.radius, from_x, from_y]).take(if SWEPT { 5 } else { 3 })
        {
            own[..few.len()].copy_from_slice(&column[few.clone()]);
        }
        let [x, y, radius, from_x, from_y] = &block;
        let near = meet::<S, SWEPT, LOOSE>(simd, [x, y, radius, from_x, from_y], &[self.region]);
        self.keep(run, few.start, near & u64::MAX >> (BLOCK - few.len()));
    }

    #[inline(always)]
    fn meet_parts<S: Simd, const SWEPT: bool, const LOOSE: bool>(
        &self,
        simd: S,
        block: [&[f32; BLOCK]; 5],
    ) -> u64 {
        let (parts, count) = &self.parts;
        if LOOSE && *count > 0 {
            meet::<S, SWEPT, LOOSE>(simd, block, &parts[..*count])
        } else {
            u64::MAX
        }
    }

    #[inline(always)]
    fn keep(&mut self, run: &Run<'_>, start: usize, near: u64) {
        for index in ones(near).map(|place| start + place) {
            let point = |[x, y]: [&[f32]; 2]| Vec2::new(x[index], y[index]);
            let (from, to) = (point(run.from.unwrap_or(run.at)), point(run.at));
            if self.batch.push(run.first + index, from, to, run.radius[index]) {
                self.finish();
            }
        }
    }

    /// Hands on the bullets that have been kept.
    #[inline(never)]
    pub(super) fn finish(&mut self) {
        if !self.batch.indices().is_empty() {
            let verdicts = dispatch!(self.level, simd => self.target.judge(simd, &self.batch));
            (self.judge)(self.batch.indices(), verdicts);
            self.batch.clear();
        }
    }
}

/// Boxes around the ways of runs of a beam's links, and their number. `bounds` are the sweep's.
fn parts_of(target: &Sweep<'_>, bounds: Aabb, margin: f32) -> ([Aabb; MOST_PARTS], usize) {
    let mut parts = [bounds; MOST_PARTS];
    let View::Beam(beam) = target.envelope().0 else { return (parts, 0) };
    let Some(links) = Links::of(beam).filter(|links| links.len() > 1) else { return (parts, 0) };
    let room =
        SPARE[0] * ((bounds.max - bounds.min).sum() + margin) + 4.0 * Sweep::drift(bounds) + margin;
    if !room.is_finite() {
        return (parts, 0);
    }
    let (step, motion) = (links.len().div_ceil(MOST_PARTS), target.path.end - target.path.start);
    for (part, first) in parts.iter_mut().zip((0..links.len()).step_by(step)) {
        let nodes =
            (first + 1..=links.len().min(first + step)).map(|index| links.node(index).bounds());
        let Aabb { min, max } = nodes.fold(links.node(first).bounds(), Aabb::union);
        *part = Aabb { min: min.min(min + motion), max: max.max(max + motion) }.grown(room);
    }
    (parts, links.len().div_ceil(step))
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
