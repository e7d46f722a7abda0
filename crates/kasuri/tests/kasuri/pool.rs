//! `Pool`, against a plain list of bullets.

use kasuri::bullets::{Bullet, BulletId, Crossfire, Pool, Scanned, Swept, scan};
use kasuri::{Aabb, Circle, Error, Point, Pose, Vec2, overlaps};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::random::{self, seeded};
use crate::scans::scanned;

const VERSION_1_JSON: &str = include_str!("../stored/pool-1.json");

type List = Vec<(BulletId, Bullet<u32>)>;

fn take_out(list: &mut List, goes: impl Fn(&Bullet<u32>, Circle) -> bool) -> List {
    list.extract_if(.., |(_, bullet)| goes(bullet, Circle::new(bullet.position, bullet.radius)))
        .collect()
}

#[track_caller]
fn assert_same(pool: &Pool<u32>, list: &List, player: Circle) {
    let own: List = pool.iter().map(|(id, bullet)| (id, bullet.user(*bullet.user))).collect();
    assert_eq!((&own, pool.len()), (list, list.len()));
    for is_swept in [false, true] {
        let body = |(_, bullet): &(BulletId, Bullet<u32>)| {
            let from = if is_swept { bullet.previous } else { bullet.position };
            (bullet.harmless_frames == 0)
                .then(|| Swept::circle(from, bullet.position, bullet.radius))
        };
        let (hits, grazes) = scanned(player, 20.0, &list.iter().map(body).collect::<Vec<_>>());
        let mut scanned = Scanned::default();
        if is_swept {
            scan(player, 20.0, pool.swept(), &mut scanned)
        } else {
            scan(player, 20.0, pool.still(), &mut scanned)
        }
        assert!(
            scanned
                .hits
                .iter()
                .map(|hit| (hit.bullet, hit.time))
                .eq(hits.iter().map(|&(index, time)| (list[index].0, time)))
        );
        assert!(scanned.grazes.into_iter().eq(grazes.into_iter().map(|index| list[index].0)));
    }
}

#[test]
fn a_pool_does_what_a_plain_list_does() {
    let (mut rng, screen) = (seeded(120), Aabb::new([-100.0, -80.0], [100.0, 80.0]));
    let (mut pool, mut list, mut removed) = (Pool::new(), List::new(), Vec::new());
    let (mut saved, mut gone) = ((pool.clone(), list.clone()), 0);
    for frame in 0..600 {
        for _ in 0..rng.random_range(0..[4, 60][frame / 50 % 2]) {
            let bullet =
                Bullet::new(random::lattice_point(&mut rng, 90), rng.random_range(0..8) as f32)
                    .velocity(random::lattice_point(&mut rng, 9))
                    .harmless_frames([0, 0, 0, 1, 5, u32::MAX][rng.random_range(0..6)])
                    .resistant(rng.random_ratio(1, 5))
                    .user(rng.random());
            list.push((pool.spawn(bullet).unwrap(), bullet));
        }
        let time = [1.0, 0.5][frame % 2];
        pool.advance(time).unwrap();
        for (_, bullet) in &mut list {
            (bullet.previous, bullet.position) =
                (bullet.position, bullet.position + bullet.velocity * time);
            bullet.harmless_frames -= u32::from(bullet.harmless_frames % u32::MAX > 0);
        }
        assert_same(&pool, &list, Circle::new(random::lattice_point(&mut rng, 50), 6.0));

        pool.cull(screen, &mut removed).unwrap();
        assert_eq!(removed, take_out(&mut list, |_, circle| !overlaps(circle, screen)));
        let bomb = random::any_shape(&mut rng, 30.0)
            .placed(Pose::at(random::point_within(&mut rng, 80.0)));
        pool.cancel(&bomb, &mut removed);
        assert_eq!(
            removed,
            take_out(&mut list, |bullet, circle| !bullet.resistant && overlaps(circle, &bomb))
        );
        assert!(removed.iter().all(|&(id, _)| pool.get(id).is_none() && pool.remove(id).is_none()));
        gone += removed.len();

        let Some(&(id, bullet)) = list.choose(&mut rng) else { continue };
        let index = list.iter().position(|entry| entry.0 == id).unwrap();
        match rng.random_range(0..12) {
            0 => saved.0.clone_from(&pool),
            1 => {
                pool.clone_from(&saved.0);
                list.clone_from(&saved.1);
            }
            2 => pool = postcard::from_bytes(&postcard::to_allocvec(&pool).unwrap()).unwrap(),
            3 => {
                pool.edit_all(|_, bullet| bullet.velocity *= -1.0).unwrap();
                list.iter_mut().for_each(|(_, bullet)| bullet.velocity *= -1.0);
            }
            4 => {
                pool.retain(|_, bullet| *bullet.user % 9 != 0);
                list.retain(|(_, bullet)| bullet.user % 9 != 0);
                assert!(pool.clone() == pool && pool != Pool::new());
            }
            5..8 => assert_eq!(pool.remove(id), Some(list.remove(index).1)),
            _ => {
                pool.edit(id, |bullet| (bullet.harmless_frames, bullet.resistant) = (3, true))
                    .unwrap();
                *pool.user_mut(id).unwrap() = 7;
                list[index].1 = bullet.harmless_frames(3).resistant(true).user(7);
            }
        }
        saved.1 = saved.0.iter().map(|(id, bullet)| (id, bullet.user(*bullet.user))).collect();
        assert!(list.is_sorted_by(|p, q| p.0 < q.0));
    }
    assert!(gone > 500, "only {gone}");
}

#[test]
fn ids_are_never_used_again() {
    let mut pool = Pool::new();
    let first = pool.spawn(Bullet::new([0.0, 0.0], 1.0)).unwrap();
    pool.clear();
    let second = pool.spawn(Bullet::new([0.0, 0.0], 1.0)).unwrap();
    assert_eq!((pool.edit(first, |_| {}), pool.get(first)), (Err(Error::StaleBullet), None));
    assert_eq!(
        (BulletId::from_bits(second.to_bits()), BulletId::from_bits(0)),
        (Some(second), None)
    );

    let mut hits = Vec::new();
    Crossfire::new().all_hits(
        pool.swept(),
        &[Point::new([9.0, 0.0]), Point::new([1.0, 0.0])],
        &mut hits,
    );
    assert_eq!(hits.iter().map(|hit| (hit.shot, hit.target)).collect::<Vec<_>>(), [(second, 1)]);
}

#[test]
fn bad_numbers_are_refused_by_name_and_change_nothing() {
    let (mut pool, good) = (Pool::new(), Bullet::new([1.0, 2.0], 3.0));
    let ids = [(); 3].map(|()| pool.spawn(good).unwrap());
    let errors = [
        pool.spawn(Bullet::new([f32::NAN, 0.0], 1.0)).map(drop),
        pool.spawn(good.velocity([0.0, 2e9])).map(drop),
        pool.advance(f32::INFINITY),
        pool.cull(Aabb::new([0.0, 0.0], [-1.0, 1.0]), &mut Vec::new()),
        pool.edit(ids[0], |bullet| (bullet.position, bullet.radius) = (Vec2::ZERO, -1.0)),
        pool.edit_all(|id, bullet| bullet.velocity.x = if id == ids[2] { 0.0 } else { f32::NAN }),
    ];
    let causes = [
        "position x is NaN",
        "velocity y is 2e9",
        "time is inf",
        "width",
        "radius is -1",
        "bullet 1: velocity x is NaN",
    ];
    for (error, cause) in errors.into_iter().zip(causes) {
        assert!(error.as_ref().unwrap_err().to_string().starts_with(cause), "{error:?}");
    }
    assert!(pool.iter().eq(ids.map(|id| (id, good.user(&())))));
}

#[test]
fn a_pool_stored_in_version_1_opens_whole() {
    let mut pool: Pool<String> = serde_json::from_str(VERSION_1_JSON).unwrap();
    assert_eq!(serde_json::to_string(&pool).unwrap(), VERSION_1_JSON.trim_end());
    let hits = |pool: &Pool<String>| {
        let mut scanned = Scanned::default();
        scan(Point::new([0.0, 0.0]), 0.0, pool.swept(), &mut scanned);
        scanned.hits.iter().map(|hit| (hit.bullet.to_bits(), hit.time)).collect::<Vec<_>>()
    };
    assert_eq!(hits(&pool), [(2, 0.35)]);
    pool.advance(1.0).unwrap();
    assert_eq!(hits(&pool), [(7, 0.0)]);
    assert_eq!(pool.spawn(Bullet::new([0.0, 0.0], 1.0).user(String::new())).unwrap().to_bits(), 10);

    for (good, bad, cause) in [
        ("\"version\":1", "\"version\":3", "stored in version 3"),
        ("\"id\":7", "\"id\":2", "bullet 2: its id is out of order"),
        ("\"spawned\":9", "\"spawned\":6", "bullet 7: its id"),
        ("\"spawned\":9", "\"spawned\":18446744073709551615", "no pool has spawned"),
        ("\"radius\":3.0", "\"radius\":-3.0", "bullet 2: radius is -3"),
    ] {
        let error =
            serde_json::from_str::<Pool<String>>(&VERSION_1_JSON.replace(good, bad)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_pool_spawns_no_id_that_it_could_not_restore() {
    let stored = r#"{"version":1,"spawned":9223372036854775807,"bullets":[]}"#;
    let mut pool: Pool = serde_json::from_str(stored).unwrap();
    let error = pool.spawn(Bullet::new([0.0, 0.0], 1.0)).unwrap_err();
    assert_eq!(error.to_string(), "a bullet's id must be below 2^63");
    assert_eq!(serde_json::to_string(&pool).unwrap(), stored);
}
