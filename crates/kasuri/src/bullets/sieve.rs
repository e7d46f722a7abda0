//! Keeping the bullets that meet a box around the target, and having them judged in batches.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::pass::Pass;
use super::source::{Run, Take};
use super::verdict::{BLOCK, Batch, Target, Verdicts};
use crate::math::bits::{lowest, ones};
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
    /// The starts of blocks, and which of their bullets meet the region.
    noted: [(usize, u64); MOST_NOTED],
    batch: Batch,
    judge: &'a mut dyn FnMut(&[usize], Verdicts),
}

impl<'a> Sieve<'a> {
    /// Sifts all that `feed` hands over. `judge` gets the indices of the bullets that are kept, in
    /// order. It is `None` for a target that can touch nothing.
    pub(super) fn run(
        sweep: &Sweep<'a>,
        margin: f32,
        are_round: bool,
        feed: &dyn Fn(Take<'_>),
        judge: &'a mut dyn FnMut(&[usize], Verdicts),
    ) -> Option<()> {
        let bounds = sweep.bounds();
        let mut sieve = Self {
            target: Target::new(sweep, bounds, margin, are_round)?,
            level: simd::level(),
            region: bounds.grown(margin),
            parts: parts_of(sweep, bounds, margin),
            is_loose: !are_round || sweep.envelope().0.is_curved(),
            noted: [(0, 0); MOST_NOTED],
            batch: Batch::new(),
            judge,
        };
        feed(&mut |run| {
            if run.radius.len() < BLOCK { sieve.sift_short(run) } else { sieve.sift(run) }
        });
        sieve.hand_on();
        Some(())
    }

    /// Fills a run up to a block, with bullets that touch nothing.
    #[inline(never)]
    fn sift_short(&mut self, run: Run<'_>) {
        let padded = |column: &[f32]| {
            let mut block = [f32::NAN; BLOCK];
            block[..column.len()].copy_from_slice(column);
            block
        };
        let ([x, y], radius, from) =
            (run.at.map(padded), &padded(run.radius), run.from.map(|from| from.map(padded)));
        self.sift(Run {
            at: [&x, &y],
            radius,
            from: from.as_ref().map(|[x, y]| [&x[..], y]),
            ..run
        });
    }

    /// For a run of at least a block.
    fn sift(&mut self, run: Run<'_>) {
        // Columns usually lie alike in their cache lines, and a load that spans two is slower.
        let len = run.radius.len();
        let head = run.at[0].as_ptr().align_offset(CACHE_LINE).min(BLOCK);
        let whole = len - (len - head) % BLOCK;
        // The blocks at the two ends overlap their neighbours.
        if head > 0 {
            self.sift_blocks(&run, 0..BLOCK, lowest(head));
        }
        self.sift_blocks(&run, head..whole, u64::MAX);
        if whole < len {
            self.sift_blocks(&run, len - BLOCK..len, u64::MAX << (BLOCK - (len - whole)));
        }
    }

    /// Of each block, only the `wanted` bullets count.
    #[inline(never)]
    fn sift_blocks(&mut self, run: &Run<'_>, mut span: Range<usize>, wanted: u64) {
        let pass = Pass { level: self.level, run, is_loose: self.is_loose };
        while !span.is_empty() {
            let notes = pass.note(&mut span, [self.region], &mut self.noted);
            let ((parts, count), noted) = (&self.parts, &mut self.noted[..notes]);
            for note in noted.iter_mut().filter(|_| *count > 0) {
                pass.note(
                    &mut (note.0..note.0 + BLOCK),
                    &parts[..*count],
                    std::slice::from_mut(note),
                );
            }
            self.keep(run, notes, wanted);
        }
    }

    /// Moves the noted bullets into batches.
    #[inline(always)]
    fn keep(&mut self, run: &Run<'_>, notes: usize, wanted: u64) {
        let ([x, y], [from_x, from_y], len) =
            (run.at, run.from.unwrap_or(run.at), run.radius.len());
        let (x, y, from_x, from_y) = (&x[..len], &y[..len], &from_x[..len], &from_y[..len]);
        for note in 0..notes {
            let (start, near) = self.noted[note];
            for index in ones(near & wanted).map(|place| start + place) {
                let (from, to) =
                    (Vec2::new(from_x[index], from_y[index]), Vec2::new(x[index], y[index]));
                if self.batch.push(run.first + index, from, to, run.radius[index]) {
                    self.hand_on();
                }
            }
        }
    }

    /// Hands on the bullets that have been kept.
    #[inline(never)]
    fn hand_on(&mut self) {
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
