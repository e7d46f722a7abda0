//! The danmaku scene: one stage of a bullet-hell shooter.

mod boss;
mod lasers;

use anyhow::Result;
use boss::{Boss, FULL_HEALTH, STORM_BULLETS};
use kasuri::bullets::{
    Bullet, BulletId, Crossfire, Pool, Repeat, Scanned, ShotHit, Swept, scan, structs,
};
use kasuri::{Aabb, Beam, Circle, Shape, Vec2};
use lasers::Laser;

use super::sparks::{Spark, SparkKind, Sparks};
use super::{Button, Controls, FIELD, Scene, Telemetry};

pub const HIT_RADIUS: f32 = 2.5;
pub const GRAZE_RADIUS: f32 = 24.0;
const START: Vec2 = Vec2::new(FIELD.x / 2.0, FIELD.y - 90.0);
const SPEEDS: [f32; 2] = [5.0, 2.0];
const SHIELD_FRAMES: u32 = 150;
const BOMB_FRAMES: u32 = 50;
/// A bullet counts as a graze only once. A laser counts repeatedly.
const LASER_GRAZE: Repeat = Repeat::every(6);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BulletKind {
    Orb,
    Pellet,
    Needle,
    Dust,
}

/// The user data that the pool stores with each bullet.
#[derive(Clone, Copy)]
struct BulletData {
    kind: BulletKind,
    hue: f32,
}

pub struct BulletView {
    pub circle: Circle,
    pub velocity: Vec2,
    pub kind: BulletKind,
    pub hue: f32,
}

#[derive(Clone, Copy)]
pub struct Player {
    pub position: Vec2,
    pub is_focused: bool,
    pub lives: u32,
    pub bombs: u32,
    pub grazes: u64,
    /// The number of frames for which the player remains invulnerable.
    pub shield_frames: u32,
}

pub struct DanmakuView {
    pub frame: u32,
    pub player: Player,
    pub boss: [Shape; 3],
    /// The fraction of the boss's health that remains.
    pub health: f32,
    pub bullets: Vec<BulletView>,
    pub shots: Vec<Vec2>,
    /// For each laser: its beam, whether it is curved, and whether it is harmful yet.
    pub lasers: Vec<(Beam, bool, bool)>,
    pub bomb: Option<Circle>,
    pub sparks: Vec<Spark>,
    pub is_storm: bool,
}

pub(super) struct Danmaku {
    frame: u32,
    player: Player,
    boss: Boss,
    bullets: Pool<BulletData>,
    shots: Pool,
    lasers: Vec<Laser>,
    /// The centre of the active bomb, and its age in frames.
    bomb: Option<(Vec2, u32)>,
    is_storm: bool,
    has_reported_storm: bool,
    sparks: Sparks,
    results: DanmakuResults,
}

/// Output buffers. They are reused in every frame, so that collision detection does not allocate.
#[derive(Default)]
struct DanmakuResults {
    bullets: Scanned<BulletId>,
    lasers: Scanned,
    crossfire: Crossfire,
    shots: Vec<ShotHit<BulletId>>,
    cancelled: Vec<(BulletId, Bullet<BulletData>)>,
    culled: Vec<(BulletId, Bullet<BulletData>)>,
    culled_shots: Vec<(BulletId, Bullet)>,
}

impl Danmaku {
    pub(super) fn new() -> Self {
        let player = Player {
            position: START,
            is_focused: false,
            lives: 3,
            bombs: 3,
            grazes: 0,
            shield_frames: 0,
        };
        let (frame, bullets, shots, lasers, bomb, is_storm, has_reported_storm, results) =
            Default::default();
        let (boss, sparks) = (Boss::new(), Sparks::new());
        Self {
            frame,
            player,
            boss,
            bullets,
            shots,
            lasers,
            bomb,
            is_storm,
            has_reported_storm,
            sparks,
            results,
        }
    }

    fn blast(&self) -> Option<Circle> {
        self.bomb.map(|(center, age)| Circle::new(center, 14.0 * age as f32))
    }

    fn steer(&mut self, controls: &Controls, telemetry: &Telemetry) -> Result<()> {
        let player = &mut self.player;
        (player.is_focused, player.shield_frames) =
            (controls.held(Button::Shift), player.shield_frames.saturating_sub(1));
        let Vec2 { x, y } =
            player.position + controls.direction() * SPEEDS[usize::from(player.is_focused)];
        player.position = Vec2::new(x.clamp(12.0, FIELD.x - 12.0), y.clamp(16.0, FIELD.y - 16.0));
        if (controls.held(Button::Z) || controls.held(Button::Space))
            && self.frame.is_multiple_of(4)
        {
            for side in [-1.0, 0.0, 1.0] {
                let spread = if player.is_focused { 0.2 } else { 1.8 };
                let shot = Bullet::new(player.position + Vec2::new(9.0 * side, -14.0), 4.0);
                self.shots.spawn(shot.velocity([spread * side, -22.0]))?;
            }
        }
        if controls.pressed(Button::X) && player.bombs > 0 && self.bomb.is_none() {
            (self.bomb, player.bombs, player.shield_frames) =
                (Some((player.position, 0)), player.bombs - 1, SHIELD_FRAMES);
            telemetry.event(format_args!("a bomb goes off, and {} are left", player.bombs));
        }
        Ok(())
    }

    /// Runs all collision queries of one frame. `from` is the player's previous position.
    fn collide(&mut self, from: Vec2) -> Result<()> {
        let (blast, results) = (self.blast(), &mut self.results);
        results.cancelled.clear();
        blast.inspect(|&blast| self.bullets.cancel(blast, &mut results.cancelled));

        let player =
            (self.player.lives > 0).then(|| Swept::circle(from, self.player.position, HIT_RADIUS));
        let margin = GRAZE_RADIUS - HIT_RADIUS;
        scan(player, margin, self.bullets.swept(), &mut results.bullets);
        scan(
            player,
            margin,
            structs(&self.lasers, |laser| laser.is_harmful().then_some(&laser.beam)),
            &mut results.lasers,
        );
        let parts = self.boss.parts();
        results.crossfire.first_hits(
            self.shots.swept(),
            &parts[..if self.boss.health > 0 { parts.len() } else { 0 }],
            &mut results.shots,
        );

        let field = Aabb::new(Vec2::ZERO, FIELD);
        self.bullets.cull(field, &mut results.culled)?;
        Ok(self.shots.cull(field, &mut results.culled_shots)?)
    }

    fn count_grazes(&mut self, telemetry: &Telemetry) {
        self.bullets.count_grazes(0, &mut self.results.bullets);
        let (results, frame, before) = (&self.results, self.frame, self.player.grazes);
        let by_lasers = results
            .lasers
            .grazes
            .iter()
            .filter(|&&laser| LASER_GRAZE.counts(&mut self.lasers[laser].tally, frame));
        let count = results.bullets.grazes.len() + by_lasers.count();
        self.player.grazes += count as u64;
        self.sparks.burst(
            self.player.position,
            SparkKind::Graze,
            if self.is_storm { count.min(1) } else { 4 * count },
            4.5,
        );
        if self.player.grazes.checked_ilog10() != before.checked_ilog10() {
            telemetry.event(format_args!("the player grazes, {} in all", self.player.grazes));
        }
    }

    fn take_hits(&mut self, telemetry: &Telemetry) {
        let (results, player) = (&self.results, &mut self.player);
        results.bullets.hits.iter().for_each(|hit| _ = self.bullets.remove(hit.bullet));
        let is_hit = !(results.bullets.hits.is_empty() && results.lasers.hits.is_empty());
        if is_hit && player.shield_frames == 0 && !self.is_storm {
            self.sparks.burst(player.position, SparkKind::Hurt, 90, 11.0);
            (player.lives, player.shield_frames) = (player.lives - 1, SHIELD_FRAMES);
            telemetry.event(format_args!("the player dies, and has {} lives left", player.lives));
        }
    }

    fn hurt_boss(&mut self, telemetry: &Telemetry) {
        let (phase, health) = (self.boss.phase(), self.boss.health);
        for hit in &self.results.shots {
            if let Some(shot) = self.shots.remove(hit.shot) {
                self.sparks.burst(shot.previous + shot.velocity * hit.time, SparkKind::Hit, 1, 3.0);
            }
        }
        let is_blasted = self.blast().is_some_and(|blast| {
            self.boss.parts().iter().any(|part| kasuri::overlaps(blast, part))
        });
        self.boss.health =
            health.saturating_sub(2 * self.results.shots.len() as u32 + 4 * u32::from(is_blasted));
        if self.boss.phase() != phase || (self.boss.health == 0 && health > 0) {
            self.sparks.burst(self.boss.position, SparkKind::Hurt, 200, 14.0);
            self.bullets
                .iter()
                .for_each(|(_, bullet)| self.sparks.burst(bullet.position, SparkKind::Hit, 1, 1.0));
            self.bullets.clear();
            self.lasers.clear();
            telemetry.event(if self.boss.health == 0 {
                "the boss is beaten"
            } else {
                "the boss grows angrier"
            });
        }
    }
}

impl Scene for Danmaku {
    fn step(&mut self, controls: &Controls, telemetry: &mut Telemetry) -> Result<()> {
        self.frame += 1;
        if controls.pressed(Button::C) {
            (self.is_storm, self.has_reported_storm, self.player.shield_frames) =
                (!self.is_storm, false, SHIELD_FRAMES);
            self.bullets.retain(|_, bullet| bullet.user.kind != BulletKind::Dust);
        }
        let from = self.player.position;
        self.bullets.advance(1.0)?;
        self.shots.advance(1.0)?;
        self.sparks.advance();
        self.boss.advance();
        self.bomb =
            self.bomb.map(|(center, age)| (center, age + 1)).filter(|&(_, age)| age < BOMB_FRAMES);
        if self.player.lives > 0 {
            self.steer(controls, telemetry)?;
        }
        if self.boss.health > 0 {
            self.boss.fire(self.player.position, &mut self.bullets, &mut self.lasers)?;
        }
        self.lasers.retain(|laser| !laser.is_over());
        self.lasers.iter_mut().try_for_each(|laser| laser.advance(self.boss.position))?;

        telemetry.time(|| self.collide(from))?;
        let results = &self.results;
        let bullets = results
            .bullets
            .hits
            .iter()
            .map(|hit| hit.bullet)
            .chain(results.bullets.grazes.iter().copied());
        telemetry.hash_words(
            bullets
                .chain(results.cancelled.iter().chain(&results.culled).map(|&(id, _)| id))
                .map(BulletId::to_bits),
        );
        telemetry.hash_words(
            results
                .lasers
                .hits
                .iter()
                .map(|hit| hit.bullet)
                .chain(results.lasers.grazes.iter().copied())
                .map(|laser| laser as u64),
        );
        telemetry.hash_floats(
            results
                .bullets
                .hits
                .iter()
                .map(|hit| hit.time)
                .chain(results.shots.iter().map(|hit| hit.time)),
        );

        results
            .cancelled
            .iter()
            .for_each(|(_, bullet)| self.sparks.burst(bullet.position, SparkKind::Graze, 1, 2.0));
        self.count_grazes(telemetry);
        self.take_hits(telemetry);
        self.hurt_boss(telemetry);
        if self.is_storm {
            self.boss.storm(&mut self.bullets)?;
        }
        if self.bullets.len() >= STORM_BULLETS
            && !std::mem::replace(&mut self.has_reported_storm, true)
        {
            telemetry.event(format_args!("{STORM_BULLETS} bullets are flying"));
        }
        Ok(())
    }

    fn view(&self) -> super::SceneView {
        let bullet_view = |(_, bullet): (BulletId, Bullet<&BulletData>)| BulletView {
            circle: Circle::new(bullet.position, bullet.radius),
            velocity: bullet.velocity,
            kind: bullet.user.kind,
            hue: bullet.user.hue,
        };
        super::SceneView::Danmaku(Box::new(DanmakuView {
            frame: self.frame,
            player: self.player,
            boss: self.boss.parts(),
            health: self.boss.health as f32 / FULL_HEALTH as f32,
            bullets: self.bullets.iter().map(bullet_view).collect(),
            shots: self.shots.iter().map(|(_, shot)| shot.position).collect(),
            lasers: self
                .lasers
                .iter()
                .map(|laser| (laser.beam.clone(), laser.is_curved(), laser.is_harmful()))
                .collect(),
            bomb: self.blast(),
            sparks: self.sparks.all.clone(),
            is_storm: self.is_storm,
        }))
    }
}
