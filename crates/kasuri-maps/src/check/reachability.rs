//! Finds unreachable floor by connected-component labelling (4-connectivity).
//!
//! If all walls fill their cells, the nodes are the open cells. Otherwise each cell is divided into
//! 4×4 subcells, and two neighbours are connected if the segment between their centres touches no
//! wall. A flood fill would find the same regions, but would need memory for every subcell;
//! a [`Frontier`] holds one row of runs.

use kasuri::tiles::{Cell, Tile};
use kasuri::{Segment, Vec2};

use super::regions::{Frontier, Region};
use super::walls::Walls;
use crate::error::Result;
use crate::limits::{self, MAX_SIDE};
use crate::model::{Dungeon, Form, Role, Run};

/// In a map with shapes, a cell has `2^SUBCELL_BITS` subcells per side.
const SUBCELL_BITS: u32 = 2;
/// Maximum number of unreachable regions. A checkerboard of the maximum size has 2^27.
const MAX_UNREACHABLE: usize = 1_000_000;
/// Maximum number of runs in a row of subcells. Only a chunked map is wide enough to have more.
const MAX_ROW_RUNS: usize = (MAX_SIDE as usize) << SUBCELL_BITS;

/// The grid of subcells. Their coordinates use the type `Cell`. With `bits == 0`, they are the
/// cells.
struct Subgrid<'a, 'b> {
    walls: &'a Walls<'b>,
    bits: u32,
}

impl<'a, 'b> Subgrid<'a, 'b> {
    fn new(walls: &'a Walls<'b>) -> Self {
        let dungeon = walls.dungeon;
        let is_shaped =
            |&tile: &Tile| matches!(walls.form(tile), Some(Form::Half(_) | Form::Shapes(_)));
        // One lookup for each kind of tile is much faster than one for each run.
        let mut examples = vec![None; dungeon.tiles().len()];
        for (_, tiles) in dungeon.cells.strips() {
            tiles.iter().for_each(|&tile| examples[usize::from(tile.number())] = Some(tile));
        }
        let has_shapes = walls.has_objects || examples.iter().flatten().any(is_shaped);
        // Beyond 2^24 cells, `f32` positions are too coarse to distinguish subcells.
        let is_near = |start: Cell, length: usize| {
            [start.x.into(), start.y.into(), i64::from(start.x) + length as i64]
                .iter()
                .all(|at: &i64| at.abs() < 1 << 24)
        };
        let is_divided = has_shapes
            && (dungeon.cells.strips().all(|(start, tiles)| is_near(start, tiles.len()))
                || open_runs(walls).all(|run| is_near(run.start, run.length as usize)));
        Self { walls, bits: if is_divided { SUBCELL_BITS } else { 0 } }
    }

    /// Rounds to whole cells, so that a small corner that shapes cut off is not reported.
    fn whole_cells(&self, subcells: u64) -> u64 {
        (subcells + (1 << (2 * self.bits)) / 2) >> (2 * self.bits)
    }

    fn cell(&self, subcell: Cell) -> Cell {
        Cell::new(subcell.x >> self.bits, subcell.y >> self.bits)
    }

    fn position(&self, subcell: Cell) -> Vec2 {
        let (corner, size, side) = (
            self.walls.cells.cell_bounds(self.cell(subcell)).min,
            self.walls.cells.tile_size(),
            1 << self.bits,
        );
        let fraction = |at: i32| ((at & (side - 1)) as f32 + 0.5) / side as f32;
        corner + Vec2::new(fraction(subcell.x) * size.x, fraction(subcell.y) * size.y)
    }

    /// Whether the segment between two subcells is free. All cells between them must be open.
    fn are_connected(&self, a: Cell, b: Cell) -> bool {
        self.bits == 0 || !self.walls.overlap(Segment::new(self.position(a), self.position(b)))
    }

    /// The free runs in one `line` of the subcells of a row's `open` cells, ordered by x.
    fn free_runs(&self, open: &[Run], line: i32) -> Result<Vec<Run>> {
        let mut free = Vec::with_capacity(open.len());
        for run in open {
            let start = Cell::new(run.start.x << self.bits, (run.start.y << self.bits) + line);
            self.push_free_parts(Run { start, length: run.length << self.bits, ..*run }, &mut free);
            check_row(free.len(), run.start.y)?;
        }
        Ok(free)
    }

    /// Appends the free parts of `run`, which are found by bisection.
    fn push_free_parts(&self, run: Run, free: &mut Vec<Run>) {
        // One long run could fill the memory before its row is refused.
        if free.len() > MAX_ROW_RUNS {
            return;
        }
        if self.are_connected(run.start, Cell { x: (run.end() - 1) as i32, ..run.start }) {
            free.push(run);
        } else if run.length > 1 {
            let first = Run { length: run.length / 2, ..run };
            self.push_free_parts(first, free);
            self.push_free_parts(
                Run {
                    start: Cell { x: first.end() as i32, ..run.start },
                    length: run.length - first.length,
                    ..run
                },
                free,
            );
        }
    }

    /// The subcells of the cell that contains `position`, nearest first.
    fn around(&self, position: Vec2) -> Vec<Cell> {
        let (Cell { x, y }, side) = (self.walls.cells.cell_at(position), 1 << self.bits);
        let subcell = |index: i32| {
            Cell::new((x << self.bits) + index % side, (y << self.bits) + index / side)
        };
        let mut subgrid: Vec<Cell> = (0..side * side)
            .map(subcell)
            .filter(|&subcell| self.cell(subcell) == Cell { x, y })
            .collect();
        let distance = |subcell: &Cell| (self.position(*subcell) - position).length();
        subgrid.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        subgrid
    }

    /// The columns in row `y` of subcells where the body may start, each with its rank, sorted.
    /// Earlier spawn points rank first, and then nearer subcells.
    fn starts(&self, spawns: &[(i32, usize)], y: i32) -> Vec<(i64, u64)> {
        let first = spawns.partition_point(|&(row, _)| row < y >> self.bits);
        let mut starts = Vec::new();
        for &(_, index) in spawns[first..].iter().take_while(|&&(row, _)| row == y >> self.bits) {
            let around = self.around(self.walls.dungeon.objects[index].position());
            let ranked = around.into_iter().zip((index as u64) << (2 * self.bits)..);
            starts.extend(ranked.filter(|(at, _)| at.y == y).map(|(at, rank)| (at.x.into(), rank)));
        }
        starts.sort_unstable();
        starts
    }

    /// The region that consists of one run.
    fn region_of(&self, run: &Run, starts: &[(i64, u64)]) -> Region {
        let dungeon = self.walls.dungeon;
        let [first, last] =
            [run.start.x, (run.end() - 1) as i32].map(|x| self.cell(Cell { x, ..run.start }));
        let starts = &starts[starts.partition_point(|&(x, _)| x < run.start.x.into())..];
        let ranks = starts.iter().take_while(|&&(x, _)| x < run.end()).map(|&(_, rank)| rank);
        Region {
            first: run.start,
            size: run.length.into(),
            start_rank: ranks.min().unwrap_or(Region::NO_START),
            is_open_ended: dungeon.is_chunked()
                && (first.x..=last.x).any(|x| is_at_edge(dungeon, Cell { x, ..first })),
        }
    }
}

/// The runs of cells that no wall fills, ordered by y and then x. Adjacent runs are joined.
fn open_runs(walls: &Walls<'_>) -> impl Iterator<Item = Run> {
    let is_open = |run: &Run| walls.form(run.tile) != Some(&Form::Full);
    let mut runs = walls.dungeon.runs().filter(is_open).peekable();
    std::iter::from_fn(move || {
        let mut run = runs.next()?;
        while let Some(more) =
            runs.next_if(|next| (next.start.y, next.start.x.into()) == (run.start.y, run.end()))
        {
            run.length += more.length;
        }
        Some(run)
    })
}

/// The first cell and the number of cells of each unreachable region.
pub(super) fn unreachable(walls: &Walls<'_>) -> Result<Vec<(Cell, u64)>> {
    let subgrid = Subgrid::new(walls);
    let mut spawns: Vec<(i32, usize)> = (walls.dungeon.objects.iter().enumerate())
        .filter(|(_, object)| object.role == Role::Spawn)
        .map(|(index, spawn)| (walls.cells.cell_at(spawn.position()).y, index))
        .collect();
    spawns.sort_unstable();

    let (mut frontier, mut found) = (Frontier::default(), Found::default());
    let mut advance = |row: &[Run]| {
        let starts = row.first().map_or(Vec::new(), |run| subgrid.starts(&spawns, run.start.y));
        frontier.advance(
            row,
            |a, b| subgrid.are_connected(a, b),
            |run| subgrid.region_of(run, &starts),
            |region| found.add(region, subgrid.whole_cells(region.size)),
        );
        // The body may yet start in one of the enclosed regions.
        check_unreachable(found.enclosed.len().saturating_sub(1))
    };
    let mut open = open_runs(walls).peekable();
    while let Some(y) = open.peek().map(|run| run.start.y) {
        let row = std::iter::from_fn(|| open.next_if(|run| run.start.y == y));
        let row: Vec<Run> = row.take(MAX_ROW_RUNS + 1).collect();
        check_row(row.len(), y)?;
        (0..1 << subgrid.bits).try_for_each(|line| advance(&subgrid.free_runs(&row, line)?))?;
    }
    advance(&[])?;

    let lost = found.into_unreachable();
    check_unreachable(lost.len())?;
    let in_cells = |(first, size)| (subgrid.cell(first), subgrid.whole_cells(size));
    Ok(lost.into_iter().map(in_cells).collect())
}

/// A summary of the complete regions.
#[derive(Default)]
struct Found {
    /// The first subcell and the size of each region that is unreachable unless the body starts
    /// in it.
    enclosed: Vec<(Cell, u64)>,
    /// The rank of the best starting point, and the first subcell of its region.
    start: Option<(u64, Cell)>,
    has_open_end: bool,
}

impl Found {
    fn add(&mut self, Region { first, size, start_rank, is_open_ended }: Region, cells: u64) {
        self.has_open_end |= is_open_ended;
        if cells == 0 {
            return;
        }
        if start_rank < self.start.map_or(Region::NO_START, |(rank, _)| rank) {
            self.start = Some((start_rank, first));
        }
        self.enclosed.extend((!is_open_ended).then_some((first, size)));
    }

    /// The enclosed regions in order, without the one in which the body starts.
    fn into_unreachable(self) -> Vec<(Cell, u64)> {
        let Self { mut enclosed, start, has_open_end } = self;
        enclosed.sort_unstable();
        let largest = enclosed.iter().rev().max_by_key(|(_, size)| size).filter(|_| !has_open_end);
        let start = start.map(|(_, first)| first).or(largest.map(|&(first, _)| first));
        enclosed.retain(|&(first, _)| Some(first) != start);
        enclosed
    }
}

fn check_unreachable(regions: usize) -> Result<()> {
    if regions > MAX_UNREACHABLE {
        return Err(limits::too_large(format!(
            "there are more unreachable regions than the limit of {MAX_UNREACHABLE}"
        )));
    }
    Ok(())
}

fn check_row(runs: usize, y: i32) -> Result<()> {
    if runs > MAX_ROW_RUNS {
        return Err(limits::too_large(format!(
            "row {y} has more runs of floor than the limit of {MAX_ROW_RUNS}"
        )));
    }
    Ok(())
}

/// Whether a cell is next to a chunk that the map does not store.
fn is_at_edge(dungeon: &Dungeon, Cell { x, y }: Cell) -> bool {
    let beside = [
        [x.wrapping_sub(1), y],
        [x.wrapping_add(1), y],
        [x, y.wrapping_sub(1)],
        [x, y.wrapping_add(1)],
    ];
    beside
        .map(Cell::from)
        .into_iter()
        .any(|next| next.chunk() != Cell { x, y }.chunk() && dungeon.cells.get(next).is_none())
}
