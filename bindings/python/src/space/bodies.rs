//! Adding bodies, and the properties that only a space has.

use kasuri_game::{self as k, Body, Handle, Layer, Mask, Platformer, Response, Role, Shape, Vec2};
use pyo3::prelude::*;

use super::Space;
use crate::arrays::{Ints, ids};
use crate::convert::{Arg, Id, OneOrEach, Out, Points, choice, name_of, xy};
use crate::error::Result;
use crate::members::live;
use crate::rotation::{Rotation, UNROTATED};
use crate::state::add_all;

const ROLES: &[(&str, Role)] = &[
    ("actor", Role::Actor),
    ("pushable", Role::Pushable),
    ("solid", Role::Solid),
    ("sensor", Role::Sensor),
    ("wall", Role::Wall),
];
const RESPONSES: &[(&str, Response)] =
    &[("slide", Response::Slide), ("stop", Response::Stop), ("bounce", Response::Bounce)];

output!(Out<Role>, hints.Role, |py, Out(role)| Ok(name_of(ROLES, &role).into_pyobject(py)?));

argument!(Arg<Platformer>, definitions.Platformer, |object| {
    require!(object, definitions.Platformer);
    let platformer = Platformer::new(field!(object, up as Vec2))
        .max_slope(field!(object, max_slope))
        .step_height(field!(object, step_height))
        .snap_distance(field!(object, snap_distance))
        .corner_correction(field!(object, corner_correction));
    Ok(Arg(platformer))
});

record!(Out<Platformer>, definitions.Platformer, |Out(it)| [
    xy(it.up),
    it.max_slope,
    it.step_height,
    it.snap_distance,
    it.corner_correction,
]);

/// Adds the settings of an actor or a pushable body.
fn movable(body: Body, object: &Bound<'_, PyAny>) -> Result<Body> {
    let body = body
        .blocked_by_actors(field!(object, blocked_by_actors as Mask))
        .pushes(field!(object, pushes))
        .response(choice(RESPONSES, &field!(object, response))?)
        .nudge(field!(object, nudge));
    Ok(field!(object, platformer as optional Platformer).into_iter().fold(body, Body::platformer))
}

argument!(Arg<Body>, hints.Body, |object| {
    let py = object.py();
    let shape = || -> Result<Shape> { Ok(field!(object, shape as Shape)) };
    let body = if object.is_instance(class!(py, definitions.Actor)?)? {
        movable(Body::actor(shape()?), object)?
    } else if object.is_instance(class!(py, definitions.Pushable)?)? {
        movable(Body::pushable(shape()?), object)?
    } else if object.is_instance(class!(py, definitions.Solid)?)? {
        let direction = field!(object, one_way_towards as optional Vec2);
        direction.into_iter().fold(Body::solid(shape()?), Body::one_way_towards)
    } else if object.is_instance(class!(py, definitions.Sensor)?)? {
        Body::sensor(shape()?)
    } else {
        return Err(crate::error::wrong_type("an Actor, a Pushable, a Solid or a Sensor", object));
    };
    let user: i64 = field!(object, user);
    let body = body
        .position(field!(object, position as Vec2))
        .rotation(field!(object, rotation as k::Rotation))
        .layer(field!(object, layer as Layer))
        .mask(field!(object, mask as Mask))
        .user(user as u64)
        .enabled(field!(object, enabled));
    Ok(Arg(body))
});

impl Space {
    /// Reads a property for which the crate has a default, but a stale handle should raise.
    pub(super) fn property<T>(
        &self,
        handle: Arg<Handle>,
        read: impl FnOnce(&k::Space, Handle) -> T,
    ) -> Result<T> {
        let space = self.0.read()?;
        live(space.contains(handle.0).then(|| read(&space, handle.0)))
    }
}

#[pymethods]
impl Space {
    /// Adds a body, and returns its handle.
    fn insert(&self, body: Arg<Body>) -> Result<i64> {
        Ok(self.0.write()?.insert(body.0)?.to_int())
    }

    /// Adds a copy of a body at each position, and returns their handles. On an error it adds none.
    #[pyo3(signature = (body, positions, *, users = None))]
    fn insert_all(
        &self,
        body: Arg<Body>,
        positions: Points,
        users: Option<OneOrEach<i64>>,
    ) -> Result<Ints> {
        users.iter().try_for_each(|users| users.check(positions.len()))?;
        let insert = |space: &mut k::Space, row| {
            let body = body.0.clone().position(positions.get(row));
            space.insert(users.iter().fold(body, |it, users| it.user(users.get(row) as u64)))
        };
        add_all(&mut *self.0.write()?, positions.len(), insert, |space, it| _ = space.remove(it))
            .map(ids)
    }

    /// Adds a sensor that follows a body, such as a hit box. Its position and rotation are relative to that parent.
    fn attach(&self, parent: Arg<Handle>, sensor: Arg<Body>) -> Result<i64> {
        Ok(self.0.write()?.attach(parent.0, sensor.0)?.to_int())
    }

    /// The body that a sensor is attached to, if any.
    fn parent(&self, handle: Arg<Handle>) -> Result<Option<i64>> {
        self.property(handle, |space, it| space.parent(it).map(Id::to_int))
    }

    /// An attached sensor's position and rotation, relative to its parent.
    fn offset(&self, handle: Arg<Handle>) -> Result<Option<((f32, f32), Rotation)>> {
        self.property(handle, |space, it| {
            space.offset(it).map(|pose| (xy(pose.position), Rotation(pose.rotation)))
        })
    }

    /// Sets an attached sensor's position and rotation, relative to its parent.
    #[pyo3(signature = (handle, position, rotation = UNROTATED))]
    fn set_offset(
        &self,
        handle: Arg<Handle>,
        position: Arg<Vec2>,
        rotation: Arg<k::Rotation>,
    ) -> Result {
        Ok(self.0.write()?.set_offset(handle.0, position, rotation.0)?)
    }

    /// What a body is for.
    fn role(&self, handle: Arg<Handle>) -> Result<Out<Role>> {
        live(self.0.read()?.role(handle.0).map(Out))
    }

    /// A body's rotation in world space.
    fn rotation(&self, handle: Arg<Handle>) -> Result<Rotation> {
        live(self.0.read()?.rotation(handle.0).map(Rotation))
    }

    /// Whether an actor would be inside nothing if it had this shape, as when it stands up.
    fn has_room_for(&self, actor: Arg<Handle>, shape: Arg<Shape>) -> Result<bool> {
        self.property(actor, |space, it| space.has_room_for(it, shape.0))
    }

    /// Sets the layers of the actors that block an actor.
    fn set_blocked_by_actors(&self, actor: Arg<Handle>, layers: Arg<Mask>) -> Result {
        Ok(self.0.write()?.set_blocked_by_actors(actor.0, layers.0)?)
    }

    /// Makes the walls of these layers block an actor, in place of those of its own layer.
    fn set_blocked_by_walls(&self, actor: Arg<Handle>, layers: Arg<Mask>) -> Result {
        Ok(self.0.write()?.set_blocked_by_walls(actor.0, layers.0)?)
    }

    /// Sets whether an actor pushes pushable bodies.
    fn set_pushes(&self, actor: Arg<Handle>, pushes: bool) -> Result {
        Ok(self.0.write()?.set_pushes(actor.0, pushes)?)
    }

    /// An actor's platformer settings, if it has any.
    fn platformer(&self, actor: Arg<Handle>) -> Result<Option<Out<Platformer>>> {
        self.property(actor, |space, it| space.platformer(it).map(Out))
    }

    /// Sets an actor's platformer settings. With `None` it moves freely, as on a ladder.
    fn set_platformer(&self, actor: Arg<Handle>, platformer: Option<Arg<Platformer>>) -> Result {
        Ok(self.0.write()?.set_platformer(actor.0, platformer.map(|it| it.0))?)
    }
}
