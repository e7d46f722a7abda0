//! The getters and setters of a body.

use kasuri_game::{Mask, Platformer, Pose, Role, Rotation};
use wasm_bindgen::prelude::*;

use super::Space;
use crate::error::Result;
use crate::ids::{handle, live};
use crate::input::decode;
use crate::output::{Reply, encodes, reply};
use crate::shapes::shape;

encodes! {
    for Platformer: |it| [it.up, it.max_slope, it.step_height, it.snap_distance, it.corner_correction];
    for Pose: |it| [it.position, it.rotation];
    // The index in `roles`.
    for Role: |it| [match it {
        Role::Actor => 0,
        Role::Pushable => 1,
        Role::Solid => 2,
        Role::Sensor => 3,
        _ => 4,
    }];
}

impl Space {
    /// Calls a getter whose `None` does not mean a stale handle.
    fn of_live<T>(&self, body: f64, get: impl Fn(kasuri_game::Handle) -> T) -> Result<T> {
        live(body, |body| self.0.contains(body).then(|| get(body)))
    }
}

#[wasm_bindgen]
impl Space {
    pub fn role(&self, body: f64) -> Result<Reply> {
        live(body, |body| self.0.role(body)).map(reply)
    }

    pub fn position(&self, body: f64) -> Result<Reply> {
        live(body, |body| self.0.position(body)).map(reply)
    }

    pub fn teleport(&mut self, body: f64, x: f32, y: f32) -> Result {
        Ok(self.edit().teleport(handle(body)?, [x, y])?)
    }

    pub fn rotation(&self, body: f64) -> Result<Reply> {
        live(body, |body| self.0.rotation(body)).map(reply)
    }

    pub fn set_rotation(&mut self, body: f64, rotation: &[f64]) -> Result {
        Ok(self.edit().set_rotation(handle(body)?, decode::<Rotation>(rotation)?)?)
    }

    pub fn shape(&self, body: f64) -> Result<Reply> {
        live(body, |body| self.0.shape(body)).map(reply)
    }

    pub fn local_shape(&self, body: f64) -> Result<Reply> {
        live(body, |body| self.0.local_shape(body)).map(reply)
    }

    pub fn set_shape(&mut self, body: f64, local: &[f64]) -> Result {
        Ok(self.edit().set_shape(handle(body)?, shape(local)?)?)
    }

    pub fn has_room_for(&self, actor: f64, local: &[f64]) -> Result<bool> {
        let local = shape(local)?;
        self.of_live(actor, |actor| self.0.has_room_for(actor, &local))
    }

    pub fn layer(&self, body: f64) -> Result<u32> {
        live(body, |body| self.0.layer(body)).map(u32::from)
    }

    pub fn set_layer(&mut self, body: f64, layer: u32) -> Result {
        Ok(self.edit().set_layer(handle(body)?, layer.try_into()?)?)
    }

    pub fn mask(&self, body: f64) -> Result<Reply> {
        live(body, |body| self.0.mask(body)).map(reply)
    }

    pub fn set_mask(&mut self, body: f64, mask: u32) -> Result {
        Ok(self.edit().set_mask(handle(body)?, Mask::from_bits(mask))?)
    }

    pub fn user(&self, body: f64) -> Result<f64> {
        live(body, |body| self.0.user(body)).map(|user| user as f64)
    }

    pub fn set_user(&mut self, body: f64, user: f64) -> Result {
        Ok(self.edit().set_user(handle(body)?, user as u64)?)
    }

    pub fn is_enabled(&self, body: f64) -> Result<bool> {
        live(body, |body| self.0.is_enabled(body))
    }

    pub fn set_enabled(&mut self, body: f64, is_enabled: bool) -> Result {
        Ok(self.edit().set_enabled(handle(body)?, is_enabled)?)
    }

    pub fn is_asleep(&self, body: f64) -> Result<bool> {
        live(body, |body| self.0.is_asleep(body))
    }

    pub fn one_way(&self, solid: f64) -> Result<Reply> {
        self.of_live(solid, |solid| reply(self.0.one_way(solid)))
    }

    pub fn set_one_way(&mut self, solid: f64, direction: &[f64]) -> Result {
        Ok(self.edit().set_one_way(handle(solid)?, decode(direction)?)?)
    }

    pub fn set_blocked_by_actors(&mut self, actor: f64, layers: u32) -> Result {
        Ok(self.edit().set_blocked_by_actors(handle(actor)?, Mask::from_bits(layers))?)
    }

    pub fn set_blocked_by_walls(&mut self, actor: f64, layers: u32) -> Result {
        Ok(self.edit().set_blocked_by_walls(handle(actor)?, Mask::from_bits(layers))?)
    }

    pub fn set_pushes(&mut self, actor: f64, pushes: bool) -> Result {
        Ok(self.edit().set_pushes(handle(actor)?, pushes)?)
    }

    pub fn platformer(&self, actor: f64) -> Result<Reply> {
        self.of_live(actor, |actor| reply(self.0.platformer(actor)))
    }

    pub fn set_platformer(&mut self, actor: f64, platformer: &[f64]) -> Result {
        Ok(self.edit().set_platformer(handle(actor)?, decode(platformer)?)?)
    }

    pub fn is_on_floor(&self, actor: f64) -> Result<bool> {
        self.of_live(actor, |actor| self.0.is_on_floor(actor))
    }

    pub fn floor_normal(&self, actor: f64) -> Result<Reply> {
        self.of_live(actor, |actor| reply(self.0.floor_normal(actor)))
    }

    pub fn floor_body(&self, actor: f64) -> Result<Reply> {
        self.of_live(actor, |actor| reply(self.0.floor_body(actor)))
    }

    pub fn floor_velocity(&self, actor: f64) -> Result<Reply> {
        self.of_live(actor, |actor| reply(self.0.floor_velocity(actor)))
    }

    pub fn parent(&self, sensor: f64) -> Result<Reply> {
        self.of_live(sensor, |sensor| reply(self.0.parent(sensor)))
    }

    pub fn offset(&self, sensor: f64) -> Result<Reply> {
        self.of_live(sensor, |sensor| reply(self.0.offset(sensor)))
    }

    pub fn set_offset(&mut self, sensor: f64, pose: &[f64]) -> Result {
        let pose: Pose = decode(pose)?;
        Ok(self.edit().set_offset(handle(sensor)?, pose.position, pose.rotation)?)
    }
}
