//! `Crossfire`, against a scan for each target.

use kasuri::bullets::{Body, Bullets, Columns, Crossfire, Swept, from_fn};
use kasuri::{Circle, Pose, Shape, Vec2};
use rand::Rng;

use crate::random::{self, seeded};
use crate::scans::scanned;

/// Returns the number of hits.
#[track_caller]
fn check(
    crossfire: &mut Crossfire,
    shots: impl Bullets<Key = usize>,
    targets: &[impl Body + Clone],
) -> usize {
    let of_target = |(target, body)| {
        scanned(Clone::clone(body), 0.0, &shots)
            .0
            .into_iter()
            .map(move |(shot, time)| (shot, time, target))
    };
    let mut wanted: Vec<(usize, f32, usize)> =
        targets.iter().enumerate().flat_map(of_target).collect();
    wanted.sort_by(|p, q| p.partial_cmp(q).unwrap());
    let mut hits = Vec::new();
    let (all, firsts) = random::at_every_level(|| {
        let plain = |hits: &[kasuri::bullets::ShotHit]| {
            hits.iter().map(|hit| (hit.shot, hit.time, hit.target)).collect::<Vec<_>>()
        };
        crossfire.all_hits(&shots, targets, &mut hits);
        let all = plain(&hits);
        crossfire.first_hits(&shots, targets, &mut hits);
        (all, plain(&hits))
    });
    assert_eq!(all, wanted);
    wanted.dedup_by_key(|hit| hit.0);
    assert_eq!(firsts, wanted);
    all.len()
}

#[test]
fn all_hits_and_first_hits_equal_the_scans_at_any_size() {
    let (mut rng, mut crossfire, mut hits) = (seeded(100), Crossfire::new(), 0);
    for (shots, targets) in
        [(0, 5), (5, 0), (1, 1), (3, 200), (70, 9), (2500, 3), (2500, 30), (2500, 70), (300, 300)]
    {
        for spread in [60, 400] {
            let mut way = || {
                let (from, speed) =
                    (random::lattice_point(&mut rng, spread), [0, 5, 90][rng.random_range(0..3)]);
                let radius =
                    if rng.random_ratio(1, 20) { f32::NAN } else { rng.random_range(0..6) as f32 };
                (from, from + random::lattice_point(&mut rng, speed), radius)
            };
            let [ways, others] =
                [shots, targets].map(|count| (0..count).map(|_| way()).collect::<Vec<_>>());
            let shapes: Vec<Shape> =
                (0..targets).map(|_| random::any_shape(&mut rng, 15.0)).collect();
            let column = |number: fn(&(Vec2, Vec2, f32)) -> f32| {
                ways.iter().map(number).collect::<Vec<f32>>()
            };
            let (x, y, radius) =
                (column(|way| way.1.x), column(|way| way.1.y), column(|way| way.2));

            let columns = Columns::new(&x, &y, &radius).unwrap();
            let swept =
                from_fn(shots, |index| Swept::circle(ways[index].0, ways[index].1, ways[index].2));
            let odd = from_fn(shots * targets.min(1), |index| {
                shapes[index % targets].placed(Pose::at(ways[index].0))
            });
            let circles: Vec<_> =
                others.iter().map(|way| Circle::new(way.0, 3.0 * way.2)).collect();
            let moving: Vec<_> = others
                .iter()
                .zip(&shapes)
                .map(|(way, shape)| Swept::new(shape, way.0, way.1))
                .collect();
            hits +=
                check(&mut crossfire, columns, &circles) + check(&mut crossfire, &swept, &circles);
            if spread > 100 {
                hits +=
                    check(&mut crossfire, &swept, &moving) + check(&mut crossfire, odd, &circles);
            }
        }
    }
    assert!(hits > 10_000, "only {hits}");
}

#[test]
fn bodies_beyond_the_range_of_a_world_still_meet() {
    let mut rng = seeded(101);
    for unit in [1e-40, 1e9, 1e20, 1e37] {
        let mut circles = |count: usize| -> Vec<Circle> {
            (0..count)
                .map(|_| {
                    Circle::new(
                        random::point_within(&mut rng, 30.0) * unit,
                        rng.random::<f32>() * unit,
                    )
                })
                .collect()
        };
        assert!(check(&mut Crossfire::new(), circles(400).as_slice(), &circles(300)) > 20);
    }
}
