//! Crowds, which have no entity for each agent.

use bevy_derive::{Deref, DerefMut};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_time::Time;
use bevy_transform::components::GlobalTransform;
use kasuri_game::{Error, FlowField, Layer};
use serde::{Deserialize, Serialize};

use crate::error::Complaints;
use crate::{CollisionLayers, CollisionSpace};

/// Any number of round enemies that keep apart, and slide along walls and solids. Actors push them aside. The plugin steps it.
///
/// It is Kasuri's own [`Crowd`](kasuri_game::Crowd), in world space. Each agent has a `u64` for your game, such as its health.
#[derive(Component, Reflect, Serialize, Deserialize, Deref, DerefMut, Clone, Debug, Default)]
#[reflect(opaque, Component, Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
#[require(CollisionLayers)]
pub struct Crowd(pub kasuri_game::Crowd<u64>);

/// Sends the agents of a [`Crowd`] around the walls to an entity, by a flow field. Those with no way there stand still.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[require(Crowd)]
pub struct Chase {
    /// A body, or any entity with a `GlobalTransform`.
    #[entities]
    pub target: Entity,
    /// The length of the longest way.
    pub range: f32,
    /// The radius that a gap must let pass. By default, it is that of the largest agent.
    pub radius: Option<f32>,
}

impl Chase {
    /// A chase of an entity, from as far as `range`.
    pub fn new(target: Entity, range: f32) -> Self {
        Self { target, range, radius: None }
    }
}

/// A flow field, with the range, the radius and the layer that it was made for. It only saves searching again.
type Field = (FlowField, (f32, f32, Layer));

pub(crate) fn step_crowds(
    space: If<Res<CollisionSpace>>,
    time: Res<Time>,
    mut crowds: Query<(Entity, &mut Crowd, &CollisionLayers, Option<&Chase>)>,
    transforms: Query<&GlobalTransform>,
    mut fields: Local<EntityHashMap<Field>>,
    mut complaints: Local<Complaints>,
) {
    fields.retain(|&entity, _| crowds.get(entity).is_ok_and(|it| it.3.is_some()));
    for (entity, mut crowd, layers, chase) in &mut crowds {
        let mut step = || -> Result<(), Error> {
            let (layer, mask) = layers.parts()?;
            crowd.set_layer(layer);
            crowd.set_mask(mask);
            if let Some(&Chase { target, range, radius }) = chase.filter(|_| !crowd.is_empty()) {
                let radius =
                    radius.unwrap_or_else(|| crowd.radii().iter().copied().fold(0.0, f32::max));
                let make =
                    || (FlowField::new(range).radius(radius).layers(layer), (range, radius, layer));
                let field = fields.entry(entity).or_insert_with(make);
                if field.1 != (range, radius, layer) {
                    *field = make();
                }
                let elsewhere =
                    || transforms.get(target).ok().map(|it| it.translation().truncate());
                field
                    .0
                    .update(space.walls(), space.position(target).or_else(elsewhere))?
                    .steer(&mut crowd.0);
            }
            crowd.step(space.space(), time.delta_secs())
        };
        complaints.note(entity, step());
    }
}
