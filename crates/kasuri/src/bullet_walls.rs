//! Stops or reflects a pool's bullets at walls and colliders.
//!
//! A shape cast finds the bullets that meet a wall. A [`Mover`] then takes over for those that go on, because a cast
//! also hits the wall that a bullet is leaving, and its rounded end could be past a thin wall.

use crate::bullets::{Bullet, BulletId, Pool, PoolBody};
use crate::layer::Mask;
use crate::math::Vec2;
use crate::mover::{AnyObstacles, Moved, Mover, Obstacles, Response, Touch};
use crate::shape::{Point, validate};
use crate::tiles::TileMap;
use crate::world::Handle;

/// A bullet rests on a wall if it nears it no faster than this number of frames of gravity would make it.
const RESTING_FRAMES: f32 = 1.5;

impl<T> Pool<T> {
    /// Ends the last advance of each bullet at the first wall that blocks one of `layers`. Call this before the
    /// frame's scans, so that no bullet hits anything behind a wall.
    ///
    /// A bullet with [`bounces`](Bullet::bounces) left has its velocity reflected, and goes on from the wall in the next
    /// advance. Any other bullet expires, so [`cull`](Self::cull) reports it. So does one whose position is inside a
    /// wall. A wall that a bullet already touches blocks it only if it moves into that wall.
    pub fn stop_at_walls(&mut self, map: &TileMap, layers: impl Into<Mask>) {
        self.stop_with(&Obstacles::of_map(map).layers(layers).erased(Mask::ALL), &mut |_, _| {});
    }

    /// Stops or reflects the bullets as [`stop_at_walls`](Self::stop_at_walls) does, at any obstacles. It replaces
    /// `hits` with what each bullet that was stopped or reflected has hit, in the order of the bullets.
    pub fn stop_at<P: Fn(Handle) -> bool + Copy>(
        &mut self,
        obstacles: &Obstacles<'_, P>,
        hits: &mut Vec<(BulletId, Touch)>,
    ) {
        hits.clear();
        self.stop_with(&obstacles.erased(Mask::ALL), &mut |id, hit| hits.push((id, hit)));
    }

    fn stop_with(&mut self, walls: &AnyObstacles<'_>, report: &mut dyn FnMut(BulletId, Touch)) {
        self.adjust_blocked(
            |pool, visit| {
                let (count, bounds) = pool.swept_boxes();
                walls.for_each_near(count, bounds, visit);
            },
            |id, bullet, body| {
                let Some(hit) = walls.first_on_body(body) else { return };
                let end = if bullet.bounces == 0 && hit.time > 0.0 {
                    bullet.previous + (bullet.position - bullet.previous) * hit.time
                } else if let Some(touch) = deflect(bullet, body, walls) {
                    return touch.into_iter().for_each(|touch| report(id, touch));
                } else {
                    bullet.previous
                };
                (bullet.position, bullet.lifetime) = (end, Some(0.0));
                report(id, hit);
            },
        );
    }
}

/// Repeats the last advance of a bullet as a move among the walls, and returns what has blocked it, if anything. It
/// is `None` if the bullet is stuck in them.
fn deflect(
    bullet: &mut Bullet,
    body: &PoolBody<'_>,
    walls: &AnyObstacles<'_>,
) -> Option<Option<Touch>> {
    let (start, motion) = (bullet.previous, bullet.position - bullet.previous);
    let (shape, rotation) = body.local_shape();
    let bounds = shape.bounds();
    let mut mover = Mover::new(shape, start).or_else(|_| Mover::new(bounds, start)).ok()?;
    mover.set_rotation(rotation).ok()?;
    mover.set_layers(Mask::ALL);
    mover.set_response(Response::Stop);
    let mut moved = mover.slide_in(walls, motion);
    // A push could take a buried bullet to the far side of its wall.
    if moved.crushed
        || moved.push != Vec2::ZERO && walls.first_penetrated(Point::new(start)).is_some()
    {
        return None;
    }
    let first = moved.touches().first().copied();
    match first {
        None => {}
        Some(_) if bullet.bounces == 0 => bullet.lifetime = Some(0.0),
        Some(Touch { mut time, .. }) => {
            let step = motion.length() / bullet.velocity.length().max(f32::MIN_POSITIVE);
            let pull = validate::clamped(bullet.gravity * step.min(f32::MAX));
            if moved.touches().iter().all(|touch| rests_on(touch, bullet.velocity, pull)) {
                mover.set_response(Response::Slide);
                (moved, time) = (mover.slide_in(walls, moved.left), 1.0);
            }
            bounce(bullet, &moved, pull, time);
        }
    }
    bullet.position = moved.position;
    Some(first)
}

/// `pull` is the velocity that gravity adds in one frame.
fn rests_on(touch: &Touch, velocity: Vec2, pull: Vec2) -> bool {
    let pressure = touch.normal.dot(pull);
    pressure > 0.0 && touch.normal.dot(velocity) <= RESTING_FRAMES * pressure
}

/// Changes the velocity of a bullet that has met walls at a fraction of its frame.
fn bounce(bullet: &mut Bullet, moved: &Moved, pull: Vec2, time: f32) {
    let before = bullet.velocity;
    let touches = |resting: bool| {
        moved.touches().iter().filter(move |touch| rests_on(touch, before, pull) == resting)
    };
    let into = |touch: &Touch, velocity: Vec2| touch.normal * touch.normal.dot(velocity).max(0.0);
    if touches(false).any(|touch| into(touch, before) != Vec2::ZERO) {
        // In semi-implicit Euler, a velocity is that of the middle of the last frame. Reflecting it instead of the
        // velocity at the impact would change the bullet's energy.
        let at_impact = before + pull * (time - 0.5);
        let reflected = touches(false).fold(at_impact, |it, touch| it - into(touch, it) * 2.0);
        bullet.velocity = reflected - pull * 0.5;
        bullet.bounces -= u32::from(bullet.bounces != u32::MAX);
    }
    bullet.velocity =
        validate::clamped(touches(true).fold(bullet.velocity, |it, touch| it - into(touch, it)));
}
