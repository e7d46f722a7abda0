//! Deciding which candidates really touch.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::sieve::Sieve;
use super::storage::Storage;
use crate::broad::{BATCH_ROOM, Block, IdPair, pair_of, split_pair, unrolled};
use crate::math::bits::ones;
use crate::memory::make_room;

/// Up to so many pairs of a block are quicker to pick out one by one.
const FEW: u32 = 12;

/// Takes a search's batches of candidates, and keeps those that touch.
pub(super) struct Judge<'a> {
    level: Level,
    storage: &'a Storage,
    found: &'a mut Vec<IdPair>,
    sieve: Sieve,
    unsure: [IdPair; BATCH_ROOM],
}

impl<'a> Judge<'a> {
    #[inline(always)]
    pub(super) fn new(level: Level, storage: &'a Storage, found: &'a mut Vec<IdPair>) -> Self {
        Self { level, storage, found, sieve: Sieve::new(), unsure: [0; BATCH_ROOM] }
    }

    /// Appends the candidates that touch to what was found, with the lower id first.
    pub(super) fn keep_touching(&mut self, candidates: &mut [IdPair]) {
        let Self { level, storage, found, sieve, unsure } = self;
        let [hits, left] =
            dispatch!(*level, simd => sift(simd, storage, sieve, candidates, unsure));
        let ids = |&pair: &IdPair| <[u32; 2]>::from(split_pair(pair));
        storage.fetch_shapes(unsure[..left].iter().flat_map(ids));
        let more = keep(&mut unsure[..left], |a, b| storage.touch(a, b));

        make_room(found, found.len() + hits + more.len());
        found.extend_from_slice(&candidates[..hits]);
        found.extend_from_slice(more);
    }
}

/// Moves the sure hits to the front of `candidates`, and what the sieve cannot decide to `unsure`. Returns
/// how many there are of each.
#[inline(always)]
fn sift<S: Simd>(
    simd: S,
    storage: &Storage,
    sieve: &mut Sieve,
    candidates: &mut [IdPair],
    unsure: &mut [IdPair],
) -> [usize; 2] {
    let (extents, mut block, mut counts) = (&storage.extents[..], [0; Block::LEN], [0; 2]);
    for start in (0..candidates.len()).step_by(Block::LEN) {
        let len = Block::LEN.min(candidates.len() - start);
        for (ordered, &pair) in block.iter_mut().zip(&candidates[start..]) {
            let (a, b) = split_pair(pair);
            *ordered = pair_of(a.min(b), a.max(b));
        }
        let [firsts, seconds] = &mut sieve.sides;
        unrolled(&block[..len], |place, pair| {
            let (a, b) = split_pair(pair);
            seconds.set(place, extents[b as usize]);
            firsts.set(place, extents[a as usize]);
        });
        let [hits, open] = sieve.verdicts(simd, storage, len, |place| block[place]);
        counts[0] += pick(simd, &block, hits, &mut candidates[counts[0]..]);
        counts[1] += pick(simd, &block, open, &mut unsure[counts[1]..]);
    }
    counts
}

/// Copies the pairs whose bits are set, and returns their number. It may overwrite a whole block.
#[inline(always)]
fn pick<S: Simd>(simd: S, block: &[IdPair; Block::LEN], bits: u64, picked: &mut [IdPair]) -> usize {
    let (lanes, mut len) = (S::u64s::LEN, 0);
    match picked.first_chunk_mut::<{ Block::LEN }>().filter(|_| bits.count_ones() > FEW) {
        Some(picked) => {
            for at in (0..Block::LEN).step_by(lanes) {
                let bits = bits >> at & ((1 << lanes) - 1);
                S::u64s::from_slice(simd, &block[at..at + lanes])
                    .compress(S::mask64s::from_bitmask(simd, bits))
                    .store_slice(&mut picked[len..][..lanes]);
                len += bits.count_ones() as usize;
            }
        }
        None => ones(bits).zip(picked).for_each(|(place, pair)| *pair = block[place]),
    }
    bits.count_ones() as usize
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
