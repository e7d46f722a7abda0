//! Awkward scenes must cost about as much as their objects and pairs. Tests are counted, not timed.

use kasuri::{Aabb, Circle, Collider, Layer, Mask, Point, Segment, Shape, Vec2, World, inspect};
use rand::Rng;

use crate::random::{self, seeded};
use crate::world::{pairs, world_of};

const COUNT: usize = 100_000;
/// Comparing all pairs would make 50,000 tests for each object.
const TESTS_EACH: u64 = 20;

#[track_caller]
fn assert_near_linear(shapes: impl Iterator<Item = Shape>) -> usize {
    let (mut world, _) = world_of(shapes);
    let pairs = pairs(&mut world).len();
    let (tests, size) = (inspect::tests_made(&world), (world.len() + pairs) as u64);
    assert!(
        tests <= TESTS_EACH * size,
        "{tests} tests for {} objects and {pairs} pairs",
        world.len()
    );
    pairs
}

fn scattered(radius: f32, reach: f32, count: usize) -> impl Iterator<Item = Shape> {
    let mut rng = seeded(count as u64);
    (0..count).map(move |_| Circle::new(random::point_within(&mut rng, reach), radius).into())
}

#[test]
fn one_box_around_the_whole_world() {
    let giant = Aabb::new([-1e9, -1e9], [1e9, 1e9]).into();
    assert!(assert_near_linear(scattered(4.0, 2200.0, COUNT).chain([giant])) > COUNT);
}

#[test]
fn one_stray_far_away() {
    assert_near_linear(scattered(4.0, 2200.0, COUNT).chain([Circle::new([1e9, -1e9], 4.0).into()]));
}

#[test]
fn one_large_object_in_a_hundred() {
    for radius in [5.0, 50.0, 500.0] {
        assert_near_linear(scattered(0.01, 10_000.0, COUNT).chain(scattered(
            radius,
            10_000.0,
            COUNT / 100,
        )));
    }
}

#[test]
fn large_objects_around_a_heap_of_tiny_ones() {
    assert_near_linear(scattered(0.01, 10.0, COUNT).chain(scattered(500.0, 1e5, COUNT / 100)));
}

#[test]
fn a_heap_of_tiny_objects_among_many_large_ones() {
    assert_near_linear(scattered(4.0, 2200.0, COUNT).chain(scattered(1e-4, 1.0, COUNT / 10)));
}

#[test]
fn a_single_row_column_or_diagonal() {
    for step in [Vec2::new(8.0, 0.0), Vec2::new(0.0, 8.0), Vec2::new(5.0, 5.0)] {
        let line = (0..COUNT).map(|index| Circle::new(step * index as f32, 4.0).into());
        assert_eq!(assert_near_linear(line), COUNT - 1);
    }
}

#[test]
fn sizes_over_six_orders_of_magnitude() {
    let mut rng = seeded(40);
    assert_near_linear((0..COUNT).map(|_| {
        Circle::new(random::point_within(&mut rng, 5e4), random::any_scale(&mut rng, 1e-3, 1e3))
            .into()
    }));
}

#[test]
fn long_walls_side_by_side_in_both_directions() {
    let wall = |index: usize| {
        let at = index as f32;
        if index.is_multiple_of(2) {
            Segment::new([-1e5, at], [-1.0, at])
        } else {
            Segment::new([at, 0.0], [at, 1e5])
        }
    };
    assert_eq!(assert_near_linear((0..COUNT).map(wall).map(Shape::from)), 0);
}

#[test]
fn points_near_the_origin_and_far_from_it() {
    let mut rng = seeded(41);
    assert_near_linear((0..COUNT).map(|_| {
        let reach = if rng.random() { 1.0 } else { 1e9 };
        Point::new(random::point_within(&mut rng, reach)).into()
    }));
}

#[test]
fn layers_that_cannot_meet_cost_no_tests() {
    let (bullet, hero) = (Layer::new::<1>(), Layer::new::<2>());
    let pile = Collider::new(Circle::new([0.0, 0.0], 4.0)).layer(bullet);
    let mut world = World::new();
    for _ in 0..COUNT {
        world.insert(pile.clone()).unwrap();
    }
    assert_eq!((pairs(&mut world).len(), inspect::tests_made(&world)), (0, 0));
    // One bullet that asks for the others does not make them meet each other.
    world.insert(pile.clone().mask(bullet)).unwrap();
    world.insert(pile.layer(hero).mask(Mask::NONE)).unwrap();
    assert_eq!((pairs(&mut world).len(), inspect::tests_made(&world)), (COUNT, COUNT as u64));
}

#[test]
fn resting_colliders_cost_no_tests_among_themselves() {
    let (mut world, handles) = world_of(scattered(4.0, 2200.0, COUNT));
    for frame in 0..6 {
        for &handle in &handles[..100] {
            world.set_position(handle, [frame as f32, 0.0]).unwrap();
        }
        // Handing over the same position again is no move.
        for &handle in &handles[100..] {
            world.set_position(handle, [0.0, 0.0]).unwrap();
        }
        assert!(pairs(&mut world).len() > COUNT / 3);
    }
    assert!(inspect::tests_made(&world) < 100 * 100 + 100 * TESTS_EACH);
}

/// Lets the world rest, then moves its first hundred colliders and counts the tests.
fn tests_beside_the_resting(colliders: impl Iterator<Item = Collider>) -> u64 {
    let mut world = World::new();
    let handles: Vec<_> = colliders.map(|collider| world.insert(collider).unwrap()).collect();
    for frame in 0..8 {
        for &handle in &handles[..100] {
            world.set_position(handle, [frame as f32, 0.0]).unwrap();
        }
        pairs(&mut world);
    }
    assert!(inspect::resting_count(&world) > COUNT * 9 / 10);
    inspect::tests_made(&world)
}

#[test]
fn colliders_rest_on_every_layer() {
    let on_own_layer = |(shape, index): (Shape, u32)| {
        let layer = Layer::try_from(index % 32).unwrap();
        Collider::new(shape).layer(layer).mask(layer)
    };
    let tests = tests_beside_the_resting(scattered(4.0, 2200.0, COUNT).zip(0..).map(on_own_layer));
    assert!(tests < 100 * 100 + 100 * TESTS_EACH, "{tests}");
}

#[test]
fn large_movers_cross_resting_points_cheaply() {
    let shapes = scattered(20.0, 5000.0, 100).chain(scattered(0.0, 5000.0, COUNT));
    let tests = tests_beside_the_resting(shapes.map(Collider::new));
    assert!(tests < 100 * 100 + 100 * TESTS_EACH, "{tests}");
}
