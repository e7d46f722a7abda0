//! The boss, and what it fires. Patterns are the game's business; the pool only flies them.

use anyhow::Result;
use kasuri::bullets::{Bullet, Pool, Tally};
use kasuri::{Capsule, Circle, Shape, Vec2};

use super::lasers::Laser;
use super::{Kind, Mark};
use crate::sim::FIELD;
use crate::sim::dice::{Dice, heading};

pub(super) const FULL_HEALTH: u32 = 3000;
const PHASES: u32 = 3;
pub(super) const STORM_BULLETS: usize = 100_000;
const STORM_RATE: usize = 900;

pub(super) struct Boss {
    pub(super) position: Vec2,
    pub(super) health: u32,
    frame: u32,
    dice: Dice,
}

fn bullet(at: Vec2, velocity: Vec2, kind: Kind, hue: f32) -> Bullet<Mark> {
    let radius = match kind {
        Kind::Orb => 7.0,
        Kind::Pellet => 3.5,
        Kind::Needle => 3.0,
        Kind::Dust => 1.0,
    };
    Bullet::new(at, radius).velocity(velocity).harmless_frames(6).user(Mark {
        kind,
        hue: hue % 360.0,
        tally: Tally::default(),
    })
}

impl Boss {
    pub(super) fn new() -> Self {
        Self {
            position: Vec2::new(FIELD.x / 2.0, 190.0),
            health: FULL_HEALTH,
            frame: 0,
            dice: Dice::new(2),
        }
    }

    /// From 0. Each is denser than the one before.
    pub(super) fn phase(&self) -> u32 {
        (FULL_HEALTH - self.health.max(1)) * PHASES / FULL_HEALTH
    }

    /// Its body and its wings, which shots can hit.
    pub(super) fn parts(&self) -> [Shape; 3] {
        let wing = |side: f32| {
            let tip = Vec2::new(side * 74.0, -20.0 + 12.0 * heading(self.frame as f32 * 5.0).y);
            Capsule::new(self.position + Vec2::new(side * 30.0, -4.0), self.position + tip, 9.0)
                .into()
        };
        [Circle::new(self.position, 26.0).into(), wing(-1.0), wing(1.0)]
    }

    pub(super) fn advance(&mut self) {
        self.frame += 1;
        let sway = Vec2::new(
            130.0 * heading(self.frame as f32 * 0.33).y,
            22.0 * heading(self.frame as f32 * 0.9).y,
        );
        self.position = Vec2::new(FIELD.x / 2.0, 190.0) + sway;
    }

    pub(super) fn fire(
        &mut self,
        player: Vec2,
        pool: &mut Pool<Mark>,
        lasers: &mut Vec<Laser>,
    ) -> Result<()> {
        let (at, frame, phase) = (self.position, self.frame, self.phase());
        let around = |count: u32, first: f32| {
            (0..count).map(move |index| first + index as f32 * 360.0 / count as f32)
        };
        if frame % 5 == 0 {
            for (twist, hue) in [(1.7, 195.0), (-1.7, 285.0)] {
                for degrees in around(4 + phase, frame as f32 * twist) {
                    pool.spawn(bullet(
                        at + heading(degrees) * 30.0,
                        heading(degrees) * 1.9,
                        Kind::Pellet,
                        hue,
                    ))?;
                }
            }
        }
        if frame % 75 == 20 {
            for degrees in around(30 + 9 * phase, self.dice.between(0.0, 360.0)) {
                pool.spawn(bullet(
                    at + heading(degrees) * 36.0,
                    heading(degrees) * 1.45,
                    Kind::Orb,
                    335.0 + (frame / 75 % 3) as f32 * 24.0,
                ))?;
            }
        }
        // These go further in a frame than they are wide, so only a swept test is sure to catch them.
        if frame % (130 - 25 * phase) >= 118 - 25 * phase && frame % 3 == 0 {
            pool.spawn(bullet(at, (player - at).normalize_or_zero() * 13.0, Kind::Needle, 50.0))?;
        }
        if frame % 420 == 150 {
            let turn = if frame / 420 % 2 == 0 { 0.16 } else { -0.16 };
            lasers.extend(
                around(5 + phase, self.dice.between(0.0, 360.0))
                    .map(|degrees| Laser::straight(degrees, turn)),
            );
        }
        if frame % 210 == 30 {
            let first = self.dice.between(0.0, 360.0);
            lasers.extend(
                around(6 + 2 * phase, first).map(|degrees| Laser::curved(at, degrees, 2.8)),
            );
        }
        Ok(())
    }

    /// Keeps the pool at [`STORM_BULLETS`], with petals of slow dust.
    pub(super) fn storm(&mut self, pool: &mut Pool<Mark>) -> Result<()> {
        for _ in 0..STORM_BULLETS.saturating_sub(pool.len()).min(STORM_RATE) {
            let degrees = self.dice.between(0.0, 360.0);
            let petal = heading(degrees * 7.0 + self.frame as f32 * 2.0).y;
            let speed = 1.35 + 0.45 * petal + self.dice.between(0.0, 0.12);
            pool.spawn(bullet(
                self.position + heading(degrees) * 34.0,
                heading(degrees) * speed,
                Kind::Dust,
                200.0 + 60.0 * petal + self.frame as f32 * 0.3,
            ))?;
        }
        Ok(())
    }
}
