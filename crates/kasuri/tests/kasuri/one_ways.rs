//! One-way walls of every shape and direction: tiles, free-standing walls and colliders.

use kasuri::tiles::{Corner, Side, TileKind, TileMap};
use kasuri::{
    Aabb, Beam, Capsule, Circle, Collider, Ellipse, Mask, Mover, Obb, Obstacles, Point, Polygon,
    Response, Rotation, Segment, Shape, Vec2, World, cast, contact,
};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::passage::{Traveller, depth};
use crate::random::{self, seeded};
use crate::walks::{BODIES, any_motion, body};

const DOWN: Vec2 = Vec2::new(0.0, 1.0);

fn any_wall(rng: &mut Pcg64) -> Shape {
    let at = random::lattice_point(rng, 4) * 8.0;
    let [a, b] = [(); 2].map(|()| match rng.random() {
        true => (random::lattice_point(rng, 1) + Vec2::new(2.0, 0.0)) * 8.0,
        false => random::point_within(rng, 24.0),
    });
    let half = a.abs() + Vec2::splat(1.0);
    match rng.random_range(0..8) {
        0 => Aabb::from_center(at, half).into(),
        1 => Obb::new(at, half, b.x).into(),
        2 => Circle::new(at, half.x).into(),
        3 => Capsule::new(at, at + a, 3.0).into(),
        4 => Ellipse::new(at, half, b.x).into(),
        5 => Polygon::new([a, (a + b) * 0.2, b, -(a + b) * 0.5].map(|it| at + it)).unwrap().into(),
        _ => Segment::new(at, at + a).into(),
    }
}

/// The front faces of a wall with their inward normals, or the whole of a round one.
fn fronts(wall: &Shape, direction: Vec2) -> Vec<(Shape, Option<Vec2>)> {
    let ring: Vec<Vec2> = match wall {
        Shape::Aabb(it) => it.corners().into(),
        Shape::Obb(it) => it.corners().into(),
        Shape::Segment(it) => vec![it.a, it.b],
        Shape::Polygon(it) => it.points().collect(),
        _ => return vec![(wall.clone(), None)],
    };
    let edges = || ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(a, b)| a != b);
    let sign = edges().map(|(&a, &b)| (a - ring[0]).perp_dot(b - ring[0])).sum::<f32>().signum();
    let inward =
        |a: Vec2, b: Vec2| Rotation::towards(Vec2::new(a.y - b.y, b.x - a.x) * sign).direction();
    let faces = edges().map(|(&a, &b)| (Segment::new(a, b).into(), Some(inward(a, b))));
    faces.filter(|face| face.1.unwrap().dot(direction) > 1e-3).collect()
}

#[test]
fn no_body_passes_a_front_and_none_is_held_from_behind() {
    let (mut rng, mut blocked, mut passed) = (seeded(200), 0, 0);
    for round in 0..4 * BODIES {
        let direction = match round / BODIES {
            0 => DOWN,
            1 => Vec2::new(-1.0, 0.0),
            _ => Rotation::from_radians(rng.random_range(0.0..7.0)).direction(),
        };
        let walls: Vec<Shape> = (0..10).map(|_| any_wall(&mut rng)).collect();
        let ([mut map, empty], mut world) =
            ([(); 2].map(|()| TileMap::new([16.0; 2]).unwrap()), World::new());
        let tile = map.define(TileKind::full().one_way_towards(direction)).unwrap();
        for wall in &walls {
            map.add_wall(wall, tile).unwrap();
            world.insert(Collider::new(wall).one_way_towards(direction)).unwrap();
        }
        let fronts: Vec<_> = walls.iter().flat_map(|wall| fronts(wall, direction)).collect();
        let traveller = Traveller::new(body(round % BODIES, [16.0; 2], 1.0), 2e-3);
        let (mut mover, mut motion) =
            (Mover::new(&traveller.shape, Vec2::ZERO).unwrap(), direction);
        let mut path = Vec::new();
        for _ in 0..200 {
            if mover.position().length() > 60.0 {
                mover.set_position(random::point_within(&mut rng, 40.0)).unwrap();
            }
            if rng.random_ratio(1, 6) {
                motion = any_motion(&mut rng, [16.0; 2]) + direction * rng.random_range(0.0..3.0);
                mover.set_response(
                    [Response::Bounce, Response::Slide][rng.random_range(0..6).min(1)],
                );
            }
            let (before, mut twin) = (mover.clone(), mover.clone());
            let moved = mover.slide_with_path(&Obstacles::of_map(&map), motion, &mut path);
            let case = format!(
                "{:?} at {:?} by {motion:?} towards {direction:?} gave {moved:?}",
                traveller.shape, path[0]
            );
            assert!(moved.pushed_by.is_none() && !moved.crushed, "{case}");
            assert!(
                moved.touches().iter().all(|touch| touch.normal.dot(direction) > 0.0),
                "{case}"
            );
            assert_eq!(
                twin.slide_among(&empty, &world, motion, Mask::ALL).position,
                moved.position,
                "{case}"
            );
            let back = before.test_slide(&Obstacles::of_map(&map), direction * -20.0);
            assert!(back.left.length() < 1e-3, "held: {back:?} after {case}");
            for (step, (front, inward)) in
                path.windows(2).flat_map(|it| fronts.iter().map(move |front| (it, front)))
            {
                let (start, by) = (traveller.at(step[0]), step[1] - step[0]);
                let is_front = |normal: Vec2| match inward {
                    Some(inward) => normal.dot(*inward) > 0.9999,
                    None => normal.dot(direction) > 0.15,
                };
                let enters = cast(&start, by, front, Vec2::ZERO).is_some_and(|impact| {
                    // Where another face goes on, the very end of this one does not block.
                    let is_end = |end: &Vec2| (*end - impact.point).length() < 0.01;
                    let is_at_end =
                        matches!(front, Shape::Segment(it) if [it.a, it.b].iter().any(is_end));
                    !is_at_end
                        && is_front(impact.normal)
                        && (1.0 - impact.time) * by.dot(impact.normal) > 0.01
                });
                let passes = enters
                    && depth(&start, front) == 0.0
                    && traveller.passes(step[0], step[1], front);
                assert!(!passes, "{step:?} goes through {front:?}: {case}");
            }
            blocked += usize::from(!moved.touches().is_empty());
            passed += usize::from(walls.iter().any(|wall| depth(&mover.shape(), wall) > 1.0));
        }
    }
    assert!(blocked > 2000 && passed > 2000, "{blocked} blocked and {passed} inside");
}

/// A ramp that rises to the right between (0, 0) and (64, -64), made in each way.
fn ramps() -> Vec<(TileMap, World)> {
    let blank = || (TileMap::new([16.0; 2]).unwrap(), World::new());
    let mut all: Vec<_> = (0..5).map(|_| blank()).collect();
    let triangle = Polygon::new([[0.0, 16.0], [16.0, 0.0], [16.0, 16.0]]).unwrap();
    let kinds = [TileKind::half(Corner::MaxXMaxY), TileKind::shapes([triangle])];
    for ((map, _), kind) in all.iter_mut().zip(kinds) {
        let tile = map.define(kind.one_way_towards(DOWN)).unwrap();
        (0..4).for_each(|x| map.set([x, -1 - x], tile).unwrap());
    }
    let ledge = all[2].0.define(TileKind::one_way(Side::MinY)).unwrap();
    let corner = |step: u8| Vec2::new(0.5, -0.5) * f32::from(step);
    for step in [0, 32, 64, 96] {
        all[2].0.add_wall(Segment::new(corner(step), corner(step + 32)), ledge).unwrap();
    }
    let long = Polygon::new((0..=128).map(corner).chain([Vec2::new(64.0, 0.0)])).unwrap();
    all[3].1.insert(Collider::new(long).one_way_towards(DOWN)).unwrap();
    let sideways =
        Collider::new(Segment::new([0.0, 0.0], [-64.0, -64.0])).one_way_towards([1.0, 0.0]);
    all[4].1.insert(sideways.rotation(Rotation::from_degrees(90.0))).unwrap();
    all
}

#[test]
fn a_body_jumps_through_a_ramp_lands_on_it_and_walks_up_its_seams() {
    for (index, (map, world)) in ramps().iter().enumerate() {
        let ramp = &Obstacles::new(map, world, Mask::ALL);
        for kind in 0..BODIES {
            let mut mover = Mover::new(body(kind, [16.0; 2], 1.0), [20.0, 10.0]).unwrap();
            let case = format!("body {kind} on ramp {index}");
            assert_eq!(mover.slide_in(ramp, [0.0, -60.0]).left, Vec2::ZERO, "{case}");
            mover.set_response(Response::Stop);
            let landed = mover.slide_in(ramp, [0.0, 60.0]);
            assert!((-36.0..=-19.999).contains(&landed.position.y), "{case}: {landed:?}");
            mover.set_response(Response::Slide);
            (0..60).for_each(|_| _ = mover.slide_in(ramp, [1.5, 0.5]));
            let climbed = mover.position() - landed.position;
            assert!((climbed - Vec2::new(30.0, -30.0)).length() < 0.01, "{case}: {climbed:?}");

            // Halfway through, it is not caught by the ends of the faces.
            mover.set_position([16.0, -17.0]).unwrap();
            let through = mover.slide_in(ramp, [30.0, -30.0]);
            assert!(through.left.length() < 1e-3, "{case}: {through:?}");
        }
    }
}

#[test]
fn rays_and_casts_hit_only_the_front_and_overlap_queries_of_a_map_nothing() {
    let ball = Circle::new([0.0, 0.0], 3.0);
    for (map, world) in ramps() {
        let first = |y: f32, by: f32| {
            let (from, by) = (Vec2::new(20.0, y), Vec2::new(0.0, by));
            let ball = Circle { center: from, ..ball };
            let of_map = [map.ray(from, by, Mask::ALL), map.cast(ball, by, Mask::ALL)];
            let of_world = [world.ray(from, by, Mask::ALL), world.cast(ball, by, Mask::ALL)];
            [0, 1].map(|at| of_map[at].map(|hit| hit.time).or(of_world[at].map(|hit| hit.time)))
        };
        let [ray, cast] = first(-60.0, 80.0).map(Option::unwrap);
        assert!(
            ray == 0.5 && (cast - (40.0 - 18.0_f32.sqrt()) / 80.0).abs() < 1e-5,
            "{ray}, {cast}"
        );
        assert_eq!([first(20.0, -80.0), first(-18.0, 80.0)], [[None; 2]; 2]);
        let (all, on) = (Obstacles::new(&map, &world, Mask::ALL), Circle::new([20.0, -20.0], 3.0));
        assert!(
            all.line_of_sight([20.0, -60.0], [20.0, 20.0]) && all.first_penetrated(on).is_none()
        );
        assert!(map.first_overlapping(on, Mask::ALL).is_none());
    }
    let mut world = World::new();
    let nodes = [[-9.0, 0.0], [0.0, -3.0], [9.0, 0.0]].map(|at| Circle::new(at, 2.0));
    let cloud =
        world.insert(Collider::new(Beam::new(nodes).unwrap()).one_way_towards(DOWN)).unwrap();
    let hits = |world: &World, y: f32| {
        world.cast(Point::new([0.0, y]), [0.0, -y * 2.0], Mask::ALL).is_some()
    };
    assert!(hits(&world, -9.0) && !hits(&world, 9.0));
    world.set_one_way(cloud, None).unwrap();
    assert!(hits(&world, 9.0));
}

#[test]
fn a_push_does_not_go_through_a_front() {
    for (map, mut world) in ramps() {
        let mut mover = Mover::new(Circle::new(Vec2::ZERO, 4.0), [30.0, -50.0]).unwrap();
        mover.set_response(Response::Stop);
        let rest = mover.slide_among(&map, &world, [0.0, 50.0], Mask::ALL).position;
        let press = Obb::new(rest - Vec2::splat(8.0), [40.0, 9.0], Rotation::from_degrees(-45.0));
        assert!(contact(press, mover.shape()).unwrap().depth > 1.0);
        world.insert(press).unwrap();
        assert!(mover.slide_among(&map, &world, Vec2::ZERO, Mask::ALL).crushed);
    }
}

#[test]
fn a_direction_is_checked_and_leaves_with_its_collider() {
    let (mut map, mut world) = (TileMap::new([16.0; 2]).unwrap(), World::new());
    let ball = Circle::new([0.0, 0.0], 1.0);
    for direction in [[0.0, 0.0], [f32::NAN, 1.0]] {
        let errors = [
            map.define(TileKind::full().one_way_towards(direction)).unwrap_err(),
            world.insert(Collider::new(ball).one_way_towards(direction)).unwrap_err(),
        ];
        assert!(
            errors.iter().all(|error| error.to_string().contains("one-way direction")),
            "{errors:?}"
        );
    }
    assert!(
        map.define(TileKind::one_way(Side::MinY).one_way_towards(DOWN)).is_err()
            && world.is_empty()
    );
    let platform = world.insert(Collider::new(ball).one_way_towards([0.0, 5.0])).unwrap();
    assert_eq!(world.clone().one_way(platform), Some(Vec2::new(0.0, 5.0)));
    world.remove(platform);
    let next = world.insert(ball).unwrap();
    assert!(next.index() == platform.index() && world.one_way(next).is_none());
}

#[test]
fn stored_one_way_walls_open_and_are_saved_alike() {
    let ([map, free], world) =
        ([0, 2].map(|at| ramps().swap_remove(at).0), ramps().swap_remove(4).1);
    let json = (serde_json::to_string(&map).unwrap(), serde_json::to_string(&world).unwrap());
    let binary = (postcard::to_allocvec(&map).unwrap(), postcard::to_allocvec(&world).unwrap());
    assert_eq!((json.0.as_str(), json.1.as_str()), (MAP_JSON.trim(), WORLD_JSON.trim()));
    assert_eq!((&binary.0[..], &binary.1[..]), (MAP_BINARY, WORLD_BINARY));
    let maps: [TileMap; 3] = [
        serde_json::from_str(MAP_JSON).unwrap(),
        postcard::from_bytes(MAP_BINARY).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(&free).unwrap()).unwrap(),
    ];
    let worlds: [World; 2] =
        [serde_json::from_str(WORLD_JSON).unwrap(), postcard::from_bytes(WORLD_BINARY).unwrap()];
    for ramp in maps
        .iter()
        .map(Obstacles::of_map)
        .chain(worlds.iter().map(|it| Obstacles::of_world(it, Mask::ALL)))
    {
        let times = [-80.0, 80.0]
            .map(|by: f32| ramp.raycast([20.0, -20.0 - by / 2.0], [0.0, by]).map(|hit| hit.time));
        assert_eq!(times, [None, Some(0.5)]);
    }
}

const MAP_JSON: &str = include_str!("../stored/tile-map-2.json");
const WORLD_JSON: &str = include_str!("../stored/world-2.json");
const MAP_BINARY: &[u8] = include_bytes!("../stored/tile-map-2.postcard");
const WORLD_BINARY: &[u8] = include_bytes!("../stored/world-2.postcard");
