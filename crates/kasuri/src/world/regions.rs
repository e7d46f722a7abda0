//! A world's awake regions, and shifting its origin.

use super::{Handle, World};
use crate::error::Error;
use crate::math::Vec2;
use crate::shape::Aabb;

impl World {
    /// Limits the world to the colliders whose bounds touch one of these boxes, to within rounding. All
    /// others fall asleep. `None`, the default, keeps all colliders awake.
    /// [`ActiveChunks`](crate::ActiveChunks) calls this for you.
    ///
    /// A sleeping collider is in no pair, and costs nothing in [`pairs`](Self::pairs) until it changes.
    /// Queries still find it. Moving into or out of a box takes effect at once.
    ///
    /// # Errors
    /// Fails if a box is not [valid](crate::Shape::validate).
    pub fn set_awake_regions(&mut self, regions: Option<&[Aabb]>) -> Result<(), Error> {
        self.storage.activity.set_regions(regions)
    }

    /// Whether a collider is outside all [awake regions](Self::set_awake_regions). This has nothing to
    /// do with whether it moves.
    pub fn is_asleep(&self, handle: Handle) -> Option<bool> {
        self.storage
            .data
            .find(handle)
            .map(|id| self.storage.activity.is_outside_regions(self.storage.data.swept_aabb(id)))
    }

    /// Makes the point `origin` the new `(0, 0)`, by subtracting it from every position, sweep and
    /// awake region. [`shift_origin`](crate::shift_origin) does this together with a tile map.
    ///
    /// # Errors
    /// Fails if a collider would end up beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE). Nothing moves
    /// in that case.
    pub fn shift_origin(&mut self, origin: impl Into<[f32; 2]>) -> Result<(), Error> {
        self.storage.shift(Vec2::of(origin))
    }
}
