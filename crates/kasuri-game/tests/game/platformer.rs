//! The controller's rules, one at a time.

use kasuri_game::tiles::TileKind;
use kasuri_game::{Aabb, Body, Platformer, Polygon, Pose, Rotation, Segment, Vec2};

use crate::kit::*;

fn ramp(degrees: f32) -> Polygon {
    let direction = Rotation::from_degrees(-degrees).direction() * 200.0;
    Polygon::new([Vec2::ZERO, direction, Vec2::new(direction.x, 0.0)]).unwrap()
}

#[test]
fn it_tells_floor_wall_and_ceiling_and_takes_the_blocked_part_from_the_motion() {
    for walker in walkers(6.0) {
        let mut space = space_of(16.0, &["####", "   #", "   #", "####"]);
        let hero = land(&mut space, &walker, [20.0, 30.0], Platformer::new(UP));
        assert_eq!((space.floor_normal(hero), space.floor_body(hero)), (Some(UP.into()), None));
        let flags = |it: kasuri_game::Movement| {
            ([it.is_on_floor(), it.is_on_wall(), it.is_on_ceiling()], it.onward.to_array())
        };
        assert_eq!(
            flags(space.move_and_slide(hero, [2.0, 3.0]).unwrap()),
            ([true, false, false], [2.0, 0.0])
        );
        assert_eq!(
            flags(space.move_and_slide(hero, [50.0, 3.0]).unwrap()),
            ([true, true, false], [0.0, 0.0])
        );
        assert_eq!(
            flags(space.move_and_slide(hero, [2.0, -3.0]).unwrap()),
            ([false, true, false], [0.0, -3.0])
        );
        assert_eq!(
            flags(space.move_and_slide(hero, [-2.0, -50.0]).unwrap()),
            ([false, false, true], [-2.0, 0.0])
        );
        assert_eq!(at(&space, hero), [46.0 - walker.bounds().max.x, 22.0]);
        assert!(!space.is_on_floor(hero));
    }
}

#[test]
fn a_steep_slope_cannot_be_climbed_and_lets_a_body_slide_down() {
    for (walker, degrees) in
        walkers(6.0).iter().flat_map(|it| [47.0, 60.0, 85.0].map(|angle| (it, angle)))
    {
        let mut space = flat();
        add_wall(&mut space, ramp(degrees));
        let hero = land(&mut space, walker, [-30.0, -20.0], Platformer::new(UP).step_height(4.0));
        for frame in 0..60 {
            let moved = space.move_and_slide(hero, [2.3, 0.1]).unwrap();
            assert!(
                moved.is_on_floor()
                    && moved.position.y > -6.001
                    && (frame < 15 || moved.is_on_wall()),
                "{degrees} {moved:?}"
            );
        }
        space.move_and_slide(hero, [0.0, -40.0]).unwrap();
        let mut height = at(&space, hero)[1];
        for _ in 0..200 {
            let moved = space.move_and_slide(hero, [9.0, 1.0]).unwrap();
            assert!(
                moved.position.y >= height - 1e-3
                    && moved.is_on_floor() == (moved.position.y > -6.001),
                "{degrees} {moved:?}"
            );
            height = moved.position.y;
        }
        assert!(space.is_on_floor(hero));
        space
            .set_platformer(hero, Some(Platformer::new(UP).max_slope(degrees.to_radians())))
            .unwrap();
        assert!(space.move_and_slide(hero, [5.0, 1.0]).unwrap().position.y < -10.0);
    }
}

#[test]
fn it_can_jump_out_of_a_steep_valley() {
    for walker in walkers(6.0) {
        let mut space = space_of(16.0, &[]);
        [-20.0, 30.0]
            .into_iter()
            .for_each(|x| add_wall(&mut space, Segment::new([0.0, 0.0], [x, -60.0])));
        let hero = land(&mut space, walker, [3.0, -70.0], Platformer::new(UP));
        let rest = at(&space, hero);
        assert!((0..9).all(|_| space.move_and_slide(hero, [0.0, 0.3]).unwrap().is_on_floor()));
        assert_eq!(at(&space, hero), rest);
    }
}

#[test]
fn it_takes_steps_up_to_their_height_at_any_speed_and_no_higher() {
    for (walker, limit) in
        walkers(6.0).iter().flat_map(|it| [2.0, 4.3, 8.0].map(|limit| (it, limit)))
    {
        for (speed, extra) in
            [0.1, 1.7, 25.0].into_iter().flat_map(|it| [0.0, 0.05].map(|extra| (it, extra)))
        {
            let mut space = flat();
            add_wall(&mut space, Aabb::new([0.0, -limit - extra], [400.0, 0.0]));
            let hero =
                land(&mut space, walker, [-10.0, -20.0], Platformer::new(UP).step_height(limit));
            for _ in 0..(25.0 / speed) as u32 {
                assert!(space.move_and_slide(hero, [speed, 0.2]).unwrap().is_on_floor());
            }
            let [x, y] = at(&space, hero);
            // A round body walks up a corner that is low enough to count as a slope.
            let is_up = extra == 0.0 || limit < 0.3 * walker.bounds().max.x;
            assert!(
                if is_up {
                    x > 13.0 && (y + 6.0 + limit).abs() < 0.06
                } else {
                    x < 0.0 && y > -6.001
                },
                "{walker:?} {limit} {speed} {extra}: {x} {y}"
            );
        }
    }
}

#[test]
fn it_falls_off_a_ledge_unless_that_is_within_the_snap_distance() {
    for (snap, stays) in [(0.0, false), (16.0, true)] {
        let mut space = space_of(16.0, &["", "#", "###"]);
        let hero =
            land(&mut space, rect(4.0, 4.0), [8.0, 0.0], Platformer::new(UP).snap_distance(snap));
        assert_eq!(
            (0..15).all(|_| space.move_and_slide(hero, [1.0, 0.1]).unwrap().is_on_floor()),
            stays
        );
    }
}

#[test]
fn it_jumps_through_one_way_floors_and_drops_through_one_at_a_time() {
    for walker in walkers(6.0) {
        let mut space = space_of(16.0, &["", "--", "--", "##"]);
        let one_way = space.walls_mut().define(TileKind::full().one_way_towards(DOWN)).unwrap();
        space.walls_mut().add_wall(Segment::new([0.0, -10.0], [32.0, -30.0]), one_way).unwrap();
        let lift = space
            .insert(Body::solid(rect(20.0, 1.0)).position([16.0, -200.0]).one_way_towards(DOWN))
            .unwrap();
        let hero = land(&mut space, walker, [16.0, 40.0], Platformer::new(UP));
        assert_eq!(space.move_and_slide(hero, [0.0, -300.0]).unwrap().position.y, -258.0);
        space.move_and_slide(hero, [0.0, 60.0]).unwrap();
        assert_eq!(space.floor_body(hero), Some(lift));
        let mut floors = Vec::new();
        while space.drop_through(hero).unwrap() {
            // At first, the lift goes down faster than the hero falls.
            let landing = (0..99).find(|&frame| {
                space.move_solid(lift, [0.0, if floors.is_empty() { 3.0 } else { 0.0 }]).unwrap();
                space.move_and_slide(hero, [0.0, 0.5 * frame as f32]).unwrap().is_on_floor()
            });
            floors.extend(landing.map(|_| at(&space, hero)[1]));
        }
        assert!(
            floors[0] < -20.0 && floors[0] > -32.0 && floors[1..] == [10.0, 26.0, 42.0],
            "{floors:?}"
        );
    }
}

#[test]
fn corner_correction_passes_a_ceiling_and_never_moves_a_landing() {
    for walker in walkers(6.0) {
        let half = walker.bounds().max.x;
        for (overlap, side) in
            [0.5, 2.0, 2.5].into_iter().flat_map(|it| [-1.0, 1.0].map(|side| (it, side)))
        {
            let mut space = space_of(16.0, &[]);
            add_wall(&mut space, rect(16.0, 8.0));
            let x = side * (16.0 + half - overlap);
            let settings = Platformer::new(UP).corner_correction(2.0).step_height(6.0);
            let hero = space
                .insert(Body::actor(&walker).position([x, 20.0]).platformer(settings))
                .unwrap();
            let moves: Vec<_> =
                (0..12).map(|_| space.move_and_slide(hero, [0.0, -3.0]).unwrap()).collect();
            if overlap <= 2.0 {
                assert!(moves.iter().all(|it| it.onward.y == -3.0), "{walker:?} {overlap}");
                assert!(
                    (moves[11].position - Vec2::new(side * (16.0 + half), -16.0)).length() < 1e-3,
                    "{moves:?}"
                );
            } else {
                assert!(moves.iter().any(|it| it.is_on_ceiling()), "{walker:?}");
            }
            space.teleport(hero, [x, -30.0]).unwrap();
            let moved = space.move_and_slide(hero, [0.0, 40.0]).unwrap();
            assert!(
                moved.is_on_floor() && (moved.position.x - x).abs() < 1e-4,
                "{walker:?} {overlap} {moved:?}"
            );
        }
    }
}

#[test]
fn any_direction_can_be_up() {
    for degrees in [90.0, 180.0, 33.0, -121.0] {
        let turn = Pose::new(Vec2::ZERO, Rotation::from_degrees(degrees));
        let mut space = space_of(16.0, &[]);
        add_wall(&mut space, Segment::new([-99.0, 0.0], [99.0, 0.0]).placed(turn));
        add_wall(&mut space, Aabb::new([-20.0, -3.0], [20.0, 0.0]).placed(turn));
        add_wall(&mut space, ramp(30.0).placed(turn));
        let hero = land(
            &mut space,
            ball(5.0),
            turn.apply([-50.0, -20.0]).into(),
            Platformer::new(turn.apply(UP)).step_height(3.0),
        );
        for run in [1.0; 100].into_iter().chain([0.0; 50]) {
            assert!(
                space.move_and_slide(hero, turn.apply([run, 0.4])).unwrap().is_on_floor(),
                "{degrees}"
            );
        }
        assert!((turn.inverse().apply(at(&space, hero)).x - 50.0).abs() < 0.01, "{degrees}");
    }
}

#[test]
fn corner_correction_works_against_the_run() {
    for (walker, run) in walkers(6.0).iter().flat_map(|it| [-0.02, -0.4, -1.0].map(|run| (it, run)))
    {
        let mut space = space_of(16.0, &["#"]);
        let body = Body::actor(walker).position([15.5 + walker.bounds().max.x, 23.0]);
        let hero =
            space.insert(body.platformer(Platformer::new(UP).corner_correction(4.0))).unwrap();
        assert!(
            (0..4).all(|_| !space.move_and_slide(hero, [run, -4.0]).unwrap().is_on_ceiling()),
            "{walker:?} {run}"
        );
        assert!(at(&space, hero)[1] < 8.0);
    }
}

#[test]
fn it_drops_through_a_slope_that_it_runs_down() {
    for (walker, run) in walkers(6.0).iter().flat_map(|it| [-2.5, -1.0, 1.0].map(|run| (it, run))) {
        let mut space = flat();
        let one_way = space.walls_mut().define(TileKind::full().one_way_towards(DOWN)).unwrap();
        space.walls_mut().add_wall(Segment::new([-200.0, 0.0], [0.0, -200.0]), one_way).unwrap();
        let hero = land(&mut space, walker, [-30.0, -300.0], Platformer::new(UP));
        assert!(space.drop_through(hero).unwrap());
        let mut fall = 0.0;
        for _ in 0..45 {
            fall = space.move_and_slide(hero, [run, fall + 0.25]).unwrap().onward.y;
        }
        assert_eq!(at(&space, hero)[1], -6.0, "{walker:?} {run}");
    }
}

#[test]
fn it_climbs_and_descends_stairs_with_short_treads() {
    for (walker, tread) in
        walkers(5.0).iter().flat_map(|it| [4.0, 5.5, 8.0].map(|tread| (it, tread)))
    {
        for speed in [0.17, 1.0, 1.56, 4.0] {
            let mut space = flat();
            for stair in [0.0, 1.0, 2.0, 3.0, 4.0, 5.0] {
                add_wall(
                    &mut space,
                    Aabb::new([stair * tread, -4.0 * stair - 4.0], [99.0, -4.0 * stair]),
                );
            }
            let hero = land(&mut space, walker, [-8.0, -9.0], Platformer::new(UP).step_height(4.0));
            for (run, height) in [(speed, -29.0), (-speed, -5.0)] {
                for _ in 0..(60.0 / speed) as u32 {
                    let moved = space.move_and_slide(hero, [run, 0.2]).unwrap();
                    assert!(
                        moved.is_on_floor() && !moved.is_on_wall(),
                        "{walker:?} {tread} {run} {moved:?}"
                    );
                }
                assert!((at(&space, hero)[1] - height).abs() < 0.05);
            }
        }
    }
}

#[test]
fn it_can_stand_up_only_where_there_is_room() {
    let (mut space, [low, tall]) = (
        space_of(16.0, &["#", "", "###"]),
        [-16.0, -20.0].map(|top| Aabb::new([-4.0, top], [4.0, 0.0])),
    );
    let hero = land(&mut space, low, [8.0, 32.0], Platformer::new(UP));
    assert_eq!([low, tall].map(|it| space.has_room_for(hero, it)), [true, false]);
    space.move_and_slide(hero, [12.0, 0.0]).unwrap();
    assert!(space.has_room_for(hero, tall));
    space.set_shape(hero, tall).unwrap();
    assert_eq!(space.move_and_slide(hero, [-12.0, 0.0]).unwrap().position, Vec2::new(20.0, 32.0));
}

#[test]
fn a_landing_on_a_slope_does_not_slide_down_to_a_seam() {
    for shape in walkers(5.0).into_iter().chain([diamond(5.0)]) {
        let mut space = space_of(16.0, &["   /", "  /#", " /##", "/###"]);
        let hero = land(&mut space, shape, [45.0, -40.0], Platformer::new(UP));
        assert!((at(&space, hero)[0] - 45.0).abs() < 1e-2, "{:?}", at(&space, hero));
    }
}

#[test]
fn a_body_that_is_smaller_than_rounding_stays_out_of_the_floor() {
    let mut space = space_of(16.0, &["   ", "   ", "###"]);
    for radius in [1e-20, 1e-33, 1e-45] {
        let speck = land(&mut space, ball(radius), [8.0, 8.0], Platformer::new(UP));
        space.move_and_slide(speck, [9.0, 9.0]).unwrap();
        assert!(space.is_free(space.shape(speck).unwrap(), speck), "{radius}");
        space.remove(speck);
    }
}
