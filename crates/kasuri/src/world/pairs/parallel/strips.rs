//! Cuts the plane into strips, and lists the colliders that reach into each.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use rayon::prelude::*;

use crate::broad_phase::{AabbBatch, AabbLanes, PackedAabb, pick};
use crate::math::Vec2;
use crate::util::MAX_PARTS;
use crate::util::bits::{IdSet, set_bits};
use crate::util::buffers::{grow_scratch, reserve_total};
use crate::util::hash::sample_index;
use crate::world::pairs::active_list::ActiveList;

/// The strips are slanted, so that a row, a column or a diagonal of colliders crosses them all.
const SLANT: f32 = 0.381_966;
/// The sample has one in this number of colliders. With 25,000 in each strip, its size is then off by about 3%.
const COLLIDERS_PER_SAMPLE: usize = 48;
const MAX_SAMPLES: usize = 16_384;
/// If the strips would hold this many copies of each collider, the colliders overlap too much to split.
const MAX_COPIES: f32 = 1.5;

/// A point's coordinate across the strips. Rounding is monotonic, so overlapping boxes have overlapping
/// ranges.
#[inline(always)]
fn across(point: Vec2) -> f32 {
    point.x + point.y * SLANT
}

fn sample_len(colliders: usize) -> usize {
    (colliders / COLLIDERS_PER_SAMPLE).min(MAX_SAMPLES)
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
        reserve_total(&mut self.sample, sample_len(colliders));
        grow_scratch(&mut self.spans, colliders.div_ceil(AabbBatch::LEN));
    }

    /// Chooses the cuts from a sample. Returns `None` if no cuts would divide the work.
    pub(super) fn cut(&mut self, aabbs: &[PackedAabb], ids: &[u32], parts: usize) -> Option<()> {
        let sampled = |number: usize| {
            let (min, max) = aabbs[ids[sample_index(number, ids.len())] as usize].corners();
            [across(min), across(max)]
        };
        self.sample.clear();
        self.sample.extend((0..sample_len(ids.len())).map(sampled));
        self.cuts.clear();
        let (each, mut rest) = (self.sample.len() / parts, &mut self.sample[..]);
        for _ in 1..parts {
            self.cuts.push(rest.select_nth_unstable_by(each, |a, b| a[0].total_cmp(&b[0])).1[0]);
            rest = &mut rest[each..];
        }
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
        dispatch!(level, simd => self.fill(simd, strip as u8, &all.ids, (own, ghosts)));
    }

    #[inline(always)]
    fn fill<S: Simd>(
        &self,
        simd: S,
        strip: u8,
        ids: &[u32],
        (own, ghosts): (&mut ActiveList, &mut IdSet),
    ) {
        const BLOCK: usize = AabbBatch::LEN;
        let (mut len, (whole, rest), mut last) = (0, ids.as_chunks(), [0; BLOCK]);
        last[..rest.len()].copy_from_slice(rest);
        for class in &mut own.classes {
            let (start, id_range) = (len, class.id_range.clone());
            for block in id_range.start / BLOCK..id_range.end.div_ceil(BLOCK) {
                let (StripRanges([firsts, lasts]), first) = (self.spans[block], block * BLOCK);
                let (firsts, lasts) =
                    (u8x64::simd_from(simd, firsts), u8x64::simd_from(simd, lasts));
                let in_class = u64::MAX << id_range.start.saturating_sub(first)
                    & u64::MAX >> (first + BLOCK).saturating_sub(id_range.end);
                let inside = (firsts.simd_le(strip) & lasts.simd_ge(strip)).to_bitmask() & in_class;
                let ids = whole.get(block).unwrap_or(&last);
                len += pick::<S, S::u32s>(simd, ids, inside, &mut own.ids[len..]);
                set_bits(inside & firsts.simd_lt(strip).to_bitmask())
                    .for_each(|lane| ghosts.insert(ids[lane]));
            }
            class.id_range = start..len;
        }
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
    let (mut batch, mut ends) = (AabbBatch::new(), [[0.0; AabbBatch::LEN]; 2]);
    for (ids, StripRanges(spans)) in ids.chunks(AabbBatch::LEN).zip(spans) {
        let block = batch.gather(aabbs, ids);
        for at in (0..AabbBatch::LEN).step_by(S::f32s::LEN) {
            let [x, y] = AabbLanes::load(simd, &block[at..]).spans;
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
