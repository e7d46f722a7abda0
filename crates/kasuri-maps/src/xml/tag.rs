//! A start tag with typed access to its attributes. A JSON object can also be presented as one.

use std::borrow::Cow;

use super::escape;
use crate::error::{Error, Quoted, Result};
use crate::model::Extras;

/// A start tag. Reading an attribute removes it, so the attributes that remain are the unknown
/// ones.
pub(crate) struct Tag<'a> {
    source: &'a str,
    pub(crate) offset: usize,
    name: &'a str,
    /// The attributes. Values are borrowed, because one value can be most of the file.
    attributes: Vec<(String, Cow<'a, str>)>,
    /// Whether errors should use JSON's notation instead of XML's.
    is_json: bool,
}

impl<'a> Tag<'a> {
    pub(crate) fn new(
        source: &'a str,
        offset: usize,
        name: &'a str,
        attributes: Vec<(String, Cow<'a, str>)>,
    ) -> Self {
        Self { source, offset, name, attributes, is_json: false }
    }

    pub(crate) fn in_json(self) -> Self {
        Self { is_json: true, ..self }
    }

    pub(crate) fn name(&self) -> &'a str {
        self.name
    }

    /// Gives `error` the position of this tag, unless it already has a position.
    pub(crate) fn locate(&self, error: impl Into<Error>) -> Error {
        error.into().at(self.source, self.offset)
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        self.locate(Error::invalid(message))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.peek(name).is_some()
    }

    pub(crate) fn peek(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    /// The number of attributes that may be the game's own, which a dungeon keeps.
    pub(super) fn uncommon_attribute_count(&self) -> u64 {
        let is_common =
            |name: &str| matches!(name, "x" | "y" | "width" | "height" | "name" | "value" | "at");
        self.attributes.iter().filter(|(name, _)| !is_common(name)).count() as u64
    }

    pub(crate) fn take(&mut self, name: &str) -> Option<String> {
        self.remove(name).map(Cow::into_owned)
    }

    fn remove(&mut self, name: &str) -> Option<Cow<'a, str>> {
        let index = self.attributes.iter().position(|(key, _)| key == name)?;
        Some(self.attributes.remove(index).1)
    }

    /// Takes an attribute and decodes its `_xNNNN_` escapes. A missing attribute gives an empty
    /// string.
    pub(super) fn text(&mut self, name: &str) -> String {
        self.take(name).map(escape::decode).unwrap_or_default()
    }

    /// Takes and parses an attribute, if it is present. If `read` returns `None`, the error says
    /// that the value must be `what`.
    pub(crate) fn optional<T>(
        &mut self,
        name: &str,
        what: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(text) = self.remove(name) else { return Ok(None) };
        let problem = || {
            let subject = match self.is_json {
                true => format!("\"{name}\" of the {}", self.name),
                false => format!("{name} of <{}>", self.name),
            };
            self.error(format!("{subject} is {}, but must be {what}", Quoted(&text)))
        };
        read(text.trim()).ok_or_else(problem).map(Some)
    }

    pub(crate) fn required<T>(
        &mut self,
        name: &str,
        what: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T> {
        let value = self.optional(name, what, read)?;
        value.ok_or_else(|| {
            self.error(match self.is_json {
                true => format!("the {} needs \"{name}\": {what}", self.name),
                false => format!("<{}> needs the attribute {name}: {what}", self.name),
            })
        })
    }

    /// The attributes that were not taken.
    pub(super) fn rest(&mut self) -> Extras {
        let mut extras = Extras::default();
        extras.attributes =
            self.attributes.drain(..).map(|(name, value)| (name, value.into_owned())).collect();
        extras
    }
}
