//! Ellipses, sectors and beams in the four queries, against fine inner and outer polygons.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use kasuri::{
    Aabb, Beam, Circle, Ellipse, Point, Polygon, Pose, Rotation, Sector, Segment, Shape, Vec2,
    World, cast, contact, distance, overlaps,
};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::outlines::{Outline, Side, is_convex, size};
use crate::random::{self, ALL_KINDS, KINDS, seeded};
use crate::reference;

/// Each curved kind with every kind, in both orders. Every third pair is on whole numbers.
fn for_couples(seed: u64, rounds: usize, mut check: impl FnMut(&mut Pcg64, Shape, Shape)) {
    let mut rng = seeded(seed);
    for kinds in (KINDS..ALL_KINDS).flat_map(|a| (0..=a).map(move |b| [a, b])) {
        for round in 0..rounds {
            let [a, b] = kinds.map(|kind| match round % 3 {
                0 => random::lattice_shape(&mut rng, kind),
                _ => random::shape(&mut rng, kind, 10.0),
            });
            if round % 2 == 0 { check(&mut rng, a, b) } else { check(&mut rng, b, a) }
        }
    }
}

/// The polygons' corners are rounded, so they can stray by a few ULPs of these coordinates.
fn rounding(a: &Shape, b: &Shape) -> f32 {
    let corners = [a, b].map(|shape| shape.bounds().corners());
    corners.as_flattened().iter().map(|corner| corner.length()).fold(0.0, f32::max)
        * 2.0
        * f32::EPSILON
}

fn outlines(a: &Shape, b: &Shape, side: Side) -> (Outline, Outline) {
    (Outline::of(a, side), Outline::of(b, side))
}

#[test]
fn hit_turns_to_miss_between_the_inner_and_the_outer_polygon() {
    let mut flips = 0;
    for_couples(70, 18, |rng, a, b| {
        let gap = distance(&a, &b);
        let (start, way) = (gap.point_a - gap.point_b, random::point_within(rng, 1.0));
        let moved = |by: f32| b.placed(Pose::at(start + Rotation::towards(way).direction() * by));
        let (mut near, mut far) = (0.0, 200.0);
        if !overlaps(&a, moved(near)) {
            return;
        }
        for _ in 0..40 {
            let middle = f32::midpoint(near, far);
            *(if overlaps(&a, moved(middle)) { &mut near } else { &mut far }) = middle;
        }
        let (hit, miss) = (moved(near), moved(far));
        let (case, doubt) = (format!("{a:?} and {hit:?}"), rounding(&a, &hit));
        for (b, wanted) in [(&hit, true), (&miss, false)] {
            let answers = [
                overlaps(b, &a),
                contact(&a, b).is_some(),
                distance(b, &a).distance == 0.0,
                cast(&a, [3.0, 1.0], b, Vec2::ZERO).is_some_and(|impact| impact.time == 0.0),
            ];
            assert_eq!(answers, [wanted; 4], "{case}");
        }
        assert!(overlaps(a.bounds(), hit.bounds()), "{case}");
        let ((outer_a, outer_b), (inner_a, inner_b)) =
            (outlines(&a, &hit, Side::Outer), outlines(&a, &miss, Side::Inner));
        let size = size(&a).max(size(&b));
        assert!(outer_a.distance(&outer_b) <= 0.5e-5 * size + doubt, "{case}");
        assert!(!inner_a.touches(&inner_b) || doubt > 4e-6 * size, "{case}");
        flips += 1;
    });
    assert!(flips > 400, "only {flips}");
}

#[test]
fn a_placed_shape_has_the_bounds_of_its_placed_polygon() {
    let mut rng = seeded(76);
    for kind in (KINDS..ALL_KINDS).cycle().take(300) {
        let pose = Pose::new(random::point_within(&mut rng, 5.0), rng.random_range(-4.0..4.0));
        let shape = random::shape(&mut rng, kind, 10.0);
        let (Aabb { min, max }, polygon) =
            (shape.placed(pose).bounds(), Outline::of(&shape, Side::Inner).placed(pose));
        let (slack, doubt) =
            (1e-5 * (max - min).length(), 2.0 * rounding(&shape, &shape.placed(pose)));
        for axis in 0..2 {
            let [low, high] = polygon.range(axis);
            let rooms = [low - min.to_array()[axis], max.to_array()[axis] - high];
            assert!(
                rooms.iter().all(|room| (-doubt..slack + doubt).contains(room)),
                "{shape:?} at {pose:?}"
            );
        }
    }
}

#[test]
fn distances_and_their_points_are_those_of_the_polygons() {
    for_couples(71, 18, |rng, a, b| {
        let b = b.placed(Pose::at(random::lattice_point(rng, 6)));
        let (gap, slack) =
            (distance(&a, &b), 1e-5 * reference::extent(&a, &b) as f32 + rounding(&a, &b));
        let (case, (a, b)) =
            (format!("{a:?} and {b:?} gave {gap:?}"), outlines(&a, &b, Side::Inner));
        assert!((gap.distance - a.distance(&b)).abs() <= slack, "{case}");
        assert!(((gap.point_b - gap.point_a).length() - gap.distance).abs() <= slack, "{case}");
        assert!(Outline::point(gap.point_a).distance(&a) <= slack, "{case}");
        assert!(Outline::point(gap.point_b).distance(&b) <= slack, "{case}");
    });
}

#[test]
fn a_contacts_push_leaves_the_polygons_just_touching() {
    let mut hits = 0;
    for_couples(72, 24, |_, a, b| {
        let Some(touch) = contact(&a, &b) else { return };
        let (case, slack) = (
            format!("{a:?} and {b:?} gave {touch:?}"),
            1e-5 * reference::extent(&a, &b) as f32 + rounding(&a, &b),
        );
        let (own, other) = outlines(&a, &b, Side::Inner);
        assert!((touch.normal.length() - 1.0).abs() < 1e-6, "{case}");
        assert!(Outline::point(touch.point).distance(&own) <= slack, "{case}");
        let pushed = |way: Vec2, length: f32| other.moved(way * length);
        assert!(own.distance(&pushed(touch.normal, touch.depth)) <= slack, "{case}");
        let turned = |degrees: i16| {
            Pose::new(Vec2::ZERO, Rotation::from_degrees(degrees.into())).apply(touch.normal)
        };
        if is_convex(&a) && is_convex(&b) {
            assert!(!own.touches(&pushed(touch.normal, touch.depth + slack)), "{case}");
            let shorter = |way: Vec2| b.placed(Pose::at(way * (touch.depth - slack).max(0.0)));
            let ways = [0, 1, -1, 5, -5, 30, -50, 90, -90, 140, 180].map(turned);
            assert!(ways.into_iter().all(|way| overlaps(&a, shorter(way))), "{case}");
        } else {
            // A push may end in a notch, or in a slot with no room to spare.
            let rest = contact(&a, b.placed(Pose::at(touch.normal * touch.depth)));
            let is_free = |degrees| {
                !own.touches(&other.moved(touch.normal * touch.depth + turned(degrees) * slack))
            };
            assert!(
                rest.is_none_or(|rest| rest.depth <= slack) || (0..360).step_by(5).any(is_free),
                "{case}"
            );
        }
        hits += 1;
    });
    assert!(hits > 200, "only {hits}");
}

#[test]
fn casts_arrive_between_the_outer_and_the_inner_polygon() {
    let mut later_hits = 0;
    for_couples(73, 18, |rng, a, b| {
        let start = random::lattice_point(rng, 25);
        let (a, motion_b) = (a.placed(Pose::at(start)), random::lattice_point(rng, 3));
        let motion =
            (random::lattice_point(rng, 3) - start) * [1.0, 2.0, 1024.0][rng.random_range(0..3)];
        let (impact, mirrored) =
            (cast(&a, motion + motion_b, &b, motion_b), cast(&b, motion_b, &a, motion + motion_b));
        let case = format!("{a:?} by {motion:?} and {b:?} gave {impact:?} and {mirrored:?}");
        let ((inner_a, inner_b), (outer_a, outer_b)) =
            (outlines(&a, &b, Side::Inner), outlines(&a, &b, Side::Outer));
        let latest = inner_a.cast(motion, &inner_b);
        assert_eq!(impact.is_some(), mirrored.is_some(), "{case}");
        let Some(impact) = impact.filter(|impact| impact.time > 0.0) else {
            return assert!(impact.is_some() || latest.is_none(), "{case}");
        };
        let extent = reference::extent(&a, &b) as f32;
        let (late, slack) = (1e-4 * extent / motion.length(), 1e-5 * extent + rounding(&a, &b));
        assert!(impact.time <= latest.map_or(1.0, |time| time + late), "{case}");
        let (own, other) = (
            outer_a.moved((motion + motion_b) * impact.time),
            outer_b.moved(motion_b * impact.time),
        );
        let point = Outline::point(impact.point);
        assert!(point.distance(&own) <= slack && point.distance(&other) <= slack, "{case}");
        assert!((impact.normal.length() - 1.0).abs() < 1e-6, "{case}");
        assert!(impact.normal.dot(motion) >= -1e-3 * motion.length(), "{case}");
        assert!((impact.time - mirrored.unwrap().time).abs() <= 1e-6, "{case}");
        later_hits += 1;
    });
    assert!(later_hits > 150, "only {later_hits}");
}

#[test]
fn answers_are_the_same_far_from_the_origin_and_in_any_unit() {
    let mut rng = seeded(74);
    for _ in 0..1500 {
        let (at, radii) =
            (random::lattice_point(&mut rng, 6), [(); 2].map(|()| rng.random_range(0..6) as f32));
        let (kind, angle, spread) =
            (rng.random_range(0..9), rng.random_range(0.0..7.0), rng.random_range(0.0..7.0));
        let answers = |origin: Vec2, unit: f32| {
            let make = |kind: usize, at: Vec2| -> Shape {
                let (at, [x, y]) = ((origin + at) * unit, radii.map(|radius| radius * unit));
                match kind {
                    0 => Ellipse::new(at, [x, y], angle).into(),
                    1 => Sector::new(at, x, angle, spread).into(),
                    _ => Beam::new([
                        Circle::new(at, x),
                        Circle::new(at + Vec2::new(7.0, 2.0) * unit, y),
                    ])
                    .unwrap()
                    .into(),
                }
            };
            let (a, b) = (make(kind % 3, Vec2::ZERO), make(kind / 3, at));
            let impact = cast(&a, at * unit, &b, Vec2::ZERO).map(|impact| impact.time);
            (
                distance(&a, &b).distance / unit,
                contact(&a, &b).map(|touch| (touch.depth / unit, touch.normal)),
                impact,
            )
        };
        let plain = answers(Vec2::ZERO, 1.0);
        for (origin, unit) in
            [(8e6, 1.0), (0.0, libm::ldexpf(1.0, -60)), (-1e6, libm::ldexpf(1.0, 100))]
        {
            let other = answers(Vec2::new(origin, -origin), unit);
            let is_touch = |answers: (f32, _, _)| answers.0 < 1e-9 * 1e-9;
            assert!(
                other == plain || (is_touch(other) && other.1 == plain.1),
                "{plain:?} and {other:?}"
            );
        }
    }
}

#[test]
fn a_tiny_shape_keeps_its_tolerance_beside_a_vast_wall() {
    let wall = Polygon::new([[-1e9, -1e9], [1e9, 1e9], [1e9, -1e9]]).unwrap();
    for radius in [1.0, 1e-3, 1e-9, 1e-20] {
        // Its long axis is square to the wall.
        let pebble = |gap: f32| {
            let away = Rotation::from_degrees(135.0);
            Ellipse::new(away.direction() * (radius * (1.0 + gap)), [radius, 0.5 * radius], away)
        };
        assert!(overlaps(&wall, pebble(0.0)) && overlaps(pebble(-3.0), &wall), "{radius}");
        assert!(!overlaps(&wall, pebble(1e-5)), "{radius}");
        let impact = cast(
            pebble(1.0),
            Rotation::from_degrees(-45.0).direction() * (4.0 * radius),
            &wall,
            Vec2::ZERO,
        );
        assert!((impact.unwrap().time - 0.25).abs() < 1e-5, "{radius}");
    }
    let (dot, line) =
        (Ellipse::new([1.0, 1.0], [0.0, 0.0], 0.3), Segment::new([-3.0, -3.0], [7.0, 7.0]));
    assert!(overlaps(dot, line) && !overlaps(dot.placed(Pose::at([f32::EPSILON, 0.0])), line));
}

#[test]
fn plain_cases_have_plain_answers() {
    let (rice, wall) =
        (Ellipse::new([0.0, 0.0], [4.0, 2.0], 0.0), Aabb::new([4.0, -9.0], [9.0, 9.0]));
    let measured = |a: Shape, b: Shape| {
        contact(a, b)
            .map(|touch| (touch.depth, touch.normal.to_array(), touch.point.to_array()))
            .unwrap()
    };
    let (depth, normal, [x, y]) = measured(rice.into(), wall.into());
    assert!((depth, normal, x) == (0.0, [1.0, 0.0], 4.0) && y.abs() < 1e-9);
    assert_eq!(measured(rice.into(), Circle::new([0.0, 0.0], 1.0).into()).0, 3.0);
    assert_eq!(measured(Circle::new([0.0, 0.0], 1.0).into(), rice.into()).1, [0.0, 1.0]);
    assert_eq!(distance(rice, Point::new([0.0, 5.0])).distance, 3.0);
    let impact = cast(Point::new([-12.0, 0.0]), [16.0, 0.0], rice, Vec2::ZERO).unwrap();
    assert_eq!(
        (impact.time, impact.normal, impact.point),
        (0.5, Vec2::new(1.0, 0.0), Vec2::new(-4.0, 0.0))
    );
    // It only grazes the top.
    assert!(
        (cast(Point::new([-12.0, 2.0]), [16.0, 0.0], rice, Vec2::ZERO).unwrap().time - 0.75).abs()
            < 1e-5
    );

    let quarter = Sector::new([0.0, 0.0], 5.0, Rotation::from_degrees(45.0), FRAC_PI_2);
    assert!(
        [[5.0, 0.0], [0.0, 5.0], [3.0, 4.0], [0.0, 0.0]]
            .into_iter()
            .all(|at| overlaps(quarter, Point::new(at)))
    );
    assert!(
        [[2.0, -0.001], [-0.001, 0.0], [3.0, 4.001]]
            .into_iter()
            .all(|at| !overlaps(quarter, Point::new(at)))
    );
    for degrees in (0..360).step_by(15).map(|degrees| degrees as f32) {
        let turned = quarter.placed(Pose::new(Vec2::ZERO, Rotation::from_degrees(degrees)));
        let on_corner = Circle::new(Rotation::from_degrees(degrees).direction() * 5.0, 2.0);
        assert!((contact(turned, on_corner).unwrap().depth - 2.0).abs() < 1e-5, "{degrees}");
    }
    let on_corner = Circle::new([4.0, 0.0], 4.0);
    assert_eq!(
        contact(Sector::new([0.0, 0.0], 4.0, quarter.rotation, FRAC_PI_2), on_corner)
            .unwrap()
            .depth,
        4.0
    );
    let behind = Point::new([-3.0, 0.0]);
    assert_eq!(
        [PI, 6.2, TAU, 100.0]
            .map(|spread| overlaps(Sector::new([0.0, 0.0], 5.0, 0.0, spread), behind)),
        [false, false, true, true]
    );
}

#[test]
fn a_concave_curved_shape_pushes_out_through_its_outline() {
    let push = |a: Shape, b: Shape| {
        contact(a, b).map(|touch| (touch.normal * touch.depth).to_array()).unwrap()
    };
    let is_near =
        |[x, y]: [f32; 2], wanted: [f32; 2]| (Vec2::new(x, y) - wanted.into()).length() < 1e-3;
    let spin = Sector::new([0.0, 0.0], 100.0, 0.0, 350.0_f32.to_radians());
    assert!(is_near(push(spin.into(), Circle::new([80.0, 0.0], 1.0).into()), [21.0, 0.0]));
    let laser = Beam::new((0..100).map(|x| Circle::new([x as f32, 0.0], 5.0))).unwrap();
    assert!(is_near(push(laser.into(), Aabb::new([40.0, -1.0], [60.0, 2.0]).into()), [0.0, 6.0]));
    let cup = [[0, 0], [30, 0], [30, 30], [20, 30], [20, 10], [10, 10], [10, 30], [0, 30]];
    let cup = Polygon::new(cup.map(|point| point.map(|at| at as f32))).unwrap();
    let rice = |at: [f32; 2]| Shape::from(Ellipse::new(at, [2.0, 1.0], 0.0));
    assert!(is_near(push(cup.clone().into(), rice([15.0, 9.5])), [0.0, 1.5]));
    assert!(is_near(push(cup.clone().into(), rice([15.0, 7.0])), [0.0, 4.0]));
    assert_eq!(push(cup.into(), rice([15.0, 11.0])), [0.0, 0.0]);
}

#[test]
fn a_shape_that_enters_where_it_has_no_width_is_pushed_all_the_way_out() {
    let wall = Shape::from(Aabb::new([-40.0, -120.0], [40.0, 120.0]));
    let beam = |nodes: [[f32; 3]; 3]| {
        Shape::from(Beam::new(nodes.map(|[x, y, radius]| Circle::new([x, y], radius))).unwrap())
    };
    let nearly_full =
        Sector::new([-60.0, 0.0], 1.0, Rotation::from_degrees(-90.0), TAU.next_down());
    let kite =
        Polygon::new([[1.0, 0.0], [2.0, 4.0], [-1.0, 2.0], [-2.0, 0.0], [-1.0, -2.0], [1.0, -2.0]])
            .unwrap();
    for (a, b, depth) in [
        (wall.clone(), beam([[60.0, 0.0, 3.0], [40.0, 0.0, 0.0], [20.0, 0.0, 3.0]]), 23.0),
        (wall.clone(), beam([[50.0, 0.0, 0.0], [40.0, 0.0, 0.0], [30.0, 0.0, 0.0]]), 10.0),
        (beam([[-10.0, 0.0, 0.0], [0.0, 5.0, 0.0], [10.0, 0.0, 0.0]]), wall, 50.0),
        (nearly_full.into(), Aabb::from_center([-60.0, 0.0], [100.0, 150.0]).into(), 101.0),
        (kite.into(), Ellipse::new([-2.0, 0.0], [2.0, 0.0], 0.0).into(), 1.789),
    ] {
        let touch = contact(&a, &b).unwrap();
        assert!((touch.depth - depth).abs() < 1e-3, "{a:?} and {b:?} gave {touch:?}");
    }
}

#[test]
fn sectors_with_one_tip_share_the_point_of_their_distance() {
    let wide = Sector::new([0.0, 0.0], 16.0, Rotation::from_degrees(90.0), FRAC_PI_2);
    for (eighths, spread) in
        (0..8_u8).flat_map(|eighths| [PI, 3.142_592_7, 1.0, 5.0].map(|spread| (eighths, spread)))
    {
        let small = Sector::new(
            [0.0, 0.0],
            0.25,
            Rotation::from_degrees(f32::from(eighths) * 45.0),
            spread,
        );
        let point = Circle::new(distance(wide, small).point_a, 2e-4);
        assert!(overlaps(point, wide) && overlaps(point, small), "{small:?} gave {point:?}");
    }
}

#[test]
fn a_bad_curved_shape_touches_nothing_and_is_refused_by_name() {
    let (origin, nan) = ([0.0, 0.0], f32::NAN);
    let beam = Beam::new([Circle::new(origin, 1.0), Circle::new([5.0, 0.0], 1.0)]).unwrap();
    let cases: [(Shape, &str); 8] = [
        (Ellipse::new(origin, [1.0, -1.0], 0.0).into(), "y radius is -1"),
        (Ellipse::new(origin, [nan, 1.0], 0.0).into(), "x radius is NaN"),
        (Ellipse::new(origin, [1.0, 1.0], nan).into(), "angle is NaN"),
        (Sector::new(origin, 1.0, 0.0, -0.5).into(), "spread is -0.5"),
        (Sector::new(origin, 1.0, 0.0, f32::INFINITY).into(), "spread is inf"),
        (Sector::new([nan, 0.0], 1.0, 0.0, 1.0).into(), "center x is NaN"),
        (beam.clone().with_harmless_ends(0.0, -2.0).into(), "harmless end is -2"),
        (beam.placed(Pose::at([0.0, nan])).into(), "node 0: center y is NaN"),
    ];
    let all = Aabb::new([-9.0, -9.0], [9.0, 9.0]);
    for (shape, cause) in cases {
        assert!(!overlaps(&shape, all) && contact(all, &shape).is_none(), "{shape:?}");
        assert!(cast(&shape, [1.0, 0.0], all, origin).is_none(), "{shape:?}");
        assert_eq!(distance(&shape, all).distance, f32::INFINITY);
        let error = World::new().insert(shape).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn no_number_makes_a_query_panic_or_give_nan() {
    let mut rng = seeded(75);
    let odd = [0.0, 1.0, -1.0, 1e-45, 1e-20, 3.0, 1e9, 1e20, f32::MAX, f32::MIN, f32::NAN];
    for _ in 0..20_000 {
        let mut number = || odd[rng.random_range(0..odd.len() * 4) % odd.len()];
        let mut shape = || -> Shape {
            let (at, to, [x, y, z]) =
                ([number(), number()], [number(), number()], [(); 3].map(|()| number().abs()));
            match number() {
                0.0 | 1.0 => Ellipse::new(at, [x, y], z).into(),
                -1.0 | 3.0 => Sector::new(at, x, y, z).into(),
                1e9 | 1e20 => {
                    Beam::new([Circle::new(at, x), Circle::new(to, y), Circle::new([z, z], 1.0)])
                        .unwrap_or_default()
                        .into()
                }
                1e-20 => Circle::new(at, x).into(),
                1e-45 => Polygon::new([at, to, [x, y]]).map_or(Point::new(at).into(), Shape::from),
                _ => Segment::new(at, to).into(),
            }
        };
        let (a, b, motion) = (shape(), shape(), [number(), number()]);
        let (touch, impact) = (contact(&a, &b), cast(&a, motion, &b, Vec2::ZERO));
        let case = format!("{a:?} by {motion:?} and {b:?} gave {touch:?} and {impact:?}");
        assert!(!case[case.find("gave").unwrap()..].contains("NaN"), "{case}");
        assert_eq!(
            [overlaps(&b, &a), distance(&a, &b).distance == 0.0],
            [touch.is_some(); 2],
            "{case}"
        );
    }
}

#[test]
fn the_tiniest_ellipse_at_the_far_end_of_the_range_is_measured() {
    let ball = Circle::new([0.0, 0.0], 17.0);
    for radii in [[1e-43, 0.0], [1e-43, 5e-44], [1e-44, 1e-40]] {
        let speck = Ellipse::new([-2e38, 0.0], radii, 0.0);
        assert!((distance(ball, speck).distance / 2e38 - 1.0).abs() < 1e-6);
        assert_eq!(cast(ball, [-23.0, -17.0], speck, [0.0, 0.0]), None);
    }
}
