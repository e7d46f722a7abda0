//! Collision events: which pairs began and ended between two frames. A step also restarts the sweeps.

use super::{Handle, Pair, World};
use crate::error::Error;
use crate::math::Vec2;
use crate::query::Impact;
use crate::util::bits::set_bits;
use crate::util::buffers::copy_into;

/// The collision events of one [`World::step`]. Keep one value and pass it in every frame, so that its
/// memory is reused.
///
/// Each list is sorted like that of [`World::pairs`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias("CollisionEvent", "begin_contact", "on_trigger_enter", "sensor"))]
pub struct Events {
    /// All pairs that touch in this frame.
    pub pairs: Vec<Pair>,
    /// The pairs that touch in this frame, but did not in the previous one.
    pub began: Vec<Pair>,
    /// The pairs of the previous frame that no longer touch, as they were reported then. The handle of
    /// a removed collider is stale.
    pub ended: Vec<Pair>,
    /// The pairs that have a [swept](crate::Collider::swept) collider, each with its first impact.
    pub impacts: Vec<(Pair, Impact)>,
}

impl World {
    /// Ends a frame. It finds the pairs, reports which began and ended since the last step, and starts
    /// new sweeps from the colliders' current positions.
    ///
    /// ```
    /// use kasuri::{Circle, Events, World};
    ///
    /// let mut world = World::new();
    /// let mut events = Events::default();
    /// world.insert(Circle::new([0.0, 0.0], 5.0))?;
    /// let coin = world.insert(Circle::new([6.0, 0.0], 1.0))?;
    /// world.step(&mut events);
    /// assert_eq!(events.began[0].b, coin);
    ///
    /// world.remove(coin);
    /// world.step(&mut events);
    /// assert_eq!(events.ended[0].b, coin);
    /// # Ok::<(), kasuri::Error>(())
    /// ```
    pub fn step(&mut self, events: &mut Events) {
        self.finder.find(&mut self.storage, &mut events.pairs);
        self.close_frame(events);
    }

    /// Fills in the events. `events.pairs` must already hold this frame's pairs.
    pub(super) fn close_frame(&mut self, Events { pairs, began, ended, impacts }: &mut Events) {
        // With capacity for all pairs, only a new peak of pairs allocates.
        for list in [&mut *began, &mut *ended] {
            list.clear();
            list.reserve(pairs.len());
        }
        impacts.clear();
        impacts.reserve(if self.storage.data.any_swept() { pairs.len() } else { 0 });
        self.time_sweeps(pairs, Some(impacts));

        compare(&self.stepped, pairs, [ended, began]);
        copy_into(&mut self.stepped, pairs);
        self.storage.restart_sweeps();
    }

    /// Whether a collider is [swept](crate::Collider::swept).
    pub fn is_swept(&self, handle: Handle) -> Option<bool> {
        self.storage.data.find(handle).map(|id| self.storage.data.sweep_start(id).is_some())
    }

    /// Turns [sweeping](crate::Collider::swept) on from the collider's current position, or turns it
    /// off. A collider that is already swept keeps its sweep.
    ///
    /// # Errors
    /// Fails if the handle is stale.
    pub fn set_swept(&mut self, handle: Handle, swept: bool) -> Result<(), Error> {
        let id = self.live(handle)?;
        if swept != self.storage.data.sweep_start(id).is_some() {
            self.storage.set_sweep_start(id, swept.then(|| self.storage.data.pose(id).position))?;
        }
        Ok(())
    }

    /// Moves a collider without sweeping it. It hits nothing on the way there, nor on its path since
    /// the last step.
    ///
    /// # Errors
    /// Fails as [`set_position`](Self::set_position) does.
    pub fn teleport(&mut self, handle: Handle, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        let position = Vec2::of(position);
        self.set_position(handle, position)?;
        self.storage.restart_sweep(handle.index);
        Ok(())
    }
}

/// Appends the pairs that are only in `old` to the first list, and those that are only in `new` to the second. Both must be
/// sorted.
fn compare(mut old: &[Pair], mut new: &[Pair], [ended, began]: [&mut Vec<Pair>; 2]) {
    /// The merge has no branch on the data. It only marks the pairs that are in both lists, this number at a time.
    const BLOCK: usize = 64;
    while !old.is_empty() && !new.is_empty() {
        let blocks = [old, new].map(|list| &list[..list.len().min(BLOCK)]);
        let mut keys = [[0; BLOCK]; 2];
        for (keys, block) in keys.iter_mut().zip(blocks) {
            keys.iter_mut().zip(block).for_each(|(key, pair)| *key = pair.key());
        }
        let ([mut old_len, mut new_len], mut shared) = ([0; 2], [0_u64; 2]);
        while old_len < blocks[0].len() && new_len < blocks[1].len() {
            let order = keys[0][old_len].cmp(&keys[1][new_len]);
            let is_shared = u64::from(old[old_len] == new[new_len]);
            shared = [shared[0] | is_shared << old_len, shared[1] | is_shared << new_len];
            old_len += usize::from(order.is_le());
            new_len += usize::from(order.is_ge());
        }
        let unshared = |list: &[Pair], shared: u64, output: &mut Vec<Pair>| {
            output
                .extend(set_bits(!shared).take_while(|&bit| bit < list.len()).map(|bit| list[bit]));
        };
        unshared(&old[..old_len], shared[0], ended);
        unshared(&new[..new_len], shared[1], began);
        (old, new) = (&old[old_len..], &new[new_len..]);
    }
    ended.extend_from_slice(old);
    began.extend_from_slice(new);
}
