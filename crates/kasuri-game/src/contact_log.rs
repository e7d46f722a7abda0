//! What the moves of a frame have touched, kept for the next step.
//!
//! Final positions cannot tell everything. A blocked body may stop a rounding gap short, and a fast one passes a
//! sensor altogether.
//!
//! A game need not call `step`, so no list may grow for ever. [`ContactLog::compact`] drops what a step would drop, and
//! each actor has a limit of wall contacts.

use kasuri::tiles::Wall;
use kasuri::{Handle, Obstacle};

use crate::bodies::Bodies;
use crate::{BodyPair, Crush, WallPair};

/// Maximum number of wall contacts that one actor records between two steps.
const MAX_WALL_CONTACTS: u8 = 128;
const MIN_COMPACTED_LEN: usize = 1024;

/// Two bodies, the lower handle first.
pub(crate) type PairKey = [Handle; 2];

#[inline]
pub(crate) fn key_of(a: Handle, b: Handle) -> PairKey {
    [a.min(b), a.max(b)]
}

#[derive(Debug, Default)]
pub(crate) struct ContactLog {
    /// The number of steps so far.
    pub(crate) steps: u64,
    /// The bodies that have met since the last step, and whether one blocked the other.
    pub(crate) met: Vec<(PairKey, bool)>,
    pub(crate) met_walls: Vec<(Handle, Wall)>,
    pub(crate) crushed: Vec<Crush>,
    /// The pairs of the last step, sorted by key, and whether one body pressed on the other.
    pub(crate) stepped: Vec<(BodyPair, bool)>,
    /// One wall pair of the last step for each body and kind of tile.
    pub(crate) stepped_walls: Vec<WallPair>,
    /// The number of each body's entries in `met_walls`, by the index of its handle.
    wall_counts: Vec<u8>,
    compacted_len: usize,
}

impl ContactLog {
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.met.clone_from(&source.met);
        self.met_walls.clone_from(&source.met_walls);
        self.crushed.clone_from(&source.crushed);
        self.stepped.clone_from(&source.stepped);
        self.stepped_walls.clone_from(&source.stepped_walls);
        self.wall_counts.clone_from(&source.wall_counts);
        (self.steps, self.compacted_len) = (source.steps, source.compacted_len);
    }

    pub(crate) fn start_body(&mut self, handle: Handle) {
        self.wall_counts.resize(self.wall_counts.len().max(handle.index() + 1), 0);
        self.wall_counts[handle.index()] = 0;
    }

    /// Records that an obstacle has blocked a body, or has pushed it.
    #[inline]
    pub(crate) fn press(&mut self, body: Handle, obstacle: Obstacle) {
        if let Some(other) = obstacle.handle() {
            self.met.push((key_of(body, other), true));
        } else if let Some(wall) = obstacle.wall()
            && self.wall_counts[body.index()] < MAX_WALL_CONTACTS
        {
            self.wall_counts[body.index()] += 1;
            self.met_walls.push((body, wall));
        }
    }

    pub(crate) fn was_touching(&self, key: PairKey) -> bool {
        self.stepped.binary_search_by_key(&key, |(pair, _)| pair.key()).is_ok()
    }

    /// Compacts the lists each time that they have doubled.
    #[inline]
    pub(crate) fn limit_growth(&mut self, bodies: &Bodies) {
        let len = |log: &Self| log.met.len() + log.met_walls.len() + log.crushed.len();
        if len(self) > 2 * self.compacted_len + 8 * bodies.records.len() + MIN_COMPACTED_LEN {
            self.compact(bodies);
            self.met_walls.retain(|&(body, _)| bodies.all.contains(body));
            self.compacted_len = len(self);
        }
    }

    /// Sorts and deduplicates the contacts between bodies, and drops those of removed ones.
    pub(crate) fn compact(&mut self, bodies: &Bodies) {
        let is_live = |handle: Handle| bodies.all.contains(handle);
        self.met.retain(|(key, _)| key.iter().copied().all(is_live));
        self.met.sort_unstable_by_key(|&(key, is_pressed)| (key, !is_pressed));
        self.met.dedup_by_key(|(key, _)| *key);
        self.crushed.retain(|crush| is_live(crush.body) && is_live(crush.solid));
        self.crushed.sort_unstable_by_key(|it| (it.body, it.solid, it.against, it.user));
        self.crushed.dedup_by_key(|crush| (crush.body, crush.solid));
    }

    /// Starts a new frame.
    pub(crate) fn restart(&mut self) {
        self.met_walls.clear();
        self.wall_counts.fill(0);
        self.met.clear();
        self.crushed.clear();
        (self.steps, self.compacted_len) = (self.steps.wrapping_add(1), 0);
    }
}
