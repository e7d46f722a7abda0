//! The narrow phase of a world: decides which candidate pairs really touch.
//!
//! 1. [`SimdFilter`] tests 64 pairs at a time with SIMD. Circles and axis-aligned boxes are decided from
//!    their packed boxes, and other shapes from their rounded-box proxies.
//! 2. The pairs that it leaves undecided go to the exact queries.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::broad_phase::{
    AabbBatch, AabbLanes, BATCH_CAPACITY, IdPair, pair_of, split_pair, unrolled,
};
use crate::query::{ObbProxies, SQUARE_ERROR_ULPS};
use crate::util::bits::{low_mask, set_bits};
use crate::util::buffers::reserve_total;
use crate::util::simd::columns;
use crate::util::use_filters;
use crate::world::storage::Storage;

/// Up to this number of pairs in a batch are copied faster one by one than with SIMD.
const MAX_SCALAR_PICKS: u32 = 12;

/// Receives batches of candidates from the broad phase, and keeps the pairs that touch.
pub(crate) struct NarrowPhase<'a> {
    level: Level,
    storage: &'a Storage,
    found: &'a mut Vec<IdPair>,
    simd_filter: SimdFilter,
    unsure: [IdPair; BATCH_CAPACITY],
}

impl<'a> NarrowPhase<'a> {
    #[inline(always)]
    pub(crate) fn new(level: Level, storage: &'a Storage, found: &'a mut Vec<IdPair>) -> Self {
        Self { level, storage, found, simd_filter: SimdFilter::new(), unsure: [0; BATCH_CAPACITY] }
    }

    /// Appends the candidates that touch to the results, with the lower id first.
    pub(crate) fn keep_touching(&mut self, candidates: &mut [IdPair]) {
        let Self { level, storage, found, simd_filter, unsure } = self;
        let [hits, left] = dispatch!(*level, simd => filter_candidates(simd, storage, simd_filter, candidates, unsure));
        let ids = |&pair: &IdPair| <[u32; 2]>::from(split_pair(pair));
        storage.data.prefetch_shapes(unsure[..left].iter().flat_map(ids));
        let more = keep(&mut unsure[..left], |a, b| storage.data.touch(a, b));

        reserve_total(found, found.len() + hits + more.len());
        found.extend_from_slice(&candidates[..hits]);
        found.extend_from_slice(more);
    }
}

/// Moves the certain hits to the front of `candidates`, and the undecided pairs to `unsure`. Returns
/// both counts.
#[inline(always)]
fn filter_candidates<S: Simd>(
    simd: S,
    storage: &Storage,
    simd_filter: &mut SimdFilter,
    candidates: &mut [IdPair],
    unsure: &mut [IdPair],
) -> [usize; 2] {
    let (aabbs, mut block, mut counts) = (storage.data.aabbs(), [0; AabbBatch::LEN], [0; 2]);
    for start in (0..candidates.len()).step_by(AabbBatch::LEN) {
        let len = AabbBatch::LEN.min(candidates.len() - start);
        for (ordered, &pair) in block.iter_mut().zip(&candidates[start..]) {
            let (a, b) = split_pair(pair);
            *ordered = pair_of(a.min(b), a.max(b));
        }
        let [firsts, seconds] = &mut simd_filter.sides;
        unrolled(&block[..len], |lane, pair| {
            let (a, b) = split_pair(pair);
            seconds.set(lane, aabbs[b as usize]);
            firsts.set(lane, aabbs[a as usize]);
        });
        let [hits, open] = simd_filter.classify(simd, storage, len, |lane| block[lane]);
        counts[0] += pick(simd, &block, hits, &mut candidates[counts[0]..]);
        counts[1] += pick(simd, &block, open, &mut unsure[counts[1]..]);
    }
    counts
}

/// Copies the pairs whose bits are set, and returns their number. It may overwrite 64 elements.
#[inline(always)]
fn pick<S: Simd>(
    simd: S,
    block: &[IdPair; AabbBatch::LEN],
    bits: u64,
    picked: &mut [IdPair],
) -> usize {
    let (lanes, mut len) = (S::u64s::LEN, 0);
    match picked
        .first_chunk_mut::<{ AabbBatch::LEN }>()
        .filter(|_| bits.count_ones() > MAX_SCALAR_PICKS)
    {
        Some(picked) => {
            for at in (0..AabbBatch::LEN).step_by(lanes) {
                let bits = bits >> at & ((1 << lanes) - 1);
                S::u64s::from_slice(simd, &block[at..at + lanes])
                    .compress(S::mask64s::from_bitmask(simd, bits))
                    .store_slice(&mut picked[len..][..lanes]);
                len += bits.count_ones() as usize;
            }
        }
        None => set_bits(bits).zip(picked).for_each(|(lane, pair)| *pair = block[lane]),
    }
    bits.count_ones() as usize
}

/// Moves the `wanted` pairs to the front, in order and without a branch, and returns them.
#[inline(always)]
pub(crate) fn keep(pairs: &mut [IdPair], wanted: impl Fn(u32, u32) -> bool) -> &mut [IdPair] {
    let mut kept = 0;
    for index in 0..pairs.len() {
        let pair = pairs[index];
        let (a, b) = split_pair(pair);
        pairs[kept] = pair;
        kept += usize::from(wanted(a, b));
    }
    &mut pairs[..kept]
}

/// The two rows of each of 64 proxies.
type ProxyRows = [[[f32; 4]; AabbBatch::LEN]; 2];

#[repr(C)]
pub(crate) struct SimdFilter {
    /// The packed boxes of the pairs' first colliders, and of their second colliders.
    pub(crate) sides: [AabbBatch; 2],
    rows: [ProxyRows; 2],
}

impl SimdFilter {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { sides: [AabbBatch::new(), AabbBatch::new()], rows: [[[[0.0; 4]; _]; 2]; 2] }
    }

    /// Classifies the first `len` pairs, whose ids come from `pair`. Returns a bit mask of certain
    /// hits, and one of undecided pairs.
    #[inline(always)]
    pub(crate) fn classify<S: Simd>(
        &mut self,
        simd: S,
        storage: &Storage,
        len: usize,
        pair: impl Fn(usize) -> IdPair,
    ) -> [u64; 2] {
        if !use_filters() {
            return [0, low_mask(len)];
        }
        let (lanes, only_circles) = (S::f32s::LEN, storage.data.has_only_circles());
        let ([firsts, seconds], [first_rows, second_rows]) = (&self.sides, &mut self.rows);
        let (mut hits, mut open, mut with_circle) = (0, 0, 0);
        for at in (0..AabbBatch::LEN).step_by(lanes) {
            let (a, b) = (firsts.vector(simd, at), seconds.vector(simd, at));
            let [hit, unsure] = compare(a, b, only_circles);
            (hits, open) = (hits | hit << at, open | unsure << at);
            if !only_circles {
                with_circle |= (a.are_circles | b.are_circles).to_bitmask() << at;
            }
        }
        let real = low_mask(len);
        (hits, open) = (hits & real, open & real);
        if only_circles || open == 0 {
            return [hits, open];
        }

        let proxies = storage.data.proxies();
        for lane in set_bits(open).map(|lane| lane % AabbBatch::LEN) {
            let (a, b) = split_pair(pair(lane));
            [first_rows[0][lane], first_rows[1][lane]] = proxies[a as usize].rows();
            [second_rows[0][lane], second_rows[1][lane]] = proxies[b as usize].rows();
        }
        for at in (0..AabbBatch::LEN).step_by(lanes) {
            let wanted = open >> at & ((1 << lanes) - 1);
            if wanted != 0 {
                let (mut a, mut b) = (load(simd, first_rows, at), load(simd, second_rows, at));
                if with_circle >> at & wanted != 0 {
                    a = or_circles(simd, a, firsts.vector(simd, at));
                    b = or_circles(simd, b, seconds.vector(simd, at));
                }
                let [hit, miss] = a.classify(b, wanted);
                (hits, open) = (hits | (hit & wanted) << at, open & !((hit | miss) << at));
            }
        }
        [hits, open]
    }
}

/// [Classifies](SimdFilter::classify) one pair of packed boxes in each SIMD lane.
#[inline(always)]
fn compare<S: Simd>(a: AabbLanes<S>, b: AabbLanes<S>, only_circles: bool) -> [u64; 2] {
    let ([ax, ay], [bx, by]) = (a.spans, b.spans);
    let (dx, dy, reach) = (ax.center - bx.center, ay.center - by.center, ax.half + bx.half);
    let excess = ((dx * dx + dy * dy).to_bits() - (reach * reach).to_bits()).bitcast::<S::i32s>();
    let steps = SQUARE_ERROR_ULPS.cast_signed();
    let (within, apart) = (excess.simd_lt(-steps), excess.simd_gt(steps));
    if only_circles {
        return [within.to_bitmask(), (!(within | apart)).to_bitmask()];
    }
    let meet = ax.min().max(bx.min()).simd_le(ax.max().min(bx.max()))
        & ay.min().max(by.min()).simd_le(ay.max().min(by.max()));
    let circles = a.are_circles & b.are_circles;
    let hit = (circles & within) | (a.are_boxes & b.are_boxes & meet);
    [hit.to_bitmask(), (meet & !(hit | (circles & apart))).to_bitmask()]
}

#[inline(always)]
fn load<S: Simd>(simd: S, rows: &ProxyRows, at: usize) -> ObbProxies<S> {
    ObbProxies([columns(simd, &rows[0][at..]), columns(simd, &rows[1][at..])])
}

/// Moving a circle writes only its packed box, so its proxy is made from that.
#[inline(always)]
fn or_circles<S: Simd>(simd: S, proxies: ObbProxies<S>, aabbs: AabbLanes<S>) -> ObbProxies<S> {
    let AabbLanes { spans: [x, y], are_circles, .. } = aabbs;
    proxies.or_circles(simd, are_circles, [x.center, y.center, x.half])
}
