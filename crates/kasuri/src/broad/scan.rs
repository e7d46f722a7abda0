//! Comparing every box with every other, a vector at a time: the quickest way when few take part.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::extent::Block;
use super::search::BATCH;
use super::{Search, pair_of};
use crate::math::bits::{lowest, ones};

/// Finds the candidates with one of `many` and one of `few`.
pub(super) fn between(search: &mut Search<'_>, many: &[u32], few: &[u32]) {
    if !few.is_empty() {
        dispatch!(search.level, simd => scan(simd, search, many, Some(few)));
    }
}

/// Finds the candidates among `members`.
pub(super) fn within(search: &mut Search<'_>, members: &[u32]) {
    if members.len() > 1 {
        dispatch!(search.level, simd => scan(simd, search, members, None));
    }
}

/// Without `others`, each member meets the members before it.
#[inline(always)]
fn scan<S: Simd>(simd: S, search: &mut Search<'_>, members: &[u32], others: Option<&[u32]>) {
    let lanes = S::f32s::LEN;
    let mut block = Block::new();
    let mut columns = [[0.0_f32; Block::LEN]; 4];

    for (number, ids) in members.chunks(Block::LEN).enumerate() {
        block.fetch(search.extents, ids);
        for at in (0..Block::LEN).step_by(lanes) {
            let [x, y] = block.spans(simd, at);
            for (column, values) in columns.iter_mut().zip([x.min(), y.min(), x.max(), y.max()]) {
                values.store_slice(&mut column[at..at + lanes]);
            }
        }
        let later = &members[number * Block::LEN + 1..];
        for (place, &other) in others.unwrap_or(later).iter().enumerate() {
            let count = if others.is_some() { ids.len() } else { ids.len().min(place + 1) };
            let (min, max) = search.extents[other as usize].corners();
            let mut hits = 0;
            for at in (0..Block::LEN).step_by(lanes) {
                let column =
                    |index: usize| S::f32s::from_slice(simd, &columns[index][at..at + lanes]);
                let starts_before = column(0).simd_le(max.x) & column(1).simd_le(max.y);
                let ends_after = column(2).simd_ge(min.x) & column(3).simd_ge(min.y);
                hits |= (starts_before & ends_after).to_bitmask() << at;
            }
            search.tests += count as u64;
            if search.len >= BATCH {
                search.hand_on();
            }
            for place in ones(hits & lowest(count)) {
                search.batch[search.len] = pair_of(other, ids[place]);
                search.len += 1;
            }
        }
    }
}
