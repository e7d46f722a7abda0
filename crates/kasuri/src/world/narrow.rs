//! Deciding which candidates really touch.

use super::storage::Storage;
use crate::broad::{IdPair, pair_of, split_pair};
use crate::growth::make_room;
use crate::query::{circle_filter, views_overlap};

/// Appends the candidates that touch to `found`, with the lower id first.
pub(super) fn keep_touching(storage: &Storage, candidates: &mut [IdPair], found: &mut Vec<IdPair>) {
    let extents = &storage.extents[..];
    let hits = keep(candidates, |a, b| {
        let (first, second) = (extents[a as usize], extents[b as usize]);
        let sure = circle_filter(first.circle(), second.circle());
        match sure {
            Some(hit) if first.is_circle() & second.is_circle() => hit,
            _ => first.may_meet(second) && shapes_touch(storage, a, b),
        }
    });
    make_room(found, found.len() + hits.len());
    found.extend(hits.iter().map(|&pair| {
        let (a, b) = split_pair(pair);
        pair_of(a.min(b), a.max(b))
    }));
}

#[inline(never)]
fn shapes_touch(storage: &Storage, a: u32, b: u32) -> bool {
    views_overlap(storage.view(a), storage.view(b))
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
