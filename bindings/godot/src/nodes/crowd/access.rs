//! Spawns, finds, changes and removes agents.

use godot::classes::Shape2D;
use godot::prelude::*;
use kasuri_game::{Agent, AgentId, Circle, Point, Shape};

use super::KasuriCrowd;
use crate::convert::{Data, Optional, agent_number, vec, vector};
use crate::problem::{Outcome, reported};
use crate::shapes::single;

#[godot_api(secondary)]
impl KasuriCrowd {
    /// Adds an agent at a global position, and returns its id, which is never 0. Agents on one spot spread out. `data` is yours, such as
    /// its health.
    #[func]
    fn spawn(
        &mut self,
        position: Vector2,
        #[opt(default = Optional::default())] data: Optional,
    ) -> i64 {
        let agent = Agent::new(self.state.origin.local(position), self.radius).speed(self.speed);
        let spawned = self.state.crowd.spawn(agent.user(Data::new(data.0)));
        reported(&self.base(), spawned.map(agent_number).map_err(Into::into))
    }

    /// Removes an agent. Returns false if it was gone already.
    #[func]
    fn remove(&mut self, agent: i64) -> bool {
        self.find(agent).is_ok_and(|id| self.state.crowd.remove(id).is_some())
    }

    /// Removes all agents.
    #[func]
    fn clear(&mut self) {
        self.state.crowd.clear();
    }

    /// Throws an agent by an offset within a fraction of a second. Walls stop it.
    #[func]
    fn knock_back(&mut self, agent: i64, offset: Vector2) {
        let outcome =
            self.find(agent).and_then(|id| Ok(self.state.crowd.knock_back(id, vec(offset))?));
        reported(&self.base(), outcome);
    }

    /// The number of agents.
    #[func]
    fn get_count(&self) -> i64 {
        self.state.crowd.len() as i64
    }

    /// Whether an agent still exists.
    #[func]
    fn has_agent(&self, agent: i64) -> bool {
        self.find(agent).is_ok()
    }

    /// The ids of all agents. Only a removal changes their order.
    #[func]
    fn get_ids(&self) -> PackedInt64Array {
        self.state.crowd.ids().iter().copied().map(agent_number).collect()
    }

    /// The global positions of all agents, in the order of `get_ids`.
    #[func]
    fn get_positions(&self) -> PackedVector2Array {
        self.state.crowd.iter().map(|(_, agent)| self.state.origin.global(agent.position)).collect()
    }

    /// The ids of the agents that touch a shape at a global transform.
    #[func]
    fn get_agents_in_shape(
        &self,
        shape: Option<Gd<Shape2D>>,
        transform: Transform2D,
    ) -> PackedInt64Array {
        let shape = single(shape.as_ref(), self.state.origin.transform(transform));
        reported(&self.base(), shape.map(|shape| self.touching([shape])))
    }

    /// The same as `get_agents_in_shape`, for a circle.
    #[func]
    fn get_agents_in_circle(&self, center: Vector2, radius: f32) -> PackedInt64Array {
        self.touching([Circle::new(self.state.origin.local(center), radius).into()])
    }

    /// The ids of the agents that touch an actor, a solid or a sensor now, whatever its layers are.
    #[func]
    fn get_overlapping_agents(&mut self, body: Option<Gd<Node2D>>) -> PackedInt64Array {
        let found =
            self.link.call(&self.base(), |sim| Ok(Some((sim.shapes_of(body)?, sim.state.origin))));
        let Some((shapes, origin)) = found else { return PackedInt64Array::new() };
        self.agents(origin);
        self.touching(shapes)
    }

    /// The id of the agent that is nearest to a global position, or 0 if none is in range.
    #[func]
    fn find_nearest_agent(&self, position: Vector2, max_distance: f32) -> i64 {
        let point = Point::new(self.state.origin.local(position));
        self.state
            .crowd
            .nearest(point, max_distance, |_| true)
            .map_or(0, |nearest| agent_number(nearest.agent))
    }

    /// The part of a motion that an actor can make if the agents hold it. Without this, an actor parts the crowd at its full speed.
    #[func]
    fn limit_motion(&mut self, actor: Option<Gd<Node2D>>, motion: Vector2) -> Vector2 {
        let found =
            self.link.call(&self.base(), |sim| Ok(Some((sim.shapes_of(actor)?, sim.state.origin))));
        let Some((shapes, origin)) = found else { return motion };
        let crowd = self.agents(origin);
        vector(
            shapes.into_iter().fold(vec(motion), |motion, shape| crowd.limit_motion(shape, motion)),
        )
    }

    /// An agent's global position.
    #[func]
    fn get_agent_position(&self, agent: i64) -> Vector2 {
        self.read(agent, |id| Some(self.state.origin.global(self.state.crowd.position(id)?)))
    }

    /// An agent's velocity in the last step.
    #[func]
    fn get_agent_velocity(&self, agent: i64) -> Vector2 {
        self.read(agent, |id| self.state.crowd.velocity(id).map(vector))
    }

    /// An agent's data.
    #[func]
    fn get_agent_data(&self, agent: i64) -> Variant {
        self.read(agent, |id| Some(self.state.crowd.get(id)?.user.get()))
    }

    /// Sets an agent's data.
    #[func]
    fn set_agent_data(&mut self, agent: i64, data: Variant) {
        self.edit(agent, |agent| *agent.user = Data::new(data));
    }

    /// Puts an agent at a global position, whatever walls are on the way.
    #[func]
    fn set_agent_position(&mut self, agent: i64, position: Vector2) {
        let position = self.state.origin.local(position);
        self.edit(agent, |agent| agent.position = position);
    }

    /// Sets the velocity that an agent tries to have, for manual steering.
    #[func]
    fn set_agent_desired_velocity(&mut self, agent: i64, velocity: Vector2) {
        self.edit(agent, |agent| agent.desired_velocity = vec(velocity));
    }

    /// Sets an agent's speed.
    #[func]
    fn set_agent_speed(&mut self, agent: i64, speed: f32) {
        self.edit(agent, |agent| agent.speed = speed);
    }

    /// Sets an agent's radius. A larger agent is drawn larger, and shoves smaller ones aside.
    #[func]
    fn set_agent_radius(&mut self, agent: i64, radius: f32) {
        self.edit(agent, |agent| agent.radius = radius);
    }

    /// Sets whether nothing moves an agent.
    #[func]
    fn set_agent_pinned(&mut self, agent: i64, pinned: bool) {
        self.edit(agent, |agent| agent.is_pinned = pinned);
    }
}

impl KasuriCrowd {
    fn find(&self, number: i64) -> Outcome<AgentId> {
        let id = AgentId::from_bits(number as u64).filter(|&id| self.contains(id));
        Ok(id.ok_or_else(|| format!("it has no agent {number}"))?)
    }

    fn read<T: Default>(&self, agent: i64, read: impl FnOnce(AgentId) -> Option<T>) -> T {
        reported(&self.base(), self.find(agent).map(|id| read(id).unwrap_or_default()))
    }

    fn edit(&mut self, agent: i64, change: impl FnOnce(&mut Agent<&mut Data>)) {
        let outcome = self.find(agent).and_then(|id| Ok(self.state.crowd.edit(id, change)?));
        reported(&self.base(), outcome);
    }

    fn touching(&self, shapes: impl IntoIterator<Item = Shape>) -> PackedInt64Array {
        let (mut all, mut found) = (Vec::new(), Vec::new());
        for shape in shapes {
            self.state.crowd.overlapping(shape, &mut found);
            all.append(&mut found);
        }
        all.sort_unstable();
        all.dedup();
        all.into_iter().map(agent_number).collect()
    }
}
