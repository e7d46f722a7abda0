//! `Laser`, against beams and polygons.

use std::f32::consts::PI;

use kasuri::bullets::{Crossfire, Laser, Scanned, Swept, scan, structs};
use kasuri::{Beam, Circle, Point, Polygon, Pose, Shape, Vec2, overlaps};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::random::{self, ALL_KINDS, seeded};
use crate::scans::{Found, scanned};

/// A node, and whether the link after it is active.
type Node = (Circle, bool);

fn lasers(rng: &mut Pcg64) -> Vec<Vec<Node>> {
    let laser = |len: usize| {
        let (mut at, step) = (random::lattice_point(rng, 40), [2, 9, 40][rng.random_range(0..3)]);
        let node = |_| {
            at += random::lattice_point(rng, step);
            (Circle::new(at, rng.random_range(0..5) as f32), rng.random_ratio(3, 4))
        };
        (0..len).map(node).collect()
    };
    [0, 1, 2, 3, 17, 64, 65, 66, 150].map(laser).into()
}

#[test]
fn a_laser_is_the_beams_of_its_active_links() {
    let (mut rng, mut counts) = (seeded(410), [0; 2]);
    for round in 0..150 {
        let (lasers, shape) = (
            lasers(&mut rng),
            random::lattice_shape(&mut rng, [1, round / 2 % ALL_KINDS][round % 2]),
        );
        let target =
            Swept::new(&shape, random::lattice_point(&mut rng, [0, 0, 9][round % 3]), Vec2::ZERO);
        let beam = |nodes: &[Node]| Beam::new(nodes.iter().map(|node| node.0)).unwrap();
        let whole = structs(&lasers, |nodes| Laser::new(nodes, |node| node.0));
        let beams: Vec<Beam> = lasers.iter().map(|nodes| beam(nodes)).collect();
        let indices =
            |(hits, grazes): Found| (hits.iter().map(|hit| hit.0).collect::<Vec<_>>(), grazes);
        let wanted = kasuri::inspect::without_filters(|| scanned(target, 12.0, &beams));
        assert_eq!(scanned(target, 12.0, &beams), wanted);
        let found = scanned(target, 12.0, &whole);
        assert!(found.0.iter().zip(&wanted.0).all(|(own, other)| (own.1 - other.1).abs() < 1e-4));
        assert_eq!(indices(found), indices(wanted), "round {round}");

        let mut links = Vec::new();
        for (owner, nodes) in lasers.iter().enumerate() {
            let active = nodes.windows(nodes.len().clamp(1, 2)).filter(|link| link[0].1);
            links.extend(active.map(|link| (owner, beam(link))));
        }
        let parts =
            kasuri::bullets::Bullets::owners(structs(&links, |link| &link.1), |link| link.0);
        let holed =
            structs(&lasers, |nodes| Laser::new(nodes, |node| node.0).active(|node| node.1));
        let found = scanned(target, 12.0, &holed);
        assert_eq!(found, scanned(target, 12.0, parts), "round {round}");
        counts = [counts[0] + found.0.len(), counts[1] + found.1.len()];

        let (mut crossfire, mut hits) = (Crossfire::new(), Vec::new());
        crossfire.all_hits(&holed, &[target], &mut hits);
        assert!(hits.iter().map(|hit| (hit.shot, hit.time)).eq(found.0.iter().copied()));
        crossfire.all_hits(&[target], &holed, &mut hits);
        hits.sort_by_key(|hit| hit.target);
        assert!(hits.iter().map(|hit| hit.target).eq(found.0.iter().map(|hit| hit.0)));
        let mut as_target = Scanned::default();
        scan(
            Laser::new(&lasers[5], |node| node.0).active(|node| node.1),
            0.0,
            &[target],
            &mut as_target,
        );
        assert_eq!(as_target.hits.len(), found.0.iter().filter(|hit| hit.0 == 5).count());
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

#[test]
fn flat_ends_cut_a_laser_at_its_end_nodes_and_its_holes() {
    // A straight laser of radius 4 along y = 0, with nodes one unit apart and a hole from x = 20 to 30.
    let nodes: Vec<u8> = (0..=50).collect();
    let laser = |nodes| {
        Laser::new(nodes, |&x| Circle::new([f32::from(x), 0.0], 4.0))
            .active(|x| !(20..30).contains(x))
            .flat_ends()
    };
    let boxes = [[0.0, 20.0], [30.0, 50.0]].map(|[from, to]| {
        Polygon::new([[from, -4.0], [to, -4.0], [to, 4.0], [from, 4.0]]).unwrap()
    });
    let (mut rng, mut hits) = (seeded(411), 0);
    for round in 0..1500 {
        let at = random::lattice_point(&mut rng, 12) * 0.5
            + Vec2::new([0.0, 20.0, 30.0, 50.0][round % 4], 0.0);
        let shape: Shape = random::lattice_shape(&mut rng, round / 4 % 7).placed(Pose::at(at));
        let (own, wanted) = (
            scanned(&shape, 2.0, structs(&[&nodes[..]], |nodes| laser(nodes))),
            scanned(&shape, 2.0, &boxes),
        );
        let is_hit = !wanted.0.is_empty();
        assert_eq!(
            [own.0.len() == 1, own.1.len() == 1],
            [is_hit, !is_hit && !wanted.1.is_empty()],
            "{shape:?}"
        );
        hits += own.0.len();
    }
    assert!((300..1400).contains(&hits), "{hits}");

    // The outside of a bend is round.
    let bend = [[0.0, 0.0], [20.0, 0.0], [20.0, 20.0]].map(|at| Circle::new(at, 5.0));
    let is_hit = |at: [f32; 2]| {
        !scanned(
            Point::new(at),
            0.0,
            structs(&[bend], |it| Laser::new(it, |&node| node).flat_ends()),
        )
        .0
        .is_empty()
    };
    assert_eq!(
        [[23.0, -4.0], [24.0, -4.0], [-0.01, 0.0], [20.0, 20.01]].map(is_hit),
        [true, false, false, false]
    );
}

#[test]
fn a_radius_that_rounding_has_made_negative_is_zero() {
    let (faded, player) = (4.0 * libm::sinf(PI), Circle::new([50.0, 3.0], 2.0));
    let nodes = |radius: f32| [0.0, 100.0].map(|x| Circle::new([x, 0.0], radius));
    let mut beam = Beam::new(nodes(4.0)).unwrap();
    assert!(faded < 0.0 && overlaps(&beam, player));
    beam.set_nodes(nodes(faded)).unwrap();
    assert_eq!((&beam, overlaps(&beam, player)), (&Beam::new(nodes(0.0)).unwrap(), false));
    assert!(beam.set_nodes(nodes(-0.01)).is_err());

    let lasers = [nodes(faded), nodes(-0.01), nodes(f32::NAN)];
    assert_eq!(
        scanned(player, 9.0, structs(&lasers, |it| Laser::new(it, |&node| node))),
        (vec![], vec![0])
    );
}
