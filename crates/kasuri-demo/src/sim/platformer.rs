//! The platformer scene: slopes, steps, one-way floors, moving platforms, crates and a crusher.

use anyhow::Result;
use kasuri::tiles::{Corner, Side, Tile, TileKind, TileMap};
use kasuri::{Aabb, Capsule, Circle, Handle, Shape, Vec2};
use kasuri_game::{Body, Line, Platformer, Role, Space, SpaceEvents};

use super::sparks::{Spark, SparkKind, Sparks};
use super::{Button, Controls, Scene, SceneView, Telemetry, unit_vector};

/// `1` to `3` are steps, `-` is a one-way floor, `c` is a crate and `o` is a coin. `F`, `L` and `X` are the ferry, the
/// lift and the crusher.
const MAP: [&str; 22] = [
    r"##############################",
    r"#                            #",
    r"#                            #",
    r"#                            #",
    r"#  o                         #",
    r"#                   o        #",
    r"#-----#   /#\      ---       #",
    r"#     #########F      ####   #",
    r"#                            #",
    r"#                            #",
    r"#  o                         #",
    r"#-----        ####           #",
    r"#             ####           #",
    r"#             ####           #",
    r"#-----        #X #           #",
    r"#                            #",
    r"#                            #",
    r"#        o                   #",
    r"#      /##321  o   c c    L  #",
    r"# @ /#####################   #",
    r"##########################   #",
    r"##############################",
];
const TILE: f32 = 16.0;
pub const LEVEL: Aabb =
    Aabb { min: Vec2::ZERO, max: Vec2::new(MAP[0].len() as f32 * TILE, MAP.len() as f32 * TILE) };
/// Speeds are in units per step.
const RUN: f32 = 1.6;
const JUMP: f32 = 5.4;
const GRAVITY: f32 = 0.26;
const MAX_FALL: f32 = 6.0;
const COIN: u64 = 1;

/// A solid that swings between `home` and `home + travel`.
struct Machine {
    handle: Handle,
    name: &'static str,
    home: Vec2,
    travel: Vec2,
    degrees_per_step: f32,
}

pub(super) struct PlatformerScene {
    space: Space,
    events: SpaceEvents,
    hero: Handle,
    start: Vec2,
    velocity: Vec2,
    /// Each crate, and the speed at which it falls.
    crates: Vec<(Handle, f32)>,
    machines: Vec<Machine>,
    steps: u32,
    coins_left: usize,
    shows_outlines: bool,
    sparks: Sparks,
}

pub struct PlatformerView {
    /// Each shape, and whether it is one-way.
    pub shapes: Vec<(Shape, Role, bool)>,
    pub outlines: Vec<Line>,
    pub hero: Vec2,
    pub floor_normal: Option<Vec2>,
    pub floor_velocity: Vec2,
    pub coins_left: usize,
    pub sparks: Vec<Spark>,
}

fn cells() -> impl Iterator<Item = ([i32; 2], char)> {
    MAP.iter().zip(0..).flat_map(|(row, y)| row.chars().zip(0..).map(move |(it, x)| ([x, y], it)))
}

fn walls() -> Result<TileMap> {
    let mut map = TileMap::new([TILE; 2])?;
    let step =
        |quarters: f32| TileKind::shapes([Aabb::new([0.0, TILE - 4.0 * quarters], [TILE; 2])]);
    let kinds = [
        ('/', TileKind::half(Corner::MaxXMaxY)),
        ('\\', TileKind::half(Corner::MinXMaxY)),
        ('-', TileKind::one_way(Side::MinY)),
        ('1', step(1.0)),
        ('2', step(2.0)),
        ('3', step(3.0)),
    ];
    let mut legend = vec![('#', Tile::WALL)];
    for (letter, kind) in kinds {
        legend.push((letter, map.define(kind)?));
    }
    for (cell, letter) in cells() {
        map.set(cell, legend.iter().find(|it| it.0 == letter).map_or(Tile::EMPTY, |it| it.1))?;
    }
    Ok(map)
}

impl PlatformerScene {
    pub(super) fn new() -> Result<Self> {
        let mut space = Space::new(walls()?);
        let walker = Platformer::new([0.0, -1.0]).step_height(4.0).corner_correction(3.0);
        let hero = space
            .insert(Body::actor(Capsule::new([0.0, -2.5], [0.0, 2.5], 4.5)).platformer(walker))?;
        let (mut start, mut crates, mut machines) = (Vec2::ZERO, Vec::new(), Vec::new());
        for (cell, letter) in cells() {
            let (at, home) = (space.walls().center_of(cell), space.walls().cell_bounds(cell).min);
            let mut machine = |name, body: Body, travel: [f32; 2], degrees_per_step| {
                let (handle, travel) = (space.insert(body.position(home))?, travel.into());
                machines.push(Machine { handle, name, home, travel, degrees_per_step });
                anyhow::Ok(())
            };
            let plank =
                |width: f32, top: f32| Body::solid(Aabb::new([0.0, top], [width, top + 5.0]));
            match letter {
                'F' => machine("ferry", plank(32.0, 0.0), [80.0, 0.0], 1.5)?,
                'L' => machine(
                    "lift",
                    plank(48.0, TILE).one_way_towards([0.0, 1.0]),
                    [0.0, -192.0],
                    0.75,
                )?,
                'X' => {
                    machine(
                        "crusher",
                        Body::solid(Aabb::new([0.0, -48.0], [32.0, TILE])),
                        [0.0, 64.0],
                        2.5,
                    )?;
                }
                'c' => {
                    let body =
                        Body::pushable(Aabb::from_center(Vec2::ZERO, [7.0; 2])).platformer(walker);
                    crates.push((space.insert(body.position(at))?, 0.0));
                }
                'o' => {
                    _ = space.insert(
                        Body::sensor(Circle::new(Vec2::ZERO, 4.0)).position(at).user(COIN),
                    )?
                }
                '@' => start = at,
                _ => {}
            }
        }
        space.teleport(hero, start)?;
        Ok(Self {
            space,
            events: SpaceEvents::default(),
            hero,
            start,
            velocity: Vec2::ZERO,
            crates,
            machines,
            steps: 0,
            coins_left: cells().filter(|it| it.1 == 'o').count(),
            shows_outlines: false,
            sparks: Sparks::new(),
        })
    }

    fn move_machines_and_crates(&mut self) -> Result<()> {
        // Each machine's cycle divides this number of steps.
        self.steps = (self.steps + 1) % 1440;
        for &Machine { handle, home, travel, degrees_per_step, .. } in &self.machines {
            let swing = 0.5 - 0.5 * unit_vector(degrees_per_step * self.steps as f32).x;
            self.space.move_solid_to(handle, home + travel * swing)?;
        }
        for (handle, fall) in &mut self.crates {
            *fall = self
                .space
                .move_and_slide(*handle, [0.0, (*fall + GRAVITY).min(MAX_FALL)])?
                .onward
                .y;
        }
        Ok(())
    }

    fn move_hero(&mut self, controls: &Controls, telemetry: &mut Telemetry) -> Result<()> {
        let (space, hero) = (&mut self.space, self.hero);
        let run = f32::from(controls.held(Button::Right)) - f32::from(controls.held(Button::Left));
        self.velocity = Vec2::new(RUN * run, (self.velocity.y + GRAVITY).min(MAX_FALL));
        let jumps =
            [Button::Space, Button::Z, Button::Up].into_iter().any(|it| controls.pressed(it));
        if jumps && space.is_on_floor(hero) {
            self.velocity.y = space.floor_velocity(hero).y.min(0.0) - JUMP;
        } else if controls.pressed(Button::Down) && space.drop_through(hero)? {
            telemetry.event("the hero drops through a floor");
        }
        let floor = space.floor_body(hero);
        let moved = telemetry.time(|| space.move_and_slide(hero, self.velocity))?;
        self.velocity = moved.onward;
        let boarded = space.floor_body(hero).filter(|&it| Some(it) != floor);
        if let Some(machine) = self.machines.iter().find(|it| Some(it.handle) == boarded) {
            telemetry.event(format_args!("the hero rides the {}", machine.name));
        }
        Ok(())
    }

    fn handle_events(&mut self, telemetry: &mut Telemetry) -> Result<()> {
        let (at, space) = (self.space.position(self.hero).unwrap_or_default(), &mut self.space);
        for (other, user) in self.events.began.iter().filter_map(|pair| pair.other(self.hero)) {
            if user == COIN && space.remove(other) {
                self.coins_left -= 1;
                self.sparks.burst(at, SparkKind::Hit, 16, 1.5);
                telemetry
                    .event(format_args!("the hero takes a coin, and {} are left", self.coins_left));
            } else if space.role(other) == Some(Role::Pushable) {
                telemetry.event("the hero touches a crate");
            }
        }
        if self.events.crushed.iter().any(|crush| crush.body == self.hero) {
            self.sparks.burst(at, SparkKind::Hurt, 40, 2.5);
            space.teleport(self.hero, self.start)?;
            telemetry.event("the hero is crushed");
        }
        Ok(())
    }
}

impl Scene for PlatformerScene {
    fn step(&mut self, controls: &Controls, telemetry: &mut Telemetry) -> Result<()> {
        self.shows_outlines ^= controls.pressed(Button::C);
        self.sparks.advance();
        telemetry.time(|| self.move_machines_and_crates())?;
        self.move_hero(controls, telemetry)?;
        telemetry.time(|| self.space.step(&mut self.events));
        telemetry.hash_points(self.space.handles().filter_map(|it| self.space.position(it)));
        self.handle_events(telemetry)
    }

    fn view(&self) -> SceneView {
        let (space, mut outlines) = (&self.space, Vec::new());
        let bodies = space.handles().filter_map(|it| {
            Some((space.shape(it)?, space.role(it)?, space.one_way(it).is_some()))
        });
        let walls = cells().flat_map(|(cell, _)| space.walls().cell_shapes(cell)).map(|shape| {
            let is_one_way = matches!(shape, Shape::Segment(_));
            (shape, Role::Wall, is_one_way)
        });
        if self.shows_outlines {
            _ = space.outlines(LEVEL, &mut outlines);
        }
        SceneView::Platformer(Box::new(PlatformerView {
            shapes: bodies.chain(walls).filter(|_| !self.shows_outlines).collect(),
            outlines,
            hero: space.position(self.hero).unwrap_or_default(),
            floor_normal: space.floor_normal(self.hero),
            floor_velocity: space.floor_velocity(self.hero),
            coins_left: self.coins_left,
            sparks: self.sparks.all.clone(),
        }))
    }
}
