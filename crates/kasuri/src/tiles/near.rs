//! The quick way to the few cells around a small box, for movers and bullets.

use super::kind::Form;
use super::{Cell, Chunk, Limit, Probe, TileKind, TileMap, Wall};
use crate::layer::Mask;
use crate::math::bits::ones;
use crate::math::{DVec2, Vec2};
use crate::shape::Aabb;

/// A box is small if it is less than so many cells across, and so lies in two chunks each way at most.
const FEW: f64 = 8.0;

impl TileMap {
    /// The first and the last cell that a box may meet, if they are a few and not far out.
    #[inline(always)]
    fn few_cells(&self, Aabb { min, max }: Aabb) -> Option<[Cell; 2]> {
        // Within so many cells of the origin, an edge is rounded by a quarter of this error at most.
        const NEAR: f64 = 65_536.0;
        const ERROR: f64 = 1.0 / 64.0;
        let (density, origin) = (self.grid.density, self.grid.origin);
        let cells = |at: Vec2, error: f64| {
            [f64::from(at.x) * density.x + error, f64::from(at.y) * density.y + error]
        };
        let (low, high) = (cells(min, -ERROR), cells(max, ERROR));
        let is_few = |axis: usize| {
            (low[axis] > -NEAR) & (high[axis] < NEAR) & (high[axis] - low[axis] < FEW)
        };
        // The sum's last bits are its whole part, once rounding to nearest is made to go down.
        let index = |cells: f64, origin: f64| {
            ((cells - 0.5 + origin) + (3_u64 << 51) as f64).to_bits() as i32
        };
        let cell = |[x, y]: [f64; 2]| Cell::new(index(x, origin.x), index(y, origin.y));
        let (first, last) = (cell(low), cell(high));
        (is_few(0) & is_few(1) & (first.x <= last.x) & (first.y <= last.y)).then_some([first, last])
    }

    /// Visits the cells that block some of `layers` near a small box, in order, if they are all full
    /// tiles and nothing else can be there. Otherwise it returns false, perhaps after some visits.
    #[inline(always)]
    pub(crate) fn full_tiles_near(
        &self,
        bounds: Aabb,
        layers: Mask,
        mut visit: impl FnMut(Wall, Aabb),
    ) -> bool {
        let Some([first, last]) = self.few_cells(bounds).filter(|_| self.overhang <= 0.0) else {
            return false;
        };
        let (corner, far) = (first.chunk(), last.chunk());
        let pair = |y: i32| {
            let left = self.chunks.block(Chunk::new(corner.x, y));
            [left, if far.x == corner.x { left } else { self.chunks.block(Chunk::new(far.x, y)) }]
        };
        let (skipped, wanted) = (first.x & (Chunk::SIDE - 1), !(!1_u32 << (last.x - first.x)));
        let mut blocks = pair(corner.y);
        for y in (0..last.y - first.y + 1).map(|step| first.y + step) {
            let row = (y & (Chunk::SIDE - 1)) as usize;
            if row == 0 && y != first.y {
                blocks = pair(far.y);
            }
            let bits = (u32::from(blocks[0].rows[row])
                | u32::from(blocks[1].rows[row]) << Chunk::SIDE)
                >> skipped;
            for place in ones((bits & wanted).into()) {
                let cell = Cell::new(first.x + place as i32, y);
                let tile =
                    blocks[usize::from(cell.chunk().x != corner.x)].tiles[cell.index_in_chunk()];
                match &self.kinds[usize::from(tile.number())] {
                    kind if kind.blocks & layers == Mask::NONE => {}
                    TileKind { form: Form::Full, .. } => {
                        visit(Wall::Cell(cell, tile), self.grid.bounds(cell, cell))
                    }
                    _ => return false,
                }
            }
        }
        self.free.is_empty() || !self.has_free_wall_in(bounds, layers)
    }

    #[inline(never)]
    fn has_free_wall_in(&self, bounds: Aabb, layers: Mask) -> bool {
        let (probe, limit) = (Probe::new(bounds, DVec2::ZERO, layers), &mut { Limit::WHOLE });
        self.free.search(
            &probe,
            &|tile| self.blocks(tile) & layers != Mask::NONE,
            limit,
            &mut |_, _, limit| *limit = Limit::NOTHING,
        );
        limit.time < 0.0
    }
}
