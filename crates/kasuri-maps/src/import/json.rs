//! Reading JSON value by value, so that errors have a place and a layer's data stays text.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserializer, Error as _, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::{Error, Quoted, Result};
use crate::limits::{self, MAX_MEMBERS, MAX_NESTING};
use crate::xml::Tag;

/// A value that is known to be valid, in its file.
#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    source: &'a str,
    text: &'a str,
}

/// The members of an object. One that is `null` is not there.
pub(crate) struct Members<'a> {
    whole: Json<'a>,
    all: BTreeMap<String, &'a RawValue>,
}

impl<'a> Json<'a> {
    fn offset(self) -> usize {
        self.text.as_ptr().addr() - self.source.as_ptr().addr()
    }

    /// Places an error here, unless it has a place.
    pub(super) fn place(self, error: Error) -> Error {
        error.at(self.source, self.offset())
    }

    pub(super) fn error(self, message: impl Into<String>) -> Error {
        self.place(Error::invalid(message))
    }

    fn unexpected(self, expected: &str) -> Error {
        self.error(format!("expected {expected}, but found {}", Quoted(self.text)))
    }

    pub(super) fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    /// What stands between an array's brackets.
    pub(super) fn inside_array(self) -> Option<&'a str> {
        self.text.strip_prefix('[')?.strip_suffix(']')
    }

    /// A string's text, or any other value as it is written.
    pub(super) fn text(self) -> String {
        serde_json::from_str(self.text).unwrap_or_else(|_| self.text.to_owned())
    }

    /// The same with no white space between values. Parsing it instead would let features of
    /// `serde_json`, which any crate of the game can turn on, change the order and the digits.
    pub(super) fn brief(self) -> String {
        if self.text.starts_with('"') {
            return self.text();
        }
        let kept = letters(self.text)
            .filter(|&(_, letter, is_quoted)| is_quoted || !letter.is_whitespace());
        kept.map(|(_, letter, _)| letter).collect()
    }

    pub(super) fn read<T: serde::de::DeserializeOwned>(self, expected: &str) -> Result<T> {
        serde_json::from_str(self.text).map_err(|_| self.unexpected(expected))
    }

    pub(super) fn members(self) -> Result<Members<'a>> {
        let all = serde_json::from_str(self.text).map_err(|_| self.unexpected("an object"))?;
        Ok(Members { whole: self, all })
    }

    pub(super) fn each(self, mut visit: impl FnMut(Self) -> Result<()>) -> Result<()> {
        let mut outcome = Ok(());
        let each = Each(|value: &'a RawValue| {
            outcome = visit(Self { text: value.get(), ..self });
            outcome.is_ok()
        });
        let is_array = serde_json::Deserializer::from_str(self.text).deserialize_seq(each).is_ok();
        outcome?;
        is_array.then_some(()).ok_or_else(|| self.unexpected("an array"))
    }
}

impl<'a> Members<'a> {
    /// Those of a whole file, which must be valid and within the limits.
    pub(crate) fn parse(source: &'a str) -> Result<Self> {
        check_limits(source)?;
        let whole = Json { source, text: source.trim() };
        let all = serde_json::from_str(source).map_err(|error| {
            if error.is_data() { whole.unexpected("an object") } else { malformed(source, &error) }
        })?;
        Ok(Self { whole, all })
    }

    pub(super) fn get(&self, key: &str) -> Option<Json<'a>> {
        self.all
            .get(key)
            .map(|value| Json { text: value.get(), ..self.whole })
            .filter(|value| value.text != "null")
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.all.contains_key(key)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (&str, Json<'a>)> {
        self.all.keys().filter_map(|key| Some((key.as_str(), self.get(key)?)))
    }

    /// Without the key, it is empty.
    pub(super) fn text(&self, key: &str) -> String {
        self.get(key).map(Json::text).unwrap_or_default()
    }

    pub(super) fn required(&self, key: &str) -> Result<Json<'a>> {
        self.get(key).ok_or_else(|| self.whole.error(format!("\"{key}\" is missing")))
    }

    /// Visits the objects in an array, if it is there.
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

    /// Its members as the attributes of an element, since Tiled names both alike.
    pub(super) fn tag(&self, name: &'static str) -> Tag<'a> {
        // Only an error shows what can be long.
        let short = |value: Json<'_>| match value.text.chars().next() {
            Some('{') => "{…}".into(),
            Some('[') => "[…]".into(),
            _ => value.text().into(),
        };
        let members = self.all().filter(|(key, _)| *key != "data");
        let attributes = members.map(|(key, value)| (key.to_owned(), short(value))).collect();
        Tag::new(self.whole.source, self.whole.offset(), name, attributes).in_json()
    }
}

/// Goes through an array for as long as its function returns true.
struct Each<F>(F);

impl<'a, F: FnMut(&'a RawValue) -> bool> Visitor<'a> for Each<F> {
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

fn malformed(source: &str, error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&message[..], |(cause, _)| cause);
    // Its columns count bytes, and ours characters.
    let lines_before = source.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    Error::invalid(format!("not valid JSON: {cause}")).at(source, offset)
}

/// The characters of JSON, each with its offset and with whether a string is open after it.
fn letters(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    text.char_indices().map(move |(offset, letter)| {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        (offset, letter, is_quoted)
    })
}

/// An object or an array counts as an element, and so do a few members. It comes before parsing,
/// which takes memory for each member, so the JSON may not be valid.
fn check_limits(source: &str) -> Result<()> {
    const MEMBERS_PER_ELEMENT: usize = 8;
    let (mut members, mut outer_members, mut weight) = (0, Vec::new(), 0);
    for (offset, letter, _) in letters(source).filter(|&(_, _, is_quoted)| !is_quoted) {
        match letter {
            ':' if members == MAX_MEMBERS => {
                let message = format!("an object has more members than the limit of {MAX_MEMBERS}");
                return Err(limits::too_large(message).at(source, offset));
            }
            ':' => (members, weight) = (members + 1, weight + 1),
            '}' | ']' => members = outer_members.pop().unwrap_or_default(),
            '{' | '[' if outer_members.len() == MAX_NESTING => {
                return Err(limits::too_deep().at(source, offset));
            }
            '{' | '[' => {
                outer_members.push(std::mem::take(&mut members));
                weight += MEMBERS_PER_ELEMENT;
            }
            _ => continue,
        }
        limits::check_elements(weight / MEMBERS_PER_ELEMENT)?;
    }
    Ok(())
}
