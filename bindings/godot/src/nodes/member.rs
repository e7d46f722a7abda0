//! How a node finds its space, and what the space asks of crowds, bullets and lasers.

use godot::classes::Engine;
use godot::classes::node::ProcessMode;
use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;

use kasuri_game::Shape;

use super::bullets::{BulletsState, KasuriBullets};
use super::crowd::{CrowdState, KasuriCrowd};
use super::laser::{KasuriLaser, LaserState};
use super::space::KasuriSpace;
use crate::convert::{Origin, node_of};
use crate::problem::{Outcome, Problem, reported};
use crate::sim::{Shared, Sim};

const NO_SPACE: &str = "it needs a KasuriSpace among its ancestors, in the scene tree";

pub fn is_in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

/// The nearest space above a node.
pub fn space_of(node: &Node) -> Option<Gd<KasuriSpace>> {
    lineage(node.get_parent()?).find_map(|it| it.try_cast().ok())
}

/// The editor's warning for a node without a space. A scene whose root is one of these nodes, such as a hero, gets its space later.
pub fn lacks_space(node: &Node) -> Option<Problem> {
    let is_in_level = node.get_owner().is_some_and(|root| !root.get_class().begins_with("Kasuri"));
    let advice =
        "it works only under a KasuriSpace, so add one above it here or where this scene is used";
    (is_in_level && space_of(node).is_none()).then(|| advice.into())
}

/// A node's tie to its space, while it is in the tree.
#[derive(Clone, Default)]
pub struct Link(Option<Shared>);

impl Link {
    pub fn find(node: &Node) -> Self {
        let link = Self(space_of(node).map(|space| space.bind().shared()));
        reported(node, link.shared().map(drop));
        link
    }

    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    pub fn shared(&self) -> Outcome<&Shared> {
        Ok(self.0.as_ref().ok_or(NO_SPACE)?)
    }

    /// Runs a call from a script. A problem is reported, and gives the default.
    pub fn call<T: Default>(&self, node: &Node, call: impl FnOnce(&mut Sim) -> Outcome<T>) -> T {
        reported(node, self.shared().and_then(|shared| call(&mut *shared.current()?)))
    }

    /// Changes the simulation without bringing it up to date, if there is one.
    pub fn edit<T: Default>(&self, node: &Node, edit: impl FnOnce(&mut Sim) -> T) -> T {
        let edit = |shared: &Shared| reported(node, shared.borrow().map(|mut sim| edit(&mut sim)));
        self.0.as_ref().map(edit).unwrap_or_default()
    }

    /// Keeps a crowd, a bullets node or a laser among the members of its space.
    pub fn follow_tree(&mut self, node: &Gd<Node2D>, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::ENTER_TREE if !is_in_editor() => {
                *self = Self::find(node);
                self.edit(node, |sim| sim.add_member(node.clone()));
            }
            CanvasItemNotification::EXIT_TREE => {
                std::mem::take(self).edit(node, |sim| sim.remove_member(node));
            }
            _ => {}
        }
    }
}

pub enum MemberState {
    Crowd(Box<CrowdState>),
    Bullets(Box<BulletsState>),
    Laser(LaserState),
}

impl MemberState {
    pub fn of(member: &Gd<Node2D>) -> Option<Self> {
        match_class! { member.clone(),
            it @ KasuriCrowd => Some(Self::Crowd(it.bind().state.clone().into())),
            it @ KasuriBullets => Some(Self::Bullets(it.bind().state.clone().into())),
            it @ KasuriLaser => Some(Self::Laser(it.bind().state.clone())),
            _ => None,
        }
    }

    /// Without a saved state, the member starts afresh.
    pub fn restore(saved: Option<&Self>, member: Gd<Node2D>) {
        macro_rules! copy {
            ($node:ident, $variant:path) => {
                match saved {
                    Some($variant(state)) => $node.bind_mut().state.copy_from(state),
                    _ => $node.bind_mut().state = Default::default(),
                }
            };
        }
        member.clone().queue_redraw();
        match_class! { member,
            mut it @ KasuriCrowd => copy!(it, Self::Crowd),
            mut it @ KasuriBullets => copy!(it, Self::Bullets),
            mut it @ KasuriLaser => copy!(it, Self::Laser),
            _ => {},
        }
    }
}

pub fn step(member: Gd<Node2D>, delta: f32) {
    match_class! { member,
        it @ KasuriBullets => KasuriBullets::step(it, delta),
        it @ KasuriCrowd => KasuriCrowd::step(it, delta),
        it @ KasuriLaser => KasuriLaser::step(it),
        _ => {},
    }
}

fn lineage(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |it| it.get_parent())
}

/// Whether a node's process mode takes it out of the game. Unlike `can_process`, this does not depend on a pause.
pub fn is_disabled(node: Gd<Node>) -> bool {
    let mut modes = lineage(node).map(|it| it.get_process_mode());
    modes.find(|&mode| mode != ProcessMode::INHERIT) == Some(ProcessMode::DISABLED)
}

/// A node that is still in the game: an earlier handler may have freed, removed or disabled it, or one above it.
pub fn living(id: InstanceId) -> Option<Gd<Node2D>> {
    let node = node_of::<Node2D>(id).filter(|it| it.is_inside_tree())?;
    let is_doomed = lineage(node.clone().upcast()).any(|it| it.is_queued_for_deletion());
    (!is_doomed && !is_disabled(node.clone().upcast())).then_some(node)
}

/// Emits a signal, unless an earlier handler has freed the node.
pub fn emit<T: Inherits<Object>>(node: &Gd<T>, signal: &str, arguments: &[Variant]) {
    if node.is_instance_valid() {
        node.clone().upcast::<Object>().emit_signal(signal, arguments);
    }
}

/// A member's shapes, for debug drawing.
pub fn outlines(member: &Gd<Node2D>, origin: Origin) -> Vec<Shape> {
    match_class! { member.clone(),
        mut it @ KasuriCrowd => it.bind_mut().shapes(origin),
        mut it @ KasuriBullets => it.bind_mut().shapes(origin),
        it @ KasuriLaser => it.bind().shapes(origin),
        _ => Vec::new(),
    }
}

/// The body of `on_notification` for a member with a method `draw_sprites`.
macro_rules! on_drawn_notification {
    ($own:ident, $what:ident) => {
        match $what {
            CanvasItemNotification::ENTER_TREE | CanvasItemNotification::EXIT_TREE => {
                let node = $own.to_gd().upcast();
                $own.link.follow_tree(&node, $what);
                let is_playing = $own.link.is_set();
                $own.base_mut().set_process_internal(is_playing);
            }
            // The buffer is filled once for each picture, however many steps a rollback has made.
            CanvasItemNotification::INTERNAL_PROCESS => $own.to_gd().queue_redraw(),
            CanvasItemNotification::DRAW if $own.link.is_set() => $own.draw_sprites(),
            _ => {}
        }
    };
}
pub(super) use on_drawn_notification;
