//! What only beams have: nodes, harmless ends and places along them.

use kasuri::{
    Aabb, Beam, Circle, Collider, Ellipse, Events, Point, Pose, Rotation, Sector, Shape, Vec2,
    World, cast, distance, overlaps,
};
use rand::Rng;

use crate::random::{self, seeded};

fn beam(nodes: &[(f32, f32, f32)]) -> Beam {
    Beam::new(nodes.iter().map(|&(x, y, radius)| Circle::new([x, y], radius))).unwrap()
}

#[test]
fn a_beam_has_no_hole_between_any_two_nodes() {
    let mut rng = seeded(80);
    for _ in 0..300 {
        let beam = random::beam(&mut rng, 100.0).with_harmless_ends(0.0, 0.0);
        for (a, b) in beam.nodes().zip(beam.nodes().skip(1)) {
            let (share, way) = (rng.random::<f32>(), random::point_within(&mut rng, 0.7));
            let radius = a.radius + (b.radius - a.radius) * share;
            let inside = a.center + (b.center - a.center) * share + way * radius;
            assert!(overlaps(&beam, Circle::new(inside, 1e-4)), "{beam:?} at {inside:?}");
        }
    }
}

#[test]
fn harmless_ends_are_cut_off_along_the_links() {
    let bent = beam(&[(0.0, 0.0, 2.0), (10.0, 0.0, 4.0), (10.0, 10.0, 4.0), (10.0, 30.0, 0.0)]);
    let harmful = |start, end| {
        let nodes = bent.clone().with_harmless_ends(start, end).harmful_nodes().collect::<Vec<_>>();
        nodes.iter().map(|node| (node.center.x, node.center.y, node.radius)).collect::<Vec<_>>()
    };
    assert_eq!(
        harmful(5.0, 5.0),
        [(5.0, 0.0, 3.0), (10.0, 0.0, 4.0), (10.0, 10.0, 4.0), (10.0, 25.0, 1.0)]
    );
    assert_eq!(harmful(12.0, 22.0), [(10.0, 2.0, 4.0), (10.0, 8.0, 4.0)]);
    assert_eq!(harmful(15.0, 25.0), [(10.0, 5.0, 4.0); 2]);
    assert_eq!([harmful(15.0, 26.0), harmful(41.0, 0.0), harmful(25.0, 35.0)], [[]; 3]);

    let all = Aabb::new([-99.0, -99.0], [99.0, 99.0]);
    for spent in [bent.clone().with_harmless_ends(30.0, 30.0), Beam::default()] {
        assert!(!overlaps(&spent, all) && spent.first_hit(all).is_none());
        let mut world = World::new();
        world.insert(all).and(world.insert(spent)).unwrap();
        let mut pairs = Vec::new();
        world.pairs(&mut pairs);
        assert!(pairs.is_empty());
    }
}

#[test]
fn a_place_is_measured_from_the_first_node() {
    let bent =
        beam(&[(0.0, 0.0, 1.0), (10.0, 0.0, 1.0), (10.0, 20.0, 1.0)]).with_harmless_ends(12.0, 0.0);
    let player = Circle::new([13.0, 15.0], 4.0);
    let (first, nearest) = (bent.first_hit(player).unwrap(), bent.nearest(player.center).unwrap());
    assert!((first.along - 21.0).abs() < 1e-3 && first.link == 1, "{first:?}");
    assert_eq!(
        (nearest.along, nearest.link, nearest.node),
        (25.0, 1, Circle::new([10.0, 15.0], 1.0))
    );
    assert_eq!(bent.first_hit(Aabb::new([-50.0, -50.0], [50.0, 50.0])).unwrap().along, 12.0);
    assert_eq!(bent.nearest([0.0, 0.0]).unwrap().along, 12.0);
    assert_eq!(
        (bent.first_hit(Point::new([5.0, 0.0])), bent.nearest([f32::NAN, 0.0])),
        (None, None)
    );
}

#[test]
fn a_first_hit_within_the_tolerance_or_far_out_is_in_its_place() {
    let laser = beam(&[(0.0, 0.0, 2.0), (400.0, 0.0, 2.0)]);
    assert!((laser.first_hit(Circle::new([50.0, 5.0003], 3.0)).unwrap().along - 50.0).abs() < 0.1);
    assert_eq!(laser.first_hit(Circle::new([-5.0001, 0.0], 3.0)).unwrap().along, 0.0);

    let wire = beam(&[(3_657_644.3, 11_445_601.0, 0.0), (3_658_660.8, 11_444_484.0, 0.0)]);
    let fan = Sector::new(
        [3_658_466.5, 11_444_719.0],
        16.0,
        Rotation::towards([-0.309_901_12, 0.950_768_77]),
        std::f32::consts::PI,
    );
    assert!(distance(wire.first_hit(fan).unwrap().node, fan).distance <= 1.0);
}

#[test]
fn a_beam_cut_at_its_first_hit_just_touches() {
    let mut rng = seeded(81);
    let mut cut = 0;
    for _ in 0..1500 {
        let (beam, other) = (random::beam(&mut rng, 10.0), random::any_shape(&mut rng, 8.0));
        let place = beam.first_hit(&other);
        let case = format!("{beam:?} and {other:?} gave {place:?}");
        assert_eq!(place.is_some(), overlaps(&beam, &other), "{case}");
        let (Some(place), Some(start)) = (place, beam.harmful_nodes().next()) else { continue };
        assert!(distance(place.node, &other).distance < 1e-3, "{case}");
        if place.node != start {
            let before = beam.nodes().take(place.link + 1).chain([place.node]);
            let skipped = beam.nearest(start.center).unwrap().along;
            let before = Beam::new(before).unwrap().with_harmless_ends(skipped + 1e-3, 0.01);
            assert!(!overlaps(before, &other), "{case}");
            cut += 1;
        }
    }
    assert!(cut > 100, "only {cut}");
}

#[test]
fn a_player_who_crosses_a_thin_beam_between_frames_is_hit() {
    let wire = beam(&[(0.0, -50.0, 0.0), (1.0, 0.0, 0.0), (0.0, 50.0, 0.0)]);
    for speed in [10.0, 1e4, 1e8] {
        let (player, from, to) =
            (Point::new([0.0, 0.0]), Vec2::new(-speed, 7.0), Vec2::new(speed, 7.0));
        let impact = cast(player.placed(Pose::at(from)), to - from, &wire, Vec2::ZERO).unwrap();
        assert!((wire.nearest(impact.point).unwrap().along - 57.01).abs() < 0.01, "{impact:?}");

        let (mut world, mut events) = (World::new(), Events::default());
        world.insert(&wire).unwrap();
        let player = world.insert(Collider::new(player).position(from).swept(true)).unwrap();
        world.set_position(player, to).unwrap();
        world.step(&mut events);
        assert_eq!(events.impacts.len(), 1);
    }
}

#[test]
fn bad_nodes_are_refused_by_place_and_change_nothing() {
    let mut laser = beam(&[(0.0, 0.0, 1.0), (9.0, 0.0, 1.0)]).placed(Pose::at([0.0, 5.0]));
    let (before, good) = (laser.clone(), Circle::new([1.0, 1.0], 1.0));
    let error = laser.set_nodes([good, Circle::new([0.0, 0.0], -1.0)]).unwrap_err();
    assert_eq!(error.to_string(), "node 1: radius is -1.0, but a size cannot be negative");
    let error = laser.set_nodes(std::iter::repeat(good)).unwrap_err();
    assert_eq!(error.to_string(), "too many nodes in a beam: the limit is 100000");
    assert_eq!(laser, before);

    laser.set_nodes([good]).unwrap();
    laser.set_nodes([good, good]).unwrap();
    assert_eq!((laser.nodes().collect::<Vec<_>>(), before.nodes().len()), (vec![good; 2], 2));
    assert_eq!(before.nodes().next(), Some(Circle::new([0.0, 5.0], 1.0)));
}

#[test]
fn stored_curved_shapes_come_back_the_same() {
    let mut rng = seeded(82);
    for kind in (random::KINDS..random::ALL_KINDS).cycle().take(60) {
        let shape = random::shape(&mut rng, kind, 10.0).placed(Pose::new([3.3, 1.0], 0.7));
        let back: Shape = postcard::from_bytes(&postcard::to_allocvec(&shape).unwrap()).unwrap();
        assert_eq!((back.bounds(), back), (shape.bounds(), shape));
    }
}

#[test]
fn curved_shapes_stored_in_version_1_open_whole() {
    let shapes: [Shape; 3] = [
        Ellipse::new([1.0, 2.0], [4.0, 2.0], Rotation::from_degrees(90.0)).into(),
        Sector::new([1.0, 2.0], 5.0, Rotation::from_degrees(180.0), 1.5).into(),
        beam(&[(0.0, 0.0, 1.0), (9.0, 0.0, 2.0)]).with_harmless_ends(1.0, 2.0).into(),
    ];
    assert_eq!(
        serde_json::from_str::<[Shape; 3]>(include_str!("../stored/curved-1.json")).unwrap(),
        shapes
    );
    assert_eq!(shapes.map(|shape| postcard::to_allocvec(&shape).unwrap()[0]), [7, 8, 9]);
}
