//! The getters and setters of a body's properties.

use kasuri::{Error, Handle, Layer, Mask, Response, Rotation, Shape, Vec2};

use crate::body::MotorSettings;
use crate::motion::Footing;
use crate::{Platformer, Role, Space};

/// A setter fails if the handle is stale, or if [`insert`](Self::insert) would refuse the value.
impl Space {
    /// A body's role.
    #[inline]
    pub fn role(&self, handle: Handle) -> Option<Role> {
        self.bodies.get(handle).ok().map(|record| record.role)
    }

    /// A body's position in world space, even if it is attached.
    #[inline]
    pub fn position(&self, handle: Handle) -> Option<Vec2> {
        self.bodies.all.position(handle)
    }

    /// Puts a body somewhere else. It meets nothing on the way, pushes and carries nothing, and leaves its floor. If an
    /// actor ends up inside something, its next move pushes it out. For an attached body, use
    /// [`set_offset`](Self::set_offset).
    #[doc(alias = "set_position")]
    pub fn teleport(&mut self, handle: Handle, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        self.check_unattached(handle)?;
        self.place(handle, Vec2::of(position))?;
        self.bodies[handle].last_move.0 = Vec2::ZERO;
        if let Some(motor) = &mut self.motors[handle.index()] {
            motor.footing = Footing::AIRBORNE;
        }
        Ok(())
    }

    /// [Teleports](Self::teleport) many bodies, and on an error none. For sensors with nothing attached, it is faster than a loop.
    pub fn teleport_all<P: Copy + Into<[f32; 2]>>(
        &mut self,
        handles: &[Handle],
        positions: &[P],
    ) -> Result<(), Error> {
        let mut are_plain_sensors = true;
        for (index, &handle) in handles.iter().enumerate() {
            let record = self.bodies.records.get(handle.index());
            if !record.is_some_and(|it| {
                it.role == Role::Sensor && it.parent.is_none() && it.first_child.is_none()
            }) {
                self.check_unattached(handle).map_err(|error| error.in_list("move", index))?;
                are_plain_sensors = false;
            }
        }
        self.bodies.all.set_positions(handles, positions)?;
        match are_plain_sensors {
            true => self.bodies.sensors.set_positions(handles, positions),
            false => handles
                .iter()
                .zip(positions)
                .try_for_each(|(&handle, &to)| self.teleport(handle, to)),
        }
    }

    /// A body's rotation in world space, even if it is attached.
    pub fn rotation(&self, handle: Handle) -> Option<Rotation> {
        self.bodies.all.pose(handle).map(|pose| pose.rotation)
    }

    /// Sets a body's rotation, as a [`Rotation`] or an angle in radians. Its attached bodies turn with it. Rotation is
    /// not swept, so like a [teleport](Self::teleport) it pushes nothing.
    pub fn set_rotation(
        &mut self,
        handle: Handle,
        rotation: impl Into<Rotation>,
    ) -> Result<(), Error> {
        let rotation = rotation.into();
        self.check_unattached(handle)?;
        self.bodies.change(handle, |world| world.set_rotation(handle, rotation))?;
        self.place_children(handle);
        let motor = self.motors[handle.index()].as_mut();
        motor.map_or(Ok(()), |motor| motor.set_rotation(rotation))
    }

    /// A body's shape in world space.
    pub fn shape(&self, handle: Handle) -> Option<Shape> {
        self.bodies.all.shape(handle)
    }

    /// A body's shape in local space, as it was given.
    pub fn local_shape(&self, handle: Handle) -> Option<Shape> {
        self.bodies.all.local_shape(handle)
    }

    /// Replaces a body's shape, in local space. To learn first whether a crouching actor can stand up, use
    /// [`has_room_for`](Self::has_room_for).
    pub fn set_shape(&mut self, handle: Handle, shape: impl Into<Shape>) -> Result<(), Error> {
        let shape = shape.into();
        self.bodies.get(handle)?;
        let motor = self.motors[handle.index()].as_ref();
        let motor = motor.map(|motor| motor.with_shape(&shape)).transpose()?;
        self.bodies.change(handle, |world| world.set_shape(handle, &shape))?;
        (self.bodies[handle].reach, self.motors[handle.index()]) = (shape.bounding_radius(), motor);
        self.bodies.set_circle(handle, self.bodies.pose(handle).position);
        Ok(())
    }

    /// Whether an actor would be inside nothing that blocks it, if it had this shape in local space. It is false for any
    /// other body.
    #[doc(alias("crouch", "stand_up", "try_set_shape"))]
    pub fn has_room_for(&self, actor: Handle, shape: impl Into<Shape>) -> bool {
        self.motor(actor).is_ok_and(|motor| {
            let obstacles = self.bodies.obstacles_of(actor, motor.settings.blockers, |_| true);
            obstacles.first_penetrated(shape.into().placed(self.bodies.pose(actor))).is_none()
        })
    }

    /// A body's [layer](crate::Body::layer).
    pub fn layer(&self, handle: Handle) -> Option<Layer> {
        self.bodies.all.layer(handle)
    }

    /// Sets a body's [layer](crate::Body::layer).
    pub fn set_layer(&mut self, handle: Handle, layer: Layer) -> Result<(), Error> {
        self.bodies.change(handle, |world| world.set_layer(handle, layer))?;
        self.bodies[handle].layer = layer;
        Ok(())
    }

    /// A body's [mask](crate::Body::mask).
    pub fn mask(&self, handle: Handle) -> Option<Mask> {
        self.bodies.all.mask(handle)
    }

    /// Sets a body's [mask](crate::Body::mask).
    pub fn set_mask(&mut self, handle: Handle, mask: impl Into<Mask>) -> Result<(), Error> {
        let mask = mask.into();
        self.bodies.change(handle, |world| world.set_mask(handle, mask))?;
        self.bodies[handle].mask = mask;
        Ok(())
    }

    /// A body's [user value](crate::Body::user).
    #[inline]
    pub fn user(&self, handle: Handle) -> Option<u64> {
        self.bodies.get(handle).ok().map(|record| record.user)
    }

    /// Sets a body's [user value](crate::Body::user).
    pub fn set_user(&mut self, handle: Handle, user: u64) -> Result<(), Error> {
        self.bodies.get(handle)?;
        self.bodies[handle].user = user;
        Ok(())
    }

    /// Changes the user values of all bodies, and those that the next step's events will have for removed ones. Use it when
    /// a rollback has given the game's entities new ids.
    pub fn map_users(&mut self, mut map: impl FnMut(u64) -> u64) {
        let Self { bodies, log, .. } = self;
        for handle in bodies.all.handles() {
            let user = &mut bodies.records[handle.index()].user;
            *user = map(*user);
        }
        let pairs = log.stepped.iter_mut().flat_map(|(it, _)| [&mut it.user_a, &mut it.user_b]);
        let walls = log.stepped_walls.iter_mut().map(|it| &mut it.user);
        let crushed = log.crushed.iter_mut().map(|it| &mut it.user);
        pairs.chain(walls).chain(crushed).for_each(|user| *user = map(*user));
    }

    /// Whether a body is [switched on](Self::set_enabled), whatever its parent is.
    pub fn is_enabled(&self, handle: Handle) -> Option<bool> {
        self.bodies.get(handle).ok().map(|record| record.is_enabled)
    }

    /// Switches a body on or off. While it is off, it and its attached bodies block nothing, push nothing, make no
    /// events and are in no query. It can still move.
    #[doc(alias("disable", "set_active"))]
    pub fn set_enabled(&mut self, handle: Handle, is_enabled: bool) -> Result<(), Error> {
        let parent = self.bodies.get(handle)?.parent;
        let is_active = is_enabled && parent.is_none_or(|parent| self.bodies[parent].is_enabled);
        self.bodies[handle].is_enabled = is_enabled;
        self.bodies.change(handle, |world| world.set_enabled(handle, is_active))?;
        let mut next = self.bodies[handle].first_child;
        while let Some(child) = next {
            self.set_enabled(child, self.bodies[child].is_enabled)?;
            next = self.bodies[child].next_sibling;
        }
        Ok(())
    }

    /// A solid's [one-way direction](crate::Body::one_way_towards), or `None` if it blocks from all sides.
    pub fn one_way(&self, handle: Handle) -> Option<Vec2> {
        self.bodies.all.one_way(handle)
    }

    /// Sets a solid's [one-way direction](crate::Body::one_way_towards). With `None`, it blocks from all sides.
    pub fn set_one_way(&mut self, handle: Handle, direction: Option<Vec2>) -> Result<(), Error> {
        self.bodies.get(handle)?.role.check_one_way()?;
        self.bodies.change(handle, |world| world.set_one_way(handle, direction))?;
        for motor in self.motors.iter_mut().flatten().filter(|_| direction.is_none()) {
            motor.footing.dropped_through.take_if(|solid| *solid == handle);
        }
        Ok(())
    }

    /// Sets the layers of the [actors that block an actor](crate::Body::blocked_by_actors).
    pub fn set_blocked_by_actors(
        &mut self,
        actor: Handle,
        layers: impl Into<Mask>,
    ) -> Result<(), Error> {
        self.change_settings(actor, |settings| settings.blockers.actors = layers.into())
    }

    /// Makes the walls of these layers block an actor or a pushable body, in place of those of its own layer. So a ghost
    /// can pass walls, and stay on the layer of the other enemies.
    pub fn set_blocked_by_walls(
        &mut self,
        actor: Handle,
        layers: impl Into<Mask>,
    ) -> Result<(), Error> {
        self.change_settings(actor, |settings| settings.blockers.walls = Some(layers.into()))
    }

    /// Sets whether an actor [pushes](crate::Body::pushes) pushable bodies.
    pub fn set_pushes(&mut self, actor: Handle, pushes: bool) -> Result<(), Error> {
        self.change_settings(actor, |settings| settings.pushes = pushes)
    }

    /// Sets an actor's [response](crate::Body::response) to an obstacle.
    pub fn set_response(&mut self, actor: Handle, response: Response) -> Result<(), Error> {
        self.change_settings(actor, |settings| settings.response = response)
    }

    /// Sets how far an actor may [step aside](crate::Body::nudge) to pass a corner.
    pub fn set_nudge(&mut self, actor: Handle, distance: f32) -> Result<(), Error> {
        self.change_settings(actor, |settings| settings.nudge = distance)
    }

    /// An actor's [platformer settings](crate::Body::platformer), if it has any.
    pub fn platformer(&self, actor: Handle) -> Option<Platformer> {
        self.motor(actor).ok()?.settings.platformer
    }

    /// Sets an actor's [platformer settings](crate::Body::platformer). With `None`, it moves freely, as it should on a
    /// ladder or in water.
    pub fn set_platformer(
        &mut self,
        actor: Handle,
        platformer: Option<Platformer>,
    ) -> Result<(), Error> {
        self.change_settings(actor, |settings| settings.platformer = platformer)
    }

    fn change_settings(
        &mut self,
        actor: Handle,
        change: impl FnOnce(&mut MotorSettings),
    ) -> Result<(), Error> {
        let mut settings = self.motor(actor)?.settings;
        change(&mut settings);
        self.motors[actor.index()].as_mut().map_or(Ok(()), |motor| motor.set_settings(settings))
    }
}
