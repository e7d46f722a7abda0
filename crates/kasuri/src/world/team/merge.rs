//! Merging the threads' sorted runs of pairs, on all threads.

use fearless_simd::Level;
use rayon::prelude::*;

use crate::broad::{IdPair, pair_of};
use crate::memory::lengthen;
use crate::threads::MOST_PARTS;
use crate::world::Pair;
use crate::world::listing::{Kept, write_pairs};
use crate::world::storage::Storage;

/// The fresh runs, and the pairs that were kept. Each is sorted, and no pair is there twice.
type Lists<'a> = (&'a [&'a [IdPair]], Kept<'a>);

/// One thread's scratch space.
#[derive(Debug, Default)]
pub(super) struct Merger([Vec<IdPair>; 2]);

impl Merger {
    pub(super) fn reserve(&mut self, pairs: usize) {
        self.0.iter_mut().for_each(|buffer| lengthen(buffer, pairs.div_ceil(2)));
    }
}

/// For two or more mergers.
pub(super) fn write_all(
    level: Level,
    storage: &Storage,
    lists: Lists<'_>,
    mergers: &mut [Merger],
    pairs: &mut Vec<Pair>,
) {
    let (runs, kept) = lists;
    let count = runs.iter().map(|run| run.len()).sum::<usize>() + kept.keys.len();
    pairs.resize(count, Pair::BLANK);
    let (share, end) =
        (count.div_ceil(mergers.len()).max(1), pair_of(storage.slots.len() as u32, 0));
    pairs.par_chunks_mut(share).zip(mergers).enumerate().for_each(|(part, (pairs, merger))| {
        let keys = [0, pairs.len()].map(|offset| key_of_rank(lists, part * share + offset, end));
        let mut own: [&[IdPair]; MOST_PARTS] = [&[]; _];
        for (own, run) in own.iter_mut().zip(runs) {
            let [start, end] = keys.map(|key| run.partition_point(|&pair| pair < key));
            *own = &run[start..end];
        }
        let [start, end] = keys.map(|key| kept.keys.partition_point(|&pair| pair < key));
        merger.reserve(count);
        let [fresh, spare] =
            merger.0.each_mut().map(|buffer| &mut buffer[..pairs.len() - (end - start)]);
        merge(&own[..runs.len()], fresh, spare);
        let kept = Kept { pairs: &kept.pairs[start..end], keys: &kept.keys[start..end] };
        write_pairs(level, storage, fresh, kept, pairs);
    });
}

/// A key below which just so many pairs lie. All lie below `end`.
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

/// `merged` and `spare` are as long as all runs together.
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

/// It works from both ends, since each step has to wait for the one before it.
fn merge_two(mut first: &[IdPair], mut second: &[IdPair], merged: &mut [IdPair]) {
    let mut room = merged.iter_mut();
    while first.len() > 1 && second.len() > 1 {
        let (lows, highs) =
            ([first[0], second[0]], [first[first.len() - 1], second[second.len() - 1]]);
        let (low, high) = (usize::from(lows[0] < lows[1]), usize::from(highs[0] > highs[1]));
        if let (Some(front), Some(back)) = (room.next(), room.next_back()) {
            (*front, *back) = (lows[0].min(lows[1]), highs[0].max(highs[1]));
        }
        (first, second) =
            (&first[low..first.len() - high], &second[1 - low..second.len() + high - 1]);
    }
    let (few, many) = if first.len() < second.len() { (first, second) } else { (second, first) };
    let (before, after) =
        many.split_at(few.first().map_or(0, |only| many.partition_point(|pair| pair < only)));
    room.zip(before.iter().chain(few).chain(after)).for_each(|(place, &pair)| *place = pair);
}
