//! The stored format of [`ActiveChunks`]. A change needs a new version, and old versions must still
//! load.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::ActiveChunks;
use crate::error::Error;
use crate::tiles::Chunk;
use crate::util::version::Version;

#[derive(Serialize, Deserialize)]
#[serde(rename = "ActiveChunks")]
struct StoredChunks<'a> {
    version: Version<1>,
    range: f32,
    slack: f32,
    awake: Cow<'a, [Chunk]>,
    woke: Cow<'a, [Chunk]>,
    slept: Cow<'a, [Chunk]>,
}

impl Serialize for ActiveChunks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (range, slack) = (self.range, self.slack);
        let [awake, woke, slept] = [self.awake(), self.woke(), self.slept()].map(Cow::from);
        StoredChunks { version: Version(1), range, slack, awake, woke, slept }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ActiveChunks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredChunks::deserialize(deserializer)?.restore().map_err(de::Error::custom)
    }
}

impl StoredChunks<'_> {
    fn restore(self) -> Result<ActiveChunks, Error> {
        let [awake, woke, slept] = [self.awake, self.woke, self.slept].map(Cow::into_owned);
        for chunks in [&awake, &woke, &slept] {
            ActiveChunks::check_count(chunks.len() as u64)?;
            Chunk::check_in_order(chunks.iter().copied())?;
        }
        let is_awake = |chunk: &Chunk| awake.binary_search(chunk).is_ok();
        if !woke.iter().all(is_awake) || slept.iter().any(is_awake) {
            let (what, must_be) = ("the chunks that woke, and none that slept,", "awake");
            return Err(Error::Unsuitable { what, must_be });
        }
        Ok(ActiveChunks { awake, woke, slept, ..ActiveChunks::new(self.range, self.slack)? })
    }
}
