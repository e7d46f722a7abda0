//! Enemies. Each looks around, and chases the hero to the position where it last saw the hero.

use anyhow::Result;
use kasuri::tiles::TileMap;
use kasuri::{
    Circle, Collider, Filter, Handle, Layer, Mover, Obstacle, Pose, Rotation, Sector, Vec2, World,
    overlaps,
};

use super::EnemyView;
use super::terrain::FLYING;

pub(super) const HEROES: Layer = Layer::new::<2>();
pub(super) const ENEMIES: Layer = Layer::new::<3>();
const RADIUS: f32 = 5.5;
const SPEED: f32 = 0.95;
const SIGHT_RANGE: f32 = 95.0;
/// The angle of an enemy's field of view, in radians.
const SIGHT_SPREAD: f32 = 1.7;

pub(super) struct Enemy {
    pub(super) mover: Mover,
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
    pub(super) fn new(at: Vec2, facing: Vec2, unit: f32, world: &mut World) -> Result<Self> {
        let body = Circle::new(Vec2::ZERO, RADIUS * unit);
        let handle = world.insert(Collider::new(body).position(at).layer(ENEMIES))?;
        Ok(Self {
            mover: Mover::new(body, at)?,
            handle,
            health: 3,
            knockback: Vec2::ZERO,
            goal: None,
            facing,
            unit,
        })
    }

    pub(super) fn body(&self) -> Circle {
        Circle::new(self.mover.position(), RADIUS * self.unit)
    }

    fn sight(&self) -> Sector {
        let range = SIGHT_RANGE * self.unit * if self.goal.is_some() { 1.6 } else { 1.0 };
        Sector::new(self.mover.position(), range, Rotation::towards(self.facing), SIGHT_SPREAD)
    }

    pub(super) fn view(&self, walls: &TileMap) -> EnemyView {
        let sight = self.sight();
        let ray = |step: i8| {
            let rotation = Rotation::from_radians(f32::from(step) * sight.spread / 48.0);
            let ray = Pose::new(Vec2::ZERO, rotation).apply(self.facing * sight.radius);
            sight.center + ray * walls.ray(sight.center, ray, FLYING).map_or(1.0, |hit| hit.time)
        };
        EnemyView {
            body: self.body(),
            sight,
            ray_ends: (-24..=24).map(ray).collect(),
            is_chasing: self.goal.is_some(),
        }
    }

    pub(super) fn act(
        &mut self,
        hero: (Circle, Handle),
        walls: &TileMap,
        world: &World,
    ) -> EnemyEvents {
        let at = self.mover.position();
        let sees = overlaps(self.sight(), hero.0) && walls.line_of_sight(at, hero.0.center, FLYING);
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
        let moved = self.mover.slide_among(
            walls,
            world,
            walk + self.knockback,
            Filter::new(HEROES | ENEMIES).except(self.handle),
        );
        self.knockback *= 0.8;
        EnemyEvents {
            noticed,
            bit: moved.touches().iter().any(|touch| touch.obstacle == Obstacle::Collider(hero.1)),
        }
    }

    /// Applies damage and knockback. The enemy then chases the attacker's position.
    pub(super) fn hurt(&mut self, damage: u32, from: Vec2) {
        (self.health, self.goal) = (self.health.saturating_sub(damage), Some(from));
        self.knockback =
            (self.mover.position() - from).normalize_or_zero() * (2.5 * damage as f32 * self.unit);
    }
}
