//! Writes XML through `quick_xml`, with one element per line so that a change is a small diff.
//!
//! This layer adds comments, unknown XML and the limits. It holds back each start tag until the
//! next event, which decides between `<a>` and `<a/>`.

use std::fmt::Display;

use quick_xml::Writer;
use quick_xml::escape::partial_escape;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use super::Parser;
use super::{comments, escape};
use crate::error::Result;
use crate::footprint::MAX_GROWTH;
use crate::limits::{self, MAX_ATTRIBUTES};
use crate::model::{CommentList, Comments, Extras};

/// Writes a document to memory. Writing to a `Vec` cannot fail, so I/O results are ignored.
pub(crate) struct XmlWriter {
    out: Writer<Vec<u8>>,
    open: Vec<&'static str>,
    /// The start tag that can still take attributes.
    pending: Option<BytesStart<'static>>,
    /// Whether the innermost element has text, which indentation would change.
    has_text: bool,
    elements: usize,
}

impl XmlWriter {
    pub(crate) fn new() -> Self {
        let mut writer = Self::fragment();
        writer.write(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)));
        writer
    }

    /// A writer that omits the XML declaration.
    pub(super) fn fragment() -> Self {
        let out = Writer::new_with_indent(Vec::new(), ' ', 2);
        Self { out, open: Vec::new(), pending: None, has_text: false, elements: 0 }
    }

    fn flush_start(&mut self) {
        if let Some(tag) = self.pending.take() {
            self.write(Event::Start(tag));
        }
    }

    fn write(&mut self, event: Event<'_>) {
        if self.has_text {
            // `quick_xml` omits the line break only directly after text.
            let _ = self.out.write_event(Event::Text(BytesText::from_escaped("")));
        }
        let _ = self.out.write_event(event);
    }

    pub(crate) fn start(&mut self, name: &'static str) -> &mut Self {
        self.flush_start();
        self.pending = Some(BytesStart::new(name));
        self.open.push(name);
        self.elements += usize::from(name != "row");
        self
    }

    pub(crate) fn attribute(&mut self, name: &str, value: impl Display) -> &mut Self {
        self.text_attribute(name, &value.to_string())
    }

    pub(crate) fn text_attribute(&mut self, name: &str, value: &str) -> &mut Self {
        let mut attribute = Attribute::from((name, value));
        // People edit these files, and an apostrophe needs no escape between double quotes.
        if value.contains('\'') {
            attribute.value = attribute.value.replace("&apos;", "'").into();
        }
        self.pending.as_mut().expect("attributes follow a start tag").push_attribute(attribute);
        self
    }

    /// Writes a user's text as an attribute with `_xNNNN_` escapes, unless the text is empty.
    pub(crate) fn label(&mut self, name: &str, value: &str) -> &mut Self {
        if value.is_empty() { self } else { self.text_attribute(name, &escape::encode(value)) }
    }

    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        self.flush_start();
        self.write(Event::Text(BytesText::from_escaped(partial_escape(text))));
        self.has_text = true;
        self
    }

    /// Writes a row's symbols, with the comments that stood between them.
    pub(super) fn row_text(&mut self, mut symbols: impl Iterator<Item = char>, extras: &Extras) {
        let (inside, mut written) = (extras.comments.as_deref().into_iter(), 0);
        for (text, &column) in inside.flat_map(|it| it.inside.iter().zip(&it.columns)) {
            self.text(&String::from_iter(symbols.by_ref().take((column - written) as usize)));
            self.write(comments::event(text));
            written = column;
        }
        self.text(&String::from_iter(symbols));
    }

    /// Writes a line with no indentation and no escaping.
    pub(crate) fn raw_line(&mut self, text: &str) -> &mut Self {
        self.flush_start();
        self.out.get_mut().push(b'\n');
        self.out.get_mut().extend(text.as_bytes());
        self
    }

    pub(crate) fn end(&mut self) {
        let name = self.open.pop().unwrap_or_default();
        let event = self.pending.take().map_or(Event::End(BytesEnd::new(name)), Event::Empty);
        self.write(event);
        self.has_text = false;
    }

    /// Completes the current element: its unknown attributes, the content that `inside` writes, its
    /// unknown elements and its end tag, with all their comments.
    pub(super) fn end_with(
        &mut self,
        extras: &Extras,
        inside: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        // No element of the format has more than eight known attributes.
        if extras.attributes.len() + 8 > MAX_ATTRIBUTES {
            return Err(limits::too_large(format!(
                "an element could have more attributes than the limit of {MAX_ATTRIBUTES}"
            )));
        }
        let none = Comments::default();
        let comments = extras.comments.as_deref().unwrap_or(&none);
        // The start tag is still pending, so these comments go above it.
        comments.before.iter().for_each(|text| self.write(comments::event(text)));
        extras.attributes().for_each(|(name, value)| _ = self.text_attribute(name, value));
        inside(self)?;
        for (index, element) in extras.elements().enumerate() {
            let around = comments.of_unknown.get(&index).unwrap_or(&none);
            self.flush_start();
            self.comment_lines(&around.before);
            if !self.has_text {
                let _ = self.out.write_indent();
            }
            self.out.get_mut().extend(element.as_bytes());
            self.trailing_comments(&around.trailing);
            self.elements += 1;
        }
        if !self.has_text {
            self.comment_lines(&comments.inside);
        }
        self.end();
        self.trailing_comments(&comments.trailing);
        self.comment_lines(&comments.after);
        self.check()
    }

    fn comment_lines(&mut self, list: &CommentList) {
        for text in list.iter() {
            self.flush_start();
            self.write(comments::event(text));
        }
    }

    fn trailing_comments(&mut self, list: &CommentList) {
        for text in list.iter() {
            self.write(Event::Text(BytesText::from_escaped(" ")));
            self.write(comments::event(text));
        }
    }

    /// Counts things that are not elements, such as points, towards the element limit.
    pub(crate) fn count_elements(&mut self, count: usize) {
        self.elements += count;
    }

    /// Checks the limits, so that no file is written that could not be loaded.
    pub(crate) fn check(&self) -> Result<()> {
        limits::check_elements(self.elements)?;
        limits::check_bytes("the file", self.out.get_ref().len() as u64 + 1)
    }

    /// Ends a whole document, unless it would take too much memory to load.
    pub(crate) fn finish_document(self) -> Result<String> {
        let text = self.check().map(|()| self.finish())?;
        if text.len() as u64 > limits::MAX_MEMORY / MAX_GROWTH {
            Parser::enter(&text)?;
        }
        Ok(text)
    }

    pub(crate) fn finish(self) -> String {
        debug_assert!(self.open.is_empty());
        String::from_utf8(self.out.into_inner()).expect("only strings were written") + "\n"
    }
}
