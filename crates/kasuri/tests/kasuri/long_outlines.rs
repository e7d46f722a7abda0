//! Polygons and beams with an edge BVH, against the same queries on each of their edges.

use kasuri::tiles::{Tile, TileMap};
use kasuri::{
    Beam, Circle, Mover, Point, Polygon, Pose, Rotation, Segment, Shape, Vec2, cast, contact,
    distance, overlaps, penetrates,
};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::random::{self, seeded};
use crate::walks::{BODIES, body};

/// The points of an island around the origin. It is convex if it is not rough.
fn coast(rng: &mut Pcg64, roughness: f32) -> Vec<Vec2> {
    let (count, sign) = (rng.random_range(65..700_u16), if rng.random() { 360.0 } else { -360.0 });
    let point = |index: u16| {
        let radius =
            200.0 + roughness * (rng.random::<f32>() + 4.0 * libm::sinf(f32::from(index) * 0.1));
        Rotation::from_degrees(sign * f32::from(index) / f32::from(count)).direction() * radius
    };
    (0..count).map(point).collect()
}

/// The even-odd rule.
fn holds(ring: &[Vec2], point: Vec2) -> bool {
    let crosses = |(a, b): (&Vec2, &Vec2)| {
        (a.y <= point.y) != (b.y <= point.y)
            && ((*b - *a).perp_dot(point - *a) > 0.0) == (b.y > a.y)
    };
    ring.iter().zip(ring.iter().cycle().skip(1)).filter(|&edge| crosses(edge)).count() % 2 == 1
}

#[test]
fn a_long_outline_answers_as_its_edges_do() {
    let (mut rng, mut hits, mut inside) = (seeded(205), 0, 0);
    for round in 0..18 {
        let points = coast(&mut rng, [0.0, 3.0, 9.0][round % 3]);
        let angle = if round % 2 == 0 { 0.0 } else { rng.random() };
        let pose = Pose::new(random::point_within(&mut rng, 500.0), angle);
        let (outline, ring, edges): (Shape, Vec<Vec2>, Vec<Shape>) = if round < 12 {
            let polygon = Polygon::new(points).unwrap().placed(pose);
            let ring: Vec<Vec2> = polygon.points().collect();
            let edges = ring
                .iter()
                .zip(ring.iter().cycle().skip(1))
                .map(|(&a, &b)| Segment::new(a, b).into());
            (polygon.into(), ring.clone(), edges.collect())
        } else {
            let nodes = points.iter().map(|&at| Circle::new(at, rng.random_range(1.0..1.5)));
            let beam =
                Beam::new(nodes).unwrap().with_harmless_ends(round as f32 * 9.0, 40.0).placed(pose);
            let nodes: Vec<Circle> = beam.harmful_nodes().collect();
            let links =
                nodes.windows(2).map(|ends| Beam::new(ends.iter().copied()).unwrap().into());
            (beam.into(), Vec::new(), links.collect())
        };
        let bounds = edges.iter().map(Shape::bounds).reduce(|all, it| all.union(it)).unwrap();
        assert!((outline.bounds().size() - bounds.size()).length() < 0.01);
        for _ in 0..60 {
            let at = edges[rng.random_range(0..edges.len())].bounds().center()
                + random::point_within(&mut rng, 20.0);
            let shape = body(rng.random_range(0..BODIES), [16.0; 2], 1.0).placed(Pose::at(at));
            let (motion, case) =
                (random::point_within(&mut rng, 40.0), format!("{shape:?} in round {round}"));
            let is_hit = holds(&ring, at) || edges.iter().any(|edge| overlaps(&shape, edge));
            assert_eq!(
                [overlaps(&shape, &outline), overlaps(&outline, &shape)],
                [is_hit; 2],
                "{case}"
            );
            assert_eq!(
                overlaps(Point::new(at), &outline),
                holds(&ring, at) || edges.iter().any(|it| overlaps(Point::new(at), it))
            );
            if let Some(touch) = contact(&outline, &shape) {
                let pushed =
                    |factor: f32| shape.placed(Pose::at(touch.normal * (touch.depth * factor)));
                let remaining = contact(&outline, pushed(1.0)).map_or(0.0, |touch| touch.depth);
                assert!(
                    remaining < 1e-3 && (touch.depth < 0.01 || penetrates(&outline, pushed(0.9))),
                    "{case}"
                );
                // No push is much shorter.
                let mut others = (0..24_u8)
                    .map(|step| Rotation::from_degrees(f32::from(step) * 15.0).direction());
                let is_held = |way: Vec2| {
                    overlaps(&outline, shape.placed(Pose::at(way * (0.9 * touch.depth))))
                };
                assert!(!(0.01..5.0).contains(&touch.depth) || others.all(is_held), "{case}");
                (hits, inside) = (hits + 1, inside + usize::from(holds(&ring, at)));
                continue;
            }
            let gap =
                edges.iter().map(|edge| distance(&shape, edge).distance).fold(f32::MAX, f32::min);
            assert!((distance(&shape, &outline).distance - gap).abs() < 1e-4, "{case}");
            let time =
                |wall: &Shape| cast(&shape, motion, wall, Vec2::ZERO).map_or(2.0, |hit| hit.time);
            assert!(
                (time(&outline) - edges.iter().map(time).fold(2.0, f32::min)).abs() < 1e-4,
                "{case}"
            );
        }
    }
    assert!(hits > 300 && inside > 200, "{hits} hits and {inside} inside");
}

#[test]
fn a_mover_walks_on_a_long_outline_as_on_its_edges_and_is_pushed_out_of_it() {
    let (mut rng, mut moves, mut unlike) = (seeded(206), 0, 0);
    for kind in 0..BODIES {
        let (points, [mut whole, mut edges]) =
            (coast(&mut rng, 3.0), [(); 2].map(|()| TileMap::new([16.0; 2]).unwrap()));
        let island = Polygon::new(points.iter().copied()).unwrap();
        whole.add_wall(&island, Tile::WALL).unwrap();
        for (&a, &b) in points.iter().zip(points.iter().cycle().skip(1)) {
            edges.add_wall(Segment::new(a, b), Tile::WALL).unwrap();
        }
        let mut mover = Mover::new(body(kind, [16.0; 2], 1.0), points[9] * 0.96).unwrap();
        mover.set_max_push(40.0).unwrap();
        assert!(mover.slide(&whole, Vec2::ZERO).pushed_by.is_some());
        for _ in 0..100 {
            let motion = mover.position() * -0.01 + random::point_within(&mut rng, 6.0);
            let on_edges = mover.clone().slide(&edges, motion);
            let moved = mover.slide(&whole, motion);
            assert!(
                moved.pushed_by.is_none() && !penetrates(mover.shape(), &island),
                "{kind}: {moved:?}"
            );
            unlike += usize::from((moved.position - on_edges.position).length() > 1e-2);
            moves += usize::from(!moved.touches().is_empty());
        }
    }
    // Rounding decides on which side of a peak a body slides down.
    assert!(moves > 500 && unlike <= 3, "{unlike} of {moves}");
}
