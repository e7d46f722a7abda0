//! The start of an element, and reading its attributes. A JSON object can stand for one.

use std::borrow::Cow;

use super::escape;
use crate::error::{Error, Quoted, Result};
use crate::model::Extras;

/// An attribute can be taken once. What is left in the end is unknown.
pub(crate) struct Tag<'a> {
    source: &'a str,
    pub(crate) offset: usize,
    name: &'a str,
    /// A value can be most of a file, so it is not copied before it is needed.
    attributes: Vec<(String, Cow<'a, str>)>,
    /// Errors use the file's own notation.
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

    /// Places an error here, unless it has a place.
    pub(crate) fn place(&self, error: impl Into<Error>) -> Error {
        error.into().at(self.source, self.offset)
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        self.place(Error::invalid(message))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.peek(name).is_some()
    }

    pub(super) fn peek(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| &**value)
    }

    pub(crate) fn take(&mut self, name: &str) -> Option<String> {
        self.remove(name).map(Cow::into_owned)
    }

    fn remove(&mut self, name: &str) -> Option<Cow<'a, str>> {
        let index = self.attributes.iter().position(|(own, _)| own == name)?;
        Some(self.attributes.remove(index).1)
    }

    /// Users' text in our own format. Without the attribute, it is empty.
    pub(super) fn text(&mut self, name: &str) -> String {
        self.take(name).map(escape::restore).unwrap_or_default()
    }

    /// An attribute's value, if it is there. `read` gives nothing for one that is not `what`.
    pub(crate) fn optional<T>(
        &mut self,
        name: &str,
        what: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(text) = self.remove(name) else { return Ok(None) };
        let fault = || {
            let subject = match self.is_json {
                true => format!("\"{name}\" of the {}", self.name),
                false => format!("{name} of <{}>", self.name),
            };
            self.error(format!("{subject} is {}, but must be {what}", Quoted(&text)))
        };
        read(text.trim()).ok_or_else(fault).map(Some)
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
