//! The collision code of a top-down game. Run it with `cargo run --example top_down`.
//!
//! The hero pushes a crate out of the way, takes a key that opens a door, and fights the guard behind it.

use kasuri_game::tiles::{Tile, TileMap};
use kasuri_game::{Aabb, Body, Circle, Error, Handle, Mask, Sector, Space, SpaceEvents, Vec2};

const HERO: u64 = 1;
const SWORD: u64 = 2;
const GUARD: u64 = 3;
const KEY: u64 = 4;
const MAP: [&str; 5] =
    ["##############", "#       #    #", "#@ c  k D   g#", "#       #    #", "##############"];

struct Game {
    space: Space,
    events: SpaceEvents,
    hero: Handle,
    sword: Handle,
    doors: Vec<Handle>,
    guards: Vec<Handle>,
}

impl Game {
    fn new() -> Result<Self, Error> {
        let mut space = Space::new(TileMap::new([16.0, 16.0])?);
        let (round, square) =
            (Circle::new([0.0, 0.0], 6.0), Aabb::from_center([0.0, 0.0], [8.0, 8.0]));
        let actor = Body::actor(round).blocked_by_actors(Mask::ALL);
        let hero = space.insert(actor.clone().user(HERO))?;
        let sword = space
            .attach(hero, Body::sensor(Sector::new([0.0, 0.0], 22.0, 0.0, 2.0)).user(SWORD))?;
        let (mut doors, mut guards) = (Vec::new(), Vec::new());
        for (cell, letter) in cells() {
            let at = space.walls().center_of(cell);
            match letter {
                '#' => space.walls_mut().set(cell, Tile::WALL)?,
                '@' => space.teleport(hero, at)?,
                'c' => _ = space.insert(Body::pushable(square).position(at))?,
                'k' => _ = space.insert(Body::sensor(round).position(at).user(KEY))?,
                'D' => doors.push(space.insert(Body::solid(square).position(at))?),
                'g' => guards.push(space.insert(actor.clone().position(at).user(GUARD))?),
                _ => {}
            }
        }
        Ok(Self { space, events: SpaceEvents::default(), hero, sword, doors, guards })
    }

    fn update(&mut self, walk: Vec2, attacks: bool, log: &mut Vec<&str>) -> Result<(), Error> {
        let Self { space, events, hero, sword, doors, guards } = self;
        space.set_enabled(*sword, attacks)?;
        let prey = space.move_and_slide(*hero, walk)?.position;
        for &guard in &*guards {
            let eye =
                space.position(guard).filter(|&eye| space.line_of_sight(eye, prey, Mask::ALL));
            if let Some(eye) = eye {
                space.move_and_slide(guard, (prey - eye).normalize_or_zero())?;
            }
        }
        space.step(events);
        for pair in &events.began {
            if let Some((_, key)) = pair.between(HERO, KEY) {
                doors.drain(..).chain([key]).for_each(|body| _ = space.remove(body));
                log.push("the key opens the door");
            } else if let Some((_, guard)) = pair.between(SWORD, GUARD) {
                space.remove(guard);
                log.push("the guard falls");
            } else if pair.between(HERO, GUARD).is_some() {
                log.push("the guard strikes");
            }
        }
        Ok(())
    }
}

fn cells() -> impl Iterator<Item = ([i32; 2], char)> {
    MAP.iter().zip(0..).flat_map(|(row, y)| row.chars().zip(0..).map(move |(it, x)| ([x, y], it)))
}

fn main() -> Result<(), Error> {
    let (mut game, mut log) = (Game::new()?, Vec::new());
    let inputs =
        [(8, [0.0, -2.0]), (16, [2.0, 0.0]), (8, [0.0, 2.0]), (34, [2.0, 0.0]), (90, [0.0, 0.0])];
    for (frames, walk) in inputs {
        (0..frames).try_for_each(|_| game.update(walk.into(), false, &mut log))?;
    }
    game.update(Vec2::ZERO, true, &mut log)?;
    println!("{}", log.join("\n"));
    assert_eq!(log, ["the key opens the door", "the guard strikes", "the guard falls"]);
    Ok(())
}
