//! A packed tree of boxes, sixteen to a node, for questions about one place.
//!
//! The leaves hold the objects in the order of a Hilbert curve, and each level above sums up the
//! one below, so there are no links. An object that moves a little stays in its leaf. One that
//! moves far, or is new, goes to a *tail* of leaves, which is sorted again now and then.

mod node;
mod order;
mod search;
mod visit_order;

use fearless_simd::Level;
pub(crate) use node::Item;
use node::{LANES, NOWHERE, Node};
pub(crate) use search::{Found, Question, scan_items};
pub(crate) use visit_order::VisitOrder;

use super::{Extent, Joiner};
use crate::memory::make_room;
use crate::shape::Aabb;

/// Enough for the most ids, and a tail.
const MOST_LEVELS: usize = 7;
/// The tail has room for this share of the objects, and for the unsorted ones.
const TAIL_SHARE: usize = 32;
/// Every search reads the unsorted end of the tail, so it is sorted when it grows longer than this.
const MOST_UNSORTED: usize = 128;
const NO_PLACE: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    /// Where each level starts in `nodes`, from the leaves up to the root.
    levels: [usize; MOST_LEVELS],
    root_level: usize,
    /// For each leaf, where its objects' centres may stray.
    homes: Vec<Aabb>,
    /// For each id, its lane among all the leaves'.
    places: Vec<u32>,
    /// Lanes: where the tail starts, where its unsorted part starts, and the first unused one.
    tail: usize,
    unsorted: usize,
    end: usize,
}

/// What building a tree needs besides the objects.
pub(crate) struct Tools<'a> {
    pub(crate) level: Level,
    pub(crate) extents: &'a [Extent],
    pub(crate) joiner: &'a mut Joiner,
}

impl Tree {
    /// Makes room for the ids below `count`. If that is more than before, it empties the tree and
    /// returns true.
    pub(crate) fn reserve(&mut self, count: usize) -> bool {
        if count <= self.places.len() && !self.nodes.is_empty() {
            return false;
        }
        let mut places = Vec::new();
        make_room(&mut places, count);
        places.resize(places.capacity(), NO_PLACE);
        let leaves = (places.len() + places.len() / TAIL_SHARE + MOST_UNSORTED).div_ceil(LANES) + 1;
        *self = Self { places, homes: vec![NOWHERE; leaves], ..Self::default() };
        let (mut total, mut width) = (leaves, leaves);
        while width > 1 {
            self.root_level += 1;
            self.levels[self.root_level] = total;
            width = width.div_ceil(LANES);
            total += width;
        }
        self.nodes = vec![Node::EMPTY_BRANCH; total];
        self.nodes[..leaves].fill(Node::EMPTY_LEAF);
        true
    }

    /// Replaces all objects.
    pub(crate) fn rebuild(&mut self, tools: &mut Tools<'_>, items: impl Iterator<Item = Item>) {
        self.places.fill(NO_PLACE);
        let count = stage(tools, items);
        self.pack(tools, 0, count);
        self.tail = self.end;
    }

    /// Follows a change to the object with this id, which is gone if there is no `item`. Returns
    /// false if the tree must be rebuilt instead.
    pub(crate) fn update(&mut self, tools: &mut Tools<'_>, id: u32, item: Option<Item>) -> bool {
        let (extent, place) = (tools.extents[id as usize], self.places[id as usize]);
        if place != NO_PLACE {
            let (leaf, lane) = (place as usize / LANES, place as usize % LANES);
            let is_home = self.homes[leaf].min.all_le(extent.center())
                && extent.center().all_le(self.homes[leaf].max);
            if let Some(item) = item.filter(|_| is_home || place as usize >= self.unsorted) {
                self.nodes[leaf].hold(lane, item, extent);
                // A leaf that is left too large does little harm, since its objects stay at home.
                let (bounds, layers) = self.nodes[self.levels[1] + leaf / LANES].get(leaf % LANES);
                let is_covered = bounds.union(self.nodes[leaf].get(lane).0) == bounds;
                if !(is_home && is_covered && layers & item.layer_bit() != 0) {
                    self.refit_above(leaf);
                }
                return true;
            }
            self.nodes[leaf].set(lane, (NOWHERE, Item::NONE.0));
            self.places[id as usize] = NO_PLACE;
            self.refit_above(leaf);
        }
        item.is_none_or(|item| self.append(tools, item))
    }

    fn append(&mut self, tools: &mut Tools<'_>, item: Item) -> bool {
        if self.end == self.homes.len() * LANES {
            return false;
        }
        let place = self.end;
        self.end += 1;
        self.places[item.id() as usize] = place as u32;
        self.nodes[place / LANES].hold(place % LANES, item, tools.extents[item.id() as usize]);
        self.refit_above(place / LANES);
        if self.end - self.unsorted >= MOST_UNSORTED + (self.unsorted - self.tail) / 64 {
            let tags = self.nodes[self.tail / LANES..self.end.div_ceil(LANES)]
                .iter()
                .flat_map(|leaf| leaf.tags);
            let count = stage(tools, tags.map(Item).filter(|&item| item != Item::NONE));
            self.pack(tools, self.tail, count);
        }
        true
    }

    /// Puts the `count` staged items in the lanes from `first` on, in place of all that were there.
    fn pack(&mut self, tools: &mut Tools<'_>, first: usize, count: usize) {
        let (keyed, spare) = tools.joiner.scratch();
        order::sort(tools.level, tools.extents, &mut keyed[..count], spare);
        let mut touched = first / LANES..self.end.max(first + count).div_ceil(LANES);
        let mut groups = keyed[..count].chunks(LANES);
        for leaf in touched.clone() {
            let node = &mut self.nodes[leaf];
            *node = Node::EMPTY_LEAF;
            for (lane, item) in
                groups.next().unwrap_or_default().iter().copied().map(order::item_of).enumerate()
            {
                node.hold(lane, item, tools.extents[item.id() as usize]);
                self.places[item.id() as usize] = (leaf * LANES + lane) as u32;
            }
            let (bounds, _) = self.sum_up(0, leaf).0;
            self.homes[leaf] = bounds.grown_roughly(0.25 * (bounds.max - bounds.min).greater());
        }
        for level in 1..self.root_level {
            touched = touched.start / LANES..touched.end.div_ceil(LANES);
            touched.clone().for_each(|index| _ = self.sum_up(level, index));
        }
        self.end = (first + count).next_multiple_of(LANES);
        self.unsorted = self.end;
    }

    fn refit_above(&mut self, leaf: usize) {
        let (mut level, mut index) = (0, leaf);
        while level < self.root_level && self.sum_up(level, index).1 {
            (level, index) = (level + 1, index / LANES);
        }
    }

    /// Writes a node's summary in its parent. Returns that, and whether it is new.
    #[inline]
    fn sum_up(&mut self, level: usize, index: usize) -> ((Aabb, u32), bool) {
        let summary = self.nodes[self.levels[level] + index].summary(level == 0);
        let parent = &mut self.nodes[self.levels[level + 1] + index / LANES];
        let is_new = parent.get(index % LANES) != summary;
        parent.set(index % LANES, summary);
        (summary, is_new)
    }
}

/// Lists items in the scratch space, and returns their number.
fn stage(tools: &mut Tools<'_>, items: impl Iterator<Item = Item>) -> usize {
    let keyed = tools.joiner.scratch().0;
    items.fold(0, |count, item| {
        keyed[count] = item.0.into();
        count + 1
    })
}
