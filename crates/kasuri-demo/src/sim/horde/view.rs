//! The data needed to draw the horde scene.

use kasuri::{Aabb, Circle, Vec2};

use super::enemies::BOSS_HEALTH;
use super::weapons::RECHARGE_FRAMES;
use super::{ENEMY_RADIUS, FULL_HEALTH, Ground, Horde};
use crate::sim::FIELD;
use crate::sim::sparks::Spark;

/// Screen units per world unit, unless the whole dungeon is shown.
const NEAR_ZOOM: f32 = 1.5;

pub struct HordeView {
    /// The part of the world that is on the screen.
    pub viewport: Aabb,
    /// Screen units per world unit.
    pub zoom: f32,
    pub is_zoomed_out: bool,
    pub ground: Vec<(Aabb, Ground)>,
    pub hero: Circle,
    /// The fraction of the hero's health that remains.
    pub health: f32,
    pub can_be_held: bool,
    /// The range of the hero's torch, and the polygon that it lights.
    pub light: (Circle, Vec<Vec2>),
    /// Each small enemy on the screen, and whether it is in the hero's field of view.
    pub enemies: Vec<(Vec2, bool)>,
    /// Each boss, and the fraction of its health that remains.
    pub bosses: Vec<(Circle, f32)>,
    pub shots: Vec<[Vec2; 2]>,
    /// The last blast, and the fraction of its recharge time that has passed.
    pub blast: Option<(Circle, f32)>,
    pub sparks: Vec<Spark>,
    pub enemy_count: usize,
    pub kills: u64,
    /// The fraction of the floor that the hero has seen.
    pub explored: f32,
}

impl HordeView {
    pub(super) fn of(scene: &Horde) -> Self {
        let (level, crowd, hero) = (&scene.level, &scene.enemies.crowd, scene.body());
        let (center, zoom) = if scene.is_zoomed_out {
            (level.bounds.center(), FIELD.x / level.bounds.size().x)
        } else {
            // Snap the camera to whole screen units, so that the edges of tiles do not flicker.
            (
                hero.center.to_array().map(|at| (at * NEAR_ZOOM).round() / NEAR_ZOOM).into(),
                NEAR_ZOOM,
            )
        };
        let viewport = Aabb::from_center(center, FIELD / (2.0 * zoom));
        let (on_screen, torch_bounds) = (viewport.grown(ENEMY_RADIUS), scene.torch().bounds());
        let is_in_view = |at: Vec2| {
            torch_bounds.contains(at) && level.field_of_view.contains(level.walls.cell_at(at))
        };
        let enemies = (crowd.x().iter().zip(crowd.y()).zip(crowd.radii()))
            .filter_map(|((&x, &y), &radius)| (radius == ENEMY_RADIUS).then_some(Vec2::new(x, y)))
            .filter(|&at| on_screen.contains(at));
        let bosses = scene.enemies.bosses.iter().filter_map(|&id| crowd.get(id));
        let shots = scene.weapons.shots.iter();
        let recharged = |frames: u32| 1.0 - frames as f32 / RECHARGE_FRAMES as f32;
        Self {
            viewport,
            zoom,
            is_zoomed_out: scene.is_zoomed_out,
            ground: level.runs(viewport),
            hero,
            health: scene.health as f32 / FULL_HEALTH as f32,
            can_be_held: scene.can_be_held,
            light: (scene.torch(), scene.light.points().to_vec()),
            enemies: enemies.map(|at| (at, is_in_view(at))).collect(),
            bosses: bosses
                .map(|boss| (boss.circle(), *boss.user as f32 / BOSS_HEALTH as f32))
                .collect(),
            shots: shots.map(|(_, shot)| [shot.previous, shot.position]).collect(),
            blast: scene.weapons.blast.map(|(blast, frames)| (blast, recharged(frames))),
            sparks: scene.sparks.all.clone(),
            enemy_count: crowd.len(),
            kills: scene.enemies.kills,
            explored: level.seen_count as f32 / level.floor_count() as f32,
        }
    }
}
