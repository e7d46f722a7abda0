//! The broad phase for few targets: each shot's box against all of theirs, with SIMD. It has no index to build.

use fearless_simd::prelude::*;

use crate::bullets::cull::{BLOCK, Column, Region, padded};
use crate::math::Vec2;
use crate::math::float::{fast_max, fast_min};
use crate::shape::Aabb;
use crate::util::bits::set_bits;
use crate::util::simd;
use crate::util::simd::dispatch_wide;

/// Maximum number of boxes.
pub(super) const MAX_FEW_TARGETS: usize = 256;

/// A box that overlaps nothing.
pub(super) const NOWHERE: Aabb = Aabb { min: Vec2::splat(f32::NAN), max: Vec2::splat(f32::NAN) };

/// The boxes of a few targets.
#[derive(Debug, Default)]
pub(super) struct FewBoxes {
    /// The boxes, [padded] for a cull.
    padded: Vec<Aabb>,
    /// The same without padding, as a struct of arrays. The rest of the last block is [`NOWHERE`].
    sides: Vec<[Column; 4]>,
}

impl FewBoxes {
    pub(super) fn clear(&mut self) {
        self.padded.clear();
        self.sides.clear();
        self.padded.reserve_exact(MAX_FEW_TARGETS);
        self.sides.reserve_exact(MAX_FEW_TARGETS / BLOCK);
    }

    /// Adds up to a block of boxes. All earlier blocks must be full.
    pub(super) fn extend(&mut self, boxes: &[Aabb]) {
        let mut sides = [[f32::NAN; BLOCK]; 4];
        for (lane, Aabb { min, max }) in (0..BLOCK).zip(boxes) {
            (sides[0][lane], sides[1][lane], sides[2][lane], sides[3][lane]) =
                (min.x, min.y, max.x, max.y);
        }
        self.sides.push(sides);
        self.padded
            .extend(boxes.iter().filter(|it| it.min.all_le(it.max)).map(|&it| padded(it, 0.0)));
    }

    /// The region that the boxes cover, unless there are none.
    pub(super) fn region(&self) -> Option<Region<'_>> {
        let pick =
            |p: Vec2, q: Vec2, one: fn(f32, f32) -> f32| Vec2::new(one(p.x, q.x), one(p.y, q.y));
        let union = |p: Aabb, q: Aabb| Aabb {
            min: pick(p.min, q.min, fast_min),
            max: pick(p.max, q.max, fast_max),
        };
        Some(Region::new(self.padded.iter().copied().reduce(union)?, 0.0).with_parts(&self.padded))
    }

    /// Visits the indices of each shot and each target whose boxes overlap.
    pub(super) fn join(&self, shots: &[Aabb], visit: &mut dyn FnMut(usize, usize)) {
        for (first, sides) in (0..).step_by(BLOCK).zip(&self.sides) {
            let overlaps = &mut [0; BLOCK][..shots.len()];
            dispatch_wide!(simd::level(), simd => find_overlaps(simd, sides, shots, overlaps));
            // A loop over the shots that have any takes fewer mispredicted branches.
            for shot in set_bits(
                overlaps.iter().rev().fold(0, |any, &bits| any << 1 | u64::from(bits != 0)),
            ) {
                set_bits(overlaps[shot]).for_each(|lane| visit(shot, first + lane));
            }
        }
    }
}

/// Sets each shot's bits for a block of targets.
#[inline(always)]
fn find_overlaps<S: Simd>(simd: S, sides: &[Column; 4], shots: &[Aabb], overlaps: &mut [u64]) {
    for at in (0..BLOCK).step_by(S::f32s::LEN) {
        let load = |side: usize| S::f32s::from_slice(simd, &sides[side][at..][..S::f32s::LEN]);
        let [min_x, min_y, max_x, max_y] = [load(0), load(1), load(2), load(3)];
        for (bits, Aabb { min, max }) in overlaps.iter_mut().zip(shots) {
            let overlap = min_x.simd_le(max.x)
                & min_y.simd_le(max.y)
                & max_x.simd_ge(min.x)
                & max_y.simd_ge(min.y);
            *bits |= overlap.to_bitmask() << at;
        }
    }
}
