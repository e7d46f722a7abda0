//! What a crowd guarantees: hard walls, exact queries, stable ids, and the same results everywhere.

use kasuri_game::bullets::{Crossfire, Scanned, Swept, scan};
use kasuri_game::inspect::{at_simd_level, simd_levels};
use kasuri_game::tiles::{Side, Tile, TileKind, TileMap};
use kasuri_game::{
    Aabb, Agent, AgentId, Body, Capsule, Circle, Crowd, Error, Mask, Obstacles, Point, Sector,
    Shape, Space, Vec2, cast, distance, overlaps, shift_origin,
};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use crate::dungeons::*;
use crate::kit::*;
use crate::seed::seeded;

const TIME: f32 = 1.0 / 60.0;

fn state<T: serde::Serialize>(crowd: &Crowd<T>) -> Vec<u8> {
    postcard::to_allocvec(crowd).unwrap()
}

/// Agents of many sizes and speeds, in a maze that reaches 6 tiles from the origin.
fn mixed(rng: &mut Pcg64, map: &TileMap, count: u32, largest: f32) -> Crowd<u32> {
    let (tile, mut crowd) = (map.tile_size().y, Crowd::new());
    for user in 0..count {
        let radius =
            tile * [0.5, 0.3, 0.1, rng.random_range(0.05..largest)][rng.random_range(0..6).min(3)];
        let agent = Agent::new(free_point(rng, map, 6.0 * tile, radius), radius).user(user);
        crowd
            .spawn(agent.weight(rng.random_range(0.2..5.0)).pinned(rng.random_bool(0.03)))
            .unwrap();
    }
    crowd
}

fn stir(rng: &mut Pcg64, crowd: &mut Crowd<u32>, fastest: f32) {
    let id = *crowd.ids().choose(rng).unwrap();
    let radius = crowd.get(id).unwrap().radius;
    crowd.knock_back(id, point(rng, 10.0 * fastest * radius)).unwrap();
    crowd.steer(|_, agent| match rng.random_bool(0.05) {
        true => point(rng, fastest * agent.radius / TIME),
        false => agent.desired_velocity,
    });
}

#[test]
fn no_agent_enters_or_passes_a_wall() {
    let mut rng = seeded(2310);
    for round in 0..16 {
        let (size, walls) = (
            TILE_SIZES[round % 4],
            [Walls::Full, Walls::Full, Walls::Round, Walls::OneWay][round / 4],
        );
        let mut map = maze(&mut rng, size, 6, 0.22, walls);
        let mut crowd = mixed(&mut rng, &map, 60, 0.75);
        if round % 3 == 2 {
            crowd.shift_origin(shift_origin(&mut map, None, [-70, 300]).unwrap()).unwrap();
        }
        // At most 0.25 of a radius, a step has one substep, so its path is close to straight.
        let (fastest, walls) =
            ([0.17, 3.0][round % 2], Obstacles::of_map(&map).layers(crowd.layer()));
        for _ in 0..200 {
            let before: Vec<Vec2> = crowd.iter().map(|(_, agent)| agent.position).collect();
            stir(&mut rng, &mut crowd, fastest);
            crowd.step(&map, TIME).unwrap();
            for ((id, agent), before) in crowd.iter().zip(before).filter(|it| !it.0.1.is_pinned) {
                let is_stuck =
                    crowd.crushed().contains(&id) && agent.position == before && round % 3 == 2;
                assert!(
                    walls.first_penetrated(agent.circle()).is_none() || is_stuck,
                    "{round}: {agent:?} from {before:?}"
                );
                assert!(
                    fastest > 1.0 || is_stuck || walls.line_of_sight(before, agent.position),
                    "{round}: {agent:?} from {before:?}"
                );
            }
        }
    }
}

#[test]
fn no_push_or_throw_takes_an_agent_out_of_a_thin_pen() {
    let mut rng = seeded(2311);
    for pen in 0..3 {
        let mut space = space_of(16.0, &[]);
        let sides = [Side::MaxX, Side::MinX, Side::MaxY, Side::MinY]
            .map(|it| space.walls_mut().define(TileKind::one_way(it)).unwrap());
        for along in -4_i32..4 {
            let diagonal = if along < 0 { 4 + along } else { 3 - along };
            let cells = [[-5, along], [4, along], [along, -5], [along, 4]].into_iter().zip(sides);
            match pen {
                // These tiles meet only at their corners.
                0 => [diagonal, -1 - diagonal]
                    .into_iter()
                    .for_each(|y| space.walls_mut().set([along, y], Tile::WALL).unwrap()),
                1 => cells.for_each(|(cell, tile)| space.walls_mut().set(cell, tile).unwrap()),
                _ => {}
            }
        }
        let corners = rect(64.0, 64.0).corners();
        for side in (0..4).filter(|_| pen == 2) {
            space
                .insert(Body::solid(kasuri_game::Segment::new(
                    corners[side],
                    corners[(side + 1) % 4],
                )))
                .unwrap();
        }
        let mut crowd = Crowd::new();
        (0..300).for_each(|user| {
            _ = crowd
                .spawn(Agent::new(point(&mut rng, 9.0), rng.random_range(1.0..6.0)).user(user))
                .unwrap()
        });
        for frame in 0..150 {
            stir(&mut rng, &mut crowd, if frame < 100 { 0.2 } else { 20.0 });
            crowd.step(&space, TIME).unwrap();
        }
        let is_inside = |at: Vec2| {
            if pen == 0 { at.x.abs() + at.y.abs() < 64.0 } else { rect(64.0, 64.0).contains(at) }
        };
        assert!(crowd.iter().all(|(_, agent)| is_inside(agent.position)), "{pen}");
    }
}

#[test]
fn solids_push_and_crush_and_changed_walls_count_at_once() {
    let (mut space, mut crowd) = (space_of(16.0, &["      #"]), Crowd::new());
    let agent = crowd.spawn(Agent::new([20.0, 8.0], 5.0)).unwrap();
    let piston = space.insert(Body::solid(Aabb::new([-40.0, -40.0], [0.0, 40.0]))).unwrap();
    space.insert(Body::sensor(ball(90.0))).unwrap();
    for frame in 1..=90 {
        space.move_solid(piston, [1.0, 0.0]).unwrap();
        crowd.step(&space, TIME).unwrap();
        assert_eq!(crowd.get(agent).unwrap().position.x, (frame as f32 + 5.0).clamp(20.0, 91.0));
        assert_eq!(crowd.crushed(), [agent].repeat(usize::from(frame > 86)));
    }
    space.remove(piston);
    let pit = space.walls_mut().define(TileKind::full().blocks(!FLYING)).unwrap();
    let mut walk = |space: &Space, layer| {
        crowd.set_layer(layer);
        crowd.edit(agent, |it| (it.position.x, it.desired_velocity.x) = (90.0, 60.0)).unwrap();
        (0..60).for_each(|_| crowd.step(space, TIME).unwrap());
        crowd.x()[0] > 91.0
    };
    let closed = space.clone();
    space.walls_mut().set([6, 0], Tile::EMPTY).unwrap();
    assert_eq!(
        [&closed, &space, &closed].map(|it| walk(it, Default::default())),
        [false, true, false]
    );
    space.walls_mut().set([6, 0], pit).unwrap();
    assert_eq!([Default::default(), FLYING].map(|layer| walk(&space, layer)), [false, true]);
}

#[test]
fn queries_find_what_a_test_of_every_agent_finds() {
    let mut rng = seeded(2312);
    for round in 0..6 {
        let map = TileMap::new([16.0; 2]).unwrap();
        let (mut crowd, far) =
            (mixed(&mut rng, &map, 500, [0.6, 3.0][round % 2]), [0.0, 4e4, 3e6][round % 3]);
        for index in 0..200 {
            crowd.edit(crowd.ids()[index], |agent| agent.position += Vec2::new(far, -far)).unwrap();
        }
        for frame in 0..12 {
            stir(&mut rng, &mut crowd, 0.5);
            crowd.step(&map, TIME).unwrap();
            for _ in 0..[0, 5, 5, 90][frame % 4] {
                let [gone, moved] = [(); 2].map(|()| *crowd.ids().choose(&mut rng).unwrap());
                crowd.edit(moved, |agent| agent.position += point(&mut rng, 60.0)).unwrap();
                crowd.remove(gone).unwrap();
                crowd
                    .spawn(Agent::new(point(&mut rng, 150.0), rng.random_range(1.0..30.0)).user(0))
                    .unwrap();
            }
            (0..15).for_each(|_| check_queries(&mut rng, &crowd));
        }
    }
}

fn check_queries(rng: &mut Pcg64, crowd: &Crowd<u32>) {
    let all: Vec<(AgentId, Circle)> =
        crowd.iter().map(|(id, agent)| (id, agent.circle())).collect();
    let (at, size) =
        (all.choose(rng).unwrap().1.center + point(rng, 80.0), rng.random_range(0.0..30.0));
    let shapes: [Shape; 4] = [
        Point::new(at).into(),
        Circle::new(at, size).into(),
        Capsule::new(at, at + point(rng, 50.0), 2.0).into(),
        Sector::new(at, size, 1.0, 2.0).into(),
    ];
    let (shape, mut found) = (shapes.choose(rng).unwrap(), Vec::new());
    let mut expected: Vec<AgentId> =
        all.iter().filter(|it| overlaps(it.1, shape)).map(|it| it.0).collect();
    expected.sort();
    crowd.overlapping(shape, &mut found);
    assert_eq!(found, expected);

    let rarity = [1, 2, 100][rng.random_range(0..3)];
    let counts = |id: AgentId| id.slot().is_multiple_of(rarity);
    let counted = all.iter().filter(|it| counts(it.0));
    let motion = [point(rng, 300.0), all.choose(rng).unwrap().1.center - at, point(rng, 1e9)]
        [rng.random_range(0..3)];
    let times = counted
        .clone()
        .filter_map(|it| Some((cast(shape, motion, it.1, Vec2::ZERO)?.time.to_bits(), it.0)));
    assert_eq!(
        crowd.shape_cast(shape, motion, counts).map(|it| (it.time.to_bits(), it.agent)),
        times.min()
    );

    let range = [0.0, 9.0, 200.0, f32::INFINITY][rng.random_range(0..4)];
    let gaps = counted
        .map(|it| (distance(shape, it.1).distance.to_bits(), it.0))
        .filter(|it| it.0 <= range.to_bits());
    assert_eq!(
        crowd.nearest(shape, range, counts).map(|it| (it.distance.to_bits(), it.agent)),
        gaps.min()
    );
}

#[test]
fn scans_and_shots_report_ids() {
    let mut crowd = Crowd::new();
    let [gone, far, near] =
        [0.0, 60.0, 30.0].map(|x| crowd.spawn(Agent::new([x, 0.0], 5.0)).unwrap());
    crowd.remove(gone).unwrap();
    let (mut hits, mut scanned) = (Vec::new(), Scanned::default());
    Crossfire::new().all_hits(
        &[Swept::circle([0.0, 0.0], [99.0, 0.0], 1.0)],
        crowd.circles(),
        &mut hits,
    );
    scan(ball(25.0), 30.0, crowd.circles(), &mut scanned);
    assert_eq!(hits.iter().map(|hit| hit.target).collect::<Vec<_>>(), [near, far]);
    assert_eq!((scanned.hits[0].bullet, &scanned.grazes[..]), (near, &[far][..]));
    assert_eq!(
        crowd.raycast([99.0, 0.0], [-68.0, 0.0]).map(|hit| (hit.agent, hit.time)),
        Some((far, 0.5))
    );
}

#[test]
fn ids_stay_with_their_agents() {
    let (mut rng, mut crowd, mut model, mut stale) =
        (seeded(2313), Crowd::new(), Vec::new(), Vec::new());
    for user in 0..2000 {
        model.push((crowd.spawn(Agent::new([user as f32, 0.0], 1.0).user(user)).unwrap(), user));
        if rng.random_bool(0.45) {
            let (id, user) = model.swap_remove(rng.random_range(0..model.len()));
            assert_eq!(
                crowd.remove(id).map(|agent| (agent.user, agent.position.x)),
                Some((user, user as f32))
            );
            stale.push(id);
        }
    }
    crowd.retain(|_, agent| *agent.user % 3 != 0);
    stale.extend(model.extract_if(.., |it| it.1 % 3 == 0).map(|it| it.0));
    assert_eq!(crowd.len(), model.len());
    for (id, user) in model {
        let index = crowd.index_of(id).unwrap();
        assert_eq!(
            (crowd.ids()[index], crowd.users()[index], crowd.x()[index]),
            (id, user, user as f32)
        );
        assert_eq!(AgentId::from_bits(id.to_bits()), Some(id));
    }
    assert!(
        stale.into_iter().all(|id| crowd.get(id).is_none()
            && crowd.knock_back(id, [0.0; 2]) == Err(Error::StaleAgent))
    );
}

#[test]
fn results_are_the_same_at_every_simd_level_on_any_threads_and_after_a_restore() {
    let mut rng = seeded(2314);
    for (count, frames, walls) in [(90, 60, Walls::OneWay), (13_000, 3, Walls::Full)] {
        let mut space = Space::new(maze(&mut rng, [16.0; 2], 6, 0.1, walls));
        space
            .insert(Body::solid(diamond(9.0)))
            .and(space.insert(Body::actor(rect(9.0, 4.0)).position([30.0, 0.0])))
            .unwrap();
        let start = mixed(&mut rng, space.walls(), count, 0.9);
        let play = |step: &mut dyn FnMut(&mut Crowd<u32>, usize)| {
            let (mut rng, mut crowd) = (rng.clone(), start.clone());
            for frame in 0..frames {
                stir(&mut rng, &mut crowd, 0.4);
                crowd.remove(*crowd.ids().choose(&mut rng).unwrap()).unwrap();
                crowd.spawn(Agent::new([1.0, 2.0], 3.0).user(7)).unwrap();
                step(&mut crowd, frame);
            }
            state(&crowd)
        };
        let expected = play(&mut |crowd, _| crowd.step(&space, TIME).unwrap());
        for level in simd_levels() {
            assert!(
                at_simd_level(level, || play(&mut |crowd, _| crowd.step(&space, TIME).unwrap()))
                    == expected,
                "{}",
                level.name
            );
        }
        for threads in [2, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert!(
                play(&mut |crowd, _| pool.install(|| crowd.par_step(&space, TIME).unwrap()))
                    == expected,
                "{threads}"
            );
        }
        let restoring = play(&mut |crowd, frame| {
            let snapshot = restored(crowd, frame);
            crowd.seek([0.0, 0.0]);
            crowd.step(&TileMap::new([9.0; 2]).unwrap(), 0.1).unwrap();
            crowd.clone_from(&snapshot);
            crowd.step(&space, TIME).unwrap();
        });
        assert!(restoring == expected);
    }
}

#[test]
fn bad_input_is_refused_and_extreme_input_does_no_harm() {
    let (mut rng, map, mut crowd) = (seeded(2315), rock([16.0; 2]), Crowd::new());
    let (good, nan) = (Agent::new([0.0, 0.0], 1.0), f32::NAN);
    let bad = [
        Agent::new([nan, 0.0], 1.0),
        Agent::new([0.0, 2e9], 1.0),
        Agent::new([0.0, 0.0], 0.0),
        good.weight(nan),
        good.speed(-1.0),
        good.desired_velocity([nan, 0.0]),
    ];
    let causes = bad.map(|agent| crowd.spawn(agent).unwrap_err().to_string());
    assert!(
        causes
            .iter()
            .zip(["NaN", "limit", "radius", "weight", "speed", "velocity"])
            .all(|(cause, word)| cause.contains(word)),
        "{causes:?}"
    );
    let id = crowd.spawn(good).unwrap();
    let before = state(&crowd);
    assert!(crowd.edit(id, |agent| (agent.position.x, agent.radius) = (5.0, -1.0)).is_err());
    assert!(
        [nan, -1.0, 2e6]
            .into_iter()
            .all(|time| crowd.step(&map, time).is_err() && crowd.set_knockback_time(time).is_err())
    );
    assert!(crowd.shift_origin([3e9, 0.0]).is_err() && crowd.step(&map, 0.0).is_ok());
    crowd.steer(|_, _| [nan, 1.0]);
    crowd.seek([f32::INFINITY, 0.0]);
    assert_eq!(state(&crowd), before);
    assert_eq!((crowd.step(&map, TIME), crowd.crushed()), (Ok(()), &[id][..]));
    assert!(
        crowd.nearest(ball(nan), 9.0, |_| true).is_none()
            && crowd.raycast([0.0, 0.0], [nan, 0.0]).is_none()
    );

    let (map, sizes) =
        (TileMap::new([1e3; 2]).unwrap(), [1e-6, 1e-4, 1e-2, 1.0, 30.0, 1e3, 3e4, 1e6]);
    for _ in 0..200 {
        let [radius, weight] = [(); 2].map(|()| *sizes.choose(&mut rng).unwrap());
        let [at, velocity] = [(); 2].map(|()| {
            Vec2::from([(); 2].map(|()| *[0.0, 1e-30, 1.0, -1e9, 1e9].choose(&mut rng).unwrap()))
        });
        crowd
            .spawn(
                Agent::new(at, radius)
                    .weight(weight)
                    .desired_velocity(velocity)
                    .pinned(rng.random_bool(0.2)),
            )
            .unwrap();
    }
    for time in [TIME, 1e-30, 1e6, TIME] {
        crowd.step(&map, time).unwrap();
        assert_eq!(state(&restored(&crowd, 2)), state(&crowd));
        assert!(crowd.ids().iter().all(|&id| crowd.velocity(id).unwrap().is_finite()));
    }
    crowd.set_mask(Mask::NONE);
    crowd.clear();
    assert_eq!((crowd.step(&map, TIME), crowd.len(), crowd.contains(id)), (Ok(()), 0, false));
}

#[test]
fn a_blast_of_any_finite_size_finds_all_agents() {
    let (mut crowd, mut found) = (Crowd::new(), Vec::new());
    (0..50).for_each(|x| _ = crowd.spawn(Agent::new([x as f32 * 9.0, 0.0], 4.0)).unwrap());
    crowd.step(&flat(), 0.01).unwrap();
    for (radius, count) in [(1e10, 50), (f32::MAX, 50), (f32::INFINITY, 0), (f32::NAN, 0)] {
        crowd.overlapping(ball(radius), &mut found);
        assert_eq!(
            (found.len(), crowd.nearest(ball(radius), 1.0, |_| true).is_some()),
            (count, count > 0)
        );
    }
}
