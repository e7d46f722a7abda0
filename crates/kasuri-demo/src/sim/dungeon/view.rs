//! The data needed to draw the dungeon scene.

use kasuri::{Aabb, Circle, Sector, Shape, Vec2};
use kasuri_game::VisibilityPolygon;

use super::terrain::FLYING;
use super::{DungeonScene, Ground, SWING_FRAMES};
use crate::sim::FIELD;
use crate::sim::sparks::Spark;

/// Screen units per game unit: in normal play, and while the chunks are shown.
const ZOOM_LEVELS: [f32; 2] = [2.25, 0.75];

pub struct DungeonView {
    pub hero: Circle,
    pub facing: Vec2,
    pub hearts: u32,
    pub is_hurt: bool,
    pub kills: u32,
    /// The length of one game unit, in map units.
    pub unit: f32,
    /// Screen units per map unit.
    pub zoom: f32,
    pub cells: Vec<(Aabb, Ground)>,
    pub wall_shapes: Vec<Shape>,
    /// The range of the hero's torch, and the polygon that it lights.
    pub light: (Circle, Vec<Vec2>),
    /// The sword's sector, and the fraction of the swing that remains.
    pub sword: Option<(Sector, f32)>,
    pub arrows: Vec<[Vec2; 2]>,
    pub enemies: Vec<EnemyView>,
    pub awake: Vec<Aabb>,
    pub shows_chunks: bool,
    pub sparks: Vec<Spark>,
}

pub struct EnemyView {
    pub body: Circle,
    pub sight: Sector,
    /// The part of `sight` that no wall hides.
    pub cone: Vec<Vec2>,
    pub is_chasing: bool,
}

impl DungeonView {
    pub(super) fn of(scene: &DungeonScene) -> Self {
        let (unit, hero) = (scene.terrain.unit, scene.body());
        let zoom = ZOOM_LEVELS[usize::from(scene.shows_chunks)] / unit;
        let (cells, wall_shapes) =
            scene.terrain.visible(Aabb::from_center(hero.center, FIELD / (2.0 * zoom)));
        let mut polygon = VisibilityPolygon::new();
        let enemies = scene.enemies.iter().map(|(_, enemy)| {
            let sight = enemy.user.sight(enemy.position);
            // After an error the polygon is empty, so only this cone is missing from the picture.
            _ = scene.terrain.space.visibility_polygon(sight, FLYING, &mut polygon);
            let (cone, is_chasing) = (polygon.points().to_vec(), enemy.user.chase_frames > 0);
            EnemyView { body: enemy.circle(), sight, cone, is_chasing }
        });
        Self {
            hero,
            facing: scene.facing,
            hearts: scene.hearts,
            is_hurt: scene.shield_frames > 0,
            kills: scene.kills,
            unit,
            zoom,
            cells,
            wall_shapes,
            light: (scene.torch(), scene.light.points().to_vec()),
            sword: (scene.swing_frames > 0)
                .then(|| (scene.sword(), scene.swing_frames as f32 / SWING_FRAMES as f32)),
            arrows: scene
                .arrows
                .iter()
                .map(|(_, arrow)| [arrow.position - arrow.velocity, arrow.position])
                .collect(),
            enemies: enemies.collect(),
            awake: scene
                .terrain
                .active
                .awake()
                .iter()
                .map(|&chunk| scene.terrain.walls().chunk_bounds(chunk))
                .collect(),
            shows_chunks: scene.shows_chunks,
            sparks: scene.sparks.all.clone(),
        }
    }
}
