//! World queries, compared with a scan of all its colliders.

use std::sync::Barrier;

use kasuri::{
    Aabb, Beam, Capsule, Circle, Ellipse, Filter, Handle, Hit, Layer, Mask, Obb, Point, Polygon,
    Pose, Rotation, Segment, Shape, Vec2, World, cast, distance, inspect, overlaps,
};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use crate::model::{FILTERS, LAYOUTS, Layout, Model, Record};
use crate::random::{self, seeded};
use crate::world::world_of;

#[derive(Debug)]
struct Query {
    shape: Shape,
    motion: Vec2,
    range: f32,
    layers: Mask,
    except: Handle,
}

#[derive(Debug, PartialEq)]
struct Answers {
    overlapping: Vec<Handle>,
    hits: Vec<(Handle, f32, Vec2, Vec2)>,
    first_hit: Option<(Handle, f32, Vec2, Vec2)>,
    nearest: Option<(Handle, f32, Vec2)>,
}

impl Query {
    fn draw(rng: &mut Pcg64, layout: Layout, handles: &[Handle]) -> Self {
        let ((shape, from), (_, to)) = (layout(rng), layout(rng));
        let shape = if rng.random_ratio(1, 3) {
            Point::new(from).into()
        } else {
            shape.placed(Pose::at(from))
        };
        let way = to - from;
        let motions = [
            way,
            way,
            way * 0.02,
            way * 1e9,
            Vec2::new(way.x, 0.0),
            Vec2::new(-0.0, way.y),
            Vec2::ZERO,
        ];
        Self {
            shape,
            motion: *motions.choose(rng).unwrap(),
            range: *[0.0, way.length() * 0.05, f32::INFINITY].choose(rng).unwrap(),
            layers: if rng.random() { Mask::ALL } else { Mask::from_bits(rng.random()) },
            except: *handles.choose(rng).unwrap(),
        }
    }

    fn run_on(&self, world: &World) -> Answers {
        let filter = Filter::new(self.layers).except(self.except);
        let parts = |hit: Hit| (hit.handle, hit.time, hit.normal, hit.point);
        let (mut overlapping, mut hits) = (vec![self.except], Vec::new());
        world.overlapping(&self.shape, filter, &mut overlapping);
        let first_hit = if let Shape::Point(from) = self.shape {
            world.ray_all(from.at, self.motion, filter, &mut hits);
            world.ray(from.at, self.motion, filter)
        } else {
            world.cast_all(&self.shape, self.motion, filter, &mut hits);
            world.cast(&self.shape, self.motion, filter)
        };
        let nearest = world
            .nearest(&self.shape, self.range, filter)
            .map(|near| (near.handle, near.distance, near.point));
        Answers {
            overlapping,
            hits: hits.into_iter().map(parts).collect(),
            first_hit: first_hit.map(parts),
            nearest,
        }
    }

    fn scan(&self, model: &Model) -> Answers {
        let (mut overlapping, mut hits, mut near) = (Vec::new(), Vec::new(), Vec::new());
        for (&handle, record) in &model.records {
            if handle != self.except && self.layers.contains(record.layer) {
                let shape = record.shape.placed(record.pose);
                overlapping.extend(overlaps(&self.shape, &shape).then_some(handle));
                let impact = cast(&self.shape, self.motion, &shape, Vec2::ZERO);
                hits.extend(
                    impact.map(|impact| (handle, impact.time, impact.normal, impact.point)),
                );
                let gap = distance(&self.shape, &shape);
                near.extend((gap.distance <= self.range.min(f32::MAX)).then_some((
                    handle,
                    gap.distance,
                    gap.point_b,
                )));
            }
        }
        hits.sort_by(|p, q| p.1.total_cmp(&q.1));
        let nearest = near.into_iter().min_by(|p, q| p.1.total_cmp(&q.1));
        Answers { overlapping, first_hit: hits.first().copied(), hits, nearest }
    }
}

#[test]
fn every_query_equals_a_scan_under_random_edits() {
    let mut rng = seeded(70);
    for (index, (name, layout)) in LAYOUTS.into_iter().enumerate() {
        let record = |rng: &mut Pcg64| Record::draw(rng, layout, FILTERS[index % FILTERS.len()]);
        let (mut model, mut hits) = (Model::new(), 0);
        // A few changes update the BVH in place, which fills its tail. Many changes refit or rebuild it.
        let trickle = [(4, 50); 12].into_iter().chain([(0, 1), (0, 900), (40, 0)]);
        for changes in [(1, 0), (20, 5), (1200, 0)].into_iter().chain(trickle) {
            model.mutate(&mut rng, changes, record);
            let handles: Vec<Handle> = model.records.keys().copied().collect();
            for _ in 0..4 {
                let query = Query::draw(&mut rng, layout, &handles);
                let expected = query.scan(&model);
                for (world, level) in model.worlds.iter().zip(inspect::simd_levels()) {
                    assert_eq!(
                        inspect::at_simd_level(level, || query.run_on(world)),
                        expected,
                        "{name}: {query:?}"
                    );
                }
                hits += expected.hits.len();
            }
            inspect::validate(&model.worlds[0]);
            if rng.random() {
                model.worlds.iter_mut().for_each(|world| world.pairs(&mut Vec::new()));
            }
        }
        assert!(hits > 10, "{name} has only {hits} hits");
    }
}

#[test]
fn many_threads_query_at_once_right_after_changes() {
    let (mut rng, (_, layout)) = (seeded(71), LAYOUTS[1]);
    let mut model = Model::new();
    for changes in [(500, 0), (0, 10), (0, 400), (50, 3)].repeat(5) {
        model.mutate(&mut rng, changes, |rng| Record::draw(rng, layout, FILTERS[2]));
        let handles: Vec<Handle> = model.records.keys().copied().collect();
        let queries = [(); 8].map(|()| Query::draw(&mut rng, layout, &handles));
        let (start, model) = (&Barrier::new(queries.len()), &model);
        std::thread::scope(|scope| {
            for query in &queries {
                scope.spawn(move || {
                    start.wait();
                    assert_eq!(query.run_on(&model.worlds[0]), query.scan(model));
                });
            }
        });
    }
}

#[test]
fn a_query_in_a_world_of_a_hundred_times_the_size_tests_under_three_times_the_boxes() {
    let tests_among = |count: usize| {
        let (mut rng, reach) = (seeded(72), (50.0 * count as f32).sqrt());
        let (mut world, handles) = world_of((0..count).map(|_| Circle::new(Vec2::ZERO, 4.0)));
        let places: Vec<Vec2> =
            handles.iter().map(|_| random::point_within(&mut rng, reach)).collect();
        world.set_positions(&handles, &places).unwrap();
        world.insert(Point::new([1e9, 1e9])).unwrap();
        let mut move_and_ask = |rounds: usize| {
            for _ in 0..rounds {
                let [at, to] = [(); 2].map(|()| random::point_within(&mut rng, reach));
                world.set_position(*handles.choose(&mut rng).unwrap(), to).unwrap();
                world.overlapping(Aabb::from_center(at, [9.0, 9.0]), Mask::ALL, &mut Vec::new());
                world.ray(at, to * 100.0, Mask::ALL);
                assert!(world.nearest(Point::new(at), f32::INFINITY, Mask::ALL).is_some());
                assert!(world.nearest(Point::new(at), f32::INFINITY, Layer::new::<1>()).is_none());
            }
        };
        move_and_ask(20);
        inspect::tests_during(|| move_and_ask(1000))
    };
    let (small, large) = (tests_among(1000), tests_among(100_000));
    assert!(large < 3 * small, "{small} and {large} tests");
}

#[test]
fn a_bad_query_or_an_empty_world_finds_nothing() {
    let (world, handles) = world_of([Circle::new([0.0, 0.0], 5.0)]);
    let (ball, except) = (Circle::new([0.0, 0.0], 1.0), Handle::from_bits(u64::MAX).unwrap());
    let query = |shape: Circle| Query {
        shape: shape.into(),
        motion: Vec2::new(1.0, 0.0),
        range: f32::INFINITY,
        layers: Mask::ALL,
        except,
    };
    let nothing = Answers { overlapping: vec![], hits: vec![], first_hit: None, nearest: None };
    assert_eq!(query(ball).run_on(&world).overlapping, handles);
    for _ in 0..5 {
        assert_eq!(query(ball).run_on(&World::new()), nothing);
        assert_eq!(query(Circle::new([f32::NAN, 0.0], 1.0)).run_on(&world), nothing);
        assert_eq!(query(Circle::new([0.0, 0.0], -1.0)).run_on(&world), nothing);
        assert_eq!(world.ray([0.0, 0.0], [f32::INFINITY, 0.0], Mask::ALL), None);
        assert_eq!([f32::NAN, -1.0].map(|range| world.nearest(ball, range, Mask::ALL)), [None; 2]);
        assert_eq!(
            query(Circle::new([f32::MAX, 0.0], f32::MAX)).run_on(&world).overlapping,
            handles
        );
    }
}

#[test]
fn a_beam_with_no_harmful_part_is_near_to_nothing() {
    let ball = Circle::new([0.0, 0.0], 1.0);
    let beam =
        Beam::new([ball, Circle::new([4.0, 0.0], 1.0)]).unwrap().with_harmless_ends(3.0, 3.0);
    assert_eq!(world_of([beam.clone()]).0.nearest(ball, f32::INFINITY, Mask::ALL), None);
    assert_eq!(world_of([ball]).0.nearest(beam, f32::INFINITY, Mask::ALL), None);
}

fn long_shape(rng: &mut Pcg64, kind: usize, [from, to]: [Vec2; 2], width: f32) -> Shape {
    let (middle, half) = ((from + to) * 0.5, [0.5 * (to - from).length(), width]);
    let rotation = Rotation::towards(to - from);
    let aside = rotation.direction().perp() * width;
    match kind {
        0 => Segment::new(from, to).into(),
        1 => Capsule::new(from, to, width).into(),
        2 => Obb::new(middle, half, rotation).into(),
        3 => Ellipse::new(middle, half, rotation).into(),
        4 => Ellipse::new(middle, [half[1], half[0]], Rotation::towards(aside)).into(),
        5 => Polygon::new([from, middle + aside, to]).unwrap().into(),
        _ => {
            let nodes =
                [from, middle + aside, to].map(|at| Circle::new(at, rng.random_range(0.0..width)));
            Beam::new(nodes).unwrap().with_harmless_ends(width, 0.0).into()
        }
    }
}

#[test]
fn queries_with_long_diagonal_shapes_equal_a_scan() {
    let mut rng = seeded(257);
    for (name, layout) in [0, 1, 2, 6, 8].map(|index| LAYOUTS[index]) {
        let (mut model, mut hits) = (Model::new(), 0);
        model.mutate(&mut rng, (300, 0), |rng| Record::draw(rng, layout, FILTERS[0]));
        let handles: Vec<Handle> = model.records.keys().copied().collect();
        for round in 0..140 {
            let ends = [(); 2].map(|()| layout(&mut rng).1);
            let width = (ends[1] - ends[0]).length() * random::any_scale(&mut rng, 0.03, 0.2) + 1.0;
            let shape = long_shape(&mut rng, round % 7, ends, width);
            let query = Query { shape, ..Query::draw(&mut rng, layout, &handles) };
            let (expected, index) = (query.scan(&model), round % model.worlds.len());
            let found = inspect::at_simd_level(inspect::simd_levels()[index], || {
                query.run_on(&model.worlds[index])
            });
            assert_eq!(found, expected, "{name}: {query:?}");
            hits += expected.overlapping.len();
        }
        assert!(hits > 100, "{name} has only {hits} hits");
    }
}

#[test]
fn a_long_diagonal_shape_costs_as_much_as_a_ray() {
    let mut rng = seeded(258);
    let (world, _) =
        world_of((0..50_000).map(|_| Circle::new(random::point_within(&mut rng, 4000.0), 1.0)));
    let (ends, mut found) = ([Vec2::new(-3000.0, 2500.0), Vec2::new(3000.0, -2500.0)], Vec::new());
    let ray = inspect::tests_during(|| {
        world.ray_all(ends[0], ends[1] - ends[0], Mask::ALL, &mut Vec::new())
    });
    for kind in 0..7 {
        let shape = long_shape(&mut rng, kind, ends, 2.0);
        let tests = [
            inspect::tests_during(|| world.overlapping(&shape, Mask::ALL, &mut found)),
            inspect::tests_during(|| _ = world.nearest(&shape, 1e4, Mask::ALL)),
            inspect::tests_during(|| _ = world.cast(&shape, [5.0, 5.0], Mask::ALL)),
        ];
        assert!(
            tests.iter().all(|&tests| tests < 2 * ray),
            "{shape:?}: {tests:?}, and {ray} for a ray"
        );
    }
}
