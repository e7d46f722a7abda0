//! Moves the bodies whose `Transform` has moved: first the solids, then those that teleport, and last the swept sensors.

use bevy_ecs::entity::Entity;
use kasuri_game::{Error, Handle, Role, Space, Vec2};

use crate::CollisionSpace;
use crate::space::{Arrival, Follow, Record};

#[derive(Default)]
pub(super) struct Moves {
    pub(super) entities: Vec<Entity>,
    /// The plain sensors, of which a game may move thousands.
    sensors: Vec<Handle>,
    positions: Vec<Vec2>,
    sweeps: Vec<(Role, f32, Handle, Entity)>,
}

impl Record {
    /// Of solids that move together, the one with the least goes first, so that nothing is pushed into it.
    fn lag(&self, space: &Space) -> f32 {
        let back = self.position - self.seen.pose.position;
        let shape = space.shape(self.parts[0]).filter(|_| self.form.role() == Role::Solid);
        shape.map_or(0.0, |it| it.bounds().center().dot(back))
    }

    /// Goes to the position that it has seen.
    pub(super) fn arrive(&mut self, space: &mut Space, is_swept: bool) -> Result<(), Error> {
        let goal = self.seen.pose.position;
        self.position = goal;
        if is_swept && self.form.role() == Role::Solid {
            return space.move_compound_to(&self.parts, goal).map(drop);
        } else if is_swept {
            let motion = goal - space.position(self.parts[0]).unwrap_or(goal);
            self.parts.iter().try_for_each(|&part| space.move_sensor(part, motion))?;
        }
        self.parts.iter().try_for_each(|&part| space.teleport(part, goal))
    }
}

impl CollisionSpace {
    fn arrive(&mut self, entity: Entity, is_swept: bool) {
        if let Some(Err(error)) =
            self.records.get_mut(entity).map(|it| it.arrive(&mut self.space, is_swept))
        {
            self.fail(entity, error);
        }
    }
}

impl Moves {
    /// Adds the move of a body with no children.
    #[inline]
    pub(super) fn add(&mut self, record: &mut Record) {
        if record.follow == Follow::Batch {
            record.position = record.seen.pose.position;
            self.sensors.push(record.parts[0]);
            self.positions.push(record.position);
        } else {
            self.entities.push(record.entity);
        }
    }

    /// Returns whether there are transforms to write back.
    pub(super) fn make(&mut self, space: &mut CollisionSpace) -> bool {
        self.entities.retain(|&entity| {
            // A projectile may make its first move before its first sync.
            let is_new = |it: &Record| {
                space
                    .recent
                    .get(&entity)
                    .is_some_and(|&why| why == Arrival::Enabled || it.form.role() == Role::Solid)
            };
            let is_swept = |it: &&Record| it.follow == Follow::Sweep && !is_new(it);
            let swept = space.records.get(entity).filter(is_swept);
            self.sweeps.extend(
                swept.map(|it| (it.form.role(), it.lag(&space.space), it.parts[0], entity)),
            );
            swept.is_none()
        });
        space.recent.clear();
        // The order of a query is not the same after a rollback.
        self.sweeps
            .sort_unstable_by(|p, q| p.0.cmp(&q.0).then(p.1.total_cmp(&q.1)).then(p.2.cmp(&q.2)));
        let solids = self.sweeps.partition_point(|it| it.0 == Role::Solid);
        for (.., entity) in self.sweeps.drain(..solids) {
            space.arrive(entity, true);
            space.displaced.push((entity, false));
        }
        if space.space.teleport_all(&self.sensors, &self.positions).is_err() {
            self.entities.extend(self.sensors.iter().filter_map(|&sensor| space.entity(sensor)));
        }
        self.sensors.clear();
        self.positions.clear();
        self.entities.drain(..).for_each(|entity| space.arrive(entity, false));
        self.sweeps.drain(..).for_each(|(.., entity)| space.arrive(entity, true));
        !space.displaced.is_empty()
    }
}
