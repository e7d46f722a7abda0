//! Noise is smoothed into caverns. Then tunnels join them.

use kasuri::tiles::Cell;

use super::dice::Dice;
use super::plan::Rect;
use super::{add_start_and_exit, blank, check_corridor_width, check_size, require, tunnels};
use crate::error::Result;
use crate::model::{DEFAULT_TILE_SIZE, Dungeon, Run};

const SMOOTHINGS: usize = 5;
/// The rock's density rises and falls over so many cells, by up to so many thousandths.
const SWELL_LENGTH: usize = 14;
const SWELL: i64 = 90;

/// Generates caves: caverns of room floor, and winding tunnels of corridor floor between them.
///
/// All floor is connected without diagonal steps.
///
/// ```
/// use kasuri_maps::Caves;
///
/// let dungeon = Caves::new().openness(0.6).generate(42, [80, 50])?;
/// assert!(dungeon.find_object("exit").is_some() && dungeon.check()?.is_empty());
/// # Ok::<(), kasuri_maps::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Caves {
    openness: f32,
    corridor_width: u32,
    tile_size: [f32; 2],
}

impl Caves {
    /// The default settings.
    pub fn new() -> Self {
        Self { openness: 0.5, corridor_width: 2, tile_size: [DEFAULT_TILE_SIZE; 2] }
    }

    /// Sets how much is floor: from 0 for small caverns far apart, to 1 for one wide hall. The default
    /// is 0.5.
    pub fn openness(self, openness: f32) -> Self {
        Self { openness, ..self }
    }

    /// Sets the width of tunnels in cells. The default is 2. Caverns may have narrower places.
    pub fn corridor_width(self, corridor_width: u32) -> Self {
        Self { corridor_width, ..self }
    }

    /// Sets a tile's width and height in world units. The default is 16.
    pub fn tile_size(self, tile_size: impl Into<[f32; 2]>) -> Self {
        Self { tile_size: tile_size.into(), ..self }
    }

    /// The caves of a seed, with this width and height in cells and a wall all around. They have the
    /// spawn points "start" and "exit" near two opposite corners.
    ///
    /// # Errors
    /// If the settings or the size are impossible, or past the [limits](crate::limits).
    pub fn generate(&self, seed: u64, size: impl Into<[u32; 2]>) -> Result<Dungeon> {
        let size = size.into();
        let Self { openness, corridor_width, tile_size } = *self;
        require((0.0..=1.0).contains(&openness), || {
            format!("the openness is {openness}, but must be from 0 to 1")
        })?;
        check_corridor_width(corridor_width)?;
        check_size(size, "a corridor width", corridor_width)?;
        let (mut dungeon, mut dice) = (blank(tile_size)?, Dice::new([seed]));
        let land = Rect::new([0, 0], size.map(i64::from));
        let mut rock =
            noise(size.map(|side| side as usize), 600 - (openness * 210.0) as i64, &mut dice);
        (0..SMOOTHINGS).for_each(|_| smooth(&mut rock, size[0] as usize));
        let floor = floor_runs(rock, size[0] as usize);
        tunnels::connect(&mut dungeon, land.area(), floor, corridor_width, &mut dice)?;
        let ends = far_ends(&dungeon);
        add_start_and_exit(&mut dungeon, ends);
        Ok(dungeon)
    }
}

impl Default for Caves {
    fn default() -> Self {
        Self::new()
    }
}

/// 1 for rock, with a chance of about so many thousandths, and all along the border.
fn noise([width, height]: [usize; 2], density: i64, dice: &mut Dice) -> Vec<u8> {
    let swells = |dice: &mut Dice| -> Vec<i64> {
        (0..width / SWELL_LENGTH + 2).map(|_| dice.roll(-SWELL, SWELL)).collect()
    };
    let blend =
        |a: i64, b: i64, at: usize| a + (b - a) * (at % SWELL_LENGTH) as i64 / SWELL_LENGTH as i64;
    let (mut rock, mut above, mut below) = (vec![1; width * height], swells(dice), swells(dice));
    for (y, row) in rock.chunks_mut(width).enumerate().take(height - 1).skip(1) {
        if y % SWELL_LENGTH == 0 {
            above = std::mem::replace(&mut below, swells(dice));
        }
        let here: Vec<i64> = above.iter().zip(&below).map(|(&a, &b)| blend(a, b, y)).collect();
        for (x, cell) in row.iter_mut().enumerate().take(width - 1).skip(1) {
            let swell = blend(here[x / SWELL_LENGTH], here[x / SWELL_LENGTH + 1], x);
            *cell = u8::from(dice.roll(0, 999) < density + swell);
        }
    }
    rock
}

/// Each inner cell becomes what most of its nine are.
fn smooth(rock: &mut [u8], width: usize) {
    let (mut above, mut sums) = (rock[..width].to_vec(), vec![0; width]);
    for y in 1..rock.len() / width - 1 {
        let (row, below) = rock[y * width..][..2 * width].split_at_mut(width);
        sums.iter_mut().enumerate().for_each(|(x, sum)| *sum = above[x] + row[x] + below[x]);
        above.copy_from_slice(row);
        for (cell, sums) in row[1..].iter_mut().zip(sums.windows(3)) {
            *cell = u8::from(sums[0] + sums[1] + sums[2] >= 5);
        }
    }
}

fn floor_runs(rock: Vec<u8>, width: usize) -> Vec<Run> {
    let mut floor = Vec::new();
    for (row, y) in rock.chunks(width).zip(0..) {
        let mut x = 0;
        for same in row.chunk_by(u8::eq) {
            let run = Run { start: Cell { x, y }, length: same.len() as u32, tile: Dungeon::FLOOR };
            floor.extend((same[0] == 0).then_some(run));
            x += same.len() as i32;
        }
    }
    floor
}

/// The floor nearest to the first corner and to the last, with floor all around it if any has.
fn far_ends(dungeon: &Dungeon) -> [Cell; 2] {
    let mut best = [(true, i32::MAX, Cell::default()); 2];
    for run in dungeon.runs().filter(|run| run.tile != Dungeon::WALL) {
        let (x, y) = (run.start.x + run.length as i32 / 2, run.start.y);
        let is_cramped = || {
            (0..9).any(|index| dungeon.get([x + index % 3 - 1, y + index / 3 - 1]) == Dungeon::WALL)
        };
        for (best, distance) in best.iter_mut().zip([x + y, -x - y]) {
            if best.0 || distance < best.1 {
                *best = (*best).min((is_cramped(), distance, Cell { x, y }));
            }
        }
    }
    let floor = || dungeon.area().cells().filter(|&cell| dungeon.get(cell) != Dungeon::WALL);
    match best.map(|(_, _, cell)| cell) {
        [first, last] if first == last => {
            [floor().min(), floor().max()].map(|end| end.unwrap_or(first))
        }
        ends => ends,
    }
}
