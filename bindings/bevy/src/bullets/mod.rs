//! Bullet pools, which have no entity for each bullet.

mod step;

use bevy_derive::{Deref, DerefMut};
use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2};
use bevy_reflect::prelude::*;
use kasuri_game::AgentId;
use kasuri_game::bullets::{BulletId, Pool};
use serde::{Deserialize, Serialize};
pub(crate) use step::step_pools;

use crate::{CollisionLayers, Hit};

/// Any number of bullets. In each step, the plugin moves them, and reports what they hit. A bullet ends at its first hit, at a
/// wall, after its `lifetime`, or outside the [bounds](BulletSettings::bounds).
///
/// It is Kasuri's own [`Pool`], in world space and with rates per second. Each bullet has a `u64` for your game, such as its damage.
/// A pool on a body, or on a child of one, never hits that body or its hit boxes.
#[derive(Component, Reflect, Serialize, Deserialize, Deref, DerefMut, Clone, Debug, Default)]
#[reflect(opaque, Component, Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
#[require(BulletSettings, CollisionLayers)]
pub struct BulletPool(pub Pool<u64>);

/// What the bullets of a [`BulletPool`] hit, among the bodies and crowds that its [`CollisionLayers`] meet.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct BulletSettings {
    /// Whether they hit actors, which is the default.
    pub hits_actors: bool,
    /// Whether they hit sensors, such as hurt boxes. By default they do not.
    pub hits_sensors: bool,
    /// With a value, a bullet expires outside this rectangle.
    pub bounds: Option<Rect>,
}

impl Default for BulletSettings {
    fn default() -> Self {
        Self { hits_actors: true, hits_sensors: false, bounds: None }
    }
}

/// Lets the bullets of a [`BulletPool`] fly on through bodies and agents. A bullet hits each of them once.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[component(map_entities)]
pub struct Piercing {
    /// The bits of a bullet's id, what it has hit, and the bits of the agent's id there.
    hits: Vec<(u64, Entity, Option<u64>)>,
}

impl MapEntities for Piercing {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.hits.iter_mut().for_each(|hit| hit.1 = mapper.get_mapped(hit.1));
    }
}

/// Makes a body report the bullets that pass near it, if they could hit it. A bullet counts once for each body, or as its pool's
/// [`set_graze_rule`](Pool::set_graze_rule) says.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct Graze {
    /// How near they must come, from the body's outline.
    pub margin: f32,
}

/// A bullet has hit an actor, a sensor or an agent.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BulletHit {
    /// The body or the crowd that was hit. Observers watch this one.
    pub entity: Entity,
    /// The agent, in a crowd.
    pub agent: Option<AgentId>,
    /// The entity of the pool.
    pub pool: Entity,
    /// The bullet, which is gone unless it is [`Piercing`].
    pub bullet: BulletId,
    /// The bullet's user value.
    pub user: u64,
    /// The bullet's position at the hit.
    pub position: Vec2,
    /// The bullet's velocity, for knockback.
    pub velocity: Vec2,
}

/// A bullet has passed near a body with a [`Graze`].
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BulletGraze {
    /// The body. Observers watch this one.
    pub entity: Entity,
    /// The entity of the pool.
    pub pool: Entity,
    /// The bullet.
    pub bullet: BulletId,
    /// The bullet's user value.
    pub user: u64,
}

/// A bullet has stopped or bounced at a wall, a solid or a crate.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BulletWallHit {
    /// The entity of the pool. Observers watch this one.
    #[event_target]
    pub pool: Entity,
    /// The bullet.
    pub bullet: BulletId,
    /// The bullet's user value.
    pub user: u64,
    /// What it has hit, and where.
    pub hit: Hit,
}

/// A bullet has ended with no hit: its lifetime is over, or it has left the bounds.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BulletExpired {
    /// The entity of the pool. Observers watch this one.
    #[event_target]
    pub pool: Entity,
    /// The bullet.
    pub bullet: BulletId,
    /// The bullet's user value.
    pub user: u64,
    /// Its last position.
    pub position: Vec2,
}
