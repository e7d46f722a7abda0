//! Tile map queries, compared with a loop over its walls.

use kasuri::bullets::Swept;
use kasuri::tiles::{Cell, Tile, TileMap, Wall, WallHit};
use kasuri::{Aabb, Circle, Layer, Mask, Point, Pose, Segment, Shape, Vec2, cast, overlaps};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::mazes::{self, FLYING, HALF, TILE_SIZES};
use crate::random::{self, seeded};

/// Anywhere in a maze, and often on a cell's edge, corner or centre.
fn place(rng: &mut Pcg64, map: &TileMap) -> Vec2 {
    let cell = map.cell_bounds([(); 2].map(|()| rng.random_range(-HALF..HALF)));
    let mut pick = |low: f32, high: f32| {
        [low, f32::midpoint(low, high), rng.random_range(low..high)][rng.random_range(0..3)]
    };
    Vec2::new(pick(cell.min.x, cell.max.x), pick(cell.min.y, cell.max.y))
}

fn for_mazes(seed: u64, mut check: impl FnMut(&mut Pcg64, &TileMap, Layer, &[(Wall, Shape)])) {
    let mut rng = seeded(seed);
    for (round, size) in TILE_SIZES.into_iter().cycle().take(24).enumerate() {
        let ([map, _], layer) =
            (mazes::maze(&mut rng, size, round % 5 == 0), [Layer::default(), FLYING][round / 12]);
        check(&mut rng, &map, layer, &mazes::walls(&map, layer));
    }
}

#[test]
fn overlaps_and_lines_of_sight_equal_a_loop() {
    let (mut found, mut clear) = (Vec::new(), 0);
    for_mazes(140, |rng, map, layer, walls| {
        let touching = |shape: &Shape| {
            let walls = walls
                .iter()
                .filter(|(wall, own)| !mazes::is_one_way(wall.tile()) && overlaps(shape, own));
            let mut walls: Vec<Wall> = walls.map(|wall| wall.0).collect();
            walls.dedup();
            walls
        };
        for _ in 0..150 {
            let (a, size) = (place(rng, map), 0.4 * map.tile_size().x.min(map.tile_size().y));
            let shape = random::any_shape(rng, size).placed(Pose::at(a));
            map.overlapping(&shape, layer, &mut found).unwrap();
            assert_eq!(
                (&found, map.first_overlapping(&shape, layer)),
                (&touching(&shape), found.first().copied()),
                "{shape:?}"
            );

            let b = (0..3)
                .map(|_| place(rng, map))
                .min_by(|p, q| (*p - a).length().total_cmp(&(*q - a).length()))
                .unwrap();
            let sees = touching(&Segment::new(a, b).into()).is_empty();
            assert_eq!(
                [map.line_of_sight(a, b, layer), map.line_of_sight(b, a, layer)],
                [sees; 2],
                "{a:?} to {b:?}"
            );
            clear += usize::from(sees);
        }
    });
    assert!(clear > 300, "only {clear}");
}

#[test]
fn rays_casts_and_bullets_equal_a_loop() {
    let mut later_hits = 0;
    for_mazes(141, |rng, map, layer, walls| {
        let (mut bullets, mut wanted) = (Vec::new(), Vec::new());
        for index in 0..200 {
            let (from, size) = (place(rng, map), 0.2 * map.tile_size().x.min(map.tile_size().y));
            let own = match index % 4 {
                0 | 1 => Point::new(Vec2::ZERO).into(),
                2 => Circle::new(Vec2::ZERO, size).into(),
                _ => random::any_shape(rng, size),
            };
            let (shape, motion) = (
                own.placed(Pose::at(from)),
                (place(rng, map) - from) * [0.25, 1.0, 4096.0][rng.random_range(0..3)],
            );
            let time_to = |(wall, other): &(Wall, Shape)| {
                let inward = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]]
                    .get(usize::from(wall.tile().number().wrapping_sub(6)));
                let is_outside = |inward: Vec2| {
                    shape
                        .bounds()
                        .corners()
                        .iter()
                        .all(|corner| corner.dot(inward) <= other.bounds().min.dot(inward))
                };
                let counts = inward.is_none_or(|&inward| {
                    is_outside(inward.into()) && motion.dot(inward.into()) > 0.0
                });
                Some(cast(&shape, motion, other, Vec2::ZERO).filter(|_| counts)?.time)
            };
            let (first, hit) = (
                walls.iter().filter_map(time_to).reduce(f32::min),
                map.cast(&shape, motion, layer),
            );
            let case = format!("{shape:?} by {motion:?} gave {hit:?}, not {first:?}");
            assert_eq!(first.map(|time| time == 0.0), hit.map(|hit| hit.time == 0.0), "{case}");
            if let Some((first, WallHit { wall, time, normal, point, .. })) = first.zip(hit) {
                let own_time = walls
                    .iter()
                    .filter(|other| other.0 == wall)
                    .filter_map(time_to)
                    .fold(2.0, f32::min);
                assert!(
                    [time, own_time]
                        .iter()
                        .all(|time| (time - first).abs() * motion.length() <= 1e-3 * size),
                    "{case}"
                );
                let is_on_wall = |(other, shape): &(Wall, Shape)| {
                    *other == wall && overlaps(Circle::new(point, 1e-3 * size), shape)
                };
                assert!(
                    time == 0.0
                        || (normal.dot(motion) >= -1e-3 * motion.length()
                            && walls.iter().any(is_on_wall)),
                    "{case}"
                );
                later_hits += usize::from(time > 0.0);
            }
            if (from + motion) - from == motion
                && index % 4 < 3
                && map.tile_size().x >= 1.0
                && from.x.fract() + from.y.fract() == 0.0
            {
                wanted.extend(hit.map(|hit| (bullets.len(), hit.wall, hit.time)));
                bullets.push(Swept::new(own, from, from + motion));
            }
        }
        let mut hits = Vec::new();
        map.scan(&bullets, layer, &mut hits);
        assert_eq!(hits.len(), wanted.len());
        assert!(hits.iter().zip(wanted).all(
            |((index, hit), wanted)| *index == wanted.0 && (hit.time - wanted.2).abs() <= 1e-6
        ));
    });
    assert!(later_hits > 1000, "only {later_hits}");
}

#[test]
fn bullets_at_rest_hit_the_walls_that_they_overlap() {
    let mut rng = seeded(142);
    for size in TILE_SIZES {
        let ([map, _], mut hits) = (mazes::maze(&mut rng, size, true), Vec::new());
        let radii = [0.0, 0.25 * size[0], 0.5 * size[0], f32::NAN];
        let bullets: Vec<Circle> =
            (0..2000).map(|index| Circle::new(place(&mut rng, &map), radii[index % 4])).collect();
        map.scan(&bullets, Mask::ALL, &mut hits);
        let wanted = bullets
            .iter()
            .enumerate()
            .filter_map(|(index, bullet)| Some((index, map.first_overlapping(bullet, Mask::ALL)?)));
        assert!(hits.iter().map(|(index, hit)| (*index, hit.wall)).eq(wanted) && hits.len() > 300);
    }
}

#[test]
fn a_seam_has_no_face_and_a_diagonal_join_no_gap() {
    let map = mazes::rows(16.0, &["..#.", "...#", "####"]);
    for motion in [[48.0, 6.0], [-48.0, 6.0]] {
        let from = Vec2::new(32.0, 32.0) - Vec2::from(motion) * 0.25;
        assert_eq!(
            map.ray(from, motion, Mask::ALL).map(|hit| (hit.time, hit.normal)),
            Some((0.25, Vec2::new(0.0, 1.0)))
        );
        let box_on_seam =
            Aabb::from_center(from - Vec2::new(1.0_f32.copysign(motion[0]), 1.0), [1.0, 1.0]);
        assert_eq!(map.cast(box_on_seam, motion, Mask::ALL).unwrap().normal, Vec2::new(0.0, 1.0));
    }
    assert!(!map.line_of_sight([40.0, 24.0], [56.0, 8.0], Mask::ALL));
    assert_eq!(map.ray([40.0, 24.0], [16.0, -16.0], Mask::ALL).unwrap().time, 0.5);
}

#[test]
fn huge_queries_skip_empty_chunks() {
    let mut rng = seeded(143);
    for size in [1.0, 16.0, 0.1] {
        let mut map = TileMap::new([size; 2]).unwrap();
        let cells: Vec<Cell> = (0..300)
            .map(|_| {
                map.cell_at(
                    random::point_within(&mut rng, 1.0) * random::any_scale(&mut rng, 1e2, 5e7),
                )
            })
            .collect();
        cells.iter().for_each(|&cell| map.set(cell, Tile::WALL).unwrap());
        let boxes: Vec<Aabb> = cells.iter().map(|&cell| map.cell_bounds(cell)).collect();
        for target in &boxes[..100] {
            let from = random::point_within(&mut rng, 50.0);
            let motion = (target.center() - from) * (1e9 / target.center().length());
            for shape in [Shape::from(Point::new(from)), Circle::new(from, 20.0).into()] {
                let first = boxes
                    .iter()
                    .filter_map(|other| Some(cast(&shape, motion, other, Vec2::ZERO)?.time))
                    .reduce(f32::min);
                let time = map.cast(&shape, motion, Mask::ALL).map(|hit| hit.time);
                assert!(
                    first.is_some() == time.is_some()
                        && first.zip(time).is_none_or(|(a, b)| (a - b).abs() <= 1e-6 * a),
                    "{shape:?} by {motion:?}"
                );
            }
        }
        let (all, mut found) = (Aabb::from_center(Vec2::ZERO, [f32::MAX; 2]), Vec::new());
        map.overlapping(all, Mask::ALL, &mut found).unwrap();
        assert_eq!(found.len(), cells.iter().collect::<std::collections::BTreeSet<_>>().len());
    }

    let (rock, slash) = (mazes::rows(16.0, &["."]), Segment::new([-1e6, 1e6], [1e6, -1e6]));
    assert_eq!(
        rock.first_overlapping(slash, Mask::ALL).unwrap().cell(),
        Some(Cell::new(62_499, -62_501))
    );
    assert_eq!(rock.cast(Circle::new(Vec2::ZERO, 1e9), [1e9, 0.0], Mask::ALL).unwrap().time, 0.0);
    for far in [1e16, f32::MAX] {
        let aside = Circle::new([far / 2.0; 2], far / 2.0);
        let hit = rock.ray([far, 8.0], [-far, 0.0], Mask::ALL).unwrap();
        assert_eq!(
            (hit.normal, hit.wall.cell()),
            (Vec2::new(-1.0, 0.0), Some(Cell::new(i32::MAX, 0)))
        );
        assert_eq!(hit.point, Vec2::new(34_359_738_368.0, 8.0));
        let time = rock.cast(aside, [-far / 2.0; 2], Mask::ALL).unwrap().time;
        assert!((time - (1.0 - std::f32::consts::FRAC_1_SQRT_2)).abs() < 1e-4, "{time}");
        assert!(!rock.line_of_sight([-far, far], [far, -far], Mask::ALL));
        assert!(rock.line_of_sight([-far, far], [far, far], Mask::ALL));
    }
    // Its cells end at ±2147.48.
    let mut fine = TileMap::new([1e-6; 2]).unwrap();
    fine.set_absent(Tile::WALL).unwrap();
    for x in [-3000.0, 3000.0_f32] {
        let mut body = kasuri::Mover::new(Circle::new(Vec2::ZERO, 1.0), [x, 0.0]).unwrap();
        let stop = body.slide(&fine, [-2.0 * x, 0.0]).position.x * x.signum();
        assert!((stop - 2148.4836).abs() < 1e-2, "{stop}");
        assert!(!fine.line_of_sight([x, 0.0], [0.0, 0.0], Mask::ALL));
    }
    assert!(
        rock.ray([f32::NAN, 0.0], [1.0, 0.0], Mask::ALL).is_none()
            && !rock.line_of_sight([8.0, 8.0], [f32::NAN, 8.0], Mask::ALL)
    );
}
