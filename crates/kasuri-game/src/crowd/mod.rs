//! Crowds of round agents that keep apart and slide along walls.
//!
//! | Stage of a substep | Module |
//! |---|---|
//! | sort the agents into cells | [`layout`], [`grid`] |
//! | sum up the pressures of their neighbours | [`separation`] |
//! | choose their motions | [`advance`] |
//! | slide them along the walls | [`walls`], or else a mover |

mod advance;
mod agent;
mod columns;
mod grid;
mod index;
mod lanes;
mod layout;
mod queries;
mod separation;
mod steering;
mod step;
#[cfg(feature = "serde")]
mod stored;
mod walls;

use std::fmt;

pub use agent::{Agent, AgentId};
use columns::{AgentColumns, MOTION_X, RADIUS, X, Y};
use kasuri::{Error, Layer, Mask, Vec2};
pub use queries::{AgentHit, NearestAgent};
pub(crate) use steering::{Steering, arrival_distance};
pub use step::Surroundings;

const MAX_AGENTS: usize = (1 << 24) - 1;
/// The index of a slot that has no agent.
const VACANT: u32 = u32::MAX;

/// Any number of round [agents](Agent), such as the enemies of a survivors-like game. One [`step`](Self::step) moves them
/// all, keeps them apart, and slides them along the walls. `T` is the game's own data for each.
///
/// Agents are soft, and overlap a little when they are packed. Walls are hard: no agent enters or passes one.
///
/// ```
/// use kasuri_game::tiles::TileMap;
/// use kasuri_game::{Agent, Circle, Crowd};
///
/// let (map, mut crowd) = (TileMap::new([16.0, 16.0])?, Crowd::new());
/// for _ in 0..100 {
///     crowd.spawn(Agent::new([200.0, 0.0], 5.0).speed(60.0))?;
/// }
/// for _ in 0..300 {
///     crowd.seek([0.0, 0.0]);
///     crowd.step(&map, 1.0 / 60.0)?;
/// }
/// let mut biters = Vec::new();
/// crowd.overlapping(Circle::new([0.0, 0.0], 6.0), &mut biters);
/// assert!((3..=8).contains(&biters.len()));
/// # Ok::<(), kasuri_game::Error>(())
/// ```
///
/// A clone, or a crowd that is restored with the `serde` feature, continues with the same results and the same new ids. For
/// rollback, use `clone_from`, which reuses memory.
#[doc(alias("horde", "swarm", "flock", "boids", "mob"))]
pub struct Crowd<T = ()> {
    solver: Solver,
    /// These two are in the order of the columns.
    ids: Vec<AgentId>,
    users: Vec<T>,
    /// For each slot, the index of its agent.
    slots: Vec<u32>,
    /// The ids that reuse the vacant slots. The last is given out first.
    vacant: Vec<AgentId>,
    crushed: Vec<AgentId>,
}

/// All that does not depend on the game's data, so that it is compiled once.
#[derive(Default)]
struct Solver {
    agents: AgentColumns,
    settings: Settings,
    /// The number of substeps so far, and the time of the last.
    substeps: u32,
    substep_time: f32,
    index: index::Index,
    scratch: step::Scratch,
}

#[derive(Clone, Copy)]
struct Settings {
    layer: Layer,
    mask: Mask,
    blocked_by_walls: Option<Mask>,
    knockback_time: f32,
}

impl Settings {
    fn wall_layers(&self) -> Mask {
        self.blocked_by_walls.unwrap_or(self.layer.into())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            layer: Layer::default(),
            mask: Mask::ALL,
            blocked_by_walls: None,
            knockback_time: 0.08,
        }
    }
}

impl<T> Crowd<T> {
    /// A crowd with no agents. There are no bounds or cell size to choose.
    pub fn new() -> Self {
        let (solver, ids, users, slots, vacant, crushed) = Default::default();
        Self { solver, ids, users, slots, vacant, crushed }
    }

    /// Adds an agent, and returns its id. Agents on one spot spread out, and one that is partly in a wall is pushed out.
    ///
    /// # Errors
    /// Fails if one of the agent's numbers is not valid, or if there are already 16,777,215 agents.
    #[doc(alias("insert", "add"))]
    pub fn spawn(&mut self, agent: Agent<T>) -> Result<AgentId, Error> {
        let (agent, user) = agent.replace_user(());
        agent.validate()?;
        if self.len() == MAX_AGENTS {
            return Err(Error::too_many("agents", MAX_AGENTS));
        }
        let id = self.vacant.pop().unwrap_or(AgentId::new(self.slots.len(), 1));
        if id.slot() == self.slots.len() {
            self.slots.push(VACANT);
            // So a removal never allocates.
            self.vacant.reserve(self.slots.len());
        }
        self.slots[id.slot()] = self.len() as u32;
        self.solver.index.loosen(self.len(), agent.circle());
        self.solver.agents.push(&agent);
        self.ids.push(id);
        self.users.push(user);
        Ok(id)
    }

    /// Removes an agent and returns it, unless the id is stale. The last agent of the columns takes its place.
    #[doc(alias("despawn", "kill"))]
    pub fn remove(&mut self, id: AgentId) -> Option<Agent<T>> {
        let index = self.index_of(id)?;
        let agent = self.solver.agents.get(index, self.users.swap_remove(index));
        self.solver.agents.swap_remove(index);
        self.ids.swap_remove(index);
        if let Some(moved) = self.ids.get(index) {
            self.slots[moved.slot()] = index as u32;
            self.solver.index.loosen(index, self.solver.agents.circle(index));
        }
        self.slots[id.slot()] = VACANT;
        self.vacant.push(id.successor());
        Some(agent)
    }

    /// Removes the agents for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(AgentId, Agent<&mut T>) -> bool) {
        for index in (0..self.len()).rev() {
            if !keep(self.ids[index], self.solver.agents.get(index, &mut self.users[index])) {
                self.remove(self.ids[index]);
            }
        }
    }

    /// Removes all agents. Their ids stay stale.
    pub fn clear(&mut self) {
        self.retain(|_, _| false);
    }

    /// The number of agents.
    #[inline]
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// An agent's index in the columns, or `None` if its id is stale. Only a removal changes an index.
    #[inline]
    pub fn index_of(&self, id: AgentId) -> Option<usize> {
        let index = *self.slots.get(id.slot())? as usize;
        (self.ids.get(index) == Some(&id)).then_some(index)
    }

    /// Whether the id's agent still exists.
    pub fn contains(&self, id: AgentId) -> bool {
        self.index_of(id).is_some()
    }

    /// A copy of an agent, with a reference to its data.
    #[inline]
    pub fn get(&self, id: AgentId) -> Option<Agent<&T>> {
        self.index_of(id).map(|index| self.solver.agents.get(index, &self.users[index]))
    }

    /// An agent's centre.
    #[inline]
    pub fn position(&self, id: AgentId) -> Option<Vec2> {
        self.index_of(id).map(|index| self.solver.agents.vector(X, index))
    }

    /// The game's data for an agent, to change it.
    #[inline]
    pub fn user_mut(&mut self, id: AgentId) -> Option<&mut T> {
        self.index_of(id).map(|index| &mut self.users[index])
    }

    /// The velocity that an agent had at the end of the last step, for its facing and its animation.
    pub fn velocity(&self, id: AgentId) -> Option<Vec2> {
        let motion = self.solver.agents.vector(MOTION_X, self.index_of(id)?);
        Some(motion / self.solver.substep_time.max(1e-20))
    }

    /// All agents, in the order of the columns.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (AgentId, Agent<&T>)> {
        let agents = self.ids.iter().zip(&self.users).enumerate();
        agents.map(|(index, (&id, user))| (id, self.solver.agents.get(index, user)))
    }

    /// Changes an agent. A new position is a teleport, which ignores the walls in between.
    ///
    /// # Errors
    /// Fails if the id is stale, or if a new number is not valid. Only the game's data may have changed in that case.
    #[doc(alias("teleport", "set_position", "pin"))]
    pub fn edit(
        &mut self,
        id: AgentId,
        change: impl FnOnce(&mut Agent<&mut T>),
    ) -> Result<(), Error> {
        let index = self.index_of(id).ok_or(Error::StaleAgent)?;
        let mut agent = self.solver.agents.get(index, &mut self.users[index]);
        let before = agent.circle();
        change(&mut agent);
        agent.validate()?;
        if agent.circle() != before {
            self.solver.index.loosen(index, agent.circle());
        }
        self.solver.agents.set(index, &agent.user(()));
        Ok(())
    }

    /// The x of each agent's centre, for drawing. All columns are in the same order, which a step does not change.
    #[inline]
    #[doc(alias = "positions")]
    pub fn x(&self) -> &[f32] {
        &self.solver.agents.0[X]
    }

    /// The y of each agent's centre.
    #[inline]
    pub fn y(&self) -> &[f32] {
        &self.solver.agents.0[Y]
    }

    /// The radius of each agent.
    #[inline]
    pub fn radii(&self) -> &[f32] {
        &self.solver.agents.0[RADIUS]
    }

    /// The id of each agent.
    #[inline]
    pub fn ids(&self) -> &[AgentId] {
        &self.ids
    }

    /// The game's data for each agent.
    #[inline]
    pub fn users(&self) -> &[T] {
        &self.users
    }

    /// The game's data for each agent, to change it.
    #[inline]
    pub fn users_mut(&mut self) -> &mut [T] {
        &mut self.users
    }

    /// The agents that the last step found in a wall or a solid, with no way out. They have not moved. The list is sorted.
    #[doc(alias = "stuck")]
    pub fn crushed(&self) -> &[AgentId] {
        &self.crushed
    }

    /// The agents' [layer](Self::set_layer).
    pub fn layer(&self) -> Layer {
        self.solver.settings.layer
    }

    /// Sets the agents' layer, which is 0 by default. They meet the walls that block it, and the bodies whose mask has it.
    /// Give flying enemies a crowd of their own.
    pub fn set_layer(&mut self, layer: Layer) {
        self.solver.settings.layer = layer;
    }

    /// The agents' [mask](Self::set_mask).
    pub fn mask(&self) -> Mask {
        self.solver.settings.mask
    }

    /// Sets the layers of the bodies that the agents meet in a space. The default is all.
    pub fn set_mask(&mut self, mask: impl Into<Mask>) {
        self.solver.settings.mask = mask.into();
    }

    /// Makes the walls of these layers block the agents, in place of those of their own layer.
    pub fn set_blocked_by_walls(&mut self, layers: impl Into<Mask>) {
        self.solver.settings.blocked_by_walls = Some(layers.into());
    }

    /// The [time that a knockback takes](Self::set_knockback_time).
    pub fn knockback_time(&self) -> f32 {
        self.solver.settings.knockback_time
    }

    /// Sets the time in which about two thirds of a knockback are spent. The default is 0.08 seconds.
    ///
    /// # Errors
    /// Fails unless the time is from 0 to 1e6.
    pub fn set_knockback_time(&mut self, time: f32) -> Result<(), Error> {
        let is_valid = (0.0..=step::MAX_TIME).contains(&time);
        let unsuitable = Error::unsuitable("the time of a knockback", "from 0 to 1e6");
        is_valid.then(|| self.solver.settings.knockback_time = time).ok_or(unsuitable)
    }

    /// Subtracts an offset from every position. Pass the result of [`Space::shift_origin`](crate::Space::shift_origin), or of
    /// [`shift_origin`](kasuri::shift_origin).
    ///
    /// # Errors
    /// Fails if a position would not be valid.
    #[doc(alias = "floating_origin")]
    pub fn shift_origin(&mut self, offset: impl Into<[f32; 2]>) -> Result<(), Error> {
        let (offset, agents) = (Vec2::of(offset), &mut self.solver.agents);
        if !(0..agents.len()).all(|index| agent::is_in_range(agents.vector(X, index) - offset)) {
            return Err(Error::unsuitable("a shifted position", "finite, and within ±1e9"));
        }
        (0..agents.len())
            .for_each(|index| agents.set_vector(X, index, agents.vector(X, index) - offset));
        self.solver.index.bounds = None;
        Ok(())
    }
}

impl<T> Default for Crowd<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone> Clone for Crowd<T> {
    fn clone(&self) -> Self {
        let mut clone = Self::new();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        let Solver { ref agents, settings, substeps, substep_time, .. } = source.solver;
        let own = &mut self.solver;
        own.agents.copy_from(agents);
        (own.settings, own.substeps, own.substep_time) = (settings, substeps, substep_time);
        own.index.bounds = None;
        self.ids.clone_from(&source.ids);
        self.users.clone_from(&source.users);
        self.slots.clone_from(&source.slots);
        self.vacant.clone_from(&source.vacant);
        self.vacant.reserve(self.ids.len());
        self.crushed.clone_from(&source.crushed);
    }
}

impl<T> fmt::Debug for Crowd<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("len", &self.len()).finish_non_exhaustive()
    }
}
