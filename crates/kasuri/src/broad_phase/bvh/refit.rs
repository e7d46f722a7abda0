//! Refits a whole tree with SIMD, after most objects have moved. This is several times as fast as sorting them again.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::node::{BvhItem, BvhNode, CHILDREN, NOWHERE};
use super::{BuildContext, Bvh, NO_SLOT};
use crate::broad_phase::{AabbLanes, BvhMetric, PackedAabb};
use crate::math::Vec2;
use crate::shape::Aabb;

/// A leaf's fat bounds exceed its bounds at the last sort by this fraction of their longer side.
const FAT_MARGIN: f32 = 0.25;
/// This number of leaves may grow without limit before the tree is sorted again, as when an object respawns far away.
const MAX_STRETCHED: f32 = 16.0;

impl Bvh {
    /// Makes the tree hold exactly the items that `item` gives for the ids below `count`, but leaves their boxes to
    /// [`refit_all`](Self::refit_all). Returns false if it must be rebuilt instead.
    pub(crate) fn match_items(
        &mut self,
        context: &mut BuildContext<'_>,
        count: usize,
        item: impl Fn(u32) -> Option<BvhItem>,
    ) -> bool {
        self.slots[count..].iter().all(|&slot| slot == NO_SLOT)
            && (0..count).all(|id| {
                let wanted = item(id as u32);
                let slot =
                    Some(self.slots[id]).filter(|&slot| slot != NO_SLOT).map(|slot| slot as usize);
                let held =
                    slot.map(|slot| BvhItem(self.nodes[slot / CHILDREN].tags[slot % CHILDREN]));
                held == wanted || self.update_nodes(context, id as u32, wanted)
            })
    }

    /// Updates the boxes of all objects. Returns false if the leaves have grown so much that the tree should be rebuilt.
    pub(crate) fn refit_all(&mut self, context: &BuildContext<'_>) -> bool {
        let leaves = self.end.div_ceil(CHILDREN);
        let growth = self.refit_leaves(context, 0..leaves, false);
        self.forget_occupancy();
        growth <= leaves as f32
    }

    /// Refits some leaves and their ancestors. Unless the leaves `are_new`, their fat bounds keep their size. Returns the
    /// sum of their areas, each relative to that of its fat bounds.
    pub(super) fn refit_leaves(
        &mut self,
        context: &BuildContext<'_>,
        mut touched: Range<usize>,
        are_new: bool,
    ) -> f32 {
        let (leaves, branches) = self.nodes.split_at_mut(self.levels[1]);
        let (max_growth, mut growth) = (1.0 + touched.len() as f32 / MAX_STRETCHED, 0.0);
        dispatch!(context.simd_level, simd => for leaf in touched.clone() {
            let (bounds, layers) = refit_leaf(simd, context.aabbs, &mut leaves[leaf]);
            branches[leaf / CHILDREN].set(leaf % CHILDREN, (bounds, layers));
            let fat = &mut self.fat_bounds[leaf];
            if are_new || layers == 0 {
                *fat = bounds.grown_inexact(FAT_MARGIN * (bounds.max - bounds.min).max_element());
            } else {
                // An overflow leaf that is not yet sorted has no fat bounds.
                let size = (fat.max - fat.min).max(Vec2::ZERO);
                let ratio = (bounds.max - bounds.min).sum() / size.sum();
                growth += (ratio * ratio).min(max_growth);
                let center = (bounds.min + bounds.max) * 0.5;
                *fat = Aabb { min: center - size * 0.5, max: center + size * 0.5 };
            }
        });
        for level in 1..self.root_level {
            touched = touched.start / CHILDREN..touched.end.div_ceil(CHILDREN);
            touched.clone().for_each(|index| _ = self.refit(level, index));
        }
        growth
    }
}

/// Reads the boxes of a leaf's items, and returns its [summary](BvhNode::summary).
#[inline(always)]
fn refit_leaf<S: Simd>(simd: S, aabbs: &[PackedAabb], leaf: &mut BvhNode) -> (Aabb, u32) {
    let (lanes, vacant) = (S::f32s::LEN, PackedAabb::default());
    let [min, max] = [NOWHERE.min.x, NOWHERE.max.x];
    let nowhere = [S::f32s::splat(simd, min), S::f32s::splat(simd, max)];
    let (mut bounds, tags) = ([nowhere; 2], leaf.tags);
    for at in (0..CHILDREN).step_by(lanes) {
        let is_vacant = S::u32s::from_slice(simd, &tags[at..at + lanes]).simd_eq(BvhItem::NONE.0);
        let boxes = AabbLanes::gather(
            simd,
            #[inline(always)]
            |lane| aabbs.get(BvhItem(tags[at + lane]).id() as usize).unwrap_or(&vacant),
        );
        for (axis, [low, high]) in BvhMetric::padded_lanes(boxes).into_iter().enumerate() {
            let (low, high) =
                (is_vacant.select(nowhere[0], low), is_vacant.select(nowhere[1], high));
            low.store_slice(&mut leaf.sides[axis][at..at + lanes]);
            high.store_slice(&mut leaf.sides[2 + axis][at..at + lanes]);
            bounds[axis] = [bounds[axis][0].min(low), bounds[axis][1].max(high)];
        }
    }
    let [[left, right], [low, high]] = bounds;
    let layers = tags.iter().fold(0, |all, &tag| all | BvhItem(tag).layer_bit());
    (
        Aabb::new([left.reduce_min(), low.reduce_min()], [right.reduce_max(), high.reduce_max()]),
        layers,
    )
}
