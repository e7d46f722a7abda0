use fearless_simd::prelude::*;

use crate::broad_phase::{BvhMetric, PackedAabb};
use crate::math::Vec2;
use crate::math::float::{fast_max, fast_min};
use crate::shape::Aabb;
use crate::util::buffers::prefetch;

/// The number of children of a node.
pub(super) const CHILDREN: usize = 16;

/// An object: its id, and a layer from 0 to 31.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BvhItem(pub(super) u32);

impl BvhItem {
    pub(super) const NONE: Self = Self(u32::MAX);

    #[inline]
    pub(crate) fn new(id: u32, layer: u32) -> Self {
        debug_assert!(id < 1 << 24 && layer < 32);
        Self(id << 8 | layer)
    }

    #[inline]
    pub(super) fn id(self) -> u32 {
        self.0 >> 8
    }

    /// `1 << layer`, or 0 for no item.
    #[inline]
    pub(super) fn layer_bit(self) -> u32 {
        u32::from(self != Self::NONE) << (self.0 % 32)
    }
}

/// Sixteen boxes as a struct of arrays. In a leaf, each tag is a [`BvhItem`]. In a branch, it is the
/// mask of the layers below.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct BvhNode {
    pub(super) sides: [[f32; CHILDREN]; 4],
    pub(super) tags: [u32; CHILDREN],
}

pub(super) const NOWHERE: Aabb =
    Aabb { min: Vec2::splat(f32::INFINITY), max: Vec2::splat(f32::NEG_INFINITY) };

impl BvhNode {
    pub(super) const EMPTY_BRANCH: Self = Self::empty(0);
    pub(super) const EMPTY_LEAF: Self = Self::empty(BvhItem::NONE.0);

    const fn empty(tag: u32) -> Self {
        let (min, max) = ([NOWHERE.min.x; CHILDREN], [NOWHERE.max.x; CHILDREN]);
        Self { sides: [min, min, max, max], tags: [tag; CHILDREN] }
    }

    #[inline]
    pub(super) fn get(&self, lane: usize) -> (Aabb, u32) {
        let [min_x, min_y, max_x, max_y] = &self.sides;
        (Aabb::new([min_x[lane], min_y[lane]], [max_x[lane], max_y[lane]]), self.tags[lane])
    }

    #[inline]
    pub(super) fn set(&mut self, lane: usize, (Aabb { min, max }, tag): (Aabb, u32)) {
        let [min_x, min_y, max_x, max_y] = &mut self.sides;
        (min_x[lane], min_y[lane], max_x[lane], max_y[lane]) = (min.x, min.y, max.x, max.y);
        self.tags[lane] = tag;
    }

    #[inline]
    pub(super) fn hold(&mut self, lane: usize, item: BvhItem, packed: PackedAabb) {
        let (min, max) = packed.corners();
        self.set(lane, (BvhMetric::padded(Aabb { min, max }), item.0));
    }

    /// Starts to load the node into the cache.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch(
            self.sides.iter().map(|side| side[0].to_bits()).chain([self.tags[0]]).map(u64::from),
        );
    }

    /// The node's bounds and layer mask, as its parent stores them.
    #[inline]
    pub(super) fn summary(&self, is_leaf: bool) -> (Aabb, u32) {
        // Folding halves onto each other lets the compiler use SIMD.
        let fold = |side: usize, pick: fn(f32, f32) -> f32| {
            let all = &self.sides[side];
            let four: [f32; 4] = std::array::from_fn(|i| {
                pick(pick(all[i], all[i + 4]), pick(all[i + 8], all[i + 12]))
            });
            pick(pick(four[0], four[2]), pick(four[1], four[3]))
        };
        let layers = self
            .tags
            .iter()
            .fold(0, |all, &tag| all | if is_leaf { BvhItem(tag).layer_bit() } else { tag });
        (
            Aabb::new(
                [fold(0, fast_min), fold(1, fast_min)],
                [fold(2, fast_max), fold(3, fast_max)],
            ),
            layers,
        )
    }

    /// The measure of each box, and a bit for each that is within `limit`.
    #[inline(always)]
    pub(super) fn measure<S: Simd>(
        &self,
        simd: S,
        metric: &BvhMetric,
        limit: f32,
    ) -> ([f32; CHILDREN], u64) {
        let lanes = S::f32s::LEN;
        let (mut measures, mut within) = ([0.0; CHILDREN], 0);
        for at in (0..CHILDREN).step_by(lanes) {
            let side = |side: usize| S::f32s::from_slice(simd, &self.sides[side][at..at + lanes]);
            let measured = metric.measure(simd, [side(0), side(1), side(2), side(3)]);
            measured.store_slice(&mut measures[at..at + lanes]);
            within |= measured.simd_le(limit).to_bitmask() << at;
        }
        (measures, within)
    }
}
