//! The version number of a stored format.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A format's first field, so that a newer file is refused for its version before anything else fails.
pub(crate) struct Version<const NUMBER: u32>;

impl<const NUMBER: u32> Serialize for Version<NUMBER> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        NUMBER.serialize(serializer)
    }
}

impl<'de, const NUMBER: u32> Deserialize<'de> for Version<NUMBER> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            found if found == NUMBER => Ok(Self),
            found => Err(de::Error::custom(format!(
                "it is stored in version {found}, and this release of Kasuri reads version {NUMBER}"
            ))),
        }
    }
}
