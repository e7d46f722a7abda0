//! Errors, which JavaScript gets as a `KasuriError`.

use kasuri_game::Error;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../error.js")]
extern "C" {
    pub type KasuriError;

    #[wasm_bindgen(constructor)]
    pub fn new(code: &str, message: &str) -> KasuriError;
}

pub type Result<T = ()> = std::result::Result<T, KasuriError>;

fn code_of(error: &Error) -> &'static str {
    match error {
        Error::StaleHandle | Error::StaleBullet | Error::StaleAgent => "stale",
        Error::TooMany { .. } => "tooLarge",
        Error::InList { cause, .. } => code_of(cause),
        _ => "invalid",
    }
}

impl From<Error> for KasuriError {
    #[inline(never)]
    fn from(error: Error) -> Self {
        Self::new(code_of(&error), &error.to_string())
    }
}

#[cfg(feature = "full")]
impl From<serde_json::Error> for KasuriError {
    fn from(error: serde_json::Error) -> Self {
        Self::new("invalid", &format!("this is not a saved state of this kind: {error}"))
    }
}
