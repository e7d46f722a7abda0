//! The crowd. Each agent's user value is a number.

use kasuri_game::{Agent, AgentHit, AgentId, Error, Mask, NearestAgent, Shape, Surroundings, Vec2};
use wasm_bindgen::prelude::*;

use crate::bullets::{List, Source};
use crate::error::Result;
use crate::ids::{self, Id};
use crate::input::{Predicate, Record, decode, matches, points};
use crate::output::{Doubles, Floats, Reply, encodes, reply};
use crate::shapes::shape;
use crate::space::Space;
use crate::state::state;

state!(Crowd(kasuri_game::Crowd<f64>), saved);

/// The settings that a record gives for an agent. Each follows its index in `agentFields`.
fn apply<T>(agent: &mut Agent<T>, record: &[f64]) -> Option<f64> {
    let (it, mut user) = (&mut Record::new(record), None);
    for _ in 0..it.whole() {
        match it.whole() {
            0 => agent.position = it.vector(),
            1 => agent.radius = it.float(),
            2 => agent.weight = it.float(),
            3 => agent.is_pinned = it.flag(),
            4 => agent.speed = it.float(),
            5 => agent.desired_velocity = it.vector(),
            6 => agent.knockback = it.vector(),
            _ => user = Some(it.number()),
        }
    }
    user
}

encodes! {
    <T> for Agent<T>: |it| [
        it.position, it.radius, it.weight, it.is_pinned, it.speed, it.desired_velocity, it.knockback, it.user
    ];
    for AgentHit: |it| [it.agent, it.time, it.normal, it.point];
    for NearestAgent: |it| [it.agent, it.distance, it.position];
}

fn agent(id: f64) -> Result<AgentId> {
    Ok(Id::from_number(id).ok_or(Error::StaleAgent)?)
}

#[wasm_bindgen]
impl Crowd {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self(Default::default())
    }

    pub fn spawn(&mut self, record: &[f64]) -> Result<f64> {
        let (crowd, mut agent) = (self.edit(), Agent::new(Vec2::ZERO, 0.0));
        let user = apply(&mut agent, record).unwrap_or(0.0);
        ids::checked(crowd.spawn(agent.user(user))?, |id| _ = crowd.remove(id))
    }

    pub fn remove(&mut self, id: f64) -> bool {
        Id::from_number(id).and_then(|id| self.edit().remove(id)).is_some()
    }

    pub fn clear(&mut self) {
        self.edit().clear();
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn index_of(&self, id: f64) -> Option<usize> {
        self.0.index_of(Id::from_number(id)?)
    }

    pub fn get(&self, id: f64) -> Result<Reply> {
        Ok(reply(self.0.get(agent(id)?).ok_or(Error::StaleAgent)?))
    }

    pub fn velocity(&self, id: f64) -> Result<Reply> {
        Ok(reply(self.0.velocity(agent(id)?).ok_or(Error::StaleAgent)?))
    }

    pub fn change(&mut self, id: f64, record: &[f64]) -> Result {
        Ok(self.edit().edit(agent(id)?, |it| *it.user = apply(it, record).unwrap_or(*it.user))?)
    }

    pub fn x(&self, floats: &Floats) {
        floats.set(self.0.x(), 0);
    }

    pub fn y(&self, floats: &Floats) {
        floats.set(self.0.y(), 0);
    }

    pub fn radii(&self, floats: &Floats) {
        floats.set(self.0.radii(), 0);
    }

    pub fn ids(&self, doubles: &Doubles) {
        doubles.set(&self.0.ids().iter().map(|id| id.to_number()).collect::<Vec<_>>(), 0);
    }

    pub fn users(&self, doubles: &Doubles) {
        doubles.set(self.0.users(), 0);
    }

    pub fn crushed(&self) -> Reply {
        reply(self.0.crushed())
    }

    pub fn layer(&self) -> u32 {
        self.0.layer().number()
    }

    pub fn mask(&self) -> Reply {
        reply(self.0.mask())
    }

    pub fn knockback_time(&self) -> f32 {
        self.0.knockback_time()
    }

    pub fn set_layer(&mut self, layer: u32) -> Result {
        self.edit().set_layer(layer.try_into()?);
        Ok(())
    }

    pub fn set_mask(&mut self, mask: u32) {
        self.edit().set_mask(Mask::from_bits(mask));
    }

    pub fn set_blocked_by_walls(&mut self, layers: u32) {
        self.edit().set_blocked_by_walls(Mask::from_bits(layers));
    }

    pub fn set_knockback_time(&mut self, time: f32) -> Result {
        Ok(self.edit().set_knockback_time(time)?)
    }

    pub fn seek(&mut self, x: f32, y: f32) {
        self.edit().seek([x, y]);
    }

    pub fn steer(&mut self, x: &[f32], y: &[f32]) -> Result {
        Error::check_lengths(self.0.len(), [x.len()])?;
        let mut velocities = points(x, y)?.into_iter();
        self.edit().steer(|_, _| velocities.next().unwrap_or_default());
        Ok(())
    }

    pub fn knock_back(&mut self, id: f64, x: f32, y: f32) -> Result {
        Ok(self.edit().knock_back(agent(id)?, [x, y])?)
    }

    pub fn step(&mut self, space: &Space, time: f32, parted_by: &[f64]) -> Result {
        let shapes: Vec<Shape> = decode(parted_by)?;
        Ok(self.edit().step(Surroundings::new(&*space.0).parted_by(&shapes), time)?)
    }

    pub fn shift_origin(&mut self, x: f32, y: f32) -> Result {
        Ok(self.edit().shift_origin([x, y])?)
    }

    pub fn list(&self) -> List {
        Source::Crowd(self.0.clone()).into()
    }

    pub fn overlapping(&self, area: &[f64]) -> Result<Reply> {
        let mut found = Vec::new();
        self.0.overlapping(shape(area)?, &mut found);
        Ok(reply(found))
    }

    pub fn shape_cast(
        &self,
        cast: &[f64],
        x: f32,
        y: f32,
        counts: Option<Predicate>,
    ) -> Result<Reply> {
        Ok(reply(self.0.shape_cast(shape(cast)?, [x, y], |id| matches(&counts, id))))
    }

    pub fn nearest(&self, near: &[f64], range: f32, counts: Option<Predicate>) -> Result<Reply> {
        Ok(reply(self.0.nearest(shape(near)?, range, |id| matches(&counts, id))))
    }

    pub fn limit_motion(&self, held: &[f64], x: f32, y: f32) -> Result<Reply> {
        Ok(reply(self.0.limit_motion(shape(held)?, [x, y])))
    }
}
