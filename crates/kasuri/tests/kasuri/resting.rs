//! The queries of a body that rests flush, the points and times of touches, and filters with predicates.

use kasuri::tiles::{Chunk, Tile, TileKind, TileMap, Wall};
use kasuri::{
    Aabb, Circle, Filter, Handle, Layer, Mask, Mover, Obstacle, Obstacles, Point, Polygon,
    Response, Segment, Shape, Vec2, World, contact, distance, inspect, overlaps, penetrates,
};
use rand::Rng;

use crate::mazes::{self, HALF, TILE_SIZES};
use crate::passage::has_area;
use crate::random::{self, seeded};
use crate::walks::{BODIES, any_motion, body};

#[test]
fn a_sweep_finds_what_stops_a_mover_and_each_touch_is_on_both_shapes() {
    let (mut rng, mut moves, mut flush, mut unlike) = (seeded(201), 0, 0, Vec::new());
    for (kind, size) in (0..BODIES).flat_map(|kind| TILE_SIZES.map(|size| (kind, size))) {
        let [map, _] = mazes::maze(&mut rng, size, false);
        let (walls, obstacles) = (mazes::walls(&map, Layer::default()), Obstacles::of_map(&map));
        let (shape, near) = (body(kind, size, 1.0), 1e-3 * size[0]);
        let mut mover = Mover::new(&shape, Vec2::ZERO).unwrap();
        while walls.iter().any(|wall| overlaps(mover.shape(), &wall.1)) {
            mover
                .set_position(random::point_within(&mut rng, HALF as f32 * size[0].min(size[1])))
                .unwrap();
        }
        for _ in 0..60 {
            let (from, motion) = (mover.position(), any_motion(&mut rng, size));
            let hit = obstacles.shape_cast(mover.shape(), motion).unwrap();
            mover.set_response(Response::Stop);
            let stopped = mover.test_slide(&obstacles, motion);
            let case =
                format!("{shape:?} from {from:?} by {motion:?} gave {hit:?} and {stopped:?}");
            let end = from + motion * hit.map_or(1.0, |hit| hit.time);
            unlike.extend(((end - stopped.position).length() > near).then(|| case.clone()));
            let mut at_stop = mover.clone();
            at_stop.set_position(stopped.position).unwrap();
            for touch in stopped.touches() {
                let mut own = walls.iter().filter(|wall| Obstacle::Wall(wall.0) == touch.obstacle);
                let is_on =
                    |shape: &Shape| distance(shape, Point::new(touch.point)).distance <= near;
                assert!(is_on(&at_stop.shape()) && own.any(|wall| is_on(&wall.1)), "{case}");
                assert!((from + motion * touch.time - stopped.position).length() <= near, "{case}");
                assert_eq!(touch.surface_normal(), -touch.normal);
            }
            assert!(obstacles.first_penetrated(at_stop.shape()).is_none(), "{case}");
            mover.set_response(Response::Slide);
            mover.slide(&map, motion);
            (moves, flush) =
                (moves + 1, flush + usize::from(hit.is_some_and(|hit| hit.time < 1e-3)));
        }
    }
    // A mover stops at a graze that is as deep as rounding, and a sweep does not.
    assert!(
        flush * 8 > moves && unlike.len() * 200 < moves,
        "{flush} of {moves}; {}: {:?}",
        unlike.len(),
        unlike.first()
    );
}

#[test]
fn a_resting_body_can_sweep_along_and_away_from_its_floor_but_not_into_it() {
    let map = mazes::rows(16.0, &[".......2", "......2#", ".....2##", "....2###", "...2####"]);
    let walls = Obstacles::of_map(&map);
    for kind in 0..BODIES {
        for (start, along) in [([24.0, 20.0], [-13.0, 0.0]), ([76.3, 20.0], [13.7, -13.7])] {
            let mut mover = Mover::new(body(kind, [16.0; 2], 1.0), start).unwrap();
            mover.set_response(Response::Stop);
            mover.slide(&map, [0.0, 99.0]);
            let sweep = |motion: [f32; 2]| walls.shape_cast(mover.shape(), motion).unwrap();
            assert_eq!(
                [sweep(along), sweep([0.0, -9.0])],
                [None; 2],
                "body {kind} at {:?}",
                mover.position()
            );
            assert!(
                sweep([0.0, 1.0])
                    .is_some_and(|hit| hit.time < 1e-4 && hit.surface_normal().y < -0.7)
            );
        }
    }
    let sunk = Circle::new([24.0, 78.0], 5.0);
    let times = [-9.0, 9.0].map(|y| walls.shape_cast(sunk, [0.0, y]).unwrap().map(|hit| hit.time));
    assert_eq!(times, [None, Some(0.0)]);
    let arrow = Polygon::new([[0.0, 0.0], [8.0, 4.0], [0.0, 8.0], [3.0, 4.0]]).unwrap();
    assert!(walls.shape_cast(arrow, [1.0, 0.0]).unwrap_err().to_string().contains("convex"));
}

#[test]
fn strict_overlaps_are_the_contacts_with_a_depth() {
    let (mut rng, mut touching, mut found) = (seeded(202), 0, Vec::new());
    for size in TILE_SIZES {
        let ([map, _], mut world) = (mazes::maze(&mut rng, size, false), World::new());
        let solids = mazes::walls(&map, Layer::default())
            .into_iter()
            .filter(|it| !mazes::is_one_way(it.0.tile()));
        let mut all: Vec<_> = solids.map(|(wall, shape)| (Obstacle::Wall(wall), shape)).collect();
        let mut any_shape = || {
            let at = random::lattice_point(&mut rng, 2 * HALF - 2) * 0.5;
            let mover = Mover::new(
                body(rng.random_range(0..BODIES), size, 1.0),
                [at.x * size[0], at.y * size[1]],
            );
            mover.unwrap().shape()
        };
        all.extend(
            (0..20)
                .map(|_| any_shape())
                .map(|it| (Obstacle::Collider(world.insert(&it).unwrap()), it)),
        );
        let obstacles = Obstacles::new(&map, &world, Mask::ALL);
        for shape in (0..300).map(|_| any_shape()).filter(has_area) {
            let mut expected = Vec::new();
            for (obstacle, wall) in all.iter().filter(|it| overlaps(&shape, &it.1)) {
                let is_deep = contact(&shape, wall).unwrap().depth > 0.0;
                assert_eq!(
                    [penetrates(&shape, wall), penetrates(wall, &shape)],
                    [is_deep; 2],
                    "{shape:?} {wall:?}"
                );
                expected.extend(is_deep.then_some(*obstacle));
                touching += usize::from(!is_deep);
            }
            expected.dedup();
            obstacles.penetrated(&shape, &mut found).unwrap();
            assert_eq!(
                (obstacles.first_penetrated(&shape), &found),
                (expected.first().copied(), &expected)
            );
        }
    }
    assert!(touching > 100, "{touching}");

    let map = mazes::rows(16.0, &["..", "##"]);
    let is_in = |shape: Shape| Obstacles::of_map(&map).first_penetrated(shape).is_some();
    assert!(
        is_in(Point::new([16.0, 20.0]).into())
            && is_in(Segment::new([16.0, 5.0], [16.0, 20.0]).into())
    );
    assert!(
        !is_in(Point::new([16.0, 16.0]).into())
            && !is_in(Segment::new([0.0, 16.0], [32.0, 16.0]).into())
    );
}

#[test]
fn the_point_of_a_hit_sees_its_shooter_and_a_ricochet_leaves_the_surface() {
    let (mut rng, mut hits, mut held, mut hidden) = (seeded(203), 0, 0, 0);
    for size in TILE_SIZES.into_iter().cycle().take(18) {
        let ([mut map, _], mut world) = (mazes::maze(&mut rng, size, false), World::new());
        for id in map.walls().step_by(2).collect::<Vec<_>>() {
            world.insert(map.wall(id).unwrap().0).unwrap();
            map.remove_wall(id);
        }
        let (all, reach) =
            (Obstacles::new(&map, &world, Mask::ALL), HALF as f32 * size[0].min(size[1]));
        for _ in 0..300 {
            let [from, motion] =
                [1.0, 4.0].map(|factor| random::point_within(&mut rng, reach) * factor);
            let Some(hit) = all
                .raycast(from, motion)
                .filter(|_| all.first_penetrated(Circle::new(from, 1e-3 * size[0])).is_none())
            else {
                continue;
            };
            let case = format!("{from:?} by {motion:?} on {size:?} gave {hit:?}");
            assert!(
                all.line_of_sight(hit.point, from) && all.line_of_sight(from, hit.point),
                "{case}"
            );
            let reflected = motion - hit.normal * (2.0 * motion.dot(hit.normal));
            held +=
                usize::from(all.raycast(hit.point, reflected).is_some_and(|next| next.time < 1e-5));
            let is_far = |corner: &Vec2| (*corner - hit.point).length() > 1e-3 * size[0];
            if let Obstacle::Wall(Wall::Cell(cell, Tile::WALL)) = hit.obstacle
                && map.cell_bounds(cell).corners().iter().all(is_far)
            {
                let inside = hit.point + hit.normal * (0.01 * size[0]);
                assert!(!all.line_of_sight(from, inside), "{case}");
                assert!(
                    all.raycast(hit.point, hit.normal * size[0])
                        .is_some_and(|next| next.time < 1e-3),
                    "{case}"
                );
                hidden += 1;
            }
            hits += 1;
        }
    }
    // Right at an inner corner, the next wall is that close.
    assert!(
        hits > 2000 && hidden > 500 && held * 400 < hits,
        "{hits} hits, {hidden} hidden and {held} held"
    );
}

#[test]
fn a_predicate_or_a_list_acts_as_if_the_other_colliders_were_gone() {
    let (mut rng, mut world) = (seeded(204), World::new());
    let mut any_ball = || Circle::new(random::point_within(&mut rng, 100.0), 6.0);
    let handles: Vec<Handle> = (0..200).map(|_| world.insert(any_ball()).unwrap()).collect();
    let filter = Filter::new(Mask::ALL)
        .except(handles[0])
        .matching(|it| it.index() % 3 != 1)
        .except_all(&handles[150..]);
    let mut fewer = world.clone();
    for &handle in
        handles.iter().filter(|it| it.index() == 0 || it.index() % 3 == 1 || it.index() >= 150)
    {
        fewer.remove(handle);
    }
    let ([mut own, mut others], mut blocked) = ([Vec::new(), Vec::new()], 0);
    for _ in 0..300 {
        let (ball, motion) = (any_ball(), any_ball().center);
        world.overlapping(ball, filter, &mut own);
        fewer.overlapping(ball, Mask::ALL, &mut others);
        assert_eq!(
            (&own, world.cast(ball, motion, filter)),
            (&others, fewer.cast(ball, motion, Mask::ALL))
        );
        assert_eq!(world.nearest(ball, 50.0, filter), fewer.nearest(ball, 50.0, Mask::ALL));
        let mover = Mover::new(Circle::new(Vec2::ZERO, 3.0), ball.center).unwrap();
        let moved = mover.test_slide(&Obstacles::of_world(&world, filter), motion);
        assert_eq!(moved, mover.test_slide(&Obstacles::of_world(&fewer, Mask::ALL), motion));
        blocked += usize::from(!moved.touches().is_empty());
    }
    assert!(blocked > 100, "{blocked}");
}

#[test]
fn only_an_overhang_that_is_placed_nearby_costs_a_move_anything() {
    let mut map = mazes::rows(16.0, &["....", "...."]);
    let mover = Mover::new(Circle::new(Vec2::ZERO, 6.0), [20.0, 26.0]).unwrap();
    let cost = |map: &TileMap| {
        inspect::steps_during(|| _ = mover.test_slide(&Obstacles::of_map(map), [3.0, 3.0]))
    };
    let tree = map.define(TileKind::shapes([Aabb::new([-150.0, 0.0], [16.0, 16.0])])).unwrap();
    assert_eq!(cost(&map), 1);
    map.set([100, 1], tree).unwrap();
    assert_eq!(cost(&map), 1);

    let is_hit = |map: &TileMap| map.ray([8.0, 8.0], [0.0, 12.0], Mask::ALL).is_some();
    let mut tiles = *map.chunk(Chunk::new(0, 0)).unwrap();
    map.set([9, 1], tree).unwrap();
    assert!(is_hit(&map) && is_hit(&map.clone()) && cost(&map) > 1);
    map.set_chunk(Chunk::new(0, 0), &tiles).unwrap();
    assert!(!is_hit(&map) && cost(&map) == 1);
    tiles[16 + 9] = tree;
    map.set_chunk(Chunk::new(0, 0), &tiles).unwrap();
    assert!(is_hit(&map));
    map.remove_chunk(Chunk::new(0, 0));
    map.set_chunk(Chunk::new(0, 0), &tiles.map(|it| if it == tree { Tile::WALL } else { it }))
        .unwrap();
    assert_eq!(cost(&map), 1);
}

#[test]
fn a_shape_that_rounding_has_left_in_a_floor_is_still_blocked_by_it() {
    let mut map = TileMap::new([16.0; 2]).unwrap();
    (-9..9).for_each(|x| map.set([x, -2], Tile::WALL).unwrap());
    let (walls, size) = (Obstacles::of_map(&map), 2.827_088);
    for shape in
        [Shape::from(Circle::new([0.0; 2], size)), Aabb::from_center([0.0; 2], [size; 2]).into()]
    {
        for y in
            std::iter::successors(Some(-32.000_01 - size), |y: &f32| Some(y.next_up())).take(12)
        {
            let shape = shape.placed(kasuri::Pose::at([-32.4, y]));
            assert!(
                walls.shape_cast(&shape, [-3.0, 1.3]).unwrap().is_some_and(|it| it.time < 1e-4),
                "{shape:?}"
            );
            assert_eq!(walls.shape_cast(&shape, [9.0, -1.0]), Ok(None), "{shape:?}");
        }
    }
}
