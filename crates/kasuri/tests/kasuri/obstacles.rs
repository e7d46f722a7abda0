//! Queries on walls and colliders at once, and disabled colliders.

use kasuri::bullets::{Bullet, Pool, Swept};
use kasuri::tiles::{Corner, Tile, TileKind, TileMap};
use kasuri::{
    Aabb, Circle, Collider, Handle, Layer, Mask, Obstacle, Obstacles, Point, Polygon, Shape, Vec2,
    World, distance, inspect,
};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use crate::mazes::{self, HALF};
use crate::random::{self, seeded};

const REACH: f32 = 16.0 * HALF as f32;

fn scene(rng: &mut Pcg64) -> (TileMap, World) {
    let ([mut map, _], mut world) = (mazes::maze(rng, [16.0; 2], false), World::new());
    map.set_absent(Tile::EMPTY).unwrap();
    for _ in 0..20 {
        let collider = Collider::new(random::any_shape(rng, 8.0));
        let collider = collider.position(random::point_within(rng, 3.0 * REACH));
        let is_one_way = rng.random_ratio(1, 4);
        world
            .insert(if is_one_way { collider.one_way_towards([0.0, 1.0]) } else { collider })
            .unwrap();
    }
    (map, world)
}

#[test]
fn overlaps_and_the_nearest_obstacle_agree_with_the_map_and_the_world() {
    let (mut rng, mut found, mut walls, mut handles) = (seeded(221), vec![], vec![], vec![]);
    for _ in 0..10 {
        let (map, world) = scene(&mut rng);
        let all = Obstacles::new(&map, &world, Mask::ALL);
        let everything = Aabb::from_center([0.0, 0.0], [1e4; 2]);
        map.overlapping(everything, Mask::ALL, &mut walls).unwrap();
        let shapes: Vec<Shape> = (walls.iter())
            .flat_map(|wall| match *wall {
                kasuri::tiles::Wall::Shape(id, _) => vec![map.wall(id).unwrap().0],
                _ => map.cell_shapes(wall.cell().unwrap()),
            })
            .chain(world.handles().map(|handle| world.shape(handle).unwrap()))
            .collect();
        for _ in 0..40 {
            let shape = Circle::new(random::point_within(&mut rng, 4.0 * REACH), 12.0);
            map.overlapping(shape, Mask::ALL, &mut walls).unwrap();
            world.overlapping(shape, Mask::ALL, &mut handles);
            all.overlapping(shape, &mut found).unwrap();
            let colliders = handles.iter().map(|&it| Obstacle::Collider(it));
            assert!(walls.iter().map(|&it| Obstacle::Wall(it)).chain(colliders).eq(found.clone()));

            let gap = shapes.iter().map(|it| distance(shape, it).distance).fold(f32::MAX, f32::min);
            let nearest = all.nearest(shape, f32::INFINITY).unwrap();
            assert!((nearest.distance - gap).abs() < 1e-2, "{nearest:?} against {gap}");
            assert_eq!(all.nearest(shape, nearest.distance), Some(nearest));
            assert_eq!(all.nearest(shape, nearest.distance.next_down()), None);
        }
    }
    let empty = TileMap::new([1.0; 2]).unwrap();
    for range in [f32::INFINITY, f32::NAN] {
        assert_eq!(Obstacles::of_map(&empty).nearest(Point::new([0.0, 0.0]), range), None);
    }
}

#[test]
fn a_scan_finds_the_first_hit_of_each_cast() {
    let (mut rng, mut hits, mut wall_hits) = (seeded(222), vec![], vec![]);
    for count in [10, 300, 3000] {
        let (map, world) = scene(&mut rng);
        let paths: Vec<[Vec2; 2]> = (0..count)
            .map(|_| [3.0 * REACH, 30.0].map(|reach| random::lattice_point(&mut rng, reach as i32)))
            .collect();
        let bullets: Vec<_> =
            paths.iter().map(|&[at, by]| Swept::circle(at, at + by, 2.0)).collect();
        Obstacles::new(&map, &world, Mask::ALL).scan(&bullets, &mut hits);
        map.scan(&bullets, Mask::ALL, &mut wall_hits);
        for (index, &[at, by]) in paths.iter().enumerate() {
            let wall = wall_hits.iter().find(|hit| hit.0 == index).map(|hit| hit.1.time);
            let collider = world.cast(Circle::new(at, 2.0), by, Mask::ALL).map(|hit| hit.time);
            let expected = wall.into_iter().chain(collider).reduce(f32::min);
            let time = hits.iter().find(|hit| hit.0 == index).map(|hit| hit.1.time);
            assert!((time.unwrap_or(9.0) - expected.unwrap_or(9.0)).abs() < 1e-3, "{at:?} {by:?}");
        }
    }
}

#[test]
fn a_pool_stops_and_bounces_at_colliders_and_reports_them() {
    let (mut world, mut pool, mut hits) = (World::new(), Pool::<()>::new(), Vec::new());
    let door = Obstacle::Collider(world.insert(Aabb::new([32.0, -8.0], [33.0, 8.0])).unwrap());
    let shot = Bullet::new([0.0, 0.0], 2.0).velocity([60.0, 0.0]);
    let ids = [shot, shot.bounces(1), shot.velocity([0.0, 60.0])].map(|it| pool.spawn(it).unwrap());
    pool.advance(1.0).unwrap();
    pool.stop_at(&Obstacles::of_world(&world, Mask::ALL), &mut hits);
    assert!(hits.iter().map(|(id, hit)| (*id, hit.obstacle)).eq([(ids[0], door), (ids[1], door)]));
    let [stopped, bounced] = [ids[0], ids[1]].map(|id| pool.get(id).unwrap());
    assert_eq!(
        (stopped.position.x, stopped.lifetime, bounced.velocity.x),
        (30.0, Some(0.0), -60.0)
    );
}

#[test]
fn outlines_lie_on_their_shapes_and_leave_out_seams() {
    let (mut rng, view) = (seeded(223), Aabb::from_center([0.0, 0.0], [99.0; 2]));
    for kind in (0..random::ALL_KINDS).cycle().take(100) {
        let (shape, mut world) = (random::shape(&mut rng, kind, 8.0), World::new());
        world.insert(&shape).unwrap();
        let mut drawn = None::<Aabb>;
        let check = |_, line: kasuri::Segment, _| {
            assert!(distance(Point::new(line.a), &shape).distance < 1e-3, "{shape:?}");
            drawn = Some(drawn.map_or(line.bounds(), |it| it.union(line.bounds())));
        };
        Obstacles::of_world(&world, Mask::ALL).outlines(view, check).unwrap();
        let missing = shape.bounds().size() - drawn.map_or(Vec2::ZERO, |it| it.size());
        assert!(drawn.is_none() && kind == 9 || missing.length() < 0.5, "{shape:?}");
    }
    let (mut map, mut count) = (TileMap::new([16.0; 2]).unwrap(), 0);
    (0..6).for_each(|index| map.set([index % 3, index / 3], Tile::WALL).unwrap());
    Obstacles::of_map(&map).outlines(view, |_, _, _| count += 1).unwrap();
    assert_eq!(count, 10);
}

#[test]
fn the_outline_of_a_tapered_beam_is_the_hull_of_its_nodes() {
    for radii in [[1.0, 4.0], [4.5, 0.0], [0.5, 9.0], [9.0, 4.0], [2.0, 2.0]] {
        let nodes = [Circle::new([0.0, 0.0], radii[0]), Circle::new([3.0, 4.0], radii[1])];
        let (mut world, mut corners) = (World::new(), Vec::new());
        world.insert(kasuri::Beam::new(nodes).unwrap()).unwrap();
        let view = Aabb::from_center([0.0, 0.0], [99.0; 2]);
        let walls = Obstacles::of_world(&world, Mask::ALL);
        walls.outlines(view, |_, line, _| corners.push(line.a)).unwrap();
        for degrees in 0..360_u16 {
            let unit = kasuri::Rotation::from_degrees(degrees.into()).direction();
            let drawn = corners.iter().map(|it| it.dot(unit)).fold(f32::MIN, f32::max);
            let [a, b] = nodes.map(|node| node.center.dot(unit) + node.radius);
            assert!((-1e-5..0.045).contains(&(a.max(b) - drawn)), "{radii:?} at {degrees}°");
        }
    }
}

#[test]
fn a_disabled_collider_acts_as_one_that_no_layer_finds() {
    const HIDDEN: Layer = Layer::new::<1>();
    let (mut rng, mut worlds) = (seeded(224), [World::new(), World::new()]);
    let (mut handles, mut pairs, mut found) =
        (Vec::<Handle>::new(), [vec![], vec![]], [vec![], vec![]]);
    for frame in 0..400 {
        let [world, twin] = &mut worlds;
        for _ in 0..rng.random_range(0..5) {
            let (at, shape) =
                (random::point_within(&mut rng, 60.0), random::any_shape(&mut rng, 6.0));
            match (rng.random_range(0..8), handles.choose(&mut rng).copied()) {
                (0 | 1, _) | (_, None) => {
                    let shape =
                        if rng.random() { shape } else { Circle::new([0.0; 2], 5.0).into() };
                    let collider = Collider::new(shape).position(at);
                    handles.push(world.insert(collider.clone()).unwrap());
                    twin.insert(collider).unwrap();
                }
                (2, Some(handle)) => {
                    assert!(world.remove(handle) && twin.remove(handle));
                    handles.retain(|&it| it != handle);
                }
                (3 | 4, Some(handle)) => {
                    world
                        .set_positions(&[handle], &[at])
                        .and(twin.set_position(handle, at))
                        .unwrap();
                }
                (_, Some(handle)) => {
                    let is_enabled = !world.is_enabled(handle).unwrap();
                    world.set_enabled(handle, is_enabled).unwrap();
                    twin.set_layer(handle, if is_enabled { Layer::default() } else { HIDDEN })
                        .unwrap();
                    twin.set_mask(handle, Mask::from_bits(is_enabled.into())).unwrap();
                }
            }
        }
        match frame % 100 {
            30 => *world = postcard::from_bytes(&postcard::to_allocvec(world).unwrap()).unwrap(),
            60 => *world = serde_json::from_str(&serde_json::to_string(world).unwrap()).unwrap(),
            90 => *world = world.clone(),
            _ => {}
        }
        let blast = Circle::new(random::point_within(&mut rng, 60.0), 20.0);
        for (index, layers) in [Mask::ALL, !HIDDEN].into_iter().enumerate() {
            worlds[index].pairs(&mut pairs[index]);
            worlds[index].overlapping(blast, layers, &mut found[index]);
        }
        inspect::validate(&worlds[0]);
        assert_eq!((&pairs[0], &found[0], worlds[0].len()), (&pairs[1], &found[1], handles.len()));
    }
}

#[test]
fn polygons_in_a_region_turn_one_way_and_other_shapes_end_the_visit() {
    let mut map = TileMap::new([16.0; 2]).unwrap();
    let corners = [Corner::MinXMinY, Corner::MaxXMinY, Corner::MinXMaxY, Corner::MaxXMaxY];
    for (kind, x) in corners.map(TileKind::half).into_iter().chain([TileKind::full()]).zip(0..) {
        let tile = map.define(kind).unwrap();
        map.set([x, 0], tile).unwrap();
    }
    let clockwise = Polygon::new([[0.0, 20.0], [0.0, 36.0], [16.0, 36.0], [16.0, 20.0]]).unwrap();
    map.add_wall(clockwise, Tile::WALL)
        .and(map.add_wall(Circle::new([0.0, 99.0], 1.0), Tile::WALL))
        .unwrap();
    let areas = |bottom: f32| {
        let mut areas = Vec::new();
        let is_whole = Obstacles::of_map(&map).polygons_in(
            Aabb::new([0.0; 2], [80.0, bottom]),
            |_, corners, _| {
                let sides = corners.iter().zip(corners.iter().cycle().skip(1));
                areas.push(sides.map(|(a, &b)| a.perp_dot(b) / 2.0).sum::<f32>());
                true
            },
        );
        is_whole.then_some(areas)
    };
    assert_eq!(
        [areas(30.0), areas(99.0)],
        [Some(vec![128.0, 128.0, 128.0, 128.0, 256.0, 256.0]), None]
    );
}
