//! Importers. Tiled and LDtk files are parsed into one model (`level`), which `build` converts to a
//! dungeon. `levels` lists those of a project or a world, and `merge` joins them.

mod build;
mod data;
mod file_cache;
pub(crate) mod json;
mod json_limits;
mod ldtk;
mod level;
mod level_choice;
mod levels;
mod merge;
mod metadata;
pub(crate) mod moving_ai;
mod reference;
mod rule;
mod tiled;

use std::cell::OnceCell;
use std::path::Path;

use build::Report;
use file_cache::FileCache;
pub(crate) use json::JsonObject;
use level::Level;
use level_choice::Chosen;
pub(crate) use level_choice::LevelChoice;
pub use level_choice::SourceLevel;
pub(crate) use levels::Catalogue;
pub use levels::LevelInfo;
pub use rule::{EditorTile, Rule, WallKind};
use tiled::project::{self, CustomTypes};

use crate::error::{Error, Result};
use crate::export::names;
use crate::model::{Dungeon, TileDef};

pub(crate) type TileMapper<'a> = dyn Fn(&EditorTile<'_>) -> Option<TileDef> + Send + Sync + 'a;

pub(crate) enum EditorMap<'a> {
    Tmx,
    TiledJson(JsonObject<'a>),
    TiledWorld(JsonObject<'a>),
    Ldtk(JsonObject<'a>),
}

/// The caller's import settings.
pub(crate) struct ImportOptions<'a> {
    pub(crate) rules: &'a [Rule],
    pub(crate) floor: &'a [Rule],
    pub(crate) level: &'a LevelChoice,
    pub(crate) project: Option<&'a Path>,
    pub(crate) mapper: Option<&'a TileMapper<'a>>,
    /// Reads the text of a file that the map refers to.
    pub(crate) read: &'a dyn Fn(&Path) -> Result<String>,
    /// Whether folders can be listed.
    pub(crate) is_on_disk: bool,
}

/// What the levels of one load share: their files, their project, and the count towards the limits.
struct Importer<'a> {
    path: &'a Path,
    options: &'a ImportOptions<'a>,
    cache: FileCache<'a>,
    types: OnceCell<Option<CustomTypes>>,
    report: Report,
}

impl<'a> Importer<'a> {
    fn new(path: &'a Path, options: &'a ImportOptions<'a>) -> Self {
        Self {
            path,
            options,
            cache: FileCache::new(options.read),
            types: OnceCell::new(),
            report: Report::default(),
        }
    }

    fn build(&mut self, mut level: Level, rules: &[Rule]) -> Result<Dungeon> {
        if let Some(rule) =
            self.options.floor.iter().find(|rule| rule.split().1 != WallKind::default())
        {
            return Err(Error::invalid(format!(
                "the floor rule {rule} gives a kind, which only a wall can have"
            )));
        }
        level.tilesets.sort_by_key(|tileset| tileset.first_gid);
        if level.is_tiled() && !level.metadata.properties.contains_key(names::SKELETON) {
            if self.types.get().is_none() {
                self.types = self.read_project()?.into();
            }
            let layers = level.layers.iter_mut().map(|layer| &mut layer.metadata);
            for (metadata, types) in layers
                .chain([&mut level.metadata])
                .zip(self.types.get().into_iter().flatten().cycle())
            {
                types.complete(metadata).and_then(|()| self.report.charge(0, metadata.bytes()))?;
            }
        }
        build::dungeon(&level, rules, self)
    }

    /// A project that was only found nearby must not stop the map from loading.
    fn read_project(&mut self) -> Result<Option<CustomTypes>> {
        if let Some(path) = self.options.project {
            return CustomTypes::read(path, &mut self.cache).map(Some);
        }
        let found = if self.options.is_on_disk { project::find(self.path) } else { Vec::new() };
        let Some(path) = found.first() else { return Ok(None) };
        if found.len() > 1 {
            self.report.warn(format!(
                "{} is the first of several Tiled projects, and the only one used",
                path.display()
            ));
        }
        let types = CustomTypes::read(path, &mut self.cache);
        Ok(types
            .inspect_err(|error| {
                self.report.warn(format!("{error}; the defaults of classes are not used"))
            })
            .ok())
    }
}

/// The list of a file's levels, or `None` if it is a single map.
pub(crate) fn catalogue(
    map: &EditorMap<'_>,
    path: &Path,
    options: &ImportOptions<'_>,
) -> Result<Option<Catalogue>> {
    Ok(match map {
        EditorMap::Ldtk(root) => Some(ldtk::catalogue(root)?),
        EditorMap::TiledWorld(root) => Some(Catalogue::new(
            tiled::world::read(root, path, options.is_on_disk)?,
            Default::default(),
        )),
        _ => None,
    })
}

pub(crate) fn read(
    map: &EditorMap<'_>,
    text: &str,
    path: &Path,
    options: &ImportOptions<'_>,
) -> Result<Dungeon> {
    let outcome = catalogue(map, path, options).and_then(|catalogue| {
        let Some(catalogue) = catalogue else {
            let level = if let EditorMap::TiledJson(root) = map {
                tiled::json::map(root, path)
            } else {
                tiled::tmx::map(text, path)
            };
            return Importer::new(path, options).build(level?, options.rules);
        };
        match options.level.choose(&catalogue.levels, matches!(map, EditorMap::TiledWorld(_)))? {
            Chosen::One(source) => catalogue.load_one(text, path, source, options),
            Chosen::Many(indices, warning) => {
                let mut dungeon = catalogue.load_many(text, path, &indices, options)?;
                dungeon.warnings.extend(warning);
                Ok(dungeon)
            }
        }
    });
    outcome.map_err(|error| {
        if let EditorMap::Ldtk(root) = map { ldtk::explain(root, error) } else { error }
    })
}
