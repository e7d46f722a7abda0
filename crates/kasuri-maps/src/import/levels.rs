//! The levels of an LDtk project or a Tiled world: their list, and the loading of one or many.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use kasuri::{Aabb, Mask, Vec2, World};

use super::file_cache::FileCache;
use super::json::JsonValue;
use super::level::{Level, MapSize};
use super::reference::ReferenceKind;
use super::{ImportOptions, Importer, Rule, SourceLevel, ldtk, merge, tiled};
use crate::error::{Error, ErrorKind, Quoted, Result};
use crate::geometry::Xy;
use crate::limits;
use crate::model::Dungeon;

/// One level of an LDtk project, or one map of a Tiled world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelInfo {
    /// The level's identifier, or the name of the map's file without its extension.
    pub name: String,
    /// The level's iid, or the name of the map's file.
    pub iid: String,
    /// The identifier of the level's world. It is empty unless an LDtk project lists worlds.
    pub world: String,
    /// LDtk's depth, for levels that lie above each other. It is 0 in Tiled.
    pub depth: i32,
    /// The level's origin in its world, in the editor's pixels. It is its minimum corner, except for an infinite map. The levels of a linear world follow each other with no gap.
    pub position: Vec2,
    /// The level's width and height, in the editor's pixels.
    pub size: Vec2,
    /// The indices of the levels in the same world that touch or overlap this one, at any depth. They are sorted.
    pub neighbours: Vec<usize>,
    /// From the position to the minimum corner.
    pub(super) corner: Vec2,
}

impl LevelInfo {
    pub(super) fn new(name: String, position: Xy, size: Xy) -> Self {
        let ([position, size], (iid, world, neighbours)) =
            ([position, size].map(|it| it.map(|it| it as f32).into()), Default::default());
        Self { name, iid, world, depth: 0, position, size, neighbours, corner: Vec2::ZERO }
    }

    /// The box that the level takes in its world.
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.position + self.corner, self.position + self.corner + self.size)
    }
}

pub(super) enum LevelSource {
    /// The level's place in the project's text, and whether its world gives it a position.
    Ldtk(Range<usize>, bool),
    Tiled(PathBuf),
}

/// What is needed to load any level from the text of its project, without parsing all of that again.
pub(crate) struct Catalogue {
    pub(crate) levels: Vec<LevelInfo>,
    sources: Vec<LevelSource>,
    shared: ldtk::Shared,
}

impl Catalogue {
    pub(super) fn new(entries: Vec<(LevelInfo, LevelSource)>, shared: ldtk::Shared) -> Self {
        let (levels, sources) = entries.into_iter().unzip();
        Self { levels, sources, shared }
    }

    /// Finds the neighbours, and what a Tiled world leaves out: some sizes, and where an infinite map lies.
    pub(crate) fn survey(&mut self, options: &ImportOptions<'_>) -> Result<()> {
        let (mut worlds, mut failure) = (HashMap::<String, (World, Vec<usize>)>::new(), None);
        for (index, (level, source)) in self.levels.iter_mut().zip(&self.sources).enumerate() {
            if let LevelSource::Tiled(path) = source {
                let has_size = level.size.x * level.size.y != 0.0;
                match tiled_map(path, &mut FileCache::new(options.read)) {
                    Ok(map) if !has_size || matches!(map.extent, MapSize::Infinite) => {
                        [level.corner, level.size] =
                            pixels_of(&map).map(|it| it.map(|it| it as f32).into());
                    }
                    Err(error) if !has_size => _ = failure.get_or_insert(error),
                    // Only the game that loads a damaged map needs to fail.
                    _ => {}
                }
            }
            let (world, indices) = worlds.entry(level.world.clone()).or_default();
            world
                .insert(level.bounds())
                .map_err(|error| Error::from(error).context(label(level)))?;
            indices.push(index);
        }
        failure.map_or(Ok(()), Err)?;
        let (mut found, mut count) = (Vec::new(), 0);
        for (index, level) in self.levels.iter_mut().enumerate() {
            let (world, indices) = &worlds[&level.world];
            world.overlapping(level.bounds(), Mask::ALL, &mut found);
            level.neighbours =
                found.iter().map(|it| indices[it.index()]).filter(|&it| it != index).collect();
            count += found.len();
            limits::check_elements(count)
                .map_err(|error| error.context("the levels' neighbours"))?;
        }
        Ok(())
    }

    /// Loads one level at its own origin.
    pub(crate) fn load_one(
        &self,
        text: &str,
        path: &Path,
        source: SourceLevel,
        options: &ImportOptions<'_>,
    ) -> Result<Dungeon> {
        let (mut importer, definitions) =
            (Importer::new(path, options), self.shared.definitions(text)?);
        let level = self.parse(source.index, (text, path), &definitions, &mut importer.cache)?;
        let dungeon = importer
            .build(level, options.rules)
            .map_err(|error| self.locate(source.index, error))?;
        Ok(Dungeon { source_level: Some(source), ..dungeon })
    }

    /// Loads some levels as one dungeon, each at its position.
    pub(crate) fn load_many(
        &self,
        text: &str,
        path: &Path,
        indices: &[usize],
        options: &ImportOptions<'_>,
    ) -> Result<Dungeon> {
        let (mut importer, definitions) =
            (Importer::new(path, options), self.shared.definitions(text)?);
        let (mut parts, mut unruled, mut cells) = (Vec::new(), Vec::new(), 0);
        for (done, &index) in indices.iter().enumerate() {
            let mut build = |rules: &[Rule]| {
                let level = self.parse(index, (text, path), &definitions, &mut importer.cache)?;
                importer.build(level, rules).map_err(|error| self.locate(index, error))
            };
            // One level of a world may well have no walls.
            let dungeon = build(options.rules).or_else(|error| {
                if error.kind() != ErrorKind::NeedsRule {
                    return Err(error);
                }
                unruled.push(error);
                let mut dungeon = build(&[Rule::None])?;
                dungeon.warnings.push("it has no layer of walls".into());
                Ok(dungeon)
            });
            // A reader that fetches files in the background learns of all that it lacks in one try.
            if !options.is_on_disk
                && dungeon.as_ref().is_err_and(|it| matches!(it.kind(), ErrorKind::Io(_)))
            {
                for &index in &indices[done + 1..] {
                    _ = self.parse(index, (text, path), &definitions, &mut importer.cache);
                }
            }
            let dungeon = dungeon.map_err(|error| match &self.sources[index] {
                LevelSource::Ldtk(..) => error.context(label(&self.levels[index])),
                LevelSource::Tiled(_) => error,
            })?;
            cells += dungeon.cell_count();
            limits::check_cells(cells).map_err(|error| error.context("in all the levels"))?;
            parts.push((&self.levels[index], dungeon));
        }
        match unruled.len() == indices.len() {
            true => Err(unruled
                .into_iter()
                .next()
                .unwrap_or_else(|| Error::invalid("the world has no level"))),
            false => merge::dungeon(parts),
        }
    }

    fn locate(&self, index: usize, error: Error) -> Error {
        if let LevelSource::Tiled(path) = &self.sources[index] {
            error.in_file(path)
        } else {
            error
        }
    }

    fn parse(
        &self,
        index: usize,
        (text, path): (&str, &Path),
        definitions: &ldtk::Definitions,
        cache: &mut FileCache<'_>,
    ) -> Result<Level> {
        match &self.sources[index] {
            LevelSource::Ldtk(place, has_position) => ldtk::read_level(
                &JsonValue::at(text, place.clone()).members()?,
                *has_position,
                path,
                definitions,
                cache,
            ),
            LevelSource::Tiled(path) => tiled_map(path, cache),
        }
    }
}

pub(super) fn label(level: &LevelInfo) -> String {
    format!("level {}", Quoted(&level.name))
}

fn tiled_map(path: &Path, cache: &mut FileCache<'_>) -> Result<Level> {
    cache.parse(path, ReferenceKind::Map, |text| tiled::map(text, path))
}

/// The minimum corner and the size of a map on the screen. An infinite map counts as far as its chunks reach.
fn pixels_of(level: &Level) -> [Xy; 2] {
    let [first, end] = match level.extent {
        MapSize::Cells(size) | MapSize::Pixels(size) => [[0.0; 2], size.map(f64::from)],
        MapSize::Infinite => {
            let areas = level.layers.iter().flat_map(|layer| &layer.blocks).map(|block| block.area);
            let boxes = areas.filter_map(|area| {
                let last = area.last()?;
                Some([
                    [area.x, area.y].map(f64::from),
                    [last.x, last.y].map(|it| f64::from(it) + 1.0),
                ])
            });
            let union = |[min, max]: [Xy; 2], [from, to]: [Xy; 2]| {
                [
                    [0, 1].map(|axis| min[axis].min(from[axis])),
                    [0, 1].map(|axis| max[axis].max(to[axis])),
                ]
            };
            boxes.reduce(union).unwrap_or_default()
        }
    };
    let cells = [0, 1].map(|axis| end[axis] - first[axis]);
    match level.isometric {
        Some(isometric) => {
            let [half, origin] = [isometric.tile_size * 0.5, isometric.origin]
                .map(|it| it.to_array().map(f64::from));
            let corner = [
                origin[0] + (first[0] - end[1]) * half[0],
                origin[1] + (first[0] + first[1]) * half[1],
            ];
            [corner, half.map(|side| (cells[0] + cells[1]) * side)]
        }
        None => [first, cells].map(|it| [0, 1].map(|axis| it[axis] * level.grid[axis])),
    }
}
