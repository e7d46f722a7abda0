//! The mover's quick moves and closed forms, against its general routine.

use std::collections::BTreeSet;

use kasuri::tiles::{Tile, TileMap, Wall};
use kasuri::{
    Aabb, Circle, Ellipse, Mask, Moved, Mover, Obstacles, Polygon, Segment, Shape, Touch, Vec2,
    World, inspect,
};
use rand::Rng;

use crate::mazes::{self, HALF, TILE_SIZES};
use crate::random::{self, seeded};
use crate::walks::{any_motion, body};

#[test]
fn the_quick_moves_are_just_those_of_the_general_routine() {
    let mut rng = seeded(133);
    for (round, size) in (0..36).flat_map(|round| TILE_SIZES.map(|size| (round, size))) {
        let [mut map, _] = mazes::maze(&mut rng, size, round % 4 != 0);
        if round >= 24 {
            // Pillars one tile apart, so that there is a gap wherever a body slides.
            for cell in mazes::cells(HALF) {
                map.set(cell, if cell.x & cell.y & 1 == 1 { Tile::WALL } else { Tile::EMPTY })
                    .unwrap();
            }
        }
        // Some tiles become free-standing boxes or colliders.
        let mut world = World::new();
        for cell in mazes::cells(HALF).filter(|_| round % 5 == 2) {
            if map.get(cell) == Tile::WALL && rng.random() {
                map.set(cell, Tile::EMPTY).unwrap();
                match rng.random() {
                    true => _ = map.add_wall(map.cell_bounds(cell), Tile::WALL).unwrap(),
                    false => _ = world.insert(map.cell_bounds(cell)).unwrap(),
                }
            }
        }
        let mut quick = Mover::new(
            body([0, 1, 2, 3, 4, 5, 6, 7, 10][round % 9], size, 1.0),
            random::lattice_point(&mut rng, 3) * size[0],
        )
        .unwrap();
        let (mut motion, mut near, mut was_on_slope) = (Vec2::ZERO, Vec::new(), false);
        for _ in 0..600 {
            motion = if rng.random_ratio(1, 12) { any_motion(&mut rng, size) } else { motion };
            let (before, mut general) = (quick.clone(), quick.clone());
            let slide = |mover: &mut Mover| mover.slide_among(&map, &world, motion, Mask::ALL);
            let moves = (slide(&mut quick), inspect::without_fast_moves(|| slide(&mut general)));
            // A tile that is reached only as the move ends may or may not be listed.
            let plain = |moved: &Moved| {
                let normals: BTreeSet<_> = moved
                    .touches()
                    .iter()
                    .map(|touch| touch.normal.to_array().map(f32::to_bits))
                    .collect();
                (moved.onward, normals)
            };
            let is_within = |some: &Moved, all: &Moved| {
                some.touches().iter().all(|own| {
                    all.touches().iter().any(|other| {
                        // The general routine finds the next box only when it has left the last one.
                        (own.obstacle, own.normal) == (other.obstacle, other.normal)
                            && (own.time + other.time > 0.0
                                || (own.point - other.point).length() <= 1e-4 * size[0])
                    })
                })
            };
            let error = (moves.0.position - moves.1.position).length()
                + (moves.0.left - moves.1.left).length();
            general.set_position(quick.position()).unwrap();
            let ulp = f32::EPSILON * (moves.0.position.length() + motion.length() + size[0]);
            if round % 9 < 2 {
                // Only boxes have a fast path among slopes, and only for a few tiles.
                let reach = motion.length().min(6.0 * size[0].max(size[1])) + size[0];
                let region = before.shape().bounds().grown(reach);
                map.overlapping(region, Mask::ALL, &mut near).unwrap();
                // That leaves out one-way tiles, and those whose shapes are elsewhere.
                let [low, high] = [region.min, region.max].map(|corner| map.cell_at(corner));
                let cells = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| [x, y]));
                was_on_slope |= { cells }.any(|cell| map.get(cell).number() > Tile::WALL.number());
            }
            let is_full = |wall: &Wall| wall.cell().is_some() && wall.tile() == Tile::WALL;
            was_on_slope |= !near.iter().all(is_full);
            if was_on_slope {
                let is_straight = |touch: &Touch| touch.normal.x * touch.normal.y == 0.0;
                was_on_slope = !matches!(moves.0.touches(), [only] if is_straight(only));
                assert_alike_among_slopes(&before, motion, moves, ulp);
                continue;
            }
            assert!(
                error <= 4.0 * ulp
                    && plain(&moves.0) == plain(&moves.1)
                    && (is_within(&moves.0, &moves.1) || is_within(&moves.1, &moves.0))
                    && quick == general,
                "{:?} by {motion:?} gave {moves:?}: {before:?}",
                before.shape()
            );
        }
    }
}

/// The general routine rounds at each turn, and takes a small step past each corner.
#[track_caller]
fn assert_alike_among_slopes(before: &Mover, motion: Vec2, moves: (Moved, Moved), ulp: f32) {
    let (quick, general) = moves;
    let error = (quick.position - general.position).length() + (quick.left - general.left).length();
    let has = |moved: &Moved, normal: Vec2| {
        moved.touches().iter().any(|touch| (touch.normal - normal).length() < 1e-6)
    };
    let is_within =
        |some: &Moved, all: &Moved| some.touches().iter().all(|touch| has(all, touch.normal));
    // Almost head-on, the body crawls along a slope, so one ULP at its end shifts much of the motion.
    let sine = |touch: &Touch| touch.normal.perp_dot(motion).abs() / motion.length();
    let slanted = quick.touches().iter().filter(|touch| touch.normal.x * touch.normal.y != 0.0);
    let crawl = slanted.map(sine).fold(0.1, f32::min).max(1e-3) / 0.1;
    assert!(
        error * crawl <= 128.0 * ulp
            && (is_within(&quick, &general)
                || is_within(&general, &quick)
                // At a vertex that holds the body, the general routine may name the box's own face.
                || quick.onward == Vec2::ZERO
                    && quick.touches().iter().any(|touch| has(&general, touch.normal)))
            && (quick.touches().is_empty() == general.touches().is_empty()
                || general.left.length() <= 128.0 * ulp),
        "{:?} by {motion:?} gave {moves:?}: {before:?}",
        before.shape()
    );
}

#[test]
fn a_box_slides_over_hills_as_the_general_routine_makes_it() {
    let (mut rng, mut steps) = (seeded(134), [0; 2]);
    for round in 0..24 {
        let (size, origin) =
            (TILE_SIZES[round % TILE_SIZES.len()][0], [0.0, -40.0, 900.0][round % 3]);
        let (mut points, mut y) = (Vec::new(), 0.0);
        for index in 0..[12_u8, 120][round % 2] {
            points.push(Vec2::new(origin + f32::from(index), y) * size);
            y += [0.0, 1.0, -1.0, rng.random_range(-1.5..1.5)][rng.random_range(0..6).min(3)];
        }
        let mut map = TileMap::new([size; 2]).unwrap();
        let (first, last) = (points[0], points[points.len() - 1]);
        let [start, depth] =
            [points[points.len() / 2] - Vec2::new(0.0, 3.0 * size), Vec2::new(0.0, 400.0 * size)];
        if round % 8 < 2 {
            for ends in points.windows(2) {
                map.add_wall(Segment::new(ends[0], ends[1]), Tile::WALL).unwrap();
            }
        } else {
            points.extend([last + depth, first + depth]);
            if rng.random() {
                points.reverse();
            }
            map.add_wall(Polygon::new(points).unwrap(), Tile::WALL).unwrap();
        }
        let half = Vec2::new(rng.random_range(0.1..0.8), rng.random_range(0.1..0.8)) * size;
        let mut quick = Mover::new(Aabb::from_center(Vec2::ZERO, half), start).unwrap();
        let mut motion = Vec2::ZERO;
        for frame in 0..600 {
            if frame % 20 == 0 {
                motion = Vec2::new(rng.random_range(-0.4..0.4), rng.random_range(0.0..0.4)) * size;
            }
            // Now and then the body is buried, or has fallen off the end.
            if frame % 100 == 99 {
                let sunk = Vec2::new(0.0, [0.0, 3.0, 4.0, 6.0][rng.random_range(0..4)] * size);
                quick.set_position(start + sunk).unwrap();
            }
            let (before, mut general, mut moves) = (quick.clone(), quick.clone(), Vec::new());
            steps[0] += inspect::steps_during(|| moves.push(quick.slide(&map, motion)));
            steps[1] += inspect::without_fast_moves(|| {
                inspect::steps_during(|| moves.push(general.slide(&map, motion)))
            });
            let ulp = f32::EPSILON * (before.position().length() + size);
            assert_alike_among_slopes(&before, motion, (moves[0], moves[1]), ulp);
            let inside = Obstacles::of_map(&map).first_penetrated(quick.shape());
            assert_eq!(inside.is_some(), moves[1].crushed, "{moves:?}: {before:?}");
        }
    }
    assert!(steps[0] < steps[1], "the fast path is not taken: {steps:?}");
}

#[test]
fn the_edges_that_a_mover_remembers_change_no_result() {
    let (mut rng, mut steps) = (seeded(135), [0; 2]);
    for round in 0..12 {
        let hill = |x: u8| Vec2::new(f32::from(x) * 16.0, rng.random_range(0.0..12.0));
        let mut points: Vec<Vec2> = (0..120).map(hill).collect();
        points.extend([Vec2::new(1904.0, 99.0), Vec2::new(-9.0, 99.0), Vec2::new(-9.0, -400.0)]);
        let (mut map, mut world) = (TileMap::new([16.0; 2]).unwrap(), World::new());
        map.add_wall(Polygon::new(points).unwrap(), Tile::WALL).unwrap();
        let (original, start) = (map.clone(), Vec2::new(900.0, -20.0));
        let mut mover = Mover::new(Aabb::from_center(Vec2::ZERO, [6.0; 2]), start).unwrap();
        let mut motion = Vec2::ZERO;
        for frame in 0..900 {
            if frame % 30 == 0 {
                motion = Vec2::new(rng.random_range(-2.0..2.0), rng.random_range(-0.5..2.0));
                let ahead = Aabb::from_center(mover.position() + motion * 6.0, [2.0; 2]);
                match rng.random_range(0..10) {
                    0 => map.set(map.cell_at(ahead.center()), Tile::WALL).unwrap(),
                    1 => _ = map.add_wall(ahead, Tile::WALL).unwrap(),
                    2 if round % 2 == 0 => _ = world.insert(ahead).unwrap(),
                    3 => mover.set_position(start + Vec2::new(0.0, 50.0)).unwrap(),
                    4 => mover.set_position(start).unwrap(),
                    5 | 6 => map = original.clone(),
                    _ => {}
                }
            }
            let mut fresh = Mover::new(mover.local_shape(), mover.position()).unwrap();
            fresh.set_last_blocked(mover.last_blocked()).unwrap();
            let mut moves = Vec::new();
            for (mover, steps) in [&mut mover, &mut fresh].into_iter().zip(&mut steps) {
                *steps += inspect::steps_during(|| {
                    moves.push(mover.slide_among(&map, &world, motion, Mask::ALL));
                });
            }
            assert_eq!((moves[0], &mover), (moves[1], &fresh));
        }
    }
    assert!(steps[0] < steps[1], "no edges are remembered: {steps:?}");
}

#[test]
fn the_closed_forms_agree_with_the_general_routine() {
    let (mut rng, mut ties) = (seeded(131), 0);
    for size in TILE_SIZES.into_iter().cycle().take(36) {
        let ([map, _], half) = (
            mazes::maze(&mut rng, size, true),
            Vec2::new(size[0], size[1]) * [0.25, 0.5][rng.random_range(0..2)],
        );
        let (aabb, radius) = (Aabb::from_center(Vec2::ZERO, half), 0.4 * size[0].min(size[1]));
        let twins: [Shape; 2] = match rng.random() {
            true => [aabb.into(), Polygon::new(aabb.corners()).unwrap().into()],
            false => [
                Circle::new(Vec2::ZERO, radius).into(),
                Ellipse::new(Vec2::ZERO, [radius; 2], 0.0).into(),
            ],
        };
        let mut quick = Mover::new(&twins[0], Vec2::ZERO).unwrap();
        for _ in 0..200 {
            let (from, motion) = (quick.position(), any_motion(&mut rng, size));
            let mut general = quick.clone();
            general.set_shape(&twins[1]).unwrap();
            let (own, other) = (quick.slide(&map, motion), general.slide(&map, motion));
            let error = (own.position - other.position).length();
            let is_off = error > 2e-5 * size[0] + 1e-5 * motion.length();
            // Rounding alone decides whether a box of a tile's size fits a gap, unless the sizes are exact.
            let is_tie = matches!(twins[0], Shape::Aabb(_))
                && half.x * 2.0 == size[0]
                && size[0].fract() != 0.0;
            ties += usize::from(is_off);
            assert!(
                !is_off || (is_tie && ties <= 2),
                "{:?} on {size:?} from {from:?} by {motion:?}: {own:?} and {other:?}",
                quick.shape()
            );
        }
    }
}
