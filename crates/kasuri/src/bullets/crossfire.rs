//! Many shots against many targets.

use super::Bullets;
use super::body::{AsSweptCircle, bounds, hit_time};
use super::scan::visit;
use super::source::Source;
use crate::broad_phase::{GridPairFinder, IdPair, MAX_IDS, PackedAabb, PairSearch, split_pair};
use crate::util::buffers::reserve_total;
use crate::util::simd;

/// Up to this number of targets, a scan for each is faster than the broad phase: first for shots in
/// columns, and then for others. The number of shots is ignored, so that fewer of anything never need
/// more memory.
const MAX_SCANNED_TARGETS: [usize; 2] = [64, 20];
/// The broad phase takes up to this number of shots, and as many targets, at a time.
const MAX_INDEXED: usize = MAX_IDS / 2;

/// A shot that hits a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShotHit<S = usize, T = usize> {
    /// The shot's index, or its id if it is in a pool.
    pub shot: S,
    /// The target's index, or its id if it is in a pool.
    pub target: T,
    /// If either is swept, the time of impact as a fraction of the frame, from 0 to 1. Otherwise 0.
    pub time: f32,
}

/// Tests many shots against many targets. The results are those of a [`scan`](super::scan()) for each
/// target. It scans if there are few targets, and otherwise uses a broad phase.
///
/// A `Crossfire` holds only scratch memory. Keep one, so that its memory is reused.
///
/// ```
/// use kasuri::Aabb;
/// use kasuri::bullets::{Crossfire, Swept};
///
/// let shots = [Swept::circle([0.0, 0.0], [100.0, 0.0], 1.0)];
/// let enemies = [Aabb::from_center([80.0, 0.0], [4.0, 4.0]), Aabb::from_center([30.0, 0.0], [4.0, 4.0])];
/// let (mut crossfire, mut hits) = (Crossfire::new(), Vec::new());
/// crossfire.first_hits(&shots, &enemies, &mut hits);
/// assert_eq!((hits.len(), hits[0].target, hits[0].time), (1, 1, 0.25));
/// ```
#[derive(Debug, Default)]
pub struct Crossfire {
    grid_search: GridPairFinder,
    /// The boxes of the shots, followed by those of the targets.
    aabbs: Vec<PackedAabb>,
    ids: Vec<u32>,
    /// For each shot, the time and the target of its first hit so far.
    firsts: Vec<(f32, usize)>,
}

/// A clone starts without scratch memory.
impl Clone for Crossfire {
    fn clone(&self) -> Self {
        Self::new()
    }

    fn clone_from(&mut self, _: &Self) {}
}

impl Crossfire {
    /// An empty `Crossfire`, which allocates nothing until it is used.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds every hit, sorted by shot, then by time, and then by target. `hits` is cleared first.
    pub fn all_hits<S: Bullets, T: Bullets>(
        &mut self,
        shots: S,
        targets: T,
        hits: &mut Vec<ShotHit<S::Key, T::Key>>,
    ) {
        hits.clear();
        self.search(&shots, &targets, |shot, target, time| {
            hits.push(ShotHit { shot: shots.key(shot), target: targets.key(target), time });
        });
        // Times are not negative, so they sort like their bits.
        hits.sort_unstable_by_key(|hit| (hit.shot, hit.time.to_bits(), hit.target));
    }

    /// Finds the first hit of each shot, sorted by shot. Of several hits at the same time, the lowest
    /// target wins. `hits` is cleared first.
    pub fn first_hits<S: Bullets, T: Bullets>(
        &mut self,
        shots: S,
        targets: T,
        hits: &mut Vec<ShotHit<S::Key, T::Key>>,
    ) {
        let mut firsts = std::mem::take(&mut self.firsts);
        firsts.clear();
        reserve_total(&mut firsts, shots.capacity());
        firsts.resize(shots.len(), (f32::INFINITY, 0));
        self.search(&shots, &targets, |shot, target, time| {
            if (time, target) < firsts[shot] {
                firsts[shot] = (time, target);
            }
        });
        hits.clear();
        for (shot, &(time, target)) in firsts.iter().enumerate().filter(|(_, first)| first.0 <= 1.0)
        {
            hits.push(ShotHit { shot: shots.key(shot), target: targets.key(target), time });
        }
        self.firsts = firsts;
    }

    /// Visits each hit once, with the indices of its shot and its target.
    fn search<S: Source>(
        &mut self,
        shots: &S,
        targets: &impl Source,
        mut on_hit: impl FnMut(usize, usize, f32),
    ) {
        if targets.len() <= MAX_SCANNED_TARGETS[usize::from(!S::IS_IN_COLUMNS)] {
            for target in 0..targets.len() {
                targets.body(target).with_sweep(|sweep| {
                    visit(
                        sweep,
                        0.0,
                        (shots, 0..shots.len()),
                        |shot, time| on_hit(shot, target, time),
                        |_| {},
                    )
                });
            }
            return;
        }
        let capacity = MAX_INDEXED.min(shots.capacity()) + MAX_INDEXED.min(targets.capacity());
        reserve_total(&mut self.aabbs, capacity);
        reserve_total(&mut self.ids, capacity);
        self.grid_search.reserve(capacity);
        for first_shot in (0..shots.len()).step_by(MAX_INDEXED) {
            for first_target in (0..targets.len()).step_by(MAX_INDEXED) {
                self.aabbs.clear();
                self.ids.clear();
                self.enter(shots, first_shot);
                let (shot_count, shot_ids) = (self.aabbs.len(), self.ids.len());
                self.enter(targets, first_target);
                self.join(shot_ids, &mut |candidates| {
                    for (a, b) in candidates.iter().map(|&pair| split_pair(pair)) {
                        let shot = first_shot + a.min(b) as usize;
                        let target = first_target + a.max(b) as usize - shot_count;
                        if let Some(time) = hit_time(&shots.body(shot), &targets.body(target)) {
                            on_hit(shot, target, time);
                        }
                    }
                });
            }
        }
    }

    /// Adds the boxes of the bodies from `first` on, and the ids of those that can touch anything.
    fn enter(&mut self, bodies: &impl Source, first: usize) {
        for index in first..bodies.len().min(first + MAX_INDEXED) {
            let bounds = bounds(&bodies.body(index)).filter(|bounds| bounds.min.all_le(bounds.max));
            let packed = bounds.map(PackedAabb::clamped);
            self.ids.extend(packed.map(|_| self.aabbs.len() as u32));
            self.aabbs.push(packed.unwrap_or_default());
        }
    }

    fn join(&mut self, shot_ids: usize, receive: &mut dyn FnMut(&mut [IdPair])) {
        let (shots, targets) = self.ids.split_at_mut(shot_ids);
        let mut search = PairSearch::new(simd::level(), &self.aabbs, receive);
        self.grid_search.between(&mut search, shots, targets);
        search.finish();
    }
}
