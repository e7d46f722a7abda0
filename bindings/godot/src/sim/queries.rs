//! Selects bodies by Godot's layers, and names the nodes of results.

use godot::prelude::*;
use kasuri_game::bullets::Swept;
use kasuri_game::{Handle, Mask, Obstacle, QueryFilter, Role, Shape, Touch};

use super::bodies::Record;
use super::{Key, SENSORS, Sim, State};
use crate::convert::{node_of, vector};
use crate::problem::Outcome;

/// What a query can find.
pub struct Selection {
    pub mask: u32,
    pub exclude: Vec<InstanceId>,
    pub sensors: bool,
}

/// The node of a body or a wall, and a wall's cell in that node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Collider {
    pub node: Option<InstanceId>,
    pub cell: Option<Vector2i>,
}

/// One shape of an actor or a sensor, swept along its moves since the last step.
pub struct Target {
    pub node: InstanceId,
    pub body: Swept<Shape>,
}

impl Selection {
    pub fn of_mask(mask: u32) -> Self {
        Self { mask, exclude: Vec::new(), sensors: false }
    }
}

impl Collider {
    pub fn to_dictionary(self) -> VarDictionary {
        let mut result =
            vdict! { "collider" => &self.node.and_then(node_of::<Node2D>).to_variant() };
        self.cell.inspect(|&cell| result.set("cell", cell));
        result
    }
}

impl State {
    fn record_of(&self, part: Handle) -> Option<&Record> {
        self.bodies.get(&self.space.user(part)?)
    }

    /// Runs a query with the filter for a selection.
    pub fn select<T>(&self, selection: &Selection, query: impl FnOnce(QueryFilter<'_>) -> T) -> T {
        let Selection { mask, ref exclude, sensors } = *selection;
        let counts = |part: Handle| {
            self.record_of(part)
                .is_some_and(|it| it.layers() & mask != 0 && !exclude.contains(&it.node))
        };
        let layers = self.body_layers(mask) | if sensors { SENSORS.into() } else { Mask::NONE };
        let walls = if self.has_walls() { Mask::from_bits(mask) } else { Mask::NONE };
        query(QueryFilter::new(layers).walls(walls).sensors(sensors).matching(&counts))
    }

    /// Whether there is any wall, solid or pushable body for a mask.
    pub fn has_blockers(&self, mask: u32) -> bool {
        let blocks = |it: &Record| {
            matches!(it.role, Role::Solid | Role::Pushable) && it.layers() & mask != 0
        };
        self.has_walls() || self.bodies.values().any(blocks)
    }

    /// The actors and sensors that a mask selects.
    pub fn targets(&self, mask: u32) -> Vec<Target> {
        let is_target =
            |it: &&Record| matches!(it.role, Role::Actor | Role::Sensor) && it.layers() & mask != 0;
        let target = |record: &Record, part: Handle| {
            let travel =
                record.anchor.and_then(|actor| self.record_of(actor)).unwrap_or(record).travel;
            let (space, position) = (&self.space, self.space.position(part)?);
            let body = Swept::new(space.local_shape(part)?, position - travel, position);
            Some(Target { node: record.node, body: body.rotation(space.rotation(part)?) })
        };
        let records = self.bodies.values().filter(is_target);
        records.flat_map(|it| it.parts.iter().filter_map(move |&part| target(it, part))).collect()
    }

    /// The shapes of the actors and sensors whose mask has any of these layers, or which are on those of a mask.
    pub fn shapes_meeting(
        &self,
        layers: u32,
        mask: u32,
    ) -> impl Iterator<Item = (InstanceId, Shape)> {
        let meets = move |it: &&Record| match it.role {
            Role::Actor => it.mask() & layers != 0 || it.layers() & mask != 0,
            Role::Sensor => it.mask() & layers != 0,
            _ => false,
        };
        self.bodies
            .values()
            .filter(meets)
            .flat_map(|it| self.shapes(it).map(|shape| (it.node, shape)))
    }

    fn shapes(&self, record: &Record) -> impl Iterator<Item = Shape> {
        record.parts.iter().filter(|_| record.has_shape).filter_map(|&part| self.space.shape(part))
    }
}

impl Sim {
    pub(super) fn node_of_key(&self, key: Key) -> Option<InstanceId> {
        match self.state.bodies.get(&key) {
            Some(record) => Some(record.node),
            None => self.state.walls.node_of(key, self.owner),
        }
    }

    /// The shapes of a body where its node is now.
    pub fn shapes_of(&mut self, body: Option<Gd<Node2D>>) -> Outcome<Vec<Shape>> {
        let id = body.map(|it| it.instance_id()).filter(|id| self.state.keys.contains_key(id));
        let key = self.update_body(
            id.ok_or("the body must be an actor, a solid or a sensor of this space")?,
        )?;
        Ok(self.state.shapes(&self.state.bodies[&key]).collect())
    }

    pub fn collider(&self, obstacle: Obstacle) -> Collider {
        let (key, cell) = match obstacle.wall().map(|wall| self.state.walls.source_of(wall)) {
            Some((key, cell)) => (Some(key), cell),
            None => (obstacle.handle().and_then(|part| self.state.space.user(part)), None),
        };
        Collider { node: key.and_then(|key| self.node_of_key(key)), cell }
    }

    pub fn hit_to_dictionary(&self, touch: Touch) -> VarDictionary {
        let mut result = self.collider(touch.obstacle).to_dictionary();
        result.set("position", self.state.origin.global(touch.point));
        result.set("normal", vector(touch.surface_normal()));
        result.set("fraction", touch.time);
        result
    }
}
