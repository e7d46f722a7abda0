//! Random walks of every kind of body through random mazes.

use std::collections::{BTreeMap, BTreeSet};

use kasuri::tiles::{Cell, Tile, TileMap, Wall};
use kasuri::{
    Aabb, Beam, Capsule, Circle, Ellipse, Layer, Mask, Moved, Mover, Obb, Obstacle, Obstacles,
    Point, Polygon, Pose, Response, Rotation, Sector, Segment, Shape, Vec2, World, cast, distance,
    inspect, overlaps,
};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::mazes::{self, HALF, TILE_SIZES};
use crate::passage::{depth, has_area};
use crate::random::{self, seeded};

pub const BODIES: usize = 14;

/// A body that holds its own origin. `sign` mirrors it in x.
pub fn body(kind: usize, [width, height]: [f32; 2], sign: f32) -> Shape {
    let (size, origin) = (width.min(height), Vec2::ZERO);
    let at = |x: f32, y: f32| Vec2::new(sign * x * size, y * size);
    match kind {
        0 => Aabb::from_center(origin, [0.375 * width, 0.3 * height]).into(),
        1 => Aabb::from_center(origin, [0.5 * width, 0.5 * height]).into(),
        2 => Circle::new(origin, 0.375 * size).into(),
        3 => Circle::new(origin, 0.5 * size).into(),
        4 => Point::new(origin).into(),
        5 => Capsule::new(at(0.0, -0.2), at(0.0, 0.3), 0.25 * size).into(),
        6 => {
            Polygon::new([at(0.4, 0.0), at(0.0, 0.4), at(-0.4, 0.0), at(0.0, -0.4)]).unwrap().into()
        }
        7 => Obb::new(origin, [0.4 * size, 0.15 * size], sign * 0.4).into(),
        8 => Segment::new(at(-0.3, 0.0), at(0.3, 0.0)).into(),
        9 => Segment::new(at(-0.25, -0.25), at(0.25, 0.25)).into(),
        10 => Capsule::new(at(-0.2, -0.1), at(0.2, 0.1), 0.2 * size).into(),
        11 => Ellipse::new(origin, [0.4 * size, 0.2 * size], sign * 0.3).into(),
        12 => Sector::new(at(0.0, -0.2), 0.6 * size, Rotation::from_degrees(90.0), 1.2).into(),
        _ => Beam::new([
            Circle::new(at(-0.2, 0.0), 0.1 * size),
            Circle::new(at(0.1, 0.1), 0.3 * size),
        ])
        .unwrap()
        .into(),
    }
}

/// The cells that can be reached without crossing a full tile or a diagonal join.
fn room_around(map: &TileMap, start: Cell) -> BTreeSet<Cell> {
    let (mut room, mut open) = (BTreeSet::new(), vec![start]);
    while let Some(Cell { x, y }) = open.pop() {
        if map.get([x, y]) != Tile::WALL && room.insert(Cell::new(x, y)) {
            open.extend([[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]].map(Cell::from));
        }
    }
    room
}

/// Along an axis or a diagonal or in any direction, and from a crawl to right across the maze.
pub fn any_motion(rng: &mut Pcg64, size: [f32; 2]) -> Vec2 {
    let way =
        if rng.random() { random::lattice_point(rng, 1) } else { random::point_within(rng, 1.0) };
    way * (size[0] * [0.01, 0.125, 0.125, 0.25, 0.25, 0.7, 3.0, 100.0][rng.random_range(0..8)])
}

struct Walk {
    maps: [TileMap; 2],
    walls: Vec<(Wall, Shape)>,
    shapes: [Shape; 2],
    size: f32,
}

impl Walk {
    fn solids(&self) -> impl Iterator<Item = &Shape> {
        self.walls
            .iter()
            .filter(|(wall, _)| !mazes::is_one_way(wall.tile()))
            .map(|(_, shape)| shape)
    }

    fn at(&self, position: Vec2) -> Shape {
        self.shapes[0].placed(Pose::at(position))
    }

    /// Returns the exemption that was applied to a body that stopped with free space ahead, if any.
    #[track_caller]
    fn check(
        &self,
        from: Vec2,
        motion: Vec2,
        response: Response,
        moved: &Moved,
        case: &str,
    ) -> Option<&'static str> {
        let (start, end, near) = (self.at(from), self.at(moved.position), 1e-4 * self.size);
        assert!(!moved.crushed && moved.push == Vec2::ZERO, "{case}");
        assert!(self.solids().all(|wall| depth(&end, wall) == 0.0), "inside: {case}");
        assert!((moved.position - from).length() <= motion.length() * 1.001 + near, "{case}");
        // A body within the tolerance behind a one-way face still counts as in front of it.
        let passes = |(name, wall): &(Wall, Shape)| {
            [motion * 1.001, (from + motion) - from]
                .iter()
                .all(|&way| cast(&start, way, wall, Vec2::ZERO).is_none())
                && !(mazes::is_one_way(name.tile()) && distance(&start, wall).distance <= near)
        };
        let mut exemption = None;
        if self.walls.iter().all(passes) {
            let is_close = |body: &Shape| {
                self.walls.iter().any(|(_, wall)| distance(body, wall).distance <= near)
            };
            let error = (moved.position - (from + motion)).length() + moved.left.length();
            if error > 0.0 && !(error <= near && (is_close(&start) || is_close(&end))) {
                // A point or a segment is deflected by a tip that it would miss by under a ULP.
                let ulp = f32::EPSILON * (from.length() + self.size);
                let aside = Vec2::new(-motion.y, motion.x) * (ulp / motion.length());
                let grazes = |(_, wall): &(Wall, Shape)| {
                    let hits = |by: Vec2| cast(self.at(from + by), motion, wall, Vec2::ZERO);
                    hits(aside).or(hits(-aside)).is_some()
                };
                assert!(
                    !self.has_area() && error <= 16.0 * ulp && self.walls.iter().any(grazes),
                    "{case}"
                );
                exemption = Some("grazed a tip");
            }
        }
        assert!(moved.left == Vec2::ZERO || !moved.touches().is_empty(), "{case}");
        if response == Response::Stop {
            let shares = (1..8_u8).map(|eighths| {
                self.at(from + (moved.position - from) * (f32::from(eighths) / 8.0))
            });
            assert!(
                shares.into_iter().all(|body| self.solids().all(|wall| depth(&body, wall) <= near)),
                "through: {case}"
            );
            let is_flush = |touch: &kasuri::Touch| {
                self.walls.iter().any(|(wall, shape)| {
                    Obstacle::Wall(*wall) == touch.obstacle
                        && distance(&end, shape).distance <= near
                })
            };
            assert!(moved.touches().iter().all(is_flush), "not flush: {case}");
        }
        // A gap that is too narrow by rounding has free space just beyond it.
        let normals = || moved.touches().iter().map(|touch| touch.normal);
        let is_pinched = normals().any(|own| normals().any(|other| own.dot(other) < -0.9999));
        let is_head_on = normals().any(|normal| normal.dot(motion) > 0.99999 * motion.length());
        if response == Response::Slide && moved.onward == Vec2::ZERO && moved.left.length() > near {
            let close: Vec<&Shape> = self
                .walls
                .iter()
                .map(|wall| &wall.1)
                .filter(|wall| distance(&end, wall).distance < 20.0 * near)
                .collect();
            for way in
                (0..48_u8).map(|step| Rotation::from_degrees(f32::from(step) * 7.5).direction())
            {
                let next = self.at(moved.position + way * (10.0 * near));
                let is_free = |wall: &&Shape| {
                    !overlaps(&next, wall) || (depth(&next, wall) == 0.0 && self.has_area())
                };
                let crosses = |wall: &&Shape| {
                    cast(&end, way * (10.0 * near), wall, Vec2::ZERO).is_some() && !self.has_area()
                };
                // Free space beyond a tip that sticks out by more than rounding cannot be reached.
                let rounding = 8.0 * f32::EPSILON * (moved.position.length() + self.size);
                let is_in_the_way = |wall: &&Shape| {
                    let halved = (1..8).map(|halvings| 10.0 * near / (1 << halvings) as f32);
                    let mut between = halved.map(|length| self.at(moved.position + way * length));
                    between.any(|body| depth(&body, wall) > rounding)
                };
                if way.dot(motion) > 0.05 * motion.length()
                    && close.iter().all(|wall| is_free(wall) && !crosses(wall))
                {
                    let reasons = [
                        (is_pinched, "pinched"),
                        (is_head_on, "head on"),
                        (close.iter().any(is_in_the_way), "tip in the way"),
                    ];
                    exemption = reasons.into_iter().find(|reason| reason.0).map(|reason| reason.1);
                    assert!(
                        exemption.is_some(),
                        "stuck, with room to {way:?} beside {close:?}: {case}"
                    );
                }
            }
        }
        exemption
    }

    fn has_area(&self) -> bool {
        has_area(&self.shapes[0])
    }
}

#[test]
fn a_body_never_ends_in_a_wall_passes_through_one_or_sticks_and_a_mirror_agrees() {
    let mut rng = seeded(130);
    let (mut moves, mut blocked, mut unlike) = (0, 0, Vec::new());
    let (mut exempted, mut works, mut worst) = (BTreeMap::new(), Vec::new(), (0, String::new()));
    for (round, size) in (0..2 * BODIES).flat_map(|round| TILE_SIZES.map(|size| (round, size))) {
        let maps = mazes::maze(&mut rng, size, round >= BODIES && round % 3 != 0);
        let shapes = [1.0, -1.0].map(|sign| body(round % BODIES, size, sign));
        let walk =
            Walk { walls: mazes::walls(&maps[0], Layer::default()), maps, shapes, size: size[0] };
        let centers = mazes::cells(HALF).map(|cell| walk.maps[0].cell_bounds(cell).center());
        let free: Vec<Vec2> = centers
            .filter(|&at| {
                walk.solids().all(|wall| {
                    depth(&walk.at(at), wall) == 0.0
                        && (walk.has_area() || !overlaps(walk.at(at), wall))
                })
            })
            .collect();
        let start = free[rng.random_range(0..free.len())];
        let (room, mirror) =
            (room_around(&walk.maps[0], walk.maps[0].cell_at(start)), |at: Vec2| {
                Vec2::new(-at.x, at.y)
            });
        let [mut mover, mut twin] =
            walk.shapes.clone().map(|shape| Mover::new(shape, start).unwrap());
        let mut motion = Vec2::ZERO;
        for _ in 0..120 {
            let (from, response) = (
                mover.position(),
                [Response::Stop, Response::Bounce, Response::Slide][rng.random_range(0..12).min(2)],
            );
            motion = if rng.random_ratio(1, 5) { any_motion(&mut rng, size) } else { motion };
            mover.set_response(response);
            let mut moved = None;
            let work = inspect::steps_during(|| moved = Some(mover.slide(&walk.maps[0], motion)));
            let moved = moved.unwrap();
            let Cell { x, y } = walk.maps[0].cell_at(moved.position);
            let around = [-1, 0, 1]
                .map(|dy| [-1, 0, 1].map(|dx| walk.maps[0].get([x + dx, y + dy]).number()));
            let case = format!(
                "{:?} on {size:?} in round {round} from {from:?} by {motion:?}, {response:?}, among {around:?} around {x}, {y}, gave {moved:?}",
                walk.shapes[0]
            );
            works.push(work);
            // A bounce in a nook can hit thousands of walls, so its work counts for each tile of its length.
            let tiles = if response == Response::Bounce { motion.length() / size[0] } else { 0.0 };
            let work = work / (1 + tiles as u64);
            if work > worst.0 {
                worst = (work, case.clone());
            }
            let mut exemptions = Vec::from_iter(walk.check(from, motion, response, &moved, &case));
            let is_in_room =
                |&cell: &Cell| overlaps(walk.maps[0].cell_bounds(cell), Point::new(moved.position));
            assert!(room.iter().any(is_in_room), "left its room: {case}");

            twin.set_response(response);
            twin.set_position(mirror(from)).unwrap();
            let mirrored = mirror(twin.slide(&walk.maps[1], mirror(motion)).position);
            // Bounces from wall to wall magnify any rounding, and an end that meets a corner is a tie.
            let is_echo = response == Response::Bounce && moved.touches().len() > 1;
            let is_aimed = |touch: &kasuri::Touch| {
                touch.normal.x * touch.normal.y != 0.0
                    && touch.normal.dot(motion) > 0.9999 * motion.length()
            };
            let is_end_on = (round % BODIES == 9
                && (motion.x - motion.y).abs() < 0.05 * motion.x.abs())
                || moved.touches().iter().any(is_aimed);
            if (mirrored - moved.position).length() > 1e-3 * size[0] {
                match (is_echo, is_end_on) {
                    (true, _) => exemptions.push("echo"),
                    (_, true) => exemptions.push("end on"),
                    _ => unlike.push(format!("{case} and {mirrored:?}")),
                }
            }
            if is_echo {
                // The two may have been blocked last by different walls, which decides later ties.
                [mover, twin] = walk.shapes.clone().map(|shape| Mover::new(shape, start).unwrap());
                mover.set_position(moved.position).unwrap();
            }
            exemptions.into_iter().for_each(|reason| *exempted.entry(reason).or_insert(0) += 1);
            (moves, blocked) = (moves + 1, blocked + usize::from(!moved.touches().is_empty()));
        }
    }
    assert!(
        3 * blocked > moves && unlike.is_empty(),
        "{blocked} of {moves} were blocked, and {} unlike: {:?}",
        unlike.len(),
        &unlike[..unlike.len().min(5)]
    );
    works.sort_unstable();
    let ratio = worst.0 / works[works.len() / 2];
    println!("the costliest move takes {ratio} times the median");
    assert!(ratio < 1_000, "{worst:?}");
    // The exemptions are for ties, which must stay rare.
    let cap = |reason: &str| match reason {
        "pinched" | "echo" => 120,
        "grazed a tip" => 1,
        _ => 40,
    };
    assert!(exempted.iter().all(|(reason, &count)| count <= cap(reason)), "{exempted:?}");
}

#[test]
fn rounding_at_a_corner_neither_holds_a_body_nor_changes_its_side() {
    #[rustfmt::skip]
    let cases = [
        // A box of just a tile's size, whose gap is open or closed by one ULP.
        (1, [0.1; 2], [3, 2], [[0, 0, 0], [12, 0, 0], [1, 0, 6]], [0.35000002, 0.25], [0.0, 0.0125]),
        (1, [0.1; 2], [3, -4], [[0, 3, 7], [0, 0, 3], [1, 0, 0]], [0.2856266, -0.35000002], [0.11467295, 0.15404435]),
        (1, [0.1; 2], [-2, 3], [[0, 3, 12], [0, 0, 12], [3, 0, 0]], [-0.15, 0.35000002], [-0.00036527813, -0.011887426]),
        (1, [0.1; 2], [2, -4], [[1, 1, 1], [0, 0, 0], [0, 0, 8]], [0.24674995, -0.35], [0.013572023, -0.012269974]),
        // One between the tip of a slope and a corner.
        (1, [0.1; 2], [-4, -1], [[0, 0, 1], [5, 0, 0], [0, 0, 0]], [-0.28193837, 0.02327468], [-0.3, -0.3]),
        // A diamond whose side meets a corner squarely, just at its tip.
        (6, [0.3, 0.7], [1, -2], [[0, 0, 0], [0, 0, 1], [0, 1, 1]], [-1.62, -3.5], [30.000002; 2]),
        // A segment that lies along a face, or between a corner and the end of a one-way face.
        (8, [0.1; 2], [5, -3], [[0, 1, 1], [7, 0, 1], [4, 0, 1]], [0.5300001, -0.3], [-0.0077990713, -0.024875373]),
        (8, [0.1; 2], [5, 4], [[7, 0, 1], [8, 1, 1], [0, 0, 1]], [0.53973496, 0.4], [-0.015132523, 0.29075018]),
        (8, [1.0; 2], [4, 1], [[0, 0, 1], [0, 0, 0], [0, 0, 0]], [5.7, 1.0], [-3.0, -3.0]),
        (9, [0.3, 0.7], [0, -1], [[0, 7, 0], [0, 0, 9], [0, 1, 0]], [-0.10718465, -0.21375063], [30.000002; 2]),
        // One that threads the join of two one-way faces.
        (9, [1.0; 2], [-5, -2], [[0, 9, 0], [8, 4, 1], [1, 0, 10]], [-4.750001, -1.7500005], [0.03197062, -0.15052307]),
        // One that just fits between a wall and a one-way face.
        (9, [16.0, 8.0], [0, 1], [[0, 0, 9], [1, 11, 6], [0, 5, 0]], [14.000001, 8.460643], [-1600.0, 0.0]),
        // One whose tip is on a corner, so that it can only move lengthwise.
        (9, [0.1; 2], [2, 5], [[0, 11, 0], [0, 4, 0], [1, 1, 1]], [0.22499998, 0.52500004], [0.0037426054, -0.006312719]),
        // A circle between a wall and a tip, which are one ULP too close.
        (3, [0.1; 2], [3, -6], [[1, 1, 1], [1, 0, 0], [12, 0, 3]], [0.35000002, -0.51250005], [0.0, 0.0125]),
        // A capsule that fits a passage only at the next position.
        (5, [16.0, 8.0], [3, 1], [[9, 0, 10], [0, 0, 0], [2, 1, 11]], [48.002438, 11.599999], [-2.0, -2.0]),
        // A point right beside a diagonal join.
        (4, [16.0, 8.0], [3, 0], [[0, 1, 0], [0, 0, 1], [0, 0, 0]], [64.0, 1.3e-23], [-48.0, 48.0]),
        (4, [24.0; 2], [0, 0], [[1, 0, 0], [0, 1, 0], [0, 0, 0]], [0.0, -3.8e-10], [0.0, -6.0]),
    ];
    let mirror = |at: Vec2| Vec2::new(-at.x, at.y);
    for (kind, size, cell, tiles, from, motion) in cases {
        let (maps, from, motion) = (mazes::patch(size, cell, tiles), from.into(), motion.into());
        let shapes = [1.0, -1.0].map(|sign| body(kind, size, sign));
        let walk =
            Walk { walls: mazes::walls(&maps[0], Layer::default()), maps, shapes, size: size[0] };
        let moved = Mover::new(&walk.shapes[0], from).unwrap().slide(&walk.maps[0], motion);
        let twin =
            Mover::new(&walk.shapes[1], mirror(from)).unwrap().slide(&walk.maps[1], mirror(motion));
        let case = format!("from {from:?} gave {moved:?} and {twin:?}");
        walk.check(from, motion, Response::Slide, &moved, &case);
        assert!((mirror(twin.position) - moved.position).length() <= 1e-3 * size[0], "{case}");
        assert!(kind != 4 || moved.left.length() < 1e-3, "{case}");
    }
}

#[test]
fn a_point_slides_on_where_a_curve_crosses_a_thin_wall() {
    let mut map = TileMap::new([0.1; 2]).unwrap();
    let mut ellipse = Ellipse::new([0.13199931, 0.29929364], [0.054404832, 0.09169612], 0.0);
    ellipse.rotation = Rotation::from_cos_sin(0.7058977, 0.7083138).unwrap();
    map.add_wall(ellipse, Tile::WALL).unwrap();
    let line = Segment::new([0.070962384, 0.30145213], [0.070962384, 0.23481637]);
    map.add_wall(line, Tile::WALL).unwrap();
    let mut point = Mover::new(Point::new(Vec2::ZERO), [0.011128998, 0.20919596]).unwrap();
    let moved = point.slide(&map, [10.0, 10.0]);
    assert!(moved.position.y > 9.0, "{moved:?}");
}

#[test]
fn rounding_in_a_wedge_pushes_no_body_through_a_one_way_face() {
    let maps = mazes::patch([0.3, 0.7], [4, -3], [[6, 0, 4], [7, 3, 1], [0, 0, 7]]);
    for (map, sign) in maps.iter().zip([1.0, -1.0]) {
        for (kind, step) in (0..BODIES).flat_map(|kind| (0..50).map(move |step| (kind, step))) {
            let start = [sign * (1.3656645 - step as f32 * 1e-6), -1.4449761];
            let mut mover = Mover::new(body(kind, [0.3, 0.7], sign), start).unwrap();
            let outside = |mover: &Mover| {
                let Aabb { min, max } = mover.shape().bounds();
                (sign * min.x).min(sign * max.x) > 1.1999
            };
            mover.slide(map, Vec2::ZERO);
            let was_outside = outside(&mover) && mover.position() == start.into();
            let moved = mover.slide(map, [sign * -0.28528383, -0.77059287]);
            assert!(was_outside || kind != 13, "the beam starts free");
            assert!(!was_outside || outside(&mover), "{kind} from {start:?}: {moved:?}");
        }
    }
}

#[test]
fn a_bounce_off_a_half_runs_exactly_along_an_axis() {
    let maps = mazes::patch([16.0; 2], [0, -1], [[3, 1, 0], [0, 9, 3], [0, 0, 1]]);
    for (map, sign) in maps.iter().zip([1.0, -1.0]) {
        let start = [sign * 8.719999, -11.199999];
        let mut mover = Mover::new(body(0, [16.0; 2], sign), start).unwrap();
        mover.set_response(Response::Bounce);
        let moved = mover.slide(map, [sign * 11.2, 0.0]);
        assert_eq!(moved.onward, Vec2::new(0.0, 11.2), "{moved:?}");
    }
}

#[test]
fn a_segment_never_lands_on_a_one_way_face_that_it_could_not_leave() {
    // The gap between the face and the box is exactly as high as the segment.
    let [map, _] = mazes::patch([16.0, 8.0], [1, -1], [[11, 9, 0], [0, 6, 11], [1, 1, 0]]);
    let mut mover = Mover::new(body(9, [16.0, 8.0], 1.0), [31.0, -7.0]).unwrap();
    for _ in 0..3 {
        let moved = mover.slide(&map, [0.0, 2.0]);
        assert!(!moved.crushed && (moved.position.y + 6.0).abs() < 1e-4, "{moved:?}");
    }
    assert_eq!(mover.slide(&map, [-1.0, 0.0]).position.x, 30.0);
}

#[test]
fn a_wedged_ball_keeps_its_speed_without_thousands_of_bounces() {
    let map = mazes::rows(16.0, &["........"]);
    for (radius, motion) in [7.999, 7.9, 8.0]
        .into_iter()
        .flat_map(|radius| [[0.0, 50.0], [30.0, 50.0]].map(|motion| (radius, Vec2::from(motion))))
    {
        let mut ball = Mover::new(Circle::new(Vec2::ZERO, radius), [8.0, 8.0]).unwrap();
        ball.set_response(Response::Bounce);
        let mut path = Vec::new();
        let onward = ball.slide_with_path(&Obstacles::of_map(&map), motion, &mut path).onward;
        let case = format!("{ball:?} by {motion:?}, in {} steps", path.len());
        assert!(path.len() < 200 && onward.abs() == motion, "{case}");
        assert!((ball.position().x - (8.0 + motion.x)).abs() < 1e-3, "{case}");
    }
}

#[test]
fn where_a_face_ends_in_a_corner_the_blocked_direction_resumes_at_once() {
    // The sector's tip slides along the ceiling, which ends 0.25 further on.
    let map = mazes::rows(16.0, &["#...", "....", "...."]);
    let mut sector = Mover::new(body(12, [16.0; 2], 1.0), [15.75, 19.2]).unwrap();
    let moved = sector.slide(&map, [1.0, -0.5]);
    assert!((moved.position - Vec2::new(16.75, 18.825)).length() < 1e-4, "{moved:?}");

    // A point slides to one ULP before a tip.
    let mut map = TileMap::new([1.0; 2]).unwrap();
    let corners = [
        [-3.4205017, -0.71258324],
        [-1.8802395, -0.50974566],
        [-2.0544405, 0.81306237],
        [-3.5947027, 0.6102248],
    ];
    map.add_wall(Polygon::new(corners).unwrap(), Tile::WALL).unwrap();
    let mut point = Mover::new(Point::new(Vec2::ZERO), [-4.2535033, 4.0729213]).unwrap();
    let moved = point.slide(&map, [21.913147, -87.94844]);
    assert!(moved.position.y < -70.0, "{moved:?}");
}

#[test]
fn a_seam_tilts_no_normal_however_near_it_a_round_body_is() {
    let ([mut tiled, mut free], world) =
        ([(); 2].map(|()| TileMap::new([16.0; 2]).unwrap()), World::new());
    for cell in [[-1, 6], [0, 6]] {
        tiled.set(cell, Tile::WALL).unwrap();
        let corners = tiled.cell_bounds(cell).corners();
        free.add_wall(Polygon::new(corners).unwrap(), Tile::WALL).unwrap();
    }
    let shapes: [Shape; 3] = [
        Circle::new(Vec2::ZERO, 8.0).into(),
        Capsule::new(Vec2::ZERO, [3.0, -5.0], 8.0).into(),
        Ellipse::new(Vec2::ZERO, [6.0, 8.0], 0.0).into(),
    ];
    for (map, shape) in
        [&tiled, &free].into_iter().flat_map(|map| shapes.iter().map(move |shape| (map, shape)))
    {
        for (step, speed) in (-400..=400).flat_map(|step| [(step, 3.0), (step, -3.0)]) {
            let x = step as f32 * 5e-6;
            let mut mover = Mover::new(shape, [x, 87.9]).unwrap();
            let flush = mover.slide(map, [0.0, 0.2]).position.y;
            mover.set_position([x, flush]).unwrap();
            let moved = mover.slide_among(map, &world, [speed, 23.0], Mask::ALL);
            let is_level = moved.touches().iter().all(|touch| touch.normal.x == 0.0);
            assert!(is_level && moved.left.x == 0.0, "{shape:?} at {x}: {moved:?}");
        }
    }
}

#[test]
fn pushed_gently_into_a_corner_it_reports_both_walls_and_stays_still() {
    let corners: [(&[&str], [f32; 2], [f32; 2]); 3] = [
        (&["...", "...", "..."], [1.0, 1.0], [1.0, 0.7]),
        (&["....", "...2", "..2#", ".2##"], [1.5, 1.5], [1.0, -0.4]),
        (&["....", "....", "3..2", "#32#"], [1.7, 1.0], [0.2, 1.0]),
    ];
    for (rows, start, way) in corners {
        for (kind, size) in
            (0..BODIES).flat_map(|kind| [0.1, 1.0, 16.0, 24.0].map(|size| (kind, size)))
        {
            let (map, way) = (mazes::rows(size, rows), Vec2::from(way) * size);
            let mut mover =
                Mover::new(body(kind, [size; 2], 1.0), Vec2::from(start) * size).unwrap();
            (0..200).for_each(|_| _ = mover.slide(&map, way * 0.1));
            let rest = mover.position();
            for strength in [0.1, 1e-3, 1e-5, 1e-9].into_iter().cycle().take(12) {
                let moved = mover.slide(&map, way * strength);
                let differ =
                    |touch: &kasuri::Touch| touch.normal.dot(moved.touches()[0].normal) < 0.9;
                assert!(
                    moved.position == rest && moved.touches().iter().any(differ),
                    "body {kind} in {rows:?} of {size} at {rest:?} by {strength} gave {moved:?}"
                );
            }
        }
    }
}
