//! The mover's rules, case by case.

use kasuri::tiles::{Cell, Side, Tile, TileKind, TileMap, Wall};
use kasuri::{
    Aabb, Capsule, Circle, Collider, Filter, Layer, Mask, Mover, Obb, Obstacle, Point, Polygon,
    Response, Rotation, Segment, Shape, Vec2, World, shift_origin,
};

use crate::mazes::{FLYING, rows};

const ORIGIN: [f32; 2] = [0.0, 0.0];
const SHAFT: [&str; 4] = ["........", "####.###", "####.###", "####.###"];

fn square(half: f32) -> Shape {
    Aabb::from_center(ORIGIN, [half; 2]).into()
}

fn ball(radius: f32) -> Shape {
    Circle::new(ORIGIN, radius).into()
}

/// Where a body is after some frames.
fn after(map: &TileMap, mut mover: Mover, motion: [f32; 2], frames: usize) -> [f32; 2] {
    (0..frames).for_each(|_| _ = mover.slide(map, motion));
    mover.position().into()
}

fn at(shape: impl Into<Shape>, position: [f32; 2]) -> Mover {
    Mover::new(shape, position).unwrap()
}

#[test]
fn a_move_reports_what_is_left_and_every_wall_that_blocked_it() {
    let (map, mut hero) = (rows(16.0, &["....", "...."]), at(square(6.0), [14.0, 20.0]));
    let moved = hero.slide(&map, [4.0, 12.0]);
    assert_eq!(
        [moved.position, moved.left, moved.onward].map(Vec2::to_array),
        [[18.0, 26.0], [0.0, 6.0], [4.0, 0.0]]
    );
    let floor =
        |x: i32| (Obstacle::Wall(Wall::Cell(Cell::new(x, 2), Tile::WALL)), Vec2::new(0.0, 1.0));
    assert!(
        moved.touches().iter().map(|touch| (touch.obstacle, touch.normal)).eq([floor(0), floor(1)])
    );

    let moved = hero.slide(&map, [1000.0, 1.0]);
    assert_eq!(
        (moved.position, moved.onward, moved.touches().len()),
        (Vec2::new(58.0, 26.0), Vec2::ZERO, 5)
    );
    assert!(hero.slide(&map, [-3.0, 0.0]).touches().is_empty());
}

#[test]
fn it_can_stop_or_bounce() {
    let map = rows(16.0, &["....", "...."]);
    let moved = |response: Response, motion: [f32; 2]| {
        let mut hero = at(ball(4.0), [48.0, 16.0]);
        hero.set_response(response);
        let moved = hero.slide(&map, motion);
        [moved.position, moved.left, moved.onward].map(Vec2::to_array)
    };
    assert_eq!(moved(Response::Stop, [-8.0, 16.0]), [[42.0, 28.0], [-2.0, 4.0], [0.0, 0.0]]);
    assert_eq!(moved(Response::Bounce, [-8.0, 16.0]), [[40.0, 24.0], [0.0, 0.0], [-8.0, -16.0]]);
    assert_eq!(moved(Response::Bounce, [20.0, 20.0]), [[52.0, 20.0], [0.0, 0.0], [-20.0, -20.0]]);
    assert_eq!(moved(Response::Bounce, [0.0, 4800.0])[0], [48.0, 16.0]);
}

#[test]
fn diagonal_input_enters_a_shaft_of_its_own_width_wherever_a_position_fits() {
    let mut entered = 0;
    for size in [16.0, 24.0, 1.0, 0.1, 0.3, 0.7, 1.1, 33.3] {
        let (map, half) = (rows(size, &SHAFT), 0.5 * size);
        let offset = Aabb::from_center([3.0 * size, 0.0], [half, 0.25 * size]);
        let square = Aabb::from_center(ORIGIN, [half, 0.25 * size]);
        let bodies = [
            square.into(),
            ball(half),
            Polygon::new(square.corners()).unwrap().into(),
            offset.into(),
            Segment::new([-half, 0.0], [half, 0.0]).into(),
        ];
        for (shape, speed) in bodies
            .iter()
            .flat_map(|shape| [0.07, 0.25, 0.31, 50.0].map(|speed| (shape, speed * size)))
        {
            let (shaft, shift) = (map.cell_bounds([4, 1]), shape.bounds().center().x);
            let first = (0..40).fold(shaft.center().x - shift, |x, _| x.next_down());
            let fits =
                std::iter::successors(Some(first), |x| Some(x.next_up())).take(80).any(|x| {
                    let Aabb { min, max } = at(shape, [x, 0.0]).shape().bounds();
                    shaft.min.x <= min.x && max.x <= shaft.max.x
                });
            for (start, way) in [(1.0, 1.0), (7.0, -1.0)] {
                let [_, y] =
                    after(&map, at(shape, [start * size - shift, half]), [way * speed, speed], 300);
                assert_eq!(
                    y > 3.0 * size,
                    fits,
                    "{shape:?} in {size} at {speed} from {start} ended at {y}"
                );
                entered += usize::from(fits);
            }
        }
    }
    assert!(entered > 150, "only {entered}");
}

#[test]
fn the_seam_between_two_rotated_walls_stops_nothing() {
    let diamond = Polygon::new([[6.0, 0.0], [0.0, 6.0], [-6.0, 0.0], [0.0, -6.0]]).unwrap();
    for (degrees, hand) in
        (1..90_u8).flat_map(|degrees| [1.0, -1.0].map(|hand| (f32::from(degrees), hand)))
    {
        let (turn, middle) = (Rotation::from_degrees(degrees), Vec2::new(0.0, 100.0));
        let (along, down) =
            (turn.direction() * hand, Rotation::from_degrees(degrees + 90.0).direction());
        let mut map = TileMap::new([16.0; 2]).unwrap();
        [-20.0, 20.0].into_iter().for_each(|by| {
            _ = map.add_wall(Obb::new(middle + along * by, [20.0, 8.0], turn), Tile::WALL)
        });
        for shape in [square(6.0), diamond.clone().into()] {
            let start = middle - along * 20.0 - down * 17.0;
            let end =
                Vec2::from(after(&map, at(&shape, start.into()), (along + down * 2.0).into(), 40));
            assert!(
                ((end - start).dot(along) - 40.0).abs() < 0.01,
                "{shape:?} at {degrees} by {hand} ended at {end:?}"
            );
        }
    }
}

#[test]
fn a_diagonal_corridor_of_its_own_width_lets_a_body_through() {
    let mut map = rows(16.0, &[]);
    for at in -20..20 {
        map.set([at, at], Tile::from_number(5))
            .and(map.set([at, at - 1], Tile::from_number(3)))
            .unwrap();
    }
    let diamond = Polygon::new([[8.0, 0.0], [0.0, 8.0], [-8.0, 0.0], [0.0, -8.0]]).unwrap();
    for (motion, gain) in [([1.1, 1.1], 110.0), ([0.0, 1.1], 55.0), ([0.0, 2.0], 100.0)] {
        let [x, y] = after(&map, at(&diamond, [0.0, -8.0]), motion, 100);
        assert!(
            (x - gain).abs() < 0.01 && (y + 8.0 - gain).abs() < 0.01,
            "{motion:?} led to {x}, {y}"
        );
    }
}

#[test]
fn an_acute_corner_reports_both_walls() {
    let mut map = TileMap::new([16.0; 2]).unwrap();
    map.add_wall(Obb::new([-1.794_152, -7.796_218_4], [200.0, 8.0], 2.915_399_8), Tile::WALL)
        .unwrap();
    map.add_wall(Obb::new([6.847_374_4, 4.136_842_7], [200.0, 8.0], 2.114_262), Tile::WALL)
        .unwrap();
    let (start, motion) = ([-12.462_321, 9.024_799], Vec2::new(2.015_543, -1.459_589_2));
    let start = after(&map, at(ball(6.0), start), motion.into(), 3);
    let moved = at(ball(6.0), start).slide(&map, motion);
    assert!(moved.touches().len() == 2 && moved.position == start.into(), "{moved:?}");
}

#[test]
fn a_body_stays_on_its_platform_when_the_origin_shifts() {
    for (size, row) in [0.1, 0.3].into_iter().flat_map(|size| (17..60).map(move |row| (size, row)))
    {
        for shape in [square(0.375 * size), ball(0.375 * size), Point::new(ORIGIN).into()] {
            let mut map = TileMap::new([size; 2]).unwrap();
            let platform = map.define(TileKind::one_way(Side::MinY)).unwrap();
            (13..19).for_each(|x| map.set([x, row], platform).unwrap());
            let rest = after(
                &map,
                at(&shape, map.cell_bounds([16, row - 2]).center().into()),
                [0.0, 9.0],
                1,
            );
            let shifted = Vec2::from(rest) - shift_origin(&mut map, None, [1, row / 16]).unwrap();
            assert!(
                after(&map, at(&shape, shifted.into()), [0.0, 9.0], 1)[1] < shifted.y + 1e-4,
                "{shape:?} on row {row}"
            );
        }
    }
}

#[test]
fn a_body_one_step_too_wide_stays_out() {
    let map = rows(16.0, &["........", "####.###", "........"]);
    for shape in [Aabb::new([-8.0, -8.0], [8.0 + 1e-5, 8.0]).into(), ball(8.0_f32.next_up())] {
        for motion in [[0.0, 3.0], [0.0, 500.0], [0.5, 500.0]] {
            let mut hero = at(&shape, [72.0, 8.0]);
            hero.set_max_push(0.0).unwrap();
            hero.set_nudge(4.0).unwrap();
            assert!(after(&map, hero, motion, 20)[1] < 16.0, "{shape:?} by {motion:?}");
        }
    }
}

#[test]
fn a_round_body_ends_outside_a_wall_where_a_coordinate_is_almost_zero() {
    let capsule = |slant: f32| Shape::from(Capsule::new([0.0, -1.0], [slant, 1.0], 3.3));
    let wall = |from: f32, to: f32| Aabb::new([from, -30.0], [to, 30.0]);
    let walled = |walls: &[Aabb]| {
        let mut map = TileMap::new([8.0; 2]).unwrap();
        walls.iter().for_each(|&wall| _ = map.add_wall(wall, Tile::WALL).unwrap());
        map
    };
    for tiny in [1e-45, 1e-30, 1e-17, 1e-12] {
        for wall in [wall(-9.0, tiny), wall(tiny, tiny)] {
            for shape in [ball(3.3), capsule(0.0), capsule(1.0)] {
                for (x, motion) in [(3.3, 0.0), (3.3, -3.3), (9.0, -20.0)] {
                    let end = after(&walled(&[wall]), at(&shape, [x, 0.0]), [motion, 0.0], 1);
                    let is_flush = (3.3_f32.next_up()..3.30001).contains(&end[0]);
                    assert!(is_flush, "{shape:?} from {x} is at {end:?}, beside {tiny:e}");
                }
            }
        }
        let corridor = walled(&[wall(-9.0, -3.3), wall(3.3, 9.0)]);
        for shape in [ball(3.3), capsule(0.0)] {
            assert_eq!(after(&corridor, at(&shape, [tiny, 0.0]), [0.0, 5.0], 1), [0.0, 5.0]);
            assert_eq!(after(&corridor, at(&shape, ORIGIN), [-tiny, 5.0], 1), [0.0, 5.0]);
        }
    }
}

#[test]
fn at_an_exact_corner_the_direction_last_blocked_wins_and_otherwise_y() {
    let map = rows(16.0, &["....", "....", "..#.", "...."]);
    let mut hero = at(square(4.0), [28.0, 28.0]);
    assert_eq!(after(&map, hero.clone(), [3.0, 3.0], 1), [28.0, 31.0]);
    hero.set_position([28.0, 36.0]).unwrap();
    hero.slide(&map, [1.0, -8.0]);
    let hero: Mover = serde_json::from_str(&serde_json::to_string(&hero).unwrap()).unwrap();
    assert_eq!(after(&map, hero, [3.0, 3.0], 1), [31.0, 28.0]);
}

#[test]
fn a_nudge_takes_the_smaller_step_and_only_to_a_free_place() {
    let nudged = |rows_of_map: &[&str], x: f32, nudge: f32| {
        let mut hero = at(square(4.0), [x, 12.0]);
        hero.set_nudge(nudge).unwrap();
        after(&rows(16.0, rows_of_map), hero, [0.0, 4.0], 2)
    };
    let pillar = ["...", ".#.", "..."];
    assert_eq!(
        [23.0, 24.0, 25.0].map(|x| nudged(&pillar, x, 20.0)),
        [[12.0, 20.0], [36.0, 20.0], [36.0, 20.0]]
    );
    assert_eq!([2.9, 3.0].map(|nudge| nudged(&pillar, 15.0, nudge)), [[15.0, 12.0], [12.0, 20.0]]);
    assert_eq!(nudged(&["#..", ".#.", "..."], 20.0, 20.0), [36.0, 20.0]);
    assert_eq!(nudged(&["...", "##.", "..."], 15.0, 20.0), [15.0, 12.0]);
    assert_eq!(nudged(&["...", "##.", "..."], 15.0, 21.0), [36.0, 20.0]);
}

#[test]
fn a_one_way_face_blocks_only_from_outside_and_never_ejects() {
    let map = rows(16.0, &["....", "....", "^^^.", "...."]);
    let diamond = Polygon::new([[5.0, 0.0], [0.0, 5.0], [-5.0, 0.0], [0.0, -5.0]]).unwrap();
    for (shape, half) in [
        (square(5.0), 5.0),
        (ball(5.0), 5.0),
        (diamond.into(), 5.0),
        (Point::new(ORIGIN).into(), 0.0),
    ] {
        let rest = after(&map, at(&shape, [8.0, 10.0]), [1.0, 7.3], 30);
        assert!(
            rest[0] == 38.0 && (0.0..1e-5).contains(&(32.0 - half - rest[1])),
            "{shape:?} at {rest:?}"
        );
        assert_eq!(
            after(&map, at(&shape, [8.0, 50.0]), [1.0, -2.0], 20),
            [28.0, 10.0],
            "{shape:?}"
        );
        assert_eq!(after(&map, at(&shape, [8.0, 33.0]), [2.0, 0.0], 15), [38.0, 33.0], "{shape:?}");
        assert_eq!(after(&map, at(&shape, [8.0, 33.0]), [0.0, 1.0], 15), [8.0, 48.0], "{shape:?}");
        assert_eq!(
            after(&map, at(&shape, [8.0, 32.0 - half]), [0.0, 1.0], 15)[1].round(),
            32.0 - half,
            "{shape:?}"
        );
    }
    for (row, way) in [("<", [1.0, 0.0]), (">", [-1.0, 0.0]), ("^", [0.0, 1.0]), ("v", [0.0, -1.0])]
    {
        let (map, way) = (rows(16.0, &["...", &format!(".{row}."), "..."]), Vec2::from(way));
        let from = |side: f32| {
            after(
                &map,
                at(square(4.0), (way * (16.0 * side) + Vec2::new(24.0, 24.0)).into()),
                (way * (-32.0 * side)).into(),
                1,
            )
        };
        assert_eq!(
            [from(-1.0), from(1.0)],
            [-12.0, -16.0].map(|to| (way * to + Vec2::new(24.0, 24.0)).to_array())
        );
    }
}

#[test]
fn a_point_stops_flush_but_a_step_short_of_a_join_or_a_thin_wall() {
    let (mut map, dot) = (rows(16.0, &["..#.", "...#", "...#"]), Point::new(ORIGIN));
    assert_eq!(after(&map, at(dot, [8.0, 32.0]), [100.0, 0.0], 3), [48.0, 32.0]);
    assert_eq!(after(&map, at(dot, [48.0, 32.0]), [0.0, 3.0], 2), [48.0, 38.0]);
    assert_eq!(after(&map, at(dot, [48.0, 32.0]), [-5.0, 0.0], 1), [43.0, 32.0]);
    assert_eq!(after(&map, at(dot, [40.0, 40.0]), [-70.0, 70.0], 3), [0.0, 48.0]);
    // Along a full tile and on to the side of a half one, where `f32` is most precise.
    let mut edge = rows(0.1, &["#", "0", "#"]);
    (0..3).for_each(|y| edge.set([-1, y], Tile::EMPTY).unwrap());
    assert_eq!(after(&edge, at(dot, [-0.01, 0.01]), [0.01, 0.05], 9)[1], 0.1 * 3.0);
    let [x, y] = after(&map, at(dot, [40.0, 24.0]), [16.0, -16.0], 9);
    assert!(
        [[48.0, 16.0_f32.next_up()], [48.0_f32.next_down(), 16.0]].contains(&[x, y]),
        "{x}, {y}"
    );
    map.add_wall(Segment::new([20.0, 0.0], [20.0, 48.0]), Tile::WALL).unwrap();
    assert_eq!(after(&map, at(dot, [8.0, 8.0]), [7.0, 0.0], 9), [20.0_f32.next_down(), 8.0]);
}

#[test]
fn a_body_leaves_the_whole_wall_and_not_just_one_tile() {
    let map = rows(16.0, &["......", "######", "######", "######", "#####."]);
    let mut hero = at(square(4.0), [47.0, 34.0]);
    let moved = hero.slide(&map, [5.0, 0.0]);
    assert_eq!(
        (moved.crushed, moved.position, moved.left),
        (true, Vec2::new(47.0, 34.0), Vec2::new(5.0, 0.0))
    );
    // Its centre would have to cross a second row of tiles, however far it may be pushed.
    hero.set_max_push(99.0).unwrap();
    assert!(hero.slide(&map, [5.0, 0.0]).crushed);
    hero.set_position([47.0, 30.0]).unwrap();
    hero.set_max_push(17.9).unwrap();
    assert!(hero.slide(&map, [5.0, 0.0]).crushed);
    hero.set_max_push(18.0).unwrap();
    let moved = hero.slide(&map, [5.0, 0.0]);
    assert_eq!(
        (moved.crushed, moved.push, moved.position),
        (false, Vec2::new(0.0, -18.0), Vec2::new(52.0, 12.0))
    );
    assert_eq!(after(&map, at(square(8.0), [83.0, 66.0]), ORIGIN, 1), [88.0, 72.0]);

    let mut open = TileMap::new([16.0; 2]).unwrap();
    let corner =
        [[0.0, 0.0], [200.0, 0.0], [200.0, 100.0], [100.0, 100.0], [100.0, 200.0], [0.0, 200.0]];
    open.add_wall(Polygon::new(corner).unwrap(), Tile::WALL).unwrap();
    assert_eq!(after(&open, at(square(1.0), [94.0, 95.0]), ORIGIN, 1), [101.0, 101.0]);
}

#[test]
fn layers_and_colliders_choose_what_blocks() {
    let (mut map, mut world, doors) = (rows(16.0, &["......"]), World::new(), Layer::new::<2>());
    let pit = map.define(TileKind::full().blocks(Layer::default())).unwrap();
    map.set([2, 0], pit).unwrap();
    let door =
        world.insert(Collider::new(Obb::new([70.0, 8.0], [2.0, 8.0], 0.0)).layer(doors)).unwrap();
    let own = world.insert(Collider::new(ball(4.0)).position([8.0, 8.0])).unwrap();
    let (mut hero, others) = (at(ball(4.0), [8.0, 8.0]), Filter::new(Mask::ALL).except(own));
    assert_eq!(hero.slide_among(&map, &world, [99.0, 0.0], others).position.x, 28.0);
    hero.set_layers(FLYING);
    let moved = hero.slide_among(&map, &world, [99.0, 0.0], others);
    assert_eq!((moved.position.x, moved.touches()[0].obstacle), (64.0, Obstacle::Collider(door)));
    world.set_position(door, [-3.0, 0.0]).unwrap();
    assert_eq!(hero.slide_among(&map, &world, ORIGIN, doors).push, Vec2::new(-3.0, 0.0));
    assert_eq!(hero.slide(&map, [99.0, 0.0]).position.x, 92.0);
}

#[test]
fn vast_and_odd_motions_end() {
    let mut map = TileMap::new([1.0; 2]).unwrap();
    [[-2_000_000_000, 5], [900_000_000, 900_000_000], [3_000_000, 0]]
        .into_iter()
        .for_each(|cell| map.set(cell, Tile::WALL).unwrap());
    for shape in [
        square(0.4),
        ball(0.4),
        Obb::new(ORIGIN, [0.2, 0.3], 1.0).into(),
        Point::new(ORIGIN).into(),
    ] {
        assert_eq!(after(&map, at(&shape, [0.5, 0.5]), [-1e9, 1e9], 1), [-1e9, 1e9]);
        assert!(
            (2_999_999.0..=3e6).contains(&after(&map, at(&shape, [0.5, 0.5]), [1e9, 0.0], 1)[0]),
            "{shape:?}"
        );
        for odd in [f32::NAN, f32::INFINITY, f32::MAX, 1e-45] {
            assert_eq!(after(&map, at(&shape, [0.5, 0.5]), [odd, odd], 2), [0.5, 0.5]);
        }
        assert_eq!(
            after(&rows(1.0, &["..", ".."]), at(&shape, [0.5, 0.5]), [1e30, 1e29], 1)
                .map(f32::round),
            [2.0; 2]
        );
    }
    let mut giant = at(ball(1e9), ORIGIN);
    giant.set_max_push(1e9).unwrap();
    assert!(giant.slide(&rows(1.0, &["."]), [1.0, 0.0]).crushed);
}

#[test]
fn bad_movers_are_refused_with_their_cause() {
    let arrow = Polygon::new([[0.0, 0.0], [8.0, 4.0], [0.0, 8.0], [3.0, 4.0]]).unwrap();
    let mut hero = at(ball(1.0), ORIGIN);
    let errors = [
        Mover::new(arrow, ORIGIN).map(drop),
        hero.set_shape(ball(-1.0)),
        hero.set_position([f32::NAN, 0.0]),
        hero.set_rotation(f32::INFINITY),
        hero.set_nudge(-1.0),
    ];
    let causes = [
        "a mover's shape must be convex",
        "radius is -1",
        "position x is NaN",
        "angle is NaN",
        "nudge is -1",
    ];
    for (error, cause) in errors.into_iter().zip(causes) {
        assert!(error.as_ref().unwrap_err().to_string().starts_with(cause), "{error:?}");
    }
    assert_eq!(hero, at(ball(1.0), ORIGIN));
}

#[test]
fn a_mover_stored_in_version_1_opens_whole() {
    const STORED: &str = include_str!("../stored/mover-1.json");
    let hero: Mover = serde_json::from_str(STORED).unwrap();
    assert_eq!(serde_json::to_string(&hero).unwrap(), STORED.trim_end());
    assert_eq!(hero.shape(), Circle::new([10.0, 21.0], 4.0).into());
}

#[test]
fn a_point_just_inside_a_one_way_face_is_not_lifted_through_other_walls() {
    let join = rows(1.0, &["v#", "#."]);
    let mut point = Mover::new(Point::new(Vec2::ZERO), [1.0, 1.0_f32.next_down()]).unwrap();
    let end = point.slide(&join, [0.0, 0.125]).position;
    assert!(end.x <= 1.0 && end.y <= 1.0, "{end:?}");

    let back_to_back = rows(1.0, &["><"]);
    point.set_position([1.0_f32.next_up(), 0.5]).unwrap();
    assert_eq!(point.slide(&back_to_back, [0.25, 0.0]).position.y, 0.5);
    assert!(point.position().x > 1.0, "{:?}", point.position());
}

#[test]
fn a_circle_of_any_small_radius_ends_outside_a_box() {
    let mut map = TileMap::new([16.0; 2]).unwrap();
    map.set([0, 2], Tile::WALL).unwrap();
    for radius in [1e-20, 1e-33, 1e-45] {
        let mut speck = Mover::new(Circle::new([0.0; 2], radius), [8.0, 8.0]).unwrap();
        assert_eq!(speck.slide(&map, [0.0, 99.0]).position.y, 32.0_f32.next_down());
    }
}
