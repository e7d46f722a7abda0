//! The generated dungeon, and the hero's memory of it.

use anyhow::{Context, Result};
use kasuri::tiles::{Cell, TileMap};
use kasuri::{Aabb, Circle, Mask, Vec2};
use kasuri_game::FieldOfView;
use kasuri_maps::{Dungeon, Rooms};

use crate::sim::Telemetry;
use crate::sim::rng::Rng;

pub const TILE: f32 = 16.0;
/// About half of the cells are floor, and a cell holds four enemies. So the horde fills less than a
/// third of the floor.
const CELLS_PER_ENEMY: f32 = 1.5;
/// The dungeon has the proportions of the playing field, so that it fills the zoomed-out view.
const PROPORTIONS: [u32; 2] = [4, 3];
/// Cells on top of those for the enemies, so that the smallest dungeon has several rooms.
const EXTRA_CELLS: f32 = 6000.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    UnseenWall,
    UnseenFloor,
    SeenWall,
    SeenFloor,
}

pub(super) struct Level {
    pub(super) walls: TileMap,
    pub(super) bounds: Aabb,
    pub(super) start: Vec2,
    pub(super) room_centers: Vec<Vec2>,
    pub(super) field_of_view: FieldOfView,
    /// The number of floor cells that the hero has seen.
    pub(super) seen_count: usize,
    floor: Vec<Cell>,
    /// The cells, row by row.
    ground: Vec<Ground>,
    width: usize,
}

impl Level {
    pub(super) fn generate(enemy_count: usize) -> Result<Self> {
        let cells = EXTRA_CELLS + CELLS_PER_ENEMY * enemy_count as f32;
        let scale = (cells / (PROPORTIONS[0] * PROPORTIONS[1]) as f32).sqrt() as u32;
        let rooms = Rooms::new().room_size(12..=26).corridor_width(4).loops(0.8);
        let dungeon = rooms.generate(6, PROPORTIONS.map(|side| side * scale))?;

        let (area, is_floor) = (dungeon.area(), |cell: &Cell| dungeon.get(*cell) != Dungeon::WALL);
        let bounds = dungeon.bounds_of(area);
        let room_centers: Vec<Vec2> =
            dungeon.rooms.iter().map(|room| dungeon.center_of(room.area.center())).collect();
        let off_center = |at: &Vec2| (*at - bounds.center()).length();
        let start = room_centers.iter().min_by(|a, b| off_center(a).total_cmp(&off_center(b)));
        let unseen = |cell| if is_floor(&cell) { Ground::UnseenFloor } else { Ground::UnseenWall };
        Ok(Self {
            walls: dungeon.to_tile_map()?,
            bounds,
            start: *start.context("the dungeon has no rooms")?,
            room_centers,
            field_of_view: FieldOfView::new(),
            seen_count: 0,
            floor: area.cells().filter(is_floor).collect(),
            ground: area.cells().map(unseen).collect(),
            width: area.width as usize,
        })
    }

    pub(super) fn floor_count(&self) -> usize {
        self.floor.len()
    }

    /// Returns a random position where a circle of this radius is inside one floor cell.
    pub(super) fn random_position(&self, radius: f32, rng: &mut Rng) -> Vec2 {
        let center = self.walls.center_of(self.floor[rng.below(self.floor.len())]);
        center + rng.direction() * rng.between(0.0, TILE / 2.0 - radius)
    }

    /// Updates the field of view, and remembers its cells.
    pub(super) fn explore(&mut self, sight: Circle, telemetry: &mut Telemetry) -> Result<()> {
        let (viewer, radius) = (self.walls.cell_at(sight.center), (sight.radius / TILE) as _);
        telemetry.time(|| self.field_of_view.update(&self.walls, viewer, radius, Mask::ALL))?;
        // Walls enclose the floor, so no visible cell is outside the grid.
        for Cell { x, y } in self.field_of_view.cells() {
            let ground = &mut self.ground[y as usize * self.width + x as usize];
            self.seen_count += usize::from(*ground == Ground::UnseenFloor);
            *ground = match ground {
                Ground::UnseenWall | Ground::SeenWall => Ground::SeenWall,
                Ground::UnseenFloor | Ground::SeenFloor => Ground::SeenFloor,
            };
        }
        telemetry.hash_words([self.field_of_view.count() as u64, self.seen_count as u64]);
        Ok(())
    }

    /// Returns the horizontal runs of equal cells that touch `viewport`, except for unseen walls.
    pub(super) fn runs(&self, viewport: Aabb) -> Vec<(Aabb, Ground)> {
        let mut runs = Vec::new();
        for (y, row) in self.ground.chunks(self.width).enumerate() {
            let mut min = Vec2::new(0.0, y as f32 * TILE);
            for run in row.chunk_by(Ground::eq) {
                let bounds = Aabb::new(min, min + Vec2::new(run.len() as f32 * TILE, TILE));
                if run[0] != Ground::UnseenWall && kasuri::overlaps(bounds, viewport) {
                    runs.push((bounds, run[0]));
                }
                min.x = bounds.max.x;
            }
        }
        runs
    }
}
