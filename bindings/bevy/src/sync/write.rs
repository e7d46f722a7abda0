//! Writes the positions of the bodies that have moved to their `Transform`s.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;

use super::read::Nodes;
use crate::placement::Placement;
use crate::{Actor, CollisionSpace};

pub(crate) fn write_transforms(world: &mut World) {
    _ = world.run_system_cached(write);
}

/// Any actor may have been pushed or carried. Other bodies differ only if they are listed as displaced.
fn write(
    mut space: If<ResMut<CollisionSpace>>,
    actors: Query<Entity, (With<Actor>, Allow<Disabled>)>,
    mut entities: ParamSet<(Nodes, Query<&mut Transform, Allow<Disabled>>)>,
    mut translations: Local<Vec<(Entity, Vec2)>>,
) {
    let (space, nodes) = (&mut **space, entities.p0());
    let mut displaced = std::mem::take(&mut space.displaced);
    for (entity, is_teleported) in displaced.drain(..).chain(actors.iter().map(|it| (it, false))) {
        let Some(record) = space.records.get(entity) else { continue };
        let position = space.space.position(record.parts[0]);
        let Some(position) = position.filter(|&it| is_teleported || it != record.position) else {
            continue;
        };
        let (parent, local) = nodes.parent_and_local(entity);
        let frame = nodes.context(parent, space).world;
        let translation = parent.map_or(position.to(), |_| frame.to_local(position.to()));
        // If the game has set the translation meanwhile, that wins over a move at the next sync.
        if (is_teleported || frame.then(&local).pose.position == record.seen.pose.position)
            && translation.is_finite()
            && let Some(record) = space.records.get_mut(entity)
        {
            let local = Placement { pose: kasuri_game::Pose::at(translation), ..local };
            (record.seen.pose.position, record.position) =
                (frame.then(&local).pose.position, position);
            translations.push((entity, translation));
        }
    }
    space.displaced = displaced;
    let mut transforms = entities.p1();
    for (entity, translation) in translations.drain(..) {
        if let Ok(mut transform) = transforms.get_mut(entity) {
            transform.translation = translation.extend(transform.translation.z);
        }
    }
}
