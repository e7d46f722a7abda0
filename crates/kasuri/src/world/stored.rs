//! The stored format of a [`World`]. A change to these types, or to the formats of the types in them,
//! needs a new version. Old versions must still load.

use std::num::NonZeroU32;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Collider, Handle, Pair, World};
use crate::layer::{Layer, Mask};
use crate::math::{Pose, Vec2};
use crate::shape::{Aabb, Shape};
use crate::util::version::{Growing, Version, deserialize_growing, next_field};

#[derive(Serialize, Deserialize)]
#[serde(rename = "World")]
struct Snapshot {
    /// Version 2 adds `one_ways` and `disabled`. A world without either is stored as version 1.
    version: Version<2>,
    slots: Vec<StoredSlot>,
    /// The vacant slots, in the order in which they will be reused.
    vacant: Vec<u32>,
    /// The pairs of the last step, with their times.
    stepped: Vec<(Handle, Handle, f32)>,
    awake_regions: Option<Vec<Aabb>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    one_ways: Option<Vec<(Handle, Vec2)>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    disabled: Option<Vec<Handle>>,
}

impl<'de> Growing<'de> for Snapshot {
    const NAME: &'static str = "World";
    const FIELDS: &'static [&'static str] =
        &["version", "slots", "vacant", "stepped", "awake_regions", "one_ways", "disabled"];

    fn from_fields<A: de::SeqAccess<'de>>(fields: &mut A) -> Result<Self, A::Error> {
        let version: Version<2> = next_field(fields)?;
        Ok(Snapshot {
            slots: next_field(fields)?,
            vacant: next_field(fields)?,
            stepped: next_field(fields)?,
            awake_regions: next_field(fields)?,
            one_ways: if version.0 >= 2 { next_field(fields)? } else { None },
            disabled: if version.0 >= 2 { next_field(fields)? } else { None },
            version,
        })
    }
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
        let one_ways: Vec<_> =
            self.handles().filter_map(|handle| Some((handle, self.one_way(handle)?))).collect();
        let disabled: Vec<_> =
            self.handles().filter(|handle| !storage.data.is_enabled(handle.index)).collect();
        let needs_version_2 = !(one_ways.is_empty() && disabled.is_empty());
        let snapshot = Snapshot {
            version: Version(1 + u32::from(needs_version_2)),
            one_ways: needs_version_2.then_some(one_ways),
            disabled: needs_version_2.then_some(disabled),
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
        let snapshot: Snapshot = deserialize_growing(deserializer)?;
        snapshot.restore().map_err(de::Error::custom)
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
        for (handle, direction) in self.one_ways.into_iter().flatten() {
            let outcome = world.set_one_way(handle, Some(direction));
            outcome.map_err(|error| format!("collider {}: {error}", handle.index()))?;
        }
        for handle in self.disabled.into_iter().flatten() {
            let outcome = world.set_enabled(handle, false);
            outcome.map_err(|error| format!("collider {}: {error}", handle.index()))?;
        }
        world.stepped = self.stepped.into_iter().map(|(a, b, time)| Pair { a, b, time }).collect();
        if !world.stepped.is_sorted_by(|p, q| p.key() < q.key()) {
            return Err("the pairs of the last step are out of order".into());
        }
        Ok(world)
    }
}
