//! Deciding which candidates really touch.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::storage::Storage;
use crate::broad::{BATCH_ROOM, Block, Extent, IdPair, pair_of, split_pair, unrolled};
use crate::math::bits::ones;
use crate::memory::make_room;
use crate::query::SQUARE_STEPS;

/// Takes a search's batches of candidates, and keeps those that touch.
pub(super) struct Judge<'a> {
    level: Level,
    storage: &'a Storage,
    found: &'a mut Vec<IdPair>,
    unsure: [IdPair; BATCH_ROOM],
}

impl<'a> Judge<'a> {
    pub(super) fn new(level: Level, storage: &'a Storage, found: &'a mut Vec<IdPair>) -> Self {
        Self { level, storage, found, unsure: [0; BATCH_ROOM] }
    }

    /// Appends the candidates that touch to what was found, with the lower id first.
    pub(super) fn keep_touching(&mut self, candidates: &mut [IdPair]) {
        let Self { level, storage, found, unsure } = self;
        let (hits, left) =
            dispatch!(*level, simd => sift(simd, &storage.extents, candidates, unsure));
        let ids = |&pair: &IdPair| <[u32; 2]>::from(split_pair(pair));
        storage.fetch_shapes(unsure[..left].iter().flat_map(ids));
        let more = keep(&mut unsure[..left], |a, b| storage.touch(a, b));

        make_room(found, found.len() + hits + more.len());
        found.extend_from_slice(&candidates[..hits]);
        found.extend_from_slice(more);
    }
}

/// Moves the sure hits among circles to the front of `candidates`, and what the extents cannot
/// decide to `unsure`. Returns how many there are of each.
#[inline(always)]
fn sift<S: Simd>(
    simd: S,
    extents: &[Extent],
    candidates: &mut [IdPair],
    unsure: &mut [IdPair],
) -> (usize, usize) {
    let (mut firsts, mut seconds) = (Block::new(), Block::new());
    let (mut hit_count, mut unsure_count) = (0, 0);
    for pair in candidates.iter_mut() {
        let (a, b) = split_pair(*pair);
        *pair = pair_of(a.min(b), a.max(b));
    }
    for start in (0..candidates.len()).step_by(Block::LEN) {
        let pairs = &candidates[start..candidates.len().min(start + Block::LEN)];
        unrolled(pairs, |place, pair| {
            let (a, b) = split_pair(pair);
            seconds.set(place, extents[b as usize]);
            firsts.set(place, extents[a as usize]);
        });

        let (mut hits, mut open) = (0, 0);
        for at in (0..Block::LEN).step_by(S::f32s::LEN) {
            let ([ax, ay], [bx, by]) = (firsts.spans(simd, at), seconds.spans(simd, at));
            let (dx, dy) = (ax.center - bx.center, ay.center - by.center);
            let boxes_meet =
                dx.abs().simd_le(ax.half + bx.half) & dy.abs().simd_le(ay.half + by.half);
            let circles = Extent::are_circles([ax, ay]) & Extent::are_circles([bx, by]);
            let reach = ax.half + bx.half;
            let excess =
                ((dx * dx + dy * dy).to_bits() - (reach * reach).to_bits()).bitcast::<S::i32s>();
            let hit = circles & excess.simd_lt(-SQUARE_STEPS.cast_signed());
            let miss = circles & excess.simd_gt(SQUARE_STEPS.cast_signed());
            hits |= hit.to_bitmask() << at;
            open |= (boxes_meet & !(hit | miss)).to_bitmask() << at;
        }
        let real = u64::MAX >> (Block::LEN - pairs.len());
        for place in ones(open & real) {
            unsure[unsure_count] = pairs[place];
            unsure_count += 1;
        }
        let lanes = S::u64s::LEN;
        let whole = pairs.len() - pairs.len() % lanes;
        for at in (0..whole).step_by(lanes) {
            let bits = hits >> at & ((1 << lanes) - 1);
            S::u64s::from_slice(simd, &candidates[start + at..][..lanes])
                .compress(S::mask64s::from_bitmask(simd, bits))
                .store_slice(&mut candidates[hit_count..][..lanes]);
            hit_count += bits.count_ones() as usize;
        }
        for place in ones((hits & real).unbounded_shr(whole as u32)) {
            candidates[hit_count] = candidates[start + whole + place];
            hit_count += 1;
        }
    }
    (hit_count, unsure_count)
}

/// Moves the `wanted` pairs to the front, in order and with no branch, and returns them.
#[inline(always)]
pub(super) fn keep(pairs: &mut [IdPair], wanted: impl Fn(u32, u32) -> bool) -> &mut [IdPair] {
    let mut kept = 0;
    for index in 0..pairs.len() {
        let pair = pairs[index];
        let (a, b) = split_pair(pair);
        pairs[kept] = pair;
        kept += usize::from(wanted(a, b));
    }
    &mut pairs[..kept]
}
