//! A pool's bullets at the walls of a tile map.

use std::f32::consts::PI;

use kasuri::bullets::{Bullet, Facing, Pool, Scanned, scan};
use kasuri::tiles::{Cell, Tile, TileMap};
use kasuri::{Aabb, Circle, Ellipse, Mask, Obb, Point, Polygon, Rotation, Segment, Shape};
use rand::Rng;

use crate::random::seeded;

/// A floor from y = 320 to 336, a wall from x = 640, and perhaps a ceiling that ends at y = 304.
fn room(has_ceiling: bool) -> TileMap {
    let mut map = TileMap::new([16.0; 2]).unwrap();
    let ceiling = (-99..40).filter(|_| has_ceiling).map(|x| [x, 18]);
    for cell in (-99..40).map(|x| [x, 20]).chain((0..21).map(|y| [40, y])).chain(ceiling) {
        map.set(cell, Tile::WALL).unwrap();
    }
    map
}

/// The bullet after each frame, until it is removed. A clone and a restored pool must agree in each.
fn flight(map: &TileMap, shape: impl Into<Shape>, bullet: Bullet, frames: usize) -> Vec<Bullet> {
    let mut pool = Pool::new();
    let kind = pool.define(shape, Facing::Velocity).unwrap();
    let id = pool.spawn(bullet.kind(kind)).unwrap();
    let step = |_| {
        let restored = postcard::from_bytes(&postcard::to_allocvec(&pool).unwrap()).unwrap();
        let [mut clone, mut restored]: [Pool; 2] = [pool.clone(), restored];
        for pool in [&mut pool, &mut clone, &mut restored] {
            pool.advance(1.0).unwrap();
            pool.stop_at_walls(map, Mask::ALL);
        }
        assert!(pool == clone && pool == restored, "{bullet:?}");
        pool.get(id).map(|bullet| bullet.user(()))
    };
    (0..frames).map_while(step).collect()
}

fn ball() -> Circle {
    Circle::new([0.0; 2], 2.0)
}

fn shapes() -> [Shape; 4] {
    let arrow = Polygon::new([[9.0, 0.0], [-6.0, 2.0], [-3.0, 0.0], [-6.0, -2.0]]).unwrap();
    let (rice, card) =
        (Ellipse::new([0.0; 2], [9.0, 2.0], 0.0), Obb::new([0.0; 2], [6.0, 2.0], 0.0));
    [ball().into(), rice.into(), card.into(), arrow.into()]
}

#[test]
fn walls_stop_or_reflect_bullets_and_none_leaks() {
    let mut map = TileMap::new([10.0; 2]).unwrap();
    (-1..=10).for_each(|at| {
        [[at, -1], [at, 10], [-1, at], [10, at]]
            .into_iter()
            .for_each(|cell| map.set(Cell::from(cell), Tile::WALL).unwrap())
    });
    map.add_wall(Segment::new([30.0, 0.0], [61.3, 100.0]), Tile::WALL).unwrap();
    let (mut pool, mut found, mut removed) = (Pool::new(), Scanned::default(), Vec::new());
    let shot = Bullet::new([80.0, 50.0], 2.0).velocity([36.0, 0.0]);
    let [plain, ghost, ball] =
        [shot, shot.passes_walls(true), shot.bounces(1)].map(|it| pool.spawn(it).unwrap());
    pool.advance(1.0).unwrap();
    pool.stop_at_walls(&map, Mask::ALL);
    scan(Point::new([112.0, 50.0]), 0.0, pool.swept(), &mut found);
    assert!(found.hits.iter().map(|hit| hit.bullet).eq([ghost]));
    scan(Point::new([99.0, 50.0]), 0.0, pool.swept(), &mut found);
    assert_eq!(found.hits.len(), 3);
    pool.cull(Aabb::new([0.0; 2], [200.0; 2]), &mut removed).unwrap();
    assert!(removed.iter().map(|(id, it)| (*id, it.position.x)).eq([(plain, 98.0)]));
    let bounced = pool.get(ball).unwrap();
    assert_eq!((bounced.position.x, bounced.velocity.x, bounced.bounces), (98.0, -36.0, 0));

    let mut rng = seeded(422);
    pool.clear();
    for radius in [0.0, 0.0, 0.1, 3.0].repeat(10) {
        let velocity =
            Rotation::from(rng.random_range(-PI..PI)).direction() * rng.random_range(1.0..300.0);
        pool.spawn(Bullet::new([80.0, 50.0], radius).velocity(velocity).bounces(u32::MAX)).unwrap();
    }
    let speeds: Vec<f32> = pool.iter().map(|it| it.1.velocity.length()).collect();
    let mut travel = vec![0.0; speeds.len()];
    for _ in 0..200 {
        pool.advance(1.0).unwrap();
        pool.stop_at_walls(&map, Mask::ALL);
        assert_eq!(pool.len(), speeds.len());
        for (((_, bullet), speed), travel) in pool.iter().zip(&speeds).zip(&mut travel) {
            let [x, y] = bullet.position.to_array().map(f64::from);
            assert!(
                (x - 30.0) * 100.0 >= (f64::from(61.3_f32) - 30.0) * y
                    && x <= 100.0
                    && (0.0..=100.0).contains(&y),
                "{bullet:?}"
            );
            assert!((bullet.velocity.length() / speed - 1.0).abs() < 1e-3, "{bullet:?}");
            *travel += (bullet.position - bullet.previous).length();
        }
    }
    assert!(travel.iter().all(|&length| length > 150.0), "{travel:?}");
}

#[test]
fn a_bullet_leaves_the_wall_of_its_last_bounce() {
    let (map, mut rng) = (room(false), seeded(423));
    for (shape, round) in (0..40).flat_map(|round| shapes().map(|shape| (shape, round))) {
        let velocity = match round {
            0 => [0.0, 3.0],
            _ => [rng.random_range(-4.0..4.0), rng.random_range(1.0..30.0)],
        };
        let bullet = Bullet::new([100.0, 300.0], 0.0).velocity(velocity).bounces(1);
        let last = flight(&map, &shape, bullet, 40)[39];
        assert_eq!((last.bounces, last.lifetime), (0, None), "{shape:?} {velocity:?}");
        assert!((last.velocity.y + velocity[1]).abs() < 1e-3, "{shape:?} {velocity:?}");
    }
}

#[test]
fn a_wall_that_a_bullet_touches_stops_it_only_if_it_moves_into_it() {
    let last = |y: f32, velocity: [f32; 2]| {
        let bullet = Bullet::new([100.0, y], 0.0).velocity(velocity);
        flight(&room(false), ball(), bullet, 20).pop().unwrap().position.to_array()
    };
    assert_eq!(last(318.0, [0.0, -3.0]), [100.0, 258.0]);
    assert_eq!([318.0, 319.0].map(|y| last(y, [2.0, 0.0])), [[140.0, 318.0]; 2]);
    assert_eq!(last(318.0, [2.0, 0.1]), [100.0, 318.0]);
}

#[test]
fn a_bullet_inside_a_wall_expires_where_it_is() {
    for (y, bounces) in [321.0, 328.0, 335.0].into_iter().flat_map(|y| [(y, 0), (y, 9)]) {
        let bullet = Bullet::new([100.0, y], 0.0).velocity([2.0, 3.0]).bounces(bounces);
        let frames = flight(&room(false), ball(), bullet, 5);
        assert!(frames.iter().map(|it| it.position).eq([bullet.position]), "{frames:?}");
    }
}

#[test]
fn a_long_bullet_flies_down_a_corridor_that_is_narrower_than_its_length() {
    for shape in shapes() {
        let bullet = Bullet::new([100.0, 315.0], 0.0).velocity([2.0, 0.0]).bounces(9);
        let last = flight(&room(true), shape, bullet, 50)[49];
        assert_eq!((last.position.to_array(), last.bounces), ([200.0, 315.0], 9));
    }
}

#[test]
fn a_bullet_rolls_along_a_floor_at_full_speed_and_bounces_at_its_end() {
    let bullet = Bullet::new([100.0, 318.0], 0.0).velocity([4.0, 0.0]).gravity([0.0, 0.3]);
    let frames = flight(&room(false), ball(), bullet.bounces(3), 200);
    assert!((frames[99].position.x - 500.0).abs() < 0.01, "{:?}", frames[99]);
    assert!(frames.iter().all(|it| it.position.y == 318.0));
    assert_eq!([99, 199].map(|frame| frames[frame].bounces), [3, 2]);
    assert!((frames[199].velocity.x + 4.0).abs() < 1e-3, "{:?}", frames[199]);
}

#[test]
fn a_ball_bounces_back_to_its_height() {
    for gravity in [0.1, 0.5, 0.77] {
        let bullet = Bullet::new([100.0, 218.0], 0.0).gravity([0.0, gravity]).bounces(10);
        let frames = flight(&room(false), ball(), bullet, 2000);
        let last_arc = frames.iter().filter(|it| it.bounces == 0);
        let top = last_arc.map(|it| it.position.y).fold(f32::INFINITY, f32::min);
        // A frame's straight path is up to an eighth of the gravity below the parabola.
        assert!((217.9..218.0 + gravity * 10.0 / 8.0).contains(&top), "{gravity}: {top}");
    }
}
