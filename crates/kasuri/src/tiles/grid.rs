//! From cells to positions and back.

use super::{Cell, Chunk};
use crate::math::{DVec2, Vec2};
use crate::shape::Aabb;

#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub(super) size: Vec2,
    /// Cells to a unit of length.
    pub(super) density: DVec2,
    /// The cell whose least corner is at (0, 0).
    pub(super) origin: DVec2,
}

impl Grid {
    pub(super) fn new(size: Vec2) -> Self {
        let density = DVec2 { x: f64::from(size.x).recip(), y: f64::from(size.y).recip() };
        Self { size, density, origin: DVec2::ZERO }
    }

    pub(super) fn origin_chunk(&self) -> Chunk {
        Cell::new(self.origin.x as i32, self.origin.y as i32).chunk()
    }

    pub(super) fn with_origin(self, chunk: Chunk) -> Self {
        let Cell { x, y } = chunk.cell(0);
        Self { origin: DVec2 { x: x.into(), y: y.into() }, ..self }
    }

    /// Where the cells with this column or row start.
    #[inline(always)]
    fn edge(&self, axis: usize, index: f64) -> f32 {
        ((index - self.origin.on(axis)) * f64::from(self.size.on(axis))) as f32
    }

    /// The box around the cells from `first` to `last`.
    #[inline(always)]
    pub(super) fn bounds(&self, first: Cell, last: Cell) -> Aabb {
        let corner = |cell: Cell, more: f64| {
            Vec2::new(
                self.edge(0, f64::from(cell.x) + more),
                self.edge(1, f64::from(cell.y) + more),
            )
        };
        Aabb { min: corner(first, 0.0), max: corner(last, 1.0) }
    }

    /// The last column or row that starts at or before a position. It stops at the ends of the
    /// range, and is 0 for NaN.
    #[inline]
    pub(super) fn index_at(&self, axis: usize, position: f32) -> i32 {
        // Every edge up to halfway to the next `f32` is rounded to this one or below.
        let halfway = f64::midpoint(position.into(), position.next_up().into());
        let guess = (halfway * self.density.on(axis) + self.origin.on(axis)).floor();
        let is_past = |index: f64| f64::from(self.edge(axis, index) > position);
        (guess + 1.0 - is_past(guess + 1.0) - is_past(guess)) as i32
    }
}
