//! Builds a dungeon from an editor's map, using the caller's rules.

mod cell_buffer;
mod cells;
mod exported;
mod gid;
mod matcher;
mod objects;
mod registry;
mod report;

use matcher::RuleMatcher;
use registry::TileRegistry;
use report::Report;

use super::file_cache::FileCache;
use super::level::{EditorLayer, Level, MapSize};
use super::{ImportOptions, TileMapper};
use crate::error::{Quoted, Result};
use crate::geometry::Xy;
use crate::model::{Area, Dungeon};

struct Builder<'a> {
    level: &'a Level,
    cache: FileCache<'a>,
    matcher: RuleMatcher,
    mapper: Option<&'a TileMapper<'a>>,
    /// Whether Kasuri exported the map. If so, rules only add to its existing walls.
    is_exported: bool,
    /// The size of a dungeon cell, in the map's pixels.
    grid: Xy,
    /// The size of a pixel, in world units.
    scale: Xy,
    registry: TileRegistry,
    report: Report,
}

pub(super) fn dungeon<'a>(
    level: &'a Level,
    cache: FileCache<'a>,
    options: &ImportOptions<'a>,
) -> Result<Dungeon> {
    let skeleton = exported::skeleton(level)?;
    let (is_exported, grid) = (skeleton.is_some(), level.grid);
    let base = skeleton.map_or_else(|| blank(grid), Ok)?;
    let scale = if is_exported {
        [0, 1].map(|axis| f64::from(base.tile_size().to_array()[axis]) / grid[axis])
    } else {
        [1.0; 2]
    };
    let (matcher, mapper) = (RuleMatcher::new(options.rules, level), options.mapper);
    let (registry, report) = (TileRegistry::new(base), Report::default());
    let mut builder =
        Builder { level, cache, matcher, mapper, is_exported, grid, scale, registry, report };
    if !is_exported {
        builder.matcher.check_usable(level, &mut builder.cache)?;
    }
    if let Some(side) = builder.common_grid()? {
        (builder.grid, builder.registry) =
            ([side.into(); 2], TileRegistry::new(blank([side.into(); 2])?));
    }
    builder.finish()
}

/// An empty dungeon whose outside is floor, because an editor's map has only the walls that are
/// drawn.
fn blank(grid: Xy) -> Result<Dungeon> {
    let mut dungeon = Dungeon::chunked(grid.map(|side| side as f32))?;
    dungeon.set_outside(Dungeon::FLOOR)?;
    Ok(dungeon)
}

fn label(layer: &EditorLayer) -> String {
    format!("layer {}", Quoted(&layer.name))
}

impl Builder<'_> {
    fn finish(mut self) -> Result<Dungeon> {
        let size = match self.level.extent {
            MapSize::Cells(size) => Some(size),
            MapSize::Pixels(size) => Some(size.map(|side| side.div_ceil(self.grid[0] as u32))),
            MapSize::Infinite => None,
        };
        size.map_or(Ok(()), |size| crate::limits::check_size(size.map(u64::from)))?;
        let (buffer, objects) = (self.paint_cells()?, self.objects()?);
        let is_chunked =
            if self.is_exported { self.registry.dungeon.is_chunked() } else { size.is_none() };
        let mut dungeon = self.registry.dungeon;
        buffer.finish(&mut dungeon, size.map(|size| Area::new([0, 0], size)), is_chunked)?;
        dungeon.objects = objects.into_iter().chain(std::mem::take(&mut dungeon.objects)).collect();
        dungeon.properties.clone_from(&self.level.properties);
        for text in self.level.comments.iter() {
            dungeon.extras.comments.get_or_insert_default().inside.push(text);
        }
        if self.is_exported {
            exported::restore(self.level, &mut dungeon, &mut self.report);
        }
        self.matcher
            .unmatched()
            .for_each(|rule| self.report.warn(format!("nothing matches the rule {rule}")));
        dungeon.warnings = self.report.finish();
        Ok(dungeon)
    }
}
