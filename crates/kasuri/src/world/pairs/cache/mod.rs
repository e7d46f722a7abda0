//! What a search keeps for the next: grids of the colliders that hardly move, and their sorted pairs.
//!
//! These *members* are not searched again. The other colliders query their grids, and the new pairs are merged in. The
//! cache serves one of two kinds of world at a time:
//!
//! | Module | Members | Their boxes | Their pairs |
//! |---|---|---|---|
//! | [`resting`] | the *static* colliders, which have stopped changing | exact | known to touch |
//! | [`slow`] | the *anchored* colliders, which drift | fat | candidates, tested in every frame |
//!
//! The user marks no collider as static, as most engines require. The cache never changes a result, so its rules only
//! weigh one cost against another.

mod drift;
mod resting;
mod slow;

use fearless_simd::Level;

use drift::DriftProbe;

use super::active_list::ActiveList;
use super::output::CachedPairs;
use crate::broad_phase::{GridPairFinder, IdPair, PackedAabb, StaticGrids};
use crate::util::bits::IdSet;
use crate::util::buffers::{grow_scratch, reserve_total};
use crate::world::Pair;
use crate::world::layer_groups::LayerFilter;

/// A world with fewer colliders is searched from scratch in a few microseconds.
const MIN_COLLIDERS: usize = 256;
/// Maximum number of kept candidates for each collider. Testing more takes as long as a search from scratch.
const MAX_CANDIDATES_EACH: usize = 3;

#[derive(Debug, Default)]
pub(crate) struct PairCache {
    pub(crate) index: StaticGrids<LayerFilter>,
    /// The touching pairs of static colliders, sorted.
    pairs: Vec<Pair>,
    /// The keys of the members' touching pairs. A search appends its new pairs here, since there is capacity for all.
    pub(crate) keys: Vec<IdPair>,
    /// The pairs of anchored colliders whose fat boxes overlap, sorted.
    candidates: Vec<IdPair>,
    /// The fat boxes, by id, and the distance by which they exceed the boxes from which they were made.
    fat: Vec<PackedAabb>,
    margin: f32,
    /// The number of anchored colliders when the candidates were last updated. It can only fall until the next time.
    anchored_len: usize,
    /// Whether the index lacks colliders that have been anchored since.
    is_index_stale: bool,
    /// A set of colliders, and the same as a list. While any are anchored, these are the active ones that are not.
    others: IdSet,
    pub(crate) other_list: ActiveList,
    probe: DriftProbe,
    /// The number of times that an idle collider has been searched since the last rebuild, and how many found no room in
    /// the index then. Rebuilding it again would not help those.
    idle_searches: usize,
    left_over: usize,
    /// The same for the colliders that are not anchored.
    escaped_searches: usize,
    always_escaped: usize,
    /// The number of changes to colliders at the last search.
    changes: u64,
}

/// What the cache borrows for its own searches.
pub(crate) struct Scratch<'a> {
    pub(crate) level: Level,
    pub(crate) grid_search: &'a mut GridPairFinder,
    pub(crate) queries: &'a mut Vec<u32>,
}

impl PairCache {
    pub(crate) fn reserve(&mut self, colliders: usize, grid_search: &mut GridPairFinder) {
        if colliders >= MIN_COLLIDERS {
            self.index.reserve(colliders);
            self.others.reserve(colliders);
            self.other_list.reserve(colliders);
            grow_scratch(&mut self.fat, colliders);
            reserve_total(&mut self.candidates, MAX_CANDIDATES_EACH * colliders);
            grid_search.reserve_pairs(MAX_CANDIDATES_EACH * colliders);
        }
    }

    pub(crate) fn reserve_pairs(&mut self, colliders: usize, pairs: usize) {
        reserve_total(&mut self.keys, pairs);
        if colliders >= MIN_COLLIDERS {
            reserve_total(&mut self.pairs, pairs);
        }
    }

    /// The pairs of the static colliders.
    pub(crate) fn kept(&self) -> CachedPairs<'_> {
        CachedPairs { pairs: &self.pairs, keys: &self.keys[..self.pairs.len()] }
    }

    /// Replaces the index by one of the listed colliders, and visits each with whether there was room for it.
    fn fill_index(
        index: &mut StaticGrids<LayerFilter>,
        scratch: &mut Scratch<'_>,
        (aabbs, list): (&[PackedAabb], &mut ActiveList),
        mut visit: impl FnMut(&[u32], bool),
    ) {
        index.clear();
        for class in &list.classes {
            let members = &mut list.ids[class.id_range.clone()];
            let added =
                index.add(scratch.level, aabbs, scratch.grid_search, members, class.layer_filter);
            visit(&members[..added], true);
            visit(&members[added..], false);
        }
    }
}
