//! The simulation behind one `KasuriSpace`, which its nodes share.
//!
//! `State` is all that a rollback restores. It names nodes by their ids, since it may outlive them. The rest of `Sim`
//! knows the nodes that are in the tree now.

mod bodies;
mod contacts;
mod form;
mod layer_table;
mod members;
mod motion;
mod queries;
mod rollback;
mod walls;

use std::cell::{RefCell, RefMut};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

pub use bodies::{ActorSettings, BodyNode};
pub use contacts::Notice;
pub use form::parts_of;
use godot::prelude::*;
use kasuri_game::tiles::TileMap;
use kasuri_game::{Space, SpaceEvents};
pub use layer_table::SENSORS;
pub use queries::{Collider, Selection};
pub use rollback::Snapshot;

use crate::convert::Origin;
use crate::problem::Outcome;

/// The tile size of a space without tiles. Crowds are fastest if their radius is below 0.7 of it.
const DEFAULT_TILE_SIZE: f32 = 64.0;

/// Names a body or a source of walls. Unlike an instance id, it is the same on every machine, so it orders the signals.
pub type Key = u64;

#[derive(Clone)]
pub struct State {
    pub space: Space,
    pub origin: Origin,
    /// The number of steps so far.
    pub steps: u64,
    last_key: Key,
    bodies: BTreeMap<Key, bodies::Record>,
    keys: HashMap<InstanceId, Key>,
    member_keys: HashMap<InstanceId, Key>,
    /// Until a step or a move, a new solid is still being placed, and pushes nothing.
    last_placed_key: Key,
    /// The actors that have left the tree since the last step, and where they stood. After a `reparent`, they ride on.
    left_floor: Vec<(InstanceId, Vector2)>,
    layer_table: layer_table::LayerTable,
    contacts: contacts::Contacts,
    walls: walls::Walls,
}

pub struct Sim {
    pub state: State,
    /// The crowds, bullets and lasers, in the order in which they are stepped.
    pub members: Vec<Gd<Node2D>>,
    pub is_stepping: bool,
    /// The time of the last step.
    pub delta: f32,
    owner: InstanceId,
    body_nodes: HashMap<InstanceId, bodies::LiveBody>,
    /// The bodies that have entered the tree, and get their records at the next use. By then a script has placed them.
    entering: Vec<InstanceId>,
    /// Whether a restored state has bodies that are not in the tree.
    has_absent_bodies: bool,
    layer_nodes: walls::LiveLayers,
    events: SpaceEvents,
}

#[derive(Clone)]
pub struct Shared(Rc<RefCell<Sim>>);

impl Shared {
    pub fn new(owner: InstanceId) -> Self {
        let state = State {
            space: Space::new(empty_map()),
            origin: Origin::default(),
            steps: 0,
            last_key: 0,
            bodies: BTreeMap::new(),
            keys: HashMap::new(),
            layer_table: Default::default(),
            member_keys: HashMap::new(),
            last_placed_key: 0,
            left_floor: Vec::new(),
            contacts: Default::default(),
            walls: Default::default(),
        };
        Self(Rc::new(RefCell::new(Sim {
            state,
            members: Vec::new(),
            is_stepping: false,
            delta: 0.0,
            owner,
            body_nodes: HashMap::new(),
            entering: Vec::new(),
            has_absent_bodies: false,
            layer_nodes: Default::default(),
            events: SpaceEvents::default(),
        })))
    }

    /// The simulation as it is.
    pub fn borrow(&self) -> Outcome<RefMut<'_, Sim>> {
        let busy = "the space cannot be used from a transform notification that it has caused";
        self.0.try_borrow_mut().map_err(|_| busy.into())
    }

    /// The simulation with the new bodies, and the walls that are known to have changed.
    pub fn current(&self) -> Outcome<RefMut<'_, Sim>> {
        let mut sim = self.borrow()?;
        if sim.layer_nodes.is_stale() {
            sim.read_walls();
        }
        sim.admit_bodies();
        Ok(sim)
    }
}

impl State {
    fn end_placing(&mut self) {
        self.last_placed_key = self.last_key;
    }

    fn new_key(&mut self) -> Key {
        self.last_key += 1;
        self.last_key
    }
}

pub fn empty_map() -> TileMap {
    TileMap::new([DEFAULT_TILE_SIZE; 2]).expect("the default tile size is valid")
}
