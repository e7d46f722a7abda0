//! A generated dungeon of rooms and corridors.

use kasuri::tiles::{Tile, TileMap};
use kasuri::{Rotation, Vec2};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

pub const TILE: f32 = 16.0;
/// The side of a plot, in cells. Each plot has one room, with corridors to the next plot on each
/// axis.
const PLOT: i32 = 16;

pub struct Dungeon {
    pub side: i32,
    is_floor: Vec<bool>,
    /// The first and the last cell of each room.
    pub rooms: Vec<[[i32; 2]; 2]>,
    rng: Pcg64,
}

impl Dungeon {
    pub fn new(side: i32) -> Self {
        let mut dungeon = Self {
            side,
            is_floor: vec![false; (side * side) as usize],
            rooms: Vec::new(),
            rng: Pcg64::seed_from_u64(side as u64),
        };
        let plots = side / PLOT;
        let doors: Vec<[i32; 2]> =
            (0..plots * plots).map(|plot| dungeon.dig_room([plot % plots, plot / plots])).collect();
        for (plot, &[x, y]) in (0..).zip(&doors) {
            let next =
                [(plot % plots + 1 < plots, plot + 1), (plot / plots + 1 < plots, plot + plots)];
            for [to_x, to_y] in
                next.into_iter().filter(|next| next.0).map(|next| doors[next.1 as usize])
            {
                let wider = dungeon.rng.random_range(0..2);
                dungeon.dig([x.min(to_x), y], [x.max(to_x), y + wider]);
                dungeon.dig([to_x, y.min(to_y)], [to_x + wider, y.max(to_y)]);
            }
        }
        dungeon
    }

    /// Digs a room in a plot, and returns one of its cells.
    fn dig_room(&mut self, plot: [i32; 2]) -> [i32; 2] {
        let [[left, right], [top, bottom]] = plot.map(|at| {
            let size = self.rng.random_range(5..PLOT - 2);
            let first = at * PLOT + self.rng.random_range(1..PLOT - size);
            [first, first + size - 1]
        });
        self.dig([left, top], [right, bottom]);
        self.rooms.push([[left, top], [right, bottom]]);
        [self.rng.random_range(left..right), self.rng.random_range(top..bottom)]
    }

    fn dig(&mut self, [left, top]: [i32; 2], [right, bottom]: [i32; 2]) {
        for y in top..=bottom {
            self.is_floor[(y * self.side + left) as usize..=(y * self.side + right) as usize]
                .fill(true);
        }
    }

    pub fn is_wall(&self, [x, y]: [i32; 2]) -> bool {
        let is_inside = (0..self.side).contains(&x) && (0..self.side).contains(&y);
        !(is_inside && self.is_floor[(y * self.side + x) as usize])
    }

    pub fn random(&mut self, range: std::ops::Range<f32>) -> f32 {
        self.rng.random_range(range)
    }

    pub fn walls(&self) -> impl Iterator<Item = [i32; 2]> {
        (0..)
            .zip(&self.is_floor)
            .filter(|(_, is_floor)| !**is_floor)
            .map(|(index, _)| [index % self.side, index / self.side])
    }

    pub fn to_map(&self) -> TileMap {
        let mut map = TileMap::new([TILE; 2]).expect("the size is valid");
        self.walls().for_each(|cell| map.set(cell, Tile::WALL).expect("the tile is built in"));
        map
    }

    /// Returns a random position in a floor cell, at which a body of this width touches no wall.
    pub fn random_position(&mut self, width: f32) -> Vec2 {
        loop {
            let [x, y] = [(); 2].map(|()| self.rng.random_range(0..self.side));
            if self.is_floor[(y * self.side + x) as usize] {
                let jitter = 0.45 * (TILE - width);
                return [x, y]
                    .map(|at| (at as f32 + 0.5) * TILE + self.rng.random_range(-jitter..jitter))
                    .into();
            }
        }
    }

    pub fn random_direction(&mut self) -> Vec2 {
        Rotation::from_degrees(self.rng.random_range(0.0..360.0)).direction()
    }
}
