//! The minimum translation of concave shapes, against a search over directions.

use kasuri::{
    Aabb, Beam, Circle, Ellipse, Polygon, Pose, Rotation, Sector, Shape, Vec2, contact, distance,
    overlaps,
};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::passage::depth;
use crate::random::{self, ALL_KINDS, KINDS, seeded};

fn polygon<const N: usize>(points: [[i16; 2]; N]) -> Polygon {
    Polygon::new(points.map(|point| point.map(f32::from))).unwrap()
}

fn push(a: &Polygon, b: impl Into<Shape>) -> Vec2 {
    let touch = contact(a, b.into()).unwrap();
    touch.normal * touch.depth
}

#[test]
fn a_shape_in_an_inner_corner_leaves_both_walls_at_once() {
    let room = polygon([[0, 0], [320, 0], [320, 32], [32, 32], [32, 320], [0, 320]]);
    assert!((push(&room, Circle::new([39.0, 39.5], 8.0)) - Vec2::new(1.0, 0.5)).length() < 1e-6);
    let ellipse = Ellipse::new([39.0, 43.5], [8.0, 12.0], 0.0);
    assert!((push(&room, ellipse) - Vec2::new(1.0, 0.5)).length() < 1e-5);
    assert_eq!(push(&room, Circle::new([40.0, 40.0], 8.0)), Vec2::ZERO);
    let touch = contact(&room, Circle::new([39.0, 39.5], 8.0)).unwrap();
    assert_eq!(touch.point, Vec2::new(32.0, 40.0));
}

#[test]
fn a_slot_of_exactly_the_right_width_is_a_way_out() {
    let cup = polygon([[0, 0], [30, 0], [30, 30], [20, 30], [20, 10], [10, 10], [10, 30], [0, 30]]);
    assert_eq!(push(&cup, Aabb::new([11.0, 15.0], [21.0, 20.0])), Vec2::new(-1.0, 0.0));
    assert!(
        (push(&cup, Aabb::new([7.0, 6.0], [17.0, 20.0])) - Vec2::new(3.0, 4.0)).length() < 1e-6
    );
    assert!((push(&cup, Circle::new([12.0, 11.0], 5.0)) - Vec2::new(3.0, 4.0)).length() < 1e-6);
    // Too wide for the slot, so it comes to rest on the rim.
    let rest = Vec2::new(14.5, 20.0) + push(&cup, Circle::new([14.5, 20.0], 6.0));
    assert!((rest - Vec2::new(15.0, 30.0 + 11.0_f32.sqrt())).length() < 1e-5, "{rest:?}");
}

#[test]
fn outlines_that_coincide_or_cross_only_at_vertices_are_not_taken_for_clear() {
    let corner = polygon([[0, 0], [30, 0], [30, 10], [10, 10], [10, 30], [0, 30]]);
    for shift in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, -2.0], [3.0, 2.0]].map(Vec2::from) {
        let end = shift + push(&corner, corner.placed(Pose::at(shift)));
        assert!(
            (end.x.abs() - 10.0).abs() + (end.y.abs() - 10.0).abs() < 1e-5,
            "{shift:?}: {end:?}"
        );
    }
}

/// A wall with corners and slots, on a lattice of 4.
fn comb(rng: &mut Pcg64) -> Polygon {
    let mut points = vec![Vec2::new(12.0, -12.0), Vec2::new(-12.0, -12.0)];
    for x in [-12.0, -8.0, -4.0, 0.0, 4.0, 8.0] {
        let y = 4.0 * rng.random_range(-2..3) as f32;
        points.extend([Vec2::new(x, y), Vec2::new(x + 4.0, y)]);
    }
    Polygon::new(points).unwrap()
}

fn concave_shape(rng: &mut Pcg64, kind: usize) -> Shape {
    match kind {
        0 => comb(rng).into(),
        1 => comb(rng).placed(Pose::new(Vec2::ZERO, rng.random::<f32>())).into(),
        2 => random::star(rng, 9, 12.0).into(),
        3 => random::star(rng, 60, 12.0).into(),
        4 => Sector::new(Vec2::ZERO, 12.0, rng.random::<f32>(), rng.random_range(3.3..6.2)).into(),
        _ => {
            let node = |_| Circle::new(random::point_within(rng, 12.0), rng.random_range(0.2..3.0));
            Beam::new((0..5).map(node)).unwrap().into()
        }
    }
}

#[test]
fn no_shorter_push_in_any_direction_separates_the_shapes() {
    let (mut rng, mut hits, mut indirect) = (seeded(52), 0, 0);
    for (own, other) in (0..6).flat_map(|own| (0..ALL_KINDS + 4).map(move |other| (own, other))) {
        for round in 0..12 {
            let a = concave_shape(&mut rng, own);
            let b = match other.checked_sub(ALL_KINDS) {
                Some(kind) => concave_shape(&mut rng, kind),
                None if round % 3 == 0 => random::lattice_shape(&mut rng, other),
                None => random::shape(&mut rng, other, [1.0, 4.0][round % 2]),
            };
            let reach = if other < ALL_KINDS { 8 } else { 16 };
            let at = random::lattice_point(&mut rng, reach)
                + random::point_within(&mut rng, (round % 3) as f32);
            let b = b.placed(Pose::at(at));
            let (a, b) = if round % 4 < 2 { (a, b) } else { (b, a) };
            let Some(touch) = contact(&a, &b).filter(|touch| touch.depth > 0.0) else { continue };
            let case = format!("{a:?} and {b:?} gave {touch:?}");
            let is_curved = own > 3 || (KINDS..ALL_KINDS).contains(&other);
            let (pushed, slack) = (b.placed(Pose::at(touch.normal * touch.depth)), 3e-4);

            // Rounding the push can close a slot that fits exactly, so pushes beside it count too.
            assert!(distance(&a, &pushed).distance <= slack, "apart: {case}");
            let beside =
                (0..360_u16).map(|degrees| Rotation::from_degrees(degrees.into()).direction());
            let is_clear = |by: Vec2| !overlaps(&a, pushed.placed(Pose::at(by * (100.0 * slack))));
            let on_lattice = (touch.normal * touch.depth).to_array().map(|part| part.round());
            let fits = (Vec2::from(on_lattice) - touch.normal * touch.depth).length() <= slack
                && depth(&a, &b.placed(Pose::at(on_lattice))) == 0.0;
            // Placing `b` rounds its vertices, which can close a slot in it too. Moving `a` keeps them.
            let pulled = a.placed(Pose::at(touch.normal * -touch.depth));
            let is_flush = depth(&a, &pushed) <= slack || depth(&pulled, &b) <= slack;
            assert!(is_flush || fits || { beside }.any(is_clear), "{case}");
            assert!(!is_deeply_in(&a, &pushed, &mut rng), "still inside: {case}");
            assert!(distance(kasuri::Point::new(touch.point), &a).distance <= slack, "{case}");

            let shorter = touch.depth * if is_curved { 0.99 } else { 1.0 } - slack;
            let start = rng.random::<f32>();
            for step in (0..360_u16).take_while(|_| shorter > 0.0) {
                let way = Rotation::from_degrees(f32::from(step) + start).direction();
                for length in [shorter, shorter * rng.random::<f32>()] {
                    let by = way * length;
                    assert!(overlaps(&a, b.placed(Pose::at(by))), "{by:?} separates: {case}");
                }
            }
            // After most of a push out of a corner, the shapes still touch in two places.
            let nearly = contact(&a, b.placed(Pose::at(touch.normal * (touch.depth + 0.01))));
            (hits, indirect) = (hits + 1, indirect + usize::from(nearly.is_some()));
        }
    }
    assert!(hits > 400 && indirect > 5, "{hits} hits, {indirect} indirect");
}

/// Whether some small disc lies in both shapes. This check does not rest on `contact`.
fn is_deeply_in(a: &Shape, b: &Shape, rng: &mut Pcg64) -> bool {
    let (own, other) = (a.bounds(), b.bounds());
    let Aabb { min, max } = if own.size().length() < other.size().length() { own } else { other };
    let size = max - min;
    (0..200).any(|_| {
        let at = min + Vec2::new(size.x * rng.random::<f32>(), size.y * rng.random::<f32>());
        let corners = Aabb::from_center(at, [0.01; 2]).corners().map(kasuri::Point::new);
        corners.iter().all(|corner| overlaps(corner, a) && overlaps(corner, b))
    })
}

#[test]
fn a_star_at_the_centre_of_a_circle_leaves_by_the_shortest_way() {
    let mut rng = seeded(77);
    for (radius, tips) in [(3.0, 20), (30.0, 4), (30.0, 150), (1000.0, 5), (1e5, 20)] {
        let (center, turn) = (random::point_within(&mut rng, 1e-3), rng.random_range(0.0..90.0));
        let corner = |index: i16| {
            let degrees = turn + 180.0 * f32::from(index) / f32::from(tips);
            center
                + Rotation::from_degrees(degrees).direction() * (1.0 - 0.5 * f32::from(index % 2))
        };
        let (star, circle) =
            (Polygon::new((0..2 * tips).map(corner)).unwrap(), Circle::new(Vec2::ZERO, radius));
        // On the shortest way, the circle ends on two neighbouring tips.
        let (half, ball) = (std::f64::consts::PI / f64::from(tips), f64::from(radius));
        let expected = libm::cos(half) + (ball * ball - libm::pow(libm::sin(half), 2.0)).sqrt();
        let push = contact(circle, &star).unwrap();
        let tolerance = 2e-5 * radius;
        assert!(
            (f64::from(push.depth) - expected).abs() <= f64::from(tolerance + center.length()),
            "{radius}"
        );
        let pushed = star.placed(Pose::at(push.normal * (push.depth + tolerance)));
        assert!(!overlaps(circle, &pushed), "{radius}");
    }
}
