//! The strategies by which a game can get its pairs from an index. The list need not be sorted.

use std::hint::black_box;

use super::narrow_phase::NarrowPhase;
use super::scene::Scene;
use crate::harness::FrameFn;
use crate::indexes::{Bounds, Index};

#[derive(Clone, Copy, Debug)]
pub enum Usage {
    /// Updates every AABB, and finds all pairs.
    AllPairs,
    /// Indexes fat AABBs with this margin. Candidate pairs are cached while both bodies stay inside
    /// their fat AABBs.
    KeepCandidates(f32),
    /// Indexes the resting bodies, and finds their pairs once. Only the index of the moving bodies
    /// is updated.
    TwoIndexes,
    /// Indexes the enemies, and queries with each bullet.
    IndexEnemies,
    /// Indexes the bullets, and queries with each enemy.
    IndexBullets,
}

impl Usage {
    pub fn frame<I: Index + 'static>(
        self,
        scene: &Scene,
        new_index: impl Fn() -> I,
    ) -> FrameFn<Scene> {
        let all = 0..scene.len() as u32;
        let (enemies, bullets) = (0..scene.enemies as u32, scene.enemies as u32..all.end);
        match self {
            Self::AllPairs => Box::new(all_pairs(scene, new_index())),
            Self::KeepCandidates(margin) => Box::new(keep_candidates(scene, new_index(), margin)),
            Self::TwoIndexes => Box::new(two_indexes(scene, new_index(), new_index())),
            Self::IndexEnemies => {
                Box::new(bipartite_pairs(scene, new_index(), enemies.collect(), bullets.collect()))
            }
            Self::IndexBullets => {
                Box::new(bipartite_pairs(scene, new_index(), bullets.collect(), enemies.collect()))
            }
        }
    }
}

/// The list of overlapping pairs. It is filled without a branch on the narrow phase's result, to
/// avoid mispredictions.
struct PairList {
    narrow_phase: NarrowPhase,
    pairs: Vec<(u32, u32)>,
}

impl PairList {
    fn new(scene: &Scene) -> Self {
        Self { narrow_phase: NarrowPhase::new(scene), pairs: Vec::new() }
    }

    #[inline(always)]
    fn test(&mut self, scene: &Scene, a: u32, b: u32) {
        let len = self.pairs.len() + usize::from(self.narrow_phase.overlaps(scene, a, b));
        self.pairs.push((a, b));
        self.pairs.truncate(len);
    }
}

/// An index of some of a scene's bodies.
struct SubsetIndex<I> {
    index: I,
    ids: Vec<u32>,
    local_ids: Vec<u32>,
    boxes: Vec<Bounds>,
}

impl<I: Index> SubsetIndex<I> {
    fn new(scene: &Scene, mut index: I, ids: Vec<u32>) -> Self {
        let narrow_phase = NarrowPhase::new(scene);
        let boxes: Vec<Bounds> = ids.iter().map(|&id| narrow_phase.bounds(scene, id)).collect();
        index.fill(&boxes);
        Self { index, local_ids: (0..ids.len() as u32).collect(), ids, boxes }
    }

    fn move_all(&mut self, scene: &Scene, narrow_phase: &NarrowPhase) {
        for (bounds, &id) in self.boxes.iter_mut().zip(&self.ids) {
            *bounds = narrow_phase.bounds(scene, id);
        }
        self.index.update(&self.boxes, &self.local_ids, &[]);
    }

    fn internal_pairs(&mut self, scene: &Scene, list: &mut PairList) {
        self.index.pairs(&self.boxes, |a, b| {
            list.test(scene, self.ids[a as usize], self.ids[b as usize])
        });
    }

    fn pairs_with(
        &mut self,
        scene: &Scene,
        others: impl Iterator<Item = (u32, Bounds)>,
        list: &mut PairList,
    ) {
        self.index.query_each(others, |other, local_id| {
            list.test(scene, other, self.ids[local_id as usize])
        });
    }
}

fn all_pairs<I: Index>(scene: &Scene, index: I) -> impl FnMut(&Scene) -> usize + use<I> {
    let SubsetIndex { mut index, mut boxes, .. } =
        SubsetIndex::new(scene, index, (0..scene.len() as u32).collect());
    let mut list = PairList::new(scene);
    move |scene| {
        for &id in scene.moved.iter().chain(&scene.replaced) {
            boxes[id as usize] = list.narrow_phase.bounds(scene, id);
        }
        index.update(&boxes, &scene.moved, &scene.replaced);
        list.pairs.clear();
        index.pairs(&boxes, |a, b| list.test(scene, a, b));
        list.pairs.len() + cast_rays(scene, &mut index)
    }
}

/// Returns the number of the scene's rays that hit.
fn cast_rays(scene: &Scene, index: &mut impl Index) -> usize {
    let hits = scene.rays.iter().filter_map(|ray| {
        index.first_hit(ray.from, ray.motion, |id| {
            ray.hit_time(scene.positions[id as usize], scene.radii[id as usize])
        })
    });
    hits.map(black_box).count()
}

fn keep_candidates<I: Index>(
    scene: &Scene,
    mut index: I,
    margin: f32,
) -> impl FnMut(&Scene) -> usize + use<I> {
    let mut list = PairList::new(scene);
    let mut boxes: Vec<Bounds> = (0..scene.len() as u32)
        .map(|id| list.narrow_phase.bounds(scene, id).expanded(margin))
        .collect();
    index.fill(&boxes);
    let mut candidates = Vec::new();
    index.pairs(&boxes, |a, b| candidates.push((a, b)));
    let (mut escaped, mut is_changed) = (Vec::new(), vec![false; boxes.len()]);
    move |scene| {
        escaped.clear();
        for &id in &scene.moved {
            let bounds = list.narrow_phase.bounds(scene, id);
            if !boxes[id as usize].contains(bounds) {
                boxes[id as usize] = bounds.expanded(margin);
                escaped.push(id);
            }
        }
        for &id in &scene.replaced {
            boxes[id as usize] = list.narrow_phase.bounds(scene, id).expanded(margin);
        }
        index.update(&boxes, &escaped, &scene.replaced);

        let changed = escaped.iter().chain(&scene.replaced).copied();
        changed.clone().for_each(|id| is_changed[id as usize] = true);
        candidates.retain(|&(a, b)| !(is_changed[a as usize] | is_changed[b as usize]));
        index.changed_pairs(&boxes, changed.clone(), &is_changed, |a, b| candidates.push((a, b)));
        changed.for_each(|id| is_changed[id as usize] = false);

        list.pairs.clear();
        candidates.iter().for_each(|&(a, b)| list.test(scene, a, b));
        list.pairs.len() + cast_rays(scene, &mut index)
    }
}

fn two_indexes<I: Index>(
    scene: &Scene,
    first: I,
    second: I,
) -> impl FnMut(&Scene) -> usize + use<I> {
    let at_rest = (0..scene.len() as u32).filter(|id| scene.moved.binary_search(id).is_err());
    let mut resting = SubsetIndex::new(scene, first, at_rest.collect());
    let mut movers = SubsetIndex::new(scene, second, scene.moved.clone());
    let mut list = PairList::new(scene);
    resting.internal_pairs(scene, &mut list);
    let resting_pairs = list.pairs.len();
    move |scene| {
        movers.move_all(scene, &list.narrow_phase);
        list.pairs.truncate(resting_pairs);
        movers.internal_pairs(scene, &mut list);
        resting.pairs_with(
            scene,
            movers.ids.iter().copied().zip(movers.boxes.iter().copied()),
            &mut list,
        );
        list.pairs.len()
    }
}

fn bipartite_pairs<I: Index>(
    scene: &Scene,
    index: I,
    indexed: Vec<u32>,
    query_ids: Vec<u32>,
) -> impl FnMut(&Scene) -> usize + use<I> {
    let mut indexed = SubsetIndex::new(scene, index, indexed);
    let (narrow_phase, mut list) = (NarrowPhase::new(scene), PairList::new(scene));
    move |scene| {
        indexed.move_all(scene, &narrow_phase);
        list.pairs.clear();
        indexed.pairs_with(
            scene,
            query_ids.iter().map(|&id| (id, narrow_phase.bounds(scene, id))),
            &mut list,
        );
        list.pairs.len()
    }
}
