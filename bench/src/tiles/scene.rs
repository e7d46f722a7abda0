//! The walls and the body of each `slide` case. Each is `slide/box` with one thing changed.

use kasuri::tiles::Corner;
use kasuri::{Aabb, Capsule, Circle, Mask, Polygon, Rotation, Segment, Shape, Vec2, World};

use super::WIDTH;
use crate::dungeon::{Dungeon, TILE};

const COLLIDERS: usize = 2000;
const TERRAIN_POINTS: usize = 2000;
/// The distance between two points of the terrain, along x.
const TERRAIN_STEP: f32 = 16.0;

pub const CASES: [&str; 8] =
    ["box", "circle", "slopes", "hexagon", "capsule", "free-walls", "terrain", "among"];

pub struct Scene {
    pub dungeon: Dungeon,
    pub body: Shape,
    pub tiles: Vec<[i32; 2]>,
    /// The half tiles, each with its solid corner.
    pub halves: Vec<([i32; 2], Corner)>,
    pub boxes: Vec<Aabb>,
    pub lines: Vec<Segment>,
    /// The outline of the ground, with y down. The last two points close it below.
    pub terrain: Vec<Vec2>,
    pub colliders: Vec<Shape>,
    /// What a body must not start in, besides the tiles.
    occupied: World,
}

impl Scene {
    pub fn new(case: &str, side: i32) -> Self {
        let (dungeon, half) = (Dungeon::new(side), 0.5 * WIDTH);
        let corner = |index: u8| Rotation::from_degrees(60.0 * f32::from(index)).direction() * half;
        let body = match case {
            "circle" => Circle::new(Vec2::ZERO, half).into(),
            "hexagon" => Polygon::new((0..6).map(corner)).expect("no edges cross").into(),
            "capsule" => Capsule::new([0.0, -half / 3.0], [0.0, half / 3.0], half / 1.5).into(),
            _ => Aabb::from_center(Vec2::ZERO, [half; 2]).into(),
        };
        let (halves, boxes, lines, terrain, colliders, occupied) = Default::default();
        let tiles =
            dungeon.walls().filter(|_| !["free-walls", "terrain"].contains(&case)).collect();
        let mut scene =
            Self { dungeon, body, tiles, halves, boxes, lines, terrain, colliders, occupied };
        match case {
            "slopes" => scene.cut_corners(),
            "free-walls" => (0..2).for_each(|axis| scene.outline_walls(axis)),
            "terrain" => scene.raise_terrain(),
            "among" => scene.scatter_colliders(),
            _ => {}
        }
        scene
    }

    /// Puts a half tile into each corner of each room, unless a corridor leaves there.
    fn cut_corners(&mut self) {
        let corners = [Corner::MinXMinY, Corner::MaxXMinY, Corner::MinXMaxY, Corner::MaxXMaxY];
        for (room, index) in
            self.dungeon.rooms.iter().flat_map(|room| (0..4).map(move |at| (room, at)))
        {
            let ([x, y], [out_x, out_y]) = (
                [room[index % 2][0], room[index / 2][1]],
                [index % 2, index / 2].map(|end| [-1, 1][end]),
            );
            if self.dungeon.is_wall([x + out_x, y]) && self.dungeon.is_wall([x, y + out_y]) {
                self.halves.push(([x, y], corners[index]));
                self.occupied.insert(cell_bounds([x, y])).expect("the cell is in range");
            }
        }
    }

    /// Makes one wall of each straight run between rock and floor. The left half of the dungeon gets boxes,
    /// and the right half gets polylines.
    fn outline_walls(&mut self, axis: usize) {
        let side = self.dungeon.side;
        for (across, step) in (-1..=side).flat_map(|across| [(across, -1), (across, 1)]) {
            let cell =
                |along: i32, across: i32| if axis == 0 { [along, across] } else { [across, along] };
            let faces_floor = |along: &i32| {
                self.dungeon.is_wall(cell(*along, across))
                    && !self.dungeon.is_wall(cell(*along, across + step))
            };
            let cells: Vec<i32> = (0..side).filter(faces_floor).collect();
            for run in cells.chunk_by(|own, next| own + 1 == *next) {
                let [first, last] =
                    [run[0], run[run.len() - 1]].map(|along| cell_bounds(cell(along, across)));
                let (wall, shift) =
                    (first.union(last), Vec2::from(cell(0, step).map(|at| at as f32)) * TILE);
                if wall.center().x < 0.5 * side as f32 * TILE {
                    self.boxes.push(wall);
                } else {
                    self.lines.push(Segment::new(
                        wall.min.max(wall.min + shift),
                        wall.max.min(wall.max + shift),
                    ));
                }
            }
        }
    }

    /// Hills whose slope changes a little at each point, up to 45°.
    fn raise_terrain(&mut self) {
        let (mut y, mut slope) = (0.0_f32, 0.0_f32);
        for index in 0..TERRAIN_POINTS - 2 {
            self.terrain.push(Vec2::new(index as f32 * TERRAIN_STEP, y));
            slope = (0.9 * slope + self.dungeon.random(-0.4..0.4) - 2e-4 * y).clamp(-1.0, 1.0);
            y += slope * TERRAIN_STEP;
        }
        let right = self.terrain[TERRAIN_POINTS - 3].x;
        self.terrain.extend([Vec2::new(right, 2000.0), Vec2::new(0.0, 2000.0)]);
    }

    /// Barrels and crates that stand in the rooms, clear of each other.
    fn scatter_colliders(&mut self) {
        while self.colliders.len() < COLLIDERS {
            let [first, last] = self.dungeon.rooms[self.colliders.len() % self.dungeon.rooms.len()];
            let Aabb { min, max } = cell_bounds(first).union(cell_bounds(last)).grown(-0.5 * WIDTH);
            let at = [self.dungeon.random(min.x..max.x), self.dungeon.random(min.y..max.y)];
            let half = self.dungeon.random(4.0..0.5 * WIDTH);
            if self.is_free(at.into()) {
                self.colliders.push(match self.dungeon.random(0.0..1.0) < 0.5 {
                    true => Circle::new(at, half).into(),
                    false => Aabb::from_center(at, [half; 2]).into(),
                });
                self.occupied
                    .insert(Aabb::from_center(at, [half; 2]))
                    .expect("the room is in range");
            }
        }
    }

    fn is_free(&self, at: Vec2) -> bool {
        self.occupied.nearest(Aabb::from_center(at, [0.5 * WIDTH; 2]), 0.1, Mask::ALL).is_none()
    }

    /// A position at which the body touches nothing. On the terrain, it is a little above the ground.
    pub fn random_start(&mut self) -> Vec2 {
        if !self.terrain.is_empty() {
            let index = self.dungeon.random(20.0..TERRAIN_POINTS as f32 - 20.0) as usize;
            return self.terrain[index]
                - Vec2::new(0.0, WIDTH + self.dungeon.random(1.0..4.0 * WIDTH));
        }
        loop {
            let at = self.dungeon.random_position(WIDTH);
            if self.is_free(at) {
                return at;
            }
        }
    }

    /// Any direction, but never upwards on the terrain, so that the bodies stay on the ground.
    pub fn random_heading(&mut self) -> Vec2 {
        let Vec2 { x, y } = self.dungeon.random_direction();
        Vec2::new(x, if self.terrain.is_empty() { y } else { y.abs() })
    }
}

pub fn cell_bounds(cell: [i32; 2]) -> Aabb {
    let min = Vec2::from(cell.map(|at| at as f32 * TILE));
    Aabb::new(min, min + Vec2::splat(TILE))
}
