//! BVH traversal: finds the objects whose measure is within a limit, depth first and the nearest child
//! first.

use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::node::{BvhItem, BvhNode, CHILDREN};
use super::{Bvh, MAX_LEVELS};
use crate::broad_phase::BvhMetric;
use crate::util::bits::set_bits;
use crate::util::simd::dispatch_wide;

/// One query on a BVH.
pub(crate) struct BvhQuery<'a> {
    pub(crate) simd_level: Level,
    pub(crate) metric: BvhMetric,
    /// The layers to search, as bits.
    pub(crate) layers: u32,
    /// Objects whose measure is above this are skipped.
    pub(crate) limit: f32,
    /// Receives the objects that are found, a few at a time. It may lower the limit.
    pub(crate) visit: &'a mut dyn FnMut(&mut [Found], &mut f32),
    /// The number of boxes that have been measured.
    pub(crate) tests: usize,
}

/// An object's id and its measure.
pub(crate) type Found = (u32, f32);

/// Objects that have been found but not yet visited. Visiting many at once lets their cache misses
/// overlap.
struct FoundBatch {
    found: [Found; 3 * CHILDREN],
    len: usize,
}

impl FoundBatch {
    const EMPTY: Self = Self { found: [(0, 0.0); _], len: 0 };

    #[inline(always)]
    fn open_leaf<S: Simd>(&mut self, simd: S, leaf: &BvhNode, query: &mut BvhQuery<'_>) {
        query.tests += CHILDREN;
        let (measures, within) = leaf.measure(simd, &query.metric, query.limit);
        for lane in set_bits(within).map(|lane| lane % CHILDREN) {
            let item = BvhItem(leaf.tags[lane]);
            self.found[self.len] = (item.id(), measures[lane]);
            self.len += usize::from(item.layer_bit() & query.layers != 0);
        }
        if query.metric.has_order() || self.len > 2 * CHILDREN {
            self.flush(query);
        }
    }

    #[inline(always)]
    fn flush(&mut self, query: &mut BvhQuery<'_>) {
        if self.len > 0 {
            (query.visit)(&mut self.found[..std::mem::take(&mut self.len)], &mut query.limit);
        }
    }
}

/// A node on the traversal stack.
#[derive(Clone, Copy, Default)]
struct StackEntry {
    measure: f32,
    /// The node's index within its level, above three bits for the level.
    node: u32,
}

impl Bvh {
    #[inline]
    pub(crate) fn search(&self, query: &mut BvhQuery<'_>) {
        if let Some(grid) = self.occupancy()
            && query.metric.reach(query.limit).is_some_and(|reach| !grid.may_touch(reach))
        {
            return;
        }
        dispatch_wide!(query.simd_level, simd => self.descend(simd, query));
    }

    #[inline(always)]
    fn descend<S: Simd>(&self, simd: S, query: &mut BvhQuery<'_>) {
        let mut stack = [StackEntry::default(); CHILDREN * (MAX_LEVELS - 1)];
        stack[0].node = self.root_level as u32;
        let (mut len, mut batch) = (1, FoundBatch::EMPTY);
        while len > 0 {
            len -= 1;
            let (level, index) = (stack[len].node as usize % 8, stack[len].node as usize / 8);
            if stack[len].measure > query.limit {
                continue;
            }
            let node = &self.nodes[self.levels[level] + index];
            if level == 0 {
                batch.open_leaf(simd, node, query);
                continue;
            }
            query.tests += CHILDREN;
            let (measures, within) = node.measure(simd, &query.metric, query.limit);
            let siblings = len;
            for lane in set_bits(within)
                .map(|lane| lane % CHILDREN)
                .filter(|&lane| node.tags[lane] & query.layers != 0)
            {
                let (measure, mut slot) = (measures[lane], len);
                while query.metric.has_order()
                    && slot > siblings
                    && stack[slot - 1].measure < measure
                {
                    stack[slot] = stack[slot - 1];
                    slot -= 1;
                }
                stack[slot] = StackEntry {
                    measure,
                    node: ((index * CHILDREN + lane) * 8 + level - 1) as u32,
                };
                len += 1;
                if level == 1 {
                    self.nodes[index * CHILDREN + lane].prefetch();
                }
            }
        }
        batch.flush(query);
    }
}
