//! The cache for colliders that have stopped changing. They become *static*, and keep their grids and
//! their pairs.
//!
//! The user does not mark colliders as static, as most engines require. The cache never changes a
//! result, so the rules here only weigh one cost against another.

use fearless_simd::Level;

use super::active_list::ActiveList;
use super::output::CachedPairs;
use crate::broad_phase::{GridPairFinder, IdPair, StaticGrids};
use crate::util::buffers::reserve_total;
use crate::world::Pair;
use crate::world::layer_groups::LayerFilter;
use crate::world::storage::Storage;

/// A world with fewer colliders is searched from scratch in a few microseconds.
const MIN_COLLIDERS: usize = 256;
/// A collider is idle once this number of searches have seen it unchanged.
const IDLE_SEARCHES: u8 = 2;

#[derive(Debug, Default)]
pub(crate) struct StaticCache {
    pub(crate) index: StaticGrids<LayerFilter>,
    /// The touching pairs of static colliders, sorted.
    pairs: Vec<Pair>,
    /// The keys of those pairs. A search appends its new pairs here, since there is capacity for all.
    pub(crate) keys: Vec<IdPair>,
    /// The number of times that an idle collider has been searched since the cache was built.
    waste: usize,
    /// The number of idle colliders that did not fit into the cache. Rebuilding it would not help
    /// those.
    left_over: usize,
    /// The number of changes to colliders at the last search.
    changes: u64,
}

impl StaticCache {
    pub(crate) fn reserve(&mut self, colliders: usize, pairs: usize) {
        reserve_total(&mut self.keys, pairs);
        if colliders >= MIN_COLLIDERS {
            reserve_total(&mut self.pairs, pairs);
            self.index.reserve(colliders);
        }
    }

    pub(crate) fn kept(&self) -> CachedPairs<'_> {
        CachedPairs { pairs: &self.pairs, keys: &self.keys[..self.pairs.len()] }
    }

    /// Drops whatever the changes since the last search have made invalid.
    pub(crate) fn catch_up(&mut self, storage: &mut Storage) {
        // An active collider costs almost twice as much while others are static.
        if storage.activity.statics().len() > 0
            && storage.activity.statics().len() < storage.activity.active().len()
        {
            storage.activate_statics();
        }
        if storage.activity.statics().len() == 0 {
            self.index.clear();
            self.pairs.clear();
            self.left_over = 0;
        } else if storage.activity.dirty().static_pairs {
            self.keep_static_pairs(storage);
        }
        self.keys.truncate(self.pairs.len());
    }

    fn keep_static_pairs(&mut self, storage: &Storage) {
        self.pairs.retain(|pair| {
            storage.activity.statics().contains(pair.a.index)
                & storage.activity.statics().contains(pair.b.index)
        });
        self.keys.clear();
        self.keys.extend(self.pairs.iter().map(|pair| pair.key()));
    }

    /// Whether searching idle colliders has by now cost as much as rebuilding the cache would.
    pub(crate) fn is_due(&mut self, storage: &Storage) -> bool {
        let (active, all) = (storage.activity.active().len(), storage.activity.awake_len());
        let changes =
            storage.log.changes() - std::mem::replace(&mut self.changes, storage.log.changes());
        // Counting the idle colliders has a cost too, so it waits until there can be enough of them.
        if all < MIN_COLLIDERS || changes >= active.min(all / 3) as u64 {
            return false;
        }
        let mut idle = 0;
        storage
            .activity
            .active()
            .for_each(|id| idle += usize::from(storage.age(id) >= IDLE_SEARCHES));
        if active - idle > all / 3 {
            return false;
        }
        self.waste += idle.saturating_sub(self.left_over);
        self.waste >= all
    }

    /// Rebuilds the cache from the idle colliders. `pairs` are all pairs that touch now.
    pub(crate) fn rebuild(
        &mut self,
        level: Level,
        storage: &mut Storage,
        grid_search: &mut GridPairFinder,
        list: &mut ActiveList,
        pairs: &[Pair],
    ) {
        (self.waste, self.left_over) = (0, 0);
        self.index.clear();
        storage.activate_statics();
        list.fill(storage, |id| storage.age(id) >= IDLE_SEARCHES);
        for class in &list.classes {
            let members = &mut list.ids[class.id_range.clone()];
            let added = self.index.add(
                level,
                storage.data.aabbs(),
                grid_search,
                members,
                class.layer_filter,
            );
            added.iter().for_each(|&id| storage.activity.make_static(id));
            self.left_over += class.id_range.len() - added.len();
        }
        self.pairs.clear();
        self.pairs.extend_from_slice(pairs);
        self.keep_static_pairs(storage);
    }
}
