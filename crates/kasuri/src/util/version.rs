//! The version number of a stored format.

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
