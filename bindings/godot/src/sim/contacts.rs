//! Which bodies touch, and the signals for that.

use std::collections::BTreeSet;

use godot::prelude::*;
use kasuri_game::{Mask, QueryFilter, Role};

use super::{Key, Sim, State};
use crate::convert::node_of;

/// A body that reports, and the body or the source of walls that it touches.
pub(super) type Contact = (Key, Key);

/// Each contact is kept in both orders, so that a body's own are found at once.
#[derive(Clone, Default)]
pub(super) struct Contacts {
    all: BTreeSet<Contact>,
    reversed: BTreeSet<Contact>,
}

impl Contacts {
    fn insert(&mut self, (own, other): Contact) {
        self.all.insert((own, other));
        self.reversed.insert((other, own));
    }

    fn remove(&mut self, (own, other): Contact) -> bool {
        self.all.remove(&(own, other)) && self.reversed.remove(&(other, own))
    }
}

fn partners(contacts: &BTreeSet<Contact>, key: Key) -> impl Iterator<Item = Key> {
    contacts.range((key, 0)..=(key, Key::MAX)).map(|contact| contact.1)
}

/// A signal that is due: the node that emits it, its name, and its argument.
pub struct Notice(InstanceId, &'static str, InstanceId);

impl Notice {
    pub fn emit(&self) {
        if let (Some(mut emitter), Some(other)) = (node_of::<Node>(self.0), node_of::<Node>(self.2))
        {
            emitter.emit_signal(self.1, &[other.to_variant()]);
        }
    }
}

/// What a step has found.
pub enum Change {
    Ended(Contact),
    Began(Contact),
    Crushed(Key, Key),
}

impl State {
    fn is_sensor(&self, key: Key) -> bool {
        self.bodies.get(&key).is_some_and(|record| record.role == Role::Sensor)
    }

    fn reports(&self, (own, other): Contact) -> bool {
        let (own, other) = (&self.bodies[&own], &self.bodies[&other]);
        own.mask() & other.layers() != 0
            && (own.role == Role::Sensor || own.is_movable() && other.role != Role::Sensor)
    }

    /// Adds the sources of the walls that each sensor is inside. One that rests on the floor is inside none.
    fn add_wall_contacts(&self, contacts: &mut Vec<Contact>) {
        let mut found = Vec::new();
        for (&key, record) in
            self.bodies.iter().filter(|(_, it)| it.role == Role::Sensor && it.mask() != 0)
        {
            let filter = QueryFilter::bodies(Mask::NONE).walls(Mask::from_bits(record.mask()));
            for shape in record.parts.iter().filter_map(|&part| self.space.shape(part)) {
                if !self.space.is_free(&shape, filter)
                    && self.space.overlapping(&shape, filter, &mut found).is_ok()
                {
                    let walls = found.iter().filter_map(|obstacle| obstacle.wall());
                    contacts.extend(walls.map(|wall| (key, self.walls.source_of(wall).0)));
                }
            }
        }
    }
}

impl Sim {
    /// Steps the space. Pass each change to [`apply`](Self::apply).
    pub fn step_contacts(&mut self) -> Vec<Change> {
        let state = &mut self.state;
        state.end_placing();
        state.space.step(&mut self.events);
        let pairs = self
            .events
            .pairs
            .iter()
            .flat_map(|it| [(it.user_a, it.user_b), (it.user_b, it.user_a)]);
        let mut now: Vec<Contact> = pairs.filter(|&it| it.0 != it.1 && state.reports(it)).collect();
        if state.has_walls() {
            state.add_wall_contacts(&mut now);
        }
        now.sort_unstable();
        now.dedup();
        let ended = state.contacts.all.iter().filter(|it| now.binary_search(it).is_err());
        let began = now.iter().filter(|it| !state.contacts.all.contains(it));
        let crushed = self.events.crushed.iter();
        let mut crushed: Vec<_> =
            crushed.filter_map(|it| Some((it.user, state.space.user(it.solid)?))).collect();
        crushed.dedup();
        (ended.copied().map(Change::Ended))
            .chain(began.copied().map(Change::Began))
            .chain(crushed.into_iter().map(|(actor, solid)| Change::Crushed(actor, solid)))
            .collect()
    }

    /// Records a change and returns its signal, unless the handler of an earlier one has removed a node of it.
    pub fn apply(&mut self, change: Change) -> Option<Notice> {
        let (Change::Ended((own, other))
        | Change::Began((own, other))
        | Change::Crushed(own, other)) = change;
        let was_touching =
            matches!(change, Change::Ended(_)) && self.state.contacts.remove((own, other));
        let nodes = (self.node_of_key(own)?, self.node_of_key(other)?);
        let name = match (change, self.state.is_sensor(other)) {
            (Change::Crushed(..), _) => "crushed",
            (Change::Ended(_), _) if !was_touching => return None,
            (Change::Began(_), _) if !self.is_present(nodes.1) => return None,
            (Change::Ended(_), true) => "sensor_exited",
            (Change::Ended(_), false) => "body_exited",
            (Change::Began(contact), is_sensor) => {
                self.state.contacts.insert(contact);
                if is_sensor { "sensor_entered" } else { "body_entered" }
            }
        };
        Some(Notice(nodes.0, name, nodes.1))
    }

    fn is_present(&self, node: InstanceId) -> bool {
        node == self.owner || self.body_nodes.contains_key(&node) || self.layer_nodes.contains(node)
    }

    /// Ends the contacts of a body that leaves, and returns their signals.
    pub(super) fn end_contacts(&mut self, key: Key) -> Vec<Notice> {
        let Contacts { all, reversed } = &self.state.contacts;
        let others = partners(reversed, key).map(|other| (other, key));
        let ended: Vec<Contact> =
            others.chain(partners(all, key).map(|other| (key, other))).collect();
        ended.into_iter().filter_map(|contact| self.apply(Change::Ended(contact))).collect()
    }

    /// The sensors, or the other nodes, that a body touched in the last step.
    pub fn touching(&self, id: InstanceId, sensors: bool) -> Array<Gd<Node2D>> {
        let Some(&key) = self.state.keys.get(&id) else { return Array::new() };
        let others = partners(&self.state.contacts.all, key);
        let others = others.filter(|&other| self.state.is_sensor(other) == sensors);
        others.filter_map(|other| node_of(self.node_of_key(other)?)).collect()
    }
}
