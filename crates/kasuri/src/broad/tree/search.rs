//! Finding the objects that a ruler puts within a limit, the nearest first.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::node::{Item, LANES, Node};
use super::{MOST_LEVELS, Tree};
use crate::broad::{Extent, Ruler};
use crate::math::bits::ones;

/// One search.
pub(crate) struct Question<'a> {
    pub(crate) level: Level,
    pub(crate) ruler: Ruler,
    /// The layers to look at, as bits.
    pub(crate) layers: u32,
    /// Objects that measure more than this are passed over.
    pub(crate) limit: f32,
    /// Is given the objects that are found, a few at a time, and may lower the limit.
    pub(crate) visit: &'a mut dyn FnMut(&mut [Found], &mut f32),
    /// How many boxes have been measured.
    pub(crate) tests: usize,
}

/// An object's id and its measure.
pub(crate) type Found = (u32, f32);

/// Objects that wait to be visited. Visiting many at once lets their cache misses overlap.
struct Batch {
    found: [Found; 3 * LANES],
    len: usize,
}

impl Batch {
    const EMPTY: Self = Self { found: [(0, 0.0); _], len: 0 };

    #[inline(always)]
    fn open_leaf<S: Simd>(&mut self, simd: S, leaf: &Node, question: &mut Question<'_>) {
        question.tests += LANES;
        let (measures, within) = leaf.measure(simd, &question.ruler, question.limit);
        for lane in ones(within).map(|lane| lane % LANES) {
            let item = Item(leaf.tags[lane]);
            self.found[self.len] = (item.id(), measures[lane]);
            self.len += usize::from(item.layer_bit() & question.layers != 0);
        }
        if question.ruler.has_order() || self.len > 2 * LANES {
            self.hand_on(question);
        }
    }

    #[inline(always)]
    fn hand_on(&mut self, question: &mut Question<'_>) {
        if self.len > 0 {
            (question.visit)(&mut self.found[..std::mem::take(&mut self.len)], &mut question.limit);
        }
    }
}

/// A node that waits to be opened.
#[derive(Clone, Copy, Default)]
struct Waiting {
    measure: f32,
    /// Its index in its level, above three bits for the level.
    node: u32,
}

impl Tree {
    pub(crate) fn search(&self, question: &mut Question<'_>) {
        dispatch!(question.level, simd => self.descend(simd, question));
    }

    #[inline(always)]
    fn descend<S: Simd>(&self, simd: S, question: &mut Question<'_>) {
        let mut stack = [Waiting::default(); LANES * (MOST_LEVELS - 1)];
        stack[0].node = self.root_level as u32;
        let (mut len, mut batch) = (1, Batch::EMPTY);
        while len > 0 {
            len -= 1;
            let (level, index) = (stack[len].node as usize % 8, stack[len].node as usize / 8);
            if stack[len].measure > question.limit {
                continue;
            }
            let node = &self.nodes[self.levels[level] + index];
            if level == 0 {
                batch.open_leaf(simd, node, question);
                continue;
            }
            question.tests += LANES;
            let (measures, within) = node.measure(simd, &question.ruler, question.limit);
            let siblings = len;
            for lane in ones(within)
                .map(|lane| lane % LANES)
                .filter(|&lane| node.tags[lane] & question.layers != 0)
            {
                let (measure, mut place) = (measures[lane], len);
                while question.ruler.has_order()
                    && place > siblings
                    && stack[place - 1].measure < measure
                {
                    stack[place] = stack[place - 1];
                    place -= 1;
                }
                stack[place] =
                    Waiting { measure, node: ((index * LANES + lane) * 8 + level - 1) as u32 };
                len += 1;
                if level == 1 {
                    self.nodes[index * LANES + lane].fetch();
                }
            }
        }
        batch.hand_on(question);
    }
}

/// The same search with no tree, by looking at every item.
pub(crate) fn scan_items(
    extents: &[Extent],
    items: impl Iterator<Item = Item>,
    question: &mut Question<'_>,
) {
    let (mut leaf, mut len, layers) = (Node::EMPTY_LEAF, 0, question.layers);
    let mut batch = Batch::EMPTY;
    let mut open =
        |leaf: &Node| dispatch!(question.level, simd => batch.open_leaf(simd, leaf, question));
    items.filter(|item| item.layer_bit() & layers != 0).for_each(|item| {
        leaf.hold(len, item, extents[item.id() as usize]);
        len = (len + 1) % LANES;
        if len == 0 {
            open(&leaf);
        }
    });
    leaf.tags[len..].fill(Item::NONE.0);
    open(&leaf);
    batch.hand_on(question);
}
