//! The events of a step: which pairs began and ended, and who was crushed.

use kasuri::tiles::{Tile, Wall};
use kasuri::{Handle, Obstacle, distance};

use crate::Space;
use crate::bodies::Bodies;
use crate::contact_log::{PairKey, key_of};

/// Two bodies that touch, with their user values. These stay readable after a body has been removed.
///
/// The bodies are in the order of their [roles](crate::Role): an actor comes first, and a sensor last. Of two with the
/// same role, the lower handle comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BodyPair {
    /// The first body.
    pub a: Handle,
    /// The second body.
    pub b: Handle,
    /// The user value of `a`.
    pub user_a: u64,
    /// The user value of `b`.
    pub user_b: u64,
}

impl BodyPair {
    /// If `handle` is one of the two bodies, the other one and its user value.
    #[inline]
    pub fn other(&self, handle: Handle) -> Option<(Handle, u64)> {
        let other = (self.a == handle).then_some((self.b, self.user_b));
        other.or((self.b == handle).then_some((self.a, self.user_a)))
    }

    /// If the bodies have these user values, in either order, their handles in the order of the arguments.
    #[inline]
    pub fn between(&self, first: u64, second: u64) -> Option<(Handle, Handle)> {
        let users = (self.user_a, self.user_b);
        let handles = (users == (first, second)).then_some((self.a, self.b));
        handles.or((users == (second, first)).then_some((self.b, self.a)))
    }

    #[inline]
    pub(crate) fn key(&self) -> PairKey {
        key_of(self.a, self.b)
    }

    #[inline]
    fn of(bodies: &Bodies, [low, high]: PairKey) -> Self {
        let (a, b) = if bodies[low].role <= bodies[high].role { (low, high) } else { (high, low) };
        Self { a, b, user_a: bodies[a].user, user_b: bodies[b].user }
    }
}

/// A body, and a wall that has blocked it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct WallPair {
    /// The actor or pushable body.
    pub body: Handle,
    /// Its user value.
    pub user: u64,
    /// The wall. Its `tile()` tells spikes from plain floor.
    pub wall: Wall,
}

impl WallPair {
    pub(crate) fn key(&self) -> (Handle, Tile) {
        (self.body, self.wall.tile())
    }
}

/// A body that a moving solid could not push any further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias("squish", "squash"))]
pub struct Crush {
    /// The actor or pushable body that is crushed.
    pub body: Handle,
    /// Its user value.
    pub user: u64,
    /// The solid that presses on it, directly or through other bodies.
    pub solid: Handle,
    /// What it is crushed against.
    pub against: Obstacle,
}

/// The events of one [`Space::step`]. Keep one value and pass it in every frame, so that its memory is reused.
///
/// Each list is sorted by its bodies' handles, and has no entry twice.
#[derive(Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias("body_entered", "area_entered", "on_trigger_enter"))]
pub struct SpaceEvents {
    /// All pairs of bodies that touch in this frame.
    pub pairs: Vec<BodyPair>,
    /// The pairs that touch in this frame, but did not in the previous one.
    pub began: Vec<BodyPair>,
    /// The pairs of the previous frame that no longer touch, as they were reported then.
    pub ended: Vec<BodyPair>,
    /// The walls that have blocked a body in this frame. A platformer's floor is one of them.
    pub wall_pairs: Vec<WallPair>,
    /// One wall pair for each kind of tile that has started to block a body. So a slide along a wall begins once.
    pub wall_began: Vec<WallPair>,
    /// One wall pair of the previous frame for each kind of tile that has stopped blocking a body.
    pub wall_ended: Vec<WallPair>,
    /// The bodies that a solid has crushed in this frame.
    pub crushed: Vec<Crush>,
}

impl Clone for SpaceEvents {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    /// Unlike a derived one, it reuses memory.
    fn clone_from(&mut self, source: &Self) {
        self.pairs.clone_from(&source.pairs);
        self.began.clone_from(&source.began);
        self.ended.clone_from(&source.ended);
        self.wall_pairs.clone_from(&source.wall_pairs);
        self.wall_began.clone_from(&source.wall_began);
        self.wall_ended.clone_from(&source.wall_ended);
        self.crushed.clone_from(&source.crushed);
    }
}

impl Space {
    /// Ends a frame, and reports its events. Two bodies that [meet](crate::Body::mask) are a pair if:
    ///
    /// - their shapes touch now,
    /// - one has blocked or pushed the other in this frame, or did so earlier and is still against it, or
    /// - one is a sensor, and either has passed through the other in this frame.
    #[doc(alias = "update")]
    pub fn step(&mut self, events: &mut SpaceEvents) {
        self.log.compact(&self.bodies);
        self.keep_resting_pairs();
        self.step_bodies(events);
        self.step_walls(events);
        events.crushed.clone_from(&self.log.crushed);
        self.log.restart();
    }

    /// Keeps the pairs in which a body has stopped pressing, but is only a rounding gap away.
    fn keep_resting_pairs(&mut self) {
        let (bodies, known, met) = (&self.bodies, self.log.met.len(), &mut self.log.met);
        for (pair, _) in self.log.stepped.iter().filter(|(_, is_pressed)| *is_pressed) {
            if met[..known].binary_search_by_key(&pair.key(), |it| it.0).is_err()
                && let Some((a, b)) = bodies.all.shape(pair.a).zip(bodies.all.shape(pair.b))
                && distance(a, b).distance <= bodies.slack(pair.a, bodies.pose(pair.a).position)
            {
                met.push((pair.key(), true));
            }
        }
        if met.len() > known {
            met.sort_unstable();
        }
    }

    fn step_bodies(&mut self, SpaceEvents { pairs, began, ended, .. }: &mut SpaceEvents) {
        let Self { bodies, log, scratch, .. } = self;
        bodies.all.pairs(&mut scratch.pairs);
        let is_awake =
            |handle| bodies.is_active(handle) && bodies.all.is_asleep(handle) == Some(false);
        log.met.retain(|&([a, b], _)| is_awake(a) && is_awake(b));

        let mut met = log.met.iter().copied().peekable();
        let current = &mut scratch.stepped;
        current.clear();
        let mut add = |(key @ [a, b], is_pressed): (PairKey, bool)| {
            if bodies.meet(a, b) {
                current.push((BodyPair::of(bodies, key), is_pressed));
            }
        };
        for key in scratch.pairs.iter().map(|pair| key_of(pair.a, pair.b)) {
            std::iter::from_fn(|| met.next_if(|it| it.0 < key)).for_each(&mut add);
            add(met.next_if(|it| it.0 == key).unwrap_or((key, false)));
        }
        met.for_each(add);

        pairs.clear();
        pairs.extend(current.iter().map(|&(pair, _)| pair));
        let before = log.stepped.iter().map(|&(pair, _)| pair);
        compare(before, pairs, BodyPair::key, [began, ended]);
        log.stepped.clone_from(current);
    }

    fn step_walls(&mut self, events: &mut SpaceEvents) {
        let (bodies, SpaceEvents { wall_pairs, wall_began, wall_ended, .. }) =
            (&self.bodies, events);
        let pair =
            |&(body, wall): &(Handle, Wall)| WallPair { body, user: bodies[body].user, wall };
        self.log.met_walls.retain(|it| bodies.is_active(it.0));
        wall_pairs.clear();
        wall_pairs.extend(self.log.met_walls.iter().map(pair));
        // Games mostly move their actors in order, so these sorts have little to do.
        wall_pairs.sort_unstable_by_key(|it| it.body);
        for own in wall_pairs.chunk_by_mut(|pair, next| pair.body == next.body) {
            own.sort_unstable_by_key(|it| (it.wall.tile(), it.wall));
        }
        wall_pairs.dedup();
        let current = &mut self.scratch.stepped_walls;
        current.clone_from(wall_pairs);
        current.dedup_by_key(|it| it.key());
        let before = self.log.stepped_walls.iter().copied();
        compare(before, current, WallPair::key, [wall_began, wall_ended]);
        self.log.stepped_walls.clone_from(current);
    }
}

/// Finds what is new in a sorted list, and what is gone.
fn compare<T: Copy, K: Ord>(
    before: impl Iterator<Item = T>,
    now: &[T],
    key: impl Fn(&T) -> K,
    [began, ended]: [&mut Vec<T>; 2],
) {
    // With capacity for all pairs, only a new peak of pairs allocates.
    for list in [&mut *began, &mut *ended] {
        list.clear();
        list.reserve(now.len());
    }
    let mut before = before.peekable();
    for item in now {
        let own = key(item);
        ended.extend(std::iter::from_fn(|| before.next_if(|old| key(old) < own)));
        if before.next_if(|old| key(old) == own).is_none() {
            began.push(*item);
        }
    }
    ended.extend(before);
}
