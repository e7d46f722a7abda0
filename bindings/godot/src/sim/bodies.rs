//! Reads the actor, solid and sensor nodes into the space.

use std::rc::Rc;

use godot::builtin::math::ApproxEq;
use godot::classes::StaticBody2D;
use godot::prelude::*;
use kasuri_game::{Handle, Mask, Platformer, Pose, Role, Space, Vec2};

use super::form::Form;
use super::{Key, Notice, Sim, State};
use crate::convert::vec;
use crate::nodes::{KasuriActor, KasuriSensor, KasuriSolid};
use crate::problem::{Complaint, Outcome};
use crate::shapes::{ShapeNode, split};
use crate::watch::Watch;

#[derive(Clone)]
pub enum BodyNode {
    Actor(Gd<KasuriActor>),
    Solid,
    Sensor(Gd<KasuriSensor>),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct ActorSettings {
    pub platformer: Option<Platformer>,
    pub is_pushable: bool,
    pub pushes: bool,
    pub is_blocked_by_actors: bool,
}

/// A body that is in the tree.
pub(super) struct LiveBody {
    pub(super) node: Gd<StaticBody2D>,
    pub(super) kind: BodyNode,
    /// The actor that a sensor follows, or the solid that an actor is a passenger of.
    pub(super) anchor: Option<Gd<Node2D>>,
    /// The bodies whose anchor it is.
    pub(super) followers: Vec<InstanceId>,
    /// This is `None` after the children have changed.
    pub(super) shape_nodes: Option<Vec<ShapeNode>>,
    /// Whether its process mode has taken it out of the game.
    pub(super) is_disabled: bool,
    pub(super) watch: Watch,
    complaint: Complaint,
}

/// A body as it was last read.
#[derive(Clone)]
pub(super) struct Record {
    pub(super) node: InstanceId,
    pub(super) role: Role,
    /// One for each shape. An actor always has one, so that sensors can be attached to it.
    pub(super) parts: Vec<Handle>,
    pub(super) transform: Transform2D,
    /// The position in the space that belongs to the transform.
    pub(super) position: Vec2,
    /// How far the space has moved it since the last step.
    pub(super) travel: Vec2,
    /// For a solid that has stopped short, the local position that it has and the one that it was given.
    pub(super) detained: Option<[Vector2; 2]>,
    pub(super) collision_layer: u32,
    pub(super) collision_mask: u32,
    pub(super) settings: ActorSettings,
    pub(super) anchor: Option<Handle>,
    pub(super) form: Rc<Form>,
    pub(super) has_shape: bool,
}

impl Record {
    pub(super) fn layers(&self) -> u32 {
        if self.has_shape { self.collision_layer } else { 0 }
    }

    pub(super) fn mask(&self) -> u32 {
        if self.has_shape { self.collision_mask } else { 0 }
    }

    pub(super) fn is_blocked_by_actors(&self) -> bool {
        self.role == Role::Pushable || self.settings.is_blocked_by_actors
    }

    pub(super) fn is_movable(&self) -> bool {
        matches!(self.role, Role::Actor | Role::Pushable)
    }
}

/// The nearest node of a class whose transform a node inherits.
fn anchor_of<T: GodotClass>(mut node: Gd<Node2D>) -> Option<Gd<Node2D>> {
    loop {
        node = node.get_parent().filter(|_| !node.is_set_as_top_level())?.try_cast().ok()?;
        if node.is_dynamic_class_of::<T>() {
            return Some(node);
        }
    }
}

impl Sim {
    pub fn add_body(&mut self, node: Gd<StaticBody2D>, kind: BodyNode, is_disabled: bool) {
        let id = node.instance_id();
        let anchor = match kind {
            BodyNode::Sensor(_) => anchor_of::<KasuriActor>(node.clone().upcast()),
            BodyNode::Actor(_) => anchor_of::<KasuriSolid>(node.clone().upcast()),
            BodyNode::Solid => None,
        };
        if let Some(anchor) = &anchor {
            self.body_nodes.entry(anchor.instance_id()).and_modify(|it| it.followers.push(id));
        }
        let live = LiveBody {
            anchor,
            followers: Vec::new(),
            node,
            kind,
            shape_nodes: None,
            is_disabled,
            watch: Watch::default(),
            complaint: Complaint::default(),
        };
        self.body_nodes.insert(id, live);
        self.entering.push(id);
    }

    /// Returns the signals for its contacts.
    pub fn remove_body(&mut self, id: InstanceId) -> Vec<Notice> {
        if let Some(anchor) = self.body_nodes.remove(&id).and_then(|live| live.anchor) {
            self.body_nodes
                .entry(anchor.instance_id())
                .and_modify(|it| it.followers.retain(|&it| it != id));
        }
        let Some(&key) = self.state.keys.get(&id) else { return Vec::new() };
        let notices = self.end_contacts(key);
        let Record { parts, transform, .. } = &self.state.bodies[&key];
        if parts.first().is_some_and(|&part| self.state.space.is_on_floor(part)) {
            self.state.left_floor.push((id, transform.origin));
        }
        self.state.remove_record(key);
        notices
    }

    pub fn forget_children(&mut self, id: InstanceId) {
        self.body_nodes.entry(id).and_modify(|live| live.shape_nodes = None);
    }

    pub fn set_body_disabled(&mut self, id: InstanceId, is_disabled: bool) {
        self.body_nodes.entry(id).and_modify(|live| live.is_disabled = is_disabled);
    }

    /// Makes the records match the bodies in the tree.
    pub(super) fn admit_bodies(&mut self) {
        if std::mem::take(&mut self.has_absent_bodies) {
            let Self { state, members, .. } = self;
            state.member_keys.retain(|id, _| members.iter().any(|it| it.instance_id() == *id));
            for key in self.state.keys_where(|record| !self.body_nodes.contains_key(&record.node)) {
                self.end_contacts(key);
                self.state.remove_record(key);
            }
        }
        for id in std::mem::take(&mut self.entering) {
            if self.body_nodes.contains_key(&id) && !self.state.keys.contains_key(&id) {
                let key = self.state.add_record(id);
                self.read_body(key);
                let Record { parts, transform, .. } = &self.state.bodies[&key];
                if let Some(&actor) = parts.first()
                    && self
                        .state
                        .left_floor
                        .iter()
                        .any(|it| it.0 == id && it.1.approx_eq(&transform.origin))
                {
                    // An actor that cannot move has already been reported.
                    _ = self.find_floor(id, actor);
                }
            }
        }
    }

    /// Reads all bodies. Solids come after the actors that they push, and sensors after all that they may follow.
    pub fn read_bodies(&mut self) {
        // An actor that was teleported is at its place already, perhaps along with a solid. So the solids must not meet it.
        let mut teleported = Vec::new();
        for key in self.state.keys_where(Record::is_movable) {
            let before = self.state.bodies[&key].transform.origin;
            self.read_body(key);
            let (record, space) = self.state.record_mut(key);
            if record.transform.origin != before {
                record.parts.iter().for_each(|&part| _ = space.set_mask(part, Mask::NONE));
                teleported.push(key);
            }
        }
        // Of solids that move together, the leading one goes first, so that nothing is pushed into it.
        let lag = |key: Key| {
            let record = &self.state.bodies[&key];
            let motion = self.body_nodes.get(&record.node)?.node.get_global_position()
                - record.transform.origin;
            let shape = self
                .state
                .space
                .shape(*record.parts.first().filter(|_| motion != Vector2::ZERO)?)?;
            Some(-shape.bounds().center().dot(crate::convert::vec(motion)))
        };
        let solids = self.state.keys_where(|it| it.role == Role::Solid).into_iter();
        let mut solids: Vec<_> = solids.map(|key| (lag(key).unwrap_or(0.0), key)).collect();
        solids.sort_by(|p, q| p.0.total_cmp(&q.0));
        for (_, key) in solids {
            self.read_body(key);
        }
        teleported.into_iter().for_each(|key| _ = self.state.write_layers(key));
        self.write_movables();
        for key in self.state.keys_where(|it| it.role == Role::Sensor) {
            self.read_body(key);
        }
    }

    /// Returns whether it is a solid that has moved, and so may have moved others.
    pub(super) fn read_body(&mut self, key: Key) -> bool {
        let Some(live) = self.body_nodes.get_mut(&self.state.bodies[&key].node) else {
            return false;
        };
        let outcome = self.state.read(key, live);
        let problem = outcome.as_ref().err().or(self.state.bodies[&key].form.problem.as_ref());
        live.complaint.update(&live.node, problem);
        outcome.unwrap_or(false)
    }
}

impl State {
    pub(super) fn keys_where(&self, wanted: impl Fn(&Record) -> bool) -> Vec<Key> {
        self.bodies.iter().filter(|(_, record)| wanted(record)).map(|(&key, _)| key).collect()
    }

    fn add_record(&mut self, node: InstanceId) -> Key {
        let key = self.new_key();
        let record = Record {
            node,
            role: Role::Sensor,
            parts: Vec::new(),
            transform: Transform2D::IDENTITY,
            position: Vec2::ZERO,
            travel: Vec2::ZERO,
            detained: None,
            collision_layer: 0,
            collision_mask: 0,
            settings: ActorSettings::default(),
            anchor: None,
            form: Rc::default(),
            has_shape: false,
        };
        self.keys.insert(node, key);
        self.bodies.insert(key, record);
        key
    }

    fn remove_record(&mut self, key: Key) {
        if let Some(record) = self.bodies.remove(&key) {
            self.keys.remove(&record.node);
            record.parts.iter().for_each(|&part| _ = self.space.remove(part));
        }
    }

    pub(super) fn record_mut(&mut self, key: Key) -> (&mut Record, &mut Space) {
        (self.bodies.get_mut(&key).expect("a key in use has a record"), &mut self.space)
    }

    fn read(&mut self, key: Key, live: &mut LiveBody) -> Outcome<bool> {
        let (role, settings, [is_sensed, is_sensing]) = match &live.kind {
            BodyNode::Actor(actor) => {
                let settings = actor.bind().settings();
                (
                    if settings.is_pushable { Role::Pushable } else { Role::Actor },
                    settings,
                    [true; 2],
                )
            }
            BodyNode::Solid => (Role::Solid, ActorSettings::default(), [true; 2]),
            BodyNode::Sensor(it) => (Role::Sensor, ActorSettings::default(), it.bind().switches()),
        };
        // A solid that has stopped short tries again, unless it has been given another position since.
        if let Some([stopped, wanted]) = self.record_mut(key).0.detained.take()
            && live.node.get_position() == stopped
        {
            live.node.set_position(wanted);
        }
        let transform = live.node.get_global_transform();
        let bits = (
            u32::from(is_sensed) * live.node.get_collision_layer(),
            u32::from(is_sensing) * live.node.get_collision_mask(),
        );
        let anchor = live.anchor.as_ref().filter(|_| role == Role::Sensor).and_then(|actor| {
            self.bodies[self.keys.get(&actor.instance_id_unchecked())?].parts.first().copied()
        });
        let (rotation, stretch) = split(transform);
        let position = self.origin.local(transform.origin);
        let pose = match live.anchor.as_ref().filter(|_| anchor.is_some()) {
            Some(actor) => {
                let parent = actor.get_global_transform();
                let unturn = split(parent).0.inverse();
                let offset = vec(transform.origin - parent.origin);
                Pose::new(Pose::new(Vec2::ZERO, unturn).apply(offset), rotation.then(unturn))
            }
            None => Pose::new(position, rotation),
        };

        let (record, space) = self.record_mut(key);
        let is_replaced = (role, anchor) != (record.role, record.anchor);
        if is_replaced {
            record.parts.drain(..).for_each(|part| _ = space.remove(part));
            (record.role, record.anchor) = (role, anchor);
        }
        let is_new = record.parts.is_empty();
        let is_reshaped =
            is_replaced || is_new && record.is_movable() || !record.form.is_current(live, stretch);
        if is_reshaped {
            record.reshape(space, key, live, stretch, pose)?;
        }
        if is_new {
            (record.transform, record.position) = (transform, position);
        }
        let has_changed = is_reshaped
            || (bits, settings)
                != ((record.collision_layer, record.collision_mask), record.settings);
        if has_changed {
            (record.collision_layer, record.collision_mask) = bits;
            let outcome = self.apply_settings(key, settings);
            if outcome.is_err() {
                // The next read then tries again.
                self.record_mut(key).0.form = Rc::default();
            }
            outcome?;
        }
        self.place(key, &mut live.node, transform, pose)
    }

    fn apply_settings(&mut self, key: Key, settings: ActorSettings) -> Outcome {
        let (record, _) = self.record_mut(key);
        record.settings = settings;
        self.apply_layers(key)?;
        let (record, space) = self.record_mut(key);
        if let Some(&actor) = record.parts.first().filter(|_| record.is_movable()) {
            space.set_pushes(actor, settings.pushes)?;
            if space.platformer(actor) != settings.platformer {
                space.set_platformer(actor, settings.platformer)?;
            }
        }
        Ok(())
    }
}
