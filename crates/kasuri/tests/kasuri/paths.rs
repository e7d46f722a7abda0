//! The whole path of a move, among thin walls and colliders, with and without a nudge.

use kasuri::tiles::{Tile, TileMap};
use kasuri::{
    Layer, Mask, Mover, Obstacle, Obstacles, Response, Segment, Shape, Vec2, World, overlaps,
};
use rand::Rng;

use crate::mazes::{self, HALF, TILE_SIZES};
use crate::passage::{Traveller, depth};
use crate::random::{self, seeded};
use crate::walks::{BODIES, any_motion, body};

/// Moves a map's free-standing walls into a world, in the same order.
fn walls_as_colliders(map: &TileMap) -> (TileMap, World) {
    let (mut bare, mut world) = (map.clone(), World::new());
    for id in map.walls() {
        world.insert(map.wall(id).unwrap().0).unwrap();
        bare.remove_wall(id);
    }
    (bare, world)
}

#[test]
fn every_step_of_a_move_stays_on_its_side_of_every_wall() {
    let (mut rng, mut bends, mut collisions, mut nudges) = (seeded(141), 0, 0, 0);
    for (kind, size) in (0..BODIES).flat_map(|kind| TILE_SIZES.map(|size| (kind, size))) {
        let [mut map, _] = mazes::maze(&mut rng, size, false);
        // Fences: thin walls that are joined end to end.
        for _ in 0..4 {
            let mut post = random::point_within(&mut rng, HALF as f32 * size[0].min(size[1]));
            for _ in 0..4 {
                let next = post
                    + if rng.random() {
                        random::lattice_point(&mut rng, 1) * size[0]
                    } else {
                        random::point_within(&mut rng, size[0])
                    };
                map.add_wall(Segment::new(post, next), Tile::WALL).unwrap();
                post = next;
            }
        }
        let (walls, (bare, world)) =
            (mazes::walls(&map, Layer::default()), walls_as_colliders(&map));
        let traveller = Traveller::new(body(kind, size, 1.0), 1e-4 * size[0]);
        let is_free = |at: &Vec2| walls.iter().all(|wall| !overlaps(traveller.at(*at), &wall.1));
        let spots =
            (0..500).map(|_| random::point_within(&mut rng, HALF as f32 * size[0].min(size[1])));
        let Some(start) = { spots }.find(is_free) else { continue };
        let (mut mover, mut motion) = (Mover::new(&traveller.shape, start).unwrap(), Vec2::ZERO);
        for _ in 0..120 {
            motion = if rng.random_ratio(1, 4) { any_motion(&mut rng, size) } else { motion };
            mover.set_response(if rng.random_ratio(1, 6) {
                Response::Bounce
            } else {
                Response::Slide
            });
            mover.set_nudge(size[0] * [0.0, 0.3][rng.random_range(0..2)]).unwrap();
            let (before, mut twin, mut path) = (mover.clone(), mover.clone(), Vec::new());
            let obstacles = Obstacles::new(&bare, &world, Mask::ALL);
            let (moved, from) =
                (mover.slide_with_path(&obstacles, motion, &mut path), before.position());
            let case = format!("{before:?} by {motion:?} on {size:?} gave {moved:?}");
            assert!(moved.pushed_by.is_none(), "{case}");
            let among_walls = twin.slide_among(&map, &World::new(), motion, Mask::ALL);
            assert_eq!(
                (among_walls.position, among_walls.left),
                (moved.position, moved.left),
                "{case}"
            );

            assert_eq!((path[0], path[path.len() - 1]), (from, moved.position), "{case}");
            assert_eq!(before.test_slide(&obstacles, motion), moved, "{case}");
            for step in path.windows(2) {
                let swept = traveller.at(step[0]).bounds().union(traveller.at(step[1]).bounds());
                let is_near = |wall: &&(_, Shape)| overlaps(swept, wall.1.bounds());
                for (wall, shape) in walls.iter().filter(is_near) {
                    let passes = match mazes::inward(*wall) {
                        Some(inward) => traveller.passes_one_way(step[0], step[1], shape, inward),
                        None => {
                            traveller.passes(step[0], step[1], shape)
                                || depth(&traveller.at(step[1]), shape) > 0.0
                        }
                    };
                    assert!(!passes, "{step:?} goes through {shape:?}: {case}");
                }
            }
            let is_collider =
                |touch: &kasuri::Touch| matches!(touch.obstacle, Obstacle::Collider(_));
            let made = path.windows(2).map(|step| (step[1] - step[0]).length()).sum::<f32>();
            bends += usize::from(path.len() > 2);
            collisions += usize::from(moved.touches().iter().any(is_collider));
            nudges += usize::from(made > 1.01 * motion.length() + 1e-3 * size[0]);
        }
    }
    assert!(bends > 1000 && collisions > 400 && nudges > 3, "{bends}, {collisions}, {nudges}");
}
