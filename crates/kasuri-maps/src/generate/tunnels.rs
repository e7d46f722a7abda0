//! Joining caverns where they come closest: as a spanning tree, and then some more for loops.

use std::collections::BTreeMap;

use kasuri::tiles::{Cell, Tile};

use super::dice::Dice;
use crate::error::Result;
use crate::model::{Area, Dungeon, Run};
use crate::regions::Regions;
use crate::sets::Sets;

/// Smaller caverns are filled in.
const LEAST_CAVERN: u64 = 20;
/// One in so many spare tunnels is dug, if it is no longer than this.
const LOOP_ODDS: i64 = 3;
const LONGEST_LOOP: u32 = 16;

/// Gives a dungeon its grid: this floor and the tunnels, in an area from cell (0, 0) with a wall
/// around it.
pub(super) fn connect(
    dungeon: &mut Dungeon,
    area: Area,
    floor: Vec<Run>,
    width: u32,
    dice: &mut Dice,
) -> Result<()> {
    let regions = Regions::new(floor, |_, _| true);
    let mut joined = Sets::new(regions.sizes.len());
    let (floor, caverns) = regions.into_runs(LEAST_CAVERN);
    // The search takes twice the memory of the grid, so it is over before that is made.
    let gaps = if floor.is_empty() { Vec::new() } else { gaps(&floor, &caverns, area) };
    let size = [area.width, area.height];
    let mut tiles = vec![Dungeon::WALL; area.width as usize * area.height as usize];
    floor.iter().for_each(|run| cells_of(run, &mut tiles, area).fill(Dungeon::FLOOR));
    dungeon.set_grid(area, tiles)?;
    if floor.is_empty() {
        let rim = size.map(|side| (side / 4).max(1));
        let middle =
            Area::new(rim.map(|rim| rim as i32), [0, 1].map(|axis| size[axis] - 2 * rim[axis]));
        return dig(dungeon, middle, Dungeon::FLOOR);
    }
    for (length, ends, [a, b]) in gaps {
        if joined.join(a, b) || (length <= LONGEST_LOOP && dice.one_in(LOOP_ODDS)) {
            for (step, at) in way(ends, size, dice).into_iter().enumerate() {
                let [x, y] = [0, 1].map(|axis| {
                    (at[axis] - width as i32 / 2).clamp(1, (size[axis] - 1 - width) as i32)
                });
                // After the first step, only the rim of the square can be new.
                let (far, rim) = (width as i32 - 1, if step == 0 { width } else { 1 });
                let sides = [
                    ([x, y], [width, rim]),
                    ([x, y + far], [width, 1]),
                    ([x, y], [1, width]),
                    ([x + far, y], [1, width]),
                ];
                sides.into_iter().try_for_each(|(least, size)| {
                    dig(dungeon, Area::new(least, size), Dungeon::CORRIDOR)
                })?;
            }
        }
    }
    Ok(())
}

fn cells_of<'a, T>(run: &Run, grid: &'a mut [T], area: Area) -> &'a mut [T] {
    &mut grid[run.start.y as usize * area.width as usize + run.start.x as usize..]
        [..run.length as usize]
}

fn nearest_in(run: &Run, to: Cell) -> Cell {
    Cell { x: to.x.clamp(run.start.x, run.end() as i32 - 1), ..run.start }
}

fn steps(a: Cell, b: Cell) -> u32 {
    a.x.abs_diff(b.x) + a.y.abs_diff(b.y)
}

/// For each cell, which of the runs is nearest. One sweep goes forward and one back.
fn nearest_runs(floor: &[Run], area: Area) -> Vec<u32> {
    let width = area.width as usize;
    let mut nearest = vec![0; width * area.height as usize];
    floor.iter().zip(0..).for_each(|(run, number)| cells_of(run, &mut nearest, area).fill(number));
    let mut learn = |x: usize, y: usize, from: [usize; 2]| {
        let (cell, own) = (Cell::new(x as i32, y as i32), y * width + x);
        let distance = |&number: &u32| steps(nearest_in(&floor[number as usize], cell), cell);
        let known = [own, from[0], from[1]].map(|index| nearest[index]);
        if known != [known[0]; 3] {
            nearest[own] = known.into_iter().min_by_key(distance).unwrap_or_default();
        }
    };
    let (columns, rows) = (1..width - 1, 1..area.height as usize - 1);
    for y in rows.clone() {
        columns.clone().for_each(|x| learn(x, y, [y * width + x - 1, (y - 1) * width + x]));
    }
    for y in rows.rev() {
        columns.clone().rev().for_each(|x| learn(x, y, [y * width + x + 1, (y + 1) * width + x]));
    }
    nearest
}

/// The length and the ends of the shortest way between each two neighbouring caverns, shortest first.
fn gaps(floor: &[Run], caverns: &[u32], area: Area) -> Vec<(u32, [Cell; 2], [u32; 2])> {
    let (nearest, width, mut best) =
        (nearest_runs(floor, area), area.width as usize, BTreeMap::new());
    for y in 1..area.height as usize - 1 {
        for x in 1..width - 1 {
            let (cell, own) = (Cell::new(x as i32, y as i32), y * width + x);
            let earlier = [(x > 1).then_some(own - 1), (y > 1).then_some(own - width)];
            for other in earlier.into_iter().flatten() {
                let [(a, first), (b, second)] = [own, other]
                    .map(|index| nearest[index] as usize)
                    .map(|run| (&floor[run], &caverns[run]));
                if first != second {
                    let ends = [nearest_in(a, cell), nearest_in(b, cell)];
                    let gap = (steps(ends[0], ends[1]), ends);
                    let known = best.entry([*first.min(second), *first.max(second)]).or_insert(gap);
                    *known = gap.min(*known);
                }
            }
        }
    }
    drop(nearest);
    let mut gaps: Vec<_> =
        best.into_iter().map(|(caverns, (length, ends))| (length, ends, caverns)).collect();
    gaps.sort_unstable();
    gaps
}

/// The cells of a winding way, with no diagonal step.
fn way(ends: [Cell; 2], size: [u32; 2], dice: &mut Dice) -> Vec<[i32; 2]> {
    let [mut at, to] = ends.map(<[i32; 2]>::from);
    let mut way = vec![at];
    while at != to {
        let left = [0, 1].map(|axis| i64::from(at[axis].abs_diff(to[axis])));
        let axis = usize::from(dice.roll(1, left[0] + left[1]) > left[0]);
        if left[axis] > 2 && dice.one_in(4) {
            let aside = at[1 - axis] + if dice.one_in(2) { 1 } else { -1 };
            at[1 - axis] = aside.clamp(1, size[1 - axis] as i32 - 2);
        } else {
            at[axis] += (to[axis] - at[axis]).signum();
        }
        way.push(at);
    }
    way
}

fn dig(dungeon: &mut Dungeon, place: Area, floor: Tile) -> Result<()> {
    place.cells().try_for_each(|cell| match dungeon.get(cell) {
        Dungeon::WALL => dungeon.set(cell, floor),
        _ => Ok(()),
    })
}
