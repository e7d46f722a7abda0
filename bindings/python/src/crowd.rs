//! `Crowd`: thousands of round enemies that keep apart.

use kasuri_game::{self as k, Agent, AgentId, Layer, Mask, Shape, Surroundings, Vec2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Floats, Ints, Vectors, floats, ids, ints, points};
use crate::convert::{Arg, Column, Id, OneOrEach, Out, Points, Predicate, replace, xy};
use crate::error::Result;
use crate::state::{Guarded, add_all, detach_for};
use crate::tiles::Walls;

/// An agent's step takes about as long as this many items of a scan.
const ITEMS_PER_AGENT: usize = 10;

argument!(Arg<Agent<i64>>, definitions.Agent, |object| {
    require!(object, definitions.Agent);
    let mut agent = Agent::new(field!(object, position as Vec2), field!(object, radius))
        .speed(field!(object, speed))
        .weight(field!(object, weight))
        .pinned(field!(object, pinned))
        .desired_velocity(field!(object, desired_velocity as Vec2))
        .user::<i64>(field!(object, user));
    agent.knockback = field!(object, knockback as Vec2);
    Ok(Arg(agent))
});

record!(Out<Agent<i64>>, definitions.Agent, |Out(it)| [
    xy(it.position),
    it.radius,
    it.speed,
    it.weight,
    it.is_pinned,
    xy(it.desired_velocity),
    xy(it.knockback),
    it.user,
]);

record!(Out<k::AgentHit>, results.AgentHit, |Out(it)| [
    it.time,
    xy(it.normal),
    xy(it.point),
    it.agent.to_int()
]);
record!(Out<k::NearestAgent>, results.NearestAgent, |Out(it)| [
    it.agent.to_int(),
    it.distance,
    xy(it.position)
]);

fn live<T>(value: Option<T>) -> Result<T> {
    Ok(value.ok_or(k::Error::StaleAgent)?)
}

fn copy_of(crowd: &k::Crowd<i64>, id: AgentId) -> Result<Out<Agent<i64>>> {
    live(crowd.get(id).map(|it| Out(it.user(*it.user))))
}

/// Round enemies that one `step` moves, keeps apart, and slides along the walls.
///
/// All arrays are in one order, which only a removal changes. A scan or a `Crossfire` takes the crowd itself.
#[pyclass(frozen, module = "kasuri")]
pub struct Crowd(pub Guarded<k::Crowd<i64>>);

snapshots!(Crowd);

#[pymethods]
impl Crowd {
    #[new]
    #[pyo3(signature = (*, layer = Arg(Layer::default()), mask = Arg::ALL))]
    fn new(layer: Arg<Layer>, mask: Arg<Mask>) -> Self {
        let mut crowd = k::Crowd::new();
        crowd.set_layer(layer.0);
        crowd.set_mask(mask.0);
        Self(Guarded::new(crowd))
    }

    /// The agents' layer. They meet the walls that block it, and the bodies whose mask has it.
    #[getter]
    fn layer(&self) -> Result<u32> {
        Ok(self.0.read()?.layer().number())
    }

    #[setter]
    fn set_layer(&self, layer: Arg<Layer>) -> Result {
        self.0.write().map(|mut crowd| crowd.set_layer(layer.0))
    }

    /// The layers of the bodies that the agents meet in a space.
    #[getter]
    fn mask(&self) -> Result<Out<Mask>> {
        Ok(Out(self.0.read()?.mask()))
    }

    #[setter]
    fn set_mask(&self, mask: Arg<Mask>) -> Result {
        self.0.write().map(|mut crowd| crowd.set_mask(mask.0))
    }

    /// The seconds in which about two thirds of a knockback are spent.
    #[getter]
    fn knockback_time(&self) -> Result<f32> {
        Ok(self.0.read()?.knockback_time())
    }

    #[setter]
    fn set_knockback_time(&self, time: f32) -> Result {
        Ok(self.0.write()?.set_knockback_time(time)?)
    }

    /// Makes the walls of these layers block the agents, in place of those of their own layer.
    fn set_blocked_by_walls(&self, layers: Arg<Mask>) -> Result {
        self.0.write().map(|mut crowd| crowd.set_blocked_by_walls(layers.0))
    }

    /// Adds an agent, and returns its id. Agents on one spot spread out.
    fn spawn(&self, agent: Arg<Agent<i64>>) -> Result<i64> {
        Ok(self.0.write()?.spawn(agent.0)?.to_int())
    }

    /// Adds a copy of an agent at each position, and returns their ids. On an error it adds none.
    #[pyo3(signature = (agent, positions, *, users = None))]
    fn spawn_all(
        &self,
        agent: Arg<Agent<i64>>,
        positions: Points,
        users: Option<OneOrEach<i64>>,
    ) -> Result<Ints> {
        let users = users.unwrap_or(OneOrEach::One(agent.0.user));
        users.check(positions.len())?;
        let spawn = |crowd: &mut k::Crowd<i64>, row| {
            let mut agent = agent.0.user(users.get(row));
            agent.position = positions.get(row);
            crowd.spawn(agent)
        };
        add_all(&mut *self.0.write()?, positions.len(), spawn, |crowd, id| _ = crowd.remove(id))
            .map(ids)
    }

    /// Removes an agent, and returns whether it was still there. The last agent takes its place in the arrays.
    fn remove(&self, id: Arg<AgentId>) -> Result<bool> {
        Ok(self.0.write()?.remove(id.0).is_some())
    }

    /// Removes these agents, and skips those that are gone.
    fn remove_all(&self, ids: Column<i64>) -> Result {
        let (ids, mut crowd) = (ids.possible_ids()?, self.0.write()?);
        ids.into_iter().for_each(|id| _ = crowd.remove(id));
        Ok(())
    }

    /// Removes all agents.
    fn clear(&self) -> Result {
        self.0.write().map(|mut crowd| crowd.clear())
    }

    fn __len__(&self) -> Result<usize> {
        Ok(self.0.read()?.len())
    }

    fn __contains__(&self, id: i64) -> Result<bool> {
        let crowd = self.0.read()?;
        Ok(AgentId::from_int(id).is_some_and(|id| crowd.contains(id)))
    }

    /// A copy of an agent.
    fn get(&self, id: Arg<AgentId>) -> Result<Out<Agent<i64>>> {
        copy_of(&*self.0.read()?, id.0)
    }

    /// Changes some fields of an agent, as in `edit(id, speed=30)`. A new position is a teleport.
    #[pyo3(signature = (id, /, **changes: "object"))]
    fn edit(
        &self,
        py: Python<'_>,
        id: Arg<AgentId>,
        changes: Option<&Bound<'_, PyDict>>,
    ) -> Result {
        let mut crowd = self.0.write()?;
        let Arg::<Agent<i64>>(new) =
            replace(copy_of(&crowd, id.0)?.into_pyobject(py)?, changes)?.extract()?;
        crowd.edit(id.0, |it| {
            [it.position, it.desired_velocity, it.knockback] =
                [new.position, new.desired_velocity, new.knockback];
            (it.radius, it.speed, it.weight, it.is_pinned) =
                (new.radius, new.speed, new.weight, new.is_pinned);
        })?;
        live(crowd.user_mut(id.0).map(|user| *user = new.user))
    }

    /// An agent's row in the arrays.
    fn index_of(&self, id: Arg<AgentId>) -> Result<usize> {
        live(self.0.read()?.index_of(id.0))
    }

    /// An agent's centre.
    fn position(&self, id: Arg<AgentId>) -> Result<(f32, f32)> {
        live(self.0.read()?.position(id.0).map(xy))
    }

    /// The velocity that an agent had at the end of the last step.
    fn velocity(&self, id: Arg<AgentId>) -> Result<(f32, f32)> {
        live(self.0.read()?.velocity(id.0).map(xy))
    }

    /// The game's own number for an agent, such as its health.
    fn user(&self, id: Arg<AgentId>) -> Result<i64> {
        live(self.0.read()?.get(id.0).map(|it| *it.user))
    }

    /// Sets the game's own number for an agent.
    fn set_user(&self, id: Arg<AgentId>, user: i64) -> Result {
        live(self.0.write()?.user_mut(id.0).map(|it| *it = user))
    }

    /// The id of each agent.
    fn ids(&self) -> Result<Ints> {
        Ok(ids(self.0.read()?.ids().iter().copied()))
    }

    /// The centre of each agent, plus an offset such as that of a sprite's corner.
    #[pyo3(signature = (*, offset = Arg(Vec2::ZERO)))]
    fn positions(&self, offset: Arg<Vec2>) -> Result<Vectors> {
        let crowd = self.0.read()?;
        Ok(points(crowd.x().iter().zip(crowd.y()).map(|(&x, &y)| Vec2::new(x, y) + offset.0)))
    }

    /// The velocity of each agent at the end of the last step.
    fn velocities(&self) -> Result<Vectors> {
        let crowd = self.0.read()?;
        Ok(points(crowd.ids().iter().filter_map(|&id| crowd.velocity(id))))
    }

    /// The radius of each agent.
    fn radii(&self) -> Result<Floats> {
        Ok(floats(self.0.read()?.radii().iter().copied()))
    }

    /// The game's own number for each agent.
    fn users(&self) -> Result<Ints> {
        Ok(ints(self.0.read()?.users().iter().copied()))
    }

    /// The agents that the last step found in a wall or a solid, with no way out.
    fn crushed(&self) -> Result<Ints> {
        Ok(ids(self.0.read()?.crushed().iter().copied()))
    }

    /// Sends every agent straight towards a point, at its own speed. Among walls, use a `FlowField`.
    fn seek(&self, target: Arg<Vec2>) -> Result {
        self.0.write().map(|mut crowd| crowd.seek(target))
    }

    /// Sets the desired velocity of every agent, in the order of the arrays.
    fn steer(&self, velocities: Points) -> Result {
        let (mut crowd, mut rows) = (self.0.write()?, velocities.iter());
        velocities.validate(crowd.len())?;
        crowd.steer(|_, _| rows.next().unwrap_or_default());
        Ok(())
    }

    /// Sets one agent's desired velocity, in units per second.
    fn set_desired_velocity(&self, id: Arg<AgentId>, velocity: Arg<Vec2>) -> Result {
        Ok(self.0.write()?.set_desired_velocity(id.0, velocity)?)
    }

    /// Throws an agent by an offset, whatever its mass. Walls stop it, and knockbacks add up.
    fn knock_back(&self, id: Arg<AgentId>, offset: Arg<Vec2>) -> Result {
        Ok(self.0.write()?.knock_back(id.0, offset)?)
    }

    /// Throws each agent by the offset in the same row.
    fn knock_back_all(&self, ids: Column<i64>, offsets: Points) -> Result {
        let (ids, mut crowd) = (ids.ids()?, self.0.write()?);
        offsets.validate_for(&ids, |id| crowd.contains(id))?;
        Ok(ids.into_iter().zip(offsets.iter()).try_for_each(|(id, it)| crowd.knock_back(id, it))?)
    }

    /// Moves every agent by its desired velocity for a time in seconds, among the walls of a map or in a space.
    ///
    /// The actors of a space part the crowd, and so do the shapes `parted_by`.
    #[pyo3(signature = (among, time, *, parted_by = Arg(Vec::new())))]
    fn step(&self, py: Python<'_>, among: Walls, time: f32, parted_by: Arg<Vec<Shape>>) -> Result {
        let (crowd, space) = (&mut *self.0.write()?, &*among.state.read()?);
        let among = if among.is_space {
            Surroundings::new(space)
        } else {
            Surroundings::new(space.walls())
        };
        Ok(detach_for(py, crowd.len() * ITEMS_PER_AGENT, || {
            crowd.step(among.parted_by(&parted_by.0), time)
        })?)
    }

    /// Subtracts an offset from every position. Pass the result of `Space.shift_origin`.
    fn shift_origin(&self, offset: Arg<Vec2>) -> Result {
        Ok(self.0.write()?.shift_origin(offset)?)
    }

    /// The agents that touch a shape, sorted.
    fn overlapping(&self, shape: Arg<Shape>) -> Result<Ints> {
        let mut found = Vec::new();
        self.0.read()?.overlapping(shape.0, &mut found);
        Ok(ids(found))
    }

    /// The first agent on the line from `start` to `start + motion`.
    fn raycast(&self, start: Arg<Vec2>, motion: Arg<Vec2>) -> Result<Option<Out<k::AgentHit>>> {
        Ok(self.0.read()?.raycast(start, motion).map(Out))
    }

    /// The first agent that a moving shape hits, among those whose id `counts`.
    #[pyo3(signature = (shape, motion, counts = Predicate::default()))]
    fn shape_cast(
        &self,
        shape: Arg<Shape>,
        motion: Arg<Vec2>,
        counts: Predicate,
    ) -> Result<Option<Out<k::AgentHit>>> {
        counts.finish(self.0.read()?.shape_cast(shape.0, motion, |id| counts.accepts(id)).map(Out))
    }

    /// The agent that is nearest to a shape and within `range`, among those whose id `counts`.
    #[pyo3(signature = (shape, range = f32::INFINITY, counts = Predicate::default()))]
    fn nearest(
        &self,
        shape: Arg<Shape>,
        range: f32,
        counts: Predicate,
    ) -> Result<Option<Out<k::NearestAgent>>> {
        counts.finish(self.0.read()?.nearest(shape.0, range, |id| counts.accepts(id)).map(Out))
    }

    /// The part of a motion that a shape can make if the agents hold it. Pass the result to a move.
    fn limit_motion(&self, shape: Arg<Shape>, motion: Arg<Vec2>) -> Result<(f32, f32)> {
        Ok(xy(self.0.read()?.limit_motion(shape.0, motion)))
    }
}
