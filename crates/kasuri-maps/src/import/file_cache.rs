//! A cache of the files that a map refers to. Each file is read at most once, on first use.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::level::{EditorObject, Tileset, TilesetRef, TilesetSource};
use super::reference::ReferenceKind;
use super::tiled;
use crate::error::{Error, Result};
use crate::limits::{self, MAX_NESTING};

pub(super) struct FileCache<'a> {
    read: &'a dyn Fn(&Path) -> Result<String>,
    bytes: u64,
    tilesets: HashMap<PathBuf, Result<Rc<Tileset>>>,
    templates: HashMap<PathBuf, Result<Rc<EditorObject>>>,
}

impl<'a> FileCache<'a> {
    pub(super) fn new(read: &'a dyn Fn(&Path) -> Result<String>) -> Self {
        Self { read, bytes: 0, tilesets: HashMap::new(), templates: HashMap::new() }
    }

    pub(super) fn parse<T>(
        &mut self,
        path: &Path,
        expected: ReferenceKind,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<T> {
        let within_limit = |bytes: u64| limits::check_bytes("all that the map refers to", bytes);
        within_limit(self.bytes)?;
        let text = (self.read)(path).map_err(|error| error.in_file(path))?;
        self.bytes += text.len() as u64;
        within_limit(self.bytes)?;
        parse(&text).map_err(|error| {
            if expected.may_quote(&text) {
                error
            } else {
                error.with_message_of(expected.mismatch())
            }
            .in_file(path)
        })
    }

    pub(super) fn tileset(&mut self, used: &TilesetRef) -> Result<Rc<Tileset>> {
        let path = match &used.source {
            TilesetSource::Embedded(tileset) => return Ok(tileset.clone()),
            TilesetSource::File(path) => path,
        };
        if !self.tilesets.contains_key(path) {
            let tileset = self
                .parse(path, ReferenceKind::Tileset, |text| tiled::tileset(text, path))
                .map(Rc::new);
            self.tilesets.insert(path.clone(), tileset);
        }
        self.tilesets[path].clone()
    }

    /// A copy of `object` with the values from its template applied.
    pub(super) fn with_template(&mut self, item: &EditorObject) -> Result<EditorObject> {
        self.apply_templates(item.clone(), &mut Vec::new())
    }

    fn apply_templates(
        &mut self,
        mut item: EditorObject,
        open: &mut Vec<PathBuf>,
    ) -> Result<EditorObject> {
        let Some(path) = item.template.take() else { return Ok(item) };
        if open.contains(&path) || open.len() == MAX_NESTING {
            return Err(Error::invalid("this template refers to itself").in_file(&path));
        } else if !self.templates.contains_key(&path) {
            open.push(path.clone());
            let parsed =
                self.parse(&path, ReferenceKind::Template, |text| tiled::template(text, &path));
            let template =
                parsed.and_then(|parsed| self.apply_templates(parsed, open)).map(Rc::new);
            self.templates.insert(path.clone(), template);
        }
        item.inherit(&*self.templates[&path].clone()?);
        Ok(item)
    }
}
