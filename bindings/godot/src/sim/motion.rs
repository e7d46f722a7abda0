//! Moves bodies, and writes the results to their nodes.

use godot::classes::StaticBody2D;
use godot::prelude::*;
use kasuri_game::{Handle, Movement, Pose, Role, Touch, Vec2};

use super::bodies::Record;
use super::{Key, Selection, Sim, State};
use crate::convert::Origin;
use crate::problem::Outcome;
use crate::shapes::split;

/// A motion that is cut at its first hit is longer by this fraction, so that the actor ends flush in spite of rounding.
const PRESS_FRACTION: f32 = 4.0 * f32::EPSILON;

/// The length of a move that only looks for the floor, in pixels.
const FLOOR_PROBE: f32 = 1.0 / 64.0;

impl Record {
    fn write(&mut self, node: &mut Gd<StaticBody2D>, position: Vec2, origin: Origin) {
        node.set_global_position(origin.global(position));
        // Under a transformed parent, the node's position is rounded. That must not look like a teleport later.
        self.transform.origin = node.get_global_position();
        self.travel += position - self.position;
        self.position = position;
    }
}

impl State {
    /// Follows a node's transform. Returns whether it is a solid that has moved.
    pub(super) fn place(
        &mut self,
        key: Key,
        node: &mut Gd<StaticBody2D>,
        transform: Transform2D,
        pose: Pose,
    ) -> Outcome<bool> {
        let (origin, is_placed) = (self.origin, key <= self.last_placed_key);
        let (record, space) = self.record_mut(key);
        if record.anchor.is_some() {
            for &part in &record.parts {
                if space.offset(part) != Some(pose) {
                    space.set_offset(part, pose.position, pose.rotation)?;
                }
            }
            return Ok(false);
        }
        if (transform.a, transform.b) != (record.transform.a, record.transform.b) {
            record.parts.iter().try_for_each(|&part| space.set_rotation(part, pose.rotation))?;
            (record.transform.a, record.transform.b) = (transform.a, transform.b);
        }
        if transform.origin == record.transform.origin {
            return Ok(false);
        } else if record.role != Role::Solid || !is_placed {
            return self.teleport(key, transform.origin).map(|()| false);
        }

        let end = match record.parts[..] {
            [] => pose.position,
            _ => space.move_compound_to(&record.parts, pose.position)?.position,
        };
        let (record, _) = self.record_mut(key);
        if end == pose.position {
            (record.transform, record.position) = (transform, end);
        } else {
            let wanted = node.get_position();
            record.write(node, end, origin);
            record.detained = Some([node.get_position(), wanted]);
        }
        Ok(true)
    }

    pub(super) fn teleport(&mut self, key: Key, global: Vector2) -> Outcome {
        let position = self.origin.local(global);
        let (record, space) = self.record_mut(key);
        record.parts.iter().try_for_each(|&part| space.teleport(part, position))?;
        record.detained = None;
        (record.transform.origin, record.position, record.travel) = (global, position, Vec2::ZERO);
        Ok(())
    }

    /// Keeps all bodies at their global positions.
    pub(super) fn set_origin(&mut self, origin: Origin) -> Outcome {
        if std::mem::replace(&mut self.origin, origin) == origin {
            return Ok(());
        }
        let keys = self.keys_where(|record| record.anchor.is_none());
        keys.into_iter().try_for_each(|key| self.teleport(key, self.bodies[&key].transform.origin))
    }

    pub(super) fn key_of(&self, id: InstanceId) -> Outcome<Key> {
        Ok(*self.keys.get(&id).ok_or("it is not in the space")?)
    }

    pub fn forget_travel(&mut self) {
        self.left_floor.clear();
        self.bodies.values_mut().for_each(|record| record.travel = Vec2::ZERO);
    }
}

impl Sim {
    /// Reads one body now, and not at the next step.
    pub fn update_body(&mut self, id: InstanceId) -> Outcome<Key> {
        let key = self.state.key_of(id)?;
        if self.read_body(key) {
            self.write_movables();
        }
        Ok(key)
    }

    /// Reads an actor and its sensors, and returns its handle.
    pub fn actor(&mut self, id: InstanceId) -> Outcome<Handle> {
        let key = self.state.key_of(id)?;
        let live = self.body_nodes.get(&id).ok_or("it is not in the space")?;
        let followers = live.followers.clone();
        if live.anchor.is_some()
            && live.node.get_global_position() != self.state.bodies[&key].transform.origin
        {
            // The solid that it is under has moved too.
            self.read_bodies();
        }
        self.write_movable(key);
        self.read_body(key);
        for sensor in followers {
            self.update_body(sensor)?;
        }
        Ok(*self.state.bodies[&key].parts.first().ok_or("its transform is not valid")?)
    }

    /// Moves the nodes of the actors that were pushed or carried.
    pub fn write_movables(&mut self) {
        let space = &self.state.space;
        let lags = |it: &Record| {
            it.is_movable()
                && it.parts.iter().any(|&part| space.position(part) != Some(it.position))
        };
        self.state.keys_where(lags).into_iter().for_each(|key| self.write_movable(key));
    }

    /// A node that a script has moved since stays there.
    fn write_movable(&mut self, key: Key) {
        let origin = self.state.origin;
        let (record, space) = self.state.record_mut(key);
        if let Some(position) = record.parts.first().and_then(|&part| space.position(part))
            && position != record.position
            && let Some(live) = self.body_nodes.get_mut(&record.node)
            && live.node.get_global_position() == record.transform.origin
        {
            record.write(&mut live.node, position, origin);
        }
    }

    fn write_body(&mut self, id: InstanceId, position: Vec2) -> Outcome {
        let (key, origin) = (self.state.key_of(id)?, self.state.origin);
        let (record, _) = self.state.record_mut(key);
        if let Some(live) = self.body_nodes.get_mut(&id).filter(|_| position != record.position) {
            record.write(&mut live.node, position, origin);
        }
        Ok(())
    }

    /// Also returns how far the actor has moved.
    pub fn move_and_slide(&mut self, id: InstanceId, motion: Vec2) -> Outcome<(Movement, Vec2)> {
        let actor = self.actor(id)?;
        let start = self.state.space.position(actor).unwrap_or_default();
        let movement = self.slide(id, actor, motion)?;
        let travel = movement.position - start;
        Ok((movement, travel))
    }

    fn slide(&mut self, id: InstanceId, actor: Handle, motion: Vec2) -> Outcome<Movement> {
        self.state.end_placing();
        let movement = self.state.space.move_and_slide(actor, motion)?;
        self.write_body(id, movement.position)?;
        // The step writes the nodes of the crates behind these, and of their riders.
        for body in movement.touches().iter().filter_map(|it| it.obstacle.handle()) {
            if self.state.space.role(body) == Some(Role::Pushable) {
                self.state.space.user(body).into_iter().for_each(|key| self.write_movable(key));
            }
        }
        Ok(movement)
    }

    /// What would block an actor first, if it started from a transform, or else from its own.
    pub fn first_blocker(
        &mut self,
        id: InstanceId,
        from: Option<Transform2D>,
        motion: Vec2,
    ) -> Outcome<Option<Touch>> {
        let actor = self.actor(id)?;
        let (state, record) = (&self.state, &self.state.bodies[&self.state.key_of(id)?]);
        let position = from.map_or(record.position, |it| state.origin.local(it.origin));
        let pose = Pose::new(position, split(from.unwrap_or(record.transform)).0);
        let shape = state.space.local_shape(actor).ok_or("it has no shape")?.placed(pose);
        let actors = record.is_blocked_by_actors();
        let selection = Selection { mask: record.mask(), exclude: vec![id], sensors: false };
        Ok(state.select(&selection, |filter| {
            state.space.shape_cast(shape, motion, filter.actors(actors))
        })?)
    }

    /// Moves an actor straight, by a fraction of a motion.
    pub fn move_straight(&mut self, id: InstanceId, motion: Vec2, fraction: f32) -> Outcome {
        let actor = self.actor(id)?;
        let space = &self.state.space;
        let (platformer, was_on_floor) = (space.platformer(actor), space.is_on_floor(actor));
        self.state.space.set_platformer(actor, None)?;
        let outcome = self.slide(id, actor, motion * (fraction * (1.0 + PRESS_FRACTION)).min(1.0));
        self.state.space.set_platformer(actor, platformer)?;
        if was_on_floor {
            self.find_floor(id, actor)?;
        }
        outcome.map(drop)
    }

    /// Lets a platformer find the floor that it is on, so that it rides on it.
    pub(super) fn find_floor(&mut self, id: InstanceId, actor: Handle) -> Outcome {
        let space = &self.state.space;
        if let Some(down) =
            space.platformer(actor).map(|it| it.up.normalize_or_zero() * -FLOOR_PROBE)
            && space.test_move(actor, down)?.is_on_floor()
        {
            self.slide(id, actor, down)?;
        }
        Ok(())
    }

    pub fn drop_through(&mut self, id: InstanceId) -> Outcome<bool> {
        let actor = self.actor(id)?;
        let has_dropped = self.state.space.drop_through(actor)?;
        self.write_movable(self.state.key_of(id)?);
        Ok(has_dropped)
    }

    /// Reads a body if its node has moved.
    pub fn follow_node(&mut self, id: InstanceId, transform: Transform2D) -> Outcome {
        if self.state.bodies[&self.state.key_of(id)?].transform != transform {
            self.update_body(id)?;
        }
        Ok(())
    }

    /// Moves a solid to where its node is now. If it stops short, it stays there, and the result is false.
    pub fn push_solid(&mut self, id: InstanceId) -> Outcome<bool> {
        self.state.end_placing();
        let key = self.update_body(id)?;
        Ok(self.state.record_mut(key).0.detained.take().is_none())
    }

    /// Moves a solid without pushing or carrying anything.
    pub fn teleport(&mut self, id: InstanceId, global: Vector2) -> Outcome {
        let key = self.state.key_of(id)?;
        self.state.teleport(key, global)?;
        if let Some(live) = self.body_nodes.get_mut(&id) {
            live.node.set_global_position(global);
            self.state.record_mut(key).0.transform.origin = live.node.get_global_position();
        }
        Ok(())
    }

    pub fn sweep_sensor(&mut self, id: InstanceId, motion: Vec2) -> Outcome {
        let key = self.update_body(id)?;
        let (record, space) = self.state.record_mut(key);
        if record.anchor.is_some() {
            return Err("a sensor under an actor is swept by that actor's moves".into());
        }
        record.parts.iter().try_for_each(|&part| space.move_sensor(part, motion))?;
        let end = record.position + motion;
        self.write_body(id, end)
    }
}
