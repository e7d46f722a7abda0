//! A pull parser on `quick_xml`, which adds well-formedness checks, limits and error positions.
//!
//! No DOM is built, because a file may be 512 MiB. [`Parser::enter`] validates the whole document
//! in a first pass, so later passes can assume that it is well-formed and within the limits. Entity
//! declarations are rejected, which rules out entity expansion and external entity attacks.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::{EscapeError, normalize_attribute_value, resolve_xml_entity};
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::escape::is_forbidden;
use super::tag::Tag;
use crate::error::{Error, Quoted, Result};
use crate::footprint::{self, Footprint, KEPT_TEXT, SMALL_PART};
use crate::limits::{self, MAX_ATTRIBUTES, MAX_ELEMENTS, MAX_NESTING};
use crate::values::words;

/// Maximum number of warnings. Computing the line number of each takes a pass over the file.
const MAX_WARNINGS: usize = 20;

const FORBIDDEN: &str = "XML cannot hold this control character";

pub(crate) enum Token<'a> {
    Start(Tag<'a>),
    /// Text, and its byte offset in the source.
    Text(Cow<'a, str>, usize),
    End,
}

#[derive(Clone)]
pub(crate) struct Parser<'a> {
    pub(crate) source: &'a str,
    reader: Reader<&'a [u8]>,
    depth: usize,
    pub(super) warnings: Vec<String>,
    /// The comments before this byte already belong to an element.
    pub(super) comments_from: usize,
}

impl<'a> Parser<'a> {
    /// Checks that a whole document is well-formed and within the limits, and enters its root.
    pub(crate) fn enter(source: &'a str) -> Result<(Self, Tag<'a>)> {
        // The reader skips a byte order mark without counting it, which would shift every offset.
        let source = source.trim_start_matches('\u{feff}');
        if let Some(offset) = source.find(is_forbidden) {
            return Err(Error::invalid(FORBIDDEN).at(source, offset));
        }
        let mut reader = Reader::from_str(source);
        reader.config_mut().expand_empty_elements = true;
        let mut parser = Self { source, reader, depth: 0, warnings: Vec::new(), comments_from: 0 };
        let root = parser.child()?.ok_or_else(|| Error::invalid("the XML has no element"))?;
        parser.clone().check_rest(&root)?;
        Ok((parser, root))
    }

    fn check_rest(mut self, root: &Tag<'a>) -> Result<()> {
        let (mut count, mut open, mut previous) = (1, vec![root.name()], "");
        let (is_dungeon, mut memory) = (root.name() == "dungeon", Footprint::new(self.source));
        memory.add(KEPT_TEXT * self.source.matches("<!--").count() as u64, 0)?;
        while self.depth > 0 {
            let (start, token) = (self.offset(), self.next()?);
            let length = self.offset() - start;
            match token {
                Token::Start(tag) => {
                    open.push(tag.name());
                    let mut cost =
                        if is_dungeon { KEPT_TEXT * tag.uncommon_attribute_count() } else { 0 };
                    // Elements that hold cells count towards the cell limit instead.
                    if holds_cells(&open) {
                        memory.add(cost, 0)?;
                        continue;
                    }
                    let list = tag.peek("points").or(tag.peek("nodes")).unwrap_or_default();
                    let points = words(list).take(2 * MAX_ELEMENTS).count() / 2;
                    // Each point of a polygon or polyline counts as an element, as it does in
                    // Tiled's JSON.
                    count += 1 + if is_dungeon { 0 } else { points };
                    cost += footprint::of_element(&open, previous == "property")
                        + SMALL_PART * points as u64;
                    limits::check_elements(count)
                        .and_then(|()| memory.add(cost, length))
                        .map_err(|error| tag.locate(error))?;
                    previous = "";
                }
                Token::End => previous = open.pop().unwrap_or_default(),
                Token::Text(..)
                    if holds_cells(&open) || matches!(open[..], ["map", .., "data" | "chunk"]) => {}
                Token::Text(..) => memory.add(0, length)?,
            }
        }
        self.child()?
            .map_or(Ok(()), |second| Err(second.error("XML has only one outermost element")))
    }

    pub(super) fn warn(&mut self, tag: &Tag<'_>, message: std::fmt::Arguments<'_>) {
        match self.warnings.len() {
            0..MAX_WARNINGS => self.warnings.push(tag.error(message.to_string()).to_string()),
            MAX_WARNINGS => self.warnings.push("there are more warnings".into()),
            _ => {}
        }
    }

    /// The number of open elements.
    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    pub(super) fn offset(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    /// Reads the next token. The end of the file is reported as `End`.
    pub(crate) fn next(&mut self) -> Result<Token<'a>> {
        loop {
            let (source, offset) = (self.source, self.offset());
            let problem = |message: String| Error::invalid(message).at(source, offset);
            let event = self.reader.read_event().map_err(|error| {
                Error::invalid(cause(&error)).at(source, self.reader.error_position() as usize)
            })?;
            return Ok(match event {
                Event::Start(start) | Event::Empty(start) => Token::Start(
                    self.open(&start, offset).map_err(|error| error.at(source, offset))?,
                ),
                Event::End(_) => {
                    self.depth -= 1;
                    Token::End
                }
                Event::Text(text) if text.contains("]]>") => {
                    return Err(problem("write ]]&gt; for ]]> in text".into()));
                }
                Event::Text(text) => Token::Text(text.into_inner(), offset),
                Event::CData(text) => Token::Text(text.into_inner(), offset + "<![CDATA[".len()),
                Event::GeneralRef(name) => Token::Text(resolve(&name).map_err(problem)?, offset),
                Event::DocType(text) if text.contains("<!ENTITY") => {
                    return Err(problem("declared entities are not supported".into()));
                }
                Event::Eof if self.depth > 0 => {
                    return Err(problem("the file ends before all its elements do".into()));
                }
                Event::Eof => Token::End,
                Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => continue,
            });
        }
    }

    fn open(&mut self, start: &BytesStart<'_>, offset: usize) -> Result<Tag<'a>> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(limits::too_deep());
        }
        let written = &self.source[offset + 1..][..start.len()];
        let name = checked_name(&written[..start.name().as_ref().len()])?;
        let mut attributes = Vec::new();
        for attribute in Attributes::new(written, name.len()) {
            let problem = |error: &dyn std::error::Error| {
                Error::invalid(format!("in <{name}>: {}", cause(error)))
            };
            let attribute = attribute.map_err(|error| problem(&error))?;
            let value = match normalized(&attribute.value).map_err(|error| problem(&error))? {
                Cow::Borrowed(_) => attribute.value.clone(),
                Cow::Owned(changed) => changed.into(),
            };
            if attribute.value.contains('<') {
                return Err(Error::invalid(format!("in <{name}>: write &lt; for < in a value")));
            } else if value.contains(is_forbidden) {
                return Err(Error::invalid(format!("in <{name}>: {FORBIDDEN}")));
            }
            attributes.push((checked_name(attribute.key.as_ref())?.to_owned(), value));
            if attributes.len() > MAX_ATTRIBUTES {
                return Err(limits::too_large(format!(
                    "<{name}> has more attributes than the limit of {MAX_ATTRIBUTES}"
                )));
            }
        }
        Ok(Tag::new(self.source, offset, name, attributes))
    }

    /// Enters the next child of the current element. Text other than white space is an error.
    pub(crate) fn child(&mut self) -> Result<Option<Tag<'a>>> {
        loop {
            match self.next()? {
                Token::Start(tag) => return Ok(Some(tag)),
                Token::End => return Ok(None),
                Token::Text(text, _) if text.trim().is_empty() => {}
                Token::Text(text, offset) => {
                    let (stray, offset) = (text.trim_start(), offset + text.len());
                    let line = Quoted(stray.lines().next().unwrap_or_default());
                    let error = Error::invalid(format!(
                        "the text {line} is outside any element that holds text"
                    ));
                    return Err(error.at(self.source, offset - stray.len()));
                }
            }
        }
    }

    /// Skips the rest of the element that was entered last, and returns its whole source text.
    pub(crate) fn skip(&mut self, tag: &Tag<'_>) -> Result<&'a str> {
        let depth = self.depth;
        while self.depth >= depth {
            self.next()?;
        }
        Ok(&self.source[tag.offset..self.offset()])
    }
}

pub(crate) fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// The name of the root element, unless a syntax error comes before it.
pub(crate) fn root_name(text: &str) -> Option<String> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(start) | Event::Empty(start) => {
                return Some(start.name().as_ref().to_owned());
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// Whether the root element has a child of this name, before any syntax error.
pub(crate) fn has_top_level_element(text: &str, name: &str) -> bool {
    let (mut reader, mut depth) = (Reader::from_str(text), 0_usize);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag))
                if depth == 1 && tag.name().as_ref() == name =>
            {
                return true;
            }
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// Normalises white space and resolves entities in an attribute value.
///
/// `quick_xml`'s default rejects values over 10 MB to limit entity expansion. The predefined
/// entities cannot expand, so no limit is needed here.
fn normalized(value: &str) -> Result<Cow<'_, str>, EscapeError> {
    let changes = |ch: &u8| matches!(ch, b'&' | b'\t' | b'\n' | b'\r');
    let end_line = |out: &mut String, text: &str, index: usize, space: char| {
        out.push(space);
        index + if text[index..].starts_with("\r\n") { 2 } else { 1 }
    };
    normalize_attribute_value(value, 1, usize::MAX, changes, end_line, resolve_xml_entity)
}

/// The message of the innermost error, which is the only specific one.
fn cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), cause)
}

fn resolve(name: &BytesRef<'_>) -> Result<Cow<'static, str>, String> {
    match (name.resolve_char_ref().map_err(|error| cause(&error))?, resolve_xml_entity(name)) {
        (Some(ch), _) if is_forbidden(ch) => Err(FORBIDDEN.into()),
        (Some(ch), _) => Ok(ch.to_string().into()),
        (None, Some(text)) => Ok(text.into()),
        (None, None) => Err(format!("the entity {} is unknown; write &amp; for &", Quoted(name))),
    }
}

fn checked_name(name: &str) -> Result<&str> {
    let starts = |ch: char| ch.is_ascii_alphabetic() || "_:".contains(ch) || ch >= 'À';
    let goes_on = |ch: char| starts(ch) || ch.is_ascii_digit() || "-.·".contains(ch);
    let is_name = name.starts_with(starts) && name.chars().all(goes_on);
    let problem =
        || Error::invalid(format!("{} is not a valid XML name; write &lt; for <", Quoted(name)));
    is_name.then_some(name).ok_or_else(problem)
}

fn holds_cells(path: &[&str]) -> bool {
    matches!(
        path,
        ["dungeon", "grid", "row"]
            | ["dungeon", "chunks", "chunk", "row"]
            | ["map", .., "data", "tile"]
            | ["map", .., "data", "chunk", "tile"]
    )
}
