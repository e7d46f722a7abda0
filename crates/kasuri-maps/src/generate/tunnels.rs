//! Connects caverns with tunnels along a minimum spanning tree.
//!
//! A two-pass distance transform (Manhattan metric) gives each cell a nearest run of floor, which
//! approximates a Voronoi diagram of the caverns. Two caverns whose Voronoi regions meet are a
//! candidate edge; this avoids comparing all pairs. Kruskal's algorithm selects the tree, and some
//! short edges are added to make loops. Each tunnel is a biased random walk.
//!
//! Invariants: all remaining floor is 4-connected, and the border stays wall.

use std::collections::BTreeMap;

use kasuri::tiles::{Cell, Tile};

use super::rng::Rng;
use crate::components::Components;
use crate::error::Result;
use crate::model::{Area, Dungeon, Run};
use crate::union_find::UnionFind;

/// Minimum size of a cavern, in cells. Smaller caverns are filled in.
const MIN_CAVERN_CELLS: u64 = 20;
/// One in `LOOP_ODDS` of the redundant tunnels up to `MAX_LOOP_LENGTH` cells is carved.
const LOOP_ODDS: i64 = 3;
const MAX_LOOP_LENGTH: u32 = 16;

/// Sets the dungeon's grid to `floor` and the tunnels that connect it. `area` must start at cell
/// (0, 0), and its border must have no floor.
pub(super) fn connect(
    dungeon: &mut Dungeon,
    area: Area,
    floor: Vec<Run>,
    width: u32,
    rng: &mut Rng,
) -> Result<()> {
    debug_assert_eq!((area.x, area.y), (0, 0));
    let components = Components::new(floor);
    let mut sets = UnionFind::new(components.sizes.len());
    let (floor, caverns) = components.into_runs(MIN_CAVERN_CELLS);
    // The search needs twice the memory of the grid, so it finishes before the grid is allocated.
    let gaps = if floor.is_empty() { Vec::new() } else { gaps(&floor, &caverns, area) };
    let size = [area.width, area.height];
    let mut tiles = vec![Dungeon::WALL; area.width as usize * area.height as usize];
    floor.iter().for_each(|run| cells_of(run, &mut tiles, area).fill(Dungeon::FLOOR));
    dungeon.set_grid(area, tiles)?;
    if floor.is_empty() {
        let rim = size.map(|side| (side / 4).max(1));
        let middle =
            Area::new(rim.map(|rim| rim as i32), [0, 1].map(|axis| size[axis] - 2 * rim[axis]));
        return carve(dungeon, middle, Dungeon::FLOOR);
    }
    for (length, ends, [a, b]) in gaps {
        if sets.union(a, b) || (length <= MAX_LOOP_LENGTH && rng.one_in(LOOP_ODDS)) {
            for (step, at) in random_walk(ends, size, rng).into_iter().enumerate() {
                let [x, y] = [0, 1].map(|axis| {
                    (at[axis] - width as i32 / 2).clamp(1, (size[axis] - 1 - width) as i32)
                });
                // After the first step, only the border of the square brush can reach new cells.
                let (far, rim) = (width as i32 - 1, if step == 0 { width } else { 1 });
                let sides = [
                    ([x, y], [width, rim]),
                    ([x, y + far], [width, 1]),
                    ([x, y], [1, width]),
                    ([x + far, y], [1, width]),
                ];
                sides.into_iter().try_for_each(|(min, size)| {
                    carve(dungeon, Area::new(min, size), Dungeon::CORRIDOR)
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

fn manhattan_distance(a: Cell, b: Cell) -> u32 {
    a.x.abs_diff(b.x) + a.y.abs_diff(b.y)
}

/// The distance transform: for each cell, the index of the nearest run. It makes one forward pass
/// and one backward pass.
fn nearest_runs(floor: &[Run], area: Area) -> Vec<u32> {
    let width = area.width as usize;
    let mut nearest = vec![0; width * area.height as usize];
    floor.iter().zip(0..).for_each(|(run, number)| cells_of(run, &mut nearest, area).fill(number));
    let mut relax = |x: usize, y: usize, from: [usize; 2]| {
        let (cell, here) = (Cell::new(x as i32, y as i32), y * width + x);
        let distance =
            |&number: &u32| manhattan_distance(nearest_in(&floor[number as usize], cell), cell);
        let known = [here, from[0], from[1]].map(|index| nearest[index]);
        if known != [known[0]; 3] {
            nearest[here] = known.into_iter().min_by_key(distance).unwrap_or_default();
        }
    };
    let (columns, rows) = (1..width - 1, 1..area.height as usize - 1);
    for y in rows.clone() {
        columns.clone().for_each(|x| relax(x, y, [y * width + x - 1, (y - 1) * width + x]));
    }
    for y in rows.rev() {
        columns.clone().rev().for_each(|x| relax(x, y, [y * width + x + 1, (y + 1) * width + x]));
    }
    nearest
}

/// The candidate tunnels between neighbouring caverns, shortest first, as (length, ends, caverns).
fn gaps(floor: &[Run], caverns: &[u32], area: Area) -> Vec<(u32, [Cell; 2], [u32; 2])> {
    let (nearest, width, mut best) =
        (nearest_runs(floor, area), area.width as usize, BTreeMap::new());
    for y in 1..area.height as usize - 1 {
        for x in 1..width - 1 {
            let (cell, here) = (Cell::new(x as i32, y as i32), y * width + x);
            let earlier = [(x > 1).then_some(here - 1), (y > 1).then_some(here - width)];
            for other in earlier.into_iter().flatten() {
                let [(a, first), (b, second)] = [here, other]
                    .map(|index| nearest[index] as usize)
                    .map(|run| (&floor[run], &caverns[run]));
                if first != second {
                    let ends = [nearest_in(a, cell), nearest_in(b, cell)];
                    let gap = (manhattan_distance(ends[0], ends[1]), ends);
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

/// A 4-connected random walk from one end to the other, with occasional sideways steps.
fn random_walk(ends: [Cell; 2], size: [u32; 2], rng: &mut Rng) -> Vec<[i32; 2]> {
    let [mut at, to] = ends.map(<[i32; 2]>::from);
    let mut path = vec![at];
    while at != to {
        let left = [0, 1].map(|axis| i64::from(at[axis].abs_diff(to[axis])));
        let axis = usize::from(rng.range(1, left[0] + left[1]) > left[0]);
        if left[axis] > 2 && rng.one_in(4) {
            let aside = at[1 - axis] + if rng.one_in(2) { 1 } else { -1 };
            at[1 - axis] = aside.clamp(1, size[1 - axis] as i32 - 2);
        } else {
            at[axis] += (to[axis] - at[axis]).signum();
        }
        path.push(at);
    }
    path
}

fn carve(dungeon: &mut Dungeon, area: Area, floor: Tile) -> Result<()> {
    area.cells().try_for_each(|cell| match dungeon.get(cell) {
        Dungeon::WALL => dungeon.set(cell, floor),
        _ => Ok(()),
    })
}
