//! The dungeon scene: a hero with a sword, arrows and a pickaxe.

mod enemy;
mod terrain;
mod view;

use std::sync::Arc;

use anyhow::Result;
use enemy::Enemy;
use kasuri::bullets::{Bullet, BulletId, Crossfire, Pool, ShotHit, structs};
use kasuri::tiles::WallHit;
use kasuri::{Aabb, Circle, Handle, Mask, Obstacle, Rotation, Sector, Vec2};
use kasuri_game::{Body, QueryFilter};
use kasuri_maps::Dungeon;
pub use terrain::Ground;
use terrain::{FLYING, Terrain};
pub use view::{DungeonView, EnemyView};

use super::rng::Rng;
use super::sparks::{SparkKind, Sparks};
use super::{Button, Controls, FIELD, Scene, Telemetry, unit_vector};

const RADIUS: f32 = 6.0;
const SPEED: f32 = 1.75;
pub const HEARTS: u32 = 5;
const SWING_FRAMES: u32 = 14;
const LIGHT_RANGE: f32 = 170.0;
const LIGHT_RAYS: u16 = 360;
/// The origin is moved to the hero when the hero is further from it than this, in game units.
const RECENTER_DISTANCE: f32 = 4096.0;

pub(super) struct DungeonScene {
    terrain: Terrain,
    hero: Handle,
    facing: Vec2,
    hearts: u32,
    kills: u32,
    /// The number of frames for which the hero remains invulnerable.
    shield_frames: u32,
    /// The number of frames until the sword's swing ends.
    swing_frames: u32,
    /// The number of frames until the next arrow can be shot.
    reload_frames: u32,
    is_stopped: bool,
    shows_chunks: bool,
    enemies: Vec<Enemy>,
    arrows: Pool,
    light: Vec<Vec2>,
    sparks: Sparks,
    rng: Rng,
    results: DungeonResults,
}

/// Output buffers. They are reused in every frame, so that the queries do not allocate.
#[derive(Default)]
struct DungeonResults {
    crossfire: Crossfire,
    enemy_hits: Vec<ShotHit<BulletId>>,
    wall_hits: Vec<(BulletId, WallHit)>,
    sword_hits: Vec<Obstacle>,
    culled: Vec<(BulletId, Bullet)>,
}

impl DungeonScene {
    pub(super) fn new(map: Option<Arc<Dungeon>>) -> Result<Self> {
        let mut terrain = Terrain::new(map)?;
        let body =
            Body::actor(Circle::new(Vec2::ZERO, RADIUS * terrain.unit)).position(terrain.start()?);
        let hero = terrain.space.insert(body.blocked_by_actors(Mask::ALL))?;
        let mut scene = Self {
            terrain,
            hero,
            facing: Vec2::new(1.0, 0.0),
            hearts: HEARTS,
            kills: 0,
            shield_frames: 0,
            swing_frames: 0,
            reload_frames: 0,
            is_stopped: false,
            shows_chunks: false,
            enemies: Vec::new(),
            arrows: Pool::default(),
            light: Vec::new(),
            sparks: Sparks::new(),
            rng: Rng::new(3),
            results: DungeonResults::default(),
        };
        scene.stream()?;
        Ok(scene)
    }

    fn position(&self) -> Vec2 {
        self.terrain.space.position(self.hero).unwrap_or_default()
    }

    fn body(&self) -> Circle {
        Circle::new(self.position(), RADIUS * self.terrain.unit)
    }

    fn sword(&self) -> Sector {
        Sector::new(self.position(), 30.0 * self.terrain.unit, Rotation::towards(self.facing), 2.4)
    }

    /// Streams chunks around the hero, and spawns and removes enemies together with their chunks.
    fn stream(&mut self) -> Result<()> {
        let (at, terrain) = (self.position(), &mut self.terrain);
        terrain.stream_chunks(at)?;
        for index in 0..terrain.active.woke().len() {
            for point in terrain.spawn_points(terrain.active.woke()[index], at) {
                let facing = self.rng.direction();
                self.enemies.push(Enemy::new(point, facing, terrain.unit, &mut terrain.space)?);
            }
        }
        self.enemies.retain(|enemy| {
            let chunk = terrain.walls().cell_at(enemy.body(&terrain.space).center).chunk();
            let is_gone = enemy.health == 0 || !terrain.active.is_awake(chunk);
            !(is_gone && terrain.space.remove(enemy.handle))
        });
        Ok(())
    }

    /// Moves the origin to the hero's chunk, because `f32` loses precision far from the origin.
    fn recenter(&mut self) -> Result<()> {
        let shift = self.terrain.space.shift_origin(self.position())?;
        self.enemies.iter_mut().flat_map(|enemy| &mut enemy.goal).for_each(|goal| *goal -= shift);
        self.sparks.all.iter_mut().for_each(|spark| spark.position -= shift);
        Ok(self.arrows.edit_all(|_, arrow| {
            (arrow.position, arrow.previous) = (arrow.position - shift, arrow.previous - shift)
        })?)
    }

    fn walk(&mut self, controls: &Controls, telemetry: &mut Telemetry) -> Result<()> {
        let (direction, from) = (controls.direction(), self.position());
        let is_aiming = controls.mouse_moved
            || controls.held(Button::Click)
            || controls.held(Button::RightClick);
        let look =
            if is_aiming { (controls.mouse - FIELD / 2.0).normalize_or_zero() } else { direction };
        self.facing = if look == Vec2::ZERO { self.facing } else { look };

        let motion = direction * (SPEED * self.terrain.unit);
        let moved = telemetry.time(|| self.terrain.space.move_and_slide(self.hero, motion))?;
        telemetry.hash_points([moved.position]);
        let is_stopped = moved.position == from
            && moved.touches().iter().any(|touch| matches!(touch.obstacle, Obstacle::Wall(_)));
        if !std::mem::replace(&mut self.is_stopped, is_stopped) && is_stopped {
            telemetry.event(format_args!("the hero stops at a wall, at ({}, {})", from.x, from.y));
        }
        Ok(())
    }

    fn fight(&mut self, controls: &Controls, telemetry: &mut Telemetry) -> Result<()> {
        let (at, unit) = (self.position(), self.terrain.unit);
        if (controls.held(Button::Space) || controls.held(Button::RightClick))
            && self.swing_frames == 0
        {
            let (sword, space, hits) =
                (self.sword(), &self.terrain.space, &mut self.results.sword_hits);
            let enemies = QueryFilter::bodies(Mask::ALL).except(self.hero);
            telemetry.time(|| space.overlapping(sword, enemies, hits))?;
            telemetry.hash_words(hits.iter().filter_map(|it| Some(it.handle()?.index() as u64)));
            let is_hit = |enemy: &&mut Enemy| {
                hits.contains(&Obstacle::Collider(enemy.handle))
                    && space.walls().line_of_sight(at, enemy.body(space).center, FLYING)
            };
            for enemy in self.enemies.iter_mut().filter(is_hit) {
                self.sparks.burst(enemy.hurt(2, at, space), SparkKind::Hit, 10, 2.5 * unit);
            }
            self.swing_frames = SWING_FRAMES;
        }
        if (controls.held(Button::Z) || controls.held(Button::Click)) && self.reload_frames == 0 {
            self.arrows.spawn(Bullet::new(at, 1.5 * unit).velocity(self.facing * (7.0 * unit)))?;
            self.reload_frames = 11;
        }
        let ahead = || self.terrain.walls().ray(at, self.facing * (24.0 * unit), FLYING);
        if let Some(hit) = controls.pressed(Button::X).then(|| telemetry.time(ahead)).flatten()
            && self.terrain.break_wall(hit.wall)?
        {
            self.sparks.burst(
                hit.point + self.facing * (6.0 * unit),
                SparkKind::Rubble,
                30,
                2.0 * unit,
            );
            telemetry.event("the hero breaks a wall");
        }
        Ok(())
    }

    fn move_arrows(&mut self, telemetry: &mut Telemetry) -> Result<()> {
        let (at, unit, results) = (self.position(), self.terrain.unit, &mut self.results);
        self.arrows.advance(1.0)?;
        telemetry.time(|| {
            self.terrain.walls().scan(self.arrows.swept(), FLYING, &mut results.wall_hits);
            results.crossfire.first_hits(
                self.arrows.swept(),
                structs(&self.enemies, |enemy| enemy.body(&self.terrain.space)),
                &mut results.enemy_hits,
            );
        });
        telemetry.hash_floats(
            results
                .wall_hits
                .iter()
                .map(|(_, hit)| hit.time)
                .chain(results.enemy_hits.iter().map(|hit| hit.time)),
        );
        for hit in &results.enemy_hits {
            if results.wall_hits.iter().all(|(id, wall)| *id != hit.shot || wall.time > hit.time) {
                self.arrows.remove(hit.shot);
                let victim = self.enemies[hit.target].hurt(1, at, &self.terrain.space);
                self.sparks.burst(victim, SparkKind::Hit, 6, 2.0 * unit);
            }
        }
        for (_, hit) in results.wall_hits.iter().filter(|(id, _)| self.arrows.remove(*id).is_some())
        {
            self.sparks.burst(hit.point, SparkKind::Rubble, 4, unit);
        }
        Ok(self.arrows.cull(Aabb::from_center(at, [400.0 * unit; 2]), &mut results.culled)?)
    }

    fn move_enemies(&mut self, telemetry: &mut Telemetry) -> Result<()> {
        let (hero, unit) = ((self.body(), self.hero), self.terrain.unit);
        for enemy in &mut self.enemies {
            let events = telemetry.time(|| enemy.act(hero, &mut self.terrain.space))?;
            let at = enemy.body(&self.terrain.space).center;
            telemetry.hash_points([at]);
            if enemy.health == 0 {
                self.kills += 1;
                self.sparks.burst(at, SparkKind::Hurt, 30, 3.0 * unit);
                telemetry.event("an enemy is slain");
            } else if events.noticed {
                telemetry.event("an enemy sees the hero");
            } else if events.bit && self.shield_frames == 0 && self.hearts > 0 {
                (self.hearts, self.shield_frames) = (self.hearts - 1, 70);
                self.sparks.burst(hero.0.center, SparkKind::Hurt, 20, 2.5 * unit);
                telemetry
                    .event(format_args!("the hero is bitten, and has {} hearts left", self.hearts));
            }
        }
        Ok(())
    }

    fn cast_light(&mut self) {
        let (at, range) = (self.position(), LIGHT_RANGE * self.terrain.unit);
        let rays = (0..LIGHT_RAYS)
            .map(|ray| unit_vector(f32::from(ray) * 360.0 / f32::from(LIGHT_RAYS)) * range);
        self.light.clear();
        self.light.extend(rays.map(|ray| {
            at + ray * self.terrain.walls().ray(at, ray, FLYING).map_or(1.0, |hit| hit.time)
        }));
    }
}

impl Scene for DungeonScene {
    fn step(&mut self, controls: &Controls, telemetry: &mut Telemetry) -> Result<()> {
        for timer in [&mut self.shield_frames, &mut self.swing_frames, &mut self.reload_frames] {
            *timer = timer.saturating_sub(1);
        }
        self.shows_chunks ^= controls.pressed(Button::C);
        self.sparks.advance();
        if self.hearts > 0 {
            self.walk(controls, telemetry)?;
            self.fight(controls, telemetry)?;
        }
        self.move_arrows(telemetry)?;
        self.move_enemies(telemetry)?;
        if self.position().length() > RECENTER_DISTANCE * self.terrain.unit {
            self.recenter()?;
        }
        self.stream()?;
        telemetry.time(|| self.cast_light());
        telemetry.hash_points(self.light.iter().copied());
        Ok(())
    }

    fn view(&self) -> super::SceneView {
        super::SceneView::Dungeon(Box::new(DungeonView::of(self)))
    }
}
