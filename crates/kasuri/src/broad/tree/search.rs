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
    /// Is given each object's id, and may lower the limit.
    pub(crate) visit: &'a mut dyn FnMut(u32, &mut f32),
    /// How many boxes have been measured.
    pub(crate) tests: usize,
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
        let mut len = 1;
        while len > 0 {
            len -= 1;
            let (level, index) = (stack[len].node as usize % 8, stack[len].node as usize / 8);
            if stack[len].measure > question.limit {
                continue;
            }
            let node = &self.nodes[self.levels[level] + index];
            if level == 0 {
                open_leaf(simd, node, question);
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
            }
        }
    }
}

#[inline(always)]
fn open_leaf<S: Simd>(simd: S, leaf: &Node, question: &mut Question<'_>) {
    question.tests += LANES;
    let (measures, within) = leaf.measure(simd, &question.ruler, question.limit);
    for lane in ones(within).map(|lane| lane % LANES) {
        let item = Item(leaf.tags[lane]);
        if item.layer_bit() & question.layers != 0 && measures[lane] <= question.limit {
            (question.visit)(item.id(), &mut question.limit);
        }
    }
}

/// The same search with no tree, by looking at every item.
pub(crate) fn scan_items(
    extents: &[Extent],
    items: impl Iterator<Item = Item>,
    question: &mut Question<'_>,
) {
    let (mut leaf, mut len, layers) = (Node::EMPTY_LEAF, 0, question.layers);
    let mut open = |leaf: &Node| dispatch!(question.level, simd => open_leaf(simd, leaf, question));
    items.filter(|item| item.layer_bit() & layers != 0).for_each(|item| {
        leaf.hold(len, item, extents[item.id() as usize]);
        len = (len + 1) % LANES;
        if len == 0 {
            open(&leaf);
        }
    });
    leaf.tags[len..].fill(Item::NONE.0);
    open(&leaf);
}
