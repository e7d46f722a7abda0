//! Moving and turning colliders, one at a time or many at once.

use super::{Handle, World};
use crate::error::Error;
use crate::math::{Pose, Rotation, Vec2};

impl World {
    /// A collider's position and rotation.
    pub fn pose(&self, handle: Handle) -> Option<Pose> {
        self.storage.find(handle).map(|id| self.storage.pose(id))
    }

    /// Where a collider's origin is.
    pub fn position(&self, handle: Handle) -> Option<Vec2> {
        self.pose(handle).map(|pose| pose.position)
    }

    /// Moves a collider's origin to `position`.
    ///
    /// # Errors
    /// If the handle is stale, or the position or a placed point is not finite or lies beyond
    /// [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    #[inline]
    pub fn set_position(
        &mut self,
        handle: Handle,
        position: impl Into<[f32; 2]>,
    ) -> Result<(), Error> {
        let position = Vec2::of(position);
        if self.storage.move_plainly(handle, position) {
            return Ok(());
        }
        self.move_any(handle, position)
    }

    fn move_any(&mut self, handle: Handle, position: Vec2) -> Result<(), Error> {
        self.set_pose(handle, self.moved_pose(handle, position)?)
    }

    /// Turns a collider about its own origin, to a [`Rotation`] or an angle in radians.
    ///
    /// # Errors
    /// As for [`set_position`](Self::set_position), or if the angle is not finite.
    pub fn set_rotation(
        &mut self,
        handle: Handle,
        rotation: impl Into<Rotation>,
    ) -> Result<(), Error> {
        let pose = self.storage.pose(self.live(handle)?);
        self.set_pose(handle, Pose { rotation: rotation.into(), ..pose })
    }

    /// Moves and turns a collider.
    ///
    /// # Errors
    /// As for [`set_position`](Self::set_position), or if the angle is not finite.
    #[inline]
    pub fn set_pose(&mut self, handle: Handle, pose: Pose) -> Result<(), Error> {
        self.storage.place(self.live(handle)?, pose.position, pose.rotation)
    }

    /// Moves each collider to the position at the same place in `positions`.
    ///
    /// # Errors
    /// If the slices differ in length, or [`set_position`](Self::set_position) would refuse one
    /// move. Then no collider has moved.
    pub fn set_positions<P: Copy + Into<[f32; 2]>>(
        &mut self,
        handles: &[Handle],
        positions: &[P],
    ) -> Result<(), Error> {
        if self.storage.move_all_plainly(handles, positions) {
            return Ok(());
        }
        check_all(handles, positions, |handle, position| {
            self.check_move(handle, Vec2::of(position))
        })?;
        handles
            .iter()
            .zip(positions)
            .try_for_each(|(&handle, &position)| self.set_position(handle, position))
    }

    /// Gives each collider the pose at the same place in `poses`.
    ///
    /// # Errors
    /// If the slices differ in length, or [`set_pose`](Self::set_pose) would refuse one pose.
    /// Then no collider has moved.
    pub fn set_poses(&mut self, handles: &[Handle], poses: &[Pose]) -> Result<(), Error> {
        check_all(handles, poses, |handle, pose| {
            self.storage.check_pose(self.live(handle)?, pose)
        })?;
        handles.iter().zip(poses).try_for_each(|(&handle, &pose)| self.set_pose(handle, pose))
    }

    fn check_move(&self, handle: Handle, position: Vec2) -> Result<(), Error> {
        if self.storage.is_plain_move(handle, position) {
            return Ok(());
        }
        self.storage.check_pose(handle.index, self.moved_pose(handle, position)?)
    }

    #[inline]
    fn moved_pose(&self, handle: Handle, position: Vec2) -> Result<Pose, Error> {
        Ok(Pose { position, ..self.storage.pose(self.live(handle)?) })
    }
}

#[inline]
fn check_all<T: Copy>(
    handles: &[Handle],
    values: &[T],
    check: impl Fn(Handle, T) -> Result<(), Error>,
) -> Result<(), Error> {
    Error::unless_as_long(handles.len(), [values.len()])?;
    for (index, (&handle, &value)) in handles.iter().zip(values).enumerate() {
        check(handle, value).map_err(|error| error.in_list("move", index))?;
    }
    Ok(())
}
