//! The dungeon scene: a hero with a sword, arrows and a pickaxe.

mod enemy;
mod terrain;
mod view;

use std::sync::Arc;

use anyhow::Result;
use enemy::Enemy;
use kasuri::bullets::{Bullet, BulletId, Crossfire, Pool, ShotHit};
use kasuri::{Aabb, Circle, Handle, Obstacle, Rotation, Sector, Vec2};
use kasuri_game::{AgentId, Body, Crowd, FlowField, VisibilityPolygon};
use kasuri_maps::Dungeon;
pub use terrain::Ground;
use terrain::{FLYING, Terrain};
pub use view::{DungeonView, EnemyView};

use super::rng::Rng;
use super::sparks::{SparkKind, Sparks};
use super::{Button, Controls, FIELD, STEP_SECONDS, Scene, Telemetry};

const RADIUS: f32 = 6.0;
const SPEED: f32 = 1.75;
pub const HEARTS: u32 = 5;
const SWING_FRAMES: u32 = 14;
const LIGHT_RANGE: f32 = 170.0;
/// The longest path along which an enemy chases the hero, in game units.
const CHASE_RANGE: f32 = 400.0;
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
    enemies: Crowd<Enemy>,
    field: FlowField,
    arrows: Pool,
    light: VisibilityPolygon,
    sparks: Sparks,
    rng: Rng,
    results: DungeonResults,
}

/// Output buffers. They are reused in every frame, so that the queries do not allocate.
#[derive(Default)]
struct DungeonResults {
    crossfire: Crossfire,
    arrow_hits: Vec<ShotHit<BulletId, AgentId>>,
    touched: Vec<AgentId>,
    culled: Vec<(BulletId, Bullet)>,
}

impl DungeonScene {
    pub(super) fn new(map: Option<Arc<Dungeon>>) -> Result<Self> {
        let mut terrain = Terrain::new(map)?;
        let body =
            Body::actor(Circle::new(Vec2::ZERO, RADIUS * terrain.unit)).position(terrain.start()?);
        let hero = terrain.space.insert(body)?;
        let field = FlowField::new(CHASE_RANGE * terrain.unit).radius(enemy::RADIUS * terrain.unit);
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
            enemies: Crowd::new(),
            field,
            arrows: Pool::default(),
            light: VisibilityPolygon::new(),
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

    fn torch(&self) -> Circle {
        Circle::new(self.position(), LIGHT_RANGE * self.terrain.unit)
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
                self.enemies.spawn(Enemy::agent(point, self.rng.direction(), terrain.unit))?;
            }
        }
        let is_awake = |at: Vec2| terrain.active.is_awake(terrain.walls().cell_at(at).chunk());
        self.enemies.retain(|_, enemy| enemy.user.health > 0 && is_awake(enemy.position));
        Ok(())
    }

    /// Moves the origin to the hero's chunk, because `f32` loses precision far from the origin.
    fn recenter(&mut self) -> Result<()> {
        let shift = self.terrain.space.shift_origin(self.position())?;
        self.enemies.shift_origin(shift)?;
        self.sparks.all.iter_mut().for_each(|spark| spark.position -= shift);
        Ok(self.arrows.shift_origin(shift)?)
    }

    fn walk(&mut self, controls: &Controls, telemetry: &mut Telemetry) -> Result<()> {
        let (direction, from) = (controls.direction(), self.position());
        let is_aiming = controls.mouse_moved
            || controls.held(Button::Click)
            || controls.held(Button::RightClick);
        let look =
            if is_aiming { (controls.mouse - FIELD / 2.0).normalize_or_zero() } else { direction };
        self.facing = if look == Vec2::ZERO { self.facing } else { look };

        let wanted = direction * (SPEED * self.terrain.unit);
        let motion = telemetry.time(|| self.enemies.limit_motion(self.body(), wanted));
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
            let (sword, hits) = (self.sword(), &mut self.results.touched);
            telemetry.time(|| self.enemies.overlapping(sword, hits));
            telemetry.hash_words(hits.iter().map(|id| id.to_bits()));
            let is_in_sight = |to: Vec2| self.terrain.walls().line_of_sight(at, to, FLYING);
            for &id in hits.iter() {
                if self.enemies.position(id).is_some_and(is_in_sight) {
                    let victim = enemy::hurt(&mut self.enemies, id, 2, at)?;
                    self.sparks.burst(victim, SparkKind::Hit, 10, 2.5 * unit);
                }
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
            self.arrows.stop_at_walls(self.terrain.walls(), FLYING);
            let (arrows, enemies) = (self.arrows.swept(), self.enemies.circles());
            results.crossfire.first_hits(arrows, enemies, &mut results.arrow_hits);
        });
        telemetry.hash_floats(results.arrow_hits.iter().map(|hit| hit.time));
        for hit in &results.arrow_hits {
            self.arrows.remove(hit.shot);
            let victim = enemy::hurt(&mut self.enemies, hit.target, 1, at)?;
            self.sparks.burst(victim, SparkKind::Hit, 6, 2.0 * unit);
        }
        self.arrows.cull(Aabb::from_center(at, [400.0 * unit; 2]), &mut results.culled)?;
        for (_, arrow) in &results.culled {
            self.sparks.burst(arrow.position, SparkKind::Rubble, 4, unit);
        }
        Ok(())
    }

    fn move_enemies(&mut self, telemetry: &mut Telemetry) -> Result<()> {
        let (hero, Terrain { space, unit, .. }) = (self.body(), &self.terrain);
        let flow = telemetry.time(|| self.field.update(space.walls(), [hero.center]))?;
        self.enemies.steer(|_, enemy| {
            if enemy.user.health == 0 {
                self.kills += 1;
                self.sparks.burst(enemy.position, SparkKind::Hurt, 30, 3.0 * unit);
                telemetry.event("an enemy is slain");
            } else if telemetry.time(|| enemy.user.look(enemy.position, hero, space.walls())) {
                telemetry.event("an enemy sees the hero");
            }
            enemy.user.walk(enemy.position, flow)
        });
        telemetry.time(|| self.enemies.step(space, STEP_SECONDS as f32))?;
        telemetry.hash_points(self.enemies.iter().map(|(_, enemy)| enemy.position));

        telemetry.time(|| self.enemies.overlapping(hero, &mut self.results.touched));
        if !self.results.touched.is_empty() && self.shield_frames == 0 && self.hearts > 0 {
            (self.hearts, self.shield_frames) = (self.hearts - 1, 70);
            self.sparks.burst(hero.center, SparkKind::Hurt, 20, 2.5 * unit);
            telemetry
                .event(format_args!("the hero is bitten, and has {} hearts left", self.hearts));
        }
        Ok(())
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
        let torch = self.torch();
        telemetry.time(|| self.terrain.space.visibility_polygon(torch, FLYING, &mut self.light))?;
        telemetry.hash_points(self.light.points().iter().copied());
        Ok(())
    }

    fn view(&self) -> super::SceneView {
        super::SceneView::Dungeon(Box::new(DungeonView::of(self)))
    }
}
