use kasuri::{
    Aabb, Capsule, Circle, Obb, Point, Polygon, Pose, Rotation, Segment, Shape, Vec2, World, cast,
    contact, distance, overlaps,
};
use rand::Rng;
use rand_pcg::Pcg64;
use rayon::prelude::*;

use crate::random::{self, KINDS, every_pair_of_kinds, seeded};
use crate::reference;

#[track_caller]
fn check(a: &Shape, b: &Shape) -> bool {
    let truth = reference::overlaps(a, b);
    assert_eq!(overlaps(a, b), truth, "{a:?} and {b:?}");
    assert_eq!(overlaps(b, a), truth, "{b:?} and {a:?}");
    truth
}

#[test]
fn lattice_shapes_agree_with_rationals() {
    let mut rng = seeded(1);
    for (a, b) in every_pair_of_kinds() {
        let draw = |_: &usize| {
            check(&random::lattice_shape(&mut rng, a), &random::lattice_shape(&mut rng, b))
        };
        assert!(
            (1..800).contains(&(0..800).filter(draw).count()),
            "kinds {a} and {b} must both hit and miss"
        );
    }
}

/// Moves `b` away from `a` until one more ULP turns a hit into a miss, and checks both.
fn check_last_hit_and_first_miss(
    rng: &mut Pcg64,
    a: &Shape,
    b: &Shape,
    at: Vec2,
    size: f32,
) -> bool {
    let a = a.placed(Pose::new(at, rng.random_range(0..2) as f32 * rng.random::<f32>()));
    let (y, angle) = (
        at.y + size * rng.random_range(-0.3..0.3),
        rng.random_range(0..2) as f32 * rng.random::<f32>(),
    );
    let b_at = |x: f32| b.placed(Pose::new([x, y], angle));
    let (mut hit, mut miss) = (at.x, at.x + 8.0 * size);
    if !check(&a, &b_at(hit)) || check(&a, &b_at(miss)) {
        return false;
    }
    while hit.next_up() < miss {
        let middle = f32::midpoint(hit, miss);
        *(if overlaps(&a, b_at(middle)) { &mut hit } else { &mut miss }) = middle;
    }
    assert!(check(&a, &b_at(hit)) && !check(&a, &b_at(miss)));
    // Further out, the fast paths take over from the exact routine.
    let step = (miss - hit).max(size * f32::EPSILON) * random::any_scale(rng, 2.0, 4000.0);
    check(&a, &b_at(hit - step));
    check(&a, &b_at(miss + step));
    true
}

#[test]
fn shapes_one_float_step_apart_agree_with_rationals() {
    let mut rng = seeded(2);
    let mut borders = 0;
    for (a, b) in every_pair_of_kinds() {
        for round in 0..60 {
            let size = if round % 3 == 0 { random::any_scale(&mut rng, 1e-36, 1e30) } else { 10.0 };
            let distance = size * random::any_scale(&mut rng, 0.1, 1e6);
            let at = random::point_within(&mut rng, distance);
            let smaller = if round % 4 == 0 { random::any_scale(&mut rng, 1e-4, 1.0) } else { 1.0 };
            let (a, b) =
                (random::shape(&mut rng, a, size * smaller), random::shape(&mut rng, b, size));
            borders += usize::from(check_last_hit_and_first_miss(&mut rng, &a, &b, at, size));
        }
    }
    assert!(borders > 500, "only {borders} borders were found");
}

/// Two shapes of any size and place that touch, and the same a few ULPs to each side of separating.
fn near_touching(rng: &mut Pcg64, kinds: (usize, usize)) -> Option<(Shape, [Shape; 4])> {
    let (a, b, size) = match rng.random_ratio(1, 4) {
        true => (random::lattice_shape(rng, kinds.0), random::lattice_shape(rng, kinds.1), 10.0),
        false => random::couple(rng, kinds, 0.3),
    };
    let way = Rotation::from_degrees(15.0 * rng.random_range(0..24) as f32).direction();
    let b_at = |length: f32| b.placed(Pose::at(way * length));
    let (mut hit, mut miss) = (0.0_f32, 20.0 * size);
    overlaps(&a, &b).then_some(())?;
    for _ in 0..40 {
        let middle = hit.midpoint(miss);
        *(if overlaps(&a, b_at(middle)) { &mut hit } else { &mut miss }) = middle;
    }
    // Further out, the fast paths take over from the exact routine.
    let step = (size + b.bounds().max.length()) * f32::EPSILON * random::any_scale(rng, 1.0, 100.0);
    let placed = [hit - step, hit, miss, miss + step].map(b_at);
    Some((a, placed))
}

#[test]
#[ignore = "it takes minutes"]
fn stress_ten_million_near_touching_pairs_agree_with_rationals() {
    const BATCHES: u64 = 1000;
    const PAIRS_EACH: usize = 10_000;
    let batch = |seed: u64| {
        let (mut rng, mut world, mut pairs) = (seeded(1000 + seed), World::new(), Vec::new());
        let kinds: Vec<_> = every_pair_of_kinds().collect();
        let mut counts = [0_usize; 2];
        while counts[0] + counts[1] < PAIRS_EACH {
            let kinds = kinds[(counts[0] + counts[1]) / 4 % kinds.len()];
            let Some((a, others)) = near_touching(&mut rng, kinds) else { continue };
            for b in &others {
                let truth = check(&a, b);
                let is_cast_at_once = cast(&a, [0.0; 2], b, [0.0; 2]).is_some();
                let others =
                    [contact(&a, b).is_some(), distance(&a, b).distance == 0.0, is_cast_at_once];
                assert_eq!(others, [truth; 3], "{a:?} and {b:?}");
                world.clear();
                if world.insert(&a).and(world.insert(b)).is_ok() {
                    world.pairs(&mut pairs);
                    assert_eq!(pairs.len(), usize::from(truth), "{a:?} and {b:?}");
                }
                counts[usize::from(truth)] += 1;
            }
        }
        counts[1]
    };
    let (hits, all) =
        ((0..BATCHES).into_par_iter().map(batch).sum::<usize>(), BATCHES as usize * PAIRS_EACH);
    println!("{hits} of {all} pairs touch");
    assert!(hits.abs_diff(all / 2) < all / 10);
}

#[test]
fn numbers_from_both_ends_of_the_range_agree_with_rationals() {
    let extremes = [0.0, 1e-45, 1e-38, 1e-20, 1.0, 1e19, 2e38, f32::MAX];
    let mut rng = seeded(3);
    let mut size = || extremes[rng.random_range(0..extremes.len())];
    let mut signs = seeded(4);
    for round in 0..3000_usize {
        let mut draw = |kind: usize| -> Shape {
            let [a, b, c] =
                [(); 3].map(|()| [(); 2].map(|()| if signs.random() { size() } else { -size() }));
            match kind % 4 {
                0 => Circle::new(a, size()).into(),
                1 => Capsule::new(a, b, size()).into(),
                2 => Segment::new(a, b).bounds().into(),
                _ => Polygon::new([a, b, c]).unwrap().into(),
            }
        };
        check(&draw(round), &draw(round / 4));
    }
}

#[test]
fn a_shape_wholly_inside_another_hits_it() {
    let mut rng = seeded(5);
    let square = Aabb::new([-50.0, -50.0], [50.0, 50.0]);
    let large: [Shape; 6] = [
        Circle::new([0.0, 0.0], 50.0).into(),
        square.into(),
        Obb::new([0.0, 0.0], [50.0, 50.0], 1.0).into(),
        Capsule::new([-9.0, 20.0], [9.0, 20.0], 50.0).into(),
        Polygon::new(square.corners()).unwrap().into(),
        random::star(&mut rng, 100, 500.0).into(),
    ];
    for (outer, kind) in large.iter().flat_map(|outer| (0..KINDS).map(move |kind| (outer, kind))) {
        assert!(check(outer, &random::shape(&mut rng, kind, 2.0)));
    }
}

#[test]
fn a_shape_with_a_nan_an_infinity_or_a_negative_size_touches_nothing() {
    let triangle = Polygon::new([[-9.0, -9.0], [9.0, -9.0], [0.0, 9.0]]).unwrap();
    let mut broken: Vec<Shape> = Vec::new();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, -1e-45] {
        broken.push(Circle::new([0.0, 0.0], bad).into());
        broken.push(Capsule::new([-1.0, 0.0], [1.0, 0.5], bad).into());
        for size in [[bad, 1.0], [1.0, bad]] {
            let aabb = Aabb::new([0.0, 0.0], size);
            broken.extend([aabb.into(), Obb::new([0.0, 0.0], size, 0.3).into()]);
            broken.extend([
                aabb.placed(Pose::at([2.0, 2.0])),
                aabb.placed(Pose::new([0.0, 0.0], 1.0)),
            ]);
        }
        if bad.is_finite() {
            continue;
        }
        broken.extend([
            Obb::new([0.0, 0.0], [1.0, 1.0], bad).into(),
            triangle.placed(Pose::new([0.0, 0.0], bad)).into(),
        ]);
        for at in [[bad, 0.0], [0.0, bad]] {
            broken.extend([
                Point::new(at).into(),
                Circle::new(at, 1.0).into(),
                Aabb::new(at, [1.0, 1.0]).into(),
            ]);
            broken.extend([
                Segment::new([0.0, 0.0], at).into(),
                Capsule::new(at, [0.0, 0.0], 1.0).into(),
            ]);
            let placed = triangle.placed(Pose::at(at));
            broken.extend([
                Obb::new(at, [1.0, 1.0], 0.3).into(),
                placed.placed(Pose::IDENTITY).into(),
                placed.into(),
            ]);
        }
    }
    let sound: [Shape; 7] = [
        Point::new([0.0, 0.0]).into(),
        Circle::new([0.0, 0.0], 9.0).into(),
        Aabb::new([-9.0, -9.0], [9.0, 9.0]).into(),
        Obb::new([0.0, 0.0], [9.0, 9.0], 0.5).into(),
        Segment::new([-9.0, -9.0], [9.0, 9.0]).into(),
        Capsule::new([-9.0, 1.0], [9.0, 0.0], 9.0).into(),
        triangle.into(),
    ];
    for shape in &broken {
        assert!(shape.validate().is_err(), "{shape:?}");
        for other in sound.iter().chain(&broken) {
            for (a, b) in [(shape, other), (other, shape)] {
                assert!(!overlaps(a, b) && contact(a, b).is_none(), "{a:?} and {b:?}");
                assert_eq!(cast(a, [1.0, 2.0], b, [0.0, 0.0]), None, "{a:?} and {b:?}");
                assert_eq!(distance(a, b).distance, f32::INFINITY, "{a:?} and {b:?}");
            }
        }
    }
}

#[test]
fn a_wall_just_inside_a_large_ring_misses_it_until_it_is_moved() {
    // Two polygons of 10,000 points whose edges are all close: 10^8 pairs, if none were skipped.
    let arc = |radius: f32| {
        (0..5000).map(move |step| {
            kasuri::Rotation::from_degrees(step as f32 * 0.07).direction() * radius
        })
    };
    let band = |inner: f32| Polygon::new(arc(inner + 1.0).chain(arc(inner).rev())).unwrap();
    let (outer, inner) = (band(1000.0), band(998.5));
    assert!(!overlaps(&outer, &inner));
    assert!(overlaps(&outer, inner.placed(Pose::at([0.0, 0.75]))));
}
