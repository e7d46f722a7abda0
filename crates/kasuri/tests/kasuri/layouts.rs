//! Filters, margins, owners, shape tables, iterators and approaches, against plain loops.

use std::collections::{BTreeMap, LinkedList};

use kasuri::bullets::{
    Body, Bullets, Columns, Crossfire, DynCircles, Scanned, ShapeTable, Swept, from_fn, scan,
    scan_iter, structs,
};
use kasuri::tiles::{Tile, TileMap};
use kasuri::{
    Circle, Ellipse, Mask, Pose, Rotation, Shape, Vec2, cast, distance, inspect, overlaps,
};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::random::{self, ALL_KINDS, seeded};
use crate::scans::{Found, scanned};

#[derive(Clone, Copy, Debug)]
struct Shot {
    from: Vec2,
    at: Vec2,
    radius: f32,
    angle: f32,
    kind: i32,
    owner: u8,
    is_alive: bool,
}

impl Shot {
    fn circle(&self) -> Circle {
        Circle::new(self.at, self.radius)
    }
}

/// Shots around a point, whose lengths are around those of the groups and blocks of a cull.
fn shots(rng: &mut Pcg64, round: usize, origin: Vec2, kinds: i32) -> Vec<Shot> {
    let spread = [15, 60, 300][round % 3];
    let shot = |_| {
        let at = origin + random::lattice_point(rng, 4 * spread) * 0.25;
        Shot {
            from: at + random::lattice_point(rng, [0, 3, 80][round / 3 % 3]),
            at,
            radius: rng.random_range(0..6) as f32,
            angle: rng.random_range(-1.0..1.0) * [0.0, 7.0, 7.0, 3e3, 1e9][rng.random_range(0..5)],
            kind: rng.random_range(-1..=kinds),
            owner: rng.random_range(0..12),
            is_alive: rng.random_ratio(4, 5),
        }
    };
    (0..[0, 5, 8, 13, 63, 64, 71, 500, 1100, 129, 9][round % 11]).map(shot).collect()
}

/// A round target in two rounds of three.
fn target(rng: &mut Pcg64, round: usize, origin: Vec2) -> Shape {
    random::lattice_shape(rng, if round % 3 == 2 { round / 3 % ALL_KINDS } else { 1 })
        .placed(Pose::at(origin))
}

/// The results of one exact test for each body.
fn one_by_one<B: Body + Clone>(
    target: impl Body + Clone,
    bodies: impl Iterator<Item = (f32, B)>,
) -> Found {
    let (mut found, mut own) = (Found::default(), Scanned::default());
    for (index, (margin, body)) in bodies.enumerate() {
        let mut run = || {
            scan(target.clone(), margin, std::slice::from_ref(&body), &mut own);
            (own.hits.len(), own.grazes.len())
        };
        // A time may differ by rounding, so that is taken with the filters on.
        assert_eq!(inspect::without_filters(&mut run), run(), "body {index}");
        found.0.extend(own.hits.iter().map(|hit| (index, hit.time)));
        found.1.extend(own.grazes.iter().map(|_| index));
    }
    found
}

fn iterated<B: Body>(target: impl Body, margin: f32, bodies: impl Iterator<Item = B>) -> Found {
    let mut scanned = Scanned::default();
    scan_iter(target, margin, bodies.enumerate(), &mut scanned);
    (scanned.hits.iter().map(|hit| (hit.bullet, hit.time)).collect(), scanned.grazes)
}

#[test]
fn live_bullets_in_every_layout_equal_a_loop_over_overlaps() {
    let (mut rng, mut counts) = (seeded(400), [0; 2]);
    for round in 0..200 {
        let (shots, target) =
            (shots(&mut rng, round, Vec2::ZERO, 0), target(&mut rng, round, Vec2::ZERO));
        let touches = |index: usize, margin: f32| {
            shots[index].is_alive
                && overlaps(Circle::new(shots[index].at, shots[index].radius + margin), &target)
        };
        let wanted: Found = (
            (0..shots.len())
                .filter(|&index| touches(index, 0.0))
                .map(|index| (index, 0.0))
                .collect(),
            (0..shots.len()).filter(|&index| touches(index, 9.0) && !touches(index, 0.0)).collect(),
        );
        let body = |shot: &Shot| shot.is_alive.then(|| shot.circle());
        let filtered = structs(&shots, Shot::circle).filter(|shot| shot.is_alive);
        let column = |number: fn(&Shot) -> f32| shots.iter().map(number).collect::<Vec<_>>();
        let floats = [column(|it| it.at.x), column(|it| it.at.y), column(|it| it.radius)];
        let doubles = floats
            .each_ref()
            .map(|all| all.iter().map(|&it| f64::from(it) * (1.0 + 1e-9)).collect::<Vec<_>>());
        let (boxes, is_alive): (Vec<Box<Shot>>, _) =
            (shots.iter().copied().map(Box::new).collect(), |index: usize| shots[index].is_alive);
        for found in [
            scanned(&target, 9.0, structs(&shots, body)),
            scanned(&target, 9.0, structs(&boxes, |shot| body(shot))),
            scanned(&target, 9.0, &filtered),
            scanned(&target, 9.0, DynCircles::new(&filtered)),
            scanned(
                &target,
                9.0,
                Columns::new(&floats[0], &floats[1], &floats[2]).unwrap().filter(is_alive),
            ),
            scanned(
                &target,
                9.0,
                Columns::of_f64(&doubles[0], &doubles[1], &doubles[2]).unwrap().filter(is_alive),
            ),
            iterated(&target, 9.0, shots.iter().collect::<LinkedList<_>>().into_iter().map(body)),
        ] {
            assert_eq!(found, wanted, "{target:?} in round {round}");
        }
        counts = [counts[0] + wanted.0.len(), counts[1] + wanted.1.len()];
    }
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

#[test]
fn the_shapes_of_a_table_equal_the_same_shapes_one_by_one() {
    let (mut rng, mut counts) = (seeded(401), [0; 2]);
    for round in 0..130 {
        let origin = random::lattice_point(&mut rng, 1) * [0.0, 3e4][round % 2];
        let radii = [
            [3.0, 3.0],
            [5.0, 2.5],
            [2.0, 9.0],
            [9.0, 0.0],
            [[0.0, 60.0][round / 2 % 2], 0.01],
            [-1.0, 2.0],
        ];
        let mut shapes =
            Vec::from(radii.map(|radii| Shape::from(Ellipse::new(Vec2::ZERO, radii, 0.0))));
        shapes.extend([
            Circle::new(Vec2::ZERO, 4.0).into(),
            random::shape(&mut rng, round % ALL_KINDS, 5.0),
        ]);
        let (table, other) =
            (ShapeTable::new(&shapes), ShapeTable::new(shapes.iter().rev().chain(&shapes)));
        let (shots, target) = (shots(&mut rng, round, origin, 8), target(&mut rng, round, origin));
        let local = |shot: &Shot| shapes.get(shot.kind as usize).filter(|_| shot.is_alive);
        let placed = |shot: &Shot| Some(local(shot)?.placed(Pose::new(shot.at, shot.angle)));

        let wanted = one_by_one(&target, shots.iter().map(|shot| (20.0, placed(shot))));
        let hits = (0..shots.len())
            .filter(|&index| placed(&shots[index]).is_some_and(|it| overlaps(it, &target)));
        assert!(wanted.0.iter().map(|hit| hit.0).eq(hits), "round {round}");
        let by_angle = |shot: &Shot| table.place(shot.kind, shot.at, shot.angle);
        let from_either = |shot: &Shot| match shot.owner.is_multiple_of(2) || shot.kind < 0 {
            true => table.place(shot.kind, shot.at, Rotation::from(shot.angle)),
            false => other.place(shot.kind + 8, shot.at, Rotation::from(shot.angle)),
        };
        for found in [
            scanned(&target, 20.0, structs(&shots, by_angle).filter(|shot| shot.is_alive)),
            scanned(
                &target,
                20.0,
                structs(&shots, |shot| shot.is_alive.then(|| from_either(shot))),
            ),
            iterated(&target, 20.0, shots.iter().map(|shot| shot.is_alive.then(|| by_angle(shot)))),
        ] {
            assert_eq!(found, wanted, "{target:?} in round {round}");
        }
        let ellipse =
            |shot: &Shot| Some(Ellipse::new(shot.at, *radii.get(shot.kind as usize)?, shot.angle));
        let ellipses = one_by_one(&target, shots.iter().map(|shot| (20.0, ellipse(shot))));
        assert_eq!(scanned(&target, 20.0, structs(&shots, ellipse)), ellipses, "round {round}");

        let player = Swept::circle(origin + random::lattice_point(&mut rng, 4), origin, 2.0);
        let swept =
            |shot: &Shot| Some(Swept::new(local(shot)?, shot.from, shot.at).rotation(shot.angle));
        let wanted_swept = one_by_one(player, shots.iter().map(|shot| (20.0, swept(shot))));
        let list = structs(&shots, |shot| by_angle(shot).swept_from(shot.from))
            .filter(|shot| shot.is_alive);
        assert_eq!(scanned(player, 20.0, list), wanted_swept, "round {round}");
        assert_eq!(iterated(player, 20.0, shots.iter().map(swept)), wanted_swept, "round {round}");
        counts = [counts[0] + wanted.0.len(), counts[1] + wanted.1.len()];
    }
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

#[test]
fn a_circle_beside_an_ellipse_is_decided_as_without_the_filter() {
    let (mut rng, mut hits) = (seeded(402), 0);
    for _ in 0..20_000 {
        let (size, center) =
            (random::any_scale(&mut rng, 1e-20, 1e20), random::point_within(&mut rng, 3.0));
        let radii = [size, size * random::any_scale(&mut rng, 1e-8, 1.0)];
        let ellipse = Ellipse::new(center * size, radii, rng.random_range(0.0..7.0));
        let point = (center
            + random::point_within(&mut rng, 1.0) * random::any_scale(&mut rng, 1e-3, 1e3))
            * size;
        let gap = distance(ellipse, Circle::new(point, 0.0)).distance;
        let circle = Circle::new(
            point,
            gap * (1.0 + rng.random_range(-1.0..1.0) * random::any_scale(&mut rng, 1e-7, 1.0)),
        );
        let wanted = inspect::without_filters(|| overlaps(ellipse, circle));
        let in_scan = !scanned(circle, 0.0, &[ellipse]).0.is_empty();
        assert_eq!([overlaps(circle, ellipse), in_scan], [wanted; 2], "{ellipse:?} and {circle:?}");
        hits += usize::from(wanted);
    }
    assert!((5000..18_000).contains(&hits), "{hits}");
}

#[test]
fn each_bullet_grazes_by_its_own_margin() {
    let (mut rng, mut grazes) = (seeded(403), 0);
    for round in 0..100 {
        let (shots, target) =
            (shots(&mut rng, round, Vec2::ZERO, 5), target(&mut rng, round, Vec2::ZERO));
        let own = |shot: &Shot| {
            [f32::NAN, -9.0, -3.0, 0.0, 4.5, 70.0, f32::INFINITY][(shot.kind + 1) as usize]
        };
        let body = |shot: &Shot| Swept::circle(shot.from, shot.at, shot.radius);
        let wanted = one_by_one(
            &target,
            shots.iter().map(|it| (5.0 + own(it), it.is_alive.then(|| body(it)))),
        );
        assert_eq!(
            scanned(&target, 5.0, structs(&shots, body).margins(own).filter(|it| it.is_alive)),
            wanted
        );
        assert_eq!(
            scanned(&target, 5.0, structs(&shots, body).filter(|it| it.is_alive).margins(own)),
            wanted
        );
        grazes += wanted.1.len();
    }
    assert!(grazes > 1000, "{grazes}");
}

#[test]
fn an_owner_is_reported_once_with_its_earliest_hit() {
    let (mut rng, mut merged) = (seeded(404), 0);
    let mut map = TileMap::new([8.0; 2]).unwrap();
    (-4..4).for_each(|x| map.set([x, x % 3], Tile::WALL).unwrap());
    for round in 0..90 {
        let (shots, target) =
            (shots(&mut rng, round, Vec2::ZERO, 0), target(&mut rng, round, Vec2::ZERO));
        let list = structs(&shots, |shot| Swept::circle(shot.from, shot.at, shot.radius));
        let owned = (&list).owners(|shot| usize::from(shot.owner));
        let earliest = |hits: &mut dyn Iterator<Item = (usize, f32)>| {
            let mut times = BTreeMap::new();
            for (index, time) in hits {
                let known: &mut f32 = times.entry(usize::from(shots[index].owner)).or_insert(time);
                *known = known.min(time);
            }
            times
        };
        let (hits, grazes) = scanned(&target, 9.0, &list);
        let times = earliest(&mut hits.iter().copied());
        let grazers = earliest(&mut grazes.iter().map(|&index| (index, 0.0)));
        let wanted = (
            Vec::from_iter(times.clone()),
            grazers.into_keys().filter(|it| !times.contains_key(it)).collect(),
        );
        assert_eq!(scanned(&target, 9.0, &owned), wanted);
        merged += hits.len() - times.len();

        let (mut crossfire, mut found, targets) =
            (Crossfire::new(), Vec::new(), &[&target, &target]);
        crossfire.all_hits(&owned, from_fn(2, |index| targets[index]).owners(|_| 7), &mut found);
        assert!(
            found
                .iter()
                .map(|hit| (hit.shot, hit.time, hit.target))
                .eq(wanted.0.iter().map(|it| (it.0, it.1, 7)))
        );
        crossfire.first_hits(
            &owned,
            from_fn(2, |index| targets[index]).owners(|index| 9 - index),
            &mut found,
        );
        assert!(
            found
                .iter()
                .map(|hit| (hit.shot, hit.time, hit.target))
                .eq(wanted.0.iter().map(|it| (it.0, it.1, 8)))
        );

        let (mut each, mut once) = (Vec::new(), Vec::new());
        map.scan(&list, Mask::ALL, &mut each);
        map.scan(&owned, Mask::ALL, &mut once);
        assert!(
            once.iter()
                .map(|(owner, hit)| (*owner, hit.time))
                .eq(earliest(&mut each.iter().map(|it| (it.0, it.1.time))))
        );
    }
    assert!(merged > 200, "{merged}");
}

#[test]
fn a_graze_is_measured_where_it_is_closest() {
    let (mut rng, mut scanned, mut on_the_way) = (seeded(405), Scanned::with_approaches(), 0);
    for round in 0..40 {
        let (mut shots, target) =
            (shots(&mut rng, round, Vec2::ZERO, 0), target(&mut rng, round, Vec2::ZERO));
        let shape = random::lattice_shape(&mut rng, [1, round % ALL_KINDS][round % 2]);
        shots.truncate(60);
        scan(
            &target,
            25.0,
            structs(&shots, |shot| Swept::new(&shape, shot.from, shot.at)),
            &mut scanned,
        );
        assert!(scanned.approaches.iter().map(|it| &it.bullet).eq(&scanned.grazes));
        for approach in &scanned.approaches {
            let Shot { from, at, .. } = shots[approach.bullet];
            let body = |time: f32| shape.placed(Pose::at(from + (at - from) * time));
            let case = format!("{approach:?} of {shape:?} from {from:?} to {at:?} and {target:?}");
            let gap = |time: f32| distance(body(time), &target).distance;
            let off =
                |point: Vec2, shape: &Shape| distance(Circle::new(point, 0.0), shape).distance;
            assert!(
                (0..=40_u8).all(|step| gap(f32::from(step) / 40.0) > approach.distance - 2e-3),
                "{case}"
            );
            let errors = [
                gap(approach.time) - approach.distance,
                (approach.point - approach.target_point).length() - approach.distance,
                off(approach.point, &body(approach.time)),
                off(approach.target_point, &target),
            ];
            assert!(errors.iter().all(|error| error.abs() < 2e-3), "{errors:?}: {case}");
            on_the_way += usize::from(approach.time > 0.0 && approach.time < 1.0);
        }
    }
    assert!(on_the_way > 20, "{on_the_way}");
}

#[test]
fn long_shots_hit_what_a_cast_hits_first() {
    let (mut rng, mut crossfire, mut hits, mut total) =
        (seeded(406), Crossfire::new(), Vec::new(), 0);
    for count in [1, 100, 128, 129, 2000] {
        let targets: Vec<_> =
            (0..count).map(|_| Circle::new(random::lattice_point(&mut rng, 500), 6.0)).collect();
        let mut path = || {
            [500, [9, 900][rng.random_range(0..2)]]
                .map(|reach| random::lattice_point(&mut rng, reach))
        };
        let paths: Vec<_> = (0..200).map(|_| path()).collect();
        let first = |(shot, &[from, motion]): (usize, &[Vec2; 2])| {
            let time = |target: usize| {
                Some((
                    cast(Circle::new(from, 1.0), motion, targets[target], Vec2::ZERO)?.time,
                    target,
                ))
            };
            (0..count).filter_map(time).min_by(|p, q| p.0.total_cmp(&q.0)).map(|hit| (shot, hit))
        };
        let found = random::at_every_level(|| {
            crossfire.first_hits(
                structs(&paths, |&[from, by]| Swept::circle(from, from + by, 1.0)),
                &targets,
                &mut hits,
            );
            hits.iter().map(|hit| (hit.shot, (hit.time, hit.target))).collect::<Vec<_>>()
        });
        assert_eq!(found, Vec::from_iter(paths.iter().enumerate().filter_map(first)));
        total += found.len();
    }
    assert!(total > 100, "{total}");
}
