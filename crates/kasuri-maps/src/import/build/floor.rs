//! Cuts the floor out of a map that is otherwise solid.

use kasuri::{Point, overlaps};

use super::Builder;
use super::cell_buffer::CellBuffer;
use crate::error::Result;
use crate::model::{Area, Dungeon, Role};

impl Builder<'_, '_> {
    /// Paints the cells of the tiles that the floor rules select, and those whose centres their objects cover.
    pub(super) fn paint_floor(
        &mut self,
        buffer: &mut CellBuffer,
        extent: Option<Area>,
    ) -> Result<()> {
        let Some(rules) = self.floor.take() else { return Ok(()) };
        let walls = std::mem::replace(&mut self.matcher, rules);
        self.is_painting_floor = true;
        self.paint_cells(buffer)?;
        self.each_object(|builder, object| {
            for shape in object.shapes.iter().filter(|_| matches!(object.role, Role::Wall(_))) {
                let area = builder.registry.dungeon.cells_under(shape.bounds());
                builder.report.charge_cells(area.size().iter().product())?;
                for cell in area.cells().filter(|&cell| extent.is_none_or(|it| it.contains(cell))) {
                    if overlaps(Point::new(builder.registry.dungeon.center_of(cell)), shape) {
                        buffer.fill_if_unset(cell, Dungeon::FLOOR)?;
                    }
                }
            }
            Ok(())
        })?;
        self.is_painting_floor = false;
        self.floor = Some(std::mem::replace(&mut self.matcher, walls));
        Ok(())
    }
}
