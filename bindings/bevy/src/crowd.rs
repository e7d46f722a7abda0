//! Crowds, which have no entity for each agent.

use bevy_derive::{Deref, DerefMut};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_time::Time;
use bevy_transform::helper::TransformHelper;
use kasuri_game::tiles::{Revision, TileMap};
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

/// Sends the agents of a [`Crowd`] around the walls to an entity, by a flow field. Those with no way there stand still. Solids block
/// them, but ways do not go around those.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[require(Crowd)]
pub struct Chase {
    /// A body, or any entity with a `Transform`.
    #[entities]
    pub target: Entity,
    /// The length of the longest way. A search covers all floor within it, so keep it near the size of a screen or two.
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

/// What a flow field is made for: its range, its radius and its layer.
type Purpose = (f32, f32, Layer);

/// It only saves searching again.
pub(crate) struct CachedField {
    field: FlowField,
    purpose: Purpose,
    /// A search that fails is a very long one, so it is not repeated among the same walls.
    failure: Option<(Revision, Error)>,
}

impl CachedField {
    fn new(purpose @ (range, radius, layer): Purpose) -> Self {
        Self { field: FlowField::new(range).radius(radius).layers(layer), purpose, failure: None }
    }

    fn steer(
        &mut self,
        crowd: &mut Crowd,
        walls: &TileMap,
        goal: Option<Vec2>,
    ) -> Result<(), Error> {
        if let Some((_, error)) = self.failure.as_ref().filter(|it| it.0 == walls.revision()) {
            return Err(error.clone());
        }
        let flow = self.field.update(walls, goal.filter(|it| it.is_finite()));
        self.failure = flow.as_ref().err().map(|error| (walls.revision(), error.clone()));
        flow.map(|flow| flow.steer(&mut crowd.0))
    }
}

pub(crate) fn step_crowds(
    (space, time): (If<Res<CollisionSpace>>, Res<Time>),
    mut crowds: Query<(Entity, &mut Crowd, &CollisionLayers, Option<&Chase>)>,
    transforms: TransformHelper,
    mut fields: Local<EntityHashMap<CachedField>>,
    mut complaints: Local<Complaints>,
) {
    fields.retain(|&entity, _| crowds.get(entity).is_ok_and(|it| it.3.is_some()));
    for (entity, mut crowd, layers, chase) in &mut crowds {
        let mut step = || -> Result<(), Error> {
            let ((layer, mask), mut steered) = (layers.parts()?, Ok(()));
            crowd.set_layer(layer);
            crowd.set_mask(mask);
            if let Some(&Chase { target, range, radius }) = chase.filter(|_| !crowd.is_empty()) {
                let largest = || crowd.radii().iter().copied().fold(0.0, f32::max);
                let purpose = (range, radius.unwrap_or_else(largest), layer);
                let field = fields.entry(entity).or_insert_with(|| CachedField::new(purpose));
                if field.purpose != purpose {
                    *field = CachedField::new(purpose);
                }
                // A `GlobalTransform` is as old as the last frame, which would make steps depend on the frame rate.
                let elsewhere = || {
                    Some(transforms.compute_global_transform(target).ok()?.translation().truncate())
                };
                steered = field.steer(
                    &mut crowd,
                    space.walls(),
                    space.position(target).or_else(elsewhere),
                );
            }
            crowd.step(space.space(), time.delta_secs()).and(steered)
        };
        complaints.note(entity, step());
    }
}
