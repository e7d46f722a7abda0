//! Stops or reflects a pool's bullets at walls and colliders.
//!
//! A shape cast finds the bullets that meet a wall. A [`Mover`] then takes over for those that go on, because a cast
//! also hits the wall that a bullet is leaving, and its rounded end could be past a thin wall.

use crate::bullets::{Bullet, BulletId, BulletKind, Pool, PoolBody};
use crate::layer::Mask;
use crate::math::{Pose, Rotation, Vec2};
use crate::mover::{AnyObstacles, Mover, Obstacles, Response, Touch};
use crate::shape::{Point, Shape, validate};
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
                let hit = match walls.reach() > 0.0 {
                    true => stop_among_moving(bullet, body, walls),
                    false => stop(bullet, body, walls),
                };
                hit.into_iter().for_each(|hit| report(id, hit));
            },
        );
    }
}

/// Stops or reflects a bullet at obstacles that stand still, and returns what it has hit.
#[inline]
fn stop(bullet: &mut Bullet, body: &PoolBody<'_>, walls: &AnyObstacles<'_>) -> Option<Touch> {
    let touch = walls.first_on_body(body).and_then(|hit| {
        let end = if bullet.bounces == 0 && hit.time > 0.0 {
            bullet.previous + (bullet.position - bullet.previous) * hit.time
        } else if let Some(touch) = deflect(bullet, body.local_shape(), walls) {
            return touch;
        } else {
            bullet.previous
        };
        (bullet.position, bullet.lifetime) = (end, Some(0.0));
        Some(hit)
    });
    if touch.is_some() || bullet.kind == BulletKind::ROUND {
        return touch;
    }
    // A turn can swing a shape into a one-way wall, which then lets it through. So that also blocks the bullet's position.
    walls.first_on_ray(bullet.previous, bullet.position - bullet.previous)?;
    deflect(bullet, (Point::new(Vec2::ZERO).into(), Rotation::IDENTITY), walls)?
}

/// The same as [`stop`], if some colliders have moved. One that meets a bouncing bullet pushes it along.
fn stop_among_moving(
    bullet: &mut Bullet,
    body: &PoolBody<'_>,
    walls: &AnyObstacles<'_>,
) -> Option<Touch> {
    let before = *bullet;
    let hit = walls.among(&|it| !walls.has_moved(it), |still| stop(bullet, body, still));
    let (shape, rotation) = body.local_shape();
    let shape = if Mover::new(&shape, Vec2::ZERO).is_ok() { shape } else { shape.bounds().into() };
    let (start, motion) = (before.previous, bullet.position - before.previous);
    let Some(strike) = walls.first_strike(&shape, Pose::new(start, rotation), motion) else {
        // It has been fired inside a collider that has moved.
        let end = Point::new(bullet.position);
        let Some(inside) = walls.among(&|it| walls.has_moved(it), |moved| {
            moved.layers(Mask::NONE).first_penetrated(end)
        }) else {
            return hit;
        };
        (bullet.position, bullet.lifetime) = (start, Some(0.0));
        return Some(Touch::new(inside, motion.normalize_or_zero(), start, 0.0));
    };
    let (touch, met) = (strike.touch, start + motion * strike.touch.time);
    *bullet = Bullet { position: met, lifetime: Some(0.0), ..before };
    if before.bounces > 0
        && let Some(mut mover) = mover_of((shape, rotation), met)
    {
        mover.set_response(Response::Slide);
        let moved = strike.push(&mut mover, motion, walls);
        if !moved.crushed {
            (bullet.position, bullet.lifetime) = (moved.position, before.lifetime);
            bounce(bullet, &[touch], pull_of(&before), touch.time);
        }
    }
    Some(touch)
}

/// A concave shape moves as its bounding box.
fn mover_of((shape, rotation): (Shape, Rotation), position: Vec2) -> Option<Mover> {
    let bounds = shape.bounds();
    let mut mover = Mover::new(shape, position).or_else(|_| Mover::new(bounds, position)).ok()?;
    mover.set_rotation(rotation).ok()?;
    mover.set_layers(Mask::ALL);
    mover.set_response(Response::Stop);
    Some(mover)
}

/// The velocity that gravity has added in the last advance.
fn pull_of(bullet: &Bullet) -> Vec2 {
    let step = (bullet.position - bullet.previous).length()
        / bullet.velocity.length().max(f32::MIN_POSITIVE);
    validate::clamped(bullet.gravity * step.min(f32::MAX))
}

/// Repeats the last advance of a bullet as a move among the walls, and returns what has blocked it, if anything. It
/// is `None` if the bullet is stuck in them.
fn deflect(
    bullet: &mut Bullet,
    shape: (Shape, Rotation),
    walls: &AnyObstacles<'_>,
) -> Option<Option<Touch>> {
    let (start, motion) = (bullet.previous, bullet.position - bullet.previous);
    let mut mover = mover_of(shape, start)?;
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
            let pull = pull_of(bullet);
            if moved.touches().iter().all(|touch| rests_on(touch, bullet.velocity, pull)) {
                mover.set_response(Response::Slide);
                (moved, time) = (mover.slide_in(walls, moved.left), 1.0);
            }
            bounce(bullet, moved.touches(), pull, time);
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
fn bounce(bullet: &mut Bullet, walls: &[Touch], pull: Vec2, time: f32) {
    let before = bullet.velocity;
    let touches =
        |resting: bool| walls.iter().filter(move |touch| rests_on(touch, before, pull) == resting);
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
