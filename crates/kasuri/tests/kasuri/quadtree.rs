//! Morton codes, and the quadtree against a scan of all boxes.

use kasuri::{Aabb, Point, Pose, Quadtree, Vec2, cast, inspect, morton, overlaps};
use rand::Rng;

use crate::model::LAYOUTS;
use crate::random::{self, seeded};

#[test]
fn x_takes_the_even_bits_of_a_morton_code() {
    assert_eq!(
        [(1, 0), (0, 1), (u16::MAX, 0)].map(|(x, y)| morton::encode(x, y)),
        [1, 2, 0x5555_5555]
    );
    let mut rng = seeded(90);
    for _ in 0..1000 {
        let (x, y): (u16, u16) = rng.random();
        let code = (0..16)
            .map(|bit| (u32::from(x >> bit & 1) + 2 * u32::from(y >> bit & 1)) << (2 * bit))
            .sum();
        assert_eq!((morton::encode(x, y), morton::decode(code)), (code, (x, y)));
    }
}

#[test]
fn every_answer_equals_a_scan_inside_the_area_and_outside_it() {
    let mut rng = seeded(91);
    let (mut found, mut hits, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
    for ((name, layout), (reach, levels)) in LAYOUTS.into_iter().flat_map(|layout| {
        [(200.0, 15), (1e9, 15), (0.0, 4), (3000.0, 5), (9.0, 0)].map(|tree| (layout, tree))
    }) {
        let mut draw = || {
            let (shape, at) = layout(&mut rng);
            shape.placed(Pose::at(at)).bounds()
        };
        let boxes: Vec<Aabb> = (0..400).map(|_| draw()).collect();
        let mut tree =
            Quadtree::new(Aabb::from_center([0.0, 0.0], [reach, reach]), levels).unwrap();
        tree.fill(boxes.iter().copied()).unwrap();
        let meeting = |region: Aabb| {
            boxes
                .iter()
                .enumerate()
                .filter(move |(_, other)| overlaps(region, *other))
                .map(|(index, _)| index)
        };

        tree.pairs(&mut pairs);
        let all = (0..boxes.len())
            .flat_map(|a| meeting(boxes[a]).filter(move |&b| a < b).map(move |b| (a, b)));
        assert!(all.eq(pairs.iter().copied()), "{name}");
        for round in 0..20 {
            let (region, way) = (draw(), draw().max - draw().min);
            tree.overlapping(region, &mut found);
            assert!(meeting(region).eq(found.iter().copied()), "{name}");

            let motion = [way, Vec2::new(way.x, 0.0), way * 1e20, Vec2::ZERO][round % 4];
            tree.ray_all(region.min, motion, &mut hits);
            let time = |bounds: &Aabb| {
                cast(Point::new(region.min), motion, bounds, Vec2::ZERO).map(|impact| impact.time)
            };
            let mut expected: Vec<_> = boxes
                .iter()
                .enumerate()
                .filter_map(|(index, bounds)| Some((index, time(bounds)?)))
                .collect();
            expected.sort_by(|p, q| p.1.total_cmp(&q.1));
            assert_eq!(hits, expected, "{name}");
        }
    }
}

#[test]
fn ten_times_the_objects_across_the_top_borders_take_under_fifteen_times_the_tests() {
    let tests_among = |count: usize| {
        let (mut rng, reach) = (seeded(92), 4.0 * count as f32);
        let on_an_axis = |index: usize| {
            let Vec2 { x, y } = random::point_within(&mut rng, 1.0);
            Aabb::from_center(
                if index.is_multiple_of(2) { [x * reach, y * 3.0] } else { [y * 3.0, x * reach] },
                [4.0, 4.0],
            )
        };
        let mut tree = Quadtree::new(Aabb::from_center([0.0, 0.0], [reach, reach]), 15).unwrap();
        tree.fill((0..count).map(on_an_axis).collect::<Vec<_>>()).unwrap();
        inspect::tests_during(|| tree.pairs(&mut Vec::new()))
    };
    let tests = [1000, 10_000, 100_000].map(tests_among);
    println!("{tests:?}");
    assert!(tests[0] > 1000 && tests[1] < 15 * tests[0] && tests[2] < 15 * tests[1], "{tests:?}");
}

#[test]
fn bad_input_is_named_and_leaves_the_tree_as_it_was() {
    let (area, broken) =
        (Aabb::new([0.0, 0.0], [9.0, 9.0]), Aabb::new([0.0, f32::NAN], [1.0, 1.0]));
    assert_eq!(
        Quadtree::new(area, 16).unwrap_err().to_string(),
        "too many levels: the limit is 15"
    );
    assert!(Quadtree::new(broken, 3).is_err());
    let (mut tree, mut found) = (Quadtree::new(area, 3).unwrap(), vec![7]);
    tree.overlapping(area, &mut found);
    assert!(found.is_empty() && tree.is_empty());
    tree.fill([area]).unwrap();
    assert_eq!(
        tree.fill([area, broken]).unwrap_err().to_string(),
        "box 1: min y is NaN, not a finite number"
    );
    tree.overlapping(area, &mut found);
    assert_eq!(found, [0]);
}
