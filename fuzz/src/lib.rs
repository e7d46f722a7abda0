//! What the fuzz targets share.

pub mod draw;
pub mod maps;

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// An error is one line that says something.
pub fn check_message(error: impl Display) {
    let message = format!("{error:#}");
    assert!(!message.is_empty() && !message.contains(['\n', '\r', '\x1b']), "{message:?}");
}

pub fn stored(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap()
}

/// A copy by way of the stored form, which must be stored alike.
pub fn restored<T: Serialize + DeserializeOwned>(value: &T) -> T {
    let bytes = stored(value);
    let copy = postcard::from_bytes(&bytes).unwrap_or_else(|_| {
        let text = serde_json::to_string(value).unwrap();
        panic!("{text} is refused: {:?}", serde_json::from_str::<T>(&text).err())
    });
    assert_eq!(stored(&copy), bytes);
    copy
}
