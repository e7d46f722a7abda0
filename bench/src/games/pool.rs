//! A frame of bullets that accelerate and turn: advance, scan, cull, respawn, and fill a buffer for drawing. A bullet
//! stays on the field for about 100 frames.

use std::hint::black_box;

use kasuri::bullets::{Bullet, Pool, Scanned, scan};
use kasuri::{Aabb, Circle, Rotation, Vec2};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::shooter::{FIELD, MARGIN, PLAYER_RADIUS};
use crate::harness::Variant;

const PLAYER: Vec2 = Vec2::new(192.0, 380.0);
const SPEED_LIMITS: [f32; 2] = [0.5, 3.0];

#[derive(Clone, Copy)]
struct HandBullet {
    position: Vec2,
    angle: f32,
    speed: f32,
    acceleration: f32,
    turn_rate: f32,
    speed_limits: [f32; 2],
    radius: f32,
    kind: u32,
    /// The cosine and sine of the angle, and of the turn rate.
    direction: Vec2,
    turn: Vec2,
}

/// The same endless sequence of new bullets for every contender.
fn spawner() -> impl FnMut() -> HandBullet {
    let mut rng = Pcg64::seed_from_u64(2);
    let bullet = |_| {
        let position = Vec2::from(FIELD.map(|side| rng.random_range(0.0..side)));
        let (angle, turn_rate) = (rng.random_range(-3.1..3.1), rng.random_range(-0.01..0.01));
        let (speed, acceleration, radius) =
            (rng.random_range(1.0..2.0), rng.random_range(0.0..0.02), rng.random_range(3.0..8.0));
        let [direction, turn] =
            [angle, turn_rate].map(|angle| Rotation::from_radians(angle).direction());
        HandBullet {
            position,
            angle,
            speed,
            acceleration,
            turn_rate,
            speed_limits: SPEED_LIMITS,
            radius,
            kind: 0,
            direction,
            turn,
        }
    };
    let mut bullets = (0..4096).map(bullet).collect::<Vec<_>>();
    let mut next = 0;
    move || {
        next = (next + 1) % bullets.len();
        // Each round starts elsewhere, so that no two bullets share a path.
        bullets[next].position.x = (bullets[next].position.x + 37.3) % FIELD[0];
        bullets[next]
    }
}

pub fn variants(count: usize) -> Vec<Variant<()>> {
    #[expect(clippy::disallowed_methods, reason = "a game uses the platform's trigonometry")]
    let by_angle = |it: &mut HandBullet| {
        it.angle += it.turn_rate;
        (it.direction.y, it.direction.x) = it.angle.sin_cos();
    };
    let by_rotor = |it: &mut HandBullet| {
        it.direction = it.direction * it.turn.x + it.direction.perp() * it.turn.y
    };
    vec![
        Variant::new("kasuri", "Pool", ours(count)),
        Variant::new("baseline-hand", "an angle and a speed", by_hand(count, by_angle))
            .approximate(),
        Variant::new(
            "baseline-rotor",
            "a stored rotation for each frame",
            by_hand(count, by_rotor),
        )
        .approximate(),
    ]
}

fn ours(count: usize) -> impl FnMut(&()) -> usize {
    let (mut pool, mut next) = (Pool::new(), spawner());
    let (mut scanned, mut removed, mut instances) = (Scanned::default(), Vec::new(), Vec::new());
    move |()| {
        pool.advance(1.0).expect("the time is valid");
        scan(Circle::new(PLAYER, PLAYER_RADIUS), MARGIN, pool.still(), &mut scanned);
        pool.cull(Aabb::new([0.0; 2], FIELD), &mut removed).expect("the field is valid");
        for it in (pool.len()..count).map(|_| next()) {
            let bullet = Bullet::new(it.position, it.radius)
                .velocity(it.direction * it.speed)
                .acceleration(it.acceleration);
            let [min, max] = it.speed_limits;
            pool.spawn(bullet.turn_rate(it.turn_rate).speed_limits(min, max))
                .expect("the bullet is valid");
        }
        pool.instances(&mut instances);
        black_box(&instances);
        scanned.hits.len() + scanned.grazes.len()
    }
}

fn by_hand(count: usize, turn: impl Fn(&mut HandBullet)) -> impl FnMut(&()) -> usize {
    let (mut bullets, mut next, mut instances) = (Vec::<HandBullet>::new(), spawner(), Vec::new());
    move |()| {
        let (mut index, mut near) = (0, 0);
        instances.clear();
        while let Some(it) = bullets.get_mut(index) {
            turn(it);
            it.speed = (it.speed + it.acceleration).max(it.speed_limits[0]).min(it.speed_limits[1]);
            it.position += it.direction * it.speed;
            let reach = it.radius + PLAYER_RADIUS + MARGIN;
            near += usize::from((it.position - PLAYER).length_squared() <= reach * reach);
            let Vec2 { x, y } = it.position;
            if x < -it.radius
                || y < -it.radius
                || x > FIELD[0] + it.radius
                || y > FIELD[1] + it.radius
            {
                bullets.swap_remove(index);
            } else {
                instances.push((it.position, it.direction, it.radius, it.kind));
                index += 1;
            }
        }
        for it in (bullets.len()..count).map(|_| next()) {
            bullets.push(it);
            instances.push((it.position, it.direction, it.radius, it.kind));
        }
        black_box(&instances);
        near
    }
}
