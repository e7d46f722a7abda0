//! Writing XML with one element a line, so that a change is a small diff.

use std::fmt::{Display, Write};

use super::escape;
use crate::error::Result;
use crate::limits::{self, MAX_ATTRIBUTES};
use crate::model::Extras;

pub(crate) struct Writer {
    out: String,
    open: Vec<&'static str>,
    /// Whether the innermost element can still take attributes, and whether it has text.
    is_starting: bool,
    has_text: bool,
    elements: usize,
}

impl Writer {
    pub(crate) fn new() -> Self {
        Self { out: r#"<?xml version="1.0" encoding="UTF-8"?>"#.into(), ..Self::fragment() }
    }

    /// With no declaration.
    pub(super) fn fragment() -> Self {
        Self {
            out: String::new(),
            open: Vec::new(),
            is_starting: false,
            has_text: false,
            elements: 0,
        }
    }

    fn end_start(&mut self) {
        if std::mem::take(&mut self.is_starting) {
            self.out.push('>');
        }
    }

    fn new_line(&mut self) {
        self.end_start();
        if !self.has_text {
            self.out.push('\n');
            self.open.iter().for_each(|_| self.out.push_str("  "));
        }
    }

    pub(crate) fn start(&mut self, name: &'static str) -> &mut Self {
        self.new_line();
        self.out.extend(["<", name]);
        self.open.push(name);
        self.elements += usize::from(name != "row");
        self.is_starting = true;
        self
    }

    /// For a value that needs no escapes.
    pub(crate) fn attribute(&mut self, name: &str, value: impl Display) -> &mut Self {
        // A string takes all that is written.
        let _ = write!(self.out, " {name}=\"{value}\"");
        self
    }

    pub(crate) fn escaped(&mut self, name: &str, value: &str) -> &mut Self {
        self.out.extend([" ", name, "=\""]);
        for letter in value.chars() {
            if letter == '"' {
                self.out.push_str("&quot;")
            } else {
                escape::push(&mut self.out, letter)
            }
        }
        self.out.push('"');
        self
    }

    /// For users' text, which is left out if it is empty.
    pub(crate) fn label(&mut self, name: &str, value: &str) -> &mut Self {
        if value.is_empty() { self } else { self.escaped(name, &escape::protect(value)) }
    }

    pub(crate) fn text(&mut self, text: impl IntoIterator<Item = char>) -> &mut Self {
        self.end_start();
        self.has_text = true;
        text.into_iter().for_each(|letter| escape::push(&mut self.out, letter));
        self
    }

    /// For text that needs no escapes.
    pub(crate) fn plain_line(&mut self, text: &str) -> &mut Self {
        self.end_start();
        self.out.extend(["\n", text]);
        self
    }

    pub(crate) fn end(&mut self) {
        let name = self.open.pop().unwrap_or_default();
        if std::mem::take(&mut self.is_starting) {
            self.out.push_str("/>");
        } else {
            self.new_line();
            self.out.extend(["</", name, ">"]);
        }
        self.has_text = false;
    }

    /// Writes the unknown attributes, what the element holds, the unknown elements and the end.
    pub(super) fn end_with(
        &mut self,
        extras: &Extras,
        inside: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        // None of our elements has more than eight attributes of its own.
        if extras.attributes.len() + 8 > MAX_ATTRIBUTES {
            return Err(limits::too_large(format!(
                "an element could have more attributes than the limit of {MAX_ATTRIBUTES}"
            )));
        }
        extras.attributes().for_each(|(name, value)| _ = self.escaped(name, value));
        inside(self)?;
        for element in extras.elements() {
            self.new_line();
            self.out.push_str(element);
            self.elements += 1;
        }
        self.end();
        self.check()
    }

    /// For what counts towards the limit on elements without being one.
    pub(crate) fn count_elements(&mut self, count: usize) {
        self.elements += count;
    }

    /// No file is written that could not be loaded.
    pub(crate) fn check(&self) -> Result<()> {
        limits::check_elements(self.elements)?;
        limits::check_bytes("the file", self.out.len() as u64 + 1)
    }

    pub(crate) fn finish(self) -> String {
        self.out + "\n"
    }
}
