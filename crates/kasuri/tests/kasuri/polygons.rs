use kasuri::{Error, Polygon, Pose, Vec2};
use rand::Rng;

use crate::random::{self, seeded};
use crate::reference::{self, Exact, edges};

/// Checks that each sample point is in one triangle if it is in the polygon, and in none if not.
fn check_triangles(polygon: &Polygon, samples: impl Iterator<Item = Vec2>) {
    let ring: Vec<Exact> = polygon.points().map(Exact::of).collect();
    let triangles: Vec<[Exact; 3]> = polygon
        .triangles()
        .iter()
        .map(|corners| corners.map(|index| ring[index as usize].clone()))
        .collect();
    for [a, b, c] in &triangles {
        assert!(b.minus(a).cross(&c.minus(a)) > 0.into(), "{polygon:?}");
    }
    for sample in samples {
        let point = Exact::of(sample);
        let covers: i32 =
            triangles.iter().map(|triangle| reference::winding(triangle, &point)).sum();
        assert_eq!(
            covers,
            i32::from(reference::winding(&ring, &point) != 0),
            "{sample:?} in {polygon:?}"
        );
    }
}

#[test]
fn lattice_outlines_are_refused_just_when_edges_cross_and_are_otherwise_covered_by_their_triangles()
{
    let mut rng = seeded(10);
    let mut accepted = 0;
    for round in 0..6000 {
        // Short steps make long outlines that touch and retrace themselves more than they cross.
        let mut at = Vec2::ZERO;
        let mut points = vec![at];
        for _ in 0..rng.random_range(0..if round % 2 == 0 { 7 } else { 16 }) {
            at = if round % 2 == 0 {
                random::lattice_point(&mut rng, 2)
            } else {
                at + random::lattice_point(&mut rng, 1)
            };
            points.push(at);
        }
        let ring: Vec<Exact> = points.iter().copied().map(Exact::of).collect();
        let edges: Vec<_> = edges(&ring).collect();
        match Polygon::new(points.iter().copied()) {
            Ok(polygon) => {
                assert!(
                    !edges.iter().any(|&a| edges.iter().any(|&b| reference::cross(a, b))),
                    "{points:?}"
                );
                check_triangles(&polygon, (0..25).map(|_| random::point_within(&mut rng, 2.5)));
                accepted += 1;
            }
            Err(Error::EdgesCross { first, second, .. }) => {
                assert!(
                    first < second && reference::cross(edges[first], edges[second]),
                    "{points:?}"
                );
            }
            Err(other) => panic!("{other}"),
        }
    }
    assert!((2000..5000).contains(&accepted), "{accepted}");
}

#[test]
fn a_simple_polygon_has_two_triangles_fewer_than_points() {
    let mut rng = seeded(11);
    for count in 3..60 {
        let polygon = random::star(&mut rng, count, 10.0);
        assert_eq!(polygon.triangles().len(), count - 2);
        check_triangles(&polygon, (0..20).map(|_| random::point_within(&mut rng, 10.0)));
    }
    assert_eq!(random::star(&mut rng, 10_000, 10.0).triangles().len(), 9998);
}

#[test]
fn a_hole_joined_by_a_slit_is_outside() {
    let outer = [[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [0.0, 9.0], [0.0, 0.0]];
    let hole = [[3.0, 3.0], [3.0, 6.0], [6.0, 6.0], [6.0, 3.0], [3.0, 3.0]];
    let frame = Polygon::new(outer.into_iter().chain(hole)).unwrap();
    assert_eq!(frame.triangles().len(), 8);
    assert!(!kasuri::overlaps(&frame, kasuri::Circle::new([4.5, 4.5], 1.4)));
    assert!(kasuri::overlaps(&frame, kasuri::Circle::new([4.5, 4.5], 1.5)));
}

#[test]
fn refusals_name_the_place() {
    let message =
        |points: &[[f32; 2]]| Polygon::new(points.iter().copied()).unwrap_err().to_string();
    assert_eq!(message(&[]), "a polygon needs at least one point");
    assert_eq!(message(&[[0.0, 0.0], [1.0, f32::NAN]]), "point 1: y is NaN, not a finite number");
    assert_eq!(
        message(&[[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]]),
        "the polygon's edge from point 0 crosses its edge from point 2"
    );
    let endless = Polygon::new(std::iter::repeat([0.0, 0.0])).unwrap_err();
    assert_eq!(endless.to_string(), "too many points in a polygon: the limit is 100000");
}

#[test]
fn placing_a_placed_polygon_places_its_rounded_points() {
    let mut rng = seeded(12);
    let [first, second] =
        [(); 2].map(|()| Pose::new(random::point_within(&mut rng, 1e4), rng.random::<f32>()));
    let polygon = random::star(&mut rng, 9, 3.0);
    let twice = polygon.placed(first).placed(second);
    assert!(twice.points().eq(polygon.points().map(|point| second.apply(first.apply(point)))));
    assert_eq!(twice.triangles(), polygon.triangles());
}
