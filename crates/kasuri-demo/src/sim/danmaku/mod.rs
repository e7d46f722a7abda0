//! A stage of a shooter.

mod boss;
mod lasers;

use anyhow::Result;
use boss::{Boss, FULL_HEALTH, STORM_BULLETS};
use kasuri::bullets::{
    Bullet, BulletId, Crossfire, Pool, Repeat, Scanned, ShotHit, Swept, Tally, scan, structs,
};
use kasuri::{Aabb, Beam, Circle, Shape, Vec2};
use lasers::Laser;

use super::sparks::{Cause, Spark, Sparks};
use super::{Button, Controls, FIELD, Meter, Scene};

pub const HIT_RADIUS: f32 = 2.5;
pub const GRAZE_RADIUS: f32 = 24.0;
const START: Vec2 = Vec2::new(FIELD.x / 2.0, FIELD.y - 90.0);
const SPEEDS: [f32; 2] = [5.0, 2.0];
const SHIELD_FRAMES: u32 = 150;
const BOMB_FRAMES: u32 = 50;
/// A bullet grazes once, and a laser again and again.
const BULLET_GRAZE: Repeat = Repeat::ONCE;
const LASER_GRAZE: Repeat = Repeat::every(6);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Orb,
    Pellet,
    Needle,
    Dust,
}

/// The game's own value in each bullet.
#[derive(Clone, Copy)]
struct Mark {
    kind: Kind,
    hue: f32,
    tally: Tally,
}

pub struct Shown {
    pub circle: Circle,
    pub velocity: Vec2,
    pub kind: Kind,
    pub hue: f32,
}

#[derive(Clone, Copy)]
pub struct Player {
    pub position: Vec2,
    pub is_focused: bool,
    pub lives: u32,
    pub bombs: u32,
    pub grazes: u64,
    /// Nothing hurts it for so many more frames.
    pub shield: u32,
}

pub struct View {
    pub frame: u32,
    pub player: Player,
    pub boss: [Shape; 3],
    /// From 1 down to 0.
    pub health: f32,
    pub bullets: Vec<Shown>,
    pub shots: Vec<Vec2>,
    /// With whether it is curved, and whether it is harmful yet.
    pub lasers: Vec<(Beam, bool, bool)>,
    pub bomb: Option<Circle>,
    pub sparks: Vec<Spark>,
    pub is_storm: bool,
}

pub(super) struct Danmaku {
    frame: u32,
    player: Player,
    boss: Boss,
    bullets: Pool<Mark>,
    shots: Pool,
    lasers: Vec<Laser>,
    /// Where it went off, and how many frames ago.
    bomb: Option<(Vec2, u32)>,
    is_storm: bool,
    has_reported_storm: bool,
    sparks: Sparks,
    results: Results,
}

/// Kept from frame to frame, so that the collisions allocate nothing.
#[derive(Default)]
struct Results {
    bullets: Scanned<BulletId>,
    lasers: Scanned,
    crossfire: Crossfire,
    shots: Vec<ShotHit<BulletId>>,
    cancelled: Vec<(BulletId, Bullet<Mark>)>,
    culled: Vec<(BulletId, Bullet<Mark>)>,
    culled_shots: Vec<(BulletId, Bullet)>,
}

impl Danmaku {
    pub(super) fn new() -> Self {
        let player =
            Player { position: START, is_focused: false, lives: 3, bombs: 3, grazes: 0, shield: 0 };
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

    fn steer(&mut self, controls: &Controls, meter: &Meter) -> Result<()> {
        let player = &mut self.player;
        (player.is_focused, player.shield) =
            (controls.held(Button::Shift), player.shield.saturating_sub(1));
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
            (self.bomb, player.bombs, player.shield) =
                (Some((player.position, 0)), player.bombs - 1, SHIELD_FRAMES);
            meter.event(format_args!("a bomb goes off, and {} are left", player.bombs));
        }
        Ok(())
    }

    /// All of the frame's collisions.
    fn collide(&mut self, from: Vec2) -> Result<()> {
        let (blast, found) = (self.blast(), &mut self.results);
        found.cancelled.clear();
        blast.inspect(|&blast| self.bullets.cancel(blast, &mut found.cancelled));

        let player =
            (self.player.lives > 0).then(|| Swept::circle(from, self.player.position, HIT_RADIUS));
        let margin = GRAZE_RADIUS - HIT_RADIUS;
        scan(player, margin, self.bullets.swept(), &mut found.bullets);
        scan(
            player,
            margin,
            structs(&self.lasers, |laser| laser.is_harmful().then_some(&laser.beam)),
            &mut found.lasers,
        );
        let parts = self.boss.parts();
        found.crossfire.first_hits(
            self.shots.swept(),
            &parts[..if self.boss.health > 0 { parts.len() } else { 0 }],
            &mut found.shots,
        );

        let field = Aabb::new(Vec2::ZERO, FIELD);
        self.bullets.cull(field, &mut found.culled)?;
        Ok(self.shots.cull(field, &mut found.culled_shots)?)
    }

    fn count_grazes(&mut self, meter: &Meter) {
        let (found, frame, before) = (&self.results, self.frame, self.player.grazes);
        let counts = |id: &&BulletId| {
            self.bullets
                .user_mut(**id)
                .is_some_and(|mark| BULLET_GRAZE.counts(&mut mark.tally, frame))
        };
        let by_bullets = found.bullets.grazes.iter().filter(counts).count();
        let by_lasers = found
            .lasers
            .grazes
            .iter()
            .filter(|&&laser| LASER_GRAZE.counts(&mut self.lasers[laser].tally, frame));
        let count = by_bullets + by_lasers.count();
        self.player.grazes += count as u64;
        self.sparks.burst(
            self.player.position,
            Cause::Graze,
            if self.is_storm { count.min(1) } else { 4 * count },
            4.5,
        );
        if self.player.grazes.checked_ilog10() != before.checked_ilog10() {
            meter.event(format_args!("the player grazes, {} in all", self.player.grazes));
        }
    }

    fn take_hits(&mut self, meter: &Meter) {
        let (found, player) = (&self.results, &mut self.player);
        found.bullets.hits.iter().for_each(|hit| _ = self.bullets.remove(hit.bullet));
        let is_hit = !(found.bullets.hits.is_empty() && found.lasers.hits.is_empty());
        if is_hit && player.shield == 0 && !self.is_storm {
            self.sparks.burst(player.position, Cause::Hurt, 90, 11.0);
            (player.lives, player.shield) = (player.lives - 1, SHIELD_FRAMES);
            meter.event(format_args!("the player dies, and has {} lives left", player.lives));
        }
    }

    fn hurt_boss(&mut self, meter: &Meter) {
        let (phase, health) = (self.boss.phase(), self.boss.health);
        for hit in &self.results.shots {
            if let Some(shot) = self.shots.remove(hit.shot) {
                self.sparks.burst(shot.previous + shot.velocity * hit.time, Cause::Hit, 1, 3.0);
            }
        }
        let is_blasted = self.blast().is_some_and(|blast| {
            self.boss.parts().iter().any(|part| kasuri::overlaps(blast, part))
        });
        self.boss.health =
            health.saturating_sub(2 * self.results.shots.len() as u32 + 4 * u32::from(is_blasted));
        if self.boss.phase() != phase || (self.boss.health == 0 && health > 0) {
            self.sparks.burst(self.boss.position, Cause::Hurt, 200, 14.0);
            self.bullets
                .iter()
                .for_each(|(_, bullet)| self.sparks.burst(bullet.position, Cause::Hit, 1, 1.0));
            self.bullets.clear();
            self.lasers.clear();
            meter.event(if self.boss.health == 0 {
                "the boss is beaten"
            } else {
                "the boss grows angrier"
            });
        }
    }
}

impl Scene for Danmaku {
    fn step(&mut self, controls: &Controls, meter: &mut Meter) -> Result<()> {
        self.frame += 1;
        if controls.pressed(Button::C) {
            (self.is_storm, self.has_reported_storm, self.player.shield) =
                (!self.is_storm, false, SHIELD_FRAMES);
            self.bullets.retain(|_, bullet| bullet.user.kind != Kind::Dust);
        }
        let from = self.player.position;
        self.bullets.advance(1.0)?;
        self.shots.advance(1.0)?;
        self.sparks.advance();
        self.boss.advance();
        self.bomb =
            self.bomb.map(|(center, age)| (center, age + 1)).filter(|&(_, age)| age < BOMB_FRAMES);
        if self.player.lives > 0 {
            self.steer(controls, meter)?;
        }
        if self.boss.health > 0 {
            self.boss.fire(self.player.position, &mut self.bullets, &mut self.lasers)?;
        }
        self.lasers.retain(|laser| !laser.is_over());
        self.lasers.iter_mut().try_for_each(|laser| laser.advance(self.boss.position))?;

        meter.time(|| self.collide(from))?;
        let found = &self.results;
        let bullets = found
            .bullets
            .hits
            .iter()
            .map(|hit| hit.bullet)
            .chain(found.bullets.grazes.iter().copied());
        meter.note(
            bullets
                .chain(found.cancelled.iter().chain(&found.culled).map(|&(id, _)| id))
                .map(BulletId::to_bits),
        );
        meter.note(
            found
                .lasers
                .hits
                .iter()
                .map(|hit| hit.bullet)
                .chain(found.lasers.grazes.iter().copied())
                .map(|laser| laser as u64),
        );
        meter.note_numbers(
            found
                .bullets
                .hits
                .iter()
                .map(|hit| hit.time)
                .chain(found.shots.iter().map(|hit| hit.time)),
        );

        found
            .cancelled
            .iter()
            .for_each(|(_, bullet)| self.sparks.burst(bullet.position, Cause::Graze, 1, 2.0));
        self.count_grazes(meter);
        self.take_hits(meter);
        self.hurt_boss(meter);
        if self.is_storm {
            self.boss.storm(&mut self.bullets)?;
        }
        if self.bullets.len() >= STORM_BULLETS
            && !std::mem::replace(&mut self.has_reported_storm, true)
        {
            meter.event(format_args!("{STORM_BULLETS} bullets are flying"));
        }
        Ok(())
    }

    fn view(&self) -> super::View {
        let shown = |(_, bullet): (BulletId, Bullet<&Mark>)| Shown {
            circle: Circle::new(bullet.position, bullet.radius),
            velocity: bullet.velocity,
            kind: bullet.user.kind,
            hue: bullet.user.hue,
        };
        super::View::Danmaku(Box::new(View {
            frame: self.frame,
            player: self.player,
            boss: self.boss.parts(),
            health: self.boss.health as f32 / FULL_HEALTH as f32,
            bullets: self.bullets.iter().map(shown).collect(),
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
