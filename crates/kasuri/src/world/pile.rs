//! The search among colliders that lie on top of each other. Trying all pairs finds them in order, which
//! spares the sorting and two copies of a very long list.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::Pair;
use super::sieve::Sieve;
use super::storage::Storage;
use crate::broad::{Block, pair_of};
use crate::math::bits::ones;

/// Finding a pair by the grids and sorting it takes as long as trying this many.
const TRIES_PER_PAIR: u64 = 8;

/// How many pairs a search among so many colliders tries.
pub(super) fn tries(colliders: usize) -> u64 {
    colliders as u64 * colliders.saturating_sub(1) as u64 / 2
}

/// Whether so many colliders with so many pairs are a pile.
pub(super) fn is_one(colliders: usize, pairs: usize) -> bool {
    pairs > 0 && tries(colliders) <= TRIES_PER_PAIR * pairs as u64
}

/// Replaces `pairs` with those that touch among ascending ids, with the lower first.
pub(super) fn search(level: Level, storage: &Storage, ids: &[u32], pairs: &mut Vec<Pair>) {
    pairs.clear();
    dispatch!(level, simd => try_all(simd, storage, ids, pairs));
}

#[inline(always)]
fn try_all<S: Simd>(simd: S, storage: &Storage, ids: &[u32], pairs: &mut Vec<Pair>) {
    let mut sieve = Sieve::new();
    for (index, &id) in ids.iter().enumerate() {
        let a = storage.handle(id);
        (0..Block::LEN).for_each(|place| sieve.sides[0].set(place, storage.extents[id as usize]));
        for others in ids[index + 1..].chunks(Block::LEN) {
            sieve.sides[1].fetch(&storage.extents, others);
            let [mut hits, open] =
                sieve.verdicts(simd, storage, others.len(), |place| pair_of(id, others[place]));
            for place in ones(open) {
                hits |= u64::from(storage.touch(id, others[place])) << place;
            }
            let start = pairs.len();
            pairs.resize(start + hits.count_ones() as usize, Pair { a, ..Pair::BLANK });
            for (pair, place) in pairs[start..].iter_mut().zip(ones(hits)) {
                pair.b = storage.handle(others[place]);
            }
        }
    }
}
