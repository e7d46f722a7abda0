//! Fuzzes sequences of calls to a `Pool` among walls and moving solids, with restores between them.
#![no_main]

use arbitrary::Result;
use kasuri::bullets::{Bullet, BulletKind, Facing, Pool, Repeat, Scanned, scan};
use kasuri::{Aabb, Circle, Mask, Obstacles, Point, overlaps};
use kasuri_fuzz::input::FuzzInput;
use kasuri_fuzz::twins::Twins;
use kasuri_fuzz::{json, room};
use kasuri_game::{Body, Space};

fn bullet(input: &mut FuzzInput<'_>) -> Result<Bullet> {
    let mut bullet = Bullet::new(input.point()?, input.size()? / 8.0).velocity(input.point()?);
    for _ in 0..input.below(5)? {
        bullet = match input.below(11)? {
            0 => bullet.gravity(input.point()?),
            1 => bullet.turn_rate(input.number()? / 8.0),
            2 => bullet.homing_rate(input.size()? / 8.0),
            3 => bullet.acceleration(input.number()?),
            4 => bullet.speed_limits(input.size()?, input.size()?),
            5 => bullet.direction(input.point()?),
            6 => bullet.lifetime(input.size()?),
            7 => bullet.harmless_frames(input.one_of(&[1, 3, u32::MAX])?),
            8 => bullet.kind(BulletKind::from_number(input.one_of(&[1, 2, 3])?)),
            _ => bullet.bounces(input.one_of(&[1, u32::MAX])?),
        };
    }
    Ok(bullet)
}

/// A bullet that starts in the room and in no wall may not leave it.
fn advance(pool: &mut Twins<Pool>, space: &Space, time: f32) {
    let is_free = |bullet: &Bullet<&()>| {
        overlaps(room::bounds(), Point::new(bullet.position))
            && Obstacles::of_map(space.walls())
                .first_penetrated(Circle::new(bullet.position, bullet.radius))
                .is_none()
    };
    let free: Vec<_> =
        pool.own.iter().filter(|it| is_free(&it.1)).map(|(id, it)| (id, it.radius)).collect();
    if pool.try_call(|it| it.advance(time)).is_some() {
        pool.call(|it| {
            let mut hits = Vec::new();
            space.stop_bullets(it, Mask::ALL, &mut hits);
            hits
        });
    }
    for (bullet, radius) in
        free.into_iter().filter_map(|(id, radius)| Some((pool.own.get(id)?, radius)))
    {
        // The shape of a kind need not contain its origin.
        assert!(
            overlaps(room::bounds(), Circle::new(bullet.position, radius + 1e-3)),
            "{bullet:?} in {}",
            json(&(&pool.own, space))
        );
    }
    assert!(pool.own.iter().all(|(_, it)| it.position.is_finite() && it.velocity.is_finite()));
}

fn run(input: &mut FuzzInput<'_>) -> Result<()> {
    let (mut space, mut pool, mut ids) =
        (Space::new(room::room(input)?), Twins::new(Pool::new()), Vec::new());
    loop {
        match input.below(21)? {
            0..3 => {
                let (bullet, count, spread) =
                    (bullet(input)?, input.one_of(&[1, 1, 4, 19])?, input.size()?);
                ids.extend(
                    pool.try_call(|it| it.spawn_fan(bullet, count, spread).map(Vec::from_iter))
                        .unwrap_or_default(),
                );
            }
            3 => {
                let facing =
                    if input.flag()? { Facing::Velocity } else { Facing::Fixed(input.rotation()?) };
                let shape = input.shape()?;
                let shape = shape.stretched([0.25, 0.0], [0.0, 0.25]).unwrap_or(shape);
                // A beam that is all harmless touches no wall either.
                if overlaps(&shape, &shape) || shape.validate().is_err() {
                    pool.try_call(|it| it.define(&shape, facing));
                }
            }
            4 if !ids.is_empty() => {
                let id = input.one_of(&ids)?;
                pool.call(|it| it.remove(id));
            }
            5 if !ids.is_empty() => {
                let (id, other) = (input.one_of(&ids)?, bullet(input)?);
                let change = |it: &mut Bullet<&mut ()>| {
                    (it.velocity, it.kind, it.gravity, it.bounces) =
                        (other.velocity, other.kind, other.gravity, other.bounces);
                };
                pool.try_call(|it| it.edit(id, change));
            }
            6 => {
                let targets = input.list(3, FuzzInput::point)?;
                pool.try_call(|it| it.set_homing_targets(targets.clone()));
            }
            7 => {
                let rule =
                    input.one_of(&[Repeat::ONCE, Repeat::every(2), Repeat::every(1).at_most(2)])?;
                pool.call(|it| it.set_graze_rule(rule));
            }
            8 | 9 => {
                let (target, margin, player) =
                    (input.shape()?, input.size()?, input.one_of(&[0, 1, u32::MAX])?);
                let (scanned, _) = pool.call(|it| {
                    let (mut scanned, mut instances) = (Scanned::default(), Vec::new());
                    scan(&target, margin, it.still(), &mut scanned);
                    let mut swept = Scanned::default();
                    scan(&target, margin, it.swept(), &mut swept);
                    it.count_grazes(player, &mut swept);
                    it.instances(&mut instances);
                    (scanned, (swept, instances))
                });
                for (id, bullet) in pool.own.iter().filter(|it| it.1.kind == BulletKind::ROUND) {
                    let is_hit = scanned.hits.iter().any(|hit| hit.bullet == id);
                    assert!(
                        !is_hit || overlaps(&target, Circle::new(bullet.position, bullet.radius)),
                        "{bullet:?}"
                    );
                }
            }
            10 => {
                let shape = input.shape()?;
                pool.call(|it| {
                    let mut removed = Vec::new();
                    it.cancel(&shape, &mut removed);
                    removed
                });
            }
            11 => {
                let bounds = Aabb::from_center(input.point()?, input.sizes()? * 4.0);
                pool.try_call(|it| {
                    let mut removed = Vec::new();
                    it.cull(bounds, &mut removed).map(|()| removed)
                });
            }
            12 | 13 => _ = pool.restore(input)?,
            15 => {
                let (solid, is_one_way) = (Body::solid(input.shape()?), input.flag()?);
                _ = space.insert(if is_one_way {
                    solid.one_way_towards([0.0, 1.0])
                } else {
                    solid
                });
            }
            16 => {
                for solid in space.handles().collect::<Vec<_>>() {
                    _ = space.move_solid_to(solid, input.point()?);
                }
            }
            17 => {
                let offset = input.point()?;
                for offset in [offset, -offset] {
                    pool.try_call(|it| it.shift_origin(offset));
                }
            }
            14 => advance(&mut pool, &space, input.size()?),
            _ => (0..3).for_each(|_| advance(&mut pool, &space, 1.0)),
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _end_of_bytes = run(&mut FuzzInput::new(bytes));
});
