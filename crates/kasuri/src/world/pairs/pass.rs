//! One pass of the broad and narrow phases over a list of colliders.

use fearless_simd::Level;

use super::active_list::ActiveList;
use super::narrow_phase::{NarrowPhase, keep};
use crate::broad_phase::{GridPairFinder, IdPair, PairSearch, StaticGrids};
use crate::math::Vec2;
use crate::world::layer_groups::LayerFilter;
use crate::world::storage::Storage;

pub(crate) struct PairPass<'a> {
    pub(crate) level: Level,
    pub(crate) storage: &'a Storage,
    pub(crate) grid_search: &'a mut GridPairFinder,
    /// Scratch space, with capacity for every collider.
    pub(crate) queries: &'a mut Vec<u32>,
    pub(crate) found: &'a mut Vec<IdPair>,
    /// The number of box tests so far.
    pub(crate) tests: u64,
}

impl PairPass<'_> {
    /// Finds the pairs within a list, in any order. Returns the cell size of the first grid, if there
    /// was one.
    pub(crate) fn among(&mut self, list: &mut ActiveList) -> Option<Vec2> {
        let storage = self.storage;
        let mut narrow_phase = NarrowPhase::new(self.level, storage, self.found);
        let mut receive = |mut candidates: &mut [IdPair]| {
            if storage.data.groups().any_mixed() {
                candidates = keep(candidates, |a, b| {
                    storage.data.layer_filter(a).intersects(storage.data.layer_filter(b))
                });
            }
            narrow_phase.keep_touching(candidates);
        };
        let mut search = PairSearch::new(self.level, storage.data.aabbs(), &mut receive);
        let ActiveList { ids, classes } = list;
        for (index, class) in classes.iter().enumerate() {
            self.queries.clear();
            for other in classes[index + 1..]
                .iter()
                .filter(|other| other.layer_filter.intersects(class.layer_filter))
            {
                self.queries.extend_from_slice(&ids[other.id_range.clone()]);
            }
            let members = &mut ids[class.id_range.clone()];
            if class.layer_filter.intersects(class.layer_filter) {
                self.grid_search.within(&mut search, members, self.queries);
            } else {
                self.grid_search.between(&mut search, members, self.queries);
            }
        }
        self.tests += search.finish();
        search.cell
    }

    /// Finds the pairs of a listed collider and a static one.
    pub(crate) fn against(&mut self, list: &mut ActiveList, cache: &StaticGrids<LayerFilter>) {
        let storage = self.storage;
        if storage.activity.statics().len() == 0 {
            return;
        }
        let mut narrow_phase = NarrowPhase::new(self.level, storage, self.found);
        let all_collide = storage.data.groups().all_collide();
        let mut receive = |candidates: &mut [IdPair]| {
            // The grids still hold colliders that have changed, and their classes may be out of date.
            let mut candidates = keep(candidates, |a, b| {
                storage.activity.statics().contains(a) | storage.activity.statics().contains(b)
            });
            if !all_collide {
                candidates = keep(candidates, |a, b| {
                    storage.data.layer_filter(a).intersects(storage.data.layer_filter(b))
                });
            }
            narrow_phase.keep_touching(candidates);
        };
        let mut search = PairSearch::new(self.level, storage.data.aabbs(), &mut receive);
        for class in &list.classes {
            let members = &mut list.ids[class.id_range.clone()];
            let wanted = |layer_filter| class.layer_filter.intersects(layer_filter);
            cache.query(&mut search, self.grid_search, members, self.queries, wanted);
        }
        self.tests += search.finish();
    }
}
