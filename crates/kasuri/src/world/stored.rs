//! The stored format of a [`World`]. A change to these types, or to the formats of the types in them,
//! needs a new version. Old versions must still load.

use std::num::NonZeroU32;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Collider, Handle, Pair, World};
use crate::layer::{Layer, Mask};
use crate::math::{Pose, Vec2};
use crate::shape::{Aabb, Shape};
use crate::util::version::Version;

#[derive(Serialize, Deserialize)]
#[serde(rename = "World")]
struct Snapshot {
    version: Version<1>,
    slots: Vec<StoredSlot>,
    /// The vacant slots, in the order in which they will be reused.
    vacant: Vec<u32>,
    /// The pairs of the last step, with their times.
    stepped: Vec<(Handle, Handle, f32)>,
    awake_regions: Option<Vec<Aabb>>,
}

#[derive(Serialize, Deserialize)]
struct StoredSlot {
    generation: NonZeroU32,
    collider: Option<StoredCollider>,
}

#[derive(Serialize, Deserialize)]
struct StoredCollider {
    shape: Shape,
    pose: Pose,
    layer: Layer,
    mask: Mask,
    user: u64,
    sweep_start: Option<Vec2>,
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let storage = &self.storage;
        let stored = |id: u32| StoredSlot {
            generation: storage.data.handle(id).generation,
            collider: storage.data.is_occupied(id).then(|| StoredCollider {
                shape: storage.data.local_shape(id),
                pose: storage.data.pose(id),
                layer: storage.data.layer(id),
                mask: storage.data.mask(id),
                user: storage.data.user(id),
                sweep_start: storage.data.sweep_start(id),
            }),
        };
        let snapshot = Snapshot {
            version: Version,
            slots: (0..storage.data.slot_count() as u32).map(stored).collect(),
            vacant: storage.data.vacancies().collect(),
            stepped: self.stepped.iter().map(|pair| (pair.a, pair.b, pair.time)).collect(),
            awake_regions: storage.activity.regions().map(<[Aabb]>::to_vec),
        };
        snapshot.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Snapshot::deserialize(deserializer)?.restore().map_err(de::Error::custom)
    }
}

impl Snapshot {
    fn restore(self) -> Result<World, String> {
        let mut world = World::new();
        for (index, StoredSlot { generation, collider }) in self.slots.into_iter().enumerate() {
            let content =
                collider.map(|StoredCollider { shape, pose, layer, mask, user, sweep_start }| {
                    (
                        Collider::new(shape).pose(pose).layer(layer).mask(mask).user(user),
                        sweep_start,
                    )
                });
            world
                .storage
                .restore_slot(generation, content)
                .map_err(|error| format!("collider {index}: {error}"))?;
        }
        let vacant = world.storage.data.restore_vacancies(&self.vacant);
        vacant.map_err(|id| {
            format!("slot {id} is listed as vacant, but is not, or is listed twice")
        })?;
        world
            .set_awake_regions(self.awake_regions.as_deref())
            .map_err(|error| error.to_string())?;
        world.stepped = self.stepped.into_iter().map(|(a, b, time)| Pair { a, b, time }).collect();
        if !world.stepped.is_sorted_by(|p, q| p.key() < q.key()) {
            return Err("the pairs of the last step are out of order".into());
        }
        Ok(world)
    }
}
