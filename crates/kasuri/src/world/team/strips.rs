//! Cutting the plane into strips, and listing the colliders that reach into each.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use rayon::prelude::*;

use crate::broad::{Block, Extent};
use crate::math::Vec2;
use crate::math::bits::ones;
use crate::math::hash::scrambled;
use crate::memory::{lengthen, make_room};
use crate::threads::MOST_PARTS;
use crate::world::id_set::IdSet;
use crate::world::roster::Roster;

/// The strips run at a slant, so that a row, a column or a diagonal of colliders lies across them.
const SLANT: f32 = 0.381_966;
/// A strip's share is then off by about a twelfth, or less with few strips.
const SAMPLED_EACH: usize = 160;
/// If the strips would hold this many times the colliders, those lie too much on top of each other.
const MOST_COPIES: f32 = 1.5;

/// Where a point lies across the strips. Rounding keeps order, so the ranges of boxes that meet do too.
#[inline(always)]
fn across(point: Vec2) -> f32 {
    point.x + point.y * SLANT
}

#[derive(Debug, Default)]
pub(super) struct Strips {
    /// Where each strip but the first starts.
    cuts: Vec<f32>,
    sample: Vec<[f32; 2]>,
    /// For each block of the roster, the first and the last strip of its colliders.
    spans: Vec<Spans>,
}

#[derive(Clone, Copy, Debug)]
struct Spans([[u8; Block::LEN]; 2]);

impl Default for Spans {
    fn default() -> Self {
        Self([[0; _]; 2])
    }
}

impl Strips {
    pub(super) fn reserve(&mut self, colliders: usize) {
        make_room(&mut self.cuts, MOST_PARTS);
        make_room(&mut self.sample, colliders.min(SAMPLED_EACH * MOST_PARTS));
        lengthen(&mut self.spans, colliders.div_ceil(Block::LEN));
    }

    /// Chooses the cuts from a sample, unless none would divide the work.
    pub(super) fn cut(&mut self, extents: &[Extent], ids: &[u32], parts: usize) -> Option<()> {
        let sampled = |number: usize| {
            let place = ((scrambled(number as u64) >> 32) * ids.len() as u64) >> 32;
            let (min, max) = extents[ids[place as usize] as usize].corners();
            [across(min), across(max)]
        };
        self.sample.clear();
        self.sample.extend((0..SAMPLED_EACH * parts).map(sampled));
        self.sample.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        self.cuts.clear();
        self.cuts.extend((1..parts).map(|part| self.sample[part * SAMPLED_EACH][0]));
        let strip = |at: f32| self.cuts.partition_point(|&cut| cut <= at);
        let copies: usize =
            self.sample.iter().map(|&[low, high]| strip(high) - strip(low) + 1).sum();
        (copies as f32 <= MOST_COPIES * self.sample.len() as f32).then_some(())
    }

    pub(super) fn assign(&mut self, level: Level, extents: &[Extent], ids: &[u32]) {
        let (cuts, blocks) =
            (&self.cuts[..], ids.len().div_ceil(Block::LEN).div_ceil(self.cuts.len() + 1));
        self.spans.par_chunks_mut(blocks).zip(ids.par_chunks(blocks * Block::LEN)).for_each(
            |(spans, ids)| {
                dispatch!(level, simd => assign(simd, cuts, extents, ids, spans));
            },
        );
    }

    /// Lists the colliders of `all` that reach into a strip, class by class.
    pub(super) fn list(
        &self,
        level: Level,
        strip: usize,
        all: &Roster,
        (own, guests): (&mut Roster, &mut IdSet),
    ) {
        guests.clear();
        own.classes.clone_from(&all.classes);
        let mut len = 0;
        dispatch!(level, simd => for class in &mut own.classes {
            let (start, places) = (len, class.places.clone());
            for block in places.start / Block::LEN..places.end.div_ceil(Block::LEN) {
                let [firsts, lasts] = self.spans[block].0.map(|strips| u8x64::simd_from(simd, strips));
                let first = block * Block::LEN;
                let in_class = u64::MAX << places.start.saturating_sub(first) & u64::MAX >> (first + Block::LEN).saturating_sub(places.end);
                let inside = (firsts.simd_le(strip as u8) & lasts.simd_ge(strip as u8)).to_bitmask() & in_class;
                for place in ones(inside) {
                    own.ids[len] = all.ids[first + place];
                    len += 1;
                }
                ones(inside & firsts.simd_lt(strip as u8).to_bitmask()).for_each(|place| guests.insert(all.ids[first + place]));
            }
            class.places = start..len;
        });
    }
}

#[inline(always)]
fn assign<S: Simd>(simd: S, cuts: &[f32], extents: &[Extent], ids: &[u32], spans: &mut [Spans]) {
    let (mut block, mut ends) = (Block::new(), [[0.0; Block::LEN]; 2]);
    for (ids, Spans(spans)) in ids.chunks(Block::LEN).zip(spans) {
        block.fetch(extents, ids);
        for at in (0..Block::LEN).step_by(S::f32s::LEN) {
            let [x, y] = block.spans(simd, at);
            (x.min() + y.min() * SLANT).store_slice(&mut ends[0][at..][..S::f32s::LEN]);
            (x.max() + y.max() * SLANT).store_slice(&mut ends[1][at..][..S::f32s::LEN]);
        }
        for (strips, ends) in spans.iter_mut().zip(&ends) {
            let mut counts = [0_u32; Block::LEN];
            for &cut in cuts {
                counts
                    .iter_mut()
                    .zip(ends)
                    .for_each(|(count, &end)| *count += u32::from(cut <= end));
            }
            strips.iter_mut().zip(counts).for_each(|(strip, count)| *strip = count as u8);
        }
    }
}
