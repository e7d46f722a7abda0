//! A walk through a dungeon, with a sword, arrows and a pickaxe.

mod enemy;
mod land;
mod view;

use std::sync::Arc;

use anyhow::Result;
use enemy::{ENEMIES, Enemy, HEROES};
use kasuri::bullets::{Bullet, BulletId, Crossfire, Pool, ShotHit, structs};
use kasuri::tiles::WallHit;
use kasuri::{
    Aabb, Circle, Collider, Handle, Mover, Obstacle, Rotation, Sector, Vec2, World, shift_origin,
};
use kasuri_maps::Dungeon;
pub use land::Ground;
use land::{FLYING, Land};
pub use view::{ShownEnemy, View};

use super::dice::{Dice, heading};
use super::sparks::{Cause, Sparks};
use super::{Button, Controls, FIELD, Meter, Scene};

const RADIUS: f32 = 6.0;
const SPEED: f32 = 1.75;
pub const HEARTS: u32 = 5;
const SWING_FRAMES: u32 = 14;
const LIGHT: f32 = 170.0;
const LIGHT_RAYS: u16 = 360;
/// Further out than this, the origin is brought to the hero.
const FAR: f32 = 4096.0;

pub(super) struct Crawl {
    land: Land,
    world: World,
    hero: Mover,
    handle: Handle,
    facing: Vec2,
    hearts: u32,
    slain: u32,
    /// The frames that are left of being unhurtable, of the sword's swing, and until the next arrow.
    shield: u32,
    swing: u32,
    reload: u32,
    is_stopped: bool,
    shows_chunks: bool,
    enemies: Vec<Enemy>,
    arrows: Pool,
    light: Vec<Vec2>,
    sparks: Sparks,
    dice: Dice,
    results: Results,
}

#[derive(Default)]
struct Results {
    crossfire: Crossfire,
    pierced: Vec<ShotHit<BulletId>>,
    stuck: Vec<(BulletId, WallHit)>,
    cut: Vec<Handle>,
    culled: Vec<(BulletId, Bullet)>,
}

impl Crawl {
    pub(super) fn new(map: Option<Arc<Dungeon>>) -> Result<Self> {
        let (land, mut world) = (Land::new(map)?, World::new());
        let (body, start) = (Circle::new(Vec2::ZERO, RADIUS * land.unit), land.start()?);
        let (hero, handle) = (
            Mover::new(body, start)?,
            world.insert(Collider::new(body).position(start).layer(HEROES))?,
        );
        let mut crawl = Self {
            land,
            world,
            hero,
            handle,
            facing: Vec2::new(1.0, 0.0),
            hearts: HEARTS,
            slain: 0,
            shield: 0,
            swing: 0,
            reload: 0,
            is_stopped: false,
            shows_chunks: false,
            enemies: Vec::new(),
            arrows: Pool::default(),
            light: Vec::new(),
            sparks: Sparks::new(),
            dice: Dice::new(3),
            results: Results::default(),
        };
        crawl.stream()?;
        Ok(crawl)
    }

    fn body(&self) -> Circle {
        Circle::new(self.hero.position(), RADIUS * self.land.unit)
    }

    fn sword(&self) -> Sector {
        Sector::new(
            self.hero.position(),
            30.0 * self.land.unit,
            Rotation::towards(self.facing),
            2.4,
        )
    }

    /// Enemies come with their chunks, and go with them.
    fn stream(&mut self) -> Result<()> {
        let (at, unit) = (self.hero.position(), self.land.unit);
        self.land.follow(at, &mut self.world)?;
        let lairs = self.land.active.woke().iter().flat_map(|&chunk| self.land.lairs(chunk, at));
        for lair in lairs {
            self.enemies.push(Enemy::new(lair, self.dice.direction(), unit, &mut self.world)?);
        }
        let is_gone = |enemy: &mut Enemy| {
            enemy.health == 0
                || !self
                    .land
                    .active
                    .is_awake(self.land.walls.cell_at(enemy.mover.position()).chunk())
        };
        self.enemies.extract_if(.., is_gone).for_each(|enemy| _ = self.world.remove(enemy.handle));
        Ok(())
    }

    /// Keeps far places as precise as near ones.
    fn recenter(&mut self) -> Result<()> {
        let chunk = self.land.walls.cell_at(self.hero.position()).chunk();
        let shift = shift_origin(&mut self.land.walls, &mut self.world, chunk)?;
        self.hero.set_position(self.hero.position() - shift)?;
        for enemy in &mut self.enemies {
            enemy.mover.set_position(enemy.mover.position() - shift)?;
            enemy.goal = enemy.goal.map(|goal| goal - shift);
        }
        self.sparks.all.iter_mut().for_each(|spark| spark.position -= shift);
        Ok(self.arrows.edit_all(|_, arrow| {
            (arrow.position, arrow.previous) = (arrow.position - shift, arrow.previous - shift)
        })?)
    }

    fn walk(&mut self, controls: &Controls, meter: &mut Meter) -> Result<()> {
        let (way, from) = (controls.direction(), self.hero.position());
        let is_aiming = controls.mouse_moved
            || controls.held(Button::Click)
            || controls.held(Button::RightClick);
        let look = if is_aiming { (controls.mouse - FIELD / 2.0).normalize_or_zero() } else { way };
        self.facing = if look == Vec2::ZERO { self.facing } else { look };

        let moved = meter.time(|| {
            self.hero.slide_among(
                &self.land.walls,
                &self.world,
                way * (SPEED * self.land.unit),
                ENEMIES,
            )
        });
        self.world.set_position(self.handle, moved.position)?;
        meter.note_points([moved.position]);
        let is_stopped = moved.position == from
            && moved.touches().iter().any(|touch| matches!(touch.obstacle, Obstacle::Wall(_)));
        if !std::mem::replace(&mut self.is_stopped, is_stopped) && is_stopped {
            meter.event(format_args!("the hero stops at a wall, at ({}, {})", from.x, from.y));
        }
        Ok(())
    }

    fn fight(&mut self, controls: &Controls, meter: &mut Meter) -> Result<()> {
        let (at, unit) = (self.hero.position(), self.land.unit);
        if (controls.held(Button::Space) || controls.held(Button::RightClick)) && self.swing == 0 {
            let (sword, walls, cut) = (self.sword(), &self.land.walls, &mut self.results.cut);
            meter.time(|| self.world.overlapping(sword, ENEMIES, cut));
            meter.note(cut.iter().map(|handle| handle.index() as u64));
            let is_cut = |enemy: &&mut Enemy| {
                cut.contains(&enemy.handle)
                    && walls.line_of_sight(at, enemy.mover.position(), FLYING)
            };
            for enemy in self.enemies.iter_mut().filter(is_cut) {
                enemy.hurt(2, at);
                self.sparks.burst(enemy.mover.position(), Cause::Hit, 10, 2.5 * unit);
            }
            self.swing = SWING_FRAMES;
        }
        if (controls.held(Button::Z) || controls.held(Button::Click)) && self.reload == 0 {
            self.arrows.spawn(Bullet::new(at, 1.5 * unit).velocity(self.facing * (7.0 * unit)))?;
            self.reload = 11;
        }
        let ahead = || self.land.walls.ray(at, self.facing * (24.0 * unit), FLYING);
        if let Some(hit) = controls.pressed(Button::X).then(|| meter.time(ahead)).flatten()
            && self.land.break_wall(hit.wall)?
        {
            self.sparks.burst(
                hit.point + self.facing * (6.0 * unit),
                Cause::Rubble,
                30,
                2.0 * unit,
            );
            meter.event("the hero breaks a wall");
        }
        Ok(())
    }

    fn fly_arrows(&mut self, meter: &mut Meter) -> Result<()> {
        let (found, unit, at) = (&mut self.results, self.land.unit, self.hero.position());
        self.arrows.advance(1.0)?;
        meter.time(|| {
            self.land.walls.scan(self.arrows.swept(), FLYING, &mut found.stuck);
            found.crossfire.first_hits(
                self.arrows.swept(),
                structs(&self.enemies, Enemy::body),
                &mut found.pierced,
            );
        });
        meter.note_numbers(
            found
                .stuck
                .iter()
                .map(|(_, hit)| hit.time)
                .chain(found.pierced.iter().map(|hit| hit.time)),
        );
        for hit in &found.pierced {
            if found.stuck.iter().all(|(id, wall)| *id != hit.shot || wall.time > hit.time) {
                self.arrows.remove(hit.shot);
                self.enemies[hit.target].hurt(1, at);
                self.sparks.burst(
                    self.enemies[hit.target].mover.position(),
                    Cause::Hit,
                    6,
                    2.0 * unit,
                );
            }
        }
        for (_, hit) in found.stuck.iter().filter(|(id, _)| self.arrows.remove(*id).is_some()) {
            self.sparks.burst(hit.point, Cause::Rubble, 4, unit);
        }
        Ok(self.arrows.cull(Aabb::from_center(at, [400.0 * unit; 2]), &mut found.culled)?)
    }

    fn move_enemies(&mut self, meter: &mut Meter) -> Result<()> {
        let (hero, unit) = ((self.body(), self.handle), self.land.unit);
        for enemy in &mut self.enemies {
            let deeds = meter.time(|| enemy.act(hero, &self.land.walls, &self.world));
            self.world.set_position(enemy.handle, enemy.mover.position())?;
            meter.note_points([enemy.mover.position()]);
            if enemy.health == 0 {
                self.slain += 1;
                self.sparks.burst(enemy.mover.position(), Cause::Hurt, 30, 3.0 * unit);
                meter.event("an enemy is slain");
            } else if deeds.noticed {
                meter.event("an enemy sees the hero");
            } else if deeds.bit && self.shield == 0 && self.hearts > 0 {
                (self.hearts, self.shield) = (self.hearts - 1, 70);
                self.sparks.burst(hero.0.center, Cause::Hurt, 20, 2.5 * unit);
                meter
                    .event(format_args!("the hero is bitten, and has {} hearts left", self.hearts));
            }
        }
        Ok(())
    }

    fn shine(&mut self) {
        let (at, range) = (self.hero.position(), LIGHT * self.land.unit);
        let rays = (0..LIGHT_RAYS)
            .map(|ray| heading(f32::from(ray) * 360.0 / f32::from(LIGHT_RAYS)) * range);
        self.light.clear();
        self.light.extend(rays.map(|ray| {
            at + ray * self.land.walls.ray(at, ray, FLYING).map_or(1.0, |hit| hit.time)
        }));
    }
}

impl Scene for Crawl {
    fn step(&mut self, controls: &Controls, meter: &mut Meter) -> Result<()> {
        for timer in [&mut self.shield, &mut self.swing, &mut self.reload] {
            *timer = timer.saturating_sub(1);
        }
        self.shows_chunks ^= controls.pressed(Button::C);
        self.sparks.advance();
        if self.hearts > 0 {
            self.walk(controls, meter)?;
            self.fight(controls, meter)?;
        }
        self.fly_arrows(meter)?;
        self.move_enemies(meter)?;
        if self.hero.position().length() > FAR * self.land.unit {
            self.recenter()?;
        }
        self.stream()?;
        meter.time(|| self.shine());
        meter.note_points(self.light.iter().copied());
        Ok(())
    }

    fn view(&self) -> super::View {
        super::View::Dungeon(Box::new(View::of(self)))
    }
}
