//! The bullet pool. Each bullet's user value is a number.

use kasuri_game::bullets::{Bullet, BulletId, BulletKind, Bullets, Facing};
use kasuri_game::{Error, Mask, Rotation, Vec2};
use wasm_bindgen::prelude::*;

use super::scan::scanned;
use super::{List, Source};
use crate::error::Result;
use crate::ids::Id;
use crate::input::{Record, decode, decodes};
use crate::output::{Doubles, Floats, Reply, encodes, reply};
use crate::shapes::shape;
use crate::state::state;

state!(Pool(kasuri_game::bullets::Pool<f64>), saved);

/// Each copy is a call of JavaScript, and this many instances still fit in the first-level cache.
const ROWS_PER_COPY: usize = 1024;

/// The settings that a record gives for a bullet. Each follows its index in `bulletFields`.
fn apply<T>(bullet: &mut Bullet<T>, record: &[f64]) -> Option<f64> {
    let (it, mut user) = (&mut Record::new(record), None);
    for _ in 0..it.whole() {
        match it.whole() {
            0 => bullet.position = it.vector(),
            1 => bullet.previous = it.vector(),
            2 => bullet.velocity = it.vector(),
            3 => bullet.radius = it.float(),
            4 => bullet.harmless_frames = it.whole(),
            5 => bullet.resistant = it.flag(),
            6 => bullet.kind = BulletKind::from_number(it.whole() as u16),
            7 => bullet.groups = it.mask(),
            8 => bullet.acceleration = it.float(),
            9 => bullet.gravity = it.vector(),
            10 => bullet.turn_rate = it.float(),
            11 => bullet.homing_rate = it.float(),
            12 => bullet.speed_limits = [it.float(), it.float()],
            13 => bullet.direction = it.vector(),
            14 => bullet.lifetime = it.flag().then(|| it.float()),
            15 => bullet.bounces = it.whole(),
            16 => bullet.passes_walls = it.flag(),
            _ => user = Some(it.number()),
        }
    }
    user
}

fn new_bullet(record: &[f64]) -> Bullet<f64> {
    let mut bullet = Bullet::new(Vec2::ZERO, 0.0);
    let user = apply(&mut bullet, record);
    bullet.user(user.unwrap_or(0.0))
}

fn change(bullet: &mut Bullet<&mut f64>, record: &[f64]) {
    *bullet.user = apply(bullet, record).unwrap_or(*bullet.user);
}

decodes! {
    Facing: |record| record.next::<Option<Rotation>>()?.map_or(Facing::Velocity, Facing::Fixed);
}

encodes! {
    <T> for Bullet<T>: |it| [
        it.position, it.previous, it.velocity, it.radius, it.harmless_frames, it.resistant,
        u32::from(it.kind.number()), it.groups, it.acceleration, it.gravity, it.turn_rate, it.homing_rate,
        Vec2::of(it.speed_limits), it.direction, it.lifetime, it.bounces, it.passes_walls, it.user
    ];
}

/// A game needs only these of a bullet that is gone, and there may be thousands.
fn reply_removed(removed: &[(BulletId, Bullet<f64>)]) -> Reply {
    reply(removed.iter().map(|(id, it)| (id, (it.position, it.user))).collect::<Vec<_>>())
}

#[wasm_bindgen]
impl Pool {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self(Default::default())
    }

    pub fn define(&mut self, local: &[f64], facing: &[f64]) -> Result<u16> {
        Ok(self.edit().define(shape(local)?, decode(facing)?)?.number())
    }

    pub fn spawn(&mut self, bullet: &[f64]) -> Result<f64> {
        Ok(self.edit().spawn(new_bullet(bullet))?.to_number())
    }

    /// Spawns a ring if there is no spread, and returns the first id.
    pub fn spawn_pattern(
        &mut self,
        bullet: &[f64],
        count: usize,
        spread: Option<f32>,
    ) -> Result<f64> {
        let mut ids = match spread {
            Some(spread) => self.edit().spawn_fan(new_bullet(bullet), count, spread)?,
            None => self.edit().spawn_ring(new_bullet(bullet), count)?,
        };
        Ok(ids.next().map_or(0.0, Id::to_number))
    }

    /// Spawns a bullet for each row of position and velocity, or none, and returns the first id.
    pub fn spawn_all(
        &mut self,
        bullet: &[f64],
        x: &[f32],
        y: &[f32],
        vx: &[f32],
        vy: &[f32],
    ) -> Result<f64> {
        let (pool, mut bullet, mut ids) = (self.edit(), new_bullet(bullet), Vec::new());
        for index in 0..x.len() {
            bullet.position = Vec2::new(x[index], y[index]);
            match pool.spawn(bullet.velocity([vx[index], vy[index]])) {
                Ok(id) => ids.push(id),
                Err(error) => {
                    ids.into_iter().for_each(|id| _ = pool.remove(id));
                    return Err(error.in_list("bullet", index).into());
                }
            }
        }
        Ok(ids.first().map_or(0.0, |id| id.to_number()))
    }

    pub fn advance(&mut self, time: f32) -> Result {
        Ok(self.edit().advance(time)?)
    }

    pub fn set_homing_targets(&mut self, targets: &[f64]) -> Result {
        Ok(self.edit().set_homing_targets(decode::<Vec<Vec2>>(targets)?)?)
    }

    pub fn shift_origin(&mut self, x: f32, y: f32) -> Result {
        Ok(self.edit().shift_origin([x, y])?)
    }

    pub fn set_graze_rule(&mut self, rule: &[f64]) -> Result {
        decode(rule).map(|rule| self.edit().set_graze_rule(rule))
    }

    pub fn list(&self, groups: Option<u32>) -> List {
        Source::Pool(self.0.clone(), groups.map(Mask::from_bits)).into()
    }

    /// A scan whose grazes are then counted for a player.
    pub fn count_grazes(
        &mut self,
        target: &[f64],
        margin: f32,
        groups: Option<u32>,
        has_approaches: bool,
        player: u32,
    ) -> Result<Reply> {
        let groups = groups.map(Mask::from_bits);
        let mut found = scanned(target, margin, in_groups(&self.0, groups), has_approaches)?;
        self.edit().count_grazes(player, &mut found);
        Ok(reply(found))
    }

    pub fn cull(&mut self, bounds: &[f64]) -> Result<Reply> {
        let mut removed = Vec::new();
        self.edit().cull(shape(bounds)?.bounds(), &mut removed)?;
        Ok(reply_removed(&removed))
    }

    pub fn cancel(&mut self, area: &[f64], groups: Option<u32>) -> Result<Reply> {
        let (area, mut removed) = (shape(area)?, Vec::new());
        match groups {
            Some(groups) => self.edit().cancel_groups(&area, Mask::from_bits(groups), &mut removed),
            None => self.edit().cancel(&area, &mut removed),
        }
        Ok(reply_removed(&removed))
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

    pub fn contains(&self, id: f64) -> bool {
        Id::from_number(id).and_then(|id| self.0.get(id)).is_some()
    }

    pub fn get(&self, id: f64) -> Result<Reply> {
        Ok(reply(Id::from_number(id).and_then(|id| self.0.get(id)).ok_or(Error::StaleBullet)?))
    }

    pub fn change(&mut self, id: f64, record: &[f64]) -> Result {
        let id = Id::from_number(id).ok_or(Error::StaleBullet)?;
        Ok(self.edit().edit(id, |bullet| change(bullet, record))?)
    }

    pub fn change_all(&mut self, record: &[f64], groups: Option<u32>) -> Result {
        Ok(self.edit().edit_all(|_, bullet| {
            if groups.is_none_or(|groups| bullet.is_in(Mask::from_bits(groups))) {
                change(bullet, record);
            }
        })?)
    }

    pub fn instances(&self, floats: &Floats) {
        let (mut rows, mut offset) = (Vec::new(), 0);
        self.0.instance_batches(&mut |batch| {
            rows.extend(batch.iter().map(|it| {
                let ([x, y], [cos, sin]) = (it.position, it.direction);
                [x, y, cos, sin, it.radius, it.kind as f32]
            }));
            if rows.len() >= ROWS_PER_COPY {
                floats.set(rows.as_flattened(), offset);
                offset += rows.as_flattened().len();
                rows.clear();
            }
        });
        floats.set(rows.as_flattened(), offset);
    }

    pub fn ids(&self, doubles: &Doubles) {
        doubles.set(&self.0.iter().map(|(id, _)| id.to_number()).collect::<Vec<_>>(), 0);
    }

    pub fn users(&self, doubles: &Doubles) {
        doubles.set(&self.0.iter().map(|(_, bullet)| *bullet.user).collect::<Vec<_>>(), 0);
    }
}

/// One function, so that all scans of a pool share their code.
pub fn in_groups(
    pool: &kasuri_game::bullets::Pool<f64>,
    groups: Option<Mask>,
) -> impl Bullets<Key = BulletId> {
    pool.swept().filter(move |bullet| groups.is_none_or(|groups| bullet.is_in(groups)))
}
