//! Writing XML with one element a line, so that a change is a small diff.

use std::fmt::{Display, Write};

use super::{comments, escape};
use crate::error::Result;
use crate::limits::{self, MAX_ATTRIBUTES};
use crate::model::{CommentList, Comments, Extras};

pub(crate) struct XmlWriter {
    out: String,
    open: Vec<&'static str>,
    /// Whether the innermost element can still take attributes, and whether it has text.
    is_starting: bool,
    has_text: bool,
    elements: usize,
    /// Where the line of the latest start tag begins, so that comments can be put above it.
    line_start: usize,
}

impl XmlWriter {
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
            line_start: 0,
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
        self.end_start();
        self.line_start = self.out.len();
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
        for ch in value.chars() {
            if ch == '"' { self.out.push_str("&quot;") } else { escape::push(&mut self.out, ch) }
        }
        self.out.push('"');
        self
    }

    /// For users' text, which is left out if it is empty.
    pub(crate) fn label(&mut self, name: &str, value: &str) -> &mut Self {
        if value.is_empty() { self } else { self.escaped(name, &escape::encode(value)) }
    }

    pub(crate) fn text(&mut self, text: impl IntoIterator<Item = char>) -> &mut Self {
        self.end_start();
        self.has_text = true;
        text.into_iter().for_each(|ch| escape::push(&mut self.out, ch));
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

    /// Writes the unknown attributes, what the element holds, the unknown elements and the end,
    /// with the comments of them all.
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
        let none = Comments::default();
        let comments = extras.comments.as_deref().unwrap_or(&none);
        self.comments_above_start(&comments.before);
        extras.attributes().for_each(|(name, value)| _ = self.escaped(name, value));
        inside(self)?;
        for (index, element) in extras.elements().enumerate() {
            let around = comments.of_unknown.get(&index).unwrap_or(&none);
            self.comment_lines(&around.before);
            self.new_line();
            self.out.push_str(element);
            self.trailing_comments(&around.trailing);
            self.elements += 1;
        }
        self.comment_lines(&comments.inside);
        self.end();
        self.trailing_comments(&comments.trailing);
        self.comment_lines(&comments.after);
        self.check()
    }

    /// Inserts comments above the start tag that is being written.
    fn comments_above_start(&mut self, list: &CommentList) {
        let mut lines = String::new();
        for text in list.iter() {
            lines.push('\n');
            self.open.iter().skip(1).for_each(|_| lines.push_str("  "));
            comments::push(&mut lines, text);
        }
        self.out.insert_str(self.line_start, &lines);
    }

    fn comment_lines(&mut self, list: &CommentList) {
        for text in list.iter() {
            self.new_line();
            comments::push(&mut self.out, text);
        }
    }

    fn trailing_comments(&mut self, list: &CommentList) {
        for text in list.iter() {
            self.out.push(' ');
            comments::push(&mut self.out, text);
        }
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
