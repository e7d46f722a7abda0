//! Maps of real games, which are not ours to keep. `KASURI_REAL_MAPS` names their folder.
//!
//! The folder's `expected.tsv` has a heading, and then a map's path, rule, width, height, wall cells
//! and wall objects on each line. A `-` marks a missing value.

use std::path::PathBuf;

use kasuri::tiles::TileMap;
use kasuri::{Aabb, Circle, Mask, Mover, Rotation, Shape, Vec2, contact};
use kasuri_maps::{Dungeon, Loader, Role};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::load;
use crate::random::{self, seeded};

fn depth_in_walls(body: &Shape, walls: &TileMap) -> f32 {
    let mut touched = Vec::new();
    walls.overlapping(body, Mask::ALL, &mut touched).unwrap();
    let shapes = touched.into_iter().flat_map(|wall| match wall {
        kasuri::tiles::Wall::Shape(id, _) => vec![walls.wall(id).unwrap().0],
        _ => walls.cell_shapes(wall.cell().unwrap()),
    });
    shapes.filter_map(|wall| contact(body, &wall)).map(|touch| touch.depth).fold(0.0, f32::max)
}

/// Walks bodies at random, and returns the number of blocked steps. Each walk starts beside a wall
/// and is short, because a body would wander off in an open map.
fn walk(dungeon: &Dungeon, steps: usize, rng: &mut Pcg64) -> usize {
    let (walls, tile) = (dungeon.to_tile_map().unwrap(), dungeon.tile_size());
    let cells = dungeon
        .area()
        .cells()
        .filter(|&cell| !walls.cell_shapes(cell).is_empty())
        .map(|cell| walls.cell_bounds(cell));
    let solids: Vec<Aabb> =
        cells.chain(walls.walls().map(|id| walls.wall(id).unwrap().0.bounds())).collect();
    let bodies: [Shape; 2] = [
        Circle::new(Vec2::ZERO, 0.35 * tile.x.min(tile.y)).into(),
        Aabb::from_center(Vec2::ZERO, tile * 0.3).into(),
    ];
    let direction = |rng: &mut Pcg64| {
        Rotation::from_degrees(f32::from(rng.random_range(0..48_u8)) * 7.5).direction() * tile.x
    };
    let mut blocked = 0;
    for body in bodies.iter().cycle().take(steps / 250) {
        let starts = std::iter::repeat_with(|| {
            let near = solids[rng.random_range(0..solids.len())].corners()[rng.random_range(0..4)];
            Mover::new(body, near + direction(rng)).unwrap()
        });
        let mut mover = starts
            .take(1000)
            .find(|mover| walls.first_overlapping(mover.shape(), Mask::ALL).is_none())
            .unwrap();
        let mut motion = Vec2::ZERO;
        for _ in 0..250 {
            motion = if rng.random_ratio(1, 8) {
                direction(rng) * [0.05, 0.2, 0.2, 1.5][rng.random_range(0..4)]
            } else {
                motion
            };
            let (from, moved) = (mover.position(), mover.slide(&walls, motion));
            assert!(
                !moved.crushed && depth_in_walls(&mover.shape(), &walls) == 0.0,
                "{body:?} from {from:?} by {motion:?}: {moved:?}"
            );
            blocked += usize::from(!moved.touches().is_empty());
        }
    }
    blocked
}

#[test]
fn a_body_walks_the_sample_without_ending_in_a_wall() {
    assert!(
        walk(
            &Dungeon::load(crate::in_crate("../../samples/crypt.xml")).unwrap(),
            10_000,
            &mut random::seeded(80)
        ) > 2000
    );
}

#[test]
#[ignore = "needs KASURI_REAL_MAPS"]
fn real_maps_have_their_known_walls_and_can_be_walked() {
    let folder = PathBuf::from(
        std::env::var_os("KASURI_REAL_MAPS").expect("KASURI_REAL_MAPS names a folder"),
    );
    for line in std::fs::read_to_string(folder.join("expected.tsv")).unwrap().lines().skip(1) {
        let [path, rule, expected @ ..] = &line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let dungeon = rule
            .parse()
            .into_iter()
            .fold(Loader::new(), Loader::walls)
            .load(folder.join(path))
            .unwrap();
        let walls =
            dungeon.runs().filter(|run| dungeon.tiles()[usize::from(run.tile.number())].is_wall());
        let shapes =
            dungeon.objects.iter().filter(|object| matches!(object.role, Role::Wall(_))).count();
        let counts = [
            dungeon.area().width,
            dungeon.area().height,
            walls.map(|run| run.length).sum(),
            shapes as u32,
        ];
        assert!(
            expected
                .iter()
                .zip(counts)
                .all(|(known, count)| *known == "-" || *known == count.to_string()),
            "{line}: {counts:?}"
        );
        assert!(
            load(dungeon.to_xml().unwrap()) == dungeon
                && load(dungeon.to_tmx().unwrap()) == dungeon,
            "{path}"
        );
        println!("{path}: {} of 10000 steps were blocked", walk(&dungeon, 10_000, &mut seeded(81)));
    }
}
