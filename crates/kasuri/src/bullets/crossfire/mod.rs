//! Many shots against many targets.

mod broad_phase;
mod few_boxes;

use broad_phase::BroadPhase;

use super::Bullets;
use super::body::{EVERYWHERE, Geometry, Parts};
use super::narrow_phase::hit_time;
use super::scan::{Report, visit};
use super::source::Source;
use crate::error::Error;
use crate::util::buffers::reserve_total;

/// With shots in columns, a scan for each target is the fastest way: up to this number of targets, and from this number
/// of shots.
const MAX_SCANNED_TARGETS: usize = 48;
const MIN_SCANNED_SHOTS: usize = 256;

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
/// target. It compares all boxes with SIMD if there are few targets, and otherwise uses a grid. A shot that
/// travels far is cast through a BVH.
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
    broad_phase: BroadPhase,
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
        // No list is as long as this limit.
        _ = self.all_hits_at_most(shots, targets, usize::MAX, hits);
    }

    /// The same as [`all_hits`](Self::all_hits), with a bound on its memory. A heap of shots on a heap of targets can
    /// otherwise make billions of hits.
    ///
    /// ```
    /// use kasuri::Circle;
    /// use kasuri::bullets::Crossfire;
    ///
    /// let (heap, mut hits) = ([Circle::new([0.0, 0.0], 1.0); 10], Vec::new());
    /// assert!(Crossfire::new().all_hits_at_most(&heap, &heap, 100, &mut hits).is_ok() && hits.len() == 100);
    /// assert!(Crossfire::new().all_hits_at_most(&heap, &heap, 99, &mut hits).is_err() && hits.is_empty());
    /// ```
    ///
    /// # Errors
    /// Fails if there are more than `limit` hits, counted before those of one owner are merged. The list is empty in that case.
    pub fn all_hits_at_most<S: Bullets, T: Bullets>(
        &mut self,
        shots: S,
        targets: T,
        limit: usize,
        hits: &mut Vec<ShotHit<S::Key, T::Key>>,
    ) -> Result<(), Error> {
        hits.clear();
        self.search(&shots, &targets, |shot, target, time| {
            if hits.len() <= limit {
                hits.push(ShotHit { shot: shots.key(shot), target: targets.key(target), time });
            }
            1.0
        });
        if hits.len() > limit {
            hits.clear();
            return Err(Error::too_many("hits", limit));
        }
        if !(S::IS_SORTED && T::IS_SORTED) {
            hits.sort_unstable_by_key(|hit| (hit.shot, hit.target, hit.time.to_bits()));
            hits.dedup_by_key(|hit| (hit.shot, hit.target));
        }
        // Times are not negative, so they sort like their bits.
        hits.sort_unstable_by_key(|hit| (hit.shot, hit.time.to_bits(), hit.target));
        Ok(())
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
            let first = &mut firsts[shot];
            if time < first.0 || time == first.0 && targets.key(target) < targets.key(first.1) {
                *first = (time, target);
            }
            first.0
        });
        hits.clear();
        for (shot, &(time, target)) in firsts.iter().enumerate().filter(|(_, first)| first.0 <= 1.0)
        {
            hits.push(ShotHit { shot: shots.key(shot), target: targets.key(target), time });
        }
        self.firsts = firsts;
        if !S::IS_SORTED {
            hits.sort_unstable_by_key(|hit| (hit.shot, hit.time.to_bits(), hit.target));
            hits.dedup_by_key(|hit| hit.shot);
        }
    }

    /// Visits each hit once, with the indices of its shot and its target. `on_hit` returns the time after which the
    /// hits of that shot may be left out.
    fn search<S: Source, T: Source>(
        &mut self,
        shots: &S,
        targets: &T,
        mut on_hit: impl FnMut(usize, usize, f32) -> f32,
    ) {
        self.broad_phase.reserve(shots, targets);
        let is_worth_scans = shots.is_in_columns()
            && targets.len() <= MAX_SCANNED_TARGETS
            && shots.len() >= MIN_SCANNED_SHOTS;
        if is_worth_scans && !T::Body::IS_COMPOUND {
            for target in (0..targets.len()).filter(|&target| targets.keeps(target)) {
                let report: Report<'_> = &mut |batch| {
                    batch.hits().for_each(|(shot, time)| _ = on_hit(shot, target, time))
                };
                targets.body(target).visit_parts(&|| EVERYWHERE, &mut |sweep| {
                    visit(sweep, 0.0, (shots, 0..shots.len()), report)
                });
            }
        } else {
            self.broad_phase.search(shots, targets, &mut |shot, target| {
                hit_time(&shots.body(shot), &targets.body(target))
                    .map(|time| on_hit(shot, target, time))
            });
        }
    }
}
