//! Random runs over hills, steps and ledges.

use kasuri_game::tiles::{Corner, Tile, TileKind, TileMap};
use kasuri_game::{
    Body, Mask, Movement, Platformer, Polygon, Pose, Rotation, Segment, Shape, Space, Vec2,
};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::kit::*;
use crate::seed::seeded;

const WIDTH: i32 = 60;
/// The height of a step, in tiles.
const STEP: f32 = 0.25;

/// Ground of full tiles, 45° slopes, half-height slopes and steps, all of which can be walked.
fn tiled_hills(rng: &mut Pcg64, size: f32, is_y_up: bool) -> TileMap {
    let mut map = TileMap::new([size; 2]).unwrap();
    let block = |left: f32, right: f32| {
        let corners = [[0.0, 1.0], [0.0, 1.0 - left], [1.0, 1.0 - right], [1.0, 1.0]];
        let place = |[x, y]: [f32; 2]| Vec2::new(x, if is_y_up { 1.0 - y } else { y }) * size;
        TileKind::shapes([Polygon::new(corners.map(place)).unwrap()])
    };
    let rises = [
        vec![TileKind::half(if is_y_up { Corner::MaxXMinY } else { Corner::MaxXMaxY })],
        vec![block(0.0, 0.5), block(0.5, 1.0)],
        [1.0, 2.0, 3.0, 4.0].map(|it| block(it * STEP, it * STEP)).into(),
    ];
    let falls = [
        vec![TileKind::half(if is_y_up { Corner::MinXMinY } else { Corner::MinXMaxY })],
        vec![block(1.0, 0.5), block(0.5, 0.0)],
        [4.0, 3.0, 2.0, 1.0].map(|it| block(it * STEP, it * STEP)).into(),
    ];
    let mut define = |kinds: Vec<TileKind>| {
        kinds.into_iter().map(|it| map.define(it).unwrap()).collect::<Vec<_>>()
    };
    let (rises, falls, flat) = (rises.map(&mut define), falls.map(&mut define), vec![Tile::EMPTY]);
    let (mut x, mut y, mut last) = (-WIDTH / 2, 0, (0, 0));
    while x < WIDTH / 2 {
        let (change, kind) = (rng.random_range(-1..=1), rng.random_range(0..3));
        // A step beside a slope is higher for a body that reaches over both.
        let change = if last.0 != 0 && (kind == 2) != (last.1 == 2) { 0 } else { change };
        let (tiles, row) = match change {
            -1 => (&rises[kind], y - 1),
            1 => (&falls[kind], y),
            _ => (&flat, y - 1),
        };
        for &tile in tiles {
            let cell = |y: i32| [x, if is_y_up { -y } else { y }];
            map.set(cell(row), tile).unwrap();
            (row + 1..row + 4).for_each(|below| map.set(cell(below), Tile::WALL).unwrap());
            x += 1;
        }
        (y, last) = (y + change, (change, kind));
    }
    map
}

/// Ground of any slopes up to 45°, as one polygon or as segments.
fn free_hills(rng: &mut Pcg64, size: f32, is_polygon: bool) -> TileMap {
    let (mut map, mut points) =
        (TileMap::new([size; 2]).unwrap(), vec![Vec2::new(-0.5 * WIDTH as f32 * size, 0.0)]);
    while let Some(&last) = points.last().filter(|it| it.x < 0.5 * WIDTH as f32 * size) {
        points.push(
            last + Vec2::new(1.0, rng.random_range(-1.3..1.3_f32).clamp(-1.0, 1.0))
                * (size * rng.random_range(0.1..3.0)),
        );
    }
    let shapes: Vec<Shape> = match is_polygon {
        true => vec![
            Polygon::new(
                points.iter().copied().chain([1.0, -1.0].map(|x| Vec2::new(x * 40.0, 90.0) * size)),
            )
            .unwrap()
            .into(),
        ],
        false => points.windows(2).map(|it| Segment::new(it[0], it[1]).into()).collect(),
    };
    shapes.into_iter().for_each(|shape| _ = map.add_wall(shape, Tile::WALL).unwrap());
    map
}

#[test]
fn on_walkable_ground_the_speed_is_constant_and_the_body_neither_flies_nor_creeps() {
    let mut rng = seeded(21);
    for (trial, size) in (0..72).zip([1.0, 16.0].into_iter().cycle()) {
        let down = if trial / 6 % 4 == 1 { -1.0 } else { 1.0 };
        let map = match trial / 6 % 4 {
            0 | 1 => tiled_hills(&mut rng, size, down < 0.0),
            kind => free_hills(&mut rng, size, kind == 2),
        };
        let step = if trial / 6 % 4 < 2 || trial >= 48 { STEP * size } else { 0.0 };
        let (mut space, walker) = (Space::new(map), &walkers(0.4 * size)[trial / 2 % 3]);
        let hero = land(
            &mut space,
            walker,
            [0.0, -50.0 * size * down],
            Platformer::new([0.0, -down]).step_height(step),
        );
        let mut run = 0.0;
        for frame in 0..1500 {
            let from = space.position(hero).unwrap();
            if frame % 25 == 0 {
                let speed = [0.0, 0.04, 0.15, 0.15, 0.5, 2.0][rng.random_range(0..6)] * size;
                run = speed * rng.random_range(0.5..1.0) * if rng.random() { 1.0 } else { -1.0 };
            }
            run = if (from.x + run).abs() > 27.0 * size { -run } else { run };
            let moved = space
                .move_and_slide(hero, [run, rng.random_range(0.0..0.5) * size * down])
                .unwrap();
            let case = format!(
                "trial {trial}, frame {frame}: {walker:?} from {from:?} by {run} gave {moved:?}"
            );
            assert!(moved.is_on_floor() && !moved.is_on_wall(), "{case}");
            assert!((moved.position.x - from.x - run).abs() <= 1e-3 * run.abs(), "{case}");
            assert!(run != 0.0 || moved.position == from, "{case}");
            assert!(space.is_free(space.shape(hero).unwrap(), hero), "{case}");
            assert!(space.raycast(moved.position, [0.0, size * down], hero).is_some(), "{case}");
            assert!(
                space.line_of_sight(
                    moved.position,
                    [moved.position.x, -90.0 * size * down],
                    Mask::ALL
                ),
                "{case}"
            );
        }
    }
}

/// A half turn leaves these shapes as they are, but turns off the height field.
#[test]
fn the_height_field_agrees_with_the_general_controller() {
    let (mut rng, mut unlike, mut moves) = (seeded(22), Vec::new(), 0);
    for (trial, size) in (0..72).zip([1.0, 16.0].into_iter().cycle()) {
        let down = if trial / 6 % 4 == 1 { -1.0 } else { 1.0 };
        let mut map = match trial / 6 % 4 {
            3 => free_hills(&mut rng, size, false),
            _ => tiled_hills(&mut rng, size, down < 0.0),
        };
        let one_way = map.define(TileKind::full().one_way_towards([0.0, down])).unwrap();
        for _ in 0..40 {
            let above = Vec2::new(rng.random_range(-27.0..27.0), -90.0 * down) * size;
            let Some(ground) = map.ray(above, [0.0, 200.0 * size * down], Mask::ALL) else {
                continue;
            };
            let at = ground.point - Vec2::new(0.0, rng.random_range(0.0..1.5) * size * down);
            let [x, y] = [(); 2].map(|()| rng.random_range(0.05..0.6) * size);
            let shapes: [Shape; 4] = [
                rect(x, y).into(),
                diamond(x),
                Segment::new([-x, 0.0], [x, 0.0]).into(),
                Segment::new([-x, y], [x, 0.0]).into(),
            ];
            let (shape, is_one_way) = (&shapes[rng.random_range(0..4)], rng.random_ratio(1, 3));
            map.add_wall(shape.placed(Pose::at(at)), if is_one_way { one_way } else { Tile::WALL })
                .unwrap();
        }
        let settings =
            Platformer::new([0.0, -down]).step_height([0.0, STEP, 0.4][trial / 24] * size);
        let (mut space, mut velocity) = (Space::new(map), Vec2::ZERO);
        let hero = space
            .insert(Body::actor(&walkers(0.4 * size)[trial / 2 % 3]).platformer(settings))
            .unwrap();
        for frame in 0..1000 {
            if frame % 100 == 0 {
                space
                    .teleport(hero, Vec2::new(rng.random_range(-20.0..20.0), -40.0 * down) * size)
                    .unwrap();
                space.move_and_slide(hero, [0.0, 80.0 * size * down]).unwrap();
            }
            if frame % 20 == 0 {
                velocity.x = rng.random_range(-0.2..0.2) * size * f32::from(rng.random_ratio(5, 6));
            }
            let jumps = space.is_on_floor(hero) && rng.random_ratio(1, 30);
            velocity.y = if jumps { -0.3 * size * down } else { velocity.y + 0.02 * size * down };
            let (mut twin, from) = (space.clone(), at(&space, hero));
            twin.set_rotation(hero, Rotation::from_degrees(180.0)).unwrap();
            let (fast, general) = (
                space.move_and_slide(hero, velocity).unwrap(),
                twin.test_move(hero, velocity).unwrap(),
            );
            let flags = |it: &Movement| [it.is_on_floor(), it.onward.x == 0.0, it.is_on_ceiling()];
            // A move that ends within rounding of an edge or of the floor may go either way.
            let agrees =
                [[1.0, 1.0], [1.002, 1.002], [0.998, 0.998], [1.002, 0.998], [0.998, 1.002]]
                    .into_iter()
                    .any(|[x, y]| {
                        let near = twin.test_move(hero, [velocity.x * x, velocity.y * y]).unwrap();
                        (fast.position - near.position).length() <= 0.006 * size
                            && flags(&fast) == flags(&near)
                    });
            let case = || {
                format!(
                    "trial {trial}, frame {frame}: from {from:?} by {velocity:?} gave {fast:?} and {general:?}"
                )
            };
            assert!(fast.is_stuck || space.is_free(space.shape(hero).unwrap(), hero), "{}", case());
            // A move that meets a wall was not made on the height field, and the turned shape rounds differently.
            unlike.extend((!agrees && !fast.is_on_wall() && !fast.is_on_ceiling()).then(case));
            (velocity.y, moves) = (fast.onward.y, moves + 1);
        }
    }
    assert!(
        unlike.is_empty(),
        "{} of {moves}: {:#?}",
        unlike.len(),
        &unlike[..unlike.len().min(4)]
    );
}
