//! No result depends on the shape or the history of a BVH. A long-lived one answers as a new one does.

use kasuri::tiles::{Tile, TileMap, WallId};
use kasuri::{
    Aabb, Circle, Collider, Filter, Handle, Mask, Moved, Mover, Pose, Response, Segment, Shape,
    Vec2, World,
};
use rand::Rng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::random::{self, seeded};
use crate::walks::{BODIES, body};

#[derive(Clone)]
struct Game {
    map: TileMap,
    world: World,
    actors: Vec<(Mover, Handle)>,
}

fn reloaded<T: Serialize + DeserializeOwned>(value: &T) -> T {
    postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap()
}

impl Game {
    fn new(map: TileMap, world: World, actors: impl Iterator<Item = Mover>) -> Self {
        let mut game = Self { map, world, actors: Vec::new() };
        for mover in actors {
            let collider = Collider::new(mover.local_shape()).position(mover.position());
            game.actors.push((mover, game.world.insert(collider).unwrap()));
        }
        game
    }

    /// A copy by `clone_from`, or through serde.
    fn restore_from(&mut self, other: &Self, by_serde: bool) {
        if by_serde {
            let (map, world) = (reloaded(&other.map), reloaded(&other.world));
            *self = Self { map, world, actors: reloaded(&other.actors) };
        } else {
            self.map.clone_from(&other.map);
            self.world.clone_from(&other.world);
            self.actors.clone_from(&other.actors);
        }
    }

    fn chase(&mut self, goal: Vec2, speed: f32) -> Vec<Moved> {
        let step = |(mover, own): &mut (Mover, Handle)| {
            let (way, others) = (goal - mover.position(), Filter::new(Mask::ALL).except(*own));
            let motion = way * (speed / way.length().max(speed));
            let moved = mover.slide_among(&self.map, &self.world, motion, others);
            self.world.set_position(*own, moved.position).unwrap();
            moved
        };
        self.actors.iter_mut().map(step).collect()
    }

    fn answers(&self, shape: &Shape, motion: Vec2) -> String {
        let (mut found, mut hits, mut walls) = (Vec::new(), Vec::new(), Vec::new());
        self.world.overlapping(shape, Mask::ALL, &mut found);
        self.world.cast_all(shape, motion, Mask::ALL, &mut hits);
        self.map.overlapping(shape, Mask::ALL, &mut walls).unwrap();
        let (from, all) = (shape.bounds().min, Mask::ALL);
        let of_world = (self.world.cast(shape, motion, all), self.world.ray(from, motion, all));
        let of_map = (self.map.cast(shape, motion, all), self.map.ray(from, motion, all));
        let firsts = (self.world.nearest(shape, 99.0, all), self.map.first_overlapping(shape, all));
        format!("{:?}", (found, hits, walls, of_world, of_map, firsts))
    }
}

#[test]
fn round_actors_go_on_alike_after_one_restore() {
    let place = |i: usize| [(i % 6 * 20 + i * 7 % 5) as f32, (i / 6 * 20 + i * 3 % 7) as f32];
    let actors = (0..30).map(|i| Mover::new(Circle::new(Vec2::ZERO, 6.0), place(i)).unwrap());
    let mut game = Game::new(TileMap::new([16.0; 2]).unwrap(), World::new(), actors);
    let mut peers: Vec<Game> = Vec::new();
    for frame in 0..130_u8 {
        if [10, 100].contains(&frame) {
            peers.push(game.clone());
            peers.last_mut().unwrap().restore_from(&game, frame == 100);
        }
        let hero = Vec2::new(50.0 + 0.3 * f32::from(frame), 40.0);
        let moves = game.chase(hero, 1.5);
        assert!(peers.iter_mut().all(|peer| peer.chase(hero, 1.5) == moves), "frame {frame}");
    }
}

/// A shape on a lattice of 8, so that many touch and are met at once.
fn scenery(rng: &mut Pcg64) -> Shape {
    let at = random::lattice_point(rng, 12) * 8.0;
    match rng.random_range(0..5) {
        0 | 1 => Aabb::new(at, at + Vec2::new(8.0, 8.0)).into(),
        2 => Segment::new(at, at + random::lattice_point(rng, 2) * 8.0).into(),
        3 => Circle::new(at, 4.0).into(),
        _ => random::any_shape(rng, 6.0).placed(Pose::at(at)),
    }
}

#[test]
fn mixed_crowds_move_alike_with_a_restore_on_any_frame() {
    let (mut rng, mut pushes, mut ties) = (seeded(142), 0, 0);
    for round in 0..3 {
        let (mut map, mut world) = (TileMap::new([16.0; 2]).unwrap(), World::new());
        let mut walls: Vec<WallId> =
            (0..50).map(|_| map.add_wall(scenery(&mut rng), Tile::WALL).unwrap()).collect();
        let crates: Vec<Handle> =
            (0..40).map(|_| world.insert(scenery(&mut rng)).unwrap()).collect();
        let actors = (0..36).map(|_| {
            let kind =
                if round == 0 { rng.random_range(0..4) } else { rng.random_range(0..BODIES) };
            let at = random::lattice_point(&mut rng, 12) * 4.0;
            let mut mover = Mover::new(body(kind, [16.0; 2], 1.0), at).unwrap();
            mover.set_nudge([0.0, 3.0][rng.random_range(0..2)]).unwrap();
            mover.set_response(if rng.random_ratio(1, 8) {
                Response::Bounce
            } else {
                Response::Slide
            });
            mover
        });
        let mut game = Game::new(map, world, actors);
        let (mut peer, mut goal) = (game.clone(), Vec2::ZERO);
        for frame in 0..40 {
            // The game's own BVHs are updated in place, while the peer's are always new.
            walls.shuffle(&mut rng);
            game.map.remove_wall(walls[0]);
            walls[0] = game.map.add_wall(scenery(&mut rng), Tile::WALL).unwrap();
            for _ in 0..2 {
                let by = random::lattice_point(&mut rng, 6) * 8.0;
                game.world.set_position(crates[rng.random_range(0..crates.len())], by).unwrap();
            }
            peer.restore_from(&game, frame % 2 == 0);
            goal = if frame % 10 == 0 { random::lattice_point(&mut rng, 4) * 8.0 } else { goal };
            let moves = game.chase(goal, 4.0);
            assert_eq!(peer.chase(goal, 4.0), moves, "frame {frame} of round {round}");
            pushes += moves.iter().filter(|moved| moved.pushed_by.is_some()).count();
            ties +=
                moves.iter().filter(|moved| !moved.crushed && moved.touches().len() > 1).count();
            for _ in 0..10 {
                let (shape, motion) =
                    (scenery(&mut rng), random::lattice_point(&mut rng, 3) * 16.0);
                assert_eq!(peer.answers(&shape, motion), game.answers(&shape, motion));
            }
        }
    }
    assert!(pushes > 100 && ties > 300, "{pushes} pushes and {ties} ties");
}

#[test]
fn a_wide_body_lands_alike_on_more_crates_than_one_search_sorts() {
    let mut rng = seeded(143);
    let mut order: Vec<u16> = (0..400).collect();
    order.shuffle(&mut rng);
    let mut world = World::new();
    let unit = Aabb::new([0.0, 0.0], [1.0, 1.0]);
    let crates: Vec<Handle> = order.iter().map(|_| world.insert(unit).unwrap()).collect();
    for (&handle, &x) in crates.iter().zip(&order) {
        world.set_position(handle, [f32::from(x), 0.0]).unwrap();
        world.ray([0.0, 0.0], [1.0, 0.0], Mask::ALL);
    }
    let plank = Mover::new(Aabb::new([0.0, -1.0], [390.0, 0.0]), [2.5, -3.0]).unwrap();
    let mut game = Game::new(TileMap::new([16.0; 2]).unwrap(), world, [plank].into_iter());
    let mut peer = game.clone();
    for goal in [[3.5, 4.0], [9.0, 2.0], [1.0, 5.0]].map(Vec2::from) {
        let moves = game.chase(goal, 20.0);
        assert_eq!(
            (moves[0].position, peer.chase(goal, 20.0)),
            (Vec2::new(goal.x, 0.0), moves.clone())
        );
    }
}
