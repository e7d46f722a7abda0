//! Enemies. Each looks around, and chases the hero until it has lost sight of the hero for a while.

use anyhow::Result;
use kasuri::tiles::TileMap;
use kasuri::{Circle, Rotation, Sector, Vec2, overlaps};
use kasuri_game::{Agent, AgentId, Crowd, Flow};

use super::terrain::FLYING;

pub(super) const RADIUS: f32 = 5.5;
const SPEED: f32 = 57.0;
const STROLL_SPEED: f32 = 9.0;
const SIGHT_RANGE: f32 = 95.0;
/// The angle of an enemy's field of view, in radians.
const SIGHT_SPREAD: f32 = 1.7;
const CHASE_FRAMES: u32 = 180;

pub(super) struct Enemy {
    pub(super) health: u32,
    /// The number of frames until the enemy gives up the chase.
    pub(super) chase_frames: u32,
    facing: Vec2,
    unit: f32,
}

impl Enemy {
    pub(super) fn agent(at: Vec2, facing: Vec2, unit: f32) -> Agent<Self> {
        Agent::new(at, RADIUS * unit).user(Self { health: 3, chase_frames: 0, facing, unit })
    }

    pub(super) fn sight(&self, at: Vec2) -> Sector {
        let range = SIGHT_RANGE * self.unit * if self.chase_frames > 0 { 1.6 } else { 1.0 };
        Sector::new(at, range, Rotation::towards(self.facing), SIGHT_SPREAD)
    }

    /// Looks for the hero. Returns whether that starts a chase.
    pub(super) fn look(&mut self, at: Vec2, hero: Circle, walls: &TileMap) -> bool {
        let sees = overlaps(self.sight(at), hero) && walls.line_of_sight(at, hero.center, FLYING);
        let noticed = sees && self.chase_frames == 0;
        self.chase_frames = if sees { CHASE_FRAMES } else { self.chase_frames.saturating_sub(1) };
        noticed
    }

    /// Follows the flow during a chase, and otherwise strolls in a circle. Returns the velocity.
    pub(super) fn walk(&mut self, at: Vec2, flow: Flow<'_>) -> Vec2 {
        let (direction, speed) = match self.chase_frames {
            0 => ((self.facing + self.facing.perp() * 0.015).normalize_or_zero(), STROLL_SPEED),
            _ => (flow.direction(at), SPEED),
        };
        self.facing = if direction == Vec2::ZERO { self.facing } else { direction };
        direction * (speed * self.unit)
    }
}

/// Applies damage and knockback to an enemy, which then gives chase. Returns its position.
pub(super) fn hurt(crowd: &mut Crowd<Enemy>, id: AgentId, damage: u32, from: Vec2) -> Result<Vec2> {
    let (mut at, mut distance) = (from, 0.0);
    crowd.edit(id, |Agent { position, user: enemy, .. }| {
        (enemy.health, enemy.chase_frames) = (enemy.health.saturating_sub(damage), CHASE_FRAMES);
        (at, distance) = (*position, 12.5 * damage as f32 * enemy.unit);
    })?;
    crowd.knock_back(id, (at - from).normalize_or_zero() * distance)?;
    Ok(at)
}
