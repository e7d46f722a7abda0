//! A parallel merge of the threads' sorted runs of pairs. Each thread finds its part by binary search
//! on the rank.

use fearless_simd::Level;
use rayon::prelude::*;

use crate::broad_phase::{IdPair, pair_of};
use crate::util::MAX_PARTS;
use crate::util::buffers::grow_scratch;
use crate::world::Pair;
use crate::world::pairs::output::{CachedPairs, write_pairs};
use crate::world::storage::Storage;

/// The new runs, and the cached pairs. Each list is sorted, and no pair is in two of them.
type Lists<'a> = (&'a [&'a [IdPair]], CachedPairs<'a>);

/// One thread's scratch space.
#[derive(Debug, Default)]
pub(super) struct Merger([Vec<IdPair>; 2]);

impl Merger {
    pub(super) fn reserve(&mut self, pairs: usize) {
        self.0.iter_mut().for_each(|buffer| grow_scratch(buffer, pairs.div_ceil(2)));
    }
}

/// Merges all lists into `pairs`. There must be at least two mergers.
pub(super) fn write_all(
    level: Level,
    storage: &Storage,
    lists: Lists<'_>,
    mergers: &mut [Merger],
    pairs: &mut Vec<Pair>,
) {
    debug_assert!(mergers.len() >= 2);
    let (runs, kept) = lists;
    let count = runs.iter().map(|run| run.len()).sum::<usize>() + kept.keys.len();
    pairs.resize(count, Pair::BLANK);
    let (part_len, end) =
        (count.div_ceil(mergers.len()).max(1), pair_of(storage.data.slot_count() as u32, 0));
    pairs.par_chunks_mut(part_len).zip(mergers).enumerate().for_each(|(part, (pairs, merger))| {
        let keys = [0, pairs.len()].map(|offset| key_of_rank(lists, part * part_len + offset, end));
        let mut own: [&[IdPair]; MAX_PARTS] = [&[]; _];
        for (own, run) in own.iter_mut().zip(runs) {
            let [start, end] = keys.map(|key| run.partition_point(|&pair| pair < key));
            *own = &run[start..end];
        }
        let [start, end] = keys.map(|key| kept.keys.partition_point(|&pair| pair < key));
        merger.reserve(count);
        let [fresh, spare] =
            merger.0.each_mut().map(|buffer| &mut buffer[..pairs.len() - (end - start)]);
        merge(&own[..runs.len()], fresh, spare);
        let kept = CachedPairs { pairs: &kept.pairs[start..end], keys: &kept.keys[start..end] };
        write_pairs(level, storage, fresh, kept, pairs);
    });
}

/// A key below which there are exactly `rank` pairs. All pairs must be below `end`.
fn key_of_rank((runs, kept): Lists<'_>, rank: usize, end: IdPair) -> IdPair {
    let (mut low, mut high) = (0, end);
    while low < high {
        let key = low.midpoint(high);
        let fresh: usize = runs.iter().map(|run| run.partition_point(|&pair| pair < key)).sum();
        match (fresh + kept.keys.partition_point(|&pair| pair < key)).cmp(&rank) {
            std::cmp::Ordering::Less => low = key + 1,
            std::cmp::Ordering::Equal => return key,
            std::cmp::Ordering::Greater => high = key,
        }
    }
    low
}

/// `merged` and `spare` must be as long as all runs together.
fn merge(runs: &[&[IdPair]], merged: &mut [IdPair], spare: &mut [IdPair]) {
    match runs {
        [only] => merged.copy_from_slice(only),
        [first, second] => merge_two(first, second, merged),
        _ => {
            let (early, late) = runs.split_at(runs.len() / 2);
            let middle = early.iter().map(|run| run.len()).sum();
            let (first, second) = spare.split_at_mut(middle);
            merge(early, first, &mut merged[..middle]);
            merge(late, second, &mut merged[middle..]);
            merge_two(first, second, merged);
        }
    }
}

/// Merges from both ends at once, because each step depends on the one before it.
fn merge_two(mut first: &[IdPair], mut second: &[IdPair], merged: &mut [IdPair]) {
    let mut output = merged.iter_mut();
    while first.len() > 1 && second.len() > 1 {
        let (lows, highs) =
            ([first[0], second[0]], [first[first.len() - 1], second[second.len() - 1]]);
        let (low, high) = (usize::from(lows[0] < lows[1]), usize::from(highs[0] > highs[1]));
        if let (Some(front), Some(back)) = (output.next(), output.next_back()) {
            (*front, *back) = (lows[0].min(lows[1]), highs[0].max(highs[1]));
        }
        (first, second) =
            (&first[low..first.len() - high], &second[1 - low..second.len() + high - 1]);
    }
    let (few, many) = if first.len() < second.len() { (first, second) } else { (second, first) };
    let (before, after) =
        many.split_at(few.first().map_or(0, |only| many.partition_point(|pair| pair < only)));
    output.zip(before.iter().chain(few).chain(after)).for_each(|(slot, &pair)| *slot = pair);
}
