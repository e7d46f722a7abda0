//! Steps the space, and reports its events as messages and to observers.

use std::collections::hash_map::Entry;

use bevy_ecs::event::EntityTrigger;
use bevy_ecs::prelude::*;
use kasuri_game::tiles::Wall;
use kasuri_game::{BodyPair, SpaceEvents};

use crate::{CollisionSpace, Obstacle};

/// Two bodies have started to touch. One has blocked or pushed the other, their shapes touch, or one has passed through a sensor.
///
/// There is one message for a pair, with an actor before a solid, and a solid before a sensor. Observers run for each of the
/// two entities.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct CollisionStart {
    /// One body. For an observer, it is the observed one.
    pub entity: Entity,
    /// The other body.
    pub other: Entity,
}

/// Two bodies have stopped touching. Either may have been despawned. It is reported as [`CollisionStart`] is.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct CollisionEnd {
    /// One body. For an observer, it is the observed one.
    pub entity: Entity,
    /// The other body.
    pub other: Entity,
}

/// A kind of tile has started to block an actor. So a slide along a wall starts once.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct WallCollisionStart {
    /// The actor.
    pub entity: Entity,
    /// One of the walls. Its `tile()` is the kind.
    pub wall: Wall,
}

/// A kind of tile has stopped blocking an actor.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct WallCollisionEnd {
    /// The actor, which may have been despawned.
    pub entity: Entity,
    /// One of the walls. Its `tile()` is the kind.
    pub wall: Wall,
}

/// A moving solid could not push an actor any further, and has stopped against it.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crushed {
    /// The actor.
    pub entity: Entity,
    /// The solid.
    pub solid: Entity,
    /// What the actor is crushed against.
    pub against: Obstacle,
}

/// Runs an event's observers and their commands. So a coin that one has despawned is not collected again.
fn trigger<E: for<'a> Event<Trigger<'a> = EntityTrigger>>(world: &mut World, event: E) {
    world.trigger(event);
    world.flush();
}

/// Writes events as messages, and runs their observers.
pub(crate) fn report<E>(world: &mut World, events: &mut Vec<E>)
where
    E: Message + EntityEvent + Copy + for<'a> Event<Trigger<'a> = EntityTrigger>,
{
    world.write_message_batch(events.iter().copied());
    events.drain(..).for_each(|event| trigger(world, event));
}

/// The lists that each step reuses.
#[derive(Default)]
pub(crate) struct Reports {
    events: SpaceEvents,
    began: Vec<[Entity; 2]>,
    ended: Vec<[Entity; 2]>,
    wall_began: Vec<WallCollisionStart>,
    wall_ended: Vec<WallCollisionEnd>,
    crushed: Vec<Crushed>,
}

impl CollisionSpace {
    fn step(&mut self, reports: &mut Reports) {
        let Reports { events, began, ended, wall_began, wall_ended, crushed } = reports;
        self.space.step(events);
        // Two bodies touch for as long as any of their colliders do.
        let entities = |pair: &BodyPair| [pair.user_a, pair.user_b].map(Entity::from_bits);
        for [a, b] in events.began.iter().map(entities) {
            let is_kin = !self.owners.is_empty() && self.host(a) == self.host(b);
            if !is_kin {
                let count = self.touching.entry([a.min(b), a.max(b)]).or_default();
                *count += 1;
                began.extend((*count == 1).then_some([a, b]));
            }
        }
        for [a, b] in events.ended.iter().map(entities) {
            if let Entry::Occupied(mut count) = self.touching.entry([a.min(b), a.max(b)]) {
                *count.get_mut() -= 1;
                if *count.get() == 0 {
                    count.remove();
                    ended.push([a, b]);
                }
            }
        }
        if began.len() + ended.len() > 0 {
            self.neighbours.take();
        }

        let walls = |pair: &kasuri_game::WallPair| (Entity::from_bits(pair.user), pair.wall);
        wall_began.extend(
            events
                .wall_began
                .iter()
                .map(walls)
                .map(|(entity, wall)| WallCollisionStart { entity, wall }),
        );
        wall_ended.extend(
            events
                .wall_ended
                .iter()
                .map(walls)
                .map(|(entity, wall)| WallCollisionEnd { entity, wall }),
        );
        crushed.extend(events.crushed.iter().filter_map(|it| {
            let (entity, against) = (Entity::from_bits(it.user), self.obstacle(it.against));
            Some(Crushed { entity, solid: self.entity(it.solid)?, against })
        }));
        crushed.dedup_by_key(|it| (it.entity, it.solid));
    }
}

fn report_pairs<E>(
    world: &mut World,
    pairs: &mut Vec<[Entity; 2]>,
    event: impl Fn(Entity, Entity) -> E,
) where
    E: Message + for<'a> Event<Trigger<'a> = EntityTrigger>,
{
    world.write_message_batch(pairs.iter().map(|&[a, b]| event(a, b)));
    for [a, b] in pairs.drain(..) {
        trigger(world, event(a, b));
        trigger(world, event(b, a));
    }
}

pub(crate) fn step(world: &mut World, mut reports: Local<Reports>) {
    crate::sync::sync(world);
    let Some(mut space) = world.get_resource_mut::<CollisionSpace>() else { return };
    space.step(&mut reports);
    report_pairs(world, &mut reports.ended, |entity, other| CollisionEnd { entity, other });
    report_pairs(world, &mut reports.began, |entity, other| CollisionStart { entity, other });
    report(world, &mut reports.wall_ended);
    report(world, &mut reports.wall_began);
    report(world, &mut reports.crushed);
}
