//! Deciding a block of pairs by the vector: by their extents, and else by their stand-ins.

use fearless_simd::prelude::*;

use super::storage::Storage;
use crate::broad::{Block, Extents, IdPair, split_pair};
use crate::math::bits::{lowest, ones};
use crate::math::simd::columns;
use crate::query::{SQUARE_STEPS, StandIns};

/// The two rows of each of a block of stand-ins.
type Rows = [[[f32; 4]; Block::LEN]; 2];

#[repr(C)]
pub(super) struct Sieve {
    /// The extents of the pairs' first colliders, and of their second.
    pub(super) sides: [Block; 2],
    rows: [Rows; 2],
}

impl Sieve {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { sides: [Block::new(), Block::new()], rows: [[[[0.0; 4]; _]; 2]; 2] }
    }

    /// For the first `len` pairs of the sides, whose ids `pair` gives: a bit for each that surely touches,
    /// and one for each that may.
    #[inline(always)]
    pub(super) fn verdicts<S: Simd>(
        &mut self,
        simd: S,
        storage: &Storage,
        len: usize,
        pair: impl Fn(usize) -> IdPair,
    ) -> [u64; 2] {
        let (lanes, only_circles) = (S::f32s::LEN, storage.has_only_circles());
        let ([firsts, seconds], [first_rows, second_rows]) = (&self.sides, &mut self.rows);
        let (mut hits, mut open, mut with_circle) = (0, 0, 0);
        for at in (0..Block::LEN).step_by(lanes) {
            let (a, b) = (firsts.vector(simd, at), seconds.vector(simd, at));
            let [hit, unsure] = compare(a, b, only_circles);
            (hits, open) = (hits | hit << at, open | unsure << at);
            if !only_circles {
                with_circle |= (a.are_circles | b.are_circles).to_bitmask() << at;
            }
        }
        let real = lowest(len);
        (hits, open) = (hits & real, open & real);
        if only_circles || open == 0 {
            return [hits, open];
        }

        let stand_ins = &storage.stand_ins[..];
        for place in ones(open).map(|place| place % Block::LEN) {
            let (a, b) = split_pair(pair(place));
            [first_rows[0][place], first_rows[1][place]] = stand_ins[a as usize].rows();
            [second_rows[0][place], second_rows[1][place]] = stand_ins[b as usize].rows();
        }
        for at in (0..Block::LEN).step_by(lanes) {
            let wanted = open >> at & ((1 << lanes) - 1);
            if wanted != 0 {
                let (mut a, mut b) = (load(simd, first_rows, at), load(simd, second_rows, at));
                if with_circle >> at & wanted != 0 {
                    a = or_circles(simd, a, firsts.vector(simd, at));
                    b = or_circles(simd, b, seconds.vector(simd, at));
                }
                let [hit, miss] = a.verdicts(b, wanted);
                (hits, open) = (hits | (hit & wanted) << at, open & !((hit | miss) << at));
            }
        }
        [hits, open]
    }
}

/// The [verdicts](Sieve::verdicts) of a vector of pairs of extents.
#[inline(always)]
fn compare<S: Simd>(a: Extents<S>, b: Extents<S>, only_circles: bool) -> [u64; 2] {
    let ([ax, ay], [bx, by]) = (a.spans, b.spans);
    let (dx, dy, reach) = (ax.center - bx.center, ay.center - by.center, ax.half + bx.half);
    let excess = ((dx * dx + dy * dy).to_bits() - (reach * reach).to_bits()).bitcast::<S::i32s>();
    let steps = SQUARE_STEPS.cast_signed();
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
fn load<S: Simd>(simd: S, rows: &Rows, at: usize) -> StandIns<S> {
    StandIns([columns(simd, &rows[0][at..]), columns(simd, &rows[1][at..])])
}

/// A circle's move writes only its extent, so its stand-in is made from that.
#[inline(always)]
fn or_circles<S: Simd>(simd: S, stand_ins: StandIns<S>, extents: Extents<S>) -> StandIns<S> {
    let Extents { spans: [x, y], are_circles, .. } = extents;
    stand_ins.or_circles(simd, are_circles, [x.center, y.center, x.half])
}
