//! Loads maps from bytes. A browser cannot read a file in the middle of a load, so a load notes the files that it lacks.
//! TypeScript then fetches them, and loads again.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::dungeon::{Dungeon, vector};
use crate::error::Result;

#[derive(Default)]
struct Files {
    read: BTreeMap<PathBuf, io::Result<Vec<u8>>>,
    missing: Vec<String>,
}

impl Files {
    fn get(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        match self.read.get(path) {
            Some(Ok(bytes)) => Ok(bytes.clone()),
            Some(Err(error)) => Err(io::Error::other(error.to_string())),
            None => {
                self.missing.push(path.display().to_string());
                Err(io::Error::other("it is not among the `files`"))
            }
        }
    }
}

#[wasm_bindgen]
pub struct Loader {
    files: Arc<Mutex<Files>>,
    walls: Vec<String>,
    floor: Vec<String>,
    level: Option<String>,
    project: Option<String>,
    key: Option<String>,
}

fn lock(files: &Mutex<Files>) -> std::sync::MutexGuard<'_, Files> {
    files.lock().expect("a panic aborts, so it cannot poison the lock")
}

impl Loader {
    fn build(&self) -> Result<kasuri_maps::Loader<'static>> {
        let files = self.files.clone();
        let mut loader = kasuri_maps::Loader::new().reader(move |path| lock(&files).get(path));
        for rule in &self.walls {
            loader = loader.walls(rule.parse()?);
        }
        for rule in &self.floor {
            loader = loader.floor(rule.parse()?);
        }
        if let Some(key) = &self.key {
            loader = loader.key(&key.parse()?);
        }
        loader = self.level.iter().fold(loader, kasuri_maps::Loader::level);
        Ok(self.project.iter().fold(loader, kasuri_maps::Loader::project))
    }
}

#[wasm_bindgen]
impl Loader {
    #[wasm_bindgen(constructor)]
    pub fn new(
        walls: Vec<String>,
        floor: Vec<String>,
        level: Option<String>,
        project: Option<String>,
        key: Option<String>,
    ) -> Self {
        Self { files: Arc::default(), walls, floor, level, project, key }
    }

    pub fn add_file(&self, path: String, bytes: Vec<u8>) {
        lock(&self.files).read.insert(path.into(), Ok(bytes));
    }

    pub fn add_failure(&self, path: String, reason: String) {
        lock(&self.files).read.insert(path.into(), Err(io::Error::other(reason)));
    }

    pub fn forget_failures(&self) {
        lock(&self.files).read.retain(|_, outcome| outcome.is_ok());
    }

    pub fn take_missing(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.files).missing)
    }

    pub fn load(&self, path: &str) -> Result<Dungeon> {
        Ok(Dungeon(self.build()?.load(path)?))
    }

    pub fn levels(&self, path: &str) -> Result<Levels> {
        Ok(Levels(self.build()?.levels(path)?))
    }
}

#[wasm_bindgen]
pub struct Levels(kasuri_maps::Levels<'static>);

#[wasm_bindgen]
impl Levels {
    pub fn list(&self) -> String {
        let list = self.0.list().iter().map(|it| {
            json!({
                "name": it.name, "iid": it.iid, "world": it.world, "depth": it.depth,
                "position": vector(it.position.into()), "size": vector(it.size.into()), "neighbours": it.neighbours,
            })
        });
        Value::from_iter(list).to_string()
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.0.find(name)
    }

    pub fn load(&self, index: usize) -> Result<Dungeon> {
        Ok(Dungeon(self.0.load(index)?))
    }
}
