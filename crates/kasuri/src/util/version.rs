//! The version number of a stored format.

use std::fmt;
use std::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize, de};

/// A format's first field, so that a newer file is refused for its version before anything else fails.
#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct Version<const NEWEST: u32>(pub(crate) u32);

impl<'de, const NEWEST: u32> Deserialize<'de> for Version<NEWEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            found if (1..=NEWEST).contains(&found) => Ok(Self(found)),
            found => Err(de::Error::custom(format!(
                "it is stored in version {found}, and this release of Kasuri reads up to version {NEWEST}"
            ))),
        }
    }
}

/// A format whose later versions have more fields. A binary format has no field names, so the version must say where
/// the fields end.
pub(crate) trait Growing<'de>: Deserialize<'de> {
    const NAME: &'static str;
    const FIELDS: &'static [&'static str];

    fn from_fields<A: de::SeqAccess<'de>>(fields: &mut A) -> Result<Self, A::Error>;
}

pub(crate) fn next_field<'de, T: Deserialize<'de>, A: de::SeqAccess<'de>>(
    fields: &mut A,
) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(|| de::Error::custom("it lacks a field"))
}

pub(crate) fn deserialize_growing<'de, T: Growing<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    struct Visitor<T>(PhantomData<T>);

    impl<'de, T: Growing<'de>> de::Visitor<'de> for Visitor<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "struct {}", T::NAME)
        }

        fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
            T::deserialize(de::value::MapAccessDeserializer::new(map))
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut fields: A) -> Result<T, A::Error> {
            T::from_fields(&mut fields)
        }
    }

    deserializer.deserialize_struct(T::NAME, T::FIELDS, Visitor(PhantomData))
}
