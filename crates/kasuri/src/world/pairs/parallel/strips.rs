//! Cuts the plane into strips, and lists the colliders that reach into each.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use rayon::prelude::*;

use crate::broad_phase::{AabbBatch, PackedAabb};
use crate::math::Vec2;
use crate::util::MAX_PARTS;
use crate::util::bits::{IdSet, set_bits};
use crate::util::buffers::{grow_scratch, reserve_total};
use crate::util::hash::mix_bits;
use crate::world::pairs::active_list::ActiveList;

/// The strips are slanted, so that a row, a column or a diagonal of colliders crosses them all.
const SLANT: f32 = 0.381_966;
/// The number of samples for each strip. A strip's size is then off by about 1/12, or less with few
/// strips.
const SAMPLED_EACH: usize = 160;
/// If the strips would hold this many copies of each collider, the colliders overlap too much to split.
const MAX_COPIES: f32 = 1.5;

/// A point's coordinate across the strips. Rounding is monotonic, so overlapping boxes have overlapping
/// ranges.
#[inline(always)]
fn across(point: Vec2) -> f32 {
    point.x + point.y * SLANT
}

#[derive(Debug, Default)]
pub(super) struct Strips {
    /// The coordinate at which each strip starts, except for the first.
    cuts: Vec<f32>,
    sample: Vec<[f32; 2]>,
    /// The first and last strip of each listed collider, in batches of 64.
    spans: Vec<StripRanges>,
}

#[derive(Clone, Copy, Debug)]
struct StripRanges([[u8; AabbBatch::LEN]; 2]);

impl Default for StripRanges {
    fn default() -> Self {
        Self([[0; _]; 2])
    }
}

impl Strips {
    pub(super) fn reserve(&mut self, colliders: usize) {
        reserve_total(&mut self.cuts, MAX_PARTS);
        reserve_total(&mut self.sample, colliders.min(SAMPLED_EACH * MAX_PARTS));
        grow_scratch(&mut self.spans, colliders.div_ceil(AabbBatch::LEN));
    }

    /// Chooses the cuts from a sample. Returns `None` if no cuts would divide the work.
    pub(super) fn cut(&mut self, aabbs: &[PackedAabb], ids: &[u32], parts: usize) -> Option<()> {
        let sampled = |number: usize| {
            let index = ((mix_bits(number as u64) >> 32) * ids.len() as u64) >> 32;
            let (min, max) = aabbs[ids[index as usize] as usize].corners();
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
        (copies as f32 <= MAX_COPIES * self.sample.len() as f32).then_some(())
    }

    pub(super) fn assign(&mut self, level: Level, aabbs: &[PackedAabb], ids: &[u32]) {
        let (cuts, blocks) =
            (&self.cuts[..], ids.len().div_ceil(AabbBatch::LEN).div_ceil(self.cuts.len() + 1));
        self.spans.par_chunks_mut(blocks).zip(ids.par_chunks(blocks * AabbBatch::LEN)).for_each(
            |(spans, ids)| {
                dispatch!(level, simd => assign(simd, cuts, aabbs, ids, spans));
            },
        );
    }

    /// Lists the colliders of `all` that reach into a strip, class by class.
    pub(super) fn list(
        &self,
        level: Level,
        strip: usize,
        all: &ActiveList,
        (own, ghosts): (&mut ActiveList, &mut IdSet),
    ) {
        ghosts.clear();
        own.classes.clone_from(&all.classes);
        let mut len = 0;
        dispatch!(level, simd => for class in &mut own.classes {
            let (start, id_range) = (len, class.id_range.clone());
            for block in id_range.start / AabbBatch::LEN..id_range.end.div_ceil(AabbBatch::LEN) {
                let [firsts, lasts] = self.spans[block].0.map(|strips| u8x64::simd_from(simd, strips));
                let first = block * AabbBatch::LEN;
                let in_class = u64::MAX << id_range.start.saturating_sub(first) & u64::MAX >> (first + AabbBatch::LEN).saturating_sub(id_range.end);
                let inside = (firsts.simd_le(strip as u8) & lasts.simd_ge(strip as u8)).to_bitmask() & in_class;
                for index in set_bits(inside) {
                    own.ids[len] = all.ids[first + index];
                    len += 1;
                }
                set_bits(inside & firsts.simd_lt(strip as u8).to_bitmask()).for_each(|index| ghosts.insert(all.ids[first + index]));
            }
            class.id_range = start..len;
        });
    }
}

#[inline(always)]
fn assign<S: Simd>(
    simd: S,
    cuts: &[f32],
    aabbs: &[PackedAabb],
    ids: &[u32],
    spans: &mut [StripRanges],
) {
    let (mut block, mut ends) = (AabbBatch::new(), [[0.0; AabbBatch::LEN]; 2]);
    for (ids, StripRanges(spans)) in ids.chunks(AabbBatch::LEN).zip(spans) {
        block.gather(aabbs, ids);
        for at in (0..AabbBatch::LEN).step_by(S::f32s::LEN) {
            let [x, y] = block.spans(simd, at);
            (x.min() + y.min() * SLANT).store_slice(&mut ends[0][at..][..S::f32s::LEN]);
            (x.max() + y.max() * SLANT).store_slice(&mut ends[1][at..][..S::f32s::LEN]);
        }
        for (strips, ends) in spans.iter_mut().zip(&ends) {
            let mut counts = [0_u32; AabbBatch::LEN];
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
