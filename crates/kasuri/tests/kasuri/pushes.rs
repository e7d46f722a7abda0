//! Depenetration: bodies that something has moved into.

use kasuri::tiles::{Side, Tile, TileKind, TileMap, Wall};
use kasuri::{
    Aabb, Circle, Collider, Filter, Handle, Layer, Mask, Moved, Mover, Obb, Obstacle, Point,
    Polygon, Pose, Rotation, Segment, Shape, Vec2, World, cast, contact, distance, inspect,
    overlaps,
};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::mazes::{self, HALF, TILE_SIZES};
use crate::passage::{Traveller, center, depth, has_area, point_passes};
use crate::random::{self, seeded};
use crate::walks::{BODIES, any_motion, body};

fn square(half: f32) -> Aabb {
    Aabb::from_center(Vec2::ZERO, [half; 2])
}

fn thin_floor(y: f32) -> TileMap {
    let mut map = TileMap::new([16.0; 2]).unwrap();
    map.add_wall(Segment::new([-200.0, y], [200.0, y]), Tile::WALL).unwrap();
    map
}

/// The move of a body that stands still while these shapes overlap it, and their handles.
fn shoved(
    map: &TileMap,
    shape: impl Into<Shape>,
    position: impl Into<[f32; 2]>,
    pushers: &[Shape],
) -> (Moved, Vec<Handle>) {
    let mut world = World::new();
    let handles = pushers.iter().map(|pusher| world.insert(pusher.clone()).unwrap()).collect();
    let mut mover = Mover::new(shape, position).unwrap();
    (mover.slide_among(map, &world, Vec2::ZERO, Mask::ALL), handles)
}

#[test]
fn a_press_crushes_a_body_on_a_thin_floor_and_is_named() {
    let press = Aabb::new([-100.0, -60.0], [100.0, -9.0]);
    let (moved, handles) = shoved(&thin_floor(0.0), square(5.0), [0.0, -5.0], &[press.into()]);
    let press = Obstacle::Collider(handles[0]);
    assert_eq!(
        (moved.crushed, moved.position, moved.push, moved.pushed_by),
        (true, Vec2::new(0.0, -5.0), Vec2::ZERO, Some(press))
    );
    let touches: Vec<_> = moved.touches().iter().map(|it| (it.obstacle, it.normal)).collect();
    assert_eq!(touches, [(press, Vec2::new(0.0, -1.0))]);
}

#[test]
fn a_diagonal_join_lets_no_pushed_body_through() {
    let mut map = TileMap::new([16.0; 2]).unwrap();
    (-9..9).for_each(|x| map.set([x, -1 - x], Tile::WALL).unwrap());
    let crates = [Aabb::new([-41.0, -41.0], [-9.0, 0.0]), Aabb::new([-9.0, -41.0], [0.0, -10.0])];
    // This one is flush with both tiles, and holds the whole body.
    let lid = Aabb::new([-41.0, -41.0], [0.0, 0.0]);
    for pushers in [&crates.map(Shape::from)[..], &[lid.into()]] {
        let (moved, _) = shoved(&map, square(5.0), [-5.0, -5.0], pushers);
        assert_eq!((moved.crushed, moved.position), (true, Vec2::new(-5.0, -5.0)));
    }
}

#[test]
fn a_body_that_has_room_on_its_own_side_goes_along_the_wall() {
    let (ball, boss) = (Circle::new(Vec2::ZERO, 5.0), Circle::new([0.0, -31.0], 24.0));
    let (moved, handles) = shoved(&thin_floor(0.0), ball, [0.0, -5.0], &[boss.into()]);
    assert!((moved.position - Vec2::new(165.0_f32.sqrt(), -5.0)).length() < 1e-4, "{moved:?}");
    assert_eq!(moved.pushed_by, Some(Obstacle::Collider(handles[0])));

    let mut map = thin_floor(9.0);
    map.set([0, -1], Tile::WALL).unwrap();
    let moved = Mover::new(square(5.0), [8.0, 4.0]).unwrap().slide(&map, Vec2::ZERO);
    let door = Obstacle::Wall(Wall::Cell([0, -1].into(), Tile::WALL));
    assert_eq!((moved.position, moved.pushed_by), (Vec2::new(21.0, 4.0), Some(door)));
    assert_eq!(
        Mover::new(square(5.0), moved.position).unwrap().slide(&map, [1.0, 1.0]).pushed_by,
        None
    );
}

#[test]
fn a_crate_that_stops_flush_at_a_thin_wall_takes_no_point_through_it() {
    let map = thin_floor(20.0);
    for shape in [Point::new(Vec2::ZERO).into(), Shape::from(Segment::new([-2.0, 0.0], [2.0, 0.0]))]
    {
        let rest = Mover::new(&shape, [3.0, 0.0]).unwrap().slide(&map, [0.0, 50.0]).position;
        for half_width in [8.0, 100.0] {
            let press = Aabb::new([-half_width, -50.0], [half_width, 20.0]);
            let (moved, _) = shoved(&map, &shape, rest, &[press.into()]);
            assert!(moved.position.y < 20.0 && moved.crushed == (half_width > 8.0), "{moved:?}");
        }
    }
}

#[test]
fn a_seam_does_not_hold_a_body_that_has_sunk_into_a_corner() {
    let map = mazes::rows(16.0, &["....", "...."]);
    for width in (8..40_u8).map(f32::from) {
        for sunk in [[3.0, 1.0], [1.0, 3.0], [0.5, 0.5], [3.0, 7.0]].map(Vec2::from) {
            let body = Aabb::new([0.0, -12.0], [width, 0.0]);
            let (moved, _) = shoved(&map, body, [-sunk.x, 32.0 + sunk.y], &[]);
            assert_eq!(moved.position, Vec2::new(0.0, 32.0), "{width} wide, {sunk:?} deep");
        }
    }
}

#[test]
fn a_point_on_a_seam_leaves_along_it() {
    let (moved, _) =
        shoved(&mazes::rows(16.0, &["...."]), Point::new(Vec2::ZERO), [32.0, 19.0], &[]);
    assert!((moved.position - Vec2::new(32.0, 16.0)).length() < 1e-4, "{moved:?}");
}

#[test]
fn a_one_way_face_stops_a_push_from_outside_and_no_other() {
    let map = mazes::rows(16.0, &["......", "......", "^^^^^^", "......", "......"]);
    for kind in 0..BODIES {
        let shape = body(kind, [16.0; 2], 1.0);
        let rest = Mover::new(&shape, [48.0, 10.0]).unwrap().slide(&map, [0.0, 99.0]).position;
        let top = shape.placed(Pose::at(rest)).bounds().min.y;
        let press = Aabb::new([0.0, -20.0], [96.0, top + 0.5]);
        assert!(shoved(&map, &shape, rest, &[press.into()]).0.crushed, "{shape:?}");

        let under = Vec2::new(48.0, 33.0 - shape.bounds().min.y);
        let lift = Aabb::new([0.0, 30.0 + shape.bounds().size().y], [96.0, 80.0]);
        let (moved, _) = shoved(&map, &shape, under, &[lift.into()]);
        assert!((moved.push - Vec2::new(0.0, -3.0)).length() < 1e-3, "{shape:?}: {moved:?}");
    }
}

/// A shape that has come from a direction, and gone a little way into a body.
fn pusher(rng: &mut Pcg64, body: &Shape, from: Vec2, size: f32) -> Option<Shape> {
    let scale = size * [0.5, 1.0, 3.0][rng.random_range(0..3)];
    let shape = match rng.random_range(0..4) {
        0 => Obb::new(Vec2::ZERO, [scale, 4.0 * size], Rotation::towards(from)).into(),
        1 => Aabb::from_center(Vec2::ZERO, [scale, size]).into(),
        _ => random::any_shape(rng, scale),
    };
    let start = center(body) + from * (12.0 * size);
    let impact = cast(shape.placed(Pose::at(start)), from * (-24.0 * size), body, Vec2::ZERO)?;
    let further = size * [0.003, 0.03, 0.03, 0.2, 0.6][rng.random_range(0..5)];
    Some(shape.placed(Pose::at(start - from * (24.0 * size * impact.time + further))))
}

/// A long wall through the origin, and the direction from the body's side into it.
fn long_wall(rng: &mut Pcg64, kind: usize) -> (TileMap, Vec2) {
    let mut map = TileMap::new([16.0; 2]).unwrap();
    let slope =
        Rotation::from_degrees(if rng.random() { 0.0 } else { rng.random_range(0.0..360.0) });
    let (along, down) = (slope.direction(), Vec2::new(-slope.direction().y, slope.direction().x));
    let mut add = |shape: Shape| _ = map.add_wall(shape, Tile::WALL).unwrap();
    let joints = (-40..40_i8).map(|step| [step, step + 1].map(|at| along * (7.0 * f32::from(at))));
    match kind {
        0 => add(Segment::new(along * -300.0, along * 300.0).into()),
        1 => joints.for_each(|[a, b]| add(Segment::new(a, b).into())),
        2 => add(Obb::new(down, [300.0, 1.0], slope).into()),
        // Bars, with gaps that only a point fits.
        3 => joints.for_each(|[a, b]| add(Segment::new(a, a + (b - a) * 0.95).into())),
        4 => {
            let corners = [[-300.0, 0.0], [300.0, 0.0], [300.0, 9.0], [299.0, 1.0], [-300.0, 1.0]];
            add(Polygon::new(corners.map(|[x, y]| along * x + down * y)).unwrap().into());
        }
        5 => {
            (-20..20).for_each(|x| map.set([x, -1 - x], Tile::WALL).unwrap());
            return (map, Rotation::from_degrees(45.0).direction());
        }
        _ => {
            let platform = map.define(TileKind::one_way(Side::MinY)).unwrap();
            let tile = if kind == 6 { Tile::WALL } else { platform };
            (-20..20).for_each(|x| map.set([x, 0], tile).unwrap());
            return (map, Vec2::new(0.0, 1.0));
        }
    }
    (map, down)
}

#[test]
fn no_shove_or_crusher_takes_a_body_through_a_long_wall() {
    let (mut rng, mut counts) = (seeded(140), [0; 2]);
    for round in 0..2400 {
        let (kind, shape) = (round % 8, body(rng.random_range(0..BODIES), [16.0; 2], 1.0));
        if kind == 3 && !has_area(&shape) {
            continue;
        }
        let (map, down) = long_wall(&mut rng, kind);
        let mut mover =
            Mover::new(&shape, down * -40.0 + random::point_within(&mut rng, 9.0)).unwrap();
        mover.slide(&map, down * 60.0);
        mover.set_max_push([16.0, 16.0, 100.0][rng.random_range(0..3)]).unwrap();
        let (mut world, start) = (World::new(), mover.shape());
        for _ in 0..rng.random_range(1..3) {
            let from = Rotation::towards(random::point_within(&mut rng, 0.7) - down).direction();
            pusher(&mut rng, &start, from, 8.0).map(|shape| world.insert(shape).unwrap());
        }
        let moved = mover.slide_among(&map, &world, Vec2::ZERO, Mask::ALL);
        // A thin body may rest less than a rounding error from the wall, so its side is tested exactly.
        let (is_thin_wall, behind) = (kind < 2, down * -200.0);
        let is_on_its_side = center(&mover.shape()).dot(down) < 1e-4
            && (!is_thin_wall || map.line_of_sight(behind, center(&mover.shape()), Mask::ALL));
        let pushers: Vec<_> = world.handles().map(|handle| world.shape(handle).unwrap()).collect();
        let case = format!("wall {kind} towards {down:?}, {start:?} in {pushers:?}: {moved:?}");
        assert!(is_on_its_side, "{case}");
        assert!(
            moved.crushed || pushers.iter().all(|it| depth(&mover.shape(), it) == 0.0),
            "{case}"
        );
        assert_eq!(moved.pushed_by.is_some(), moved.crushed || moved.push != Vec2::ZERO, "{case}");
        counts[usize::from(moved.crushed)] += usize::from(moved.pushed_by.is_some());
    }
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

/// The rules of a push, by brute force.
struct Scene {
    body: Traveller,
    start: Vec2,
    solids: Vec<Shape>,
    one_ways: Vec<(Shape, Vec2)>,
    size: f32,
}

impl Scene {
    /// The obstacles that a part of a push goes through by more than rounding.
    fn passed(&self, ends: [Vec2; 2]) -> Vec<&Shape> {
        let (start, slack) = (self.body.at(self.start), 1e-4 * self.size);
        let ([from, to], middle) = (ends.map(|by| self.start + by), center(&start));
        let passes = |wall: &&Shape| match depth(&start, wall) > 0.0 {
            false => self.body.passes(from, to, wall),
            true if distance(Point::new(middle), *wall).distance <= slack => false,
            true => point_passes(middle + ends[0], middle + ends[1], wall, slack),
        };
        let slips = |(face, inward): &&_| self.body.passes_one_way(from, to, face, *inward);
        let faces = self.one_ways.iter().filter(slips).map(|(face, _)| face);
        self.solids.iter().filter(passes).chain(faces).collect()
    }

    /// Whether a push is surely allowed.
    fn allows(&self, push: Vec2) -> bool {
        let [start, end] = [Vec2::ZERO, push].map(|by| self.body.at(self.start + by));
        let path = Segment::new(center(&start), center(&end));
        // A cast hits at once what it starts in touch with.
        let is_missed = |wall: &Shape| {
            let ahead = if overlaps(&start, wall) { push * 1e-3 } else { Vec2::ZERO };
            // The end of a thin body needs a few ULPs of room to get round a corner.
            let cuts = |&[from, to]: &[Vec2; 2]| {
                let path = Shape::from(Segment::new(from, to));
                let grazes = |&corner: &Vec2| {
                    (corner - from).dot(push) > 0.0
                        && overlaps(&path, Circle::new(corner, 1e-5 * self.size))
                };
                depth(&path, wall) > 0.0 || wall.bounds().corners().iter().any(grazes)
            };
            cast(self.body.at(self.start + ahead), push - ahead, wall, Vec2::ZERO).is_none()
                && !self.body.paths_of_ends(self.start, self.start + push).iter().any(cuts)
        };
        let is_passable = |wall: &Shape| match depth(&start, wall) > 1e-4 * self.size {
            true => overlaps(Point::new(path.a), wall) || !overlaps(path, wall),
            false => is_missed(wall),
        };
        self.solids.iter().all(|wall| !overlaps(&end, wall))
            && self.solids.iter().all(is_passable)
            && self.one_ways.iter().all(|(face, inward)| {
                let is_apart = distance(&start, face).distance > 1e-4 * self.size;
                is_missed(face) && (push.dot(*inward) <= 0.0 || is_apart)
            })
    }
}

#[test]
fn a_push_is_the_shortest_that_goes_through_nothing() {
    let (mut rng, mut counts, mut round_seams) = (seeded(132), [0; 3], 0);
    for (kind, size) in (0..BODIES).flat_map(|kind| TILE_SIZES.map(|size| (kind, size))) {
        let ([map, _], shape) = (mazes::maze(&mut rng, size, false), body(kind, size, 1.0));
        let walls = mazes::walls(&map, Layer::default());
        for round in 0..12 {
            let start = random::point_within(&mut rng, HALF as f32 * size[0].min(size[1]));
            let (mut mover, mut world) = (Mover::new(&shape, start).unwrap(), World::new());
            // Some bodies spawn in the walls. The others walk up to one, and are shoved there.
            if round % 3 > 0 && !mover.slide(&map, any_motion(&mut rng, size) * 8.0).crushed {
                for _ in 0..round % 3 {
                    let from = Rotation::from_degrees(rng.random_range(0.0..360.0)).direction();
                    let pusher = pusher(&mut rng, &mover.shape(), from, 0.5 * size[0].min(size[1]));
                    pusher.map(|shape| world.insert(shape).unwrap());
                }
            }
            let (start, max_push) = (mover.position(), 1.5 * size[1] * rng.random::<f32>());
            let body = Traveller::new(shape.clone(), 1e-4 * size[0]);
            let is_near = |wall: &Shape| distance(body.at(start), wall).distance <= 1.1 * max_push;
            let near = || walls.iter().filter(|(_, wall)| is_near(wall));
            let solids =
                near().filter(|wall| mazes::inward(wall.0).is_none()).map(|it| it.1.clone());
            let solids = solids.chain(world.handles().filter_map(|it| world.shape(it))).collect();
            let one_ways =
                near().filter_map(|it| Some((it.1.clone(), mazes::inward(it.0)?))).collect();
            let scene = Scene { body, start, solids, one_ways, size: size[0] };

            mover.set_max_push(max_push).unwrap();
            let moved = mover.slide_among(&map, &world, Vec2::ZERO, Mask::ALL);
            let Moved { push, crushed, .. } = moved;
            let case = format!(
                "{shape:?} at {start:?} within {max_push} among {:?} and {:?} gave {moved:?}",
                scene.solids, scene.one_ways
            );
            assert!((moved.position - start - push).length() <= 1e-4 * size[0], "{case}");
            assert!(push.length() <= max_push + 1e-4 * size[0], "{case}");
            if !crushed {
                assert!(scene.solids.iter().all(|it| depth(&mover.shape(), it) == 0.0), "{case}");
            }
            for wall in scene.passed([Vec2::ZERO, push]) {
                // It may cut the corner at a seam, if it could rise out of the surface and then slide.
                let (across, down) = (Vec2::new(size[0], size[1]), Vec2::new(-size[0], size[1]));
                let normals = [[1.0, 0.0].into(), [0.0, 1.0].into(), across, down];
                let normals = normals.map(|it: Vec2| Rotation::towards([it.y, it.x]).direction());
                let rises = (1..=16_u8).map(|part| f32::from(part) / 16.0);
                let exits = scene.solids.iter().filter_map(|it| contact(it, scene.body.at(start)));
                let mut vias = { exits.map(|exit| exit.normal * exit.depth) }
                    .chain(rises.flat_map(|part| normals.map(|it| it * (push.dot(it) * part))));
                let is_open = |via: Vec2| {
                    scene.passed([Vec2::ZERO, via]).is_empty()
                        && !scene.passed([via, push]).contains(&wall)
                };
                assert!(vias.any(is_open), "through {wall:?}: {case}");
                round_seams += 1;
            }
            let shorter = if crushed { max_push } else { push.length() } - 0.003 * size[0];
            for _ in (0..200).take_while(|_| shorter > 0.0) {
                let other = Rotation::from_degrees(rng.random_range(0.0..360.0)).direction()
                    * (shorter * rng.random_range(0.3..2.0_f32).min(1.0));
                assert!(!scene.allows(other), "{other:?} is allowed: {case}");
            }
            let is_indirect = scene
                .solids
                .iter()
                .all(|wall| depth(&scene.body.at(start), wall) < push.length() - 0.003 * size[0]);
            counts[if crushed { 0 } else { 1 + usize::from(is_indirect) }] +=
                usize::from(shorter > 0.0);
        }
    }
    assert!(
        counts.iter().all(|&count| count > 40) && round_seams < 15,
        "{counts:?}, {round_seams}"
    );
}

#[test]
fn a_heap_costs_each_actor_a_few_looks_at_its_neighbours() {
    let map = TileMap::new([16.0; 2]).unwrap();
    let spiral =
        |index: u8| [0.618, 0.7549].map(|step: f32| (f32::from(index) * step).fract() * 16.0 - 8.0);
    for (kind, spread) in [0, 2, 5, 6, 11].into_iter().flat_map(|kind| [(kind, 1.0), (kind, 0.0)]) {
        let (shape, mut world) = (body(kind, [16.0; 2], 1.0), World::new());
        let actors: Vec<_> = (0..60)
            .map(|index| Vec2::from(spiral(index)) * spread)
            .map(|at| (at, world.insert(Collider::new(shape.clone()).position(at)).unwrap()))
            .collect();
        let mut freed = 0;
        let tests = inspect::tests_during(|| {
            for &(at, own) in &actors {
                let others = Filter::new(Mask::ALL).except(own);
                let moved =
                    Mover::new(&shape, at).unwrap().slide_among(&map, &world, [1.0, 0.0], others);
                world.set_position(own, moved.position).unwrap();
                freed += usize::from(!moved.crushed);
            }
        });
        // One search of the BVH tests about 100 boxes here.
        assert!(freed > 1 && tests < 60 * 2500, "{shape:?}: {freed} freed in {tests} tests");
    }
}
