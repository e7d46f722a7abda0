//! Keeps the space in step with the entities.
//!
//! | Module | Job |
//! |---|---|
//! | [`read`] | reads a [`Form`] and a placement from an entity and its hierarchy |
//! | [`apply`] | changes the space by the difference to the last ones |
//! | [`moves`] | moves the bodies after their transforms, in order |
//! | [`write`] | writes moves back |
//!
//! Inserted and removed components count at once, through observers. Changed values count at the next [`sync`]. Reading an
//! entity that has not changed does nothing, so a rollback may touch every component.

mod apply;
mod form;
mod moves;
mod read;
mod write;

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
pub(crate) use form::Form;
use moves::Moves;
use read::Nodes;
pub(crate) use write::write_transforms;

use crate::placement::Placement;
use crate::space::{Follow, Freshness};
use crate::{
    Actor, Collider, ColliderDisabled, CollisionLayers, CollisionSpace, Platformer, Sensor, Solid,
};

/// A body with more children takes in a new collider only at the next sync. To read them all for each would take quadratic time.
const MAX_EAGER_CHILDREN: usize = 32;

type Settings = (Collider, Actor, Platformer, Solid, Sensor, CollisionLayers, ColliderDisabled);
/// The entities that are bodies, or may have some below them.
type Relevant = Or<(With<Collider>, With<Children>)>;

pub(crate) fn add_observers(app: &mut App) {
    fn notice<E: EntityEvent, B: Bundle>(
        event: On<E, B>,
        relevant: Query<(), (Relevant, Allow<Disabled>)>,
        space: Option<ResMut<CollisionSpace>>,
        mut commands: Commands,
    ) {
        let entity = event.event_target();
        let Some(mut space) = space.filter(|it| it.freshness != Freshness::Restored) else {
            return;
        };
        if relevant.contains(entity) && space.noticed.last() != Some(&entity) {
            space.noticed.push(entity);
            commands.queue(|world: &mut World| _ = world.run_system_cached(flush));
        }
    }
    // Any part of an app has parents, so a new one is left to change detection.
    app.add_observer(notice::<Insert, (Settings, Disabled, Transform)>);
    app.add_observer(notice::<Remove, (Settings, Disabled, ChildOf)>);
}

/// Reads the entities whose components have just been inserted or removed.
fn flush(mut space: If<ResMut<CollisionSpace>>, nodes: Nodes) {
    let space = &mut **space;
    while let Some(entity) = space.noticed.pop() {
        let owners = [space.owners.get(&entity).copied(), nodes.owner(entity, space)];
        for owner in owners.into_iter().flatten().filter(|&it| it != entity) {
            if nodes.child_count(owner) <= MAX_EAGER_CHILDREN {
                nodes.refresh(owner, space, None);
            }
            space.dirty.push(owner);
        }
        nodes.refresh(entity, space, None);
        if nodes.contains(entity) {
            space.dirty.push(entity);
        }
    }
}

/// Takes all changes into the space: solids move first, then the other bodies.
pub(crate) fn sync(world: &mut World) {
    // One cached system serves every call, so it sees each change once.
    if world.run_system_cached(read_changes).is_ok_and(|has_moved| has_moved) {
        write_transforms(world);
    }
}

/// Returns whether there are transforms to write back.
fn read_changes(
    mut space: If<ResMut<CollisionSpace>>,
    nodes: Nodes,
    all: Query<
        Entity,
        (Or<(With<Collider>, With<Actor>, With<Solid>, With<Sensor>)>, Allow<Disabled>),
    >,
    edited: Query<
        Entity,
        (
            Or<(
                Changed<Collider>,
                Changed<Actor>,
                Changed<Platformer>,
                Changed<Solid>,
                Changed<Sensor>,
                Changed<CollisionLayers>,
                Changed<ChildOf>,
            )>,
            Relevant,
            Allow<Disabled>,
        ),
    >,
    moved: Query<
        (Entity, &Transform, Option<&ChildOf>, Has<Children>),
        (Changed<Transform>, Relevant, Allow<Disabled>),
    >,
    mut moves: Local<Moves>,
) -> bool {
    let space = &mut **space;
    space.dirty.append(&mut space.noticed);
    if std::mem::replace(&mut space.freshness, Freshness::Synced) != Freshness::Synced {
        space
            .dirty
            .extend(space.records.iter().map(|it| it.entity).chain(space.failures.keys().copied()));
        space.dirty.extend(all);
    }
    space.dirty.extend(edited);

    let mut frame = (None, Placement::IDENTITY);
    for (entity, transform, parent, has_children) in moved {
        let mut seen = Placement::of(transform);
        if let Some(parent) = parent.map(ChildOf::parent) {
            if frame.0 != Some(parent) {
                frame = (Some(parent), nodes.context(Some(parent), space).world);
            }
            seen = frame.1.then(&seen);
        }
        // A body with no children that keeps its shape needs no more reading.
        let record = space.records.get_mut(entity);
        match record.filter(|it| {
            !has_children && it.follow != Follow::Offset && it.seen.stretch == seen.stretch
        }) {
            Some(record) => match record.see(&mut space.space, seen) {
                Ok(true) => moves.add(record),
                Ok(false) => {}
                Err(error) => space.fail(entity, error),
            },
            None => space.dirty.push(entity),
        }
    }
    read_dirty(space, &nodes, &mut moves.entities);
    let has_moved = moves.make(space);
    for (entity, (error, is_logged)) in &mut space.failures {
        if !std::mem::replace(is_logged, true) {
            log::error!("entity {entity} has no body: {error}");
        }
    }
    has_moved
}

fn read_dirty(space: &mut CollisionSpace, nodes: &Nodes, moves: &mut Vec<Entity>) {
    while !space.dirty.is_empty() {
        let mut roots = std::mem::take(&mut space.dirty);
        for index in 0..roots.len() {
            let entity = roots[index];
            // The body of a child collider has it below itself.
            roots[index] = nodes.owner(entity, space).unwrap_or(entity);
            roots.extend(space.owners.get(&entity));
            roots.extend(space.records.get(entity).map(|it| it.entity));
        }
        // Bodies that exist go first, in an order that a rollback keeps.
        roots.sort_unstable_by_key(|&it| {
            (space.handle(it).map_or(usize::MAX, |it| it.index()), it.index_u32(), it)
        });
        roots.dedup();
        roots.drain(..).for_each(|root| nodes.refresh(root, space, Some(moves)));
        if space.dirty.is_empty() {
            space.dirty = roots;
        }
    }
}
