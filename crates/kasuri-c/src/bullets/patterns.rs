//! Bullet patterns in a pool: kinds, rings, fans and steering.

use kasuri::Shape;
use kasuri::Vec2;
use kasuri::bullets::{BulletId, Facing};

use super::pool::{STALE, decode_id};
use super::{KasuriBullet, KasuriPool, KasuriSteering};
use crate::boundary::{CallResult, export};
use crate::{KasuriRotation, KasuriVec2};

/// Defines a kind of bullet. Its shape lies around (0, 0) and faces +x. If `facing` is null, the shape
/// turns to point along the bullet's velocity. Otherwise it always has that rotation. Kinds count from 1.
#[export(kind)]
fn kasuri_pool_define(
    pool: &mut KasuriPool,
    shape: Shape,
    facing: Option<&KasuriRotation>,
) -> CallResult<u16> {
    let facing = facing.map_or(Facing::Velocity, |&rotation| Facing::Fixed(rotation.into()));
    Ok(pool.inner.define(shape, facing)?.number())
}

/// Adds `count` copies of a bullet, whose velocities are spread evenly over a full turn. The first has
/// the bullet's own velocity, so a ring of 1 is a single steered bullet. The ids are consecutive from
/// `first_id`, which is 0 for an empty ring. `steering` and `first_id` may be null.
#[export(first_id?)]
fn kasuri_pool_spawn_ring(
    pool: &mut KasuriPool,
    bullet: &KasuriBullet,
    steering: Option<&KasuriSteering>,
    count: usize,
) -> CallResult<u64> {
    let mut ids = pool.inner.spawn_ring(bullet.to_core(steering)?, count)?;
    Ok(ids.next().map_or(0, BulletId::to_bits))
}

/// The same as `kasuri_pool_spawn_ring`, but the velocities are spread evenly around the bullet's own.
/// `spread` is the angle from the first to the last, in radians.
#[export(first_id?)]
fn kasuri_pool_spawn_fan(
    pool: &mut KasuriPool,
    bullet: &KasuriBullet,
    steering: Option<&KasuriSteering>,
    count: usize,
    spread: f32,
) -> CallResult<u64> {
    let mut ids = pool.inner.spawn_fan(bullet.to_core(steering)?, count, spread)?;
    Ok(ids.next().map_or(0, BulletId::to_bits))
}

/// Gets the steering of the bullet that has this id.
#[export(steering)]
fn kasuri_pool_steering(pool: &KasuriPool, id: u64) -> CallResult<KasuriSteering> {
    Ok(KasuriSteering::from_core(&pool.inner.get(decode_id(id)?).ok_or(STALE)?))
}

/// Replaces the steering of the bullet that has this id.
#[export]
fn kasuri_pool_set_steering(
    pool: &mut KasuriPool,
    id: u64,
    steering: &KasuriSteering,
) -> CallResult {
    let steering = steering.checked()?;
    Ok(pool.inner.edit(decode_id(id)?, |bullet| steering.apply(bullet))?)
}

/// Sets the points that bullets with a `homing_rate` turn towards, until the next call. Each bullet
/// takes the nearest.
#[export]
fn kasuri_pool_set_homing_targets(pool: &mut KasuriPool, targets: &[KasuriVec2]) -> CallResult {
    Ok(pool.inner.set_homing_targets(targets.iter().copied())?)
}

/// Subtracts an offset from all positions and homing targets. Pass the shift of `kasuri_space_shift_origin`.
#[export]
fn kasuri_pool_shift_origin(pool: &mut KasuriPool, shift: Vec2) -> CallResult {
    Ok(pool.inner.shift_origin(shift)?)
}
