//! The mover's quick moves and closed forms, against its general routine.

use std::collections::BTreeSet;

use kasuri::tiles::Tile;
use kasuri::{Aabb, Circle, Ellipse, Mask, Moved, Mover, Polygon, Shape, Vec2, World, inspect};
use rand::Rng;

use crate::mazes::{self, HALF, TILE_SIZES};
use crate::random::{self, seeded};
use crate::walks::{any_motion, body};

#[test]
fn the_quick_moves_are_just_those_of_the_general_routine() {
    let mut rng = seeded(133);
    for (round, size) in (0..36).flat_map(|round| TILE_SIZES.map(|size| (round, size))) {
        let [mut map, _] = mazes::maze(&mut rng, size, round % 4 != 0);
        if round >= 24 {
            // Pillars one tile apart, so that there is a gap wherever a body slides.
            for cell in mazes::cells(HALF) {
                map.set(cell, if cell.x & cell.y & 1 == 1 { Tile::WALL } else { Tile::EMPTY })
                    .unwrap();
            }
        }
        // Some tiles become free-standing boxes or colliders.
        let mut world = World::new();
        for cell in mazes::cells(HALF).filter(|_| round % 5 == 2) {
            if map.get(cell) == Tile::WALL && rng.random() {
                map.set(cell, Tile::EMPTY).unwrap();
                match rng.random() {
                    true => _ = map.add_wall(map.cell_bounds(cell), Tile::WALL).unwrap(),
                    false => _ = world.insert(map.cell_bounds(cell)).unwrap(),
                }
            }
        }
        let mut quick = Mover::new(
            body([0, 1, 2, 3, 4, 5, 6, 7, 10][round % 9], size, 1.0),
            random::lattice_point(&mut rng, 3) * size[0],
        )
        .unwrap();
        let mut motion = Vec2::ZERO;
        for _ in 0..600 {
            motion = if rng.random_ratio(1, 12) { any_motion(&mut rng, size) } else { motion };
            let (before, mut general) = (quick.clone(), quick.clone());
            let slide = |mover: &mut Mover| mover.slide_among(&map, &world, motion, Mask::ALL);
            let moves = (slide(&mut quick), inspect::without_fast_moves(|| slide(&mut general)));
            // A tile that is reached only as the move ends may or may not be listed.
            let plain = |moved: &Moved| {
                let normals: BTreeSet<_> = moved
                    .touches()
                    .iter()
                    .map(|touch| touch.normal.to_array().map(f32::to_bits))
                    .collect();
                (moved.onward, normals)
            };
            let is_within = |some: &Moved, all: &Moved| {
                some.touches().iter().all(|own| {
                    all.touches().iter().any(|other| {
                        // The general routine finds the next box only when it has left the last one.
                        (own.obstacle, own.normal) == (other.obstacle, other.normal)
                            && (own.time + other.time > 0.0
                                || (own.point - other.point).length() <= 1e-4 * size[0])
                    })
                })
            };
            let error = (moves.0.position - moves.1.position).length()
                + (moves.0.left - moves.1.left).length();
            general.set_position(quick.position()).unwrap();
            assert!(
                error
                    <= 4.0 * f32::EPSILON * (moves.0.position.length() + motion.length() + size[0])
                    && plain(&moves.0) == plain(&moves.1)
                    && (is_within(&moves.0, &moves.1) || is_within(&moves.1, &moves.0))
                    && quick == general,
                "{:?} by {motion:?} gave {moves:?}: {before:?}",
                before.shape()
            );
        }
    }
}

#[test]
fn the_closed_forms_agree_with_the_general_routine() {
    let (mut rng, mut ties) = (seeded(131), 0);
    for size in TILE_SIZES.into_iter().cycle().take(36) {
        let ([map, _], half) = (
            mazes::maze(&mut rng, size, true),
            Vec2::new(size[0], size[1]) * [0.25, 0.5][rng.random_range(0..2)],
        );
        let (aabb, radius) = (Aabb::from_center(Vec2::ZERO, half), 0.4 * size[0].min(size[1]));
        let twins: [Shape; 2] = match rng.random() {
            true => [aabb.into(), Polygon::new(aabb.corners()).unwrap().into()],
            false => [
                Circle::new(Vec2::ZERO, radius).into(),
                Ellipse::new(Vec2::ZERO, [radius; 2], 0.0).into(),
            ],
        };
        let mut quick = Mover::new(&twins[0], Vec2::ZERO).unwrap();
        for _ in 0..200 {
            let (from, motion) = (quick.position(), any_motion(&mut rng, size));
            let mut general = quick.clone();
            general.set_shape(&twins[1]).unwrap();
            let (own, other) = (quick.slide(&map, motion), general.slide(&map, motion));
            let error = (own.position - other.position).length();
            let is_off = error > 2e-5 * size[0] + 1e-5 * motion.length();
            // Rounding alone decides whether a box of a tile's size fits a gap, unless the sizes are exact.
            let is_tie = matches!(twins[0], Shape::Aabb(_))
                && half.x * 2.0 == size[0]
                && size[0].fract() != 0.0;
            ties += usize::from(is_off);
            assert!(
                !is_off || (is_tie && ties <= 2),
                "{:?} on {size:?} from {from:?} by {motion:?}: {own:?} and {other:?}",
                quick.shape()
            );
        }
    }
}
