//! The collision code of a platformer. Run it with `cargo run --example platformer`.
//!
//! The hero runs over a hill, rides a ferry across a pit, and jumps through a one-way floor for a coin.

use kasuri_game::tiles::{Corner, Side, Tile, TileKind, TileMap};
use kasuri_game::{
    Aabb, Body, Capsule, Circle, Error, Handle, Platformer, Space, SpaceEvents, Vec2,
};

const COIN: u64 = 1;
const MAP: [&str; 4] = [
    "                   o ",
    "                  ---",
    " @  /#\\ o            ",
    "##########       ####",
];

struct Game {
    space: Space,
    events: SpaceEvents,
    hero: Handle,
    ferry: Handle,
    velocity: Vec2,
    coins: u32,
}

impl Game {
    fn new() -> Result<Self, Error> {
        let mut map = TileMap::new([16.0, 16.0])?;
        let rising = map.define(TileKind::half(Corner::MaxXMaxY))?;
        let falling = map.define(TileKind::half(Corner::MinXMaxY))?;
        let ledge = map.define(TileKind::one_way(Side::MinY))?;
        let mut space = Space::new(map);
        let walker = Platformer::new([0.0, -1.0]).step_height(4.0).corner_correction(3.0);
        let hero = space
            .insert(Body::actor(Capsule::new([0.0, -2.0], [0.0, 2.0], 4.0)).platformer(walker))?;
        let ferry = space
            .insert(Body::solid(Aabb::new([0.0, 0.0], [32.0, 4.0])).position([160.0, 48.0]))?;
        for (cell, letter) in cells() {
            let (at, coin) = (space.walls().center_of(cell), Circle::new([0.0, 0.0], 3.0));
            match letter {
                '#' => space.walls_mut().set(cell, Tile::WALL)?,
                '/' => space.walls_mut().set(cell, rising)?,
                '\\' => space.walls_mut().set(cell, falling)?,
                '-' => space.walls_mut().set(cell, ledge)?,
                '@' => space.teleport(hero, at)?,
                'o' => _ = space.insert(Body::sensor(coin).position(at).user(COIN))?,
                _ => {}
            }
        }
        Ok(Self {
            space,
            events: SpaceEvents::default(),
            hero,
            ferry,
            velocity: Vec2::ZERO,
            coins: 0,
        })
    }

    /// Speeds are in pixels per frame.
    fn update(&mut self, run: f32, jumps: bool, ferry_speed: f32) -> Result<(), Error> {
        let Self { space, events, hero, ferry, velocity, coins } = self;
        space.move_solid(*ferry, [ferry_speed, 0.0])?;
        *velocity = Vec2::new(run, velocity.y + 0.25);
        if jumps && space.is_on_floor(*hero) {
            velocity.y = -4.5;
        }
        *velocity = space.move_and_slide(*hero, *velocity)?.onward;
        space.step(events);
        for pair in &events.began {
            if let Some((coin, COIN)) = pair.other(*hero) {
                *coins += u32::from(space.remove(coin));
            }
        }
        Ok(())
    }
}

fn cells() -> impl Iterator<Item = ([i32; 2], char)> {
    MAP.iter().zip(0..).flat_map(|(row, y)| row.chars().zip(0..).map(move |(it, x)| ([x, y], it)))
}

fn main() -> Result<(), Error> {
    let mut game = Game::new()?;
    let inputs = [
        (76, 2.0, false, 0.0),
        (80, 0.0, false, 1.0),
        (28, 2.0, false, 0.0),
        (1, 0.0, true, 0.0),
        (60, 0.0, false, 0.0),
    ];
    for (frames, run, jumps, ferry_speed) in inputs {
        (0..frames).try_for_each(|_| game.update(run, jumps, ferry_speed))?;
    }
    let position = game.space.position(game.hero);
    println!("The hero has {} coins, and stands at {position:?}.", game.coins);
    assert_eq!((game.coins, position.map(|it| it.y)), (2, Some(10.0)));
    Ok(())
}
