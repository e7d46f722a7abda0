//! Builds a dungeon from an editor's map, using the caller's rules.

mod advice;
mod cell_buffer;
mod cells;
mod exported;
mod floor;
mod gid;
mod matcher;
mod objects;
mod registry;
mod report;

pub(super) use advice::UNMATCHED;
pub(super) use cell_buffer::CellBuffer;
pub(super) use cells::gcd;
use matcher::RuleMatcher;
pub(super) use registry::TileRegistry;
pub(super) use report::Report;

use super::file_cache::FileCache;
use super::level::{EditorLayer, Level, MapSize};
use super::tiled::project::CustomTypes;
use super::{Importer, Rule, TileMapper};
use crate::error::{Quoted, Result};
use crate::geometry::{Affine, Xy};
use crate::model::{Area, Dungeon};

struct Builder<'a, 'b> {
    level: &'a Level,
    cache: &'a mut FileCache<'b>,
    types: Option<&'a CustomTypes>,
    matcher: RuleMatcher,
    /// The rules for the floor, if all else is wall. They stand in for `matcher` while the floor is painted.
    floor: Option<RuleMatcher>,
    is_painting_floor: bool,
    mapper: Option<&'a TileMapper<'a>>,
    /// Whether Kasuri exported the map. If so, rules only add to its existing walls.
    is_exported: bool,
    /// The size of a dungeon cell, in the map's pixels.
    grid: Xy,
    /// The size of a pixel, in world units.
    scale: Xy,
    registry: TileRegistry,
    report: &'a mut Report,
}

pub(super) fn dungeon(
    level: &Level,
    rules: &[Rule],
    importer: &mut Importer<'_>,
) -> Result<Dungeon> {
    let Importer { options, cache, types, report, .. } = importer;
    let skeleton = exported::skeleton(level)?;
    let (is_exported, grid) = (skeleton.is_some(), level.grid);
    let base = skeleton.map_or_else(|| blank(grid), Ok)?;
    let scale = if is_exported {
        [0, 1].map(|axis| f64::from(base.tile_size().to_array()[axis]) / grid[axis])
    } else {
        [1.0; 2]
    };
    if is_exported && !options.floor.is_empty() {
        report.warn(
            "Kasuri exported this map, so it has its own floor, and floor rules are not used"
                .into(),
        );
    }
    let floor =
        (!is_exported && !options.floor.is_empty()).then(|| RuleMatcher::new(options.floor, level));
    let is_default = rules.is_empty() && floor.is_none();
    let matcher = RuleMatcher::new(
        &if is_default { matcher::default_rules(level) } else { rules.to_vec() },
        level,
    );
    let mut builder = Builder {
        level,
        cache,
        types: types.get().and_then(Option::as_ref).filter(|_| !is_exported),
        matcher,
        floor,
        is_painting_floor: false,
        mapper: options.mapper,
        is_exported,
        grid,
        scale,
        registry: TileRegistry::new(base),
        report,
    };
    if !is_exported {
        builder.check_usable()?;
    }
    if is_default {
        builder.warn_of_guess();
    }
    if let Some(side) = builder.common_grid()? {
        (builder.grid, builder.registry) =
            ([side.into(); 2], TileRegistry::new(blank([side.into(); 2])?));
    }
    builder.finish()
}

/// An empty dungeon whose outside is floor, because an editor's map has only the walls that are
/// drawn.
pub(super) fn blank(grid: Xy) -> Result<Dungeon> {
    let mut dungeon = Dungeon::chunked(grid.map(|side| side as f32))?;
    dungeon.set_outside(Dungeon::FLOOR)?;
    Ok(dungeon)
}

fn label(layer: &EditorLayer) -> String {
    format!("layer {}", Quoted(&layer.name))
}

impl Builder<'_, '_> {
    /// The transforms from the map's plane to Tiled's picture, and back. They are the identity unless the map is isometric.
    fn projection(&self) -> [Affine; 2] {
        let tile = self.level.isometric.map(|it| it.tile_size.to_array().map(f64::from));
        tile.map_or([Affine::IDENTITY; 2], |tile| {
            [Affine::isometric(tile), Affine::inverse_isometric(tile)]
        })
    }

    fn finish(mut self) -> Result<Dungeon> {
        let size = match self.level.extent {
            MapSize::Cells(size) => Some(size),
            MapSize::Pixels(size) => Some(size.map(|side| side.div_ceil(self.grid[0] as u32))),
            MapSize::Infinite => None,
        };
        size.map_or(Ok(()), |size| crate::limits::check_size(size.map(u64::from)))?;
        let (extent, mut buffer) =
            (size.map(|size| Area::new([0, 0], size)), CellBuffer::default());
        if self.floor.is_some() {
            self.registry.dungeon.set_outside(Dungeon::WALL)?;
        }
        self.paint_floor(&mut buffer, extent)?;
        self.paint_cells(&mut buffer)?;
        let is_chunked =
            if self.is_exported { self.registry.dungeon.is_chunked() } else { size.is_none() };
        // The buffer is freed first, to make room for the objects.
        buffer.finish(&mut self.registry.dungeon, extent, is_chunked)?;
        let mut objects =
            Vec::with_capacity(self.level.layers.iter().map(|layer| layer.objects.len()).sum());
        self.each_object(|builder, object| {
            builder.report.charge_object(&[]).map(|()| objects.push(object))
        })?;
        self.warn_of_misses();
        let mut dungeon = self.registry.dungeon;
        objects.append(&mut dungeon.objects);
        dungeon.objects = objects;
        dungeon.properties.clone_from(&self.level.metadata.properties);
        self.level.isometric.into_iter().for_each(|it| it.store(&mut dungeon.properties));
        for text in self.level.comments.iter() {
            dungeon.extras.comments.get_or_insert_default().inside.push(text);
        }
        if self.is_exported {
            exported::restore(self.level, &mut dungeon, self.report);
        }
        Ok(Dungeon { warnings: self.report.take_warnings(), ..dungeon })
    }
}
