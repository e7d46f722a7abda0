//! A lazy JSON reader, built on `serde_json`'s `RawValue`.
//!
//! Derived `Deserialize` types are not used, for three reasons: an error needs the position of its
//! value, layer data must stay as text until a rule needs it, and TMX and Tiled's JSON share one
//! attribute reader ([`Tag`]).
//!
//! Invariant: every [`JsonValue`] is a slice of a source whose syntax and limits have been checked.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use serde::de::{Deserializer, Error as _, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::json_limits::{chars_with_quoting, check_limits};
use crate::error::{Error, Quoted, Result};
use crate::text::excerpt;
use crate::xml::Tag;

/// A valid JSON value, with the source text that contains it.
#[derive(Clone, Copy)]
pub(super) struct JsonValue<'a> {
    source: &'a str,
    text: &'a str,
}

/// The members of a JSON object. A `null` member is treated as missing.
pub(crate) struct JsonObject<'a> {
    pub(super) whole: JsonValue<'a>,
    all: BTreeMap<String, &'a RawValue>,
}

impl<'a> JsonValue<'a> {
    /// The value at a [`place`](Self::place) in the same source.
    pub(super) fn at(source: &'a str, place: Range<usize>) -> Self {
        Self { source, text: &source[place] }
    }

    pub(super) fn place(self) -> Range<usize> {
        self.offset()..self.offset() + self.text.len()
    }

    fn offset(self) -> usize {
        self.text.as_ptr().addr() - self.source.as_ptr().addr()
    }

    /// Gives `error` the position of this value, unless it already has a position.
    pub(super) fn locate(self, error: Error) -> Error {
        error.at(self.source, self.offset())
    }

    pub(super) fn error(self, message: impl Into<String>) -> Error {
        self.locate(Error::invalid(message))
    }

    fn unexpected(self, expected: &str) -> Error {
        self.error(format!("expected {expected}, but found {}", Quoted(self.text)))
    }

    pub(super) fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    /// The text between the brackets, if the value is an array.
    pub(super) fn inside_array(self) -> Option<&'a str> {
        self.text.strip_prefix('[')?.strip_suffix(']')
    }

    /// The contents of a string, or the source text of any other value.
    pub(super) fn text(self) -> String {
        serde_json::from_str(self.text).unwrap_or_else(|_| self.text.to_owned())
    }

    /// Like [`text`](Self::text), but with the white space between tokens removed.
    ///
    /// This does not parse and print the value. Any crate in the game can enable `serde_json`
    /// features that would change the key order and the digits.
    pub(super) fn compact(self) -> String {
        if self.text.starts_with('"') {
            return self.text();
        }
        let kept = chars_with_quoting(self.text)
            .filter(|&(_, ch, is_quoted)| is_quoted || !ch.is_whitespace());
        kept.map(|(_, ch, _)| ch).collect()
    }

    pub(super) fn read<T: serde::de::DeserializeOwned>(self, expected: &str) -> Result<T> {
        serde_json::from_str(self.text).map_err(|_| self.unexpected(expected))
    }

    pub(super) fn members(self) -> Result<JsonObject<'a>> {
        let all = serde_json::from_str(self.text).map_err(|_| self.unexpected("an object"))?;
        Ok(JsonObject { whole: self, all })
    }

    pub(super) fn each(self, mut visit: impl FnMut(Self) -> Result<()>) -> Result<()> {
        let mut outcome = Ok(());
        let is_array = for_each_element(self.text, |value| {
            outcome = visit(Self { text: value.get(), ..self });
            outcome.is_ok()
        })
        .is_ok();
        outcome?;
        is_array.then_some(()).ok_or_else(|| self.unexpected("an array"))
    }
}

impl<'a> JsonObject<'a> {
    /// Parses a whole file as an object, and checks the limits.
    pub(crate) fn parse(source: &'a str) -> Result<Self> {
        check_limits(source)?;
        let whole = JsonValue { source, text: source.trim() };
        let all = serde_json::from_str(source).map_err(|error| {
            if error.is_data() {
                whole.unexpected("an object")
            } else {
                syntax_error(&error, source, 1, false)
            }
        })?;
        Ok(Self { whole, all })
    }

    pub(super) fn get(&self, key: &str) -> Option<JsonValue<'a>> {
        self.all
            .get(key)
            .map(|value| JsonValue { text: value.get(), ..self.whole })
            .filter(|value| value.text != "null")
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.all.contains_key(key)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (&str, JsonValue<'a>)> {
        self.all.keys().filter_map(|key| Some((key.as_str(), self.get(key)?)))
    }

    /// The text of a member, or an empty string if it is missing.
    pub(super) fn text(&self, key: &str) -> String {
        self.get(key).map(JsonValue::text).unwrap_or_default()
    }

    pub(super) fn required(&self, key: &str) -> Result<JsonValue<'a>> {
        self.get(key).ok_or_else(|| self.whole.error(format!("\"{key}\" is missing")))
    }

    /// Visits each object in the array under `key`, if that member exists.
    pub(super) fn each(&self, key: &str, mut visit: impl FnMut(Self) -> Result<()>) -> Result<()> {
        self.get(key).map_or(Ok(()), |array| array.each(|value| visit(value.members()?)))
    }

    pub(super) fn list<T>(
        &self,
        key: &str,
        mut read: impl FnMut(Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut list = Vec::new();
        self.each(key, |members| read(members).map(|value| list.push(value)))?;
        Ok(list)
    }

    /// Presents the members as XML attributes. Tiled uses the same names in both formats.
    pub(super) fn tag(&self, name: &'static str) -> Tag<'a> {
        // Nested values can be long and appear only in errors, so they are abbreviated.
        let short = |value: JsonValue<'_>| match value.text.chars().next() {
            Some('{') => "{…}".into(),
            Some('[') => "[…]".into(),
            _ => value.text().into(),
        };
        let members = self.all().filter(|(key, _)| *key != "data");
        let attributes = members.map(|(key, value)| (key.to_owned(), short(value))).collect();
        Tag::new(self.whole.source, self.whole.offset(), name, attributes).in_json()
    }
}

/// Calls `visit` with each element of a JSON array, without collecting them.
///
/// # Errors
/// If `text` is not a valid array, or `visit` returns `false` to stop.
pub fn for_each_element<'a>(
    text: &'a str,
    visit: impl FnMut(&'a RawValue) -> bool,
) -> serde_json::Result<()> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    deserializer.deserialize_seq(ArrayVisitor(visit))?;
    deserializer.end()
}

struct ArrayVisitor<F>(F);

impl<'a, F: FnMut(&'a RawValue) -> bool> Visitor<'a> for ArrayVisitor<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut values: A) -> Result<(), A::Error> {
        while let Some(value) = values.next_element()? {
            if !self.0(value) {
                return Err(A::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}

/// Converts a syntax error in `text`, whose first line has the number `first_line`.
///
/// The message quotes the invalid text only if `may_quote` is true. A map can refer to any file, so
/// the importers must not quote.
pub fn syntax_error(
    error: &serde_json::Error,
    text: &str,
    first_line: usize,
    may_quote: bool,
) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&message[..], |(cause, _)| cause);
    let line_index = error.line().saturating_sub(1);
    let line = text.lines().nth(line_index).unwrap_or_default();
    // `serde_json` counts columns in bytes, but `Error` counts characters.
    let (before, rest) = line.split_at(line.floor_char_boundary(error.column().saturating_sub(1)));
    let message = if error.is_eof() {
        "the JSON ends too soon".into()
    } else if may_quote {
        format!("not valid JSON: {cause}, at `{}`", excerpt(rest))
    } else {
        format!("not valid JSON: {cause}")
    };
    Error::invalid(message).with_position(first_line + line_index, before.chars().count() + 1)
}
