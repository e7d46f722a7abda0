//! Sensors that follow another body: hit boxes and hurt boxes.

use kasuri::{Error, Handle, Pose, Rotation};

use crate::{Body, Role, Space};

/// The world pose of a body with an offset from its parent.
#[inline]
pub(crate) fn compose(parent: Pose, offset: Pose) -> Pose {
    Pose::new(parent.apply(offset.position), offset.rotation.then(parent.rotation))
}

impl Space {
    /// Adds a sensor that follows a body, such as a hit box or a hurt box. The sensor's position and rotation are
    /// relative to that parent. It has its own handle, layer, mask, user value and switch. It never meets its parent or
    /// the parent's other sensors, and it is removed with the parent.
    ///
    /// # Errors
    /// Fails as [`insert`](Self::insert) does, if the body is not a sensor, or if the parent is stale or attached.
    #[doc(alias("add_child", "add_shape", "hitbox"))]
    pub fn attach(&mut self, parent: Handle, sensor: Body) -> Result<Handle, Error> {
        self.check_attachment(parent, sensor.role)?;
        let (offset, is_enabled) = (sensor.pose, sensor.is_enabled);
        let handle =
            self.insert(Body { pose: compose(self.bodies.pose(parent), offset), ..sensor })?;
        self.link(handle, parent, offset);
        self.set_enabled(handle, is_enabled).map(|()| handle)
    }

    /// The body that a sensor is attached to, if any.
    #[doc(alias = "owner")]
    pub fn parent(&self, handle: Handle) -> Option<Handle> {
        self.bodies.get(handle).ok()?.parent
    }

    /// An attached sensor's position and rotation, relative to its parent.
    pub fn offset(&self, handle: Handle) -> Option<Pose> {
        self.parent(handle).map(|_| self.bodies[handle].offset)
    }

    /// Sets an attached sensor's position and rotation, relative to its parent. It meets nothing on the way.
    ///
    /// # Errors
    /// Fails if the sensor is stale or not attached, or if [`insert`](Self::insert) would refuse its new pose.
    pub fn set_offset(
        &mut self,
        handle: Handle,
        position: impl Into<[f32; 2]>,
        rotation: impl Into<Rotation>,
    ) -> Result<(), Error> {
        let not_attached = Error::unsuitable("a body with an offset", "attached");
        let parent = self.bodies.get(handle)?.parent.ok_or(not_attached)?;
        let offset = Pose::new(position, rotation);
        let pose = compose(self.bodies.pose(parent), offset);
        self.bodies.change(handle, |world| world.set_pose(handle, pose))?;
        self.bodies[handle].offset = offset;
        Ok(())
    }

    pub(crate) fn check_attachment(&self, parent: Handle, role: Role) -> Result<(), Error> {
        match (self.bodies.get(parent)?.parent, role) {
            (None, Role::Sensor) => Ok(()),
            (None, _) => Err(Error::unsuitable("an attached body", "a sensor")),
            (Some(_), _) => Err(Error::unsuitable("a parent", "a body that is not attached")),
        }
    }

    pub(crate) fn check_unattached(&self, handle: Handle) -> Result<(), Error> {
        let attached =
            Error::unsuitable("an attached body", "moved by its parent or by `set_offset`");
        self.bodies.get(handle)?.parent.map_or(Ok(()), |_| Err(attached))
    }

    pub(crate) fn link(&mut self, handle: Handle, parent: Handle, offset: Pose) {
        let next_sibling = self.bodies[parent].first_child.replace(handle);
        let record = &mut self.bodies[handle];
        (record.parent, record.offset, record.next_sibling) = (Some(parent), offset, next_sibling);
    }

    pub(crate) fn unlink(&mut self, handle: Handle) {
        let (Some(parent), next) = (self.bodies[handle].parent, self.bodies[handle].next_sibling)
        else {
            return;
        };
        let earlier = self.bodies.children(parent).take_while(|&child| child != handle).last();
        match earlier {
            Some(earlier) => self.bodies[earlier].next_sibling = next,
            None => self.bodies[parent].first_child = next,
        }
    }

    #[inline]
    pub(crate) fn place_children(&mut self, handle: Handle) {
        let mut next = self.bodies[handle].first_child;
        while let Some(child) = next {
            let pose = compose(self.bodies.pose(handle), self.bodies[child].offset);
            // A sensor that would leave the range of coordinates waits at its edge.
            _ = self.bodies.change(child, |world| world.set_pose(child, pose));
            next = self.bodies[child].next_sibling;
        }
    }
}
