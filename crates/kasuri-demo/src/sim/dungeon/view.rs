//! What there is to see of the dungeon.

use kasuri::{Aabb, Circle, Sector, Shape, Vec2};

use super::{Crawl, Ground, LIGHT, SWING_FRAMES};
use crate::sim::FIELD;
use crate::sim::sparks::Spark;

/// Screen units to a game unit: for playing, and for seeing the chunks.
const ZOOMS: [f32; 2] = [2.25, 0.75];

pub struct View {
    pub hero: Circle,
    pub facing: Vec2,
    pub hearts: u32,
    pub is_hurt: bool,
    pub slain: u32,
    /// The game's unit of length, and screen units to one of the map's.
    pub unit: f32,
    pub zoom: f32,
    pub cells: Vec<(Aabb, Ground)>,
    pub wall_shapes: Vec<Shape>,
    /// Where each ray of the hero's light ends, and how far they can go.
    pub light: (Vec<Vec2>, f32),
    /// With how much of the swing is left, from 1 to 0.
    pub sword: Option<(Sector, f32)>,
    pub arrows: Vec<[Vec2; 2]>,
    pub enemies: Vec<ShownEnemy>,
    pub awake: Vec<Aabb>,
    pub shows_chunks: bool,
    pub sparks: Vec<Spark>,
}

pub struct ShownEnemy {
    pub body: Circle,
    pub sight: Sector,
    /// Where its sight ends, from one side to the other.
    pub seen: Vec<Vec2>,
    pub is_chasing: bool,
}

impl View {
    pub(super) fn of(crawl: &Crawl) -> Self {
        let (unit, hero) = (crawl.land.unit, crawl.body());
        let zoom = ZOOMS[usize::from(crawl.shows_chunks)] / unit;
        let (cells, wall_shapes) =
            crawl.land.visible(Aabb::from_center(hero.center, FIELD / (2.0 * zoom)));
        Self {
            hero,
            facing: crawl.facing,
            hearts: crawl.hearts,
            is_hurt: crawl.shield > 0,
            slain: crawl.slain,
            unit,
            zoom,
            cells,
            wall_shapes,
            light: (crawl.light.clone(), LIGHT * unit),
            sword: (crawl.swing > 0)
                .then(|| (crawl.sword(), crawl.swing as f32 / SWING_FRAMES as f32)),
            arrows: crawl
                .arrows
                .iter()
                .map(|(_, arrow)| [arrow.position - arrow.velocity, arrow.position])
                .collect(),
            enemies: crawl.enemies.iter().map(|enemy| enemy.shown(&crawl.land.walls)).collect(),
            awake: crawl
                .land
                .active
                .awake()
                .iter()
                .map(|&chunk| crawl.land.walls.chunk_bounds(chunk))
                .collect(),
            shows_chunks: crawl.shows_chunks,
            sparks: crawl.sparks.all.clone(),
        }
    }
}
