//! parry's BVH.

use parry2d::bounding_volume::Aabb;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry2d::query::Ray;

use super::{Bounds, DynamicIndex, Index, query_changed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParryUpdate {
    Refit,
    RefitAndOptimize,
    /// Refits only the ancestors of the changed leaves.
    RefitPartly,
    /// Refits, and finds new pairs with parry's change detection.
    DetectChanges,
    Rebuild,
}

pub struct ParryBvh {
    bvh: Bvh,
    workspace: BvhWorkspace,
    update: ParryUpdate,
    changed: [Vec<u32>; 2],
}

impl ParryBvh {
    pub fn new(update: ParryUpdate) -> Self {
        Self {
            bvh: Bvh::new(),
            workspace: BvhWorkspace::default(),
            update,
            changed: Default::default(),
        }
    }
}

fn aabb(bounds: Bounds) -> Aabb {
    Aabb::new(bounds.min.into(), bounds.max.into())
}

impl Index for ParryBvh {
    fn fill(&mut self, boxes: &[Bounds]) {
        self.bvh =
            Bvh::from_iter(BvhBuildStrategy::Binned, boxes.iter().copied().map(aabb).enumerate());
        // The second refit clears the change flags.
        self.bvh.refit(&mut self.workspace);
        self.bvh.refit(&mut self.workspace);
    }

    fn update(&mut self, boxes: &[Bounds], moved: &[u32], replaced: &[u32]) {
        // Any margin above zero turns change detection on.
        let margin =
            if self.update == ParryUpdate::DetectChanges { f32::MIN_POSITIVE } else { 0.0 };
        replaced.iter().for_each(|&id| self.bvh.remove(id));
        for &id in moved.iter().chain(replaced) {
            self.bvh.insert_or_update_partially(aabb(boxes[id as usize]), id, margin);
        }
        match self.update {
            ParryUpdate::Refit | ParryUpdate::DetectChanges => {}
            ParryUpdate::RefitAndOptimize => self.bvh.optimize_incremental(&mut self.workspace),
            ParryUpdate::Rebuild => self.bvh.rebuild(&mut self.workspace, BvhBuildStrategy::Binned),
            ParryUpdate::RefitPartly if replaced.is_empty() => {
                self.changed.swap(0, 1);
                moved.clone_into(&mut self.changed[1]);
                return self.bvh.refit_partial(&self.changed[0], &self.changed[1]);
            }
            ParryUpdate::RefitPartly => {}
        }
        self.bvh.refit(&mut self.workspace);
    }

    fn first_hit(
        &mut self,
        from: [f32; 2],
        motion: [f32; 2],
        time: impl Fn(u32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        self.bvh.cast_ray(&Ray::new(from.into(), motion.into()), 1.0, |id, _| time(id))
    }

    fn query_each(
        &mut self,
        regions: impl Iterator<Item = (u32, Bounds)>,
        mut found: impl FnMut(u32, u32),
    ) {
        for (query_id, region) in regions {
            self.bvh.intersect_aabb(&aabb(region)).for_each(|id| found(query_id, id));
        }
    }

    fn pairs(&mut self, _: &[Bounds], mut found: impl FnMut(u32, u32)) {
        self.bvh.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut found);
    }

    fn changed_pairs(
        &mut self,
        boxes: &[Bounds],
        changed: impl Iterator<Item = u32>,
        is_changed: &[bool],
        mut found: impl FnMut(u32, u32),
    ) {
        if self.update == ParryUpdate::DetectChanges {
            self.bvh.traverse_bvtt_single_tree::<true>(&mut self.workspace, &mut found);
        } else {
            query_changed(self, boxes, changed, is_changed, &mut found);
        }
    }
}

impl DynamicIndex for ParryBvh {
    fn move_one(&mut self, id: u32, bounds: Bounds) {
        // Either reinsert the leaf, or only enlarge its ancestors.
        if self.update == ParryUpdate::Rebuild {
            self.bvh.reinsert_or_update_with_change_detection(aabb(bounds), id, 0.0);
        } else {
            self.bvh.insert(aabb(bounds), id);
        }
    }
}
