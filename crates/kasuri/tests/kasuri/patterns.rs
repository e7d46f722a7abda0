//! A pool that runs whole patterns: steering, kinds, lifetimes, grazes and drawing.

use std::f32::consts::FRAC_PI_2;

use kasuri::bullets::{
    Bullet, BulletId, BulletKind, Bullets, Facing, Pool, Repeat, Scanned, Swept, scan,
};
use kasuri::{
    Aabb, Circle, Ellipse, Layer, Mask, Obb, Point, Pose, Rotation, Segment, Shape, Vec2, overlaps,
};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::random::{self, seeded};
use crate::scans::scanned;

const SCREEN: Aabb = Aabb { min: Vec2::splat(-120.0), max: Vec2::splat(120.0) };
const BLUE: Layer = Layer::new::<1>();

fn kinds() -> [(Shape, Facing); 2] {
    [
        (Ellipse::new(Vec2::ZERO, [9.0, 2.0], 0.0).into(), Facing::Velocity),
        (Obb::new([1.0, 0.0], [6.0, 1.0], 0.0).into(), Facing::Fixed(Rotation::from_degrees(30.0))),
    ]
}

fn pool_with_kinds() -> Pool {
    let mut pool = Pool::new();
    kinds().into_iter().for_each(|(shape, facing)| _ = pool.define(shape, facing).unwrap());
    pool
}

fn any_bullet(rng: &mut Pcg64) -> Bullet {
    let mut bullet = Bullet::new(random::point_within(rng, 100.0), 3.0)
        .velocity(random::lattice_point(rng, 4))
        .kind(BulletKind::from_number(rng.random_range(0..3)))
        .groups(Mask::from_bits(rng.random_range(0..4)));
    for _ in 0..rng.random_range(0..4) {
        let number = rng.random_range(-1.0..1.0_f32);
        bullet = match rng.random_range(0..8) {
            0 => bullet.acceleration(number),
            1 => bullet.gravity(random::point_within(rng, 0.3)),
            2 => bullet.turn_rate(number * [0.1, 9.0][rng.random_range(0..2)]),
            3 => bullet.homing_rate(number.abs() * [0.2, 5.0][rng.random_range(0..2)]),
            4 => bullet.speed_limits(number.abs(), 3.0),
            5 => bullet.direction([number, 0.5]),
            6 => bullet.bounces(rng.random_range(0..3)),
            _ => bullet.lifetime(30.0 * number.abs()),
        };
    }
    bullet
}

/// The velocity after an advance, from angles in `f64`.
fn steered(bullet: &Bullet<&()>, time: f64, targets: &[Vec2]) -> Vec2 {
    let double = |vector: Vec2| vector.to_array().map(f64::from);
    let [x, y] = double(bullet.velocity + bullet.gravity * time as f32);
    let ([by_x, by_y], speed) =
        (if [x, y] == [0.0; 2] { double(bullet.direction) } else { [x, y] }, libm::hypot(x, y));
    let mut angle = libm::atan2(by_y, by_x) + f64::from(bullet.turn_rate) * time;
    let offsets = targets.iter().map(|&target| target - bullet.position);
    if let Some([x, y]) = offsets.min_by(|p, q| p.length().total_cmp(&q.length())).map(double) {
        let limit = f64::from(bullet.homing_rate) * time;
        angle +=
            libm::remainder(libm::atan2(y, x) - angle, std::f64::consts::TAU).clamp(-limit, limit);
    }
    let [min, max] = bullet.speed_limits.map(f64::from);
    let speed = (speed + f64::from(bullet.acceleration) * time).clamp(min, max);
    Vec2::new((speed * libm::cos(angle)) as f32, (speed * libm::sin(angle)) as f32)
}

#[test]
fn steering_follows_a_model_and_depends_on_no_simd_level_or_other_bullet() {
    let (mut rng, mut pool, mut stops) = (seeded(420), pool_with_kinds(), 0);
    for frame in 0..120 {
        (0..6).for_each(|_| _ = pool.spawn(any_bullet(&mut rng)).unwrap());
        let targets: Vec<Vec2> =
            (0..frame % 4).map(|_| random::point_within(&mut rng, 90.0)).collect();
        let time = [1.0, 0.25][frame % 2];
        pool.set_homing_targets(targets.iter().copied()).unwrap();
        let advanced = |mut pool: Pool| pool.advance(time).map(|()| pool).unwrap();
        let next = advanced(pool.clone());
        random::at_every_level(|| serde_json::to_string(&advanced(pool.clone())).unwrap());
        for (id, before) in pool.iter() {
            let Some(after) = next.get(id) else {
                assert_eq!(before.lifetime, Some(0.0));
                continue;
            };
            let wanted = steered(&before, time.into(), &targets);
            assert!(
                (after.velocity - wanted).length() <= 1e-5 * (1.0 + wanted.length()),
                "{before:?} became {after:?}"
            );
            assert_eq!(
                (after.previous, after.position),
                (before.position, before.position + after.velocity * time)
            );
            assert_eq!(after.lifetime, before.lifetime.map(|left| (left - time).max(0.0)));
            if after.velocity == Vec2::ZERO && before.velocity != Vec2::ZERO {
                let heading = steered(&before.speed_limits(1.0, 1.0), time.into(), &targets);
                assert!((after.direction - heading).length() < 1e-4, "{before:?} became {after:?}");
                stops += 1;
            }
            if id.to_bits() % 16 == frame as u64 % 16 {
                let mut alone = pool_with_kinds();
                let own = alone.spawn(before.user(())).unwrap();
                alone.set_homing_targets(targets.iter().copied()).unwrap();
                assert_eq!(format!("{:?}", advanced(alone).get(own)), format!("{:?}", Some(after)));
            }
        }
        pool = next;
    }
    assert!(stops > 5, "{stops}");
}

fn facing(bullet: &Bullet<&()>) -> Rotation {
    match kinds().get(usize::from(bullet.kind.number()).wrapping_sub(1)) {
        Some(&(_, Facing::Fixed(rotation))) => rotation,
        _ => Rotation::towards(if bullet.velocity == Vec2::ZERO {
            bullet.direction
        } else {
            bullet.velocity
        }),
    }
}

fn local_shape(bullet: &Bullet<&()>) -> Shape {
    let kind = kinds().into_iter().nth(usize::from(bullet.kind.number()).wrapping_sub(1));
    kind.map_or(Circle::new(Vec2::ZERO, bullet.radius).into(), |kind| kind.0)
}

#[test]
fn kinds_are_scanned_cancelled_and_drawn_by_their_shapes_through_rollbacks() {
    let (mut rng, mut pool, mut saved) = (seeded(421), pool_with_kinds(), Pool::new());
    let (mut found, mut removed, mut instances, mut counts) =
        (Scanned::default(), Vec::new(), Vec::new(), [0; 3]);
    for frame in 0..150 {
        (0..20).for_each(|_| _ = pool.spawn(any_bullet(&mut rng)).unwrap());
        pool.advance(1.0).unwrap();
        let (ids, bullets): (Vec<BulletId>, Vec<_>) = pool.iter().unzip();
        let body = |it: &Bullet<&()>| {
            it.is_in(BLUE)
                .then(|| Swept::new(local_shape(it), it.previous, it.position).rotation(facing(it)))
        };
        let player = Circle::new(random::point_within(&mut rng, 80.0), 2.0);
        let (hits, grazes) = scanned(player, 20.0, &bullets.iter().map(body).collect::<Vec<_>>());
        scan(player, 20.0, pool.swept().filter(|bullet| bullet.is_in(BLUE)), &mut found);
        assert!(
            found
                .hits
                .iter()
                .map(|hit| (hit.bullet, hit.time))
                .eq(hits.iter().map(|hit| (ids[hit.0], hit.1)))
        );
        assert!(found.grazes.iter().eq(grazes.iter().map(|&index| &ids[index])));

        let drawn = random::at_every_level(|| {
            pool.instances(&mut instances);
            instances.clone()
        });
        assert_eq!(drawn.len(), bullets.len());
        for (instance, bullet) in drawn.iter().zip(&bullets) {
            assert_eq!(
                (instance.position, instance.radius, instance.kind),
                (bullet.position.to_array(), bullet.radius, bullet.kind.number().into())
            );
            assert!(
                (Vec2::from(instance.direction) - facing(bullet).direction()).length() < 1e-6,
                "{bullet:?}"
            );
        }

        let bomb = Segment::new(player.center, Vec2::ZERO);
        let with = |goes: &dyn Fn(&Bullet<&()>) -> bool, pool: &Pool| {
            pool.iter().filter(|it| goes(&it.1)).map(|it| it.0).collect::<Vec<_>>()
        };
        let touched = with(
            &|it| {
                it.is_in(BLUE)
                    && overlaps(local_shape(it).placed(Pose::new(it.position, facing(it))), bomb)
            },
            &pool,
        );
        pool.count_grazes(0, &mut found);
        pool.cancel_groups(bomb, BLUE, &mut removed);
        assert!(removed.iter().map(|it| &it.0).eq(&touched));
        let leaving = with(
            &|it| {
                it.lifetime == Some(0.0) || !overlaps(Circle::new(it.position, it.radius), SCREEN)
            },
            &pool,
        );
        pool.cull(SCREEN, &mut removed).unwrap();
        assert!(removed.iter().map(|it| &it.0).eq(&leaving));
        counts = [counts[0] + hits.len(), counts[1] + touched.len(), counts[2] + leaving.len()];

        saved.clone_from(&pool);
        pool = match frame % 3 {
            0 => serde_json::from_str(&serde_json::to_string(&pool).unwrap()).unwrap(),
            1 => postcard::from_bytes(&postcard::to_allocvec(&pool).unwrap()).unwrap(),
            _ => pool.clone(),
        };
        let mut twin = pool.clone();
        [&mut twin, &mut saved].into_iter().for_each(|pool| pool.advance(1.0).unwrap());
        assert!(twin == saved);
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}

#[test]
fn rings_and_fans_spread_evenly() {
    let (mut pool, bullet) = (Pool::new(), Bullet::new([5.0, 5.0], 1.0).velocity([0.0, 2.0]));
    let ring: Vec<BulletId> = pool.spawn_ring(bullet, 4).unwrap().collect();
    assert!(ring.iter().map(|&id| pool.get(id).unwrap().velocity.to_array()).eq([
        [0.0, 2.0],
        [-2.0, 0.0],
        [0.0, -2.0],
        [2.0, 0.0]
    ]));
    for (count, angles) in
        [(0, &[][..]), (1, &[FRAC_PI_2]), (3, &[FRAC_PI_2 - 0.5, FRAC_PI_2, FRAC_PI_2 + 0.5])]
    {
        let fan: Vec<BulletId> = pool.spawn_fan(bullet, count, 1.0).unwrap().collect();
        let is_at = |(&id, &angle): (&BulletId, &f32)| {
            (pool.get(id).unwrap().velocity - Rotation::from(angle).direction() * 2.0).length()
                < 1e-6
        };
        assert!(fan.len() == count && fan.iter().zip(angles).all(is_at));
    }
    // A ring that starts at rest speeds up outwards.
    let last =
        pool.spawn_ring(Bullet::new([0.0; 2], 1.0).acceleration(1.0), 2).unwrap().last().unwrap();
    pool.advance(1.0).unwrap();
    assert_eq!(pool.get(last).unwrap().position, Vec2::new(-1.0, 0.0));
}

#[test]
fn bad_patterns_are_refused_by_name_and_spawn_nothing() {
    let (mut pool, good) = (Pool::new(), Bullet::new([0.0; 2], 1.0));
    for (bullet, words) in [
        (good.acceleration(f32::NAN), "acceleration"),
        (good.gravity([0.0, 2e9]), "gravity y"),
        (good.turn_rate(f32::INFINITY), "turn rate"),
        (good.homing_rate(-1.0), "homing rate"),
        (good.speed_limits(2.0, 1.0), "maximum speed"),
        (good.speed_limits(0.0, f32::NAN), "maximum speed"),
        (good.lifetime(-1.0), "lifetime"),
        (good.direction([0.0; 2]), "direction"),
        (good.kind(BulletKind::from_number(1)), "kind"),
    ] {
        let errors = [pool.spawn(bullet).err(), pool.spawn_ring(bullet, 3).err()];
        assert!(
            errors.iter().all(|error| error.as_ref().unwrap().to_string().contains(words)),
            "{errors:?}"
        );
    }
    assert!(
        pool.spawn_ring(good, usize::MAX).is_err() && pool.spawn_fan(good, 2, f32::NAN).is_err()
    );
    assert!(
        pool.set_homing_targets([[f32::NAN, 0.0]]).is_err()
            && pool.define(Circle::new([0.0; 2], -1.0), Facing::Velocity).is_err()
    );
    assert!(pool == Pool::new());

    // No setting takes a bullet out of the range that can be stored.
    let wild = good
        .acceleration(1e9)
        .gravity([1e9; 2])
        .turn_rate(1e9)
        .homing_rate(1e9)
        .speed_limits(0.0, f32::INFINITY);
    pool.spawn(wild).and(pool.set_homing_targets([[0.0; 2]])).unwrap();
    [1e9, -1e9, 1e-30, 0.0, 1e9].into_iter().for_each(|time| pool.advance(time).unwrap());
    assert!(serde_json::from_str::<Pool>(&serde_json::to_string(&pool).unwrap()).unwrap() == pool);
}

#[test]
fn grazes_count_by_the_rule_for_each_player() {
    let (mut pool, mut found, mut counted) = (Pool::new(), Scanned::with_approaches(), Vec::new());
    pool.set_graze_rule(Repeat::every(4).at_most(3));
    pool.spawn(Bullet::new([9.0, 0.0], 1.0)).unwrap();
    for frame in 0..20 {
        pool.advance(1.0).unwrap();
        for player in (0..2).filter(|&player| frame >= 3 * player) {
            scan(Point::new([0.0; 2]), 20.0, pool.still(), &mut found);
            pool.count_grazes(player, &mut found);
            assert_eq!(found.approaches.len(), found.grazes.len());
            counted.extend(found.grazes.iter().map(|_| (player, frame)));
        }
        pool = postcard::from_bytes(&postcard::to_allocvec(&pool).unwrap()).unwrap();
    }
    assert_eq!(counted, [(0, 0), (1, 3), (0, 4), (1, 7), (0, 8), (1, 11)]);
}

#[test]
fn pools_stored_in_each_version_open_whole() {
    const JSON: &str = include_str!("../stored/pool-2.json");
    let (mut pool, mut found) = (pool_with_kinds(), Scanned::default());
    let steered = Bullet::new([1.0, 2.0], 0.0)
        .kind(BulletKind::from_number(1))
        .acceleration(0.5)
        .gravity([0.0, 0.25])
        .turn_rate(0.125);
    let other =
        steered.homing_rate(0.75).speed_limits(1.0, 4.0).direction([0.0, -1.0]).lifetime(60.0);
    pool.spawn(other.bounces(2).passes_walls(true).groups(BLUE))
        .and(pool.spawn(Bullet::new([7.0, 8.0], 3.0)))
        .unwrap();
    pool.set_homing_targets([[50.0, 60.0]]).unwrap();
    scan(Point::new([20.0; 2]), 30.0, pool.still(), &mut found);
    pool.count_grazes(1, &mut found);
    assert!(serde_json::from_str::<Pool>(JSON).unwrap() == pool);
    assert!(
        postcard::from_bytes::<Pool>(include_bytes!("../stored/pool-2.postcard")).unwrap() == pool
    );
    for (good, bad, cause) in [
        ("\"kind\":1", "\"kind\":3", "bullet 1: a bullet's kind"),
        ("[[1,{", "[[5,{", "bullet 5"),
        ("[2,1,", "[9,1,", "bullet 9"),
    ] {
        let error = serde_json::from_str::<Pool>(&JSON.replace(good, bad)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }

    let first: Pool<String> = serde_json::from_str(include_str!("../stored/pool-1.json")).unwrap();
    assert!(
        postcard::from_bytes::<Pool<String>>(include_bytes!("../stored/pool-1.postcard")).unwrap()
            == first
    );
}
