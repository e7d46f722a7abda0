//! Finds the candidate pairs among a grid's own entries, by sweep and prune within each band.
//!
//! The entries of a band are sorted by bucket, so all neighbours of an entry follow it directly. Comparing each entry with
//! the next few is then a SIMD loop over the whole table, without a single look-up.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::build::{GridStore, HashGrid};
use super::entry::{self, ALL_SIGNS, ID, OUT_OF_REACH, TO_BUCKET_END};
use super::layout::LAP_SHIFT;
use super::scanner::{BucketScanner, WINDOW};
use crate::broad_phase::{AabbBatch, PairSearch, pair_of};
use crate::util::bits::{low_mask, set_bits};

const BLOCK: usize = AabbBatch::LEN;
/// Most entries have at most this number of followers within their reach.
const FOLLOWERS: usize = 4;
/// An entry reaches up to this number of buckets beyond its own.
const MAX_REACH: usize = 2;

pub(super) fn within(search: &mut PairSearch<'_>, store: &GridStore, grid: &HashGrid) {
    dispatch!(search.level, simd => sweep(BucketScanner::new(simd, search, store, grid), grid));
}

#[inline(always)]
fn sweep<S: Simd>(mut scanner: BucketScanner<'_, '_, S>, grid: &HashGrid) {
    let (entries, starts, count) = (scanner.entries, scanner.starts, grid.entry_count);
    let owner_of = |entry: u64| pair_of(entry::id_of(entry), 0);
    for first in (0..count).step_by(BLOCK) {
        let block = &entries[first..][..BLOCK + FOLLOWERS + 1];
        let mut masks = compare_followers(scanner.simd, block);
        if count - first <= BLOCK + FOLLOWERS {
            for (mask, step) in masks.iter_mut().zip(1..) {
                let real = (count - first).saturating_sub(step).min(BLOCK);
                *mask &= if real == 0 { 0 } else { low_mask(real) };
            }
        }
        scanner.search.tests += (FOLLOWERS * BLOCK.min(count - first)) as u64;
        scanner.search.flush_if_full();
        for (&hits, step) in masks[..FOLLOWERS].iter().zip(1..) {
            scanner.search.push_bits(hits, |lane| owner_of(block[lane]) | block[lane + step] & ID);
        }
        for index in set_bits(masks[FOLLOWERS]).map(|lane| first + lane) {
            if scanner.search.is_stopped {
                return;
            }
            let (probe, owner) = (entry::probe_like(entries[index]), owner_of(entries[index]));
            let mut next = index + FOLLOWERS + 1;
            loop {
                scanner.read_window(next..count, [probe, owner, ALL_SIGNS]);
                next += WINDOW;
                if next >= count
                    || entries[next].wrapping_add(probe | TO_BUCKET_END) & OUT_OF_REACH != 0
                {
                    break;
                }
            }
        }
    }

    // The last buckets are followed by the first ones, one lap later.
    for &entry in &entries[starts[grid.layout.buckets - MAX_REACH] as usize..count] {
        let probe = entry::probe_like(entry.wrapping_add(entry::entry_offset([0, LAP_SHIFT])));
        scanner.read(0..starts[MAX_REACH] as usize, [probe, owner_of(entry), ALL_SIGNS]);
    }
}

/// For each of the first followers, a bit for each entry that overlaps it. The last mask has the entries whose reach
/// goes further.
#[inline(always)]
fn compare_followers<S: Simd>(simd: S, block: &[u64]) -> [u64; FOLLOWERS + 1] {
    let (lanes, mut masks) = (S::u64s::LEN, [0; FOLLOWERS + 1]);
    for at in (0..BLOCK).step_by(lanes) {
        let probes = entry::probes_like::<S>(S::u64s::from_slice(simd, &block[at..][..lanes]));
        for (step, mask) in masks.iter_mut().enumerate() {
            let (rounding, signs) =
                if step < FOLLOWERS { (0, ALL_SIGNS) } else { (TO_BUCKET_END, OUT_OF_REACH) };
            let sums =
                S::u64s::from_slice(simd, &block[at + step + 1..][..lanes]) + (probes | rounding);
            *mask |= (sums & signs).simd_eq(0).to_bitmask() << at;
        }
    }
    masks
}
