//! Levels: maps that are assets, with their walls in the space and an entity for each object.

mod loader;
mod walls;

use bevy_app::{App, PreUpdate};
use bevy_asset::{AssetApp, AssetEvent, AssetId, AssetServer, Assets, Handle};
use bevy_camera::visibility::Visibility;
use bevy_derive::Deref;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_math::{Vec2, Vec3};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;
use kasuri_game::Pose;
use kasuri_maps::{Object, Role};
pub use loader::{LevelMap, LevelSettings};
pub(crate) use walls::Placed;

use crate::{Collider, CollisionSpace, KasuriSystems, Sensor};

/// Puts a map into the game once it has loaded: its walls into the [`CollisionSpace`], and a child entity with a [`LevelObject`] for
/// each of its other objects. Despawning the level removes both, and so does a change of the map.
///
/// Its `Transform` may move it, by whole tiles for the fastest walls. It must not turn or scale it.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform, Visibility, LevelAnchor)]
pub struct Level(pub Handle<LevelMap>);

/// The corner of a [`Level`] that is at its entity's position.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub enum LevelAnchor {
    /// The editor's origin.
    #[default]
    TopLeft,
    /// The editor's origin in x, and the map's lowest edge in y.
    BottomLeft,
}

/// An object of a [`Level`], with its `name`, `class` and `properties`. Its entity is at its centre, and its shapes are relative to
/// that. A trigger is also a [`Sensor`]. Observe `On<Add, LevelObject>` to make a hero or a door of it.
#[derive(Component, Deref, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct LevelObject(pub Object);

impl LevelObject {
    /// A collider for each of the object's shapes.
    pub fn colliders(&self) -> impl Iterator<Item = Collider> {
        self.shapes.iter().cloned().map(Collider::from)
    }
}

/// A [`Level`] has got its walls and objects. It is also a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct LevelReady {
    /// The level.
    pub entity: Entity,
}

/// The map and the anchor for which a level has its objects.
#[derive(Component, PartialEq)]
struct Populated(AssetId<LevelMap>, LevelAnchor);

pub(crate) fn build(app: &mut App, schedule: InternedScheduleLabel) {
    app.register_type::<Level>().register_type::<LevelAnchor>().add_message::<LevelReady>();
    // The schedule of the steps may miss a message, and may be paused while a level loads.
    let has_maps = resource_exists::<Assets<LevelMap>>;
    app.add_systems(PreUpdate, (forget_changed_maps, place_levels).chain().run_if(has_maps))
        .add_systems(
            schedule,
            place_levels.run_if(has_maps).before(crate::sync::sync).in_set(KasuriSystems::Sync),
        )
        .add_observer(remove_level);
    add_loader(app);
}

pub(crate) fn add_loader(app: &mut App) {
    if app.world().contains_resource::<AssetServer>()
        && !app.world().contains_resource::<Assets<LevelMap>>()
    {
        app.init_asset::<LevelMap>().register_asset_loader(loader::LevelLoader);
    }
}

fn despawn_objects(
    level: Entity,
    objects: &Query<(Entity, &ChildOf), With<LevelObject>>,
    commands: &mut Commands,
) {
    for (object, _) in objects.iter().filter(|it| it.1.parent() == level) {
        commands.entity(object).try_despawn();
    }
    commands.entity(level).try_remove::<Populated>();
}

fn remove_level(
    event: On<Remove, Level>,
    mut space: If<ResMut<CollisionSpace>>,
    objects: Query<(Entity, &ChildOf), With<LevelObject>>,
    mut commands: Commands,
) {
    space.remove_walls(event.entity);
    despawn_objects(event.entity, &objects, &mut commands);
}

fn forget_changed_maps(
    mut events: MessageReader<AssetEvent<LevelMap>>,
    mut space: If<ResMut<CollisionSpace>>,
    levels: Query<(Entity, &Level)>,
    objects: Query<(Entity, &ChildOf), With<LevelObject>>,
    mut commands: Commands,
) {
    for event in events.read() {
        for (level, _) in levels.iter().filter(|(_, level)| event.is_modified(&level.0)) {
            space.remove_walls(level);
            despawn_objects(level, &objects, &mut commands);
        }
    }
}

fn place_levels(
    mut space: If<ResMut<CollisionSpace>>,
    maps: Res<Assets<LevelMap>>,
    levels: Query<(Entity, &Level, &LevelAnchor, Option<&Populated>)>,
    objects: Query<(Entity, &ChildOf), With<LevelObject>>,
    transforms: TransformHelper,
    mut commands: Commands,
) {
    // A restored space may have the walls of levels that are gone.
    let gone: Vec<_> =
        space.levels.levels.keys().copied().filter(|&it| !levels.contains(it)).collect();
    gone.into_iter().for_each(|level| space.remove_walls(level));
    for (entity, Level(handle), &anchor, populated) in levels.iter().sort::<Entity>() {
        let (Some(map), Ok(transform)) =
            (maps.get(handle), transforms.compute_global_transform(entity))
        else {
            continue;
        };
        let corner = match anchor {
            LevelAnchor::TopLeft => Vec2::ZERO,
            LevelAnchor::BottomLeft => Vec2::new(0.0, -map.bounds_of(map.area()).min.y),
        };
        let is_plain =
            [Vec3::X, Vec3::Y].iter().all(|&it| transform.affine().transform_vector3(it) == it);
        let offset = transform.translation().truncate() + corner;
        let wanted = (handle.id(), is_plain.then_some(offset));
        if space.levels.levels.get(&entity).is_none_or(|placed| placed.0 != wanted) {
            space.remove_walls(entity);
            let placed = match wanted.1 {
                Some(offset) => space.add_walls(map, offset).map_err(|error| error.to_string()),
                None => Err("it is turned or scaled; zoom the camera instead".to_owned()),
            };
            let id = placed
                .inspect_err(|error| log::error!("level {entity} has no walls: {error}"))
                .ok();
            space.levels.levels.insert(entity, (wanted, id));
        }
        if populated != Some(&Populated(handle.id(), anchor)) {
            despawn_objects(entity, &objects, &mut commands);
            map.objects
                .iter()
                .for_each(|object| spawn_object(object, entity, corner, &mut commands));
            commands.entity(entity).insert(Populated(handle.id(), anchor));
            commands.queue(move |world: &mut World| {
                crate::events::report(world, &mut vec![LevelReady { entity }])
            });
        }
    }
}

fn spawn_object(object: &Object, level: Entity, corner: Vec2, commands: &mut Commands) {
    if matches!(object.role, Role::Wall(_)) {
        return;
    }
    let (center, mut local) = (object.position(), LevelObject(object.clone()));
    local.0.shapes.iter_mut().for_each(|shape| *shape = shape.placed(Pose::at(-center)));
    let transform = Transform::from_translation((center.to::<Vec2>() + corner).extend(0.0));
    let mut entity = commands.spawn((ChildOf(level), transform, Name::new(object.name.clone())));
    if object.role == Role::Trigger {
        let mut colliders = local.colliders();
        entity.insert(Sensor::default());
        colliders.next().into_iter().for_each(|first| _ = entity.insert(first));
        colliders.for_each(|other| _ = entity.with_child(other));
    }
    // It comes last, so that its observers find all else there, and can replace it.
    entity.insert(local);
}
