//! Large worlds: active chunks and origin shifts.

use kasuri::{ActiveChunks, Error, Handle, Vec2};

use crate::Space;

impl Space {
    /// Finds the chunks that wake and fall asleep around the players, as [`ActiveChunks::update`] does. A body that
    /// touches no awake chunk is asleep. It is in no pair, but it still blocks, and queries find it.
    ///
    /// # Errors
    /// Fails as [`ActiveChunks::update`] does.
    pub fn update_active_chunks(
        &mut self,
        active: &mut ActiveChunks,
        players: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<(), Error> {
        active.update(&self.bodies.walls, &mut self.bodies.all, players)
    }

    /// Whether a body is outside all [active chunks](Self::update_active_chunks).
    pub fn is_asleep(&self, handle: Handle) -> Option<bool> {
        self.bodies.all.is_asleep(handle)
    }

    /// Moves the origin to the minimum corner of the chunk at a position, so that positions there are as precise as they
    /// were at the start. The walls and all bodies move. Returns the offset, to subtract from the positions that the
    /// game stores itself, such as those of bullets and the camera.
    ///
    /// # Errors
    /// Fails if the position is not finite, and as [`shift_origin`](kasuri::shift_origin) does.
    #[doc(alias = "floating_origin")]
    pub fn shift_origin(&mut self, near: impl Into<[f32; 2]>) -> Result<Vec2, Error> {
        let near = Vec2::of(near);
        if !near.is_finite() {
            return Err(Error::unsuitable("the new origin", "finite"));
        }
        let (chunk, bodies) = (self.walls().cell_at(near).chunk(), &mut self.bodies);
        let walls = std::sync::Arc::make_mut(&mut bodies.walls);
        let offset = kasuri::shift_origin(walls, &mut bodies.all, chunk)?;
        bodies.reindex()?;
        for handle in self.handles().collect::<Vec<_>>() {
            let position = self.bodies.pose(handle).position;
            self.place(handle, position)?;
            self.set_down(handle, self.bodies.slack(handle, position.abs() + offset.abs()) / 4.0);
        }
        Ok(offset)
    }
}
