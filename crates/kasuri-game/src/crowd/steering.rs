//! Sets what the agents want to do.

use kasuri::{Error, Vec2};

use super::agent::is_in_range;
use super::columns::DESIRED_X;
use super::{Agent, AgentId, Crowd};

/// The columns that steering reads and writes.
pub(crate) struct Steering<'a> {
    pub(crate) x: &'a [f32],
    pub(crate) y: &'a [f32],
    pub(crate) radius: &'a [f32],
    pub(crate) speed: &'a [f32],
    pub(crate) desired: [&'a mut [f32]; 2],
}

impl<T> Crowd<T> {
    pub(crate) fn steering(&mut self) -> Steering<'_> {
        let [x, y, radius, _, desired_x, desired_y, .., speed, _] = &mut self.solver.agents.0;
        Steering { x, y, radius, speed, desired: [desired_x, desired_y] }
    }

    /// Sets every agent's desired velocity to the result of a function. One that is not finite, or is beyond ±1e9, counts as
    /// zero.
    #[inline]
    pub fn steer<V: Into<[f32; 2]>>(
        &mut self,
        mut velocity: impl FnMut(AgentId, Agent<&mut T>) -> V,
    ) {
        let agents = &mut self.solver.agents;
        for (index, (&id, user)) in self.ids.iter().zip(&mut self.users).enumerate() {
            let velocity = Vec2::of(velocity(id, agents.get(index, user)));
            agents.set_vector(
                DESIRED_X,
                index,
                if is_in_range(velocity) { velocity } else { Vec2::ZERO },
            );
        }
    }

    /// Sends every agent straight towards a point, at its own speed. Among walls, use a [flow field](crate::FlowField).
    #[doc(alias("chase", "follow"))]
    pub fn seek(&mut self, target: impl Into<[f32; 2]>) {
        let target = Vec2::of(target);
        let Steering { x, y, radius, speed, desired: [desired_x, desired_y] } = self.steering();
        if !is_in_range(target) {
            return [desired_x, desired_y].into_iter().for_each(|column| column.fill(0.0));
        }
        let len = x.len();
        let (y, radius, speed) = (&y[..len], &radius[..len], &speed[..len]);
        let (desired_x, desired_y) = (&mut desired_x[..len], &mut desired_y[..len]);
        for index in 0..len {
            let between = target - Vec2::new(x[index], y[index]);
            let scale = speed[index] / arrival_distance(between, radius[index]);
            (desired_x[index], desired_y[index]) = (between.x * scale, between.y * scale);
        }
    }

    /// Sets one agent's desired velocity, in units per second.
    ///
    /// # Errors
    /// Fails if the id is stale, or if the velocity is not finite or is beyond ±1e9.
    pub fn set_desired_velocity(
        &mut self,
        id: AgentId,
        velocity: impl Into<[f32; 2]>,
    ) -> Result<(), Error> {
        self.edit(id, |agent| agent.desired_velocity = Vec2::of(velocity))
    }

    /// Throws an agent by an offset, whatever its mass. It covers that during the next [fraction of a second](Self::set_knockback_time).
    /// Walls stop it, and it shoves the agents in its way. Knockbacks add up.
    ///
    /// # Errors
    /// Fails if the id is stale, or if the sum is not finite or is beyond ±1e9.
    #[doc(alias("impulse", "push"))]
    pub fn knock_back(&mut self, id: AgentId, offset: impl Into<[f32; 2]>) -> Result<(), Error> {
        self.edit(id, |agent| agent.knockback += Vec2::of(offset))
    }
}

/// The length of a vector to a target, but at least the agent's radius. An agent that divides by this slows down on top of
/// the target, instead of overshooting it in every step.
#[inline(always)]
pub(crate) fn arrival_distance(between: Vec2, radius: f32) -> f32 {
    let distance = between.length_squared().sqrt();
    if distance > radius { distance } else { radius }
}
