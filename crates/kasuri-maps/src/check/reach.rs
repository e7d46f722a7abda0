//! Floor that cannot be reached. Among shapes, the way goes from spot to spot within the cells.

use kasuri::tiles::Cell;
use kasuri::{Segment, Vec2};

use super::walls::Walls;
use crate::model::{Dungeon, Form, Role, Run};
use crate::regions::Regions;

/// Where there are shapes, a cell has 2^this spots along a side.
const FINE_BITS: u32 = 2;

/// Spots are numbered like cells.
struct Spots<'a, 'b> {
    walls: &'a Walls<'b>,
    bits: u32,
}

impl Spots<'_, '_> {
    fn cell(&self, spot: Cell) -> Cell {
        Cell::new(spot.x >> self.bits, spot.y >> self.bits)
    }

    fn position(&self, spot: Cell) -> Vec2 {
        let (corner, size, side) = (
            self.walls.cells.cell_bounds(self.cell(spot)).min,
            self.walls.cells.tile_size(),
            1 << self.bits,
        );
        let share = |at: i32| ((at & (side - 1)) as f32 + 0.5) / side as f32;
        corner + Vec2::new(share(spot.x) * size.x, share(spot.y) * size.y)
    }

    /// For two spots in a line of open cells.
    fn are_joined(&self, a: Cell, b: Cell) -> bool {
        self.bits == 0 || !self.walls.touch(Segment::new(self.position(a), self.position(b)))
    }

    /// The free stretches of spots in some open cells, by y and then x.
    fn in_runs(&self, open: &[Run]) -> Vec<Run> {
        let mut free = Vec::new();
        for row in open.chunk_by(|a, b| a.start.y == b.start.y) {
            for (line, run) in
                (0..1 << self.bits).flat_map(|line| row.iter().map(move |run| (line, run)))
            {
                let start = Cell::new(run.start.x << self.bits, (run.start.y << self.bits) + line);
                self.keep_free(Run { start, length: run.length << self.bits, ..*run }, &mut free);
            }
        }
        free
    }

    fn keep_free(&self, run: Run, free: &mut Vec<Run>) {
        if self.are_joined(run.start, Cell { x: (run.end() - 1) as i32, ..run.start }) {
            free.push(run);
        } else if run.length > 1 {
            let first = Run { length: run.length / 2, ..run };
            self.keep_free(first, free);
            self.keep_free(
                Run {
                    start: Cell { x: first.end() as i32, ..run.start },
                    length: run.length - first.length,
                    ..run
                },
                free,
            );
        }
    }

    /// The spots of the cell at a position, the nearest first.
    fn around(&self, position: Vec2) -> Vec<Cell> {
        let (Cell { x, y }, side) = (self.walls.cells.cell_at(position), 1 << self.bits);
        let spot = |index: i32| {
            Cell::new((x << self.bits) + index % side, (y << self.bits) + index / side)
        };
        let mut spots: Vec<Cell> =
            (0..side * side).map(spot).filter(|&spot| self.cell(spot) == Cell { x, y }).collect();
        let distance = |spot: &Cell| (self.position(*spot) - position).length();
        spots.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        spots
    }
}

/// The first cell of each piece, and how many it has.
pub(super) fn unreachable(walls: &Walls<'_>) -> Vec<(Cell, u64)> {
    let dungeon = walls.dungeon;
    let open: Vec<Run> =
        dungeon.runs().filter(|run| walls.form(run.tile) != Some(&Form::Full)).collect();
    let is_shaped =
        |run: &Run| matches!(walls.form(run.tile), Some(Form::Half(_) | Form::Shapes(_)));
    let has_shapes = walls.has_objects || open.iter().any(is_shaped);
    // Further out, positions are too coarse to tell spots apart.
    let is_near = |run: &Run| {
        [run.start.x.into(), run.start.y.into(), run.end()]
            .iter()
            .all(|at: &i64| at.abs() < 1 << 24)
    };
    let spots =
        Spots { walls, bits: if has_shapes && open.iter().all(is_near) { FINE_BITS } else { 0 } };
    let free = if spots.bits == 0 { open } else { spots.in_runs(&open) };
    let regions = Regions::new(free, |a, b| spots.are_joined(a, b));

    let (mut firsts, mut is_reached) = (Vec::new(), vec![false; regions.sizes.len()]);
    for (run, region) in regions.runs() {
        let [first, last] =
            [run.start.x, (run.end() - 1) as i32].map(|x| spots.cell(Cell { x, ..run.start }));
        firsts.extend((region == firsts.len()).then_some(first));
        let is_open_ended = || (first.x..=last.x).any(|x| is_at_edge(dungeon, Cell { x, ..first }));
        is_reached[region] = is_reached[region] || (dungeon.is_chunked() && is_open_ended());
    }
    // What shapes cut off of a cell's corner is no floor.
    let cells =
        |region: usize| (regions.sizes[region] + (1 << (2 * spots.bits)) / 2) >> (2 * spots.bits);
    let spawns = dungeon.objects.iter().filter(|object| object.role == Role::Spawn);
    let mut starts =
        spawns.flat_map(|spawn| spots.around(spawn.position())).filter_map(|spot| regions.of(spot));
    let largest = (0..firsts.len())
        .rev()
        .max_by_key(|&region| regions.sizes[region])
        .filter(|_| !is_reached.contains(&true));
    if let Some(start) = starts.find(|&region| cells(region) > 0).or(largest) {
        is_reached[start] = true;
    }
    let lost = (0..firsts.len()).filter(|&region| !is_reached[region] && cells(region) > 0);
    lost.map(|region| (firsts[region], cells(region))).collect()
}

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
