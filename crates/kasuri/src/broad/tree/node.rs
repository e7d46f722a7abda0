use fearless_simd::prelude::*;

use crate::broad::{Extent, Ruler};
use crate::math::Vec2;
use crate::math::order::{greater, lesser};
use crate::memory::fetch;
use crate::shape::Aabb;

/// How many children a node has.
pub(super) const LANES: usize = 16;

/// An object: its id, and a layer from 0 to 31.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Item(pub(super) u32);

impl Item {
    pub(super) const NONE: Self = Self(u32::MAX);

    #[inline]
    pub(crate) fn new(id: u32, layer: u32) -> Self {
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

/// Sixteen boxes side by side. In a leaf each has an [`Item`] as its tag; above, the layers below it.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Node {
    sides: [[f32; LANES]; 4],
    pub(super) tags: [u32; LANES],
}

pub(super) const NOWHERE: Aabb =
    Aabb { min: Vec2::splat(f32::INFINITY), max: Vec2::splat(f32::NEG_INFINITY) };

impl Node {
    pub(super) const EMPTY_BRANCH: Self = Self::empty(0);
    pub(super) const EMPTY_LEAF: Self = Self::empty(Item::NONE.0);

    const fn empty(tag: u32) -> Self {
        let (min, max) = ([NOWHERE.min.x; LANES], [NOWHERE.max.x; LANES]);
        Self { sides: [min, min, max, max], tags: [tag; LANES] }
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
    pub(super) fn hold(&mut self, lane: usize, item: Item, extent: Extent) {
        let (min, max) = extent.corners();
        self.set(lane, (Ruler::padded(Aabb { min, max }), item.0));
    }

    /// Starts to bring the node into the cache.
    #[inline(always)]
    pub(super) fn fetch(&self) {
        fetch(self.sides.iter().map(|side| side[0].to_bits()).chain([self.tags[0]]).map(u64::from));
    }

    /// What the node's parent says of it.
    #[inline]
    pub(super) fn summary(&self, is_leaf: bool) -> (Aabb, u32) {
        // Folding halves onto each other keeps the work in vectors.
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
            .fold(0, |all, &tag| all | if is_leaf { Item(tag).layer_bit() } else { tag });
        (
            Aabb::new([fold(0, lesser), fold(1, lesser)], [fold(2, greater), fold(3, greater)]),
            layers,
        )
    }

    /// Each box's measure, and a bit for each that is within `limit`.
    #[inline(always)]
    pub(super) fn measure<S: Simd>(
        &self,
        simd: S,
        ruler: &Ruler,
        limit: f32,
    ) -> ([f32; LANES], u64) {
        let lanes = S::f32s::LEN;
        let (mut measures, mut within) = ([0.0; LANES], 0);
        for at in (0..LANES).step_by(lanes) {
            let side = |side: usize| S::f32s::from_slice(simd, &self.sides[side][at..at + lanes]);
            let measured = ruler.measure(simd, [side(0), side(1), side(2), side(3)]);
            measured.store_slice(&mut measures[at..at + lanes]);
            within |= measured.simd_le(limit).to_bitmask() << at;
        }
        (measures, within)
    }
}
