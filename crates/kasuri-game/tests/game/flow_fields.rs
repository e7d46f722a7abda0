//! Flow fields, against a plain Dijkstra that asks the mover's sweep about every step.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use kasuri_game::tiles::{Cell, Side, Tile, TileKind, TileMap};
use kasuri_game::{
    Agent, Circle, Crowd, FlowField, Layer, Mask, Mover, Obstacles, Segment, Vec2, shift_origin,
};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::dungeons::*;
use crate::seed::seeded;

#[derive(Clone, Copy, Debug)]
struct Rules {
    radius: f32,
    layer: Layer,
    has_diagonals: bool,
    has_costs: bool,
}

impl Rules {
    fn field(self, range: f32) -> FlowField {
        let field = FlowField::new(range)
            .radius(self.radius)
            .layers(self.layer)
            .diagonals(self.has_diagonals);
        if self.has_costs { field.cost(MUD, 7.5).cost(LAVA, f32::INFINITY) } else { field }
    }

    /// The last cell of a node's block.
    fn last(self, map: &TileMap, node: Cell) -> Cell {
        let [x, y] =
            map.tile_size().to_array().map(|side| (2.0 * self.radius / side).ceil() as i32 - 1);
        Cell::new(node.x + x, node.y + y)
    }

    fn position(self, map: &TileMap, node: Cell) -> Vec2 {
        map.cell_bounds(node).union(map.cell_bounds(self.last(map, node))).center()
    }

    fn is_free(self, map: &TileMap, node: Cell) -> bool {
        let is_full =
            |tile: Tile| matches!(tile.number(), 1 | 4) && map.blocks(tile).contains(self.layer);
        block(node.into(), self.last(map, node).into())
            .all(|cell| !(is_full(map.get(cell)) || self.has_costs && map.get(cell) == LAVA))
    }

    fn is_open(self, map: &TileMap, node: Cell) -> bool {
        let body = Circle::new(self.position(map, node), self.radius);
        self.is_free(map, node)
            && Obstacles::of_map(map).layers(self.layer).first_penetrated(body).is_none()
    }

    fn distances(self, map: &TileMap, goals: &[Cell]) -> BTreeMap<Cell, f64> {
        let mut queue: BinaryHeap<_> = goals.iter().map(|&goal| Reverse((0_u64, goal))).collect();
        let (mut distances, walls) = (BTreeMap::new(), Obstacles::of_map(map).layers(self.layer));
        while let Some(Reverse((bits, to))) = queue.pop() {
            if *distances.entry(to).or_insert(f64::from_bits(bits)) < f64::from_bits(bits)
                || queue.peek() == Some(&Reverse((bits, to)))
            {
                continue;
            }
            let last = self.last(map, to);
            let is_muddy = self.has_costs
                && map.get([(to.x + last.x + 1) >> 1, (to.y + last.y + 1) >> 1]) == MUD;
            for from in block([to.x - 1, to.y - 1], [to.x + 1, to.y + 1])
                .filter(|it| !distances.contains_key(it))
            {
                let (start, end) = (self.position(map, from), self.position(map, to));
                if (self.has_diagonals || from.x == to.x || from.y == to.y)
                    && self.is_open(map, from)
                    && [Cell::new(from.x, to.y), Cell::new(to.x, from.y)]
                        .iter()
                        .all(|&it| self.is_free(map, it))
                    && walls.shape_cast(Circle::new(start, self.radius), end - start) == Ok(None)
                {
                    let length =
                        f64::from((end - start).length()) * if is_muddy { 7.5 } else { 1.0 };
                    queue.push(Reverse(((f64::from_bits(bits) + length).to_bits(), from)));
                }
            }
        }
        distances
    }
}

#[test]
fn distances_and_paths_are_those_of_a_plain_dijkstra_as_the_walls_change() {
    let (mut rng, mut reached) = (seeded(2320), 0);
    for round in 0..24 {
        let (size, walls) = (
            TILE_SIZES[rng.random_range(0..4)],
            [Walls::Full, Walls::Full, Walls::OneWay][round % 3],
        );
        let tiles = [0.11, 0.31, 0.46, 0.81, 1.21][round % 5];
        let rules = Rules {
            radius: tiles * size[1],
            layer: [Layer::default(), FLYING][rng.random_range(0..2)],
            has_diagonals: round % 4 != 3,
            has_costs: round % 2 == 1,
        };
        let mut map =
            maze(&mut rng, size, 17, f64::from(0.25 / (1.0 + 6.0 * tiles * tiles)), walls);
        let range = [f32::INFINITY, 13.37 * size[1]][rng.random_range(0..2)];
        let (original, mut field) = (map.clone(), rules.field(range));
        for change in 0..4 {
            let cell = [(); 2].map(|()| rng.random_range(-17..17));
            match change {
                1 => block(cell, [cell[0], 0]).for_each(|it| map.set(it, Tile::WALL).unwrap()),
                2 => map = original.clone(),
                3 => {
                    _ = map
                        .add_wall(
                            Segment::new(map.center_of(cell) * 1.01, [0.1 * size[0], 0.0]),
                            Tile::WALL,
                        )
                        .unwrap()
                }
                _ => {}
            }
            let open: Vec<Cell> =
                block([-17; 2], [17; 2]).filter(|&node| rules.is_open(&map, node)).collect();
            let goals: Vec<Cell> =
                open.choose_multiple(&mut rng, 1 + 2 * (change % 2)).copied().collect();
            let flow =
                field.update(&map, goals.iter().map(|&goal| rules.position(&map, goal))).unwrap();
            let (expected, mut path) = (rules.distances(&map, &goals), Vec::new());
            for &node in &open {
                let (at, expected) =
                    (rules.position(&map, node), expected.get(&node).map(|&it| it as f32));
                let Some(expected) = expected.filter(|&it| it < 0.999 * range) else {
                    // A place may still enter the field by a node next to it.
                    assert!(
                        flow.distance(at).is_none_or(|it| it <= 1.001 * range),
                        "{round}: {node:?}"
                    );
                    continue;
                };
                let distance = flow.distance(at).unwrap_or(f32::NAN);
                assert!(
                    (distance - expected).abs() <= 2e-4 * expected,
                    "{round}, {change}, {rules:?}: {node:?} {distance} {expected}"
                );
                assert!(flow.path(at, &mut path) && (path[0] - at).length() < 1e-3 * size[1]);
                let length: f32 = path.windows(2).map(|ends| (ends[1] - ends[0]).length()).sum();
                assert!(
                    rules.has_costs || (length - expected).abs() <= 1e-3 * (expected + size[1])
                );
                assert!(goals.iter().any(|&goal| path.last() == Some(&rules.position(&map, goal))));
                reached += 1;
            }
        }
    }
    assert!(reached > 20_000, "{reached}");
}

#[test]
fn a_body_that_follows_the_directions_arrives_from_anywhere() {
    let (mut rng, mut walks, mut lost) = (seeded(2321), 0, Vec::new());
    for round in 0..18 {
        let (size, walls) =
            (TILE_SIZES[round % 4], [Walls::Full, Walls::Round, Walls::OneWay][round % 3]);
        // Multiples of 0.1 are rounded, so some corridors are a hair narrower than a tile.
        let tiles = [0.1, 0.3, 0.45, if size[0] < 1.0 { 0.499 } else { 0.5 }, 0.8][round % 5];
        let (map, radius) = (
            maze(&mut rng, size, 10, f64::from(0.3 / (1.0 + 6.0 * tiles * tiles)), walls),
            tiles * size[1],
        );
        let goal = free_point(&mut rng, &map, 9.0 * size[1], radius);
        let mut field = FlowField::new(f32::INFINITY).radius(radius).diagonals(round < 14);
        let flow = field.update(&map, [goal]).unwrap();
        for _ in 0..40 {
            let start = free_point(&mut rng, &map, 10.0 * size[1], radius);
            // A point can see out of a pocket that the body cannot leave.
            let (walls, mut path) = (Obstacles::of_map(&map), Vec::new());
            if !flow.path(start, &mut path)
                || walls.shape_cast(Circle::new(start, radius), path[0] - start) != Ok(None)
            {
                continue;
            }
            let distance = flow.distance(start).unwrap();
            let (mut body, stride) =
                (Mover::new(Circle::new(Vec2::ZERO, radius), start).unwrap(), 0.06 * size[1]);
            let mut positions = (0..(2.0 * (distance + 3.0 * size[0]) / stride) as u32)
                .map(|_| body.slide(&map, flow.direction(body.position()) * stride).position);
            // A fixed stride can step over a goal in the corner of its cell, without ever ending in that cell.
            if !positions.any(|at| flow.distance(at) == Some(0.0) || (at - goal).length() <= stride)
            {
                lost.push((
                    round,
                    start / size[1],
                    body.position() / size[1],
                    flow.direction(body.position()),
                ));
            }
            walks += 1;
        }
    }
    assert!(walks > 300 && lost.is_empty(), "{} of {walks}: {lost:?}", lost.len());
}

#[test]
fn a_goal_beside_its_seed_leads_no_body_into_a_corner() {
    let (mut map, goal) = (rock([1.0; 2]), Vec2::new(1.4, 5.5));
    dig(&mut map, [-3, -3], [4, 8]);
    // This fence keeps the body from the goal's node, so the search starts from the column left of it.
    map.add_wall(Segment::new([1.45, 4.4], [1.45, 6.6]), Tile::WALL).unwrap();
    map.set([1, 1], Tile::WALL).unwrap();
    // This post takes the direction from the node right of the corner.
    map.add_wall(Circle::new([2.5, -0.5], 0.1), Tile::WALL).unwrap();
    let mut field = FlowField::new(99.0).radius(0.3);
    let flow = field.update(&map, [goal]).unwrap();
    let mut body = Mover::new(Circle::new(Vec2::ZERO, 0.3), [0.99, 0.69]).unwrap();
    for _ in 0..1000 {
        body.slide(&map, flow.direction(body.position()) * 0.01);
    }
    assert!((body.position() - goal).length() < 0.5, "{:?}", body.position());
}

#[test]
fn a_goal_that_changes_cells_but_keeps_its_seed_gives_the_directions_of_a_new_field() {
    let mut map = rock([1.0; 2]);
    dig(&mut map, [-6, -6], [0, 0]);
    dig(&mut map, [0, 0], [0, 1]);
    // The body does not fit into the niche at (0, 1), which only the node (0, 0) can see into.
    map.add_wall(Segment::new([0.0, 1.6], [1.0, 1.6]), Tile::WALL).unwrap();
    let mut field = FlowField::new(99.0).radius(0.3);
    for goal in [[0.5, 0.5], [0.1, 1.5], [0.5, 0.5]] {
        let [kept, new] = [&mut field, &mut FlowField::new(99.0).radius(0.3)].map(|field| {
            let flow = field.update(&map, [goal]).unwrap();
            Vec::from_iter(block([-6, -6], [0, 0]).map(|cell| flow.direction(map.center_of(cell))))
        });
        assert_eq!(kept, new, "{goal:?}");
    }
}

#[test]
fn in_the_open_the_flow_points_at_the_goal_and_around_a_wall_it_turns_smoothly() {
    let (mut rng, mut map, goal) =
        (seeded(2322), TileMap::new([16.0; 2]).unwrap(), Vec2::new(3.0, 5.0));
    let mut field = FlowField::new(900.0);
    let flow = field.update(&map, [goal]).unwrap();
    for at in (0..500).map(|_| point(&mut rng, 400.0)) {
        assert!(flow.direction(at).dot((goal - at).normalize_or_zero()) > 0.9999, "{at:?}");
    }
    assert_eq!(
        [goal, Vec2::splat(900.0), Vec2::splat(f32::NAN)].map(|at| flow.direction(at)),
        [Vec2::ZERO; 3]
    );

    block([5, -90], [5, 6]).for_each(|cell| map.set(cell, Tile::WALL).unwrap());
    let (flow, mut at, mut last) =
        (field.update(&map, [goal]).unwrap(), Vec2::new(200.0, 0.0), None);
    while flow.distance(at).unwrap() > 16.0 {
        let direction = flow.direction(at);
        assert!(last.replace(direction).is_none_or(|last| last.dot(direction) > 0.98), "{at:?}");
        at += direction * 0.5;
    }
}

#[test]
fn a_wide_body_takes_the_wide_door_and_a_ledge_leads_one_way() {
    let mut map = rock([16.0; 2]);
    [[[0, 0], [3, 9]], [[5, 0], [8, 9]], [[4, 0], [4, 0]], [[4, 8], [4, 9]]]
        .into_iter()
        .for_each(|[a, b]| dig(&mut map, a, b));
    let lowest = |map: &TileMap, radius: f32, [from, to]: [f32; 2]| {
        let (mut field, mut path) = (FlowField::new(999.0).radius(radius), Vec::new());
        field
            .update(map, [[to, 24.0]])
            .unwrap()
            .path([from, 24.0], &mut path)
            .then(|| path.iter().fold(0.0, |y, at| at.y.max(y)))
    };
    assert_eq!(
        [8.0, 16.0, 17.0].map(|radius| lowest(&map, radius, [24.0, 120.0])),
        [Some(24.0), Some(144.0), None]
    );
    let ledge = map.define(TileKind::one_way(Side::MinX)).unwrap();
    map.set([4, 0], ledge).unwrap();
    assert_eq!(
        [[24.0, 120.0], [120.0, 24.0]].map(|ends| lowest(&map, 5.0, ends)),
        [Some(136.0), Some(24.0)]
    );
}

#[test]
fn a_field_that_has_travelled_gives_what_a_new_one_gives() {
    let mut rng = seeded(2323);
    let (mut map, mut field) = (TileMap::new([16.0; 2]).unwrap(), FlowField::new(200.0));
    for step in 0..300 {
        let goal = Vec2::new(90.0 * step as f32, 0.0)
            - map.origin().cell(0).to_array().map(|it| 16.0 * it as f32).into();
        (0..40)
            .for_each(|_| map.set(map.cell_at(goal + point(&mut rng, 150.0)), Tile::WALL).unwrap());
        let (goals, mut crowds) =
            ([goal, goal + Vec2::new(0.0, 64.0)], [Crowd::new(), Crowd::new()]);
        for at in (0..20).map(|_| goal + point(&mut rng, 200.0)) {
            crowds
                .iter_mut()
                .for_each(|crowd| _ = crowd.spawn(Agent::new(at, 1.0).speed(2.0)).unwrap());
        }
        field = field.clone();
        field.update(&map, goals).unwrap().steer(&mut crowds[0]);
        FlowField::new(200.0).update(&map, goals).unwrap().steer(&mut crowds[1]);
        assert!(crowds[0].iter().eq(crowds[1].iter()));
        if step % 100 == 99 {
            let chunk = map.cell_at(goal).chunk();
            shift_origin(&mut map, None, chunk).unwrap();
        }
    }
}

#[test]
fn bad_settings_and_endless_searches_are_refused() {
    let (map, field) = (TileMap::new([1.0; 2]).unwrap(), FlowField::new(9.0));
    let cause =
        |mut field: FlowField, x: f32| field.update(&map, [[x, 0.0]]).unwrap_err().to_string();
    assert!(cause(FlowField::new(f32::NAN), 0.0).contains("range"));
    assert!(cause(field.clone().radius(7.5), 0.0).contains("radius"));
    assert!(cause(field.clone().cost(Tile::EMPTY, 0.5), 0.0).contains("cost"));
    assert!(cause(field.clone(), f32::NAN).contains("goal 0"));
    assert!(cause(FlowField::new(f32::INFINITY).layers(Mask::NONE), 0.0).contains("65536"));
    assert_eq!(field.clone().update(&map, [[0.0; 2]; 0]).unwrap().distance([0.0, 0.0]), None);
    assert_eq!(
        field.clone().update(&rock([1.0; 2]), [[0.5; 2]]).unwrap().distance([0.5, 0.5]),
        None
    );
}
