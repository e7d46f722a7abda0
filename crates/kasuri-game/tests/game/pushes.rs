//! Moving solids, crushes, riders and crates.

use kasuri_game::tiles::{Corner, Tile, TileKind};
use kasuri_game::{
    Aabb, Body, Mask, Obstacle, Platformer, Polygon, Rotation, Segment, Shape, Vec2, distance,
    penetrates,
};
use rand::Rng;

use crate::kit::*;
use crate::seed::seeded;

#[test]
fn a_thin_solid_pushes_an_actor_ahead_of_it_at_any_speed() {
    let mut rng = seeded(11);
    for trial in 0..600 {
        let (mut space, angle) =
            (space_of(16.0, &[]), if trial % 2 == 0 { 0.0 } else { rng.random_range(0.0..6.3) });
        let (rotation, speed) = (
            Rotation::from_radians(angle),
            10.0_f32 * rng.random_range(1.0..30.0_f32) * rng.random_range(1.0..30.0),
        );
        let (ahead, blade) =
            (rotation.direction(), Body::solid(Segment::new([0.0, -30.0], [0.0, 30.0])));
        let blade = if trial % 5 == 0 { blade.one_way_towards([-1.0, 0.0]) } else { blade };
        let blade = space.insert(blade.rotation(rotation)).unwrap();
        let hero =
            space.insert(Body::actor(&walkers(5.0)[trial % 3]).position(ahead * 9.0)).unwrap();
        for _ in 0..5 {
            let moved = space.move_solid(blade, ahead * speed).unwrap();
            let (offset, [a, b]) = (
                space.position(hero).unwrap() - moved.position,
                [hero, blade].map(|it| space.shape(it).unwrap()),
            );
            assert!(
                moved.left == Vec2::ZERO
                    && offset.dot(ahead) > 2.0
                    && offset.perp_dot(ahead).abs() < 0.5,
                "{trial}: {offset:?}"
            );
            assert!(
                !penetrates(&a, &b)
                    && distance(a, b).distance < 1e-5 * moved.position.length().max(99.0),
                "{trial}"
            );
            assert_eq!(step(&mut space).pairs.len(), 1);
        }
    }
}

#[test]
fn a_crusher_stops_reports_and_squirts_nothing() {
    let shapes: [Shape; 3] = [rect(20.0, 4.0).into(), ball(20.0).into(), diamond(20.0)];
    for (shape, walker) in shapes.iter().flat_map(|it| walkers(6.0).map(|walker| (it, walker))) {
        for (x, speed) in
            [0.0, 3.0, 15.0, 21.5].into_iter().flat_map(|x| [0.7, 500.0].map(|it| (x, it)))
        {
            let mut space = flat();
            let press = space.insert(Body::solid(shape).position([0.0, -60.0])).unwrap();
            let hero = space.insert(Body::actor(&walker).position([x, -9.0]).user(5)).unwrap();
            let crush = (0..200)
                .find_map(|_| space.move_solid(press, [0.0, speed]).unwrap().crushed)
                .unwrap();
            let case = format!("{shape:?} on {walker:?} at {x} by {speed}");
            assert!(
                (crush.body, crush.user, crush.solid) == (hero, 5, press)
                    && crush.against.wall().is_some(),
                "{case}"
            );
            assert!(
                (Vec2::new(x, -6.0) - space.position(hero).unwrap()).length() < 1e-3,
                "{case}: {:?}",
                at(&space, hero)
            );
            let [a, b] = [hero, press].map(|it| space.shape(it).unwrap());
            assert!(!penetrates(&a, &b) && distance(a, b).distance < 1e-2, "{case}");
            assert_eq!(step(&mut space).crushed, [crush]);
            assert!(!space.move_and_slide(hero, [50.0, 0.0]).unwrap().is_stuck);
        }
    }
}

#[test]
fn a_body_that_just_fits_is_not_crushed_and_a_one_way_solid_crushes_nothing() {
    let mut space = space_of(16.0, &["#"]);
    let hero = space.insert(Body::actor(rect(4.0, 4.0)).position([30.0, 8.0])).unwrap();
    let piston = space.insert(Body::solid(rect(2.0, 4.0)).position([47.0, 8.0])).unwrap();
    assert_eq!(space.move_solid_to(piston, [26.0, 8.0]).unwrap().crushed, None);
    assert_eq!([hero, piston].map(|it| at(&space, it)[0]), [20.0, 26.0]);
    let moved = space.move_solid(piston, [-1e-4, 0.0]).unwrap();
    assert_eq!((moved.position.x, moved.crushed.map(|it| it.body)), (26.0, Some(hero)));

    space.set_one_way(piston, Some(Vec2::new(1.0, 0.0))).unwrap();
    let moved = space.move_solid(piston, [-20.0, 0.0]).unwrap();
    assert_eq!((moved.position.x, moved.crushed, at(&space, hero)), (6.0, None, [20.0, 8.0]));
}

#[test]
fn a_solid_pushes_a_chain_and_moves_no_body_further_than_the_crush_allows() {
    let mut space = space_of(16.0, &["          #"]);
    let piston = space.insert(Body::solid(rect(2.0, 40.0))).unwrap();
    let crates = [20.0, 45.0]
        .map(|x| space.insert(Body::pushable(rect(8.0, 8.0)).position([x, 8.0])).unwrap());
    let [hero, other] = [[70.0, 8.0], [10.0, -20.0]]
        .map(|it| space.insert(Body::actor(ball(4.0)).position(it)).unwrap());
    let xs = |space: &kasuri_game::Space| {
        [piston, crates[0], crates[1], hero, other].map(|it| at(space, it)[0])
    };
    space.move_solid(piston, [60.0, 0.0]).unwrap();
    assert_eq!(xs(&space), [60.0, 70.0, 86.0, 98.0, 66.0]);
    assert_eq!(space.move_solid(piston, [900.0, 0.0]).unwrap().crushed.unwrap().body, hero);
    assert!(
        xs(&space)
            .iter()
            .zip([118.0, 128.0, 144.0, 156.0, 124.0])
            .all(|(x, due)| (x - due).abs() < 1e-2),
        "{:?}",
        xs(&space)
    );
    let against: Vec<_> =
        step(&mut space).crushed.iter().map(|it| (it.body, it.against.handle())).collect();
    assert_eq!(against, [(crates[0], Some(crates[1])), (crates[1], Some(hero)), (hero, None)]);
}

#[test]
fn a_piston_pushes_an_actor_up_a_ramp() {
    for walker in walkers(6.0) {
        let mut space = space_of(16.0, &["      /", "     /#", "    /##", "#######"]);
        let piston = space.insert(Body::solid(rect(2.0, 90.0))).unwrap();
        let hero = space.insert(Body::actor(walker).position([30.0, 42.0])).unwrap();
        for _ in 0..30 {
            assert_eq!(space.move_solid(piston, [3.0, 0.0]).unwrap().crushed, None);
        }
        assert!(at(&space, hero)[1] < 16.0 && space.is_free(space.shape(hero).unwrap(), hero));
    }
}

#[test]
fn actors_push_crates_in_chains_up_to_a_wall_or_an_actor() {
    let mut space = space_of(16.0, &["                    #"]);
    let hero = space.insert(Body::actor(ball(6.0)).position([0.0, 8.0])).unwrap();
    let crates: Vec<_> = (1..=10)
        .map(|it| {
            space.insert(Body::pushable(rect(8.0, 8.0)).position([20.0 * it as f32, 8.0])).unwrap()
        })
        .collect();
    let moved = space.move_and_slide(hero, [100.0, 0.0]).unwrap();
    assert_eq!(
        (moved.position.x, moved.left, at(&space, crates[9])),
        (100.0, Vec2::ZERO, [258.0, 8.0])
    );
    assert_eq!(step(&mut space).pairs.len(), 10);

    let guard = space.insert(Body::actor(ball(4.0)).position([280.0, 8.0])).unwrap();
    assert_eq!(space.move_and_slide(hero, [100.0, 0.0]).unwrap().position.x, 110.0);
    space.remove(guard);
    space.set_pushes(hero, false).unwrap();
    assert_eq!(space.move_and_slide(hero, [100.0, 0.0]).unwrap().position.x, 110.0);
    space.set_pushes(hero, true).unwrap();
    let moved = space.move_and_slide(hero, [100.0, 0.0]).unwrap();
    assert_eq!(
        (moved.position.x, moved.touches()[0].obstacle),
        (154.0, Obstacle::Collider(crates[0]))
    );
}

#[test]
fn a_platformer_pushes_a_crate_over_a_hill_with_a_rider_on_it() {
    let mut space = space_of(16.0, &["", "", "      /##\\", "####################"]);
    let settings = Platformer::new(UP);
    let crate_ = space
        .insert(Body::pushable(rect(6.0, 6.0)).position([40.0, 42.0]).platformer(settings))
        .unwrap();
    let [hero, cat] = [(20.0, [5.0, 8.0]), (40.0, [2.0, 2.0])]
        .map(|(x, half)| land(&mut space, rect(half[0], half[1]), [x, 0.0], settings));
    for _ in 0..120 {
        for (body, run) in [(hero, 1.5), (crate_, 0.0), (cat, 0.0)] {
            space.move_and_slide(body, [run, 2.0]).unwrap();
        }
    }
    let [hero, crate_, cat] = [hero, crate_, cat].map(|it| space.position(it).unwrap());
    assert!((hero - Vec2::new(200.0, 40.0)).length() < 0.1, "{hero:?}");
    assert!(
        (crate_ - Vec2::new(211.0, 42.0)).length() < 0.1
            && (cat - crate_ - Vec2::new(0.0, -8.0)).length() < 0.1,
        "{crate_:?} {cat:?}"
    );
}

#[test]
fn riders_keep_their_place_on_any_platform_and_any_path() {
    let mut rng = seeded(12);
    for (trial, size) in (0..72).zip([1.0_f32, 16.0].into_iter().cycle()) {
        let scaled = |points: &[[f32; 2]]| {
            points.iter().map(|&it| Vec2::from(it) * size).collect::<Vec<_>>()
        };
        let shape: Shape = match trial / 6 % 4 {
            0 => rect(3.0 * size, 0.1 * size).into(),
            1 => Segment::new([-3.0 * size, size], [3.0 * size, -size]).into(),
            2 => Aabb::new([-3.0 * size, 0.0], [3.0 * size, 0.0]).into(),
            _ => Polygon::new(scaled(&[
                [-3.0, -2.0],
                [-1.0, 0.0],
                [0.5, 0.0],
                [0.5, -2.0],
                [1.0, -2.0],
                [1.0, 1.0],
                [-3.0, 1.0],
            ]))
            .unwrap()
            .into(),
        };
        let (mut space, home) = (
            space_of(size, &[]),
            Vec2::new(rng.random_range(-60.0..60.0), rng.random_range(-60.0..60.0)) * size,
        );
        let platform = Body::solid(shape).position(home);
        let platform = space
            .insert(if trial >= 48 { platform.one_way_towards(DOWN) } else { platform })
            .unwrap();
        let above = |tiles: f32| (home - Vec2::new(0.0, tiles * size)).into();
        let mut riders = Vec::new();
        if trial / 24 == 1 {
            let crate_ = Body::pushable(rect(0.4 * size, 0.4 * size))
                .position(above(2.0))
                .platformer(Platformer::new(UP));
            riders.push(space.insert(crate_).unwrap());
            space.move_and_slide(riders[0], [0.0, 9.0 * size]).unwrap();
        }
        riders.push(land(
            &mut space,
            &walkers(0.4 * size)[trial / 2 % 3],
            above(4.0),
            Platformer::new(UP),
        ));
        let offsets: Vec<_> = riders.iter().map(|&it| space.position(it).unwrap() - home).collect();
        let mut velocity = Vec2::ZERO;
        for frame in 0..600 {
            if frame % 20 == 0 {
                let speed = [0.01, 0.3, 5.0][rng.random_range(0..3)] * size;
                let back = (home - space.position(platform).unwrap()) * 0.05;
                velocity =
                    Vec2::new(rng.random_range(-speed..speed), rng.random_range(-speed..speed))
                        + back;
            }
            let from = space.position(platform).unwrap();
            let moved = space.move_solid(platform, velocity).unwrap();
            assert!(
                moved.left == Vec2::ZERO,
                "trial {trial}, frame {frame}: {velocity:?} {moved:?} {:?}",
                step(&mut space).crushed
            );
            for (&rider, &offset) in riders.iter().zip(&offsets) {
                let movement = space.move_and_slide(rider, [0.0, 0.02 * size]).unwrap();
                let drift = (movement.position - moved.position - offset).length();
                assert!(
                    movement.is_on_floor() && drift < 2e-4 * size,
                    "trial {trial}, frame {frame}: {drift} {movement:?}"
                );
                assert!(
                    (movement.floor_velocity - (moved.position - from)).length() < 2e-4 * size,
                    "trial {trial}, frame {frame}"
                );
            }
            assert!(step(&mut space).pairs.len() >= riders.len());
        }
    }
}

#[test]
fn a_wall_scrapes_a_rider_off_and_riders_do_not_block_each_other() {
    let mut space = space_of(16.0, &["      #"]);
    let platform = space.insert(Body::solid(rect(20.0, 2.0)).position([20.0, 18.0])).unwrap();
    let riders =
        [16.0, 24.0].map(|x| land(&mut space, rect(4.0, 4.0), [x, 0.0], Platformer::new(UP)));
    riders.iter().for_each(|&it| space.set_blocked_by_actors(it, Mask::ALL).unwrap());
    space.move_solid(platform, [30.0, 0.0]).unwrap();
    assert_eq!(riders.map(|it| at(&space, it)), [[46.0, 12.0], [54.0, 12.0]]);
    assert_eq!(space.move_solid(platform, [90.0, 0.0]).unwrap().crushed, None);
    assert_eq!(riders.map(|it| at(&space, it)), [[84.0, 12.0], [92.0, 12.0]]);
    assert!(!space.move_and_slide(riders[0], [0.0, 1.0]).unwrap().is_on_floor());
}

#[test]
fn a_crate_goes_up_a_tile_slope_with_y_up_too() {
    let mut space = space_of(16.0, &["##########"]);
    let slope = space.walls_mut().define(TileKind::half(Corner::MaxXMinY)).unwrap();
    [([4, 1], slope), ([5, 1], Tile::WALL)]
        .into_iter()
        .for_each(|(cell, tile)| space.walls_mut().set(cell, tile).unwrap());
    let settings = Platformer::new(DOWN);
    let crate_ = space
        .insert(Body::pushable(rect(7.0, 7.0)).position([46.0, 23.0]).platformer(settings))
        .unwrap();
    let hero = land(&mut space, rect(5.0, 10.0), [26.0, 40.0], settings);
    for _ in 0..45 {
        space
            .move_and_slide(crate_, [0.0, -2.0])
            .and(space.move_and_slide(hero, [1.0, -0.25]))
            .unwrap();
    }
    assert!(
        (space.position(crate_).unwrap() - Vec2::new(83.0, 39.0)).length() < 0.1,
        "{:?}",
        at(&space, crate_)
    );
}

#[test]
fn a_pushed_box_keeps_to_its_axes_is_a_touch_and_is_nudged_through_a_door() {
    let mut space = space_of(16.0, &["      #", "", "      #"]);
    let crate_ =
        space.insert(Body::pushable(rect(8.0, 8.0)).position([16.0, 24.5]).nudge(3.0)).unwrap();
    let hero = space.insert(Body::actor(ball(6.0)).position([1.0, 35.0])).unwrap();
    let moved = space.move_and_slide(hero, [3.0, 0.0]).unwrap();
    assert_eq!((moved.touches()[0].obstacle.handle(), at(&space, crate_)[1]), (Some(crate_), 24.5));
    space.teleport(hero, [0.0, 24.0]).unwrap();
    (0..80).for_each(|_| _ = space.move_and_slide(hero, [1.5, 0.0]).unwrap());
    assert_eq!(at(&space, crate_), [134.0, 24.0]);
}

#[test]
fn a_chain_moves_up_to_its_limit_and_a_longer_one_does_not_yield() {
    for (count, moves) in [(256_u16, true), (2000, false)] {
        let mut space = space_of(16.0, &[]);
        let hero = space.insert(Body::actor(rect(4.0, 4.0))).unwrap();
        (1..=count).for_each(|it| {
            _ = space
                .insert(Body::pushable(rect(4.0, 4.0)).position([8.0 * f32::from(it), 0.0]))
                .unwrap()
        });
        assert_eq!(
            space.move_and_slide(hero, [3.0, 0.0]).unwrap().position.x,
            if moves { 3.0 } else { 0.0 }
        );
    }
}

#[test]
fn a_compound_solid_moves_its_load_once_and_stops_as_one() {
    let (mut space, mut rng) = (space_of(16.0, &[]), seeded(41));
    let shapes =
        [([-40.0, 0.0], [0.0, 4.0]), ([0.0, 0.0], [40.0, 4.0]), ([-44.0, -9.0], [-40.0, 4.0])];
    let cart = shapes.map(|(min, max)| space.insert(Body::solid(Aabb::new(min, max))).unwrap());
    let settings = Platformer::new(UP);
    let cargo = space
        .insert(Body::pushable(rect(5.0, 5.0)).position([0.0, -5.0]).platformer(settings))
        .unwrap();
    space.move_and_slide(cargo, DOWN).unwrap();
    let riders = [
        land(&mut space, rect(4.0, 4.0), [-36.0, -50.0], settings),
        land(&mut space, rect(4.0, 4.0), [0.0, -50.0], settings),
        cargo,
    ];
    let offsets = riders.map(|it| space.position(it).unwrap());
    for round in 0..200 {
        let to = Vec2::new(rng.random_range(-99.0..99.0), rng.random_range(-99.0..99.0));
        assert_eq!(space.move_compound_to(&cart, to).unwrap().position, to);
        for (rider, offset) in riders.into_iter().zip(offsets) {
            assert!(
                (space.position(rider).unwrap() - to - offset).length() < 0.01,
                "round {round}"
            );
        }
        space = restored(&space, round);
    }

    space.move_compound_to(&cart, [0.0, 0.0]).unwrap();
    add_wall(&mut space, Aabb::new([-99.0, -60.0], [-20.0, -50.0]));
    let moved = space.move_compound_to(&cart, [0.0, -99.0]).unwrap();
    assert!((moved.position.y + 42.0).abs() < 0.01 && moved.crushed.unwrap().body == riders[0]);
    assert!(cart.iter().all(|&part| space.position(part) == Some(moved.position)));
    assert!((space.position(cargo).unwrap().y + 47.0).abs() < 0.01);
    assert!((space.floor_velocity(cargo).y + 42.0).abs() < 0.01);

    space.teleport(cart[2], [500.0, 0.0]).unwrap();
    for bad in [&cart[..], &[], &[cart[0], cargo]] {
        assert!(space.move_compound_to(bad, [0.0, 0.0]).is_err());
        assert_eq!(space.position(cart[0]), Some(moved.position));
    }
}
