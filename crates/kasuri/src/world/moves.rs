//! Moving and turning colliders, one at a time or many at once.

use super::storage::Storage;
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
        self.set_pose(handle, Pose { position, ..self.storage.pose(self.live(handle)?) })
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
        let pose = |storage: &Storage, id: u32, position: P| Pose {
            position: Vec2::of(position),
            ..storage.pose(id)
        };
        self.place_all(handles, positions, Pose::at, pose)
    }

    /// Gives each collider the pose at the same place in `poses`.
    ///
    /// # Errors
    /// If the slices differ in length, or [`set_pose`](Self::set_pose) would refuse one pose.
    /// Then no collider has moved.
    pub fn set_poses(&mut self, handles: &[Handle], poses: &[Pose]) -> Result<(), Error> {
        self.place_all(handles, poses, |pose| pose, |_, _, pose| pose)
    }

    /// A collider's new pose is `own` of its value. `any` gives that but for a valid rotation.
    #[inline]
    fn place_all<T: Copy>(
        &mut self,
        handles: &[Handle],
        values: &[T],
        any: impl Fn(T) -> Pose,
        own: impl Fn(&Storage, u32, T) -> Pose,
    ) -> Result<(), Error> {
        Error::unless_as_long(handles.len(), [values.len()])?;
        let moves = || handles.iter().copied().zip(values.iter().copied());
        for (index, (handle, value)) in moves().enumerate() {
            if !(self.contains(handle) && self.storage.suits_all(any(value))) {
                let check = |id| self.storage.check_pose(id, own(&self.storage, id, value));
                self.live(handle).and_then(check).map_err(|error| error.in_list("move", index))?;
            }
        }
        moves().try_for_each(|(Handle { index, .. }, value)| {
            self.storage.place_inline(index, own(&self.storage, index, value))
        })
    }
}
