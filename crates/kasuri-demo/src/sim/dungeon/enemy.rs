//! Enemies. Each looks around, and chases the hero to the position where it last saw the hero.

use anyhow::Result;
use kasuri::{Circle, Handle, Mask, Pose, Rotation, Sector, Vec2, overlaps};
use kasuri_game::{Body, Space};

use super::EnemyView;
use super::terrain::FLYING;

const RADIUS: f32 = 5.5;
const SPEED: f32 = 0.95;
const SIGHT_RANGE: f32 = 95.0;
/// The angle of an enemy's field of view, in radians.
const SIGHT_SPREAD: f32 = 1.7;

pub(super) struct Enemy {
    pub(super) handle: Handle,
    pub(super) health: u32,
    pub(super) knockback: Vec2,
    pub(super) goal: Option<Vec2>,
    facing: Vec2,
    unit: f32,
}

/// The events that an enemy caused in one step.
pub(super) struct EnemyEvents {
    pub(super) noticed: bool,
    pub(super) bit: bool,
}

impl Enemy {
    pub(super) fn new(at: Vec2, facing: Vec2, unit: f32, space: &mut Space) -> Result<Self> {
        let body = Body::actor(Circle::new(Vec2::ZERO, RADIUS * unit)).blocked_by_actors(Mask::ALL);
        let handle = space.insert(body.position(at))?;
        Ok(Self { handle, health: 3, knockback: Vec2::ZERO, goal: None, facing, unit })
    }

    pub(super) fn body(&self, space: &Space) -> Circle {
        Circle::new(space.position(self.handle).unwrap_or_default(), RADIUS * self.unit)
    }

    fn sight(&self, space: &Space) -> Sector {
        let range = SIGHT_RANGE * self.unit * if self.goal.is_some() { 1.6 } else { 1.0 };
        Sector::new(self.body(space).center, range, Rotation::towards(self.facing), SIGHT_SPREAD)
    }

    pub(super) fn view(&self, space: &Space) -> EnemyView {
        let (sight, walls) = (self.sight(space), space.walls());
        let ray = |step: i8| {
            let rotation = Rotation::from_radians(f32::from(step) * sight.spread / 48.0);
            let ray = Pose::new(Vec2::ZERO, rotation).apply(self.facing * sight.radius);
            sight.center + ray * walls.ray(sight.center, ray, FLYING).map_or(1.0, |hit| hit.time)
        };
        EnemyView {
            body: self.body(space),
            sight,
            ray_ends: (-24..=24).map(ray).collect(),
            is_chasing: self.goal.is_some(),
        }
    }

    pub(super) fn act(&mut self, hero: (Circle, Handle), space: &mut Space) -> Result<EnemyEvents> {
        let at = self.body(space).center;
        let sees = overlaps(self.sight(space), hero.0)
            && space.walls().line_of_sight(at, hero.0.center, FLYING);
        let noticed = sees && self.goal.is_none();
        self.goal = if sees {
            Some(hero.0.center)
        } else {
            self.goal.filter(|&goal| (goal - at).length() > 3.0 * self.unit)
        };
        self.facing = self
            .goal
            .map_or(self.facing + self.facing.perp() * 0.015, |goal| goal - at)
            .normalize_or_zero();

        let walk = self.facing * (self.unit * if self.goal.is_some() { SPEED } else { 0.15 });
        let moved = space.move_and_slide(self.handle, walk + self.knockback)?;
        self.knockback *= 0.8;
        let bit = moved.touches().iter().any(|touch| touch.obstacle.handle() == Some(hero.1));
        Ok(EnemyEvents { noticed, bit })
    }

    /// Applies damage and knockback. The enemy then chases the attacker's position. Returns its own.
    pub(super) fn hurt(&mut self, damage: u32, from: Vec2, space: &Space) -> Vec2 {
        let at = self.body(space).center;
        (self.health, self.goal) = (self.health.saturating_sub(damage), Some(from));
        self.knockback = (at - from).normalize_or_zero() * (2.5 * damage as f32 * self.unit);
        at
    }
}
