//! The first stage of a scan: culls the bullets against the target's bounds with SIMD, and batches the
//! survivors.
//!
//! 1. One pass compares each bullet's box with the target's. It has no branch and needs no error bound.
//! 2. The survivors are [classified](super::classify) 64 at a time, by bounds on their distance.
//! 3. The few that are close to the outline or the margin go to the exact queries.
//!
//! A broad phase would have to read every bullet to build its index. With one target, that pass is the
//! whole job.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::classify::{Classified, NearBatch, ScanTarget};
use super::sdf::BLOCK;
use super::source::{ColumnRun, Take};
use crate::math::Vec2;
use crate::query::SweptShape;
use crate::shape::{Aabb, BOUNDING_MARGINS, Links, ShapeRef};
use crate::util::bits::{low_mask, set_bits};
use crate::util::buffers::CACHE_LINE;
use crate::util::simd;

/// Maximum number of extra boxes for a beam. A long beam can cross the whole screen, so one box would
/// cull little.
const MAX_BEAM_BOXES: usize = 24;

/// The number of blocks with survivors that are recorded before they are gathered.
const MAX_SURVIVING_BLOCKS: usize = 128;

/// The state of one scan.
pub(super) struct Culler<'a> {
    level: Level,
    /// The bounds of the target's whole sweep, plus its margin.
    region: Aabb,
    /// If there are any of these boxes, a bullet must overlap one of them too.
    parts: ([Aabb; MAX_BEAM_BOXES], usize),
    /// Whether a bullet may touch something slightly outside its circle.
    is_loose: bool,
    target: ScanTarget<'a>,
    /// The start of each block with survivors, and their bits.
    survivors: [(usize, u64); MAX_SURVIVING_BLOCKS],
    batch: NearBatch,
    decide: &'a mut dyn FnMut(&[usize], Classified),
}

impl<'a> Culler<'a> {
    /// Culls all bullets from `feed`. `decide` gets the indices of the survivors, in order. Returns
    /// `None` for a target that can touch nothing.
    pub(super) fn run(
        sweep: &SweptShape<'a>,
        margin: f32,
        are_round: bool,
        feed: &dyn Fn(Take<'_>),
        decide: &'a mut dyn FnMut(&[usize], Classified),
    ) -> Option<()> {
        let bounds = sweep.bounds();
        let mut culler = Self {
            target: ScanTarget::new(sweep, bounds, margin, are_round)?,
            level: simd::level(),
            region: bounds.grown(margin),
            parts: parts_of(sweep, bounds, margin),
            is_loose: !are_round || sweep.envelope().0.is_curved(),
            survivors: [(0, 0); MAX_SURVIVING_BLOCKS],
            batch: NearBatch::new(),
            decide,
        };
        feed(&mut |run| {
            if run.radius.len() < BLOCK { culler.cull_short(run) } else { culler.cull(run) }
        });
        culler.flush();
        Some(())
    }

    /// Culls a short run, which it pads to a block with bullets that touch nothing.
    #[inline(never)]
    fn cull_short(&mut self, run: ColumnRun<'_>) {
        let padded = |column: &[f32]| {
            let mut block = [f32::NAN; BLOCK];
            block[..column.len()].copy_from_slice(column);
            block
        };
        let ([x, y], radius, from) =
            (run.at.map(padded), &padded(run.radius), run.from.map(|from| from.map(padded)));
        self.cull(ColumnRun {
            at: [&x, &y],
            radius,
            from: from.as_ref().map(|[x, y]| [&x[..], y]),
            ..run
        });
    }

    /// Culls a run of at least one block.
    fn cull(&mut self, run: ColumnRun<'_>) {
        debug_assert!(run.radius.len() >= BLOCK);
        // A load across two cache lines is slower, and all columns usually have the same alignment.
        let len = run.radius.len();
        let head = run.at[0].as_ptr().align_offset(CACHE_LINE).min(BLOCK);
        let whole = len - (len - head) % BLOCK;
        // The blocks at both ends overlap their neighbours.
        if head > 0 {
            self.cull_blocks(&run, 0..BLOCK, low_mask(head));
        }
        self.cull_blocks(&run, head..whole, u64::MAX);
        if whole < len {
            self.cull_blocks(&run, len - BLOCK..len, u64::MAX << (BLOCK - (len - whole)));
        }
    }

    /// Culls whole blocks. In each, only the `wanted` bullets count.
    #[inline(never)]
    fn cull_blocks(&mut self, run: &ColumnRun<'_>, mut span: Range<usize>, wanted: u64) {
        let pass = CullPass { level: self.level, run, is_loose: self.is_loose };
        while !span.is_empty() {
            let records = pass.record(&mut span, [self.region], &mut self.survivors);
            let ((parts, count), survivors) = (&self.parts, &mut self.survivors[..records]);
            for record in survivors.iter_mut().filter(|_| *count > 0) {
                pass.record(
                    &mut (record.0..record.0 + BLOCK),
                    &parts[..*count],
                    std::slice::from_mut(record),
                );
            }
            self.gather(run, records, wanted);
        }
    }

    /// Gathers the survivors into batches.
    #[inline(always)]
    fn gather(&mut self, run: &ColumnRun<'_>, records: usize, wanted: u64) {
        let ([x, y], [from_x, from_y], len) =
            (run.at, run.from.unwrap_or(run.at), run.radius.len());
        let (x, y, from_x, from_y) = (&x[..len], &y[..len], &from_x[..len], &from_y[..len]);
        for record in 0..records {
            let (start, near) = self.survivors[record];
            for index in set_bits(near & wanted).map(|lane| start + lane) {
                let (from, to) =
                    (Vec2::new(from_x[index], from_y[index]), Vec2::new(x[index], y[index]));
                if self.batch.push(run.first + index, from, to, run.radius[index]) {
                    self.flush();
                }
            }
        }
    }

    /// Classifies the current batch, and passes it on.
    #[inline(never)]
    fn flush(&mut self) {
        if !self.batch.indices().is_empty() {
            let classify = dispatch!(self.level, simd => self.target.classify(simd, &self.batch));
            (self.decide)(self.batch.indices(), classify);
            self.batch.clear();
        }
    }
}

/// Boxes around the sweeps of groups of a beam's links, and their number. `bounds` are those of the
/// whole sweep.
fn parts_of(target: &SweptShape<'_>, bounds: Aabb, margin: f32) -> ([Aabb; MAX_BEAM_BOXES], usize) {
    let mut parts = [bounds; MAX_BEAM_BOXES];
    let ShapeRef::Beam(beam) = target.envelope().0 else { return (parts, 0) };
    let Some(links) = Links::of(beam).filter(|links| links.len() > 1) else { return (parts, 0) };
    let padding = BOUNDING_MARGINS[0] * ((bounds.max - bounds.min).sum() + margin)
        + 4.0 * SweptShape::drift(bounds)
        + margin;
    if !padding.is_finite() {
        return (parts, 0);
    }
    let (step, motion) =
        (links.len().div_ceil(MAX_BEAM_BOXES), target.path.end - target.path.start);
    for (part, first) in parts.iter_mut().zip((0..links.len()).step_by(step)) {
        let last = links.len().min(first + step);
        let nodes = (first + 1..=last).map(|index| links.node(index).bounds());
        let own = match beam.edge_bvh() {
            Some(_) => links.bounds_of(first..last).grown(beam.widest()),
            None => nodes.fold(links.node(first).bounds(), Aabb::union),
        };
        *part = own.swept(motion).grown(padding);
    }
    (parts, links.len().div_ceil(step))
}

pub(super) struct CullPass<'a> {
    pub(super) level: Level,
    pub(super) run: &'a ColumnRun<'a>,
    /// Whether a bullet may touch something slightly outside its circle.
    pub(super) is_loose: bool,
}

impl CullPass<'_> {
    /// Culls whole blocks from the front of `span`, until `survivors` is full. For each block with
    /// bullets in one of the regions, it records the block's start and their bits. Returns the number
    /// of records.
    #[inline(never)]
    pub(super) fn record(
        &self,
        span: &mut Range<usize>,
        regions: impl AsRef<[Aabb]> + Copy,
        survivors: &mut [(usize, u64)],
    ) -> usize {
        match (self.run.from.is_some(), self.is_loose) {
            (false, false) => {
                dispatch!(self.level, simd => record::<_, false, false>(simd, self.run, span, regions, survivors))
            }
            (false, true) => {
                dispatch!(self.level, simd => record::<_, false, true>(simd, self.run, span, regions, survivors))
            }
            (true, false) => {
                dispatch!(self.level, simd => record::<_, true, false>(simd, self.run, span, regions, survivors))
            }
            (true, true) => {
                dispatch!(self.level, simd => record::<_, true, true>(simd, self.run, span, regions, survivors))
            }
        }
    }
}

#[inline(always)]
fn record<S: Simd, const SWEPT: bool, const LOOSE: bool>(
    simd: S,
    run: &ColumnRun<'_>,
    span: &mut Range<usize>,
    regions: impl AsRef<[Aabb]>,
    survivors: &mut [(usize, u64)],
) -> usize {
    let ([x, y], [from_x, from_y]) = (run.at, run.from.unwrap_or(run.at));
    let (first, count) = (span.start, span.len() / BLOCK);
    let blocks = |column| blocks_of(column, first, count);
    let (x, y, radius, from_x, from_y) =
        (blocks(x), blocks(y), blocks(run.radius), blocks(from_x), blocks(from_y));
    let (mut records, mut next) = (0, 0);
    // A branch on each block would be mispredicted, and would stall the stream of loads.
    while next < count && records < survivors.len() {
        let block = [&x[next], &y[next], &radius[next], &from_x[next], &from_y[next]];
        let near = overlap_bits::<S, SWEPT, LOOSE>(simd, block, regions.as_ref());
        survivors[records] = (first + next * BLOCK, near);
        (records, next) = (records + usize::from(near != 0), next + 1);
    }
    span.start += next * BLOCK;
    records
}

#[inline(always)]
fn blocks_of(column: &[f32], first: usize, count: usize) -> &[[f32; BLOCK]] {
    &column[first..].as_chunks().0[..count]
}

/// A bit for each bullet whose box overlaps one of the regions. Rounding is monotonic, so no overlap is
/// lost.
#[inline(always)]
fn overlap_bits<S: Simd, const SWEPT: bool, const LOOSE: bool>(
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
            let [of_radius, of_distance, minimum] = BOUNDING_MARGINS;
            let distance = high[0].max(-low[0]) + high[1].max(-low[1]);
            radius = radius * (1.0 + of_radius) + (distance * of_distance + minimum);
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
