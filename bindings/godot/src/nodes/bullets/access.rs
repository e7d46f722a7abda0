//! Spawns, reads, changes and removes bullets.

use godot::classes::Shape2D;
use godot::prelude::*;
use kasuri_game::bullets::{Bullet, BulletId, Scanned, scan};
use kasuri_game::{Circle, Shape};

use super::KasuriBullets;
use crate::convert::{Data, Optional, vec, vector};
use crate::problem::{Outcome, reported};
use crate::shapes::single;

pub(super) fn number(id: BulletId) -> i64 {
    id.to_bits() as i64
}

fn id_of(number: i64) -> Option<BulletId> {
    BulletId::from_bits(number as u64)
}

fn count_of(count: i32) -> Outcome<usize> {
    Ok(count.try_into().map_err(|_| format!("the count must not be negative, but is {count}"))?)
}

#[godot_api(secondary)]
impl KasuriBullets {
    /// Adds a bullet at a global position, and returns its id. Ids count up from 1, and only a rollback brings one back. The signals repeat `data`.
    #[func]
    fn spawn(
        &mut self,
        position: Vector2,
        velocity: Vector2,
        #[opt(default = Optional::default())] data: Optional,
    ) -> i64 {
        self.call(|own| {
            let bullet = own.template(position, velocity, data.0)?;
            Ok(number(own.state.pool.spawn(bullet)?))
        })
    }

    /// Adds bullets whose velocities are spread evenly over a full turn, starting with `velocity`. Returns the first id. The others
    /// follow it.
    #[func]
    fn spawn_ring(
        &mut self,
        position: Vector2,
        velocity: Vector2,
        count: i32,
        #[opt(default = Optional::default())] data: Optional,
    ) -> i64 {
        self.call(|own| {
            let bullet = own.template(position, velocity, data.0)?;
            Ok(own.state.pool.spawn_ring(bullet, count_of(count)?)?.next().map_or(0, number))
        })
    }

    /// Adds bullets whose velocities are spread evenly around `velocity`. `spread` is the angle from the first to the last, in radians.
    /// Returns the first id.
    #[func]
    fn spawn_fan(
        &mut self,
        position: Vector2,
        velocity: Vector2,
        count: i32,
        spread: f32,
        #[opt(default = Optional::default())] data: Optional,
    ) -> i64 {
        self.call(|own| {
            let bullet = own.template(position, velocity, data.0)?;
            Ok(own.state.pool.spawn_fan(bullet, count_of(count)?, spread)?.next().map_or(0, number))
        })
    }

    /// Adds a bullet for each position and velocity, for a pattern of your own. Returns the first id.
    #[func]
    fn spawn_all(
        &mut self,
        positions: PackedVector2Array,
        velocities: PackedVector2Array,
        #[opt(default = Optional::default())] data: Optional,
    ) -> i64 {
        self.call(|own| {
            kasuri_game::Error::check_lengths(positions.len(), [velocities.len()])?;
            let (template, mut ids) =
                (own.template(Vector2::ZERO, Vector2::ZERO, data.0)?, Vec::new());
            for (&position, &velocity) in positions.as_slice().iter().zip(velocities.as_slice()) {
                let mut bullet = template.clone().velocity(vec(velocity));
                bullet.position = own.state.origin.local(position);
                let spawned = own.state.pool.spawn(bullet);
                let id = spawned
                    .inspect_err(|_| ids.iter().for_each(|&id| _ = own.state.pool.remove(id)))?;
                ids.push(id);
            }
            Ok(ids.first().copied().map_or(0, number))
        })
    }

    /// Removes a bullet, with no signal. Returns false if it was gone already.
    #[func]
    fn remove(&mut self, id: i64) -> bool {
        id_of(id).and_then(|id| self.state.remove(id)).is_some()
    }

    /// Removes all bullets, with no signals.
    #[func]
    fn clear(&mut self) {
        self.state.pool.clear();
        self.state.counted.clear();
    }

    /// A bomb: removes the bullets that touch a shape at a global transform, unless they are resistant. Returns their positions.
    #[func]
    fn cancel(&mut self, shape: Option<Gd<Shape2D>>, transform: Transform2D) -> PackedVector2Array {
        self.call(|own| {
            own.cancel_in(single(shape.as_ref(), own.state.origin.transform(transform))?)
        })
    }

    /// The same as `cancel`, for a circle.
    #[func]
    fn cancel_circle(&mut self, center: Vector2, radius: f32) -> PackedVector2Array {
        self.call(|own| own.cancel_in(Circle::new(own.state.origin.local(center), radius).into()))
    }

    /// Tests a shape at a global transform against the bullets' last motion, and changes nothing. The result has the ids of the `hits`,
    /// their `fractions` of that motion, and the ids of the `grazes` within `margin`.
    #[func]
    fn scan(
        &mut self,
        shape: Option<Gd<Shape2D>>,
        transform: Transform2D,
        #[opt(default = 0.0)] margin: f32,
    ) -> VarDictionary {
        self.call(|own| {
            let (shape, mut found) = (single(shape.as_ref(), own.state.origin.transform(transform))?, Scanned::default());
            scan(shape, margin, own.state.pool.swept(), &mut found);
            Ok(vdict! {
                "hits" => &found.hits.iter().map(|hit| number(hit.bullet)).collect::<PackedInt64Array>(),
                "fractions" => &found.hits.iter().map(|hit| hit.time).collect::<PackedFloat32Array>(),
                "grazes" => &found.grazes.iter().copied().map(number).collect::<PackedInt64Array>(),
            })
        })
    }

    /// The number of bullets.
    #[func]
    fn get_count(&self) -> i64 {
        self.state.pool.len() as i64
    }

    /// Whether a bullet still exists.
    #[func]
    fn has_bullet(&self, id: i64) -> bool {
        id_of(id).is_some_and(|id| self.state.pool.get(id).is_some())
    }

    /// The ids of all bullets, in ascending order.
    #[func]
    fn get_ids(&self) -> PackedInt64Array {
        self.state.pool.iter().map(|(id, _)| number(id)).collect::<Vec<_>>().into()
    }

    /// The global positions of all bullets, in the order of `get_ids`.
    #[func]
    fn get_positions(&self) -> PackedVector2Array {
        self.state
            .pool
            .iter()
            .map(|(_, it)| self.state.origin.global(it.position))
            .collect::<Vec<_>>()
            .into()
    }

    /// A bullet's global position.
    #[func]
    fn get_bullet_position(&self, id: i64) -> Vector2 {
        self.read(id, |bullet| self.state.origin.global(bullet.position))
    }

    /// A bullet's velocity.
    #[func]
    fn get_bullet_velocity(&self, id: i64) -> Vector2 {
        self.read(id, |bullet| vector(bullet.velocity))
    }

    /// A bullet's data.
    #[func]
    fn get_bullet_data(&self, id: i64) -> Variant {
        self.read(id, |bullet| bullet.user.get())
    }

    /// Puts a bullet at a global position. It hits nothing on the way.
    #[func]
    fn set_bullet_position(&mut self, id: i64, position: Vector2) {
        let position = self.state.origin.local(position);
        self.edit(id, |bullet| (bullet.position, bullet.previous) = (position, position));
    }

    /// Sets a bullet's velocity.
    #[func]
    fn set_bullet_velocity(&mut self, id: i64, velocity: Vector2) {
        self.edit(id, |bullet| bullet.velocity = vec(velocity));
    }

    /// Sets a bullet's data.
    #[func]
    fn set_bullet_data(&mut self, id: i64, data: Variant) {
        self.edit(id, |bullet| *bullet.user = Data::new(data));
    }
}

impl KasuriBullets {
    fn call<T: Default>(&mut self, call: impl FnOnce(&mut Self) -> Outcome<T>) -> T {
        let outcome = call(self);
        reported(&self.base(), outcome)
    }

    fn find(&self, number: i64) -> Outcome<(BulletId, Bullet<&Data>)> {
        let found = id_of(number).and_then(|id| Some((id, self.state.pool.get(id)?)));
        Ok(found.ok_or_else(|| format!("it has no bullet {number}"))?)
    }

    fn read<T: Default>(&self, id: i64, read: impl FnOnce(Bullet<&Data>) -> T) -> T {
        reported(&self.base(), self.find(id).map(|(_, bullet)| read(bullet)))
    }

    fn edit(&mut self, id: i64, change: impl FnOnce(&mut Bullet<&mut Data>)) {
        self.call(|own| Ok(own.state.pool.edit(own.find(id)?.0, change)?));
    }

    fn cancel_in(&mut self, shape: Shape) -> Outcome<PackedVector2Array> {
        let (state, mut removed) = (&mut self.state, Vec::new());
        shape.validate()?;
        state.pool.cancel(shape, &mut removed);
        removed.iter().for_each(|&(id, _)| state.counted.forget(id));
        Ok(removed.iter().map(|(_, bullet)| state.origin.global(bullet.position)).collect())
    }
}
