//! `cast`, against rationals.

use kasuri::{Aabb, Circle, Impact, Point, Pose, Segment, Shape, Vec2, cast, contact, overlaps};
use rand::Rng;

use crate::random::{self, every_pair_of_kinds, seeded};
use crate::reference::{self, Exact, Figure, lies_on};

#[track_caller]
fn check(a: &Shape, motion_a: Vec2, b: &Shape, motion_b: Vec2) -> Option<Impact> {
    let (exact_a, exact_b) = (Figure::of(a), Figure::of(b));
    let motion = Exact::of(motion_a).minus(&Exact::of(motion_b));
    let (impact, mirrored) =
        (random::at_every_level(|| cast(a, motion_a, b, motion_b)), cast(b, motion_b, a, motion_a));
    let case =
        format!("{a:?} by {motion_a:?} and {b:?} by {motion_b:?} gave {impact:?} and {mirrored:?}");
    let hit = exact_a.touches_moving(&motion, &exact_b);
    assert_eq!([impact.is_some(), mirrored.is_some()], [hit; 2], "{case}");
    let (impact, mirrored) = impact.zip(mirrored)?;
    assert_eq!(impact.time == 0.0, overlaps(a, b), "{case}");
    if let Some(touch) = contact(a, b) {
        assert_eq!((impact.normal, impact.point), (touch.normal, touch.point), "{case}");
        return Some(impact);
    }

    let (extent, travel) = (reference::extent(a, b), f64::from((motion_a - motion_b).length()));
    let (time, late) = (f64::from(impact.time), 1e-4 * extent / travel + 1e-6);
    let hits_by = |time: f64| exact_a.touches_moving(&motion.times(time.clamp(0.0, 1.0)), &exact_b);
    // A shortened motion is rounded, which can turn a graze into a miss.
    let gap_then = exact_a.moved(&motion.times(time)).distance(&exact_b);
    assert!(time <= 1.0 && !hits_by(time - late) && gap_then <= 1e-5 * extent, "{case}");
    assert!((impact.time - mirrored.time).abs() <= 1e-6, "{case}");
    assert!((impact.normal.length() - 1.0).abs() < 1e-6, "{case}");
    assert!(f64::from(impact.normal.dot(motion_a - motion_b)) >= -1e-6 * travel, "{case}");
    assert!((impact.normal + mirrored.normal).length() < 1e-4, "{case}");
    for (figure, motion) in [(exact_a, motion_a), (exact_b, motion_b)] {
        let slack = 1e-5 * extent + 1e-6 * time * f64::from(motion.length());
        assert!(
            lies_on(impact.point, &figure.moved(&Exact::of(motion).times(time)), slack),
            "{case}"
        );
    }
    Some(impact)
}

#[test]
fn casts_on_a_lattice_agree_with_rationals() {
    let mut rng = seeded(60);
    for (a, b) in every_pair_of_kinds() {
        let mut later_hits = 0;
        for round in 0..150 {
            let (start, motion_b) = (
                random::lattice_point(&mut rng, 6),
                random::lattice_point(&mut rng, round % 2 * 3),
            );
            let (shape_a, shape_b) = (
                random::lattice_shape(&mut rng, a).placed(Pose::at(start)),
                random::lattice_shape(&mut rng, b),
            );
            let aim = reference::outline(&shape_b).0[0] - reference::outline(&shape_a).0[0];
            let motion =
                aim * rng.random_range(1..3) as f32 + random::lattice_point(&mut rng, 1) + motion_b;
            later_hits += usize::from(
                check(&shape_a, motion, &shape_b, motion_b).is_some_and(|impact| impact.time > 0.0),
            );
        }
        assert!(later_hits > 3, "kinds {a} and {b} hit only {later_hits} times");
    }
}

#[test]
fn a_cast_that_grazes_hits_and_one_a_float_step_away_does_not() {
    let mut rng = seeded(61);
    let mut borders = 0;
    for kinds in every_pair_of_kinds() {
        for round in 0..24 {
            let (a, b, size) = random::couple(&mut rng, kinds, 4.0);
            let aim = b.bounds().center() - a.bounds().center();
            let motion_b = random::point_within(&mut rng, size * (round % 3) as f32);
            // Even rounds look for the last motion that grazes, and odd ones for the shortest.
            let length = if round % 2 == 0 { random::any_scale(&mut rng, 1.5, 1e6) } else { 1.0 };
            let aside = if round % 2 == 0 { Vec2::new(-aim.y, aim.x) * 4.0 } else { -aim };
            let (mut hit, mut miss) = (aim * length + motion_b, (aim + aside) * length + motion_b);
            if check(&a, hit, &b, motion_b).is_none() || check(&a, miss, &b, motion_b).is_some() {
                continue;
            }
            for _ in 0..60 {
                let middle = hit * 0.5 + miss * 0.5;
                *(if cast(&a, middle, &b, motion_b).is_some() { &mut hit } else { &mut miss }) =
                    middle;
            }
            assert!(
                check(&a, hit, &b, motion_b).is_some() && check(&a, miss, &b, motion_b).is_none()
            );
            borders += 1;
        }
    }
    assert!(borders > 200, "only {borders} borders were found");
}

#[test]
fn the_normal_is_that_of_the_shapes_as_they_then_touch() {
    let (mut rng, mut polygons) = (seeded(62), 0);
    for kinds in every_pair_of_kinds() {
        for _ in 0..40 {
            let (a, b, size) = random::couple(&mut rng, kinds, 3.0);
            let motion = (b.bounds().center() - a.bounds().center()) * 1.5;
            let Some(impact) = check(&a, motion, &b, Vec2::ZERO).filter(|impact| impact.time > 0.0)
            else {
                continue;
            };
            // Backing off along the true normal opens a gap of just that length.
            let (back, slack) = (1e-3 * f64::from(size), 1e-6 * reference::extent(&a, &b));
            let shift = Exact::of(motion)
                .times(impact.time.into())
                .minus(&Exact::of(impact.normal).times(back));
            let gap = Figure::of(&a).moved(&shift).distance(&Figure::of(&b));
            let is_convex = reference::is_convex(&a) && reference::is_convex(&b);
            polygons += usize::from(is_convex && kinds.1 == 6);
            assert!(
                !is_convex || (gap - back).abs() <= 2.0 * slack,
                "{a:?} by {motion:?} and {b:?} gave {impact:?}"
            );
        }
    }
    assert!(polygons > 10, "only {polygons} convex polygons");
}

#[test]
fn motion_along_a_face_or_into_a_corner_has_the_stated_normal() {
    let normal = |a: Shape, motion: [f32; 2], b: Shape| {
        cast(a, motion, b, Vec2::ZERO).unwrap().normal.to_array()
    };
    let (tile, point) = (Aabb::new([0.0, 0.0], [4.0, 4.0]), Point::new([-2.0, 0.0]));
    assert_eq!(
        normal(point.into(), [9.0, 0.0], Segment::new([0.0, 0.0], [4.0, 0.0]).into()),
        [1.0, 0.0]
    );
    assert_eq!(normal(point.into(), [9.0, 0.0], tile.into()), [1.0, 0.0]);
    assert_eq!(normal(Circle::new([-5.0, -1.0], 1.0).into(), [9.0, 0.0], tile.into()), [0.0, 1.0]);
    assert_eq!(
        normal(Aabb::new([-3.0, -4.0], [-1.0, -2.0]).into(), [2.0, 4.0], tile.into()),
        [0.0, 1.0]
    );
}

#[test]
fn a_motion_that_is_not_finite_hits_nothing_and_equal_motions_are_none() {
    let (ball, other) = (Circle::new([0.0, 0.0], 1.0), Circle::new([2.5, 0.0], 1.0));
    for bad in [f32::NAN, f32::INFINITY] {
        assert_eq!(
            [cast(ball, [bad, 0.0], ball, Vec2::ZERO), cast(ball, Vec2::ZERO, other, [-bad, 0.0])],
            [None; 2]
        );
    }
    assert_eq!(cast(ball, [1e30, 5.0], other, [1e30, 5.0]), None);
    assert!(
        cast(ball, [f32::MAX, 0.0], other, [f32::MIN, 0.0]).is_some_and(|impact| impact.time > 0.0)
    );
}

#[test]
fn boxes_that_start_in_each_other_have_the_very_point_of_their_contact() {
    let a = Aabb::new([-9.613518, -9.90007], [-4.883746, 6.4318686]);
    let b = Aabb::new([-16.322018, -3.2667518], [0.9148493, 2.7706027]);
    let impact = cast(a, [-0.7, 2.2], b, Vec2::ZERO).unwrap();
    assert_eq!((impact.time, impact.point), (0.0, contact(a, b).unwrap().point));
}
