//! Cave generation with a cellular automaton.
//!
//! The grid is filled with random rock, and a majority rule over each 3×3 neighbourhood smooths it
//! into caverns. Uniform noise would look the same everywhere, so low-frequency value noise varies
//! the density of the rock. [`tunnels`] then connects the caverns.
//!
//! Invariant: the border cells are always rock.

use kasuri::tiles::Cell;

use super::leaf::Rect;
use super::rng::Rng;
use super::{add_start_and_exit, blank, check_corridor_width, check_size, require, tunnels};
use crate::error::Result;
use crate::model::{DEFAULT_TILE_SIZE, Dungeon, Run};

const SMOOTHING_STEPS: usize = 5;
/// The lattice spacing of the value noise, in cells.
const NOISE_SPACING: usize = 14;
/// The maximum change in rock density that the value noise makes, in thousandths.
const NOISE_AMPLITUDE: i64 = 90;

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
#[doc(alias = "cellular_automaton", alias = "procgen")]
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Caves {
    openness: f32,
    corridor_width: u32,
    tile_size: [f32; 2],
}

impl Caves {
    /// Creates a generator with the default settings.
    pub fn new() -> Self {
        Self { openness: 0.5, corridor_width: 2, tile_size: [DEFAULT_TILE_SIZE; 2] }
    }

    /// Sets the amount of floor: from 0 for small, distant caverns to 1 for one wide hall. The
    /// default is 0.5.
    pub fn openness(self, openness: f32) -> Self {
        Self { openness, ..self }
    }

    /// Sets the width of tunnels in cells. The default is 2. Parts of caverns may be narrower.
    pub fn corridor_width(self, corridor_width: u32) -> Self {
        Self { corridor_width, ..self }
    }

    /// Sets a tile's width and height in world units. The default is 16.
    pub fn tile_size(self, tile_size: impl Into<[f32; 2]>) -> Self {
        Self { tile_size: tile_size.into(), ..self }
    }

    /// Generates the caves for `seed`. `size` is the width and height in cells, including a border
    /// of walls. The spawn points "start" and "exit" are near two opposite corners.
    ///
    /// # Errors
    /// If the settings or the size are impossible, or exceed the [limits](crate::limits).
    pub fn generate(&self, seed: u64, size: impl Into<[u32; 2]>) -> Result<Dungeon> {
        let size = size.into();
        let Self { openness, corridor_width, tile_size } = *self;
        require((0.0..=1.0).contains(&openness), || {
            format!("the openness is {openness}, but must be from 0 to 1")
        })?;
        check_corridor_width(corridor_width)?;
        check_size(size, "a corridor width", corridor_width)?;
        let (mut dungeon, mut rng) = (blank(tile_size)?, Rng::new([seed]));
        let bounds = Rect::new([0, 0], size.map(i64::from));
        let mut rock =
            noise(size.map(|side| side as usize), 600 - (openness * 210.0) as i64, &mut rng);
        (0..SMOOTHING_STEPS).for_each(|_| smooth(&mut rock, size[0] as usize));
        let floor = floor_runs(rock, size[0] as usize);
        tunnels::connect(&mut dungeon, bounds.area(), floor, corridor_width, &mut rng)?;
        let ends = start_and_exit(&dungeon);
        add_start_and_exit(&mut dungeon, ends);
        Ok(dungeon)
    }
}

impl Default for Caves {
    fn default() -> Self {
        Self::new()
    }
}

/// The initial grid, with 1 for rock. `density` is the mean probability of rock, in thousandths.
fn noise([width, height]: [usize; 2], density: i64, rng: &mut Rng) -> Vec<u8> {
    let lattice_row = |rng: &mut Rng| -> Vec<i64> {
        (0..width / NOISE_SPACING + 2)
            .map(|_| rng.range(-NOISE_AMPLITUDE, NOISE_AMPLITUDE))
            .collect()
    };
    let lerp = |a: i64, b: i64, at: usize| {
        a + (b - a) * (at % NOISE_SPACING) as i64 / NOISE_SPACING as i64
    };
    let (mut rock, mut above, mut below) =
        (vec![1; width * height], lattice_row(rng), lattice_row(rng));
    for (y, row) in rock.chunks_mut(width).enumerate().take(height - 1).skip(1) {
        if y % NOISE_SPACING == 0 {
            above = std::mem::replace(&mut below, lattice_row(rng));
        }
        let here: Vec<i64> = above.iter().zip(&below).map(|(&a, &b)| lerp(a, b, y)).collect();
        for (x, cell) in row.iter_mut().enumerate().take(width - 1).skip(1) {
            let variation = lerp(here[x / NOISE_SPACING], here[x / NOISE_SPACING + 1], x);
            *cell = u8::from(rng.range(0, 999) < density + variation);
        }
    }
    rock
}

/// One step of the automaton: each inner cell takes the majority value of its 3×3 neighbourhood.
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

/// The floor cells nearest to the minimum and the maximum corner. Cells with no adjacent wall are
/// preferred.
fn start_and_exit(dungeon: &Dungeon) -> [Cell; 2] {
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
