//! Loading the map that a command is given.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use kasuri_maps::{Dungeon, Error, ErrorKind, Key, Loader};

use crate::{files, progress};

#[derive(Args, Default)]
pub struct Reading {
    /// The key of a sealed map
    #[arg(long, value_name = "KEY")]
    pub key_file: Option<PathBuf>,
}

impl Reading {
    pub fn load(&self, path: &Path) -> Result<Dungeon> {
        self.load_bytes(&files::read_bytes(path)?, path)
    }

    pub fn load_bytes(&self, bytes: &[u8], path: &Path) -> Result<Dungeon> {
        let mut loader = Loader::new();
        if let Some(key_file) = &self.key_file {
            loader = loader.key(&Key::load(key_file)?);
        }
        let name = files::name_of(path);
        let path = if files::is_standard_stream(path) { Path::new(&name) } else { path };
        progress::during(format!("loading {name}"), || loader.load_bytes(bytes, path))
            .map_err(with_advice)
    }
}

/// Adds the option that would help.
pub fn with_advice(error: Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::NeedsKey => anyhow!("{error}; give --key-file KEY"),
        _ => error.into(),
    }
}
