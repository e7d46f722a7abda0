//! Many colliders behind handles, and the pairs among them.

mod collider;
mod dormitory;
mod groups;
mod handle;
mod hunt;
mod id_set;
mod index;
mod listing;
mod moves;
mod narrow;
mod pairs;
mod pile;
mod questions;
mod regions;
mod resting;
mod roster;
mod sieve;
#[cfg(feature = "serde")]
mod snapshot;
mod step;
mod storage;
#[cfg(feature = "parallel")]
mod team;

use std::fmt;

pub use collider::Collider;
pub use handle::{Handle, Pair};
use pairs::PairFinder;
pub use questions::{Filter, Hit, Nearest};
pub use step::Events;
use storage::{Form, Storage};

use crate::broad::MAX_IDS;
use crate::error::Error;
use crate::layer::{Layer, Mask};
use crate::memory::copy_into;
use crate::shape::Shape;

/// A set of colliders that finds every touching pair among them.
///
/// It needs no bounds, cell size or depth, and adapts to any mix of sizes. Colliders that stop
/// moving soon cost next to nothing. Once it has held as many colliders and pairs, a frame
/// allocates no memory.
///
/// A clone goes on with the same results and the same new handles, and so does a world restored
/// through the `serde` feature. For rollback, `clone_from` reuses the memory of both.
///
/// A call that returns an error has changed nothing. Getters return `None` for a stale handle.
///
/// ```
/// use kasuri::{Circle, Collider, World};
///
/// let mut world = World::new();
/// let ball = Circle::new([0.0, 0.0], 5.0);
/// let left = world.insert(Collider::new(ball))?;
/// let right = world.insert(Collider::new(ball).position([30.0, 0.0]))?;
///
/// let mut pairs = Vec::new();
/// world.pairs(&mut pairs);
/// assert!(pairs.is_empty());
///
/// world.set_position(right, [10.0, 0.0])?;
/// world.pairs(&mut pairs);
/// assert_eq!((pairs[0].a, pairs[0].b), (left, right));
/// # Ok::<(), kasuri::Error>(())
/// ```
#[derive(Default)]
pub struct World {
    storage: Storage,
    finder: PairFinder,
    /// The pairs of the last step.
    stepped: Vec<Pair>,
}

impl World {
    /// The most colliders that a world holds at once.
    pub const MAX_COLLIDERS: usize = MAX_IDS - 1;

    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a [`Collider`], or a plain shape as one.
    ///
    /// # Errors
    /// If the shape or the pose has a NaN, an infinity, a negative size or a number beyond
    /// [`MAX_COORDINATE`](crate::MAX_COORDINATE), before or after placing; or if the world is full.
    pub fn insert(&mut self, collider: impl Into<Collider>) -> Result<Handle, Error> {
        self.storage.insert(collider.into())
    }

    /// Removes a collider, and says whether it was still there.
    pub fn remove(&mut self, handle: Handle) -> bool {
        self.storage.find(handle).map(|id| self.storage.remove(id)).is_some()
    }

    /// Removes every collider and keeps the memory. All handles become stale.
    pub fn clear(&mut self) {
        for id in (0..self.storage.slots.len() as u32).rev() {
            self.remove(self.storage.handle(id));
        }
    }

    /// Replaces the contents of `pairs` with every pair of colliders that touch, and of which
    /// one's mask holds the other's layer.
    ///
    /// Each pair comes once, ordered by its lower and then its higher handle. Whether two
    /// colliders touch is exactly what [`overlaps`](crate::overlaps) says of their
    /// [`shape`](Self::shape)s; a [swept](Collider::swept) one also pairs with what it met on its
    /// way. The call changes no collider and can be repeated.
    pub fn pairs(&mut self, pairs: &mut Vec<Pair>) {
        self.finder.find(&mut self.storage, pairs);
        self.time_sweeps(pairs, |_, _| {});
    }

    /// The number of colliders.
    pub fn len(&self) -> usize {
        self.storage.len()
    }

    /// Whether there are no colliders.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the handle's collider is still there.
    pub fn contains(&self, handle: Handle) -> bool {
        self.storage.find(handle).is_some()
    }

    /// The handles of all colliders, in ascending order.
    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        let live = self.storage.slots.iter().zip(0..).filter(|(slot, _)| slot.form != Form::Vacant);
        live.map(|(slot, index)| Handle { index, generation: slot.generation })
    }

    /// A collider's shape, placed where it now is.
    pub fn shape(&self, handle: Handle) -> Option<Shape> {
        self.storage.find(handle).map(|id| self.storage.shape(id))
    }

    /// A collider's shape around its own origin, as it was given.
    pub fn local_shape(&self, handle: Handle) -> Option<Shape> {
        self.storage.find(handle).map(|id| self.storage.unplaced_shape(id))
    }

    /// Gives a collider another shape, around its own origin. Its pose stays.
    ///
    /// # Errors
    /// If the handle is stale, or [`insert`](Self::insert) would refuse the shape.
    pub fn set_shape(&mut self, handle: Handle, shape: impl Into<Shape>) -> Result<(), Error> {
        self.storage.set_shape(self.live(handle)?, shape.into())
    }

    /// The layer that a collider is on.
    pub fn layer(&self, handle: Handle) -> Option<Layer> {
        self.storage.find(handle).map(|id| self.storage.layer(id))
    }

    /// Moves a collider to another layer.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn set_layer(&mut self, handle: Handle, layer: Layer) -> Result<(), Error> {
        self.live(handle).map(|id| self.storage.set_interest(id, layer, self.storage.mask(id)))
    }

    /// The layers that a collider asks for.
    pub fn mask(&self, handle: Handle) -> Option<Mask> {
        self.storage.find(handle).map(|id| self.storage.mask(id))
    }

    /// Changes the layers that a collider asks for.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn set_mask(&mut self, handle: Handle, mask: impl Into<Mask>) -> Result<(), Error> {
        self.live(handle)
            .map(|id| self.storage.set_interest(id, self.storage.layer(id), mask.into()))
    }

    /// The game's own number for a collider.
    pub fn user(&self, handle: Handle) -> Option<u64> {
        self.storage.find(handle).map(|id| self.storage.user(id))
    }

    /// Changes the game's own number for a collider.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn set_user(&mut self, handle: Handle, user: u64) -> Result<(), Error> {
        self.live(handle).map(|id| self.storage.set_user(id, user))
    }

    #[inline]
    fn live(&self, handle: Handle) -> Result<u32, Error> {
        match self.storage.find(handle) {
            Some(id) => Ok(id),
            None => Err(Error::StaleHandle),
        }
    }
}

/// What [`inspect`](crate::inspect) shows of the last search for pairs.
#[cfg(feature = "inspect")]
pub(crate) struct Figures {
    pub(crate) tests: u64,
    pub(crate) cell: Option<crate::math::Vec2>,
    pub(crate) resting: usize,
}

#[cfg(feature = "inspect")]
impl World {
    pub(crate) fn figures(&self) -> Figures {
        Figures {
            tests: self.finder.tests,
            cell: self.finder.cell,
            resting: self.storage.resting.len(),
        }
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut clone = Self::new();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.storage.copy_from(&source.storage);
        copy_into(&mut self.stepped, &source.stepped);
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("len", &self.len()).finish_non_exhaustive()
    }
}
