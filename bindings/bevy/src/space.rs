//! The resource that holds the walls and bodies.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use bevy_ecs::entity::{EntityHashMap, EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use kasuri_game::tiles::TileMap;
use kasuri_game::{Error, Handle, Shape, Space};
use smallvec::SmallVec;

use crate::KasuriError;
use crate::placement::Placement;
use crate::sync::Form;

/// The side of a tile until the game or a level chooses one.
const DEFAULT_TILE_SIZE: f32 = 16.0;

/// The body of an entity.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub(crate) entity: Entity,
    /// One body of the space for each collider. All have the same pose and settings.
    pub(crate) parts: SmallVec<[Handle; 2]>,
    /// What the transforms gave when they were last read or written. For a hit box, it is relative to its host.
    pub(crate) seen: Placement,
    /// Where the body was then. Under a parent, rounding makes that differ from `seen`.
    pub(crate) position: kasuri_game::Vec2,
    pub(crate) follow: Follow,
    pub(crate) form: Arc<Form>,
}

/// What a body does when its `Transform` moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Follow {
    Teleport,
    /// It is a sensor, and is teleported along with many others.
    Batch,
    /// It pushes or senses what is in its way.
    Sweep,
    Offset,
}

/// Why a body is new to the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Arrival {
    Spawned,
    Enabled,
}

/// Whether a space has been synced. If not, it may differ from the entities in any way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Freshness {
    Synced,
    New,
    /// It is a copy. It ignores spawns and despawns until the next sync, as they are part of the rollback.
    Restored,
}

/// The records, by the index of their entities.
#[derive(Clone, Debug, Default)]
pub(crate) struct Records(Vec<Option<Record>>);

impl Records {
    #[inline]
    pub(crate) fn get(&self, entity: Entity) -> Option<&Record> {
        self.0.get(entity.index_u32() as usize)?.as_ref().filter(|it| it.entity == entity)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, entity: Entity) -> Option<&mut Record> {
        self.0.get_mut(entity.index_u32() as usize)?.as_mut().filter(|it| it.entity == entity)
    }

    pub(crate) fn take(&mut self, entity: Entity) -> Option<Record> {
        self.0.get_mut(entity.index_u32() as usize)?.take_if(|it| it.entity == entity)
    }

    /// Returns the record of an earlier entity with the same index, which a restore can have brought back.
    pub(crate) fn insert(&mut self, record: Record) -> Option<Record> {
        let index = record.entity.index_u32() as usize;
        self.0.resize(self.0.len().max(index + 1), None);
        self.0[index].replace(record)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Record> {
        self.0.iter().flatten()
    }
}

/// All walls and bodies, with the spatial queries. The plugin keeps it in step with the entities.
///
/// To roll back, save a clone with your components, and restore it with `clone_from`. If entities were spawned again under
/// new ids, then call [`map_entities`](MapEntities::map_entities).
#[derive(Resource, Debug)]
pub struct CollisionSpace {
    /// Each body's user value is its entity.
    pub(crate) space: Space,
    pub(crate) records: Records,
    /// The body of each child collider.
    pub(crate) owners: EntityHashMap<Entity>,
    /// The entities whose components are not valid, and whether that has been logged.
    pub(crate) failures: EntityHashMap<(Error, bool)>,
    /// The entities to read again at once, and at the next sync.
    pub(crate) noticed: Vec<Entity>,
    pub(crate) dirty: Vec<Entity>,
    /// The bodies that may not be where their `Transform` says, and whether they were teleported.
    pub(crate) displaced: Vec<(Entity, bool)>,
    /// The bodies that are still being set up, until the next sync.
    pub(crate) recent: EntityHashMap<Arrival>,
    pub(crate) freshness: Freshness,
    /// For each two bodies that touch, the lower entity first, the number of pairs of their colliders.
    pub(crate) touching: HashMap<[Entity; 2], u32>,
    /// Those pairs in both orders, sorted.
    pub(crate) neighbours: OnceLock<Vec<[Entity; 2]>>,
    #[cfg(feature = "maps")]
    pub(crate) levels: crate::maps::Placed,
}

impl Default for CollisionSpace {
    fn default() -> Self {
        Self::new(TileMap::new([DEFAULT_TILE_SIZE; 2]).expect("the size is valid"))
    }
}

impl CollisionSpace {
    /// A space with these walls. Insert it as a resource to replace the default one, whose tiles are 16 by 16.
    pub fn new(walls: TileMap) -> Self {
        Self {
            space: Space::new(walls),
            records: Records::default(),
            owners: EntityHashMap::default(),
            failures: EntityHashMap::default(),
            noticed: Vec::new(),
            dirty: Vec::new(),
            displaced: Vec::new(),
            recent: EntityHashMap::default(),
            freshness: Freshness::New,
            touching: HashMap::new(),
            neighbours: OnceLock::new(),
            #[cfg(feature = "maps")]
            levels: crate::maps::Placed::default(),
        }
    }

    /// The tiles and the free-standing walls. Cell (0, 0) starts at the origin.
    pub fn walls(&self) -> &TileMap {
        self.space.walls()
    }

    /// The walls, to change them. They need no entities.
    pub fn walls_mut(&mut self) -> &mut TileMap {
        self.space.walls_mut()
    }

    /// Kasuri's own space, for all else that it can do, such as visibility polygons.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The handle of an entity's body in [the space](Self::space). Of several colliders, it is that of the first.
    ///
    /// # Errors
    /// Fails if the entity has no body. If its components are not valid, the error says why.
    pub fn handle(&self, entity: Entity) -> Result<Handle, KasuriError> {
        self.records.get(entity).map(|record| record.parts[0]).ok_or_else(|| {
            let failure = self.failures.get(&entity);
            failure
                .map_or(KasuriError::NoBody(entity), |it| KasuriError::Body(entity, it.0.clone()))
        })
    }

    /// The entity of a body in [the space](Self::space).
    pub fn entity(&self, handle: Handle) -> Option<Entity> {
        self.space.user(handle).map(Entity::from_bits)
    }

    /// A body's shape in world space. Of several colliders, it is the first.
    pub fn shape(&self, entity: Entity) -> Option<Shape> {
        self.space.shape(self.handle(entity).ok()?)
    }

    /// A body's position in world space, with the moves that its `Transform` does not have yet.
    pub fn position(&self, entity: Entity) -> Option<bevy_math::Vec2> {
        self.space.position(self.handle(entity).ok()?).map(|it| it.to())
    }

    /// Whether two bodies touched in the last step.
    pub fn are_touching(&self, a: Entity, b: Entity) -> bool {
        self.touching.contains_key(&[a.min(b), a.max(b)])
    }

    /// The bodies that touched a body in the last step.
    #[doc(alias = "CollidingEntities")]
    pub fn touching(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let pairs = self.neighbours.get_or_init(|| {
            let mut pairs: Vec<_> =
                self.touching.keys().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
            pairs.sort_unstable_by_key(|&[own, other]| (own, self.handle(other).ok(), other));
            pairs
        });
        let first = pairs.partition_point(|pair| pair[0] < entity);
        pairs[first..].iter().take_while(move |pair| pair[0] == entity).map(|pair| pair[1])
    }

    /// The body that a hit box follows, or else the entity itself.
    pub fn host(&self, entity: Entity) -> Entity {
        self.records.get(entity).and_then(|record| record.form.host).unwrap_or(entity)
    }

    pub(crate) fn remove(&mut self, entity: Entity) {
        let record = self.records.take(entity);
        self.discard(record);
    }

    pub(crate) fn discard(&mut self, record: Option<Record>) {
        let Some(Record { entity, parts, form, .. }) = record else { return };
        parts.iter().for_each(|&part| _ = self.space.remove(part));
        for part in form.colliders.iter().map(|it| it.entity) {
            if self.owners.get(&part) == Some(&entity) {
                self.owners.remove(&part);
            }
        }
    }
}

impl Clone for CollisionSpace {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.space.clone_from(&source.space);
        self.records.0.clone_from(&source.records.0);
        self.owners.clone_from(&source.owners);
        self.failures.clone_from(&source.failures);
        self.displaced.clone_from(&source.displaced);
        self.recent.clone_from(&source.recent);
        self.touching.clone_from(&source.touching);
        #[cfg(feature = "maps")]
        self.levels.clone_from(&source.levels);
        (self.freshness, self.neighbours) = (Freshness::Restored, OnceLock::new());
    }
}

impl MapEntities for CollisionSpace {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        let mut map = |entity| mapper.get_mapped(entity);
        self.space.map_users(|user| map(Entity::from_bits(user)).to_bits());
        for mut record in std::mem::take(&mut self.records.0).into_iter().flatten() {
            record.entity = map(record.entity);
            Form::map_entities(&mut record.form, &mut map);
            let earlier = self.records.insert(record);
            self.discard(earlier);
        }
        self.owners = self.owners.drain().map(|(part, body)| (map(part), map(body))).collect();
        self.displaced.iter_mut().for_each(|it| it.0 = map(it.0));
        self.recent = self.recent.drain().map(|(entity, why)| (map(entity), why)).collect();
        let pairs = self.touching.drain().map(|(pair, count)| (pair.map(&mut map), count));
        self.touching = pairs.map(|([a, b], count)| ([a.min(b), a.max(b)], count)).collect();
        #[cfg(feature = "maps")]
        self.levels.map_entities(&mut map);
        (self.freshness, self.neighbours) = (Freshness::Restored, OnceLock::new());
    }
}
