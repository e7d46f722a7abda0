//! All that the components say about a body apart from its pose, and how that gets into the space.

use std::sync::Arc;

use bevy_ecs::entity::Entity;
use kasuri_game::{Body, Error, Handle, Mask, Pose, Role, Shape, Space};

use crate::placement::Placement;
use crate::{Actor, Collider, CollisionLayers, Platformer, Sensor, Solid};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Actor(Actor, Option<Platformer>),
    /// Its one-way direction is already stretched.
    Solid(Solid),
    Sensor(Sensor),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    pub(crate) entity: Entity,
    pub(crate) collider: Collider,
    /// In the body's frame, which includes its stretch.
    pub(crate) placement: Placement,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Form {
    pub(crate) kind: Kind,
    pub(crate) layers: CollisionLayers,
    pub(crate) is_enabled: bool,
    /// The body that a hit box is attached to.
    pub(crate) host: Option<Entity>,
    pub(crate) colliders: Vec<Part>,
}

impl Part {
    pub(super) fn shape(&self) -> Result<Shape, Error> {
        self.placement.apply(&self.collider.to_shape()?)
    }
}

impl Form {
    pub(crate) fn role(&self) -> Role {
        match self.kind {
            Kind::Actor(Actor { is_pushable: true, .. }, _) => Role::Pushable,
            Kind::Actor(..) => Role::Actor,
            Kind::Solid(_) => Role::Solid,
            Kind::Sensor(_) => Role::Sensor,
        }
    }

    /// A body for one collider, which still needs its [settings](Self::apply_settings).
    pub(super) fn body(&self, part: &Part, pose: Pose) -> Result<Body, Error> {
        let shape = part.shape()?;
        let body = match self.role() {
            Role::Actor => Body::actor(shape),
            Role::Pushable => Body::pushable(shape),
            Role::Sensor => Body::sensor(shape),
            _ => Body::solid(shape),
        };
        Ok(body.position(pose.position).rotation(pose.rotation))
    }

    pub(super) fn has_settings_of(&self, other: &Self) -> bool {
        (self.kind, self.layers, self.is_enabled) == (other.kind, other.layers, other.is_enabled)
    }

    pub(super) fn apply_settings(&self, space: &mut Space, part: Handle) -> Result<(), Error> {
        let (layer, mask) = self.layers.parts()?;
        space.set_layer(part, layer)?;
        space.set_mask(part, mask)?;
        space.set_enabled(part, self.is_enabled)?;
        match self.kind {
            Kind::Actor(actor, platformer) => {
                space.set_pushes(part, actor.pushes)?;
                space.set_blocked_by_actors(part, Mask::from_bits(actor.blocked_by_actors))?;
                space.set_blocked_by_walls(
                    part,
                    actor.blocked_by_walls.map_or(layer.into(), Mask::from_bits),
                )?;
                space.set_response(part, actor.response.into())?;
                space.set_nudge(part, actor.nudge)?;
                space.set_platformer(part, platformer.map(Into::into))
            }
            // Clearing a direction takes time for each actor.
            Kind::Solid(Solid { one_way_towards: None }) if space.one_way(part).is_none() => Ok(()),
            Kind::Solid(solid) => {
                space.set_one_way(part, solid.one_way_towards.map(kasuri_game::Vec2::of))
            }
            Kind::Sensor(_) => Ok(()),
        }
    }

    pub(crate) fn map_entities(form: &mut Arc<Self>, mut map: impl FnMut(Entity) -> Entity) {
        // Snapshots share their forms, so only one that changes is copied.
        if form.colliders.iter().map(|it| it.entity).chain(form.host).any(|it| map(it) != it) {
            let form = Arc::make_mut(form);
            form.colliders.iter_mut().for_each(|part| part.entity = map(part.entity));
            form.host = form.host.map(map);
        }
    }
}
