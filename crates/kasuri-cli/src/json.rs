//! Reads JSON objects key by key, so that every error names its key and value.
//!
//! Values stay as text until they are needed. A number is then rounded directly to `f32`, with no
//! double rounding through `f64`. `serde_json` skips raw values without recursion, so deep nesting
//! cannot overflow the stack.

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, anyhow, bail, ensure};
use kasuri::World;
use kasuri_maps::internal::{excerpt, for_each_element};
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

/// Maximum number of keys in an object. It equals the limit on the attributes of an XML element.
const MAX_KEYS: usize = 1000;

/// A value that is known to be valid JSON.
#[derive(Clone, Copy)]
pub struct Value<'a>(pub &'a RawValue);

/// The entries of a JSON object, in file order and with any duplicates.
pub struct JsonObject<'a> {
    fields: Vec<(String, &'a RawValue)>,
    /// The lists of valid keys, which are used to detect misspellings.
    known: &'static [&'static [&'static str]],
}

/// The elements of an array. At most `max + 1` are kept, so that a long array takes bounded memory
/// and the caller can still reject it.
pub fn elements(text: &str, max: usize) -> serde_json::Result<Vec<&RawValue>> {
    let mut elements = Vec::new();
    for_each_element(text, |element| {
        elements.extend((elements.len() <= max).then_some(element));
        true
    })?;
    Ok(elements)
}

impl<'a> Value<'a> {
    fn read<T: Deserialize<'a>>(self, expected: &str) -> Result<T> {
        serde_json::from_str(self.0.get()).map_err(|_| self.unexpected(expected))
    }

    pub fn unexpected(self, expected: &str) -> anyhow::Error {
        anyhow!("expected {expected}, found {}", excerpt(self.0.get()))
    }

    /// Reads an object. A misspelling of a `known` key is an error, and other keys are ignored.
    pub fn object(self, known: &'static [&'static [&'static str]]) -> Result<JsonObject<'a>> {
        let object: JsonObject<'a> = self.read("an object")?;
        ensure!(object.fields.len() <= MAX_KEYS, "more keys than the limit of {MAX_KEYS}");
        let object = JsonObject { known, ..object };
        object.fields.iter().try_for_each(|(key, _)| object.check_spelling(key))?;
        Ok(object)
    }

    pub fn text(self) -> Result<String> {
        self.read("text in quotes")
    }

    /// Reads a string, or a number as it was written.
    pub fn label(self) -> Result<String> {
        self.text().or_else(|error| {
            self.0.get().parse::<f64>().map(|_| self.0.get().to_owned()).map_err(|_| error)
        })
    }

    pub fn number(self) -> Result<f32> {
        let number: f32 = self.0.get().parse().map_err(|_| self.unexpected("a number"))?;
        ensure!(number.is_finite(), "{} is too large for a 32-bit float", excerpt(self.0.get()));
        Ok(number)
    }

    /// Reads an integer in `range`. A zero fraction, as in `3.0`, is accepted.
    pub fn integer(self, range: RangeInclusive<i32>) -> Result<i32> {
        let is_integer = |number: &f64| {
            number.fract() == 0.0
                && (f64::from(*range.start())..=f64::from(*range.end())).contains(number)
        };
        let number = self.0.get().parse().ok().filter(is_integer);
        number.map(|number| number as i32).ok_or_else(|| {
            self.unexpected(&format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn vector(self) -> Result<[f32; 2]> {
        self.numbers("[x, y]")
    }

    /// Reads an array of exactly `COUNT` numbers. `expected` describes the array in errors.
    pub fn numbers<const COUNT: usize>(self, expected: &str) -> Result<[f32; COUNT]>
    where
        [&'a RawValue; COUNT]: Deserialize<'a>,
    {
        let (values, mut numbers): ([&RawValue; COUNT], _) = (self.read(expected)?, [0.0; COUNT]);
        for (number, value) in numbers.iter_mut().zip(values) {
            *number = Value(value).number()?;
        }
        Ok(numbers)
    }

    /// The number of elements in an array.
    pub fn count(self) -> Result<usize> {
        self.read("a list").map(|elements: Vec<IgnoredAny>| elements.len())
    }

    /// Reads each element of an array, up to the maximum number of colliders in a world.
    pub fn list<T>(self, read: impl Fn(Self) -> Result<T>) -> Result<Vec<T>> {
        self.bounded_list(World::MAX_COLLIDERS, read)
    }

    /// Reads each element of an array. More than `max` elements are an error.
    pub fn bounded_list<T>(self, max: usize, read: impl Fn(Self) -> Result<T>) -> Result<Vec<T>> {
        let elements = elements(self.0.get(), max).map_err(|_| self.unexpected("a list"))?;
        ensure!(elements.len() <= max, "more elements than the limit of {max}");
        let read =
            |(index, element)| read(Value(element)).with_context(|| format!("element {index}"));
        elements.into_iter().enumerate().map(read).collect()
    }
}

impl<'a> JsonObject<'a> {
    fn is_known(&self, key: &str) -> bool {
        self.known.iter().any(|keys| keys.contains(&key))
    }

    /// Rejects a misspelt key. If it were ignored, an optional value would silently take its
    /// default.
    fn check_spelling(&self, key: &str) -> Result<()> {
        if self.is_known(key) {
            return Ok(());
        }
        let mut known = self.known.iter().copied().flatten();
        match known.find(|known| normalized(known).eq(normalized(key))) {
            Some(meant) => bail!("the key {:?} is misspelt; write {meant:?}", excerpt(key)),
            None => Ok(()),
        }
    }

    /// Reads a key that may be missing or `null`.
    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(Value<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        debug_assert!(self.is_known(key), "add {key:?} to the object's list of known keys");
        let mut values =
            self.fields.iter().filter(|(name, _)| name == key).map(|&(_, value)| Value(value));
        let value = values.next().filter(|value| value.0.get() != "null");
        ensure!(values.next().is_none(), "\"{key}\" is given twice");
        value.map(read).transpose().with_context(|| format!("\"{key}\""))
    }

    pub fn required<T>(&self, key: &str, read: impl FnOnce(Value<'a>) -> Result<T>) -> Result<T> {
        self.optional(key, read)?.with_context(|| format!("\"{key}\" is missing"))
    }
}

impl<'de> Deserialize<'de> for JsonObject<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Fields;

        impl<'de> Visitor<'de> for Fields {
            type Value = JsonObject<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let fields = std::iter::from_fn(|| map.next_entry().transpose())
                    .take(MAX_KEYS + 1)
                    .collect::<Result<_, _>>()?;
                while map.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
                Ok(JsonObject { fields, known: &[] })
            }
        }

        deserializer.deserialize_map(Fields)
    }
}

/// The bytes of a key in lower case, without `_` and `-`.
fn normalized(key: &str) -> impl Iterator<Item = u8> {
    key.bytes().filter(|byte| !b"_-".contains(byte)).map(|byte| byte.to_ascii_lowercase())
}
