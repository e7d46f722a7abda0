//! Characters that run and jump over slopes, steps, one-way floors and moving platforms. The y axis points down.
//!
//! Each contender plays its own game from the same inputs, so the games drift apart. The result is the number of
//! characters that are on the floor, as an average over recent frames.

mod rapier;

use kasuri_game::tiles::{Corner, Side, Tile, TileKind, TileMap};
use kasuri_game::{
    Aabb, Body, Capsule, Layer, Mask, Platformer, Rotation, Shape, Space, SpaceEvents, Vec2,
};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::harness::Variant;

const TILE: f32 = 16.0;
const COLUMNS: i32 = 2000;
const HALF_SIZE: Vec2 = Vec2::new(4.0, 7.0);
const PLATFORM_HALF_SIZE: Vec2 = Vec2::new(24.0, 3.0);
const STEP_HEIGHT: f32 = 4.0;
const GRAVITY: f32 = 0.3;
const JUMP: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
enum Block {
    Full,
    Rising,
    Falling,
    Step,
    OneWay,
}

struct Level {
    blocks: Vec<([i32; 2], Block)>,
    /// The centre of each platform's path, and its amplitude.
    platforms: Vec<[Vec2; 2]>,
    starts: Vec<Vec2>,
}

impl Level {
    fn new(count: usize) -> Self {
        let (mut rng, mut blocks, mut platforms) =
            (Pcg64::seed_from_u64(5), Vec::new(), Vec::new());
        let (mut ground, mut heights) = (0, Vec::new());
        for x in 0..COLUMNS {
            let top = match rng.random_range(0..20) {
                0..3 if ground > -12 => Some(Block::Rising),
                3..6 if ground < 12 => Some(Block::Falling),
                6 => Some(Block::Step),
                _ => None,
            };
            ground += i32::from(top == Some(Block::Falling));
            blocks.extend(top.map(|block| ([x, ground - 1], block)));
            let first = if x == 0 || x == COLUMNS - 1 { ground - 20 } else { ground };
            blocks.extend((first..ground + 3).map(|y| ([x, y], Block::Full)));
            ground -= i32::from(top == Some(Block::Rising));
            let above = Vec2::new(x as f32 + 0.5, ground as f32 - 2.5) * TILE;
            match x % 40 {
                10 => blocks.extend((x..x + 4).map(|x| ([x, ground - 3], Block::OneWay))),
                30 => platforms.push([
                    above - Vec2::new(0.0, 12.0),
                    [[30.0, 0.0], [0.0, 10.0]][x as usize / 40 % 2].into(),
                ]),
                _ => {}
            }
            heights.push(above - Vec2::new(0.0, 4.0 * TILE));
        }
        let starts = (0..count).map(|_| heights[rng.random_range(2..heights.len() - 2)]).collect();
        Self { blocks, platforms, starts }
    }
}

fn platform_at([center, amplitude]: [Vec2; 2], frame: u32) -> Vec2 {
    center + amplitude * Rotation::from_radians(frame as f32 * 0.03).direction().y
}

/// The part of a character that is the game's own.
#[derive(Clone, Copy, Default)]
struct Runner {
    fall_speed: f32,
    is_on_floor: bool,
}

impl Runner {
    /// Each runs for four seconds in one direction, rests for a moment, and jumps every two seconds if it can.
    fn motion(&mut self, index: usize, frame: u32) -> Vec2 {
        let time = frame + 37 * index as u32;
        let direction = [1.0, 1.0, 1.0, 1.0, 0.0, -1.0, -1.0, -1.0, -1.0][(time / 60 % 9) as usize];
        self.fall_speed = match self.is_on_floor {
            true if time.is_multiple_of(120) => -JUMP,
            true => GRAVITY,
            false => (self.fall_speed + GRAVITY).min(JUMP),
        };
        Vec2::new(direction * (1.0 + (index % 5) as f32 * 0.3), self.fall_speed)
    }
}

/// Smooths the number of characters on the floor.
fn averaged(average: &mut f32, runners: &[Runner]) -> usize {
    *average += 0.05 * (runners.iter().filter(|it| it.is_on_floor).count() as f32 - *average);
    *average as usize
}

/// The input is the number of the frame.
pub fn variants(count: usize, is_alone: bool) -> Vec<Variant<u32>> {
    let level = Level::new(count);
    [ours(&level)].into_iter().chain((!is_alone).then(|| rapier::controller(&level))).collect()
}

fn ours(level: &Level) -> Variant<u32> {
    const CHARACTERS: Layer = Layer::new::<1>();
    let mut map = TileMap::new([TILE; 2]).expect("it is valid");
    let kinds = [
        TileKind::half(Corner::MaxXMaxY),
        TileKind::half(Corner::MinXMaxY),
        TileKind::shapes([Aabb::new([0.0, TILE - STEP_HEIGHT], [TILE; 2])]),
        TileKind::one_way(Side::MinY),
    ];
    let [rising, falling, step, one_way] = kinds.map(|kind| map.define(kind).expect("it is valid"));
    for &(cell, block) in &level.blocks {
        map.set(cell, [Tile::WALL, rising, falling, step, one_way][block as usize])
            .expect("it is defined");
    }
    let (mut space, paths) = (Space::new(map), level.platforms.clone());
    let mut insert = |body: Body| space.insert(body).expect("it is valid");
    let platform = Body::solid(Aabb::from_center(Vec2::ZERO, PLATFORM_HALF_SIZE));
    let platforms: Vec<_> =
        paths.iter().map(|&it| insert(platform.clone().position(platform_at(it, 0)))).collect();
    let half_length = HALF_SIZE.y - HALF_SIZE.x;
    let shapes: [Shape; 2] = [
        Aabb::from_center(Vec2::ZERO, HALF_SIZE).into(),
        Capsule::new([0.0, -half_length], [0.0, half_length], HALF_SIZE.x).into(),
    ];
    let settings = Platformer::new([0.0, -1.0]).step_height(STEP_HEIGHT);
    let character = |(index, &start): (usize, &Vec2)| {
        let body = Body::actor(&shapes[index % 2]).position(start).platformer(settings);
        insert(body.layer(CHARACTERS).mask(Mask::from(Layer::default())))
    };
    let actors: Vec<_> = level.starts.iter().enumerate().map(character).collect();
    let (mut runners, mut events, mut average) =
        (vec![Runner::default(); actors.len()], SpaceEvents::default(), 0.0);
    Variant::new("kasuri", "Space::move_and_slide and step", move |&frame: &u32| {
        for (&platform, &path) in platforms.iter().zip(&paths) {
            space.move_solid_to(platform, platform_at(path, frame)).expect("it is a solid");
        }
        for (index, (&actor, runner)) in actors.iter().zip(&mut runners).enumerate() {
            let moved = space.move_and_slide(actor, runner.motion(index, frame));
            runner.is_on_floor = moved.expect("it is an actor").is_on_floor();
        }
        space.step(&mut events);
        averaged(&mut average, &runners)
    })
}
