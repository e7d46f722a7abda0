//! A bounding volume hierarchy (BVH) with 16 children in each node, for spatial queries.
//!
//! It is a packed Hilbert R-tree: the leaves hold the objects in the order of a Hilbert curve, and each
//! level bounds the one below. So it has no pointers, and a node is tested with a few SIMD operations.
//!
//! An object that stays within its leaf's fat bounds is refitted in place. One that moves further, or
//! is new, goes to *overflow* leaves at the end, which are sorted again from time to time. When those
//! are full, the tree is rebuilt. If most objects have moved, the whole tree is [refitted](refit), and it is rebuilt only
//! once its leaves have grown too large.
//!
//! A small tree also has an [`OccupancyGrid`], so that a query in open space reads no node.
//!
//! A dynamic binary tree with rotations is the usual method. It costs a reinsertion for each move,
//! which does not suit frames in which everything moves.

mod hilbert;
pub(super) mod metric;
mod node;
mod refit;
mod traverse;
mod visit_order;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::Level;

pub(crate) use node::BvhItem;
use node::{BvhNode, CHILDREN, NOWHERE};
pub(crate) use traverse::{BvhQuery, Found};
pub(crate) use visit_order::VisitOrder;

use super::{GridPairFinder, OccupancyGrid, PackedAabb};
use crate::math::Vec2;
use crate::shape::Aabb;
use crate::util::buffers::reserve_total;

/// Maximum number of levels, which is enough for the maximum number of ids and the overflow.
const MAX_LEVELS: usize = 7;
/// The overflow has a slot for one in this number of objects, besides the unsorted ones.
const OVERFLOW_DIVISOR: usize = 32;
/// Every query reads the unsorted end of the overflow, so that is sorted when it reaches this length
/// plus 1/64 of the sorted part.
const MAX_UNSORTED: usize = 128;
/// With more objects than this, too many cells of an occupancy grid would be marked.
const MAX_OCCUPANTS: usize = 512;
/// A tree with room for more ids than this reserves no occupancy grid, since it rarely holds few objects.
const MAX_IDS_WITH_GRID: usize = 16 * MAX_OCCUPANTS;
/// Marking this number of objects in an occupancy grid takes as long as the grid saves in one query.
const OCCUPANTS_PER_QUERY: usize = 8;
const NO_SLOT: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(crate) struct Bvh {
    nodes: Vec<BvhNode>,
    /// The index in `nodes` at which each level starts, from the leaves up to the root.
    levels: [usize; MAX_LEVELS],
    root_level: usize,
    /// For each leaf, the region within which its objects' centres may move.
    fat_bounds: Vec<Aabb>,
    /// For each id, its slot among the lanes of all leaves.
    slots: Vec<u32>,
    /// The slots at which the overflow starts, at which its unsorted part starts, and at which it ends.
    overflow: usize,
    unsorted: usize,
    end: usize,
    /// At most one grid. Its memory is reserved with the nodes', so that a query can make it without allocating.
    occupancy: Vec<OnceLock<Option<OccupancyGrid>>>,
    /// The number of queries that have found no grid.
    unfiltered: AtomicUsize,
    /// The number of updates since the grid was made. Each leaves its old marks behind.
    updates: usize,
}

/// The inputs and the scratch memory for building a tree.
pub(crate) struct BuildContext<'a> {
    pub(crate) simd_level: Level,
    pub(crate) aabbs: &'a [PackedAabb],
    pub(crate) grid_search: &'a mut GridPairFinder,
}

impl Bvh {
    /// Reserves memory for the ids below `count`. If the tree has to grow, it is emptied and this
    /// returns true.
    pub(crate) fn reserve(&mut self, count: usize) -> bool {
        if count <= self.slots.len() && !self.nodes.is_empty() {
            return false;
        }
        let mut slots = Vec::new();
        reserve_total(&mut slots, count);
        slots.resize(slots.capacity(), NO_SLOT);
        let leaves =
            (slots.len() + slots.len() / OVERFLOW_DIVISOR + MAX_UNSORTED).div_ceil(CHILDREN) + 1;
        let occupancy = (count <= MAX_IDS_WITH_GRID).then(OnceLock::new).into_iter().collect();
        *self = Self { slots, occupancy, fat_bounds: vec![NOWHERE; leaves], ..Self::default() };
        let (mut total, mut width) = (leaves, leaves);
        while width > 1 {
            self.root_level += 1;
            self.levels[self.root_level] = total;
            width = width.div_ceil(CHILDREN);
            total += width;
        }
        self.nodes = vec![BvhNode::EMPTY_BRANCH; total];
        self.nodes[..leaves].fill(BvhNode::EMPTY_LEAF);
        true
    }

    /// Replaces all objects.
    pub(crate) fn rebuild(
        &mut self,
        context: &mut BuildContext<'_>,
        items: impl Iterator<Item = BvhItem>,
    ) {
        self.slots.fill(NO_SLOT);
        let count = stage(context, items);
        self.pack(context, 0, count);
        self.overflow = self.end;
        self.forget_occupancy();
    }

    fn forget_occupancy(&mut self) {
        self.occupancy.iter_mut().for_each(|grid| _ = grid.take());
        (self.updates, *self.unfiltered.get_mut()) = (0, 0);
    }

    /// The occupancy grid. It is made once enough queries have asked for it.
    #[inline]
    fn occupancy(&self) -> Option<&OccupancyGrid> {
        let grid = self.occupancy.first()?;
        if grid.get().is_none() {
            if self.end > MAX_OCCUPANTS {
                return None;
            }
            // Threads may lose each other's counts, which only delays the grid.
            let asked = self.unfiltered.load(Ordering::Relaxed);
            self.unfiltered.store(asked + 1, Ordering::Relaxed);
            if asked < self.end / OCCUPANTS_PER_QUERY {
                return None;
            }
        }
        grid.get_or_init(|| self.mark_all()).as_ref()
    }

    #[cold]
    fn mark_all(&self) -> Option<OccupancyGrid> {
        let slots = (0..self.end).map(|slot| (&self.nodes[slot / CHILDREN], slot % CHILDREN));
        let held = slots.filter(|(leaf, lane)| leaf.tags[*lane] != BvhItem::NONE.0);
        let boxes = held.map(|(leaf, lane)| leaf.get(lane).0);
        let Aabb { min, max } = boxes.clone().reduce(Aabb::union).filter(Aabb::is_valid)?;
        let (sum, count) =
            boxes.clone().fold((0.0, 0.0), |(sum, count), it| (sum + it.size().sum(), count + 2.0));
        // In a long, narrow level, the grid repeats along the length.
        let width = (max.x - min.x).min(max.y - min.y) / OccupancyGrid::SIDE as f32;
        let mut grid = OccupancyGrid::new(min, Vec2::splat(width.max(sum / count)));
        boxes.for_each(|it| grid.mark(it));
        Some(grid)
    }

    /// Updates the object with this id, or removes it if there is no `item`. Returns false if the tree
    /// must be rebuilt instead.
    pub(crate) fn update(
        &mut self,
        context: &mut BuildContext<'_>,
        id: u32,
        item: Option<BvhItem>,
    ) -> bool {
        let is_updated = self.update_nodes(context, id, item);
        let grid = self.occupancy.first_mut().and_then(|grid| grid.get_mut()?.as_mut());
        if let Some(grid) = grid.filter(|_| is_updated && item.is_some()) {
            let slot = self.slots[id as usize] as usize;
            grid.mark(self.nodes[slot / CHILDREN].get(slot % CHILDREN).0);
            self.updates += 1;
            if self.updates > 2 * self.end {
                self.forget_occupancy();
            }
        }
        is_updated
    }

    #[inline]
    fn update_nodes(
        &mut self,
        context: &mut BuildContext<'_>,
        id: u32,
        item: Option<BvhItem>,
    ) -> bool {
        let (packed, slot) = (context.aabbs[id as usize], self.slots[id as usize]);
        if slot != NO_SLOT {
            let (leaf, lane) = (slot as usize / CHILDREN, slot as usize % CHILDREN);
            let is_in_fat_bounds = self.fat_bounds[leaf].min.all_le(packed.center())
                && packed.center().all_le(self.fat_bounds[leaf].max);
            if let Some(item) = item.filter(|_| is_in_fat_bounds || slot as usize >= self.unsorted)
            {
                self.nodes[leaf].hold(lane, item, packed);
                // A leaf that stays too large does little harm, since its objects are within its fat
                // bounds.
                let (bounds, layers) =
                    self.nodes[self.levels[1] + leaf / CHILDREN].get(leaf % CHILDREN);
                let is_covered = bounds.union(self.nodes[leaf].get(lane).0) == bounds;
                if !(is_in_fat_bounds && is_covered && layers & item.layer_bit() != 0) {
                    self.refit_above(leaf);
                }
                return true;
            }
            self.nodes[leaf].set(lane, (NOWHERE, BvhItem::NONE.0));
            self.slots[id as usize] = NO_SLOT;
            self.refit_above(leaf);
        }
        item.is_none_or(|item| self.append(context, item))
    }

    fn append(&mut self, context: &mut BuildContext<'_>, item: BvhItem) -> bool {
        if self.end == self.fat_bounds.len() * CHILDREN {
            return false;
        }
        let slot = self.end;
        self.end += 1;
        self.slots[item.id() as usize] = slot as u32;
        self.nodes[slot / CHILDREN].hold(slot % CHILDREN, item, context.aabbs[item.id() as usize]);
        self.refit_above(slot / CHILDREN);
        if self.end - self.unsorted >= MAX_UNSORTED + (self.unsorted - self.overflow) / 64 {
            let tags = self.nodes[self.overflow / CHILDREN..self.end.div_ceil(CHILDREN)]
                .iter()
                .flat_map(|leaf| leaf.tags);
            let count = stage(context, tags.map(BvhItem).filter(|&item| item != BvhItem::NONE));
            self.pack(context, self.overflow, count);
        }
        true
    }

    /// Puts the `count` staged items into the slots from `first` on, and removes all that were there.
    fn pack(&mut self, context: &mut BuildContext<'_>, first: usize, count: usize) {
        let (keyed, spare) = context.grid_search.scratch();
        hilbert::sort(context.simd_level, context.aabbs, &mut keyed[..count], spare);
        let touched = first / CHILDREN..self.end.max(first + count).div_ceil(CHILDREN);
        let mut groups = keyed[..count].chunks(CHILDREN);
        for leaf in touched.clone() {
            let tags = &mut self.nodes[leaf].tags;
            tags.fill(BvhItem::NONE.0);
            let items = groups.next().unwrap_or_default().iter().copied().map(hilbert::item_of);
            for ((tag, item), slot) in tags.iter_mut().zip(items).zip(leaf * CHILDREN..) {
                (*tag, self.slots[item.id() as usize]) = (item.0, slot as u32);
            }
        }
        self.refit_leaves(context, touched, true);
        self.end = (first + count).next_multiple_of(CHILDREN);
        self.unsorted = self.end;
    }

    fn refit_above(&mut self, leaf: usize) {
        let (mut level, mut index) = (0, leaf);
        while level < self.root_level && self.refit(level, index).1 {
            (level, index) = (level + 1, index / CHILDREN);
        }
    }

    /// Writes a node's bounds and layers into its parent. Returns them, and whether they have changed.
    #[inline]
    fn refit(&mut self, level: usize, index: usize) -> ((Aabb, u32), bool) {
        let summary = self.nodes[self.levels[level] + index].summary(level == 0);
        let parent = &mut self.nodes[self.levels[level + 1] + index / CHILDREN];
        let is_new = parent.get(index % CHILDREN) != summary;
        parent.set(index % CHILDREN, summary);
        (summary, is_new)
    }
}

/// Copies items to the scratch memory, and returns their number.
fn stage(context: &mut BuildContext<'_>, items: impl Iterator<Item = BvhItem>) -> usize {
    let keyed = context.grid_search.scratch().0;
    items.fold(0, |count, item| {
        keyed[count] = item.0.into();
        count + 1
    })
}
