use godot::classes::notify::CanvasItemNotification;
use godot::classes::{INode2D, TileMapLayer};
use godot::prelude::*;

use super::dungeon::KasuriDungeon;
use super::member::{self, MemberState, emit, is_disabled, is_in_editor, space_of};
use super::state::KasuriState;
use crate::convert::{Origin, node_of, vec};
use crate::draw::DebugView;
use crate::problem::{Outcome, reported};
use crate::sim::{Notice, Shared, Sim};

/// Holds a level's collisions. Put the other Kasuri nodes and the level's `TileMapLayer` nodes anywhere under it.
///
/// After all scripts' `_physics_process`, it steps: it moves the solids, emits the signals of sensors and actors, and then
/// runs the crowds, bullets and lasers. All positions in its API are global.
#[derive(GodotClass)]
#[class(tool, base = Node2D)]
pub struct KasuriSpace {
    /// If true, it steps at the end of each physics frame. Otherwise call `step` yourself.
    #[export]
    pub auto_step: bool,
    /// If true, it draws all walls and shapes, as it does for the editor's Debug > Visible Collision Shapes.
    #[export]
    debug_draw: bool,
    shared: Shared,
    debug_view: Option<DebugView>,
    /// The tree's signals by which it learns of tile map layers.
    connections: Vec<(&'static str, Callable)>,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for KasuriSpace {
    fn init(base: Base<Node2D>) -> Self {
        let shared = Shared::new(base.to_init_gd().instance_id());
        Self {
            auto_step: true,
            debug_draw: false,
            shared,
            debug_view: None,
            connections: Vec::new(),
            base,
        }
    }

    // A script's own `_ready` or `_physics_process` would replace those of this class, but notifications reach both.
    fn on_notification(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::ENTER_TREE if !is_in_editor() => self.enter(),
            CanvasItemNotification::EXIT_TREE => {
                self.debug_view = None;
                for (signal, callable) in std::mem::take(&mut self.connections) {
                    self.base().get_tree().disconnect(signal, &callable);
                }
            }
            CanvasItemNotification::READY => self.call(|sim| {
                sim.doubt_walls();
                Ok(())
            }),
            CanvasItemNotification::INTERNAL_PHYSICS_PROCESS if self.auto_step => {
                // A deferred call runs after every node's `_physics_process`, in the same frame.
                let delta = self.base().get_physics_process_delta_time();
                self.to_gd().call_deferred("step", &[delta.to_variant()]);
            }
            CanvasItemNotification::INTERNAL_PROCESS => self.update_debug_view(),
            _ => {}
        }
    }
}

#[godot_api]
impl KasuriSpace {
    /// A step has ended, after all of its other signals.
    #[signal]
    fn stepped();

    /// Advances the space by a time in seconds, and emits the signals. Call it only if `auto_step` is false.
    #[func(gd_self)]
    fn step(this: Gd<Self>, delta: f32) {
        let shared = this.bind().shared();
        if !this.is_inside_tree() && this.bind().auto_step {
            // The scene has changed since the step was asked for.
            return;
        }
        let is_paused = this.is_inside_tree() && !this.can_process();
        let checked =
            check_idle(&shared, "step").and_then(|()| match (0.0..=60.0).contains(&delta) {
                true => Ok(()),
                false => {
                    Err(format!("the time of a step must be from 0 to 60 seconds, not {delta}")
                        .into())
                }
            });
        let outcome = checked.and_then(|()| run_step(&shared, delta, is_paused));
        if this.is_instance_valid() && reported(&this, outcome.map(|()| true)) {
            emit(&this, "stepped", &[]);
        }
    }

    /// Saves all that the space simulates, for a rollback: the bodies with their transforms, velocities, layers and enabled shapes,
    /// the tiles, the crowds and the bullets. Call it between steps.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> Option<Gd<KasuriState>> {
        let shared = this.bind().shared();
        let save = |()| {
            shared.update_walls()?;
            let mut sim = shared.current()?;
            sim.write_movables();
            let members =
                sim.members.iter().filter_map(|it| Some((it.instance_id(), MemberState::of(it)?)));
            let (space, snapshot, members) = (this.instance_id(), sim.save(), members.collect());
            Ok(Some(Gd::from_object(KasuriState { space, snapshot, members })))
        };
        reported(&this, check_idle(&shared, "save_state").and_then(save))
    }

    /// Goes back to a saved state, and emits no signals. The same inputs then give the same results again. It neither adds nor
    /// frees nodes: before the next call to Kasuri, remove those that came later, and add those that were removed.
    #[func(gd_self)]
    fn restore_state(this: Gd<Self>, state: Option<Gd<KasuriState>>) {
        let shared = this.bind().shared();
        let restore = |()| {
            let state = state.filter(|it| it.bind().space == this.instance_id());
            let state = state.ok_or("the state must be one that this space has saved")?;
            let KasuriState { snapshot, members, .. } = &*state.bind();
            shared.update_walls()?;
            let mut sim = shared.borrow()?;
            sim.restore(snapshot);
            let saved = members.iter().filter_map(|(id, state)| Some((node_of(*id)?, Some(state))));
            let newer = sim
                .members
                .iter()
                .filter(|it| members.iter().all(|(id, _)| *id != it.instance_id()));
            saved
                .chain(newer.map(|it| (it.clone(), None)))
                .for_each(|(node, state)| MemberState::restore(state, node));
            Ok(())
        };
        reported(&this, check_idle(&shared, "restore_state").and_then(restore));
    }

    /// Makes changed tiles count at once. Otherwise they count from the end of the step, or from a `save_state`.
    #[func(gd_self)]
    fn update_walls(this: Gd<Self>) {
        let shared = this.bind().shared();
        reported(&this, shared.update_walls());
    }

    /// Replaces the space's dungeon, or removes it for null. Its position (0, 0) is at the space's global position.
    #[func]
    fn set_dungeon(&self, dungeon: Option<Gd<KasuriDungeon>>) {
        let node = self.base();
        let origin =
            if node.is_inside_tree() { node.get_global_position() } else { node.get_position() };
        self.call(|sim| sim.set_dungeon(dungeon.map(|it| it.bind().inner()), Origin(vec(origin))));
    }

    /// The space's dungeon as it is now, or null.
    #[func]
    fn get_dungeon(&self) -> Option<Gd<KasuriDungeon>> {
        self.call(|sim| Ok(sim.dungeon().map(KasuriDungeon::new)))
    }

    /// Makes a cell of the space's dungeon a wall or a floor.
    #[func]
    fn set_dungeon_wall(&self, cell: Vector2i, is_wall: bool) {
        self.call(|sim| sim.set_dungeon_wall(cell.to_array(), is_wall));
    }
}

impl KasuriSpace {
    pub fn shared(&self) -> Shared {
        self.shared.clone()
    }

    /// Runs a call that needs no up-to-date bodies or walls.
    fn call<T: Default>(&self, call: impl FnOnce(&mut Sim) -> Outcome<T>) -> T {
        reported(&self.base(), self.shared.borrow().and_then(|mut sim| call(&mut sim)))
    }

    fn enter(&mut self) {
        let id = self.base().instance_id();
        let on_layer =
            |name: &'static str, change: fn(&mut Sim, Gd<TileMapLayer>) -> Vec<Notice>| {
                let shared = self.shared();
                let callable = Callable::from_fn(name, move |arguments| {
                    if let Some(layer) = arguments.first().and_then(|it| {
                        it.try_to::<Gd<Node>>().ok()?.try_cast::<TileMapLayer>().ok()
                    }) && space_of(&layer).is_some_and(|space| space.instance_id() == id)
                    {
                        let notices =
                            shared.borrow().map(|mut sim| change(&mut sim, layer.clone()));
                        reported(&layer, notices).iter().for_each(Notice::emit);
                    }
                });
                self.base().get_tree().connect(name, &callable);
                (name, callable)
            };
        let add = on_layer("node_added", |sim, layer| {
            sim.add_layer(layer);
            Vec::new()
        });
        self.connections =
            vec![add, on_layer("node_removed", |sim, layer| sim.remove_layer(layer.instance_id()))];
        self.base_mut().set_physics_process_internal(true);
        self.base_mut().set_process_internal(true);
    }

    fn update_debug_view(&mut self) {
        if !(self.debug_draw || self.base().get_tree().is_debugging_collisions_hint()) {
            self.debug_view = None;
            return;
        }
        let mut view = self.debug_view.take().unwrap_or_else(|| DebugView::new(&self.base()));
        let outcome =
            self.shared.current().and_then(|sim| view.draw(&self.base(), &sim, member::outlines));
        view.complaint.update(&self.base(), outcome.as_ref().err());
        self.debug_view = Some(view);
    }
}

fn check_idle(shared: &Shared, call: &str) -> Outcome {
    match shared.borrow()?.is_stepping {
        true => Err(format!(
            "{call} cannot be called during a step, so wait for the signal \"stepped\""
        )
        .into()),
        false => Ok(()),
    }
}

/// Marks the end of a step, however it ends.
struct StepGuard<'a>(&'a Shared);

impl Drop for StepGuard<'_> {
    fn drop(&mut self) {
        _ = self.0.borrow().map(|mut sim| sim.is_stepping = false);
    }
}

/// A step by hand of a space that is paused also runs the paused members.
fn run_step(shared: &Shared, delta: f32, is_paused: bool) -> Outcome {
    let _guard = StepGuard(shared);
    let (changes, members) = {
        let mut sim = shared.current()?;
        (sim.is_stepping, sim.delta) = (true, delta);
        sim.read_bodies();
        (sim.step_contacts(), sim.members.iter().map(Gd::instance_id).collect::<Vec<_>>())
    };
    for change in changes {
        let notice = shared.borrow()?.apply(change);
        notice.iter().for_each(Notice::emit);
    }
    for member in members.into_iter().filter_map(node_of::<Node2D>).filter(|it| it.is_inside_tree())
    {
        if member.can_process() || is_paused && !is_disabled(member.clone().upcast()) {
            member::step(member, delta);
        }
    }
    shared.update_walls()?;
    let mut sim = shared.borrow()?;
    sim.state.forget_travel();
    sim.state.steps += 1;
    Ok(())
}
