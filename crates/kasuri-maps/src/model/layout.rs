//! Lays a dungeon's cells out on another grid, at an offset.

use kasuri::tiles::{Cell, Tile, TileMap};
use kasuri::{Aabb, Point, Pose, Shape, Vec2};

use super::{Area, Dungeon, Form};
use crate::error::{Error, Result};

/// Some of a dungeon's cells on the other grid, with their tile in the dungeon.
pub(crate) enum Piece {
    Cells(Area, Tile),
    /// Free-standing walls, for what does not fit into cells there.
    Shapes(Vec<Shape>, Tile),
}

impl Dungeon {
    /// The cell of the grid at which cell (0, 0) starts, and the columns and rows that each cell takes. It is `None` unless the
    /// cells line up.
    fn alignment(&self, grid: &TileMap, offset: Vec2) -> Option<(Cell, [u32; 2])> {
        let (size, first) = (grid.tile_size(), grid.cell_at(offset + grid.tile_size() * 0.5));
        let span = [self.tile_size().x / size.x, self.tile_size().y / size.y];
        // A few ULPs allow for an offset that the game has multiplied out itself.
        let (miss, slack) =
            ((grid.cell_bounds(first).min - offset).abs(), offset.abs() * (2.0 * f32::EPSILON));
        let is_aligned =
            miss.x <= slack.x && miss.y <= slack.y && span.iter().all(|cells| cells.fract() == 0.0);
        is_aligned.then_some((first, span.map(|cells| cells as u32)))
    }

    /// Visits all cells, as cells of the grid where they can be.
    pub(crate) fn lay_out(
        &self,
        grid: &TileMap,
        offset: Vec2,
        mut visit: impl FnMut(Piece) -> Result<()>,
    ) -> Result<()> {
        Shape::from(Point::new(offset))
            .validate()
            .map_err(|error| Error::from(error).context("the offset"))?;
        let alignment = self.alignment(grid, offset);
        if alignment.is_none() && grid.blocks(grid.absent()) != kasuri::Mask::NONE {
            return Err(Error::invalid(
                "its cells do not line up with the map's, so its floor cannot be cut out of the solid outside; move it onto the grid",
            ));
        }
        for run in self.runs() {
            let (def, row) = (self.def(run.tile), Area::new(run.start, [run.length, 1]));
            let fits = alignment.is_some_and(|(_, span)| {
                span == [1; 2] || matches!(def.form, Form::Full | Form::Floor)
            });
            if let Some((first, span)) = alignment {
                let area = scaled(row, first, span)
                    .ok_or_else(|| Error::invalid("its cells lie beyond 2^31"))?;
                visit(Piece::Cells(area, if fits { run.tile } else { Self::FLOOR }))?;
            }
            if !fits && def.is_wall() {
                let Aabb { min, max } = self.bounds_of(row);
                let mut add = |shapes: Vec<Shape>| {
                    shapes.iter().try_for_each(Shape::validate)?;
                    visit(Piece::Shapes(shapes, run.tile))
                };
                let own = def.form.shapes(self.tile_size());
                let at = |cell: Cell| Pose::at(self.blank.cell_bounds(cell).min + offset);
                match def.form {
                    Form::Full => add(vec![Aabb::new(min + offset, max + offset).into()])?,
                    _ => row.cells().try_for_each(|cell| {
                        add(own.iter().map(|it| it.placed(at(cell))).collect())
                    })?,
                }
            }
        }
        Ok(())
    }

    /// The cells that are nearest to a box.
    pub(crate) fn cells_under(&self, Aabb { min, max }: Aabb) -> Area {
        let size = self.tile_size().to_array();
        let [first, end] = [min, max].map(|at| {
            [0, 1]
                .map(|axis| (f64::from(at.to_array()[axis]) / f64::from(size[axis])).round() as i32)
        });
        Area::new(first, [0, 1].map(|axis| end[axis].abs_diff(first[axis])))
    }

    /// The number of cells that take memory.
    pub(crate) fn cell_count(&self) -> u64 {
        self.cells.strips().map(|(_, tiles)| tiles.len() as u64).sum()
    }
}

fn scaled(row: Area, first: Cell, span: [u32; 2]) -> Option<Area> {
    let start = |at: i32, first: i32, span: u32| {
        i32::try_from(i64::from(at) * i64::from(span) + i64::from(first)).ok()
    };
    let area = Area::new(
        [start(row.x, first.x, span[0])?, start(row.y, first.y, span[1])?],
        [row.width.checked_mul(span[0])?, span[1]],
    );
    area.last().map(|_| area)
}
