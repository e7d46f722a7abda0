//! Helpers that the fuzz targets share.

pub mod input;
pub mod maps;
pub mod room;
pub mod twins;

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Asserts that an error message is one non-empty line without terminal escapes.
pub fn check_message(error: impl Display) {
    let message = format!("{error:#}");
    assert!(!message.is_empty() && !message.contains(['\n', '\r', '\x1b']), "{message:?}");
}

/// A state for the message of a failure.
pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap()
}

pub fn serialized(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap()
}

/// Serializes and deserializes a value, and asserts that the copy serializes to the same bytes.
pub fn round_trip<T: Serialize + DeserializeOwned>(value: &T) -> T {
    let bytes = serialized(value);
    let copy = postcard::from_bytes(&bytes).unwrap_or_else(|_| {
        let text = serde_json::to_string(value).unwrap();
        panic!("{text} is refused: {:?}", serde_json::from_str::<T>(&text).err())
    });
    assert_eq!(serialized(&copy), bytes);
    copy
}
