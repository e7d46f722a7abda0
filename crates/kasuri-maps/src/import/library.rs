//! The files that a map refers to. Each is read once, and only when it is asked for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::level::{Item, Tileset, TilesetSource, TilesetUse};
use super::reference::Reference;
use super::tiled;
use crate::error::{Error, Result};
use crate::limits::{self, MAX_NESTING};

pub(super) struct Library<'a> {
    read: &'a dyn Fn(&Path) -> Result<String>,
    bytes: u64,
    tilesets: HashMap<PathBuf, Result<Rc<Tileset>>>,
    templates: HashMap<PathBuf, Result<Rc<Item>>>,
}

impl<'a> Library<'a> {
    pub(super) fn new(read: &'a dyn Fn(&Path) -> Result<String>) -> Self {
        Self { read, bytes: 0, tilesets: HashMap::new(), templates: HashMap::new() }
    }

    pub(super) fn parse<T>(
        &mut self,
        path: &Path,
        expected: Reference,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<T> {
        let within_limit = |bytes: u64| limits::check_bytes("all that the map refers to", bytes);
        within_limit(self.bytes)?;
        let text = (self.read)(path).map_err(|error| error.in_file(path))?;
        self.bytes += text.len() as u64;
        within_limit(self.bytes)?;
        parse(&text).map_err(|error| {
            if expected.may_quote(&text) { error } else { error.reworded(expected.mismatch()) }
                .in_file(path)
        })
    }

    pub(super) fn tileset(&mut self, used: &TilesetUse) -> Result<Rc<Tileset>> {
        let path = match &used.source {
            TilesetSource::Embedded(tileset) => return Ok(tileset.clone()),
            TilesetSource::File(path) => path,
        };
        if !self.tilesets.contains_key(path) {
            let tileset = self
                .parse(path, Reference::Tileset, |text| tiled::tileset(text, path))
                .map(Rc::new);
            self.tilesets.insert(path.clone(), tileset);
        }
        self.tilesets[path].clone()
    }

    /// An object with all that its template gives it.
    pub(super) fn completed(&mut self, item: &Item) -> Result<Item> {
        self.completed_within(item.clone(), &mut Vec::new())
    }

    fn completed_within(&mut self, mut item: Item, open: &mut Vec<PathBuf>) -> Result<Item> {
        let Some(path) = item.template.take() else { return Ok(item) };
        if open.contains(&path) || open.len() == MAX_NESTING {
            return Err(Error::invalid("this template refers to itself").in_file(&path));
        } else if !self.templates.contains_key(&path) {
            open.push(path.clone());
            let own = self.parse(&path, Reference::Template, |text| tiled::template(text, &path));
            let template = own.and_then(|own| self.completed_within(own, open)).map(Rc::new);
            self.templates.insert(path.clone(), template);
        }
        item.inherit(&*self.templates[&path].clone()?);
        Ok(item)
    }
}
