//! The boss and its bullet patterns. The game defines the patterns; the pool only moves the
//! bullets.

use anyhow::Result;
use kasuri::bullets::{Bullet, Pool};
use kasuri::{Capsule, Circle, Shape, Vec2};

use super::lasers::Laser;
use super::{BulletData, BulletKind};
use crate::sim::rng::Rng;
use crate::sim::{FIELD, unit_vector};

pub(super) const FULL_HEALTH: u32 = 3000;
const PHASES: u32 = 3;
pub(super) const STORM_BULLETS: usize = 100_000;
const STORM_RATE: usize = 900;

pub(super) struct Boss {
    pub(super) position: Vec2,
    pub(super) health: u32,
    frame: u32,
    rng: Rng,
}

fn bullet(at: Vec2, velocity: Vec2, kind: BulletKind, hue: f32) -> Bullet<BulletData> {
    let radius = match kind {
        BulletKind::Orb => 7.0,
        BulletKind::Pellet => 3.5,
        BulletKind::Needle => 3.0,
        BulletKind::Dust => 1.0,
    };
    Bullet::new(at, radius)
        .velocity(velocity)
        .harmless_frames(6)
        .user(BulletData { kind, hue: hue % 360.0 })
}

impl Boss {
    pub(super) fn new() -> Self {
        Self {
            position: Vec2::new(FIELD.x / 2.0, 190.0),
            health: FULL_HEALTH,
            frame: 0,
            rng: Rng::new(2),
        }
    }

    /// Returns the phase of the fight, counted from 0. Each phase fires more bullets than the last.
    pub(super) fn phase(&self) -> u32 {
        (FULL_HEALTH - self.health.max(1)) * PHASES / FULL_HEALTH
    }

    /// Returns the boss's hitboxes: the body and two wings.
    pub(super) fn parts(&self) -> [Shape; 3] {
        let wing = |side: f32| {
            let tip = Vec2::new(side * 74.0, -20.0 + 12.0 * unit_vector(self.frame as f32 * 5.0).y);
            Capsule::new(self.position + Vec2::new(side * 30.0, -4.0), self.position + tip, 9.0)
                .into()
        };
        [Circle::new(self.position, 26.0).into(), wing(-1.0), wing(1.0)]
    }

    pub(super) fn advance(&mut self) {
        self.frame += 1;
        let sway = Vec2::new(
            130.0 * unit_vector(self.frame as f32 * 0.33).y,
            22.0 * unit_vector(self.frame as f32 * 0.9).y,
        );
        self.position = Vec2::new(FIELD.x / 2.0, 190.0) + sway;
    }

    pub(super) fn fire(
        &mut self,
        player: Vec2,
        pool: &mut Pool<BulletData>,
        lasers: &mut Vec<Laser>,
    ) -> Result<()> {
        let (at, frame, phase) = (self.position, self.frame, self.phase());
        let ring_angles = |count: u32, first: f32| {
            (0..count).map(move |index| first + index as f32 * 360.0 / count as f32)
        };
        if frame % 5 == 0 {
            for (degrees_per_frame, hue) in [(1.7, 195.0), (-1.7, 285.0)] {
                for degrees in ring_angles(4 + phase, frame as f32 * degrees_per_frame) {
                    pool.spawn(bullet(
                        at + unit_vector(degrees) * 30.0,
                        unit_vector(degrees) * 1.9,
                        BulletKind::Pellet,
                        hue,
                    ))?;
                }
            }
        }
        if frame % 75 == 20 {
            for degrees in ring_angles(30 + 9 * phase, self.rng.between(0.0, 360.0)) {
                pool.spawn(bullet(
                    at + unit_vector(degrees) * 36.0,
                    unit_vector(degrees) * 1.45,
                    BulletKind::Orb,
                    335.0 + (frame / 75 % 3) as f32 * 24.0,
                ))?;
            }
        }
        // A needle moves more than its width per frame, so only a swept test prevents tunnelling.
        if frame % (130 - 25 * phase) >= 118 - 25 * phase && frame % 3 == 0 {
            pool.spawn(bullet(
                at,
                (player - at).normalize_or_zero() * 13.0,
                BulletKind::Needle,
                50.0,
            ))?;
        }
        if frame % 420 == 150 {
            let angular_speed = if frame / 420 % 2 == 0 { 0.16 } else { -0.16 };
            lasers.extend(
                ring_angles(5 + phase, self.rng.between(0.0, 360.0))
                    .map(|degrees| Laser::straight(degrees, angular_speed)),
            );
        }
        if frame % 210 == 30 {
            let first = self.rng.between(0.0, 360.0);
            lasers.extend(
                ring_angles(6 + 2 * phase, first).map(|degrees| Laser::curved(at, degrees, 2.8)),
            );
        }
        Ok(())
    }

    /// Refills the pool to [`STORM_BULLETS`] with slow, small bullets in a flower pattern.
    pub(super) fn storm(&mut self, pool: &mut Pool<BulletData>) -> Result<()> {
        for _ in 0..STORM_BULLETS.saturating_sub(pool.len()).min(STORM_RATE) {
            let degrees = self.rng.between(0.0, 360.0);
            let petal = unit_vector(degrees * 7.0 + self.frame as f32 * 2.0).y;
            let speed = 1.35 + 0.45 * petal + self.rng.between(0.0, 0.12);
            pool.spawn(bullet(
                self.position + unit_vector(degrees) * 34.0,
                unit_vector(degrees) * speed,
                BulletKind::Dust,
                200.0 + 60.0 * petal + self.frame as f32 * 0.3,
            ))?;
        }
        Ok(())
    }
}
