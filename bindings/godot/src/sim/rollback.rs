//! Saves the state, and puts it back into the nodes.

use godot::classes::StaticBody2D;
use godot::prelude::*;

use super::bodies::BodyNode;
use super::{Sim, State};
use crate::convert::node_of;
use crate::nodes::{ActorState, KasuriActor, KasuriSensor};
use crate::shapes::ShapeNode;

pub struct Snapshot {
    state: State,
    nodes: Vec<SavedBody>,
}

/// The properties of a body's node. A script may have changed them since the space has read them.
struct SavedBody {
    node: InstanceId,
    placement: Placement,
    collision_layer: u32,
    collision_mask: u32,
    /// Whether each shape node is disabled.
    shapes: Vec<(InstanceId, bool)>,
    sensor: Option<[bool; 2]>,
    actor: Option<ActorState>,
}

/// A local transform as Godot stores it. A matrix would give another rotation and scale, by rounding or mirroring.
#[derive(PartialEq)]
struct Placement {
    position: Vector2,
    rotation: f32,
    scale: Vector2,
    skew: f32,
}

impl Placement {
    fn of(node: &Node2D) -> Self {
        Self {
            position: node.get_position(),
            rotation: node.get_rotation(),
            scale: node.get_scale(),
            skew: node.get_skew(),
        }
    }

    fn restore(&self, node: &mut Node2D) {
        if *self != Self::of(node) {
            node.set_rotation(self.rotation);
            node.set_scale(self.scale);
            node.set_skew(self.skew);
            node.set_position(self.position);
        }
    }
}

impl Sim {
    pub fn save(&self) -> Snapshot {
        let lives =
            self.state.bodies.values().filter_map(|record| self.body_nodes.get(&record.node));
        let nodes = lives.map(|live| SavedBody {
            node: live.node.instance_id(),
            placement: Placement::of(&live.node),
            collision_layer: live.node.get_collision_layer(),
            collision_mask: live.node.get_collision_mask(),
            shapes: match &live.shape_nodes {
                Some(nodes) => nodes.iter().map(ShapeNode::switch).collect(),
                None => ShapeNode::children_of(&live.node).iter().map(ShapeNode::switch).collect(),
            },
            sensor: if let BodyNode::Sensor(it) = &live.kind {
                Some(it.bind().switches())
            } else {
                None
            },
            actor: if let BodyNode::Actor(it) = &live.kind {
                Some(it.bind().state())
            } else {
                None
            },
        });
        Snapshot { state: self.state.clone(), nodes: nodes.collect() }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        // Bodies that the snapshot lacks enter again, in their old order.
        let known = self.state.bodies.values().map(|record| record.node);
        self.entering = known.chain(self.entering.drain(..)).collect();
        self.has_absent_bodies = true;
        self.restore_cells(&snapshot.state.walls);
        self.state.copy_from(&snapshot.state);
        self.sort_members();
        for saved in &snapshot.nodes {
            let Some(mut node) = node_of::<StaticBody2D>(saved.node) else { continue };
            saved.placement.restore(&mut node);
            if (node.get_collision_layer(), node.get_collision_mask())
                != (saved.collision_layer, saved.collision_mask)
            {
                node.set_collision_layer(saved.collision_layer);
                node.set_collision_mask(saved.collision_mask);
            }
            saved.shapes.iter().copied().for_each(ShapeNode::restore_switch);
            if let Some(switches) = saved.sensor {
                node.cast::<KasuriSensor>().bind_mut().set_switches(switches);
            } else if let Some(actor) = &saved.actor {
                node.cast::<KasuriActor>().bind_mut().set_state(actor);
            }
        }
    }
}

impl State {
    /// A derived `clone_from` would not reuse the space's memory.
    fn copy_from(&mut self, source: &Self) {
        let Self {
            space,
            origin,
            steps,
            last_key,
            bodies,
            keys,
            member_keys,
            last_placed_key,
            left_floor,
            layer_table,
            contacts,
            walls,
        } = source;
        self.space.clone_from(space);
        self.keys.clone_from(keys);
        self.member_keys.clone_from(member_keys);
        self.left_floor.clone_from(left_floor);
        self.last_placed_key = *last_placed_key;
        (self.origin, self.steps, self.last_key) = (*origin, *steps, *last_key);
        (self.bodies, self.layer_table) = (bodies.clone(), layer_table.clone());
        (self.contacts, self.walls) = (contacts.clone(), walls.clone());
    }
}
