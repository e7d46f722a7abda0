//! Many shots against many targets.

use super::Bullets;
use super::body::{Trackable, bounds, hit_time};
use super::scan::visit;
use super::source::Source;
use crate::broad::{Extent, IdPair, Joiner, MAX_IDS, Search, split_pair};
use crate::math::simd;
use crate::memory::make_room;

/// Up to so many targets, a scan for each is quicker than an index: of shots that are in columns,
/// and of others. The number of shots has no say, so fewer of anything never need more memory.
const FEW_TARGETS: [usize; 2] = [64, 20];
/// An index takes so many shots and so many targets at a time.
const MOST_INDEXED: usize = MAX_IDS / 2;

/// A shot that hits a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShotHit<S = usize, T = usize> {
    /// The shot's index, or in a pool its id.
    pub shot: S,
    /// The target's index, or in a pool its id.
    pub target: T,
    /// If either is swept, the share of the frame at which they first touched, from 0 to 1.
    /// Otherwise 0.
    pub time: f32,
}

/// Tests many shots against many targets, with the answers of a [`scan`](super::scan) for each
/// target. It scans if the targets are few, and otherwise builds an index.
///
/// It holds only scratch space. Keep one, so that its memory is reused.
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
    joiner: Joiner,
    /// Of the shots, and then of the targets.
    extents: Vec<Extent>,
    ids: Vec<u32>,
    /// For each shot, the time and the target of its first hit so far.
    firsts: Vec<(f32, usize)>,
}

/// A clone starts with no scratch space.
impl Clone for Crossfire {
    fn clone(&self) -> Self {
        Self::new()
    }

    fn clone_from(&mut self, _: &Self) {}
}

impl Crossfire {
    /// It allocates nothing until it is used.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the contents of `hits` with every hit, ordered by shot, then time, then target.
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
        // Times are not negative, so they are ordered like their bits.
        hits.sort_unstable_by_key(|hit| (hit.shot, hit.time.to_bits(), hit.target));
    }

    /// Replaces the contents of `hits` with the first hit of each shot that has one, ordered by
    /// shot. Of several at one time, it is the lowest target.
    pub fn first_hits<S: Bullets, T: Bullets>(
        &mut self,
        shots: S,
        targets: T,
        hits: &mut Vec<ShotHit<S::Key, T::Key>>,
    ) {
        let mut firsts = std::mem::take(&mut self.firsts);
        firsts.clear();
        make_room(&mut firsts, shots.room());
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

    /// Visits each hit once, by the indices of its shot and its target.
    fn search<S: Source>(
        &mut self,
        shots: &S,
        targets: &impl Source,
        mut on_hit: impl FnMut(usize, usize, f32),
    ) {
        if targets.len() <= FEW_TARGETS[usize::from(!S::IS_IN_COLUMNS)] {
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
        let room = MOST_INDEXED.min(shots.room()) + MOST_INDEXED.min(targets.room());
        make_room(&mut self.extents, room);
        make_room(&mut self.ids, room);
        self.joiner.reserve(room);
        for first_shot in (0..shots.len()).step_by(MOST_INDEXED) {
            for first_target in (0..targets.len()).step_by(MOST_INDEXED) {
                self.extents.clear();
                self.ids.clear();
                self.enter(shots, first_shot);
                let (shot_count, shot_ids) = (self.extents.len(), self.ids.len());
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

    /// Adds the extents of bodies from `first` on, and the ids of those that may touch something.
    fn enter(&mut self, bodies: &impl Source, first: usize) {
        for index in first..bodies.len().min(first + MOST_INDEXED) {
            let bounds = bounds(&bodies.body(index)).filter(|bounds| bounds.min.all_le(bounds.max));
            let extent = bounds.map(Extent::squeezed);
            self.ids.extend(extent.map(|_| self.extents.len() as u32));
            self.extents.push(extent.unwrap_or_default());
        }
    }

    fn join(&mut self, shot_ids: usize, receive: &mut dyn FnMut(&mut [IdPair])) {
        let (shots, targets) = self.ids.split_at_mut(shot_ids);
        let mut search = Search::new(simd::level(), &self.extents, receive);
        self.joiner.between(&mut search, shots, targets);
        search.finish();
    }
}
