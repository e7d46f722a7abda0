//! Finds unreachable floor by connected-component labelling (4-connectivity).
//!
//! If all walls fill their cells, the nodes are the open cells. Otherwise each cell is divided into
//! 4×4 subcells, and two neighbours are connected if the segment between their centres touches no
//! wall. A flood fill would find the same regions, but would need memory for every subcell;
//! [`Components`] works on runs.

use kasuri::tiles::Cell;
use kasuri::{Segment, Vec2};

use super::walls::Walls;
use crate::components::Components;
use crate::model::{Dungeon, Form, Role, Run};

/// In a map with shapes, a cell has `2^SUBCELL_BITS` subcells per side.
const SUBCELL_BITS: u32 = 2;

/// The grid of subcells. Their coordinates use the type `Cell`. With `bits == 0`, they are the
/// cells.
struct Subgrid<'a, 'b> {
    walls: &'a Walls<'b>,
    bits: u32,
}

impl Subgrid<'_, '_> {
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

    /// The free runs of subcells within the `open` cells, ordered by y and then x.
    fn free_runs(&self, open: &[Run]) -> Vec<Run> {
        let mut free = Vec::new();
        for row in open.chunk_by(|a, b| a.start.y == b.start.y) {
            for (line, run) in
                (0..1 << self.bits).flat_map(|line| row.iter().map(move |run| (line, run)))
            {
                let start = Cell::new(run.start.x << self.bits, (run.start.y << self.bits) + line);
                self.push_free_parts(
                    Run { start, length: run.length << self.bits, ..*run },
                    &mut free,
                );
            }
        }
        free
    }

    /// Appends the free parts of `run`, which are found by bisection.
    fn push_free_parts(&self, run: Run, free: &mut Vec<Run>) {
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
}

/// The first cell and the number of cells of each unreachable region.
pub(super) fn unreachable(walls: &Walls<'_>) -> Vec<(Cell, u64)> {
    let dungeon = walls.dungeon;
    let open: Vec<Run> =
        dungeon.runs().filter(|run| walls.form(run.tile) != Some(&Form::Full)).collect();
    let is_shaped =
        |run: &Run| matches!(walls.form(run.tile), Some(Form::Half(_) | Form::Shapes(_)));
    let has_shapes = walls.has_objects || open.iter().any(is_shaped);
    // Beyond 2^24 cells, `f32` positions are too coarse to distinguish subcells.
    let is_near = |run: &Run| {
        [run.start.x.into(), run.start.y.into(), run.end()]
            .iter()
            .all(|at: &i64| at.abs() < 1 << 24)
    };
    let subgrid = Subgrid {
        walls,
        bits: if has_shapes && open.iter().all(is_near) { SUBCELL_BITS } else { 0 },
    };
    let free = if subgrid.bits == 0 { open } else { subgrid.free_runs(&open) };
    let components = Components::new(free, |a, b| subgrid.are_connected(a, b));

    let (mut firsts, mut is_reached) = (Vec::new(), vec![false; components.sizes.len()]);
    for (run, region) in components.runs() {
        let [first, last] =
            [run.start.x, (run.end() - 1) as i32].map(|x| subgrid.cell(Cell { x, ..run.start }));
        firsts.extend((region == firsts.len()).then_some(first));
        let is_open_ended = || (first.x..=last.x).any(|x| is_at_edge(dungeon, Cell { x, ..first }));
        is_reached[region] = is_reached[region] || (dungeon.is_chunked() && is_open_ended());
    }
    // Round to whole cells, so that a small corner that shapes cut off is not reported.
    let cells = |region: usize| {
        (components.sizes[region] + (1 << (2 * subgrid.bits)) / 2) >> (2 * subgrid.bits)
    };
    let spawns = dungeon.objects.iter().filter(|object| object.role == Role::Spawn);
    let mut starts = spawns
        .flat_map(|spawn| subgrid.around(spawn.position()))
        .filter_map(|subcell| components.label_at(subcell));
    let largest = (0..firsts.len())
        .rev()
        .max_by_key(|&region| components.sizes[region])
        .filter(|_| !is_reached.contains(&true));
    if let Some(start) = starts.find(|&region| cells(region) > 0).or(largest) {
        is_reached[start] = true;
    }
    let unreached = (0..firsts.len()).filter(|&region| !is_reached[region] && cells(region) > 0);
    unreached.map(|region| (firsts[region], cells(region))).collect()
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
