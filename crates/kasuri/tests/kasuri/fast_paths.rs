//! The mover's quick moves and closed forms, against its general routine.

use std::collections::BTreeSet;

use kasuri::tiles::Tile;
use kasuri::{Aabb, Circle, Ellipse, Mask, Moved, Mover, Polygon, Shape, Vec2, World};
use rand::Rng;

use crate::mazes::{self, HALF, TILE_SIZES};
use crate::random::{self, seeded};
use crate::walks::{any_motion, body};

#[test]
fn the_quick_moves_are_just_those_of_the_general_routine() {
    // With a world, even an empty one, every move takes the general routine.
    let (mut rng, world) = (seeded(133), World::new());
    for (round, size) in (0..36).flat_map(|round| TILE_SIZES.map(|size| (round, size))) {
        let [mut map, _] = mazes::maze(&mut rng, size, round % 4 != 0);
        if round >= 24 {
            // Pillars one tile apart, so that there is a gap wherever a body slides.
            for cell in mazes::cells(HALF) {
                map.set(cell, if cell.x & cell.y & 1 == 1 { Tile::WALL } else { Tile::EMPTY })
                    .unwrap();
            }
        }
        let mut quick =
            Mover::new(body(round % 6, size, 1.0), random::lattice_point(&mut rng, 3) * size[0])
                .unwrap();
        let mut motion = Vec2::ZERO;
        for _ in 0..600 {
            motion = if rng.random_ratio(1, 12) { any_motion(&mut rng, size) } else { motion };
            let (before, mut general) = (quick.clone(), quick.clone());
            let moves =
                (quick.slide(&map, motion), general.slide_among(&map, &world, motion, Mask::ALL));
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
                some.touches().iter().all(|touch| all.touches().contains(touch))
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
