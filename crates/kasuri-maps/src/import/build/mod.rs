//! From an editor's map to a dungeon, by the caller's rules.

mod cells;
mod chooser;
mod exported;
mod kinds;
mod objects;
mod paint;
mod report;
mod sprite;

use chooser::Chooser;
use kinds::Kinds;
use report::Report;

use super::level::{Extent, Layer, Level};
use super::library::Library;
use super::{Choices, TileMapper};
use crate::error::{Quoted, Result};
use crate::figures::Xy;
use crate::model::{Area, Dungeon};

struct Builder<'a> {
    level: &'a Level,
    library: Library<'a>,
    chooser: Chooser,
    mapper: Option<&'a TileMapper<'a>>,
    /// Whether Kasuri wrote the map. Rules then only add to its own walls.
    is_exported: bool,
    /// The size of the dungeon's cells in the map's pixels, and of a pixel in world units.
    grid: Xy,
    scale: Xy,
    kinds: Kinds,
    report: Report,
}

pub(super) fn dungeon<'a>(
    level: &'a Level,
    library: Library<'a>,
    choices: &Choices<'a>,
) -> Result<Dungeon> {
    let skeleton = exported::skeleton(level)?;
    let (is_exported, grid) = (skeleton.is_some(), level.grid);
    let base = skeleton.map_or_else(|| blank(grid), Ok)?;
    let scale = if is_exported {
        [0, 1].map(|axis| f64::from(base.tile_size().to_array()[axis]) / grid[axis])
    } else {
        [1.0; 2]
    };
    let (chooser, mapper) = (Chooser::new(choices.rules, level), choices.mapper);
    let (kinds, report) = (Kinds::new(base), Report::default());
    let mut builder =
        Builder { level, library, chooser, mapper, is_exported, grid, scale, kinds, report };
    if !is_exported {
        builder.chooser.require_a_start(level, &mut builder.library)?;
    }
    if let Some(side) = builder.common_grid()? {
        (builder.grid, builder.kinds) = ([side.into(); 2], Kinds::new(blank([side.into(); 2])?));
    }
    builder.finish()
}

/// An editor's map has walls only where they are drawn.
fn blank(grid: Xy) -> Result<Dungeon> {
    let mut dungeon = Dungeon::chunked(grid.map(|side| side as f32))?;
    dungeon.set_outside(Dungeon::FLOOR)?;
    Ok(dungeon)
}

fn label(layer: &Layer) -> String {
    format!("layer {}", Quoted(&layer.name))
}

impl Builder<'_> {
    fn finish(mut self) -> Result<Dungeon> {
        let size = match self.level.extent {
            Extent::Cells(size) => Some(size),
            Extent::Pixels(size) => Some(size.map(|side| side.div_ceil(self.grid[0] as u32))),
            Extent::Endless => None,
        };
        size.map_or(Ok(()), |size| crate::limits::check_size(size.map(u64::from)))?;
        let (painting, objects) = (self.paint_cells()?, self.objects()?);
        let is_chunked =
            if self.is_exported { self.kinds.dungeon.is_chunked() } else { size.is_none() };
        let mut dungeon = self.kinds.dungeon;
        painting.finish(&mut dungeon, size.map(|size| Area::new([0, 0], size)), is_chunked)?;
        dungeon.objects = objects.into_iter().chain(std::mem::take(&mut dungeon.objects)).collect();
        dungeon.properties.clone_from(&self.level.properties);
        if self.is_exported {
            exported::restore(self.level, &mut dungeon, &mut self.report);
        }
        self.chooser
            .unmet()
            .for_each(|rule| self.report.warn(format!("nothing matches the rule {rule}")));
        dungeon.warnings = self.report.finish();
        Ok(dungeon)
    }
}
