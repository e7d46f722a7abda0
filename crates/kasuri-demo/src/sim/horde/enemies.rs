//! The enemies: one crowd of small ones and bosses, and the flow fields that lead them to the hero.

use anyhow::{Context, Result};
use kasuri::tiles::TileMap;
use kasuri::{Circle, Vec2};
use kasuri_game::{Agent, AgentId, Congestion, Crowd, FlowField, Surroundings};

use super::level::Level;
use crate::sim::rng::Rng;
use crate::sim::sparks::{SparkKind, Sparks};
use crate::sim::{STEP_SECONDS, Telemetry};

pub const RADIUS: f32 = 4.0;
/// In units per second. Above 18 radii a second, the crowd would need a second substep.
const SPEEDS: [f32; 2] = [40.0, 62.0];
const HEALTH: u32 = 2;
const BOSS_COUNT: usize = 5;
const BOSS_RADIUS: f32 = 15.0;
const BOSS_SPEED: f32 = 45.0;
pub(super) const BOSS_HEALTH: u32 = 150;
/// The frames between two measurements of the congestion.
const CONGESTION_FRAMES: u32 = 15;
/// The range of the bosses' own field. It is short, so that its search costs little.
const BOSS_FIELD_RANGE: f32 = 1200.0;
/// No enemy appears nearer to the hero than this.
const SPAWN_DISTANCE: f32 = 260.0;

pub(super) struct Enemies {
    /// Each agent's user data is its health.
    pub(super) crowd: Crowd<u32>,
    pub(super) bosses: Vec<AgentId>,
    pub(super) kills: u64,
    /// The enemies whose health has run out in this frame.
    slain: Vec<AgentId>,
    field: FlowField,
    boss_field: FlowField,
    congestion: Congestion,
    frame: u32,
    rng: Rng,
}

impl Enemies {
    pub(super) fn new(count: usize, level: &Level) -> Result<Self> {
        let mut enemies = Self {
            crowd: Crowd::new(),
            bosses: Vec::new(),
            kills: 0,
            slain: Vec::new(),
            field: FlowField::new(f32::INFINITY).radius(RADIUS),
            boss_field: FlowField::new(BOSS_FIELD_RANGE).radius(BOSS_RADIUS),
            congestion: Congestion::new(),
            frame: 0,
            rng: Rng::new(6),
        };
        (0..BOSS_COUNT).try_for_each(|_| enemies.spawn_boss(level.start, level))?;
        // Steering reads the flow field in the crowd's order, which is faster if neighbours are
        // spawned one after another.
        let mut positions: Vec<Vec2> =
            (BOSS_COUNT..count).map(|_| enemies.spawn_point(level.start, level)).collect();
        positions.sort_by_cached_key(|&at| {
            let cell = level.walls.cell_at(at);
            (cell.chunk().y, cell.chunk().x, cell.y, cell.x)
        });
        positions.into_iter().try_for_each(|at| enemies.spawn_small(at))?;
        Ok(enemies)
    }

    fn spawn_point(&mut self, hero: Vec2, level: &Level) -> Vec2 {
        loop {
            let at = level.random_position(RADIUS, &mut self.rng);
            if (at - hero).length() > SPAWN_DISTANCE {
                return at;
            }
        }
    }

    fn spawn_small(&mut self, at: Vec2) -> Result<()> {
        let speed = self.rng.between(SPEEDS[0], SPEEDS[1]);
        self.crowd.spawn(Agent::new(at, RADIUS).speed(speed).user(HEALTH))?;
        Ok(())
    }

    /// Spawns a boss in one of the nearest rooms, so that it arrives soon in a dungeon of any size.
    fn spawn_boss(&mut self, hero: Vec2, level: &Level) -> Result<()> {
        let (mut rooms, distance) = (level.room_centers.clone(), |at: &Vec2| (*at - hero).length());
        rooms.retain(|room| distance(room) > SPAWN_DISTANCE);
        rooms.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let room = rooms.get(self.rng.below(rooms.len().min(BOSS_COUNT)));
        let boss = Agent::new(*room.context("the dungeon has no room for a boss")?, BOSS_RADIUS);
        self.bosses.push(self.crowd.spawn(boss.speed(BOSS_SPEED).user(BOSS_HEALTH))?);
        Ok(())
    }

    pub(super) fn chase(
        &mut self,
        hero: Circle,
        walls: &TileMap,
        telemetry: &mut Telemetry,
    ) -> Result<()> {
        telemetry.time(|| {
            if self.frame.is_multiple_of(CONGESTION_FRAMES) {
                self.congestion.measure(&self.crowd);
            }
            self.frame = self.frame.wrapping_add(1);
            self.field
                .update_around(walls, [hero.center], &self.congestion)?
                .steer(&mut self.crowd);
            // A boss is wider than a tile. Beyond its own field, it follows the small enemies.
            let flow = self.boss_field.update(walls, [hero.center])?;
            for &id in &self.bosses {
                self.crowd.edit(id, |boss| {
                    if flow.distance(boss.position).is_some() {
                        boss.desired_velocity = flow.direction(boss.position) * boss.speed;
                    }
                })?;
            }
            self.crowd.step(Surroundings::new(walls).parted_by(&[hero.into()]), STEP_SECONDS as f32)
        })?;
        // One word for each enemy halves the time that hashing takes.
        let word = |(x, y): (&f32, &f32)| (u64::from(x.to_bits()) << 32) | u64::from(y.to_bits());
        telemetry.hash_words(self.crowd.x().iter().zip(self.crowd.y()).map(word));
        Ok(())
    }

    /// Takes one point of health, and knocks the enemy back. A boss is knocked back less far.
    pub(super) fn hurt(&mut self, id: AgentId, knockback: Vec2) -> Result<()> {
        if let Some(health) = self.crowd.user_mut(id).filter(|health| **health > 0) {
            *health -= 1;
            self.slain.extend((*health == 0).then_some(id));
        }
        let scale = if self.bosses.contains(&id) { 0.1 } else { 1.0 };
        Ok(self.crowd.knock_back(id, knockback * scale)?)
    }

    /// Replaces each slain enemy with a new one elsewhere, so that the horde keeps its size.
    pub(super) fn replace_slain(
        &mut self,
        hero: Vec2,
        level: &Level,
        sparks: &mut Sparks,
        telemetry: &Telemetry,
    ) -> Result<()> {
        while let Some(id) = self.slain.pop() {
            let at = self.crowd.remove(id).context("an enemy was slain twice")?.position;
            if self.bosses.contains(&id) {
                self.bosses.retain(|&boss| boss != id);
                self.spawn_boss(hero, level)?;
                sparks.burst(at, SparkKind::Hurt, 120, 6.0);
                telemetry.event("a boss is slain");
            } else {
                let elsewhere = self.spawn_point(hero, level);
                self.spawn_small(elsewhere)?;
                sparks.burst(at, SparkKind::Hit, 3, 1.5);
            }
            self.kills += 1;
            if self.kills.checked_ilog10() != (self.kills - 1).checked_ilog10() {
                let (kills, count) = (self.kills, self.crowd.len());
                telemetry.event(format_args!("{kills} slain, and the horde has {count}"));
            }
        }
        Ok(())
    }
}
