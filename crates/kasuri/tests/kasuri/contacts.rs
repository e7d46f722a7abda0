//! `distance` and `contact`, against rationals.

use kasuri::{
    Aabb, Capsule, Circle, Contact, Point, Polygon, Pose, Rotation, Segment, Shape, Vec2, cast,
    contact, distance, overlaps,
};
use rand::Rng;

use crate::random::{self, every_pair_of_kinds, seeded};
use crate::reference::{self, Exact, Figure, is_convex, lies_on};

/// Checks all that holds for any two shapes, and returns their contact.
#[track_caller]
fn check(a: &Shape, b: &Shape) -> Option<Contact> {
    let (exact_a, exact_b, slack) = (Figure::of(a), Figure::of(b), 1e-5 * reference::extent(a, b));
    let (gap, touch, hit) =
        (distance(a, b), random::at_every_level(|| contact(a, b)), exact_a.touches(&exact_b));
    let case = format!("{a:?} and {b:?} gave {gap:?} and {touch:?}");
    let still = cast(a, Vec2::ZERO, b, Vec2::ZERO);
    assert_eq!(
        [overlaps(a, b), gap.distance == 0.0, touch.is_some(), still.is_some()],
        [hit; 4],
        "{case}"
    );

    assert!((f64::from(gap.distance) - exact_a.distance(&exact_b)).abs() <= slack, "{case}");
    assert!(
        lies_on(gap.point_a, &exact_a, slack) && lies_on(gap.point_b, &exact_b, slack),
        "{case}"
    );
    let point_b = Figure::of(&Point::new(gap.point_b).into());
    let rounding = f64::from(gap.point_b.length() * f32::EPSILON);
    assert!(
        lies_on(gap.point_a, &point_b, f64::from(gap.distance) + 2.0 * slack + rounding),
        "{case}"
    );
    assert!(f64::from((distance(b, a).distance - gap.distance).abs()) <= slack, "{case}");

    let (touch, mirrored) = (touch?, contact(b, a).unwrap());
    assert!((touch.normal.length() - 1.0).abs() < 1e-6 && touch.depth >= 0.0, "{case}");
    assert!(lies_on(touch.point, &exact_a, slack), "{case}");
    assert_eq!(touch.depth == 0.0, mirrored.depth == 0.0, "{case}");
    let pushed = |normal: Vec2, length: f64| exact_b.moved(&Exact::of(normal).times(length));
    let depth = f64::from(touch.depth);
    if is_convex(a) && is_convex(b) {
        assert!(!exact_a.touches(&pushed(touch.normal, depth + slack.max(1e-30))), "{case}");
    }
    assert!((depth - f64::from(mirrored.depth)).abs() <= slack, "{case}");
    // No shorter push separates them, in any direction.
    let shorter = (depth - slack).max(0.0);
    for degrees in [0.0, 2.0, -2.0, 30.0, -50.0, 90.0, -90.0, 140.0, 180.0] {
        let way = Pose::new(Vec2::ZERO, Rotation::from_degrees(degrees)).apply(touch.normal);
        assert!(exact_a.touches(&pushed(way, shorter)), "{case}");
    }
    Some(touch)
}

#[test]
fn pushing_by_the_contact_separates_and_swapping_mirrors_it() {
    let mut rng = seeded(50);
    let mut hits = 0;
    for kinds in every_pair_of_kinds() {
        for _ in 0..100 {
            let (a, b, _) = random::couple(&mut rng, kinds, 0.5);
            let Some(touch) = check(&a, &b) else { continue };
            let (slack, mirrored) = (1e-5 * reference::extent(&a, &b), contact(&b, &a).unwrap());
            let case = format!("{a:?} and {b:?} gave {touch:?} and {mirrored:?}");
            let pushed = |more: f64| {
                Figure::of(&b).moved(&Exact::of(touch.normal).times(f64::from(touch.depth) + more))
            };
            let exact_a = Figure::of(&a);
            assert!(exact_a.distance(&pushed(0.0)) <= slack, "{case}");
            // A push may end in the tip of a notch, from where only one direction is free.
            let aside = |degrees: u16| {
                let way = Rotation::from_degrees(degrees.into()).direction();
                pushed(0.0).moved(&Exact::of(way).times(slack))
            };
            let onward = [slack, 0.1 * slack, 0.01 * slack].into_iter().map(pushed);
            let ways = if is_convex(&a) && is_convex(&b) { 0 } else { 360 };
            assert!(onward.chain((0..ways).map(aside)).any(|b| !exact_a.touches(&b)), "{case}");
            assert!(f64::from((touch.depth - mirrored.depth).abs()) <= slack, "{case}");
            // Far out, rounding puts shapes on a lattice, where opposite pushes can be equally short.
            let is_tie = touch.normal == mirrored.normal && touch.depth == mirrored.depth;
            assert!(is_tie || (touch.normal + mirrored.normal).length() < 1e-4, "{case}");
            hits += 1;
        }
    }
    assert!(hits > 600, "only {hits} hits");
}

#[test]
fn a_pure_touch_has_no_depth_and_any_other_hit_has_some() {
    let mut rng = seeded(51);
    let (mut touches, mut deep) = (0, 0);
    for (a, b) in every_pair_of_kinds() {
        for _ in 0..200 {
            let (a, b) = (random::lattice_shape(&mut rng, a), random::lattice_shape(&mut rng, b));
            let Some(touch) = check(&a, &b) else { continue };
            let (exact_a, exact_b) = (Figure::of(&a), Figure::of(&b));
            let nudged = |way: Vec2| exact_b.moved(&Exact::of(way).times(1e-20));
            if touch.depth > 0.0 {
                let ways = [touch.normal, -touch.normal, Vec2::new(0.6, 0.8), Vec2::new(-0.8, 0.6)];
                assert!(ways.iter().all(|&way| exact_a.touches(&nudged(way))), "{a:?} and {b:?}");
            } else if is_convex(&a) && is_convex(&b) {
                assert!(!exact_a.touches(&nudged(touch.normal)), "{a:?} and {b:?}");
            }
            *(if touch.depth > 0.0 { &mut deep } else { &mut touches }) += 1;
        }
    }
    assert!(touches > 200 && deep > 200, "{touches} touches and {deep} deep hits");
}

#[test]
fn the_smallest_depth_and_the_smallest_gap_are_not_rounded_to_zero() {
    let ball = |y: f32| Circle::new([1e30, y], 1e30);
    let wall = Aabb::new([-1.0, -1.0], [1e-45, 1.0]);
    assert!(contact(wall, ball(0.0)).unwrap().depth > 0.0);
    assert!(distance(Point::new([0.0, 0.0]), ball(1e-45)).distance > 0.0);
    assert_eq!(contact(Point::new([0.0, 0.0]), ball(0.0)).unwrap().depth, 0.0);
}

#[test]
fn shapes_with_no_best_way_out_follow_the_stated_rule() {
    let measured = |a: Shape, b: Shape| {
        contact(a, b).map(|touch| (touch.depth, touch.normal.to_array())).unwrap()
    };
    let (square, origin) = (Aabb::new([-2.0, -2.0], [2.0, 2.0]), [0.0, 0.0]);
    let ball = |center: [f32; 2]| Shape::from(Circle::new(center, 1.0));
    assert_eq!(measured(ball(origin), ball(origin)), (2.0, [1.0, 0.0]));
    assert_eq!(measured(square.into(), square.into()), (4.0, [1.0, 0.0]));
    assert_eq!(measured(square.into(), ball(origin)), (3.0, [1.0, 0.0]));
    assert_eq!(measured(square.into(), ball([0.5, -2.0])), (1.0, [0.0, -1.0]));
    assert_eq!(measured(square.into(), ball([-2.0, 2.0])), (1.0, [-1.0, 0.0]));
    assert_eq!(
        measured(Segment::new(origin, origin).into(), Point::new(origin).into()),
        (0.0, [1.0, 0.0])
    );
    assert_eq!(measured(Capsule::new(origin, origin, 3.0).into(), ball(origin)), (4.0, [1.0, 0.0]));
    let bar = Capsule::new([-5.0, 0.0], [5.0, 0.0], 1.0);
    assert_eq!(measured(bar.into(), bar.into()), (2.0, [0.0, 1.0]));
}

#[test]
fn a_concave_shape_pushes_out_through_its_outline_and_never_an_inner_edge() {
    let cup = Polygon::new(
        [[0, 0], [30, 0], [30, 30], [20, 30], [20, 10], [10, 10], [10, 30], [0, 30]]
            .map(|point| point.map(|at| at as f32)),
    )
    .unwrap();
    // On the diagonal that any triangulation has, and nearest to the left side.
    let touch = contact(&cup, Circle::new([3.0, 4.0], 1.0)).unwrap();
    assert_eq!((touch.depth, touch.normal), (4.0, Vec2::new(-1.0, 0.0)));
    let touch = contact(&cup, Aabb::new([12.0, 9.0], [18.0, 15.0])).unwrap();
    assert_eq!((touch.depth, touch.normal), (1.0, Vec2::new(0.0, 1.0)));
    assert_eq!(contact(&cup, Aabb::new([10.0, 10.0], [20.0, 40.0])).unwrap().depth, 0.0);
}

#[test]
fn a_flat_polygon_that_doubles_back_gets_the_shortest_push() {
    let flat = Polygon::new([[4.0, -3.0], [4.0, -4.0], [4.0, -2.0], [4.0, -4.0]]).unwrap();
    let diamond = Polygon::new([[4.5, -2.5], [0.0, 2.0], [-4.5, -2.5], [0.0, -7.0]]).unwrap();
    let touch = check(&diamond.into(), &flat.into()).unwrap();
    assert_eq!((touch.depth, touch.normal), (0.5, Vec2::new(1.0, 0.0)));
}

#[test]
fn polygons_of_ten_thousand_points_that_lie_deep_in_each_other_are_pushed_just_clear() {
    let ring = |inner: f32| {
        let corner = |step: u16| {
            Rotation::from_degrees(f32::from(step) * 0.036).direction()
                * [1000.0, inner][usize::from(step % 2)]
        };
        Polygon::new((0..10_000).map(corner)).unwrap()
    };
    // The spikes fan out, so they jam after meshing by about 7.
    for (inner, nearest) in [(1000.0, 1999.0), (900.0, 1990.0)] {
        let (polygon, shift) = (ring(inner), Vec2::new(300.0, 400.0));
        let touch = contact(&polygon, polygon.placed(Pose::at(shift))).unwrap();
        let apart = shift + touch.normal * touch.depth;
        let at = |more: f32| polygon.placed(Pose::at(apart + touch.normal * more));
        assert!(overlaps(&polygon, at(-1.0)) && !overlaps(&polygon, at(1.0)), "{touch:?}");
        assert!((nearest..2001.0).contains(&apart.length()), "{touch:?}");
    }
}

#[test]
fn a_push_between_fine_outlines_does_not_stop_where_they_cross_at_vertices() {
    let mut rng = seeded(311);
    for _ in 0..6 {
        let count = rng.random_range(2000..6000_u16);
        let angle = |step: u16| 360.0 * f32::from(step) / f32::from(count);
        let corner = |step: u16| Rotation::from_degrees(angle(step)).direction() * 1000.0;
        let (disc, shift) =
            (Polygon::new((0..count).map(corner)).unwrap(), random::point_within(&mut rng, 1300.0));
        let touch = contact(&disc, disc.placed(Pose::at(shift))).unwrap();
        let apart = (shift + touch.normal * touch.depth).length();
        assert!((apart - 2000.0).abs() < 0.05, "{count} points at {shift:?}: {touch:?}");
    }
}
