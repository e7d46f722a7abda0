//! Floor that cannot be reached.

use kasuri::tiles::{Cell, TileMap};
use kasuri::{Aabb, Layer, Point, Segment, Vec2};

use super::Problem;
use crate::model::{Dungeon, Form, Role, Run};
use crate::regions::Regions;

/// A side of a cell is tried at these shares of its length, by a step of this share of a cell.
const PLACES: [f32; 7] = [0.5, 0.35, 0.65, 0.2, 0.8, 0.05, 0.95];
const STEP: f32 = 1.0 / 32.0;

pub(super) fn unreachable(dungeon: &Dungeon, walls: &TileMap, layer: Layer) -> Vec<Problem> {
    let blocking =
        |run: &Run| walls.blocks(run.tile).contains(layer).then_some(&dungeon.def(run.tile).form);
    let is_shaped = |form: &Form| matches!(form, Form::Half(_) | Form::Shapes(_));
    let has_shapes =
        walls.walls().next().is_some() || dungeon.tiles().iter().any(|tile| is_shaped(&tile.form));
    let passes = |cell: Cell, axis: usize| !has_shapes || is_open(walls, layer, cell, axis);
    let open = dungeon.runs().filter(|run| blocking(run) != Some(&Form::Full));
    let regions = Regions::new(open.flat_map(|run| pieces(run, &passes)), passes);

    // What shapes cover is no floor.
    let is_free = |cell: Cell| {
        !has_shapes || walls.overlap(Point::new(dungeon.center_of(cell)), layer).is_none()
    };
    let (mut floor, mut is_reached) =
        (vec![(0, None); regions.sizes.len()], vec![false; regions.sizes.len()]);
    for (run, region) in regions.runs() {
        let (cells, first) = &mut floor[region];
        for cell in cells_of(run).filter(|&cell| is_free(cell)) {
            (*cells, *first) = (*cells + 1, first.or(Some(cell)));
            is_reached[region] =
                is_reached[region] || (dungeon.is_chunked() && is_at_edge(dungeon, cell));
        }
    }
    let spawns = dungeon.objects.iter().filter(|object| object.role == Role::Spawn);
    let spawned = spawns
        .filter_map(|spawn| regions.of(walls.cell_at(spawn.position())))
        .find(|&region| floor[region].0 > 0);
    let largest = || {
        (0..floor.len())
            .rev()
            .max_by_key(|&region| floor[region].0)
            .filter(|_| !is_reached.contains(&true))
    };
    if let Some(start) = spawned.or_else(largest) {
        is_reached[start] = true;
    }
    let lost = floor.into_iter().zip(is_reached).filter(|&(_, is_reached)| !is_reached);
    lost.filter_map(|((cells, first), _)| Some(Problem::Unreachable { first: first?, cells }))
        .collect()
}

fn cells_of(run: Run) -> impl Iterator<Item = Cell> {
    (run.start.x..=i32::MAX).take(run.length as usize).map(move |x| Cell { x, ..run.start })
}

/// Cuts a run wherever there is no way on.
fn pieces(mut rest: Run, passes: impl Fn(Cell, usize) -> bool) -> impl Iterator<Item = Run> {
    std::iter::from_fn(move || {
        let inner = Run { length: rest.length.checked_sub(1)?, ..rest };
        let piece = Run {
            length: 1 + cells_of(inner).take_while(|&cell| passes(cell, 0)).count() as u32,
            ..rest
        };
        (rest.start.x, rest.length) = (piece.end() as i32, rest.length - piece.length);
        Some(piece)
    })
}

/// Whether a cell's side of greater x or y can be crossed anywhere.
fn is_open(walls: &TileMap, layer: Layer, cell: Cell, axis: usize) -> bool {
    let (Aabb { min, max }, size) = (walls.cell_bounds(cell), walls.tile_size());
    PLACES.into_iter().any(|share| {
        let (at, step) = match axis {
            0 => (Vec2::new(max.x, min.y + share * size.y), Vec2::new(STEP * size.x, 0.0)),
            _ => (Vec2::new(min.x + share * size.x, max.y), Vec2::new(0.0, STEP * size.y)),
        };
        walls.overlap(Segment::new(at - step, at + step), layer).is_none()
    })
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
