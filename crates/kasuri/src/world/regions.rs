//! Where a world is awake, and where its origin is.

use super::{Handle, World};
use crate::error::Error;
use crate::math::Vec2;
use crate::shape::{Aabb, check};

impl World {
    /// Keeps only the colliders whose bounds touch one of these boxes, to within rounding, awake; or with
    /// `None`, which is the default, all. [`ActiveChunks`](crate::ActiveChunks) calls this for a tile map.
    ///
    /// A sleeping collider is in no pair, and costs nothing in [`pairs`](Self::pairs) until it
    /// changes. Questions still find it. A move into a box or out of one counts at once.
    ///
    /// # Errors
    /// If a box is not [valid](crate::Shape::validate).
    pub fn set_awake_regions(&mut self, regions: Option<&[Aabb]>) -> Result<(), Error> {
        self.storage.set_awake_regions(regions)
    }

    /// Whether a collider lies outside all [awake regions](Self::set_awake_regions).
    pub fn is_asleep(&self, handle: Handle) -> Option<bool> {
        self.storage.find(handle).map(|id| self.storage.lies_asleep(id))
    }

    /// Makes the point `origin` the new (0, 0): it is taken from every position, sweep and awake
    /// region. [`shift_origin`](crate::shift_origin) does this together with a tile map.
    ///
    /// # Errors
    /// If that would put a collider beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE). Nothing has then moved.
    pub fn shift_origin(&mut self, origin: impl Into<[f32; 2]>) -> Result<(), Error> {
        let origin = Vec2::of(origin);
        self.storage.shift(origin)?;
        let shifted = |corner: Vec2| check::clamped(corner - origin);
        for region in self.storage.sleep.regions_mut() {
            *region = Aabb { min: shifted(region.min), max: shifted(region.max) };
        }
        Ok(())
    }
}
