//! Visiting the results of a BVH query in an order that does not depend on the BVH.
//!
//! A tree's shape depends on its history, and a clone or a restore builds a new one. Most queries
//! end in a minimum or a sort with a unique key, so the order of their visits does not matter. The
//! others ask for [`VisitOrder::ById`].

use super::{BvhQuery, Found};

/// Capacity of the sort buffer. It is on the stack, so more results take more traversals.
const SORT_CAPACITY: usize = 128;
/// How many of the lowest ids a full buffer keeps.
const KEPT: usize = 96;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum VisitOrder {
    /// Roughly nearest first, and otherwise as the tree happens to hold the objects.
    Any,
    ById,
}

impl BvhQuery<'_> {
    /// Runs `traverse` on this query, so that its visits come in the given order.
    #[inline]
    pub(crate) fn run(&mut self, order: VisitOrder, traverse: &dyn Fn(&mut BvhQuery<'_>)) {
        match order {
            VisitOrder::Any => traverse(self),
            VisitOrder::ById => self.run_by_id(traverse),
        }
    }

    fn run_by_id(&mut self, traverse: &dyn Fn(&mut BvhQuery<'_>)) {
        let (mut buffer, mut first_id) = ([(0, 0.0); SORT_CAPACITY], 0);
        while first_id < u32::MAX && self.limit >= 0.0 {
            let (mut ids, mut len) = (first_id..u32::MAX, 0);
            let collect = &mut |batch: &mut [Found], _: &mut f32| {
                for &mut found in batch {
                    if len == SORT_CAPACITY {
                        ids.end = buffer.select_nth_unstable_by_key(KEPT, |found| found.0).1.0;
                        len = KEPT;
                    }
                    buffer[len] = found;
                    len += usize::from(ids.contains(&found.0));
                }
            };
            let mut collector = BvhQuery { visit: collect, ..*self };
            traverse(&mut collector);
            self.tests = collector.tests;
            buffer[..len].sort_unstable_by_key(|found| found.0);
            (self.visit)(&mut buffer[..len], &mut self.limit);
            first_id = ids.end;
        }
    }
}
