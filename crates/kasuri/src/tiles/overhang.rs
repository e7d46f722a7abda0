//! How far placed tiles reach beyond their cells, for each chunk that they reach into.
//!
//! A query must look at the cells around its box by that distance. So a tile that is never placed, or that
//! is placed far away, costs it nothing.
//!
//! **Invariant:** a result depends only on the tiles in the map, and not on the order of changes.

use std::collections::HashMap;

use super::{Cell, Chunk, Tile, TileMap};
use crate::shape::Aabb;
use crate::util::hash::FastHash;

#[derive(Clone, Debug, Default)]
pub(super) struct Overhangs {
    /// The overhang of each kind, up to the last that has one.
    of_kinds: Vec<f32>,
    /// The maximum of those.
    max: f32,
    /// For each chunk, the kinds that reach into it, each with its number of tiles.
    in_chunks: HashMap<Chunk, Vec<(Tile, u32)>, FastHash>,
}

impl Overhangs {
    pub(super) fn define(&mut self, tile: Tile, overhang: f32) {
        if overhang > 0.0 {
            self.of_kinds.resize(usize::from(tile.number()), 0.0);
            self.of_kinds.push(overhang);
            self.max = self.max.max(overhang);
        }
    }

    /// Whether any kind has an overhang, so that changes must be recorded.
    #[inline]
    pub(super) fn is_tracking(&self) -> bool {
        !self.of_kinds.is_empty()
    }

    pub(super) fn of(&self, tile: Tile) -> f32 {
        self.of_kinds.get(usize::from(tile.number())).copied().unwrap_or(0.0)
    }
}

impl TileMap {
    /// Records that a cell is about to get this tile.
    #[cold]
    pub(super) fn record_overhang(&mut self, cell: Cell, tile: Tile) {
        for (tile, change) in [(self.get(cell), -1), (tile, 1)] {
            let (overhang, size) = (self.overhangs.of(tile), self.tile_size());
            if overhang == 0.0 {
                continue;
            }
            self.revision.everywhere = super::revision::stamp();
            // The extra cell covers the rounding of the cells' edges.
            let cells = [size.x, size.y].map(|side| (overhang / side) as i32 + 2);
            let [first, last] = [-1, 1].map(|sign| {
                let [x, y] =
                    [0, 1].map(|axis| cell.to_array()[axis].saturating_add(sign * cells[axis]));
                Cell::new(x, y).chunk()
            });
            let rows = first.y..=last.y;
            for chunk in rows.flat_map(|y| (first.x..=last.x).map(move |x| Chunk::new(x, y))) {
                let kinds = self.overhangs.in_chunks.entry(chunk).or_default();
                match kinds.iter_mut().find(|kind| kind.0 == tile) {
                    Some((_, count)) => *count = count.wrapping_add_signed(change),
                    None => kinds.push((tile, 1)),
                }
                kinds.retain(|kind| kind.1 > 0);
                if kinds.is_empty() {
                    self.overhangs.in_chunks.remove(&chunk);
                }
            }
        }
    }

    /// The distance around a box within which a tile's cell must be, if its shapes touch the box.
    #[inline(always)]
    pub(super) fn overhang_near(&self, bounds: impl FnOnce() -> Aabb) -> f32 {
        if self.overhangs.in_chunks.is_empty() { 0.0 } else { self.placed_overhang(bounds()) }
    }

    #[inline(never)]
    fn placed_overhang(&self, bounds: Aabb) -> f32 {
        /// Beyond this coordinate, rounding can move a shape by a cell.
        const MAX_CELLS: f32 = 1e6;
        let [first, last] = [bounds.min, bounds.max].map(|corner| self.cell_at(corner).chunk());
        let is_near = bounds.min.abs().max(bounds.max.abs()).all_le(self.tile_size() * MAX_CELLS);
        if !is_near || last.x - first.x > 1 || last.y - first.y > 1 {
            return self.overhangs.max;
        }
        let chunks =
            (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| Chunk::new(x, y)));
        let kinds = chunks.filter_map(|chunk| self.overhangs.in_chunks.get(&chunk)).flatten();
        kinds.map(|kind| self.overhangs.of(kind.0)).fold(0.0, f32::max)
    }
}
