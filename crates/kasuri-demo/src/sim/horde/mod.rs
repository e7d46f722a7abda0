//! The horde scene: a survivors-like game against a crowd of up to 100,000 enemies.

mod enemies;
mod level;
mod view;
mod weapons;

use anyhow::Result;
use enemies::Enemies;
pub use enemies::RADIUS as ENEMY_RADIUS;
use kasuri::{Circle, Mover, Obstacles, Vec2};
use kasuri_game::{AgentId, VisibilityPolygon};
use level::Level;
pub use level::{Ground, TILE};
pub use view::HordeView;
use weapons::Weapons;

use super::sparks::{SparkKind, Sparks};
use super::{Button, Controls, Scene, SceneView, Telemetry};

const COUNTS: [usize; 4] = [3000, 10_000, 30_000, 100_000];
const RADIUS: f32 = 6.0;
const SPEED: f32 = 1.75;
const FULL_HEALTH: u32 = 2000;
/// Each enemy that touches the hero takes one point of health in a frame, up to this many.
const MAX_BITES: usize = 4;
const LIGHT_RANGE: f32 = 300.0;

pub(super) struct Horde {
    /// The index in `COUNTS`.
    count_index: usize,
    level: Level,
    enemies: Enemies,
    weapons: Weapons,
    hero: Mover,
    health: u32,
    /// Whether the crowd holds the hero. Otherwise the hero parts it.
    can_be_held: bool,
    is_stuck: bool,
    is_zoomed_out: bool,
    is_reported: bool,
    biters: Vec<AgentId>,
    light: VisibilityPolygon,
    sparks: Sparks,
}

impl Horde {
    pub(super) fn new() -> Result<Self> {
        Self::with_count(0)
    }

    fn with_count(count_index: usize) -> Result<Self> {
        let level = Level::generate(COUNTS[count_index])?;
        Ok(Self {
            count_index,
            enemies: Enemies::new(COUNTS[count_index], &level)?,
            weapons: Weapons::default(),
            hero: Mover::new(Circle::new(Vec2::ZERO, RADIUS), level.start)?,
            level,
            health: FULL_HEALTH,
            can_be_held: false,
            is_stuck: false,
            is_zoomed_out: false,
            is_reported: false,
            biters: Vec::new(),
            light: VisibilityPolygon::new(),
            sparks: Sparks::new(),
        })
    }

    fn body(&self) -> Circle {
        Circle::new(self.hero.position(), RADIUS)
    }

    fn torch(&self) -> Circle {
        Circle::new(self.hero.position(), LIGHT_RANGE)
    }

    fn change_settings(&mut self, controls: &Controls, telemetry: &Telemetry) -> Result<()> {
        let change = isize::from(controls.pressed(Button::Plus))
            - isize::from(controls.pressed(Button::Minus));
        let index = self.count_index.saturating_add_signed(change).min(COUNTS.len() - 1);
        if index != self.count_index {
            let Self { can_be_held, is_zoomed_out, .. } = *self;
            *self = Self { can_be_held, is_zoomed_out, ..Self::with_count(index)? };
        }
        if !std::mem::replace(&mut self.is_reported, true) {
            let (count, cells) = (self.enemies.crowd.len(), self.level.floor_count());
            telemetry.event(format_args!("{count} enemies stand on {cells} cells"));
        }
        self.is_zoomed_out ^= controls.pressed(Button::C);
        if controls.pressed(Button::Z) {
            self.can_be_held = !self.can_be_held;
            telemetry.event(if self.can_be_held {
                "the crowd can hold the hero"
            } else {
                "the hero can part the crowd"
            });
        }
        Ok(())
    }

    fn walk(&mut self, controls: &Controls, telemetry: &mut Telemetry) {
        let wanted = controls.direction() * SPEED;
        let motion = if self.can_be_held {
            telemetry.time(|| self.enemies.crowd.limit_motion(self.body(), wanted))
        } else {
            wanted
        };
        let moved = telemetry.time(|| self.hero.slide(&self.level.walls, motion));
        telemetry.hash_points([moved.position]);
        let is_stuck = motion.length() < 0.1 * wanted.length();
        if !std::mem::replace(&mut self.is_stuck, is_stuck) && is_stuck {
            telemetry.event("the hero is stuck in the crowd");
        }
    }

    fn take_bites(&mut self, telemetry: &mut Telemetry) {
        let hero = self.body();
        telemetry.time(|| self.enemies.crowd.overlapping(hero, &mut self.biters));
        telemetry.hash_words(self.biters.iter().map(|id| id.to_bits()));
        let bites = self.biters.len().min(MAX_BITES);
        self.sparks.burst(hero.center, SparkKind::Hurt, bites.min(1), 2.0);
        self.health = match bites {
            0 => FULL_HEALTH.min(self.health + 1),
            _ => self.health.saturating_sub(bites as u32),
        };
        if self.health == 0 {
            telemetry.event("the hero falls");
        }
    }

    fn look_around(&mut self, telemetry: &mut Telemetry) -> Result<()> {
        let torch = self.torch();
        telemetry.time(|| self.light.update(&Obstacles::of_map(&self.level.walls), torch))?;
        telemetry.hash_points(self.light.points().iter().copied());
        self.level.explore(torch, telemetry)
    }
}

impl Scene for Horde {
    fn step(&mut self, controls: &Controls, telemetry: &mut Telemetry) -> Result<()> {
        self.change_settings(controls, telemetry)?;
        self.sparks.advance();
        let is_alive = self.health > 0;
        if is_alive {
            self.walk(controls, telemetry);
        }
        let (hero, walls) = (self.body(), &self.level.walls);
        self.enemies.chase(hero, walls, telemetry)?;
        if is_alive {
            self.weapons.shoot(hero.center, walls, &self.enemies, telemetry)?;
            if controls.held(Button::Space) || controls.held(Button::X) {
                self.weapons.blast(hero.center, walls, &mut self.enemies, telemetry)?;
            }
        }
        self.weapons.advance(&self.level, &mut self.enemies, &mut self.sparks, telemetry)?;
        self.enemies.replace_slain(hero.center, &self.level, &mut self.sparks, telemetry)?;
        if is_alive {
            self.take_bites(telemetry);
        }
        self.look_around(telemetry)
    }

    fn view(&self) -> SceneView {
        SceneView::Horde(Box::new(HordeView::of(self)))
    }
}
