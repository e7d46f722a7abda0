//! What lasts from one frame to the next: which pairs touched, and where sweeps started.

use super::{Handle, Pair, World};
use crate::error::Error;
use crate::math::Vec2;
use crate::memory::copy_into;
use crate::query::Impact;

/// What [`World::step`] finds. Keep one and pass it every frame, so that its memory is reused.
///
/// Each list is in the order of [`World::pairs`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Events {
    /// All pairs that touch in this frame.
    pub pairs: Vec<Pair>,
    /// Those of them that did not touch in the frame before.
    pub began: Vec<Pair>,
    /// The pairs of the frame before that touch no more, as they were reported then. The handle
    /// of a collider that has been removed is stale.
    pub ended: Vec<Pair>,
    /// Those of `pairs` with a [swept](crate::Collider::swept) collider, and how they first touched.
    pub impacts: Vec<(Pair, Impact)>,
}

impl World {
    /// Closes a frame: finds the pairs, says which began and ended since the last step, and starts
    /// new sweeps from where the colliders now are.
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

    /// `events` has this frame's pairs.
    pub(super) fn close_frame(&mut self, Events { pairs, began, ended, impacts }: &mut Events) {
        // Room for all means that only a new peak of pairs allocates.
        for list in [&mut *began, &mut *ended] {
            list.clear();
            list.reserve(pairs.len());
        }
        impacts.clear();
        impacts.reserve(if self.storage.any_swept() { pairs.len() } else { 0 });
        self.time_sweeps(pairs, |pair, impact| impacts.push((pair, impact)));

        let mut before = self.stepped.iter().copied().peekable();
        for &pair in &*pairs {
            ended.extend(std::iter::from_fn(|| before.next_if(|old| old.key() < pair.key())));
            let old = before.next_if(|old| old.key() == pair.key());
            if old != Some(pair) {
                ended.extend(old);
                began.push(pair);
            }
        }
        ended.extend(before);
        copy_into(&mut self.stepped, pairs);
        self.storage.restart_sweeps();
    }

    /// Whether a collider is [swept](crate::Collider::swept).
    pub fn is_swept(&self, handle: Handle) -> Option<bool> {
        self.storage.find(handle).map(|id| self.storage.sweep_start(id).is_some())
    }

    /// Makes a collider [swept](crate::Collider::swept) from where it now is, or no longer swept.
    /// One that is swept already keeps its sweep.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn set_swept(&mut self, handle: Handle, swept: bool) -> Result<(), Error> {
        let id = self.live(handle)?;
        if swept != self.storage.sweep_start(id).is_some() {
            self.storage.set_sweep_start(id, swept.then(|| self.storage.pose(id).position))?;
        }
        Ok(())
    }

    /// Moves a collider without a sweep: it meets nothing on the way, nor on any way that it has
    /// gone since the last step.
    ///
    /// # Errors
    /// As for [`set_position`](Self::set_position).
    pub fn teleport(&mut self, handle: Handle, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        let position = Vec2::of(position);
        self.set_position(handle, position)?;
        self.storage.restart_sweep(handle.index);
        Ok(())
    }

    /// Gives the pairs with a swept collider their times.
    pub(super) fn time_sweeps(&self, pairs: &mut [Pair], mut report: impl FnMut(Pair, Impact)) {
        let storage = &self.storage;
        if storage.any_swept() {
            for pair in
                pairs.iter_mut().filter(|pair| storage.either_is_swept(pair.a.index, pair.b.index))
            {
                if let Some(impact) = storage.impact(pair.a.index, pair.b.index) {
                    pair.time = impact.time;
                    report(*pair, impact);
                }
            }
        }
    }
}
