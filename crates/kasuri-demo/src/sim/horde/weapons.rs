//! The hero's weapons: shots that aim themselves, and a blast.

use anyhow::Result;
use kasuri::bullets::{Bullet, BulletId, Crossfire, Pool, ShotHit};
use kasuri::tiles::TileMap;
use kasuri::{Circle, Mask, Point, Vec2};
use kasuri_game::AgentId;

use super::enemies::Enemies;
use super::level::Level;
use crate::sim::Telemetry;
use crate::sim::sparks::{SparkKind, Sparks};

const AIM_RANGE: f32 = 220.0;
const RELOAD_FRAMES: u32 = 5;
const SHOT_SPEED: f32 = 7.0;
const SHOT_KNOCKBACK: f32 = 6.0;
/// The sideways speed of each shot of a volley, as a fraction of its forward speed.
const VOLLEY: [f32; 5] = [-0.3, -0.15, 0.0, 0.15, 0.3];
const BLAST_RADIUS: f32 = 120.0;
pub(super) const RECHARGE_FRAMES: u32 = 90;

#[derive(Default)]
pub(super) struct Weapons {
    pub(super) shots: Pool,
    /// The last blast, and the number of frames until the next is ready.
    pub(super) blast: Option<(Circle, u32)>,
    /// The number of frames until the next volley.
    reload_frames: u32,
    crossfire: Crossfire,
    hits: Vec<ShotHit<BulletId, AgentId>>,
    blasted: Vec<AgentId>,
    culled: Vec<(BulletId, Bullet)>,
}

impl Weapons {
    /// Fires a volley at the nearest enemy in sight, if one is loaded.
    pub(super) fn shoot(
        &mut self,
        from: Vec2,
        walls: &TileMap,
        Enemies { crowd, .. }: &Enemies,
        telemetry: &mut Telemetry,
    ) -> Result<()> {
        // A crowd's queries ignore walls.
        let is_in_sight =
            |id| crowd.position(id).is_some_and(|at| walls.line_of_sight(from, at, Mask::ALL));
        if self.reload_frames == 0
            && let Some(target) =
                telemetry.time(|| crowd.nearest(Point::new(from), AIM_RANGE, is_in_sight))
        {
            telemetry.hash_words([target.agent.to_bits()]);
            let aim = (target.position - from).normalize_or_zero();
            // An enemy exactly on the hero gives no direction, and a shot at rest would stay.
            for side in VOLLEY.into_iter().filter(|_| aim != Vec2::ZERO) {
                let velocity = (aim + aim.perp() * side) * SHOT_SPEED;
                self.shots.spawn(Bullet::new(from, 1.5).velocity(velocity))?;
            }
            self.reload_frames = RELOAD_FRAMES;
        }
        Ok(())
    }

    /// Hurts the enemies in sight and throws them towards the blast's rim, if a blast is ready.
    pub(super) fn blast(
        &mut self,
        center: Vec2,
        walls: &TileMap,
        enemies: &mut Enemies,
        telemetry: &mut Telemetry,
    ) -> Result<()> {
        if self.blast.is_some() {
            return Ok(());
        }
        let (blast, mut count) = (Circle::new(center, BLAST_RADIUS), 0);
        telemetry.time(|| enemies.crowd.overlapping(blast, &mut self.blasted));
        telemetry.hash_words(self.blasted.iter().map(|id| id.to_bits()));
        for &id in &self.blasted {
            let position = enemies.crowd.position(id);
            if let Some(at) =
                position.filter(|&at| telemetry.time(|| walls.line_of_sight(center, at, Mask::ALL)))
            {
                let distance = BLAST_RADIUS - 0.6 * (at - center).length();
                enemies.hurt(id, (at - center).normalize_or_zero() * distance)?;
                count += 1;
            }
        }
        self.blast = Some((blast, RECHARGE_FRAMES));
        telemetry.event(format_args!("a blast throws back {count} enemies"));
        Ok(())
    }

    /// Runs the timers, and moves each shot until it hits a wall or an enemy.
    pub(super) fn advance(
        &mut self,
        level: &Level,
        enemies: &mut Enemies,
        sparks: &mut Sparks,
        telemetry: &mut Telemetry,
    ) -> Result<()> {
        self.reload_frames = self.reload_frames.saturating_sub(1);
        self.blast = self.blast.map(|(blast, frames)| (blast, frames - 1)).filter(|it| it.1 > 0);
        self.shots.advance(1.0)?;
        telemetry.time(|| {
            self.shots.stop_at_walls(&level.walls, Mask::ALL);
            self.crossfire.first_hits(self.shots.swept(), enemies.crowd.circles(), &mut self.hits);
        });
        telemetry.hash_words(self.hits.iter().map(|hit| hit.target.to_bits()));
        for hit in &self.hits {
            // A volley often hits one enemy. The shots that are not needed to slay it fly on.
            if enemies.crowd.get(hit.target).is_some_and(|enemy| *enemy.user > 0)
                && let Some(shot) = self.shots.remove(hit.shot)
            {
                enemies.hurt(hit.target, shot.velocity.normalize_or_zero() * SHOT_KNOCKBACK)?;
            }
        }
        self.shots.cull(level.bounds, &mut self.culled)?;
        for (_, shot) in &self.culled {
            sparks.burst(shot.position, SparkKind::Rubble, 2, 1.0);
        }
        Ok(())
    }
}
