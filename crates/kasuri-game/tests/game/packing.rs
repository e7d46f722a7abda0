//! How a crowd behaves: packed, at a door, in a heap, and around a boss or the hero.

use kasuri_game::tiles::{Tile, TileMap};
use kasuri_game::{
    Agent, AgentId, Body, Circle, Congestion, Crowd, FlowField, Layer, Mask, Point, Surroundings,
    Vec2,
};
use rand::seq::IndexedRandom;

use crate::dungeons::{dig, point, rock, rooms};
use crate::kit::*;
use crate::seed::seeded;

const TIME: f32 = 1.0 / 60.0;

fn open() -> TileMap {
    TileMap::new([16.0; 2]).unwrap()
}

fn positions(crowd: &Crowd) -> Vec<Vec2> {
    crowd.iter().map(|(_, agent)| agent.position).collect()
}

fn position(crowd: &Crowd, id: AgentId) -> Vec2 {
    crowd.position(id).unwrap()
}

/// The depth of each pair that overlaps, as a fraction of the smaller diameter.
fn overlaps(crowd: &Crowd) -> Vec<f32> {
    let circles: Vec<Circle> = crowd.iter().map(|(_, agent)| agent.circle()).collect();
    let pairs =
        circles.iter().enumerate().flat_map(|(at, a)| circles[..at].iter().map(move |b| (a, b)));
    let depth = |(a, b): (&Circle, &Circle)| {
        (a.radius + b.radius - (a.center - b.center).length_squared().sqrt())
            / (2.0 * a.radius.min(b.radius))
    };
    pairs.map(depth).filter(|&depth| depth > 0.0).collect()
}

fn deepest(crowd: &Crowd) -> f32 {
    overlaps(crowd).into_iter().fold(0.0, f32::max)
}

#[test]
fn a_packed_crowd_overlaps_little_and_is_calm_in_any_unit_and_at_any_rate() {
    let mut rng = seeded(2300);
    for (round, rate) in [30, 60, 144].into_iter().cycle().take(6).enumerate() {
        let (unit, has_field) = ([1.0, 1.0 / 16.0][round % 2], round < 3);
        let ((map, floor), mut crowd) = (rooms(&mut rng, 16.0 * unit), Crowd::new());
        for _ in 0..500 {
            let at = map.center_of(*floor.choose(&mut rng).unwrap()) + point(&mut rng, 2.5 * unit);
            crowd.spawn(Agent::new(at, 5.0 * unit).speed(60.0 * unit)).unwrap();
        }
        let (goal, mut field) =
            (map.center_of(*floor.choose(&mut rng).unwrap()), FlowField::new(f32::INFINITY));
        let (mut depths, mut motions, mut reversals) = (Vec::new(), vec![Vec2::ZERO; 500], 0);
        for frame in -5 * rate..5 * rate {
            match has_field {
                true => field.update(&map, [goal]).unwrap().steer(&mut crowd),
                false => crowd.seek(goal),
            }
            let before = positions(&crowd);
            crowd.step(&map, 1.0 / rate as f32).unwrap();
            for ((last, before), after) in motions.iter_mut().zip(before).zip(positions(&crowd)) {
                reversals += i32::from(
                    std::mem::replace(last, after - before).dot(after - before) < 0.0 && frame >= 0,
                );
            }
            if frame >= 0 && frame % (rate / 2) == 0 {
                depths.extend(overlaps(&crowd));
            }
        }
        let (mean, greatest) = (
            depths.iter().sum::<f32>() / depths.len() as f32,
            depths.iter().fold(0.0, |a, &b| b.max(a)),
        );
        let reversing = reversals as f32 / (500 * 5 * rate) as f32;
        assert!(depths.len() > 10 * 700, "it is not packed: {}", depths.len());
        assert!(
            mean < 0.08 && greatest < 0.35 && reversing < 0.01,
            "{round}: {mean}, {greatest}, {reversing}"
        );
    }
}

#[test]
fn a_crowd_drains_through_a_door_of_one_tile() {
    let (mut rng, mut map) = (seeded(2301), rock([16.0; 2]));
    [[[0, 0], [11, 12]], [[12, 6], [12, 6]], [[13, 0], [50, 12]]]
        .into_iter()
        .for_each(|[a, b]| dig(&mut map, a, b));
    for (radius, rate) in [(5.0, 30), (5.0, 144), (4.0, 60), (7.0, 60), (8.0, 60)] {
        let (mut crowd, mut field) = (Crowd::new(), FlowField::new(2000.0).radius(radius));
        for _ in 0..80 {
            crowd
                .spawn(
                    Agent::new(Vec2::new(96.0, 104.0) + point(&mut rng, 85.0), radius).speed(60.0),
                )
                .unwrap();
        }
        // That is twice the time of a single file at full speed.
        for _ in 0..(2.0 * 80.0 * 2.0 * radius / 60.0) as u32 * rate {
            field.update(&map, [[700.0, 104.0]]).unwrap().steer(&mut crowd);
            crowd.step(&map, 1.0 / rate as f32).unwrap();
        }
        assert!(crowd.x().iter().all(|&x| x > 13.0 * 16.0), "{radius} at {rate}: {:?}", crowd.x());
    }
}

#[test]
fn a_crowd_takes_the_corners_of_a_wide_corridor_abreast() {
    let (mut rng, mut map, mut crowd) = (seeded(2304), rock([16.0; 2]), Crowd::new());
    let halls =
        [[[0, 0], [19, 19]], [[20, 10], [32, 14]], [[28, 10], [32, 30]], [[0, 26], [32, 30]]];
    halls.into_iter().for_each(|[a, b]| dig(&mut map, a, b));
    (0..500).for_each(|_| {
        _ = crowd
            .spawn(Agent::new(Vec2::splat(160.0) + point(&mut rng, 150.0), 5.0).speed(60.0))
            .unwrap()
    });
    // A single file would take 83 seconds to pass one spot.
    let (mut field, mut congestion) = (FlowField::new(5000.0).radius(5.0), Congestion::new());
    for frame in 0..45 * 60 {
        if frame % 15 == 0 {
            congestion.measure(&crowd);
        } else if frame % 400 == 1 {
            let (mut twin, mut fresh) = (crowd.clone(), FlowField::new(5000.0).radius(5.0));
            fresh
                .update_around(&map, [[8.0, 456.0]], &restored(&congestion, frame))
                .unwrap()
                .steer(&mut twin);
            field.update_around(&map, [[8.0, 456.0]], &congestion).unwrap().steer(&mut crowd);
            assert!(crowd.iter().eq(twin.iter()));
        }
        field.update_around(&map, [[8.0, 456.0]], &congestion).unwrap().steer(&mut crowd);
        crowd.step(&map, TIME).unwrap();
        crowd.retain(|_, agent| agent.position.y < 400.0 || agent.position.x > 400.0);
    }
    assert_eq!(crowd.len(), 0);
}

#[test]
fn agents_on_one_spot_spread_out_even_in_a_corner() {
    let mut corner = rock([16.0; 2]);
    dig(&mut corner, [0, 0], [30, 30]);
    for (map, count, radii) in [
        (open(), 2, [5.0; 2]),
        (open(), 300, [5.0; 2]),
        (corner, 60, [5.0; 2]),
        (open(), 40, [2.0, 9.0]),
    ] {
        let mut crowd = Crowd::new();
        (0..count)
            .for_each(|index| _ = crowd.spawn(Agent::new([5.0, 5.0], radii[index % 2])).unwrap());
        (0..400).for_each(|_| crowd.step(&map, TIME).unwrap());
        let furthest = positions(&crowd).into_iter().map(Vec2::length).fold(0.0, f32::max);
        assert!(
            deepest(&crowd) < 0.1 && furthest < 20.0 + 16.0 * (count as f32).sqrt(),
            "{count}: {}, {furthest}",
            deepest(&crowd)
        );
    }
}

#[test]
fn a_lone_agent_walks_at_its_velocity_and_is_knocked_back_by_the_distance_at_any_rate() {
    for rate in [30, 60, 144] {
        let mut crowd = Crowd::new();
        let [walker, victim, at_wall] =
            [0.0, 50.0, 104.0].map(|y| crowd.spawn(Agent::new([0.0, y], 5.0)).unwrap());
        let mut map = open();
        map.set([2, 6], Tile::WALL).unwrap();
        crowd.set_desired_velocity(walker, [200.0, 0.0]).unwrap();
        crowd.knock_back(victim, [30.0, 0.0]).and(crowd.knock_back(victim, [10.0, 0.0])).unwrap();
        crowd.knock_back(at_wall, [5000.0, 0.0]).unwrap();
        (0..2 * rate).for_each(|_| crowd.step(&map, 1.0 / rate as f32).unwrap());
        let [walked, thrown, stopped] = [walker, victim, at_wall].map(|id| position(&crowd, id).x);
        assert!(
            (walked - 400.0).abs() < 3.0
                && (thrown - 40.0).abs() < 0.01
                && (26.99..=27.0).contains(&stopped)
        );
        assert!((crowd.velocity(walker).unwrap().x - 200.0).abs() < 0.1);
        assert_eq!(crowd.get(victim).unwrap().knockback, Vec2::ZERO);
    }
}

#[test]
fn agents_get_past_each_other_and_around_a_pinned_one() {
    let mut crowd = Crowd::new();
    let walker = |at: [f32; 2], speed: f32| Agent::new(at, 5.0).desired_velocity([speed, 0.0]);
    let agents = [
        walker([0.0, 0.0], 60.0).pinned(true),
        walker([-30.0, 0.0], 60.0),
        walker([-30.0, 90.0], 60.0),
        walker([30.0, 90.0], -60.0),
    ];
    let ids = agents.map(|agent| crowd.spawn(agent).unwrap());
    crowd.knock_back(ids[0], [9.0, 9.0]).unwrap();
    (0..180).for_each(|_| crowd.step(&open(), TIME).unwrap());
    let [pinned, around, right, left] = ids.map(|id| position(&crowd, id));
    assert!(
        pinned == Vec2::ZERO && around.x > 80.0 && right.x > 60.0 && left.x < -60.0,
        "{around:?}, {right:?}, {left:?}"
    );
}

#[test]
fn a_boss_or_a_heavy_agent_wades_through_small_ones() {
    let progress = |radius: f32, weight: f32| {
        let (mut rng, mut crowd) = (seeded(2302), Crowd::new());
        (0..400).for_each(|_| {
            _ = crowd.spawn(Agent::new(point(&mut rng, 100.0), 5.0).speed(20.0)).unwrap()
        });
        let boss =
            crowd.spawn(Agent::new([-150.0, 0.0], radius).weight(weight).speed(40.0)).unwrap();
        for frame in 0..480 {
            crowd.seek([0.0, 0.0]);
            crowd.step(&open(), TIME).unwrap();
            assert!(
                frame < 120 || frame % 20 != 0 || deepest(&crowd) < 0.6,
                "{radius}: {}",
                deepest(&crowd)
            );
        }
        position(&crowd, boss).length()
    };
    let [plain, boss, heavy] = [progress(5.0, 1.0), progress(30.0, 1.0), progress(5.0, 200.0)];
    assert!(plain > 70.0 && boss < 30.0 && heavy < 30.0, "{plain}, {boss}, {heavy}");
}

#[test]
fn an_actor_parts_the_crowd_or_is_held_by_it() {
    let escape = |is_held: bool, mask: Mask| {
        let (mut rng, mut space, mut crowd) = (seeded(2303), space_of(16.0, &[]), Crowd::new());
        let hero = space.insert(Body::actor(rect(5.0, 7.0)).mask(mask)).unwrap();
        (0..150).for_each(|_| {
            _ = crowd.spawn(Agent::new(point(&mut rng, 90.0), 5.0).speed(40.0)).unwrap()
        });
        let mut inside = 0;
        for frame in 0..360 {
            let motion = Vec2::new(if frame < 240 { 0.0 } else { 1.2 }, 0.0);
            let motion = if is_held {
                crowd.limit_motion(space.shape(hero).unwrap(), motion)
            } else {
                motion
            };
            let at = space.move_and_slide(hero, motion).unwrap().position;
            crowd.seek(at);
            crowd.step(&space, TIME).unwrap();
            inside +=
                usize::from(frame > 120 && crowd.nearest(Point::new(at), 0.0, |_| true).is_some());
        }
        (at(&space, hero)[0], inside)
    };
    let [parting, held, ghost] = [
        escape(false, Mask::ALL),
        escape(true, Mask::ALL),
        escape(false, !Mask::from(Layer::default())),
    ];
    assert!(
        parting.0 > 140.0 && parting.1 == 0 && held.0 < 15.0 && held.1 == 0 && ghost.1 > 60,
        "{parting:?}, {held:?}, {ghost:?}"
    );
}

#[test]
fn a_held_shape_slides_along_an_agent_and_may_leave_it() {
    let mut crowd = Crowd::new();
    let id = crowd.spawn(Agent::new([10.0, 0.0], 5.0)).unwrap();
    assert_eq!(crowd.limit_motion(ball(6.0), [3.0, 4.0]), Vec2::new(0.0, 4.0));
    assert_eq!(crowd.limit_motion(ball(6.0), [-3.0, 4.0]), Vec2::new(-3.0, 4.0));
    assert_eq!(crowd.limit_motion(ball(1.0), [900.0, 0.0]).x.round(), 4.0);
    assert_eq!(crowd.limit_motion(ball(1.0), [f32::NAN, 0.0]), Vec2::ZERO);

    let shapes = [ball(9.0).into(), ball(f32::NAN).into()];
    (0..60).for_each(|_| crowd.step(Surroundings::new(&open()).parted_by(&shapes), TIME).unwrap());
    assert!(position(&crowd, id).length() > 13.9);
}
