//! `scan`, against a loop over `overlaps` or `cast`, and its grazes against rationals.

use kasuri::bullets::{Body, Bullets, Columns, Scanned, Swept, from_fn, scan, shaped, structs};
use kasuri::{
    Aabb, Beam, Capsule, Circle, Ellipse, Obb, Point, Pose, Rotation, Shape, Vec2, cast, distance,
    overlaps,
};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::random::{self, ALL_KINDS, seeded};
use crate::reference::{Exact, Figure};

/// Around the lengths of vectors, blocks and runs.
const LENGTHS: [usize; 12] = [0, 1, 3, 7, 15, 17, 63, 64, 65, 130, 257, 1100];

/// The hits with their times, and the grazes.
pub type Found = (Vec<(usize, f32)>, Vec<usize>);

#[track_caller]
pub fn scanned(
    target: impl Body + Clone,
    margin: f32,
    bullets: impl Bullets<Key = usize>,
) -> Found {
    let mut scanned = Scanned::default();
    random::at_every_level(|| {
        scan(target.clone(), margin, &bullets, &mut scanned);
        (scanned.hits.iter().map(|hit| (hit.bullet, hit.time)).collect(), scanned.grazes.clone())
    })
}

/// How a scene's numbers are drawn. They all lie on a lattice, so that sums of two are exact.
#[derive(Clone, Copy, Debug)]
struct Lattice {
    origin: Vec2,
    unit: f32,
    /// Points between whole units. With one, shapes touch exactly all the time.
    fineness: i32,
}

impl Lattice {
    fn draw(rng: &mut Pcg64) -> Self {
        let unit = libm::ldexpf(1.0, [0, 0, 0, -70, -140, 20, 62, 110][rng.random_range(0..8)]);
        let origin = random::lattice_point(rng, 1) * [0.0, 3e4][rng.random_range(0..2)] * unit;
        Self { origin, unit, fineness: [1, 64][rng.random_range(0..2)] }
    }

    fn step(&self, rng: &mut Pcg64, reach: i32) -> Vec2 {
        random::lattice_point(rng, reach * self.fineness) * (self.unit / self.fineness as f32)
    }

    fn size(&self, rng: &mut Pcg64, max: i32) -> f32 {
        self.step(rng, max).x.abs()
    }

    fn shape(&self, rng: &mut Pcg64, kind: usize, size: f32) -> Shape {
        if self.unit == 1.0 && self.fineness == 1 {
            random::lattice_shape(rng, kind)
        } else {
            random::shape(rng, kind, size * self.unit.max(1e-30))
        }
    }

    /// Columns of x, y, radius and the previous x and y. One bullet in ten has a bad number.
    fn columns(&self, rng: &mut Pcg64, len: usize) -> [Vec<f32>; 5] {
        let mut columns = [const { Vec::new() }; 5];
        for _ in 0..len {
            let (at, speed) =
                (self.origin + self.step(rng, 20), [0, 2, 60][rng.random_range(0..3)]);
            let from = at + self.step(rng, speed);
            let mut numbers = [at.x, at.y, self.size(rng, 3), from.x, from.y];
            if rng.random_ratio(1, 10) {
                let bad = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY][rng.random_range(0..3)];
                numbers[rng.random_range(0..5)] = bad;
            } else if rng.random_ratio(1, 30) {
                numbers[2] = -self.unit;
            }
            columns.iter_mut().zip(numbers).for_each(|(column, number)| column.push(number));
        }
        columns
    }
}

/// A bullet grazes if it misses, and would hit with the margin added to its radius.
fn looped(
    circles: impl Iterator<Item = Circle> + Clone,
    margin: f32,
    time: impl Fn(usize, Circle) -> Option<f32>,
) -> Found {
    let grazes = |&(index, circle): &(usize, Circle)| {
        let grown = Circle { radius: circle.radius + margin, ..circle };
        circle.radius >= 0.0 && time(index, circle).is_none() && time(index, grown).is_some()
    };
    let hits = circles
        .clone()
        .enumerate()
        .filter_map(|(index, circle)| Some((index, time(index, circle)?)));
    (hits.collect(), circles.enumerate().filter(grazes).map(|(index, _)| index).collect())
}

#[test]
fn round_bullets_in_every_layout_equal_a_loop_over_overlaps() {
    let mut rng = seeded(90);
    let mut counts = [0; 2];
    for (round, len) in (0..ALL_KINDS * 6).flat_map(|round| LENGTHS.map(|len| (round, len))) {
        let lattice = Lattice::draw(&mut rng);
        let target =
            lattice.shape(&mut rng, round % ALL_KINDS, 10.0).placed(Pose::at(lattice.origin));
        let (margin, skipped) = (lattice.size(&mut rng, 5), rng.random_range(0..16));
        let columns = lattice.columns(&mut rng, skipped + len);
        let [x, y, radius, ..] = columns.each_ref().map(|column| &column[skipped..]);
        let circle = |index: usize| Circle::new([x[index], y[index]], radius[index]);
        let circles: Vec<Circle> = (0..len).map(circle).collect();
        let time = |_, circle| overlaps(circle, &target).then_some(0.0);

        let wanted = looped(circles.iter().copied(), margin, time);
        let case = format!("{target:?} with {margin} on {lattice:?}");
        assert_eq!(scanned(&target, margin, Columns::new(x, y, radius).unwrap()), wanted, "{case}");
        assert_eq!(scanned(&target, margin, structs(&circles, |circle| *circle)), wanted, "{case}");
        assert_eq!(scanned(&target, margin, from_fn(len, circle)), wanted, "{case}");
        assert_eq!(scanned(&target, margin, &circles), wanted, "{case}");
        counts = [counts[0] + wanted.0.len(), counts[1] + wanted.1.len()];

        let alike = circles.iter().map(|circle| Circle::new(circle.center, lattice.unit));
        assert_eq!(
            scanned(&target, margin, Columns::with_radius(x, y, lattice.unit).unwrap()),
            looped(alike, margin, time),
            "{case}"
        );
    }
    assert!(counts.iter().all(|&count| count > 3000), "{counts:?}");
}

#[test]
fn long_lists_give_the_results_of_columns_in_the_same_order() {
    let (mut rng, mut counts) = (seeded(96), [0; 2]);
    for (kind, len) in [4095, 4096, 4099, 4167, 5119, 9000].into_iter().enumerate() {
        let lattice = Lattice::draw(&mut rng);
        let [x, y, radius, ..] = lattice.columns(&mut rng, len);
        let columns = Columns::new(&x, &y, &radius).unwrap();
        let circles = from_fn(len, |index| Circle::new([x[index], y[index]], radius[index]));
        let near = lattice.shape(&mut rng, kind, 10.0).placed(Pose::at(lattice.origin));
        let everywhere = Shape::from(near.bounds().grown(1e4 * lattice.unit));
        for target in [near, everywhere] {
            let (mut wanted, mut found) = (Scanned::with_approaches(), Scanned::with_approaches());
            scan(&target, 5.0 * lattice.unit, columns, &mut wanted);
            scan(&target, 5.0 * lattice.unit, &circles, &mut found);
            counts = [counts[0] + wanted.hits.len(), counts[1] + wanted.grazes.len()];
            assert_eq!(found, wanted, "{len} against {target:?}");
        }
    }
    assert!(counts[0] > 10_000 && counts[1] > 10, "{counts:?}");
}

#[test]
fn swept_round_bullets_equal_a_loop_over_cast() {
    let mut rng = seeded(91);
    let (mut later_hits, mut grazes) = (0, 0);
    for (round, len) in (0..ALL_KINDS * 4).flat_map(|round| LENGTHS.map(|len| (round, len))) {
        let lattice = Lattice::draw(&mut rng);
        let (shape, margin) =
            (lattice.shape(&mut rng, round % ALL_KINDS, 10.0), lattice.size(&mut rng, 5));
        // A round target follows its placed centre, so that must be on the lattice too.
        let shape = match shape {
            Shape::Point(_) => Point::new(Vec2::ZERO).into(),
            Shape::Circle(circle) => Circle::new(lattice.step(&mut rng, 3), circle.radius).into(),
            other => other,
        };
        let (from, to) = (
            lattice.origin,
            lattice.origin + lattice.step(&mut rng, [0, 2, 30, 2][round / ALL_KINDS]),
        );
        let (start, end) = (shape.placed(Pose::at(from)), shape.placed(Pose::at(to)));
        let motion = to - from;
        let [x, y, radius, from_x, from_y] = &lattice.columns(&mut rng, len);
        let way =
            |index: usize| (Vec2::new(from_x[index], from_y[index]), Vec2::new(x[index], y[index]));
        let time = |index: usize, circle: Circle| {
            let (from, to) = way(index);
            let impact = cast(Circle::new(from, circle.radius), to - from, &start, motion);
            impact
                .map(|impact| impact.time)
                .or((from.length() < f32::INFINITY && overlaps(circle, &end)).then_some(1.0))
        };
        let circles = (0..len).map(|index| Circle::new(way(index).1, radius[index]));

        let (wanted, target) =
            (looped(circles.clone(), margin, time), Swept::new(&shape, from, to));
        let (columns, case) = (
            Columns::new(x, y, radius).unwrap(),
            format!("{target:?} with {margin} on {lattice:?}"),
        );
        assert_eq!(
            scanned(target, margin, columns.swept_from(from_x, from_y).unwrap()),
            wanted,
            "{case}"
        );
        let bodies = from_fn(len, |index| Swept::circle(way(index).0, way(index).1, radius[index]));
        assert_eq!(scanned(target, margin, bodies), wanted, "{case}");
        later_hits += wanted.0.iter().filter(|hit| hit.1 > 0.0).count();
        grazes += wanted.1.len();

        let at_rest = |_, circle| {
            cast(circle, Vec2::ZERO, &start, motion)
                .map(|impact| impact.time)
                .or(overlaps(circle, &end).then_some(1.0))
        };
        assert_eq!(scanned(target, margin, columns), looped(circles, margin, at_rest), "{case}");
    }
    assert!(later_hits > 1500 && grazes > 1500, "{later_hits} and {grazes}");
}

#[test]
fn bullets_of_every_shape_equal_a_loop_and_graze_by_their_distance() {
    let mut rng = seeded(92);
    let mut counts = [0; 2];
    for round in 0..ALL_KINDS * 12 {
        let lattice = Lattice::draw(&mut rng);
        let target =
            lattice.shape(&mut rng, round % ALL_KINDS, 10.0).placed(Pose::at(lattice.origin));
        let margin = lattice.size(&mut rng, 5);
        let [x, y, _, from_x, from_y] = &lattice.columns(&mut rng, 150);
        let shapes: Vec<Shape> =
            (0..150).map(|index| lattice.shape(&mut rng, index % ALL_KINDS, 4.0)).collect();
        let turn = Rotation::from_degrees(rng.random_range(0..12) as f32 * 30.0);
        let way =
            |index: usize| (Vec2::new(from_x[index], from_y[index]), Vec2::new(x[index], y[index]));
        let placed: Vec<Shape> =
            (0..150).map(|index| shapes[index].placed(Pose::new(way(index).1, turn))).collect();

        let (hits, grazes) = scanned(&target, margin, structs(&placed, |shape| shape));
        for (index, bullet) in placed.iter().enumerate() {
            let (gap, case) = (
                distance(bullet, &target).distance,
                format!("{bullet:?} and {target:?} with {margin}"),
            );
            assert_eq!(hits.contains(&(index, 0.0)), overlaps(bullet, &target), "{case}");
            let is_clear = gap == 0.0 || (gap - margin).abs() > 1e-3 * lattice.unit.max(1e-30);
            assert!(!is_clear || grazes.contains(&index) == (gap > 0.0 && gap < margin), "{case}");
        }
        counts = [counts[0] + hits.len(), counts[1] + grazes.len()];

        // Circles and points follow their placed centres, which have a test of their own.
        let is_swept =
            |index: usize| index % ALL_KINDS > 1 && way(index).0.length() < f32::INFINITY;
        let time = |index: usize| {
            let (from, to) = way(index);
            let impact =
                cast(shapes[index].placed(Pose::new(from, turn)), to - from, &target, Vec2::ZERO);
            Some((
                index,
                impact
                    .map(|impact| impact.time)
                    .or(overlaps(&placed[index], &target).then_some(1.0))?,
            ))
        };
        let swept = |index: usize| {
            is_swept(index)
                .then(|| Swept::new(&shapes[index], way(index).0, way(index).1).rotation(turn))
        };
        let wanted: Vec<_> = (0..150).filter(|&index| is_swept(index)).filter_map(time).collect();
        assert_eq!(scanned(&target, margin, from_fn(150, swept)).0, wanted, "{target:?}");
    }
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

#[test]
fn shaped_bullets_equal_the_same_as_structs_and_only_the_near_are_made() {
    let mut rng = seeded(93);
    let (len, player) = (5000, Circle::new([500.0, 500.0], 2.0));
    let [x, y, angle] =
        [(); 3].map(|()| (0..len).map(|_| rng.random_range(0.0..1000.0)).collect::<Vec<f32>>());
    let kinds: [fn(Pose) -> Shape; 3] = [
        |pose| Ellipse::new(pose.position, [25.0, 6.0], pose.rotation).into(),
        |pose| Obb::new(pose.position, [24.0, 7.0], pose.rotation).into(),
        |pose| Capsule::new([-22.0, 0.0], [22.0, 0.0], 3.0).placed(pose).into(),
    ];
    for kind in kinds {
        let bullet = |index: usize| kind(Pose::new([x[index], y[index]], angle[index]));
        let near_bullet = |index: usize| {
            assert!((Vec2::new(x[index], y[index]) - player.center).length() < 68.0);
            bullet(index)
        };
        let found =
            scanned(player, 40.0, shaped(Columns::with_radius(&x, &y, 25.0).unwrap(), near_bullet));
        assert_eq!(found, scanned(player, 40.0, from_fn(len, bullet)));
        assert!(found.1.len() > 20);
    }
}

#[test]
fn a_graze_turns_to_a_miss_exactly_at_the_margin() {
    let mut rng = seeded(94);
    for (kinds, round) in
        random::every_pair_of_kinds().flat_map(|kinds| (0..16).map(move |round| (kinds, round)))
    {
        let (target, bullet) =
            (random::shape(&mut rng, kinds.0, 5.0), random::shape(&mut rng, kinds.1, 5.0));
        let (from, to) = (
            random::lattice_point(&mut rng, 9) + Vec2::new(-30.0, 25.0),
            random::lattice_point(&mut rng, 9) + Vec2::new(30.0, 25.0),
        );
        let (to, bullet) = (if round % 2 == 0 { from } else { to }, bullet.placed(Pose::at(from)));
        let grazes = |margin: f32| {
            // The target goes the other way, so that the bullet stays as it is placed.
            let mut scanned = Scanned::default();
            scan(Swept::new(&target, Vec2::ZERO, from - to), margin, &[&bullet], &mut scanned);
            scanned.grazes.len() + scanned.hits.len() == 1
        };
        let (mut short, mut long) = (0.0, 100.0);
        for _ in 0..40 {
            let middle = f32::midpoint(short, long);
            *(if grazes(middle) { &mut long } else { &mut short }) = middle;
        }
        let truth = |margin: f32| {
            let (grown, end) =
                (Figure::of(&bullet).grown(margin), target.placed(Pose::at(from - to)));
            let path = match (&target, &end) {
                (Shape::Point(from), Shape::Point(to)) => {
                    Exact::of(to.at).minus(&Exact::of(from.at))
                }
                (Shape::Circle(from), Shape::Circle(to)) => {
                    Exact::of(to.center).minus(&Exact::of(from.center))
                }
                _ => Exact::of(from - to),
            };
            Figure::of(&target).touches_moving(&path, &grown) || grown.touches(&Figure::of(&end))
        };
        assert!(
            truth(long) && (short == 0.0 || !truth(short)),
            "{target:?} and {bullet:?} at {long}"
        );
    }
}

#[test]
fn a_long_beam_finds_the_same_as_a_loop_on_a_full_screen() {
    let mut rng = seeded(95);
    let [x, y] = [(); 2]
        .map(|()| (0..12_000).map(|_| rng.random_range(0..1000) as f32).collect::<Vec<f32>>());
    let node = |index: u8| {
        let at =
            Rotation::from_degrees(f32::from(index) * 7.0).direction() * (f32::from(index) * 5.0);
        Circle::new(at + Vec2::new(500.0, 500.0), f32::from(index % 9))
    };
    let circles = x.iter().zip(&y).map(|(&x, &y)| Circle::new([x, y], 2.0));
    for (harmless, by) in [
        (0.0, Vec2::ZERO),
        (90.0, Vec2::ZERO),
        (0.0, Vec2::new(40.0, -9.0)),
        (90.0, Vec2::new(-3.0, 50.0)),
    ] {
        let spiral = Beam::new((0..100).map(node)).unwrap().with_harmless_ends(harmless, harmless);
        let wanted = looped(circles.clone(), 4.0, |_, circle| {
            Some(cast(circle, Vec2::ZERO, &spiral, by)?.time)
        });
        let found = scanned(
            Swept::new(&spiral, Vec2::ZERO, by),
            4.0,
            Columns::with_radius(&x, &y, 2.0).unwrap(),
        );
        assert!(found == wanted && wanted.1.len() > 100);
    }
}

#[test]
fn odd_margins_and_targets_have_plain_answers() {
    let bullets = [0.0, 5.0, 1e30].map(|x| Circle::new([x, 0.0], 1.0));
    let (player, hit) = (Point::new([0.0, 0.0]), vec![(0, 0.0)]);
    for margin in [0.0, -3.0, f32::NAN] {
        assert_eq!(scanned(player, margin, &bullets), (hit.clone(), vec![]));
    }
    assert_eq!(scanned(player, 4.0, &bullets), (hit.clone(), vec![1]));
    assert_eq!(scanned(player, 4.0_f32.next_down(), &bullets), (hit.clone(), vec![]));
    assert_eq!(scanned(player, f32::INFINITY, &bullets), (hit, vec![1, 2]));

    let (swept, nothing) = ([Swept::circle([9.0, 0.0], [-7.0, 0.0], 1.0)], Found::default());
    assert_eq!(scanned(player, 0.0, structs(&swept, |bullet| bullet)).0, [(0, 0.5)]);
    assert_eq!(scanned(None::<Circle>, 9.0, &bullets), nothing);
    assert_eq!(scanned(Circle::new([0.0, 0.0], -1.0), 9.0, &bullets), nothing);
    assert_eq!(scanned(Aabb::new([1.0, 0.0], [0.0, 0.0]), 9.0, &bullets), nothing);
    assert_eq!(scanned(Swept::circle([f32::NAN, 0.0], [0.0, 0.0], 1.0), 9.0, &bullets), nothing);
}

#[test]
fn no_rounding_of_the_motion_carries_a_bullet_past_the_player() {
    // The motion from one to the other overflows `f32`.
    let bullet = [Swept::circle([-1e9, 0.0], [0.25, 0.0], 0.0)];
    assert_eq!(scanned(Point::new([0.25, 0.0]), 0.0, &bullet).0, [(0, 1.0)]);
    assert_eq!(scanned(Point::new([0.5, 0.0]), 0.25, &bullet), (vec![], vec![0]));
}

#[test]
fn columns_of_unequal_length_are_an_error() {
    let (two, three) = ([0.0; 2], [0.0; 3]);
    let good = Columns::new(&two, &two, &two).unwrap();
    for bad in [
        Columns::new(&two, &three, &two),
        Columns::new(&two, &two, &three),
        Columns::with_radius(&two, &three, 1.0),
        good.swept_from(&three, &two),
        good.swept_from(&two, &three),
    ] {
        assert_eq!(bad.unwrap_err().to_string(), "the slices differ in length: 2 and 3");
    }
}
