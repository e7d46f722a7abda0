//! Finds the pairs of a shot and a target that may touch.
//!
//! If the targets are [few](super::few_boxes), shots are culled against all their boxes, and the survivors meet those
//! directly. Otherwise both meet in a grid. A long shot is cast through a BVH instead.

use std::ops::Range;

use super::few_boxes::{FewBoxes, MAX_FEW_TARGETS, NOWHERE};
use crate::broad_phase::{
    BuildContext, Bvh, BvhItem, BvhMetric, BvhQuery, Found, GridPairFinder, IdPair, MAX_IDS,
    PackedAabb, PairSearch, split_pair,
};
use crate::bullets::body::SweptCircle;
use crate::bullets::cull::{BLOCK, Region, for_each_batch};
use crate::bullets::source::{Source, kept_bounds};
use crate::shape::{Aabb, Circle, validate};
use crate::util::buffers::reserve_total;
use crate::util::simd;

/// Up to this number of targets count as few. So do up to [`MAX_FEW_TARGETS`], with up to this number of shots.
const ALWAYS_FEW_TARGETS: usize = 64;
const MAX_FEW_SHOTS: usize = 1024;
/// The indexes take up to this number of shots, and as many targets, at a time.
const MAX_INDEXED: usize = MAX_IDS / 2;
/// A shot is long if it travels this many times its own size plus that of an average target. Its box would then hold
/// many targets that it misses.
const LONG_TRAVEL: f32 = 6.0;

/// A list of any type, so that the broad phase is compiled only once. The methods that take the average size of a target
/// leave out long shots, and return whether there were any.
pub(super) trait BoxList {
    /// The length, the capacity, and whether the bodies are swept.
    fn layout(&self) -> (usize, usize, bool);
    /// Writes the box of each body, or one that overlaps nothing.
    fn boxes(&self, indices: &[usize], target_size: f32, boxes: &mut [Aabb]) -> bool;
    fn enter(&self, span: Range<usize>, target_size: f32, entered: &mut Entered) -> bool;
    fn cull_to(&self, region: &Region<'_>, visit: &mut dyn FnMut(&[usize]));
    fn for_each_long(&self, target_size: f32, visit: &mut dyn FnMut(usize, SweptCircle));
}

impl<B: Source> BoxList for B {
    fn layout(&self) -> (usize, usize, bool) {
        (self.len(), self.capacity(), self.is_swept())
    }

    fn boxes(&self, indices: &[usize], target_size: f32, boxes: &mut [Aabb]) -> bool {
        let mut has_long = false;
        for (slot, &index) in boxes.iter_mut().zip(indices) {
            *slot = short_bounds(self, index, target_size, &mut has_long).unwrap_or(NOWHERE);
        }
        has_long
    }

    fn enter(
        &self,
        span: Range<usize>,
        target_size: f32,
        Entered { aabbs, ids }: &mut Entered,
    ) -> bool {
        let mut has_long = false;
        for index in span {
            let packed =
                short_bounds(self, index, target_size, &mut has_long).map(PackedAabb::clamped);
            ids.extend(packed.map(|_| aabbs.len() as u32));
            aabbs.push(packed.unwrap_or_default());
        }
        has_long
    }

    fn cull_to(&self, region: &Region<'_>, visit: &mut dyn FnMut(&[usize])) {
        for_each_batch(self, 0..self.len(), region, visit);
    }

    fn for_each_long(&self, target_size: f32, visit: &mut dyn FnMut(usize, SweptCircle)) {
        for index in 0..self.len() {
            let mut is_long = false;
            short_bounds(self, index, target_size, &mut is_long);
            if is_long {
                visit(index, self.circle(index));
            }
        }
    }
}

#[cfg_attr(not(optimize_for_size), inline(always))]
fn short_bounds(
    list: &impl Source,
    index: usize,
    target_size: f32,
    has_long: &mut bool,
) -> Option<Aabb> {
    let bounds = kept_bounds(list, index)?;
    if list.is_swept() && bounds.size().sum() > LONG_TRAVEL * target_size {
        let path = list.circle(index);
        if path.motion().l1_norm() > LONG_TRAVEL * (2.0 * path.circle.radius + target_size) {
            *has_long = true;
            return None;
        }
    }
    Some(bounds)
}

/// Tests a shot and a target. After a hit, it returns the time up to which that shot's targets are still wanted.
type Test<'a> = &'a mut dyn FnMut(usize, usize) -> Option<f32>;

#[derive(Debug, Default)]
pub(super) struct BroadPhase {
    few: FewBoxes,
    grid_search: GridPairFinder,
    bvh: Bvh,
    /// The boxes of the targets, followed by those of the shots.
    entered: Entered,
}

/// Boxes, and the ids of those that can touch anything.
#[derive(Debug, Default)]
pub(super) struct Entered {
    aabbs: Vec<PackedAabb>,
    ids: Vec<u32>,
}

impl Entered {
    fn truncate(&mut self, aabbs: usize, ids: usize) {
        self.aabbs.truncate(aabbs);
        self.ids.truncate(ids);
    }

    /// The average side of the boxes.
    fn mean_size(&self) -> f32 {
        let sizes = self.aabbs.iter().map(|it| it.corners()).map(|(min, max)| (max - min).sum());
        sizes.sum::<f32>() / (2 * self.ids.len()) as f32
    }
}

impl BroadPhase {
    /// The sizes ignore which way a search takes, so that fewer of anything never need more memory.
    pub(super) fn reserve(&mut self, shots: &dyn BoxList, targets: &dyn BoxList) {
        let ((_, shots, is_swept), (count, targets, _)) = (shots.layout(), targets.layout());
        self.few.clear();
        if count > ALWAYS_FEW_TARGETS || is_swept {
            let targets = targets.min(MAX_INDEXED);
            let all = targets + if count > ALWAYS_FEW_TARGETS { shots.min(MAX_INDEXED) } else { 0 };
            reserve_total(&mut self.entered.aabbs, all);
            reserve_total(&mut self.entered.ids, all);
            self.grid_search.reserve(all);
            self.bvh.reserve(targets);
        }
    }

    /// Tests each pair that may touch once. It must follow a call of [`reserve`](Self::reserve).
    pub(super) fn search(&mut self, shots: &dyn BoxList, targets: &dyn BoxList, test: Test<'_>) {
        let ((shot_count, _, is_swept), (count, ..)) = (shots.layout(), targets.layout());
        let is_few =
            count <= if shot_count <= MAX_FEW_SHOTS { MAX_FEW_TARGETS } else { ALWAYS_FEW_TARGETS };
        for group in chunks(0..count, MAX_INDEXED) {
            let test: Test<'_> = &mut |shot, target| test(shot, group.start + target);
            self.entered.truncate(0, 0);
            if is_swept || !is_few {
                targets.enter(group.clone(), f32::INFINITY, &mut self.entered);
            }
            let target_size = if is_swept { self.entered.mean_size() } else { f32::INFINITY };
            let has_long = match is_few {
                true => self.search_few(shots, targets, target_size, test),
                false => self.search_grid(shots, target_size, test),
            };
            if has_long {
                self.build_bvh();
                shots.for_each_long(target_size, &mut |shot, path| {
                    self.cast(path, &mut |target| test(shot, target))
                });
            }
        }
    }

    /// Tests the shots that are not long, and returns whether there are others.
    fn search_few(
        &mut self,
        shots: &dyn BoxList,
        targets: &dyn BoxList,
        target_size: f32,
        test: Test<'_>,
    ) -> bool {
        let (boxes, mut has_long) = (&mut [NOWHERE; BLOCK], false);
        for block in chunks(0..targets.layout().0, BLOCK) {
            let indices: [usize; BLOCK] = std::array::from_fn(|lane| block.start + lane);
            targets.boxes(&indices[..block.len()], f32::INFINITY, boxes);
            self.few.extend(&boxes[..block.len()]);
        }
        if let Some(region) = self.few.region() {
            shots.cull_to(&region, &mut |indices| {
                has_long |= shots.boxes(indices, target_size, boxes);
                self.few.join(&boxes[..indices.len()], &mut |lane, target| {
                    _ = test(indices[lane], target)
                });
            });
        }
        has_long
    }

    /// The same, for the targets that have been entered.
    fn search_grid(&mut self, shots: &dyn BoxList, target_size: f32, test: Test<'_>) -> bool {
        let (targets, target_ids, mut has_long) =
            (self.entered.aabbs.len(), self.entered.ids.len(), false);
        for span in chunks(0..shots.layout().0, MAX_INDEXED) {
            has_long |= shots.enter(span.clone(), target_size, &mut self.entered);
            let receive = &mut |candidates: &mut [IdPair]| {
                for (a, b) in candidates.iter().map(|&pair| split_pair(pair)) {
                    test(span.start + a.max(b) as usize - targets, a.min(b) as usize);
                }
                true
            };
            let (target_list, shot_list) = self.entered.ids.split_at_mut(target_ids);
            let mut search = PairSearch::new(simd::level(), &self.entered.aabbs, receive);
            self.grid_search.between(&mut search, shot_list, target_list);
            search.finish();
            self.entered.truncate(targets, target_ids);
        }
        has_long
    }

    fn build_bvh(&mut self) {
        let Self { grid_search, bvh, entered: Entered { aabbs, ids }, .. } = self;
        let context = &mut BuildContext { simd_level: simd::level(), aabbs, grid_search };
        bvh.rebuild(context, ids.iter().map(|&id| BvhItem::new(id, 0)));
    }

    /// Tests the targets along a shot's path, the nearest first.
    fn cast(&self, shot: SweptCircle, test: &mut dyn FnMut(usize) -> Option<f32>) {
        let Some(whole) = shot.bounds() else { return };
        // The index clamps its boxes, so it cannot follow a path that leaves the range of coordinates.
        if !(validate::in_range(whole.min) && validate::in_range(whole.max)) {
            return self.entered.ids.iter().for_each(|&id| _ = test(id as usize));
        }
        let radius = Circle::new(whole.min.abs().max(whole.max.abs()), shot.circle.radius)
            .with_margins()
            .radius;
        let metric =
            BvhMetric::cast(Aabb::around(shot.from, []).grown_inexact(radius), shot.motion());
        let visit = &mut |found: &mut [Found], limit: &mut f32| {
            for &mut (id, time) in found {
                *limit = if time <= *limit { test(id as usize).unwrap_or(*limit) } else { *limit };
            }
        };
        self.bvh.search(&mut BvhQuery {
            simd_level: simd::level(),
            metric,
            layers: 1,
            limit: 1.0,
            visit,
            tests: 0,
        });
    }
}

fn chunks(span: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    span.clone().step_by(size).map(move |first| first..span.end.min(first + size))
}
