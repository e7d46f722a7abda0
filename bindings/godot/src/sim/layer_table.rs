//! Expresses Godot's layers and masks by Kasuri's.
//!
//! In Godot, a body is on any number of layers, and only the mask of the body that moves or senses counts. In Kasuri it
//! is on one, and both masks must agree. So each `collision_layer` in use gets a Kasuri layer, once for actors and once
//! for solids. All sensors share the last layer, and their pairs are filtered afterwards.

use kasuri_game::{Layer, Mask, Role};

use super::State;
use super::bodies::Record;
use crate::problem::Outcome;

/// The layer of all sensors and crowds. Every body's mask has it.
pub const SENSORS: Layer = Layer::new::<31>();

/// Whether a body is an actor, and its `collision_layer`.
type Class = (bool, u32);

#[derive(Clone, Default)]
pub(super) struct LayerTable([Option<Class>; 31]);

impl LayerTable {
    fn select(&self, wanted: impl Fn(Class) -> bool) -> Mask {
        let bits = (0..).zip(self.0).filter(|(_, class)| class.is_some_and(&wanted));
        Mask::from_bits(bits.map(|(index, _)| 1 << index).sum())
    }
}

impl Record {
    fn class(&self) -> Option<Class> {
        (self.role != Role::Sensor).then_some((self.role == Role::Actor, self.layers()))
    }
}

impl State {
    /// Kasuri's layers for the actors and solids that a `collision_mask` selects.
    pub fn body_layers(&self, mask: u32) -> Mask {
        self.layer_table.select(|(_, layers)| layers & mask != 0)
    }

    /// Gives a body's parts their layer and masks.
    pub(super) fn apply_layers(&mut self, key: u64) -> Outcome {
        let class = self.bodies[&key].class();
        if class.is_none() || self.layer_table.0.contains(&class) {
            return self.write_layers(key);
        }
        let is_unused = |slot: &Option<Class>| {
            slot.is_none() || self.bodies.values().all(|record| record.class() != *slot)
        };
        let vacant = self.layer_table.0.iter().position(is_unused).ok_or(
            "the actors and solids of a space may have up to 31 different values of collision_layer",
        )?;
        self.layer_table.0[vacant] = class;
        let keys: Vec<u64> = self.bodies.keys().copied().collect();
        keys.into_iter().try_for_each(|key| self.write_layers(key))
    }

    pub(super) fn write_layers(&mut self, key: u64) -> Outcome {
        let record = &self.bodies[&key];
        let (class, selected) = (record.class(), self.body_layers(record.mask()));
        let layer =
            match (0_u32..).zip(self.layer_table.0).find(|(_, it)| it.is_some() && *it == class) {
                Some((index, _)) => Layer::try_from(index)?,
                None => SENSORS,
            };
        let mask = match record.role {
            Role::Solid => Mask::ALL,
            Role::Sensor => selected | SENSORS,
            _ => selected | SENSORS | self.layer_table.select(|(is_actor, _)| is_actor),
        };
        let is_blocked = record.is_blocked_by_actors();
        for &part in &record.parts {
            // A sensor goes with its actor's old part, and is attached again when it is next read.
            if !self.space.contains(part) {
                continue;
            }
            self.space.set_layer(part, layer)?;
            self.space.set_mask(part, mask)?;
            if record.is_movable() {
                self.space.set_blocked_by_walls(part, Mask::from_bits(record.mask()))?;
                self.space
                    .set_blocked_by_actors(part, if is_blocked { selected } else { Mask::NONE })?;
            }
        }
        Ok(())
    }
}
