//! The space itself: its parts, and the life of a body.

use std::fmt;
use std::sync::Arc;

use kasuri::tiles::TileMap;
use kasuri::{Collider, Error, Handle, Pose, Vec2};

use crate::Body;
use crate::bodies::{Bodies, Record};
use crate::body::MotorSettings;
use crate::contact_log::ContactLog;
use crate::motion::{Motor, Scratch};

/// All that can collide in a game: the walls of a tile map, and [bodies](Body) that are actors, solids, pushable or
/// sensors.
///
/// In each frame, move the solids, move the actors, and then [`step`](Self::step) for the events. Each call takes
/// effect at once. A call that returns an error changes nothing, and getters return `None` for a stale handle.
///
/// A clone, or a space that is restored with the `serde` feature, continues with the same results and the same new
/// handles. For rollback, use `clone_from`, which reuses memory.
#[doc(alias("scene", "level", "physics_world"))]
pub struct Space {
    pub(crate) bodies: Bodies,
    /// By the index of a handle. Only actors and pushable bodies have one.
    pub(crate) motors: Vec<Option<Motor>>,
    pub(crate) log: ContactLog,
    pub(crate) scratch: Scratch,
}

impl Space {
    /// A space with these walls and no bodies. For a game without tiles, pass an empty map whose tiles are about as
    /// large as an actor.
    pub fn new(walls: TileMap) -> Self {
        Self::sharing(Arc::new(walls))
    }

    pub(crate) fn sharing(walls: Arc<TileMap>) -> Self {
        let (motors, log, scratch) = Default::default();
        Self { bodies: Bodies::new(walls), motors, log, scratch }
    }

    /// The tiles and the free-standing walls.
    #[inline]
    pub fn walls(&self) -> &TileMap {
        &self.bodies.walls
    }

    /// The walls, to change them. Clones of a space share their walls, so the first call after a clone copies the map.
    pub fn walls_mut(&mut self) -> &mut TileMap {
        Arc::make_mut(&mut self.bodies.walls)
    }

    /// Adds a body, and returns its handle.
    ///
    /// # Errors
    /// Fails as [`World::insert`](kasuri::World::insert) does. Also fails if an actor or a pushable body is not convex,
    /// or if the body has a setting that is not valid or not for its role.
    #[doc(alias("add", "spawn"))]
    pub fn insert(&mut self, body: Body) -> Result<Handle, Error> {
        let (record, motor) = body.parts()?;
        let collider = Collider::new(body.shape).pose(body.pose).layer(body.layer).mask(body.mask);
        let collider = body.one_way.into_iter().fold(collider, Collider::one_way_towards);
        let handle = self.bodies.insert(collider, record)?;
        self.motors.resize(self.bodies.records.len(), None);
        self.motors[handle.index()] = motor;
        self.log.start_body(handle);
        self.set_enabled(handle, body.is_enabled).map(|()| handle)
    }

    /// Removes a body and all that is attached to it. The next step ends its pairs. Returns false if the handle was
    /// stale.
    #[doc(alias("despawn", "destroy"))]
    pub fn remove(&mut self, handle: Handle) -> bool {
        let is_live = self.contains(handle);
        if is_live {
            while let Some(child) = self.bodies[handle].first_child {
                self.remove(child);
            }
            self.unlink(handle);
            self.bodies.remove(handle);
            self.motors[handle.index()] = None;
        }
        is_live
    }

    /// The number of bodies, including the attached and the disabled ones.
    pub fn len(&self) -> usize {
        self.bodies.all.len()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the handle's body still exists.
    #[inline]
    pub fn contains(&self, handle: Handle) -> bool {
        self.bodies.all.contains(handle)
    }

    /// The handles of all bodies, in ascending order.
    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        self.bodies.all.handles()
    }

    /// Puts a body at a position, along with its motor and its attached bodies.
    #[inline]
    pub(crate) fn place(&mut self, handle: Handle, position: Vec2) -> Result<(), Error> {
        let outcome = self.bodies.change(handle, |world| world.set_position(handle, position));
        if let Some(motor) = &mut self.motors[handle.index()] {
            let actual = if outcome.is_ok() { position } else { self.bodies.pose(handle).position };
            self.bodies.set_circle(handle, actual);
            motor.mover.set_position(actual)?;
        }
        outcome.map(|()| self.place_children(handle))
    }
}

impl Body {
    /// Validates the settings, and makes what a space keeps beside the collider.
    pub(crate) fn parts(&self) -> Result<(Record, Option<Motor>), Error> {
        self.shape.validate()?;
        if self.one_way.is_some() {
            self.role.check_one_way()?;
        }
        if self.motor != MotorSettings::DEFAULT && !self.role.is_movable() {
            return Err(Error::unsuitable(
                "a body with settings for moving",
                "an actor or pushable",
            ));
        }
        let record = Record {
            role: self.role,
            layer: self.layer,
            mask: self.mask,
            user: self.user,
            is_enabled: self.is_enabled,
            reach: self.shape.bounding_radius(),
            parent: None,
            offset: Pose::IDENTITY,
            first_child: None,
            next_sibling: None,
            last_move: (Vec2::ZERO, 0),
        };
        let motor = self.role.is_movable().then(|| Motor::new(&self.shape, self.pose, self.motor));
        Ok((record, motor.transpose()?))
    }
}

impl Clone for Space {
    fn clone(&self) -> Self {
        let mut clone = Self::sharing(Arc::clone(&self.bodies.walls));
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.bodies.copy_from(&source.bodies);
        self.motors.clone_from(&source.motors);
        self.log.copy_from(&source.log);
    }
}

impl fmt::Debug for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Space");
        fields.field("walls", self.walls()).field("len", &self.len()).finish_non_exhaustive()
    }
}
