//! The asset loader for maps.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, LoadContext};
use bevy_derive::Deref;
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use kasuri_maps::{Dungeon, Key, Loader};
use serde::{Deserialize, Serialize};

/// A map from dungeon XML, Tiled or LDtk, for a [`Level`](crate::Level).
///
/// It is a [`Dungeon`] in which y points up, so the editor's row 0 is row -1. For one that you generate, pass
/// [`dungeon.flipped_y()?`](Dungeon::flipped_y), or the dungeon itself if it has no top.
#[derive(Asset, TypePath, Deref, Clone, Debug)]
pub struct LevelMap(pub Dungeon);

/// The settings for loading a [`LevelMap`], in code or in its `.meta` file.
#[derive(Serialize, Deserialize, Clone, Debug, Default)]
#[serde(default)]
pub struct LevelSettings {
    /// The rules that select the walls of a Tiled or LDtk map, such as `"layer:Walls"` or `"class:ledge@one-way=top"`. With none,
    /// the walls are the layers named "collision" or "collisions".
    pub walls: Vec<String>,
    /// The rules that select the floor, if all else is wall.
    pub floor: Vec<String>,
    /// The level of an LDtk project or a Tiled world: its name, its iid, its index, or `"all"`.
    pub level: Option<String>,
    /// The asset path of the Tiled project that has the defaults of the map's classes.
    pub project: Option<PathBuf>,
    /// The key of a sealed map. It is never in a `.meta` file.
    #[serde(skip)]
    pub key: Option<Key>,
}

impl LevelSettings {
    fn loader(&self) -> Result<Loader<'static>, kasuri_maps::Error> {
        let loader = self
            .walls
            .iter()
            .try_fold(Loader::new(), |it, rule| rule.parse().map(|rule| it.walls(rule)))?;
        let loader = self
            .floor
            .iter()
            .try_fold(loader, |it, rule| rule.parse().map(|rule| it.floor(rule)))?;
        let loader = self.level.iter().fold(loader, Loader::level);
        Ok(self.key.iter().fold(self.project.iter().fold(loader, Loader::project), Loader::key))
    }
}

#[derive(TypePath)]
pub(super) struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = LevelMap;
    type Settings = LevelSettings;
    type Error = BevyError;

    /// Kasuri reads synchronously, and Bevy does not. So it tries again with the files that it has asked for, until it has all.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &LevelSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<LevelMap, BevyError> {
        let (mut bytes, path) = (Vec::new(), context.path().clone());
        reader.read_to_end(&mut bytes).await?;
        let mut files = HashMap::<PathBuf, Result<Vec<u8>, String>>::new();
        let dungeon = loop {
            let wanted = Mutex::new(Vec::new());
            let read = |file: &Path| {
                let known = files.get(file).cloned().unwrap_or_else(|| {
                    wanted.lock().iter_mut().for_each(|wanted| wanted.push(file.to_owned()));
                    Err(String::new())
                });
                known.map_err(|message| io::Error::new(io::ErrorKind::NotFound, message))
            };
            let outcome = settings.loader()?.reader(read).load_bytes(&bytes, path.path());
            let wanted = wanted.into_inner()?;
            if wanted.is_empty() {
                break outcome?;
            }
            for file in wanted {
                let source =
                    AssetPath::from_path_buf(file.clone()).with_source(path.source().clone_owned());
                // The asset server checks this only for whole assets.
                let contents = match source.is_unapproved() {
                    true => Err("it is outside the folder of assets".to_owned()),
                    false => {
                        context.read_asset_bytes(source).await.map_err(|error| error.to_string())
                    }
                };
                files.insert(file, contents);
            }
        };
        dungeon.warnings().iter().for_each(|warning| log::warn!("{path}: {warning}"));
        Ok(LevelMap(dungeon.flipped_y()?))
    }

    fn extensions(&self) -> &[&str] {
        &["xml", "kseal", "tmx", "tmj", "world", "ldtk"]
    }
}
