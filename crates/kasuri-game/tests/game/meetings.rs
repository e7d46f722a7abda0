//! Where two features meet: bullets and crowds among moving solids, and stacks across an origin shift.

use kasuri_game::bullets::{Bullet, Facing, Pool};
use kasuri_game::tiles::{Corner, Side, Tile, TileKind};
use kasuri_game::{
    Aabb, Agent, Body, Congestion, Crowd, Ellipse, FlowField, Handle, Mask, Platformer, Space, Vec2,
};
use rand::Rng;

use crate::kit::*;
use crate::seed::seeded;

const TIME_STEP: f32 = 1.0 / 60.0;

/// A thin lift whose top is at y = 0, and an actor far from it.
fn with_lift(is_one_way: bool) -> (Space, Handle, Handle) {
    let (mut space, lift) =
        (space_of(16.0, &[]), Body::solid(Aabb::new([-900.0, 0.0], [900.0, 2.0])));
    let lift = space.insert(if is_one_way { lift.one_way_towards(DOWN) } else { lift }).unwrap();
    let hero = space.insert(Body::actor(ball(4.0)).position([5000.0, 0.0])).unwrap();
    (space, lift, hero)
}

/// Moves the bodies, and runs `rest` before or after the step, with a restore between.
fn frame(
    space: &mut Space,
    [lift, hero]: [Handle; 2],
    motion: Vec2,
    round: usize,
    rest: impl FnOnce(&Space),
) {
    if motion != Vec2::ZERO {
        space.move_solid(lift, motion).unwrap();
    }
    space.move_and_slide(hero, Vec2::ZERO).unwrap();
    if round % 4 < 2 {
        step(space);
    }
    *space = restored(space, round);
    rest(space);
    if round % 4 >= 2 {
        step(space);
    }
}

#[test]
fn no_bullet_passes_a_rising_lift_and_none_that_bounces_is_lost() {
    let mut rng = seeded(71);
    for round in 0..32 {
        let ((mut space, lift, hero), mut pool) = (with_lift(round % 2 == 0), Pool::new());
        let (motion, mut stops) =
            (Vec2::new(rng.random_range(-2.0..2.0), -[0.1, 1.0, 4.0, 30.0][round / 8]), Vec::new());
        let rice = pool
            .define(Ellipse::new([0.0, 0.0], [3.0, 1.0], 0.0), Facing::Fixed(0.5.into()))
            .unwrap();
        for index in 0..60 {
            let position = [rng.random_range(-99.0..99.0), rng.random_range(-60.0..-5.0)];
            let bullet = Bullet::new(position, rng.random_range(0.5..3.0))
                .velocity([rng.random_range(-2.0..2.0), 3.0]);
            let bullet = if index % 5 == 0 { bullet.kind(rice) } else { bullet };
            pool.spawn(
                [bullet, bullet.bounces(u32::MAX), bullet.bounces(u32::MAX).gravity([0.0, 0.3])]
                    [index % 3],
            )
            .unwrap();
        }
        for _ in 0..40 {
            frame(&mut space, [lift, hero], motion, round, |space| {
                pool.advance(1.0).unwrap();
                space.stop_bullets(&mut pool, Mask::ALL, &mut stops);
                pool.cull(rect(1e5, 1e5), &mut Vec::new()).unwrap();
                let top = space.position(lift).unwrap().y;
                assert!(pool.iter().all(|(_, it)| it.position.y < top), "round {round}");
            });
        }
        assert_eq!(pool.len(), 40, "round {round}");
    }
}

#[test]
fn a_solid_hits_the_bullets_that_it_passes_and_no_others() {
    for round in 0..4 {
        let ((mut space, lift, hero), mut pool, mut hits) =
            (with_lift(false), Pool::new(), Vec::new());
        let [passed, _fleeing, _behind] =
            [(-20.0, 0.0), (-20.0, -60.0), (9.0, 0.0)].map(|(y, speed)| {
                pool.spawn(Bullet::new([0.0, y], 1.0).velocity([0.0, speed])).unwrap()
            });
        for (motion, expected) in [([0.0, -50.0], vec![passed]), ([0.0; 2], vec![])] {
            frame(&mut space, [lift, hero], motion.into(), round, |space| {
                pool.advance(1.0).unwrap();
                space.scan(pool.swept(), Mask::ALL, &mut hits);
                hits.retain(|it| it.0 == passed);
                assert_eq!(hits.iter().map(|it| it.0).collect::<Vec<_>>(), expected);
                space.stop_bullets(&mut pool.clone(), Mask::ALL, &mut hits);
                assert_eq!(hits.iter().map(|it| it.0).collect::<Vec<_>>(), expected);
            });
        }
    }
}

#[test]
fn a_lift_carries_a_crowd_at_any_speed_and_crushes_it_at_a_ceiling() {
    for round in 0..16 {
        let ((mut space, lift, hero), mut crowd) = (with_lift(round % 2 == 0), Crowd::new());
        let (speed, mut crushed) = ([0.1, 1.0, 8.0, 50.0][round / 4], 0);
        for x in -10..10 {
            crowd
                .spawn(Agent::new([x as f32 * 12.0, -5.0], 5.0).desired_velocity([0.0, 200.0]))
                .unwrap();
        }
        for _ in 0..20 {
            frame(&mut space, [lift, hero], Vec2::new(0.3, -speed), round, |space| {
                crowd.step(space, TIME_STEP).unwrap()
            });
            let top = space.position(lift).unwrap().y;
            assert!(crowd.y().iter().all(|y| (top - 5.1..top - 4.9).contains(y)), "round {round}");
        }
        let top = space.position(lift).unwrap().y;
        add_wall(&mut space, Aabb::new([-999.0, top - 99.0], [999.0, top - 10.5]));
        for _ in 0..20 {
            frame(&mut space, [lift, hero], Vec2::new(0.0, -speed), round, |space| {
                crowd.step(space, TIME_STEP).unwrap()
            });
            crushed +=
                crowd.crushed().to_vec().into_iter().filter_map(|id| crowd.remove(id)).count();
        }
        assert_eq!(crushed, if round % 2 == 0 { 0 } else { 20 }, "round {round}");
    }
}

#[test]
fn a_bullet_that_turns_into_a_one_way_floor_stays_above_it() {
    let (mut space, mut pool, mut rng) =
        (space_of(16.0, &[&"-".repeat(400)]), Pool::new(), seeded(72));
    let rice = pool.define(Ellipse::new([0.0, 0.0], [6.0, 1.5], 0.0), Facing::Velocity).unwrap();
    pool.set_homing_targets([[3200.0, 90.0]]).unwrap();
    for index in 0..200 {
        let bullet = Bullet::new([rng.random_range(3000.0..3400.0), -30.0], 0.0)
            .kind(rice)
            .bounces(u32::MAX);
        let bullet = bullet.velocity([rng.random_range(-3.0..3.0), 2.0]);
        pool.spawn(if index % 2 == 0 {
            bullet.homing_rate(0.3)
        } else {
            bullet.gravity([0.0, 0.2])
        })
        .unwrap();
    }
    for _ in 0..200 {
        pool.advance(1.0).unwrap();
        space.stop_bullets(&mut pool, Mask::ALL, &mut Vec::new());
        step(&mut space);
    }
    assert!(pool.len() == 200 && pool.iter().all(|(_, it)| it.position.y <= 0.0));
}

/// Lets the bodies fall for some frames, and returns how far the furthest has gone.
fn settle(space: &mut Space, bodies: &[Handle]) -> f32 {
    let before: Vec<_> = bodies.iter().map(|&it| space.position(it).unwrap()).collect();
    for &body in bodies.iter().cycle().take(9 * bodies.len()) {
        assert!(!space.move_and_slide(body, [0.0, 0.25]).unwrap().is_stuck);
    }
    bodies
        .iter()
        .zip(before)
        .map(|(&it, from)| (space.position(it).unwrap() - from).length())
        .fold(0.0, f32::max)
}

#[test]
fn stacks_and_rows_of_crates_stand_still_across_an_origin_shift() {
    let (mut rng, settings) = (seeded(73), Platformer::new(UP));
    for round in 0..300 {
        let mut space = space_of(16.0, &[]);
        let ledge = space.walls_mut().define(TileKind::one_way(Side::MinY)).unwrap();
        let [x, y] = [(); 2].map(|()| rng.random_range(-200..200) * [1, 30][round / 150]);
        (-9..9).for_each(|at| {
            space.walls_mut().set([x + at, y], [Tile::WALL, ledge][round % 2]).unwrap()
        });
        space.walls_mut().set([x + 3, y - 1], Tile::WALL).unwrap();
        let (top, mut bodies) = (Vec2::new(x as f32, y as f32 - 9.0) * 16.0, Vec::new());
        let mut add = |space: &mut Space, role: fn(Aabb) -> Body, x: f32| {
            let body = role(rect(rng.random_range(6.0..8.0), rng.random_range(6.0..8.0)));
            bodies.push(
                space.insert(body.position(top + Vec2::new(x, 0.0)).platformer(settings)).unwrap(),
            );
            space.move_and_slide(bodies[bodies.len() - 1], [0.0, 999.0]).unwrap();
            bodies[bodies.len() - 1]
        };
        (0..2).for_each(|_| _ = add(&mut space, Body::pushable, -90.0));
        add(&mut space, Body::actor, -90.0);
        [20.0, 0.0].into_iter().for_each(|x| _ = add(&mut space, Body::pushable, x));
        let pusher = add(&mut space, Body::actor, -20.0);
        space.move_and_slide(pusher, [99.0, 0.25]).unwrap();
        space.shift_origin(top).unwrap();
        assert!(settle(&mut space, &bodies) < 0.1, "round {round}");
    }
}

#[test]
fn a_stack_that_is_sunk_into_its_floor_rises() {
    let mut space = flat();
    let stack = [-7.0, -23.0, -39.0].map(|y| {
        space
            .insert(
                Body::pushable(rect(8.0, 8.0)).position([0.0, y]).platformer(Platformer::new(UP)),
            )
            .unwrap()
    });
    assert!(settle(&mut space, &stack) < 1.01);
    assert_eq!(stack.map(|it| at(&space, it)), [[0.0, -8.0], [0.0, -24.0], [0.0, -40.0]]);
}

#[test]
fn an_agent_reaches_a_hero_on_a_slope() {
    let (mut space, mut rng, mut found) = (space_of(16.0, &[]), seeded(74), Vec::new());
    let slope = space.walls_mut().define(TileKind::half(Corner::MaxXMaxY)).unwrap();
    (4..10).for_each(|x| space.walls_mut().set([x, 4], slope).unwrap());
    for round in 0..120 {
        let hero = land(
            &mut space,
            rect(4.0, 7.0),
            [rng.random_range(66.0..158.0), 20.0],
            Platformer::new(UP),
        );
        let (goal, shape) = (space.position(hero), space.shape(hero).unwrap());
        space.remove(hero);
        let (mut crowd, mut field) = (Crowd::new(), FlowField::new(400.0).radius(5.0));
        crowd
            .spawn(
                Agent::new([rng.random_range(0.0..220.0), [140.0, -20.0][round % 2]], 5.0)
                    .speed(80.0),
            )
            .unwrap();
        let arrives = (0..600).any(|_| {
            field.update(space.walls(), goal).unwrap().steer(&mut crowd);
            crowd.step(&space, TIME_STEP).unwrap();
            crowd.overlapping(&shape, &mut found);
            !found.is_empty()
        });
        assert!(arrives, "round {round}: {:?} for {goal:?}", crowd.iter().next());
    }
}

#[test]
fn a_pool_and_a_congestion_shift_with_the_origin() {
    let (mut pool, mut crowd, mut jams) =
        (Pool::new(), Crowd::new(), [Congestion::new(), Congestion::new()]);
    let bullet =
        pool.spawn(Bullet::new([512.0, 0.0], 1.0).velocity([4.0, 0.0]).homing_rate(9.0)).unwrap();
    pool.advance(1.0).unwrap();
    pool.set_homing_targets([[516.0, 99.0]]).unwrap();
    // A removed bullet leaves a gap.
    let spent = pool.spawn(Bullet::new([0.0, 0.0], 1.0)).unwrap();
    pool.remove(spent).unwrap();
    assert!(pool.shift_origin([2e9, 0.0]).is_err() && pool.shift_origin([512.0, 0.0]).is_ok());
    assert_eq!(pool.get(bullet).map(|it| [it.previous.x, it.position.x]), Some([0.0, 4.0]));
    pool.advance(1.0).unwrap();
    assert!((pool.get(bullet).unwrap().position - Vec2::new(4.0, 4.0)).length() < 1e-3);

    crowd.spawn(Agent::new([520.0, 0.0], 5.0)).unwrap();
    jams[0].measure(&crowd);
    assert!(jams[0].shift_origin([f32::NAN; 2]).is_err());
    jams[0].shift_origin([512.0, 0.0]).and(crowd.shift_origin([512.0, 0.0])).unwrap();
    jams[1].measure(&crowd);
    assert_eq!(jams[0], jams[1]);
}
