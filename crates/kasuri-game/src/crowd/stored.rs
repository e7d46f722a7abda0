//! The stored format of a [`Crowd`]. A change needs a new version, and old versions must still load.

use kasuri::{Error, Layer, Mask, Vec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::columns::MOTION_X;
use super::{Agent, AgentId, Crowd, MAX_AGENTS, VACANT};
use crate::stored::known_version;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Crowd")]
struct Snapshot<T> {
    #[serde(deserialize_with = "known_version::<_, VERSION>")]
    version: u32,
    layer: Layer,
    mask: Mask,
    blocked_by_walls: Option<Mask>,
    knockback_time: f32,
    substeps: u32,
    substep_time: f32,
    agents: Vec<StoredAgent<T>>,
    next_ids: Vec<AgentId>,
    crushed: Vec<AgentId>,
}

#[derive(Serialize, Deserialize)]
struct StoredAgent<T> {
    id: AgentId,
    position: Vec2,
    radius: f32,
    weight: f32,
    pinned: bool,
    speed: f32,
    desired_velocity: Vec2,
    knockback: Vec2,
    last_motion: Vec2,
    user: T,
}

impl<T: Serialize> Serialize for Crowd<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let agents = self.iter().enumerate().map(|(index, (id, agent))| StoredAgent {
            id,
            position: agent.position,
            radius: agent.radius,
            weight: agent.weight,
            pinned: agent.is_pinned,
            speed: agent.speed,
            desired_velocity: agent.desired_velocity,
            knockback: agent.knockback,
            last_motion: self.solver.agents.vector(MOTION_X, index),
            user: agent.user,
        });
        let snapshot = Snapshot {
            version: VERSION,
            layer: self.layer(),
            mask: self.mask(),
            blocked_by_walls: self.solver.settings.blocked_by_walls,
            knockback_time: self.knockback_time(),
            substeps: self.solver.substeps,
            substep_time: self.solver.substep_time,
            agents: agents.collect(),
            next_ids: self.vacant.clone(),
            crushed: self.crushed.clone(),
        };
        snapshot.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Crowd<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let restored = Snapshot::deserialize(deserializer)?.restore();
        restored.map_err(|error| de::Error::custom(format!("the crowd is damaged: {error}")))
    }
}

impl<T> Snapshot<T> {
    fn restore(self) -> Result<Crowd<T>, Error> {
        let mut ids: Vec<AgentId> = self.agents.iter().map(|agent| agent.id).collect();
        ids.extend(&self.next_ids);
        ids.sort_unstable();
        let is_in_place = |(slot, id): (usize, &AgentId)| id.slot() == slot && id.generation() > 0;
        if ids.len() > MAX_AGENTS || !ids.iter().enumerate().all(is_in_place) {
            return Err(Error::unsuitable("the ids", "one for each slot"));
        } else if !(0.0..=super::step::MAX_TIME).contains(&self.substep_time) {
            return Err(Error::unsuitable("the time of a substep", "from 0 to 1e6"));
        }
        let mut crowd = Crowd::new();
        crowd.set_layer(self.layer);
        crowd.set_mask(self.mask);
        crowd.solver.settings.blocked_by_walls = self.blocked_by_walls;
        crowd.set_knockback_time(self.knockback_time)?;
        (crowd.solver.substeps, crowd.solver.substep_time) = (self.substeps, self.substep_time);
        crowd.slots.resize(ids.len(), VACANT);
        for (index, stored) in self.agents.into_iter().enumerate() {
            let StoredAgent {
                position, radius, weight, speed, desired_velocity, knockback, ..
            } = stored;
            let (is_pinned, user) = (stored.pinned, stored.user);
            let agent = Agent {
                position,
                radius,
                weight,
                is_pinned,
                speed,
                desired_velocity,
                knockback,
                user,
            };
            // A motion may cross the whole range of coordinates.
            if !super::agent::is_in_range(stored.last_motion / 4.0) {
                return Err(Error::unsuitable("a motion", "within ±4e9").in_list("agent", index));
            }
            crowd.vacant.push(stored.id);
            crowd.spawn(agent).map_err(|error| error.in_list("agent", index))?;
            crowd.solver.agents.set_vector(MOTION_X, index, stored.last_motion);
        }
        (crowd.vacant, crowd.crushed) = (self.next_ids, self.crushed);
        crowd.vacant.reserve(crowd.len());
        Ok(crowd)
    }
}
